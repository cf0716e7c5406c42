local maps = require "maps"
local measure = require "measure"
local pathfind = require "pathfind"
local report = require "report"

local small = maps.small()

-- The map as a game would hold it: tiles[y][x], with 0 for floor.
local function tiles_of(map)
  local tiles = {}
  for y = 1, map.height do
    tiles[y] = {}
    for x = 1, map.width do tiles[y][x] = map:tile(x, y) == "." and 0 or 1 end
  end
  return tiles
end

local EAST, SOUTH = { 1, -1, 0, 0 }, { 0, 0, 1, -1 }

local function lua_bfs(tiles, x1, y1, x2, y2)
  local stride = #tiles[1] + 1
  local start, goal = y1 * stride + x1, y2 * stride + x2
  local queue, came_from, taken, queued = { start }, { [start] = start }, 0, 1
  while taken < queued and not came_from[goal] do
    taken = taken + 1
    local cell = queue[taken]
    local x, y = cell % stride, cell // stride
    for side = 1, 4 do
      local to_x, to_y = x + EAST[side], y + SOUTH[side]
      local row, to = tiles[to_y], to_y * stride + to_x
      if row and row[to_x] == 0 and not came_from[to] then
        queued = queued + 1
        queue[queued], came_from[to] = to, cell
      end
    end
  end
  local route = {}
  while goal ~= start do route[#route + 1], goal = goal, came_from[goal] end
  return route
end

local function routes(moves, agree)
  return function(map)
    local ours = measure.route(map:warm { moves = moves })
    return measure.race(map:sample(2000), measure.bfs(map), ours, agree)
  end
end

report.heading "Small maps"
report.speedup("route, 4 moves", "BFS", small, routes(4), 4)
report.speedup("route, 8 moves", "BFS", small, routes(8, measure.octile))
report.speedup("a level from a table, and one route", "BFS in Lua", small, function(map)
  local tiles = tiles_of(map)
  return measure.race(map:sample(400),
    function(q) return #lua_bfs(tiles, q[1], q[2], q[3], q[4]) end,
    function(q) return #pathfind.new(tiles):route(q[1], q[2], q[3], q[4]) end)
end, 1, 1)
