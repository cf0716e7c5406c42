add_library(core_workout STATIC dice.c judge.c model.c workout.c)
target_link_libraries(core_workout PUBLIC test_helpers)

pathfind_suite(property core_workout)
