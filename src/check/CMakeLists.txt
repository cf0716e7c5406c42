pathfind_library(check
  # Searching one level.
  agenda.c cell_list.c corners.c dead_ends.c dig.c exit_lists.c explorer.c graph.c layout.c locks.c
  loops.c puzzle.c regions.c repair.c solution.c tours.c walks.c waypoints.c
  # Findings.
  exit_rules.c judge.c link_rules.c puzzle_rules.c report.c spawn_rules.c validate.c
  # Linked levels and batches.
  arrivals.c batch.c config_notes.c crew.c dossier.c links.c site.c spread.c survey.c world.c)
target_link_libraries(pathfind_check PUBLIC pathfind_formats)
