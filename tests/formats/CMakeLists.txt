add_library(test_reading STATIC reading.c)
target_link_libraries(test_reading PUBLIC test_helpers pathfind_formats)

pathfind_suite(text test_reading)
pathfind_suite(loader test_reading)

if(PATHFIND_EDITORS)
  pathfind_suite(editors test_reading)
  pathfind_suite(ldtk test_reading)
  add_subdirectory(tiled)
endif()
