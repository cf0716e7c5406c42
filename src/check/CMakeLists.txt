pathfind_library(check
  batch.c batch_files.c crossings.c joined_grid.c link_rules.c opened_walls.c reach_rules.c
  report.c rules.c side_rules.c world.c world_causes.c world_keys.c world_search.c
  solver/costs.c solver/door_to_door.c solver/frontier.c solver/graph.c solver/jumps.c solver/keys.c solver/puzzle.c
  solver/reachability.c solver/regions.c solver/repair.c solver/side_repair.c solver/solution.c
  solver/waypoints.c)
target_link_libraries(pathfind_check PUBLIC pathfind_formats)
