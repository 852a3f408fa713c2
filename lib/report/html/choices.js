// What the reader has chosen to see. It is kept in the address, for Reload, Back and links.

const OPENING_CHOICE = {
  threads: suitability?.model.focus_threads ?? 1,
  schedule: suitability?.model.schedule ?? null,
  site: sites[0],
};

/** @typedef {typeof OPENING_CHOICE} Choice */

const chosen = { ...OPENING_CHOICE };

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

/** @type {(site: Site) => boolean} */
const hasNamesake = (site) => sites.some((other) => other !== site && other.name === site.name);

/** @type {(choice: Choice) => Record<keyof Choice, string>} */
const spelled = ({ threads, schedule, site }) => ({
  threads: `${threads}`,
  schedule: schedule ?? "best",
  site: !site ? "" : hasNamesake(site) ? `${site.name}@${where(site)}` : site.name,
});

/** What the address does not name, or the page lacks, is as when it opens. */
function choiceInAddress() {
  const query = new URLSearchParams(location.search);
  /** @type {<K extends keyof Choice>(key: K, values: Choice[K][]) => Choice[K]} */
  const read = (key, values) => {
    const text = query.get(key);
    const found = values.findIndex((value) => spelled({ ...chosen, [key]: value })[key] === text);
    return found < 0 ? OPENING_CHOICE[key] : values[found];
  };
  const namesakes = sites.filter((site) => query.get("site")?.startsWith(site.name));
  return {
    threads: read("threads", threadCounts),
    schedule: read("schedule", schedules),
    site: read("site", namesakes),
  };
}

/**
 * Adds a step for Back to undo, or with `amends` changes the last.
 * @param {boolean} amends
 */
function remember(amends = false) {
  const address = new URL(location.href);
  const opening = new Map(Object.entries(spelled(OPENING_CHOICE)));
  for (const [key, text] of Object.entries(spelled(chosen))) {
    if (text === opening.get(key)) address.searchParams.delete(key);
    else address.searchParams.set(key, text);
  }
  address.hash = ""; // or Reload would scroll to a section that the reader has left
  try {
    history[amends ? "replaceState" : "pushState"](null, "", address);
  } catch {
    // A page that is shown in a sandbox has no address to change.
  }
}

/**
 * The part that is being read stays where it is, though those above it change their height.
 * @param {() => void} change
 */
function keepingPlace(change) {
  const parts = [...document.querySelectorAll("section, #site")];
  const part = parts.filter((each) => each.getBoundingClientRect().top < innerHeight / 4).at(-1);
  const before = part?.getBoundingClientRect().top ?? 0;
  change();
  if (part) scrollBy(0, part.getBoundingClientRect().top - before);
}

/**
 * A control that is drawn anew keeps the keyboard's focus through its id.
 * @param {Partial<Choice>} change
 */
function show(change) {
  const focused = document.activeElement?.id;
  Object.assign(chosen, change);
  if (!isOffered(chosen.schedule)) chosen.schedule = OPENING_CHOICE.schedule;
  for (const draw of redraws) draw();
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * @param {Partial<Choice>} change
 * @param {boolean} [amends] as for `remember`
 */
function choose(change, amends) {
  keepingPlace(() => show(change));
  remember(amends);
}

/**
 * Scrolls to an element, and gives it the keyboard's focus.
 * @param {HTMLElement | null | undefined} element
 */
function goTo(element) {
  element?.setAttribute("tabindex", "-1");
  element?.focus({ preventScroll: true });
  element?.scrollIntoView();
}

/**
 * @template {Gain} T
 * @param {Predicted<T>} owner
 * @param {string | null} schedule
 * @returns {T[]}
 */
function curveOf(owner, schedule = chosen.schedule) {
  return (owner.alternatives?.find((other) => other.schedule === schedule) ?? owner).predictions;
}

/** @type {(gain: Gain) => boolean} */
const isChosenCount = (gain) => gain.threads === chosen.threads;

/**
 * @template {Gain} T
 * @param {Predicted<T>} owner
 * @param {string | null} schedule one that is offered
 */
function predictionOf(owner, schedule = chosen.schedule) {
  return /** @type {T} */ (curveOf(owner, schedule).find(isChosenCount));
}

/**
 * A page of many sites has its other schedules for only one number of threads.
 * @type {(schedule: string | null) => boolean}
 */
const isOffered = (schedule) =>
  suitability !== undefined && curveOf(suitability.program, schedule).some(isChosenCount);

/** @type {(site: Site) => boolean} */
const isThreaded = (site) => predictionOf(site).advice === "thread";

show(choiceInAddress());
addEventListener("popstate", () => show(choiceInAddress()));
