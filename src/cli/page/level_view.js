// One level on the canvas, with rulers. It shows what `pathfind show --png` does.
/* exported LevelView */

/** In pixels. */
const [LEAST_SHAPED_CELL, LEAST_OUTLINED_CELL, MOST_IMAGE_SIDE] = [6, 10, 8192];

/** @type {(length: number) => number} */
const toWholePixel = (length) => Math.round(length * devicePixelRatio) / devicePixelRatio;

/** @implements {View} */
class LevelView {
  /** @type {Camera | undefined} */
  camera;
  /** @type {Point | null} The cell under the pointer, or that the keys have moved to. */
  cursor = null;
  /** @type {Point | null} The cell that the address names. */
  marked = null;
  /** @type {HTMLCanvasElement | undefined} */
  image;
  /** The exit whose route stands out, or -1. */
  exit = -1;

  /**
   * @param {Level} level
   * @param {PackedDrawing} packed
   * @param {Drawing} drawing
   */
  constructor(level, packed, drawing) {
    this.level = level;
    this.packed = packed;
    this.tiling = packed.tiling;
    this.drawing = drawing;
    this.bounds = { x: 0, y: 0, width: this.tiling.end.x, height: this.tiling.end.y };
  }

  /** @returns {[HTMLElement, string][]} */
  legend() {
    return this.packed.legend
      .map((number) => shared.icons[number])
      .map((icon) => [iconSwatch(icon), icon.meaning]);
  }

  /** @param {number} index */
  cellOf(index) {
    return { x: index % this.level.width, y: Math.floor(index / this.level.width) };
  }

  // ---- The cursor ----

  /** @param {Point | null} point */
  pointAt(point) {
    const cell = point && cellAt(this.tiling, point);
    const { width, height } = this.level;
    return this.moveCursor(cell && holds({ x: 0, y: 0, width, height }, cell) ? cell : null);
  }

  /** @param {Point} direction */
  step(direction) {
    const { width, height } = this.level;
    const from = this.cursor ?? this.marked ?? { x: width >> 1, y: height >> 1 };
    return this.moveCursor({
      x: clamp(from.x + direction.x, 0, width - 1),
      y: clamp(from.y + direction.y, 0, height - 1),
    });
  }

  /**
   * @param {Point | null} cell
   * @returns {Spot | null}
   */
  moveCursor(cell) {
    this.cursor = cell;
    this.exit = -1;
    if (!cell) return null;
    const { level, drawing } = this;
    const index = cell.y * level.width + cell.x;
    const [ground, feature, cost, rules] = shared.cellKinds[drawing.kinds[index]];
    const terrain = [shared.icons[ground].meaning];
    if (feature) terrain.push(shared.icons[feature].meaning);
    if (cost > 1) terrain.push(`cost ${cost}`);
    const lines = [
      element("p", {}, element("b", {}, cellName(level, cell)), ` ${terrain.join(", ")}`),
    ];
    let link;
    for (const marker of drawing.markersAt.get(index) ?? []) {
      const { noun, name } = this.packed.markers[marker];
      const exit = level.exits.at(marker);
      const leads = exit?.destination ? ` ${exitName(exit)}` : "";
      lines.push(element("p", {}, name ? `${noun} “${name}”` : noun, leads));
      if (exit) this.exit = marker;
      link ??= exit?.to && linkToPlace(exit.to);
    }
    for (const finding of level.findings) {
      if (finding.cell?.x !== cell.x || finding.cell.y !== cell.y) continue;
      lines.push(element("p", { className: finding.severity }, element("b", {}, finding.rule)));
      link ??= linkToFinding(finding);
    }
    for (const rule of rulesOf(rules)) lines.push(element("p", {}, element("code", {}, rule)));
    return { point: middleOf(this.tiling, cell), lines, link };
  }

  // ---- Painting ----

  /** @param {Viewport} viewport */
  paint(viewport) {
    if (viewport.camera.scale * this.tiling.size < LEAST_SHAPED_CELL) this.paintImage(viewport);
    else this.paintCells(viewport);
    this.paintLines(viewport);
    this.paintSprites(viewport);
    this.paintRuler(viewport, "x");
    this.paintRuler(viewport, "y");
    this.paintHighlights(viewport);
    this.paintLabels(viewport);
  }

  /**
   * The first and last column or row that is on the screen.
   * @param {Viewport} viewport
   * @param {"x" | "y"} axis
   */
  visibleRange(viewport, axis) {
    const { width, height } = viewport.screen;
    const count = axis === "x" ? this.level.width : this.level.height;
    const at = (/** @type {Point} */ pixel) =>
      cellAt(this.tiling, viewport.fromScreen(pixel))[axis];
    return [
      Math.max(at({ x: 0, y: 0 }) - 1, 0),
      Math.min(at({ x: width, y: height }) + 1, count - 1),
    ];
  }

  /** @param {Viewport} viewport */
  paintImage(viewport) {
    const { x, y, width, height } = viewport.boxOnScreen(this.bounds);
    this.image ??= groundImage(this.level, this.drawing.kinds, MOST_IMAGE_SIDE);
    viewport.context.imageSmoothingEnabled = viewport.camera.scale * devicePixelRatio < 2;
    viewport.context.drawImage(this.image, x, y, width, height);
  }

  /** @param {Viewport} viewport */
  paintCells(viewport) {
    const { context } = viewport;
    const { tiling } = this;
    const size = viewport.camera.scale * tiling.size;
    const [left, right] = this.visibleRange(viewport, "x");
    const [top, bottom] = this.visibleRange(viewport, "y");
    const fills = shared.icons.map(fillOf);
    const wall = shared.icons.indexOf(iconFor("wall"));
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const [ground, feature] = shared.cellKinds[this.drawing.kinds[y * this.level.width + x]];
        const centre = viewport.toScreen(middleOf(tiling, { x, y }));
        const isOutlined = size >= LEAST_OUTLINED_CELL && ground !== wall;
        if (isOutlined) this.fillCell(context, centre, size, 0, themeColour("grid"));
        this.fillCell(context, centre, size, isOutlined ? 1 : 0, fills[ground]);
        if (feature)
          paintIcon(context, shared.icons[feature], centre, viewport.camera.scale * tiling.room);
      }
    }
  }

  /**
   * Squares end on whole pixels, and other shapes overlap, or the background would show.
   * @param {Context} context
   * @param {Point} centre
   * @param {number} size
   * @param {number} inset
   * @param {string | CanvasPattern} fill
   */
  fillCell(context, centre, size, inset, fill) {
    context.fillStyle = fill;
    if (this.tiling.sides === 4 && this.tiling.turn === 0) {
      const [left, top] = [toWholePixel(centre.x - size / 2), toWholePixel(centre.y - size / 2)];
      const [right, bottom] = [
        toWholePixel(centre.x + size / 2),
        toWholePixel(centre.y + size / 2),
      ];
      context.fillRect(left, top, right - left - inset, bottom - top - inset);
    } else {
      context.beginPath();
      outlineCell(context, this.tiling, centre, size + 1 - 2 * inset);
      context.fill();
    }
  }

  /** @param {Viewport} viewport */
  paintLines(viewport) {
    const { context } = viewport;
    const { scale } = viewport.camera;
    const corner = viewport.toScreen(this.bounds);
    const fence = iconFor("fence");
    context.save();
    context.transform(scale, 0, 0, scale, corner.x, corner.y);
    for (const { pen, route, path } of this.drawing.lines) {
      const icon = shared.icons[pen.icon];
      context.globalAlpha = this.exit < 0 || route === this.exit || icon === fence ? 1 : 0.15;
      context.strokeStyle = colourOf(icon);
      context.lineWidth = 2 * Math.max(pen.radius * this.tiling.size, pen.leastRadius / scale);
      context.setLineDash(pen.dash ? [pen.dash / scale] : []);
      context.stroke(path);
    }
    context.restore();
  }

  /** @param {Viewport} viewport */
  paintSprites(viewport) {
    const [left, right] = this.visibleRange(viewport, "x");
    const [top, bottom] = this.visibleRange(viewport, "y");
    const room = viewport.camera.scale * this.tiling.room;
    for (const sprite of this.drawing.sprites) {
      const { x, y } = this.cellOf(sprite.cell);
      const icon = shared.icons[sprite.icon];
      const size = Math.max(icon.scale * room, icon.leastSize);
      if (x < left || x > right || y < top || y > bottom || size < 3) continue;
      viewport.icon(icon, middleOf(this.tiling, { x, y }), size);
    }
  }

  /**
   * Along the edge of the screen.
   * @param {Viewport} viewport
   * @param {"x" | "y"} axis
   */
  paintRuler(viewport, axis) {
    const { context, screen } = viewport;
    const { centres, pitch } = this.tiling;
    const origin = this.level.origin[axis];
    let step = 1;
    for (let i = 0; step * pitch[axis] * viewport.camera.scale < 36; i++) step *= i % 2 ? 2 : 5;
    context.fillStyle = themeColour("ruler");
    context.fillRect(0, 0, axis === "x" ? screen.width : 30, axis === "x" ? 18 : screen.height);
    context.fillStyle = themeColour("faint");
    context.font = `10.5px ${FONT}`;
    context.textAlign = "center";
    const [first, last] = this.visibleRange(viewport, axis);
    for (let i = Math.ceil((first + origin) / step) * step - origin; i <= last; i += step) {
      const along = Math.min(centres[0][axis], centres[3][axis] - pitch[axis]) + i * pitch[axis];
      const at = { x: 15, y: 10, [axis]: viewport.toScreen({ x: along, y: along })[axis] };
      if (at[axis] > 30) context.fillText(`${i + origin}`, at.x, at.y);
    }
  }

  /**
   * An exit's name goes towards the nearest edge of the level if it can, where it hides least.
   * @param {Viewport} viewport
   */
  paintLabels(viewport) {
    const { width, height } = this.level;
    const gap = Math.max((viewport.camera.scale * this.tiling.size) / 2, 8) + 3;
    for (const [index, exit] of this.level.exits.entries()) {
      const cells = this.drawing.markerCells[index];
      if (!cells.length || !(exit.destination || exit.name)) continue;
      const cell = this.cellOf(cells[cells.length >> 1]);
      const toEdge = (/** @type {Point} */ { x, y }) =>
        x ? (x < 0 ? cell.x : width - 1 - cell.x) : y < 0 ? cell.y : height - 1 - cell.y;
      const directions = Object.values(ARROWS).sort((one, other) => toEdge(one) - toEdge(other));
      directions.push(...DIAGONALS);
      const tone = !exit.reached ? "error" : exit.to ? "link" : "text";
      viewport.label(exitName(exit), middleOf(this.tiling, cell), { directions, gap, tone });
    }
  }

  /** @param {Viewport} viewport */
  paintHighlights(viewport) {
    const { context } = viewport;
    const size = viewport.camera.scale * this.tiling.size;
    context.beginPath();
    if (this.marked) {
      const { x, y } = viewport.toScreen(middleOf(this.tiling, this.marked));
      context.arc(x, y, Math.max(size, 16), 0, 2 * Math.PI);
    }
    if (this.cursor) {
      const centre = viewport.toScreen(middleOf(this.tiling, this.cursor));
      outlineCell(context, this.tiling, centre, Math.max(size, 6));
    }
    strokeHighlight(context);
  }
}
