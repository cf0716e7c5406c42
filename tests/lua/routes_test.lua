local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"
local make, cells_of, points = fixtures.level, fixtures.cells_of, fixtures.points

t.test("the classic maze, from a table of numbers", function()
  local rows = {}
  for line in t.read("levels/maze-10x10.txt"):gmatch "[^\n]+" do
    local row = {}
    for id in line:gmatch "%d+" do row[#row + 1] = tonumber(id) end
    if #row == 10 and not line:find "^//" then rows[#rows + 1] = row end
  end
  local route = pathfind.new(rows):route(2, 2, 9, 9)
  t.values("14 14 false 9 9", #route, route.cost, route.partial, route:at(14))
end)

t.test("x runs along a row", function()
  local level = make "..#.. ....."
  t.values("5 2 5", level.width, level.height, level:distance(1, 1, 5, 2))
  t.values("nil out_of_bounds", level:route(1, 1, 2, 5))
end)

t.test("every query gives the first reason that applies", function()
  local level = make ".#."
  for _, query in ipairs { level.route, level.distance, level.step } do
    t.values("nil out_of_bounds", query(level, 2, 1, 4, 1))
    t.values("nil start_blocked", query(level, 2, 1, 2, 1))
    t.values("nil goal_blocked", query(level, 1, 1, 2, 1))
    t.values("nil unreachable", query(level, 1, 1, 3, 1))
  end
  t.values("false", level:reachable(1, 1, 3, 1))
end)

t.test("huge coordinates do not wrap onto the level", function()
  local level = make ".."
  local huge = { 2 ^ 32 + 1, 1 - 2 ^ 32, 2 ^ 31, -2 ^ 31, 2 ^ 53, math.maxinteger, math.mininteger }
  for _, far in ipairs(huge) do
    t.values("nil out_of_bounds", level:route(far, 1, 1, 1))
    t.values("nil out_of_bounds", level:route(1, 1, 1, far, { closest = true }))
    t.values("nil out_of_bounds", level:nearest(1, 1, { { far, 1 } }))
    t.values("nil out_of_bounds", level:get(far, 1))
    t.values("nil out_of_bounds", level:to_pixel(1, far))
    t.values("false nil", level:walkable(1, far), level:field { { 1, 1 } }:cost(far, 1))
    t.values("nil", level:route(1, 1, 2, 1):at(far))
  end
end)

t.test("a route to where one stands has no steps", function()
  local level = make ".."
  local route = level:route(1, 1, 1, 1)
  t.values("0 0 1 1", #route, route.cost, route:at(0))
  t.values("1,1 1,1 1 1", cells_of(route), points(route:waypoints()), level:step(1, 1, 1, 1))
end)

t.test("corners", function()
  local function cost(picture, corners)
    return make(picture, { moves = 8, corners = corners }):distance(1, 1, 2, 2)
  end
  t.values("2 1.414", cost(".# ..", "never"), (cost(".# ..", "one")))
  t.values("1.414 nil unreachable", cost(".# #.", "both"), cost(".# #.", "one"))
end)

t.test("cheap diagonals leave a straight route straight", function()
  local level = make("..... ..... .....", { moves = 8, diagonal_cost = 1 })
  t.equal(cells_of(level:route(1, 2, 5, 2)), "1,2 2,2 3,2 4,2 5,2")
end)

t.test("costly ground is walked around", function()
  t.values("4", make ".~. ...":distance(1, 1, 3, 1))
end)

t.test("hexagons", function()
  local level = make(".. ..", { moves = 6, stagger = "odd-r" })
  t.values("1 2", level:distance(2, 1, 1, 2), level:distance(1, 1, 2, 2))
end)

t.test("one-way tiles and portals", function()
  local slope = make ".>."
  t.values("2 false", slope:distance(1, 1, 3, 1), slope:reachable(3, 1, 1, 1))
  t.equal(cells_of(make "T.........T":route(2, 1, 11, 1)), "2,1 1,1 11,1")
end)

t.test("a route's cells, in each form", function()
  local route = make "... ##. ##.":route(1, 1, 3, 3)
  local seen = {}
  for i, x, y in route:steps() do seen[i] = { x = x, y = y } end
  t.equal(points(seen), "2,1 3,1 3,2 3,3")
  t.equal(cells_of(route), "1,1 2,1 3,1 3,2 3,3")
  t.equal(points(route:waypoints()), "1,1 3,1 3,3")
  t.values("nil nil nil", route:at(-1), route:at(5), route.unknown)
  t.equal(points(make "..... ..... .....":route(1, 1, 5, 3):smooth(0.25)), "1,1 5,3")
end)

t.test("a route knows whether it can still be walked", function()
  local level = make "... .#. ..."
  local route = level:route(1, 1, 3, 1)
  level:set(2, 1, "#")
  t.values("6 false true", level:distance(1, 1, 3, 1), route:valid(), route:valid(2))
  level:set(2, 1, ".")
  t.values("2 true", level:distance(1, 1, 3, 1), route:valid())
end)

t.test("a wall dug out after prepare is used", function()
  local level = make ".#. .#. .#. .#. ..."
  level:prepare()
  t.values("10", level:distance(1, 1, 3, 1))
  level:open(2, 1)
  t.values("2", level:distance(1, 1, 3, 1))
end)

t.test("a warm level gives the cells that a new one does", function()
  math.randomseed(11)
  local rows = fixtures.random_rows(90, 60, 0.15)
  for moves = 4, 8, 4 do
    local opts = { config = { movement = { moves = moves } } }
    local warm = pathfind.new(rows, opts)
    warm:prepare()
    for _ = 1, 40 do
      local x1, y1, x2, y2 = math.random(90), math.random(60), math.random(90), math.random(60)
      local cold = pathfind.new(rows, opts)
      t.equal(cells_of(warm:route(x1, y1, x2, y2)), cells_of(cold:route(x1, y1, x2, y2)))
    end
  end
end)

t.test("with origin = 0, every cell in and out counts from 0", function()
  local level = make("S.# ..E", { origin = 0 })
  t.equal(level:spawns(), { { x = 0, y = 0, name = "" } })
  t.equal(cells_of(level:route(0, 0, 2, 1, { blocked = { { 1, 0 } } })), "0,0 0,1 1,1 2,1")
  t.values("# nil out_of_bounds", level:get(2, 0), level:route(0, 0, 3, 1))
  t.values("2 1", level:agent {}:field(level:exits()):next(1, 1))
  t.values("0 0 0", level:range(0, 0, 0):cells()())
  t.values("0 0", level:to_cell(level:to_pixel(0, 0)))
  level:block(1, 1)
  local _, findings = level:validate()
  t.values("2 1 1", findings[1].x, findings[1].y, #findings[1].fix)
end)

-- How near the line through `corners` comes to a cell's centre, along the farther axis.
local function clearance(corners, x, y)
  local least = math.huge
  for i = 2, #corners do
    local from, to = corners[i - 1], corners[i]
    for share = 0, 1, 1 / 64 do
      local dx, dy = from.x + (to.x - from.x) * share - x, from.y + (to.y - from.y) * share - y
      least = math.min(least, math.max(math.abs(dx), math.abs(dy)))
    end
  end
  return least
end

t.test("smoothing keeps clear of the cells that the query was given, as they were then", function()
  local level = make "....... ....... ......."
  local queries = {
    function(opts) return level:route(1, 2, 7, 2, opts) end,
    function(opts) return level:agent { moves = 8 }:route(1, 2, 7, 2, opts) end,
    function(opts) return level:nearest(1, 2, { { 7, 2 } }, opts) end,
    function(opts) return level:range(1, 2, 99, opts):route(7, 2) end,
    function(opts)
      local field = level:field({ { 7, 2 } }, opts)
      local route = field:route(1, 2)
      field:close()
      return route
    end,
  }
  for _, query in ipairs(queries) do
    for _, option in ipairs { "blocked", "avoid" } do
      local monster = { x = 4, y = 2 }
      local route = query { [option] = { { 99, 2 }, monster } }
      monster.y = 99
      t.equal(#query { [option] = { monster } }:smooth(), 2)
      t.equal(clearance(route:smooth(0.3), 4, 2) >= 0.5, true)
    end
  end
end)

t.test("smoothing still takes the shortcuts that the obstacles leave", function()
  local route = make "..... ..... .....":route(1, 1, 5, 3, { blocked = { { 5, 1 } } })
  t.equal(points(route:smooth()), "1,1 5,3")
end)

t.test("a route may cost more than 2^33", function()
  local WIDTH, HEIGHT = 30000, 9
  local rows, avoid = {}, {}
  for y = 1, HEIGHT do
    local gap = y % 4 == 2 and ("#"):rep(WIDTH - 1) .. "." or "." .. ("#"):rep(WIDTH - 1)
    rows[y] = y % 2 == 1 and ("."):rep(WIDTH) or gap
    for x = 1, y % 2 * WIDTH do avoid[#avoid + 1] = { x, y } end
  end
  local level, opts = pathfind.new(rows), { avoid = avoid, avoid_cost = 65535 }
  local cost = (#avoid - 1) * 65536 + 4
  t.equal(cost > 2 ^ 33, true)
  t.equal(level:distance(1, 1, WIDTH, HEIGHT, opts), cost)
  t.equal(level:field({ { WIDTH, HEIGHT } }, opts):cost(1, 1), cost)
end)

t.finish()
