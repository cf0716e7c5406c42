local harness = require "harness"
local maps = require "maps"
local measure = require "measure"
local report = require "report"
local save = require "save"
local settings = require "settings"
local reference = require "reference"

local quote = harness.quote
local TOOL, RUNS, COLOURS = quote(settings.build .. "/pathfind"), settings.smoke and 1 or 3, 16
local ONE = { { name = "" } }

-- The quickest of a few runs. The exit status must be 0, or at most `worst_status`.
local function run(command, worst_status)
  local stopwatch, best = quote(settings.build .. "/tests/bench/stopwatch"), { seconds = math.huge }
  for _ = 1, RUNS do
    local output = harness.shell(stopwatch .. " " .. command)
    local status, seconds, wall, peak = output:match "(%d+) (%S+) (%S+) (%d+)"
    assert(status and tonumber(status) <= (worst_status or 0), "failed: " .. command)
    if tonumber(seconds) < best.seconds then
      best = { seconds = tonumber(seconds), wall = tonumber(wall), bytes = peak * 1024 }
    end
  end
  return best
end

local function check(paths, worst_status)
  return run(("%s check --jobs 1 %s"):format(TOOL, paths), worst_status)
end

-- Gives a new folder of `count` levels.
local function write_levels(count, side, kind, extension)
  local folder, sources = harness.folder(), maps.squares { side }
  for i = 1, count do
    local map = sources[i % #sources + 1]
    local text = save[kind](map, map.queries[i // #sources % #map.queries + 1])
    harness.write(("%s/%d.%s"):format(folder, i, extension), text)
  end
  return folder
end

local function batch()
  local count = settings.smoke and 20 or 10000
  local folder = quote(write_levels(count, 64, "characters", "txt"))
  local cat, all = run("cat " .. folder .. "/*"), check(folder)
  local smaller = check(quote(write_levels(count, 32, "characters", "txt")))
  local threaded = run(TOOL .. " check " .. folder)
  report.cost("check 10,000 levels of 64x64, one thread", "x cat", ONE,
    function() return all.seconds / cat.seconds, all.seconds end, 2.5)
  report.speedup("  on every core, by the wall clock", "one thread", ONE,
    function() return all.wall / threaded.wall, threaded.wall end)
  report.cost("  peak memory", "MiB", ONE, function() return all.bytes / 2 ^ 20 end)
  report.cost("  peak memory, against levels of 32x32", "x", ONE,
    function() return all.bytes / smaller.bytes end, "same")
end

local function against_expat()
  local paths, quoted, expat = settings.tmx, {}, math.huge
  if #paths == 0 then
    paths = harness.glob(quote(write_levels(settings.count(100), 128, "tmx", "tmx")) .. "/*")
  end
  for i, path in ipairs(paths) do quoted[i] = quote(path) end
  for _ = 1, RUNS do
    expat = math.min(expat, (measure.time(paths, function(path) assert(reference.expat(path)) end)))
  end
  local seconds = check(table.concat(quoted, " "), #settings.tmx > 0 and 1 or 0).seconds
  return seconds / (expat * #paths), seconds
end

-- A hall with a vault of each colour below it, and the exit in the last vault. The keys all lie in
-- the hall or, if chained, each in the vault before its own.
local function write_vaults(case)
  local map = maps.generate("scatter", 512, settings.side(512))
  local rows, span = map.rows, map.width // COLOURS
  local config = { "[check]", "keys = " .. case.keys, "[tiles]", "spawn = '@'", "exit = '>'" }
  local function put(x, y, tile) rows[y] = maps.put(rows[y], x, tile) end
  rows[1], rows[2], rows[3] = ("."):rep(map.width), ("."):rep(map.width), ("#"):rep(map.width)
  for colour = 1, COLOURS do
    local x, key = colour * span - span // 2, string.char(("a"):byte() + colour - 1)
    local door = key:upper()
    config[#config + 1] = ("key.%s = '%s'\ndoor.%s = '%s'"):format(key, key, key, door)
    for y = 4, map.height do
      put(x, y, ".")
      put(colour * span, y, "#")
    end
    put(x, 3, door)
    if case.chained and colour > 1 then put(x - span, map.height, key) else put(x, 1, key) end
  end
  put(1, 1, "@")
  put(map.width - span // 2, map.height, ">")
  return harness.folder {
    ["config.ini"] = table.concat(config, "\n"), ["vaults.txt"] = table.concat(rows, "\n"),
  }
end

report.heading "The tool"
batch()
report.cost("check a folder of TMX maps, one thread", "x expat", ONE, against_expat, 2)
report.cost("check 512x512 with 16 colours of key", "seconds", {
  { name = "chained, kept", keys = "kept", chained = true },
  { name = "chained, spent", keys = "spent", chained = true },
  { name = "any order, kept", keys = "kept" },
  { name = "any order, spent", keys = "spent" },
}, function(case) return check("--strict " .. quote(write_vaults(case))).seconds end, 1)

local large, folder = maps.squares { 512 }, harness.folder()
for _, command in ipairs { "check", "route", "show", "info", "show --png", "check --report" } do
  report.cost(command .. ", 512x512", "BFS floods", large, function(map)
    local level = harness.write(folder .. "/level.txt", save.characters(map, map.queries[1]))
    local output = command:find "%-%-" and quote(folder .. "/output") or ""
    local seconds = run(table.concat({ TOOL, command, output, quote(level) }, " ")).seconds
    return seconds / measure.time(map:sample(4), measure.bfs_flood(map)), seconds
  end)
end
