// Puts the page together.

const MOST_THREAD_BUTTONS = 8;

/**
 * @template T
 * @param {string} id
 * @param {T[]} values
 * @param {() => T} current
 * @param {(value: T) => void} pick
 * @param {(value: T) => boolean} isAvailable
 */
function menu(id, values, current, pick, isAvailable = () => true) {
  const element = document.createElement("select");
  fill(
    element,
    { id },
    values.map((value) => tag("option", `${value ?? "best for each site"}`)),
  );
  element.addEventListener("change", () => pick(values[element.selectedIndex]));
  follow(() => {
    element.selectedIndex = values.indexOf(current());
    for (const [i, value] of values.entries()) element.options[i].disabled = !isAvailable(value);
  });
  return element;
}

function threadControl() {
  if (threadCounts.length > MOST_THREAD_BUTTONS)
    return tag(
      "label",
      tag("span", "Threads"),
      menu(
        "threads",
        threadCounts,
        () => chosen.threads,
        (threads) => choose({ threads }),
      ),
    );
  const options = threadCounts.map((threads) => {
    const radio = fill(document.createElement("input"), {
      type: "radio",
      name: "threads",
      value: threads,
    });
    radio.addEventListener("change", () => choose({ threads }));
    follow(() => {
      radio.checked = threads === chosen.threads;
    });
    return tag("label", radio, `${threads}`);
  });
  return html(
    "div",
    { role: "radiogroup", "aria-label": "Threads" },
    tag("span", "Threads"),
    tag("div.segments", options),
  );
}

function scheduleControl() {
  return tag(
    "label",
    tag("span", "Schedule"),
    menu(
      "schedule",
      schedules,
      () => chosen.schedule,
      (schedule) => choose({ schedule }),
      isOffered,
    ),
  );
}

function themeControl() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const classes = document.documentElement.classList;
  /** @param {boolean} dark */
  const setDark = (dark) => {
    classes.toggle("dark", dark);
    toggle.textContent = dark ? "Light" : "Dark";
  };
  const toggle = button("button", { id: "theme", title: "Switch the colours" }, () =>
    setDark(!classes.contains("dark")),
  );
  system.addEventListener("change", () => setDark(system.matches));
  setDark(system.matches);
  return toggle;
}

function drawPage() {
  const sections = [
    answerSection(),
    triedPlan && planSection(),
    sitesSection(),
    dependencesSection(),
    !triedPlan && planSection(),
    verifySection(),
    ranksSection(),
    surveySection(),
    tasksSection(),
    annotationsSection(),
    diagnosesSection(),
  ].flatMap((part) => part || []);
  const run = allReports().find((report) => report.run?.command.length)?.run;
  if (run) document.title = `${baseName(run.command[0])} – threadcast`;
  const links = sections.map((part) => html("a", { href: `#${part.id}` }, part.ariaLabel));
  document.body.append(
    tag(
      "header.masthead",
      tag("span.brand", tag("span.logo", tag("i"), tag("i"), tag("i")), "threadcast"),
      tag("code", run?.command_line),
      themeControl(),
    ),
    tag(
      "div.toolbar",
      html("nav", { "aria-label": "Sections" }, links),
      suitability && tag("div.controls", threadControl(), scheduleControl()),
    ),
    tag("main", sections),
    footer(),
  );
}

drawPage();
