-- Loads a level and draws an NPC's route from spawn to exit. Run it from the project's root.
local pathfind = require "pathfind"

local level = assert(pathfind.load "levels/dungeon.txt")
local npc, exit = level:spawns()[1], level:exits()[1]

local route = assert(level:route(npc.x, npc.y, exit.x, exit.y))
print(level:draw(route))
print(("From %d,%d to %d,%d: %d steps"):format(npc.x, npc.y, exit.x, exit.y, #route))

-- The ceiling falls in on the way. The old route knows, and a new one goes around.
level:block(route:at(7))
print("\nAfter a cave-in, the route is " .. (route:valid() and "still open." or "blocked."))

local detour = assert(level:route(npc.x, npc.y, exit.x, exit.y))
print(level:draw(detour))
print(("The way around: %d steps"):format(#detour))
