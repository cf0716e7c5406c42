-- Calls whose time must follow what they are asked, and not the size of the map or of its costs.
local maps = require "maps"
local measure = require "measure"
local pathfind = require "pathfind"
local report = require "report"
local settings = require "settings"

local function any() return true end

report.heading "What a call's time depends on"

local ADJACENT = { within = 1 }
for _, moves in ipairs { 4, 8 } do
  report.cost(("within = 1, %d moves"):format(moves), "x route", maps.standard(), function(map)
    local plain, near = map:warm { moves = moves }, map:warm { moves = moves }
    return measure.overhead(map:sample(400), measure.route(plain),
      function(q) return near:route(q[1], q[2], q[3], q[4], ADJACENT).cost end,
      function(cost, whole) return cost <= whole - 1 + 1e-9 end)
  end, 2)
end

report.cost("a far edit, then field:next", "BFS floods", maps.standard(), function(map)
  local level, first = map:warm(), map.queries[1]
  local field = level:field { { first[3], first[4] } }
  for _ in field:cells() do end
  local queries = map:sample(100, function() return map:cell() end)
  return measure.overhead(queries, measure.bfs_flood(map), function(q)
    level:block(q.extra[1], q.extra[2])
    field:next(q[1], q[2])
    level:restore(q.extra[1], q.extra[2])
    return field:next(q[1], q[2])
  end, any)
end)

-- A map of rooms with one more in its corner, 10 cells a side, whose door is at 11,5.
local function with_closet(map)
  local rows = table.move(map.rows, 1, map.height, 1, {})
  for y = 1, 12 do
    local start = y == 11 and ("#"):rep(11) .. "." or ("."):rep(10) .. (y < 11 and "#." or "..")
    rows[y] = start .. rows[y]:sub(13)
  end
  return maps.from_rows(map.name, rows, map.queries)
end

-- How much longer `ask(level, query)` takes on a map of 16 times the cells.
local function growth(ask, agree)
  return function(map)
    local function asker(times)
      local level = with_closet(map:repeated(times)):warm()
      return function(q) return ask(level, q) end
    end
    return measure.overhead(map:sample(400), asker(1), asker(settings.smoke and 2 or 4), agree)
  end
end

local rooms, CLOSEST = maps.squares({ 256 }, { "rooms" }), { closest = true }
report.cost("toggle a door, reachable, 1024x1024", "x 256x256", rooms, growth(function(level)
  level:open(11, 5)
  local when_open = level:reachable(1, 1, 12, 12)
  level:block(11, 5)
  return when_open and not level:reachable(1, 1, 12, 12)
end, function(right) return right end), "same")
report.cost("closest from a shut room, 1024x1024", "x 256x256", rooms, growth(function(level, q)
  return level:route(1, 1, q[3], q[4], CLOSEST).cost
end), "same")

-- Cells that only links join, in a chain.
local function chain(count, cost)
  local level = assert(pathfind.new { (".#"):rep(count) })
  for x = 1, 2 * count - 3, 2 do
    level:link(x, 1, x + 2, 1, { cost = cost })
    level:reachable(x, 1, x, 1, { max_cost = 1 })
  end
  return level
end

local function flood_chain(count, cost)
  local field = chain(count, cost):field {}
  return measure.once(function()
    for _ = 1, 10 do
      field:move { { 1, 1 } }
      assert(field:cost(2 * count - 1, 1) == (count - 1) * cost)
    end
  end) / 10
end

local links = { { name = "chain", count = settings.count(2000) } }
report.cost("a field over links of cost 65,535", "x cost 1", links, function(case)
  local seconds = flood_chain(case.count, 65535)
  return seconds / flood_chain(case.count, 1), seconds
end, "same")
report.cost("a link and a query, among 16,000 links", "x 2,000", links, function(case)
  local seconds = measure.once(chain, 8 * case.count, 1) / (8 * case.count)
  return seconds / (measure.once(chain, case.count, 1) / case.count), seconds
end, "same")
