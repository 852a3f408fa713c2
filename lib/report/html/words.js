// Numbers and names as people read them, rounded as the text report rounds them.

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
};
const LOSS_KINDS = /** @type {Loss[]} */ (Object.keys(LOSSES));

/** @type {Record<Verdict, {label: string, tone: string}>} */
const VERDICTS = {
  independent: { label: "none seen", tone: "good" },
  "needs-clauses": { label: "needs clauses", tone: "warn" },
  dependent: { label: "dependent", tone: "bad" },
  "not-checked": { label: "not checked", tone: "plain" },
};

/** @param {number} speedup */
function figure(speedup) {
  if (!Number.isFinite(speedup)) return "–";
  if (speedup >= 99.95) return speedup.toFixed(0);
  return speedup.toFixed(speedup < 0.095 || (speedup > 0.95 && speedup < 1.25) ? 2 : 1);
}

/** @type {(speedup: number) => string} */
const times = (speedup) => `${figure(speedup)}×`;

/** @type {(gain: {low: number, high: number}) => string} */
const range = (gain) => `${times(gain.low)} to ${times(gain.high)}`;

/** @type {(share: number, decimals?: number) => string} */
const percent = (share, decimals = 0) =>
  !decimals && share > 0 && share < 0.005 ? "<1%" : `${(100 * share).toFixed(decimals)}%`;

/** @param {number} seconds */
function duration(seconds) {
  const units = ["s", "ms", "µs", "ns"];
  let value = seconds;
  while (value > 0 && value < 0.9995 && units.length > 1) {
    value *= 1000;
    units.shift();
  }
  return `${value.toFixed(value >= 99.95 || !value ? 0 : value >= 9.995 ? 1 : 2)}\u00a0${units[0]}`;
}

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

/** @type {(run: Run) => string} */
const commandOf = (run) =>
  run.command
    .map((word) => (/^[\w+=.,/:@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
