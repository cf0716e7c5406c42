-- Fields of view, routes that end in sight of their goal, and fences.
local maps = require "maps"
local measure = require "measure"
local reference = require "reference"
local report = require "report"
local settings = require "settings"

local function mover_of(view)
  return function(q) view:move(q[1], q[2]) end
end

-- libtcod leaves out the cells at exactly its radius, and rounds its slopes.
local function against_libtcod(radius)
  return function(map)
    local level, grid, queries = map:cold(), map:grid(), map:sample(2000)
    local smaller, their_seconds, their_cells, our_cells = level:fov(1, 1, radius - 1e-3), 0, 0, 0
    for _, q in ipairs(queries) do
      local seconds, cells = reference.tcod_fov(grid, q[1], q[2], radius)
      their_seconds, their_cells = their_seconds + seconds, their_cells + cells
      smaller:move(q[1], q[2])
      for _ in smaller:cells() do our_cells = our_cells + 1 end
    end
    assert(math.abs(our_cells / their_cells - 1) < 0.06, our_cells .. " cells, not " .. their_cells)
    local seconds = measure.time(queries, mover_of(level:fov(1, 1, radius)))
    return their_seconds / #queries / seconds, seconds
  end
end

report.heading "Sight and fences"
local sights = maps.squares({ 256 }, { "rooms", "caves", "maze", "scatter", "country" })
for _, radius in ipairs(reference.tcod and { 8, 40 } or {}) do
  report.speedup(("view:move, radius %d"):format(radius), "tcod from C", sights,
    against_libtcod(radius), 2, 2)
end
report.cost("view:move, radius 8, 2048x2048", "x 64x64", maps.squares({ 64 }, { "rooms", "scatter" }),
  function(map)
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

-- One cell in a hundred has a fence on a side, but none is cut off by them.
local function fenced(map, movement)
  local level = map:cold(movement)
  math.randomseed(1)
  for _, cell in ipairs(map:cells(map.width * map.height // 100)) do
    local x, y, across = cell[1], cell[2], math.random(0, 1)
    if level:walkable(x + across, y + 1 - across) then
      level:fence(x, y, x + across, y + 1 - across)
      if not level:reachable(x, y, x + across, y + 1 - across) then
        level:unfence(x, y, x + across, y + 1 - across)
      end
    end
  end
  level:prepare()
  return level
end

local GROUNDS = { { "terrain", maps.mixed { 256 } }, { "plain floor", maps.squares { 256 } } }
for _, ground in ipairs(GROUNDS) do
  for _, moves in ipairs { 4, 8 } do
    local function row(name, count, asker)
      report.cost(("fences, %s, %s, %d moves"):format(name, ground[1], moves), "x none", ground[2],
        function(map)
          local movement = { moves = moves }
          return measure.overhead(map:sample(count), asker(map:warm(movement), map),
            asker(fenced(map, movement), map), function(cost, open) return cost >= open - 1e-6 end)
        end, 1.5)
    end
    row("route", 800, measure.route)
    row("field", 40, measure.field)
  end
end
