-- Real time, with pathfind.npc. Two guards swap posts, pass each other, and find a gate shut.
local pathfind = require "pathfind"
local npc = require "pathfind.npc"
local screen = require "examples.screen"

local level = assert(pathfind.new {
  "#####################",
  "#.........#.........#",
  "#...................#",
  "#.........#.........#",
  "#...................#",
  "#####################",
})

local guards = {}
local west = npc.new(level, 2, 3, { speed = 4, others = guards })
local east = npc.new(level, 20, 3, { speed = 3, others = guards })
guards[1], guards[2], west.glyph, east.glyph = west, east, "W", "E"
west:go(20, 3)
east:go(2, 3)

local FRAMES_A_SECOND = 60
for frame = 1, 9 * FRAMES_A_SECOND do
  if frame == FRAMES_A_SECOND then level:set(11, 3, "=") end
  for _, guard in ipairs(guards) do guard:update(1 / FRAMES_A_SECOND) end
  if frame % (3 * FRAMES_A_SECOND) == 0 then
    screen.show(("W: %s, E: %s"):format(west.state, east.state), level, guards)
  end
end
