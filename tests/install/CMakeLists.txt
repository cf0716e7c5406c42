# The suites build it as users do. This target tells the linter how.
add_executable(install_route game/route.c)
target_link_libraries(install_route PRIVATE pathfind::pathfind)

# They describe the default build, and most make builds of their own: once is enough.
if(PATHFIND_SANITIZE OR NOT PATHFIND_LUA STREQUAL lua5.4
   OR NOT (PATHFIND_MODULE AND PATHFIND_TOOL AND PATHFIND_INSTALL_C))
  return()
endif()

pathfind_lua_suite(package ${PROJECT_BINARY_DIR} ${PROJECT_VERSION})
pathfind_lua_suite(lean)
pathfind_lua_suite(rock)
pathfind_lua_suite(source ${CMAKE_C_COMPILER})
pathfind_lua_suite(vendored)
