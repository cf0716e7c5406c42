-- Real time, with a crowd. Two guards swap posts, pass each other, and find a gate shut.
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

local crowd = npc.crowd(level)
local west = assert(crowd:add(2, 3, { speed = 4 }))
local east = assert(crowd:add(20, 3, { speed = 3 }))
west.glyph, east.glyph = "W", "E"
west:go(20, 3)
east:go(2, 3)

local FRAMES_A_SECOND = 60
for frame = 1, 9 * FRAMES_A_SECOND do
  if frame == FRAMES_A_SECOND then level:set(11, 3, "=") end
  crowd:update(1 / FRAMES_A_SECOND)
  if frame % (3 * FRAMES_A_SECOND) == 0 then
    screen.show(("W: %s, E: %s"):format(west.state, east.state), level, { west, east })
  end
end
