-- `route` and `show`.
local harness = require "harness"
local json = require "json"
local tool = require "tool"
local test, equal, contains, lacks = harness.test, harness.equal, harness.contains, harness.lacks

local KEYS = "[tiles]\nkey.red = r\ndoor.red = R\noneway.south = v\nwalkable = . ~\ncost.3 = ~\n"

local function level(text, config) return {["a.txt"] = text, ["config.ini"] = config} end

test("route draws the route and lists its steps", function()
  local done = tool.run("route a.txt", level "S..\n##.\nE..\n")
  equal({done.status, done.out}, {0, [[
a.txt: 3x3
  1
1 S**
2 ##*
3 E**
# wall  * route  E exit  S spawn
to 1,3: 6 steps, cost 6
    1,1 > 3,1 > 3,3 > 1,3
config: no config.ini found; using the defaults
]]})
end)

test("route goes to each exit, fetching keys", function()
  local report, status = tool.json("route a.txt", level("rSRE#E\n", KEYS))
  local routes = report.levels[1].routes
  equal({status, tool.column(routes[1].cells, "x"), routes[1].steps}, {1, {2, 1, 2, 3, 4}, 4})
  equal(routes[2], {to = {x = 6, y = 1}, name = "", reachable = false, reason = "unreachable",
                    steps = json.null, cost = json.null, cells = {}})
end)

test("route needs a spawn and an exit, or two cells", function()
  for text, said in pairs {["S..\n"] = "has no exit", ["..E\n"] = "no route (no_spawn)"} do
    local done = tool.run("route a.txt", level(text))
    equal(done.status, 1)
    contains(done.out, said)
  end
  contains(tool.run("route a.txt 1,1 3,1", level(".~.\n", KEYS)).out, "2 steps, cost 4\n")
  contains(tool.run("route a.txt 2,1 2,1", level "...\n").out, "0 steps, cost 0\n")
  local diagonal = level("..\n..\n", "[movement]\nmoves = 8\norigin = 0\n")
  contains(tool.run("route a.txt 0,0 1,1", diagonal).out, "1 step, cost 1.41\n    0,0 > 1,1\n")
end)

test("route says what it guessed", function()
  local files = {["a.tmx"] = tool.room("0,0,1", "")}
  contains(tool.run("route a.tmx 1,1 2,1", files).out, "guessed: solid = layer=walls\n")
end)

test("route says why there is none", function()
  for cells, reason in pairs {
    ["1,1 3,1"] = "unreachable", ["2,1 1,1"] = "start_blocked", ["1,1 2,1"] = "goal_blocked",
    ["1,1 4,1"] = "out_of_bounds", ["-1,-1 1,1"] = "out_of_bounds",
  } do
    local report, status = tool.json("route a.txt " .. cells, level ".#.\n")
    equal({status, report.levels[1].routes[1].reason}, {1, reason})
  end
  contains(tool.run("route a.txt 2,1 1,1", level ".#.\n").out, "the start cannot be walked on")
end)

test("every command's json gives the config's origin", function()
  for _, command in ipairs {"check %s", "show %s", "info %s", "route %s", "route %s 1,1 1,1"} do
    for origin = 0, 1 do
      local files = level("SE\n..\n", "[movement]\norigin = " .. origin .. "\n")
      equal(tool.json(command:format "a.txt", files).levels[1].origin, origin)
    end
  end
end)

test("show shades what is cut off, and marks the repair", function()
  local report, status = tool.json("show a.txt", level("S.r.RE\n~#####\nv#####\n..#..E\n", KEYS))
  equal({status, report.levels[1].rows}, {1, {"S*k*DE", ":#####", "v#####", "..+░░X"}})
  equal(report.levels[1].legend["░"], "cut off")
  local out = tool.run("show a.txt", level "S#.E\n").out
  contains(out, "\n1 S+░X\n")
  contains(out, "[exit-unreachable]")
end)

test("show shades nothing where there is no spawn to be cut off from", function()
  equal(tool.json("show a.txt", level ".#.E\n").levels[1].rows, {".#.E"})
end)

test("show is not silent about an unreadable level, even with that rule off", function()
  local done = tool.run("show a.txt", level("0,0\n0\n", "[check]\nunreadable = off\n"))
  equal(done.status, 2)
  contains(done.err, "a.txt: cannot be read")
end)

test("show interlocks hexagons", function()
  local function drawn(stagger)
    local config = "[movement]\nmoves = 6\nstagger = " .. stagger
    return tool.run("show a.txt", level("SE#\n..#\n", config)).out:match "\n  1\n(.-)\n%. floor"
  end
  equal(drawn "odd-r", "1 S E #\n2  . . #")
  equal(drawn "even-r", "1  S E #\n2 . . #")
  equal(drawn "odd-q", "1 S   #\n    E\n2 .   #\n    .")
end)

test("show draws each level of a project, and --png the first", function()
  local files = {["w.ldtk"] = tool.project {{"Yard", "0,0,0,1,0"}, {"Cave", "0,1,0"}}}
  contains(tool.run("show w.ldtk", files).out, "w.ldtk (Cave): 3x1")
  local out = tool.run("show w.ldtk --png w.png", files).out
  contains(out, "w.ldtk (Yard): 5x1")
  lacks(out, "Cave")
end)

harness.finish()
