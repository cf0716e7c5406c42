pathfind_library(check solution.c validate.c
  # A level as one agent meets it, and what the searches share.
  puzzle/agenda.c puzzle/cell_list.c puzzle/graph.c puzzle/layout.c puzzle/locks.c
  puzzle/puzzle.c
  # What can be reached, and where a player can get stuck.
  reach/dead_ends.c reach/exit_lists.c reach/explorer.c reach/region_graph.c reach/region_loops.c
  # The cheapest walk to each exit, fetching keys on the way.
  cost/tours.c cost/walks.c cost/waypoint_graph.c
  # The cells to open for an exit that cannot be reached.
  repair/dig.c repair/repair.c
  # From those answers to findings.
  rules/exits.c rules/judge.c rules/keys_and_traps.c rules/links.c rules/reporter.c rules/spawns.c
  # Levels whose exits lead to each other.
  world/arrivals.c world/site.c world/spread.c world/world.c
  # Many files, on several threads.
  batch/batch.c batch/config_notes.c batch/file_record.c batch/link_targets.c batch/pool.c
  batch/survey.c)
target_link_libraries(pathfind_check PUBLIC pathfind_formats)
