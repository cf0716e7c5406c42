local maps = require "maps"
local measure = require "measure"
local report = require "report"
local yardstick = require "yardstick"

local function race(job, moves, count)
  return function(map)
    local queries = map:sample(count)
    local plain = job == "field" and measure.bfs_flood(map) or measure.bfs(map)
    local plain_seconds, expected = measure.time(queries, plain)
    local seconds, costs = yardstick.time_core(map:board(), moves, job, queries)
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
report.speedup("pf_field_move, 4 moves", "BFS flood", standard, race("field", 4, 40))
report.speedup("pf_field_move, 8 moves", "BFS flood", standard, race("field", 8, 40))
