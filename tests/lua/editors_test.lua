local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"

local function check_sample(level)
  local spawn, exit = level:spawns()[1], level:exits()[1]
  t.equal({ spawn, exit }, { { x = 1, y = 1, name = "spawn" }, { x = 4, y = 1, name = "exit" } })
  t.values("7", level:distance(spawn.x, spawn.y, exit.x, exit.y))
end

local function tileset(collides)
  return ([[<tileset name="land" tilewidth="16" tileheight="8" tilecount="2"><tile id="1">
    <properties><property name="collides" type="bool" value="%s"/></properties></tile></tileset>]])
    :format(tostring(collides))
end

local MAP = [[<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="8">
  <tileset firstgid="1" source="../land.tsx"/>
  <layer name="Ground" width="3" height="1"><data encoding="csv">1,2,1</data></layer></map>]]
local BY_PROPERTY = { tiles = { solid = "prop.collides=true" } }

t.test("a Lua export", function() check_sample(assert(pathfind.new(fixtures.export()))) end)

t.test("a map as STI leaves it: rows of tiles with holes, cycles and functions", function()
  local map = setmetatable(fixtures.export(), { __index = { draw = print } })
  map.tiles, map.objects, map.offsetx, map.offsety, map.canvas = {}, {}, 0, 0, io.stdout
  for _, layer in ipairs(map.layers) do
    map.layers[layer.name], layer.update, layer.x, layer.y = layer, print, 0, 0
    for _, object in ipairs(layer.objects or {}) do object.layer = layer end
    local rows = { {}, {}, {} }
    for i, gid in ipairs(layer.data or {}) do
      rows[math.ceil(i / 4)][(i - 1) % 4 + 1] = gid > 0 and { gid = gid, map = map } or nil
    end
    layer.data = layer.data and rows
  end
  check_sample(assert(pathfind.new(map)))
end)

t.test("layers, by name", function()
  local level = pathfind.new(fixtures.export())
  t.values("2 1 nil", level:get(2, 1), level:get(2, 1, "Ground"), level:get(1, 1, "Walls"))
  level:set(2, 1, nil, "Walls")
  level:set(1, 2, 2, "Walls")
  t.values("true false", level:walkable(2, 1), level:walkable(1, 2))
  t.raises("no layer of tiles called 'Roof'", level.get, level, 1, 1, "Roof")
end)

t.test("layers of one name are told apart by their groups", function()
  local map = fixtures.export()
  local function group(name, layer) return { type = "group", name = name, layers = { layer } } end
  map.layers[1].name = "Walls"
  map.layers = { group("Cellar", map.layers[1]), group("House", group("Attic", map.layers[2])) }
  local level = assert(pathfind.new(map, { config = { tiles = { solid = 2 } } }))
  t.values("2 1 2", level:get(2, 1, "Walls"), level:get(2, 1, "cellar/walls"),
    level:get(2, 1, "House/Attic/Walls"))
  level:set(1, 1, 2, "House/Attic/Walls")
  t.values("1 false", level:get(1, 1, "Cellar/Walls"), level:walkable(1, 1))
  t.raises("no layer of tiles", level.get, level, 1, 1, "House/Walls")
end)

t.test("an item of a list of names is one name, spaces and all", function()
  local map = fixtures.export()
  map.layers[1].name = "Ground floor, east"
  local tiles = { walkable = 1, layers = { "Ground floor, east" } }
  t.equal(pathfind.new(map, { config = { tiles = tiles } }):walkable(2, 1), true)
end)

t.test("pixels", function()
  local level = pathfind.new(fixtures.export())
  t.values("24 20", level:to_pixel(2, 3))
  t.values("2 3", level:to_cell(31.5, 16))
  t.values("0 0", level:to_cell(-0.5, -8))
end)

t.test("an infinite map keeps the editor's coordinates", function()
  local map = fixtures.export()
  map.infinite, map.layers[3] = true, nil
  for _, layer in ipairs(map.layers) do
    layer.chunks = { { x = -16, y = -32, width = 4, height = 3, data = layer.data } }
    layer.data = nil
  end
  local level = assert(pathfind.new(map))
  t.values("2 -15 -30", level:get(-14, -31), level:step(-15, -31, -12, -31))
  t.values("-15 -31", level:to_cell(-256, -256))
end)

t.test("an export's tilesets are found from opts.path, through opts.read", function()
  local map = fixtures.export()
  map.tilesets = { { name = "land", firstgid = 1, filename = "../land.tsx" } }
  local function read(path) return path == "land.tsx" and tileset(true) or nil end
  local opts = { path = "maps/a.lua", read = read, config = BY_PROPERTY }
  check_sample(assert(pathfind.new(map, opts)))
  t.contains(select(2, pathfind.new(map, { path = "maps/a.lua" })), "land.tsx")
end)

t.test("without opts.path, an export needs its tilesets only if a rule does", function()
  local map = fixtures.export()
  map.tilesets = { { name = "land", firstgid = 1, filename = "../land.tsx" } }
  local by_id = { config = { tiles = { solid = "tileset=land id=1" } } }
  local level = assert(pathfind.new(map, by_id))
  check_sample(level)
  t.raises("`solid = shape` needs the map's tilesets", level.agent, level, { solid = "shape" })
  t.contains(select(2, pathfind.new(map)), "opts.path: tileset ../land.tsx: cannot be read")
  map.layers[3].objects[1].gid = 1
  t.contains(select(2, pathfind.new(map, by_id)), "`spawn = object")
end)

t.test("a changed tileset is noticed, on disk and through opts.read", function()
  local folder = t.folder { ["maps/a.tmx"] = MAP }
  local function read(path) return t.read(folder .. "/" .. path) end
  for round = 1, 6 do
    local collides = round % 2 == 0
    t.write(folder .. "/land.tsx", tileset(collides))
    local on_disk = assert(pathfind.load(folder .. "/maps/a.tmx", { config = BY_PROPERTY }))
    local packed = assert(pathfind.load("maps/a.tmx", { config = BY_PROPERTY, read = read }))
    t.equal({ on_disk:walkable(2, 1), packed:walkable(2, 1) }, { not collides, not collides })
  end
end)

t.test("a table that is no good map gives the cause", function()
  local function failure(change)
    local map = fixtures.export()
    change(map)
    local level, message = pathfind.new(map)
    t.equal(level, nil)
    return message
  end
  t.contains(failure(function(map) map.properties.loop = map.properties end), "limit of 200 deep")
  t.contains(failure(function(map) map.layers[1].name = "caf\233" end), "UTF-8")
  t.contains(failure(function(map) map.layers[1].data[12] = nil end), "Ground")
  t.contains(failure(function(map) map.layers[1].data = { { [2 ^ 40] = {} } } end), "32767")
  t.contains(failure(function(map) map.layers[1].data = { { {} } } end), "no gid")
  t.contains(failure(function(map) map.layers[3].objects[1].x = 0 / 0 end), "(table)")
end)

t.test("a hole in any list of an export is refused", function()
  local function failure(change)
    local map = fixtures.export()
    change(map)
    return select(2, pathfind.new(map))
  end
  t.contains(failure(function(map) map.layers[2] = nil end), "layers[2] is nil")
  t.contains(failure(function(map) map.layers[2].data[5] = nil end), "data[5] is nil")
  t.contains(failure(function(map) map.layers[3].objects[1] = nil end), "objects[1] is nil")
  t.contains(failure(function(map) map.layers[0] = map.layers[1] end), "does not count from 1")
end)

local function linked_map(target)
  return ([[<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1"/>
    <layer name="Ground" width="2" height="1"><data encoding="csv">1,1</data></layer>
    <objectgroup name="Places"><object id="1" name="start" x="4" y="4"/>
    <object id="2" name="door" x="12" y="4"><properties><property name="to" value="%s"/>
    </properties></object></objectgroup></map>]]):format(target)
end

local LINKED = {
  ["config.ini"] = "[tiles]\nwalkable = 1\nspawn = object name=start\n"
    .. 'exit = object "prop.to={level} {entry}"',
  ["a.tmx"] = linked_map "b start",
  ["b.tmx"] = linked_map "a start",
  ["broken.tmx"] = linked_map "nowhere start",
}

t.test("validate follows the links of a level from a file, and says so if it cannot", function()
  local function summary(level)
    local ok, findings = assert(level):clone():validate()
    return ok, findings[1] and findings[1].rule
  end
  local folder, packed = t.folder(LINKED), { read = function(path) return LINKED[path] end }
  t.values("true nil", summary(pathfind.load(folder .. "/a.tmx")))
  t.values("true nil", summary(pathfind.load("a.tmx", packed)))
  t.values("false link-broken", summary(pathfind.load(folder .. "/broken.tmx")))
  t.values("false link-broken", summary(pathfind.load("broken.tmx", packed)))
  local config = pathfind.parse_config(LINKED["config.ini"])
  local _, findings = pathfind.parse(LINKED["broken.tmx"], { config = config }):validate()
  t.values("undecided links", findings[1].rule, findings[1].question)
end)

t.test("validate says what a wall cuts off, and which walls it opened", function()
  local function room(tiles, objects)
    return ([[<map width="3" height="1" tilewidth="1" tileheight="1">
      <tileset firstgid="1" name="t" tilecount="2"/><objectgroup>%s</objectgroup>
      <layer name="Walls" width="3" height="1"><data encoding="csv">%s</data></layer></map>]])
      :format(objects, tiles)
  end
  local folder = t.folder {
    ["config.ini"] = '[tiles]\nsolid = 1\nopens = 2\nexit = object "name={level} {x} {y}"',
    ["hall.tmx"] = room("0,1,0", '<object type="start" x="0" y="0"/>'
      .. '<object name="den 0 0" x="2" y="0"/>'),
    ["den.tmx"] = room("0,2,0", '<object name="hall 2 0" x="2" y="0"/>'),
  }
  local hall, den = pathfind.load(folder .. "/hall.tmx"), pathfind.load(folder .. "/den.tmx")
  local _, findings = hall:validate()
  t.equal(findings[1].cuts_off, { folder .. "/den.tmx" })
  t.equal(findings[1].cuts_off_levels, { "den" })
  local ok, warnings, opened = den:validate()
  t.equal({ ok, warnings[1].related_level, warnings[1].related_x }, { true, "hall", 3 })
  t.equal(opened, { { x = 2, y = 1 } })
  t.equal(den:walkable(2, 1), false)
end)

t.test("validate follows links from where the level was loaded, after a chdir", function()
  local host, root = require "host", t.current_folder()
  host.chdir(t.folder(LINKED))
  local sound, broken = pathfind.load "a.tmx", pathfind.load "broken.tmx"
  host.chdir(t.folder { ["nowhere.tmx"] = linked_map "nowhere start" })
  local sound_passes, broken_passes = sound:validate(), broken:validate()
  host.chdir(root)
  t.values("true false", sound_passes, broken_passes)
end)

local CRATE = [[<map orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8">
  <layer name="Walls" width="4" height="1"><data encoding="csv">0,0,0,1</data></layer>
  <objectgroup name="Things"><object id="1" type="Player" x="4" y="4"/>
  <object id="2" type="Crate" x="12" y="4"/><object id="3" type="Exit" x="20" y="4"/>
  </objectgroup></map>]]
local PROJECT = [[{"propertyTypes": [{"name": "Crate", "type": "class",
  "members": [{"name": "solid", "type": "bool", "value": true}]}]}]]

t.test("the cache notices a project that is created after the load, and no other file", function()
  local folder = t.folder { ["maps/a.tmx"] = CRATE }
  local level = assert(pathfind.load(folder .. "/maps/a.tmx"))
  t.write(folder .. "/notes.md", "")
  t.values("true false", level:walkable(2, 1), level:stale())
  t.write(folder .. "/game.tiled-project", PROJECT)
  t.values("true true", level:stale(), level:stale())
  t.equal(pathfind.load(folder .. "/maps/a.tmx"):walkable(2, 1), false)
end)

t.test("through opts.read, the config names the project, or validate is unsure", function()
  local function rule_with(setting, map)
    local files = {
      ["game/config.ini"] = "[tiles]\n" .. setting,
      ["game/my.tiled-project"] = PROJECT,
      ["game/maps/a.tmx"] = map or CRATE,
    }
    local level = pathfind.load("game/maps/a.tmx", { read = function(path) return files[path] end })
    local _, findings = level:validate()
    return findings[1] and findings[1].rule or "none"
  end
  t.equal(rule_with "", "unsure")
  t.equal(rule_with "project = my.tiled-project", "exit-unreachable")
  t.equal(rule_with "project =", "none")
  t.equal(rule_with "solid = layer=Walls", "none")
  t.equal(rule_with "solid = layer=Walls\nsolid = object prop.solid=true", "unsure")
  t.equal(rule_with("", (CRATE:gsub('type="Crate"', 'name="crate"'))), "none")
end)

t.test("opts.read may fail, or close the level, while validate follows links", function()
  local action
  local function read(path)
    if action then action() end
    return LINKED[path]
  end
  local level = assert(pathfind.load("a.tmx", { read = read }))
  action = function() error "the archive is gone" end
  t.raises("the archive is gone", level.validate, level)
  action = function()
    level:close()
    pathfind.unload()
  end
  t.raises("closed", level.validate, level)
end)

t.test("a script's map joins only a world that the config names", function()
  local folder = t.folder {
    ["land.tsx"] = tileset(false), ["maps/a.tmx"] = MAP, ["maps/b.tmx"] = MAP,
    ["maps/torn.world"] = "{", ["game.world"] = [[{"maps": [{"fileName": "maps/a.tmx"},
      {"fileName": "maps/b.tmx", "x": 48}]}]],
  }
  local function exits(world)
    local config = { tiles = { solid = "", world = world } }
    return assert(pathfind.load(folder .. "/maps/a.tmx", { config = config })):exits()
  end
  t.equal(exits(), {})
  t.equal(exits(folder .. "/game.world")[1].name, "b")
end)

t.finish()
