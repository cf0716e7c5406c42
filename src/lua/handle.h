/* The userdata that own C memory: levels, agents, fields, views, crowds, configs and scratch.
 *
 * A handle points to an object, and objects form a tree. So closing a level closes its agents and
 * fields, and closing the state frees whatever no finaliser reached.
 *
 * A "mover" is a level or an agent. Its user value is its anchor: a table that holds the mover and
 * what it depends on. Its routes and fields have the same user value, and so keep it alive. */
#ifndef PF_LUA_HANDLE_H
#define PF_LUA_HANDLE_H

#include "base/memory.h"
#include "lua/call.h"
#include "pathfind_check.h"

typedef struct pf_lua_object pf_lua_object;

typedef struct pf_lua_handle {
    pf_lua_object *object; /* NULL once it is finalised */
} pf_lua_handle;

struct pf_lua_object {
    pf_lua_kind kind;
    bool is_open;
    pf_lua_object *children, *next, **link;

    union {
        struct {
            /* A level's. Its agents and fields borrow these, but an agent has its own grid. */
            pf_level *level;
            pf_lua_load *load;
            pf_grid *grid;
            pf_cell origin;
            pf_lua_handle *mover; /* the one that the grid belongs to */

            pf_field *field;
            pf_fov *fov;
            struct pf_lua_crowd *crowd;
            pf_config *config; /* a config's, or a level's while it is loading */
            pf_loader *loader; /* a level's while it is loading */
        };
        struct { /* scratch */
            pf_report *report;
            pf_arena arena;
        };
    };
};

/* Sets of kinds. */
enum {
    PF_IS_LEVEL = 1 << PF_LUA_LEVEL,
    PF_IS_MOVER = PF_IS_LEVEL | 1 << PF_LUA_AGENT,
    PF_IS_ROUTE = 1 << PF_LUA_ROUTE,
    PF_IS_FIELD = 1 << PF_LUA_FIELD,
    PF_IS_VIEW = 1 << PF_LUA_VIEW,
    PF_IS_CROWD = 1 << PF_LUA_CROWD,
    PF_IS_CONFIG = 1 << PF_LUA_CONFIG,
};

/* "level" and so on. */
const char *pf_lua_kind_name(pf_lua_kind kind);

/* ---- Using a handle ---- */

/* The userdata at `index` if it is of one of `kinds`, else NULL. To save a call, this leaves up to
 * two metatables on the stack. */
PF_INLINE void *pf_lua_test(const pf_lua_call *call, int index, unsigned kinds) {
    lua_State *L = call->L;
    void *userdata = lua_touserdata(L, index);
    if (!userdata || !lua_getmetatable(L, index)) return NULL;
    if (kinds & PF_IS_LEVEL) lua_getmetatable(L, -1); /* see pf_lua_finish_level */
    const void *metatable = lua_topointer(L, -1);
    for (int kind = 0; kinds >> kind; kind++)
        if (kinds >> kind & 1 && metatable == call->module->metatables[kind]) return userdata;
    return NULL;
}

_Noreturn void pf_lua_self_error(const pf_lua_call *call, unsigned kinds);

PF_INLINE void *pf_lua_check_self(const pf_lua_call *call, unsigned kinds) {
    void *userdata = pf_lua_test(call, 1, kinds);
    if (!userdata) pf_lua_self_error(call, kinds);
    return userdata;
}

/* The handle's object. It is safe to use until Lua next allocates or reads a table. */
static inline pf_lua_object *pf_lua_check_open(const pf_lua_call *call,
                                               const pf_lua_handle *handle) {
    if (handle->object && handle->object->is_open) return handle->object;
    pf_lua_error(call->L, "attempt to use a closed level, agent, field, view or crowd");
}

/* The same for the call's own handle. It also makes sure of the crowd that its options point at. */
static inline pf_lua_object *pf_lua_self(const pf_lua_call *call) {
    if (PF_RARELY(call->crowd)) pf_lua_check_open(call, lua_touserdata(call->L, call->crowd));
    return pf_lua_check_open(call, call->self);
}

/* Begins a method of a level, an agent or a field. `most` counts the handle too. */
PF_INLINE void pf_lua_begin_method(pf_lua_call *call, lua_State *L, unsigned kinds, int most) {
    pf_lua_begin(call, L, most);
    call->self = pf_lua_check_self(call, kinds);
    call->origin = pf_lua_self(call)->origin;
}

/* Call this after work on `object`. It charges the cache for any search tables that the work built,
 * and raises an error unless `status` is PF_OK or a reason why there is no route. */
static inline pf_status pf_lua_check_status(const pf_lua_call *call, const pf_lua_object *object,
                                            pf_status status) {
    if (call->module->grew) {
        pf_lua_cache_measure(&call->module->cache, object->load);
        call->module->grew = false;
    }
    if (status > PF_OCCUPIED) pf_lua_status_error(call->L, status);
    return status;
}

/* ---- Making and closing one ---- */

/* The state's allocator, which also counts the bytes. `context` is the module. */
void *pf_lua_allocate(void *context, void *block, size_t old_size, size_t new_size);

/* Pushes a handle, and gives its object, which is empty. */
pf_lua_object *pf_lua_new_handle(const pf_lua_call *call, pf_lua_kind kind);

/* The same for a level or an agent, which keeps alive the value at `dependency`, if not 0. */
pf_lua_object *pf_lua_new_mover(const pf_lua_call *call, pf_lua_kind kind, int dependency);

/* The same for a field or a view, which belongs to the same mover as the call's own handle. */
pf_lua_object *pf_lua_new_child(const pf_lua_call *call, pf_lua_kind kind);

/* Pushes the dependency of the mover at index 1, and gives its index; or 0 if it has none. */
int pf_lua_push_dependency(lua_State *L);

/* Makes the userdata on top of the stack keep alive the mover of the one at index 1. */
static inline void pf_lua_share_anchor(lua_State *L) {
    lua_getuservalue(L, 1);
    lua_setuservalue(L, -2);
}

/* Readies the handle on top of the stack, whose object has been given a level, and returns 1. */
int pf_lua_finish_level(const pf_lua_call *call, pf_lua_object *object);

/* Makes `child` borrow what `parent` has, and close when it does. */
void pf_lua_adopt(pf_lua_object *parent, pf_lua_object *child);

/* Frees what the object and its children own. */
void pf_lua_close(pf_lua_module *module, pf_lua_object *object);
void pf_lua_destroy_objects(pf_lua_module *module);

/* pf_lua_close's part for a crowd, in crowd.c. */
void pf_lua_free_crowd(pf_lua_module *module, pf_lua_object *object);

#endif
