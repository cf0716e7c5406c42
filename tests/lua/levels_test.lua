local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"
local make = fixtures.level

local function failure(level, message)
  t.equal(level, nil)
  return message
end

t.test("rows may be IDs, characters or strings", function()
  local level = pathfind.new { { 0, "é", -1, 2 ^ 32 - 1 }, "é7." }
  t.values("4 2", level.width, level.height)
  t.values("0 é -1 4294967295", level:get(1, 1), level:get(2, 1), level:get(3, 1), level:get(4, 1))
  t.equal({ level:get(1, 2), level:get(2, 2), level:get(4, 2) }, { "é", 7 })
  t.values("true false", level:walkable(3, 2), level:walkable(4, 2))
end)

t.test("a row's line end and byte order mark are no cells", function()
  local level = pathfind.new { "\239\187\191.#\r", "#.\r\n", "..\n" }
  t.equal(level:draw(), ".#\n#.\n..")
  t.raises("rows[1] has several lines", pathfind.new, { "..\n.." })
end)

t.test("rows that make no level give the place and the cause", function()
  t.contains(failure(pathfind.new { { 0, 0 }, { 0 } }), ":2: row 2 has 1 tiles")
  t.contains(failure(pathfind.new { "..", ".\233" }), ":2:2: this is no character")
  t.contains(failure(pathfind.new {}), "(table)")
  t.contains(failure(pathfind.new { ("."):rep(32768) }), "32767")
  local row, rows = ("."):rep(4097), {}
  for y = 1, 4096 do rows[y] = row end
  t.contains(failure(pathfind.new(rows)), "16777216")
end)

t.test("parse takes a format and a name", function()
  t.equal(pathfind.parse("1 2\n3 4").width, 2)
  t.equal(pathfind.parse("1 2\n3 4", { format = "characters" }).width, 3)
  t.contains(failure(pathfind.parse("1,2\n3,4,5\n", { path = "made.csv" })), "made.csv:2")
end)

t.test("a config may be a path, a text, a table or made from any of those", function()
  local text = "[tiles]\nwalkable = 5\n[movement]\nmoves = 8\n"
  local path = t.folder { ["rules.ini"] = text } .. "/rules.ini"
  local movement = { moves = 8, diagonal_cost = math.sqrt(2) }
  local mirror = { tiles = { walkable = 5 }, movement = movement }
  local read = { read = function() return text end }
  for _, config in ipairs {
    path, mirror, pathfind.config(path), pathfind.config(mirror), pathfind.parse_config(text),
    pathfind.config("anywhere.ini", read),
  } do
    t.values("1.414", pathfind.new({ "55", "55" }, { config = config }):distance(1, 1, 2, 2))
  end
end)

t.test("a bad config file is a failure, with its line", function()
  local text = "[tiles]\nwalkabel = 0\n"
  local path = t.folder { ["rules.ini"] = text } .. "/rules.ini"
  t.contains(failure(pathfind.parse_config(text)), ":2")
  t.contains(failure(pathfind.config(path)), "rules.ini:2")
  t.contains(failure(pathfind.new({ "." }, { config = path })), "walkable")
  t.contains(failure(pathfind.config(path .. ".missing")), "rules.ini.missing")
end)

t.test("in a config table, any one character is that tile", function()
  local no_break_space = "\194\160"
  local tiles = { "\t", no_break_space }
  for byte = 32, 126 do tiles[#tiles + 1] = string.char(byte) end
  for _, tile in ipairs(tiles) do
    for _, walkable in ipairs { tile, { tile } } do
      local level = pathfind.new({ tile .. "é" }, { config = { tiles = { walkable = walkable } } })
      t.values("true false", level:walkable(1, 1), level:walkable(2, 1))
    end
  end
end)

t.test("a long list of IDs is kept whole", function()
  local ids = {}
  for i = 1, 2000 do ids[i] = i + 1000 end
  local text = "[tiles]\nwalkable = " .. table.concat(ids, ", ")
  for _, config in ipairs { pathfind.parse_config(text), { tiles = { walkable = ids } } } do
    local level = pathfind.new({ { 1001, 3000, 103 } }, { config = config })
    t.values("true true false", level:walkable(1, 1), level:walkable(2, 1), level:walkable(3, 1))
  end
end)

t.test("a config table is read afresh each time", function()
  local opts = { config = { tiles = {} } }
  for round = 1, 40 do
    local id = round % 13
    opts.config.tiles.walkable = id
    local level = pathfind.new({ { id, id + 1 } }, opts)
    t.values("true false", level:walkable(1, 1), level:walkable(2, 1))
  end
end)

t.test("a named agent, with and without changes", function()
  local config = { ["agent.bat"] = { walkable = { ".", "_" }, moves = 8 } }
  local level = pathfind.new({ "._", "_." }, { config = config })
  t.values("1.414", level:agent "bat":distance(1, 1, 2, 2))
  t.values("2", level:agent("bat", { moves = 4 }):distance(1, 1, 2, 2))
end)

t.test("block and open overrule a tile until restore", function()
  local level = make ".#"
  local revision = level:revision()
  level:block(1, 1)
  level:open(2, 1)
  t.values("false true . #", level:walkable(1, 1), level:walkable(2, 1), level:get(1, 1),
    level:get(2, 1))
  level:restore(1, 1)
  level:restore(2, 1)
  t.values("true false", level:walkable(1, 1), level:walkable(2, 1))
  t.equal(level:revision() > revision, true)
end)

t.test("markers follow tiles", function()
  local level = make "S.E"
  level:set(1, 1, ".")
  level:set(2, 1, "S")
  t.values("2,1 3,1", fixtures.points(level:spawns()), fixtures.points(level:exits()))
end)

t.test("a portal tile past the limit is refused, and changes nothing", function()
  local level = make(("T"):rep(256) .. ".")
  t.raises("256 cells for one portal", level.set, level, 257, 1, "T")
  t.values(". 2", level:get(257, 1), level:distance(1, 1, 257, 1))
end)

t.test("a clone has the edits so far, and outlives its original", function()
  local level = make "..."
  level:block(1, 1)
  local copy = level:clone()
  level:block(2, 1)
  level:close()
  t.values("3 false true", copy.width, copy:walkable(1, 1), copy:walkable(2, 1))
end)

t.test("levels of one size share nothing but their size", function()
  local wide, tall, other = make "..", make ". .", make "#."
  fixtures.collect()
  t.values("2 1 1 2", wide.width, wide.height, tall.width, tall.height)
  t.values("1 false", wide.distance(tall, 1, 1, 1, 2), other:walkable(1, 1))
end)

t.test("routes, fields and agents keep their level alive", function()
  local route = make "...":agent {}:field { { 3, 1 } }:route(1, 1)
  local field, agent = make "...":field { { 3, 1 } }, make "...":agent { moves = 8 }
  fixtures.collect()
  t.values("true 2 2", route:valid(), field:cost(1, 1), agent:distance(1, 1, 3, 1))
end)

t.test("a level is closed at the end of its block, where Lua can say so", function()
  local chunk = (loadstring or load) "local level <close> = ..."
  if not chunk then return t.equal(_VERSION < "Lua 5.4", true) end
  local level = make "."
  chunk(level)
  t.raises("closed", level.get, level, 1, 1)
  t.raises("its own error", load "local level <close> = ...; error 'its own error'", make ".")
end)

t.test("validate checks the level as edited", function()
  local level = make "S.E"
  t.equal({ level:validate() }, { true, {} })
  level:set(2, 1, "#")
  local ok, findings = level:validate()
  local found = findings[1]
  t.values("false 1 exit-unreachable error", ok, #findings, found.rule, found.severity)
  t.values("3 1 2,1 string", found.x, found.y, fixtures.points(found.fix), type(found.message))
end)

t.test("a warning leaves a level ok", function()
  local config = { check = { ["no-exit"] = "warning" } }
  local ok, findings = pathfind.new({ "S." }, { config = config }):validate()
  t.values("true no-exit warning", ok, findings[1].rule, findings[1].severity)
end)

t.test("draw shows a route or a field", function()
  local level = make "....#"
  local plain = level:draw()
  t.equal(plain, "....#")
  t.equal(level:draw(level:route(1, 1, 4, 1)) ~= plain, true)
  t.equal(level:draw(level:field { { 1, 1 } }) ~= plain, true)
  t.equal(level:clone():draw(level:route(1, 1, 4, 1)), level:draw(level:route(1, 1, 4, 1)))
end)

t.test("requiring the module again gives the same one", function()
  package.loaded.pathfind = nil
  t.equal(rawequal(require "pathfind", pathfind), true)
end)

t.test("an edge's exit follows edits to its floor", function()
  local config = { tiles = { exit = "edge=east" } }
  local level = assert(pathfind.new({ "S.#", "..#" }, { config = config }))
  t.equal(level:exits(), {})
  level:set(3, 2, ".")
  t.equal({ level:exits()[1].x, level:exits()[1].y, level:exits()[1].name }, { 3, 2, "east" })
  level:set(3, 2, "#")
  t.equal(level:exits(), {})
end)

t.finish()
