-- A chase. Goblins open doors and queue in doorways; the rat must wait until a door is open.
local pathfind = require "pathfind"
local screen = require "examples.screen"

local level = assert(pathfind.new({
  "#######################",
  "#.....#.......#.......#",
  "#.....#..#.#..#.......#",
  "#.....+.......+.......#",
  "#.....#..#.#..#####.###",
  "#.....#.......#####.###",
  "#######################",
}, { config = { tiles = { walkable = { ".", "/" }, ["door.wooden"] = "+" } } }))

local with_hands = level:agent { keys = { "wooden" } }
local player = { x = 17, y = 2, glyph = "@" }
local monsters = {
  { x = 5, y = 4, glyph = "r", mover = level },
  { x = 2, y = 2, glyph = "g", mover = with_hands },
  { x = 2, y = 4, glyph = "g", mover = with_hands },
  { x = 2, y = 6, glyph = "g", mover = with_hands },
}

---@param x integer
---@param y integer
---@return boolean
local function is_taken(x, y)
  for _, monster in ipairs(monsters) do
    if monster.x == x and monster.y == y then return true end
  end
  return false
end

-- Go around other monsters where that is cheap, stop beside the player, and if there is no way,
-- get as near as possible.
local chase = { avoid = monsters, within = 1, closest = true }

---@param monster {x: integer, y: integer, mover: pathfind.Mover}
local function act(monster)
  local x, y = monster.mover:step(monster.x, monster.y, player.x, player.y, chase)
  if not x or is_taken(x, y) then return end
  if level:get(x, y) == "+" then
    level:set(x, y, "/")
  else
    monster.x, monster.y = x, y
  end
end

for turn = 0, 36 do
  if turn % 12 == 0 then screen.show("Turn " .. turn, level, monsters, { player }) end
  player.x, player.y = level:step(player.x, player.y, 20, 6) -- to the alcove, to fight them singly
  for _, monster in ipairs(monsters) do act(monster) end
end

local distances = {}
for i, monster in ipairs(monsters) do
  distances[i] = level:distance(monster.x, monster.y, player.x, player.y)
end
table.sort(distances)
print("The monsters queue at distances " .. table.concat(distances, ", "))
