-- lua/pathfind/meta.lua must describe the module as it is.
local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"
local npc = require "pathfind.npc"

local TEXT = t.read "lua/pathfind/meta.lua"

-- Each class's members and parents, by its name less "pathfind.".
local classes, latest = {}, nil
for line in TEXT:gmatch "[^\n]+" do
  local name, parents = line:match "^%-%-%-@class ([%w.]+):?(.*)"
  local owner, method = line:match "^function (%w+)[.:]([%w_]+)"
  local field = line:match "^%-%-%-@field ([%w_]+)"
  if name then
    latest = name:match "%w+$"
    classes[latest] = { members = {}, parents = parents }
  elseif method or field then
    classes[owner or latest].members[method or field] = true
  end
end

local function annotated(name, members)
  members = members or {}
  for member in pairs(classes[name].members) do members[member] = true end
  for parent in classes[name].parents:gmatch "pathfind%.(%w+)" do annotated(parent, members) end
  return members
end

local function keys(object)
  local set = {}
  for key in pairs(object) do set[key] = true end
  return set
end

local level = fixtures.level "S#E"

t.test("the members of each type", function()
  local function members(object) return keys(debug.getmetatable(object).__index) end
  t.equal(annotated "pathfind", keys(pathfind))
  t.equal(annotated "Level", members(level))
  t.equal(annotated "Agent", members(level:agent {}))
  t.equal(annotated "Field", members(level:field {}))
  t.equal(annotated "View", members(level:fov(1, 1, 1)))
  t.equal(annotated "Crowd", members(npc.crowd(level)))
  t.equal(annotated "CacheStats", keys(pathfind.cache_stats()))
  local _, findings = level:validate()
  for key in pairs(findings[1]) do t.equal(annotated("Finding")[key], true) end
end)

t.test("the members of a route", function()
  local route = level:route(1, 1, 1, 1)
  local _, methods = debug.getupvalue(debug.getmetatable(route).__index, 3)
  for member in pairs(annotated "Route") do t.equal(route[member] ~= nil, true) end
  -- Lua 5.1 hides the upvalues of C functions.
  for method in pairs(methods or {}) do t.equal(annotated("Route")[method], true) end
end)

t.test("the members of an NPC", function()
  local walker = npc.new(level, 1, 1)
  walker:wander(0)
  local stuck = npc.new(level, 1, 1)
  stuck:go(3, 1)
  for member in pairs(annotated "Npc") do
    t.equal(walker[member] ~= nil or stuck[member] ~= nil, true)
  end
end)

t.test("the options of each call", function()
  local calls = {
    ReadOptions = function(opts) pathfind.config({}, opts) end,
    LoadOptions = function(opts) pathfind.load("a.txt", opts) end,
    ParseOptions = function(opts) pathfind.parse(".", opts) end,
    NewOptions = function(opts) pathfind.new({ "." }, opts) end,
    RangeOptions = function(opts) level:range(1, 1, 1, opts) end,
    FieldOptions = function(opts) level:field({}, opts) end,
    RouteOptions = function(opts) level:route(1, 1, 1, 1, opts) end,
    FileRouteOptions = function(opts) pathfind.route("levels/dungeon.txt", 1, 1, 1, 1, opts) end,
    AddOptions = function(opts) npc.crowd(level):add(1, 1, opts) end,
    NpcOptions = function(opts) npc.new(level, 1, 1, opts) end,
    LinkOptions = function(opts) level:clone():link(1, 1, 3, 1, opts) end,
  }
  for name, call in pairs(calls) do
    local asked = {}
    call(setmetatable({}, { __index = function(_, option) asked[option] = true end }))
    t.equal(annotated(name), asked)
  end
end)

t.test("the formats", function()
  local count = 0
  for format in TEXT:match("@alias pathfind.Format ([^\n]+)"):gmatch "%w+" do
    pathfind.parse(".", { format = format })
    count = count + 1
  end
  t.equal(count, 8)
end)

t.test("every parameter has a type, and every function is in the reference", function()
  local reference = t.read "docs/lua.md" .. t.read "docs/crowds.md"
  for comment, name, parameters in TEXT:gmatch "(.-)\nfunction %w+[.:]([%w_]+)(%b())" do
    local typed = {}
    for parameter in comment:gmatch "@param ([%w_]+)" do typed[#typed + 1] = parameter end
    t.equal("(" .. table.concat(typed, ", ") .. ")", parameters)
    t.contains(reference, name .. parameters)
  end
end)

t.finish()
