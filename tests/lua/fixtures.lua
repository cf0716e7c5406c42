-- Small levels, and ways to look at answers, for the module's suites.
local pathfind = require "pathfind"

local fixtures = {}

local TILES = {
  walkable = { 0, ".", "~" },
  ["cost.5"] = "~",
  ["oneway.east"] = ">",
  ["portal.blue"] = "T",
  ["key.red"] = "r",
  ["door.red"] = "R",
}

-- A level from rows separated by spaces.
function fixtures.level(picture, movement)
  local rows = {}
  for row in picture:gmatch "%S+" do rows[#rows + 1] = row end
  return assert(pathfind.new(rows, { config = { tiles = TILES, movement = movement } }))
end

-- A level that is all floor.
function fixtures.floor(width, height, movement)
  return fixtures.level((("."):rep(width) .. " "):rep(height), movement)
end

-- Checks that no two of a list of NPCs are drawn within half a cell of each other.
function fixtures.check_apart(npcs)
  for i, one in ipairs(npcs) do
    local x, y = one:position()
    for j = i + 1, #npcs do
      local other_x, other_y = npcs[j]:position()
      if (x - other_x) ^ 2 + (y - other_y) ^ 2 < 0.25 then
        error(("NPCs %d and %d overlap at %g,%g"):format(i, j, x, y), 2)
      end
    end
  end
end

-- Rows of 0, with some share of them 1.
function fixtures.random_rows(width, height, share)
  local rows = {}
  for y = 1, height do
    rows[y] = {}
    for x = 1, width do rows[y][x] = math.random() < share and 1 or 0 end
  end
  return rows
end

-- "1,1 2,1" for a list of points.
function fixtures.points(points)
  local words = {}
  for i, point in ipairs(points) do words[i] = point.x .. "," .. point.y end
  return table.concat(words, " ")
end

-- The same for a route's cells, or else the reason that there is none.
function fixtures.cells_of(route, reason)
  return route and fixtures.points(route:totable()) or reason
end

-- An object whose finaliser is `action`.
function fixtures.on_collection(action)
  if not newproxy then return setmetatable({}, { __gc = action }) end
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = action
  return proxy
end

-- Levels with finalisers need one cycle to be finalised and another to be freed.
function fixtures.collect()
  for _ = 1, 3 do collectgarbage() end
end

-- A Tiled Lua export of 4 by 3 cells, whose wall leaves a gap at the bottom.
function fixtures.export()
  local function layer(name, data)
    return { type = "tilelayer", name = name, width = 4, height = 3, encoding = "lua", data = data }
  end
  local function place(id, name, x, y)
    return { id = id, name = name, shape = "point", x = x, y = y, properties = {} }
  end
  return {
    orientation = "orthogonal", width = 4, height = 3, tilewidth = 16, tileheight = 8,
    luaversion = "5.1", properties = {},
    tilesets = { { name = "land", firstgid = 1, tilecount = 2, tiles = {} } },
    layers = {
      layer("Ground", { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 }),
      layer("Walls", { 0, 2, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0 }),
      {
        type = "objectgroup", name = "Places",
        objects = { place(1, "spawn", 8, 4), place(2, "exit", 56, 4) },
      },
    },
  }
end

return fixtures
