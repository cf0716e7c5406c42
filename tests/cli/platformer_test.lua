-- LDtk worlds seen from the side, and what the tool says of the view.
local harness, tool = require "harness", require "tool"
local test, equal, contains, lacks = harness.test, harness.equal, harness.contains, harness.lacks

local VALUES = { ["#"] = 1, H = 2, ["^"] = 3 }
local ENTITIES = { S = "Player", E = "Exit" }

-- Each level is {name, x, y, rows}, in cells. Walls, ladders and spikes share one layer.
local function project(levels)
  local parts, neighbours = {}, {}
  for i, level in ipairs(levels) do neighbours[i] = ('{"levelIid": "%s"}'):format(level[1]) end
  for i, level in ipairs(levels) do
    local values, entities, height = {}, {}, 0
    for row in level[4]:gmatch "[^/]+" do
      for x, tile in row:gmatch "()(.)" do
        values[#values + 1] = VALUES[tile] or 0
        entities[#entities + 1] = ENTITIES[tile] and ([[{"__identifier": "%s", "iid": "%s",
          "px": [%d, %d], "__pivot": [0, 0], "width": 8, "height": 8, "fieldInstances": []}]])
          :format(ENTITIES[tile], tile, 8 * x - 8, 8 * height)
      end
      height = height + 1
    end
    local width = #level[4]:match "[^/]+"
    local size = ('"__cWid": %d, "__cHei": %d, "__gridSize": 8'):format(width, height)
    parts[i] = ([[{"identifier": "%s", "iid": "%s", "worldX": %d, "worldY": %d, "pxWid": %d,
      "pxHei": %d, "__neighbours": [%s], "layerInstances": [
      {"__identifier": "Things", "__type": "Entities", %s, "entityInstances": [%s]},
      {"__identifier": "Collisions", "__type": "IntGrid", "layerDefUid": 1, %s,
       "intGridCsv": [%s]}]}]]):format(level[1], level[1], 8 * level[2], 8 * level[3], 8 * width,
      8 * height, table.concat(neighbours, ","), size, table.concat(entities, ","), size,
      table.concat(values, ","))
  end
  return ([[{"jsonVersion": "1.5.3", "defaultGridSize": 8, "worldLayout": "Free", "defs": {
    "tilesets": [], "layers": [{"uid": 1, "identifier": "Collisions", "intGridValues": [
    {"value": 1, "identifier": "rock"}, {"value": 2, "identifier": "ladder"},
    {"value": 3, "identifier": "spikes"}]}]}, "levels": [%s]}]]):format(table.concat(parts, ","))
end

local SIDE = "[movement]\nview = side\njump = 3\nleap = 4\n"
local HERO = SIDE
  .. "[tiles]\nsolid = layer=Collisions\nladder = name=ladder\nhazard = name=spikes\n"

-- Each finding's level and rule, with "?" after a warning.
local function findings(levels, config)
  local report = tool.json("check", { ["a.ldtk"] = project(levels), ["config.ini"] = config })
  local found = {}
  for _, level in ipairs(report.levels) do
    for _, finding in ipairs(level.findings) do
      local mark = finding.severity == "error" and "" or "?"
      found[#found + 1] = level.name .. ":" .. finding.rule .. mark
    end
  end
  return table.concat(found, " ")
end

local ATTIC = { "Attic", 0, 0, "#####/#...#/#..E#/#.###" }

test("a jump carries on into the level above, as far as it would in one level", function()
  equal(findings({ ATTIC, { "Hall", 0, 4, "#.###/#S..#/#####" } }, HERO), "")
  equal(findings({ ATTIC, { "Hall", 0, 4, "#.###/#.###/#S..#/#####" } }, HERO),
    "Attic:no-spawn Hall:no-exit")
end)

test("a ladder joins two levels, for a tall body too", function()
  local levels = { { "Attic", 0, 0, "#####/#...#/#..E#/#H###" },
    { "Hall", 0, 4, "#H###/#H###/#H###/#H..#/#HS.#/#####" } }
  equal(findings(levels, HERO), "")
  equal(findings(levels, (HERO:gsub("leap", "height = 2\nleap"))), "")
end)

test("a shaft that cannot be climbed leads only down", function()
  local top = { "Top", 0, 0, "#####/#.S.#/#.###" }
  equal(findings({ top, { "Cave", 0, 3, "#.###/#.###/#.###/#.###/#..E#/#####" } }, HERO), "")
  equal(findings({ top, { "Cave", 0, 3, "#.###/#.###/#.###/#.#.#/#^#E#/#####" } }, HERO),
    "Top:no-exit Cave:no-spawn")
end)

test("a player crosses a side edge no higher than a jump", function()
  local west = { "West", 0, 0, "#../#../#../#../#../#../#S./###" }
  equal(findings({ west, { "East", 3, 0, "..#/..#/..#/..#/.E#/.##/.##/###" } }, HERO), "")
  equal(findings({ west, { "East", 3, 0, "..#/.E#/.##/.##/.##/.##/.##/###" } }, HERO),
    "East:exit-unreachable")
end)

test("a ledge that nobody can stand on is no way across", function()
  local west = { "West", 0, 0, "#../#../##./#../#../#../#../#S./###" }
  equal(findings({ west, { "East", 3, 0, "..#/..#/.E#/.##/.##/.##/.##/.##/###" } }, HERO),
    "East:exit-unreachable")
end)

local WEAK_HERO = HERO:gsub("jump = 3\nleap = 4", "jump = 2\nleap = 3")

test("the two sides of an edge do not prove each other", function()
  local west = "...####/.....H./....#H#/.....H./.....H./.####H./^....../^....../^....S./^######"
  local east = "H#/HE/H./H./H./../../../../.."
  contains(findings({ { "West", 0, 0, west }, { "East", 7, 0, east } }, WEAK_HERO),
    "West:exit-unreachable")
end)

test("a fall gains no width by crossing an edge", function()
  local top = table.concat({ ".....................", "..............#......",
    "...........#..#.####.", "...........#..#S.....", ".........############",
    "..........######...##", "...#.......#........." }, "/")
  local cave = ".E.........#........./####........####....."
  equal(findings({ { "Top", 0, 0, top }, { "Cave", 0, 7, cave } }, WEAK_HERO),
    "Top:exit-unreachable")
end)

test("a fall that kills does so across an edge", function()
  local levels = { { "Top", 0, 0, "#.S#/#.##/#.##/#.##" }, { "Cave", 0, 4, "#.##/#.##/#.E#/####" } }
  equal(findings(levels, (HERO:gsub("leap", "max_fall = 6\nleap"))), "")
  equal(findings(levels, (HERO:gsub("leap", "max_fall = 4\nleap"))), "Top:no-exit Cave:no-spawn")
end)

test("a level may be fallen right through, or have its floor in the level below", function()
  equal(findings({ { "Top", 0, 0, "#.S#/#.##" }, { "Chute", 0, 2, "#.##/#.##" },
    { "Cave", 0, 4, "#.E#/####" } }, HERO), "")
  equal(findings({ { "Hall", 0, 0, "############/#S........E#" }, { "Vault", 0, 2,
    "############/#S........E#/############" } }, HERO), "")
end)

test("a jump may leave a level and come back", function()
  local sky = { "Sky", 0, 0, "#.....#/#.....#" }
  equal(findings({ sky, { "Yard", 0, 2, "#..#..#/#S.#.E#/#######" } }, HERO), "")
end)

test("an infinite map has a pit below its tiles, and air above", function()
  local function status(floor)
    local width = #floor + 2
    local empty, row = ("0,"):rep(width), "0," .. floor:gsub(".", { ["#"] = "1,", ["."] = "0," })
    local map = ([[<map width="1" height="1" infinite="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" name="stone" tilecount="2"/><layer name="Walls"><data encoding="csv">
      <chunk x="0" y="0" width="%d" height="7">%s0</chunk></data></layer><objectgroup>
      <object id="1" name="Spawn" x="12" y="36"/><object id="2" name="Exit" x="%d" y="36"/>
      </objectgroup></map>]]):format(width, empty:rep(5) .. row .. "0," .. empty:sub(3), 8 * #floor)
    return tool.run("check", { ["a.tmx"] = map, ["config.ini"] = SIDE }).status
  end
  equal({ status "#....#", status "#.....#" }, { 0, 1 })
end)

test("ladders with no view are unsure, and fail the level if the view could matter", function()
  local shaft = { { "A", 0, 0, "#.E#/#..#/#..#/#H.#/#HS#/####" } }
  equal(findings(shaft), "A:unsure")
  equal(findings { { "A", 0, 0, "#.E#/#H##/#H.#/#HS#/####" } }, "A:unsure?")
  equal(findings(shaft, "[movement]\nview = top\n"), "")
end)

test("from the side, spikes that no rule covers are unsure", function()
  local done = tool.run("check", { ["a.ldtk"] = project { { "A", 0, 0, "..../S..E/#^##" } },
    ["config.ini"] = SIDE })
  contains(done.out, "hazard = name=spikes [unsure]")
end)

test("a moving platform's track is somewhere to stand, and a tall spawn is at its feet", function()
  local map = [[<map orientation="orthogonal" width="9" height="3" tilewidth="8" tileheight="8">
    <tileset firstgid="1" name="stone" tilewidth="8" tileheight="8" tilecount="1"/>
    <layer name="Walls" width="9" height="3"><data encoding="csv">
    0,0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0,0, 1,0,0,0,0,0,0,0,1</data></layer>
    <objectgroup name="Things"><object id="1" type="player" x="0" y="0" width="8" height="16"/>
    <object id="2" type="exit" x="68" y="12"/>
    <object id="3" type="Track" x="8" y="16" width="56" height="3"/></objectgroup></map>]]
  local function cost(rule)
    local config = SIDE .. "height = 2\n[tiles]\n" .. rule
    return tool.json("check", { ["a.tmx"] = map, ["config.ini"] = config }).levels[1].exits[1].cost
  end
  local none = require("json").null
  equal({ cost "platform = object class=Track", cost "" }, { 8, none })
  map = map:gsub("1,0,0,0,0,0,0,0,1", "1,1,1,1,1,1,1,1,1")
  equal({ cost "", cost "hazard = object class=Track" }, { 8, none })
end)

test("the summary says which way levels were walked", function()
  local files = { ["top/a.txt"] = "SE\n", ["side/a.txt"] = "SE\n##\n", ["side/config.ini"] = SIDE }
  contains(tool.run("check top", files).out, "0 warnings; walked from above\n")
  contains(tool.run("check side", files).out, "0 warnings; walked from the side\n")
  contains(tool.run("check .", files).out, "; 1 walked from above and 1 from the side\n")
  equal(tool.column(tool.json("check .", files).levels, "view"), { "side", "top" })
end)

test("show shades only ledges, and route lists the cells of a jump", function()
  local files = { ["a.txt"] = "...\n..#\n..#\n..#\nSE#\n###\n", ["config.ini"] = SIDE }
  equal(tool.json("show a.txt", files).levels[1].rows[1], "..░")
  lacks(tool.json("show a.txt", files).levels[1].rows[2], "░")
  files["a.txt"] = ".E\nS#\n##\n"
  for _, cells in ipairs { "", "1,2 2,1" } do
    equal(tool.json("route a.txt " .. cells, files).levels[1].routes[1].cells,
      { { x = 1, y = 2 }, { x = 1, y = 1 }, { x = 2, y = 1 } })
  end
end)

harness.finish()
