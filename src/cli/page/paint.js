// What both maps draw with: the theme's colours, icons and the ground as an image.
/* exported forgetColours, iconFor, paintIcon, groundImage, iconSwatch, strokeHighlight */

/** @typedef {CanvasRenderingContext2D} Context */

/**
 * As pf_icon, with the symbol's meaning and colour.
 * @typedef {object} Icon
 * @property {string} meaning
 * @property {string} colour
 * @property {number} leastSize
 * @property {number} scale
 * @property {string} letter
 * @property {IconPart[]} parts
 */

/**
 * @typedef {object} IconPart
 * @property {"stroke" | "square" | "diamond" | "letter"} kind
 * @property {number} radius
 * @property {string | null} colour
 * @property {string | null} edge
 * @property {Point} from
 * @property {Point} to
 * @property {number} leastSize
 */

/** @typedef {{icon: number, radius: number, leastRadius: number, dash: number}} Pen */

const FONT = "system-ui, sans-serif";

/** @type {Map<string, string>} */
const colours = new Map();

/** @type {Map<string, CanvasPattern>} */
const patterns = new Map();

function forgetColours() {
  colours.clear();
  patterns.clear();
}

/**
 * One of page.css's, or "".
 * @param {string} name
 */
function themeColour(name) {
  if (!colours.has(name))
    colours.set(name, getComputedStyle(document.body).getPropertyValue(`--${name}`).trim());
  return colours.get(name) ?? "";
}

/**
 * The theme may replace the colour that a PNG file has.
 * @param {Icon} icon
 */
function colourOf(icon) {
  return themeColour(`map-${icon.meaning.replaceAll(" ", "-")}`) || icon.colour;
}

/** @param {string} meaning */
function iconFor(meaning) {
  return /** @type {Icon} */ (shared.icons.find((icon) => icon.meaning === meaning));
}

/** @type {(width: number, height: number) => Context} */
const newCanvas = (width, height) =>
  /** @type {Context} */ (element("canvas", { width, height }).getContext("2d"));

/**
 * What is cut off is striped, so that it does not differ by colour alone.
 * @param {string} background
 */
function stripesOn(background) {
  if (!patterns.has(background)) {
    const tile = newCanvas(7, 7);
    tile.fillStyle = background;
    tile.fillRect(0, 0, 7, 7);
    tile.strokeStyle = themeColour("stripes");
    tile.lineWidth = 1.4;
    tile.stroke(new Path2D("M-1 8 8-1M-1 1 1-1M6 8 8 6"));
    patterns.set(
      background,
      /** @type {CanvasPattern} */ (tile.createPattern(tile.canvas, "repeat")),
    );
  }
  return patterns.get(background) ?? background;
}

/** @param {Icon} icon */
function fillOf(icon) {
  return icon.meaning === "cut off" ? stripesOn(colourOf(icon)) : colourOf(icon);
}

/**
 * @param {Context} context
 * @param {Icon} icon
 * @param {Point} centre
 * @param {number} size In pixels.
 */
function paintIcon(context, icon, { x, y }, size) {
  for (const part of icon.parts) {
    if (size < part.leastSize) continue;
    const radius = part.radius * size;
    context.fillStyle = context.strokeStyle = part.colour ?? fillOf(icon);
    context.beginPath();
    if (part.kind === "letter") {
      context.font = `600 ${3 * radius}px ${FONT}`;
      context.textAlign = "center";
      context.fillText(icon.letter, x, y);
    } else if (part.kind === "stroke") {
      context.lineWidth = 2 * radius;
      context.moveTo(x + part.from.x * size, y + part.from.y * size);
      // A line of no length is not drawn.
      context.lineTo(x + part.to.x * size + 0.01, y + part.to.y * size);
      context.stroke();
    } else {
      const shape = { sides: 4, turn: part.kind === "diamond" ? 0.125 : 0 };
      outlineCell(context, shape, { x, y }, 2 * radius - (part.edge ? 1 : 0));
      context.fill();
      context.lineWidth = 1;
      context.strokeStyle = part.edge ?? "transparent";
      context.stroke();
    }
  }
}

/**
 * Sizes and clears a canvas, so that it is sharp on this screen.
 * @param {Context} context
 * @param {number} width
 * @param {number} height
 */
function resetCanvas(context, width, height) {
  context.canvas.width = Math.round(width * devicePixelRatio);
  context.canvas.height = Math.round(height * devicePixelRatio);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineCap = context.lineJoin = "round";
  context.textBaseline = "middle";
}

/**
 * A picture for a legend, 16 pixels across.
 * @param {(context: Context) => void} paint
 */
function swatch(paint) {
  const context = newCanvas(0, 0);
  resetCanvas(context, 16, 16);
  paint(context);
  return context.canvas;
}

/** @param {Icon} icon */
function iconSwatch(icon) {
  return swatch((context) => paintIcon(context, icon, { x: 8, y: 8 }, 16));
}

/**
 * The ground, with a pixel for each cell, or for each few if a side would be longer than `most`.
 * @param {Level} level
 * @param {Uint32Array} kinds
 * @param {number} most
 */
function groundImage({ width, height }, kinds, most) {
  const image = new ImageData(Math.min(width, most), Math.min(height, most));
  /** @type {number[]} */
  const palette = [];
  for (let y = 0, at = 0; y < image.height; y++) {
    const row = Math.floor((y * height) / image.height) * width;
    for (let x = 0; x < image.width; x++, at += 4) {
      const kind = kinds[row + Math.floor((x * width) / image.width)];
      const [ground, feature] = shared.cellKinds[kind];
      const rgb = (palette[kind] ??= parseInt(
        colourOf(shared.icons[feature || ground]).slice(1),
        16,
      ));
      image.data[at] = rgb >> 16;
      image.data[at + 1] = (rgb >> 8) & 0xff;
      image.data[at + 2] = rgb & 0xff;
      image.data[at + 3] = 0xff;
    }
  }
  const context = newCanvas(image.width, image.height);
  context.putImageData(image, 0, 0);
  return context.canvas;
}

/**
 * Strokes the present path so that it shows on any colour.
 * @param {Context} context
 */
function strokeHighlight(context) {
  context.strokeStyle = themeColour("panel");
  context.lineWidth = 5;
  context.stroke();
  context.strokeStyle = themeColour("highlight");
  context.lineWidth = 2.5;
  context.stroke();
}
