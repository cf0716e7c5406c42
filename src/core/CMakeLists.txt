pathfind_library(core
  grid.c
  grid/data.c grid/links.c grid/steps.c grid/topology.c
  sight/line.c
  route/route.c route/smooth.c
  flood/distance_map.c flood/field.c flood/flood.c flood/overlay.c flood/regions.c
  search/astar.c search/bitboard.c search/caches.c search/dispatch.c search/hadlock.c
  search/heuristic.c search/jump_graph.c search/jump_search.c search/landmarks.c search/routes.c)
target_link_libraries(pathfind_core PUBLIC pathfind_base)
