-- Packed with the LÖVE example by love.sh. It plays at a fixed pace, and checks the screen.
local TILE = 32

function love.conf(settings)
  settings.modules.audio, settings.modules.sound = false, false
end

-- With no loop of its own, LÖVE exits with status 1.
function love.errorhandler(message) print(debug.traceback(message)) end

local function screen_after(seconds)
  for _ = 1, seconds * 60 do love.update(1 / 60) end
  local canvas = love.graphics.newCanvas()
  canvas:renderTo(function()
    love.graphics.clear(0, 0, 0, 1)
    love.draw()
  end)
  return canvas:newImageData()
end

-- Looks off centre, where the dots of a route do not reach.
local function shows_villager(screen, x, y)
  local red, green = screen:getPixel((x - 0.3) * TILE, (y - 0.5) * TILE)
  return red > 2 * green
end

function love.run()
  love.load()
  local early = screen_after(2)
  local file = assert(io.open(love.filesystem.getSourceBaseDirectory() .. "/love.png", "wb"))
  file:write(early:encode "png":getString())
  file:close()
  assert(not shows_villager(early, 21, 5), "a villager is on the exit too soon")
  assert(shows_villager(screen_after(20), 21, 5), "no villager reached the exit")
  love.mousepressed(1.5 * TILE, 1.5 * TILE, 1)
  assert(shows_villager(screen_after(30), 2, 2), "no villager came to the click")
  print "The LÖVE example works"
  return function() return 0 end
end
