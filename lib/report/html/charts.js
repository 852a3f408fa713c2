// Charts. Shapes stretch with their box, and labels are ordinary text placed over them, so that one
// drawing serves every width and the printer.

/** @typedef {[share: number, label: string]} Tick */

/**
 * @param {{label: string, x: Tick[], y: Tick[], xTitle: string, shapes: Content, marks?: Content}} parts
 */
function chart({ label, x, y, xTitle, shapes, marks }) {
  const drawing = svg(
    "svg",
    { viewBox: "0 0 1000 1000", preserveAspectRatio: "none", role: "img", "aria-label": label },
    shapes,
  );
  return tag(
    "figure.chart",
    tag(
      "div.plot",
      y.map(([share, text]) => placed(tag("div.y-tick", tag("span", text)), { bottom: share })),
      drawing,
      x.map(([share, text]) => placed(tag("span.x-tick", text), { left: share })),
      marks,
    ),
    tag("figcaption", xTitle),
  );
}

/** @type {(points: number[][]) => string} */
const pathThrough = (points) =>
  `M${points.map(([x, y]) => `${(1000 * x).toFixed(1)},${(1000 - 1000 * y).toFixed(1)}`).join(" ")}`;

/**
 * Keeps the ticks that are far enough apart to be read.
 * @type {(ticks: Tick[], gap: number) => Tick[]}
 */
function spaced(ticks, gap) {
  let last = -1;
  return ticks.filter(([share]) => {
    if (share - last < gap) return false;
    last = share;
    return true;
  });
}

/**
 * Both axes are logarithmic, so the ideal is a straight line and a slowdown shows too.
 * @param {Gain[]} curve
 * @param {MeasuredPoint[]} measurements
 */
function speedupChart(curve, measurements) {
  const measured = measurements.filter((point) => point.threads > 1 && point.measured > 0);
  const counts = [1, ...curve.map((gain) => gain.threads), ...measured.map((m) => m.threads)];
  const widest = Math.max(2, ...counts);
  const heights = [1, widest, ...curve.map((gain) => gain.low), ...measured.map((m) => m.measured)];
  const bottom = Math.floor(Math.log2(Math.max(Math.min(...heights), 1 / 1024)) + 0.1);
  const top = Math.ceil(Math.log2(Math.max(...heights)));
  /** @type {(threads: number) => number} */
  const x = (threads) => Math.log2(threads) / Math.log2(widest);
  /** @type {(speedup: number) => number} */
  const y = (speedup) => Math.max((Math.log2(speedup) - bottom) / (top - bottom), 0);
  /** @type {(estimate: "speedup" | "low" | "high") => number[][]} */
  const line = (estimate) => [
    ...(curve[0].threads > 1 ? [[0, y(1)]] : []),
    ...curve.map((gain) => [x(gain.threads), y(gain[estimate])]),
  ];
  const modelled = curve.filter((gain) => !gain.extrapolated).length + Number(curve[0].threads > 1);
  const extrapolated = curve.some((gain) => gain.extrapolated);

  /** @type {Tick[]} */
  const levels = [];
  const stride = Math.ceil((top - bottom) / 7);
  for (let power = Math.ceil(bottom / stride) * stride; power <= top; power += stride)
    levels.push([y(2 ** power), power < 0 ? `1/${2 ** -power}×` : `${2 ** power}×`]);

  /** @type {(gain: Gain) => HTMLElement} */
  const predictedPoint = (gain) => {
    const title = `${counted(gain.threads, "thread")}: ${times(gain.speedup)} (${range(gain)})`;
    const current = gain.threads === chosen.threads;
    const point = html(current ? "span.point.current" : "span.point", { title });
    point.addEventListener("click", () => choose({ threads: gain.threads }));
    const side = y(gain.speedup) > 0.3 ? "b.below" : "b";
    fill(point, {}, current && tag(side, times(gain.speedup)));
    return placed(point, { left: x(gain.threads), bottom: y(gain.speedup) });
  };
  /** @type {(point: MeasuredPoint) => HTMLElement} */
  const measuredPoint = (point) =>
    placed(
      html("span.point.measured", {
        title: `measured on ${counted(point.threads, "thread")}: ${measuredTimes(point.measured)}`,
      }),
      { left: x(point.threads), bottom: y(point.measured) },
    );

  return [
    chart({
      label: `Speedup against threads: ${curve.map((g) => `${times(g.speedup)} on ${g.threads}`).join(", ")}`,
      x: spaced(
        [...new Set(counts)].sort((a, b) => a - b).map((count) => [x(count), `${count}`]),
        0.09,
      ),
      y: levels,
      xTitle: "threads",
      shapes: [
        svg("path", { class: "band", d: pathThrough([...line("high"), ...line("low").reverse()]) }),
        svg("path", {
          class: "ideal",
          d: pathThrough([
            [0, y(1)],
            [1, y(widest)],
          ]),
        }),
        modelled > 0 &&
          svg("path", { class: "curve", d: pathThrough(line("speedup").slice(0, modelled)) }),
        svg("path", {
          class: "curve beyond",
          d: pathThrough(line("speedup").slice(Math.max(modelled - 1, 0))),
        }),
      ],
      marks: [curve.map(predictedPoint), measured.map(measuredPoint)],
    }),
    legend([
      ["curve", "modelled"],
      ...(extrapolated ? [["beyond", "extrapolated"]] : []),
      ["band", "range"],
      ["ideal", "ideal"],
      ...(measured.length ? [["measured", "measured"]] : []),
    ]),
  ];
}

/**
 * Round values from 0 to `most`.
 * @type {(most: number, label: (value: number) => string, least?: number) => Tick[]}
 */
function roundTicks(most, label, least = 0) {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = Math.max(least, power * ([1, 2, 5].find((n) => most / (n * power) < 5) ?? 10));
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, i) => [
    (i * step) / most,
    i ? label(i * step) : "0",
  ]);
}

const ENGINEERING = new Intl.NumberFormat("en-US", { notation: "engineering" });

/** The label of a tick. @param {number} seconds */
function roundDuration(seconds) {
  const [digits, power] = ENGINEERING.format(seconds).split("E");
  const prefix = { "-3": "m", "-6": "µ", "-9": "n", "-12": "p" }[power];
  return prefix ? `${digits}\u00a0${prefix}s` : `${counted(seconds)}\u00a0s`;
}

const COMPACT_NUMBERS = new Intl.NumberFormat("en-US", { notation: "compact" });

/** @param {TaskTimes} iterations */
function taskTimeChart({ tasks, longest_seconds, unit_seconds, mean, longest, cut }) {
  const most = 1.05 * Math.max(...longest);
  /** @type {(heights: number[]) => string} */
  const bars = (heights) =>
    pathThrough([
      [0, 0],
      ...heights.flatMap((height, i) => [
        [i / heights.length, height / most],
        [(i + 1) / heights.length, height / most],
      ]),
      [1, 0],
    ]);
  const grouped = mean.length < tasks;
  return [
    chart({
      label: `Task time by iteration, at most ${duration(longest_seconds)}`,
      x: roundTicks(tasks, tasks < 10000 ? counted : COMPACT_NUMBERS.format, 1),
      y: roundTicks(most * unit_seconds, roundDuration),
      xTitle: "iteration",
      shapes: [
        svg("path", { class: "longest", d: bars(longest) }),
        svg("path", { class: "work", d: bars(mean) }),
      ],
      marks: cut.map((bar) => placed(tag("span.cut"), { left: (bar + 0.5) / mean.length })),
    }),
    grouped &&
      legend([
        ["work", `mean of about ${counted(Math.round(tasks / mean.length), "task")}`],
        ["longest", "longest of them"],
      ]),
    cut.length > 0 &&
      note(
        `▲ ${cut.length === 1 ? "A bar passes" : `${cut.length} bars pass`} the top. The longest task takes ${duration(longest_seconds)}.`,
      ),
  ];
}

const LANE_LENGTH = 1000;

/** By their letters in a timeline's lanes. @type {Record<string, string[]>} */
const THREAD_STATES = {
  t: ["work", "tasks"],
  s: ["serial", "serial code"],
  o: ["overhead", "overhead"],
  l: ["locks", "locks"],
  i: ["idle", "idle"],
};

/**
 * @param {{seconds: number, lanes: string}} timeline
 * @param {number} threads
 */
function timelineChart(timeline, threads) {
  const lanes = timeline.lanes.split(" ").map((lane) => lane.split(":"));
  const height = 1000 / lanes.length;
  const shapes = lanes.map(([thread, text], row) => {
    const strokes = [...text.matchAll(/([a-z])(\d+)/g)].map(([, state, length]) => ({
      state,
      length: Number(length),
    }));
    const drawn = strokes.reduce((sum, stroke) => sum + stroke.length, 0);
    const whole = Math.max(drawn, LANE_LENGTH);
    if (drawn < whole) strokes.push({ state: "i", length: whole - drawn });
    /** @type {Map<string, {outline: string, share: number}>} */
    const kinds = new Map();
    let at = 0;
    for (const { state, length } of strokes) {
      const { outline, share } = kinds.get(state) ?? { outline: "", share: 0 };
      const width = (1000 * length) / whole;
      kinds.set(state, {
        outline: `${outline}M${at},${(row + 0.1) * height}h${width}v${0.8 * height}h${-width}z`,
        share: share + length / whole,
      });
      at += width;
    }
    const shares = [...kinds].map(
      ([state, kind]) => `${THREAD_STATES[state][1]} ${percent(kind.share)}`,
    );
    return svg(
      "g",
      { class: "lane" },
      svg("title", {}, `thread ${thread}: ${shares.join(", ")}`),
      [...kinds].map(([state, kind]) =>
        svg("path", { class: THREAD_STATES[state][0], d: kind.outline }),
      ),
    );
  });
  const picture = chart({
    label: `What each of ${counted(threads, "simulated thread")} does`,
    x: roundTicks(timeline.seconds, roundDuration),
    y: lanes.map(([thread], row) => [1 - (row + 0.5) / lanes.length, thread]),
    xTitle:
      lanes.length < threads
        ? `time, for ${lanes.length} of ${counted(threads, "thread")} ranging from the idlest to the busiest`
        : "time, for each thread",
    shapes,
  });
  picture.classList.add("timeline");
  picture.style.setProperty("--lanes", `${lanes.length}`);
  const seen = Object.keys(THREAD_STATES).filter((letter) => `${timeline.lanes}i`.includes(letter));
  return [picture, legend(seen.map((letter) => THREAD_STATES[letter]))];
}

/** Of the threads' time. @type {(prediction: Prediction) => number} */
const lostShare = ({ losses }) =>
  Math.min(
    LOSS_KINDS.reduce((sum, kind) => sum + losses[kind], 0),
    1,
  );

/**
 * @param {Prediction[]} curve
 * @param {Prediction} current
 */
function lossChart(curve, current) {
  /** @type {(kind: string, label: string, share: number) => Content} */
  const part = (kind, label, share) =>
    share > 0 &&
    placed(html(`i.${kind}`, { title: `${label} ${percent(share)}` }), { width: share });
  /** @type {(prediction: Prediction) => number} */
  const useful = (prediction) => 1 - lostShare(prediction);
  const stride = Math.ceil(curve.length / 8);
  const rows = curve
    .filter((prediction, i) => i % stride === 0 || prediction.threads === chosen.threads)
    .map((prediction) =>
      tag(
        prediction.threads === chosen.threads ? "div.current" : "div",
        tag("span", `${prediction.threads}`),
        tag(
          "span.stack",
          part("work", "useful work", useful(prediction)),
          LOSS_KINDS.map((kind) => part(kind, LOSSES[kind].label, prediction.losses[kind])),
        ),
      ),
    );
  const notable = LOSS_KINDS.filter((kind) => curve.some(({ losses }) => losses[kind] >= 0.005));
  return [
    html(
      "div.stacks",
      { role: "img", "aria-label": "Shares of the threads' time, by count" },
      rows,
    ),
    legend([
      ["work", `useful work ${percent(useful(current))}`],
      ...notable.map((kind) => [kind, `${LOSSES[kind].label} ${percent(current.losses[kind])}`]),
    ]),
  ];
}
