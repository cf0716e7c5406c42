/* Making a level's userdata. */
#ifndef PF_LUA_LEVEL_H
#define PF_LUA_LEVEL_H

#include "lua/handle.h"

/* Gives an empty handle the level, which it then owns. This raises no error. */
void pf_lua_fill_level(pf_lua_handle *handle, pf_lua_loaded loaded);

/* Gives the filled handle on top of the stack its `width` and `height`, and returns 1. */
int pf_lua_publish_level(const pf_lua_call *call);

#endif
