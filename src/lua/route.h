/* A route is one userdata that owns no C memory, and so needs no finaliser. */
#ifndef PF_LUA_ROUTE_H
#define PF_LUA_ROUTE_H

#include "lua/handle.h"
#include "pathfind_crowd.h"

typedef struct {
    const pf_lua_handle *mover;
    const pf_lua_handle *crowd; /* that its query had as `blocked`, or NULL */
    pf_cell origin;
    pf_route route;
    pf_turn turns[]; /* followed by the obstacles, if the route has any */
} pf_lua_route;

/* The arguments of a search. */
typedef struct {
    pf_cell start, goal;
    pf_cells goals;
    pf_actor actor;            /* in a crowd's search for an NPC's route */
    const pf_options *options; /* NULL, or `option_values` */
    pf_options option_values;
} pf_lua_query;

typedef pf_status pf_lua_search(const pf_lua_object *self, const pf_lua_query *query,
                                pf_route *route);

/* Runs the search and releases the call's cells. Pushes the route and returns 1, or nil and a
 * reason and returns 2. */
int pf_lua_push_route(pf_lua_call *call, pf_lua_search *search, const pf_lua_query *query);

/* Answers mover:route(x1, y1, x2, y2, opts), whose options are among those `allowed`. */
int pf_lua_answer_route(pf_lua_call *call, unsigned allowed);

/* A route's __index. Its third upvalue is the table of methods, which has been through
 * pf_lua_add_route_fields. */
int pf_lua_index_route(lua_State *L);
void pf_lua_add_route_fields(lua_State *L);

/* "walk", "jump" and so on. */
const char *pf_lua_move_name(pf_step_kind kind);

/* The iterator of route:steps. */
int pf_lua_next_step(lua_State *L);

#endif
