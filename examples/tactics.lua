-- Tactics. Where each unit can move this turn, over forest (f) and water (~) and around enemies,
-- and whom it can attack. Only walls block sight.
local pathfind = require "pathfind"
local screen = require "examples.screen"

local level = assert(pathfind.new({
  "......ff...~~.......",
  "..#...fff..~~...ff..",
  "..#....f...~~...ff..",
  "....................",
  "...ff......~~..##...",
  "...fff....~~~.......",
  "..........~~........",
}, { config = { tiles = { walkable = { ".", "f" }, ["cost.3"] = "f", opaque = "#" } } }))

local enemies = { { x = 12, y = 4, glyph = "X" }, { x = 15, y = 6, glyph = "X" } }
local flier = level:agent { walkable = { ".", "f", "~" }, ["cost.1"] = "f" }
local units = {
  { name = "knight", glyph = "K", x = 8, y = 4, points = 5, reach = 1, mover = level },
  { name = "archer", glyph = "A", x = 20, y = 4, points = 4, reach = 5, mover = level },
  { name = "griffin", glyph = "G", x = 9, y = 6, points = 5, reach = 1, mover = flier },
}
local zone_of_control = level:field(enemies, { within = 1, max_cost = 0 })
local move = { blocked = enemies, stop = zone_of_control }

for _, unit in ipairs(units) do
  local range = unit.mover:range(unit.x, unit.y, unit.points, move)
  local marks = {}
  for x, y, cost in range:cells() do marks[#marks + 1] = { x = x, y = y, glyph = cost } end
  local caption = ("The %s can reach %d cells"):format(unit.name, #marks)
  screen.show(caption, level, marks, enemies, { unit })

  local attack = { within = unit.reach, sight = true, max_cost = unit.points, blocked = enemies }
  local route, target = unit.mover:nearest(unit.x, unit.y, enemies, attack)
  if route then
    local x, y = route:at(#route)
    print(("It attacks enemy %d from %d,%d, for %d points\n"):format(target, x, y, route.cost))
  end
end
