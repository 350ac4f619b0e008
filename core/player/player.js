// The tree player: its controls, and the step and node that it is on. It knows nothing of the page around it.

const ICONS = {
  play: "M5 3.2v9.6L13 8z",
  pause: "M5.2 3.5v9M10.8 3.5v9",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8 6 12.5",
  zoomIn: "M8 3.5v9M3.5 8h9",
  zoomOut: "M3.5 8h9",
  fit: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3",
};
const LONGEST_MOVE = 480;

function html(parent, tag, className, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

function button(parent, name, label, onclick) {
  const element = html(parent, "button", name, { type: "button", title: label, ariaLabel: label, onclick });
  if (ICONS[name]) svg(svg(element, "svg", { viewBox: "0 0 16 16", "aria-hidden": true }), "path", { d: ICONS[name] });
  else element.textContent = name.toUpperCase();
  return element;
}

class Player {
  // `onChange` is told { step, node, playing } when the user moves; node is null unless one was chosen.
  constructor(host, data, onChange = () => {}) {
    Object.assign(this, { onChange, timer: null, lit: new Set() });
    this.surface = html(host, "div", "player");
    this.buildControls(data);
    this.buildStage(data.words);
    this.caption = html(this.surface, "div", "caption", { ariaLive: "polite" });
    this.onKey = (event) => this.press(event);
    window.addEventListener("keydown", this.onKey);
    this.resizing = new ResizeObserver(() => {
      this.measure();
      this.draw(0);
    });
    for (const element of [this.canvas.parentNode, this.legend]) this.resizing.observe(element);
    this.measure();
  }

  buildControls({ words, speeds }) {
    const bar = html(this.surface, "div", "controls");
    this.playButton = button(bar, "play", words.play, () => (this.timer ? this.stepTo(this.step) : this.play(true)));
    this.playLabel = html(this.playButton, "span", "", { textContent: words.play });
    this.previous = button(bar, "previous", words.previous, () => this.stepTo(this.step - 1));
    this.next = button(bar, "next", words.next, () => this.stepTo(this.step + 1));
    this.scrubber = html(bar, "input", "scrubber", { type: "range", min: 0, ariaLabel: words.scrub });
    this.scrubber.oninput = () => this.stepTo(Number(this.scrubber.value));
    this.status = html(bar, "span", "status", { role: "status" });
    this.speed = html(bar, "select", "speed", { title: words.speed, ariaLabel: words.speed });
    for (const { label, milliseconds } of speeds) this.speed.add(new Option(label, milliseconds));
    this.speed.selectedIndex = 1;
  }

  buildStage(words) {
    const stage = html(this.surface, "div", "stage");
    this.canvas = svg(stage, "svg", { class: "canvas", tabindex: 0, role: "application", "aria-label": words.tree });
    this.world = svg(this.canvas, "g");
    this.camera = new Camera(this.canvas, this.world, (atOnce) => this.draw(atOnce ? 0 : 200));
    this.canvas.onclick = (event) => this.camera.dragged || this.click(event.target);
    this.legend = html(stage, "div", "legend");
    const tools = html(stage, "div", "tools");
    const zoom = (factor) => () => this.camera.zoomBy(factor, this.stage.width / 2, this.stage.height / 2);
    button(tools, "zoomOut", words.zoomOut, zoom(1 / 1.5));
    button(tools, "zoomIn", words.zoomIn, zoom(1.5));
    button(tools, "fit", words.fit, () => {
      this.camera.manual = false;
      this.draw(LONGEST_MOVE, 0);
    });
    for (const format of ["svg", "png"]) button(tools, format, words[format], () => this.save(format));
  }

  measure() {
    const { width, height } = this.canvas.parentNode.getBoundingClientRect();
    const top = this.legend.offsetHeight + 8;
    this.stage = { left: 8, top, width: Math.max(width - 16, 100), height: Math.max(height - top - 2, 100) };
  }

  load(data) {
    this.play(false);
    Object.assign(this, { data, nodes: linkNodes(data), folds: new Map(), scene: new Scene(this.world, data.words) });
    Object.assign(this.camera, { manual: false, now: null });
    this.scrubber.max = data.steps.length;
    this.playButton.disabled = this.scrubber.disabled = !data.steps.length;
    if (!data.legendFollows) this.drawLegend(data.legend);
  }

  drawLegend(entries) {
    this.legend.replaceChildren();
    html(this.legend, "b", "", { textContent: this.data.legendTitle });
    for (const [colour, label] of entries) {
      const entry = html(this.legend, "span", "");
      html(entry, "i", "").style.background = colour;
      entry.append(label);
    }
  }

  // Go somewhere without telling anyone. With `lightPath`, all but the way to the node is dimmed.
  show(step, node, lightPath = false) {
    this.step = Math.min(Math.max(step, 0), this.data.steps.length);
    this.chosen = this.nodes.get(node) ?? null;
    if (lightPath) this.lit = new Set();
    for (let above = this.focus(); above; above = above.up) {
      if (lightPath) this.lit.add(above);
      if ((above !== this.chosen || lightPath) && this.folds.get(above)) this.folds.delete(above);
    }
    this.draw(this.timer === null ? LONGEST_MOVE : Math.min(LONGEST_MOVE, this.speed.value * 0.8));
  }

  focus() {
    return this.chosen ?? this.nodes.get(this.data.steps[this.step - 1] ?? 0);
  }

  moveTo(step, node = null) {
    this.show(step, node);
    this.onChange({ step: this.step, node, playing: this.timer !== null });
  }

  stepTo(step) {
    this.play(false);
    this.moveTo(step);
  }

  choose(node) {
    this.play(false);
    this.moveTo(this.step, node.id);
  }

  play(on) {
    clearTimeout(this.timer);
    this.timer = null;
    const advance = (step) => {
      if (step < this.data.steps.length) this.timer = setTimeout(() => advance(this.step + 1), this.speed.value);
      else this.play(false);
      this.moveTo(step);
    };
    if (!this.data) return;
    const label = this.data.words[on ? "pause" : "play"];
    this.playButton.title = this.playButton.ariaLabel = this.playLabel.textContent = label;
    this.playButton.querySelector("path").setAttribute("d", ICONS[on ? "pause" : "play"]);
    if (on) advance(this.step < this.data.steps.length ? this.step + 1 : 0);
  }

  fold(node) {
    this.folds.set(node, this.layout.open.has(node));
    this.choose(node);
  }

  click(target) {
    const nodeAt = (attribute) => this.nodes.get(Number(target.closest(`[${attribute}]`)?.getAttribute(attribute)));
    if (target.closest(".above")) this.choose(this.layout.top);
    else if (nodeAt("data-fold")) this.fold(nodeAt("data-fold"));
    else if (nodeAt("data-node")) this.choose(nodeAt("data-node"));
  }

  press(event) {
    const [target] = event.composedPath();
    const onTree = target === this.canvas;
    const onPage = target === document.body || target.matches?.("section, main");
    const onButton = this.surface.contains(target) && target.matches("button");
    if (event.altKey || event.ctrlKey || event.metaKey || !(onTree || onPage || onButton)) return;
    const neighbour = (offset) => {
      const grown = [...this.layout.places.keys()].filter((node) => node.born <= this.step);
      this.choose(grown[grown.indexOf(this.focus()) + offset] ?? this.focus());
    };
    const anywhere = { ArrowLeft: () => this.stepTo(this.step - 1), ArrowRight: () => this.stepTo(this.step + 1) };
    const treeOnly = {
      ArrowUp: () => neighbour(-1),
      ArrowDown: () => neighbour(1),
      Home: () => this.stepTo(0),
      End: () => this.stepTo(Infinity),
      " ": () => this.playButton.click(),
      f: () => this.fold(this.focus()),
    };
    const action = anywhere[event.key] ?? (onTree ? treeOnly[event.key] : null);
    if (!action) return;
    event.preventDefault();
    action();
  }

  draw(milliseconds, leastZoom) {
    if (!this.data) return;
    const { step, data, camera, scene } = this;
    const focus = this.focus();
    this.scrubber.value = step;
    this.scrubber.style.setProperty("--done", `${(100 * step) / (data.steps.length || 1)}%`);
    this.status.textContent = this.scrubber.ariaValueText = data.status.replace("{}", step);
    this.previous.ariaDisabled = step === 0;
    this.next.ariaDisabled = step === data.steps.length;
    this.caption.textContent = focus.step > step ? data.waiting : focus.caption;
    if (data.legendFollows) this.drawLegend(data.legend.filter(([colour]) => focus.mix.some(([fill]) => fill === colour)));

    this.layout = layOut(focus, this.folds, this.lit, this.stage);
    if (!camera.manual) camera.frame(this.layout.box, this.stage, this.layout.places.get(focus), leastZoom);
    camera.aim();
    scene.aim(this.layout, step, focus, this.lit, camera.goal.zoom);
    const still = !milliseconds || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const start = performance.now();
    const frame = (time) => {
      const share = still ? 1 : Math.min(Math.max(time - start, 0) / milliseconds, 1);
      for (const part of [scene, camera]) part.paint(1 - (1 - share) ** 3);
      if (share < 1) this.animation = requestAnimationFrame(frame);
    };
    cancelAnimationFrame(this.animation);
    frame(start);
  }

  save(format) {
    this.draw(0);
    // A file can be zoomed, so every node keeps its words.
    for (const chip of this.world.querySelectorAll(".chip")) chip.classList.remove("chip");
    const picture = pictureOf(this.world, this.data, this.surface);
    this.draw(0);
    savePicture(picture, this.data.words.file, format);
  }

  close() {
    this.play(false);
    cancelAnimationFrame(this.animation);
    this.resizing.disconnect();
    window.removeEventListener("keydown", this.onKey);
    this.surface.remove();
  }
}
