local npc, t, fixtures = require "pathfind.npc", require "harness", require "fixtures"
local make = fixtures.level

-- Plays some seconds in eighths, checking that no two actors ever share a cell.
local function play(actors, seconds)
  for _ = 1, seconds * 8 do
    local taken = {}
    for _, actor in ipairs(actors) do
      if actor.update then actor:update(1 / 8) end
    end
    for _, actor in ipairs(actors) do
      local cell = actor.x .. "," .. actor.y
      assert(not taken[cell], "two actors on " .. cell)
      taken[cell] = true
    end
  end
end

local function walker(level, x, y, goal_x, goal_y, others)
  local actor = npc.new(level, x, y, { others = others })
  if others then others[#others + 1] = actor end
  actor:go(goal_x, goal_y)
  return actor
end

local function place(actor) return ("%g,%g"):format(actor:position()) end

t.test("it walks at its speed, however time is cut up", function()
  local actor = npc.new(make ".....", 1, 1, { speed = 2 })
  t.values("idle true", actor:update(1), actor:go(5, 1))
  t.values("walking 1.5,1 2", actor:update(0.25), place(actor), actor.x)
  t.values("walking 4.5,1", actor:update(1.5), place(actor))
  t.values("arrived 5,1", actor:update(100), place(actor))
end)

t.test("costly steps take longer, and a link is a jump", function()
  local wader, jumper = walker(make ".~", 1, 1, 2, 1), walker(make "T###T", 1, 1, 5, 1)
  t.values("walking 1.5,1", wader:update(2.5), place(wader))
  t.values("walking 5,1", jumper:update(0.5), place(jumper))
end)

t.test("its position may be had in pixels", function()
  local level = make ".."
  local actor = walker(level, 1, 1, 2, 1)
  actor:update(0.5)
  t.equal({ actor:position(level) }, { 1, 0.5 })
end)

t.test("it plans again for a new wall and for a new shortcut", function()
  local level = make "..... .###. ....."
  local actor = walker(level, 1, 1, 5, 1)
  level:block(3, 1)
  play({ actor }, 1)
  t.equal(place(actor), "1,2")
  level:restore(3, 1)
  t.values("walking arrived", actor:update(6.5), actor:update(0.5))
end)

t.test("it is stuck until a way opens", function()
  local level = make ".#."
  local actor = npc.new(level, 1, 1)
  t.values("nil unreachable", actor:go(3, 1))
  t.values("stuck unreachable", actor:update(5), actor.reason)
  level:open(2, 1)
  t.values("arrived nil", actor:update(2), actor.reason)
end)

t.test("two that meet head on pass each other", function()
  local level, actors = make "...... ......", {}
  local west, east = walker(level, 1, 1, 6, 1, actors), walker(level, 6, 1, 1, 1, actors)
  play(actors, 10)
  t.values("6,1 1,1", place(west), place(east))
end)

t.test("it waits in a corridor until the way is clear", function()
  local actors = { { x = 3, y = 1 } }
  local actor = walker(make ".....", 1, 1, 5, 1, actors)
  play(actors, 5)
  t.values("waiting 2,1", actor.state, place(actor))
  table.remove(actors, 1)
  t.equal(actor:update(3), "arrived")
end)

t.test("it takes a long way around once its patience runs out", function()
  local actors = { { x = 2, y = 1 } }
  local actor = walker(make("... " .. (".#. "):rep(8) .. "..."), 1, 1, 3, 1, actors)
  play(actors, 0.5)
  t.equal(actor.state, "waiting")
  play(actors, 22)
  t.values("arrived 3,1", actor.state, place(actor))
end)

t.test("it goes around an actor however often it plans again", function()
  for _, corridor in ipairs { 2, 8 } do
    for _, cause in ipairs { "go", "edit" } do
      local level, actors = make("...#. " .. (".#. "):rep(corridor) .. "..."), { { x = 2, y = 1 } }
      local actor = walker(level, 1, 1, 3, 1, actors)
      for tick = 1, 200 do
        if cause == "go" then actor:go(3, 1) else level:set(5, 1, tick % 2) end
        play(actors, 1 / 8)
      end
      t.values("arrived 3,1", actor.state, place(actor))
    end
  end
end)

t.test("it keeps to the options of go, and stop lets it finish its step", function()
  local actor = npc.new(make "....#", 1, 1)
  actor:go(5, 1, { within = 1 })
  actor:update(1.5)
  actor:stop()
  t.values("idle 3,1", actor:update(9), place(actor))
  actor:go(5, 1, { within = 1 })
  t.values("arrived 4,1", actor:update(9), place(actor))
end)

t.test("mistakes are raised at once", function()
  local level = make ".."
  t.raises("unknown option 'sped'", npc.new, level, 1, 1, { sped = 2 })
  t.raises("speed must be a number", npc.new, level, 1, 1, { speed = "2" })
  t.raises("x must be a whole number", npc.new, level, 1.5, 1)
  local actor = npc.new(level, 1, 1)
  t.raises("whole number", actor.go, actor, 1.5, 1)
  t.equal(actor:update(1), "idle")
end)

t.test("it sees the actors after a hole in their list", function()
  local actor = npc.new(make "... ...", 1, 1, { others = { [2] = { x = 2, y = 1 } } })
  actor:go(3, 1)
  t.values("walking 1 2", actor:update(0.5), actor.x, actor.y)
end)

t.test("an NPC that is not updated stays where it is", function()
  local level, actors = make "..... .....", {}
  local awake, asleep = walker(level, 1, 1, 5, 1, actors), walker(level, 1, 2, 5, 2, actors)
  play({ awake }, 5)
  t.values("5,1 1,2", place(awake), place(asleep))
end)

t.test("it may begin on a wall, on another NPC or off the level", function()
  local level, actors = make "#.... .....", {}
  for _, goal in ipairs { { 5, 1 }, { 5, 2 }, { 4, 1 } } do
    walker(level, 1, 1, goal[1], goal[2], actors)
  end
  for _ = 1, 80 do
    for _, actor in ipairs(actors) do actor:update(1 / 8) end
  end
  t.equal(fixtures.points(actors), "5,1 5,2 4,1")
  t.values("nil out_of_bounds", npc.new(level, 0, 9):go(2, 2))
end)

t.test("NPCs with no list pass through each other", function()
  local level = make "..."
  local west, east = walker(level, 1, 1, 3, 1), walker(level, 3, 1, 1, 1)
  t.values("arrived arrived", west:update(2), east:update(2))
end)

t.test("it sees where the game has moved a body since the last update", function()
  local level, player = make "..... .....", { x = 5, y = 2 }
  local actors = { player }
  local idler, actor = walker(level, 1, 2, 1, 2, actors), walker(level, 1, 1, 5, 1, actors)
  idler:update(0.5)
  player.x, player.y = 2, 1
  actor:update(0.5)
  t.equal(actor.x, 1)
end)

t.test("an NPC that is dropped from the game leaves the crowd, and is freed", function()
  for _, is_listed in ipairs { true, false } do
    local level, others = make ".....", {}
    local actor = walker(level, 1, 1, 5, 1, others)
    local dropped = setmetatable({ npc.new(level, 3, 1, { others = others }) }, { __mode = "v" })
    if is_listed then table.insert(others, dropped[1]) end
    play({ actor, dropped[1] }, 0.25)
    others[2] = nil
    play({ actor }, 5)
    fixtures.collect()
    t.values("arrived nil", actor.state, dropped[1])
  end
end)

t.test("a removed NPC is no body, though it is still in the list", function()
  local level, actors = make "...", {}
  local actor = walker(level, 1, 1, 3, 1, actors)
  walker(level, 2, 1, 2, 1, actors):remove()
  t.equal(actor:update(2), "arrived")
end)

t.test("its list may be changed, even in every frame", function()
  local level = make "....... ......."
  local west, east = walker(level, 1, 1, 7, 1), walker(level, 7, 1, 1, 1)
  for frame = 1, 100 do
    local both, before = { west, east }, west:position()
    for _, actor in ipairs(both) do
      actor.others = both
      actor:update(1 / 8)
    end
    t.equal(math.abs(west:position() - before) <= 1 / 8, true)
    if frame > 1 then fixtures.check_apart(both) end
  end
  t.values("7,1 1,1", place(west), place(east))
end)

t.test("the list may hold the game's own copies of the NPCs' cells", function()
  local level, entities = make "....... ....... .......", {}
  for i, x in ipairs { 1, 7 } do
    entities[i] = { x = x, y = 2, npc = npc.new(level, x, 2, { others = entities }) }
    entities[i].npc:go(8 - x, 2)
  end
  for _ = 1, 100 do
    for _, entity in ipairs(entities) do
      entity.npc:update(1 / 8)
      entity.x, entity.y = entity.npc.x, entity.npc.y
    end
  end
  t.values("7,2 1,2 arrived", fixtures.points(entities), entities[1].npc.state)
end)

t.test("a list may outlast a level, and a crowd may stand for one", function()
  local actors = {}
  walker(make "#.", 2, 1, 2, 1, actors):update(1)
  actors[1] = nil
  t.equal(walker(make "...", 1, 1, 3, 1, actors):update(2), "arrived")
  local level = make "..."
  local crowd = npc.crowd(level)
  local member = npc.new(level, 2, 1, { others = crowd })
  t.equal(crowd:at(2, 1) == member, true)
end)

t.test("the list is read about once a frame, however many share it", function()
  local level, actors, readings = fixtures.floor(20, 20), {}, 0
  for x = 1, 20 do
    actors[#actors + 1] = setmetatable({ y = 10 }, { __index = function(_, key)
      if key == "x" then readings = readings + 1 end
      return key == "x" and x or nil
    end })
  end
  for i = 0, 99 do walker(level, i % 20 + 1, math.floor(i / 20) + 1, 1, 1, actors) end
  for _ = 1, 10 do
    for i = 21, #actors do actors[i]:update(1 / 8) end
  end
  t.equal(readings, 20 * 10)
end)

t.finish()
