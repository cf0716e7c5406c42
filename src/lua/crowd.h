/* Crowds and their NPCs, which lua/pathfind/npc.lua gives to scripts.
 *
 * A crowd is a handle, whose user value lists its NPCs by their actors' numbers, and has at 0 the
 * mover that it was made for. An NPC is a plain table, so that a game can keep its own fields there
 * and read `x`, `y` and `state` without a call: those are written when they change. */
#ifndef PF_LUA_CROWD_H
#define PF_LUA_CROWD_H

#include "lua/handle.h"
#include "lua/tables.h"
#include "pathfind_crowd.h"

/* What the binding knows of one actor. */
typedef struct {
    pf_actor_options options; /* `grid` is retained, or NULL if the number is not in use */
    bool has_standing_order;
    bool has_route; /* the NPC's `route` field is set, until it next moves */
    bool has_others;
    bool is_walking; /* its `state` field says so already */
} pf_lua_actor;

typedef struct pf_lua_crowd {
    pf_crowd *core;
    pf_lua_actor *actors; /* by number */
    pf_actor highest;
} pf_lua_crowd;

/* A crowd, and maybe one of its actors. The pointers are safe until Lua next allocates or reads a
 * table. */
typedef struct {
    pf_lua_object *object;
    pf_lua_crowd *crowd;
    int index; /* of the crowd's handle, on the stack */
    pf_actor actor;
} pf_lua_member;

/* The values in the store from PF_STORE_NPC on. Pushing them runs no finaliser, as pushing a C
 * string might. */
typedef enum {
    PF_NPC_STATES, /* the name of each pf_actor_state */
    PF_NPC_REMOVED = PF_NPC_STATES + PF_STUCK + 1,
    PF_NPC_STATE, /* an NPC's keys */
    PF_NPC_ROUTE,
    PF_NPC_CROWD,
    PF_NPC_ACTOR,
    PF_NPC_MOVER,
    PF_NPC_ORDER,
    PF_NPC_STRINGS,
    PF_NPC_METATABLE = PF_NPC_STRINGS,
    PF_NPC_METHODS,
    PF_NPC_OTHERS_READER, /* the function that puts an NPC in the crowd of its `others` */
    PF_NPC_SLOTS,
} pf_lua_npc_slot;

extern const char *const pf_lua_npc_strings[PF_NPC_STRINGS];

static inline void pf_lua_push_npc_slot(lua_State *L, pf_lua_npc_slot slot) {
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_NPC + slot);
}

/* Pushes a raw field of the NPC at the positive index `npc`, and gives its type. */
static inline int pf_lua_get_npc_field(lua_State *L, int npc, pf_lua_npc_slot key) {
    pf_lua_push_npc_slot(L, key);
    return lua_rawget(L, npc);
}

/* Pops a value into one. */
static inline void pf_lua_set_npc_field(lua_State *L, int npc, pf_lua_npc_slot key) {
    pf_lua_push_npc_slot(L, key);
    lua_insert(L, -2);
    lua_rawset(L, npc);
}

/* ---- crowd.c ---- */

/* Pushes the crowd of the NPC at `npc`. `actor` is 0 if it has been removed or its crowd closed;
 * `index` is 0 too if the value is not an NPC. */
pf_lua_member pf_lua_find_npc(const pf_lua_call *call, int npc);

/* Writes the crowd's changes to its NPCs' fields, and then does as pf_lua_check_status. */
pf_status pf_lua_finish_crowd(const pf_lua_call *call, pf_lua_member member, pf_status status);

/* The grid of a level or an agent, which must be of `level`. */
pf_grid *pf_lua_check_mover(const pf_lua_call *call, pf_lua_value value, const pf_level *level);

/* As pf_lua_check_status, after the core has been given an actor's options. */
pf_status pf_lua_check_actor_status(const pf_lua_call *call, pf_lua_member member,
                                    pf_status status);

/* Drops the route that the NPC at `npc` has kept. The second also ends its standing order. */
void pf_lua_forget_route(lua_State *L, pf_lua_member member, int npc);
void pf_lua_note_new_order(lua_State *L, pf_lua_member member, int npc);

/* Takes an actor that the core no longer has off the crowd's lists. */
void pf_lua_forget_actor(const pf_lua_call *call, pf_lua_member member);

/* ---- crowd_npc.c ---- */

/* Runs the standing order of the NPC at `npc`, which may do anything to any crowd. */
void pf_lua_run_standing_order(const pf_lua_call *call, int npc);

/* Likewise runs PF_NPC_OTHERS_READER. */
void pf_lua_read_others(lua_State *L, int npc);

#endif
