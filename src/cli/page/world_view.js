// Every level on one map, with the links between them, and what is cut off and why.
/* exported WorldView */

/** In pixels. */
const [LEAST_PICTURED_LEVEL, LEAST_NAMED_LEVEL, THUMBNAIL_SIDE] = [32, 100, 256];

const [MOST_ALWAYS_NAMED, MOST_NAMED_CAUSES] = [24, 8];

/** @type {Record<string, string>} */
const GROUP_NAMES = { failed: "failed", warned: "warned", "cut-off": "cut off", passed: "passed" };

/**
 * @param {Context} context
 * @param {string[]} groups
 * @param {Box} box
 * @param {HTMLCanvasElement | null} [picture]
 */
function paintCard(context, groups, { x, y, width, height }, picture) {
  const alpha = context.globalAlpha;
  const isCutOff = groups.includes("cut-off");
  const hasFindings = groups[0] === "failed" || groups[0] === "warned";
  if (picture) {
    context.imageSmoothingEnabled = width < 2 * picture.width;
    context.drawImage(picture, x, y, width, height);
    context.globalAlpha *= isCutOff ? 0.7 : hasFindings ? 0.22 : 0.1;
  }
  context.fillStyle = isCutOff ? stripesOn(themeColour("cut-off")) : themeColour(groups[0]);
  context.fillRect(x, y, width, height);
  context.globalAlpha = alpha;
  if (!hasFindings) return;
  context.strokeStyle = themeColour(groups[0]);
  context.lineWidth = picture ? 3 : 1.5;
  context.strokeRect(x, y, width, height);
}

/** @implements {View} */
class WorldView {
  /** @type {Camera | undefined} */
  camera;
  /** @type {Level | null} Under the pointer, or where the keys have moved to. */
  current = null;
  /** @type {Finding | null} The cause under the pointer. */
  cause = null;
  /** @type {Set<Level>} Those that the filters let through. */
  found = new Set();
  /** @type {Map<Level, HTMLCanvasElement | null>} Null while one is being made. */
  thumbnails = new Map();
  scale = 1;

  /** @param {Level[]} members At least one. */
  constructor(members) {
    const sides = members.map(({ width, height }) => Math.sqrt(width * height));
    this.typical = Math.max(sides.sort((a, b) => a - b)[sides.length >> 1], 8);
    this.layout = layOutWorld(members, this.typical);
    this.bounds = boundsOf(this.layout.values());
    this.links = this.listLinks();
    this.causes = causes
      .filter(({ level }) => this.layout.has(level))
      .map((finding) => ({ finding, point: this.pointIn(finding.level, finding.cell) }));
    this.starts = members.filter((level) => level.isStart && linksOf(level).length > 0);
  }

  /** One for each pair of levels that exits join. */
  listLinks() {
    const links = [];
    const done = new Set();
    for (const from of this.layout.keys()) {
      done.add(from);
      for (const [to, link] of new Map(linksOf(from).map((each) => [each.other, each])))
        if (!done.has(to))
          links.push({
            from,
            to,
            ends: [this.pointIn(from, link.here), this.pointIn(to, link.there)],
          });
    }
    return links;
  }

  /**
   * @param {Level} level
   * @param {Point} [cell] Without one, the middle.
   */
  pointIn(level, cell) {
    const box = lookUp(this.layout, level);
    if (!cell) return centreOf(box);
    return {
      x: box.x + box.width * clamp((cell.x + 0.5) / level.width, 0, 1),
      y: box.y + box.height * clamp((cell.y + 0.5) / level.height, 0, 1),
    };
  }

  /** @returns {[HTMLElement, string][]} */
  legend() {
    const used = new Set(levels.flatMap(groupsOf));
    const box = { x: 1, y: 1, width: 14, height: 14 };
    /** @type {[HTMLElement, string][]} */
    const entries = Object.entries(GROUP_NAMES)
      .filter(([group]) => used.has(group))
      .map(([group, name]) => [swatch((context) => paintCard(context, [group], box)), name]);
    if (this.starts.length) entries.push([iconSwatch(iconFor("spawn")), "start"]);
    if (this.causes.length)
      entries.push([iconSwatch(iconFor("exit not reached")), "cuts levels off"]);
    return entries;
  }

  // ---- The highlight ----

  /** @param {Point | null} point */
  pointAt(point) {
    if (!point) return this.highlight(null);
    const isNear = (/** @type {Point} */ { x, y }) =>
      Math.hypot(x - point.x, y - point.y) * this.scale < 10;
    const cause = this.causes.find((each) => isNear(each.point));
    const under = [...this.layout].find(([, box]) => holds(box, point));
    return this.highlight(cause?.finding.level ?? under?.[0] ?? null, cause?.finding);
  }

  /**
   * Moves to the nearest level that lies that way.
   * @param {Point} direction
   */
  step(direction) {
    if (!this.current) return this.highlight(this.starts[0] ?? [...this.layout.keys()][0]);
    const from = this.pointIn(this.current);
    let [best, least] = [this.current, Infinity];
    for (const [level, box] of this.layout) {
      const [x, y] = [centreOf(box).x - from.x, centreOf(box).y - from.y];
      const ahead = x * direction.x + y * direction.y;
      const distance = ahead + 3 * Math.abs(x * direction.y - y * direction.x);
      if (ahead > 0 && distance < least) [best, least] = [level, distance];
    }
    return this.highlight(best);
  }

  /**
   * @param {Level | null} level
   * @param {Finding | null} cause
   * @returns {Spot | null}
   */
  highlight(level, cause = null) {
    this.current = level && this.layout.has(level) ? level : null;
    this.cause = cause;
    if (!this.current || !level) return null;
    const state = groupsOf(level).map((group) => GROUP_NAMES[group]);
    const lines = [element("p", {}, element("b", {}, level.name), ` ${state.join(", ")}`)];
    for (const { severity, rule, message } of cause ? [cause] : level.findings.slice(0, 3))
      lines.push(element("p", { className: severity }, element("b", {}, rule), ` ${message}`));
    for (const finding of cause ? [] : level.cutOffBy.slice(0, 3))
      lines.push(element("p", {}, `Cut off by ${finding.rule} in ${finding.level.name}`));
    const link = cause ? linkToFinding(cause) : linkToLevel(level);
    return { point: this.pointIn(level), lines, link };
  }

  // ---- Painting ----

  /** @param {Viewport} viewport */
  paint(viewport) {
    this.scale = viewport.camera.scale;
    const { context } = viewport;
    const { cause } = this;
    const typicalSide = this.typical * this.scale;
    const lit = cause ? new Set([cause.level, ...cause.cutsOff.map((i) => levels[i])]) : this.found;
    const visible = [...this.layout]
      .map(([level, box]) => ({ level, box: viewport.boxOnScreen(box) }))
      .filter(({ box }) => overlap(box, viewport.screen));
    for (const { level, box } of visible) {
      const inset = clamp(Math.min(box.width, box.height) / 24, 0.5, 3);
      const [width, height] = [box.width, box.height].map((length) =>
        Math.max(length - 2 * inset, 1),
      );
      const picture = typicalSide < LEAST_PICTURED_LEVEL ? null : this.thumbnail(level, viewport);
      context.globalAlpha = lit.has(level) ? 1 : 0.18;
      paintCard(
        context,
        groupsOf(level),
        { x: box.x + inset, y: box.y + inset, width, height },
        picture,
      );
    }
    this.paintLinks(viewport, lit);
    this.paintMarks(viewport, lit);
    for (const { level, box } of visible) {
      if (!lit.has(level) || (typicalSide < LEAST_NAMED_LEVEL && lit.size > MOST_ALWAYS_NAMED))
        continue;
      const foot = viewport.fromScreen({ x: centreOf(box).x, y: box.y + box.height - 1 });
      viewport.label(level.name, foot, { directions: [ARROWS.ArrowDown], gap: -6, tone: "text" });
    }
  }

  /**
   * @param {Level} level
   * @param {Viewport} viewport
   */
  thumbnail(level, viewport) {
    if (level.drawing && !this.thumbnails.has(level)) {
      this.thumbnails.set(level, null);
      unpackCellKinds(level, level.drawing).then((kinds) => {
        this.thumbnails.set(level, groundImage(level, kinds, THUMBNAIL_SIDE));
        viewport.repaint();
      });
    }
    return this.thumbnails.get(level);
  }

  /**
   * A long link is faint, unless it is the highlighted level's, so that it hides little.
   * @param {Viewport} viewport
   * @param {Set<Level>} lit
   */
  paintLinks(viewport, lit) {
    const { context } = viewport;
    const strength = clamp((this.typical * this.scale) / 50, 0.25, 0.9);
    for (const { from, to, ends } of this.links) {
      const [one, other] = ends.map((end) => viewport.toScreen(end));
      const length = Math.hypot(other.x - one.x, other.y - one.y);
      const isCurrent = from === this.current || to === this.current;
      if (length < 3 && !isCurrent) continue;
      const fading = Math.min(1, 100 / length) * (lit.has(from) && lit.has(to) ? 1 : 0.25);
      context.globalAlpha = isCurrent ? 1 : strength * fading;
      context.strokeStyle = themeColour(isCurrent ? "highlight" : "link");
      context.lineWidth = isCurrent ? 2 : 1.25;
      context.beginPath();
      context.moveTo(one.x, one.y);
      context.lineTo(other.x, other.y);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  /**
   * @param {Viewport} viewport
   * @param {Set<Level>} lit
   */
  paintMarks(viewport, lit) {
    const { context } = viewport;
    if (this.current) {
      const { x, y, width, height } = viewport.boxOnScreen(lookUp(this.layout, this.current));
      context.beginPath();
      context.rect(x, y, width, height);
      strokeHighlight(context);
    }
    for (const level of this.starts) viewport.icon(iconFor("spawn"), this.pointIn(level), 15);
    const shown = this.causes.filter(({ finding }) => lit.has(finding.level));
    for (const { point } of shown) viewport.icon(iconFor("exit not reached"), point, 15);
    const style = { directions: Object.values(ARROWS).reverse(), gap: 10, tone: "error" };
    for (const { finding, point } of shown)
      if (viewport.labels.length < MOST_NAMED_CAUSES)
        viewport.label(`cuts off ${finding.cutsOff.length}`, point, style);
  }
}
