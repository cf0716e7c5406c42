-- Goals with costs, zones of control and wrapping, each against the same query without them.
local maps = require "maps"
local measure = require "measure"
local report = require "report"

local GOALS, SPREAD, LIMIT = 8, 20, 1.5

local all = table.move(maps.mixed { 128, 512 }, 1, 4, #maps.standard() + 1,
  { table.unpack(maps.standard()) })

-- ---- Goals with costs ----

-- Each query gets goals, and options whose costs are multiples of `grain`.
local function with_goals(map, count, grain)
  return map:sample(count, function(q)
    local costs = {}
    for i = 1, GOALS do costs[i] = -math.random(0, SPREAD // grain) * grain end
    return { { q[3], q[4] }, costs = costs, table.unpack(map:cells(GOALS - 1)) }
  end)
end

local function is_near(got, expected) return math.abs(got - expected) <= SPREAD + 1e-3 end

local function weighted_field(moves, grain)
  return function(map)
    local probes = map:cells(32)
    local function asker(weighted)
      local field = map:warm { moves = moves }:field {}
      return function(q)
        field:move(q.extra, weighted and q.extra.costs or nil)
        for _, cell in ipairs(probes) do field:cost(cell[1], cell[2]) end
        return field:cost(q[1], q[2])
      end
    end
    return measure.overhead(with_goals(map, 24, grain), asker(false), asker(true), is_near)
  end
end

local function weighted_nearest(moves, grain)
  return function(map)
    local plain, weighted, options = map:warm { moves = moves }, map:warm { moves = moves }, {}
    return measure.overhead(with_goals(map, 200, grain),
      function(q) return plain:nearest(q[1], q[2], q.extra).cost end,
      function(q)
        options.costs = q.extra.costs
        return weighted:nearest(q[1], q[2], q.extra, options).cost
      end, is_near)
  end
end

-- ---- Zones of control ----

local function ranges(level, options)
  return function(q)
    local range <close> = level:range(q[1], q[2], 12, options and q.extra)
    local count = 0
    for _ in range:cells() do count = count + 1 end
    return count
  end
end

local function zones(map)
  local level = map:warm()
  local queries = map:sample(400, function(q)
    local stop = {}
    for i = 1, 12 do stop[i] = { q[1] + math.random(-8, 8), q[2] + math.random(-8, 8) } end
    return { stop = stop }
  end)
  return measure.overhead(queries, ranges(level), ranges(level, true), measure.no_costlier)
end

-- ---- Wrapping ----

local function wrapped(moves, wrap, count, asker, agree)
  return function(map)
    local function ask(edges) return asker(map:warm { moves = moves, wrap = edges }, map) end
    return measure.overhead(map:sample(count), ask "none", ask(wrap), agree or measure.no_costlier)
  end
end

local function row(name, list, how) report.cost(name, "x without", list, how, LIMIT) end

report.heading "Desires and wrapping"
for _, moves in ipairs { 4, 8 } do
  row(("field, whole costs, %d moves"):format(moves), all, weighted_field(moves, 1))
  row(("field, costs in tenths, %d moves"):format(moves), all, weighted_field(moves, 0.1))
  row(("nearest, costs in tenths, %d moves"):format(moves), all, weighted_nearest(moves, 0.1))
end
row("range of 12 with stop", all, zones)

local terrain = { table.unpack(all, #all - 3) }
for _, moves in ipairs { 4, 8 } do
  row(("wrap = xy, route on floor, %d moves"):format(moves), maps.standard(),
    wrapped(moves, "xy", 400, measure.route))
  row(("wrap = xy, route on terrain, %d moves"):format(moves), terrain,
    wrapped(moves, "xy", 400, measure.route))
end
row("wrap = x, route on hexagons", all, wrapped(6, "x", 400, measure.route))
row("wrap = xy, field, 8 moves", all, wrapped(8, "xy", 24, measure.field))
row("wrap = xy, range of 12", all, wrapped(4, "xy", 400, function(level) return ranges(level) end,
  function(got, expected) return got >= expected end))
