-- Plain BFS knows none of these rules, so it gives a scale and, at best, a bound on the cost.
local maps = require "maps"
local measure = require "measure"
local report = require "report"

local function moving(movement)
  return function(map) return map:warm(movement) end
end

local function linked(oneway)
  return function(map)
    local level = map:cold()
    for _, q in ipairs { table.unpack(map.queries, #map.queries - 7) } do
      level:link(q[1], q[2], q[3], q[4], { oneway = oneway })
    end
    level:prepare()
    return level
  end
end

local function with_arrows(map)
  local level = map:cold()
  math.randomseed(1)
  for _, cell in ipairs(map:cells(8)) do level:set(cell[1], cell[2], ">") end
  level:prepare()
  return level
end

local function no_cheaper(got, steps) return not got or got >= steps end

local function agent(rules)
  return function(map)
    local mover = map:cold():agent(rules)
    mover:prepare()
    return mover
  end
end

local RULES = {
  { "8 moves, corners = one", moving { moves = 8, corners = "one" } },
  { "8 moves, corners = both", moving { moves = 8, corners = "both" } },
  { "8 moves, diagonal_cost = 1", moving { moves = 8, diagonal_cost = 1 } },
  { "hexagons", moving { moves = 6 } },
  { "a 4x4 body, 8 moves", agent { size = 4, moves = 8 }, function() return true end },
  { "8 links", linked(false) },
  { "8 one-way links", linked(true) },
  { "8 one-way tiles", with_arrows, no_cheaper },
  { "an agent with 8 moves", agent { moves = 8 } },
  { "a 2x2 body", agent { size = 2 }, no_cheaper },
}

report.heading "Other rules"
for _, rule in ipairs(RULES) do
  local name, make, agree = rule[1], rule[2], rule[3] or measure.no_costlier
  local movers = {}
  report.speedup("route, " .. name, "BFS", maps.standard(), function(map)
    movers[map] = make(map)
    return measure.race(map:sample(200), measure.bfs(map), measure.route(movers[map]), agree)
  end)
  report.speedup("field, " .. name, "BFS flood", maps.standard(), function(map)
    return measure.race(map:sample(12), measure.bfs_flood(map), measure.field(movers[map], map),
      agree)
  end)
end
