// The lines to paste into a site.

/**
 * @param {CheckedSite} check
 * @param {Site} [site] whose schedule on show the directive is to have
 */
function checkedDirective(check, site) {
  const { directive, task_directive: task, edits = [] } = check;
  const schedule = site && predictionOf(site).schedule;
  const scheduled = site?.directives?.find((each) => each.schedule === schedule)?.directive;
  /** @type {(text: string) => HTMLElement} */
  const paste = (text) => copyable(text === directive && scheduled ? scheduled : text);
  /** @type {(edit: Edit) => string} */
  const position = (edit) =>
    `${edit.before_line ? "Before" : "After"} ${where({ file: edit.file, line: edit.before_line ?? edit.after_line })}`;
  return [
    directive && !edits.some(({ text }) => text === directive) && paste(directive),
    task && !edits.some(({ text }) => text === task) && [note("For each task"), copyable(task)],
    [...edits]
      .sort((first, second) => Number(second.text === directive) - Number(first.text === directive))
      .map((edit) => [note(position(edit)), paste(edit.text)]),
    Boolean(directive && check.changes?.length) &&
      note("What else the patch does for it, and what that rests on:"),
    changeList(check.changes),
    directive &&
      schedule &&
      Boolean(task) !== (schedule === "tasks") &&
      note(
        `This is written with ${task ? "tasks" : "a loop"}, but the figures on show are for ${task ? "a loop" : "tasks"}.`,
      ),
  ];
}

/** @type {(site: Site) => Content} */
const uncheckedNote = (site) =>
  note(
    "There is none until its dependences have been checked.",
    !site.dependences?.reason && [" Run ", tag("code", "threadcast dependencies"), "."],
  );

/** @type {(loop: PlannedLoop) => Content} */
const patchedDirective = (loop) => [
  loop.directive && tag("pre", loop.directive),
  changeList(loop.changes),
  note(html("a", { href: "#patch" }, "The patch"), " has this, and all else that the loop needs."),
];

/**
 * @param {Site} site
 * @returns {Content}
 */
function directiveOf(site) {
  const check = site.dependences;
  const verdict = verdictOf(site);
  const loop = triedLoops.get(site);
  if (loop) return isPatched(site) ? patchedDirective(loop) : tag("p", whyLeft(loop));
  if (verdict === "dependent")
    return [
      note("There is none until the dependences below are removed."),
      changeList(check?.changes),
    ];
  if (!isThreaded(site)) return note(`There is none. ${adviceSentence(site)}`);
  return check && verdict !== "not-checked" ? checkedDirective(check, site) : uncheckedNote(site);
}

/** @type {(changes: string[] | undefined) => Content} */
const changeList = (changes) =>
  Boolean(changes?.length) &&
  tag(
    "ul.changes",
    changes?.map((change) => tag("li", change)),
  );
