local maps = require "maps"
local measure = require "measure"
local report = require "report"
local reference = require "reference"

local function race(job, moves, count)
  return function(map)
    local queries = map:sample(count)
    local plain_seconds, expected = measure.time(queries, measure.bfs(map))
    local seconds, costs = reference.time_core(map:grid(), moves, job, queries)
    measure.verify(queries, costs, expected, moves == 8 and measure.octile or measure.equal)
    return plain_seconds / seconds, seconds
  end
end

local standard = maps.standard()

report.heading "The C API"
report.speedup("pf_find_route, 4 moves", "BFS", standard, race("route", 4, 400))
report.speedup("pf_find_route, 8 moves", "BFS", standard, race("route", 8, 400))
report.speedup("pf_find_route, 4 moves, 40x30", "BFS", maps.small(), race("route", 4, 2000))
report.speedup("pf_distance, 4 moves", "BFS", standard, race("distance", 4, 400))
-- A field floods only as far as it is read, so its rival is the BFS that stops there too.
report.speedup("pf_field_move and one cost, 4 moves", "BFS", standard, race("field", 4, 100))
report.speedup("pf_field_move and one cost, 8 moves", "BFS", standard, race("field", 8, 100))
