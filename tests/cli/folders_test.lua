-- Which files `check` takes, and in what order.
local harness = require "harness"
local tool = require "tool"
local test, equal, contains = harness.test, harness.equal, harness.contains

local GOOD = "S.E\n"

local function checked(arguments, files, before)
  local report, status = tool.json("check " .. arguments, files, before)
  return {status, tool.column(report.levels, "file")}
end

test("with no path, levels/ is checked, or else the working folder", function()
  equal(checked("", {["levels/a.txt"] = GOOD, ["b.txt"] = GOOD}), {0, {"levels/a.txt"}})
  equal(checked("", {["maps/a.txt"] = GOOD, ["b.TXT"] = GOOD}), {0, {"b.TXT", "maps/a.txt"}})
end)

test("nothing to check is not a pass", function()
  local done = tool.run("check .", {["notes.md"] = GOOD, ["package.json"] = "{}"})
  equal(done.status, 2)
  contains(done.err, "nothing to check")
  equal(checked(".", {}), {2, {}})
end)

test("a bad or missing --config is reported once, in the format asked for", function()
  local files = {["a.txt"] = GOOD, ["b.txt"] = GOOD, ["bad.ini"] = "[tiles]\nwalkabel = 0\n"}
  equal(checked("--config bad.ini", files), {2, {"bad.ini"}})
  equal(checked("--config lost.ini", files), {2, {"lost.ini"}})
  contains(tool.run("check --config bad.ini --format junit", files).out, 'errors="1"')
end)

test("what is not a level is skipped in a folder, and refused when named", function()
  local files = {
    ["a.txt"] = GOOD, ["README.txt"] = "Hello", ["CMakeLists.txt"] = "project(game)",
    [".git/b.txt"] = "", [".#a.txt"] = "", ["package.json"] = '{"name": "game"}',
    ["tiles.json"] = '{"type": "tileset", "name": "t", "tilewidth": 8, "tileheight": 8}',
  }
  equal(checked(".", files), {0, {"a.txt"}})
  equal(checked(". package.json", files), {2, {"a.txt", "package.json"}})
end)

test("one bad file does not stop the others", function()
  local files = {["a.txt"] = "\0\1\2", ["b.txt"] = GOOD, ["c.tmx"] = "<map", ["d.txt"] = "S#E\n"}
  local report, status = tool.json("check", files)
  equal({status, report.summary.levels, report.summary.failed}, {2, 4, 3})
  equal(report.levels[2].exits[1].cost, 2)
end)

test("a file is checked once, however often it is named", function()
  equal(checked("maps/ maps/a.txt ./maps/a.txt maps", {["maps/a.txt"] = GOOD}),
        {0, {"./maps/a.txt"}})
end)

test("links to folders are followed, but not around a loop", function()
  local links = "ln -s .. levels/inner/up && ln -s ../shared levels/shared &&"
  equal(checked("", {["levels/inner/a.txt"] = GOOD, ["shared/b.txt"] = GOOD}, links),
        {0, {"levels/inner/a.txt", "levels/shared/b.txt"}})
end)

tool.posix_test("a pipe or a dead link is unreadable, and is not waited for", function()
  equal(checked("", {}, "mkfifo a.txt && ln -s gone b.txt && timeout 20"), {2, {"a.txt", "b.txt"}})
end)

test("--level picks one level of a project", function()
  local files = {
    ["a.txt"] = GOOD,
    ["w.ldtk"] = tool.project {{"Yard", "0,2,0"}, {"Cave", "0,1,0"}},
    ["config.ini"] = "[tiles]\nsolid = layer=Walls id=1\n",
  }
  local report, status = tool.json("check w.ldtk", files)
  equal({status, tool.column(report.levels, "name")}, {1, {"Yard", "Cave"}})
  equal(checked("--level Yard", files), {0, {"w.ldtk"}})
  equal(tool.run("check --level Attic w.ldtk", files).status, 2)
  contains(tool.run("check w.ldtk", files).out, 'level "Cave"')
end)

test("the output is the same for any number of jobs", function()
  local files = {["config.ini"] = "[tiles]\nkey.a = k\nsolid = '#'\nsolid = layer=Wals\n"}
  local texts = {GOOD, "S#E\n", "..E\n", "1,2\n3\n", "S.E#k\n"}
  for i = 1, 200 do
    files[("%d/%d.txt"):format(i % 7, i)] = ("."):rep(i % 5 == 3 and 0 or i) .. texts[i % 5 + 1]
  end
  local folder = harness.folder(files)
  for _, format in ipairs {"text", "json", "github", "junit"} do
    local alone = tool.run("check --jobs 1 --format " .. format, folder).out
    contains(alone, "exit-unreachable")
    for _, jobs in ipairs {2, 7, 64} do
      equal(tool.run(("check --jobs %d --format %s"):format(jobs, format), folder).out, alone)
    end
  end
end)

harness.finish()
