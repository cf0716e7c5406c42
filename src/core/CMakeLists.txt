pathfind_library(core
  grid.c
  crowd/cell_map.c crowd/cells.c crowd/crowd.c crowd/goals.c crowd/joint_search.c crowd/moves.c crowd/orders.c
  crowd/pibt.c crowd/update.c
  grid/data.c grid/fences.c grid/links.c grid/obstacles.c grid/steps.c grid/topology.c
  grid/flight.c grid/flight_bits.c grid/footing.c grid/jumps.c route/arcs.c flood/air.c flood/sparse.c
  sight/fov.c sight/line.c
  route/route.c route/smooth.c route/straighten.c
  flood/blocks.c flood/descent.c flood/distance_map.c flood/field.c flood/goal_costs.c
  flood/nodes.c flood/regions.c flood/repair.c flood/tables.c
  flood/kernels_avx2.c flood/kernels_avx512.c flood/kernels_baseline.c flood/kernels_wide.c
  search/bitboard.c search/block_landmarks.c search/block_search.c search/caches.c
  search/cell_landmarks.c search/dispatch.c search/hadlock.c search/heuristic.c search/jump_graph.c
  search/jump_search.c search/landmark_choice.c search/lazy_search.c search/routes.c)
target_link_libraries(pathfind_core PUBLIC pathfind_base)
