-- Fails each of the state's allocations in turn. The host fails the suite if anything leaks.
-- arg[1] is 1 if the module reads editor files.
local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"
local host, npc = require "host", require "pathfind.npc"
local cells_of = fixtures.cells_of

if jit then jit.off() end

local TEXT = "S..~.r#..\n.##~.>R.E\nT...#.#.T\n"
local CONFIG = t.read "config.ini"
local folder = t.folder { ["a.txt"] = TEXT, ["config.ini"] = CONFIG }
local PATH, CROWD = folder .. "/a.txt", { { 2, 1 }, { x = 3, y = 3 } }

local function new_level()
  pathfind.unload()
  return assert(pathfind.load(PATH))
end

local function describe(level)
  local route = level:route(1, 1, 9, 2)
  return { level:draw(), cells_of(route), level:spawns(), level:distance(5, 1, 8, 1) }
end

-- Runs `action(level)` with each allocation failing, once and then for good: Lua collects and asks
-- again, where the module does not. Each run has a new level, which `check` then looks at.
local function fail_each(action, check)
  local right = action(new_level())
  for _, refusals in ipairs { 1, 1e9 } do
    for request = 1, math.huge do
      local level = new_level()
      local refused, ok, answer = host.fail_allocations(request, refusals, function()
        return action(level)
      end)
      if ok then t.equal(answer, right) else t.contains(answer, "not enough memory") end
      check(level, right)
      level:close()
      if not refused then
        assert(request > 1, "nothing was allocated")
        break
      end
    end
  end
end

local unedited = describe(new_level())

local function read(path) return ({ ["a.txt"] = TEXT, ["config.ini"] = CONFIG })[path] end

-- Not `follow`: if LuaJIT fails while making a closure, it later frees it with the wrong size.
local function go_east(walker) walker:go(5, 1) end

local CALLS = {
  load = function()
    pathfind.unload()
    return assert(pathfind.load(PATH)):draw()
  end,
  ["load again"] = function(level) return { pathfind.load(PATH).width, level:stale() } end,
  ["opts.read"] = function() return pathfind.load("a.txt", { read = read }):stale() end,
  ["pathfind.route"] = function() return cells_of(pathfind.route(PATH, 1, 1, 9, 2)) end,
  parse = function()
    return pathfind.parse(TEXT, { config = pathfind.parse_config(CONFIG) }):draw()
  end,
  new = function()
    local config = pathfind.config { tiles = { walkable = { 0, 2 + math.random(1000) } } }
    return pathfind.new({ { 0, 1 }, "00" }, { config = config }):distance(1, 1, 2, 2)
  end,
  config = function() return type(assert(pathfind.config(folder .. "/config.ini"))) end,
  route = function(level)
    local route = level:route(1, 1, 9, 2, { blocked = CROWD, avoid = CROWD, closest = true })
    return { route:totable(), route:waypoints(), route:smooth(0.2) }
  end,
  queries = function(level)
    level:prepare()
    return {
      level:distance(1, 1, 9, 2), level:reachable(1, 1, 8, 1), cells_of(level:nearest(1, 1, CROWD)),
      level:would_block(CROWD, { { 1, 1 } }, { { 9, 2 } }), level:step(1, 1, 7, 1, { within = 1 }),
    }
  end,
  fields = function(level)
    local field = level:field({ { 9, 2 } }, { avoid = CROWD })
    field:move(CROWD)
    return { cells_of(field:route(1, 1)), level:draw(field), field:flee():next(1, 1) }
  end,
  range = function(level) return { level:range(1, 1, 4):cells()() } end,
  senses = function(level)
    local opts = { avoid = level:fov(4, 1, 3), blocked = level:range(4, 1, 0) }
    return { level:distance(1, 1, 9, 2, opts), level:neighbours(1, 1), opts.avoid:cells()() }
  end,
  agents = function(level)
    return { level:agent "bat":distance(1, 1, 9, 2), level:agent { keys = "red" }:step(5, 2, 8, 2) }
  end,
  crowds = function(level)
    local crowd = npc.crowd(level)
    local bat, guard = crowd:add(1, 1, { agent = level:agent "bat" }), crowd:add(2, 1)
    crowd:send({ bat, guard }, 5, 3)
    guard.standing_order = go_east
    bat.speed = 2
    for _ = 1, 4 do crowd:turn() end
    local route = level:route(2, 3, 5, 1, { blocked = crowd, closest = true })
    return { bat.x, bat.y, guard.state, cells_of(bat.route), route:smooth() }
  end,
  ["lists of others"] = function(level)
    local others = { { 3, 1 } }
    for x = 1, 2 do others[x + 1] = npc.new(level, x, 1, { others = others }) end
    local first, second = others[2], table.remove(others)
    first:go(4, 3)
    second:retreat(1, 1)
    return { first:update(1), first:update(1), second:update(1), first.x, second.x }
  end,
  reports = function(level) return { level:spawns(), level:exits(), level:clone():validate() } end,
}
if arg[1] == "1" then
  CALLS["a Lua export"] = function() return pathfind.new(fixtures.export()):draw() end
end

for name, call in pairs(CALLS) do
  t.test(name, function()
    fail_each(call, function(level, right)
      t.equal(describe(level), unedited)
      t.equal(call(level), right)
    end)
  end)
end

local EDITS = {
  set = function(level) level:set(2, 3, "T") end,
  block = function(level) level:block(1, 2) end,
  open = function(level) level:open(7, 1) end,
  fence = function(level) level:fence(1, 1, 1, 2) end,
  link = function(level) level:link(1, 1, 9, 1) end,
}

for name, edit in pairs(EDITS) do
  t.test(name .. " is done wholly or not at all", function()
    local edited = new_level()
    edit(edited)
    local done
    fail_each(function(level)
      done = false
      level:agent "bat"
      edit(level)
      done = true
    end, function(level)
      local like = done and edited or new_level()
      t.equal(describe(level), describe(like))
      local bat, other_bat = level:agent "bat", like:agent "bat"
      t.equal(cells_of(bat:route(1, 1, 8, 1)), cells_of(other_bat:route(1, 1, 8, 1)))
    end)
  end)
end

t.finish()
