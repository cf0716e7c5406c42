if(NOT PATHFIND_TOOL)
  return()
endif()

foreach(suite baseline causes commands files folders games info init manual names platformer reports usage watch
    worlds)
  pathfind_lua_suite(${suite} $<TARGET_FILE:pathfind_tool>)
endforeach()

# A sanitizer reserves far more address space than the cap allows.
if(NOT PATHFIND_SANITIZE)
  pathfind_lua_suite(limits $<TARGET_FILE:pathfind_tool>)
endif()

pathfind_suite(progress pathfind_core)

pathfind_suite(picture PkgConfig::PNG)
target_compile_definitions(cli_picture_test PRIVATE
  TOOL="$<TARGET_FILE:pathfind_tool>" SCRATCH="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(cli_picture_test pathfind_tool)
