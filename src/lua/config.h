/* Configs from a script's tables. */
#ifndef PF_LUA_CONFIG_H
#define PF_LUA_CONFIG_H

#include "lua/arguments.h"

/* The config for a table of sections, or the defaults if its index is 0. A bad table raises an
 * error. The caller releases the config. */
pf_config *pf_lua_table_config(const pf_lua_call *call, pf_lua_value table);

#endif
