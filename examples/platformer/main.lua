-- A platformer in LÖVE. The enemy has the player's physics, from body.lua, and chases by pressing
-- the controls that each step of its route calls for. docs/platformers.md explains the config.

-- A C module cannot be loaded from inside an archive, so it goes beside it.
local pattern = love.system.getOS() == "Windows" and "/?.dll;" or "/?.so;"
package.cpath = love.filesystem.getSourceBaseDirectory() .. pattern .. package.cpath

local pathfind = require "pathfind"
local Body = require "body"

local TILE, HELP_HEIGHT, TICK = 20, 24, 1 / 120
local HELP = "Arrows: run, climb and drop      Space: jump      Caught: %d"
local CLEARANCE = 0.4 -- how far a jump rises above the ledge that it is for
local COLOURS = {
  sky = { 0.80, 0.88, 0.94 },
  ["#"] = { 0.20, 0.22, 0.28 },
  ["="] = { 0.20, 0.22, 0.28 },
  H = { 0.55, 0.42, 0.26 },
  ["^"] = { 0.90, 0.60, 0.00 },
  player = { 0.00, 0.55, 0.35 },
  enemy = { 0.80, 0.15, 0.10 },
  route = { 0.00, 0.45, 0.70 },
  text = { 0.95, 0.95, 0.95 },
}

local level = assert(pathfind.load("levels/quarry.txt", { read = love.filesystem.read }))
local home, lair = level:spawns()[1], level:exits()[1]
local player, enemy = Body.new(level, home.x, home.y), Body.new(level, lair.x, lair.y)
local catches, unspent = 0, 0

-- The enemy

local route ---@type pathfind.Route?
local step ---@type {move: string, height: integer?, arc: pathfind.Point[], seconds: number}?

--- Takes the first step of a new route to where the player is, or is about to land.
local function plan()
  local x, y = enemy:cell()
  local goal_x, goal_y = level:landing(player:cell())
  route = goal_x and level:route(x, y, goal_x, goal_y, { closest = true }) or nil
  step = nil
  if not route or #route == 0 then return end
  local move, height = route:move(1)
  step = { move = move, height = height, arc = assert(route:arc(1)), seconds = 0 }
end

--- Whether the box between the enemy's cell and another is all open.
---@param cell pathfind.Point
---@return boolean
local function is_in_the_clear(cell)
  local left, top = enemy:cell()
  for y = math.min(top, cell.y), math.max(top, cell.y) do
    for x = math.min(left, cell.x), math.max(left, cell.x) do
      if not level:walkable(x, y) then return false end
    end
  end
  return true
end

--- How hard to press towards a place that is this far off.
---@param distance number
---@return number
local function towards(distance) return math.max(-1, math.min(1, 8 * distance)) end

--- It steers for the farthest cell of the arc that no corner hides.
---@return Controls
local function follow_step()
  local goal, aim = step.arc[#step.arc], step.arc[1]
  for _, cell in ipairs(step.arc) do aim = is_in_the_clear(cell) and cell or aim end
  local x, y = enemy:cell()
  local holds_on = x == goal.x and y == goal.y and enemy.fall_speed >= 0
  return {
    run = towards(aim.x - 0.5 - enemy.x),
    climb = (step.move == "climb" or step.move == "walk" or holds_on) and towards(goal.y - enemy.y)
      or nil,
    jump = step.move == "jump" and step.seconds == 0 and step.height + CLEARANCE or nil,
    drop = step.move == "fall" and y == step.arc[1].y and step.arc[2].y > y,
  }
end

--- It is over once the enemy is held near the middle of its last cell, or has plainly missed.
---@return boolean
local function is_step_over()
  local goal = step.arc[#step.arc]
  local is_there = math.abs(goal.x - 0.5 - enemy.x) < 0.15 and math.abs(goal.y - enemy.y) < 0.15
  return (enemy.is_standing or enemy.is_climbing) and (is_there or step.seconds > 2)
end

---@return Controls
local function enemy_controls()
  if not step or is_step_over() then plan() end
  if not step then return { run = towards(player.x - enemy.x), climb = 0 } end
  local controls = follow_step()
  step.seconds = step.seconds + TICK
  return controls
end

-- The game

---@return Controls
local function player_controls()
  local function pressed(key) return love.keyboard.isDown(key) and 1 or 0 end
  local climb = pressed "down" - pressed "up"
  return {
    run = pressed "right" - pressed "left",
    climb = (climb ~= 0 or player.is_climbing) and climb or nil,
    jump = pressed "space" > 0 and 3 + CLEARANCE or nil,
    drop = climb > 0,
  }
end

---@param body Body
---@return boolean
local function is_dead(body) return body.y > level.height + 1 or level:get(body:cell()) == "^" end

local function tick()
  player:update(TICK, player_controls())
  enemy:update(TICK, enemy_controls())
  local is_caught = math.abs(player.x - enemy.x) < Body.WIDTH
    and math.abs(player.y - enemy.y) < Body.HEIGHT
  if is_caught then catches = catches + 1 end
  if is_dead(player) then player = Body.new(level, home.x, home.y) end
  if is_caught or is_dead(enemy) then enemy, step = Body.new(level, lair.x, lair.y), nil end
end

function love.load()
  love.window.setTitle "pathfind"
  love.window.setMode(level.width * TILE, level.height * TILE + HELP_HEIGHT)
end

function love.update(seconds)
  unspent = math.min(unspent + seconds, 0.25)
  while unspent >= TICK do
    unspent = unspent - TICK
    tick()
  end
end

-- Drawing

--- Each tile is some boxes, as fractions of its cell: left, top, width and height.
local SHAPES = {
  ["#"] = { { 0, 0, 1, 1 } },
  ["="] = { { 0, 0, 1, 0.2 } },
  H = { { 0.1, 0, 0.1, 1 }, { 0.8, 0, 0.1, 1 }, { 0.1, 0.2, 0.8, 0.1 }, { 0.1, 0.7, 0.8, 0.1 } },
  ["^"] = { { 0, 0.3, 1, 0.7 } },
}

local function fill(left, top, width, height)
  love.graphics.rectangle("fill", left * TILE, top * TILE, width * TILE, height * TILE)
end

local function draw_route()
  love.graphics.setColor(COLOURS.route)
  for i = 1, route and #route or 0 do
    for _, cell in ipairs(route:arc(i)) do fill(cell.x - 0.6, cell.y - 0.6, 0.2, 0.2) end
  end
end

function love.draw()
  love.graphics.setColor(COLOURS.sky)
  fill(0, 0, level.width, level.height)
  for y = 1, level.height do
    for x = 1, level.width do
      local tile = level:get(x, y)
      for _, box in ipairs(SHAPES[tile] or {}) do
        love.graphics.setColor(COLOURS[tile])
        fill(x - 1 + box[1], y - 1 + box[2], box[3], box[4])
      end
    end
  end
  draw_route()
  for name, body in pairs { player = player, enemy = enemy } do
    love.graphics.setColor(COLOURS[name])
    fill(body.x - Body.WIDTH / 2, body.y - Body.HEIGHT, Body.WIDTH, Body.HEIGHT)
  end
  love.graphics.setColor(COLOURS.text)
  love.graphics.print(HELP:format(catches), 8, level.height * TILE + 5)
end
