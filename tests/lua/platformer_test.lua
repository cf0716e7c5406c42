local pathfind, t = require "pathfind", require "harness"
local npc = require "pathfind.npc"

local TILES = { walkable = ".", ladder = "H", platform = "=", hazard = "^", ["portal.a"] = "T" }

local function level_of(text, movement)
  local rows = {}
  for row in text:gmatch "[^/]+" do rows[#rows + 1] = row end
  movement = movement or { jump = 2, leap = 3 }
  movement.view = "side"
  return assert(pathfind.new(rows, { config = { tiles = TILES, movement = movement } }))
end

local function moves(route)
  local names = {}
  for i in route:steps() do names[i] = route:move(i) end
  return table.concat(names, " ")
end

local STEP = "..../..../..##/####"

t.test("a route says how each step is taken", function()
  local level = level_of(".....#../H#.T.#T./H#######/########", {})
  t.equal(moves(level:route(1, 3, 8, 2)), "climb climb walk fall walk link walk")
  local route = level_of(STEP):route(2, 3, 3, 2)
  t.values("jump 1", route:move(1))
  t.values("nil nil", route:move(0), (route:move(2)))
  t.equal(moves(pathfind.new { "..." }:route(1, 1, 3, 1)), "walk walk")
end)

t.test("an arc is every cell of a step", function()
  local route = level_of(STEP):route(1, 3, 3, 2)
  local last = route:arc(#route)
  t.equal({ last[#last - 1], last[#last] }, { { x = 2, y = 2 }, { x = 3, y = 2 } })
  t.equal(level_of(STEP):route(1, 3, 2, 3):arc(1), { { x = 1, y = 3 }, { x = 2, y = 3 } })
  t.equal(route:arc(#route + 1), nil)
  t.equal(#level_of(("./"):rep(100) .. "#"):route(1, 1, 1, 100):arc(1), 100)
end)

t.test("jumps lists the landings", function()
  t.equal(level_of(".../.../.#./###", { jump = 1 }):jumps(1, 3),
    { { x = 2, y = 2, cost = 2, move = "jump", height = 1 } })
  t.equal(level_of(STEP):jumps(3, 3), {})
  t.equal(pathfind.new { "..." }:jumps(1, 1), {})
  local wide = level_of((("."):rep(70) .. "/"):rep(9) .. ("#"):rep(70), { jump = 8, leap = 30 })
  t.equal(#wide:jumps(35, 9) >= 60, true)
end)

t.test("where a body stands and lands", function()
  local level = level_of(".../.../#.^/#.#")
  t.values("true false true", level:can_stand(1, 2), level:can_stand(1, 1), level:walkable(1, 1))
  t.values("1 2", level:landing(1, 1))
  t.values("nil unreachable", level:landing(2, 1))
  t.values("nil unreachable", level:landing(3, 1))
  t.values("nil start_blocked", level:landing(1, 3))
end)

t.test("agents differ, and one seen from above flies", function()
  local level = level_of "..../..../..../.^##/..##/..##/####"
  t.values("false true", level:reachable(1, 6, 4, 3),
    level:agent { jump = 4 }:reachable(1, 6, 4, 3))
  local bat = level:agent { view = "top", moves = 8 }
  t.values("true false true", bat:reachable(1, 6, 4, 1), bat:walkable(2, 4),
    bat:visible(1, 4, 3, 4))
  t.raises("jump has no meaning from above", level.agent, level, { view = "top", jump = 1 })
end)

t.test("jumps follow edits", function()
  local level = level_of "..../..../..##/..##/..##/####"
  t.equal(level:reachable(1, 5, 4, 2), false)
  level:set(2, 4, "=")
  t.equal(level:reachable(1, 5, 4, 2), true)
  level:set(2, 3, "^")
  t.equal(level:reachable(1, 5, 4, 2), false)
  level:open(2, 3)
  t.equal(level:reachable(1, 5, 4, 2), true)
end)

t.test("a finding lists the blocks to add", function()
  local level = level_of "...E/..##/..##/S.##/####"
  local _, findings = level:validate()
  t.equal({ findings[1].fix, #findings[1].blocks }, { {}, 1 })
  level:set(findings[1].blocks[1].x, findings[1].blocks[1].y, "#")
  t.equal(level:validate(), true)
end)

t.test("a drawing shows the whole jump", function()
  local level = level_of "../.#/##"
  t.equal(level:draw(level:route(1, 2, 2, 1)), "**\n*#\n##")
end)

t.test("an NPC jumps a gap, above the ground", function()
  local crowd = npc.crowd(level_of "....../....../....../##..##")
  local frog, highest, jumped = assert(crowd:add(1, 3, { speed = 4 })), 3, false
  frog:go(6, 3)
  for _ = 1, 300 do
    crowd:update(1 / 60)
    highest, jumped = math.min(highest, (select(2, frog:position()))), jumped or frog.move == "jump"
  end
  t.values("arrived 6 3 true true walk", frog.state, frog.x, frog.y, jumped,
    highest < 2.5, frog.move)
end)

t.test("a closed level has no moves", function()
  local level = level_of(STEP)
  local route = level:route(2, 3, 3, 2)
  level:close()
  t.raises("closed", route.move, route, 1)
  t.raises("closed", route.arc, route, 1)
end)

t.finish()
