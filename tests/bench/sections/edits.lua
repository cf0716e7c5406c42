local maps = require "maps"
local measure = require "measure"
local report = require "report"
local reference = require "reference"

-- Before each route, one cell that `pick` chose gets `cost`. With `undo`, it is floor again after.
local function race(pick, cost, undo)
  return function(map)
    local grid, level = map:grid(), map:warm()
    local edit = cost == 0 and level.block or level.open
    local function bfs(q)
      local x, y = q.extra[1], q.extra[2]
      reference.set(grid, x, y, cost)
      local steps = reference.route(grid, q[1], q[2], q[3], q[4])
      if undo then reference.set(grid, x, y, 1) end
      return steps
    end
    local function ours(q)
      local x, y = q.extra[1], q.extra[2]
      edit(level, x, y)
      local route = level:route(q[1], q[2], q[3], q[4])
      if undo then level:restore(x, y) end
      return route and route.cost
    end
    return measure.race(map:sample(400, function() return map[pick](map) end), bfs, ours)
  end
end

report.heading "An edit before every route"
report.speedup("shut a door, route, open it", "BFS", maps.standard(), race("cell", 0, true), 12, 2)
report.speedup("build a wall, route", "BFS", maps.standard(), race("cell", 0), 1, 1)
report.speedup("dig a wall, route", "BFS", maps.standard(), race("wall", 1), 1, 1)
