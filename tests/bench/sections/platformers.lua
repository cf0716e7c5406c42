-- Plain BFS knows nothing of gravity, and goes straight through the same air.
local maps = require "maps"
local measure = require "measure"
local pathfind = require "pathfind"
local report = require "report"
local settings = require "settings"
local reference = require "reference"

local CONFIG = {
  tiles = { walkable = ".", ladder = "H", platform = "=" },
  movement = { view = "side", jump = 4, leap = 6 },
}

local function filled(width, height)
  local cells = {}
  for y = 1, height do
    cells[y] = {}
    for x = 1, width do cells[y][x] = "." end
  end
  return cells
end

local function fill(cells, tile, left, top, right, bottom)
  for y = top, bottom do
    for x = left, math.min(right, #cells[y]) do cells[y][x] = tile end
  end
end

-- One storey, whose ground is the row `ground`: gaps, pillars, and blocks to jump on to.
local function build_storey(cells, ground, gap_tile)
  local width, x = #cells[ground], 8
  fill(cells, "#", 1, ground, width, ground)
  while x < width - 16 do
    local kind, length = math.random(4), math.random(2, 4)
    if kind == 1 then fill(cells, gap_tile, x, ground, x + length - 1, ground) end
    if kind == 2 then fill(cells, "#", x, ground - length, x + 1, ground) end
    if kind >= 3 then fill(cells, "#", x, ground - 4, x + length, ground - 4) end
    if kind == 4 then fill(cells, "=", x + 2, ground - 8, x + length + 3, ground - 8) end
    x = x + length + math.random(3, 8)
  end
end

-- `rows` are the level, and the map's own are the same with everything that is not solid as air.
local function map_of(name, cells)
  local rows, air = {}, {}
  for y, row in ipairs(cells) do
    rows[y] = table.concat(row)
    air[y] = rows[y]:gsub("[^#]", ".")
  end
  local map = maps.from_rows(name, air)
  map.level_rows = rows
  return map
end

local function course(seed)
  math.randomseed(seed)
  local cells = filled(200, 15)
  build_storey(cells, 15, ".")
  cells[14][2] = "S"
  fill(cells, "E", 199, 5, 199, 14)
  return map_of("course " .. seed, cells)
end

-- Storeys joined by ladders, with queries between places to stand.
local function tower(seed)
  math.randomseed(seed)
  local width, height = settings.smoke and 100 or 1000, settings.smoke and 20 or 100
  local cells = filled(width, height)
  for ground = 10, height, 10 do build_storey(cells, ground, ground == height and "#" or ".") end
  for ground = 10, height - 10, 10 do
    for left = 1, width - 49, 50 do
      local x = left + math.random(0, 49)
      fill(cells, "H", x, ground, x, ground + 9)
    end
  end
  local map = map_of("tower " .. seed, cells)
  map.level = assert(pathfind.new(map.level_rows, { config = CONFIG }))
  map.level:prepare()
  map.queries = {}
  local function can_stand(x, y) return map.level:can_stand(x, y) end
  while #map.queries < settings.count(400) do
    local start, goal = map:cell(can_stand), map:cell(can_stand)
    local query = { start[1], start[2], goal[1], goal[2] }
    if map.level:reachable(table.unpack(query)) then table.insert(map.queries, query) end
  end
  return map
end

-- Each level is new, so the time includes working out its jumps. A batch is loaded, and then
-- checked. 200 outgrow the processor's caches, which the one grid that is flooded never leaves.
local function check(batch)
  return function(map)
    local grid, rounds, seconds, flood = map:grid(), 200 // batch, 0, 0
    for _ = 1, rounds do
      local levels = {}
      for i = 1, settings.count(batch) do
        levels[i] = assert(pathfind.new(map.level_rows, { config = CONFIG }))
      end
      flood = flood + measure.time(levels, function() return reference.flood(grid, 2, 14) end)
      seconds = seconds + measure.time(levels, function(level) return assert(level:validate()) end)
    end
    return seconds / flood, seconds / rounds
  end
end

local function no_cheaper(got, steps) return got and got >= steps end

report.heading "Platformers"
local courses = { course(1), course(2), course(3) }
report.cost("check a new level of 200x15", "BFS floods", courses, check(200), 10)
report.cost("  when only 8 are loaded at a time", "BFS floods", courses, check(8), 10)
report.speedup("route, prepared, 1000x100", "BFS", { tower(1), tower(2) }, function(map)
  return measure.race(map.queries, measure.bfs(map), measure.route(map.level), no_cheaper)
end, 1, 1)
