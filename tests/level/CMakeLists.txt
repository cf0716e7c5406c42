pathfind_suite(map pathfind_level)
pathfind_suite(geometry pathfind_level)

add_library(test_sketch STATIC sketch.c)
target_link_libraries(test_sketch PUBLIC test_helpers pathfind_level)

pathfind_suite(rules test_sketch)
pathfind_suite(editing test_sketch)
pathfind_suite(property test_sketch)
if(PATHFIND_EDITORS)
  pathfind_suite(editors test_sketch pathfind_formats)
  pathfind_suite(autodetect test_sketch pathfind_formats)
endif()
