local maps = require "maps"
local measure = require "measure"
local report = require "report"
local reference = require "reference"

if not reference.tcod then return print "\nMixed costs are left out: libtcod is not installed." end

local mixed = maps.mixed { 128, 512 }

local function race(moves, count, theirs, ours, agree)
  return function(map)
    local searcher = reference.tcod(map:grid(), moves)
    local function tcod(q) return theirs(searcher, q[1], q[2], q[3], q[4]) end
    return measure.race(map:sample(count), tcod, ours(map:warm { moves = moves }, map), agree)
  end
end

-- libtcod's Dijkstra prices a diagonal at 1.41.
local function nearly(got, expected) return math.abs(got - expected) <= 0.004 * expected end

report.heading "Mixed costs"
for _, moves in ipairs { 4, 8 } do
  -- Its A* stops as soon as it sees the goal, so its route may not be the cheapest.
  report.speedup(("route, %d moves"):format(moves), "tcod A*", mixed,
    race(moves, 40, reference.tcod_route, measure.route, measure.no_costlier), 10)
  report.speedup(("field, %d moves"):format(moves), "tcod Dijkstra", mixed,
    race(moves, 4, reference.tcod_field, measure.field, nearly), 10)
end
