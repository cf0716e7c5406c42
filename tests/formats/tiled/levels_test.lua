-- Tiled maps from end to end: the Lua export, STI's maps, and movement in each orientation.
local harness = require "harness"
local pathfind = require "pathfind"
local test, equal, values = harness.test, harness.equal, harness.values

local FOLDER = "tests/fixtures/tiled/"
local RULES = { tiles = { solid = { "prop.collides=true", "object name=R*", "object name=Pool" } } }

local function export(name) return dofile(FOLDER .. name) end

local function new(map) return pathfind.new(map, { config = RULES, path = FOLDER .. "map.lua" }) end

-- Each cell's topmost tile, and its distance from the spawn.
local function summary(level)
  local cells, spawn = {}, level:spawns()[1]
  for y = 1, level.height do
    for x = 1, level.width do
      cells[x .. "," .. y] = { level:get(x, y), (level:distance(spawn.x, spawn.y, x, y)) }
    end
  end
  return { cells, level:exits() }
end

test("a Lua export gives the level of its .tmx", function()
  local pairs_of_files = { ["array.lua"] = "csv.tmx", ["zlib.lua"] = "csv.tmx" }
  pairs_of_files["infinite.lua"] = "infinite.tmx"
  for lua, tmx in pairs(pairs_of_files) do
    local saved = assert(pathfind.load(FOLDER .. tmx, { config = RULES }))
    equal(summary(assert(new(export(lua)))), summary(saved))
  end
end)

test("an export that embeds a tileset does not need the file that it names", function()
  local map = export "array.lua"
  map.tilesets = { { name = "old", firstgid = 1, filename = "gone.tsx", tiles = {} } }
  equal(assert(new(map)).width, map.width)
end)

test("a number that is not one is refused", function()
  local map = export "array.lua"
  map.layers[2].layers[2].objects[2].width = 0 / 0
  harness.contains(select(2, new(map)), 'object "Gate": width is "nan"')
end)

-- A map of 4x4 in the form that STI leaves it, with one object layer.
local function sti_map(orientation, object)
  local wall = { gid = 1, quad = io.stdout }
  local tiles = { type = "tilelayer", name = "Keep.Walls", x = 7, y = 7, width = 4, height = 4 }
  tiles.encoding, tiles.data, tiles.draw = "base64", { {}, { [4] = wall }, {}, {} }, print
  local things = { type = "objectgroup", name = "Walls", x = 7, y = 7, objects = { object } }
  object.layer = things
  local map = { luaversion = "5.1", orientation = orientation, offsetx = 7, offsety = 7 }
  map.width, map.height, map.tilewidth, map.tileheight = 4, 4, 20, 10
  map.layers = { tiles, things, { type = "customlayer", name = "Sprites" }, Walls = things }
  map.tiles, map.objects, map.tilesets = { wall }, { object }, {}
  return map
end

local function walls(level)
  local found = {}
  for i = 0, 15 do
    local x, y = i % 4 + 1, math.floor(i / 4) + 1
    if not level:walkable(x, y) then found[#found + 1] = x .. "," .. y end
  end
  return table.concat(found, " ")
end

local function triangle(fields, ...)
  local numbers = { ... }
  fields.shape, fields.polygon = "polygon", {}
  for i = 1, 3 do fields.polygon[i] = { x = numbers[2 * i - 1], y = numbers[2 * i] } end
  return fields
end

test("STI's rows, group names and screen polygons are undone", function()
  local turned = triangle({ x = 40, y = 10, rotation = 90 }, 47, 17, 47, 37, 27, 17)
  equal(walls(assert(pathfind.new(sti_map("orthogonal", turned)))), "2,2 4,2 2,3")
  local slanted = triangle({ x = 10, y = 20 }, 30, 22, 50, 32, 20, 27)
  equal(walls(assert(pathfind.new(sti_map("isometric", slanted)))), "4,2 2,3 3,3")
end)

local function open_map(attributes, objects)
  local text = ("<map width='6' height='6' tilewidth='20' tileheight='10' %s>"
    .. "<objectgroup name='Rails'>%s</objectgroup></map>"):format(attributes, objects or "")
  return assert(pathfind.parse(text, { config = { tiles = { solid = "object layer=Rails" } } }))
end

local function neighbours(level, x, y)
  local found = {}
  for near_x, near_y, cost in level:range(x, y, 1):cells() do
    if cost > 0 then found[#found + 1] = near_x .. "," .. near_y end
  end
  table.sort(found)
  return table.concat(found, " ")
end

test("each orientation moves by its true neighbours", function()
  equal(neighbours(open_map "orientation='isometric'", 3, 3), "2,3 3,2 3,4 4,3")
  equal(neighbours(open_map "orientation='staggered'", 3, 3), "2,2 2,4 3,2 3,4")
  equal(neighbours(open_map "orientation='hexagonal'", 3, 3), "2,2 2,3 2,4 3,2 3,4 4,3")
  local columns = open_map "orientation='hexagonal' staggeraxis='x' staggerindex='even'"
  equal(neighbours(columns, 3, 3), "2,3 2,4 3,2 3,4 4,3 4,4")
end)

test("pixels are those of Tiled's picture", function()
  local level = open_map "orientation='isometric'"
  equal({ level:to_pixel(2, 1) }, { 70, 10 })
  values("2 1", level:to_cell(78, 10))
end)

test("a solid polyline blocks steps and leaves its cells", function()
  local level = open_map("", "<object x='45'><polyline points='0,0 0,50'/></object>")
  values("true 11", level:walkable(3, 1), level:distance(2, 1, 3, 1))
end)

test("a loaded map is part of its world, and notices when that changes", function()
  local function room(tiles, name)
    return ('<map width="3" height="1" tilewidth="8" tileheight="8"><layer name="Walls" width="3"'
      .. ' height="1"><data encoding="csv">%s</data></layer><objectgroup><object name="%s" x="12"'
      .. ' y="4"/></objectgroup></map>'):format(tiles, name)
  end
  local folder = harness.folder {
    ["a.tmx"] = room("1,0,0", "Spawn"), ["b.tmx"] = room("0,0,1", "Exit"),
    ["config.ini"] = "[tiles]\nworld = w.world\n",
    ["w.world"] = '{"maps": [{"fileName": "a.tmx"}]}',
  }
  equal(#assert(pathfind.load(folder .. "/a.tmx")):exits(), 0)
  harness.write(folder .. "/w.world",
    '{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 24}]}')
  local exit = assert(pathfind.load(folder .. "/a.tmx")):exits()[1]
  equal({ exit.name, exit.x }, { "b", 3 })
  local passes, findings = assert(pathfind.load(folder .. "/b.tmx")):validate()
  equal({ passes, #findings }, { true, 0 })
end)

harness.finish()
