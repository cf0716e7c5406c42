-- Standing orders.
local npc, t, fixtures = require "pathfind.npc", require "harness", require "fixtures"
local make, floor = fixtures.level, fixtures.floor

-- The cells that an NPC stands on after each of some turns. `before` is called before each.
local function trail(crowd, walker, turns, before)
  local cells = {}
  for i = 1, turns do
    if before then before() end
    crowd:turn()
    cells[i] = { x = walker.x, y = walker.y }
  end
  return fixtures.points(cells), cells
end

local function alone(level, x, y)
  local crowd = npc.crowd(level)
  return crowd, crowd:add(x, y)
end

t.test("follow keeps beside a target that moves", function()
  local crowd, dog = alone(floor(9, 1), 5, 1)
  local target = { x = 9, y = 1 }
  dog:follow(target)
  t.equal(trail(crowd, dog, 4), "6,1 7,1 8,1 8,1")
  target.x = 4.8
  t.equal(trail(crowd, dog, 3), "7,1 6,1 6,1")
  dog:follow({ 1, 1 }, { within = 3 })
  t.equal(trail(crowd, dog, 3), "5,1 4,1 4,1")
  dog:follow({ 1, 1 }, { closest = true })
  t.equal(trail(crowd, dog, 3), "3,1 2,1 2,1")
end)

t.test("followers surround their target", function()
  local crowd, player = alone(floor(9, 9), 5, 5)
  player.pinned = true
  for x = 1, 6 do crowd:add(x, 1):follow(player) end
  trail(crowd, player, 30)
  for _, cell in ipairs { { 4, 5 }, { 6, 5 }, { 5, 4 }, { 5, 6 } } do
    t.equal(crowd:at(cell[1], cell[2]).state, "arrived")
  end
end)

t.test("flee keeps away from a target that moves", function()
  local crowd, rabbit = alone(floor(9, 1), 5, 1)
  local fox = { x = 4, y = 1 }
  rabbit:flee(fox)
  t.equal(trail(crowd, rabbit, 2), "6,1 7,1")
  fox.x = 8
  t.equal(trail(crowd, rabbit, 7), "6,1 5,1 4,1 3,1 2,1 1,1 1,1")
end)

t.test("patrol goes round without a pause, and skips a cell that is cut off", function()
  local level = floor(4, 1)
  local crowd, guard = alone(level, 1, 1)
  guard:patrol { { 3, 1 }, { x = 2, y = 1 }, { 4, 1 }, { 1, 1 } }
  t.equal(trail(crowd, guard, 9), "2,1 3,1 2,1 3,1 4,1 3,1 2,1 1,1 2,1")
  level:block(4, 1)
  t.equal(trail(crowd, guard, 4), "3,1 2,1 1,1 2,1")
end)

t.test("wander stays near, and depends on its seed alone", function()
  local function wander(seed)
    local crowd, sheep = alone(floor(21, 21), 11, 11)
    sheep:wander(3, seed)
    return trail(crowd, sheep, 200)
  end
  local visited, count = {}, 0
  for _, cell in ipairs(select(2, wander(7))) do
    t.equal(math.abs(cell.x - 11) <= 3 and math.abs(cell.y - 11) <= 3, true)
    count = count + (visited[cell.x * 100 + cell.y] and 0 or 1)
    visited[cell.x * 100 + cell.y] = true
  end
  t.values("true true false", count > 20, wander(7) == wander(7), wander(7) == wander(8))
end)

t.test("giving a standing order again changes nothing", function()
  local target = { x = 6, y = 6 }
  for _, order in ipairs {
    function(self) self:follow(target) end,
    function(self) self:flee(target) end,
    function(self) self:patrol { { 1, 1 }, { 5, 2 }, { 3, 6 } } end,
    function(self) self:wander(2) end,
  } do
    local crowd, once = alone(floor(7, 7), 3, 3)
    local other_crowd, often = alone(floor(7, 7), 3, 3)
    order(once)
    t.equal(trail(other_crowd, often, 30, function() order(often) end), (trail(crowd, once, 30)))
  end
end)

t.test("any other order ends a standing one", function()
  for _, order in ipairs {
    function(self) self:go(2, 1) end,
    function(self) self:place(2, 1) end,
    function(self, crowd) crowd:send({ self }, 2, 1) end,
    function(self) self:stop() end,
  } do
    local crowd, guard = alone(floor(5, 1), 1, 1)
    guard:patrol { { 5, 1 }, { 1, 1 } }
    crowd:turn()
    order(guard, crowd)
    t.values("nil 2,1 2,1 2,1", guard.standing_order, (trail(crowd, guard, 3)))
  end
end)

t.test("an NPC in a list has standing orders too", function()
  local guard = npc.new(floor(3, 1), 1, 1)
  guard:patrol { { 3, 1 }, { 1, 1 } }
  for _ = 1, 12 do guard:update(0.25) end
  t.equal({ guard:position() }, { 2, 1 })
end)

t.test("a script's own order lasts until it ends itself or raises an error", function()
  local crowd, walker = alone(floor(5, 1), 1, 1)
  function walker.standing_order(self)
    self:go(self.x + 1, 1)
    if self.x == 2 then self.standing_order = nil end
  end
  t.equal(trail(crowd, walker, 4), "2,1 3,1 3,1 3,1")
  function walker.standing_order() error "a slip" end
  t.raises("a slip", crowd.turn, crowd)
  t.equal(trail(crowd, walker, 1), "3,1")
end)

t.test("an order may add, remove, update and close", function()
  local crowd, walker = alone(make ".....", 1, 1)
  function walker.standing_order(self)
    crowd:turn()
    self:remove()
    crowd:add(3, 1).standing_order = function() crowd:close() end
  end
  crowd:turn()
  t.raises("closed", crowd.turn, crowd)
  local loner = npc.new(make "..", 1, 1)
  loner.standing_order = loner.remove
  t.equal(loner:update(1), "removed")
end)

t.test("mistakes are named, and leave the old order", function()
  local _, guard = alone(floor(3, 3), 1, 1)
  local function refuses(piece, method, ...) t.raises(piece, guard[method], guard, ...) end
  guard:wander(1)
  local order = guard.standing_order
  refuses("target must have x and y", "follow", 2, 2)
  refuses("unknown option 'withn'", "follow", { 2, 2 }, { withn = 2 })
  refuses("unknown option 'closest'", "flee", { 2, 2 }, { closest = true })
  refuses("cells must be a list", "patrol", {})
  refuses("cells[1] must be a cell", "patrol", { 1, 2 })
  refuses("cells[2] must be a cell", "patrol", { { 1, 1 }, nil, { 2, 2 }, [5] = { 1, 2 } })
  refuses("radius must be", "wander", -1)
  refuses("seed must be a whole number", "wander", 2, 0.5)
  for method, first in pairs { follow = guard, flee = guard, patrol = { guard }, wander = 1 } do
    refuses("too many arguments", method, first, nil, 1)
  end
  t.raises("standing_order must be a function", function() guard.standing_order = "flee" end)
  t.equal(guard.standing_order == order, true)
end)

t.finish()
