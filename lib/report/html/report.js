// The report's data, and what the reader has chosen to see of it.

/**
 * Undoes the packing of html.c.
 * @returns {Project}
 */
function readProject() {
  /** @type {{texts: string[], shapes: string[], root: unknown}} */
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  // Control characters, and those that reverse the direction of text, would hide what a name says.
  const texts = data.texts.map((text) =>
    text.replace(/(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd"),
  );
  const shapes = data.shapes.map((names) => names.split(" "));
  /** @type {(value: unknown) => unknown} */
  const unpack = (value) => {
    if (typeof value === "string") return texts[Number(value) - 1];
    if (!Array.isArray(value)) return value;
    const parts = value.slice(1).map(unpack);
    const names = shapes[value[0] - 1];
    return names ? Object.fromEntries(parts.map((part, i) => [names[i], part])) : parts;
  };
  return /** @type {Project} */ (unpack(data.root));
}

const project = readProject();
const suitability = project.suitability?.sites.length ? project.suitability : undefined;
const sites = suitability?.sites ?? [];
const checkedSites = project.dependencies?.sites ?? [];
const launch = (suitability ?? project.survey)?.mpi;
const threadCounts = suitability?.program.predictions.map((gain) => gain.threads) ?? [];

/** Null stands for the best schedule of each site. */
const schedules = [
  suitability?.model.schedule ?? null,
  ...(suitability?.program.alternatives ?? []).map((other) => other.schedule),
].sort((first, second) => Number(first !== null) - Number(second !== null));

const chosen = {
  threads: suitability?.model.focus_threads ?? 1,
  schedule: suitability?.model.schedule ?? null,
  site: sites[0],
};

/** @type {(() => void)[]} */
const redraws = [];

/**
 * Draws now, and again after each choice.
 * @param {() => void} draw
 */
function follow(draw) {
  redraws.push(draw);
  draw();
}

/**
 * A control that is drawn anew keeps the keyboard's focus through its id.
 * @param {Partial<typeof chosen>} change
 */
function choose(change) {
  const focused = document.activeElement?.id;
  Object.assign(chosen, change);
  for (const draw of redraws) draw();
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * @template T
 * @param {Predicted<T>} owner
 * @param {string | null} schedule
 * @returns {T[]}
 */
function curveOf(owner, schedule = chosen.schedule) {
  return (owner.alternatives?.find((other) => other.schedule === schedule) ?? owner).predictions;
}

/**
 * @template T
 * @param {Predicted<T>} owner
 * @param {string | null} schedule
 * @returns {T}
 */
function predictionOf(owner, schedule = chosen.schedule) {
  return curveOf(owner, schedule)[threadCounts.indexOf(chosen.threads)];
}

/** @type {(site: Site) => Verdict} */
const verdictOf = (site) => site.dependences?.verdict ?? "not-checked";

/** @type {(site: Site) => Measurement[]} */
const measurementsOf = (site) => project.verify?.sites[site.verify_site ?? -1]?.measurements ?? [];

/** @type {(site: Site) => boolean} */
const isThreaded = (site) => predictionOf(site).advice === "thread";

/** @returns {AnyReport[]} */
function allReports() {
  const { survey, dependencies, verify, tasks, annotations } = project;
  return [project.suitability, dependencies, verify, survey, tasks, annotations, project].flatMap(
    (report) => report ?? [],
  );
}
