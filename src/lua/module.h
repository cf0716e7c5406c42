/* What the module keeps for one Lua state.
 *
 * One rule shapes the whole binding. Any Lua API call that allocates or reads a table may raise an
 * error, or run a finaliser or a metamethod that calls the module again. So C memory belongs to a
 * userdata from the start, and a function reads all its arguments before it takes a C pointer. */
#ifndef PF_LUA_MODULE_H
#define PF_LUA_MODULE_H

#include "base/text.h"
#include "lua/compat.h"
#include "lua/load_cache.h"

/* The kinds of userdata. */
typedef enum {
    PF_LUA_LEVEL,
    PF_LUA_AGENT,
    PF_LUA_ROUTE,
    PF_LUA_FIELD,
    PF_LUA_VIEW,
    PF_LUA_CROWD,
    PF_LUA_CONFIG,
    PF_LUA_SCRATCH, /* C memory that one call needs while it builds Lua values */
    PF_LUA_KINDS,
} pf_lua_kind;

enum {
    PF_LUA_MAX_LISTS = 4, /* of cells or costs, in one call */
    PF_LUA_RECENT_CONFIGS = 8,
    PF_LUA_NPC_SLOTS = 15,
};

/* Every function's first upvalue is the pf_lua_module. Its second is a table with these slots. */
#define PF_LUA_STORE lua_upvalueindex(2)
enum {
    PF_STORE_METATABLES = 1, /* one for each kind */
    PF_STORE_CELL_BUFFERS = PF_STORE_METATABLES + PF_LUA_KINDS,
    PF_STORE_SIZED_METATABLES = PF_STORE_CELL_BUFFERS + PF_LUA_MAX_LISTS, /* weak */
    PF_STORE_SHARED_LEVELS, /* those of pathfind.route; weak */
    PF_STORE_STEP_ITERATOR,
    PF_STORE_X, /* the string "x" */
    PF_STORE_Y,
    PF_STORE_NPC, /* see crowd.h */
    PF_STORE_THREAD = PF_STORE_NPC + PF_LUA_NPC_SLOTS,
    PF_STORE_SLOTS = PF_STORE_THREAD,
};

/* A config that was made from a table, and that table's settings as text. */
typedef struct {
    char *text;
    pf_config *config;
} pf_lua_recent_config;

typedef struct {
    bool closed;
    bool grew;      /* whether memory was taken since the cache last measured a level */
    uint64_t calls; /* tells a call that another ran inside it */
    const void *metatables[PF_LUA_KINDS];
    struct pf_lua_object *objects; /* those with no parent */
    pf_route route;                /* every search's result, until it is copied to Lua */

    pf_allocator allocator;
    lua_State *thread;        /* lives as long as the state, and is asked for its allocator */
    size_t bytes;             /* of C memory, which the collector cannot see */
    size_t bytes_after_cycle; /* the least since a step of ours last ended a cycle */
    size_t debt;              /* the bytes that the collector has not yet been told of */

    pf_text settings_text; /* these three are config.c's */
    pf_setting *settings;
    pf_lua_recent_config recent_configs[PF_LUA_RECENT_CONFIGS]; /* the latest first */

    pf_lua_cache cache;
} pf_lua_module;

/* Each file's part of the API. */
extern const luaL_Reg pf_lua_load_functions[], pf_lua_load_methods[];
extern const luaL_Reg pf_lua_level_methods[];
extern const luaL_Reg pf_lua_query_methods[], pf_lua_field_methods[];
extern const luaL_Reg pf_lua_sight_methods[], pf_lua_view_methods[];
extern const luaL_Reg pf_lua_route_methods[], pf_lua_route_metamethods[];
extern const luaL_Reg pf_lua_crowd_functions[], pf_lua_crowd_methods[];
extern const luaL_Reg pf_lua_npc_methods[], pf_lua_npc_metamethods[];
extern const luaL_Reg pf_lua_handle_methods[], pf_lua_handle_metamethods[];

#endif
