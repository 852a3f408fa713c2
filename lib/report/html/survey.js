// Where the unmodified program spends its time.

/** @type {Column<Code>[]} */
const SHARE_COLUMNS = [
  numberColumn("Self", (code) => code.self_share, finePercent),
  numberColumn("Total", (code) => code.total_share, finePercent),
];

/** @type {(omitted: number | undefined) => Content} */
const omittedNote = (omitted) => Boolean(omitted) && note(`The JSON report has ${omitted} more.`);

/** @param {Survey} survey */
function functionCard(survey) {
  const rows = survey.functions.filter((code) => !isStartUp(code));
  /** @type {Column<Code>[]} */
  const columns = [
    nameColumn("Function", (code) => code.name ?? ""),
    WHERE_COLUMN,
    ...SHARE_COLUMNS,
  ];
  return (
    rows.length > 0 &&
    card(
      suitability ? "functions.wide" : "functions",
      "Functions",
      table("Functions", columns, rows),
      omittedNote(survey.omitted_functions),
    )
  );
}

/**
 * @param {Survey} survey
 * @param {CallNode[]} nodes all those of its tree
 */
function loopCard({ loops, omitted_loops }, nodes) {
  if (!loops.length) return null;
  const around = new Map(loops.map((loop) => [loop, siteAround(nodesOfLoop(nodes, loop)[0])]));
  /** @type {Code | undefined} */
  let marked;
  /** @type {Column<Code>} */
  const siteColumn = {
    title: "Site",
    value: (loop) => (siteOfLoop(loop) ?? around.get(loop))?.name ?? "",
    show: (loop) => loopSite(loop, around.get(loop)),
  };
  /** @type {Column<Code>[]} */
  const columns = [
    { ...nameColumn("Function", (loop) => loop.function ?? ""), secondary: Boolean(suitability) },
    {
      title: "Where",
      value: where,
      show: (loop) => fill(placeTag(loop), { "aria-current": loop === marked }),
    },
    ...(suitability ? [siteColumn] : []),
    ...SHARE_COLUMNS,
  ];
  const list = sortableTable("Loops", columns, loops);
  loopMarkers.push((loop) => {
    marked = loop;
    list.redraw();
    const row = list.element.querySelector('[aria-current="true"]')?.closest("tr");
    list.element.scrollTop = (row?.offsetTop ?? 0) - list.element.clientHeight / 2;
  });
  return card(
    suitability ? "loops.wide" : "loops",
    "Loops",
    list.element,
    omittedNote(omitted_loops),
  );
}

/** @param {LoopAdvice} loop */
function loopAdviceCard(loop) {
  const unplaced = ["before the loop", "first in its body", "after the loop"];
  return card(
    "paste",
    [placeTag(loop), " in ", tag("span.name", loop.function)],
    tag(
      "p",
      `It takes ${percent(loop.total_share)} of the time, so `,
      loop.ceiling
        ? `threading it could make the program at most ${times(loop.ceiling)} faster.`
        : "the rest sets no ceiling on its gain.",
    ),
    loop.paste?.map(
      ({ text, before_line: before, after_line: after }, i) =>
        text && [
          note(before ? `before line ${before}` : after ? `after line ${after}` : unplaced[i]),
          copyable(text),
        ],
    ),
    changeList(loop.changes),
  );
}

/** @param {Wait[]} waits */
function waitCard(waits) {
  /** @type {Column<Wait>[]} */
  const columns = [
    nameColumn("Called from", (wait) => wait.function ?? ""),
    WHERE_COLUMN,
    nameColumn("In", (wait) => wait.call ?? ""),
    { title: "For", value: (wait) => (wait.kind === "io" ? "I/O" : wait.kind) },
    numberColumn("Waiting", (wait) => wait.seconds, duration),
  ];
  return waits.length > 0 && card("wide", "Waits", table("Waits", columns, waits));
}

function surveySection() {
  const { survey } = project;
  if (!survey?.program?.samples) return null;
  return section(
    "survey",
    "Survey",
    note(
      `Shares are of ${duration(survey.program.cpu_seconds)} of CPU time, measured by ${counted(survey.program.samples, "sample")}.`,
    ),
    tag(
      "div.cards",
      !suitability && !triedPlan && survey.advice?.map(loopAdviceCard),
      callRoots.length > 0 && [flameCard(callRoots), treeCard(callRoots)],
      loopCard(survey, allNodes(callRoots)),
      functionCard(survey),
      waitCard(survey.waits ?? []),
    ),
  );
}
