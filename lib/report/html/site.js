// Everything about one site.

/** @param {Site} site */
function adviceBadge(site) {
  if (triedLoops.has(site))
    return isPatched(site) ? badge("good", "in the patch") : badge("plain", "left serial");
  const { advice } = predictionOf(site);
  if (advice === "thread") return badge("good", "thread it");
  if (verdictOf(site) === "dependent") return badge("bad", "blocked");
  return badge("plain", advice === "other-level" ? "other level" : "leave serial");
}

/** @type {(site: Site) => string} */
const adviceSentence = (site) =>
  predictionOf(site).advice === "other-level"
    ? "Threading another level of its nest gains more."
    : ["may-lose", "partner"].includes(predictionOf(site).left ?? "")
      ? `On ${counted(chosen.threads, "thread")} it might gain, but might as well get slower.`
      : `On ${counted(chosen.threads, "thread")} it gains too little to be worth threading.`;

/** @param {Site} site */
function whatIfChanges({ what_if: asked }) {
  if (!asked) return [];
  return [
    asked.iterations !== 1 && `${asked.iterations} times the iterations`,
    asked.time !== 1 && `iterations ${asked.time} times as long`,
    asked.no_site_overhead && "no entry overhead",
    asked.no_task_overhead && "no task overhead",
    asked.no_lock_overhead && "no lock overhead",
    asked.no_lock_contention && "no lock contention",
  ].filter(Boolean);
}

/** @param {Site} site */
function siteFacts(site) {
  const prediction = predictionOf(site);
  const task = site.task_seconds;
  const traffic = site.memory.bytes_per_second;
  const facts = [
    ["Speedup", times(prediction.speedup), range(prediction)],
    ["Schedule", prediction.schedule, `on ${counted(chosen.threads, "thread")}`],
    ["Serial time", duration(site.serial_seconds), `${percent(site.share)} of the run`],
    ["Tasks", counted(site.tasks), `in ${counted(site.instances, "instance")}`],
    ["Mean task", duration(task.mean), `at most ${duration(task.longest)}`],
    ...(traffic ? [["Memory", figure("traffic", traffic), "on one thread"]] : []),
  ];
  return tag(
    "dl.facts",
    facts.map(([name, value, aside]) =>
      tag("div", tag("dt", name), tag("dd.value", value), tag("dd", aside)),
    ),
  );
}

/** @param {Site} site */
function siteCaveats(site) {
  const changes = whatIfChanges(site);
  return [
    verdictOf(site) === "dependent" &&
      note("Its tasks depend on each other. These figures are what removing that would gain."),
    surveyedLoopLink(site),
    site.inside.length > 0 && note(`It runs inside ${site.inside.join(", ")}.`),
    changes.length > 0 && note(badge("warn", "what if"), ` Predicted with ${changes.join(", ")}.`),
    site.ranks &&
      note(
        `On each of ${counted(site.ranks.count, "rank")} it takes from ${duration(site.ranks.least_seconds)} to ${duration(site.ranks.most_seconds)}.`,
      ),
    site.unannotated && note(`${site.unannotated.reason} ${site.unannotated.remedy ?? ""}`),
    site.task_seconds.assumed_equal &&
      note("Some of its task times were not stored, and are taken to be equal."),
    site.memory.reason &&
      note(
        `Memory traffic was not estimated: ${site.memory.reason}. The speedup assumes none, and the low end of its range assumes streaming.`,
      ),
  ];
}

/** @param {Site} site */
function speedupCard(site) {
  const measurements = measurementsOf(site);
  const schedule = measurements.find((point) => point.schedule)?.schedule;
  return card(
    "speedup",
    "Speedup",
    speedupChart(curveOf(site), measurements),
    schedule &&
      note(
        "Measured points are for the threaded program's own schedule, against its time on one thread.",
      ),
  );
}

/** @param {Site} site */
function lossCard(site) {
  const { limit } = predictionOf(site);
  return card(
    "losses",
    "Where the threads' time goes",
    lossChart(curveOf(site), predictionOf(site)),
    limit === "none"
      ? tag("p", "Less than a tenth of it is lost.")
      : tag("p", tag("strong", LOSSES[limit].meaning), " ", LOSSES[limit].remedy),
    site.contention.map((cause) =>
      note(
        cause.file && [placeTag(cause), " "],
        cause.function && `In ${cause.function}, `,
        `${cause.reason}. To cure it, ${cause.remedy}.`,
      ),
    ),
  );
}

/** @param {Site} site */
function timelineCard(site) {
  const { timeline, schedule, losses } = predictionOf(site);
  return card(
    "threads.wide",
    `Simulated threads, with ${schedule}`,
    timeline ? timelineChart(timeline, chosen.threads) : note("No instance was stored to replay."),
    timeline &&
      site.iterations &&
      note(
        `One typical instance: ${duration(site.iterations.seconds)} serial, ${duration(timeline.seconds)} threaded. `,
        losses.memory >= 0.005 && "Tasks are drawn slowed by the bandwidth that they share. ",
        timeline.slices > 1
          ? `Within each of ${timeline.slices} slices of time, a thread's events are grouped by kind.`
          : "With so many sites there is room only for each thread's totals, and not for their order.",
      ),
  );
}

/**
 * Why the best schedule is not the one with the highest figure.
 * @param {Site} site
 * @param {(string | null)[]} offered
 */
function passedOver(site, offered) {
  const best = isOffered(null) && predictionOf(site, null);
  const [top] = offered
    .map((schedule) => predictionOf(site, schedule))
    .sort((first, second) => second.speedup - first.speedup);
  if (!best || times(top.speedup) === times(best.speedup)) return null;
  return note(
    `${top.schedule} shows ${times(top.speedup)}, but ${best.schedule} is chosen: `,
    top.schedule === "tasks" && !site.suits_tasks
      ? "the site is a plain loop, so tasks are not considered."
      : "a schedule must beat a simpler one clearly, and in most instances. Small chunks also count against it, since threads share a cache line wherever two chunks meet, which these figures leave out.",
  );
}

/** @param {Site} site */
function scheduleCard(site) {
  const offered = schedules.filter(isOffered);
  const best = Math.max(...offered.map((schedule) => predictionOf(site, schedule).speedup));
  /** @type {Column<string | null>[]} */
  const columns = [
    {
      title: "Schedule",
      value: (schedule) => schedule ?? "",
      show: (schedule) =>
        button(
          "button.link",
          { id: `schedule-${schedule}`, "aria-current": schedule === chosen.schedule },
          () => choose({ schedule }),
          schedule ?? `best: ${predictionOf(site, null).schedule}`,
        ),
    },
    numberColumn(
      "Speedup",
      (schedule) => predictionOf(site, schedule).speedup,
      (speedup) => meter(speedup / best, times(speedup)),
    ),
    { title: "Limited by", value: (schedule) => limitOf(predictionOf(site, schedule)) },
  ];
  return card(
    "schedules",
    `Schedules on ${counted(chosen.threads, "thread")}`,
    table("Schedules", columns, offered),
    passedOver(site, offered),
    offered.length < schedules.length &&
      note(
        `With so many sites, the page compares schedules only on ${counted(OPENING_CHOICE.threads, "thread")}. `,
        tag("code", `--threads ${chosen.threads}`),
        " writes one that compares them here.",
      ),
  );
}

/** @param {Site} site */
function routineCard(site) {
  const sampled = site.routines.filter((routine) => routine.sampled);
  const others = site.routines.filter((routine) => !routine.sampled).map(({ name }) => name);
  /** @type {Column<Routine>[]} */
  const columns = [
    nameColumn("Routine", (routine) => routine.name),
    numberColumn("With callees", (routine) => routine.total_share, percent),
    numberColumn("Alone", (routine) => routine.self_share, percent),
  ];
  const reason = site.sampling_refused ?? "too brief";
  return card(
    "routines",
    "Routines, by share of this site",
    sampled.length > 0
      ? [table("Routines", columns, sampled), note(`By ${counted(site.samples, "sample")}.`)]
      : note("No routine was sampled inside this site."),
    others.length > 0 && note(`Called, but not sampled (${reason}): ${others.join(", ")}.`),
    Boolean(site.omitted_routines) && note(`The JSON report has ${site.omitted_routines} more.`),
  );
}

/** @param {Site} site */
function siteDetails(site) {
  const check = site.dependences;
  return tag(
    "article.site",
    tag(
      "header",
      tag("h2.name", site.name),
      adviceBadge(site),
      tag("span.note", placeTag(placeOf(site)), site.function && ` in ${site.function}`),
    ),
    siteFacts(site),
    siteCaveats(site),
    siteDiagnoses(site),
    tag(
      "div.cards",
      speedupCard(site),
      lossCard(site),
      timelineCard(site),
      card(
        "iterations",
        "Task time by iteration",
        site.iterations ? taskTimeChart(site.iterations) : note("The site has no timed tasks."),
      ),
      scheduleCard(site),
      card("directive.wide", "Directive", directiveOf(site)),
      tag("div.pair", card("source", "Source", sourceListing(site)), routineCard(site)),
      check &&
        card("check.wide", ["Dependences ", verdictBadge(check.verdict)], checkDetails(check)),
    ),
  );
}
