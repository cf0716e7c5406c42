-- Level files and configs as people save them, from end to end.
local harness = require "harness"
local json = require "json"
local tool = require "tool"
local test, equal, contains = harness.test, harness.equal, harness.contains

local MAZE = "0 1 0 0 0\n0 1 0 1 0\n0 0 0 0 0\n0 1 1 1 0\n0 0 0 1 0\n"
local NUMBERED = "[tiles]\nspawn = 8\nexit = 9\n"
local NONE = json.null

local function check(level, config)
  local report, status = tool.json("check a.txt", {["a.txt"] = level, ["config.ini"] = config})
  return report.levels[1], status
end

-- A name, the level, its config, the exit status, and the cost of each exit.
for _, case in ipairs {
  {"a maze", "5 5 0 0 4 4\n" .. MAZE, nil, 0, {8}},
  {"a maze that ends in a wall", "5 5 0 0 4 3\n" .. MAZE, nil, 1, {NONE}},
  {"each exit is judged", "E.S#E\n", nil, 1, {2, NONE}},
  {"touching exit tiles are one exit", "S.E\n..E\n", nil, 0, {2}},
  {"an ID that is not listed is a wall", "8,7,9\n", NUMBERED, 1, {NONE}},
  {"a range of walkable IDs", "8,7,9\n", NUMBERED .. "walkable = 0, 5-7\n", 0, {2}},
  {"a byte order mark and CRLF", "\239\187\191S.\r\n#E\r\n\r\n", nil, 0, {2}},
  {"semicolons", "8;0\n1;9\n", NUMBERED, 0, {2}},
  {"a trailing comma", "8,0,\n1,9\n", NUMBERED, 0, {2}},
  {"an array from source code", "{\n  {8,0},\n  {1,9},\n};\n", NUMBERED, 0, {2}},
  {"flip bits", "8,-2147483643,268435461,9\n", NUMBERED .. "walkable = 5\n", 0, {3}},
  {"characters of several bytes", "S█E\n·.·\n", "[tiles]\nwalkable = ., ·\n", 0, {4}},
  {"rows of unequal length", "8,0,0\n0,9\n", NUMBERED, 2, {}},
} do
  test(case[1], function()
    local level, status = check(case[2], case[3])
    equal({status, tool.column(level.exits, "cost")}, {case[4], case[5]})
  end)
end

test("a level needs a spawn and an exit", function()
  for text, rule in pairs {["..E\n"] = "no-spawn", ["S..\n"] = "no-exit"} do
    local level, status = check(text)
    equal({status, tool.column(level.findings, "rule")}, {1, {rule}})
  end
end)

test("a config may be indented and in any letter case", function()
  local level = check("S#\n.E\n", "[Movement]\n  Moves = 8\n  Corners = one\n")
  harness.values("1.414", level.exits[1].cost)
end)

test("a typo in the config is named with its line and the right word", function()
  local files = {["a.txt"] = "SE\n", ["config.ini"] = "[tiles]\nwalkabel = 0\n"}
  for _, command in ipairs {"check", "show", "route", "info", "check --config config.ini"} do
    local done = tool.run(command .. " a.txt", files)
    equal(done.status, 2)
    contains(done.out .. done.err, "config.ini:2")
    contains(done.out .. done.err, "walkable")
  end
end)

test("every command reads standard input, under the config of the working folder", function()
  local files = {["a.txt"] = "8 0 9\n", ["config.ini"] = NUMBERED}
  for _, command in ipairs {"check -", "show -", "info -", "route -", "route - 1,1 3,1"} do
    local report, status = tool.json(command .. " <a.txt", files)
    equal({status, report.levels[1].file, report.levels[1].config}, {0, "<stdin>", "config.ini"})
  end
  equal(tool.run("route - <a.txt", {["a.txt"] = "5 5 0 0 4 4\n" .. MAZE}).status, 0)
end)

test("--as names the kind, and --config the config", function()
  local files = {["a.txt"] = "80 9\n0009\n", ["other.ini"] = NUMBERED}
  equal(tool.run("check --config other.ini a.txt", files).status, 2)
  local report = tool.json("check --config other.ini --as characters a.txt", files)
  equal({report.levels[1].config, report.levels[1].exits[1].cost}, {"other.ini", 4})
end)

test("--agent checks as that agent", function()
  local files = {["a.txt"] = "S_E\n", ["config.ini"] = "[agent.bat]\nwalkable = _\n"}
  for _, command in ipairs {"check a.txt", "show a.txt", "route a.txt", "route a.txt 1,1 3,1"} do
    equal(tool.run(command, files).status, 1)
    equal(tool.run(command .. " --agent bat", files).status, 0)
    equal(tool.run(command .. " --agent cat", files).status, 2)
  end
end)

test("a missing file is reported by every command", function()
  for _, command in ipairs {"check x.txt", "show x.txt", "info x.txt", "route x.txt 1,1 2,2"} do
    local report, status = tool.json(command, {})
    equal({status, report.levels[1].file, report.levels[1].findings[1].rule},
          {2, "x.txt", "unreadable"})
  end
end)

test("the sample levels pass", function()
  local done = tool.run("check --strict", ".")
  contains(done.out, " 0 failed")
  equal(done.status, 0)
end)

harness.finish()
