-- Packed with the platformer by love.sh. The player is put in places all over the level, and the
-- enemy must get to each by its own physics, without dying on the way.
local PLACES = {
  { 4, 5 }, { 9, 9 }, { 3, 12 }, { 2, 19 }, { 20, 5 }, { 37, 8 }, { 30, 10 }, { 15, 12 },
  { 10, 14 }, { 15, 19 }, { 23, 17 }, { 26, 5 },
}
local LONGEST_CHASE = 30 -- seconds

function love.conf(settings)
  settings.modules.audio, settings.modules.sound = false, false
end

-- With no loop of its own, LÖVE exits with status 1.
function love.errorhandler(message) print(debug.traceback(message)) end

local function save_screen()
  local canvas = love.graphics.newCanvas()
  canvas:renderTo(function()
    love.graphics.clear(0, 0, 0, 1)
    love.draw()
  end)
  local file = assert(io.open(love.filesystem.getSourceBaseDirectory() .. "/platformer.png", "wb"))
  file:write(canvas:newImageData():encode "png":getString())
  file:close()
end

-- The game makes the player, then the enemy, and the enemy anew when it has caught or has died.
local function watch_bodies()
  local Body, bodies = require "body", {}
  local new = Body.new
  function Body.new(...)
    bodies[#bodies + 1] = new(...)
    return bodies[#bodies]
  end
  love.filesystem.load "main.lua"()
  return bodies
end

local function chase(bodies, place, is_pictured)
  local player, enemy = bodies[1], bodies[#bodies]
  player.x, player.y, player.is_climbing = place[1] - 0.5, place[2], true
  for frame = 1, LONGEST_CHASE * 60 do
    love.update(1 / 60)
    if is_pictured and frame == 130 then save_screen() end
    if enemy ~= bodies[#bodies] then break end
  end
  assert(math.abs(enemy.x - place[1] + 0.5) < 1 and math.abs(enemy.y - place[2]) < 1,
    ("the enemy got to %.1f,%.1f, not to %d,%d"):format(enemy.x, enemy.y, place[1], place[2]))
end

local function play()
  local bodies = watch_bodies()
  love.load()
  for i, place in ipairs(PLACES) do chase(bodies, place, i == 1) end
  print "The platformer works"
  return function() return 0 end
end

love.run = play
