// A site's source, with its annotations and dependences marked, and the directive for it.

/** @type {(place: Place) => boolean} */
const isFortran = (place) => /\.(f|for|ftn|fpp|f\d\d)$/i.test(place.file ?? "");

/**
 * The lines of the site's file that each dependence passes through.
 * @param {Site} site
 * @returns {Map<number, Set<string>>}
 */
function dependenceMarks(site) {
  const marks = new Map();
  const check = checkOf(site);
  for (const finding of check?.findings ?? []) {
    const [later, , earlier] = finding.kind.split("-");
    for (const [access, verb] of /** @type {[Access, string][]} */ ([
      [finding.first, earlier],
      [finding.second, later],
    ])) {
      for (const frame of [access, ...(access.stack ?? [])]) {
        if (frame.file !== check?.file || !frame.line) continue;
        const mark = `${verb}s ${finding.variable}`;
        marks.set(frame.line, (marks.get(frame.line) ?? new Set()).add(mark));
      }
    }
  }
  return marks;
}

/** @param {Site} site */
function sourceListing(site) {
  const { line: first = 0, source, cut } = site.excerpt ?? {};
  if (!source) return note("This report does not hold the site's source.");
  const lines = source.trimEnd().split("\n");
  const marks = dependenceMarks(site);
  const rows = lines.map((text, i) => {
    const found = [...(marks.get(first + i) ?? [])];
    const annotates = /^[\s\d]*(call\s+)?annotate(_\w+|::)/i.test(text) || first + i === site.line;
    return tag(
      found.length ? "div.depends" : annotates ? "div.annotates" : "div",
      tag("span.line-number", `${first + i}`),
      tag("code", text),
      found.map((mark) => badge("bad", mark)),
    );
  });
  return [
    html("div.listing", { tabindex: 0, role: "group", "aria-label": "Source" }, tag("div", rows)),
    cut && note("The rest is left out to keep the page small."),
  ];
}

/**
 * The check's directive, or a bare one, with the schedule that is on show.
 * @param {Site} site
 * @returns {string | undefined}
 */
function directiveOf(site) {
  const { schedule } = predictionOf(site);
  const checked = site.dependences?.directive ?? checkOf(site)?.directive;
  if (!checked && verdictOf(site) !== "not-checked") return undefined;
  const [opening, loop] = isFortran(site) ? ["!$omp", "do"] : ["#pragma omp", "for"];
  if (schedule === "tasks") return checked ?? `${opening} parallel\n${opening} single`;
  const clause = `schedule(${schedule})`;
  if (!checked) return `${opening} parallel ${loop} ${clause}`;
  if (/\bschedule\(/.test(checked)) return checked.replace(/\bschedule\([^)]*\)/, clause);
  return checked.replace(/\bparallel (for|do)\b/, `$& ${clause}`);
}

/** @param {Site} site */
function directiveCard(site) {
  const directive = directiveOf(site);
  const verdict = verdictOf(site);
  const prediction = predictionOf(site);
  const unchecked = verdict === "not-checked";
  return card(
    "directive.wide",
    "Directive",
    directive && copyable(directive),
    verdict === "dependent" && note("There is none until the dependences below are removed."),
    verdict !== "dependent" && !isThreaded(site) && note(adviceSentence(site)),
    directive &&
      unchecked &&
      prediction.schedule === "tasks" &&
      note(
        "That goes around the outermost call. Make each task an OpenMP task, and end the site with a taskwait.",
      ),
    unchecked &&
      note(
        "Its dependences are not checked, so it may need private or reduction clauses, or be wrong to thread. Run ",
        tag("code", "threadcast dependencies"),
        " first.",
      ),
    directive &&
      site.lock_share > 0 &&
      note("Each annotated lock has to become a critical section or an OpenMP lock."),
    changeList(checkOf(site)?.changes),
  );
}

/** @type {(changes: string[] | undefined) => Content} */
const changeList = (changes) =>
  Boolean(changes?.length) &&
  tag(
    "ul.changes",
    changes?.map((change) => tag("li", change)),
  );
