// The plan: which loops the patch threads, what they gain, and why the others stay serial.

/** @type {(loop: PlannedLoop) => HTMLElement} */
const plannedName = (loop) =>
  loop.site === undefined ? tag("strong.name", loop.name) : siteLink(sites[loop.site]);

/** @type {(loop: PlannedLoop) => string} */
const plannedPlace = (loop) =>
  where(loop) + (loop.share === null ? "" : ` · ${percent(loop.share)} of the run`);

/** @type {(text: string) => string} */
const asSentence = (text) => text[0].toUpperCase() + text.slice(1).replace(/\.?$/, ".");

/** @type {(loop: PlannedLoop) => string} */
const whyLeft = ({ reason, remedy }) =>
  project.redacted
    ? "The reason is redacted."
    : [reason, remedy].flatMap((text) => (text ? asSentence(text) : [])).join(" ");

/** @param {Outputs} outputs */
function comparisonSentence({ threads, largest_difference: { absolute } }) {
  const counts = new Intl.ListFormat("en").format(threads.map(String));
  return `The output is the same${absolute > 0 ? " but for rounding" : ""} on ${counts} threads.`;
}

/**
 * The loops that were left, the dearest first. So that a nest is not listed at every level, each has
 * only the share of the run that is in no threaded loop, and in no other loop of the plan inside it.
 * @param {PlannedLoop[]} left
 */
function serialLoops(left) {
  const shares = new Map(left.map((loop) => [loop, callRoots.length ? 0 : (loop.share ?? 0)]));
  /** @type {(node: CallNode, around: PlannedLoop | undefined) => void} */
  const visit = ({ code, children }, around) => {
    const loop = plannedAs(code);
    /** @type {(owner: PlannedLoop | undefined, share: number) => unknown} */
    const add = (owner, share) => owner && shares.set(owner, (shares.get(owner) ?? 0) + share);
    if (loop) add(around, -code.total_share);
    if (loop && !shares.has(loop)) return;
    add(loop, code.total_share);
    for (const child of children) visit(child, loop ?? around);
  };
  for (const root of callRoots) visit(root, undefined);
  return [...shares]
    .map(([loop, share]) => ({ ...loop, share: Math.max(share, 0) }))
    .sort((first, second) => second.share - first.share);
}

/**
 * What `parallelize` built and ran counts for more than any prediction, so the page opens with it.
 * @param {Plan} plan
 */
function triedAnswer({ loops, left, program, outputs }) {
  const predicted =
    program?.speedup &&
    program.threads !== lastMeasured?.threads &&
    `On ${program.threads} threads the program is predicted to be ${times(program.speedup)} faster.`;
  /** @type {(loop: PlannedLoop) => Content[]} */
  const threadedLoop = (loop) => [
    tag("p", plannedName(loop), loop.measured ? tag("strong", times(loop.measured)) : null),
    note(plannedPlace(loop)),
  ];
  const serial = serialLoops(left);
  /** @type {(loop: (typeof serial)[number]) => Content[]} */
  const leftLoop = (loop) => [
    tag("p", plannedName(loop), tag("strong", `${percent(loop.share)} of the run`)),
    note(whyLeft({ ...loop, remedy: null })),
  ];
  return [
    tag(
      "h1",
      loops.length
        ? `The patch threads ${counted(loops.length, "loop")}`
        : "There is nothing to thread",
      lastMeasured && [
        ", and the program is ",
        tag("em", `${times(lastMeasured.speedup)} faster`),
        ` on ${lastMeasured.threads} threads`,
      ],
      ".",
    ),
    outputs &&
      tag(
        "p.lead",
        lastMeasured ? "That was measured. " : "With one core its speed could not be measured. ",
        predicted ? `${predicted} ` : null,
        comparisonSentence(outputs),
        " ",
        html("a", { href: "#patch" }, "Read the patch"),
      ),
    tag(
      "div.cards",
      card("to-thread", "What it threads", longestOf(loops, threadedLoop, "Nothing.")),
      card("blockers", "What stays serial", longestOf(serial, leftLoop, "No hot loop.")),
    ),
  ];
}

/** @param {Plan} plan */
function threadedLoopsCard({ loops, program }) {
  const threads = lastMeasured?.threads ?? program?.threads;
  /** @type {(title: "Measured" | "Predicted", value: (loop: PlannedLoop) => number | undefined) => Column<PlannedLoop>} */
  const speedupColumn = (title, value) =>
    numberColumn(
      title,
      (loop) => value(loop) ?? 0,
      (speedup) => (speedup ? measuredTimes(speedup) : "–"),
    );
  /** @type {Column<PlannedLoop>[]} */
  const columns = [
    { title: "Loop", value: (loop) => loop.name, show: plannedName },
    WHERE_COLUMN,
    numberColumn("Share", (loop) => loop.share ?? Number.NaN, percent),
    ...(lastMeasured ? [speedupColumn("Measured", (loop) => loop.measured)] : []),
    speedupColumn("Predicted", (loop) => loop.predicted),
  ];
  return (
    loops.length > 0 &&
    card(
      "wide",
      threads ? `Threaded loops, on ${counted(threads, "thread")}` : "Threaded loops",
      table("Threaded loops", columns, loops),
      lastMeasured &&
        note(
          "Each speedup is that of the loop alone. The prediction is for the loop as it was timed, without the cost of what the patch adds to it.",
        ),
    )
  );
}

/** @param {Plan} plan */
function leftLoopsCard({ left }) {
  const items = left.map((loop) =>
    tag("li", tag("p", plannedName(loop), tag("span.note", plannedPlace(loop))), whyLeft(loop)),
  );
  return (
    left.length > 0 && card("left.wide", "Left serial", tag("div.scroll", tag("ul.items", items)))
  );
}

function planSection() {
  const { plan } = project;
  if (!plan || !plannedLoops.length) return null;
  const { speedup, threads } = plan.program ?? {};
  const patch = patchCard(plan);
  return section(
    "plan",
    "Plan",
    !triedPlan &&
      note(
        `It threads ${plan.loops.length} of ${counted(plannedLoops.length, "site")}`,
        plan.loops.length > 0 && speedup && threads
          ? `, for a predicted ${times(speedup)} on ${counted(threads, "thread")}. The choices above do not change it.`
          : ".",
      ),
    tag(
      "div.cards",
      threadedLoopsCard(plan),
      patch && fill(patch, { id: "patch" }),
      leftLoopsCard(plan),
    ),
  );
}
