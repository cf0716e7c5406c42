-- Fields of view, routes that end in sight of their goal, and fences.
local maps = require "maps"
local measure = require "measure"
local reference = require "reference"
local report = require "report"
local settings = require "settings"

local TURNS = 4

local function mover_of(view)
  return function(q) view:move(q[1], q[2]) end
end

-- libtcod leaves out the cells at exactly its radius, and rounds its slopes.
local function assert_like_libtcod(level, grid, queries, radius)
  local view, theirs, ours = level:fov(1, 1, radius - 1e-3), 0, 0
  for _, q in ipairs(queries) do
    theirs = theirs + select(2, reference.tcod_fov(grid, q[1], q[2], radius))
    view:move(q[1], q[2])
    for _ in view:cells() do ours = ours + 1 end
  end
  assert(math.abs(ours / theirs - 1) < 0.06, ours .. " cells, not " .. theirs)
end

local function against_libtcod(radius)
  return function(map)
    local level, grid, queries = map:cold(), map:grid(), map:sample(2000)
    assert_like_libtcod(level, grid, queries, radius)
    local view, theirs, ours = level:fov(1, 1, radius), 0, 0
    for _ = 1, TURNS do
      for _, q in ipairs(queries) do
        theirs = theirs + reference.tcod_fov(grid, q[1], q[2], radius)
      end
      ours = ours + measure.once(function()
        for i = 1, #queries do view:move(queries[i][1], queries[i][2]) end
      end)
    end
    return theirs / ours, ours / TURNS / #queries
  end
end

report.heading "Sight and fences"
local sights = maps.squares({ 256 }, { "rooms", "caves", "maze", "scatter", "country" })
for _, radius in ipairs(reference.tcod and { 8, 40 } or {}) do
  report.speedup(("view:move, radius %d"):format(radius), "tcod from C", sights,
    against_libtcod(radius), 2, 2)
end
local nearby = maps.squares({ 64 }, { "rooms", "scatter" })
report.cost("view:move, radius 8, 2048x2048", "x 64x64", nearby, function(map)
  local small, large = map:cold(), map:repeated(settings.smoke and 2 or 32):cold()
  return measure.overhead(map:sample(2000), mover_of(small:fov(1, 1, 8)),
    mover_of(large:fov(1, 1, 8)))
end, "same")

local NEAR, IN_SIGHT = { within = 6 }, { within = 6, sight = true }
report.cost("within = 6 and sight", "x within = 6", sights, function(map)
  local level = map:warm()
  return measure.overhead(map:sample(400),
    function(q) return level:route(q[1], q[2], q[3], q[4], NEAR).cost end,
    function(q) return level:route(q[1], q[2], q[3], q[4], IN_SIGHT).cost end,
    function(cost, nearer) return cost >= nearer end)
end)

-- A level with some fences, or as many solid cells, that cut nothing off.
local function cluttered(map, movement, count, with_pillars)
  local level = map:cold(movement)
  math.randomseed(1)
  for _, cell in ipairs(map:cells(count)) do
    local x, y, across = cell[1], cell[2], math.random(0, 1)
    local x2, y2 = x + across, y + 1 - across
    if with_pillars then
      local beside = level:neighbours(x, y)
      if not level:would_block({ cell }, beside, { beside[1] }) then level:block(x, y) end
    elseif level:walkable(x2, y2) then
      level:fence(x, y, x2, y2)
      if not level:reachable(x, y, x2, y2) then level:unfence(x, y, x2, y2) end
    end
  end
  level:prepare()
  return level
end

local function no_cheaper(cost, open) return cost >= open - 1e-6 end

local terrain, plain = maps.mixed { 256 }, maps.squares { 256 }
for _, moves in ipairs { 4, 8 } do
  local movement = { moves = moves }
  local function row(query, ground, count, limit)
    local name = ("%s, %s, %d fences, %d moves"):format(query,
      ground == plain and "plain" or "terrain", count, moves)
    report.cost(name, "x none", ground, function(map)
      local asker, fenced = measure[query], cluttered(map, movement, settings.count(count))
      return measure.overhead(map:sample(query == "route" and 800 or 40),
        asker(map:warm(movement), map), asker(fenced, map), no_cheaper)
    end, limit)
  end
  row("route", terrain, 650, 1.5)
  row("field", terrain, 650, 1.5)
  row("field", plain, 650, 1.5)
  row("route", plain, 20, 1.5)
  -- Jump point search slows with every corner on the map, whether a wall's or a fence's.
  row("route", plain, 650)
  report.cost("  the same", "x 650 pillars", plain, function(map)
    local count = settings.count(650)
    return measure.overhead(map:sample(800), measure.route(cluttered(map, movement, count, true)),
      measure.route(cluttered(map, movement, count)), function(cost) return cost end)
  end)
end
