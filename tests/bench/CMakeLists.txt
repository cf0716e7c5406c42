pkg_check_modules(BENCH_LUA ${PATHFIND_LUA}>=5.4)
if(NOT (BENCH_LUA_FOUND AND PATHFIND_MODULE AND PATHFIND_TOOL AND PATHFIND_EDITORS))
  return()
endif()

pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
add_library(reference MODULE reference/bfs.c reference/core.c reference/files.c reference/module.c)
target_include_directories(reference SYSTEM PRIVATE ${BENCH_LUA_INCLUDE_DIRS})
target_link_libraries(reference PRIVATE pathfind_core PkgConfig::EXPAT)
set_target_properties(reference PROPERTIES PREFIX "")

pkg_check_modules(TCOD IMPORTED_TARGET libtcod)
if(TCOD_FOUND)
  target_sources(reference PRIVATE reference/tcod.c)
  target_link_libraries(reference PRIVATE PkgConfig::TCOD)
  target_compile_definitions(reference PRIVATE HAVE_TCOD)
  # Unloading libtcod strands memory that its libraries took at start, which LeakSanitizer reports.
  target_link_options(reference PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)
endif()

add_executable(stopwatch stopwatch.c)

add_custom_target(bench DEPENDS lua_host pathfind_module pathfind_tool stopwatch reference)
add_test(NAME bench/smoke
         COMMAND lua_host ${CMAKE_CURRENT_SOURCE_DIR}/main.lua ${PROJECT_BINARY_DIR} --smoke)
