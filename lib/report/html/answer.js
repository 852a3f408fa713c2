// What the page opens with: what to thread, what that gains, and what stands in the way.

const MOST_LISTED = 4;
/** Sites too small to be named as blocking add up to less than this share of the run. */
const NEGLIGIBLE_SHARE = 0.02;

/** @type {(items: Content[][], otherwise: string) => Content} */
const shortList = (items, otherwise) =>
  items.length
    ? [
        tag(
          "ul.items",
          items.slice(0, MOST_LISTED).map((item) => tag("li", item)),
        ),
        items.length > MOST_LISTED && note(`And ${items.length - MOST_LISTED} more, in the table.`),
      ]
    : note(otherwise);

/**
 * @param {Site[]} threaded
 * @param {Gain} gain
 */
function headline(threaded, gain) {
  const threads = counted(gain.threads, "thread") + (launch ? " a rank" : "");
  if (!threaded.length)
    return sites.some((site) => verdictOf(site) === "dependent" && predictionOf(site).speedup > 1)
      ? `Nothing would gain on ${threads} until dependences are removed.`
      : `${sites.length === 1 ? "The site would not" : "No site would"} gain on ${threads}: leave the program serial.`;
  let which = `${threaded.length} of ${sites.length} sites`;
  if (threaded.length === sites.length)
    which = ["one site", "both sites"][sites.length - 1] ?? `all ${sites.length} sites`;
  return [
    `Threading ${which} would make the program `,
    tag("em", `${times(gain.speedup)} faster`),
    ` on ${threads}.`,
  ];
}

/** @param {Site} site */
function threadedItem(site) {
  const prediction = predictionOf(site);
  return [
    tag("p", siteLink(site), tag("strong", times(prediction.speedup))),
    note(`${where(site)} · ${percent(site.share)} of the run · ${prediction.schedule}`),
  ];
}

/** @param {number} share of the run that is outside all sites */
function serialItem(share) {
  let sentence = `At ${percent(share)} of the run, it caps the gain at ${times(1 / share)}.`;
  // The share is as it was recorded, and each rank has its own, so then it sets no exact cap.
  if (sites.some((site) => site.what_if))
    sentence = `It was ${percent(share)} of the recorded run.`;
  if (launch?.combined)
    sentence = `With the time in MPI, it is ${percent(share)} of all ranks' time.`;
  return [
    tag("p", tag("strong", "Code outside the sites"), badge("plain", "serial")),
    note(sentence),
  ];
}

/**
 * The dearest first, by the share of the serial run's time that each still takes.
 * @param {Site[]} threaded
 */
function blockers(threaded) {
  /** @type {{cost: number, item: Content[]}[]} */
  const found = [];
  let unaccounted = 1;
  for (const site of sites) {
    const { limit, losses, speedup, advice } = predictionOf(site);
    const dependent = verdictOf(site) === "dependent";
    if (isThreaded(site) || !site.inside.length) unaccounted -= site.share;
    if (site.share < NEGLIGIBLE_SHARE / sites.length) continue;
    if (dependent) {
      const carried = site.dependences?.variables?.filter(
        (variable) => variable.class === "carried",
      );
      const names = carried?.length
        ? `, through ${carried.map(({ name }) => name).join(", ")}`
        : "";
      found.push({
        cost: site.share,
        item: [
          tag("p", siteLink(site), badge("bad", "dependent")),
          note(`Its tasks depend on each other${names}. It is ${percent(site.share)} of the run.`),
        ],
      });
    } else if (
      limit !== "none" &&
      (isThreaded(site) || (advice === "leave-serial" && !site.inside.length))
    ) {
      found.push({
        cost: isThreaded(site) ? (site.share / speedup) * losses[limit] : site.share,
        item: [
          tag("p", siteLink(site), badge("warn", LOSSES[limit].label)),
          note(`${percent(losses[limit])} of its threads' time is lost. ${LOSSES[limit].remedy}`),
        ],
      });
    }
  }
  if (threaded.length && unaccounted >= NEGLIGIBLE_SHARE)
    found.push({ cost: unaccounted, item: serialItem(unaccounted) });
  return found.sort((first, second) => second.cost - first.cost).map(({ item }) => item);
}

/** @param {Gain} gain */
function assurance({ unchecked_share: unchecked = 1 }) {
  if (unchecked <= 0) return "No dependence that prevents it was seen on the input checked.";
  return unchecked >= 1
    ? "It assumes independent tasks, which has not been checked."
    : `Of the gain, ${percent(unchecked)} rests on sites whose dependences have not been checked.`;
}

/** @param {Suitability} report */
function predictedAnswer(report) {
  const gain = predictionOf(report.program);
  const threaded = sites.filter(isThreaded);
  const basis = gain.extrapolated
    ? `extrapolated past the ${counted(Math.max(report.model.machine.cores, 1), "core")} of the machine profile`
    : "modelled from measured task times";
  return [
    tag("h1", headline(threaded, gain)),
    tag(
      "p.lead",
      sites.some((site) => site.what_if) && [badge("warn", "what if"), " "],
      threaded.length > 0 && `The range is ${range(gain)}, ${basis}. ${assurance(gain)}`,
    ),
    tag(
      "div.cards.three",
      card("to-thread", "What to thread", shortList(threaded.map(threadedItem), "Nothing.")),
      card("gain", "The program's gain", speedupChart(curveOf(report.program), [])),
      card("blockers", "What blocks it", shortList(blockers(threaded), "Nothing stands out.")),
    ),
  ];
}

/** The most that the other results can say, and the next step. @returns {string[]} */
function unpredictedAnswer() {
  const predict =
    "Run threadcast suitability on the annotated program to see what threading would gain.";
  const [loop] = project.survey?.advice ?? [];
  const [hottest] = project.survey?.functions ?? [];
  const dependent = checkedSites.filter((check) => check.verdict === "dependent").length;
  if (checkedSites.length)
    return [
      `${dependent} of ${counted(checkedSites.length, "site")} showed a dependence that prevents threading.`,
      predict,
    ];
  if (loop)
    return [
      `${percent(loop.total_share)} of the CPU time is under the loop at ${where(loop)}.`,
      "Annotate the loops below whose iterations are independent, then run threadcast suitability.",
    ];
  if (hottest)
    return [
      `${percent(hottest.self_share)} of the CPU time is in ${hottest.name} itself.`,
      predict,
    ];
  if (project.verify?.sites.length) return ["There are measurements, but no prediction.", predict];
  if (project.tasks?.tasks.length || project.tasks?.frames.length)
    return ["ITT tasks and frames were recorded."];
  if (project.annotations)
    return [`Found ${counted(project.annotations.annotations.length, "annotation")}.`];
  return ["There is no result."];
}

function answerSection() {
  const element = html("section", { id: "answer", "aria-label": "Answer" });
  const answer = tag("div");
  if (suitability) {
    follow(() => refill(answer, predictedAnswer(suitability)));
  } else {
    const [sentence, next] = unpredictedAnswer();
    refill(answer, tag("h1", sentence), tag("p.lead", next));
  }
  const serious = allDiagnoses().filter(({ severity }) => severity !== "note");
  const more = serious.length > 1 ? `See all ${serious.length}` : "See why";
  return fill(
    element,
    {},
    answer,
    serious.length > 0 &&
      tag(
        "p.alert",
        severityBadge(serious[0]),
        " ",
        serious[0].message,
        " ",
        html("a", { href: "#diagnoses" }, more),
      ),
  );
}
