-- In a world of linked levels, one fault is one error, and walls may open.
local harness = require "harness"
local tool = require "tool"
local test, equal, contains, lacks = harness.test, harness.equal, harness.contains, harness.lacks
local map, thing, errors = tool.map, tool.thing, tool.errors

local CONFIG = [[
[check]
unused-selector = off
[tiles]
solid = layer=Walls
spawn = object name=Spawn
exit = object name=Exit
exit = object class=door prop.map={level} prop.to={entry}
]]
local SPAWN, EXIT, IN = thing("", "Spawn", 1, 1), thing("", "Exit", 5, 1), thing("", "in", 1, 1)

local function door(level)
  return thing("door", "", 5, 1, {"map", level, "to", "in"})
end

-- Three corridors in a row, by their walls.
local function chain(a, b, c)
  return {["config.ini"] = CONFIG, ["a.tmx"] = map(a or ".....", {SPAWN, door "b"}),
          ["b.tmx"] = map(b or ".....", {IN, door "c"}), ["c.tmx"] = map(c or ".....", {IN, EXIT})}
end

test("every form of report says what a wall cuts off", function()
  local folder = harness.folder(chain "..#..")
  local levels = tool.json("check", folder).levels
  equal(errors("", folder), {1, "a exit-unreachable"})
  equal(levels[1].findings[1].cuts_off, {"b.tmx", "c.tmx"})
  equal(levels[1].findings[1].cuts_off_levels, {"b", "c"})
  equal(levels[1].exits[1].leads_to, {file = "b.tmx", name = "b", x = 1, y = 1})
  equal(levels[3].cut_off_by, {file = "a.tmx", name = "a", x = 5, y = 1})
  equal(levels[3].exits[1].cost, 4)
  for _, format in ipairs {"text", "github", "junit"} do
    contains(tool.run("check --format " .. format, folder).out, "cuts off 2 levels: b, c")
  end
end)

test("the levels behind a wall are still checked", function()
  equal(errors("", chain("..#..", nil, "..#..")), {1, "a exit-unreachable", "c exit-unreachable"})
end)

test("a cut-off level that is named by itself is told which exit to fix", function()
  local folder = harness.folder(chain "..#..")
  for _, command in ipairs {"check", "show"} do
    local done = tool.run(command .. " c.tmx", folder)
    equal(done.status, 0)
    contains(done.out, 'fix the exit at 5,1 in "a"')
  end
  contains(tool.run("route c.tmx", folder).out, "4 steps")
end)

test("a cause that is only a warning hides no error", function()
  local files = chain "..#.."
  files["config.ini"] = CONFIG .. "[check]\nexit-unreachable = warning\n"
  equal(errors("", files), {1, "b no-spawn", "c no-spawn"})
end)

test("an arrival in a wall is a finding on the exit that leads there", function()
  local folder = harness.folder(chain(nil, "#...."))
  local finding = tool.json("check", folder).levels[1].findings[1]
  equal(errors("", folder), {1, "a spawn-blocked"})
  equal({finding.x, finding.related_file, finding.related_x}, {5, "b.tmx", 1})
  equal(finding.cuts_off, {"b.tmx", "c.tmx"})
  equal(errors("a.tmx", folder), {1, "a spawn-blocked"})
  equal(errors("b.tmx", folder), {1, "b spawn-blocked"})
end)

test("`show` and `route` find the world in the other folders of its config", function()
  local flat = chain()
  local folder = harness.folder {["config.ini"] = CONFIG, ["town/a.tmx"] = flat["a.tmx"],
    ["cave/b.tmx"] = flat["b.tmx"], ["cave/deep/c.tmx"] = flat["c.tmx"]}
  equal(errors(".", folder), {0})
  equal(tool.run("show cave/deep/c.tmx", folder).status, 0)
  for _, command in ipairs {"check", "show", "route"} do
    local done = tool.run(command .. " b.tmx", folder .. "/cave")
    equal(done.status, 0)
    lacks(done.out, "warning:")
  end
end)

local BASELINE = "--baseline known.json"

test("a known fault that comes to cut off more fails", function()
  local files = chain(nil, "..#..")
  local shortcut = thing("door", "", 1, 2, {"map", "c", "to", "in"})
  files["a.tmx"] = map("...../.....", {SPAWN, door "b", shortcut})
  local folder = tool.run("check --update-baseline " .. BASELINE, files).folder
  equal(errors(BASELINE, folder), {0})
  harness.write(folder .. "/a.tmx", chain()["a.tmx"])
  equal(errors(BASELINE, folder), {1, "c no-spawn"})
end)

test("an entry for a cut-off level excuses what is in it, until it changes", function()
  local files = chain("..#..", nil, "..#..")
  local folder = tool.run("check --update-baseline " .. BASELINE, files).folder
  local known = harness.read(folder .. "/known.json")
  local older, removed = known:gsub('[^\n]*"c.tmx", "rule": "exit%-unreachable"[^\n]*\n', "")
  equal(removed, 1)
  harness.write(folder .. "/known.json", older)
  equal(errors(BASELINE, folder), {0})
  harness.write(folder .. "/c.tmx", map(".#...", {IN, EXIT}))
  equal(errors(BASELINE, folder), {1, "c exit-unreachable"})
end)

test("an entry at an arrival, or for its broken link, excuses the exit", function()
  local files = chain()
  files["b.tmx"] = map("#....", {IN, thing("", "Spawn", 2, 1), door "c"})
  for _, entry in ipairs {'"b.tmx", "rule": "spawn-blocked", "x": 1, "y": 1',
                          '"a.tmx", "rule": "link-broken", "target": "b in", "x": 5, "y": 1'} do
    files["known.json"] = '{"pathfind-baseline": 1, "findings": [{"file": ' .. entry .. "}]}"
    equal(errors("a.tmx " .. BASELINE, files), {0})
  end
  equal(errors("a.tmx", files), {1, "a spawn-blocked"})
end)

test("the check says which walls it opened", function()
  local files = {["config.ini"] = CONFIG .. "opens = object class=rubble\n", ["a.tmx"] = map(
    "..#../.###.", {SPAWN, EXIT, thing("rubble", "rocks", 3, 1), thing("rubble", "", 1, 2)})}
  files["a.tmx"] = files["a.tmx"]:gsub('name="rocks"', '%0 id="9"')
  equal(tool.json("check", files).levels[1].opened,
        {{x = 3, y = 1, object = "rocks", object_id = "9"}})
  contains(tool.run("check", files).out, 'opened: a.tmx at 3,1 "rocks"\n')
  contains(tool.run("show a.tmx", files).out, "S***E\n2 /###.")
  equal(tool.run("route a.tmx 1,1 5,1", files).status, 1)
  equal(tool.run("route a.tmx 1,1 1,2", files).status, 1)
end)

test("a swapped layer opens only its own empty cells, and shuts nothing", function()
  local function files(after, name)
    return {["config.ini"] = CONFIG .. "opens = object class=swap prop.with={layer}\n",
            ["a.tmx"] = map({{"Walls", "..#.."}, {"After", after}}, {
              SPAWN, EXIT, thing("swap", "", 3, 1, {"with", name}),
              thing("swap", "", 2, 1, {"with", name})})}
  end
  equal(errors("", files("##.##", "after")), {0})
  equal(errors("", files("..#..", "After")), {1, "a exit-unreachable"})
  equal(errors("", files(".....", "Aftre")), {1, "a exit-unreachable"})
  equal(tool.run("route a.tmx 1,1 2,1", files(".....", "After")).status, 0)
end)

test("a button opens each door in its list, and no other", function()
  local function files(targets)
    local function gate(id, x)
      return (thing("gate", "", x, 1):gsub("<object", '%0 id="' .. id .. '"'))
    end
    return {["config.ini"] = CONFIG .. "key = object class=button prop.for={target}\n"
              .. "door = object class=gate\n",
            ["a.tmx"] = map(".....", {SPAWN, EXIT, thing("button", "", 2, 1, targets),
                                      gate(7, 3), gate(8, 4)})}
  end
  equal(errors("", files {"for", 7, "for", 8}), {0})
  equal(errors("", files {"for", 7}), {1, "a exit-unreachable"})
  equal(errors("", files {"for", 0}), {1, "a exit-unreachable"})
end)

test("captures that cannot work are refused", function()
  for line, cause in pairs {
    ["opens = prop.with={layer}"] = "only an object can give a {layer}",
    ["key = prop.for={target}"] = "only an object can give a key's {target}",
    ["key.red = object prop.for={target}"] = "so it has no name",
    ["solid = object prop.with={layer}"] = "has no use for {layer}",
  } do
    local done = tool.run("check", {["config.ini"] = "[tiles]\n" .. line, ["a.txt"] = "SE\n"})
    equal(done.status, 2)
    contains(done.out, cause)
  end
end)

harness.finish()
