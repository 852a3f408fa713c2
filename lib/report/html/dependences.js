// What the dependence check found.

/** @type {(access: Access, verb: string) => HTMLElement} */
const accessRow = (access, verb) =>
  tag(
    "div.access",
    tag(
      "p",
      access.iteration === undefined
        ? "The site's own code"
        : `Iteration ${counted(access.iteration)}`,
      ` ${verb}s it`,
      access.function && [" in ", tag("span.name", access.function)],
      " ",
      placeTag(access),
    ),
    access.source && tag("pre", access.source.trim()),
    (access.stack?.length ?? 0) > 1 &&
      note(access.stack?.map((frame) => `${frame.function ?? "?"} ${where(frame)}`).join(" ← ")),
  );

/** @type {(finding: Finding, check: CheckedSite) => boolean} */
const isRemovable = (finding, { variables = [] }) =>
  variables.some((variable) => variable.name === finding.variable && variable.class !== "carried");

/**
 * @param {Finding} finding
 * @param {CheckedSite} check
 */
function findingBlock(finding, check) {
  const [later, , earlier] = finding.kind.split("-");
  const facts = [
    finding.kind.replaceAll("-", " "),
    `seen ${finding.count === 1 ? "once" : counted(finding.count, "time")}`,
    finding.distance ? `${counted(finding.distance, "iteration")} apart` : [],
  ];
  return tag(
    isRemovable(finding, check) ? "div.finding.removable" : "div.finding",
    tag("p", tag("strong.name", finding.variable), ": ", facts.flat().join(", ")),
    tag("div.accesses", accessRow(finding.first, earlier), accessRow(finding.second, later)),
  );
}

/** @param {CheckedSite} check */
function checkDetails(check) {
  if (check.verdict === "not-checked") return tag("p", `It was not checked: ${check.reason}.`);
  /** @type {Record<string, string>} */
  const sentences = {
    independent: "No dependence was seen on this input",
    "needs-clauses": "The dependences seen on this input can all be removed",
    dependent: "Its tasks depend on each other",
  };
  /** @type {Column<Variable>[]} */
  const columns = [
    nameColumn("Variable", (variable) => variable.name),
    { title: "Class", value: (v) => (v.operator ? `${v.class} (${v.operator})` : v.class) },
    { title: "Why", value: (variable) => variable.reason ?? "" },
    { title: "What to do", value: (variable) => variable.remedy ?? "" },
  ];
  return [
    tag(
      "p",
      `${sentences[check.verdict]}, with ${counted(check.checked_tasks, "task")} checked in `,
      `${counted(check.checked_instances, "instance")}.`,
      check.command && !project.redacted && [" The run was ", tag("code", check.command), "."],
    ),
    Boolean(check.variables?.length) && table("Variables", columns, check.variables ?? []),
    check.findings?.map((finding) => findingBlock(finding, check)),
    Boolean(check.omitted_findings) &&
      note(`threadcast report dependencies lists ${check.omitted_findings} more.`),
  ];
}

/** Of the newest check, what the predicted sites do not show. */
function dependencesSection() {
  // The plan says all that `parallelize` made of its checks, but for where the dependences are.
  const checkedSites = (project.dependencies?.sites ?? []).filter(
    ({ verdict }) => !triedPlan || verdict === "dependent",
  );
  if (!checkedSites.length) return null;
  return section(
    "dependences",
    "Dependences",
    triedPlan && note("The last check found these. Its lines are those of an annotated copy."),
    suitability &&
      !triedPlan &&
      note(
        "The newest check also found this. The prediction lacks these sites, is of other source, or goes by a graver finding on another input.",
      ),
    tag(
      "div.cards",
      checkedSites.map((check) =>
        card(
          "wide",
          [tag("span.name", check.name), " ", placeTag(check), " ", verdictBadge(check.verdict)],
          checkedDirective(check),
          checkDetails(check),
        ),
      ),
    ),
  );
}
