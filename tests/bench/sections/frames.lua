-- What a game does every frame.
local maps = require "maps"
local measure = require "measure"
local report = require "report"
local settings = require "settings"

local fields = maps.squares { 256 }

local function garbage(name, ask)
  report.cost("garbage of " .. name, "bytes a call", fields, function(map)
    local level, queries = map:warm(), map:sample(400)
    local field = level:field { { queries[1][3], queries[1][4] } }
    local view = level:fov(map.width // 2, map.height // 2, 8)
    local function ask_all(first, last)
      for i = first, last do ask(level, field, queries[i], view) end
    end
    collectgarbage "stop"
    ask_all(1, 1) -- lets Lua grow its stack
    local before = collectgarbage "count"
    ask_all(2, #queries)
    local made = collectgarbage "count" - before
    collectgarbage "restart"
    return made * 1024 / (#queries - 1)
  end, 0)
end

local function crowd(map)
  local field, npcs = map:warm():field {}, map:sample(1000)
  return measure.overhead(map:sample(100), measure.bfs_flood(map), function(q)
    field:move { { q[3], q[4] } }
    for _, npc in ipairs(npcs) do
      local x, y = field:next(npc[1], npc[2])
      if x then npc[1], npc[2] = x, y end
    end
    return field:cost(q[1], q[2])
  end)
end

-- Times the same queries on a small map and in the corner of a large one made of its copies. A
-- route may stray into the next copy, so the large map's answers can only be better.
local function locality(ask)
  return function(map)
    local small, large = map:warm(), map:repeated(settings.smoke and 2 or 32):warm()
    return measure.overhead(map:sample(2000),
      function(q) return ask(small, q) or math.huge end,
      function(q) return ask(large, q) or math.huge end, measure.no_costlier)
  end
end

report.heading "Every frame"
garbage("step", function(level, _, q) level:step(q[1], q[2], q[3], q[4]) end)
garbage("distance", function(level, _, q) level:distance(q[1], q[2], q[3], q[4]) end)
garbage("reachable", function(level, _, q) level:reachable(q[1], q[2], q[3], q[4]) end)
garbage("field:next", function(_, field, q) field:next(q[1], q[2]) end)
garbage("view:move", function(_, _, q, view) view:move(q[1], q[2]) end)
report.cost("field:move and 1,000 steps, 256x256", "BFS floods", fields, crowd, 2)

local RULES, NEAR = { moves = 8 }, { max_cost = 12 }
local nearby = maps.squares({ 64 }, { "rooms", "scatter" })
report.cost("range of 12, 2048x2048", "x 64x64", nearby,
  locality(function(level, q) return level:range(q[1], q[2], 12):cost(q[3], q[4]) end), "same")
report.cost("max_cost = 12, 2048x2048", "x 64x64", nearby,
  locality(function(level, q) return level:distance(q[1], q[2], q[3], q[4], NEAR) end), "same")
report.cost("asking for an agent again", "x walkable", nearby, function(map)
  local level = map:cold()
  level:agent(RULES)
  return measure.overhead(map:sample(2000),
    function(q) return level:walkable(q[1], q[2]) end,
    function(q) return level:agent(RULES):walkable(q[1], q[2]) end)
end)
