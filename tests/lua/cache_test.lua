local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"
local host = require "host"

local function parses_in(action)
  local before = pathfind.cache_stats().misses
  action()
  return pathfind.cache_stats().misses - before
end

-- Long enough for the stamps of files just saved to be trusted, on any but the coarsest clocks.
local function let_stamps_age() t.sleep(0.1) end

local function open_floor(side) return (("."):rep(side) .. "\n"):rep(side) end

t.test("a file is parsed once, and each load's edits are its own", function()
  local path = t.folder { ["a.txt"] = "...\n" } .. "/a.txt"
  local level, hits = pathfind.load(path), pathfind.cache_stats().hits
  level:block(2, 1)
  t.equal(parses_in(function()
    t.values("true 2", pathfind.load(path):walkable(2, 1), #pathfind.route(path, 1, 1, 3, 1))
  end), 0)
  t.values("2 false false", pathfind.cache_stats().hits - hits, level:walkable(2, 1), level:stale())
  t.write(path, "....\n")
  t.values("4 3 true", pathfind.load(path).width, level.width, level:stale())
  t.equal(level:clone():stale(), true)
end)

t.test("saves of the same size, as fast as they can be made, are all noticed", function()
  local folder = t.folder()
  for round = 1, 300 do
    local floor = round % 2
    t.write(folder .. "/config.ini", "[tiles]\nwalkable = " .. math.floor(round / 2) % 2)
    local path = t.write(folder .. "/a.csv", floor .. "," .. floor)
    t.equal(pathfind.route(path, 1, 1, 2, 1) ~= nil, floor == math.floor(round / 2) % 2)
  end
end)

t.test("an old file's bytes are freed, and a change is still noticed", function()
  pathfind.unload()
  local path = t.folder { ["a.txt"] = open_floor(100) } .. "/a.txt"
  local level = pathfind.load(path)
  local bytes = pathfind.cache_stats().bytes
  let_stamps_age()
  t.equal(parses_in(function() pathfind.load(path) end), 0)
  t.equal(pathfind.cache_stats().bytes <= bytes, true)
  t.write(path, "#" .. open_floor(100):sub(2))
  t.values("true false", level:stale(), pathfind.load(path):walkable(1, 1))
end)

t.test("a config that appears nearer, changes or goes is noticed", function()
  local folder = t.folder { ["config.ini"] = "[tiles]\nwalkable = a", ["in/here/a.txt"] = "abc" }
  local function floor_x()
    local level = assert(pathfind.load(folder .. "/in/here/a.txt"))
    return level:walkable(1, 1) and 1 or level:walkable(2, 1) and 2 or level:walkable(3, 1) and 3
  end
  t.equal(floor_x(), 1)
  local nearer = t.write(folder .. "/in/config.ini", "[window]\nwidth = 640")
  t.equal(floor_x(), 1)
  t.write(nearer, "[tiles]\nwalkable = b")
  t.equal(floor_x(), 2)
  t.write(nearer, "[tiles]\nwalkable = c")
  t.equal(floor_x(), 3)
  os.remove(nearer)
  t.equal(floor_x(), 1)
end)

t.test("a config.ini that lacks its [tiles] line is not skipped", function()
  local folder = t.folder { ["config.ini"] = "walkable = a", ["a.txt"] = "a" }
  t.contains(select(2, pathfind.load(folder .. "/a.txt")), "needs a [tiles] line")
end)

t.test("a file that breaks or goes is not answered from the cache", function()
  local path = t.folder { ["a.csv"] = "0,0\n0,0\n" } .. "/a.csv"
  local level = pathfind.load(path)
  t.write(path, "0,0\n0,0,0\n")
  t.contains(select(2, pathfind.route(path, 1, 1, 2, 1)), "a.csv:2")
  os.remove(path)
  t.contains(select(2, pathfind.load(path)), "a.csv: cannot be read")
  t.equal(level:stale(), true)
end)

t.test("a relative path follows the working folder", function()
  local root, folder = t.current_folder(), t.folder {
    ["one/a.txt"] = "ab",
    ["one/config.ini"] = "[tiles]\nwalkable = a",
    ["two/config.ini"] = "[tiles]\nwalkable = b",
  }
  t.hard_link(folder .. "/one/a.txt", folder .. "/two/a.txt")
  host.chdir(folder .. "/one")
  local one = pathfind.load "a.txt"
  local one_named = pathfind.load(folder .. "/one/a.txt", { config = "config.ini" })
  host.chdir(folder .. "/two")
  local two = pathfind.load "a.txt"
  local two_named = pathfind.load(folder .. "/one/a.txt", { config = "config.ini" })
  host.chdir(root)
  t.values("true false", one:walkable(1, 1), two:walkable(1, 1))
  t.values("true false", one_named:walkable(1, 1), two_named:walkable(1, 1))
  t.values("false false", one:stale(), two:stale())
end)

t.test("each config and format has its own entry, and equal configs share one", function()
  local path = t.folder { ["a.txt"] = "0 0\n0 0\n" } .. "/a.txt"
  local function cost(moves)
    return pathfind.route(path, 1, 1, 2, 2, { config = { movement = { moves = moves } } }).cost
  end
  t.equal(parses_in(function()
    for _ = 1, 3 do t.values("2 1.414", cost(4), cost(8)) end
    pathfind.load(path, { config = pathfind.parse_config "[movement]\nmoves = 8" })
  end), 2)
  t.values("2 3", pathfind.load(path).width, pathfind.load(path, { format = "characters" }).width)
end)

t.test("pathfind.route takes a query's options, in the level's origin", function()
  local path = t.folder { ["a.txt"] = "...\n...\n" } .. "/a.txt"
  local opts = { config = { movement = { origin = 0 } }, blocked = { { 1, 0 } } }
  local route = pathfind.route(path, 0, 0, 2, 0, opts)
  pathfind.unload()
  fixtures.collect()
  t.values("true 0,0 0,1 1,1 2,1 2,0", route:valid(), fixtures.cells_of(route))
end)

t.test("unload forgets one file or all, but not the levels in use", function()
  pathfind.unload()
  local folder = t.folder { ["a.txt"] = "..", ["b.txt"] = ".." }
  local level = pathfind.load(folder .. "/a.txt")
  pathfind.load(folder .. "/b.txt")
  pathfind.unload(folder .. "/a.txt")
  pathfind.unload "never-loaded.txt"
  t.values("1 1 false", pathfind.cache_stats().levels, level:distance(1, 1, 2, 1), level:stale())
  t.equal(parses_in(function() pathfind.load(folder .. "/b.txt") end), 0)
  pathfind.unload()
  t.values("0 0", pathfind.cache_stats().levels, pathfind.cache_stats().bytes)
end)

t.test("unload forgets a file however its path is spelled", function()
  local root = t.current_folder()
  local spellings = {
    "levels/tower.txt", "./levels//tower.txt", "src/../levels/tower.txt",
    root .. "/levels/tower.txt",
  }
  pathfind.unload()
  for _, forgotten in ipairs(spellings) do
    for _, path in ipairs(spellings) do assert(pathfind.load(path)) end
    pathfind.unload(forgotten)
    t.equal(pathfind.cache_stats().levels, 0)
  end
  assert(pathfind.load("packed/a.txt", { config = {}, read = function() return "." end }))
  pathfind.unload "./packed/a.txt"
  t.equal(pathfind.cache_stats().levels, 0)
end)

t.test("the least recently used levels go, to keep the budget", function()
  pathfind.unload()
  local folder = t.folder { ["config.ini"] = "[cache]\nmemory = 256K" }
  local favourite = t.write(folder .. "/favourite.txt", open_floor(40))
  pathfind.load(favourite)
  for i = 1, 200 do
    pathfind.load(t.write(folder .. "/" .. i .. ".txt", open_floor(40)))
    t.equal(parses_in(function() pathfind.load(favourite) end), 0)
    t.equal(pathfind.cache_stats().bytes <= 256 * 1024, true)
  end
  t.equal(parses_in(function() pathfind.load(folder .. "/200.txt") end), 0)
  t.equal(parses_in(function() pathfind.load(folder .. "/1.txt") end), 1)
end)

t.test("the budget bounds the memory really held, even by tiny levels", function()
  local folder = t.folder { ["config.ini"] = t.read "config.ini" .. "\n[cache]\nmemory = 2M" }
  pathfind.unload()
  fixtures.collect()
  local before = host.held()
  for i = 1, 300 do pathfind.load(t.write(folder .. "/" .. i .. ".txt", "S.E")):close() end
  fixtures.collect()
  local share = (host.held() - before) / (2 * 1024 * 1024)
  assert(share > 0.8 and share < 1.02, share)
end)

t.test("search tables that grow after loading count against the budget", function()
  local path = t.folder { ["a.txt"] = (".#......#."):rep(10) .. "\n" .. open_floor(100) }
    .. "/a.txt"
  local function bytes_when_warm(memory)
    pathfind.unload()
    local level = pathfind.load(path, { config = { cache = { memory = memory } } })
    local cold = pathfind.cache_stats().bytes
    level:prepare()
    t.equal(level:distance(1, 1, 100, 101), 199)
    return cold, pathfind.cache_stats().bytes
  end
  local cold, warm = bytes_when_warm "256M"
  t.equal(warm > cold + 10000, true)
  local cold_again, kept = bytes_when_warm(cold + 5000)
  t.values("true 0", cold_again > 0, kept)
end)

t.test("opts.read gives every file, and its bytes are compared", function()
  local files = { ["maps/a.txt"] = "ab", ["config.ini"] = "[tiles]\nwalkable = a" }
  local function load()
    return pathfind.load("maps/a.txt", { read = function(path) return files[path] end })
  end
  local level = load()
  t.equal(parses_in(load), 0)
  t.values("true false", level:walkable(1, 1), level:stale())
  files["maps/config.ini"] = "[tiles]\nwalkable = b"
  t.values("true true false", level:stale(), level:clone():stale(), load():walkable(1, 1))
  files["maps/a.txt"] = "bb"
  t.equal(load():walkable(1, 1), true)
  files["maps/a.txt"] = nil
  t.contains(select(2, load()), "maps/a.txt: cannot be read")
end)

t.test("opts.read and the disk are kept apart", function()
  local path = "levels/dungeon.txt"
  local opts = { config = {}, read = function() return "." end }
  t.equal(pathfind.load(path, { config = {} }).width > 1, true)
  t.equal(pathfind.load(path, opts).width, 1)
  t.equal(pathfind.load(path, { config = {} }).width > 1, true)
end)

t.test("opts.read's reasons and errors reach the caller", function()
  local function reading(read) return pathfind.load("a.txt", { read = read }) end
  t.contains(select(2, reading(function() return nil, "not packed" end)), "not packed")
  t.raises("must give a string or nil, got table", reading, function() return {} end)
  local fault = {}
  local function fail_on_config(path) return path == "a.txt" and "." or error(fault) end
  local ok, raised = pcall(reading, fail_on_config)
  t.values("false true", ok, rawequal(raised, fault))
end)

t.finish()
