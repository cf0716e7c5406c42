// The canvas: pan and zoom by mouse, touch and keys, labels, and the tip under the pointer.
/* exported Viewport, DIAGONALS */

/**
 * What a view has at some place.
 * @typedef {object} Spot
 * @property {Point} point In the view's units.
 * @property {HTMLElement[]} lines For the tip.
 * @property {string} [link] Where a click goes.
 */

/**
 * @typedef {object} View
 * @property {Box} bounds
 * @property {Camera} [camera] Where it was left.
 * @property {(viewport: Viewport) => void} paint
 * @property {(point: Point | null) => Spot | null} pointAt Also highlights what is there.
 * @property {(direction: Point) => Spot | null} step Moves the highlight, for an arrow key.
 */

/** @typedef {{x: number, y: number, scale: number}} Camera What is in the middle, and the zoom. */

/** In pixels. */
const [FIT_MARGIN, MOST_FITTED_CELL, MOST_CELL, LEAST_DRAG] = [44, 48, 128, 4];

/** These bound the time that a frame spends on placing labels. */
const [MOST_AVOIDED_ICONS, MOST_LABELS_TRIED] = [1000, 400];

const DIAGONALS = [-1, 1].flatMap((x) => [-1, 1].map((y) => ({ x, y })));

/** @type {Record<string, Point>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** @type {(one: Box, other: Box) => boolean} */
const overlap = (one, other) =>
  one.x < other.x + other.width &&
  other.x < one.x + one.width &&
  one.y < other.y + other.height &&
  other.y < one.y + one.height;

/** @type {(box: Box, point: Point) => boolean} */
const holds = (box, point) => overlap(box, { ...point, width: 1e-9, height: 1e-9 });

/** @type {(box: Box) => Point} */
const centreOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

class Viewport {
  /** @type {View | null} */
  view = null;
  /** @type {Camera} */
  camera = { x: 0, y: 0, scale: 1 };
  /** @type {Spot | null} */
  spot = null;
  /** @type {{box: Box, point: Point}[]} */
  labels = [];
  /** @type {Box[]} The icons and labels that a label must not hide. */
  taken = [];
  /** @type {Map<number, Point>} Those that are down. */
  pointers = new Map();
  labelsTried = 0;
  dragged = 0;
  frame = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} tip
   */
  constructor(canvas, tip) {
    this.canvas = canvas;
    this.tip = tip;
    this.context = /** @type {Context} */ (canvas.getContext("2d"));
    this.screen = { x: 0, y: 0, width: 0, height: 0 };
    new ResizeObserver(() => this.measure()).observe(canvas);
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.release(event);
    canvas.onpointerleave = (event) => event.pointerType === "touch" || this.hover(null);
    canvas.onkeydown = (event) => this.type(event);
    canvas.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
      this.zoom(2 ** clamp(-pixels / 250, -1, 1), { x: event.offsetX, y: event.offsetY });
    };
  }

  /** @param {View | null} view */
  show(view) {
    if (view !== this.view) this.hover(null);
    this.view = view;
    this.measure();
  }

  /** A view that has not been moved always fits. */
  measure() {
    this.screen = { x: 0, y: 0, width: this.canvas.clientWidth, height: this.canvas.clientHeight };
    if (this.view) this.camera = this.view.camera ?? this.fitted(this.view.bounds);
    this.repaint();
  }

  repaint() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.labels = [];
      this.taken = [];
      this.labelsTried = 0;
      resetCanvas(this.context, this.screen.width, this.screen.height);
      this.view?.paint(this);
    });
  }

  // ---- The camera ----

  /** @param {Point} point */
  toScreen(point) {
    const { x, y, scale } = this.camera;
    return {
      x: this.screen.width / 2 + (point.x - x) * scale,
      y: this.screen.height / 2 + (point.y - y) * scale,
    };
  }

  /** @param {Point} pixel */
  fromScreen(pixel) {
    const { x, y, scale } = this.camera;
    return {
      x: x + (pixel.x - this.screen.width / 2) / scale,
      y: y + (pixel.y - this.screen.height / 2) / scale,
    };
  }

  /** @param {Box} box */
  boxOnScreen(box) {
    const { scale } = this.camera;
    return { ...this.toScreen(box), width: box.width * scale, height: box.height * scale };
  }

  /** @param {Box} box */
  fitted(box) {
    const room = (/** @type {number} */ side) => Math.max(side - 2 * FIT_MARGIN, 0.82 * side, 1);
    const scale = Math.min(
      room(this.screen.width) / box.width,
      room(this.screen.height) / box.height,
    );
    return { ...centreOf(box), scale: Math.min(scale, MOST_FITTED_CELL) };
  }

  fit() {
    delete this.view?.camera;
    this.measure();
  }

  /**
   * Some of the view always stays on the screen.
   * @param {Camera} camera
   */
  moveTo({ x, y, scale }) {
    if (!this.view) return;
    const { bounds } = this.view;
    this.camera = this.view.camera = {
      x: clamp(x, bounds.x, bounds.x + bounds.width),
      y: clamp(y, bounds.y, bounds.y + bounds.height),
      scale,
    };
    this.tip.replaceChildren();
    this.repaint();
  }

  /**
   * @param {number} factor
   * @param {Point} pixel It stays where it is.
   */
  zoom(factor, pixel = centreOf(this.screen)) {
    if (!this.view) return;
    const { x, y, scale: before } = this.camera;
    const scale = clamp(before * factor, this.fitted(this.view.bounds).scale / 2, MOST_CELL);
    const fixed = this.fromScreen(pixel);
    const kept = before / scale;
    this.moveTo({ x: fixed.x + (x - fixed.x) * kept, y: fixed.y + (y - fixed.y) * kept, scale });
  }

  /**
   * Moves only if the point cannot be seen well.
   * @param {Point} point
   * @param {number} leastScale
   */
  reveal(point, leastScale = 0) {
    const { width, height } = this.screen;
    const inner = { x: 16, y: 16, width: width - 32, height: height - 32 };
    if (this.camera.scale < leastScale || !holds(inner, this.toScreen(point)))
      this.moveTo({ ...point, scale: Math.max(this.camera.scale, leastScale) });
  }

  // ---- Input ----

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0) return;
    if (this.pointers.size === 0) this.dragged = 0;
    this.pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    this.canvas.setPointerCapture(event.pointerId);
  }

  /**
   * One pointer drags, and two pinch.
   * @param {PointerEvent} event
   */
  move(event) {
    const now = { x: event.offsetX, y: event.offsetY };
    const before = this.pointers.get(event.pointerId);
    if (!before) return this.hover(now);
    const other = [...this.pointers.values()].find((pointer) => pointer !== before);
    const distance = (/** @type {Point} */ to) => Math.hypot(now.x - to.x, now.y - to.y);
    if ((this.dragged += distance(before)) < LEAST_DRAG) return;
    this.pointers.set(event.pointerId, now);
    if (other) {
      this.zoom(distance(other) / (Math.hypot(before.x - other.x, before.y - other.y) || 1), other);
    } else {
      const { x, y, scale } = this.camera;
      this.moveTo({ x: x + (before.x - now.x) / scale, y: y + (before.y - now.y) / scale, scale });
    }
  }

  /** @param {PointerEvent} event */
  release(event) {
    const wasDown = this.pointers.delete(event.pointerId);
    if (!wasDown || event.type !== "pointerup" || this.dragged >= LEAST_DRAG) return;
    this.hover({ x: event.offsetX, y: event.offsetY });
    if (this.spot?.link) location.hash = this.spot.link;
  }

  /** @param {KeyboardEvent} event */
  type(event) {
    if (event.key === "Enter" && this.spot?.link) location.hash = this.spot.link;
    const arrow = ARROWS[event.key];
    if (!arrow || !this.view || event.altKey || event.metaKey) return;
    event.preventDefault();
    const length = event.shiftKey ? 10 : 1;
    this.showSpot(this.view.step({ x: arrow.x * length, y: arrow.y * length }));
  }

  /**
   * Pointing at a label is pointing at what it names.
   * @param {Point | null} pixel
   */
  hover(pixel) {
    const label = pixel && this.labels.find(({ box }) => holds(box, pixel));
    this.spot = this.view?.pointAt(label?.point ?? (pixel && this.fromScreen(pixel))) ?? null;
    this.canvas.style.cursor = this.spot?.link ? "pointer" : "";
    this.placeTip(pixel ?? this.screen);
  }

  /** @param {Spot | null} spot */
  showSpot(spot) {
    this.spot = spot;
    if (spot) this.reveal(spot.point);
    this.placeTip(spot ? this.toScreen(spot.point) : this.screen);
  }

  /** @param {Point} pixel */
  placeTip({ x, y }) {
    const { tip, screen } = this;
    tip.replaceChildren(...(this.spot?.lines ?? []));
    const below = y + 22 + tip.offsetHeight < screen.height;
    const left = clamp(x + 16, 4, screen.width - tip.offsetWidth - 4);
    tip.style.translate = `${left}px ${below ? y + 22 : Math.max(y - 16 - tip.offsetHeight, 0)}px`;
    this.repaint();
  }

  // ---- Icons and labels ----

  /**
   * @param {Icon} icon
   * @param {Point} point
   * @param {number} size In pixels.
   */
  icon(icon, point, size) {
    const { x, y } = this.toScreen(point);
    paintIcon(this.context, icon, { x, y }, size);
    if (icon.leastSize > 0 && this.taken.length < MOST_AVOIDED_ICONS)
      this.taken.push({ x: x - size / 3, y: y - size / 3, width: size / 1.5, height: size / 1.5 });
  }

  /**
   * Draws a label in the first of the directions from the point where it hides nothing.
   * @param {string} text
   * @param {Point} point What it names.
   * @param {{directions: Point[], gap: number, tone: string}} style The gap is in pixels.
   */
  label(text, point, { directions, gap, tone }) {
    const { context, screen } = this;
    const at = this.toScreen(point);
    if (!holds(screen, at) || ++this.labelsTried > MOST_LABELS_TRIED) return;
    const shown = text.length > 32 ? `${text.slice(0, 15)}…${text.slice(-16)}` : text;
    context.font = `600 11.5px ${FONT}`;
    const [width, height] = [context.measureText(shown).width + 12, 19];
    const box = directions
      .map(({ x, y }) => ({
        x: clamp(at.x + x * gap + ((x - 1) * width) / 2, 2, screen.width - width - 2),
        y: clamp(at.y + y * gap + ((y - 1) * height) / 2, 2, screen.height - height - 2),
        width,
        height,
      }))
      .find((place) => !this.taken.some((other) => overlap(other, place)));
    if (!box) return;
    this.labels.push({ box, point });
    this.taken.push(box);
    context.beginPath();
    context.roundRect(box.x, box.y, width, height, 5);
    context.fillStyle = themeColour("panel");
    context.fill();
    context.lineWidth = 1;
    context.strokeStyle = tone === "text" ? themeColour("line") : themeColour(tone);
    context.stroke();
    context.fillStyle = themeColour(tone);
    context.textAlign = "left";
    context.fillText(shown, box.x + 6, box.y + height / 2 + 0.5);
  }
}
