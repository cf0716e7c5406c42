-- Views, views and ranges as lists of cells, regions, neighbours and fences.
local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"

local function listed(view)
  local cells = {}
  for x, y in view:cells() do cells[#cells + 1] = x .. "," .. y end
  return table.concat(cells, " ")
end

t.test("a view sees walls, and not past them", function()
  local view = fixtures.level "..#.. ..#..":fov(1, 1, math.huge)
  t.equal(listed(view), "1,1 2,1 3,1 1,2 2,2 3,2")
  t.values("true false false", view:sees(3, 2), view:sees(4, 1), view:sees(0, 1))
  view:move(5, 2)
  t.equal(listed(view), "3,1 4,1 5,1 3,2 4,2 5,2")
  view:move(9, 9)
  t.equal(listed(view), "")
end)

t.test("a radius is measured between centres", function()
  local level = fixtures.level "... ... ..."
  t.equal(listed(level:fov(2, 2, 0)), "2,2")
  t.equal(listed(level:fov(2, 2, 1)), "2,1 1,2 2,2 3,2 2,3")
  t.values("true", level:fov(2, 2, 1.5):sees(1, 1))
  t.values("true", fixtures.level ".... .... ....":fov(1, 1, math.sqrt(13)):sees(4, 3))
  t.raises("radius must be a number, 0 or more", level.fov, level, 1, 1, -1)
end)

t.test("a view across a seam lists its cells in reading order", function()
  local config = { movement = { wrap = "xy" } }
  local level = assert(pathfind.new({ "....", "....", "....", "...." }, { config = config }))
  t.equal(listed(level:fov(1, 1, 1)), "1,1 2,1 4,1 1,2 1,4")
end)

t.test("an archer may see its goal the long way round", function()
  local level = assert(pathfind.new({ ".#......" }, { config = { movement = { wrap = "x" } } }))
  t.values("0 0", level:field({ { 1, 1 } }, { within = 2, sight = true }):cost(3, 1),
    level:field({ { 1, 1 } }, { within = 99, sight = true }):cost(3, 1))
end)

t.test("a diagonal neighbour is always visible", function()
  t.values("true", fixtures.level ".# #.":visible(1, 1, 2, 2))
end)

t.test("a view follows edits, but its iterator does not", function()
  local level = fixtures.level ".#.#."
  local view = level:fov(1, 1, 9)
  for x, y in view:cells() do level:open(x, y) end
  t.equal(listed(view), "1,1 2,1 3,1 4,1")
end)

t.test("an agent's view has its own rules, and closes with the level", function()
  local level = fixtures.level ".#."
  local view = level:agent { opaque = "~" }:fov(1, 1, 9)
  collectgarbage()
  t.values("true", view:sees(3, 1))
  level:close()
  t.raises("closed", view.sees, view, 3, 1)
  t.raises("closed", fixtures.level ".".field, fixtures.level ".", view)
end)

t.test("a view or a range serves as a list of cells", function()
  local level = fixtures.level "....... .#####. ......."
  local view, range = level:fov(4, 1, 1), level:range(4, 1, 1)
  for _, cells in ipairs { view, range } do
    t.values("10", level:distance(1, 1, 7, 1, { avoid = cells }))
    t.values("2", level:nearest(1, 1, cells).cost)
    t.values("true", level:would_block(cells, { { 1, 1 } }, cells))
  end
  local field = level:field(view)
  view:move(4, 3)
  range:move(view)
  t.values("2 3", field:cost(1, 1), level:field(range):cost(1, 1))
  range:move(range)
  t.values("0", range:cost(2, 3))
  t.raises("a list of cells", level.field, level, level)
end)

t.test("a view keeps the script's coordinates on a level with another origin", function()
  local config = { movement = { origin = 0 } }
  local other = assert(pathfind.new({ ".....", "....." }, { config = config }))
  t.values("2", fixtures.level ".....":field(other:fov(3, 1, 0)):cost(1, 1))
end)

t.test("with sight, a route stops only where the goal is seen", function()
  local level, archer = fixtures.level "....... ######. .......", { within = 2, sight = true }
  local route = level:route(1, 1, 1, 3, archer)
  t.values("12 3 3", route.cost, route:at(#route))
  t.values("2", select(2, level:nearest(1, 1, { { 1, 3 }, { 7, 1 } }, archer)))
  local field = level:field({ { 1, 3 } }, archer)
  t.values("12", field:cost(1, 1))
  level:open(1, 2)
  t.values("0", field:cost(1, 1))
  t.raises("unknown option 'sight'", level.range, level, 1, 1, 3, { sight = true })
end)

t.test("with sight and closest, a hidden goal gives a partial route", function()
  local level = fixtures.level "...#."
  t.values("nil unreachable", level:route(1, 1, 5, 1, { within = 3, sight = true }))
  local route = level:route(1, 1, 5, 1, { within = 3, sight = true, closest = true })
  t.values("true 3 1", route.partial, route:at(#route))
end)

t.test("regions", function()
  local level = fixtures.level "..#.."
  t.equal(level:region(1, 1), level:region(2, 1))
  t.values("false nil nil", level:region(1, 1) == level:region(4, 1), level:region(3, 1),
    level:region(0, 0))
  level:open(3, 1)
  t.equal(level:region(1, 1), level:region(4, 1))
end)

t.test("neighbours have their costs, and each comes once", function()
  local level = fixtures.level(".~" .. ("."):rep(40) .. " #" .. ("."):rep(41))
  t.equal(level:neighbours(1, 1), { { x = 2, y = 1, cost = 5 } })
  t.equal({ level:neighbours(1, 2), level:neighbours(0, 0) }, { {}, {} })
  for x = 2, 42 do level:link(1, 1, x, 1, { cost = 3 }) end
  local neighbours = level:neighbours(1, 1)
  t.equal({ #neighbours, neighbours[1], neighbours[41].x }, { 41, { x = 2, y = 1, cost = 3 }, 42 })
end)

t.test("a fence closes one side, for every agent and field, until it is removed", function()
  local level = fixtures.level ".. .."
  local field, bat, copy = level:field { { 1, 1 } }, level:agent { moves = 8 }, level:clone()
  level:fence(1, 1, 2, 1)
  t.values("3 3 3 1", level:distance(2, 1, 1, 1), field:cost(2, 1), bat:distance(1, 1, 2, 1),
    copy:distance(1, 1, 2, 1))
  t.values("true 0", level:visible(1, 1, 2, 1), #level:agent { size = 2 }:neighbours(1, 1))
  level:restore(1, 1)
  t.values("3", level:clone():distance(1, 1, 2, 1))
  level:unfence(2, 1, 1, 1)
  t.values("1 1.414", field:cost(2, 1), bat:distance(1, 1, 2, 2))
  t.raises("between two neighbours", level.fence, level, 1, 1, 2, 2)
  t.raises("out_of_bounds", level.unfence, level, 1, 1, 0, 1)
end)

local function fenced_level(rows, movement)
  local tiles = { ["fence.east"] = "]", ["fence.west"] = "[", ["fence.northeast"] = "7" }
  return assert(pathfind.new(rows, { config = { tiles = tiles, movement = movement } }))
end

t.test("a row of fences has no diagonal gaps", function()
  local level = fenced_level({ "S].", ".].", ".#E" }, { moves = 8, corners = "both" })
  level:block(2, 3)
  level:fence(2, 3, 3, 3)
  local ok, findings = level:validate()
  t.values("false false exit-unreachable", level:reachable(1, 1, 3, 3), ok, findings[1].rule)
  t.contains(findings[1].message, "fences")
  level:set(2, 1, ".")
  t.values("true", (level:validate()))
end)

t.test("between two cells, the last fence to be laid or removed wins", function()
  local level = fenced_level { "][" }
  local function is_open() return level:reachable(1, 1, 2, 1) end
  level:set(1, 1, ".")
  t.equal(is_open(), false)
  level:unfence(1, 1, 2, 1)
  level:set(1, 1, "S")
  t.equal(is_open(), true)
  level:set(1, 1, "]")
  t.equal(is_open(), false)
  level:set(1, 1, ".")
  level:set(2, 1, ".")
  t.equal(is_open(), true)
end)

t.test("a fence is drawn on the cell before it", function()
  local level = fixtures.level "00 00"
  level:fence(2, 1, 1, 1)
  level:fence(2, 1, 2, 2)
  t.equal(level:draw(), "|_\n..")
end)

t.test("a direction closes the side that faces it, or the two nearest", function()
  local function steps(movement)
    return #fenced_level({ "...", ".7.", "..." }, movement):neighbours(2, 2)
  end
  t.values("2 5", steps {}, steps { moves = 6 })
  t.values("2", fenced_level({ "..]" }, { wrap = "x" }):distance(1, 1, 3, 1))
end)

local FLIP_X, FLIP_Y, DIAGONAL, TURN_120 = 0x80000000, 0x40000000, 0x20000000, 0x10000000

-- A Tiled map of 3x3 cells. The tile 2 is a railing.
local function tiled_level(orientation, side, middle, object)
  local head = {
    orthogonal = '"orientation": "orthogonal"',
    isometric = '"orientation": "isometric"',
    staggered = '"orientation": "staggered", "staggeraxis": "y", "staggerindex": "odd"',
    rows = '"orientation": "hexagonal", "staggeraxis": "y", "staggerindex": "odd"',
    columns = '"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd"',
  }
  local text = ([[{%s, "width": 3, "height": 3, "tilewidth": 8, "tileheight": 8, "hexsidelength": 4,
    "tilesets": [{"firstgid": 1, "name": "a", "tilecount": 2, "tilewidth": 8, "tileheight": 8}],
    "layers": [
      {"type": "tilelayer", "name": "Low", "width": 3, "height": 3, "data": [1,1,1,1,%.0f,1,1,1,1]},
      {"type": "tilelayer", "name": "High", "width": 3, "height": 3, "data": [0,0,0,0,0,0,0,0,0]},
      {"type": "objectgroup", "name": "Things", "objects": [%s]}]}]])
    :format(head[orientation], middle, object or "")
  local tiles = { solid = {}, ["fence." .. side] = object and "object id=2" or 2 }
  return assert(pathfind.parse(text, { config = { tiles = tiles } }))
end

local function steps_from_middle(level)
  local cells = {}
  for i, cell in ipairs(level:neighbours(2, 2)) do cells[i] = cell.x .. "," .. cell.y end
  return table.concat(cells, " ")
end

local function closes(level, orientation, side)
  t.equal(steps_from_middle(level), steps_from_middle(tiled_level(orientation, side, 2)))
end

t.test("a fence turns with a tile that is loaded or set", function()
  for _, case in ipairs {
    { "orthogonal", "east", FLIP_X, "west" },
    { "orthogonal", "east", FLIP_Y + TURN_120, "east" },
    { "orthogonal", "east", DIAGONAL + FLIP_X, "south" },
    { "orthogonal", "east", DIAGONAL + FLIP_Y, "north" },
    { "orthogonal", "northeast", DIAGONAL, "southwest" },
    { "isometric", "east", FLIP_X, "south" },
    { "isometric", "east", FLIP_Y, "north" },
    { "staggered", "northeast", DIAGONAL + FLIP_X, "southeast" },
    { "staggered", "east", FLIP_X, "west" },
    { "rows", "east", DIAGONAL, "southeast" },
    { "rows", "northeast", TURN_120, "southeast" },
    { "rows", "east", FLIP_X + DIAGONAL, "northwest" },
    { "rows", "north", DIAGONAL + TURN_120, "south" },
    { "columns", "north", DIAGONAL, "northeast" },
    { "columns", "southwest", FLIP_Y, "northwest" },
    { "columns", "east", FLIP_X, "west" },
  } do
    local orientation, side, flips, turned = t.unpack(case)
    local loaded = tiled_level(orientation, side, 2 + flips)
    local edited = tiled_level(orientation, side, 2)
    edited:set(2, 2, 2 + flips)
    closes(loaded, orientation, turned)
    closes(edited, orientation, turned)
    t.values("2 2", loaded:get(2, 2), edited:get(2, 2))
  end
end)

t.test("each layer's tile turns by itself, and stays turned when another is set", function()
  local level = tiled_level("orthogonal", "east", 2)
  level:set(2, 2, 2 + DIAGONAL, "High")
  t.equal(steps_from_middle(level), "1,2 2,1")
  level:set(2, 2, 1, "Low")
  closes(level, "orthogonal", "south")
end)

t.test("a fence turns with a tile object", function()
  local object = '{"id": 1, "gid": %.0f, "x": 8, "y": %d, "width": 8, "height": 8, "rotation": %d}'
  local function with_object(y, rotation)
    return tiled_level("orthogonal", "east", 1, object:format(2 + FLIP_X, y, rotation))
  end
  closes(with_object(16, 0), "orthogonal", "west")
  closes(with_object(8, 90), "orthogonal", "north")
end)

t.test("a fence turns with a tile of LDtk, or of Tiled's CSV export", function()
  local project = [[{"jsonVersion": "1.5.3",
    "levels": [{"identifier": "A", "pxWid": 24, "pxHei": 24,
    "layerInstances": [{"__identifier": "Rails", "__type": "Tiles", "__gridSize": 8,
      "__cWid": 3, "__cHei": 3, "gridTiles": [{"px": [8, 8], "t": 2, "f": %d}]}]}]}]]
  local config = { tiles = { solid = {}, ["fence.northeast"] = "layer=Rails id=2" } }
  for flips, side in ipairs { "northwest", "southeast", "southwest" } do
    local options = { config = config, format = "ldtk" }
    closes(assert(pathfind.parse(project:format(flips), options)), "orthogonal", side)
  end
  config = { tiles = { ["fence.east"] = 2 } }
  local level = assert(pathfind.parse("0,0,0\n0,-2147483646,0\n0,0,0\n", { config = config }))
  closes(level, "orthogonal", "west")
end)

t.finish()
