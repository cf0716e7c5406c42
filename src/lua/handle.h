/* Making and checking userdata.
 *
 * A level's or an agent's user value is its anchor: a table that holds it and what it needs. Its
 * routes and fields have the same table, and so keep it alive. */
#ifndef PF_LUA_HANDLE_H
#define PF_LUA_HANDLE_H

#include "lua/module.h"

enum { PF_ANCHOR_SELF = 1, PF_ANCHOR_NEEDS };

/* Sets of kinds. */
enum {
    PF_A_LEVEL = 1 << PF_LUA_LEVEL,
    PF_A_MOVER = PF_A_LEVEL | 1 << PF_LUA_AGENT,
    PF_A_ROUTE = 1 << PF_LUA_ROUTE,
    PF_A_FIELD = 1 << PF_LUA_FIELD,
    PF_A_CONFIG = 1 << PF_LUA_CONFIG,
};

/* "level" and so on. */
const char *pf_lua_kind_name(pf_lua_kind kind);

/* The userdata at `index` if it is of one of `kinds`, else NULL. */
static inline void *pf_lua_test(const pf_lua_call *call, int index, unsigned kinds) {
    lua_State *L = call->L;
    void *userdata = lua_touserdata(L, index);
    if (!userdata || !lua_getmetatable(L, index)) return NULL;
    /* A level's metatable is one for its size, whose own metatable is the kind's. */
    const int depth = 1 + ((kinds & PF_A_LEVEL) && lua_getmetatable(L, -1));
    const void *metatable = lua_topointer(L, -1);
    lua_pop(L, depth);
    for (int kind = 0; kind < PF_LUA_KINDS; kind++)
        if (kinds >> kind & 1 && metatable == call->module->metatables[kind]) return userdata;
    return NULL;
}

_Noreturn void pf_lua_refuse_self(const pf_lua_call *call, unsigned kinds);

/* The userdata at index 1, which must be of one of `kinds`. */
static inline void *pf_lua_check_self(const pf_lua_call *call, unsigned kinds) {
    void *userdata = pf_lua_test(call, 1, kinds);
    if (!userdata) pf_lua_refuse_self(call, kinds);
    return userdata;
}

/* The handle's object, which must be open. It is safe to use until Lua next allocates. */
static inline pf_lua_object *pf_lua_open(const pf_lua_call *call, const pf_lua_handle *handle) {
    if (handle->object && handle->object->release) return handle->object;
    pf_lua_raise(call->L, "attempt to use a closed level, agent or field");
}

static inline pf_lua_object *pf_lua_self(const pf_lua_call *call) {
    return pf_lua_open(call, call->self);
}

/* Begins a method of a level, an agent or a field. */
static inline pf_lua_call pf_lua_begin_method(lua_State *L, unsigned kinds, int most) {
    pf_lua_call call = pf_lua_begin(L, most);
    call.self = pf_lua_check_self(&call, kinds);
    call.origin = pf_lua_self(&call)->origin;
    return call;
}

/* Pushes a handle whose object is closed until it is given a `release`. */
pf_lua_handle *pf_lua_new_handle(const pf_lua_call *call, pf_lua_kind kind);

/* Pushes a level's or an agent's handle, whose anchor holds the value at `needs`, if not 0. */
pf_lua_handle *pf_lua_new_mover(const pf_lua_call *call, pf_lua_kind kind, int needs);

/* Gives the userdata on top of the stack the anchor of the one at `owner`. */
static inline void pf_lua_share_anchor(lua_State *L, int owner) {
    lua_getuservalue(L, owner);
    lua_setuservalue(L, -2);
}

void pf_lua_close(const pf_lua_call *call, const pf_lua_handle *handle);

#endif
