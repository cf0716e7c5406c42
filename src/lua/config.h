/* Configs, and agents' settings, from a script's tables. A bad table raises an error. What these
 * give belongs to the module, and lasts until Lua next allocates or reads a table. */
#ifndef PF_LUA_CONFIG_H
#define PF_LUA_CONFIG_H

#include "lua/call.h"

/* The config for a table of sections, or the defaults if its index is 0. */
pf_config *pf_lua_check_config_table(const pf_lua_call *call, pf_lua_value table);

/* The settings in an argument that is the table of one section. There are none if it is 0. */
const pf_setting *pf_lua_check_settings(const pf_lua_call *call, int argument, size_t *count);

/* Frees the module's recent configs and its buffers. */
void pf_lua_free_configs(pf_lua_module *module);

#endif
