local harness = require "harness"
local json = require "json"
local tool = require "tool"
local test, equal, contains, lacks = harness.test, harness.equal, harness.contains, harness.lacks

local CHECK = "check --baseline known.json "
local UPDATE = CHECK .. "--update-baseline "

-- A folder whose baseline knows all that is wrong in it.
local function with_baseline(files)
  local done = tool.run(UPDATE, files)
  equal(done.status, 0)
  return done.folder
end

-- The exit status, and how many findings are new, known and fixed.
local function outcome(folder, changes)
  for name, text in pairs(changes or {}) do harness.write(folder .. "/" .. name, text) end
  local report, status = tool.json(CHECK, folder)
  local summary = report.summary
  return {status, summary.errors + summary.warnings, summary.known, summary.fixed}
end

local function listed(folder, key)
  return tool.column(json.decode(harness.read(folder .. "/known.json")).findings, key)
end

test("the file is versioned and sorted, with a finding to a line", function()
  local folder = harness.folder {["levels/a.txt"] = "S#E\n", ["levels/b.txt"] = "S..\n"}
  tool.run(UPDATE .. "./levels/b.txt levels/a.txt", folder)
  equal(harness.read(folder .. "/known.json"), [[
{"pathfind-baseline": 1, "findings": [
  {"file": "levels/a.txt", "rule": "exit-unreachable", "x": 3, "y": 1, "line_crc": "29a48b85"},
  {"file": "levels/b.txt", "rule": "no-exit"}
]}
]])
end)

test("known findings pass, and new ones fail", function()
  local folder = with_baseline {["a.txt"] = "S#E\n...\n#.#\n", ["b.txt"] = "S#E\n"}
  equal(outcome(folder), {0, 0, 1, 0})
  lacks(tool.run(CHECK, folder).out, "exit-unreachable")
  equal(outcome(folder, {["a.txt"] = "S#E\n"}), {1, 1, 1, 0})
  equal(outcome(folder, {["a.txt"] = "S.E\n", ["b.txt"] = "S#E#E\n"}), {1, 1, 1, 0})
end)

test("fixing one exit does not excuse breaking another", function()
  equal(outcome(with_baseline {["a.txt"] = "E.S#E\n"}, {["a.txt"] = "E#S.E\n"}), {1, 1, 0, 1})
end)

test("a finding stays known when its line moves or is edited", function()
  local folder = with_baseline {["a.txt"] = "S.#E\n"}
  for _, text in ipairs {"// New\n\nS.#E\n", "####\r\nS.#E\r\n", ".S#E\n"} do
    equal(outcome(folder, {["a.txt"] = text}), {0, 0, 1, 0})
  end
  equal(outcome(folder, {["a.txt"] = "S.#E\n####\nS.#E\n"}), {1, 1, 1, 0})
end)

test("a row that only looks like the known one is new", function()
  local folder = with_baseline {["a.txt"] = "S..\n.##\n.#E\n.##\n.#E\n...\n"}
  equal(outcome(folder, {["a.txt"] = "S..\n.#.\n.#E\n.##\n.#E\n.##\n"}), {1, 1, 0, 1})
  equal(outcome(folder, {["a.txt"] = "S..\n.##\n..E\n.##\n.#E\n.##\n"}), {1, 1, 0, 1})
end)

-- So many ways to spend the keys that the validator cannot try them all.
local function maze_of_doors(way_out)
  return {["a.txt"] = ("R#"):rep(24) .. "\nS" .. ("r"):rep(13) .. ("."):rep(34) .. way_out,
          ["config.ini"] = "[tiles]\nkey.red = r\ndoor.red = R\n[check]\nkeys = spent\n"}
end
local ONE_DOOR, TOO_MANY_DOORS = "RE\n", ("R."):rep(14) .. "E\n"

local function questions(folder)
  return tool.column(tool.json(CHECK, folder).levels[1].findings, "question")
end

test("`undecided` excuses only the question that was open", function()
  local folder = with_baseline(maze_of_doors(ONE_DOOR))
  equal(listed(folder, "question"), {"soft-locks"})
  equal(outcome(folder), {0, 0, 1, 0})
  equal(outcome(folder, maze_of_doors "#E\n")[1], 1)
  harness.write(folder .. "/known.json", [[{"pathfind-baseline": 1, "findings": [
    {"file": "a.txt", "rule": "undecided", "question": "costs"}]}]])
  equal(outcome(folder, maze_of_doors(ONE_DOOR)), {1, 1, 0, 1})
  equal(questions(folder), {"soft-locks"})
end)

local function room_leading_to(level)
  local door = ('<object id="2" type="door" x="12" y="4"><properties>'
    .. '<property name="map" value="%s"/></properties></object>'):format(level)
  return {["a.tmx"] = tool.room("0,0,1", tool.object(1, "start", "", 1) .. door),
          ["config.ini"] = "[tiles]\nsolid = layer=Walls\nspawn = object class=start\n"
            .. "exit = object class=door prop.map={level}\n"}
end

test("a known broken link excuses no other target", function()
  local folder = with_baseline(room_leading_to "attic")
  equal(listed(folder, "target"), {"attic"})
  equal(outcome(folder), {0, 0, 1, 0})
  equal(outcome(folder, room_leading_to "cellar"), {1, 1, 0, 1})
  equal(tool.json(CHECK, folder).levels[1].findings[1].target, "cellar")
  equal(outcome(folder, {["known.json"] = [[{"pathfind-baseline": 1, "findings": [
    {"file": "a.tmx", "rule": "link-broken", "object": "2"}]}]]}), {0, 0, 1, 0})
end)

test("a known finding that leaves a level unchecked holds only for the same layout", function()
  local folder = with_baseline {["a.txt"] = "...E\n"}
  equal(outcome(folder, {["a.txt"] = "// The hall\n...E\n"}), {0, 0, 1, 0})
  equal(outcome(folder, {["a.txt"] = "..#E\n"}), {1, 1, 0, 1})
  equal(outcome(folder, {["known.json"] = [[{"pathfind-baseline": 1, "findings": [
    {"file": "a.txt", "rule": "no-spawn"}]}]]}), {0, 0, 1, 0})

  folder = with_baseline {["a.txt"] = "S..E\n.#..\n", ["config.ini"] = "[movement]\nsize = 2\n"}
  equal(outcome(folder), {0, 0, 1, 0})
  equal(outcome(folder, {["a.txt"] = "S..E\n.##.\n"}), {1, 1, 0, 1})
end)

test("a baseline from version 0.1.0 opens whole", function()
  local files = maze_of_doors(ONE_DOOR)
  files["b.txt"] = "S#E\n"
  files["c.tmx"] = tool.room("0,1,0",
                             tool.object(1, "start", "", 1) .. tool.object(7, "exit", "", 3))
  files["known.json"] = [[
{"pathfind-baseline": 1, "findings": [
  {"file": "a.txt", "rule": "undecided"},
  {"file": "b.txt", "rule": "exit-unreachable", "x": 3, "y": 1, "line_crc": "29a48b85"},
  {"file": "c.tmx", "rule": "exit-unreachable", "object": "7"}
]}
]]
  local folder = harness.folder(files)
  equal(outcome(folder), {0, 0, 3, 0})
  equal(outcome(folder, maze_of_doors(TOO_MANY_DOORS))[1], 1)
  equal(questions(folder)[1], "reach")
end)

test("an object stays known wherever it is moved", function()
  local start = tool.object(1, "start", "", 1)
  local folder =
    with_baseline {["a.tmx"] = tool.room("0,1,0,0", start .. tool.object(2, "exit", "A", 3))}
  local moved = tool.room("0,1,0,0", "\n\n" .. start .. tool.object(2, "exit", "B", 4))
  equal(outcome(folder, {["a.tmx"] = moved}), {0, 0, 1, 0})
end)

test("it holds from any working folder, and in another checkout", function()
  local folder = with_baseline {["levels/a.txt"] = "S#E\n"}
  local copy = harness.folder()
  equal(tool.run("check --baseline ../known.json a.txt", folder .. "/levels").status, 0)
  equal(tool.run(("check --baseline %s/known.json %s"):format(folder, folder), "/").status, 0)
  equal(tool.run(CHECK, copy, "cp -R " .. folder .. "/. . &&").status, 0)
  tool.run("check --baseline ci/known.json --update-baseline", folder, "mkdir ci &&")
  equal(listed(folder .. "/ci", "file"), {"../levels/a.txt"})
end)

test("an update drops what is fixed or gone, and keeps what it did not look at", function()
  local folder = with_baseline {["a.txt"] = "S#E\n", ["b.txt"] = "S#E\n", ["c.txt"] = "S#E\n"}
  tool.run(UPDATE .. "a.txt", folder, "echo SE >a.txt; echo SE >b.txt; rm c.txt;")
  equal(listed(folder, "file"), {"b.txt"})
  contains(tool.run(CHECK, folder).out, "1 fixed")

  folder = with_baseline {["w.ldtk"] = tool.project {{"Cave", "0,1,0"}, {"Yard", "0,1,0"}}}
  tool.run(UPDATE .. "--level Yard", folder)
  equal(listed(folder, "level"), {"Cave", "Yard"})
end)

test("an unreadable file is never known, and keeps its entries", function()
  local folder = with_baseline {["a.txt"] = "S#E\n"}
  equal(tool.run(UPDATE, folder, "printf '0 0\\n0\\n' >a.txt;").status, 2)
  equal(listed(folder, "rule"), {"exit-unreachable"})
  equal(outcome(folder), {2, 1, 0, 0})
end)

test("what is not a baseline is refused, and left alone", function()
  for text, message in pairs {
    ["<<<<<<< HEAD\n"] = "known.json:1:1: is not a baseline",
    ['{"name": "game"}'] = "is not a baseline",
    ['{"pathfind-baseline": 2, "findings": []}'] = "version 2",
    ['{"pathfind-baseline": 1, "findings": [{"file": 3}]}'] = "finding 1 lacks",
  } do
    local done = tool.run(UPDATE, {["a.txt"] = "S#E\n", ["known.json"] = text})
    contains(done.err, message)
    equal({done.status, harness.read(done.folder .. "/known.json")}, {2, text})
  end
  contains(tool.run(CHECK, {["a.txt"] = "SE\n"}).err, "no such baseline")
end)

test("an update under a bad --config loses no entry", function()
  local folder = tool.run("check --baseline k.json --update-baseline", {["a.txt"] = "S#E\n"}).folder
  local before = harness.read(folder .. "/k.json")
  equal(tool.run("check -c lost.ini --baseline k.json --update-baseline", folder).status, 2)
  equal(harness.read(folder .. "/k.json"), before)
end)

harness.finish()
