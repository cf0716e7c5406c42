local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"
local make = fixtures.level

local level = make "... ..."
local route, field, agent = level:route(1, 1, 3, 2), level:field { { 1, 1 } }, level:agent {}
local view, crowd = level:fov(1, 1, 2), require("pathfind.npc").crowd(level)
local walker = crowd:add(1, 1)

local function refuses(piece, self, method, ...) t.raises(piece, self[method], self, ...) end

t.test("a wrong coordinate is named", function()
  refuses("x1 must be a whole number, got 1.5", level, "route", 1.5, 1, 1, 1)
  refuses("y1 must be a whole number, got string", level, "distance", 1, "1", 1, 1)
  refuses("x2 must be a whole number", level, "step", 1, 1, 0 / 0, 1)
  refuses("y2 must be a whole number, got no value", agent, "reachable", 1, 1, 1)
  refuses("y must be a whole number", field, "next", 1, math.huge)
  refuses("px must be a finite number", level, "to_cell", 0 / 0, 1)
  t.raises("x1 must be", pathfind.route, "no-such-file.txt", 1.5, 1, 1, 1)
  t.values("2", level:distance(1.0, 1.0, 3.0, 1.0))
end)

t.test("too wide an area around the goals is refused", function()
  local rows, goals = {}, {}
  for i = 1, 512 do rows[i], goals[i] = ("."):rep(512), { i, i } end
  refuses("`within` covers too many", pathfind.new(rows), "field", goals, { within = 1000 })
end)

t.test("a wrong option is named", function()
  local function with(piece, opts) refuses(piece, level, "route", 1, 1, 2, 2, opts) end
  with("unknown option 'maxcost'; the nearest is 'max_cost'", { maxcost = 3 })
  with("unknown option 'config'", { config = {} })
  with("an option's name must be a string", { { 1, 1 } })
  with("opts must be a table", true)
  with("closest must be true or false", { closest = 1 })
  with("within must be 0 or more", { within = -1 })
  with("max_cost must be a number, 0 or more", { max_cost = 0 / 0 })
  with("avoid_cost must be from 0 to 65535", { avoid_cost = 2 ^ 32 + 1 })
  with("blocked must be a list of cells", { blocked = 3 })
  refuses("unknown option 'closest'", level, "field", {}, { closest = true })
  refuses("unknown option 'within'", level, "range", 1, 1, 3, { within = 1 })
  refuses("cost must be from 1 to 65535", level, "link", 1, 1, 3, 1, { cost = 0 })
  t.raises('or ldtk, not "numbrs"; did you mean "numbers"?', pathfind.parse, ".",
    { format = "numbrs" })
  t.raises("read must be a function", pathfind.load, "a.txt", { read = "a" })
  t.raises("config must be a path, a table or a config", pathfind.load, "a.txt", { config = level })
end)

t.test("what only looks like a list of cells is refused", function()
  refuses("cells[1] must be a cell", level, "field", { 1, 1 })
  refuses("cells must be a list", level, "field", { x = 1, y = 1 })
  refuses("cells must be a list", level, "field", { goblin = { 1, 1 } })
  refuses("cells must be a list", level, "field", { [{ 1, 1 }] = true })
  refuses("cells[2] must be a cell", field, "move", { { 1, 1 }, { x = 1.5, y = 1 } })
  refuses("to_cells[1] must be a cell", level, "would_block", {}, {}, { { x = 1 } })
  local cells = {}
  for i = 1, 1048577 do cells[i] = cells end
  refuses("over the limit of 1048576 cells", level, "nearest", 1, 1, cells)
end)

t.test("a wrong edit is refused", function()
  refuses("x must be from 1 to 3", level, "block", 4, 1)
  refuses("y must be from 1 to 2", level, "link", 1, 1, 1, 2 ^ 32 + 2)
  refuses("two different cells", level, "link", 1, 1, 1, 1)
  for _, tile in ipairs { "ab", "", "\255", 1.5, 2 ^ 32, 2 ^ 40 + 46, true } do
    refuses("tile must be an ID or one character", level, "set", 1, 1, tile)
  end
  refuses("tile must be an ID or one character, got nil", level, "set", 1, 1, nil)
end)

t.test("wrong rows, paths, configs and agents are refused", function()
  t.raises("rows must be a table", pathfind.new, "...")
  t.raises("rows[2] must be a list of tiles or a string", pathfind.new, { ".", 0 })
  t.raises("rows[1][2] must be an ID or one character", pathfind.new, { { 0, true } })
  t.raises("count from 1, not 0", pathfind.new, { [0] = { 0 }, { 0 } })
  t.raises("path must not hold a zero byte", pathfind.load, "levels/dungeon.txt\0")
  t.raises("walkable", pathfind.config, { tiles = { walkabel = 0 } })
  t.raises("'moves' is not a section", pathfind.new, { "." }, { config = { moves = 8 } })
  t.raises('["cost.5"]', pathfind.config, { tiles = { cost = { [5] = "~" } } })
  t.raises('["agent.bat"]', pathfind.config, { agent = { bat = { moves = 8 } } })
  t.raises("UTF-8", pathfind.config, { tiles = { walkable = "\255" } })
  refuses("'moves' takes text, a whole number", level, "agent", { moves = true })
  refuses("moves", level, "agent", { movs = 8 })
  refuses("dragon", level, "agent", "dragon")
end)

t.test("a route's and a drawing's arguments are checked", function()
  refuses("i must be from 0 to 3", route, "valid", 4)
  refuses("radius must be from 0 to 0.5", route, "smooth", 0.6)
  refuses("must be a route or a field", level, "draw", {})
  refuses("the route leaves this level", make ".", "draw", route)
  refuses("the field is of another level", make ".", "draw", field)
end)

t.test("every function refuses an argument past its last, unless that is nil", function()
  local selves = {
    Mover = agent, Level = level, Route = route, Field = field, View = view, Crowd = crowd,
    Npc = walker,
  }
  local count = 0
  local annotations = t.read "lua/pathfind/meta.lua"
  for class, name, parameters in annotations:gmatch "function (%w+)[.:]([%w_]+)(%b())" do
    local self = selves[class]
    local last = select(2, parameters:gsub("[%w_]+", "")) + (self and 1 or 0)
    local arguments = { self }
    arguments[last + 1] = {}
    t.raises("too many arguments", (self or pathfind)[name], t.unpack(arguments, 1, last + 1))
    count = count + 1
  end
  t.equal(count > 40, true)
  refuses("too many arguments: this table", level, "agent", {}, { size = 2 })
  refuses("too many arguments: this number", field, "flee", nil, 1.2)
  t.values("true true", route:valid(0, nil), level:visible(1, 1, 2, 2, nil, nil))
end)

t.test("one call's results may be passed straight to another", function()
  t.equal(level:walkable(route:at(1)), true)
  t.equal(level:draw(assert(level:nearest(1, 1, { { 3, 2 } }))), level:draw(route))
  t.equal(level:draw(level:route(1, 1, 9, 9)), level:draw())
  assert(pathfind.parse_config(("[movement]/moves = 8"):gsub("/", "\n")))
end)

t.test("a method takes only its own kind of self", function()
  local impostor = setmetatable({}, { __index = debug.getmetatable(level).__index })
  for _, wrong in ipairs { 1, {}, io.stdout, route, field, impostor, pathfind.config {} } do
    t.raises("level expected", level.route, wrong, 1, 1, 1, 1)
  end
  t.raises("level expected", level.block, agent, 1, 1)
  t.raises("route expected", route.at, level, 1)
  t.raises("field expected", field.cost, route, 1, 1)
  t.raises("route expected", route:steps(), field, 0)
  t.equal(getmetatable(level), "pathfind.level")
end)

t.test("closing a level closes its agents and fields, but leaves a route's cells", function()
  local owner = make "..."
  local its_route, its_agent = owner:route(1, 1, 3, 1), owner:agent { moves = 8 }
  local its_field, its_view = its_agent:field { { 1, 1 } }, its_agent:fov(1, 1, 1)
  local cells = its_field:cells()
  owner:close()
  owner:close()
  for _, self in ipairs { owner, its_agent, its_field, its_view } do
    for name, method in pairs(debug.getmetatable(self).__index) do
      if type(method) == "function" and name ~= "close" then t.raises("closed", method, self) end
    end
  end
  t.raises("closed", cells)
  refuses("closed", its_route, "valid")
  refuses("closed", its_route, "smooth")
  t.values("2 2 1,1 2,1 3,1", #its_route, its_route.cost, fixtures.cells_of(its_route))
end)

t.test("no mix of arguments crashes any function", function()
  math.randomseed(5)
  local values = {
    1, 1, 1, 2, 2, 0, -1, 0.5, 2 ^ 31, -2 ^ 63, 1e300, 0 / 0, "", ".", "a\0b", true, false, print,
    {}, { {} }, { { 1, 1 } }, { 1, 2 }, { x = 1 }, { within = 1 }, io.stdout, route, field, agent,
    view, crowd, walker, { walker },
  }
  local function any() return values[math.random(#values + 1)] end
  local answers = 0
  for _, self in ipairs { level:clone(), agent, field, view, crowd, false } do
    for name, call in pairs(self and debug.getmetatable(self).__index or pathfind) do
      for _ = 1, type(call) == "function" and name ~= "close" and 500 or 0 do
        local arguments = { self or any(), any(), any(), any(), any(), any() }
        if pcall(call, t.unpack(arguments, 1, math.random(6))) then answers = answers + 1 end
      end
    end
  end
  t.equal(answers > 1000, true)
end)

t.finish()
