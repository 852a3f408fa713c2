// The report's data.

/**
 * Control characters, and those that reverse the direction of text, would hide what it says.
 * @type {(text: string) => string}
 */
const readable = (text) => text.replace(/(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

/**
 * Undoes the packing of html.c.
 * @returns {Project}
 */
function readProject() {
  /** @type {{texts: string[], shapes: string[], root: unknown}} */
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  const texts = data.texts.map(readable);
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
const launch = (suitability ?? project.survey)?.mpi;
const threadCounts = suitability?.program.predictions.map((gain) => gain.threads) ?? [];

/** Null stands for the best schedule of each site. */
const schedules = [
  suitability?.model.schedule ?? null,
  ...(suitability?.program.alternatives ?? []).map((other) => other.schedule),
].sort((first, second) => Number(first !== null) - Number(second !== null));

const plannedLoops = [...(project.plan?.loops ?? []), ...(project.plan?.left ?? [])];

/** The plan, if `parallelize` made it. The sites are then in its annotated copy of the source. */
const triedPlan = project.plan?.outputs === undefined ? undefined : project.plan;
const lastMeasured = triedPlan?.program?.measured?.at(-1);

/** @type {Map<Site, PlannedLoop>} */
const triedLoops = new Map(
  plannedLoops.flatMap((loop) =>
    triedPlan && loop.site !== undefined ? [[sites[loop.site], loop]] : [],
  ),
);

/** @type {(site: Site) => boolean} */
const isPatched = (site) => triedLoops.has(site) && triedLoops.get(site)?.reason === undefined;

/** In the user's own source. @type {(site: Site) => Place} */
const placeOf = (site) => triedLoops.get(site) ?? site;

/** @type {(site: Site) => Verdict} */
const verdictOf = (site) => site.dependences?.verdict ?? "not-checked";

/**
 * @param {Site} site
 * @returns {MeasuredPoint[]}
 */
function measurementsOf(site) {
  const measured = triedLoops.get(site)?.measured;
  if (measured && lastMeasured) return [{ threads: lastMeasured.threads, measured }];
  return project.verify?.sites[site.verify_site ?? -1]?.measurements ?? [];
}

/** @returns {AnyReport[]} */
function allReports() {
  const { survey, dependencies, plan, verify, tasks, annotations } = project;
  const all = [
    project.suitability,
    dependencies,
    plan,
    verify,
    survey,
    tasks,
    annotations,
    project,
  ];
  return all.flatMap((report) => report ?? []);
}
