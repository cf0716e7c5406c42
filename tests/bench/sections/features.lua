-- Each is set against plain BFS between the ends of the same query.
local maps = require "maps"
local measure = require "measure"
local report = require "report"
local reference = require "reference"

local bfs_grids = {}
for _, map in ipairs(maps.standard()) do bfs_grids[map] = map:grid() end

-- `ask(level, query)` is timed, and `extra(map, level, query)` is not.
local function row(name, count, ask, agree, extra)
  report.speedup(name, "BFS", maps.standard(), function(map)
    local level = map:warm()
    local queries = map:sample(count, extra and function(q) return extra(map, level, q) end)
    return measure.race(queries, measure.bfs(map), function(q) return ask(level, q) end, agree)
  end)
end

local function route_with(options)
  return function(level, q)
    local route = level:route(q[1], q[2], q[3], q[4], options)
    return route and route.cost
  end
end

local function goals(map, _, q)
  local grid, cells = bfs_grids[map], { { q[3], q[4] }, table.unpack(map:cells(7)) }
  reference.flood(grid, q[1], q[2])
  cells.least = math.huge
  for _, cell in ipairs(cells) do
    cells.least = math.min(cells.least, reference.flooded(grid, cell[1], cell[2]) or math.huge)
  end
  return cells
end

local function new_wall(map, _, q)
  local wall = map:cell(function(x, y) return x ~= q[1] and x ~= q[3] and map:tile(x, y) == "." end)
  return { wall, blocks = not reference.route(bfs_grids[map], q[1], q[2], q[3], q[4], { wall }) }
end

local function field_of(_, level, q) return level:field { { q[3], q[4] } } end

local function route_of(_, level, q) return level:route(q[1], q[2], q[3], q[4]) end

local CLOSEST = { closest = true }

report.heading "Other queries"
row("nearest of 8", 60, function(level, q) return level:nearest(q[1], q[2], q.extra).cost end,
  function(cost, _, q) return cost == q.extra.least end, goals)
row("within = 5", 100, route_with { within = 5 }, measure.no_costlier)
row("max_cost = 100", 100, route_with { max_cost = 100 },
  function(cost, steps) return cost == (steps <= 100 and steps or nil) end)
row("closest, to a wall", 100,
  function(level, q) return level:route(q[1], q[2], q.extra[1], q.extra[2], CLOSEST).partial end,
  function(partial) return partial end, function(map) return map:wall() end)
row("would_block", 100,
  function(level, q) return level:would_block(q.extra, { { q[1], q[2] } }, { { q[3], q[4] } }) end,
  function(blocks, _, q) return blocks == q.extra.blocks end, new_wall)
row("visible", 200, function(level, q) return level:visible(q[1], q[2], q[3], q[4]) end,
  function(seen, steps, q)
    return not seen or steps == math.abs(q[1] - q[3]) + math.abs(q[2] - q[4])
  end)
row("route:smooth", 100, function(_, q) return #q.extra:smooth(0.3) - 1 end, measure.no_costlier,
  route_of)
row("route:valid", 100, function(_, q) return q.extra:valid() end,
  function(valid) return valid end, route_of)
row("range of 12", 200,
  function(level, q) return level:range(q[1], q[2], 12):cost(q[3], q[4]) end,
  function(cost, steps) return cost == (steps <= 12 and steps or nil) end)
row("field:flee", 12, function(_, q) return q.extra:flee():cost(q[1], q[2]) end,
  function(cost) return cost < 0 end, field_of)
row("clone, and edit the copy", 12, function(level, q)
  local copy <close> = level:clone()
  copy:block(q[1], q[2])
  return copy:walkable(q[1], q[2]) == level:walkable(q[1], q[2])
end, function(same) return not same end)
