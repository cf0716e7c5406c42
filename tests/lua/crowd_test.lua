local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"
local npc = require "pathfind.npc"
local make, floor, points = fixtures.level, fixtures.floor, fixtures.points

local function turns(crowd, count)
  for _ = 1, count do crowd:turn() end
end

local function refuses(piece, self, method, ...) t.raises(piece, self[method], self, ...) end

-- Adds an NPC for each trip of {x1, y1, x2, y2, speed}, and checks that all arrive and none
-- overlap, in turns and in real time.
local function check_trips(level, trips, seconds)
  for _, frames_a_second in ipairs { 1, 20 } do
    local crowd, npcs = npc.crowd(level), {}
    for i, trip in ipairs(trips) do
      npcs[i] = assert(crowd:add(trip[1], trip[2], { speed = trip[5] }))
      assert(npcs[i]:go(trip[3], trip[4]))
    end
    for _ = 1, seconds * frames_a_second do
      if frames_a_second == 1 then crowd:turn() else crowd:update(1 / frames_a_second) end
      fixtures.check_apart(npcs)
    end
    for i, trip in ipairs(trips) do
      t.equal({ npcs[i].state, npcs[i].x, npcs[i].y }, { "arrived", trip[3], trip[4] })
    end
  end
end

t.test("two pass in a room, at a door, by a niche, on diagonals and on hexagons", function()
  check_trips(floor(6, 3), { { 2, 2, 4, 2 }, { 5, 2, 3, 2 } }, 20)
  check_trips(make "..#.. ..... ..#..", { { 1, 2, 5, 2 }, { 5, 2, 1, 2 } }, 20)
  check_trips(make "....... #####.#", { { 1, 1, 7, 1 }, { 7, 1, 1, 1 } }, 40)
  check_trips(floor(2, 2, { moves = 8 }), { { 1, 1, 2, 2 }, { 2, 1, 1, 2 } }, 20)
  check_trips(floor(5, 2, { moves = 6, stagger = "odd-r" }), { { 1, 1, 5, 1 }, { 5, 1, 1, 1 } }, 20)
end)

t.test("a fast one stays behind a slow one", function()
  check_trips(floor(8, 1), { { 1, 1, 7, 1, 9 }, { 2, 1, 8, 1, 0.5 } }, 20)
end)

t.test("two groups change sides through a gap", function()
  local wall, trips = ("......##...... "):rep(3), {}
  for y = 1, 8 do
    for x = 1, 2 do
      table.insert(trips, { x, y, 15 - x, y, 2 })
      table.insert(trips, { 15 - x, y, x, y, 3 })
    end
  end
  check_trips(make(wall .. (".............. "):rep(2) .. wall), trips, 120)
end)

t.test("add refuses a cell, with the reason", function()
  local crowd = npc.crowd(make "..#")
  local first = crowd:add(1, 1)
  t.values("1 1 idle 1 false", first.x, first.y, first.state, first.speed, first.pinned)
  t.values("nil occupied", crowd:add(1, 1))
  t.values("nil start_blocked", crowd:add(3, 1))
  t.values("nil out_of_bounds", crowd:add(0, 1))
  t.values("nil occupied", crowd:add(2, 1):place(1, 1))
end)

t.test("an idle NPC steps aside and comes back, and a pinned one does not", function()
  local crowd = npc.crowd(make "..... ##.##")
  local idler, walker = crowd:add(3, 1), crowd:add(1, 1)
  idler.pinned = true
  walker:go(5, 1)
  turns(crowd, 10)
  t.values("waiting idle 3,1 2,1", walker.state, idler.state, points { idler, walker })
  idler.pinned = false
  turns(crowd, 20)
  t.values("arrived idle 3,1 5,1", walker.state, idler.state, points { idler, walker })
end)

t.test("a group packs round a point, even a solid one", function()
  local level = floor(20, 9)
  local crowd, group = npc.crowd(level), {}
  for i = 0, 12 do group[i + 1] = crowd:add(1 + i % 2, 1 + math.floor(i / 2)) end
  local function check_packed(x, y, radius)
    t.equal(crowd:send(group, x, y), true)
    turns(crowd, 60)
    for _, member in ipairs(group) do
      t.values("arrived true", member.state, crowd:at(member.x, member.y) == member)
      t.equal(math.abs(member.x - x) + math.abs(member.y - y) <= radius, true)
    end
  end
  check_packed(15, 5, 2)
  level:block(5, 5)
  check_packed(5, 5, 4)
  t.values("nil out_of_bounds", crowd:send(group, 21, 1))
  t.equal(crowd:send({}, 1, 1), true)
end)

t.test("two groups that meet on the only road through a marsh both arrive", function()
  local marsh = ("......~~~~~~...... "):rep(3)
  local crowd, west, east = npc.crowd(make(marsh .. ("."):rep(18) .. " " .. marsh)), {}, {}
  for i = 0, 20 do
    west[i + 1] = crowd:add(1 + i % 3, 1 + math.floor(i / 3))
    east[i + 1] = crowd:add(18 - i % 3, 1 + math.floor(i / 3))
  end
  crowd:send(west, 16, 4)
  crowd:send(east, 3, 4)
  turns(crowd, 1000)
  for i = 1, #west do
    t.values("arrived arrived true", west[i].state, east[i].state, west[i].x > east[i].x)
  end
end)

t.test("a cell is occupied until the last to leave it is half a cell away", function()
  local crowd = npc.crowd(floor(3, 1))
  crowd:add(1, 1):go(3, 1)
  crowd:update(0.25)
  t.values("nil occupied", crowd:add(1, 1))
  crowd:update(1)
  t.equal(crowd:add(1, 1).x, 1)
end)

t.test("a big body holds all its cells, and keeps to its agent's rules", function()
  local level = make "...#... ....... ...#... ....... ......."
  local crowd = npc.crowd(level)
  local ogre = crowd:add(1, 1, { agent = level:agent { size = 2 } })
  fixtures.collect()
  t.values("true nil", crowd:at(2, 2) == ogre, crowd:at(3, 2))
  t.values("nil occupied", crowd:add(2, 1))
  ogre:go(6, 1)
  t.values("11 false", #ogre.route, ogre.mover:walkable(3, 2))
  turns(crowd, 11)
  t.values("arrived true", ogre.state, crowd:at(7, 2) == ogre)
end)

t.test("doors, keys and edits reach the crowd", function()
  local level = make "..R.."
  local crowd = npc.crowd(level)
  local thief = crowd:add(1, 1)
  t.values("nil unreachable", thief:go(5, 1))
  t.values("stuck unreachable nil", thief.state, thief.reason, thief.route)
  thief.mover = level:agent { keys = "red" }
  crowd:turn()
  level:block(4, 1)
  turns(crowd, 3)
  t.values("stuck 2", thief.state, thief.x)
  level:restore(4, 1)
  turns(crowd, 3)
  t.values("arrived 5 nil", thief.state, thief.x, thief.reason)
  t.values("true", npc.crowd(thief.mover):add(1, 1):go(5, 1))
end)

t.test("it walks out of a cell that turns solid", function()
  local level = floor(3, 1)
  local crowd = npc.crowd(level)
  local idler = crowd:add(1, 1)
  level:block(1, 1)
  turns(crowd, 2)
  t.values("idle 2", idler.state, idler.x)
end)

t.test("speed may be changed in the middle of a step", function()
  local crowd = npc.crowd(floor(5, 1))
  local walker = crowd:add(1, 1)
  walker:go(5, 1)
  crowd:update(0.5)
  walker.speed = 4
  crowd:update(0.25)
  t.values("2.500 4", walker:position(), walker.speed)
end)

t.test("its route is kept until it moves, and knows its obstacles", function()
  local crowd = npc.crowd(floor(5, 3))
  local walker = crowd:add(1, 2)
  t.equal(walker.route, nil)
  walker:go(5, 2, { blocked = { { 3, 2 } } })
  local route = walker.route
  t.values("true 6 true", walker.route == route, #route, #route:smooth(0.3) > 2)
  crowd:turn()
  t.equal(#walker.route, 5)
  walker:stop()
  t.equal(walker.route, nil)
end)

t.test("cells count from the level's origin", function()
  local level = assert(pathfind.new({ "..." }, { config = { movement = { origin = 0 } } }))
  local crowd = npc.crowd(level)
  local walker = crowd:add(0, 0)
  walker:go(2, 0)
  crowd:update(0.5)
  t.equal({ walker.x, walker.y, walker:position() }, { 1, 0, 0.5, 0 })
  t.equal({ crowd:at(1, 0) == walker, walker:position(level) }, { true, 1, 0.5 })
  t.equal(make "... ...":distance(2, 1, 2, 1, { blocked = crowd }), 0)
end)

t.test("a removed NPC frees its cell, and is not taken for the next", function()
  local crowd = npc.crowd(floor(3, 1))
  local old = crowd:add(1, 1)
  old.name = "old"
  old:remove()
  local new = crowd:add(1, 1)
  old:remove()
  t.values("removed old 1 nil", old.state, old.name, old.x, old.speed)
  t.equal(crowd:at(1, 1) == new, true)
  refuses("a removed NPC", old, "go", 2, 1)
  refuses("npcs[2] is not an NPC of this crowd", crowd, "send", { new, old }, 2, 1)
end)

t.test("a crowd serves as cells", function()
  local level = floor(7, 4)
  local crowd = npc.crowd(level)
  crowd:add(3, 1, { agent = level:agent { size = 2 } })
  crowd:add(5, 3)
  local cells = { { 3, 1 }, { 4, 1 }, { 3, 2 }, { 4, 2 }, { 5, 3 } }
  local function ask(mover, given)
    local route = mover:route(1, 1, 7, 1, { blocked = given })
    return {
      route.cost, route:smooth(0.2), mover:distance(1, 1, 7, 1, { avoid = given, avoid_cost = 1 }),
      mover:nearest(7, 4, given).cost, mover:field(given):cost(1, 4),
      mover:field({ { 7, 1 } }, { blocked = given }):cost(1, 1),
      mover:range(1, 1, 9, { blocked = given }):cost(4, 4),
      mover:would_block(given, { { 1, 1 } }, { { 7, 1 } }),
      { mover:field { { 7, 2 } }:next(2, 1, given) },
    }
  end
  for _, mover in ipairs { level, level:agent { moves = 8 }, level:clone() } do
    t.equal(ask(mover, crowd), ask(mover, cells))
  end
  local stranger = npc.crowd(level):add(1, 1)
  stranger:go(7, 1, { blocked = crowd })
  t.equal(stranger.route.cost, 12)
end)

t.test("mistakes are named", function()
  local level = floor(3, 3)
  local crowd = npc.crowd(level)
  local walker = crowd:add(1, 1)
  local function set(name, value) walker[name] = value end
  t.raises("mover must be a level or an agent, got table", npc.crowd, {})
  t.raises("too many arguments", npc.crowd, level, {})
  t.raises("too many arguments", npc.new, level, 1, 1, {}, 4)
  refuses("unknown option 'others'", crowd, "add", 2, 2, { others = {} })
  refuses("agent must be a level or an agent, got string", crowd, "add", 2, 2, { agent = "bat" })
  refuses("agent is of another level", crowd, "add", 2, 2, { agent = level:clone() })
  refuses("speed must be a number, 0 or more", crowd, "add", 2, 2, { speed = -1 })
  refuses("seconds must be a number, 0 or more", crowd, "update", 0 / 0)
  refuses("npcs must be a list of NPCs", crowd, "send", walker, 2, 2)
  refuses("npcs must be a list of NPCs", crowd, "send", { [walker] = true }, 2, 2)
  refuses("has a hole", crowd, "send", { walker, nil, walker }, 2, 2)
  refuses("npcs[1] is not an NPC", crowd, "send", { npc.new(level, 1, 1) }, 2, 2)
  refuses("level must be a level", walker, "position", crowd)
  t.raises("call methods with a colon", walker.go, 2, 2)
  t.raises("pinned must be true or false", set, "pinned", 1)
  t.raises("route cannot be set", set, "route", {})
  crowd:add(2, 2)
  t.raises("occupied", set, "mover", level:agent { size = 2 })
  t.values("true idle", walker.mover == level, walker.state)
end)

t.test("closing the level closes the crowd, and closing an agent does not", function()
  local level = floor(3, 3)
  local crowd, agent = npc.crowd(level), level:agent { moves = 8 }
  local walker = crowd:add(1, 1, { agent = agent })
  level.close(agent)
  for size = 2, 40 do level.close(level:agent { size = size }) end -- this evicts idle agents
  walker:go(3, 3)
  turns(crowd, 2)
  t.equal(walker.state, "arrived")
  level:close()
  refuses("closed", crowd, "turn")
  refuses("closed", walker, "position")
  t.raises("closed", make("..").distance, make "..", 1, 1, 2, 1, { blocked = crowd })
  t.values("3 3 nil", walker.x, walker.y, walker.route)
end)

t.test("a script that runs inside a call may remove or close anything", function()
  local level = floor(4, 4)
  local crowd = npc.crowd(level)
  local walker = crowd:add(1, 1)
  local function meddler(fields, action)
    return setmetatable(fields, { __index = function() action() end })
  end
  refuses("removed", walker, "go", 4, 4, meddler({}, function() walker:remove() end))
  refuses("closed", level, "route", 1, 1, 4, 4, meddler({ blocked = crowd }, function()
    crowd:close()
  end))
  crowd = npc.crowd(level)
  refuses("closed", crowd, "add", 1, 1, meddler({}, function() crowd:close() end))
end)

t.test("an NPC's private fields cannot be used to crash the host", function()
  local level = floor(4, 4)
  local crowd = npc.crowd(level)
  for _, value in ipairs { -1, 2 ^ 40, "1", {}, level, npc.crowd(level), io.stdout } do
    for _, key in ipairs { "_crowd", "_actor", "_mover", "_standing_order" } do
      local walker = crowd:add(1, 1)
      walker:patrol { { 1, 1 }, { 4, 4 } }
      local kept = walker[key]
      walker[key] = value
      pcall(function() return walker.route, walker:update(0), crowd:update(0) end)
      walker[key] = kept
      walker:remove()
      t.equal(crowd:at(1, 1) or crowd:at(1, 2) or crowd:at(2, 1), nil)
    end
  end
end)

t.finish()
