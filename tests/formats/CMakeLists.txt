add_library(test_reading STATIC reading.c)
target_link_libraries(test_reading PUBLIC test_helpers pathfind_formats)

pathfind_suite(text test_reading)
pathfind_suite(loader test_reading)

if(PATHFIND_EDITORS)
  pathfind_suite(editors test_reading)
  pathfind_suite(ldtk test_reading)
  add_subdirectory(tiled)
endif()

add_executable(example_engine ${PROJECT_SOURCE_DIR}/examples/engine.c)
target_link_libraries(example_engine PRIVATE pathfind_formats)
add_test(NAME formats/example COMMAND example_engine WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(formats/example PROPERTIES
  PASS_REGULAR_EXPRESSION "^4 steps for 8: 0,0 0,1 2,1 2,0\n9 steps for 9: 1,1 .* 8,3\n$")
