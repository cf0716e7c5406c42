-- Bytes are counted at the allocator.
local host = require "host"
local maps = require "maps"
local measure = require "measure"
local report = require "report"
local settings = require "settings"

local function held()
  collectgarbage()
  collectgarbage()
  return host.held()
end

local function bytes_a_cell(warm, moves)
  return function(map)
    local queries, before = map:sample(50), held()
    local level <close> = map:cold { moves = moves }
    if warm then
      level:prepare()
      measure.time(queries, measure.route(level))
    end
    return (held() - before) / (map.width * map.height)
  end
end

-- What each stage of a level's life takes, for each cell.
local function life(map)
  local cells, before, level = map.width * map.height, held(), nil
  local seconds = { new = measure.once(function() level = map:cold() end) }
  seconds.prepare = measure.once(level.prepare, level)
  math.randomseed(1)
  local queries = {}
  for i = 1, 20 do
    local start, goal = map:cell(), map:cell()
    queries[i] = { start[1], start[2], goal[1], goal[2] }
  end
  seconds.route = measure.time(queries, measure.route(level))
  local bytes = held() - before
  seconds.field = measure.time({ table.unpack(queries, 1, 4) }, measure.field(level, map))
  level:close()
  return { cells = cells, seconds = seconds, bytes = bytes }
end

report.heading "Memory and growth"
report.cost("only loaded", "bytes a cell", maps.standard(), bytes_a_cell(false, 4), 16)
for _, moves in ipairs { 4, 8 } do
  local name = ("every cache warm, %d moves"):format(moves)
  report.cost(name, "bytes a cell", maps.standard(), bytes_a_cell(true, moves), 96)
  report.cost(name .. ", mixed costs", "bytes a cell", maps.mixed { 512 },
    bytes_a_cell(true, moves), 96)
end

local rooms = maps.squares({ 512 }, { "rooms" })
local small, large = life(rooms[1]), life(rooms[1]:repeated(settings.smoke and 2 or 8))
local times_the_cells = large.cells / small.cells
for _, stage in ipairs { "new", "prepare", "route", "field" } do
  report.cost(stage .. ", a cell of 4096x4096", "x 512x512", rooms, function()
    return large.seconds[stage] / small.seconds[stage] / times_the_cells, large.seconds[stage]
  end, "same")
end
report.cost("bytes, a cell of 4096x4096", "x 512x512", rooms,
  function() return large.bytes / small.bytes / times_the_cells end, "same")
