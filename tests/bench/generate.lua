-- Seeded maps. Each generator gives a list of strings: "#" is a wall, "." floor, a digit its cost.
local generate = {}

local random = math.random

local function grid(width, height, tile_at)
  local cells = {}
  for y = 1, height do
    cells[y] = {}
    for x = 1, width do cells[y][x] = tile_at(x, y) end
  end
  return cells
end

local function rows(cells)
  for y, row in ipairs(cells) do cells[y] = table.concat(row) end
  return cells
end

-- A function of x and y that rises and falls between 0 and 1 about every `span` cells.
local function hills(width, height, span)
  local heights = grid(width // span + 2, height // span + 2, function() return random() end)
  return function(x, y)
    local column, east, south = x // span + 1, x % span / span, y % span / span
    local upper, lower = heights[y // span + 1], heights[y // span + 2]
    return (upper[column] * (1 - east) + upper[column + 1] * east) * (1 - south)
      + (lower[column] * (1 - east) + lower[column + 1] * east) * south
  end
end

-- Rooms with doors two cells wide. Copies of the map join up when laid side by side.
function generate.rooms(width, height)
  local span = width < 128 and 8 or 16
  local cells = grid(width, height, function(x, y)
    return (x % span == 0 or y % span == 0) and "#" or "."
  end)
  for y = span, height, span do
    for x = span, width, span do
      local along = random(2, span - 1)
      if random() < 0.8 then cells[y][x - along], cells[y][x - along + 1] = ".", "." end
      if random() < 0.8 then cells[y - along][x], cells[y - along + 1][x] = ".", "." end
    end
  end
  return rows(cells)
end

function generate.caves(width, height)
  local broad, fine = hills(width, height, width // 20 + 3), hills(width, height, 4)
  return rows(grid(width, height, function(x, y)
    return 3 * broad(x, y) + fine(x, y) > 2.25 and "#" or "."
  end))
end

-- A maze with no loops, whose corridors widen with the map.
function generate.maze(width, height)
  local span = 2 + width // 128
  local cells = grid(width, height, function() return "#" end)
  local function carve(x1, y1, x2, y2)
    for y = math.min(y1, y2), math.max(y1, y2) + span - 2 do
      for x = math.min(x1, x2), math.max(x1, x2) + span - 2 do cells[y][x] = "." end
    end
  end
  local trail, last_x, last_y = { { 1, 1 } }, width - span + 2, height - span + 2
  while #trail > 0 do
    local x, y = table.unpack(trail[#trail])
    local ways = {}
    for _, to in ipairs { { x + span, y }, { x - span, y }, { x, y + span }, { x, y - span } } do
      local fits = to[1] > 0 and to[2] > 0 and to[1] <= last_x and to[2] <= last_y
      if fits and cells[to[2]][to[1]] == "#" then ways[#ways + 1] = to end
    end
    if #ways == 0 then
      trail[#trail] = nil
    else
      trail[#trail + 1] = ways[random(#ways)]
      carve(x, y, table.unpack(trail[#trail]))
    end
  end
  return rows(cells)
end

function generate.scatter(width, height)
  return rows(grid(width, height, function() return random() < 0.2 and "#" or "." end))
end

-- Open country: plains, woods and marsh, round lakes and along a coast.
function generate.country(width, height)
  local land, rough = hills(width, height, 24), hills(width, height, 5)
  return rows(grid(width, height, function(x, y)
    local rise = (3 * land(x, y) + rough(x, y)) / 4
    if x == 1 or rise < 0.25 then return "#" end
    return rise < 0.35 and "5" or rise < 0.55 and "." or rise < 0.7 and "2" or "3"
  end))
end

-- Rooms in which each cell has a cost of its own.
function generate.rubble(width, height)
  local lines, tiles = generate.rooms(width, height), { ".", ".", "2", "3", "5" }
  for y, line in ipairs(lines) do
    lines[y] = line:gsub("%.", function() return tiles[random(#tiles)] end)
  end
  return lines
end

return generate
