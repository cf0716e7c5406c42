/* The life of a handle, and pacing the collector by C memory that it cannot see. */
#include "lua/handle.h"

enum { ANCHOR_MOVER = 1, ANCHOR_DEPENDENCY };

enum { ANY_HANDLE = ((1 << PF_LUA_KINDS) - 1) & ~PF_IS_ROUTE };

const char *pf_lua_kind_name(pf_lua_kind kind) {
    static const char *const names[] = {"level", "agent", "route",  "field",
                                        "view",  "crowd", "config", "scratch"};
    return names[kind];
}

void pf_lua_self_error(const pf_lua_call *call, unsigned kinds) {
    pf_lua_kind first = PF_LUA_LEVEL;
    while (!(kinds >> first & 1)) first++;
    pf_lua_argument_error(call, 1, "%s expected, got %s; call methods with a colon",
                          pf_lua_kind_name(first), luaL_typename(call->L, 1));
}

/* ---- Pacing the collector ---- */

/* Less C memory than these is not worth a step of the collector, or a full cycle. */
enum { LEAST_DEBT = 32 * 1024, LEAST_GROWTH = 4 * 1024 * 1024 };

void *pf_lua_allocate(void *context, void *block, size_t old_size, size_t new_size) {
    pf_lua_module *module = context;
    void *host = NULL;
    const lua_Alloc allocate = lua_getallocf(module->thread, &host);
    block = allocate(host, block, old_size, new_size);
    if (!block && new_size > 0) return NULL;
    module->bytes += new_size - old_size;
    if (new_size <= old_size) {
        module->bytes_after_cycle = PF_MIN(module->bytes_after_cycle, module->bytes);
        module->debt -= PF_MIN(module->debt, old_size - new_size);
    } else {
        module->debt += new_size - old_size;
        module->grew = true;
    }
    return block;
}

/* Steps of a generational collector skip old objects until Lua's own memory has doubled, however
 * much C memory they hold. An incremental collector ends a cycle well before this is true. */
static bool needs_full_cycle(const pf_lua_call *call) {
    const size_t lua_bytes = (size_t)lua_gc(call->L, LUA_GCCOUNT, 0) * 1024;
    return call->module->bytes / 2 > call->module->bytes_after_cycle + lua_bytes + LEAST_GROWTH / 2;
}

/* Only a new handle can add to the C memory that waits for the collector, so this runs then. */
static void step_collector(const pf_lua_call *call) {
    pf_lua_module *module = call->module;
    const size_t debt = module->debt;
    if (debt < LEAST_DEBT) return;
    module->debt = 0;
    if (!pf_lua_may_collect(call->L)) return;
    if (!pf_lua_step_collector(call->L, debt)) {
        if (!needs_full_cycle(call)) return;
        lua_gc(call->L, LUA_GCCOLLECT, 0);
    }
    module->bytes_after_cycle = module->bytes;
}

/* ---- The tree of objects ---- */

static void detach(pf_lua_object *object) {
    *object->link = object->next;
    if (object->next) object->next->link = object->link;
}

static void attach(pf_lua_object *object, pf_lua_object **list) {
    object->next = *list;
    object->link = list;
    if (object->next) object->next->link = &object->next;
    *list = object;
}

void pf_lua_adopt(pf_lua_object *parent, pf_lua_object *child) {
    detach(child);
    attach(child, &parent->children);
    child->level = parent->level;
    child->load = parent->load;
    child->grid = parent->grid;
    child->origin = parent->origin;
    if (!child->mover) child->mover = parent->mover;
}

void pf_lua_close(pf_lua_module *module, pf_lua_object *object) {
    if (!object->is_open) return;
    object->is_open = false;
    while (object->children) {
        pf_lua_object *child = object->children;
        pf_lua_close(module, child);
        detach(child);
        attach(child, &module->objects);
    }
    switch (object->kind) {
    case PF_LUA_LEVEL:
        pf_loader_destroy(object->loader);
        pf_config_release(object->config);
        pf_level_destroy(object->level);
        pf_lua_load_release(object->load);
        break;
    case PF_LUA_AGENT:
        if (object->level) pf_level_release_agent(object->level, object->grid);
        break;
    case PF_LUA_FIELD: pf_field_destroy(object->field); break;
    case PF_LUA_VIEW: pf_fov_destroy(object->fov); break;
    case PF_LUA_CROWD: pf_lua_free_crowd(module, object); break;
    case PF_LUA_CONFIG: pf_config_release(object->config); break;
    default: pf_report_destroy(object->report); pf_arena_free(&object->arena);
    }
}

static void destroy(pf_lua_module *module, pf_lua_object *object) {
    pf_lua_close(module, object);
    detach(object);
    pf_free(&module->allocator, object);
}

void pf_lua_destroy_objects(pf_lua_module *module) {
    while (module->objects) destroy(module, module->objects);
}

/* ---- New handles ---- */

pf_lua_object *pf_lua_new_handle(const pf_lua_call *call, pf_lua_kind kind) {
    lua_State *L = call->L;
    pf_lua_module *module = call->module;
    step_collector(call);
    pf_lua_handle *handle = lua_newuserdata(L, sizeof *handle);
    handle->object = NULL;
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_METATABLES + kind);
    lua_setmetatable(L, -2);
    pf_lua_object *object = pf_allocate(&module->allocator, 1, sizeof *object);
    if (!object) pf_lua_memory_error(L);
    *object = (pf_lua_object){.kind = kind, .is_open = true};
    if (kind == PF_LUA_SCRATCH) object->arena.allocator = module->allocator;
    attach(object, &module->objects);
    return handle->object = object;
}

pf_lua_object *pf_lua_new_mover(const pf_lua_call *call, pf_lua_kind kind, int dependency) {
    lua_State *L = call->L;
    pf_lua_object *object = pf_lua_new_handle(call, kind);
    object->mover = lua_touserdata(L, -1);
    lua_createtable(L, ANCHOR_DEPENDENCY, 0);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, ANCHOR_MOVER);
    if (dependency) {
        lua_pushvalue(L, dependency);
        lua_rawseti(L, -2, ANCHOR_DEPENDENCY);
    }
    lua_setuservalue(L, -2);
    return object;
}

pf_lua_object *pf_lua_new_child(const pf_lua_call *call, pf_lua_kind kind) {
    pf_lua_object *made = pf_lua_new_handle(call, kind);
    pf_lua_share_anchor(call->L);
    pf_lua_adopt(pf_lua_self(call)->mover->object, made);
    return made;
}

int pf_lua_push_dependency(lua_State *L) {
    lua_getuservalue(L, 1);
    return lua_rawgeti(L, -1, ANCHOR_DEPENDENCY) == LUA_TNIL ? 0 : lua_gettop(L);
}

static void push_copy(lua_State *L, int table) {
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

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

/* Levels of one size share a metatable whose __index has `width` and `height` beside the methods,
 * so finding any of them takes no C call. That metatable's own is the one common to all levels. */
int pf_lua_finish_level(const pf_lua_call *call, pf_lua_object *object) {
    lua_State *L = call->L;
    object->grid = pf_level_grid(object->level);
    object->origin = pf_level_origin(object->level);
    const int handle = lua_gettop(L);
    const int32_t width = pf_level_width(object->level), height = pf_level_height(object->level);
    const int32_t size = width * (PF_MAX_SIDE + 1) + height;
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_SIZED_METATABLES);
    if (lua_rawgeti(L, -1, size) == LUA_TNIL) {
        push_sized_metatable(L, width, height);
        lua_pushvalue(L, -1);
        lua_rawseti(L, handle + 1, size);
    }
    lua_setmetatable(L, handle);
    lua_settop(L, handle);
    return 1;
}

/* ---- Methods ---- */

static int handle_close(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 1);
    const pf_lua_handle *handle = pf_lua_check_self(&call, ANY_HANDLE);
    if (handle->object) pf_lua_close(call.module, handle->object);
    return 0;
}

/* __close is also given the error that ends the block. */
static int handle_leave_block(lua_State *L) {
    lua_settop(L, 1);
    return handle_close(L);
}

static int handle_gc(lua_State *L) {
    const pf_lua_call call = {.L = L, .module = lua_touserdata(L, lua_upvalueindex(1))};
    pf_lua_handle *handle = call.module->closed ? NULL : pf_lua_test(&call, 1, ANY_HANDLE);
    if (!handle || !handle->object) return 0;
    destroy(call.module, handle->object);
    handle->object = NULL;
    return 0;
}

const luaL_Reg pf_lua_handle_methods[] = {{"close", handle_close}, {NULL, NULL}};

const luaL_Reg pf_lua_handle_metamethods[] = {
    {"__gc", handle_gc}, {"__close", handle_leave_block}, {NULL, NULL}};
