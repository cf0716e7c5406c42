/* The life of a level and of its agents. */
#include "lua/level.h"

#include "lua/reader.h"
#include "lua/results.h"

static pf_lua_loaded loaded_of(const pf_lua_object *object) {
    return (pf_lua_loaded){object->level, object->sources};
}

static void release_level(pf_lua_object *object) {
    pf_lua_loaded_free(loaded_of(object));
}

void pf_lua_fill_level(pf_lua_handle *handle, pf_lua_loaded loaded) {
    pf_lua_object *object = handle->object;
    object->level = loaded.level;
    object->sources = loaded.sources;
    object->grid = pf_level_grid(loaded.level);
    object->origin = pf_level_origin(loaded.level);
    object->mover = handle;
    object->release = release_level;
}

static void push_copy(lua_State *L, int table) {
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

/* With the size beside the methods, finding either is a plain table hit. */
static void push_sized_metatable(lua_State *L, int32_t width, int32_t height) {
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_METATABLES + PF_LUA_LEVEL);
    const int common = lua_gettop(L);
    push_copy(L, common);
    lua_getfield(L, common, "__index");
    push_copy(L, lua_gettop(L));
    pf_lua_set_number(L, "width", width);
    pf_lua_set_number(L, "height", height);
    lua_setfield(L, -3, "__index");
    lua_pop(L, 1);
    lua_insert(L, common);
    lua_setmetatable(L, common);
}

int pf_lua_publish_level(const pf_lua_call *call) {
    lua_State *L = call->L;
    const int handle = lua_gettop(L);
    const pf_level *level = pf_lua_open(call, lua_touserdata(L, handle))->level;
    const int32_t width = pf_level_width(level), height = pf_level_height(level);
    const int32_t size = width * (PF_MAX_SIDE + 1) + height;
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_SIZES);
    if (lua_rawgeti(L, -1, size) == LUA_TNIL) {
        push_sized_metatable(L, width, height);
        lua_pushvalue(L, -1);
        lua_rawseti(L, handle + 1, size);
    }
    lua_setmetatable(L, handle);
    lua_settop(L, handle);
    return 1;
}

/* Pushes the opts.read that the level was made with, and gives its index; or 0. */
static int push_read_function(lua_State *L) {
    lua_getuservalue(L, 1);
    return lua_rawgeti(L, -1, PF_ANCHOR_NEEDS) == LUA_TFUNCTION ? lua_gettop(L) : 0;
}

static int clone(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 1);
    pf_lua_handle *handle = pf_lua_new_mover(&call, PF_LUA_LEVEL, push_read_function(L));
    pf_lua_loaded copy;
    const pf_status status = pf_lua_loaded_clone(loaded_of(pf_lua_self(&call)), &copy);
    if (status != PF_OK) pf_lua_raise_status(L, status);
    pf_lua_fill_level(handle, copy);
    return pf_lua_publish_level(&call);
}

static int stale(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 1);
    pf_lua_reader reader;
    pf_lua_reader_begin(&reader, L, push_read_function(L));
    pf_lua_sources *sources = pf_lua_sources_retain(pf_lua_self(&call)->sources);
    bool changed = false;
    const pf_status status =
        pf_lua_sources_changed(sources, pf_lua_reader_files(&reader), &changed);
    pf_lua_sources_release(sources);
    pf_lua_reader_end(&reader);
    if (status != PF_OK) pf_lua_raise_status(L, status);
    return pf_lua_push_boolean(L, changed);
}

static void release_agent(pf_lua_object *object) {
    pf_level_release_agent(object->level, object->grid);
}

/* agent(name), agent(rules) or agent(name, rules). Gives the index of the rules, or 0. */
static int read_agent(const pf_lua_call *call, const char **name) {
    lua_State *L = call->L;
    const pf_lua_value first = pf_lua_argument(2, "agent");
    if (lua_istable(L, 2)) {
        pf_lua_refuse_extra_arguments(L, 2);
        return 2;
    }
    if (lua_type(L, 2) != LUA_TSTRING) pf_lua_expected(call, first, "a name or a table");
    *name = pf_lua_string(call, first);
    if (lua_isnoneornil(L, 3)) return 0;
    if (!lua_istable(L, 3)) pf_lua_expected(call, pf_lua_argument(3, "rules"), "a table");
    return 3;
}

static int agent(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 3);
    const char *name = NULL;
    const int rules = read_agent(&call, &name);
    pf_lua_handle *handle = pf_lua_new_mover(&call, PF_LUA_AGENT, 1);
    pf_lua_object *level = pf_lua_self(&call), *made = handle->object;
    pf_lua_settings *settings = &call.module->settings;
    pf_lua_object_inherit(made, level);
    pf_error error;
    pf_status status = pf_lua_read_section(settings, L, rules, &error);
    if (status == PF_OK)
        status = pf_level_agent(level->level, name, settings->sorted, settings->count, &made->grid,
                                &error);
    if (status != PF_OK)
        pf_lua_refuse_for(&call, status == PF_NOT_FOUND || !rules ? 2 : rules, status, &error);
    made->mover = handle;
    made->release = release_agent;
    pf_lua_settle(&call, made, PF_OK);
    return 1;
}

const luaL_Reg pf_lua_level_methods[] = {
    {"clone", clone}, {"stale", stale}, {"agent", agent}, {NULL, NULL}};
