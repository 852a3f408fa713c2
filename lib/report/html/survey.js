// Where the unmodified program spends its time.

/** @type {(title: string, rows: Code[], omitted: number | undefined) => Content} */
function codeCard(title, rows, omitted) {
  /** @type {Column<Code>[]} */
  const columns = [
    nameColumn("Function", (code) => code.name ?? code.function ?? ""),
    { ...WHERE_COLUMN, minor: title !== "Loops" },
    numberColumn("Self", (code) => code.self_share, finePercent),
    numberColumn("Total", (code) => code.total_share, finePercent),
  ];
  return (
    rows.length > 0 &&
    card(
      "codes",
      title,
      table(title, columns, rows),
      Boolean(omitted) && note(`The JSON report has ${omitted} more.`),
    )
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
  const roots = callTree(survey.tree ?? []);
  const functions = survey.functions.filter((code) => !isStartUp(code));
  return section(
    "survey",
    "Survey",
    note(
      `Shares are of ${duration(survey.program.cpu_seconds)} of CPU time, measured by ${counted(survey.program.samples, "sample")}.`,
    ),
    tag(
      "div.cards",
      !suitability && survey.advice?.map(loopAdviceCard),
      roots.length > 0 && [flameCard(roots), treeCard(roots)],
      codeCard("Functions", functions, survey.omitted_functions),
      codeCard("Loops", survey.loops, survey.omitted_loops),
      waitCard(survey.waits ?? []),
    ),
  );
}
