pkg_check_modules(LUA_LIBRARY REQUIRED IMPORTED_TARGET GLOBAL ${PATHFIND_LUA})

add_executable(lua_host host.c)
target_link_libraries(lua_host PRIVATE PkgConfig::LUA_LIBRARY)

# A Lua suite, from NAME_test.lua in the calling folder. It runs in the project's root, and finds
# any further arguments in `arg`.
function(pathfind_lua_suite name)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  add_test(NAME ${folder}/${name}
           COMMAND lua_host ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.lua ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(paths ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests/lua ${PROJECT_SOURCE_DIR})
  list(TRANSFORM paths APPEND "/?.lua")
  list(JOIN paths "\\;" paths)
  set_tests_properties(${folder}/${name} PROPERTIES
    ENVIRONMENT "LUA_PATH=${paths};LUA_CPATH=${PROJECT_BINARY_DIR}/?.so")
endfunction()

pathfind_lua_suite(harness)

if(NOT PATHFIND_MODULE)
  return()
endif()

foreach(name annotations cache crowd desires levels lists memory misuse npc orders queries reentry
        platformer routes senses)
  pathfind_lua_suite(${name})
endforeach()
pathfind_lua_suite(allocation $<BOOL:${PATHFIND_EDITORS}>)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  pathfind_lua_suite(binary $<TARGET_FILE:pathfind_module>)
endif()

find_package(Threads REQUIRED)
pathfind_suite(threads pathfind_lua PkgConfig::LUA_LIBRARY Threads::Threads)

add_executable(example_host ${PROJECT_SOURCE_DIR}/examples/host.c)
target_link_libraries(example_host PRIVATE pathfind_lua PkgConfig::LUA_LIBRARY)

if(PATHFIND_EDITORS)
  pathfind_lua_suite(editors)
  pathfind_lua_suite(examples $<TARGET_FILE:lua_host> $<TARGET_FILE:example_host>)
endif()
