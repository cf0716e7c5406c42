-- Two armies change sides through one gate. Given a folder, this writes the frames of the README's
-- animation there, as PPM files; `./dev animation` joins them.
local pathfind = require "pathfind"
local npc = require "pathfind.npc"

local WIDTH, HEIGHT, GATE = 45, 13, 5
local SPEED, FRAMES_A_SECOND = 9, 20

local rows = {}
for y = 1, HEIGHT do
  local is_gate = math.abs(2 * y - HEIGHT - 1) < GATE
  rows[y] = ("."):rep(22) .. (is_gate and "." or "#") .. ("."):rep(22)
end
local level = assert(pathfind.new(rows, { config = { movement = { moves = 8 } } }))
local crowd, west, east = npc.crowd(level), {}, {}
for y = 3, HEIGHT - 2 do
  for x = 5, 9 do
    table.insert(west, (crowd:add(x, y, { speed = SPEED })))
    table.insert(east, (crowd:add(WIDTH + 1 - x, y, { speed = SPEED })))
  end
end
crowd:send(west, WIDTH - 6, 7)
crowd:send(east, 7, 7)

local TILE = 12
local WALL, FLOOR, RED, BLUE = "\51\56\71", "\236\232\218", "\199\64\38", "\40\100\190"

---@param pixels string[] Row by row.
---@param army pathfind.Npc[]
---@param colour string
local function draw_army(pixels, army, colour)
  for _, unit in ipairs(army) do
    local x, y = unit:position()
    local left, top = math.floor((x - 1) * TILE + 0.5), math.floor((y - 1) * TILE + 0.5)
    for down = 0, TILE - 1 do
      for across = 0, TILE - 1 do
        if (across + 0.5 - TILE / 2) ^ 2 + (down + 0.5 - TILE / 2) ^ 2 < (0.38 * TILE) ^ 2 then
          pixels[(top + down) * WIDTH * TILE + left + across + 1] = colour
        end
      end
    end
  end
end

---@param path string
local function write_frame(path)
  local pixels = {}
  for y = 0, HEIGHT * TILE - 1 do
    for x = 0, WIDTH * TILE - 1 do
      pixels[#pixels + 1] = level:walkable(level:to_cell(x / TILE, y / TILE)) and FLOOR or WALL
    end
  end
  draw_army(pixels, west, RED)
  draw_army(pixels, east, BLUE)
  local file = assert(io.open(path, "wb"))
  assert(file:write(("P6 %d %d 255\n"):format(WIDTH * TILE, HEIGHT * TILE), table.concat(pixels)))
  assert(file:close())
end

---@param army pathfind.Npc[]
---@return boolean
local function has_arrived(army)
  for _, unit in ipairs(army) do
    if unit.state ~= "arrived" then return false end
  end
  return true
end

for frame = 0, 60 * FRAMES_A_SECOND do
  if arg[1] then write_frame(("%s/%04d.ppm"):format(arg[1], frame)) end
  if has_arrived(west) and has_arrived(east) then
    return print(("All %d arrived in %.1f seconds"):format(#west + #east, frame / FRAMES_A_SECOND))
  end
  crowd:update(1 / FRAMES_A_SECOND)
end
error "the armies did not arrive"
