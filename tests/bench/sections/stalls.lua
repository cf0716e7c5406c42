-- The slowest single call of each kind, in plain BFS floods of the same map.
local harness = require "harness"
local maps = require "maps"
local measure = require "measure"
local pathfind = require "pathfind"
local report = require "report"

local PLAYS = 3
local path = harness.folder() .. "/level.txt"

-- Each game is given a level just loaded, which shares its cells with the cache. It makes its
-- timed calls through `call`.

local function ask(method, count)
  return function(level, queries, call)
    for i = 1, math.min(count, #queries) do call(level[method], level, table.unpack(queries[i])) end
  end
end

local function edit_and_route(edit, cell)
  return function(level, queries, call)
    level:prepare()
    for i = 1, math.min(20, #queries) do
      call(level[edit], level, table.unpack(queries[i].extra[cell]))
      call(level.route, level, table.unpack(queries[i]))
    end
  end
end

local function link(level, queries, call)
  level:prepare()
  call(level.link, level, table.unpack(queries[1]))
end

local function other_queries(level, queries, call)
  for i = 1, 4 do
    local q = queries[i]
    local start, goal, wall, floor = { q[1], q[2] }, { q[3], q[4] }, q.extra.wall, q.extra.floor
    call(function() return level:field { goal }:cost(q[1], q[2]) end)
    call(level.nearest, level, q[1], q[2], { goal, floor })
    call(level.route, level, q[1], q[2], wall[1], wall[2], { closest = true })
    call(level.would_block, level, { floor }, { start }, { goal })
  end
end

local GAMES = {
  { "the first route", ask("route", 1) },
  { "a route while the tables are built", ask("route", 100) },
  { "reachable, from cold", ask("reachable", 100) },
  { "field, nearest, closest, would_block", other_queries },
  { "a wall (the first edit too), or next route", edit_and_route("block", "floor") },
  { "a dig (the first edit too), or next route", edit_and_route("open", "wall") },
  { "the first link", link },
}

local function load(case)
  pathfind.unload()
  return assert(pathfind.load(path, { config = maps.config(case.movement) }))
end

-- The game is played afresh a few times, and each call counts at its quickest, so that a pause of
-- the machine's is not taken for a stall.
local function slowest_call(case, game)
  local map, quickest = case.map, {}
  local queries = map:sample(100, function() return { wall = map:wall(), floor = map:cell() } end)
  for _ = 1, PLAYS do
    local level <close>, calls = load(case), 0
    collectgarbage "stop"
    game(level, queries, function(...)
      calls = calls + 1
      quickest[calls] = math.min(quickest[calls] or math.huge, measure.once(...))
    end)
    collectgarbage "restart"
  end
  return math.max(table.unpack(quickest))
end

local cases = {}
for _, list in ipairs { maps.standard(), maps.mixed { 512 } } do
  for _, map in ipairs(list) do
    for _, moves in ipairs { 4, 8 } do
      local movement = { moves = moves }
      local flood = measure.time(map:sample(8), measure.bfs_flood(map))
      local name = ("%s, %d"):format(map.name, moves)
      cases[#cases + 1] = { name = name, map = map, movement = movement, flood = flood }
    end
  end
end

report.heading "Stalls"
for _, game in ipairs(GAMES) do
  report.cost(game[1], "BFS floods", cases, function(case)
    harness.write(path, table.concat(case.map.rows, "\n"))
    local seconds = slowest_call(case, game[2])
    return seconds / case.flood, seconds
  end, 3)
end
