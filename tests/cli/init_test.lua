local harness = require "harness"
local tool = require "tool"
local test, equal, contains = harness.test, harness.equal, harness.contains
local map, thing, errors = tool.map, tool.thing, tool.errors

-- The lines in force of the config that `init` writes, without their comments; and its folder.
local function drafted(files)
  local done = tool.run("init", files)
  equal({done.status, done.err}, {0, ""})
  local lines = {}
  for line in harness.read(done.folder .. "/config.ini"):gmatch "[^\n]+" do
    if line:find "^%l" then lines[#lines + 1] = line:gsub("  +; .*", "") end
  end
  return lines, done.folder
end

local SPAWN, EXIT = thing("", "Spawn", 1, 1), thing("", "Exit", 3, 1)
local SOUND = map("...#", {SPAWN, EXIT})

test("it writes autodetection's guesses, so that nothing is left to guess", function()
  local lines, folder = drafted {["maps/a.tmx"] = SOUND}
  equal(lines, {"solid = layer=walls", "spawn = object name=spawn*", "exit = object name=exit*",
                "view = top"})
  local report, status = tool.json("check --strict .", folder)
  equal({status, report.levels[1].guesses}, {0, {}})
end)

test("it never overwrites, and writes nothing without levels", function()
  local done = tool.run("init .", {["a.tmx"] = SOUND, ["config.ini"] = "[window]\n"})
  equal({done.status, harness.read(done.folder .. "/config.ini")}, {2, "[window]\n"})
  contains(done.err, "never overwrites")
  if not tool.is_windows then -- wine hides a dangling link
    equal(tool.run("init", {["a.tmx"] = SOUND}, "ln -s lost config.ini &&").status, 2)
  end
  done = tool.run("init", {["notes.md"] = ""})
  equal({done.status, io.open(done.folder .. "/config.ini") == nil}, {2, true})
  equal(tool.run("init a.tmx", {["a.tmx"] = SOUND}).status, 2)
end)

test("it leaves out levels with a config of their own, and says which config it hides", function()
  local done = tool.run("init game/", {
    ["config.ini"] = "[tiles]\n", ["game/a.tmx"] = SOUND, ["game/bad.tmx"] = "<map",
    ["game/demo/b.txt"] = "SE\n", ["game/demo/config.ini"] = "[tiles]\n"})
  equal(done.status, 0)
  contains(done.out, "wrote game/config.ini from 1 level")
  contains(done.out, "no longer use config.ini")
  contains(done.err, "bad.tmx")
end)

test("any name reads back", function()
  for _, name in ipairs {"a b", "it&apos;s", "&quot;q&quot;", "&apos;&quot; ; #", "two&#10;lines",
                         "x, y", "{level}", "a class=b", "&#160;", ("long "):rep(80)} do
    local _, folder = drafted {
      ["a.tmx"] = map({{"Blocked " .. name, ".#.."}}, {thing("Hero " .. name, "", 1, 1), EXIT}),
      ["it's; #1 \"notes\".txt"] = "To do\n"}
    equal(errors(".", folder), {1, "a exit-unreachable"})
  end
end)

local function linked(properties, name)
  local lines, folder = drafted {
    ["a.tmx"] = map("...#", {SPAWN, thing("Door", name or "", 3, 1, properties)}),
    ["cave.tmx"] = map("#...", {thing("", "mouth", 2, 1), thing("", "Exit", 4, 1)})}
  equal(errors(".", folder), {0})
  return lines[3]
end

test("it finds how exits name a level, and where they arrive", function()
  local start = "exit = object class=Door "
  equal(linked {"map", "cave", "at", "mouth"}, start .. "prop.map={level} prop.at={entry}")
  equal(linked({"file", "cave.lua"}, "mouth"), start .. "prop.file={level} name={entry}")
  equal(linked {"to", "Cave", "tx", 1, "ty", 0}, start .. "prop.to={level} prop.tx={x} prop.ty={y}")
  equal(linked({"x", 12, "y", 4}, "To cave"), start .. '"name=to {level}" prop.x={px} prop.y={py}')
  equal(linked {"step2", "go cave.tmx,1,0,fade"}, 'exit = object "prop.step*=go {level},{x},{y}*"')
  equal(linked {"url", "cave.tmx#mouth"}, 'exit = object "prop.url={level}#{entry}"')
end)

test("monsters are not taken for the spawn, nor music or signs for a link", function()
  local function room(other)
    return map("....#", {thing("spawn", "rat", 1, 1), thing("spawn", "bat", 2, 1),
                         thing("spawn", "", 2, 1),
                         thing("sound", "", 1, 1, {"song", other, "text", "Go to " .. other}),
                         thing("warp", "door", 3, 1, {"map", other})})
  end
  equal(drafted {["a.tmx"] = room "b", ["b.tmx"] = room "a"},
        {"solid = layer=walls", "spawn =", "exit = object class=warp prop.map={level} name={entry}",
         "view = top", "start = arrivals"})
end)

test("where objects stand tells walls from floor", function()
  local function walls(layers) return drafted {["a.tmx"] = map(layers, {SPAWN, EXIT})} end
  equal(walls {{"Walkable", "...#"}}[1], "solid = layer=Walkable")
  equal({table.unpack(walls {{"Walkable", "###."}}, 1, 2)},
        {"walkable = layer=Walkable", "spawn = object name=spawn*"})
  equal(walls {{"One", "####"}, {"Two", ".#.#"}, {"Three", "...#"}}[1], "solid = layer=Two")
  equal(walls {{"One", "####"}}[1], "solid =")
end)

test("keys are paired with doors", function()
  local function locks(key, door)
    return {table.unpack(drafted {["a.tmx"] = map("...#", {SPAWN, EXIT, key, door})}, 4, 5)}
  end
  equal(locks(thing("Item", "", 1, 1, {"kind", "RedKey"}),
              thing("Gate", "", 2, 1, {"needs", "RedKey"})),
        {"key = object class=Item prop.kind={name}", "door = object class=Gate prop.needs={name}"})
  equal(locks(thing("Key", "", 1, 1), thing("Door", "", 2, 1)),
        {"key = object class=Key", "door = object class=Door"})
  equal(locks(thing("Coin", "", 1, 1), thing("Door", "", 2, 1)), {"view = top"})
end)

test("a long level with ground and no end is a run to the right", function()
  local sky = ("............/"):rep(2)
  local lines, folder = drafted {["a.tmx"] = map {{"Walls", sky .. "............/###..#######"},
                                                   {"Spikes", sky .. "........#.../............"}}}
  equal(lines, {"solid = layer=walls", "spawn = edge=west", "exit = edge=east",
                "hazard = layer=Spikes", "view = side", "jump = 3", "leap = 4"})
  equal(errors(".", folder), {0})
end)

test("the tiles of text levels are judged by how they are laid", function()
  equal(drafted {["a.txt"] = "#######\n#@ ; E#\n#  ~~ #\n# ;~~ #\n#######\n"},
        {"walkable = ' ', ';'", "spawn = '@'", "exit = 'E'", "view = top"})
  equal(drafted {["a.txt"] = ".......\n.$...|.\nXXX..|.\n.....|.\n.P.$.|.\nXXXXXXX\n"},
        {"walkable = '.', '$'", "spawn = 'P'", "exit =", "ladder = '|'", "view = side", "jump = 3",
         "leap = 4"})
  equal(drafted {["a.csv"] = "1,1,1,1,1\n1,8,0,9,1\n1,1,1,1,1\n", ["b.tmx"] = SOUND},
        {"walkable = 0", "solid = layer=walls", "spawn = object name=spawn*", "spawn = 8",
         "exit = object name=exit*", "exit = 9", "ids = text", "view = top"})
end)

test("it names a world that the maps would not find", function()
  local _, folder = drafted {
    ["art/my game.world"] =
      '{"maps": [{"fileName": "../a.tmx"}, {"fileName": "../b.tmx", "x": 32}]}',
    ["a.tmx"] = map("#...", {thing("", "Spawn", 2, 1)}), ["b.tmx"] = map("...#", {EXIT})}
  equal(errors(".", folder), {0})
end)

harness.finish()
