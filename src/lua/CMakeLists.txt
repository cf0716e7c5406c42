set(PATHFIND_LUA lua5.4 CACHE STRING "The pkg-config name of the Lua to build for, such as luajit")
set(PATHFIND_LUA_INCLUDE_DIR "" CACHE PATH "The folder of lua.h, in place of asking pkg-config")
set(PATHFIND_LUA_LIBRARY "" CACHE FILEPATH "On Windows, the import library of that Lua's DLL")

if(NOT PATHFIND_MODULE)
  return()
endif()

if(PATHFIND_LUA_INCLUDE_DIR)
  set(lua_headers ${PATHFIND_LUA_INCLUDE_DIR})
  set(lua_library ${PATHFIND_LUA_LIBRARY})
else()
  pkg_check_modules(LUA_HEADERS REQUIRED ${PATHFIND_LUA})
  set(lua_headers ${LUA_HEADERS_INCLUDE_DIRS})
  set(lua_library ${LUA_HEADERS_LINK_LIBRARIES})
endif()

# For a host that links the module in. It does not link Lua: the host has it.
pathfind_library(lua
  call.c config.c crowd.c crowd_npc.c handle.c level.c load.c load_cache.c load_rows.c module.c
  query.c route.c tables.c view.c)
if(PATHFIND_EDITORS)
  target_sources(pathfind_lua PRIVATE load_tiled.c)
endif()
pathfind_embed(pathfind_lua npc.lua ${PROJECT_SOURCE_DIR}/lua/pathfind/npc.lua)
target_include_directories(pathfind_lua SYSTEM PRIVATE ${lua_headers})
target_link_libraries(pathfind_lua PUBLIC pathfind_check)
target_compile_options(pathfind_lua PRIVATE $<$<PLATFORM_ID:Linux>:-fno-plt>)

if(APPLE)
  set(CMAKE_SHARED_MODULE_CREATE_C_FLAGS -shared) # Lua loads a bundle too, but zig cannot link one
endif()
add_library(pathfind_module MODULE $<TARGET_OBJECTS:pathfind_lua>)
target_link_libraries(pathfind_module PRIVATE pathfind_check)
# Elsewhere a module finds Lua in its host, but a DLL must name the DLL that has it.
if(WIN32)
  target_link_libraries(pathfind_module PRIVATE ${lua_library})
endif()
target_link_options(pathfind_module PRIVATE
  $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>
  # A closing state may run finalisers after it has unloaded its modules.
  $<$<PLATFORM_ID:Linux,FreeBSD>:LINKER:-z,nodelete>)
set_target_properties(pathfind_module PROPERTIES
  OUTPUT_NAME pathfind PREFIX "" LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
