/* Opening and closing the module: its state, its metatables and its table of functions. */
#include "lua/module.h"

#include "base/os.h"
#include "lua/config.h"
#include "lua/crowd.h"
#include "lua/route.h"
#include "lua/tables.h"
#include "pathfind_lua.h"

/* The stack while the module is opened. */
enum { REGISTRY_KEY = 1, MODULE, STORE };

static const struct {
    const luaL_Reg *metamethods;
    const luaL_Reg *methods[6]; /* NULL ends them */
} classes[PF_LUA_KINDS] = {
    [PF_LUA_LEVEL] = {pf_lua_handle_metamethods,
                      {pf_lua_query_methods, pf_lua_sight_methods, pf_lua_level_methods,
                       pf_lua_load_methods, pf_lua_handle_methods}},
    [PF_LUA_AGENT] = {pf_lua_handle_metamethods, {pf_lua_query_methods, pf_lua_sight_methods}},
    [PF_LUA_ROUTE] = {pf_lua_route_metamethods, {pf_lua_route_methods}},
    [PF_LUA_FIELD] = {pf_lua_handle_metamethods, {pf_lua_field_methods, pf_lua_handle_methods}},
    [PF_LUA_VIEW] = {pf_lua_handle_metamethods, {pf_lua_view_methods, pf_lua_handle_methods}},
    [PF_LUA_CROWD] = {pf_lua_handle_metamethods, {pf_lua_crowd_methods, pf_lua_handle_methods}},
    [PF_LUA_CONFIG] = {pf_lua_handle_metamethods, {NULL}},
    [PF_LUA_SCRATCH] = {pf_lua_handle_metamethods, {NULL}},
};

static int close_module(lua_State *L) {
    pf_lua_module *module = lua_touserdata(L, 1);
    if (pf_lua_is_interruption(L)) return 0; /* that call may be ours: better a leak than a crash */
    pf_lua_destroy_objects(module);
    pf_lua_cache_forget(&module->cache, NULL);
    pf_lua_free_configs(module);
    pf_route_free(&module->route);
    module->closed = true;
    return 0;
}

static pf_lua_module *push_module(lua_State *L) {
    pf_lua_module *module = lua_newuserdata(L, sizeof *module);
    const pf_allocator allocator = {pf_lua_allocate, module};
    *module = (pf_lua_module){.allocator = allocator, .settings_text.allocator = allocator};
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, close_module);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    return module;
}

/* The function gets the module and the store as upvalues, and then `extra` values off the stack. */
static void push_function(lua_State *L, lua_CFunction function, int extra) {
    lua_pushvalue(L, MODULE);
    lua_insert(L, -extra - 1);
    lua_pushvalue(L, STORE);
    lua_insert(L, -extra - 1);
    lua_pushcclosure(L, function, 2 + extra);
}

static void add_functions(lua_State *L, const luaL_Reg *functions) {
    for (; functions->name; functions++) {
        push_function(L, functions->func, 0);
        lua_setfield(L, -2, functions->name);
    }
}

static void store_metatable(lua_State *L, pf_lua_module *module, pf_lua_kind kind) {
    lua_newtable(L);
    add_functions(L, classes[kind].metamethods);
    lua_pushfstring(L, "pathfind.%s", pf_lua_kind_name(kind));
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__name");
    lua_setfield(L, -2, "__metatable");
    lua_newtable(L);
    for (const luaL_Reg *const *methods = classes[kind].methods; *methods; methods++)
        add_functions(L, *methods);
    if (kind == PF_LUA_ROUTE) {
        pf_lua_add_route_fields(L);
        push_function(L, pf_lua_index_route, 1);
    }
    lua_setfield(L, -2, "__index");
    module->metatables[kind] = lua_topointer(L, -1);
    lua_rawseti(L, STORE, PF_STORE_METATABLES + kind);
}

static void store_weak_table(lua_State *L, int slot) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_rawseti(L, STORE, slot);
}

/* While a string is alive, pushing it again makes no garbage. */
static void store_string(lua_State *L, const char *string) {
    lua_pushboolean(L, true);
    lua_setfield(L, STORE, string);
}

static void store_strings(lua_State *L) {
    lua_pushliteral(L, "x");
    lua_rawseti(L, STORE, PF_STORE_X);
    lua_pushliteral(L, "y");
    lua_rawseti(L, STORE, PF_STORE_Y);
    for (pf_status status = PF_OK; status <= PF_NO_MEMORY; status++)
        store_string(L, pf_status_name(status));
    for (int i = 0; i < PF_OPTION_COUNT; i++) store_string(L, pf_lua_option_names[i]);
}

static void push_store(lua_State *L, pf_lua_module *module) {
    lua_createtable(L, PF_STORE_SLOTS, 0);
    for (pf_lua_kind kind = PF_LUA_LEVEL; kind < PF_LUA_KINDS; kind++)
        store_metatable(L, module, kind);
    for (int slot = PF_STORE_CELL_BUFFERS; slot <= PF_STORE_SLOTS; slot++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, STORE, slot);
    }
    store_weak_table(L, PF_STORE_SIZED_METATABLES);
    store_weak_table(L, PF_STORE_SHARED_LEVELS);
    push_function(L, pf_lua_next_step, 0);
    lua_rawseti(L, STORE, PF_STORE_STEP_ITERATOR);
    module->thread = lua_newthread(L);
    lua_rawseti(L, STORE, PF_STORE_THREAD);
    store_strings(L);
}

/* Pushes the table that pathfind.npc is built on. */
static void push_crowd_functions(lua_State *L) {
    for (int slot = 0; slot < PF_NPC_STRINGS; slot++) {
        lua_pushstring(L, pf_lua_npc_strings[slot]);
        lua_rawseti(L, STORE, PF_STORE_NPC + slot);
    }
    lua_newtable(L);
    add_functions(L, pf_lua_npc_metamethods);
    lua_rawseti(L, STORE, PF_STORE_NPC + PF_NPC_METATABLE);

    lua_newtable(L);
    add_functions(L, pf_lua_crowd_functions);
    lua_newtable(L);
    add_functions(L, pf_lua_npc_methods);
    lua_pushvalue(L, -1);
    lua_rawseti(L, STORE, PF_STORE_NPC + PF_NPC_METHODS);
    lua_setfield(L, -2, "Npc");
}

/* `require` looks in pathfind.so for this name, so pathfind.npc may be the first to be required. */
int luaopen_pathfind_npc(lua_State *L) {
    static const unsigned char source[] = {
#include "npc.lua.inc"
    };
    if (luaL_loadbuffer(L, (const char *)source, sizeof source, "@pathfind/npc.lua") != 0)
        return lua_error(L);
    lua_call(L, 0, 1);
    return 1;
}

/* A host that links the module in has no such file, and need register only luaopen_pathfind. */
static void preload_npc(lua_State *L) {
    const int top = lua_gettop(L);
    if (lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED") == LUA_TTABLE &&
        lua_getfield(L, -1, "package") == LUA_TTABLE &&
        lua_getfield(L, -1, "preload") == LUA_TTABLE &&
        lua_getfield(L, -1, "pathfind.npc") == LUA_TNIL) {
        lua_pushcfunction(L, luaopen_pathfind_npc);
        lua_setfield(L, -3, "pathfind.npc");
    }
    lua_settop(L, top);
}

/* The registry keeps the module until the state closes, so there is one cache however often it is
 * required. */
int luaopen_pathfind(lua_State *L) {
    lua_settop(L, 0);
    lua_pushfstring(L, "pathfind %p", (const void *)classes);
    lua_pushvalue(L, REGISTRY_KEY);
    lua_rawget(L, LUA_REGISTRYINDEX);
    if (!lua_isnil(L, -1)) return 1;
    lua_pop(L, 1);

    preload_npc(L);
    pf_os_stay_loaded(); /* a closing state may run finalisers after it has unloaded its modules */
    push_store(L, push_module(L));
    lua_newtable(L);
    add_functions(L, pf_lua_load_functions);
    lua_pushliteral(L, PF_VERSION);
    lua_setfield(L, -2, "version");
    push_crowd_functions(L);
    lua_setfield(L, -2, "_crowds");
    lua_pushvalue(L, REGISTRY_KEY);
    lua_pushvalue(L, -2);
    lua_rawset(L, LUA_REGISTRYINDEX);
    return 1;
}
