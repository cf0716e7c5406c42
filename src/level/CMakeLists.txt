pathfind_library(level census.c geometry.c map.c stacks.c tileset.c)
target_link_libraries(pathfind_level PUBLIC pathfind_config m)
