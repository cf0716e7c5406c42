# What `cmake --install` puts where.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Such as 5.4, from the header that the module is compiled with.
function(pathfind_lua_version result)
  get_target_property(folders pathfind_lua INCLUDE_DIRECTORIES)
  find_file(pathfind_lua_h lua.h HINTS ${folders} REQUIRED NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  file(READ ${pathfind_lua_h} text)
  if(NOT text MATCHES "LUA_VERSION_(NUM[ \t]+50|MINOR_N[ \t]+)([0-9])")
    message(FATAL_ERROR "${pathfind_lua_h} is not of Lua 5.1 or later")
  endif()
  set(${result} 5.${CMAKE_MATCH_2} PARENT_SCOPE)
endfunction()

function(pathfind_install_library name file export requires)
  install(TARGETS pathfind_public_${name} EXPORT ${export}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

  # Paths start from the .pc file, so they hold for any --prefix.
  set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH to_headers ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN requires " " requires)
  list(TRANSFORM PATHFIND_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE system_libraries)
  list(JOIN system_libraries " " system_libraries)
  configure_file(cmake/pathfind.pc.in ${file}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${file}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(PATHFIND_MODULE)
  pathfind_lua_version(version)
  set(PATHFIND_INSTALL_MODULEDIR "" CACHE STRING "Where the module goes (lib/lua/VERSION)")
  set(PATHFIND_INSTALL_LUADIR "" CACHE STRING "Where its annotations go (share/lua/VERSION)")
  if(NOT PATHFIND_INSTALL_MODULEDIR)
    set(PATHFIND_INSTALL_MODULEDIR lib/lua/${version})
  endif()
  if(NOT PATHFIND_INSTALL_LUADIR)
    set(PATHFIND_INSTALL_LUADIR share/lua/${version})
  endif()
  install(TARGETS pathfind_module DESTINATION ${PATHFIND_INSTALL_MODULEDIR})
  install(DIRECTORY lua/pathfind DESTINATION ${PATHFIND_INSTALL_LUADIR})
endif()

if(PATHFIND_TOOL)
  install(TARGETS pathfind_tool)
  install(FILES docs/pathfind.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES src/cli/pathfind.bash RENAME pathfind
          DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)
endif()

if(PATHFIND_INSTALL_C)
  pathfind_install_library(core pathfind-core pathfind-core "")
  pathfind_install_library(pathfind pathfind pathfind "${PATHFIND_REQUIRES}")
  if(PATHFIND_MODULE)
    pathfind_install_library(lua pathfind-lua pathfind pathfind)
  endif()

  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/pathfind)
  configure_file(cmake/pathfind-config.cmake.in pathfind-config.cmake @ONLY)
  write_basic_package_version_file(pathfind-config-version.cmake COMPATIBILITY SameMinorVersion)
  foreach(export pathfind pathfind-core)
    install(EXPORT ${export} NAMESPACE pathfind:: FILE ${export}-targets.cmake
            DESTINATION ${package})
  endforeach()
  install(FILES ${PROJECT_BINARY_DIR}/pathfind-config.cmake
          ${PROJECT_BINARY_DIR}/pathfind-config-version.cmake DESTINATION ${package})
endif()
