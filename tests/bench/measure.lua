-- Timing, and the askers and checks that several sections share. An asker is a function of a query.
local reference = require "reference"

local measure = {}

local TURNS = 4

-- Asks each query once. Gives the seconds that one took, and the answers.
function measure.time(queries, ask)
  local answers = table.move(queries, 1, #queries, 1, {})
  local started = os.clock()
  for i = 1, #queries do answers[i] = ask(queries[i]) end
  return (os.clock() - started) / #queries, answers
end

function measure.once(action, ...)
  local started = os.clock()
  action(...)
  return os.clock() - started
end

-- `agree(got, expected, query)` checks each of pathfind's answers by the reference's.
function measure.verify(queries, answers, expected, agree)
  for i, query in ipairs(queries) do
    if not agree(answers[i], expected[i], query) then
      error(("%d,%d to %d,%d"):format(table.unpack(query))
        .. (": pathfind gave %s, the reference %s"):format(answers[i], expected[i]))
    end
  end
end

-- The two take turns, so that a change in the machine's load falls on both. Gives how many times
-- faster `ours` is, and its seconds for a query.
function measure.race(queries, plain, ours, agree)
  collectgarbage()
  local plain_total, our_total, size = 0, 0, (#queries + TURNS - 1) // TURNS
  for first = 1, #queries, size do
    local batch = table.move(queries, first, first + size - 1, 1, {})
    local plain_seconds, expected = measure.time(batch, plain)
    local our_seconds, answers = measure.time(batch, ours)
    measure.verify(batch, answers, expected, agree or measure.equal)
    plain_total, our_total = plain_total + plain_seconds * #batch, our_total + our_seconds * #batch
  end
  return plain_total / our_total, our_total / #queries
end

-- A race the other way up: how many times longer `ours` takes.
function measure.overhead(...)
  local speedup, seconds = measure.race(...)
  return 1 / speedup, seconds
end

-- Checks

function measure.equal(got, expected) return got == expected end

function measure.no_costlier(got, expected) return got and got <= expected + 1e-3 end

-- Eight-way cost, by the scenario's own figure if there is one, or else within the bounds that the
-- four-way steps set.
function measure.octile(got, steps, query)
  if query.octile then return math.abs(got - query.octile) < 0.011 end
  return got <= steps and got >= steps / math.sqrt(2) - 1e-3
end

-- Askers

function measure.bfs(map)
  local grid, route = map:grid(), reference.route
  return function(q) return route(grid, q[1], q[2], q[3], q[4]) end
end

function measure.bfs_flood(map)
  local grid = map:grid()
  return function(q)
    reference.flood(grid, q[3], q[4])
    return reference.flooded(grid, q[1], q[2])
  end
end

-- A query's `extra` is its options.
function measure.route(mover)
  return function(q)
    local route = mover:route(q[1], q[2], q[3], q[4], q.extra)
    return route and route.cost
  end
end

-- A field floods only as far as it is read, so this reads it at 32 cells all over the map.
function measure.field(mover, map)
  local field, probes = mover:field {}, map:cells(32)
  return function(q)
    field:move { { q[3], q[4] } }
    for _, cell in ipairs(probes) do field:cost(cell[1], cell[2]) end
    return field:cost(q[1], q[2])
  end
end

return measure
