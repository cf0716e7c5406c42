add_library(core_helpers STATIC crowd_operations.c generator.c model.c oracle.c random_operations.c
            side_model.c sight_model.c sketch.c)
target_link_libraries(core_helpers PUBLIC test_helpers)

foreach(suite cache crowd crowd_property field line physics property route side_view sight wrap)
  pathfind_suite(${suite} core_helpers)
endforeach()

add_executable(core_golden golden.c)
target_include_directories(core_golden PRIVATE ..)
target_link_libraries(core_golden PRIVATE pathfind_core)
add_test(NAME core/golden COMMAND core_golden)
