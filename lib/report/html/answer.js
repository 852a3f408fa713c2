// What the page opens with: what to thread, what that gains, and what stands in the way.

const MOST_LISTED = 4;

/** @type {(items: Content[][], omitted: number, otherwise: string) => Content} */
const shortList = (items, omitted, otherwise) =>
  items.length
    ? [
        tag(
          "ul.items",
          items.map((item) => tag("li", item)),
        ),
        omitted > 0 && note(`And ${omitted} more, below.`),
      ]
    : note(otherwise);

/** @type {<T>(all: T[], item: (one: T) => Content[], otherwise: string) => Content} */
const longestOf = (all, item, otherwise) =>
  shortList(all.slice(0, MOST_LISTED).map(item), all.length - MOST_LISTED, otherwise);

/** @param {Site} site */
function threadedItem(site) {
  const prediction = predictionOf(site);
  return [
    tag("p", siteLink(site), tag("strong", times(prediction.speedup))),
    note(`${where(site)} · ${percent(site.share)} of the run · ${prediction.schedule}`),
  ];
}

/** @param {{share: number, ceiling: number}} outside all sites */
function serialItem({ share, ceiling }) {
  let sentence = `At ${percent(share)} of the run, it caps the gain at ${times(ceiling)}.`;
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

/** @param {Blocker} blocker */
function blockerItem(blocker) {
  if (blocker.kind === "serial") return serialItem(blocker);
  const site = sites[blocker.site];
  if (blocker.kind === "loss") {
    const prediction = predictionOf(site);
    const loss = /** @type {Loss} */ (prediction.limit);
    const [all, largest] = [percent(lostShare(prediction)), percent(prediction.losses[loss])];
    const part = largest === all ? "" : `, ${largest}`;
    return [
      tag("p", siteLink(site), badge("warn", LOSSES[loss].label)),
      note(
        `${all} of its threads' time is lost${part} to ${LOSSES[loss].label}. ${LOSSES[loss].remedy}`,
      ),
    ];
  }
  const carried = site.dependences?.variables?.filter((variable) => variable.class === "carried");
  const names = carried?.length ? `, through ${carried.map(({ name }) => name).join(", ")}` : "";
  return [
    tag("p", siteLink(site), badge("bad", "dependent")),
    note(`Its tasks depend on each other${names}. It is ${percent(site.share)} of the run.`),
  ];
}

/** @param {Suitability} report */
function predictedAnswer(report) {
  const gain = predictionOf(report.program);
  const { opening, threads, assurance, blockers, omitted_blockers } = gain.answer;
  const basis = gain.extrapolated
    ? `extrapolated past the ${counted(Math.max(report.model.machine.cores, 1), "core")} of the machine profile`
    : "modelled from measured task times";
  return [
    tag(
      "h1",
      opening,
      assurance && [tag("em", `${times(gain.speedup)} faster`), ` on ${threads}.`],
    ),
    tag(
      "p.lead",
      sites.some((site) => site.what_if) && [badge("warn", "what if"), " "],
      assurance && `The range is ${range(gain)}, ${basis}. ${assurance}`,
    ),
    tag(
      "div.cards.three",
      card(
        "to-thread",
        "What to thread",
        longestOf(sites.filter(isThreaded), threadedItem, "Nothing."),
      ),
      card(
        "blockers",
        "What blocks it",
        shortList(blockers.map(blockerItem), omitted_blockers, "Nothing stands out."),
      ),
      card("gain", "The program's gain", speedupChart(curveOf(report.program), [])),
    ),
  ];
}

function answerSection() {
  const element = html("section", { id: "answer", "aria-label": "Answer" });
  const answer = tag("div");
  if (triedPlan) {
    refill(answer, triedAnswer(triedPlan));
  } else if (suitability) {
    follow(() => refill(answer, predictedAnswer(suitability)));
  } else {
    const [sentence, next] = project.summary ?? [];
    refill(answer, tag("h1", sentence), tag("p.lead", next));
  }
  const serious = diagnoses.filter(({ severity }) => severity !== "note");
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
