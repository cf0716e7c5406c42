set(PATHFIND_LUA lua5.4 CACHE STRING "The pkg-config name of the Lua to build for, such as luajit")
set(PATHFIND_LUA_INCLUDE_DIR "" CACHE PATH "The folder of lua.h, in place of asking pkg-config")
