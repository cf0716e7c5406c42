// A Tiled extension. Each save runs `pathfind check` on the open maps and lists the findings in the
// Issues view, where activating one selects its object or cells.
//
// Put this file in Tiled's extensions folder, and the tool beside it or on the PATH.
// It needs Tiled 1.8 or later, whose JavaScript is that of 2016.

/**
 * The parts of the tool's JSON that are used here.
 * @typedef {{x: number, y: number}} Cell
 * @typedef {{file: string, origin: number, guesses: string[], findings: Finding[]}} Level
 * @typedef {{x?: number, y?: number, object_id?: string, fix: Cell[], blocks?: Cell[]}} Place
 * @typedef {{related_file?: string, related_x?: number, related_y?: number}} Related
 * @typedef {{rule: string, severity: string, message: string, line?: number}} Wording
 * @typedef {Place & Related & Wording} Finding
 */

/** @typedef {{text: string, isError: boolean, activate: () => void}} Issue */

const FOLDER = FileInfo.path(__filename);
const TIMEOUT_SECONDS = 20;

/**
 * The text of each issue that has been listed since this file was loaded.
 * @type {Set<string>}
 */
const listed = new Set();

// Running the tool

/**
 * @param {string[]} files
 * @returns {Level[]} a config that cannot be read takes the place of its levels
 */
function runTool(files) {
  const beside = `${FOLDER}/pathfind${tiled.platform === "windows" ? ".exe" : ""}`;
  const words = ["check", "--format", "json"].concat(files);
  const process = new Process();
  process.codec = "UTF-8";
  try {
    if (!process.start(beside, words) && !process.start("pathfind", words))
      throw new Error(`the tool cannot be run; put it in ${FOLDER} or on the PATH`);
    if (!process.waitForFinished(TIMEOUT_SECONDS * 1000)) {
      process.kill();
      throw new Error(`the check did not finish within ${TIMEOUT_SECONDS} seconds`);
    }
    const output = process.readStdOut().trim();
    if (!output.endsWith("}"))
      throw new Error(process.readStdErr().trim() || "the tool stopped without a report");
    // Its `configs` would name each rule that the open maps happen not to use.
    return JSON.parse(output).levels;
  } finally {
    process.close();
  }
}

// Showing a finding

/**
 * @param {TileMap | GroupLayer} parent
 * @returns {MapObject[]}
 */
function objectsIn(parent) {
  return parent.layers.reduce((objects, layer) => {
    if (layer.isGroupLayer) return objects.concat(objectsIn(/** @type {GroupLayer} */ (layer)));
    if (layer.isObjectLayer) return objects.concat(/** @type {ObjectGroup} */ (layer).objects);
    return objects;
  }, /** @type {MapObject[]} */ ([]));
}

/**
 * Opens a map, and selects the object or cell, and the cells of the suggested repair.
 * @param {string} file
 * @param {number} origin what the tool calls Tiled's cell 0
 * @param {Place} place
 */
function select(file, origin, { x, y, object_id, fix, blocks = [] }) {
  const map = /** @type {TileMap | null} */ (tiled.mapFormatForFile(file) && tiled.open(file));
  if (!map) return;
  const objects = objectsIn(map).filter((object) => String(object.id) === object_id);
  map.selectedObjects = objects;

  const target = x === undefined || y === undefined ? [] : [{ x, y }];
  const cells = fix.concat(blocks, objects.length > 0 ? [] : target);
  map.selectedArea.set(Qt.rect(0, 0, 0, 0));
  for (const cell of cells) map.selectedArea.add(Qt.rect(cell.x - origin, cell.y - origin, 1, 1));

  for (const cell of target) {
    const centre = map.tileToScreen(cell.x - origin + 0.5, cell.y - origin + 0.5);
    tiled.mapEditor.currentMapView.centerOn(centre.x, centre.y);
  }
}

/**
 * A finding with no place in its own map leads to its cause in another.
 * @param {Level} level
 * @param {Finding} finding
 */
function show(level, finding) {
  const { related_file: file, related_x: x, related_y: y } = finding;
  if (file && finding.x === undefined) select(file, level.origin, { x, y, fix: [] });
  else select(level.file, level.origin, finding);
}

// The Issues view

/**
 * @param {Level} level
 * @param {Finding} finding
 * @returns {Issue}
 */
function issueOf(level, finding) {
  // A map's line numbers mean nothing in Tiled, and change with each edit.
  const line = finding.line && level.file.endsWith(".ini") ? `:${finding.line}` : "";
  return {
    text: `${FileInfo.fileName(level.file)}${line}: ${finding.message} [${finding.rule}]`,
    isError: finding.severity === "error",
    activate: () => show(level, finding),
  };
}

/**
 * @param {string[]} files
 * @returns {Issue[]}
 */
function issuesOf(files) {
  try {
    const issues = [];
    for (const level of runTool(files)) {
      for (const guess of level.guesses)
        tiled.log(`pathfind: guessed for ${FileInfo.fileName(level.file)}: ${guess}`);
      for (const finding of level.findings) issues.push(issueOf(level, finding));
    }
    return issues;
  } catch (error) {
    const text = `pathfind: ${/** @type {Error} */ (error).message}`;
    return [{ text, isError: true, activate: () => {} }];
  }
}

/**
 * Tiled has no call that removes an issue. It does drop those that have a callback when it reloads
 * its extensions, which any change in their folder makes it do. This file then checks again.
 */
function clearIssues() {
  const path = `${tiled.extensionsPath}/pathfind-reload`;
  new TextFile(path, TextFile.ReadWrite).close();
  File.remove(path);
}

function checkOpenMaps() {
  const maps = tiled.openAssets.filter((asset) => asset.isTileMap && asset.fileName);
  if (maps.length === 0) return;
  const issues = issuesOf(maps.map((map) => map.fileName));
  for (const issue of issues) {
    tiled[issue.isError ? "error" : "warn"](issue.text, issue.activate);
    listed.add(issue.text);
  }
  if (listed.size > new Set(issues.map((issue) => issue.text)).size) clearIssues();
}

// Qt merges the calls that are waiting, so Save All makes one check.
tiled.assetSaved.connect(() => Qt.callLater(checkOpenMaps));
Qt.callLater(checkOpenMaps);
