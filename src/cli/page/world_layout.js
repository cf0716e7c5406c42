// Where each level goes on the map of the world, in cells.
//
// A world of Tiled or LDtk is one region, as its editor has it. Other levels that meet edge to edge
// are joined into regions by Kruskal's algorithm: the links nearest to the edges first, unless two
// levels would overlap. Each region then takes the free place nearest to the exit that first leads
// to it. Lastly, the parts that no link joins go in rows.
/* exported layOutWorld */

/** @typedef {Map<Level, Box>} Layout */

/** @param {Iterable<Box>} boxes */
function boundsOf(boxes) {
  let [x, y, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of boxes) {
    [x, y] = [Math.min(x, box.x), Math.min(y, box.y)];
    [right, bottom] = [Math.max(right, box.x + box.width), Math.max(bottom, box.y + box.height)];
  }
  return { x, y, width: right - x, height: bottom - y };
}

/**
 * @template Key, Value
 * @param {Map<Key, Value>} map
 * @param {Key} key It must be there.
 */
function lookUp(map, key) {
  return /** @type {Value} */ (map.get(key));
}

/**
 * @param {Layout} into
 * @param {Layout} from
 * @param {Point} shift
 */
function addShifted(into, from, shift) {
  for (const [level, box] of from)
    into.set(level, { ...box, x: box.x + shift.x, y: box.y + shift.y });
}

// ---- Regions ----

/**
 * If the exit is near an edge and arrives near the opposite one: how near, and where that puts the
 * other level's top left corner.
 * @param {Level} from
 * @param {Exit} exit
 */
function edgeJoins(from, exit) {
  if (!exit.to?.cell) return [];
  const to = levels[exit.to.level];
  const [x, y] = [exit.cell.x - exit.to.cell.x, exit.cell.y - exit.to.cell.y];
  const wide = Math.min(from.width, to.width);
  const high = Math.min(from.height, to.height);
  return [
    { gap: from.width - 1 - x, span: wide, offset: { x: from.width, y } },
    { gap: to.width - 1 + x, span: wide, offset: { x: -to.width, y } },
    { gap: from.height - 1 - y, span: high, offset: { x, y: from.height } },
    { gap: to.height - 1 + y, span: high, offset: { x, y: -to.height } },
  ]
    .filter(({ gap, span }) => gap <= span / 2)
    .map(({ gap, offset }) => ({ from, to, gap, offset }));
}

/**
 * Maps seldom line up exactly, so they may overlap a little.
 * @param {Layout} region
 * @param {Layout} other
 * @param {Point} shift Of the other.
 */
function collide(region, other, shift) {
  const boxes = [...region.values()];
  return [...other.values()].some(({ x, y, width, height }) => {
    const inset = Math.min(width, height) / 16;
    const core = {
      x: x + shift.x + inset,
      y: y + shift.y + inset,
      width: width - 2 * inset,
      height: height - 2 * inset,
    };
    return boxes.some((box) => overlap(box, core));
  });
}

/**
 * Gives each level's region, before any is joined.
 * @param {Level[]} members
 * @param {number} typical The side of a level whose size is not known.
 */
function firstRegions(members, typical) {
  /** @type {Map<string, {region: Layout, scale: number}>} */
  const worlds = new Map();
  /** @type {Map<Level, Layout>} */
  const regions = new Map();
  for (const level of members) {
    const alone = {
      world: level.id,
      x: 0,
      y: 0,
      width: level.width || typical,
      height: level.height || typical,
    };
    const { world, x, y, width, height } = level.placement ?? alone;
    if (!worlds.has(world)) worlds.set(world, { region: new Map(), scale: alone.width / width });
    const { region, scale } = lookUp(worlds, world);
    region.set(level, { x: x * scale, y: y * scale, width: width * scale, height: height * scale });
    regions.set(level, region);
  }
  return regions;
}

/**
 * @param {Level[]} members
 * @param {number} typical
 */
function findRegions(members, typical) {
  const regions = firstRegions(members, typical);
  const joins = members.flatMap((level) => level.exits.flatMap((exit) => edgeJoins(level, exit)));
  for (const { from, to, offset } of joins.sort((one, other) => one.gap - other.gap)) {
    let [kept, moved] = [lookUp(regions, from), lookUp(regions, to)];
    if (kept === moved) continue;
    const [here, there] = [lookUp(kept, from), lookUp(moved, to)];
    let shift = { x: here.x + offset.x - there.x, y: here.y + offset.y - there.y };
    if (moved.size > kept.size) [kept, moved, shift] = [moved, kept, { x: -shift.x, y: -shift.y }];
    if (collide(kept, moved, shift)) continue;
    addShifted(kept, moved, shift);
    for (const level of moved.keys()) regions.set(level, kept);
  }
  return regions;
}

// ---- Parts that links join ----

/** Which squares of the plane are taken. */
class Occupancy {
  /** @type {Set<number>} */
  taken = new Set();

  /** @param {number} unit The side of a square. */
  constructor(unit) {
    this.unit = unit;
  }

  /**
   * The squares under the boxes, as numbers that can be added to shift them.
   * @param {Layout} region
   * @param {number} margin In squares.
   */
  squaresOf(region, margin) {
    const squares = [];
    const { unit } = this;
    for (const { x, y, width, height } of region.values())
      for (let row = Math.floor(y / unit) - margin; row < (y + height) / unit + margin; row++)
        for (
          let column = Math.floor(x / unit) - margin;
          column < (x + width) / unit + margin;
          column++
        )
          squares.push(row * 2 ** 15 + column);
    return squares;
  }

  /**
   * Takes the free place nearest to the wanted one, searching in rings, and gives its shift.
   * @param {Layout} region
   * @param {Point} wanted
   */
  claim(region, wanted) {
    const { unit, taken } = this;
    const squares = this.squaresOf(region, 0);
    for (let radius = 0; ; radius += 1 + radius / 32) {
      const tries = clamp(Math.ceil(2 * Math.PI * radius), 1, 128);
      for (let i = 0; i < tries; i++) {
        const angle = (2 * Math.PI * i) / tries + radius;
        const column = Math.round(wanted.x / unit + radius * Math.cos(angle));
        const row = Math.round(wanted.y / unit + radius * Math.sin(angle));
        const shift = row * 2 ** 15 + column;
        if (squares.some((square) => taken.has(square + shift))) continue;
        for (const square of this.squaresOf(region, region.size > 3 ? 3 : 1))
          taken.add(square + shift);
        return { x: column * unit, y: row * unit };
      }
    }
  }
}

/**
 * The other end of each link to or from the level.
 * @param {Level} level
 */
function linksOf(level) {
  return [
    ...level.exits.flatMap(({ cell, to }) =>
      to ? { other: levels[to.level], here: cell, there: to.cell ?? cell } : [],
    ),
    ...level.waysIn.map(({ from, exit }) => ({
      other: from,
      here: exit.to?.cell ?? exit.cell,
      there: exit.cell,
    })),
  ];
}

/**
 * Lays out all that is linked with the level, breadth first.
 * @param {Level} first
 * @param {Map<Level, Layout>} regions
 * @param {number} unit
 */
function layOutPart(first, regions, unit) {
  /** @type {Layout} */
  const part = new Map();
  const occupancy = new Occupancy(unit);
  const place = (/** @type {Layout} */ region, /** @type {Point} */ wanted) =>
    addShifted(part, region, occupancy.claim(region, wanted));
  place(lookUp(regions, first), { x: 0, y: 0 });
  // A Map is iterated in order, to the last entry added.
  for (const [level, box] of part) {
    for (const { other, here, there } of linksOf(level)) {
      if (part.has(other)) continue;
      const region = lookUp(regions, other);
      const own = lookUp(region, other);
      place(region, { x: box.x + here.x - own.x - there.x, y: box.y + here.y - own.y - there.y });
    }
  }
  return part;
}

// ---- The world ----

/**
 * A lone level is scaled to the common size, so that a folder of them makes an even gallery.
 * @param {Layout} part
 * @param {number} typical
 */
function evenOut(part, typical) {
  if (part.size > 1) return { part, box: boundsOf(part.values()) };
  const [[level, { width, height }]] = part;
  const scale = Math.min((1.6 * typical) / width, typical / height);
  const box = { x: 0, y: 0, width: width * scale, height: height * scale };
  const cell = { ...box, x: box.width / 2 - 0.8 * typical, width: 1.6 * typical };
  return { part: part.set(level, box), box: cell };
}

/**
 * @param {{part: Layout, box: Box}[]} cards
 * @param {number} width
 * @param {number} gap
 */
function arrangeInRows(cards, width, gap) {
  /** @type {Layout} */
  const world = new Map();
  let [x, y, bottom] = [0, 0, 0];
  for (const { part, box } of cards) {
    if (x > 0 && x + box.width > width) [x, y] = [0, bottom + gap];
    addShifted(world, part, { x: x - box.x, y: y - box.y });
    x += box.width + gap;
    bottom = Math.max(bottom, y + box.height);
  }
  return world;
}

/**
 * @param {Level[]} members
 * @param {number} typical The side of a typical level.
 */
function layOutWorld(members, typical) {
  const largest = members.reduce((most, level) => Math.max(most, level.width, level.height), 0);
  const regions = findRegions(members, typical);
  const size = (/** @type {Level} */ level) => lookUp(regions, level).size;
  /** @type {{part: Layout, box: Box}[]} */
  const cards = [];
  const placed = new Set();
  for (const level of [...members].sort((one, other) => size(other) - size(one))) {
    if (placed.has(level)) continue;
    const part = layOutPart(level, regions, Math.max(typical / 4, largest / 64));
    for (const member of part.keys()) placed.add(member);
    cards.push(evenOut(part, typical));
  }
  cards.sort((one, other) => other.part.size - one.part.size);

  // Of a few widths of row, take the one that is shown largest on a screen of four by three.
  const area = cards.reduce((sum, { box }) => sum + box.width * box.height, 0);
  const worlds = [0.8, 1, 1.2, 1.4, 1.6, 1.8, 2].map((factor) => {
    const world = arrangeInRows(
      cards,
      Math.max(factor * Math.sqrt(area), cards[0].box.width),
      typical / 3,
    );
    const { width, height } = boundsOf(world.values());
    return { world, span: Math.max(width / 4, height / 3) };
  });
  return worlds.reduce((best, each) => (each.span < best.span ? each : best)).world;
}
