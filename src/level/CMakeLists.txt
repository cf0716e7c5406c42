pathfind_library(level geometry.c)
target_link_libraries(pathfind_level PUBLIC pathfind_config m)
