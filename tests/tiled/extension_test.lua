-- Uses the extension in Tiled, with the keyboard and the mouse of a 1100x700 display that has no
-- window manager. arg[1] is the build folder, which gets the screenshots.
local t = require "harness"

local function run(command, ...)
  local output, status = t.shell("exec 2>&1; " .. command:format(...))
  assert(status == 0, output)
  return output
end

local function xdotool(...) return run("timeout 30 xdotool %s", table.concat({ ... }, " ")) end

-- Tiled acts on input in its own time.
local function eventually(want, look, ...)
  for _ = 1, 40 do
    if look(...) == want then return end
    run "sleep 0.25"
  end
  run("import -window root %s", t.quote(arg[1] .. "/tiled-failure.png"))
  t.equal(look(...), want)
end

-- The game

local function object(id, name, class, x, y, to)
  return ('<object id="%d" name="%s" type="%s" x="%d" y="%d" width="16" height="16">%s</object>')
    :format(id, name, class, x * 16, y * 16,
      to and '<properties><property name="map" value="' .. to .. '"/></properties>' or "")
end

local function map(attributes, data, objects)
  return ([[
<map version="1.8" orientation="orthogonal" width="7" height="1" tilewidth="16" tileheight="16" %s>
 <tileset firstgid="1" source="tiles.tsx"/>
 <layer id="1" name="Walls" width="7" height="1"><data encoding="csv">%s</data></layer>
 <group id="2" name="Play"><objectgroup id="3" name="Things">%s</objectgroup></group>
</map>]]):format(attributes, data, table.concat(objects))
end

local CONFIG = [[
[tiles]
solid = layer=Walls id=2
spawn = object class=spawn
exit = object class=exit
exit = object class=warp prop.map={level} name={entry}
]]

local game = t.folder() .. "/Höhle & co"
t.write(game .. "/config.ini", CONFIG)
t.write(game .. "/hall.tmx", map("", "1,1,1,2,1,1,1",
  { object(1, "Hero", "spawn", 1, 0), object(2, "Tür", "warp", 6, 0, "cellar"),
    object(3, "Hatch", "warp", 0, 0, "nowhere") }))
t.write(game .. "/cellar.tmx", map("", "1,1,1,1,1,1,1",
  { object(1, "Tür", "warp", 0, 0, "hall"), object(2, "End", "exit", 6, 0) }))
t.write(game .. "/wilds.tmx", map('infinite="1"',
  '<chunk x="-16" y="-32" width="7" height="1">1,1,2,1,1,1,1</chunk>',
  { object(1, "Hero", "spawn", -16, -32), object(2, "Gate", "exit", -10, -32) }))
run("cp levels/crypt/tiles.* %s", t.quote(game))

-- Tiled

local CLOSE_PROJECT_VIEW, ISSUE_COUNTER = "mousemove 251 31", "mousemove 50 685"
local FILTER, FIRST_ISSUE = "mousemove 300 635", "mousemove 300 659"

local function save() xdotool "key ctrl+s" end

-- Whether the first issue that holds these words is an error or a warning, by its icon's colour.
local function issue(words)
  xdotool(FILTER, "click --repeat 3 1 type", t.quote(words))
  local red, green, blue = run "sleep 0.2; import -window root -crop 1x1+8+660 -depth 8 rgb:-"
    :byte(1, 3)
  return red - blue < 50 and "none" or red - green < 100 and "warning" or "error"
end

local function selection()
  t.write(game .. "/selection", "")
  xdotool "key F9 sleep 0.2"
  return t.read(game .. "/selection")
end

local function activate(words, severity)
  eventually(severity, issue, words)
  xdotool(FIRST_ISSUE, "click --repeat 2 1")
end

-- Runs `body` in a new Tiled that has one map open and the Issues view showing.
local function test(name, file, body)
  t.test(name, function()
    local home = t.folder {
      ["mapeditor.org/tiled.conf"] = "[Install]\nCheckForUpdates=false\nDisplayNews=false\n",
      ["tiled/extensions/pathfind.mjs"] = t.read "tools/tiled/pathfind.mjs",
      ["tiled/extensions/probe.mjs"] = t.read "tests/tiled/probe.mjs",
    }
    local tool = home .. "/tiled/extensions/pathfind"
    run("cp %s %s", t.quote(arg[1] .. "/pathfind"), t.quote(tool))
    local process = run("XDG_CONFIG_HOME=%s XDG_DATA_HOME=%s PATH=/none LC_ALL=C.UTF-8 "
      .. "\"$(command -v tiled)\" %s >/dev/null 2>&1 & echo $!", t.quote(home), t.quote(home),
      t.quote(game .. "/" .. file .. ".tmx")):match "%d+"
    local ok, problem = pcall(function()
      xdotool("search --sync --all --onlyvisible --pid", process, "--name", file,
        "sleep 1 windowmove 0 0 windowsize --sync 1100 700 windowfocus sleep 1")
      xdotool(CLOSE_PROJECT_VIEW, "click 1 sleep 0.5", ISSUE_COUNTER, "click 1 sleep 0.5")
      body(tool)
      run("import -window root %s", t.quote(("%s/tiled-%s.png"):format(arg[1], file)))
    end)
    -- xdotool fails if a window goes while it searches, so this waits for the process to end.
    run("kill %s && timeout 30 tail --pid %s -f /dev/null", process, process)
    assert(ok, problem)
  end)
end

test("a finding in an infinite map selects its object and its repair", "wilds", function()
  save()
  activate("wilds.tmx: the exit", "error")
  eventually("wilds.tmx Gate -14,-32 1x1", selection)
end)

test("a map that is cut off leads to the exit in the other map", "cellar", function()
  save()
  activate("cellar.tmx: ", "warning")
  eventually("hall.tmx 6,0 1x1", selection)
end)

test("a finding goes when it is fixed, and the others stay", "hall", function()
  t.write(game .. "/config.ini", CONFIG .. "[movement]\norigin = 0\n")
  save()
  activate("[exit-unreachable]", "error")
  eventually("hall.tmx Tür 3,0 1x1", selection)
  xdotool "key F8"
  save()
  eventually("none", issue, "[exit-unreachable]")
  eventually("error", issue, "[link-broken]")
  t.write(game .. "/config.ini", CONFIG .. "[movement]\nmoves = 5\n")
  save()
  eventually("error", issue, "config.ini:7: ")
end)

test("a missing tool is an error until it is there", "wilds", function(tool)
  assert(os.rename(tool, game .. "/tool"))
  save()
  eventually("error", issue, "the tool cannot be run")
  assert(os.rename(game .. "/tool", tool))
  save()
  eventually("none", issue, "the tool cannot be run")
end)

t.finish()
