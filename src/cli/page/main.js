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
  : new WorldView(levels.filter((level) => !level.isConfig));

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
  showFilters(address);
  showResults(results, (level, finding) => {
    world?.highlight(level, finding?.cutsOff.length ? finding : null);
    viewport.repaint();
  });
}

/**
 * @param {Level} level
 * @param {Address} address
 */
async function showLevel(level, address) {
  const finding = level.findings.find(({ id }) => id === address.finding);
  const details = elementById("details");
  const hadFocus = details.contains(document.activeElement);
  showDetails(level, finding, (cell) => {
    if (viewport.view instanceof LevelView) viewport.view.moveCursor(cell);
    viewport.repaint();
  });
  if (hadFocus) viewport.canvas.focus({ preventScroll: true });
  const card = /** @type {HTMLElement | null} */ (details.querySelector("[aria-current=true]"));
  details.scrollTop = card ? card.offsetTop - details.clientHeight / 3 : 0;
  if (!level.drawing) return showView(null);

  let view = viewport.view;
  if (!(view instanceof LevelView && view.level === level)) {
    view = new LevelView(level, level.drawing, await unpackDrawing(level, level.drawing));
    if (shownLevel !== level) return;
    elementById("bar").scrollIntoView({ block: "nearest" });
  }
  if (!(view instanceof LevelView)) return;
  const [x, y] = address.at.split(",").map(Number);
  view.marked =
    finding?.cell ??
    (Number.isInteger(x + y) ? { x: x - level.origin.x, y: y - level.origin.y } : null);
  showView(view);
  if (view.marked)
    viewport.reveal(middleOf(view.tiling, view.marked), finding ? LEAST_MARKED_CELL : 0);
}

async function showAddress() {
  const address = readAddress();
  const level = levels.find(({ id }) => id === address.level || levels.length === 1);
  if (!level && shownLevel) world?.highlight(shownLevel);
  shownLevel = level;
  applyFilters(address);
  for (const row of elementById("levels").querySelectorAll("li"))
    row.ariaCurrent = `${row.dataset.level === level?.id}`;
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
window.onhashchange = showAddress;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
darkScheme.onchange = () => setTheme(darkScheme.matches);
setTheme(darkScheme.matches);
