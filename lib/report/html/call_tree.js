// The survey's stacks, as a tree that folds and as a flame graph that zooms.

/** Rows with less are folded at first. */
const LEAST_OPEN_SHARE = 0.1;

/** @type {(code: Code) => string} */
const codeName = (code) =>
  code.name ?? (code.file ? `loop at ${where(code)}` : `loop in ${code.function}`);

/** @type {(code: Code) => string} */
const codeKind = (code) => (code.system ? "system" : isLoop(code) ? "loop" : "own");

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

const callRoots = callTree(project.survey?.tree ?? []);

/** Each before those under it. @type {(nodes: CallNode[]) => CallNode[]} */
const allNodes = (nodes) => nodes.flatMap((node) => [node, ...allNodes(node.children)]);

/** Wherever it is called from, the dearest first. @type {(nodes: CallNode[], loop: Code) => CallNode[]} */
const nodesOfLoop = (nodes, loop) =>
  nodes
    .filter(({ code }) => isLoop(code) && loopKey(code) === loopKey(loop))
    .sort((first, second) => second.code.total_share - first.code.total_share);

/**
 * @param {CallNode} node
 * @param {Map<CallNode, HTMLElement>} rows gets the row of each node
 * @returns {HTMLElement}
 */
function treeBranch(node, rows) {
  const { code, children } = node;
  const cells = [
    tag(`span.name.${codeKind(code)}-text`, codeName(code)),
    isLoop(code)
      ? suitability && tag("span.loop-site", loopSite(code, siteAround(node)))
      : tag("span.minor", code.file ? placeTag(code) : tag("span.place", baseName(code.module))),
    tag("span.number.self", finePercent(code.self_share)),
    meter(code.total_share, finePercent(code.total_share)),
  ];
  const row = tag(children.length ? "summary.row" : "div.row.leaf", cells);
  rows.set(node, row);
  if (!children.length) return row;
  return html(
    "details",
    { open: code.total_share >= LEAST_OPEN_SHARE ? "" : undefined },
    row,
    children.map((child) => treeBranch(child, rows)),
  );
}

/** @param {CallNode[]} roots */
function treeCard(roots) {
  /** @type {Map<CallNode, HTMLElement>} */
  const rows = new Map();
  const tree = tag(
    "div.tree",
    roots.map((root) => treeBranch(root, rows)),
  );
  loopMarkers.push((loop) => {
    const found = nodesOfLoop([...rows.keys()], loop);
    for (const [node, row] of rows) row.classList.toggle("marked", found.includes(node));
    for (const branch of tree.querySelectorAll("details"))
      branch.open ||= branch.querySelector(".marked") !== null;
  });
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
  const caption = html("p.caption", { "aria-live": "polite" });
  const reset = button("button.link", {}, () => zoom(null), "Show all");
  /** @type {Map<CallNode, HTMLElement>} */
  const frames = new Map();
  /** @type {(node: CallNode, above: Content) => HTMLElement} */
  const pile = (node, above) => {
    const { code } = node;
    const title = `${codeName(code)}: ${finePercent(code.total_share)}, ${duration(code.total_seconds)}`;
    const frame = button(`button.${codeKind(code)}`, { title }, () => zoom(node), codeName(code));
    frame.classList.toggle("has-site", siteOfLoop(code) !== undefined);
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
    if (focus) frames.get(focus)?.classList.add("marked");
    refill(
      caption,
      focus && suitability && isLoop(focus.code)
        ? loopSiteSentence(focus)
        : tag("span.note", "Width is CPU time, and callers are below. Choose a frame to zoom in."),
    );
    if (focused) frames.get(focus ?? roots[0])?.focus({ preventScroll: true });
  };
  zoom(null);
  loopMarkers.push((loop) => zoom(nodesOfLoop(allNodes(roots), loop)[0] ?? null));
  return card(
    "wide",
    ["Flame graph ", reset],
    graph,
    caption,
    legend([
      ["own", "your functions"],
      ["loop", "loops"],
      ...(suitability ? [["has-site", "loops with a site"]] : []),
      ["system", "system libraries"],
    ]),
  );
}
