-- Crowds through Lua: an RTS's frames, NPCs that share a list, and many actors with a goal each.
local maps = require "maps"
local measure = require "measure"
local npc = require "pathfind.npc"
local reference = require "reference"
local report = require "report"
local settings = require "settings"

local FRAME, SPEED, GROUPS, MOST_TURNS = 1 / 60, 4, 20, 3000

local function flood_seconds(map) return (measure.time(map:sample(20), measure.bfs_flood(map))) end

local function check_apart(actors)
  local taken = {}
  for _, actor in ipairs(actors) do
    local cell = actor.y << 16 | actor.x
    assert(not taken[cell], "two NPCs are on one cell")
    taken[cell] = true
  end
end

-- Groups in camps of their own, each with a place to march to.
local function muster(map, crowd, count)
  local level, groups, everyone = map:cold(), {}, {}
  for i, q in ipairs(map:sample(GROUPS)) do
    local group, camp = { goal = { q[3], q[4] } }, {}
    for x, y, cost in level:range(q[1], q[2], 150):cells() do
      table.insert(camp, { x, y, order = cost << 32 | #camp })
    end
    table.sort(camp, function(one, other) return one.order < other.order end)
    for _, cell in ipairs(camp) do
      if #group < count // GROUPS then
        table.insert(group, (crowd:add(cell[1], cell[2], { speed = SPEED })))
      end
    end
    groups[i] = group
    table.move(group, 1, #group, #everyone + 1, everyone)
  end
  return groups, everyone
end

-- Thirty seconds of a battle. One group is sent in each of the first frames, and a building of 3x3
-- is placed every second. A frame's time includes those.
local function battle(map, count)
  local level = map:warm { moves = 8 }
  local crowd = npc.crowd(level)
  local groups, everyone = muster(map, crowd, count)
  local frames, sites = settings.count(30) * 60, {}
  for second = 1, frames // 60 do
    sites[second] = map:cell(function(x, y) return x < map.width - 1 and y < map.height - 1 end)
  end
  local function play(frame)
    local group, site = groups[frame], frame % 60 == 0 and sites[frame // 60]
    if group then crowd:send(group, group.goal[1], group.goal[2]) end
    for i = 0, site and 8 or -1 do level:block(site[1] + i % 3, site[2] + i // 3) end
    crowd:update(FRAME)
  end
  local total, worst, before = 0, 0, nil
  collectgarbage()
  collectgarbage "stop"
  for frame = 1, frames do
    if frame == #groups + 1 then before = collectgarbage "count" end
    local seconds = measure.once(play, frame)
    total, worst = total + seconds, math.max(worst, seconds)
  end
  local garbage = (collectgarbage "count" - before) * 1024 / frames
  collectgarbage "restart"
  check_apart(everyone)
  return { mean = total / frames, worst = worst, garbage = garbage, flood = flood_seconds(map) }
end

-- The seconds that a frame takes when each NPC is updated by itself.
local function shared_list(map, count)
  local level, actors, taken = map:warm(), {}, {}
  local goals = map:sample(GROUPS)
  for _, q in ipairs(map:sample(2 * count)) do
    local cell, goal = q[2] << 16 | q[1], goals[#actors % #goals + 1]
    if #actors < count and not taken[cell] then
      table.insert(actors, npc.new(level, q[1], q[2], { speed = SPEED, others = actors }))
      actors[#actors]:go(goal[3], goal[4])
      taken[cell] = true
    end
  end
  local frames = settings.count(300)
  local seconds = measure.once(function()
    for _ = 1, frames do
      for i = 1, #actors do actors[i]:update(FRAME) end
    end
  end)
  check_apart(actors)
  return seconds / frames
end

-- How many have not arrived, long after the groups were sent across each other's ways.
local function left_behind(map)
  local crowd, count = npc.crowd(map:cold()), 0
  local groups, everyone = muster(map, crowd, map.width * 4)
  for _, group in ipairs(groups) do crowd:send(group, group.goal[1], group.goal[2]) end
  for _ = 1, MOST_TURNS do crowd:turn() end
  check_apart(everyone)
  for _, actor in ipairs(everyone) do count = count + (actor.state == "arrived" and 0 or 1) end
  return count
end

-- One actor for each query whose start and goal no other has. Also gives their shortest distances.
local function choose_trips(map, count)
  local grid, trips, starts, goals, shortest = map:grid(), {}, {}, {}, 0
  for _, q in ipairs(map:sample(2 * count)) do
    local start, goal = q[2] << 16 | q[1], q[4] << 16 | q[3]
    if #trips < count and not starts[start] and not goals[goal] then
      trips[#trips + 1], starts[start], goals[goal] = q, true, true
      shortest = shortest + reference.route(grid, q[1], q[2], q[3], q[4])
    end
  end
  return trips, shortest
end

-- Turns until all have arrived. The delay is the sum of their times over that of their distances.
local function scenario(map)
  local crowd, actors = npc.crowd(map:cold()), {}
  local trips, shortest = choose_trips(map, map.width * 4)
  local seconds = measure.once(function()
    for i, q in ipairs(trips) do
      actors[i] = assert(crowd:add(q[1], q[2]))
      actors[i]:go(q[3], q[4])
    end
  end)
  local away, walked = #trips, 0
  for turn = 1, MOST_TURNS do
    seconds, away = seconds + measure.once(crowd.turn, crowd), 0
    for i, q in ipairs(trips) do
      if actors[i].x ~= q[3] or actors[i].y ~= q[4] then away, q.arrival = away + 1, turn + 1 end
    end
    if away == 0 then break end
  end
  check_apart(actors)
  for _, q in ipairs(trips) do walked = walked + (q.arrival or 1) end
  return { stuck = away, delay = walked / shortest, seconds = seconds / #trips }
end

-- Several rows show one run.
local function once_each(run)
  local results = {}
  return function(map)
    results[map] = results[map] or run(map)
    return results[map]
  end
end

report.heading "Crowds"
local terrain = maps.mixed { 512 }
local ARMY = settings.smoke and 200 or 10000
local large = once_each(function(map) return battle(map, ARMY) end)
report.cost("10,000 NPCs on 512x512: mean frame", "BFS floods", terrain,
  function(map) return large(map).mean / large(map).flood, large(map).mean end, 1)
report.cost("  worst frame", "BFS floods", terrain,
  function(map) return large(map).worst / large(map).flood, large(map).worst end, 4)
report.cost("  garbage", "bytes a frame", terrain, function(map) return large(map).garbage end, 0)
report.cost("  mean frame, for each NPC", "x 2,500 NPCs", terrain,
  function(map) return large(map).mean / battle(map, ARMY // 4).mean / 4 end, "same")

report.cost("1,000 that share a list: frame, for each", "x 250 NPCs", maps.mixed { 256 },
  function(map)
    local seconds = shared_list(map, 1000)
    return seconds / shared_list(map, 250) / 4, seconds
  end, "same")

-- The same short queries, with a crowd far from them that is a hundred times as large.
report.cost("blocked = a crowd of 10,000", "x 100 NPCs", maps.squares({ 64 }, { "rooms" }),
  function(map)
    local level = map:repeated(4):warm()
    local function asker(count)
      local opts = { blocked = npc.crowd(level) }
      for i = 0, count - 1 do
        opts.blocked:add(level.width - i % level.width, level.height - i // level.width)
      end
      return function(q) return level:distance(q[1], q[2], q[3], q[4], opts) end
    end
    return measure.overhead(map:sample(2000), asker(ARMY // 100), asker(ARMY))
  end, "same")

local crowded = maps.squares({ 64, 128 }, { "rooms", "caves", "scatter" })
report.cost("20 groups: stuck", "NPCs", crowded, left_behind, 0)
local played = once_each(scenario)
report.cost("a goal each: stuck", "NPCs", crowded, function(map) return played(map).stuck end, 0)
report.cost("  delay", "x shortest", crowded, function(map) return played(map).delay end)
report.cost("  time for each NPC", "BFS floods", crowded,
  function(map) return played(map).seconds / flood_seconds(map), played(map).seconds end)
