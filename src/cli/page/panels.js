// The parts of the page that are text: the counts, the list of levels and one level's details.
/* exported createFilters, showResults, markInResults, showDetails */

/** How many of a list are added at a time. */
const BATCH = 100;

/**
 * Adds more of the items whenever the end of the list comes into view.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} render
 * @param {number} first How many to begin with.
 */
function fillList(list, items, render, first = BATCH) {
  list.replaceChildren();
  const observer = new IntersectionObserver(([end]) => end.isIntersecting && add(BATCH));
  const add = (/** @type {number} */ count) => {
    const done = list.children.length;
    for (const item of items.slice(done, done + count)) list.append(render(item));
    observer.disconnect();
    if (done + count < items.length && list.lastElementChild)
      observer.observe(list.lastElementChild);
  };
  add(first);
  return list;
}

/**
 * @param {HTMLElement} item
 * @param {(isOn: boolean) => void} preview Called as the pointer or the focus comes and goes.
 */
function withPreview(item, preview) {
  for (const type of ["pointerenter", "focusin"]) item.addEventListener(type, () => preview(true));
  for (const type of ["pointerleave", "focusout"])
    item.addEventListener(type, () => preview(false));
  return item;
}

/** @param {Level} level */
function badges(level) {
  const groups = level.isConfig ? [level.outcome] : groupsOf(level);
  return groups.map((group) =>
    element("span", { className: `badge ${group}` }, GROUP_NAMES[group]),
  );
}

/** @param {Finding} finding */
function findingHeading({ severity, rule, cutsOff }) {
  return element(
    "span",
    { className: "rule" },
    element("b", { className: severity }, rule),
    element("span", {}, severity),
    cutsOff.length > 0 &&
      element(
        "span",
        { className: "badge cut-off" },
        `cuts off ${plural(cutsOff.length, "level")}`,
      ),
  );
}

// ---- Counts, which are also the filters ----

/** Gives a function that shows which filters are on. */
function createFilters() {
  /** @type {((address: Address) => void)[]} */
  const updates = [];
  /** @type {(key: "group" | "rule", value: string, className: string, ...children: Node[]) => Node} */
  const toggle = (key, value, className, ...children) => {
    const button = element("button", { className }, ...children);
    button.onclick = () =>
      (location.hash = linkWith({ [key]: readAddress()[key] === value ? "" : value }));
    updates.push((address) => button.setAttribute("aria-pressed", `${address[key] === value}`));
    return button;
  };
  const number = (/** @type {number} */ count) => element("b", {}, count.toLocaleString("en"));

  const groups = levels.flatMap(groupsOf);
  for (const [group, name] of Object.entries(GROUP_NAMES)) {
    const count = groups.filter((each) => each === group).length;
    const className = count > 0 ? group : "none";
    elementById("outcomes").append(
      toggle("group", group, className, number(count), element("span", {}, name)),
    );
  }

  /** @type {Map<string, {count: number, severity: string}>} */
  const rules = new Map();
  for (const { rule, severity } of levels.flatMap((level) => level.findings)) {
    const known = rules.get(rule) ?? { count: 0, severity };
    rules.set(rule, {
      count: known.count + 1,
      severity: severity === "error" ? severity : known.severity,
    });
  }
  const most = Math.max(...[...rules.values()].map(({ count }) => count));
  const sorted = [...rules].sort(
    ([, a], [, b]) => a.severity.localeCompare(b.severity) || b.count - a.count,
  );
  for (const [rule, { count, severity }] of sorted) {
    const bar = element("span", { className: "bar" });
    bar.style.width = `${(100 * count) / most}%`;
    const name = element("span", {}, rule, " ", element("small", {}, severity));
    elementById("rules").append(toggle("rule", rule, severity, name, bar, number(count)));
  }
  return (/** @type {Address} */ address) => {
    for (const update of updates) update(address);
    elementById("clear").hidden = !(address.search || address.group || address.rule);
    elementById("clear").setAttribute("href", linkWith({ search: "", group: "", rule: "" }));
  };
}

// ---- The list ----

const sortedNames = levels.map(({ name }) => name).sort();
const sharedNames = new Set(sortedNames.filter((name, i) => name === sortedNames[i + 1]));

/**
 * @param {ReturnType<typeof filterLevels>} found
 * @param {(level: Level | null, finding?: Finding) => void} preview
 */
function showResults(found, preview) {
  const count = found.filter(({ level }) => !level.isConfig).length;
  const findings = found.reduce((sum, each) => sum + each.findings.length, 0);
  elementById("count").textContent = `${plural(count, "level")}, ${plural(findings, "finding")}`;
  /** @type {(level: Level, finding: Finding | undefined, ...children: (Node | string)[]) => Node} */
  const link = (level, finding, ...children) => {
    const href = finding ? linkToFinding(finding) : linkToLevel(level);
    const anchor = element("a", { href, title: finding?.message ?? level.title }, ...children);
    return withPreview(anchor, (isOn) => preview(isOn ? level : null, isOn ? finding : undefined));
  };
  const MOST_LISTED = 3;
  fillList(elementById("levels"), found, ({ level, findings }) => {
    const worst = [...findings].sort((one, other) => other.cutsOff.length - one.cutsOff.length);
    const row = element(
      "li",
      {},
      link(
        level,
        undefined,
        element("strong", {}, sharedNames.has(level.name) ? level.title : level.name),
        ...badges(level),
      ),
      ...worst
        .slice(0, MOST_LISTED)
        .map((each) => link(level, each, findingHeading(each), element("p", {}, each.message))),
      findings.length > MOST_LISTED &&
        element("small", {}, `and ${findings.length - MOST_LISTED} more`),
    );
    row.dataset.level = level.id;
    return row;
  });
}

/**
 * Brings the current item of a pane into view, without scrolling the page.
 * @param {HTMLElement} pane
 */
function revealCurrent(pane) {
  const item = /** @type {HTMLElement | null} */ (pane.querySelector("[aria-current=true]"));
  if (!item) return;
  const least = item.offsetTop + item.offsetHeight - pane.clientHeight;
  pane.scrollTop = Math.min(Math.max(pane.scrollTop, least), item.offsetTop);
}

/** @param {Level | undefined} level */
function markInResults(level) {
  for (const row of elementById("levels").querySelectorAll("li"))
    row.ariaCurrent = `${row.dataset.level === level?.id}`;
  revealCurrent(elementById("levels"));
}

// ---- One level ----

/**
 * @param {Finding} finding
 * @param {boolean} isSelected
 */
function findingCard(finding, isSelected) {
  const { message, source, context, related, cutsOff } = finding;
  const behind = element("details", {}, element("summary", {}, "The levels that it cuts off"));
  behind.ontoggle = () => {
    const link = (/** @type {number} */ i) =>
      element("li", {}, element("a", { href: linkToLevel(levels[i]) }, levels[i].name));
    if (behind.children.length === 1) behind.append(fillList(element("ul", {}), cutsOff, link));
  };
  return element(
    "li",
    { className: `card ${finding.severity}`, ariaCurrent: `${isSelected}` },
    element("a", { href: linkToFinding(finding) }, findingHeading(finding)),
    element("p", {}, message),
    element("small", {}, context ? `${source}, ${context}` : source),
    related &&
      element(
        "p",
        {},
        element("a", { href: linkToPlace(related) }, `See ${levels[related.level].name}`),
      ),
    cutsOff.length > 0 && behind,
  );
}

/**
 * @param {string} href
 * @param {string} name
 * @param {(string | false)[]} notes
 * @param {Exit} [exit]
 */
function linkRow(href, name, notes, exit) {
  const anchor = element(
    "a",
    { href },
    element("span", {}, name),
    exit && !exit.reached && element("span", { className: "badge failed" }, "not reached"),
    element("small", {}, notes.filter(Boolean).join(" · ")),
  );
  return element("li", { className: "row" }, anchor);
}

/**
 * @param {Level} level
 * @param {Exit} exit
 * @param {(cell: Point | null) => void} preview
 */
function exitRow(level, exit, preview) {
  const cost = exit.cost !== null && `cost ${Number(exit.cost.toFixed(1))}`;
  const notes = [exit.destination && exit.name, cellName(level, exit.cell), cost];
  const href = exit.to ? linkToPlace(exit.to) : linkToLevel(level, exit.cell);
  return withPreview(linkRow(href, exitName(exit), notes, exit), (isOn) =>
    preview(isOn ? exit.cell : null),
  );
}

/** @param {Finding} finding */
function causeCard(finding) {
  return element(
    "li",
    { className: "card cut-off" },
    element(
      "a",
      { href: linkToFinding(finding) },
      element("b", {}, `${finding.rule} in ${finding.level.name}`),
    ),
    element("p", {}, finding.message),
  );
}

/**
 * @param {Level} level
 * @param {Finding | undefined} selected
 * @param {(cell: Point | null) => void} preview
 */
function showDetails(level, selected, preview) {
  /** @type {<Item>(title: string, items: Item[], render: (item: Item) => HTMLElement, first?: number) => Node[]} */
  const section = (title, items, render, first) =>
    items.length === 0
      ? []
      : [
          element("h3", {}, title, " ", element("small", {}, `${items.length}`)),
          fillList(element("ul", {}), items, render, first),
        ];
  const size = level.width > 0 ? ` ${level.width} × ${level.height}` : "";
  const throughSelected = BATCH + (selected ? level.findings.indexOf(selected) : 0);
  elementById("details").replaceChildren(
    element("p", {}, element("code", {}, level.title)),
    element("p", {}, ...badges(level), element("small", {}, size)),
    ...section(
      "Findings",
      level.findings,
      (each) => findingCard(each, each === selected),
      throughSelected,
    ),
    ...section("Cut off by", level.cutOffBy, causeCard),
    ...section(
      "Cut off at",
      level.cutOffBy.length || !level.nearestCause?.cell ? [] : [level.nearestCause],
      (place) => linkRow(linkToPlace(place), levels[place.level].name, []),
    ),
    ...section("Exits", level.exits, (exit) => exitRow(level, exit, preview)),
    ...section("Ways in", level.waysIn, ({ from, exit }) =>
      linkRow(
        linkToLevel(from, exit.cell),
        `← ${from.name}`,
        [exit.name, cellName(from, exit.cell)],
        exit,
      ),
    ),
    ...section("Walls that play must open", level.opened, ({ name, cell }) =>
      linkRow(linkToLevel(level, cell), name || "wall", [cellName(level, cell)]),
    ),
  );
  elementById("details").scrollTop = 0;
  revealCurrent(elementById("details"));
}
