add_library(test_reading STATIC reading.c)
target_link_libraries(test_reading PUBLIC test_helpers pathfind_formats)

pathfind_suite(text test_reading)
if(PATHFIND_EDITORS)
  add_subdirectory(tiled)
endif()
