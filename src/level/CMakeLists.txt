pathfind_library(level
  agents.c autodetect.c borders.c draw.c edits.c fences.c geometry.c level.c map.c markers.c
  matcher.c names.c openers.c pairs.c placement.c rules.c tags.c view.c)
target_link_libraries(pathfind_level PUBLIC pathfind_config)
