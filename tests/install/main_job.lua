-- A user's script: an NPC walks from the spawn of level.txt to its exit.
local pathfind = require "pathfind"
local npc = require "pathfind.npc"

local level = assert(pathfind.load "level.txt")
local spawn, exit = level:spawns()[1], level:exits()[1]
local walker = npc.new(level, spawn.x, spawn.y)
walker:go(exit.x, exit.y)
walker:update(100)
print(#level:route(spawn.x, spawn.y, exit.x, exit.y) .. " steps, " .. walker.state)
