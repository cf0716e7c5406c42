// Uses the page of --report as a designer would, in a real browser.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { test } from "node:test";
import { launch, report, settle } from "./browser.mjs";
import { CONFIG, island, tiledMap } from "./worlds.mjs";

/** @typedef {import("./browser.mjs").Page} Page */

const SCREENSHOTS = "build/page";
const MARKUP = `<img src=x onerror=alert(1)>&amp;"#%41`;
const GATE = "</script><!--<b>gate";

const [FLOOR, WALL, ROUTE, REPAIR, FENCE] = ["f6f3ec", "434a57", "0072b2", "f0e442", "1b1f27"];
const [CUT_OFF, KEY, PORTAL, LADDER] = ["f8d489", "56b4e9", "cc79a7", "8a6a43"];

/** @type {(name: string, x: number, level: string, entry: string) => import("./worlds.mjs").Thing} */
const exit = (name, x, level, entry) => ({ kind: "exit", name, x, y: 1, level, entry });
const HALL = ["#######", ".......", "#######"];

// town - MARKUP - cave - vault, where a wall in MARKUP cuts off the last two.
const GAME = report({
  "config.ini": CONFIG,
  "town.tmx": tiledMap(HALL, [
    { kind: "start", name: "", x: 1, y: 1 },
    exit(GATE, 6, MARKUP, "west"),
  ]),
  [`${MARKUP}.tmx`]: tiledMap(
    ["#######", "...#...", "#######"],
    [exit("west", 0, "town", GATE), exit("east", 6, "cave", "west")],
  ),
  "cave.tmx": tiledMap(HALL, [exit("west", 0, MARKUP, "east"), exit("east", 6, "vault", "west")]),
  "vault.tmx": tiledMap(HALL, [exit("west", 0, "cave", "east")]),
  "torn.tmx": "<map",
  "text/config.ini":
    "[tiles]\nwalkable = . ~\nkey.gold = k\ndoor.gold = G\nportal.p = p\nfence.south = _\ncost.3 = ~\n",
  "text/puzzle.txt": "SkGp#p~E\n_#######\n.#######\n",
  "hex/config.ini": "[movement]\nmoves = 6\n",
  "hex/hex.txt": "S.#\n.#.\n..E\n",
  "side/config.ini": "[tiles]\nladder = H\n[movement]\nview = side\njump = 1\nleap = 3\n",
  "side/leap.txt": "......\n.....#\nH....#\nS...E#\n#...##\n",
});

const browser = await launch();
mkdirSync(SCREENSHOTS, { recursive: true });

/**
 * Any error, dialog or request fails the test.
 * @param {string} name
 * @param {string} address
 * @param {(page: Page) => Promise<void>} use
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
function visit(name, address, use, options) {
  return test(name, async () => {
    const page = await browser.newPage({
      viewport: { width: 1400, height: 800 },
      offline: true,
      ...options,
    });
    /** @type {string[]} */
    const problems = [];
    page.setDefaultTimeout(20000);
    page.on("pageerror", (error) => problems.push(`${error.stack}`));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
    try {
      await page.goto(address);
      await settle(page);
      await use(page);
      assert.deepEqual(problems, []);
    } finally {
      await page.screenshot({ path: `${SCREENSHOTS}/${name.replace(/\W+/g, "-")}.png` });
      await page.close();
    }
  });
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
const texts = async (page, selector) => {
  await settle(page);
  return page.locator(selector).allTextContents();
};

/** @type {(page: Page) => Promise<string>} */
const heading = async (page) => (await texts(page, "#heading"))[0];

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key).then(() => settle(page));
};

/**
 * Where a point is on the screen. It counts cells from the middle of a small level, which is shown
 * at 48 pixels a cell.
 * @type {(page: Page, x: number, y: number) => Promise<[number, number]>}
 */
const onScreen = async (page, x, y) => {
  const box = await page.locator("#map").boundingBox();
  assert(box);
  return [box.x + box.width / 2 + 48 * x, box.y + box.height / 2 + 48 * y];
};

/** @type {(page: Page, x: number, y: number) => Promise<string[]>} */
const tipAt = async (page, x, y) => {
  await page.mouse.move(...(await onScreen(page, x, y)));
  return texts(page, "#tip p");
};

/**
 * The colours in a square of the map, placed as for onScreen.
 * @type {(page: Page, x: number, y: number, side?: number) => Promise<string[]>}
 */
const colours = async (page, x, y, side = 1) => {
  await settle(page);
  return page.locator("#map").evaluate(
    (/** @type {HTMLCanvasElement} */ map, [x, y, side]) => {
      const [left, top] = [map.width / 2 + 48 * x - side / 2, map.height / 2 + 48 * y - side / 2];
      const bytes = map.getContext("2d")?.getImageData(left, top, side, side).data ?? [];
      const hex = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
      return [...new Set(hex.match(/.{8}/g))].map((colour) => colour.slice(0, 6));
    },
    [x, y, side],
  );
};

await visit("it opens on the counts, with the worst cause first", GAME, async (page) => {
  assert.deepEqual(await texts(page, "#outcomes button"), [
    "2failed",
    "0warned",
    "2cut off",
    "4passed",
  ]);
  assert.deepEqual(await texts(page, "#rules button"), [
    "exit-unreachable error1",
    "unreadable error1",
  ]);
  const listed = [MARKUP, "torn.tmx", "cave", "vault", "hex", "leap", "puzzle", "town"];
  assert.deepEqual(await texts(page, "#levels strong"), listed);
  assert.deepEqual(await texts(page, "#levels .rule .badge"), ["cuts off 2 levels"]);
  assert.deepEqual(await texts(page, "#legend li"), [
    "failed",
    "cut off",
    "passed",
    "start",
    "cuts levels off",
  ]);
});

await visit(
  "a click on the world opens a level, and one on a cause its finding",
  GAME,
  async (page) => {
    /** @param {string} point An expression in the page. */
    const click = async (point) => {
      const position = await page.evaluate(`viewport.toScreen(${point})`);
      await page
        .locator("#map")
        .click({ position: /** @type {{x: number, y: number}} */ (position) });
    };
    await click("world.pointIn(levels.find(({ name }) => name === 'vault'))");
    assert.equal(await heading(page), "vault");
    assert.deepEqual(await texts(page, ".card.cut-off b"), [`exit-unreachable in ${MARKUP}`]);
    await page.goBack();
    await settle(page);
    await click("world.causes[0].point");
    assert.match((await texts(page, ".card[aria-current=true] p"))[0], /the exit "east" at 7,2/);
    await page.click("summary");
    assert.deepEqual((await texts(page, "details li")).sort(), ["cave", "vault"]);
  },
);

await visit("search and filters narrow the list, and outlast a reload", GAME, async (page) => {
  await page.fill("#search", "<B>GATE");
  assert.deepEqual(await texts(page, "#levels strong"), ["town"]);
  await page.fill("#search", "cave");
  assert.equal((await texts(page, "#levels strong"))[0], "cave");
  await page.click("#levels strong");
  await page.click("text=Clear filters");
  assert.equal(await heading(page), "cave");
  await page.click("#outcomes .cut-off");
  assert.deepEqual(await texts(page, "#levels strong"), ["cave", "vault"]);
  await page.click("#outcomes .failed");
  await page.click("#rules >> text=unreadable");
  await page.reload();
  assert.deepEqual(await texts(page, "#levels strong"), ["torn.tmx"]);
  assert.equal(await page.locator("#filters [aria-pressed=true]").count(), 2);
  await page.click("#levels strong");
  assert.match((await texts(page, ".card small"))[0], /^torn.tmx:1/);
});

await visit(
  "exits are named and lead on, and markup stays text",
  `${GAME}#level=town.tmx`,
  async (page) => {
    assert.deepEqual(await tipAt(page, 0, -1), ["4,1 wall", "solid = layer=Walls  ; line 2"]);
    const tip = await tipAt(page, 3, 0);
    assert.deepEqual(tip.slice(0, 2), ["7,2 floor", `exit “${GATE}” → ${MARKUP}`]);
    assert.match(tip.join(), /exit = object class=exit .* line 4/);
    assert.deepEqual(await tipAt(page, 3, -0.75), tip, "its label is above it");
    await page.mouse.click(...(await onScreen(page, 3, -0.75)));
    assert.equal(await heading(page), MARKUP);
    assert.equal(await page.title(), `${MARKUP} · Level report`);
    assert.deepEqual(await texts(page, ".row span:first-child"), [
      "→ town",
      "→ cave",
      "← cave",
      "← town",
    ]);
    assert.equal(await page.locator("img").count(), 0);
    assert((await colours(page, 0, 0, 40)).includes(REPAIR));
    assert((await colours(page, 1, 0, 20)).includes(CUT_OFF));
  },
);

await visit("a link to a finding holds in another run", GAME, async (page) => {
  await page.click("#levels .rule");
  const { hash } = new URL(page.url());
  const rows = ["#######", "...#...", "#######"];
  const things = [
    { kind: "start", name: "", x: 1, y: 1 },
    exit("new", 2, "nowhere", "x"),
    exit("east", 6, MARKUP, "new"),
  ];
  await page.goto(
    report({ "config.ini": CONFIG, "!.txt": "SE\n", [`${MARKUP}.tmx`]: tiledMap(rows, things) }) +
      hash,
  );
  assert.match((await texts(page, ".card[aria-current=true] p"))[0], /the exit "east" at 7,2/);
  await page.goto(`${GAME}#level=gone.txt&at=x`);
  assert.equal(await heading(page), "This report has no gone.txt");
});

await visit("a level pans and zooms", `${GAME}#level=town.tmx`, async (page) => {
  const cellAt = async (/** @type {number} */ x) => (await tipAt(page, x, 0))[0]?.split(" ")[0];
  await page.mouse.move(...(await onScreen(page, 3, 0)));
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(page, 1, 0)), { steps: 4 });
  await page.mouse.up();
  assert.deepEqual([await cellAt(0), await heading(page)], ["6,2", "town"]);
  await page.mouse.wheel(0, -250);
  await settle(page);
  assert.deepEqual([await cellAt(0.1), await cellAt(-4)], ["6,2", "4,2"]);
  await page.click("#fit");
  assert.deepEqual(
    [await cellAt(0), await cellAt(-3), await cellAt(-4)],
    ["4,2", "1,2", undefined],
  );
});

await visit(
  "keys, doors, portals, fences and costs are drawn",
  `${GAME}#level=text/puzzle.txt`,
  async (page) => {
    assert((await colours(page, -2.5, -1, 20)).includes(KEY));
    assert.deepEqual(await colours(page, -1.85, -1.35), [KEY]);
    assert((await colours(page, 1.5, -1, 40)).includes(PORTAL));
    assert((await colours(page, 0.5, -1, 20)).includes(PORTAL), "the step through it");
    assert.deepEqual(await colours(page, -3.5, 0.5), [FENCE]);
    assert.deepEqual(await colours(page, 2.5, -1), [ROUTE]);
    assert.deepEqual(await tipAt(page, 2.5, -1), [
      "7,1 costly floor, cost 3",
      "walkable = . ~  ; line 2",
      "cost.3 = ~  ; line 7",
    ]);
    assert.equal((await tipAt(page, -1.5, -1))[1], "door “gold”");
  },
);

await visit("hexagons interlock", `${GAME}#level=hex/hex.txt`, async (page) => {
  assert.deepEqual(await colours(page, 0.25, -0.5), [WALL], "the point of the one in the middle");
  assert.deepEqual(await colours(page, -0.2, -0.5), [FLOOR]);
  assert.equal((await tipAt(page, 0.25, -0.5))[0], "2,2 wall");
  assert.equal((await tipAt(page, -0.2, -0.5))[0], "2,1 floor");
});

await visit(
  "from the side, a jump is an arc and only ledges are shaded",
  `${GAME}#level=side/leap.txt`,
  async (page) => {
    assert((await colours(page, -0.5, -0.3, 10)).includes(ROUTE));
    assert.deepEqual(await colours(page, -0.5, 1), [FLOOR]);
    assert((await colours(page, -2.8, 0, 6)).includes(LADDER));
    assert((await colours(page, 2.5, -2, 20)).includes(CUT_OFF));
    assert.deepEqual(await colours(page, 1.5, -2, 20), [FLOOR]);
  },
);

await visit("it works by keyboard", GAME, async (page) => {
  await press(page, "/", "t", "o", "w", "n", "Enter");
  assert.equal(await heading(page), "town");
  await press(page, "Shift+ArrowRight");
  assert.equal((await texts(page, "#tip p"))[0], "7,2 floor");
  await press(page, "Enter", "ArrowRight");
  assert.deepEqual([await heading(page), (await texts(page, "#tip p"))[0]], [MARKUP, "2,2 floor"]);
  await press(page, "/", "Escape", "Escape", "j");
  assert.equal(await heading(page), "torn.tmx");
  await press(page, "k", "Escape", "ArrowRight");
  assert.deepEqual([await heading(page), (await texts(page, "#tip p"))[0]], ["", "cave cut off"]);
  await press(page, "Enter", "?");
  assert.equal(await heading(page), "cave");
  assert(await page.isVisible("#notes >> text=config: config.ini"));
});

await visit(
  "two fingers zoom",
  `${GAME}#level=town.tmx`,
  async (page) => {
    const [x, y] = await onScreen(page, 0, 0);
    const session = await page.context().newCDPSession(page);
    const fingers = (/** @type {number} */ gap) => [
      { x, y },
      { x: x + gap, y },
    ];
    await session.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: fingers(60),
    });
    await session.send("Input.dispatchTouchEvent", {
      type: "touchMove",
      touchPoints: fingers(120),
    });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert.equal((await tipAt(page, -4, 0))[0], "2,2 floor");
  },
  { hasTouch: true },
);

await visit(
  "dark mode follows the system, and has a switch",
  `${GAME}#level=town.tmx`,
  async (page) => {
    const look = async () => [
      ...(await colours(page, 0, -1)),
      await page.evaluate(() => getComputedStyle(document.body).backgroundColor),
    ];
    assert.deepEqual(await look(), ["1d222b", "rgb(23, 27, 34)"]);
    await page.click("#theme");
    assert.deepEqual(await look(), [WALL, "rgb(255, 255, 255)"]);
    await page.click("#theme");
  },
  { colorScheme: "dark" },
);

await visit(
  "a narrow screen has one column, and works by touch",
  GAME,
  async (page) => {
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.equal(await overflow(), 0);
    await page.tap("#levels >> text=town");
    await settle(page);
    assert(await page.locator("#map").evaluate((map) => map.getBoundingClientRect().top >= 0));
    assert.equal(await overflow(), 0);
    await page.touchscreen.tap(...(await onScreen(page, 2.6, 0)));
    assert.equal(await heading(page), MARKUP);
    assert.equal(await overflow(), 0);
  },
  { viewport: { width: 360, height: 640 }, hasTouch: true },
);

await visit(
  "a large world is laid out as its exits join it",
  report(island(40, 36, [])),
  async (page) => {
    /** @type {{name: string, x: number, y: number}[]} */
    const boxes = await page.evaluate(
      "[...world.layout].map(([{ name }, box]) => ({ name, ...box }))",
    );
    const corners = boxes.map(({ name, x, y }) => {
      const [, column, row] = name.split("_").map(Number);
      return `${Math.round(x - 28 * column)},${Math.round(y - 20 * row)}`;
    });
    assert(boxes.length > 1200);
    assert.equal(new Set(corners).size, 1);
    await page.locator("#levels li").last().scrollIntoViewIfNeeded();
    await page.waitForSelector("#levels li:nth-child(101)");
  },
);

const EXCUSED = report(
  {
    "config.ini": CONFIG.replace("[movement]", "opens = object class=rubble\n[movement]"),
    "a.tmx": tiledMap(
      ["#######", ".#.#...", "#######"],
      [
        { kind: "start", name: "", x: 0, y: 1 },
        { kind: "rubble", name: "rockfall", x: 1, y: 1 },
        exit("stairs", 2, "a", "stairs"),
        exit("east", 6, "b", "west"),
      ],
    ),
    "b.tmx": tiledMap(HALL, [exit("west", 0, "a", "east")]),
  },
  "--baseline=known.json",
  "--update-baseline",
);

await visit(
  "a cause in a baseline is still linked, and walls that open are shown",
  `${EXCUSED}#level=b.tmx`,
  async (page) => {
    assert.deepEqual(await texts(page, "#rules button"), []);
    await page.click("h3:has-text('Cut off at') + ul a");
    assert.equal(await heading(page), "a");
    assert.equal((await texts(page, ".row span:first-child")).at(-1), "rockfall");
    assert.equal((await tipAt(page, -2, 0))[0], "2,2 floor, wall that opens");
  },
);

const HOUSES = Array.from({ length: 40 }, (_, i) => `house${i}`);
const TOWN = report({
  "config.ini": `${CONFIG}[check]\nwarps = optional\n`,
  "town.tmx": tiledMap(Array(3).fill(".".repeat(41)), [
    { kind: "start", name: "", x: 40, y: 1 },
    ...HOUSES.map((name, i) => exit(name, i, name, "door")),
  ]),
  ...Object.fromEntries(
    HOUSES.map((name) => [`${name}.tmx`, tiledMap(HALL, [exit("door", 3, "town", name)])]),
  ),
});

await visit("levels behind doors do not overlap", TOWN, async (page) => {
  /** @type {{x: number, y: number, width: number, height: number}[]} */
  const boxes = await page.evaluate("[...world.layout.values()]");
  assert.equal(boxes.length, 41);
  for (const [i, a] of boxes.entries())
    for (const b of boxes.slice(0, i))
      assert(
        a.x >= b.x + b.width ||
          b.x >= a.x + a.width ||
          a.y >= b.y + b.height ||
          b.y >= a.y + a.height,
      );
});

const PLACED = report({
  "a.tmx": tiledMap(HALL, []),
  "b.tmx": tiledMap(HALL, []),
  "game.world": JSON.stringify({
    maps: [
      { fileName: "a.tmx", x: 800, y: 0, width: 56, height: 24 },
      { fileName: "b.tmx", x: 0, y: 80, width: 56, height: 24 },
    ],
  }),
});

await visit("a world of Tiled keeps its places", PLACED, async (page) => {
  /** @type {{x: number, y: number}[]} */
  const [a, b] = await page.evaluate("levels.map((level) => world.layout.get(level))");
  assert.deepEqual([b.x - a.x, b.y - a.y], [-100, 10]);
});

await visit(
  "a run of one level opens on it",
  report({ "a.txt": `S${".".repeat(2998)}E\n`.repeat(9) }),
  async (page) => {
    assert.equal(await heading(page), "a");
    assert.match((await tipAt(page, 0, 0))[0], /^150\d,\d floor/);
  },
);

await browser.close();
