// The ways from a surveyed loop to its site, and back.

/** @type {(code: Code) => boolean} */
const isLoop = (code) => code.name === undefined;

/** @type {(code: Code) => string} */
const loopKey = (code) => `${code.function} ${code.file} ${code.line ?? code.address}`;

/** @type {(code: Code) => PlannedLoop | undefined} */
const plannedAs = (code) => plannedLoops[code.planned ?? -1];

/** @type {(code: Code) => Site | undefined} */
const siteOfLoop = (code) => sites[code.site ?? -1];

/** @type {(node: CallNode | null) => Site | undefined} */
const siteAround = (node) =>
  node ? (siteOfLoop(node.code) ?? siteAround(node.parent)) : undefined;

/**
 * Where a loop leads: to its site, to the one that it runs inside, or nowhere.
 * @param {Code} loop
 * @param {Site | undefined} around
 * @returns {Content}
 */
function loopSite(loop, around) {
  const site = siteOfLoop(loop);
  if (site) return siteLink(site);
  if (around) return [tag("span.note", "inside "), siteLink(around)];
  return loop.site !== null && tag("span.note", "no site");
}

/**
 * The same as a sentence, with the plan's reason if it has one.
 * @param {CallNode} node
 * @returns {Content}
 */
function loopSiteSentence(node) {
  const { code } = node;
  const site = siteAround(node);
  const planned = plannedAs(code);
  const subject = `The ${codeName(code)}`;
  if (site)
    return [`${subject} ${siteOfLoop(code) ? "is in" : "runs inside"} site `, siteLink(site), "."];
  if (code.site === null) return `${subject} could not be matched with a site.`;
  if (planned?.reason) return `${subject} has no site. ${whyLeft(planned)}`;
  return `${subject} has no site, so nothing is predicted for it.`;
}

/** Each view of the survey marks a loop in its own way. @type {((loop: Code) => void)[]} */
const loopMarkers = [];

/** @param {Site} site */
function surveyedLoopLink(site) {
  const loop = project.survey?.loops.find((code) => siteOfLoop(code) === site);
  if (!loop) return null;
  const visit = () => {
    remember();
    for (const mark of loopMarkers) mark(loop);
    const shown = document.querySelector(".flame .marked") ?? document.querySelector(".loops");
    goTo(/** @type {HTMLElement | null} */ (shown?.closest(".card")));
  };
  return note(
    `In the survey it has ${finePercent(loop.total_share)} of the CPU time, as the `,
    button("button.link", {}, visit, codeName(loop)),
    ".",
  );
}
