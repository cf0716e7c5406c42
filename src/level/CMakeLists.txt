pathfind_library(level
  agents.c borders.c census.c create.c draw.c editing.c edits.c geometry.c autodetect.c names.c level.c map.c
  markers.c matcher.c palette.c placement.c portals.c rulebook.c stacks.c tile_markers.c tileset.c verdict.c
  view.c)
target_link_libraries(pathfind_level PUBLIC pathfind_config m)
