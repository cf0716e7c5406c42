-- A box with gravity, for the player and the enemy alike. It knows nothing of routes. Lengths are
-- in cells, where cell 1,1 covers 0 to 1 both ways, and a body is placed by the middle of its feet.

---@class Body
---@field level pathfind.Level
---@field x number
---@field y number
---@field fall_speed number
---@field is_standing boolean
---@field is_climbing boolean
local Body = { WIDTH = 0.6, HEIGHT = 0.9 }
Body.__index = Body

---@class Controls
---@field run number From -1, for left, to 1.
---@field climb? number From -1, for up, to 1. With 0 the body holds on to a ladder.
---@field jump? number How many cells to rise.
---@field drop? boolean Fall through a platform.

local GRAVITY, RUN_SPEED, CLIMB_SPEED = 50, 8, 5
local SKIN = 0.001

---@param level pathfind.Level
---@param x integer
---@param y integer
---@return Body
function Body.new(level, x, y)
  return setmetatable({ level = level, x = x - 0.5, y = y, fall_speed = 0 }, Body)
end

--- The cell that its feet are in.
---@return integer, integer
function Body:cell() return math.floor(self.x) + 1, math.ceil(self.y - SKIN) end

--- Whether one of `tiles` lies across its width in this row.
---@param tiles string
---@param row integer
---@return boolean
function Body:meets(tiles, row)
  for x = math.floor(self.x - Body.WIDTH / 2) + 1, math.ceil(self.x + Body.WIDTH / 2) do
    if tiles:find(self.level:get(x, row) or ".", 1, true) then return true end
  end
  return false
end

---@return boolean
function Body:is_in_wall()
  return self:meets("#", math.ceil(self.y - SKIN))
    or self:meets("#", math.floor(self.y - Body.HEIGHT) + 1)
end

--- Moves up or down, and lands on the top of any of `floors` that its feet cross.
---@param distance number
---@param floors string
function Body:move_vertically(distance, floors)
  local before = self.y
  local row_below = math.ceil(before - SKIN) + 1
  self.y = before + distance
  self.is_standing = distance >= 0 and self.y >= row_below - 1 and self:meets(floors, row_below)
  if self.is_standing then
    self.y, self.fall_speed = row_below - 1, 0
  elseif self:is_in_wall() then
    self.y, self.fall_speed = before, 0
  end
end

---@param seconds number Short enough that it moves less than a cell.
---@param controls Controls
function Body:update(seconds, controls)
  local _, row = self:cell()
  local may_jump = self.is_standing or self.is_climbing
  if controls.jump and may_jump then self.fall_speed = -math.sqrt(2 * GRAVITY * controls.jump) end
  self.is_climbing = controls.climb ~= nil and not controls.jump
    and (self:meets("H", row) or controls.climb > 0 and self:meets("H", row + 1))

  local before = self.x
  self.x = before + controls.run * RUN_SPEED * seconds
  if self:is_in_wall() then self.x = before end

  if self.is_climbing then
    self.fall_speed = 0
    self:move_vertically(controls.climb * CLIMB_SPEED * seconds, "#")
  else
    local distance = (self.fall_speed + GRAVITY * seconds / 2) * seconds
    self.fall_speed = self.fall_speed + GRAVITY * seconds
    local is_above_ladder = not self:meets("H", row)
    self:move_vertically(distance, controls.drop and "#" or is_above_ladder and "#=H" or "#=")
  end
end

return Body
