// Shows what the address names, and turns keys and buttons into addresses.

/** The least size of a cell that a link points at, in pixels. */
const LEAST_MARKED_CELL = 8;

const searchBox = /** @type {HTMLInputElement} */ (elementById("search"));
const about = /** @type {HTMLDialogElement} */ (elementById("about"));
const viewport = new Viewport(
  /** @type {HTMLCanvasElement} */ (elementById("map")),
  elementById("tip"),
);
const showFilters = createFilters();
const world = levels.every((level) => level.isConfig)
  ? null
  : new WorldView(levelsByTitle.filter((level) => !level.isConfig));

/** @type {ReturnType<typeof filterLevels>} */
let results = [];
let shownFilters = "";
/** @type {Level | undefined} */
let shownLevel;

/** @param {WorldView | LevelView | null} view */
function showView(view) {
  viewport.show(view);
  const entries = view?.legend() ?? [];
  elementById("legend").replaceChildren(...entries.map((entry) => element("li", {}, ...entry)));
}

/** @param {Address} address */
function applyFilters(address) {
  const filters = JSON.stringify([address.search, address.group, address.rule]);
  if (filters === shownFilters) return;
  shownFilters = filters;
  results = filterLevels(address);
  if (world) world.found = new Set(results.map(({ level }) => level));
  if (searchBox.value !== address.search) searchBox.value = address.search;
  showResults(results, (level, finding) => {
    world?.highlight(level, finding?.cutsOff.length ? finding : null);
    viewport.repaint();
  });
}

/** @param {Level} level */
async function levelViewOf(level) {
  if (viewport.view instanceof LevelView && viewport.view.level === level) return viewport.view;
  return level.drawing
    ? new LevelView(level, level.drawing, await unpackDrawing(level, level.drawing))
    : null;
}

/**
 * @param {Level} level
 * @param {Address} address
 */
async function showLevel(level, address) {
  const view = await levelViewOf(level);
  if (shownLevel !== level) return; // the address changed meanwhile
  const finding = level.findings.find(({ id }) => id === address.finding);
  showDetails(level, finding, (cell) => {
    view?.moveCursor(cell);
    viewport.repaint();
  });
  showView(view);
  if (!view) return;
  const [x, y] = address.at.split(",").map(Number);
  const at = Number.isInteger(x + y) ? { x: x - level.origin.x, y: y - level.origin.y } : null;
  view.marked = finding?.cell ?? at;
  if (view.marked)
    viewport.reveal(middleOf(view.tiling, view.marked), finding ? LEAST_MARKED_CELL : 0);
}

async function showAddress() {
  const address = readAddress();
  const level = levels.find(({ id }) => id === address.level || levels.length === 1);
  if (!level && shownLevel) world?.highlight(shownLevel);
  shownLevel = level;
  showFilters(address);
  applyFilters(address);
  markInResults(level);
  const heading = level?.name ?? (address.level && `This report has no ${address.level}`);
  elementById("heading").textContent = heading;
  elementById("world").setAttribute("href", linkToLevel(null));
  document.title = level ? `${level.name} · Level report` : "Level report";
  document.body.dataset.view = !level ? "world" : level.drawing ? "level" : "text";
  document.body.ariaBusy = "true";
  if (level) await showLevel(level, address);
  else showView(world);
  document.body.ariaBusy = "false";
}

/** A link that was followed may be gone, or on a narrow screen be far from the map. */
async function followAddress() {
  await showAddress();
  if (elementById("filters").contains(document.activeElement)) return;
  elementById("bar").scrollIntoView({ block: "nearest" });
  if (document.activeElement === document.body) viewport.canvas.focus({ preventScroll: true });
}

/** @param {number} step Along the list. */
function goToNeighbour(step) {
  const index = results.findIndex(({ level }) => level === shownLevel);
  const next = results[index < 0 ? 0 : index + step];
  if (next) location.hash = linkToLevel(next.level);
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  elementById("theme").ariaPressed = `${isDark}`;
  forgetColours();
  world?.thumbnails.clear();
  if (viewport.view instanceof LevelView) delete viewport.view.image;
  showAddress();
}

/** @type {[button: string, keys: string[], action: () => void][]} */
const COMMANDS = [
  ["search", ["/"], () => searchBox.focus()],
  ["world", ["Escape"], () => (location.hash = linkToLevel(null))],
  ["next", ["j"], () => goToNeighbour(1)],
  ["previous", ["k"], () => goToNeighbour(-1)],
  ["zoom-in", ["+", "="], () => viewport.zoom(1.5)],
  ["zoom-out", ["-"], () => viewport.zoom(1 / 1.5)],
  ["fit", ["0"], () => viewport.fit()],
  ["help", ["?"], () => about.showModal()],
  ["theme", [], () => setTheme(!document.documentElement.classList.contains("dark"))],
];

for (const [button, , action] of COMMANDS) elementById(button).onclick = action;

document.onkeydown = (event) => {
  if (event.target === searchBox || about.open || event.ctrlKey || event.metaKey || event.altKey)
    return;
  const command = COMMANDS.find(([, keys]) => keys.includes(event.key));
  if (!command) return;
  event.preventDefault();
  command[2]();
};

// Typing makes no step for Back.
searchBox.oninput = () => location.replace(linkWith({ search: searchBox.value }));
searchBox.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (event.key === "Escape" && !searchBox.value) viewport.canvas.focus();
  const first = event.key === "Enter" && filterLevels(readAddress()).at(0);
  if (!first) return;
  location.hash = linkToLevel(first.level);
  viewport.canvas.focus();
};

elementById("totals").textContent = shared.totals;
elementById("notes").append(...shared.notes.map((note) => element("li", {}, note)));
window.onhashchange = followAddress;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
darkScheme.onchange = () => setTheme(darkScheme.matches);
setTheme(darkScheme.matches);
