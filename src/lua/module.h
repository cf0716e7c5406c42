/* What the module keeps for one Lua state, and what one call of it carries about.
 *
 * Any Lua API call that allocates or reads a table may raise an error, or run a finaliser or a
 * metamethod that calls the module again. So each function reads all its arguments first, then
 * takes its object with pf_lua_self, and holds no C pointer across a later allocation. */
#ifndef PF_LUA_MODULE_H
#define PF_LUA_MODULE_H

#include "lua/cache.h"
#include "lua/compat.h"
#include "lua/object.h"
#include "lua/recent.h"

typedef enum {
    PF_LUA_LEVEL,
    PF_LUA_AGENT,
    PF_LUA_ROUTE,
    PF_LUA_FIELD,
    PF_LUA_CONFIG,
    PF_LUA_SCRATCH, /* C memory that one call needs while it builds Lua values */
    PF_LUA_KINDS,
} pf_lua_kind;

enum { PF_LUA_MAX_LISTS = 3 }; /* of cells, in one call */

/* Every function's first upvalue is the pf_lua_module, and its second is a table with these. */
#define PF_LUA_STORE lua_upvalueindex(2)
enum {
    PF_STORE_METATABLES = 1, /* by kind */
    PF_STORE_LISTS = PF_STORE_METATABLES + PF_LUA_KINDS,
    PF_STORE_SIZES = PF_STORE_LISTS + PF_LUA_MAX_LISTS, /* levels' metatables, by size; weak */
    PF_STORE_LENT,        /* the levels that pathfind.route uses, by cache entry; weak */
    PF_STORE_SPARE_LEVEL, /* an empty handle for the next of those */
    PF_STORE_NEXT_STEP,   /* the iterator of route:steps */
    PF_STORE_THREAD,
    PF_STORE_SLOTS = PF_STORE_THREAD,
};

typedef struct {
    pf_allocator allocator;
    lua_State *thread;       /* lives as long as the state, and is asked for its allocator */
    size_t held;             /* the C memory, which the collector cannot see */
    size_t held_after_cycle; /* the least since the collector last ended one for us */
    size_t debt;             /* what it has not been told of */
    bool grew;               /* whether memory was taken since the cache last measured a level */
    bool closed;
    uint64_t calls; /* tells a call that another ran inside it */
    const void *metatables[PF_LUA_KINDS];
    pf_lua_object root;
    pf_route route; /* every search's answer, until it is copied to Lua */
    pf_lua_cache cache;
    pf_lua_settings settings;
    pf_lua_recent recent;
} pf_lua_module;

typedef struct {
    lua_State *L;
    pf_lua_module *module;
    pf_lua_handle *self; /* at index 1, in a method */
    pf_cell origin;
    struct pf_lua_list *lists[PF_LUA_MAX_LISTS];
    int list_count;
} pf_lua_call;

/* Raises an error that gives the script's file and line. `pattern` is lua_pushfstring's. */
_Noreturn void pf_lua_raise(lua_State *L, const char *pattern, ...);
_Noreturn void pf_lua_raise_no_memory(lua_State *L);

/* Raises an error if any argument after the first `most` is not nil. */
void pf_lua_refuse_extra_arguments(lua_State *L, int most);

static inline pf_lua_call pf_lua_begin(lua_State *L, int most) {
    if (lua_gettop(L) > most) pf_lua_refuse_extra_arguments(L, most);
    pf_lua_module *module = lua_touserdata(L, lua_upvalueindex(1));
    if (module->closed) pf_lua_raise(L, "the Lua state is closing");
    module->calls++;
    return (pf_lua_call){.L = L, .module = module};
}

/* Each file's share of the API. */
extern const luaL_Reg pf_lua_config_functions[], pf_lua_load_functions[];
extern const luaL_Reg pf_lua_file_route_functions[];
extern const luaL_Reg pf_lua_level_methods[], pf_lua_edit_methods[], pf_lua_report_methods[];
extern const luaL_Reg pf_lua_query_methods[], pf_lua_field_makers[], pf_lua_field_methods[];
extern const luaL_Reg pf_lua_route_methods[], pf_lua_route_metamethods[];
extern const luaL_Reg pf_lua_handle_metamethods[], pf_lua_closing_methods[];

#endif
