-- A LÖVE game whose level and config lie inside its .love archive. Click to send the villagers
-- somewhere; right-click to build or remove a wall. docs/lua.md says how to package it.

-- A C module cannot be loaded from inside an archive, so it goes beside it.
package.cpath = love.filesystem.getSourceBaseDirectory() .. "/?.so;" .. package.cpath

local pathfind = require "pathfind"
local npc = require "pathfind.npc"

local TILE = 32
local COLOURS = {
  ["#"] = { 0.20, 0.22, 0.28 },
  ["~"] = { 0.35, 0.58, 0.80 },
  E = { 0.95, 0.76, 0.25 },
  floor = { 0.86, 0.84, 0.76 },
  villager = { 0.75, 0.25, 0.15 },
}

local level = assert(pathfind.load("levels/meadow.txt", { read = love.filesystem.read }))
local villagers = {}

---@param x integer
---@param y integer
local function send_all(x, y)
  for _, villager in ipairs(villagers) do villager:go(x, y, { closest = true }) end
end

--- The pixel at the centre of a cell, which may have fractions.
---@param x number
---@param y number
---@return number, number
local function centre(x, y) return (x - 0.5) * TILE, (y - 0.5) * TILE end

function love.load()
  love.window.setTitle "pathfind"
  love.window.setMode(level.width * TILE, level.height * TILE)
  for i, spawn in ipairs(level:spawns()) do
    villagers[i] = npc.new(level, spawn.x, spawn.y, { speed = 3 + i, others = villagers })
  end
  local exit = level:exits()[1]
  send_all(exit.x, exit.y)
end

function love.mousepressed(px, py, button)
  local x, y = level:to_cell(px / TILE, py / TILE)
  if button == 1 then
    send_all(x, y)
  elseif level:get(x, y) then
    level:set(x, y, level:walkable(x, y) and "#" or ".")
  end
end

function love.update(seconds)
  for _, villager in ipairs(villagers) do villager:update(seconds) end
end

---@param villager pathfind.Npc
local function draw_villager(villager)
  love.graphics.setColor(COLOURS.villager)
  if villager.route then
    for _, x, y in villager.route:steps() do
      local px, py = centre(x, y)
      love.graphics.circle("fill", px, py, 3)
    end
  end
  local px, py = centre(villager:position())
  love.graphics.circle("fill", px, py, TILE / 3)
end

function love.draw()
  for y = 1, level.height do
    for x = 1, level.width do
      love.graphics.setColor(COLOURS[level:get(x, y)] or COLOURS.floor)
      love.graphics.rectangle("fill", (x - 1) * TILE, (y - 1) * TILE, TILE - 1, TILE - 1)
    end
  end
  for _, villager in ipairs(villagers) do draw_villager(villager) end
end
