-- The maps of a Tiled world join at their edges.
local harness = require "harness"
local tool = require "tool"
local test, equal, contains = harness.test, harness.equal, harness.contains
local map, thing, errors = tool.map, tool.thing, tool.errors

local START = map("#...", {thing("", "Spawn", 2, 1)})
local FINISH = map("...#", {thing("", "Exit", 3, 1)})

-- Each entry is {file, x, y, width, height}.
local function world(entries)
  local parts = {}
  for i, entry in ipairs(entries) do
    local size = entry[4] and (', "width": %d, "height": %d'):format(entry[4], entry[5]) or ""
    parts[i] = ('{"fileName": "%s", "x": %d, "y": %d%s}'):format(entry[1], entry[2], entry[3], size)
  end
  return ('{"type": "world", "maps": [%s]}'):format(table.concat(parts, ", "))
end

local PAIR = world {{"a.tmx", 0, 0, 32, 8}, {"b.tmx", 32, 0, 32, 8}}

local function exits(arguments, files)
  local names = {}
  for i, level in ipairs(tool.json("check " .. arguments, files).levels) do
    names[i] = table.concat(tool.column(level.exits, "name"), " ")
  end
  return names
end

test("a player walks from one map into the next, unless a wall is in the way", function()
  local files = {["w.world"] = PAIR, ["a.tmx"] = START, ["b.tmx"] = FINISH}
  for _, path in ipairs {".", "a.tmx", "b.tmx", "w.world"} do equal(errors(path, files), {0}) end
  equal(exits(".", files), {"b", "a Exit"})
  files["b.tmx"] = map("..#.", {thing("", "Exit", 4, 1)})
  equal(errors(".", files), {1, "b exit-unreachable"})
end)

test("maps in other folders, of one name, and out of line", function()
  local files = {
    ["w.world"] = world {{"town/a.tmx", 0, 0, 32, 8}, {"cave\\\\a.tmx", 16, 8, 32, 8}},
    ["town/a.tmx"] = map("...#", {thing("", "Spawn", 1, 1)}), ["cave/a.tmx"] = FINISH,
  }
  equal(errors(".", files), {0})
  equal(exits(".", files), {"../town/a Exit", "../cave/a"})
  equal(errors("a.tmx", harness.folder(files) .. "/cave"), {0})
end)

test("the maps' own sizes count, not those that the world last saw", function()
  local files = {["a.tmx"] = START, ["b.tmx"] = FINISH}
  for _, width in ipairs {8, 64, false} do
    files["w.world"] = world {{"a.tmx", 0, 0, width, 8}, {"b.tmx", 32, 0, width, 8}}
    equal(exits(".", files), {"b", "a Exit"})
  end
  files["w.world"] = world {{"a.tmx", 0, 0, 40, 8}, {"b.tmx", 40, 0, 32, 8}}
  equal(exits(".", files), {"", "Exit"})
end)

test("patterns place maps by their names", function()
  local files = {
    ["w.world"] = [[{"patterns": [{"regexp": "m_(-?\\d+)_0*(\\d+)\\.tmx", "multiplierX": 32,
      "multiplierY": 8, "offsetX": 64}], "maps": [{"fileName": "end.tmx", "x": 96, "y": 16}]}]],
    ["m_-1_02.tmx"] = START, ["m_0_2.tmx"] = map "....", ["end.tmx"] = FINISH,
    ["config.ini"] = "[tiles]\nsolid = layer=Walls\n",
  }
  equal(errors(".", files), {0})
  equal(exits(".", files), {"m_0_2 Exit", "m_0_2", "m_-1_02 end"})
end)

test("an infinite map meets its neighbour where its tiles end", function()
  local endless = ([[<map width="9" height="9" infinite="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" name="stone" tilecount="2"/><layer name="Ground"><data encoding="csv">
    <chunk x="4" y="0" width="6" height="2">0,1,1,1,0,0,0,0,0,0,0,0</chunk></data></layer>
    <objectgroup>%s</objectgroup></map>]]):format(thing("", "Exit", 7, 1))
  local files = {["w.world"] = world {{"a.tmx", 8, 0}, {"b.tmx", 0, 0}}, ["a.tmx"] = START,
                 ["b.tmx"] = endless, ["config.ini"] = "[tiles]\nsolid = layer=Walls\n"}
  equal(errors(".", files), {0})
  equal(exits(".", files), {"b", "a Exit"})
end)

test("infinite maps meet where they reach left of their own 0,0", function()
  local function endless(objects)
    return ([[<map width="9" height="9" infinite="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" name="stone" tilecount="2"/><layer name="Ground"><data encoding="csv">
      <chunk x="-3" y="0" width="4" height="1">1,1,1,1</chunk></data></layer>
      <objectgroup>%s</objectgroup></map>]]):format(objects)
  end
  for _, size in ipairs {{}, {32, 8}} do
    local entries = {}
    for i, name in ipairs {"a.tmx", "b.tmx", "c.tmx"} do
      entries[i] = {name, 32 * i, 0, size[1], size[2]}
    end
    local files = {["w.world"] = world(entries), ["a.tmx"] = endless(thing("", "Spawn", -2, 1)),
                   ["b.tmx"] = endless "", ["c.tmx"] = endless(thing("", "Exit", 1, 1)),
                   ["config.ini"] = "[tiles]\nsolid = layer=Walls\n"}
    equal(exits(".", files), {"b", "a c", "b Exit"})
    equal(errors(".", files), {0})
  end
end)

test("from the side, a map that is only fallen into finds the one above it", function()
  local files = {["w.world"] = world {{"a.tmx", 0, 0}, {"b.tmx", 0, 16}},
                 ["a.tmx"] = map(".../#.#", {thing("", "Spawn", 1, 1)}),
                 ["b.tmx"] = map(".../.../.../###", {thing("", "Exit", 3, 3)}),
                 ["config.ini"] = "[movement]\nview = side\n"}
  equal(exits(".", files), {"b", "Exit"})
  equal(errors("b.tmx", files), {0})
end)

test("a locked door on an edge is named as what keeps a player out", function()
  local files = {["w.world"] = PAIR, ["a.tmx"] = START,
                 ["b.tmx"] = map("...#", {thing("Gate", "", 1, 1), thing("", "Exit", 3, 1)}),
                 ["config.ini"] = "[tiles]\ndoor.red = object class=Gate\n"}
  equal(errors(".", files), {1, "b no-spawn"})
  contains(tool.run("check .", files).out,
           'the red door at 1,1 keeps out a player who comes from "a"')
end)

test("a neighbour that is missing or damaged is a broken link", function()
  local files = {["w.world"] = PAIR, ["a.tmx"] = START}
  equal(errors(".", files), {1, "a link-broken"})
  files["b.tmx"] = "<map"
  equal(errors("a.tmx", files), {1, "a link-broken"})
end)

test("the config names the worlds, or says that there are none", function()
  local files = {["maps/a.tmx"] = START, ["maps/b.tmx"] = FINISH,
                 ["art/w.world"] = PAIR:gsub('"(%a%.tmx)', '"../maps/%1'),
                 ["config.ini"] = "[tiles]\nworld = art/w.world\n"}
  equal(errors("maps", files), {0})
  files["maps/w.world"], files["config.ini"] = PAIR, "[tiles]\nworld =\n"
  equal(exits("maps", files), {"", "Exit"})
end)

test("a damaged world is an error that names it, and another program's is passed over", function()
  local files = {["the first map.tmx"] = map("..#", {thing("", "Spawn", 1, 1),
                                                     thing("", "Exit", 2, 1)})}
  for text, said in pairs {
    [PAIR:sub(1, -9)] = "w.world:1", [PAIR:gsub("0", '"0"', 1)] = "must be a number",
    [""] = "w.world", ["// Ours\n" .. PAIR] = "w.world:1",
    ['{"maps": [{}]}'] = "fileName", ['{"patterns": [{"regexp": "(a)"}]}'] = "two numbers",
    ['{"patterns": [{"regexp": "(a)(b"}]}'] = "missing closing parenthesis",
    ['{"patterns": [{"regexp": "^(.*)(?:.*.*.*.*)*[xy][xy](z?)"}]}'] = "match limit",
  } do
    files["w.world"] = text
    local done = tool.run("check .", files)
    equal(done.status, 2)
    contains(done.out, said)
  end
  files["w.world"] = "<sdf><world/></sdf>"
  equal(errors(".", files), {0})
end)

harness.finish()
