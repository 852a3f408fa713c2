// A site's source, with its annotations and dependences marked.

/**
 * The lines of the site's file that each dependence passes through.
 * @param {Site} site
 * @returns {Map<number, Map<string, boolean>>} by line, each mark and whether a clause removes it
 */
function dependenceMarks(site) {
  const marks = new Map();
  const check = site.dependences;
  if (!check) return marks;
  for (const finding of check.findings ?? []) {
    const [later, , earlier] = finding.kind.split("-");
    for (const [access, verb] of /** @type {[Access, string][]} */ ([
      [finding.first, earlier],
      [finding.second, later],
    ])) {
      for (const frame of [access, ...(access.stack ?? [])]) {
        if (frame.file !== check.file || !frame.line) continue;
        const mark = `${verb}s ${finding.variable}`;
        marks.set(
          frame.line,
          (marks.get(frame.line) ?? new Map()).set(mark, isRemovable(finding, check)),
        );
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
    const depends = found.every(([, removable]) => removable)
      ? "div.depends.removable"
      : "div.depends";
    return tag(
      found.length ? depends : annotates ? "div.annotates" : "div",
      tag("span.line-number", `${first + i}`),
      tag("code", text),
      found.map(([mark, removable]) => badge(removable ? "warn" : "bad", mark)),
    );
  });
  return [
    listing("Source", rows),
    triedLoops.has(site) && note("These are the lines of the annotated copy that was timed."),
    cut && note("The rest is left out to keep the page small."),
  ];
}
