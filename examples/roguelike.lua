-- A chase, turn by turn. Goblins open doors and queue in doorways; the rat must wait until a door
-- is open.
local pathfind = require "pathfind"
local npc = require "pathfind.npc"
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

local crowd = npc.crowd(level)

---@param glyph string
---@param x integer
---@param y integer
---@param options? pathfind.AddOptions
---@return pathfind.Npc
local function spawn(glyph, x, y, options)
  local actor = assert(crowd:add(x, y, options))
  actor.glyph = glyph
  return actor
end

local goblin = { agent = level:agent { keys = { "wooden" } } }
local player = spawn("@", 17, 2, { pinned = true }) -- nobody pushes the player aside
local monsters = {
  spawn("r", 5, 4), spawn("g", 2, 2, goblin), spawn("g", 2, 4, goblin), spawn("g", 2, 6, goblin),
}

player:go(20, 6) -- to the alcove, to fight them singly
for _, monster in ipairs(monsters) do monster:follow(player, { closest = true }) end

for turn = 0, 36 do
  if turn % 12 == 0 then screen.show("Turn " .. turn, level, monsters, { player }) end
  crowd:turn()
  for _, monster in ipairs(monsters) do
    if level:get(monster.x, monster.y) == "+" then level:set(monster.x, monster.y, "/") end
  end
end

local distances = {}
for i, monster in ipairs(monsters) do
  distances[i] = level:distance(monster.x, monster.y, player.x, player.y)
end
table.sort(distances)
print("The monsters queue at distances " .. table.concat(distances, ", "))
