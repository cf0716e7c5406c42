rockspec_format = "3.0"
package = "pathfind"
version = "scm-1"

-- `luarocks make` builds the folder it is run in. docs/install.md shows how to name a repository.
source = { url = "git+file:///usr/local/src/pathfind" }

description = {
  summary = "Tile-map pathfinding for Lua games",
  detailed = [[
    Cheapest routes, fields and ranges on text, CSV, Tiled and LDtk levels, and a tool that checks
    levels in batches. It needs CMake, pkg-config, inih, expat, jansson, zlib, zstd, PCRE2
    and libpng.
  ]],
  license = "MIT",
}

dependencies = { "lua >= 5.1, ~= 5.2, < 5.6" }

build = {
  type = "cmake",
  variables = {
    CMAKE_INSTALL_PREFIX = "$(PREFIX)",
    PATHFIND_LUA_INCLUDE_DIR = "$(LUA_INCDIR)",
    PATHFIND_INSTALL_MODULEDIR = "$(LIBDIR)",
    PATHFIND_INSTALL_LUADIR = "$(LUADIR)",
    PATHFIND_INSTALL_C = "OFF",
  },
  copy_directories = { "docs" },
}
