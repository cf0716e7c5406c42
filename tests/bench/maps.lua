-- Maps to measure on. Each has a name, a size, rows, and queries {x1, y1, x2, y2} with routes.
local generate = require "generate"
local pathfind = require "pathfind"
local settings = require "settings"
local reference = require "reference"

local maps = {}

local QUERIES = 2000
local FAMILIES = { "rooms", "caves", "maze", "scatter" }
local TILES = {
  walkable = { ".", 2, 3, 5 }, ["cost.2"] = 2, ["cost.3"] = 3, ["cost.5"] = 5,
  ["oneway.east"] = ">", ["portal.a"] = "a", ["portal.b"] = "b", ["portal.c"] = "c",
  ["portal.d"] = "d",
}

local Map = {}
Map.__index = Map

function maps.from_rows(name, rows, queries)
  local map = { name = name, width = #rows[1], height = #rows, rows = rows, queries = queries }
  return setmetatable(map, Map)
end

function maps.config(movement) return { tiles = TILES, movement = movement } end

-- A row with another tile at `x`.
function maps.put(row, x, tile) return row:sub(1, x - 1) .. tile .. row:sub(x + 1) end

function Map:grid() return reference.grid(self.width, self.height, table.concat(self.rows)) end

function Map:cold(movement)
  return assert(pathfind.new(self.rows, { config = maps.config(movement) }))
end

function Map:warm(movement)
  local level = self:cold(movement)
  level:prepare()
  return level
end

-- Copies of the map, `times` across and `times` down.
function Map:repeated(times)
  local rows = {}
  for y = 1, self.height * times do
    rows[y] = rows[y - self.height] or self.rows[y]:rep(times)
  end
  return maps.from_rows(self.name, rows, self.queries)
end

function Map:tile(x, y) return self.rows[y]:sub(x, x) end

-- A random cell for which `wanted(x, y)` holds; by default, a floor cell.
function Map:cell(wanted)
  for _ = 1, 20 * self.width * self.height do
    local x, y = math.random(self.width), math.random(self.height)
    if wanted and wanted(x, y) or not wanted and self:tile(x, y) ~= "#" then return { x, y } end
  end
  error(self.name .. " has no cell of the kind wanted")
end

function Map:cells(count)
  local cells = {}
  for i = 1, count do cells[i] = self:cell() end
  return cells
end

function Map:wall() return self:cell(function(x, y) return self:tile(x, y) == "#" end) end

-- Copies of the first `count` queries. `extra(query)`, if given, supplies each one's `extra`.
function Map:sample(count, extra)
  math.randomseed(count)
  local queries = {}
  for i = 1, math.min(settings.count(count), #self.queries) do
    queries[i] = { octile = self.queries[i].octile, table.unpack(self.queries[i]) }
    queries[i].extra = extra and extra(queries[i])
  end
  return queries
end

-- Different pairs of cells in the largest region found.
local function random_queries(map)
  local grid, centre, largest = map:grid(), nil, 0
  for _, cell in ipairs(map:cells(8)) do
    local size = reference.flood(grid, cell[1], cell[2])
    if size > largest then centre, largest = cell, size end
  end
  reference.flood(grid, centre[1], centre[2])
  local function is_joined(x, y) return reference.flooded(grid, x, y) end
  local queries, seen = {}, {}
  while #queries < settings.count(QUERIES) do
    local start, goal = map:cell(is_joined), map:cell(is_joined)
    local query = { start[1], start[2], goal[1], goal[2] }
    local key = table.concat(query, " ")
    if not seen[key] and (start[1] ~= goal[1] or start[2] ~= goal[2]) then
      queries[#queries + 1], seen[key] = query, true
    end
  end
  return queries
end

function maps.generate(family, width, height)
  math.randomseed(width)
  local name = ("%s %dx%d"):format(family, width, height)
  local map = maps.from_rows(name, generate[family](width, height))
  map.queries = random_queries(map)
  return map
end

-- A square map of each family at each side.
function maps.squares(sides, families)
  local list = {}
  for _, side in ipairs(sides) do
    for _, family in ipairs(families or FAMILIES) do
      list[#list + 1] = maps.generate(family, settings.side(side), settings.side(side))
    end
  end
  return list
end

function maps.small()
  local list = {}
  for i, family in ipairs(FAMILIES) do list[i] = maps.generate(family, 40, 30) end
  return list
end

-- Shuffled, because a scenario is sorted by length.
local function read_scenario(map, path)
  math.randomseed(1)
  local queries = {}
  for line in io.lines(path) do
    local x1, y1, x2, y2, octile = line:match "(%d+)%s+(%d+)%s+(%d+)%s+(%d+)%s+([%d.]+)%s*$"
    local q = x1 and { x1 + 1, y1 + 1, x2 + 1, y2 + 1, octile = tonumber(octile) }
    if q and q.octile > 0 and map:tile(q[1], q[2]) == "." and map:tile(q[3], q[4]) == "." then
      table.insert(queries, math.random(#queries + 1), q)
    end
  end
  return queries
end

local function read_moving_ai(path)
  local rows = {}
  for line in io.lines(path) do
    local tiles = line:match "^([%p%u]+)%s*$"
    rows[#rows + 1] = tiles and tiles:gsub("[^.GS]", "#"):gsub("[GS]", ".")
  end
  local map = maps.from_rows(path:match "([^/]*)%.map$", rows)
  map.queries = read_scenario(map, path .. ".scen")
  return map
end

local standard

-- The Moving AI maps from the command line, or else each family at two sizes.
function maps.standard()
  if standard then return standard end
  standard = #settings.moving_ai == 0 and maps.squares { 128, 512 } or {}
  for i, path in ipairs(settings.moving_ai) do standard[i] = read_moving_ai(path) end
  return standard
end

function maps.mixed(sides) return maps.squares(sides, { "country", "rubble" }) end

return maps
