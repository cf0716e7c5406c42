-- Scripts that run in the middle of a call: metamethods, finalisers and opts.read.
local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"
local npc = require "pathfind.npc"
local make, cells_of = fixtures.level, fixtures.cells_of

if jit then jit.off() end -- leaving a trace may run a finaliser, between any two instructions

local PICTURE = "S.... .###. ....E"

-- A cell that calls `action` when it is read.
local function lazy_cell(x, y, action)
  local function index(_, key)
    action()
    return ({ x = x, y = y })[key]
  end
  return setmetatable({}, { __index = index })
end

local LIST_CALLS = {
  function(level, cells) return level:distance(1, 1, 5, 1, { blocked = cells }) end,
  function(level, cells) return cells_of(level:route(1, 1, 5, 1, { avoid = cells })) end,
  function(level, cells) return select(2, level:nearest(5, 1, cells)) end,
  function(level, cells) return level:would_block(cells, { { 1, 1 } }, { { 5, 3 } }) end,
  function(level, cells) return level:field(cells):cost(1, 1) end,
  function(level, cells) return level:range(1, 1, 99, { blocked = cells }):cost(5, 1) end,
  function(level, cells) return level:field { { 5, 1 } }:next(1, 1, cells) end,
}

t.test("a metamethod that closes the level gives an error", function()
  for _, call in ipairs(LIST_CALLS) do
    local level = make(PICTURE)
    t.raises("closed", call, level, { lazy_cell(2, 1, function() level:close() end) })
  end
end)

t.test("a metamethod that edits and queries leaves the answer right", function()
  for _, call in ipairs(LIST_CALLS) do
    local level, edited = make(PICTURE), make(PICTURE)
    edited:open(2, 2)
    local function interfere()
      level:open(2, 2)
      for _, other in ipairs(LIST_CALLS) do other(level, { { 1, 2 }, { 3, 3 }, { 4, 3 } }) end
    end
    local cells = { { 2, 1 }, lazy_cell(4, 1, interfere) }
    t.equal(call(level, cells), call(edited, { { 2, 1 }, { 4, 1 } }))
  end
end)

-- Calls `action` from a finaliser as often as the collector can be made to, while `body` runs.
local function with_eager_finaliser(action, body)
  local running = true
  local function finalise()
    if not running then return end
    action()
    fixtures.on_collection(finalise)
  end
  local function tune(name, value)
    if _VERSION >= "Lua 5.5" then return collectgarbage("param", name, value) end
    return collectgarbage("set" .. name, value)
  end
  local pause, speed = tune("pause", 0), tune("stepmul", 1000)
  fixtures.on_collection(finalise)
  collectgarbage()
  local ok, message = pcall(body)
  running = false
  tune("pause", pause)
  tune("stepmul", speed)
  assert(ok, message)
end

t.test("a finaliser that searches or edits while a route is allocated", function()
  local level, route, interruptions = make(PICTURE), nil, 0
  local gate_is_shut = false
  local function interfere()
    if route == nil then interruptions = interruptions + 1 end
    gate_is_shut = not gate_is_shut
    level:set(3, 1, gate_is_shut and "#" or ".")
    level:route(5, 3, 1, 2)
  end
  with_eager_finaliser(interfere, function()
    for _ = 1, 20000 do
      route = nil
      route = level:route(1, 1, 5, 1)
      local cost = gate_is_shut and 8 or 4
      t.equal({ route.cost, route:at(cost) }, { cost, 5, 1 })
    end
  end)
  t.equal(interruptions > 0, true)
end)

local ALLOCATING_CALLS = {
  function(level)
    local crowd = npc.crowd(level)
    local walker = crowd:add(1, 1, { agent = level:agent { moves = 8 } })
    crowd:send({ walker }, 5, 3)
    crowd:turn()
    return { walker.x, level:route(5, 1, 1, 3, { blocked = crowd }):smooth() }
  end,
  function(level) return cells_of(level:route(1, 1, 5, 3)) end,
  function(level) return level:route(1, 1, 5, 3):smooth() end,
  function(level) return { level:spawns(), level:exits() } end,
  function(level) return { level:validate() } end,
  function(level) return level:draw(level:field { { 5, 3 } }) end,
  function(level) return level:clone():agent { moves = 8 }:distance(1, 1, 5, 3) end,
  function(level) return cells_of(level:field { { 5, 3 } }:flee():route(5, 2)) end,
  function(level) return { level:range(1, 1, 2):cells()() } end,
  function(level) return { level:neighbours(1, 1), level:fov(1, 1, 2):cells()() } end,
  function(level) return level:distance(1, 1, 5, 3, { avoid = level:fov(5, 1, 1) }) end,
  function() return cells_of(pathfind.route("levels/dungeon.txt", 2, 2, 4, 4, { config = {} })) end,
}

t.test("a finaliser that closes, edits or unloads gives an error or the right answer", function()
  local level, turn, errors = make(PICTURE), 0, 0
  local function interfere()
    turn = turn + 1
    pathfind.unload()
    if turn % 2 == 0 then return level:close() end
    pcall(level.set, level, 3, 2, "X") -- renews the markers, but changes no answer
    pcall(level.set, level, 3, 2, "#")
  end
  for _, call in ipairs(ALLOCATING_CALLS) do
    local right = call(make(PICTURE))
    with_eager_finaliser(interfere, function()
      for _ = 1, 400 do
        level = make(PICTURE)
        local ok, answer = pcall(call, level)
        if ok then t.equal(answer, right) else t.contains(answer, "closed") end
        errors = errors + (ok and 0 or 1)
      end
    end)
  end
  t.equal(errors > 0, true)
end)

t.test("a finaliser that removes an NPC while its route is allocated", function()
  local crowd, walker, removals = npc.crowd(make(PICTURE)), nil, 0
  local function remove()
    if not walker then return end
    removals = removals + 1
    walker:remove()
  end
  with_eager_finaliser(remove, function()
    for _ = 1, 5000 do
      local added = crowd:add(1, 1)
      added:go(5, 1)
      walker = added
      local route = added.route
      walker = nil
      t.equal(route and #route or added.state, route and 4 or "removed")
      added:remove()
    end
  end)
  t.equal(removals > 0, true)
end)

t.test("a level that a finaliser brings back is closed, not freed", function()
  local survivor
  do
    local level
    local _ = fixtures.on_collection(function() survivor = level end) -- held until there is a level
    level = make(PICTURE)
  end
  fixtures.collect()
  t.raises("closed", survivor.route, survivor, 1, 1, 5, 3)
end)

t.test("opts.read may load, unload and close", function()
  local depth, level = 0, nil
  local opts = { config = { movement = { moves = 8 } } }
  function opts.read()
    if depth > 0 then return "..\n.." end
    depth = 1
    for id = 1, 20 do pathfind.config { tiles = { walkable = id } } end
    pathfind.unload()
    pathfind.route("a.txt", 1, 1, 2, 1, opts)
    if level then level:close() end
    fixtures.collect()
    depth = 0
    return "..\n.."
  end
  for _ = 1, 3 do t.values("1.414", pathfind.route("a.txt", 1, 1, 2, 2, opts).cost) end
  level = pathfind.load("a.txt", opts)
  t.values("false 1", level:stale(), pathfind.cache_stats().levels)
end)

-- Nothing that is made while the state closes gets finalised. The host fails the suite if it leaks.
local last_level = make(PICTURE):clone()
debug.getregistry().final_call = fixtures.on_collection(function() last_level:field {} end)

t.finish()
