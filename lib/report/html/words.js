// Numbers and names as people read them.

/** @type {Record<Loss, {label: string, meaning: string, remedy: string}>} */
const LOSSES = {
  imbalance: {
    label: "imbalance",
    meaning: "Threads idle while others finish.",
    remedy: "Try another schedule, or split the longest task.",
  },
  overhead: {
    label: "overhead",
    meaning: "Entering the region and dealing out tasks cost too much.",
    remedy: "Thread an outer loop, or use larger chunks.",
  },
  locks: {
    label: "locks",
    meaning: "Threads queue for a lock.",
    remedy: "Hold it for less time, use one for each item, or use a reduction.",
  },
  memory: {
    label: "memory bandwidth",
    meaning: "Tasks slow each other by sharing bandwidth.",
    remedy: "Block for the cache, or fuse loops.",
  },
  serial: {
    label: "serial code",
    meaning: "The site's own code runs on one thread.",
    remedy: "Move it into the tasks.",
  },
  "task-count": {
    label: "too few tasks",
    meaning: "There are not enough tasks to go round.",
    remedy: "Thread an inner loop, or collapse the nest.",
  },
  sharing: {
    label: "shared cache lines",
    meaning: "Cache lines move from one thread to another.",
    remedy: "Keep each thread on data of its own.",
  },
  kernel: {
    label: "the kernel",
    meaning: "Faults and mappings take longer with more threads.",
    remedy: "Allocate once, outside the loop.",
  },
};
const LOSS_KINDS = /** @type {Loss[]} */ (Object.keys(LOSSES));

/** @type {Record<Verdict, {label: string, tone: string}>} */
const VERDICTS = {
  independent: { label: "none seen", tone: "good" },
  "needs-clauses": { label: "needs clauses", tone: "warn" },
  dependent: { label: "dependent", tone: "bad" },
  "not-checked": { label: "not checked", tone: "plain" },
};

/**
 * The text that html_figures.c gave to a number of the document.
 * @param {FigureKind} kind
 * @param {number} number
 */
function figure(kind, number) {
  if (!Number.isFinite(number)) return "–";
  const { from, texts } = project.figures[kind];
  let [first, end] = [0, from.length];
  while (end - first > 1) {
    const middle = (first + end) >> 1;
    if (from[middle] <= number) first = middle;
    else end = middle;
  }
  return texts[first];
}

/** @type {(speedup: number) => string} */
const times = (speedup) => `${figure("speedup", speedup)}×`;

/** @type {(speedup: number) => string} */
const measuredTimes = (speedup) => `${figure("measured", speedup)}×`;

/** @type {(gain: {low: number, high: number}) => string} */
const range = (gain) => `${times(gain.low)} to ${times(gain.high)}`;

/** @type {(share: number) => string} */
const percent = (share) => figure("percent", share);

/** @type {(share: number) => string} */
const finePercent = (share) => figure("fine_percent", share);

/** @type {(seconds: number) => string} */
const duration = (seconds) => figure("duration", seconds).replace(" ", "\u00a0").replace("u", "µ");

const NUMBERS = new Intl.NumberFormat("en-US");

/** @type {(count: number, noun?: string) => string} */
const counted = (count, noun) =>
  NUMBERS.format(count) + (noun ? ` ${noun}${count === 1 ? "" : "s"}` : "");

/** @type {(path: string) => string} */
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @type {(place: Place) => string} */
const where = (place) =>
  place.file ? baseName(place.file) + (place.line ? `:${place.line}` : "") : "";

/** @type {(prediction: Prediction) => string} */
const limitOf = (prediction) => (prediction.limit === "none" ? "" : LOSSES[prediction.limit].label);
