#include "lua/module.h"

#include "lua/handle.h"
#include "lua/options.h"
#include "lua/route.h"
#include "pathfind_lua.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

/* The stack while the module is opened. */
enum { REGISTRY_KEY = 1, MODULE, STORE };

enum { MAX_SHARES = 6 };

static const struct {
    const luaL_Reg *metamethods, *methods[MAX_SHARES + 1];
} types[PF_LUA_KINDS] = {
    [PF_LUA_LEVEL] = {pf_lua_handle_metamethods,
                      {pf_lua_query_methods, pf_lua_field_makers, pf_lua_level_methods,
                       pf_lua_edit_methods, pf_lua_report_methods, pf_lua_closing_methods}},
    [PF_LUA_AGENT] = {pf_lua_handle_metamethods, {pf_lua_query_methods, pf_lua_field_makers}},
    [PF_LUA_ROUTE] = {pf_lua_route_metamethods, {pf_lua_route_methods}},
    [PF_LUA_FIELD] = {pf_lua_handle_metamethods, {pf_lua_field_methods, pf_lua_closing_methods}},
    [PF_LUA_CONFIG] = {pf_lua_handle_metamethods, {NULL}},
    [PF_LUA_SCRATCH] = {pf_lua_handle_metamethods, {NULL}},
};

/* The state's allocator, with a tally of what the collector cannot see. */
static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    pf_lua_module *module = context;
    void *host = NULL;
    const lua_Alloc allocate = lua_getallocf(module->thread, &host);
    block = allocate(host, block, old_size, new_size);
    if (!block && new_size > 0) return NULL;
    module->held += new_size - old_size;
    if (new_size <= old_size) {
        module->held_after_cycle = PF_MIN(module->held_after_cycle, module->held);
        module->debt -= PF_MIN(module->debt, old_size - new_size);
    } else {
        module->debt += new_size - old_size;
        module->grew = true;
    }
    return block;
}

static int close_module(lua_State *L) {
    pf_lua_module *module = lua_touserdata(L, 1);
    if (pf_lua_is_interruption(L)) return 0; /* that call may be ours: better a leak than a crash */
    while (module->root.children)
        pf_lua_object_destroy(&module->allocator, module->root.children, &module->root);
    pf_lua_cache_clear(&module->cache);
    pf_lua_recent_free(&module->recent, &module->allocator);
    pf_lua_settings_free(&module->settings);
    pf_route_free(&module->route);
    module->closed = true;
    return 0;
}

static pf_lua_module *push_module(lua_State *L) {
    pf_lua_module *module = lua_newuserdata(L, sizeof *module);
    const pf_allocator allocator = {resize, module};
    *module = (pf_lua_module){.allocator = allocator,
                              .cache = pf_lua_cache_empty(allocator),
                              .settings = pf_lua_settings_empty(allocator)};
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, close_module);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    return module;
}

/* Any further upvalues are on top of the stack. */
static void push_function(lua_State *L, lua_CFunction function, int further) {
    lua_pushvalue(L, MODULE);
    lua_insert(L, -further - 1);
    lua_pushvalue(L, STORE);
    lua_insert(L, -further - 1);
    lua_pushcclosure(L, function, 2 + further);
}

static void add_functions(lua_State *L, const luaL_Reg *functions) {
    for (; functions->name; functions++) {
        push_function(L, functions->func, 0);
        lua_setfield(L, -2, functions->name);
    }
}

static void store_metatable(lua_State *L, pf_lua_module *module, pf_lua_kind kind) {
    lua_newtable(L);
    add_functions(L, types[kind].metamethods);
    lua_pushfstring(L, "pathfind.%s", pf_lua_kind_name(kind));
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__name");
    lua_setfield(L, -2, "__metatable");
    lua_newtable(L);
    for (const luaL_Reg *const *share = types[kind].methods; *share; share++)
        add_functions(L, *share);
    if (kind == PF_LUA_ROUTE) push_function(L, pf_lua_index_route, 1);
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
    store_string(L, "x");
    store_string(L, "y");
    for (pf_status status = PF_OK; status <= PF_NO_MEMORY; status++)
        store_string(L, pf_status_name(status));
    for (int i = 0; i < PF_OPTION_COUNT; i++) store_string(L, pf_lua_option_names[i]);
}

static void push_store(lua_State *L, pf_lua_module *module) {
    lua_createtable(L, PF_STORE_SLOTS, 0);
    for (pf_lua_kind kind = PF_LUA_LEVEL; kind < PF_LUA_KINDS; kind++)
        store_metatable(L, module, kind);
    for (int slot = PF_STORE_LISTS; slot <= PF_STORE_SLOTS; slot++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, STORE, slot);
    }
    store_weak_table(L, PF_STORE_SIZES);
    store_weak_table(L, PF_STORE_LENT);
    push_function(L, pf_lua_next_step, 0);
    lua_rawseti(L, STORE, PF_STORE_NEXT_STEP);
    module->thread = lua_newthread(L);
    lua_rawseti(L, STORE, PF_STORE_THREAD);
    store_strings(L);
}

/* The registry keeps the module until the state closes, so there is one cache however often it is
 * required. */
EXPORTED int luaopen_pathfind(lua_State *L) {
    lua_settop(L, 0);
    lua_pushfstring(L, "pathfind %p", (const void *)types);
    lua_pushvalue(L, REGISTRY_KEY);
    lua_rawget(L, LUA_REGISTRYINDEX);
    if (!lua_isnil(L, -1)) return 1;
    lua_pop(L, 1);

    push_store(L, push_module(L));
    lua_newtable(L);
    add_functions(L, pf_lua_load_functions);
    add_functions(L, pf_lua_file_route_functions);
    add_functions(L, pf_lua_config_functions);
    lua_pushliteral(L, PF_VERSION);
    lua_setfield(L, -2, "version");
    lua_pushvalue(L, REGISTRY_KEY);
    lua_pushvalue(L, -2);
    lua_rawset(L, LUA_REGISTRYINDEX);
    return 1;
}
