--- NPCs that walk a level and give way to each other; docs/crowds.md is the manual. The module
--- moves them. This file adds the standing orders, which are meant to be copied, and `others`.
local core = require("pathfind")._crowds

---@class pathfind.Npc
local Npc = core.Npc

local npc = {}

--- An empty crowd. Its NPCs walk by this mover's rules, unless they are given an agent.
---@type fun(mover: pathfind.Mover): pathfind.Crowd
npc.crowd = core.crowd

--- An NPC that may stand anywhere, and is moved by its own `update`.
---@type fun(m: pathfind.Mover, x: integer, y: integer, opts?: pathfind.NpcOptions): pathfind.Npc
npc.new = core.new

-- Arguments

--- Raises an error as the module's own methods do, at the line that called the method.
---@param ok any
---@param argument integer
---@param problem string
local function check(ok, argument, problem)
  if ok then return end
  local method = debug and debug.getinfo(2, "n").name or "?"
  error(("bad argument #%d to '%s' (%s)"):format(argument, method, problem), 3)
end

local TOO_MANY = "too many arguments"

---@return boolean
local function all_nil(...)
  for i = 1, select("#", ...) do
    if select(i, ...) ~= nil then return false end
  end
  return true
end

---@param value any
---@return boolean
local function is_finite(value) return type(value) == "number" and value - value == 0 end

--- The cell nearest to anything with `x` and `y`, or to `{x, y}`; nil for any other value.
---@param thing any
---@return integer? x
---@return integer y
local function cell_of(thing)
  local kind = type(thing)
  if kind ~= "table" and kind ~= "userdata" and kind ~= "cdata" then return nil, 0 end
  local x, y = thing.x or thing[1], thing.y or thing[2]
  if not (is_finite(x) and is_finite(y)) then return nil, 0 end
  return math.floor(x + 0.5), math.floor(y + 0.5)
end

-- Standing orders. Each is a function that runs before each of the NPC's updates or turns.

---@type table<function, string>
local descriptions = setmetatable({}, { __mode = "k" })

--- An order that remembers something has a description, so that giving it again changes nothing.
---@param self pathfind.Npc
---@param order function
---@param description? string
local function give(self, order, description)
  if description and descriptions[self.standing_order] == description then return end
  order()
  self.standing_order, descriptions[order] = order, description
end

--- An order that calls `react` with the target's cell, at first and whenever that changes.
---@param target pathfind.Cell
---@param react fun(x: integer, y: integer)
---@return function
local function track(target, react)
  local last_x, last_y = math.huge, math.huge
  return function()
    if target.x == last_x and target.y == last_y then return end -- the usual case, made quick
    local x, y = cell_of(target)
    if not x or x == last_x and y == last_y then return end
    last_x, last_y = x, y
    react(x, y)
  end
end

--- Keeps beside a target, or as near as `opts.within` says.
---@param target pathfind.Cell
---@param opts? pathfind.RouteOptions
function Npc:follow(target, opts, ...)
  check(cell_of(target), 1, "target must have x and y")
  check(opts == nil or type(opts) == "table", 2, "opts must be a table")
  check(all_nil(...), 3, TOO_MANY)
  local near = { within = opts and opts.within or 1 }
  for name, value in pairs(opts or near) do near[name] = value end
  if getmetatable(opts) then setmetatable(near, { __index = opts }) end -- it may inherit options
  give(self, track(target, function(x, y) self:go(x, y, near) end))
end

--- Keeps away from a target.
---@param target pathfind.Cell
---@param opts? pathfind.CostOptions
function Npc:flee(target, opts, ...)
  check(cell_of(target), 1, "target must have x and y")
  check(opts == nil or type(opts) == "table", 2, "opts must be a table")
  check(all_nil(...), 3, TOO_MANY)
  give(self, track(target, function(x, y) self:retreat(x, y, opts) end))
end

--- Walks to each cell in turn, and round again. It skips a cell that the level has no way to.
---@param cells pathfind.Cell[]
function Npc:patrol(cells, ...)
  check(type(cells) == "table" and cells[1] and not cells[0], 1, "cells must be a list of cells")
  check(all_nil(...), 2, TOO_MANY)
  local xs, ys, count = {}, {}, #cells
  for key in pairs(cells) do -- `#` may stop at a hole
    if type(key) == "number" and key > count then count = key end
  end
  for i = 1, count do
    xs[i], ys[i] = cell_of(cells[i])
    check(xs[i], 1, "cells[" .. i .. "] must be a cell, as in {1, 2} or {x = 1, y = 2}")
  end
  local leg = 0
  give(self, function()
    for _ = 1, #xs do
      local is_there = self.x == xs[leg] and self.y == ys[leg]
      if leg > 0 and not is_there and self.state ~= "stuck" then return end
      leg = leg % #xs + 1
      self:go(xs[leg], ys[leg])
    end
  end, "patrol " .. table.concat(xs, " ") .. " " .. table.concat(ys, " "))
end

--- Park and Miller's generator. Unlike math.random, it is the same in every version of Lua, and
--- leaves the game's own numbers alone.
---@param seed integer
---@return fun(most: integer): integer generator It gives a number from -most to most.
local function random_offsets(seed)
  local MULTIPLIER, MODULUS = 48271, 2147483647
  local state = seed % (MODULUS - 1) + 1
  return function(most)
    state = state * MULTIPLIER % MODULUS
    return state % (2 * most + 1) - most
  end
end

local WANDER_TRIES = 8 -- in one update

--- Strolls between random cells that cost at most `radius` to reach from where it now stands.
---@param radius number
---@param seed? integer By default it comes from that cell.
function Npc:wander(radius, seed, ...)
  check(is_finite(radius) and radius >= 0, 1, "radius must be a finite number, 0 or more")
  check(seed == nil or is_finite(seed) and seed % 1 == 0, 2, "seed must be a whole number")
  check(all_nil(...), 3, TOO_MANY)
  local home_x, home_y, near = self.x, self.y, { max_cost = radius }
  local level = core.level_of(self.mover)
  local most = math.floor(math.min(radius, math.max(level.width, level.height)))
  local offset, has_begun = random_offsets(seed or home_x * 65536 + home_y), false
  give(self, function()
    if has_begun and self.state == "walking" then return end
    if not self.mover:walkable(home_x, home_y) then home_x, home_y = self.x, self.y end
    for _ = 1, WANDER_TRIES do
      local x, y = home_x + offset(most), home_y + offset(most)
      if self.mover:reachable(home_x, home_y, x, y, near) then
        has_begun = true
        if self:go(x, y) then return end
      end
    end
  end, ("wander %s %s"):format(radius, tostring(seed)))
end

-- Lists of others. NPCs that share one are a crowd, and its other entries are pinned bodies there.

---@class (private) pathfind.Record What a group knows of a member, or of another entry of its list.
---@field entry any
---@field round? integer A member's: in which it was last updated.
---@field body? pathfind.Npc Any other's: what stands for it in the crowd.
---@field listed? integer The last round in which it was in the list.

---@class (private) pathfind.Group
---@field crowd pathfind.Crowd
---@field list pathfind.Cell[]
---@field round integer The list is read once in each. It ends when a member is updated again.
---@field records pathfind.Record[] In a list, since the order of `pairs` must not change a move.
---@field record_of table<any, pathfind.Record>
---@field bodies pathfind.Record[]

--- By level, then by list. A group lasts as long as any of its members.
---@type table<pathfind.Level, table<table, pathfind.Group>>
local groups = setmetatable({}, { __mode = "k" })

-- Up to this many bodies are looked at in every update, and more only once a round.
local FEW_BODIES = 16

---@param group pathfind.Group
---@param entry any
---@return pathfind.Record
local function record_for(group, entry)
  local record = group.record_of[entry]
  if not record then
    record = { entry = entry }
    group.record_of[entry], group.records[#group.records + 1] = record, record
  end
  return record
end

---@param record pathfind.Record
local function remove_body(record)
  if record.body then record.body:remove() end
  record.body = nil
end

---@param group pathfind.Group
---@param record pathfind.Record
local function move_body(group, record)
  local body, x, y = record.body, cell_of(record.entry)
  if not x then error("each of `others` must be a cell, as in {1, 2} or {x = 1, y = 2}", 0) end
  if not body then
    record.body = core.add_body(group.crowd, x, y)
  elseif body.x ~= x or body.y ~= y then
    body:place(x, y)
  end
end

--- Moves an NPC to another crowd. Its old group then sees it as any other entry.
---@param self pathfind.Npc
---@param crowd pathfind.Crowd
---@param group pathfind.Group|false
local function transfer(self, crowd, group)
  local record = group and record_for(group, self)
  if record then remove_body(record) end
  core.transfer(crowd, self)
  if self._group then self._group.record_of[self].round = nil end
  self._group = group
  if record then record.round, record.listed = group.round - 1, nil end
end

--- A member leaves when the game takes it out of the list or, if it never was in it, stops updating
--- it. Its next update, if there is one, brings it back.
---@param group pathfind.Group
local function drop_absent(group)
  local records, kept = group.records, 0
  for i = 1, #records do
    local record = records[i]
    local last_seen = record.listed or record.round and record.round + 1
    if last_seen and last_seen >= group.round then
      kept = kept + 1
      records[kept], records[i] = record, records[kept]
    end
  end
  for i = #records, kept + 1, -1 do
    local record, entry = records[i], records[i].entry
    remove_body(record)
    if record.round and entry.mover then transfer(entry, core.crowd(entry.mover), false) end
    records[i], group.record_of[entry] = nil, nil
  end
end

---@param group pathfind.Group
local function begin_round(group)
  local list, bodies, round = group.list, group.bodies, group.round + 1
  group.round = round
  for i = #bodies, 1, -1 do bodies[i] = nil end
  -- ipairs would stop at a hole, and pairs finds nothing in a proxy.
  for key, entry in (next(list) == nil and ipairs or pairs)(list) do
    local is_removed = type(entry) == "table" and rawget(entry, "state") == "removed"
    if type(key) == "number" and not is_removed then
      local record = record_for(group, entry)
      record.listed = round
      if not record.round then bodies[#bodies + 1] = record end
    end
  end
  drop_absent(group)
  for i = 1, #bodies do move_body(group, bodies[i]) end
end

---@param self pathfind.Npc
---@param list pathfind.Cell[]
---@return pathfind.Group
local function group_for(self, list)
  local level = core.level_of(self.mover)
  groups[level] = groups[level] or setmetatable({}, { __mode = "kv" })
  local group = groups[level][list] or {
    crowd = self._group == nil and self._crowd or core.crowd(level), -- a new NPC's is its own
    list = list, round = 0, records = {}, record_of = {}, bodies = {},
  }
  groups[level][list] = group
  return group
end

-- The module calls this when npc.new has made an NPC, and before each of its updates.
core.set_others_reader(function(self)
  local others, group = self.others, self._group
  if type(others) == "userdata" then return transfer(self, others, false) end
  if type(others) ~= "table" then error("others must be a list of actors, or a crowd", 3) end
  if not group or group.list ~= others then
    local is_new = group == nil
    group = group_for(self, others)
    transfer(self, group.crowd, group)
    if is_new then return end
  end
  local is_alone = not group.records[2] and next(others) == nil and not getmetatable(others)
  if is_alone then return end
  local record, bodies = group.record_of[self], group.bodies
  if record.round == group.round or group.round == 0 then
    record.round, record.listed = group.round, nil -- it stays, in the list or not
    begin_round(group)
  elseif #bodies <= FEW_BODIES then
    for i = 1, #bodies do
      if not bodies[i].round then move_body(group, bodies[i]) end
    end
  end
  record.round = group.round
end)

return npc
