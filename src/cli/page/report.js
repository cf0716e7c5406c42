// The run that report_html.c wrote into the page. Cells count from 0.
/* exported shared, levelsByTitle, causes, elementById, element, plural, cellName, exitName, groupsOf */
"use strict";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{level: number, cell?: Point}} Place */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {"error" | "warning"} severity
 * @property {string} message
 * @property {string} source The file, line and column.
 * @property {string} context The layer and the object.
 * @property {Point} [cell]
 * @property {Place} [related] Another place that it is about.
 * @property {number[]} cutsOff Indexes of levels.
 * @property {Level} level Added here, as is the rest.
 * @property {string} id Unique in its level. It lasts from run to run, for links.
 */

/**
 * @typedef {object} Exit
 * @property {string} name
 * @property {Point} cell
 * @property {boolean} reached
 * @property {number | null} cost
 * @property {string} destination The name of the level that it leads to, or "".
 * @property {Place} [to] If that is in this report.
 */

/**
 * A level, an unreadable file or a config.
 * @typedef {object} Level
 * @property {string} title Its file, and its name within a project.
 * @property {string} name
 * @property {"failed" | "warned" | "passed"} outcome
 * @property {boolean} isConfig
 * @property {boolean} isStart
 * @property {boolean} isCutOff
 * @property {Place} [nearestCause] Of that. A baseline may have taken its finding away.
 * @property {number} width
 * @property {number} height
 * @property {Point} origin What its cell 0,0 is called.
 * @property {Finding[]} findings
 * @property {Exit[]} exits
 * @property {{name: string, cell: Point}[]} opened The walls that play must open.
 * @property {Box & {world: string}} [placement] Where its editor has it, in pixels.
 * @property {PackedDrawing} [drawing]
 * @property {string} id Added here, as is the rest. It is unique, and lasts from run to run.
 * @property {{from: Level, exit: Exit}[]} waysIn
 * @property {Finding[]} cutOffBy
 */

/**
 * @typedef {object} Shared
 * @property {string} totals
 * @property {string[]} notes
 * @property {Icon[]} icons
 * @property {Pen[]} pens
 * @property {number} lineUnits
 * @property {string[]} rules
 * @property {([] | [earlierList: number, rule: number])[]} ruleLists
 * @property {[ground: number, feature: number, cost: number, ruleList: number][]} cellKinds
 */

/** @param {string} id */
function elementById(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Strings become text, so no name is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string | false | null | undefined)[]} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @type {{levels: Level[], shared: Shared}} */
const { levels, shared } = JSON.parse(elementById("run").textContent ?? "");

/** @type {(count: number, noun: string) => string} */
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(level: Level, cell: Point) => string} */
const cellName = (level, cell) => `${cell.x + level.origin.x},${cell.y + level.origin.y}`;

/**
 * Where it leads, or else what it is called.
 * @param {Exit} exit
 */
function exitName(exit) {
  return exit.destination ? `→ ${exit.destination}` : exit.name || "exit";
}

/**
 * What the level is counted as.
 * @param {Level} level
 */
function groupsOf(level) {
  if (level.isConfig) return [];
  if (!level.isCutOff) return [level.outcome];
  return level.outcome === "passed" ? ["cut-off"] : [level.outcome, "cut-off"];
}

/** Gives a function that returns a name, with a number after it if it has been given before. */
function uniqueNames() {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return (/** @type {string} */ name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}~${count}`;
  };
}

/** Adds what the data leaves out because it follows from the rest. */
function crossReference() {
  const levelId = uniqueNames();
  for (const level of levels)
    Object.assign(level, { id: levelId(level.title), waysIn: [], cutOffBy: [] });
  for (const level of levels) {
    const findingId = uniqueNames();
    for (const finding of level.findings) {
      const { rule, cell } = finding;
      Object.assign(finding, {
        level,
        id: findingId(cell ? `${rule}@${cellName(level, cell)}` : rule),
      });
      for (const index of finding.cutsOff) levels[index].cutOffBy.push(finding);
    }
    for (const exit of level.exits)
      if (exit.to) levels[exit.to.level].waysIn.push({ from: level, exit });
  }
}
crossReference();

const { compare } = new Intl.Collator("en", { numeric: true });

/** With "level2" before "level10". */
const levelsByTitle = [...levels].sort((one, other) => compare(one.title, other.title));

/** The findings that cut levels off, the worst first. */
const causes = levels
  .flatMap((level) => level.findings.filter((finding) => finding.cutsOff.length > 0))
  .sort((one, other) => other.cutsOff.length - one.cutsOff.length);
