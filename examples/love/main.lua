-- A real-time strategy game in LÖVE, whose level and config lie inside its .love archive.
-- docs/lua.md says how to package it.

-- A C module cannot be loaded from inside an archive, so it goes beside it.
local pattern = love.system.getOS() == "Windows" and "/?.dll;" or "/?.so;"
package.cpath = love.filesystem.getSourceBaseDirectory() .. pattern .. package.cpath

local pathfind = require "pathfind"
local npc = require "pathfind.npc"

local TILE, HELP_HEIGHT = 20, 24
local HELP = "Drag: select      Right click: send      B: build or demolish under the pointer"
local COLOURS = {
  ["#"] = { 0.20, 0.22, 0.28 },
  ["~"] = { 0.45, 0.65, 0.82 },
  B = { 0.55, 0.38, 0.20 },
  floor = { 0.86, 0.84, 0.76 },
  soldier = { 0.78, 0.25, 0.15 },
  rider = { 0.92, 0.55, 0.10 },
  ram = { 0.45, 0.12, 0.10 },
  sheep = { 1, 1, 1 },
  selection = { 0.05, 0.50, 0.20 },
  text = { 0.95, 0.95, 0.95 },
}

local level = assert(pathfind.load("levels/valley.txt", { read = love.filesystem.read }))
local crowd = npc.crowd(level)
local KINDS = {
  soldier = { size = 1, options = { speed = 4 } },
  rider = { size = 1, options = { speed = 7 } },
  ram = { size = 2, options = { speed = 2.5, agent = level:agent { size = 2 } } },
  sheep = { size = 1, options = { speed = 1 } },
}

local units, selected = {}, {}
local drag ---@type {x: number, y: number}? Where the left button went down.

---@param kind string
---@param x integer
---@param y integer
---@return pathfind.Npc
local function recruit(kind, x, y)
  local unit = assert(crowd:add(x, y, KINDS[kind].options))
  unit.kind, unit.size = kind, KINDS[kind].size
  units[#units + 1] = unit
  return unit
end

function love.load()
  love.window.setTitle "pathfind"
  love.window.setMode(level.width * TILE, level.height * TILE + HELP_HEIGHT)
  for y = 4, 15 do
    for x = 4, 11 do recruit(x < 10 and "soldier" or "rider", x, y) end
  end
  recruit("ram", 13, 6)
  recruit("ram", 13, 12)
  for i = 1, 6 do recruit("sheep", 26, 4 * i - 1):wander(4, i) end
end

function love.update(seconds) crowd:update(seconds) end

-- Select, send and build

--- The pixel at the centre of a unit's body.
---@param unit pathfind.Npc
---@return number, number
local function centre(unit)
  local x, y = unit:position()
  return (x - 1 + unit.size / 2) * TILE, (y - 1 + unit.size / 2) * TILE
end

--- Selects the units that touch a box.
---@param left number
---@param top number
---@param right number
---@param bottom number
local function select_units(left, top, right, bottom)
  selected = {}
  for _, unit in ipairs(units) do
    local reach, x, y = unit.size * TILE / 2, centre(unit)
    unit.is_selected = unit.kind ~= "sheep"
      and x + reach > left and x - reach < right and y + reach > top and y - reach < bottom
    if unit.is_selected then selected[#selected + 1] = unit end
  end
end

function love.mousepressed(px, py, button)
  if button == 1 then drag = { x = px, y = py } end
  if button == 2 then crowd:send(selected, level:to_cell(px / TILE, py / TILE)) end
end

function love.mousereleased(px, py, button)
  if button ~= 1 or not drag then return end
  local min, max = math.min, math.max
  select_units(min(drag.x, px), min(drag.y, py), max(drag.x, px), max(drag.y, py))
  drag = nil
end

-- A building is two cells square. Any unit under a new one walks out.
function love.keypressed(key)
  if key ~= "b" then return end
  local px, py = love.mouse.getPosition()
  local left, top = level:to_cell(px / TILE, py / TILE)
  local old, new = ".", "B"
  if level:get(left, top) == "B" then old, new = new, old end
  for y = top, top + 1 do
    for x = left, left + 1 do
      if level:get(x, y) == old then level:set(x, y, new) end
    end
  end
end

-- Drawing

---@param unit pathfind.Npc
local function draw_unit(unit)
  local radius, x, y = (unit.size / 2 - 0.15) * TILE, centre(unit)
  if unit.is_selected then
    love.graphics.setColor(COLOURS.selection)
    love.graphics.circle("fill", x, y, radius + 2)
  end
  love.graphics.setColor(COLOURS[unit.kind])
  love.graphics.circle("fill", x, y, radius)
end

function love.draw()
  for y = 1, level.height do
    for x = 1, level.width do
      love.graphics.setColor(COLOURS[level:get(x, y)] or COLOURS.floor)
      love.graphics.rectangle("fill", (x - 1) * TILE, (y - 1) * TILE, TILE, TILE)
    end
  end
  for _, unit in ipairs(units) do draw_unit(unit) end
  if drag then
    local px, py = love.mouse.getPosition()
    love.graphics.setColor(COLOURS.selection)
    love.graphics.rectangle("line", drag.x, drag.y, px - drag.x, py - drag.y)
  end
  love.graphics.setColor(COLOURS.text)
  love.graphics.print(HELP, 8, level.height * TILE + 5)
end
