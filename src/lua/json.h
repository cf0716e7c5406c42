/* A Tiled map held in Lua tables, as the JSON that the Tiled reader takes. */
#ifndef PF_LUA_JSON_H
#define PF_LUA_JSON_H

#include <jansson.h>

#include "base/error.h"
#include "lua/compat.h"

typedef struct {
    lua_State *L;
    int table, gid_key; /* on the stack */
} pf_lua_map;

/* Takes all the Lua memory that copying the table at `table` will need. It pushes a value. */
pf_status pf_lua_prepare_copy(lua_State *L, int table, pf_lua_map *map);

/* Tables are read raw and Lua allocates nothing meanwhile, so no error can lose the tree. The
 * caller frees it, even after a failure. */
pf_status pf_lua_copy_to_json(pf_lua_map map, const pf_allocator *allocator, const char *file,
                              json_t **json, pf_error *error);

#endif
