/* The two kinds of table that pathfind.new takes. Each function makes a level from the call's first
 * argument, and may raise an error, so `level` must point into a handle. */
#ifndef PF_LUA_LOAD_TABLE_H
#define PF_LUA_LOAD_TABLE_H

#include "lua/call.h"

/* `name` stands for the table in errors. */
pf_status pf_lua_level_from_rows(const pf_lua_call *call, const char *name, pf_config *config,
                                 pf_level **level, pf_error *error);

/* For Tiled's Lua export, or a map loaded by STI. Tilesets are found from `name`, and may be
 * missing unless it `is_path`. Only a build with PATHFIND_EDITORS has this. */
pf_status pf_lua_level_from_tiled(lua_State *L, pf_loader *loader, const char *name, bool is_path,
                                  pf_config *config, pf_level **level, pf_error *error);

#endif
