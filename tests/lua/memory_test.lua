local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"
local host = require "host"

if jit then jit.off() end -- compiled traces are allocations too

local MIB = 1024 * 1024

local function memory_after_collection()
  fixtures.collect()
  return host.held()
end

local function grow_stack(depth) return depth > 0 and 1 + grow_stack(depth - 1) or 0 end

math.randomseed(3)

-- How often `action` asks the allocator for memory, in Lua or in C, once it has warmed up.
local function requests_of(action)
  for _ = 1, 3 do action() end
  fixtures.collect()
  collectgarbage "stop"
  grow_stack(20) -- which the collector has just shrunk
  local before = host.requests()
  for _ = 1, 20 do action() end
  local requests = host.requests() - before
  collectgarbage "restart"
  return requests
end

t.test("the count of requests includes the module's own", function()
  local level = fixtures.level "..."
  t.equal(requests_of(function() return {} end), 20)
  local before = host.requests()
  level:link(1, 1, 3, 1) -- allocates in C alone
  t.equal(host.requests() > before, true)
end)

local function frame_queries(level)
  local width, height = level.width, level.height
  level:open(1, 1)
  level:open(width, 1)
  level:prepare()
  local crowd, goals = {}, {}
  for i = 1, 200 do crowd[i] = i % 2 == 0 and { 3, 1 } or { x = i % width + 1, y = 5 } end
  for y = 1, 5 do goals[y] = { { width, y } } end
  local opts = { blocked = crowd, avoid = crowd, avoid_cost = 2, within = 1, max_cost = 500 }
  local closest = { closest = true }
  local field, range = level:field(goals[1], { avoid = crowd }), level:range(1, 1, 9)
  local route = level:route(1, 1, width, height, closest)
  local desires, flee = level:field {}, field:flee()
  local rivals, costs = { { 1, 1 }, { width, 1 } }, { -2.5, 1 }
  local view = level:fov(1, 1, 8)
  local unseen = { avoid = view, blocked = range }
  return {
    step = function(y) level:step(1, 1, width, y, opts) end,
    closest = function(y) level:step(1, 1, width, y, closest) end,
    distance = function(y) level:distance(1, 1, width, y) end,
    ["distance with options"] = function(y) level:distance(1, 1, width, y, opts) end,
    reachable = function(y) level:reachable(1, 1, width, y, opts) end,
    ["field:next"] = function(y) field:next(1, y, crowd) end,
    ["field:cost"] = function(y) field:cost(1, y) end,
    ["field:move"] = function(y)
      field:move(y == 1 and crowd or goals[y])
      field:cost(1, 1)
    end,
    ["field:move with costs"] = function()
      desires:move(rivals, costs)
      desires:cost(1, 1)
    end,
    ["flee:move"] = function(y)
      flee:move(goals[y])
      flee:cost(1, 1)
    end,
    ["range:move"] = function(y)
      range:move(goals[y])
      range:cost(1, 1)
    end,
    ["view:move"] = function(y)
      view:move(1, y)
      view:sees(2, 2)
      level:step(1, 1, width, y, unseen)
    end,
    ["route:steps"] = function()
      for i in route:steps() do route:valid(i) end
    end,
  }
end

t.test("the queries for every frame allocate nothing", function()
  local allocating = {}
  for _, moves in ipairs { 4, 8 } do
    for _, cost in ipairs { 1, 5 } do
      local rows = fixtures.random_rows(40, 30, 0.15)
      rows[2][2], rows[9][9] = 2, 2
      local tiles = { walkable = { 0, 2 }, ["cost." .. cost] = 2 }
      local level = pathfind.new(rows, { config = { tiles = tiles, movement = { moves = moves } } })
      for name, query in pairs(frame_queries(level)) do
        local function frame()
          for y = 1, 5 do query(y) end
        end
        if requests_of(frame) > 0 then allocating[name] = true end
      end
    end
  end
  t.equal(allocating, {})
end)

t.test("a route is one small block", function()
  local level = pathfind.new(fixtures.random_rows(200, 200, 0))
  level:route(1, 1, 200, 200)
  collectgarbage "stop"
  local before = host.held()
  local route = level:route(1, 1, 200, 200)
  local bytes = host.held() - before
  collectgarbage "restart"
  t.values("398 true", #route, bytes < 256)
end)

t.test("dropped fields and levels are collected promptly", function()
  local level = pathfind.new(fixtures.random_rows(256, 256, 0))
  local makers = {
    function() level:field { { 1, 1 } }:cost(256, 256) end,
    function() level:clone():block(1, 1) end,
    function() level:agent { walkable = { 0, math.random(1000) } }:distance(1, 1, 9, 9) end,
  }
  for _, make in ipairs(makers) do
    local before, peak = memory_after_collection(), 0
    for _ = 1, 200 do
      make()
      peak = math.max(peak, host.held() - before)
    end
    assert(peak < 16 * MIB, peak)
  end
end)

t.test("so are fields that grew old under a generational collector", function()
  local level, recent = pathfind.new(fixtures.random_rows(256, 256, 0)), {}
  local has_generations = _VERSION >= "Lua 5.4"
  if has_generations then collectgarbage "generational" end
  local before, peak = memory_after_collection(), 0
  for i = 1, 400 do
    recent[i % 4] = level:field { { 1, 1 } }
    recent[i % 4]:cost(256, 256)
    peak = math.max(peak, host.held() - before)
  end
  if has_generations then collectgarbage "incremental" end
  assert(peak < 16 * MIB, peak)
end)

t.test("close frees at once, and a stopped collector stays stopped", function()
  local level = pathfind.new(fixtures.random_rows(256, 256, 0))
  level:field { { 1, 1 } }:cost(2, 2)
  local before, collected = memory_after_collection(), false
  collectgarbage "stop"
  fixtures.on_collection(function() collected = true end)
  local copy = level:clone()
  for _ = 1, 40 do copy:field { { 1, 1 } }:cost(2, 2) end
  copy:close()
  local kept, ran = host.held() - before, collected
  collectgarbage "restart"
  t.equal(kept < MIB / 8, true)
  if jit or _VERSION ~= "Lua 5.1" then t.equal(ran, false) end
end)

t.test("memory is flat over a million mixed calls", function()
  local SIDE, random = 16, math.random
  local folder, paths = t.folder { ["config.ini"] = "[cache]\nmemory = 64K" }, {}
  for i = 1, 40 do paths[i] = t.write(folder .. "/" .. i, (("."):rep(SIDE) .. "\n"):rep(SIDE)) end
  local level = pathfind.load(paths[1])
  local field, crowd = level:field { { 1, 1 } }, { { 2, 2 }, { 5, 7 } }
  local often = {
    function(x, y) level:route(x, y, random(SIDE), random(SIDE)) end,
    function(x, y) level:step(x, y, y, x, { avoid = crowd, closest = true }) end,
    function(x, y) level:distance(x, y, 1, 1) end,
    function(x, y) level:set(x, y, random(5) == 1 and "#" or ".") end,
    function(x, y) level:visible(x, y, y, x) end,
    function(x, y) field:next(x, y, crowd) end,
    function(x, y) pcall(level.route, level, x, y, 1, 1, { blocked = { x, y } }) end,
  }
  local seldom = {
    function(x, y) level:range(x, y, 4):flee() end,
    function(x, y) field:move { { x, y } } end,
    function(x) level:agent { size = x % 3 + 1 }:reachable(1, 1, 9, 9) end,
    function(x, y) pathfind.route(paths[random(#paths)], x, y, 1, 1) end,
    function() level:draw(field) end,
    function() level:validate() end,
    function() level, field = level:clone(), nil end,
  }
  local function run(calls)
    for i = 1, calls do
      local choices = i % 20 == 0 and seldom or often
      choices[random(#choices)](random(SIDE), random(SIDE))
      field = field or level:field { { 1, 1 } }
    end
    return memory_after_collection()
  end
  local early = run(100000)
  local late = run(900000)
  assert(late - early < MIB / 4, late - early)
end)

t.test("a crowd's updates make no garbage", function()
  local level, npc = fixtures.floor(40, 40), require "pathfind.npc"
  local crowd, group, others = npc.crowd(level), {}, { { 20, 20 } }
  for i = 1, 20 do
    group[i], others[i + 1] = crowd:add(i, 1), npc.new(level, i, 40, { others = others })
    others[i + 1]:patrol { { i, 38 }, { i, 40 } }
    crowd:add(i, 20):follow(group[i])
  end
  crowd:send(group, 40, 40)
  crowd:add(40, 1):wander(3)
  local function play()
    crowd:update(0.25)
    for i = 2, #others do others[i]:update(0.25) end
    return group[1]:position()
  end
  for _ = 1, 3 do play() end
  fixtures.collect()
  collectgarbage "stop"
  grow_stack(20)
  play()
  local before = collectgarbage "count"
  for _ = 1, 100 do play() end
  local garbage = collectgarbage "count" - before
  collectgarbage "restart"
  t.equal(garbage, 0)
end)

t.test("crowds and NPCs that are dropped are freed", function()
  local level, npc = fixtures.floor(40, 40), require "pathfind.npc"
  local function play()
    for _ = 1, 100 do
      local others = {}
      others[1] = npc.new(level, 1, 1, { others = others })
      others[1]:follow(npc.crowd(level):add(40, 40))
      others[1]:update(1)
    end
    return memory_after_collection()
  end
  local before = play()
  t.equal(play() - before < 20000, true)
end)

t.finish()
