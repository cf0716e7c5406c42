pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(test_helpers STATIC helpers/failing_allocator.c)
target_include_directories(test_helpers PUBLIC .)
target_link_libraries(test_helpers PUBLIC pathfind_core PkgConfig::CMOCKA)

# A cmocka suite, from NAME_test.c in the calling folder. It runs in the project's root.
function(pathfind_suite name)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  add_executable(${folder}_${name}_test ${name}_test.c)
  target_link_libraries(${folder}_${name}_test PRIVATE test_helpers ${ARGN})
  add_test(NAME ${folder}/${name} COMMAND ${folder}_${name}_test
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

add_subdirectory(lua) # first, for pathfind_lua_suite
add_subdirectory(base)
add_subdirectory(core)
add_subdirectory(config)
add_subdirectory(level)
add_subdirectory(formats)
add_subdirectory(cli)
add_subdirectory(check)
add_subdirectory(fuzz)
add_subdirectory(install)
add_subdirectory(bench)
