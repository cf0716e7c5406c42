-- The ground that real games have, beside plain BFS on the same walls. Every eighth answer is
-- checked against a field, which a level with nothing prepared floods without a heuristic.
local maps = require "maps"
local measure = require "measure"
local report = require "report"

local QUERIES, CHECK_EVERY = 400, 8

local function paint(cells, x0, y0, radius, tile)
  for y = math.max(1, y0 - radius), math.min(#cells, y0 + radius) do
    for x = math.max(1, x0 - radius), math.min(#cells[y], x0 + radius) do
      if cells[y][x] ~= "#" then cells[y][x] = tile end
    end
  end
end

-- Copies of the standard maps, each changed by `dress(cells, map)`.
local function dressed(dress)
  local list = {}
  for i, map in ipairs(maps.standard()) do
    local cells = {}
    for y, row in ipairs(map.rows) do
      cells[y] = {}
      for x = 1, map.width do cells[y][x] = row:sub(x, x) end
    end
    math.randomseed(i)
    dress(cells, map)
    for y, row in ipairs(cells) do cells[y] = table.concat(row) end
    list[i] = maps.from_rows(map.name, cells, map.queries)
  end
  return list
end

-- Slow grass, crossed by quick roads that mislead a straight-line heuristic.
local roads = dressed(function(cells, map)
  paint(cells, 1, 1, map.width + map.height, "3")
  for _, cell in ipairs(map:cells(30)) do paint(cells, cell[1], cell[2], map.height // 24, "5") end
  for _ = 1, 16 do
    local from, to = map:cell(), map:cell()
    local east, south = to[1] - from[1], to[2] - from[2]
    local length = math.max(1, math.abs(east), math.abs(south))
    for i = 0, length do
      paint(cells, from[1] + east * i // length, from[2] + south * i // length, 1, ".")
    end
  end
end)

local quirks = dressed(function(cells, map)
  for _, cell in ipairs(map:cells(8)) do paint(cells, cell[1], cell[2], 2, "5") end
  for _, cell in ipairs(map:cells(8)) do paint(cells, cell[1], cell[2], 0, ">") end
  for i, cell in ipairs(map:cells(8)) do
    paint(cells, cell[1], cell[2], 0, string.char(("a"):byte() + i % 4))
  end
end)

local terrain = maps.squares({ 512 }, { "country" })

local function agrees_with_field(map, movement, edit)
  local level, asked = map:cold(movement), 0
  local field = level:field {}
  return function(cost, _, q)
    if edit then edit(level, q) end
    asked = asked + 1
    if asked % CHECK_EVERY > 0 then return true end
    field:move { { q[3], q[4] } }
    return cost == field:cost(q[1], q[2])
  end
end

local function routes(moves, state, edit)
  return function(map)
    local movement, painted = { moves = moves }, 0
    local level = map[state or "warm"](map, movement)
    local route = measure.route(level)
    local queries = map:sample(QUERIES, function()
      painted = painted + 1
      return edit and { tile = painted % 2 == 0 and "." or 5, table.unpack(map:cell()) }
    end)
    return measure.race(queries, measure.bfs(map), not edit and route or function(q)
      edit(level, q)
      return level:route(q[1], q[2], q[3], q[4]).cost
    end, agrees_with_field(map, movement, edit))
  end
end

local function repaint(level, q) level:set(q.extra[1], q.extra[2], q.extra.tile) end

report.heading "Real ground"
report.speedup("terrain, 4 moves", "BFS", terrain, routes(4), 20, 1)
report.speedup("terrain, 8 moves", "BFS", terrain, routes(8), 20, 1)
report.speedup("terrain, 8 moves, no prepare", "BFS", terrain, routes(8, "cold"), 4, 1)
report.speedup("terrain, 8 moves, repaint before each", "BFS", terrain, routes(8, "warm", repaint),
  8, 1)
report.speedup("terrain, 8 moves, field", "BFS flood", terrain, function(map)
  return measure.race(map:sample(32), measure.bfs_flood(map),
    measure.field(map:warm { moves = 8 }, map), agrees_with_field(map, { moves = 8 }))
end, 2.5, 1)
report.speedup("puddles, one-way cells and portals, 4 moves", "BFS", quirks, routes(4), 15, 1)
report.speedup("puddles, one-way cells and portals, 8 moves", "BFS", quirks, routes(8), 12, 1)
report.speedup("roads, 4 moves", "BFS", roads, routes(4), 10, 1)
report.speedup("roads, 8 moves", "BFS", roads, routes(8), 8, 1)
