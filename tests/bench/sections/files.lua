local harness = require "harness"
local maps = require "maps"
local measure = require "measure"
local pathfind = require "pathfind"
local report = require "report"
local save = require "save"
local reference = require "reference"

local folder = harness.folder { ["config.ini"] = "[movement]\nmoves = 4\n" }
local config_path, path = folder .. "/config.ini", folder .. "/level"

local function loading(kind)
  return function(map)
    local queries = map:sample(4)
    harness.write(path, save[kind](map, queries[1]))
    local seconds, levels = measure.time(queries, function()
      pathfind.unload()
      return assert(pathfind.load(path))
    end)
    local bfs = measure.bfs(map)
    for i, q in ipairs(queries) do harness.equal(measure.route(levels[i])(q), bfs(q)) end
    return seconds * 1e9 / (map.width * map.height), seconds
  end
end

local function cached(map)
  harness.write(path, save.characters(map, map.queries[1]))
  harness.shell "sleep 0.1" -- a file saved a moment ago is compared byte for byte
  local twin = map:warm()
  assert(pathfind.load(path)):prepare()
  return measure.overhead(map:sample(2000), function(q)
    assert(reference.stat(path) and reference.stat(config_path))
    return twin:route(q[1], q[2], q[3], q[4]).cost
  end, function(q) return pathfind.route(path, q[1], q[2], q[3], q[4]).cost end)
end

local function validating(map)
  local level <close> = assert(pathfind.parse(save.characters(map, map.queries[1])))
  local seconds = measure.once(function() assert(level:validate()) end)
  return seconds / measure.time(map:sample(4), measure.bfs_flood(map)), seconds
end

local large = maps.squares({ 512 }, { "rooms", "scatter" })

report.heading "Files"
for _, kind in ipairs { "characters", "numbers", "maze", "movingai", "tmx", "tmj", "ldtk" } do
  report.cost("load " .. kind .. ", 512x512", "ns a cell", large, loading(kind))
end
report.cost("cached pathfind.route(path), 40x30", "x stats+route", maps.small(), cached, "same")
report.cost("level:validate", "BFS floods", maps.standard(), validating)
