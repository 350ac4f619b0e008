// Draws nodes and branches in SVG, and moves them to their places. Users' text goes in by textContent alone.

const WIDEST_FLOW = 54;
const READABLE = 0.56;
const FIELDS = ["x", "y", "size", "grown"];

function svg(parent, tag, attributes = {}, text = null) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== null) element.textContent = text;
  parent?.append(element);
  return element;
}

function drawCard(layer, node) {
  const { width, height } = CARD;
  const card = svg(layer, "g", { class: "node", "data-node": node.id });
  svg(card, "title", {}, [node.rule, node.tally, node.rows, node.impurity].filter(Boolean).join("\n"));
  const frame = { x: -width / 2, width, height, rx: 8 };
  svg(card, "rect", { ...frame, class: "box" });
  svg(card, "rect", { ...frame, class: "tint", fill: node.mix.reduce((a, b) => (b[1] > a[1] ? b : a))[0] });
  const mix = svg(card, "g", { class: "mix" });
  let x = -width / 2 + 6;
  for (const [fill, share] of node.mix) {
    svg(mix, "rect", { x, width: share * (width - 12), height: 6, fill });
    x += share * (width - 12);
  }
  const words = svg(card, "g", { class: "words" });
  const answer = svg(words, "text", { y: 24.5, class: "answer" }, node.answer);
  if (node.share) svg(answer, "tspan", { class: "share" }, ` ${node.share}`);
  if (textWidth(answer.textContent) > width - 10) {
    answer.setAttribute("textLength", width - 8);
    answer.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
  svg(words, "text", { y: 37.5 }, node.rows);
  svg(words, "text", { y: 50 }, node.impurity);
  if (node.branch) {
    const [across, down] = [Math.max(...node.branch.map(textWidth)) * 0.94 + 8, node.branch.length * 13 + 3];
    svg(words, "rect", { x: -across / 2, y: -3 - down, width: across, height: down, rx: 5, class: "tag" });
    node.branch.forEach((line, i) => svg(words, "text", { y: 9 - down + 13 * i, class: "branch" }, line));
  }
  if (node.marked) {
    svg(words, "circle", { cx: width / 2 - 1, cy: 1, r: 9, class: "mark" });
    svg(words, "text", { x: width / 2 - 1, y: 5, class: "mark-sign" }, node.marked);
  }
  return card;
}

function drawQuestion(card, node, words) {
  const width = textWidth(node.question) + 18;
  const question = svg(card, "g", { class: "question", transform: `translate(0 ${CARD.height + 3})` });
  svg(question, "rect", { x: -width / 2, width, height: 19, rx: 9.5 });
  svg(question, "text", { y: 13.5 }, node.question);
  if (node.children.length) {
    const fold = svg(question, "g", { class: "fold", "data-fold": node.id });
    svg(fold, "title", {}, words.fold);
    svg(fold, "circle", { cx: width / 2 + 10, cy: 9.5, r: 8 });
    svg(fold, "path", { d: `M${width / 2 + 6} 9.5h8` });
  }
  const rest = svg(card, "g", { class: "rest", "data-fold": node.id });
  svg(rest, "title", {}, words.fold);
  // The count stands beside the question, where no other node can be. A chip has only a wedge.
  const across = textWidth(node.folded) + 10;
  svg(rest, "path", { d: `M0 ${CARD.height + 4}l26 26h-52z` });
  svg(rest, "rect", { x: width / 2 + 2, y: CARD.height + 3, width: across, height: 19, rx: 9.5 });
  svg(rest, "text", { x: width / 2 + 2 + across / 2, y: CARD.height + 16.5 }, node.folded);
}

// A branch is a band as wide as its rows, striped by class.
function shapeBranch(sprite, above) {
  const { node, now } = sprite;
  const scale = WIDEST_FLOW / above.fullFlow;
  const width = Math.max(node.flow * scale, 1.5 * Math.min(now.size * 2, 1));
  const [x0, y0] = [above.now.x, above.now.y + CARD.height * above.now.size];
  const [x1, y1] = [x0 + (now.x - x0) * now.grown, y0 + (now.y - y0) * now.grown];
  const middle = (y0 + now.y) / 2;
  sprite.outline.setAttribute("d", `M${x0} ${y0}C${x0} ${middle} ${now.x} ${middle} ${now.x} ${now.y}`);
  const [topWidth, endWidth] = [width * above.now.size, width * now.size];
  const start = x0 + (sprite.flowBefore - node.up.flow / 2) * scale * above.now.size;
  // Where a band runs sideways its edges bend at different heights, or it would pinch.
  const lean = Math.tanh((x1 - x0) / (y1 - y0 + 1)) * Math.min((topWidth + endWidth) * 0.55, (y1 - y0) * 0.7);
  const edge = (across) => [start + topWidth * across, (y0 + y1) / 2 + lean * (0.5 - across), x1 + endWidth * (across - 0.5)];
  let across = 0;
  sprite.stripes.forEach((stripe, i) => {
    const [a, bendA, endA] = edge(across);
    const [b, bendB, endB] = edge((across += node.mix[i][1]));
    const band = `M${a} ${y0}C${a} ${bendA} ${endA} ${bendA} ${endA} ${y1}H${endB}C${endB} ${bendB} ${b} ${bendB} ${b} ${y0}Z`;
    stripe.setAttribute("d", now.grown > 0.01 ? band : "");
  });
  return [x1, y1];
}

class Scene {
  constructor(world, words) {
    world.replaceChildren();
    this.words = words;
    this.branches = svg(world, "g");
    this.cards = svg(world, "g");
    this.above = svg(world, "g", { class: "above" });
    svg(this.above, "title", {}, words.above);
    svg(this.above, "circle", { cy: -20, r: 11 });
    svg(this.above, "path", { d: "M-5 -17l5 -6l5 6" });
    this.sprites = new Map();
  }

  create(node, goal) {
    const branch = svg(this.branches, "g", { class: "flow" });
    const siblings = node.up?.children ?? [];
    const sprite = {
      node,
      branch,
      outline: svg(branch, "path", { class: "outline" }),
      ghost: svg(branch, "rect", { class: "outline", rx: 8, x: -CARD.width / 2, width: CARD.width, height: CARD.height }),
      stripes: node.mix.map(([fill]) => svg(branch, "path", { class: "stripe", fill })),
      card: drawCard(this.cards, node),
      flowBefore: siblings.slice(0, siblings.indexOf(node)).reduce((flow, sibling) => flow + sibling.flow, 0),
      now: { ...goal },
    };
    if (node.question) drawQuestion(sprite.card, node, this.words);
    this.sprites.set(node, sprite);
    return sprite;
  }

  // Set where everything is going; `paint` takes it there.
  aim(layout, step, focus, lit, zoom) {
    for (const [node, sprite] of this.sprites) {
      if (layout.places.has(node)) continue;
      sprite.card.remove();
      sprite.branch.remove();
      this.sprites.delete(node);
    }
    const fresh = this.sprites.size === 0;
    for (const [node, place] of layout.places) {
      const goal = { ...place, grown: node.born <= step ? 1 : 0 };
      const sprite = this.sprites.get(node) ?? this.create(node, fresh ? goal : { ...goal, grown: 0 });
      Object.assign(sprite, { goal, from: { ...sprite.now }, fullFlow: layout.top.flow || 1e-5, settled: false });
      const isSplit = node.step > 0 && node.step <= step;
      const states = { split: isSplit, focus: node === focus, chip: place.size * zoom < READABLE };
      Object.assign(states, { folded: isSplit && !layout.open.has(node), dim: lit.size > 0 && !lit.has(node) });
      for (const [name, on] of Object.entries(states)) sprite.card.classList.toggle(name, on);
      sprite.branch.classList.toggle("dim", states.dim);
    }
    this.above.classList.toggle("shown", Boolean(layout.top.up));
  }

  paint(progress) {
    for (const { now, from, goal } of this.sprites.values()) {
      for (const field of FIELDS) now[field] = from[field] + (goal[field] - from[field]) * progress;
    }
    for (const sprite of this.sprites.values()) {
      const { now, from, goal } = sprite;
      const above = this.sprites.get(sprite.node.up);
      const moves = (it) => FIELDS.some((field) => it.from[field] !== it.goal[field]);
      if (sprite.settled && !moves({ from, goal }) && !(above && moves(above))) continue;
      sprite.settled = true;
      if (!above) for (const path of [sprite.outline, ...sprite.stripes]) path.removeAttribute("d");
      const [x, y] = above ? shapeBranch(sprite, above) : [now.x, now.y];
      sprite.card.setAttribute("transform", `translate(${x} ${y}) scale(${now.size * (0.3 + 0.7 * now.grown)})`);
      sprite.card.style.display = now.grown > 0.02 ? "" : "none";
      sprite.card.setAttribute("opacity", Math.min(now.grown * 2, 1));
      sprite.ghost.setAttribute("transform", `translate(${now.x} ${now.y}) scale(${now.size})`);
      sprite.branch.classList.toggle("grown", now.grown > 0.98);
    }
  }
}
