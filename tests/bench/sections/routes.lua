local maps = require "maps"
local measure = require "measure"
local report = require "report"
local reference = require "reference"

local QUERIES, CROWD = 400, 50

local function row(name, ask, agree, ...)
  report.speedup(name, "BFS", maps.standard(), function(map)
    return measure.race(map:sample(QUERIES), measure.bfs(map), ask(map), agree)
  end, ...)
end

local function routes(state, moves)
  return function(map) return measure.route(map[state](map, { moves = moves })) end
end

local function query(method)
  return function(map)
    local level = map:warm()
    return function(q) return level[method](level, q[1], q[2], q[3], q[4]) end
  end
end

local function walks(map)
  local level = map:warm()
  return function(q)
    local length
    for i in level:route(q[1], q[2], q[3], q[4]):steps() do length = i end
    return length
  end
end

local function crowded(map, option)
  return map:sample(QUERIES // 2, function() return { [option] = map:cells(CROWD) } end)
end

-- The map with a wall down its middle, and the queries that would cross it.
local function divided(map)
  local columns, rows, queries = {}, {}, {}
  for i, q in ipairs(map.queries) do columns[i] = (q[1] + q[3]) // 2 end
  table.sort(columns)
  local middle = columns[#columns // 2]
  for y, line in ipairs(map.rows) do rows[y] = maps.put(line, middle, "#") end
  for _, q in ipairs(map.queries) do
    if (q[1] - middle) * (q[3] - middle) < 0 then queries[#queries + 1] = q end
  end
  return maps.from_rows(map.name, rows, queries)
end

report.heading "Routes through Lua"
row("route, 4 moves", routes("warm", 4), measure.equal, 20, 3)
row("route, 8 moves", routes("warm", 8), measure.octile, 20, 1)
row("route, 4 moves, no prepare", routes("cold", 4), measure.equal, 8, 1)
row("route, 8 moves, no prepare", routes("cold", 8), measure.octile)
row("route, and a Lua loop over its steps", walks)
row("distance", query "distance")
row("step", query "step", function(x, _, q) return math.abs(x - q[1]) <= 1 end)
row("reachable", query "reachable", function(reachable) return reachable end)

report.speedup("route, 50 blocked cells", "BFS", maps.standard(), function(map)
  local grid = map:grid()
  local function bfs(q) return reference.route(grid, q[1], q[2], q[3], q[4], q.extra.blocked) end
  return measure.race(crowded(map, "blocked"), bfs, measure.route(map:warm()))
end, 3)

report.speedup("route, 50 avoided cells", "BFS", maps.standard(), function(map)
  return measure.race(crowded(map, "avoid"), measure.bfs(map), measure.route(map:warm()),
    function(cost, steps) return cost >= steps and cost <= steps + 10 * CROWD end)
end, 3)

report.speedup("route to an unreachable goal", "BFS", maps.standard(), function(whole)
  local map = divided(whole)
  return measure.race(map:sample(QUERIES), measure.bfs(map), measure.route(map:warm()))
end)

report.speedup("field:move", "BFS flood", maps.standard(), function(map)
  return measure.race(map:sample(40), measure.bfs_flood(map), measure.field(map:warm(), map))
end, 4, 1)
