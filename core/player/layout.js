// Which nodes are drawn, how large, and where. No DOM here.

const CARD = { width: 86, height: 56, slot: 94, level: 128 };
const MOST_LEAVES = 48;
const MOST_LEVELS = 11;
const MOST_LIT_CARDS = 5;
const SMALLEST = 0.15;
const READABLE_ZOOM = 0.72;

const textWidth = (text) => [...text].reduce((width, char) => width + (char > "\u2e7f" ? 12 : 6.6), 0);

function linkNodes(data) {
  const byId = new Map(data.nodes.map((node) => [node.id, { ...node, children: [] }]));
  for (const node of byId.values()) {
    node.up = byId.get(node.parent) ?? null;
    node.depth = node.up ? node.up.depth + 1 : 0;
    node.born = node.up ? node.up.step : 0;
    node.up?.children.push(node);
  }
  return byId;
}

// Open the way to the focus, then the nodes with the most rows, while there is room. `folds` holds the user's wishes.
function chooseOpen(focus, folds) {
  const way = new Set([focus]);
  let top = focus;
  while (top.up && way.size < MOST_LEVELS - 3) way.add((top = top.up));
  const priority = (node) => (way.has(node) ? 3 : folds.get(node) === false ? 2 : node.flow);
  const open = new Set();
  const waiting = [top];
  let leaves = 1;
  while (waiting.length) {
    let best = 0;
    for (let i = 1; i < waiting.length; i++) if (priority(waiting[i]) > priority(waiting[best])) best = i;
    const [node] = waiting.splice(best, 1);
    const fits = leaves + node.children.length - 1 <= MOST_LEAVES && node.depth - top.depth < MOST_LEVELS - 1;
    if (!node.children.length || folds.get(node) || !(fits || priority(node) > 1)) continue;
    open.add(node);
    leaves += node.children.length - 1;
    for (const child of node.children) if (child.children.length) waiting.push(child);
  }
  return { top, open };
}

// A tidy tree: from the bottom up, each subtree is pushed against the outline of those to its left.
function placeAcross(levels, open, sizes) {
  const outlines = new Map();
  const offsets = new Map();
  for (const node of levels.flat().reverse()) {
    const size = sizes.get(node);
    const asks = node.question && size > 0.5;
    const half = (size * Math.max(CARD.slot, asks ? textWidth(node.question) + 34 : 0)) / 2;
    const reach = asks && !open.has(node) ? textWidth(node.question) / 2 + textWidth(node.folded) + 24 : 0;
    const left = [];
    const right = [];
    const children = open.has(node) ? node.children : [];
    for (const child of children) {
      const outline = outlines.get(child);
      let shift = 0;
      for (let i = 0; i < Math.min(right.length, outline.left.length); i++) {
        shift = Math.max(shift, right[i] - outline.left[i]);
      }
      outline.left.forEach((x, i) => (left[i] ??= x + shift));
      outline.right.forEach((x, i) => (right[i] = x + shift));
      offsets.set(child, shift);
    }
    const middle = children.length ? offsets.get(children.at(-1)) / 2 : 0;
    for (const child of children) offsets.set(child, offsets.get(child) - middle);
    const centred = (edge) => edge.map((x) => x - middle);
    outlines.set(node, { left: [-half, ...centred(left)], right: [Math.max(half, reach), ...centred(right)] });
  }
  const outline = outlines.get(levels[0][0]);
  return { offsets, left: Math.min(...outline.left), right: Math.max(...outline.right) };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

// The room that the tree takes when each level's nodes have these sizes, and those `near` the focus are full size.
function measure(levels, open, levelSizes, near) {
  const sizes = new Map(levels.flatMap((level, i) => level.map((node) => [node, near(node) ? 1 : levelSizes[i]])));
  const largest = levels.map((level) => Math.max(...level.map((node) => sizes.get(node))));
  const room = CARD.level - CARD.height - 12;
  const gaps = largest.slice(1).map((size, i) => 12 + room * (size * 0.6 + largest[i] * 0.4) ** 2);
  return { sizes, largest, gaps, cards: sum(largest) * CARD.height, ...placeAcross(levels, open, sizes) };
}

// Every level starts as chips. From the top down, each becomes cards if the whole tree then still fits readably.
function measureToFit(levels, open, focus, lit, stage) {
  const close = (node) => node === focus || node === focus.up || (node.up === focus && focus.children.length <= 8);
  const near = (node) => close(node) || (lit.size <= MOST_LIT_CARDS && lit.has(node));
  const fits = ({ left, right, cards, gaps }) =>
    (right - left) * READABLE_ZOOM <= stage.width && (cards + sum(gaps) * 0.9 + 20) * READABLE_ZOOM <= stage.height;
  const whole = measure(levels, open, levels.map(() => 1), near);
  if (fits(whole)) return whole;
  const leaves = levels.flat().filter((node) => !open.has(node)).length;
  const chip = Math.min(Math.max((stage.width * 0.85) / (leaves * CARD.slot), SMALLEST), 0.36);
  let sizes = levels.map(() => chip);
  let best = measure(levels, open, sizes, near);
  for (let depth = 0; depth < levels.length; depth++) {
    const larger = measure(levels, open, sizes.with(depth, 1), near);
    if (!fits(larger)) break;
    [best, sizes] = [larger, sizes.with(depth, 1)];
  }
  return best;
}

function layOut(focus, folds, lit, stage) {
  const { top, open } = chooseOpen(focus, folds);
  const levels = [[top]];
  for (;;) {
    const next = levels.at(-1).flatMap((node) => (open.has(node) ? node.children : []));
    if (!next.length) break;
    levels.push(next);
  }
  const { sizes, largest, gaps, cards, offsets, left, right } = measureToFit(levels, open, focus, lit, stage);
  // Spare room lengthens the branches and spreads the nodes, up to a point.
  const shrink = Math.min(1, stage.width / (right - left));
  const stretch = Math.min(Math.max((stage.height / shrink - cards - 20) / (sum(gaps) || 1), 0.9), 1.45);
  const spread = Math.min(Math.max((stage.width * 0.9) / (right - left), 1), 1.7);

  const places = new Map();
  let y = 0;
  levels.forEach((level, depth) => {
    for (const node of level) {
      const x = node === top ? 0 : places.get(node.up).x + offsets.get(node) * spread;
      places.set(node, { x, y, size: sizes.get(node) });
    }
    y += largest[depth] * CARD.height + (gaps[depth] ?? 0) * stretch;
  });
  const inset = ((spread - 1) * CARD.slot) / 2;
  const below = levels.at(-1).some((node) => node.question && sizes.get(node) > 0.5) ? 28 : 16;
  const box = { left: left * spread + inset, right: right * spread - inset, top: top.up ? -34 : -4, bottom: y + below };
  return { top, open, places, box };
}
