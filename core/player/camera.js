// Zoom and pan. Until the user takes over, the camera frames the tree, or as much of it around the focus as is readable.

const LEAST_AUTOMATIC_ZOOM = 0.7;
const MOST_AUTOMATIC_ZOOM = 1.25;

class Camera {
  constructor(canvas, world, onMove) {
    Object.assign(this, { canvas, world, onMove, manual: false, now: null, goal: { x: 0, y: 0, zoom: 1 } });
    canvas.addEventListener("pointerdown", (event) => this.drag(event));
    // A plain wheel scrolls the page; a pinch arrives as a wheel with the control key.
    const wheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const frame = canvas.getBoundingClientRect();
      const factor = Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 150);
      this.zoomBy(factor, event.clientX - frame.left, event.clientY - frame.top, true);
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
  }

  frame(box, stage, focus, leastZoom = LEAST_AUTOMATIC_ZOOM) {
    const fit = Math.min(stage.width / (box.right - box.left), stage.height / (box.bottom - box.top));
    const zoom = Math.min(Math.max(fit, leastZoom), MOST_AUTOMATIC_ZOOM);
    const shift = (low, high, room, centre) => {
      if ((high - low) * zoom <= room + 0.5) return (room - (low + high) * zoom) / 2;
      return Math.min(Math.max(room / 2 - centre * zoom, room - high * zoom), -low * zoom);
    };
    const x = stage.left + shift(box.left, box.right, stage.width, focus.x);
    this.goal = { x, y: stage.top + shift(box.top, box.bottom, stage.height, focus.y + CARD.height), zoom };
  }

  zoomBy(factor, x, y, atOnce) {
    const { goal } = this;
    const zoom = Math.min(Math.max(goal.zoom * factor, 0.1), 10);
    this.takeOver({ x: x - ((x - goal.x) * zoom) / goal.zoom, y: y - ((y - goal.y) * zoom) / goal.zoom, zoom }, atOnce);
  }

  takeOver(goal, atOnce) {
    Object.assign(this, { goal, manual: true });
    this.onMove(atOnce);
  }

  drag(start) {
    const origin = { ...this.goal };
    this.dragged = false;
    const listening = new AbortController();
    const move = (event) => {
      const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
      this.dragged ||= Math.hypot(dx, dy) > 4;
      if (this.dragged) this.takeOver({ ...origin, x: origin.x + dx, y: origin.y + dy }, true);
    };
    window.addEventListener("pointermove", move, { signal: listening.signal });
    for (const end of ["pointerup", "pointercancel"]) {
      window.addEventListener(end, () => listening.abort(), { signal: listening.signal });
    }
  }

  aim() {
    this.from = this.now ?? this.goal;
  }

  paint(progress) {
    const between = (field) => this.from[field] + (this.goal[field] - this.from[field]) * progress;
    this.now = { x: between("x"), y: between("y"), zoom: between("zoom") };
    this.world.setAttribute("transform", `translate(${this.now.x} ${this.now.y}) scale(${this.now.zoom})`);
  }
}
