local harness = require "harness"
local json = require "json"
local tool = require "tool"
local test, equal, contains = harness.test, harness.equal, harness.contains

-- Nothing in it fits the usual habits.
local TOWN = [[
<map orientation="orthogonal" width="6" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="grass" tilewidth="8" tileheight="8" tilecount="10"/>
<tileset firstgid="11" name="old stone" tilewidth="8" tileheight="8" tilecount="2">
  <tile id="1" type="Rock"><properties><property name="hard" value="very"/></properties></tile>
</tileset>
<layer name="Ground" width="6" height="1"><data encoding="csv">1,2,3,3,2147483653,0</data></layer>
<layer name="Top Bits" width="6" height="1"><data encoding="csv">0,0,0,0,12,12</data></layer>
<objectgroup name="Things">
  <object id="1" type="hero" x="4" y="4"/>
  <object id="2" type="warp" name="North" x="20" y="4">
    <properties><property name="to" value="cave"/></properties></object>
  <object id="3" type="warp" name="South" x="28" y="4">
    <properties><property name="to" value="cave"/></properties></object>
</objectgroup></map>]]

test("a text level's tiles, with their rules", function()
  local files = {["a.txt"] = "S~.\n#'E\n", ["config.ini"] = "[tiles]\nwalkable = . ~\ncost.5 = ~\n"}
  local level = tool.json("info a.txt", files).levels[1]
  equal({level.walkable, level.layers[1].tiles},
        {4, {S = 1, E = 1, ["~"] = 1, ["."] = 1, ["#"] = 1, ["'"] = 1}})
  local out = tool.run("info a.txt", files).out
  for _, row in ipairs {"1 +%- +'#'\n", '1 +%- +"\'"\n', "1 +spawn +'S'\n", "cost.5[^\n]* '~'\n",
                        "cost.5 = ~ +; config line 3\n", "4 of 6 cells"} do
    assert(out:find(row), row)
  end
end)

test("a map that no rule fits", function()
  local report, status = tool.json("info a.tmx", {["a.tmx"] = TOWN})
  local level = report.levels[1]
  equal({status, level.walkable}, {0, json.null})
  equal(tool.column(level.layers, "tiles"),
        {{["1"] = 1, ["2"] = 1, ["3"] = 2, ["5"] = 1}, {["12"] = 2}, {}})
  equal(level.layers[1].kinds[1].selector, "layer=Ground tileset=grass id=0-2,4")
  equal(level.layers[3].kinds[2], {
    selector = "object layer=Things class=warp", count = 2, rules = {},
    names = {North = 1, South = 1}, properties = {to = {cave = 2}},
  })
  local out = tool.run("info a.tmx", {["a.tmx"] = TOWN}).out
  for _, piece in ipairs {'"layer=Top Bits"', "12 (2)", "prop.to: cave (2)", "does not load yet"} do
    contains(out, piece)
  end
end)

test("its selectors can be pasted into a config", function()
  local layers = tool.json("info a.tmx", {["a.tmx"] = TOWN}).levels[1].layers
  local rock, hero, warp = layers[2].kinds[1], layers[3].kinds[1], layers[3].kinds[2]
  equal(rock.selector, '"layer=Top Bits" "tileset=old stone" class=Rock prop.hard=very id=1')
  local files = {["a.tmx"] = TOWN, ["config.ini"] =
    ("[tiles]\nsolid = %s\ncost.2 = %s\nspawn = %s\nexit = %s\n"):format(
      rock.selector, layers[1].kinds[1].selector, hero.selector, warp.selector)}
  local level = tool.json("info a.tmx", files).levels[1]
  equal({level.walkable, level.layers[2].kinds[1].rules}, {4, {"solid"}})
  equal(tool.column(level.layers[3].kinds, "rules"), {{"spawn"}, {"exit"}})
  equal(tool.column(tool.json("check", files).levels[1].exits, "cost"), {4, 6})
end)

test("guesses are marked as such, and each level of a project is listed", function()
  local files = {["w.ldtk"] = tool.project {{"Yard", "0,0,0,1"}, {"Cave", "0,1,0"}}}
  local levels = tool.json("info w.ldtk", files).levels
  equal({tool.column(levels, "walkable"), levels[1].rules[1].source}, {{3, 2}, "guess"})
  equal(tool.column(tool.json("info w.ldtk --level Cave", files).levels, "name"), {"Cave"})
end)

test("a folder's layers are merged by name, and what is wrong or skipped is said", function()
  local files = {["a.tmx"] = TOWN, ["sub/b.tmx"] = TOWN:gsub("1,2,3,3", "4,4,8,8"),
                 ["README.txt"] = "Hello", ["config.ini"] = "[tiles]\nexit = edge=east\n"}
  local done = tool.run("info .", files)
  equal(done.status, 0)
  for _, piece in ipairs {"sub/b.tmx: 6x1, tmx", "README.txt: skipped", "2 levels in all",
                          "tileset=grass id=0-4,7\n", "prop.to: cave (4)", "config line 2\n"} do
    contains(done.out, piece)
  end
  files["c.tmx"] = "<map"
  local report, status = tool.json("info .", files)
  equal({status, tool.column(report.levels, "file")}, {2, {"a.tmx", "c.tmx", "sub/b.tmx"}})
  equal(report.levels[1], tool.json("info a.tmx", files).levels[1])
  equal(tool.run("info .", {}).status, 2)
end)

test("JSON that is no map is refused", function()
  local done = tool.run("info a.json", {["a.json"] = '{"width": 2, "height": 2}'})
  equal(done.status, 2)
  contains(done.err, "a.json")
end)

harness.finish()
