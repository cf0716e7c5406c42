-- Every list is read whole or refused, whatever `#` says of it.
local pathfind, t, fixtures = require "pathfind", require "harness", require "fixtures"
local make = fixtures.level

local level = make "... ... ..."
local field = level:field { { 3, 1 } }

local TAKERS_OF_CELLS = {
  function(cells) return level:distance(1, 1, 3, 1, { blocked = cells }) end,
  function(cells) return level:range(1, 1, 9, { avoid = cells }) end,
  function(cells) return level:nearest(1, 1, cells) end,
  function(cells) return level:field(cells) end,
  function(cells) return level:would_block({}, {}, cells) end,
  function(cells) return field:next(1, 1, cells) end,
  function(cells) return level:field {}:move(cells) end,
}

-- Tables whose second item is missing, built so that `#` differs between them.
local function with_holes(item)
  local removed = { item, item, item }
  removed[2] = nil
  return {
    removed, { item, [3] = item }, { [1] = item, [3] = item }, { item, nil, item, n = 3 },
    { item, [2 ^ 40] = item }, setmetatable({ item, [3] = item }, {}),
  }
end

t.test("a hole in a list of cells is refused, and named", function()
  for _, take in ipairs(TAKERS_OF_CELLS) do
    for _, cells in ipairs(with_holes { 2, 1 }) do t.raises("[2] is nil", take, cells) end
    t.raises("[1] is nil", take, { [2] = { 2, 1 } })
    t.raises("must count from 1, not 0", take, { [0] = { 2, 1 }, { 2, 2 } })
    t.raises("negative or not whole", take, { { 2, 1 }, [-1] = { 2, 2 } })
    t.raises("negative or not whole", take, { { 2, 1 }, [1.5] = { 2, 2 } })
  end
end)

t.test("a hole in the rows, or in a row, is refused", function()
  for _, rows in ipairs(with_holes "..") do t.raises("rows[2] is nil", pathfind.new, rows) end
  for _, row in ipairs(with_holes(0)) do
    t.raises("rows[1][2] is nil", pathfind.new, { row, row })
  end
  t.raises("rows[2][2] is nil", pathfind.new, { { 0 }, { 0, [3] = 0 } })
end)

t.test("a hole in a config's or an agent's list is refused", function()
  for _, list in ipairs(with_holes "a") do
    t.raises("'walkable' is a list with a hole", pathfind.config, { tiles = { walkable = list } })
    t.raises("'keys' is a list with a hole", level.agent, level, { keys = list })
  end
end)

t.test("a list may have named fields, and may be filled in any order", function()
  local cells = { n = 2, name = "crowd" }
  cells[2], cells[1] = { 2, 2 }, { 2, 1 }
  t.values("6", level:distance(1, 1, 3, 1, { blocked = cells }))
end)

t.test("however a table was built, it is read whole or refused", function()
  math.randomseed(7)
  local corridor, whole = make "..........", 0
  for _ = 1, 3000 do
    local cells, row = {}, {}
    for _ = 1, math.random(12) do
      local index, present = math.random(6), math.random(5) > 1
      local key = math.random(8) == 1 and "name" .. index or index
      cells[key], row[key] = present and { index + 1, 1 } or nil, present and index or nil
    end
    local count, highest = 0, 0
    for index = 1, 6 do
      if row[index] then count, highest = count + 1, index end
    end
    if count < highest then
      t.raises("has a hole", corridor.field, corridor, cells)
      t.raises("has a hole", pathfind.new, { row })
    elseif count > 0 then
      whole = whole + 1
      t.equal(corridor:distance(1, 1, 10, 1, { avoid = cells }), 9 + 10 * count)
      local made = pathfind.new { row }
      t.equal({ made.width, made:get(count, 1) }, { count, count })
    end
  end
  t.equal(whole > 100, true)
end)

t.test("a proxy is read through __len and __index", function()
  local function around(metatable)
    metatable.__index = { { 2, 1 }, { 2, 2 } }
    return level:distance(1, 1, 3, 1, { blocked = setmetatable({}, metatable) })
  end
  t.values("6", around { __len = function() return 2 end })
  t.raises("blocked[3] is nil", around, { __len = function() return 3 end })
  t.raises("needs __len", around, {})
  local understated = setmetatable({ { 1, 1 }, { 2, 2 } }, { __len = function() return 1 end })
  t.raises("does not count all its items", level.field, level, understated)
end)

t.test("a row's __index may fill its holes", function()
  local row = setmetatable({ 1, [3] = 1 }, { __index = function() return 0 end })
  t.equal(pathfind.new { row }:draw(), "#.#")
end)

t.test("rows may count from 0 where the origin is 0, and only there", function()
  local zero = { config = { movement = { origin = 0 } } }
  for _, rows in ipairs {
    { [0] = { [0] = 0, 1, 0 }, { [0] = 0, 0, 0 } },
    { { [0] = 0, 1, 0 }, { [0] = 0, 0, 0 } },
    { [0] = { 0, 1, 0 }, { 0, 0, 0 } },
    { [0] = "010", "000" },
  } do
    local made = assert(pathfind.new(rows, zero))
    t.values("3 2 1 4", made.width, made.height, made:get(1, 0), made:distance(0, 0, 2, 0))
    t.raises("unless the config sets origin = 0", pathfind.new, rows)
  end
  t.equal(pathfind.new({ { 0, 1 } }, zero):get(1, 0), 1)
  t.equal(pathfind.new({ [0] = { [0] = 7 } }, zero):get(0, 0), 7)
  t.raises("rows[2] counts from 1, but", pathfind.new, { { [0] = 0, 0 }, { 0, 0 } }, zero)
  t.raises("rows[0][1] is nil", pathfind.new, { [0] = { [0] = 0, [2] = 0 } }, zero)
end)

t.test("of several mistakes in a table, the same one is always named", function()
  for round = 1, 20 do
    local options, settings = {}, {}
    for i = 1, 9 do
      local name = ("k%d_%d"):format(i, round)
      options[name], settings[name] = true, true
    end
    t.raises("'k1_", level.route, level, 1, 1, 1, 1, options)
    t.raises("'k1_", level.agent, level, settings)
    t.raises("'k1_", pathfind.config, settings)
  end
end)

t.finish()
