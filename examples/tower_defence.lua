-- Tower defence. One field leads every creep, and no tower may seal the maze or crush a creep.
local pathfind = require "pathfind"
local screen = require "examples.screen"

local level = assert(pathfind.new {
  "###################",
  "#.................#",
  "#.................#",
  "S.................E",
  "#.................#",
  "#.................#",
  "###################",
})
local spawns, base = level:spawns(), level:exits()
local to_base = level:field(base) -- it follows the towers by itself
local creeps, arrived = {}, 0

---@param x integer
---@param y integer
local function build(x, y)
  local tower = { { x, y } }
  if level:would_block(tower, spawns, base) or level:would_block(tower, creeps, base) then
    print(("No tower at %d,%d: it would block the way"):format(x, y))
  else
    level:set(x, y, "T")
  end
end

local function advance()
  for i = #creeps, 1, -1 do
    local creep = creeps[i]
    creep.x, creep.y = to_base:next(creep.x, creep.y)
    if to_base:cost(creep.x, creep.y) == 0 then
      table.remove(creeps, i)
      arrived = arrived + 1
    end
  end
end

build(spawns[1].x, spawns[1].y)
for y = 2, 6 do build(7, y) end

for tick = 1, 50 do
  advance()
  if tick <= 12 and tick % 2 == 1 then
    creeps[#creeps + 1] = { x = spawns[1].x, y = spawns[1].y, glyph = "c" }
  end
  if tick == 12 then
    for y = 6, 2, -1 do build(13, y) end
  end
  if tick == 11 or tick == 24 then screen.show("Tick " .. tick, level, creeps) end
end
print(("%d creeps walked the maze, now %d steps long"):format(arrived, to_base:cost(1, 4)))
