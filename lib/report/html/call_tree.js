// The survey's stacks, as a tree that folds and as a flame graph that zooms.

/** Rows with less are folded at first. */
const LEAST_OPEN_SHARE = 0.1;

/** @type {(code: Code) => string} */
const codeName = (code) =>
  code.name ?? (code.file ? `loop at ${where(code)}` : `loop in ${code.function}`);

/** @type {(code: Code) => string} */
const codeKind = (code) => (code.system ? "system" : code.name === undefined ? "loop" : "own");

/** @type {(code: Code) => boolean} */
const isStartUp = (code) => (code.system || code.name === "_start") && code.self_share === 0;

/**
 * @param {(Code & {depth: number})[]} rows
 * @returns {CallNode[]} the outermost
 */
function callTree(rows) {
  /** @type {CallNode[]} */
  const roots = [];
  /** @type {CallNode[]} */
  const path = [];
  for (const code of rows) {
    const node = { code, parent: path[code.depth - 1] ?? null, children: [] };
    (node.parent?.children ?? roots).push(node);
    path[code.depth] = node;
  }
  return roots.flatMap(pastStartUp);
}

/**
 * The system's start-up code is on every stack, and is of no interest.
 * @param {CallNode} node
 * @returns {CallNode[]}
 */
function pastStartUp(node) {
  if (!isStartUp(node.code) || !node.children.length) {
    node.parent = null;
    return [node];
  }
  return node.children.flatMap(pastStartUp);
}

/**
 * @param {CallNode} node
 * @returns {HTMLElement}
 */
function treeBranch({ code, children }) {
  const row = [
    tag(`span.name.${codeKind(code)}-text`, codeName(code)),
    code.name !== undefined &&
      tag("span.minor", code.file ? placeTag(code) : tag("span.place", baseName(code.module))),
    tag("span.number.self", finePercent(code.self_share)),
    meter(code.total_share, finePercent(code.total_share)),
  ];
  if (!children.length) return tag("div.row.leaf", row);
  return html(
    "details",
    { open: code.total_share >= LEAST_OPEN_SHARE ? "" : undefined },
    tag("summary.row", row),
    children.map(treeBranch),
  );
}

/** @param {CallNode[]} roots */
function treeCard(roots) {
  const tree = tag("div.tree", roots.map(treeBranch));
  /** @type {(open: boolean) => () => void} */
  const setAll = (open) => () => {
    for (const branch of tree.querySelectorAll("details")) branch.open = open;
  };
  return card(
    "wide",
    "Call tree",
    tag(
      "div.row.heading",
      tag(
        "span.name",
        button("button.link", {}, setAll(true), "Expand all"),
        " · ",
        button("button.link", {}, setAll(false), "Collapse all"),
      ),
      tag("span.number.self", "Self"),
      tag("span.number.total", "Total"),
    ),
    tree,
  );
}

/** @param {CallNode[]} roots */
function flameCard(roots) {
  const graph = tag("div.flame");
  const reset = button("button.link", {}, () => zoom(null), "Show all");
  /** @type {Map<CallNode, HTMLElement>} */
  const frames = new Map();
  /** @type {(node: CallNode, above: Content) => HTMLElement} */
  const pile = (node, above) => {
    const { code } = node;
    const title = `${codeName(code)}: ${finePercent(code.total_share)}, ${duration(code.total_seconds)}`;
    const frame = button(`button.${codeKind(code)}`, { title }, () => zoom(node), codeName(code));
    frames.set(node, frame);
    return tag("div.pile", frame, tag("div.level", above));
  };
  /** @type {(nodes: CallNode[], whole: number) => HTMLElement[]} */
  const level = (nodes, whole) =>
    nodes.map((node) =>
      placed(pile(node, level(node.children, node.code.total_share)), {
        width: node.code.total_share / whole,
      }),
    );
  /** @param {CallNode | null} focus */
  const zoom = (focus) => {
    let piles = focus ? level([focus], focus.code.total_share) : level(roots, 1);
    for (let node = focus?.parent; node; node = node.parent)
      piles = [placed(pile(node, piles), { width: 1 })];
    const focused = graph.contains(document.activeElement) || document.activeElement === reset;
    refill(graph, tag("div.level", piles));
    reset.hidden = !focus;
    if (focused) frames.get(focus ?? roots[0])?.focus({ preventScroll: true });
  };
  zoom(null);
  return card(
    "wide",
    ["Flame graph ", reset],
    graph,
    legend([
      ["own", "your functions"],
      ["loop", "loops"],
      ["system", "system libraries"],
    ]),
    note("Width is CPU time, and callers are below. Choose a frame to zoom in."),
  );
}
