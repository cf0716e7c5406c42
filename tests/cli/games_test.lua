-- A game's folder as its team leaves it: drafts, side files, edges and arrivals in pixels.
local harness = require "harness"
local tool = require "tool"
local test, equal, contains = harness.test, harness.equal, harness.contains
local map, thing, errors = tool.map, tool.thing, tool.errors

local GOOD, BAD = "S.E\n", "S#E\n"

local function skipped(arguments, files)
  local kinds = {}
  for _, file in ipairs(tool.json("check " .. arguments, files).skipped) do
    kinds[file.file] = file.kind
  end
  return kinds
end

test("`ignore` takes paths from the config's folder, and says what it left out", function()
  local files = {["a.txt"] = GOOD, ["drafts/b.txt"] = BAD, ["old maps/deep/c.txt"] = BAD,
                 ["d-wip.txt"] = BAD, ["more/drafts/e.txt"] = GOOD,
                 ["config.ini"] = "[check]\nignore = drafts/*, './old maps/'\nignore = *-wip.txt\n"}
  local folder = harness.folder(files)
  local done = tool.run("check .", folder)
  equal(done.status, 0)
  contains(done.out, "skipped: what the config's `ignore` lists  (for d-wip.txt and 2 more)")
  contains(done.out, "2 levels checked")
  equal(errors(harness.quote(folder), folder), {0})
  equal(errors("..", folder .. "/drafts"), {0})
  equal(errors("drafts/b.txt", folder), {1, "b exit-unreachable"})
  contains(tool.run("check .", folder .. "/drafts").err, "only files that are skipped")
  files["config.ini"] = "[check]\nignore = /drafts\n"
  contains(tool.run("check .", files).out, "config.ini:2: error: ignore takes paths")
end)

local WARPS = "[tiles]\nexit = object name=Exit\n"
  .. "exit = object class=warp prop.map={level} prop.x={px} prop.y={py}\n"

local function warp(level, x, y)
  return thing("warp", "", 3, 1, {"map", level, "x", x, "y", y})
end

test("an exit may lead into an ignored level, but a draft's exits bring nobody", function()
  local files = {["a.tmx"] = map("...#", {thing("", "Spawn", 1, 1), warp("x-b", 0, 0)}),
                 ["x-b.tmx"] = map(".#.", {thing("", "Exit", 3, 1)}),
                 ["x-c.tmx"] = map("...#", {thing("", "Spawn", 1, 1), warp("a", 24, 0)}),
                 ["config.ini"] = WARPS .. "[check]\nignore = x-*\n"}
  equal(errors(".", files), {0})
  equal(errors("a.tmx", files), {0})
end)

test("an arrival in pixels is the cell that holds it, by the other map's tiles", function()
  local function arriving_at(x)
    local wide = map(".#..", {thing("", "Exit", 7, 1)}):gsub('tilewidth="8"', 'tilewidth="16"')
    return errors(".", {["a.tmx"] = map("...#", {thing("", "Spawn", 1, 1), warp("b", x, 4)}),
                        ["b.tmx"] = wide, ["config.ini"] = WARPS})
  end
  equal(arriving_at "32", {0})
  equal(arriving_at "47.75", {0})
  equal(arriving_at "15.9", {1, "b exit-unreachable"})
  for _, x in ipairs {"31", "-1", "1e99", "left"} do equal(arriving_at(x)[1], 1) end
end)

test("all the floor along an edge is one exit", function()
  local function verdict(level, more)
    return errors(".", {["a.txt"] = level, ["config.ini"] = "[tiles]\n" .. more})
  end
  equal(verdict("S..\n###\n#..\n", "exit = edge=east"), {0})
  equal(verdict("S#.\n###\n", "exit = edge=East"), {1, "a exit-unreachable"})
  equal(verdict("S.#\n###\n", "exit = edge=east"), {1, "a no-exit"})
  equal(verdict(".S.\n#.#\n", "exit = edge=north\nexit = edge=south\nexit = edge=west"), {0})
  equal(verdict("S.0\n###\n..1\n", "walkable = '.', 0, 1\nexit = edge=east id=1"),
        {1, "a exit-unreachable"})
  equal(verdict("S...\n.#E#\n", "hazard = edge=north")[1], 1)
end)

test("from the side, an edge is reached on foot or in a jump", function()
  local config = "[tiles]\nspawn = edge=west\nexit = edge=east\n[movement]\nview = side\njump = 1\n"
  local files = {["a.txt"] = "......\n......\n......\n##...#\n",
                 ["config.ini"] = config .. "leap = 3\n"}
  equal(errors(".", files), {0})
  files["config.ini"] = config .. "leap = 1\n"
  equal(errors(".", files), {1, "a exit-unreachable"})
end)

test("an edge of a Tiled map can be narrowed by other terms", function()
  local files = {["a.tmx"] = map({{"Walls", "../##/.."}, {"Road", "../../oo"}},
                                 {thing("", "Spawn", 1, 1)})}
  files["config.ini"] = "[tiles]\nexit = edge=east\n"
  equal(errors("--strict .", files), {0})
  files["config.ini"] = "[tiles]\nexit = edge=east layer=Road\n"
  equal(errors(".", files), {1, "a exit-unreachable"})
end)

test("what an edge or a pixel cannot mean is refused", function()
  for line, said in pairs {
    ["exit = edge=right"] = "east", ["exit = !edge=east"] = "cannot follow",
    ["exit = object edge=east"] = "cannot follow", ["door = edge=east"] = "no use for edge=",
    ["exit = edge=east edge=west"] = "a line of its own",
    ["exit = edge=east prop.to={level}"] = "cannot capture",
    ["exit = object prop.to={level} prop.x={px}"] = "go together",
    ["exit = object prop.to={level} prop.x={x} prop.y={py}"] = "not both",
    ["exit = object prop.x={px} prop.y={py}"] = "need a {level}",
  } do
    local files = {["a.txt"] = GOOD, ["config.ini"] = "[tiles]\n" .. line}
    contains(tool.run("check .", files).out, said)
  end
end)

test("LDtk's backups and exports are skipped, unless they are all that there is", function()
  local project, backup = tool.project {{"Hall", "0,0"}}, "g/backups/1f_2024-05-17_09-30-00/g.ldtk"
  local files = {["g.ldtk"] = project, [backup] = project, ["backups/real.ldtk"] = project,
                 ["g/simplified/Hall/Walls.csv"] = "0,1\n", ["g/tiled/Hall.tmx"] = map "#.",
                 ["h/simplified/Hall/Walls.csv"] = "0,1\n"}
  equal(skipped(".", files), {[backup] = "LDtk's backups", ["g/tiled/Hall.tmx"] = "LDtk's exports",
                              ["g/simplified/Hall/Walls.csv"] = "LDtk's exports"})
  equal(skipped(backup, files), {})
end)

test("automapping rules are skipped, and levels that only look like them are not", function()
  local rules = map {{"inputnot_Walls", "#"}, {"output2_Walls", "o"}, {"regions", "#"}}
  local files = {
    ["rules.txt"] = "# Walls\r\n[town*]\r\n  auto/walls.tmx\r\n", ["auto/rules.txt"] = "###\n#SE\n",
    ["auto/walls.tmx"] = rules:gsub("<layer", '<tileset firstgid="3" source=":/a.tsx"/><layer', 1),
    ["circuit.tmx"] = map {{"input_a", "#."}, {"output_a", ".#"}, {"Walls", "#."}},
  }
  local kind = "Tiled's automapping rules"
  equal(skipped(".", files), {["rules.txt"] = kind, ["auto/walls.tmx"] = kind})
  contains(tool.run("check auto/walls.tmx", files).out, "is not a level")
end)

test("a file of another format is named as that, and fails", function()
  for text, said in pairs {
    ["[header]\nwidth=2\n\n[layer]\ndata=\n1,1,\n1,1\n\n[event]\ntype=x\n"] = "a Flare map",
    ['[gd_scene format=3]\n\n[node name="Level"]\n'] = "a Godot scene",
    ['{\n"classname" "worldspawn"\n{\n( 0 0 0 ) ( 0 1 0 )\n}\n}\n'] = "a Quake map",
    ["Ideas for later\n\nMore bats in the cave.\nA second boss\n"] = "prose, code or settings",
    ["#####\n#S.E#\n\n#####\n"] = "a blank line splits the level",
  } do
    local done = tool.run("check .", {["a.txt"] = GOOD, ["b.txt"] = text})
    equal(done.status, 2)
    contains(done.out, said)
  end
end)

harness.finish()
