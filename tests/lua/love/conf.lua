-- Packed with the LÖVE example by love.sh. It plays at a fixed pace, and checks the screen.
local TILE = 20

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

local function centre(x, y) return (x - 0.5) * TILE, (y - 0.5) * TILE end

-- How many cells of a box show a unit of the army, or a building.
local function count_red(screen, left, top, right, bottom)
  local count = 0
  for y = top, bottom do
    for x = left, right do
      local red, _, blue = screen:getPixel(centre(x, y))
      if red > 2 * blue then count = count + 1 end
    end
  end
  return count
end

local function press(button, x, y)
  local px, py = centre(x, y)
  love.mousepressed(px, py, button)
end

local function build(x, y)
  rawset(love.mouse, "getPosition", function() return centre(x, y) end)
  love.keypressed "b"
end

function love.run()
  love.load()
  local ARMY = 96 + 2 * 4 -- cells
  assert(count_red(screen_after(1), 2, 2, 20, 25) == ARMY, "the army is not in its camp")
  press(1, 2, 2)
  love.mousereleased(18 * TILE, 17 * TILE, 1)
  press(2, 42, 13)
  screen_after(2)
  build(26, 12)
  local marching = screen_after(5)
  local file = assert(io.open(love.filesystem.getSourceBaseDirectory() .. "/love.png", "wb"))
  file:write(marching:encode "png":getString())
  file:close()
  local arrived = screen_after(60)
  assert(count_red(arrived, 26, 12, 27, 13) == 4, "there is no building")
  assert(count_red(arrived, 2, 2, 31, 25) == 4, "some of the army were left behind")
  assert(count_red(arrived, 32, 2, 47, 25) == ARMY, "the army has not gathered")
  print "The LÖVE example works"
  return function() return 0 end
end
