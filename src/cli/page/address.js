// All that the page shows is in its address after "#", so any view can be shared, and Back works.
/* exported linkToLevel, linkToFinding, linkToPlace, filterLevels */

const ADDRESS_KEYS = /** @type {const} */ (["level", "finding", "at", "search", "group", "rule"]);

/** @typedef {Record<typeof ADDRESS_KEYS[number], string>} Address */

function readAddress() {
  const values = new URLSearchParams(location.hash.slice(1));
  return /** @type {Address} */ (
    Object.fromEntries(ADDRESS_KEYS.map((key) => [key, values.get(key) ?? ""]))
  );
}

/**
 * The present address, with changes.
 * @param {Partial<Address>} changes
 */
function linkWith(changes) {
  const entries = Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`.replace(/%2F|%2C|%40/g, decodeURIComponent);
}

/**
 * @param {Level | null} level Null for the world.
 * @param {Point} [cell] One to mark.
 */
function linkToLevel(level, cell) {
  const at = level && cell && cellName(level, cell);
  return linkWith({ level: level?.id ?? "", finding: "", at: at ?? "" });
}

/** @param {Finding} finding */
function linkToFinding(finding) {
  return linkWith({ level: finding.level.id, finding: finding.id, at: "" });
}

/** @param {Place} place */
function linkToPlace({ level, cell }) {
  return linkToLevel(levels[level], cell);
}

/** @param {Level} level */
function urgencyOf(level) {
  const cutOff = level.findings.reduce((sum, finding) => sum + finding.cutsOff.length, 0);
  return cutOff + { failed: 0.75, warned: 0.5, passed: level.isCutOff ? 0.25 : 0 }[level.outcome];
}

const levelsByUrgency = [...levelsByTitle].sort((one, other) => urgencyOf(other) - urgencyOf(one));

/**
 * The levels that the filters let through, each with those of its findings that they do. Levels
 * whose names match the search come first, and then the worst.
 * @param {Address} address
 */
function filterLevels({ search, group, rule }) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (/** @type {string} */ text) =>
    words.every((word) => text.toLowerCase().includes(word));
  const found = [];
  for (const level of levelsByUrgency) {
    if (group && !groupsOf(level).includes(group)) continue;
    const findings = level.findings.filter(
      (finding) =>
        (!rule || finding.rule === rule) &&
        has(`${level.title} ${finding.rule} ${finding.message} ${finding.context}`),
    );
    const isNamed = has(level.title);
    const isFound = isNamed || level.exits.some((exit) => has(`${level.title} ${exit.name}`));
    const rank = level.name.toLowerCase() === words.join(" ") ? 0 : isNamed ? 1 : 2;
    if (findings.length > 0 || (isFound && !rule)) found.push({ level, findings, rank });
  }
  return found.sort((one, other) => one.rank - other.rank);
}
