// Worlds of Tiled maps, for the tests and for the README's picture.

export const CONFIG = `[tiles]
solid = layer=Walls
spawn = object class=start
exit = object class=exit prop.level={level} prop.entry={entry}
[movement]
moves = 8
`;

/** @typedef {{kind: string, name: string, x: number, y: number, level?: string, entry?: string}} Thing */

/** @param {string} text */
const escaped = (text) => text.replace(/[<&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/**
 * @param {(string | string[])[]} rows "#" is a wall.
 * @param {Thing[]} things
 */
export function tiledMap(rows, things) {
  const size = `width="${rows[0].length}" height="${rows.length}"`;
  const tiles = rows.flatMap((row) => [...row].map((cell) => (cell === "#" ? 1 : 0)));
  const objects = things.map(({ kind, name, x, y, ...link }, index) => {
    const properties = Object.entries(link).map(
      ([key, value]) => `<property name="${key}" value="${escaped(value)}"/>`,
    );
    return `<object id="${index + 1}" type="${kind}" name="${escaped(name)}" x="${8 * x + 4}" y="${8 * y + 4}">
<properties>${properties.join("")}</properties></object>`;
  });
  return `<map orientation="orthogonal" ${size} tilewidth="8" tileheight="8">
<tileset firstgid="1" name="stone" tilewidth="8" tileheight="8" tilecount="1"/>
<layer name="Walls" ${size}><data encoding="csv">${tiles}</data></layer>
<objectgroup name="Things">${objects.join("\n")}</objectgroup></map>`;
}

const [WIDTH, HEIGHT] = [28, 20];

/** One level of an island: clearings, and paths from its middle to each exit. */
class Glade {
  /** @type {Thing[]} */
  things = [];
  rows = Array.from({ length: HEIGHT }, () => Array(WIDTH).fill("#"));

  /**
   * @param {string} name
   * @param {(count: number) => number} random
   */
  constructor(name, random) {
    this.name = name;
    for (let i = 0; i < 5; i++)
      this.dig(6 + random(WIDTH - 12), 5 + random(HEIGHT - 10), 2 + random(3));
  }

  /**
   * From the middle to a cell, leaving the border shut.
   * @param {number} x
   * @param {number} y
   * @param {number} radius Of the clearing there.
   */
  dig(x, y, radius) {
    for (let step = 0; step <= WIDTH; step++) {
      const at = { x: x + (0.5 - x / WIDTH) * step, y: y + ((HEIGHT / 2 - y) * step) / WIDTH };
      for (let row = 1; row < HEIGHT - 1; row++)
        for (let column = 1; column < WIDTH - 1; column++)
          if (Math.hypot(column - at.x, row - at.y) < (step ? 1.5 : radius + 0.5))
            this.rows[row][column] = ".";
    }
  }

  /**
   * @param {Glade} other
   * @param {number} x
   * @param {number} y
   */
  addExit(other, x, y) {
    this.dig(x, y, 1);
    this.rows[y][x] = ".";
    this.things.push({
      kind: "exit",
      name: `to ${other.name}`,
      x,
      y,
      level: other.name,
      entry: `to ${this.name}`,
    });
  }
}

/**
 * A round island of levels named as "forest_3_4", by column and row. Play starts in the middle, and
 * the levels form a tree from there. A wall crosses each level of `blocked`.
 * @param {number} columns
 * @param {number} rows
 * @param {string[]} blocked
 */
export function island(columns, rows, blocked) {
  let seed = 7;
  const random = (/** @type {number} */ count) => (seed = (seed * 48271) % 2147483647) % count;
  /** @type {Map<string, Glade>} */
  const glades = new Map();
  const add = (/** @type {number} */ x, /** @type {number} */ y) => {
    const land = ["forest", "hills", "marsh", "coast"][+(x > columns / 2) + 2 * +(y > rows / 2)];
    const glade = new Glade(`${land}_${x}_${y}`, random);
    glades.set(`${x},${y}`, glade);
    return { x, y, glade };
  };
  const frontier = [add(columns >> 1, rows >> 1)];
  frontier[0].glade.things.push({ kind: "start", name: "", x: WIDTH / 2, y: HEIGHT / 2 });
  while (frontier.length > 0) {
    const [{ x, y, glade }] = frontier.splice(random(frontier.length), 1);
    for (const [east, south] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      const [column, row] = [x + east, y + south];
      const isLand = Math.hypot((column + 0.5) / columns - 0.5, (row + 0.5) / rows - 0.5) < 0.52;
      if (!isLand || glades.has(`${column},${row}`)) continue;
      const next = add(column, row);
      const [across, down] = [4 + random(WIDTH - 8), 4 + random(HEIGHT - 8)];
      const edge = (
        /** @type {number} */ way,
        /** @type {number} */ size,
        /** @type {number} */ along,
      ) => (way === 0 ? along : way > 0 ? size - 1 : 0);
      glade.addExit(next.glade, edge(east, WIDTH, across), edge(south, HEIGHT, down));
      next.glade.addExit(glade, edge(-east, WIDTH, across), edge(-south, HEIGHT, down));
      frontier.push(next);
    }
  }
  /** @type {Record<string, string>} */
  const files = { "config.ini": CONFIG };
  for (const { name, rows, things } of glades.values()) {
    if (blocked.includes(name)) for (const row of rows) row[2] = row[WIDTH - 3] = "#";
    files[`maps/${name}.tmx`] = tiledMap(rows, things);
  }
  return files;
}
