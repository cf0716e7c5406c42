// Unpacks what page_drawing.c packed, and finds cells on it. Lengths are in the tiling's units.
/* exported unpackDrawing, unpackCellKinds, cellAt, middleOf, outlineCell, rulesOf */

/**
 * As pf_tiling.
 * @typedef {object} Tiling
 * @property {number} sides
 * @property {number} turn
 * @property {number} size
 * @property {number} room
 * @property {Point} pitch
 * @property {Point} end
 * @property {Point[]} centres Of the cells 0,0 and 1,0 and 0,1 and 1,1.
 */

/**
 * @typedef {object} PackedDrawing
 * @property {Tiling} tiling
 * @property {number[]} legend Icons.
 * @property {{noun: string, name: string}[]} markers The exits first.
 * @property {string} numbers
 */

/**
 * A cell is its index, row by row.
 * @typedef {object} Drawing
 * @property {Uint32Array} kinds For each cell, an index into shared.cellKinds.
 * @property {{icon: number, cell: number}[]} sprites
 * @property {number[][]} markerCells For each of the packed drawing's markers.
 * @property {Map<number, number[]>} markersAt The reverse.
 * @property {{pen: Pen, route: number, path: Path2D}[]} lines
 */

class NumberReader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.position = 0;
  }

  /** @param {PackedDrawing} packed */
  static async open(packed) {
    const text = atob(packed.numbers);
    const deflated = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    const stream = new Response(deflated).body?.pipeThrough(new DecompressionStream("deflate"));
    return new NumberReader(new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  next() {
    let zigzag = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = this.bytes[this.position++];
      zigzag |= (byte & 0x7f) << shift;
    }
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  /** @param {number} count */
  list(count) {
    const numbers = new Uint32Array(count);
    for (let i = 0; i < count; i++) numbers[i] = this.next();
    return numbers;
  }
}

/**
 * @param {Level} level
 * @param {PackedDrawing} packed
 */
async function unpackCellKinds(level, packed) {
  return (await NumberReader.open(packed)).list(level.width * level.height);
}

/**
 * Gives one path for each stretch of a route that one pen draws.
 * @param {NumberReader} reader
 */
function readLines(reader) {
  /** @type {Drawing["lines"]} */
  const lines = [];
  const unit = 1 / shared.lineUnits;
  for (let x = 0, y = 0; reader.position < reader.bytes.length;) {
    const pen = shared.pens[reader.next()];
    const route = reader.next();
    let line = lines.at(-1);
    const isNew = line?.pen !== pen || line.route !== route;
    if (!line || isNew) lines.push((line = { pen, route, path: new Path2D() }));
    const gap = { x: reader.next(), y: reader.next() };
    if (isNew || gap.x || gap.y) line.path.moveTo((x += gap.x * unit), (y += gap.y * unit));
    line.path.lineTo((x += reader.next() * unit), (y += reader.next() * unit));
  }
  return lines;
}

/**
 * @param {Level} level
 * @param {PackedDrawing} packed
 * @returns {Promise<Drawing>}
 */
async function unpackDrawing(level, packed) {
  const reader = await NumberReader.open(packed);
  const kinds = reader.list(level.width * level.height);
  let cell = 0;
  const sprites = Array.from({ length: reader.next() }, () => ({
    icon: reader.next(),
    cell: (cell += reader.next()),
  }));
  const markerCells = packed.markers.map(() =>
    Array.from({ length: reader.next() }, () => (cell += reader.next())),
  );
  const markersAt = new Map();
  for (const [marker, cells] of markerCells.entries())
    for (const each of cells) markersAt.set(each, [...(markersAt.get(each) ?? []), marker]);
  return { kinds, sprites, markerCells, markersAt, lines: readLines(reader) };
}

/**
 * The lines of config in one of shared.ruleLists.
 * @param {number} list
 */
function rulesOf(list) {
  const rules = [];
  for (let entry = shared.ruleLists[list]; entry.length; entry = shared.ruleLists[entry[0]])
    rules.push(shared.rules[entry[1]]);
  return [...new Set(rules.reverse())];
}

/**
 * @param {Tiling} tiling
 * @param {Point} cell It need not be whole.
 */
function middleOf({ centres, pitch }, { x, y }) {
  const centre = centres[(x & 1) + 2 * (y & 1)];
  return { x: centre.x + (x - (x & 1)) * pitch.x, y: centre.y + (y - (y & 1)) * pitch.y };
}

/**
 * The cell with the nearest centre, which may be off the level.
 * @param {Tiling} tiling
 * @param {Point} point
 */
function cellAt(tiling, point) {
  const column = Math.floor(point.x / tiling.pitch.x);
  const row = Math.floor(point.y / tiling.pitch.y);
  const cells = [0, 1, 2, 3].map((i) => ({ x: column - (i & 1), y: row - (i >> 1) }));
  const distance = (/** @type {Point} */ cell) => {
    const middle = middleOf(tiling, cell);
    return Math.hypot(middle.x - point.x, middle.y - point.y);
  };
  return cells.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
}

/**
 * @param {CanvasPath} path
 * @param {Pick<Tiling, "sides" | "turn">} shape
 * @param {Point} centre
 * @param {number} size From one side to the opposite one.
 */
function outlineCell(path, { sides, turn }, centre, size) {
  const radius = size / 2 / Math.cos(Math.PI / sides);
  for (let i = 0; i <= sides + 1; i++) {
    const angle = 2 * Math.PI * (turn + (i + 0.5) / sides);
    path[i ? "lineTo" : "moveTo"](
      centre.x + radius * Math.cos(angle),
      centre.y + radius * Math.sin(angle),
    );
  }
}
