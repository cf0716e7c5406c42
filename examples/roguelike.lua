-- A chase, turn by turn. Goblins open doors and queue in doorways; the rat looks for food, and
-- runs when it is seen.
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

local with_hands = { agent = level:agent { keys = { "wooden" } } }
local player = spawn("@", 17, 2, { pinned = true }) -- nobody pushes the player aside
local view = level:fov(player.x, player.y, 8)
player:go(20, 6) -- to the alcove, to fight them singly

local goblins = {}
for i = 1, 3 do
  goblins[i] = spawn("g", 2, 2 * i, with_hands)
  goblins[i]:follow(player)
end

-- The cheese is worth a walk of 20 steps more than the crumb, once a door is open.
local food = { { x = 6, y = 2, glyph = "," }, { x = 14, y = 6, glyph = "%" } }
local hunger = level:field(food, { costs = { 0, -20 } })
local rat = spawn("r", 5, 4)
function rat:standing_order()
  local x, y = hunger:next(self.x, self.y, crowd)
  if view:sees(self.x, self.y) then
    self:retreat(player.x, player.y)
  elseif x then
    self:go(x, y)
  end
end

for turn = 0, 36 do
  if turn % 12 == 0 then screen.show("Turn " .. turn, level, food, goblins, { rat, player }) end
  crowd:turn()
  view:move(player.x, player.y)
  for _, goblin in ipairs(goblins) do
    if level:get(goblin.x, goblin.y) == "+" then level:set(goblin.x, goblin.y, "/") end
  end
end

local distances = {}
for i, goblin in ipairs(goblins) do
  distances[i] = level:distance(goblin.x, goblin.y, player.x, player.y)
end
table.sort(distances)
print("The goblins queue at distances " .. table.concat(distances, ", "))
print(("The rat is at %d,%d"):format(rat.x, rat.y))
