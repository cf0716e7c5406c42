--- Walks an actor across a level in real time. It plans again when the level changes, and walks
--- around other actors or waits for them.

---@alias pathfind.NpcState "idle"|"walking"|"waiting"|"arrived"|"stuck"
---@alias pathfind.NpcGoal {x: integer, y: integer, options: pathfind.RouteOptions}

---@class pathfind.NpcOptions
---@field speed? number Cells of plain floor a second; costlier steps take longer. Default 1.
---@field others? pathfind.Cell[] The actors it must not walk into. It may be among them.
---@field patience? number Seconds it waits before taking a long way around. Default 1.

---@class pathfind.Npc
---@field x integer The cell that it stands on, or is stepping into.
---@field y integer
---@field mover pathfind.Mover The level or agent whose rules it walks by.
---@field speed number
---@field others pathfind.Cell[]
---@field patience number
---@field state pathfind.NpcState
---@field reason? pathfind.Reason Why it is stuck.
---@field route? pathfind.Route Its present plan.
---@field [string] any A game may keep its own fields here.
---@field package goal? pathfind.NpcGoal
---@field package revision? integer The mover's, when it last planned.
---@field package steps_taken integer Along `route`.
---@field package waited? number While it waits, the seconds since it looked for a way around.
---@field package detour? "avoid"|"blocked" How it treats the others while it goes around them.
---@field package from_x integer
---@field package from_y integer
---@field package step_cost number
---@field package step_left number How much of that cost is still to be walked.
local Npc = {}
Npc.__index = Npc

local npc = {}

local OPTION_TYPES = { speed = "number", others = "table", patience = "number" }

-- No neighbour is farther than this in x or y, even on a staggered map. A link may be.
local LONGEST_STRIDE = 2

---@param mover pathfind.Mover
---@param x integer
---@param y integer
---@param options? pathfind.NpcOptions
---@return pathfind.Npc
function npc.new(mover, x, y, options)
  mover:walkable(x, y) -- raises an error for a bad mover or cell now, not in some later frame
  local self = { mover = mover, speed = 1, others = {}, patience = 1 }
  for name, value in pairs(options or {}) do
    local wanted = OPTION_TYPES[name]
    if not wanted then error(("unknown option '%s'"):format(tostring(name)), 2) end
    if type(value) ~= wanted then error(("%s must be a %s"):format(name, wanted), 2) end
    self[name] = value
  end
  setmetatable(self, Npc):place(x, y)
  return self
end

--- Puts it on a cell at once, with no goal.
---@param x integer
---@param y integer
function Npc:place(x, y)
  self.x, self.y, self.from_x, self.from_y = x, y, x, y
  self.step_cost, self.step_left = 1, 0
  self:stop()
end

--- Drops its goal. It still finishes the step that it is taking.
function Npc:stop()
  self.goal, self.route, self.reason, self.state = nil, nil, nil, "idle"
  self.waited, self.detour = nil, nil
end

--- Iterates over a list of cells, past any holes, where ipairs would stop. A key that is not a
--- number is no item. A proxy has no keys of its own, and so needs ipairs.
---@param list pathfind.Cell[]
---@return fun(list: pathfind.Cell[], key: any): any, pathfind.Cell
---@return pathfind.Cell[]
local function entries(list)
  if next(list) == nil then return ipairs(list) end
  return pairs(list)
end

---@param cells pathfind.Cell[]?
---@param more pathfind.Cell[]
---@return pathfind.Cell[]
local function joined(cells, more)
  local all = {}
  for _, list in ipairs { cells or {}, more } do
    for key, cell in entries(list) do
      if type(key) == "number" then all[#all + 1] = cell end
    end
  end
  return all
end

--- A route to the goal, with the other actors added to one option.
---@param self pathfind.Npc
---@param goal pathfind.NpcGoal
---@param option? "avoid"|"blocked"
---@return pathfind.Route?, pathfind.Reason?
local function search(self, goal, option)
  local options = {}
  for name, value in pairs(goal.options) do options[name] = value end
  if option then options[option] = joined(options[option], self.others) end
  if option == "blocked" then options.closest = false end -- a crowd is no reason to give up
  return self.mover:route(self.x, self.y, goal.x, goal.y, options)
end

---@param self pathfind.Npc
---@param route pathfind.Route?
local function follow(self, route)
  self.route, self.steps_taken = route, 0
end

--- A detour outlasts new plans while the others are in the way, or each would lead back to them.
---@param self pathfind.Npc
---@param goal pathfind.NpcGoal
local function plan(self, goal)
  local route, reason = search(self, goal)
  local detour = route and self.detour and search(self, goal, self.detour)
  if route and detour and detour.cost <= route.cost then self.detour = nil end
  follow(self, detour or route)
  self.goal, self.revision, self.reason = goal, self.mover:revision(), reason
  self.state = route and "walking" or "stuck"
end

--- Sets its goal. If there is no way now, it is stuck until the level opens one.
---@param x integer
---@param y integer
---@param options? pathfind.RouteOptions
---@return boolean? found
---@return pathfind.Reason?
function Npc:go(x, y, options)
  plan(self, { x = x, y = y, options = options or {} })
  return self.route and true, self.reason
end

---@param self pathfind.Npc
---@return boolean
local function next_cell_is_taken(self)
  local x, y = self.route:at(self.steps_taken + 1)
  for key, other in entries(self.others) do
    if type(key) == "number" and (other.x or other[1]) == x and (other.y or other[2]) == y then
      return true
    end
  end
  return false
end

--- Looks for a short way around on first meeting an actor, and for any way once patience runs out.
---@param self pathfind.Npc
local function go_around(self)
  if self.waited and self.waited < self.patience then return end
  self.detour, self.waited = self.waited and "blocked" or "avoid", 0
  local route = search(self, self.goal, self.detour)
  if route then follow(self, route) end
end

--- Begins the next step if it can, and says what it is now doing.
---@param self pathfind.Npc
---@return pathfind.NpcState
local function begin_step(self)
  if not self.goal then return self.state end
  if self.revision ~= self.mover:revision() then plan(self, self.goal) end
  if not self.route then return "stuck" end
  if next_cell_is_taken(self) then go_around(self) end
  if next_cell_is_taken(self) then return "waiting" end
  self.waited = nil
  local x, y = self.route:at(self.steps_taken + 1)
  if not x then
    self.goal, self.detour = nil, nil
    return "arrived"
  end
  self.step_cost = assert(self.mover:distance(self.x, self.y, x, y))
  self.step_left, self.steps_taken = self.step_cost, self.steps_taken + 1
  self.from_x, self.from_y, self.x, self.y = self.x, self.y, x, y
  return "walking"
end

--- Moves it on by some seconds.
---@param seconds number
---@return pathfind.NpcState
function Npc:update(seconds)
  local effort = seconds * self.speed
  while effort >= self.step_left do
    effort, self.step_left = effort - self.step_left, 0
    self.state = begin_step(self)
    if self.state == "waiting" then self.waited = self.waited + seconds end
    if self.state ~= "walking" then return self.state end
  end
  self.step_left = self.step_left - effort
  return self.state
end

--- Where to draw it: in cells, with fractions, or in the pixels of `level` if that is given.
---@param level? pathfind.Level
---@return number x
---@return number y
function Npc:position(level)
  local x, y, from_x, from_y = self.x, self.y, self.from_x, self.from_y
  local jumps = math.max(math.abs(x - from_x), math.abs(y - from_y)) > LONGEST_STRIDE
  local behind = jumps and 0 or self.step_left / self.step_cost
  if level then
    x, y = level:to_pixel(x, y)
    from_x, from_y = level:to_pixel(from_x, from_y)
  end
  return x + (from_x - x) * behind, y + (from_y - y) * behind
end

return npc
