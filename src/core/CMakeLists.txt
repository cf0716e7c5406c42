pathfind_library(core
  board.c bound.c buckets.c cell_search.c census.c cost.c detour.c edit.c fan.c field.c field_flood.c
  field_walk.c flood.c goals.c grid.c indices.c jump_search.c jumps.c landmark_choice.c landmark_repair.c
  landmarks.c lattice.c layers.c line.c links.c moves.c overlay.c patch_search.c patches.c
  query.c queue.c regions.c route.c scratch.c search.c smooth.c grid/steps.c stops.c survey.c upkeep.c
  would_block.c)
target_link_libraries(pathfind_core PUBLIC pathfind_base)

# A fused multiply-add would round a cost differently on some CPUs.
target_compile_options(pathfind_core PRIVATE -ffp-contract=off)
