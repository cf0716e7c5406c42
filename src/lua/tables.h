/* Levels that a script holds as tables. */
#ifndef PF_LUA_TABLES_H
#define PF_LUA_TABLES_H

#include "lua/module.h"

/* Each sets the request's builder and content for the table at index 1, using the stack for
 * memory. A value of the wrong type raises an error. */

pf_status pf_lua_request_rows(const pf_lua_call *call, pf_lua_request *request, pf_error *error);

/* For Tiled's Lua export, or a map loaded by STI. */
pf_status pf_lua_request_tiled(const pf_lua_call *call, pf_lua_request *request, pf_error *error);

#endif
