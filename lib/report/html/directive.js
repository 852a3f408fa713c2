// The lines to paste into a site.

/** Of fixed-form Fortran, and so safe in any source. */
const DIRECTIVE_COLUMNS = 72;

/**
 * @param {string} directive of a loop, as the check wrote it: with any schedule last
 * @param {string} schedule
 * @param {Place} place
 */
function withSchedule(directive, schedule, place) {
  const bare = directive.replace(/( [\\&])?(\n(!\$omp&)?)? +schedule\([^)]*\)$/, "");
  const clause = ` schedule(${schedule})`;
  if (
    !bare.startsWith("!") ||
    bare.length - bare.lastIndexOf("\n") - 1 + clause.length <= DIRECTIVE_COLUMNS
  )
    return bare + clause;
  return `${bare}${/\.(f|for|ftn|fpp|f77)$/i.test(place.file ?? "") ? "" : " &"}\n!$omp&${clause}`;
}

/**
 * @param {CheckedSite} check
 * @param {string} [schedule] to put in its loop directive
 */
function checkedDirective(check, schedule) {
  const { directive, task_directive: task, edits = [] } = check;
  /** @type {(text: string) => HTMLElement} */
  const paste = (text) =>
    copyable(
      text === directive && !task && schedule && schedule !== "tasks"
        ? withSchedule(text, schedule, check)
        : text,
    );
  /** @type {(edit: Edit) => string} */
  const placeOf = (edit) =>
    `${edit.before_line ? "Before" : "After"} ${where({ file: edit.file, line: edit.before_line ?? edit.after_line })}`;
  return [
    directive && !edits.some(({ text }) => text === directive) && paste(directive),
    task && !edits.some(({ text }) => text === task) && [note("For each task"), copyable(task)],
    [...edits]
      .sort((first, second) => Number(second.text === directive) - Number(first.text === directive))
      .map((edit) => [note(placeOf(edit)), paste(edit.text)]),
    changeList(check.changes),
    directive &&
      schedule &&
      Boolean(task) !== (schedule === "tasks") &&
      note(
        `This is written with ${task ? "tasks" : "a loop"}, but the figures on show are for ${task ? "a loop" : "tasks"}.`,
      ),
  ];
}

/** @param {Site} site */
function uncheckedDirective(site) {
  const { schedule } = predictionOf(site);
  const isFortran = /\.(f|for|ftn|fpp|f\d\d)$/i.test(site.file ?? "");
  const [opening, loop] = isFortran ? ["!$omp", "do"] : ["#pragma omp", "for"];
  const reason = site.dependences?.reason;
  return [
    schedule === "tasks"
      ? [
          copyable(`${opening} parallel\n${opening} single`),
          note(
            "That goes around the outermost call. Make each task an OpenMP task, and end the site with a taskwait.",
          ),
        ]
      : copyable(`${opening} parallel ${loop} schedule(${schedule})`),
    note(
      "Its dependences are not checked, so it may need private or reduction clauses, or be wrong to thread.",
      !reason && [" Run ", tag("code", "threadcast dependencies"), " first."],
    ),
    site.lock_share > 0 &&
      note("Each annotated lock has to become a critical section or an OpenMP lock."),
  ];
}

/** @param {Site} site */
function directiveCard(site) {
  const check = site.dependences;
  const verdict = verdictOf(site);
  if (verdict === "dependent")
    return card(
      "directive.wide",
      "Directive",
      note("There is none until the dependences below are removed."),
      changeList(check?.changes),
    );
  return card(
    "directive.wide",
    "Directive",
    check && verdict !== "not-checked"
      ? checkedDirective(check, predictionOf(site).schedule)
      : uncheckedDirective(site),
    !isThreaded(site) && note(adviceSentence(site)),
  );
}

/** @type {(changes: string[] | undefined) => Content} */
const changeList = (changes) =>
  Boolean(changes?.length) &&
  tag(
    "ul.changes",
    changes?.map((change) => tag("li", change)),
  );
