-- Goals with costs, zones of control and worlds that wrap.
local pathfind, t = require "pathfind", require "harness"

local function level_of(rows, movement)
  return assert(pathfind.new(rows, { config = { movement = movement } }))
end

local function listed(cells)
  local words = {}
  for i, cell in ipairs(cells) do words[i] = cell.x .. "," .. cell.y end
  return table.concat(words, " ")
end

local function count(field)
  local total = 0
  for _ in field:cells() do total = total + 1 end
  return total
end

local ends = { { 1, 1 }, { 7, 1 } }

t.test("a goal's cost is in a field's costs, and not in a route's", function()
  local level = level_of { "......." }
  local field = level:field(ends, { costs = { 2, -3 } })
  t.values("1 3 1", field:cost(3, 1), field:next(2, 1))
  t.equal(field:route(2, 1).cost, 5)
  t.equal(field:next(1, 1), nil)
  local route, chosen = level:nearest(2, 1, ends, { costs = { 2, -3 } })
  t.values("5 2", route.cost, chosen)
end)

t.test("a goal that is worth less than the walk to another is walked over", function()
  local field = level_of { "......." }:field(ends, { costs = { 0, -9 } })
  t.values("-3 2 1", field:cost(1, 1), field:next(1, 1))
end)

t.test("moving a field replaces its costs", function()
  local field = level_of { "......." }:field(ends, { costs = { 5, 0 } })
  field:move(ends, { 0, 5 })
  t.equal(field:cost(7, 1), 5)
  field:move(ends)
  t.equal(field:cost(7, 1), 0)
end)

t.test("fractions come back exactly, with diagonals too", function()
  for _, moves in ipairs { 4, 8 } do
    local level = level_of({ ".......", "......." }, { moves = moves })
    local field = level:field(ends, { costs = { 0.1, -0.25 }, max_cost = 2.1 })
    t.equal(field:cost(3, 1), 2.1)
    t.equal(field:cost(6, 2), level:distance(6, 2, 7, 1) - 0.25)
    t.equal(field:cost(4, 1), nil)
    t.equal(select(2, level:nearest(4, 1, ends, { costs = { 0.000002, 0.000001 } })), 2)
  end
end)

t.test("max_cost limits the walk plus the goal's cost", function()
  local level = level_of { "......." }
  t.values("nil too_far", level:nearest(3, 1, ends, { costs = { 2, 0 }, max_cost = 3 }))
  t.equal(level:nearest(3, 1, ends, { costs = { 2, -1 }, max_cost = 3 }).cost, 4)
end)

t.test("bad costs are refused", function()
  local level = level_of { "......." }
  local field = level:field(ends)
  t.raises("costs must have a number for each cell: 2, not 1", field.move, field, ends, { 1 })
  t.raises("costs must be a list of numbers", level.field, level, ends, { costs = 3 })
  for _, bad in ipairs { "1", 0 / 0, math.huge, -2e9 } do
    t.raises("costs[2] must be a number from", level.field, level, ends, { costs = { 0, bad } })
  end
  t.raises("unknown option 'costs'", level.route, level, 1, 1, 2, 1, { costs = { 0 } })
  t.raises("unknown option 'stop'", level.field, level, ends, { stop = ends })
end)

t.test("a move ends in a zone of control, unless it began there", function()
  local level = level_of { "......", "......" }
  local zone = { { 3, 1 }, { 3, 2 } }
  t.equal(count(level:range(1, 1, 9, { stop = zone })), 6)
  t.equal(count(level:range(3, 1, 9, { stop = zone })), 12)
  level:link(3, 1, 6, 1)
  t.equal(level:range(1, 1, 9, { stop = zone }):cost(6, 1), nil)
end)

t.test("a route goes round a zone of control, smoothed too", function()
  local level = level_of { ".....", ".....", "....." }
  local route = level:range(1, 2, 9, { stop = { { 3, 2 } } }):route(5, 2)
  t.equal(route.cost, 6)
  assert(#route:smooth() > 2)
end)

t.test("a route crosses the edge, and keeps both ends of that step", function()
  local level = level_of({ "........" }, { wrap = "x" })
  local route = level:route(2, 1, 7, 1)
  t.equal(listed(route:totable()), "2,1 1,1 8,1 7,1")
  t.equal(listed(route:smooth()), "2,1 1,1 8,1 7,1")
  level:block(8, 1)
  t.values("false 5", route:valid(), level:distance(2, 1, 7, 1))
  t.values("nil out_of_bounds", level:route(2, 1, 9, 1))
end)

t.test("only the edges that are named join", function()
  local rows = { "...", "...", "..." }
  for wrap, cost in pairs { none = 4, x = 3, y = 3, xy = 2 } do
    t.equal(level_of(rows, { wrap = wrap }):distance(1, 1, 3, 3), cost)
  end
end)

t.test("within, regions and big bodies reach across the edge", function()
  local level = level_of({ ".##..#.", ".##..#." }, { wrap = "x" })
  t.equal(level:region(1, 1), level:region(7, 2))
  t.equal(#level:route(7, 1, 2, 1, { within = 2 }), 0)
  t.values("true false", level:agent { size = 2 }:walkable(7, 1),
    level:agent { size = 2, wrap = "none" }:walkable(7, 1))
end)

t.test("a line of hexagons stays straight across the edge", function()
  local rows = {}
  for y = 1, 9 do rows[y] = ("."):rep(30) end
  local level = level_of(rows, { moves = 6, wrap = "x" })
  local across, inside = level:route(26, 1, 6, 9), level:route(6, 1, 16, 9)
  for i, x, y in inside:steps() do t.values((x + 19) % 30 + 1 .. " " .. y, across:at(i)) end
end)

t.test("an odd number of staggered rows cannot wrap", function()
  local config = { movement = { moves = 6, wrap = "y" } }
  local level, why = pathfind.new({ "..", "..", ".." }, { config = config })
  t.equal(level, nil)
  t.contains(why, "its 3 staggered rows cannot wrap in y")
end)

t.test("the validator crosses the edge, and joins an exit that lies on it", function()
  t.values("true", (level_of({ "S#E" }, { wrap = "x" }):validate()))
  t.equal(#level_of({ "E.S.E" }, { wrap = "x" }):exits(), 1)
  local _, findings = level_of({ "S##E#" }, { wrap = "x" }):validate()
  t.equal(listed(findings[1].fix), "5,1")
end)

t.test("a field's next step crosses the edge, unless someone stands there", function()
  local level = level_of({ ".....", "....." }, { moves = 8, wrap = "x" })
  local field = level:field { { 5, 2 } }
  t.values("5 2", field:next(1, 1))
  t.values("1 2", field:next(1, 1, { { 5, 1 } }))
  level:block(1, 2)
  t.values("5 2", field:next(1, 2))
end)

t.finish()
