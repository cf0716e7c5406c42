local t, fixtures = require "harness", require "fixtures"
local make, cells_of = fixtures.level, fixtures.cells_of

t.test("closest stops short, at the cheapest of the nearest cells", function()
  local route = make "...#":route(1, 1, 4, 1, { closest = true })
  t.values("true 1,1 2,1 3,1", route.partial, cells_of(route))
  t.equal(#make ".... .### .#.# .### ....":route(1, 1, 3, 3, { closest = true }), 2)
  t.equal(make "..":route(1, 1, 2, 1, { closest = true }).partial, false)
end)

t.test("within stops beside a solid goal, and is not partial", function()
  local level = make "...#"
  local route = level:route(1, 1, 4, 1, { within = 1 })
  t.values("false 1,1 2,1 3,1", route.partial, cells_of(route))
  t.values("0", level:distance(1, 1, 4, 1, { within = 2 ^ 40 }))
end)

t.test("max_cost is inclusive", function()
  local level = make "......"
  t.values("nil too_far", level:route(1, 1, 6, 1, { max_cost = 4 }))
  t.values("nil too_far", level:distance(1, 1, 2, 1, { max_cost = 0 }))
  t.values("5", level:distance(1, 1, 6, 1, { max_cost = 5 }))
  t.values("true", level:reachable(1, 1, 6, 1, { max_cost = math.huge }))
end)

t.test("blocked does not apply to the query's own ends", function()
  local crowd = { blocked = { { x = 1, y = 1 }, { 2, 1 }, { x = 3, y = 1 }, { 99, 99 } } }
  t.values("4", make "... ...":distance(1, 1, 3, 1, crowd))
  t.values("nil unreachable", make "...":distance(1, 1, 3, 1, crowd))
end)

t.test("avoid goes around if it can, and queues if not", function()
  local crowd = { { 2, 1 } }
  t.values("1 2", make "... ...":step(1, 1, 3, 1, { avoid = crowd }))
  t.values("2 1", make "...":step(1, 1, 3, 1, { avoid = crowd }))
  t.values("12", make "...":distance(1, 1, 3, 1, { avoid = crowd }))
  t.values("5", make "...":distance(1, 1, 3, 1, { avoid = crowd, avoid_cost = 3 }))
  t.values("2", make "...":distance(1, 1, 3, 1, { avoid = crowd, avoid_cost = 0 }))
end)

t.test("actors and options may inherit their fields", function()
  local actor = setmetatable({ "a sword", "a shield" }, { __index = { x = 2, y = 1 } })
  local opts = setmetatable({}, { __index = { blocked = { actor } } })
  t.values("4", make "... ...":distance(1, 1, 3, 1, opts))
end)

t.test("nearest gives an index into the list as it was passed", function()
  local level = make ".......#"
  local function nearest(x, cells)
    local route, index = level:nearest(x, 1, cells)
    return route and #route, index
  end
  t.values("2 2", nearest(5, { { 1, 1 }, { 7, 1 } }))
  t.values("3 1", nearest(4, { { 7, 1 }, { 1, 1 } }))
  t.values("4 3", nearest(5, { { 8, 1 }, { 0, 0 }, { 1, 1 } }))
  t.values("nil unreachable", nearest(5, {}))
end)

t.test("a tower may neither seal the way nor stand on its start", function()
  local level = make ".#. ..."
  local function seals(x, y) return level:would_block({ { x, y } }, { { 1, 1 } }, { { 3, 2 } }) end
  t.values("true true false", seals(2, 2), seals(1, 1), seals(3, 1))
end)

t.test("sight", function()
  local level = make ".#. ..."
  t.values("false true", level:visible(1, 1, 3, 1), level:visible(1, 2, 3, 2))
end)

t.test("an agent has its own body and keys, and follows edits", function()
  local gap, gate = make "..#.. ..... ..#..", make ".R."
  t.values("5 nil unreachable", gap:distance(1, 1, 4, 1), gap:agent { size = 2 }:route(1, 1, 4, 1))
  local warden = gate:agent { keys = { "red" } }
  t.values("false 2", gate:reachable(1, 1, 3, 1), warden:distance(1, 1, 3, 1))
  t.equal(gate:agent { keys = {} }:reachable(1, 1, 3, 1), false)
  local route = warden:route(1, 1, 3, 1)
  t.equal(route:valid(), true)
  gate:block(2, 1)
  t.values("false false", route:valid(), warden:reachable(1, 1, 3, 1))
end)

t.test("links", function()
  local level = make ".#."
  level:link(1, 1, 3, 1, { cost = 7, oneway = true })
  t.values("7 false", level:distance(1, 1, 3, 1), level:reachable(3, 1, 1, 1))
  level:link(1, 1, 3, 1)
  t.values("1 1", level:distance(1, 1, 3, 1), level:distance(3, 1, 1, 1))
  level:unlink(3, 1, 1, 1)
  t.values("false false", level:reachable(1, 1, 3, 1), level:reachable(3, 1, 1, 1))
end)

t.test("a field charges for the cell entered", function()
  local level = make "..~"
  t.values("6 2", level:field { { 3, 1 } }:cost(1, 1), level:field { { 1, 1 } }:cost(3, 1))
end)

t.test("a field follows edits, and moves", function()
  local level = make "... .#. ..."
  local field = level:field { { 3, 1 } }
  t.values("2 2 1", field:cost(1, 1), field:next(1, 1))
  level:block(2, 1)
  t.values("6 1 2", field:cost(1, 1), field:next(1, 1))
  t.values("nil nil nil", field:cost(2, 2), field:cost(0, 0), field:next(3, 1))
  field:move { { 1, 3 } }
  t.equal(cells_of(field:route(1, 1)), "1,1 1,2 1,3")
  field:move {}
  t.values("nil unreachable", field:route(1, 1))
end)

t.test("next waits behind another, and leads out of a new wall", function()
  local level = make ".... ...."
  local field = level:field { { 4, 1 } }
  t.values("nil", field:next(1, 1, { { 2, 1 } }))
  level:block(2, 1)
  t.values("3 1", field:next(2, 1))
end)

t.test("a range holds the cells within its budget", function()
  local range, seen = make "..~. ....":range(1, 1, 3), {}
  for x, y, cost in range:cells() do seen[#seen + 1] = x .. "," .. y .. "=" .. cost end
  t.equal(table.concat(seen, " "), "1,1=0 2,1=1 1,2=1 2,2=2 3,2=3")
  t.equal(cells_of(range:route(2, 1)), "1,1 2,1")
end)

t.test("fields and ranges keep their own copy of the options", function()
  local level, opts = make "... ...", { blocked = { { 2, 1 } } }
  local field, range = level:field({ { 3, 1 } }, opts), level:range(1, 1, math.huge, opts)
  level:distance(1, 1, 3, 1, { blocked = { { 2, 2 } } })
  level:block(3, 2)
  level:restore(3, 2)
  t.values("4 4", field:cost(1, 1), range:cost(3, 1))
end)

t.test("fleeing leads away, after the threat's own field is gone", function()
  local threat = make ".....":field { { 2, 1 } }
  local away = threat:flee()
  threat:close()
  fixtures.collect()
  t.values("4 1", away:next(3, 1))
end)

t.test("a flee field keeps its threat when given avoid", function()
  local level, threat = make ".........", { 4, 1 }
  local away = level:field({ threat }, { avoid = { threat, { 5, 1 } } }):flee()
  t.values("2 1", away:next(3, 1))
  t.values("6 1", away:next(5, 1))
end)

t.finish()
