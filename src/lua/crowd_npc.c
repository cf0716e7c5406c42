/* An NPC's methods, and those of its fields that are not kept in its table. */
#include "lua/crowd.h"
#include "lua/route.h"

static _Noreturn void not_an_npc_error(const pf_lua_call *call) {
    pf_lua_argument_error(call, 1, "NPC expected, got %s; call methods with a colon",
                          luaL_typename(call->L, 1));
}

/* The NPC that is the first argument. Find it again after anything that may run a script. */
static pf_lua_member check_self(pf_lua_call *call) {
    lua_State *L = call->L;
    const pf_lua_member self = pf_lua_find_npc(call, 1);
    if (!self.index) not_an_npc_error(call);
    call->self = lua_touserdata(L, self.index);
    call->origin = pf_lua_self(call)->origin;
    if (!self.actor) pf_lua_error(L, "attempt to use a removed NPC");
    return self;
}

static pf_lua_member begin_method(pf_lua_call *call, lua_State *L, int most) {
    pf_lua_begin(call, L, most);
    return check_self(call);
}

/* ---- Orders ---- */

/* Gives true, or nil and the reason. */
static int push_answer(lua_State *L, pf_status status) {
    return status == PF_OK ? pf_lua_push_boolean(L, true) : pf_lua_push_reason(L, status);
}

typedef pf_status order_function(pf_crowd *, pf_actor, pf_cell, const pf_options *);

static int give_order(lua_State *L, order_function *order, unsigned allowed) {
    pf_lua_call call;
    begin_method(&call, L, 4);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    pf_options values;
    const pf_options *options = pf_lua_check_query_options(&call, 4, allowed, 1, &values);
    luaL_checkstack(L, LUA_MINSTACK, NULL); /* the options lie on the stack */
    const pf_lua_member self = check_self(&call);
    const pf_status status = order(self.crowd->core, self.actor, cell, options);
    pf_lua_release_cells(&call);
    pf_lua_finish_crowd(&call, self, status);
    pf_lua_note_new_order(L, self, 1);
    return push_answer(L, status);
}

static int npc_go(lua_State *L) {
    return give_order(L, pf_actor_go, PF_ROUTE_OPTIONS);
}

static int npc_retreat(lua_State *L) {
    return give_order(L, pf_actor_flee, PF_COST_OPTIONS);
}

static int npc_stop(lua_State *L) {
    pf_lua_call call;
    const pf_lua_member self = begin_method(&call, L, 1);
    pf_actor_stop(self.crowd->core, self.actor);
    pf_lua_finish_crowd(&call, self, PF_OK);
    pf_lua_note_new_order(L, self, 1);
    return 0;
}

static int npc_place(lua_State *L) {
    pf_lua_call call;
    const pf_lua_member self = begin_method(&call, L, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    const pf_status status = pf_actor_place(self.crowd->core, self.actor, cell);
    if (pf_lua_finish_crowd(&call, self, status) == PF_OK) pf_lua_note_new_order(L, self, 1);
    return push_answer(L, status);
}

/* The orders that a standing order gives end it, as any others do, but leave its function in the
 * NPC. So it is taken up again here, unless it took that away, or raised an error. */
void pf_lua_run_standing_order(const pf_lua_call *call, int npc) {
    lua_State *L = call->L;
    const int top = lua_gettop(L);
    pf_lua_member member = pf_lua_find_npc(call, npc);
    if (!member.actor) return;
    member.crowd->actors[member.actor].has_standing_order = false;
    pf_lua_get_npc_field(L, npc, PF_NPC_ORDER);
    lua_pushvalue(L, npc);
    lua_call(L, 1, 0);
    member = pf_lua_find_npc(call, npc);
    if (member.actor && pf_lua_get_npc_field(L, npc, PF_NPC_ORDER) == LUA_TFUNCTION)
        member.crowd->actors[member.actor].has_standing_order = true;
    lua_settop(L, top);
}

/* ---- Other methods ---- */

void pf_lua_read_others(lua_State *L, int npc) {
    pf_lua_push_npc_slot(L, PF_NPC_OTHERS_READER);
    lua_pushvalue(L, npc);
    lua_call(L, 1, 0);
}

static int npc_update(lua_State *L) {
    pf_lua_call call;
    pf_lua_member self = begin_method(&call, L, 2);
    const double seconds = pf_lua_check_nonnegative(&call, pf_lua_argument(&call, 2, "seconds"));
    const pf_lua_actor actor = self.crowd->actors[self.actor];
    if (actor.has_others) pf_lua_read_others(L, 1);
    if (actor.has_standing_order) pf_lua_run_standing_order(&call, 1);
    lua_settop(L, call.count);
    self = pf_lua_find_npc(&call, 1); /* its order may have removed it */
    if (self.actor)
        pf_lua_finish_crowd(&call, self, pf_actor_update(self.crowd->core, self.actor, seconds));
    pf_lua_get_npc_field(L, 1, PF_NPC_STATE);
    return 1;
}

/* A cell as the script numbers it or, if there is a `level`, its centre in that one's pixels. */
static pf_point to_point(const pf_lua_call *call, const pf_lua_object *level, pf_cell cell) {
    const int32_t x = cell.x + call->origin.x, y = cell.y + call->origin.y;
    if (!level) return (pf_point){x, y};
    return pf_level_to_pixel(level->level, (pf_cell){x - level->origin.x, y - level->origin.y});
}

static int npc_position(lua_State *L) {
    pf_lua_call call;
    const pf_lua_member self = begin_method(&call, L, 2);
    const pf_lua_object *level = NULL;
    if (pf_lua_has_argument(&call, 2)) {
        const pf_lua_handle *given = pf_lua_test(&call, 2, PF_IS_LEVEL);
        if (!given) pf_lua_value_error(&call, pf_lua_argument(&call, 2, "level"), "a level");
        level = pf_lua_check_open(&call, given);
    }
    const pf_actor_info info = pf_actor_get(self.crowd->core, self.actor);
    const pf_point to = to_point(&call, level, info.cell), from = to_point(&call, level, info.from);
    const pf_point past = to_point(&call, level, (pf_cell){info.cell.x + 1, info.cell.y + 1});
    lua_pushnumber(L, to.x + (from.x - to.x) * info.behind + (past.x - to.x) * info.sway_x);
    lua_pushnumber(L, to.y + (from.y - to.y) * info.behind + (past.y - to.y) * info.sway_y);
    return 2;
}

static int npc_remove(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 1);
    const pf_lua_member self = pf_lua_find_npc(&call, 1);
    if (!self.index) not_an_npc_error(&call);
    if (!self.actor) return 0;
    pf_lua_forget_route(L, self, 1);
    pf_crowd_remove(self.crowd->core, self.actor);
    pf_lua_forget_actor(&call, self);
    lua_pushboolean(L, false);
    pf_lua_set_npc_field(L, 1, PF_NPC_ACTOR);
    pf_lua_push_npc_slot(L, PF_NPC_REMOVED);
    pf_lua_set_npc_field(L, 1, PF_NPC_STATE);
    pf_lua_finish_crowd(&call, self, PF_OK);
    return 0;
}

const luaL_Reg pf_lua_npc_methods[] = {
    {"go", npc_go},         {"retreat", npc_retreat},
    {"stop", npc_stop},     {"place", npc_place},
    {"update", npc_update}, {"position", npc_position},
    {"remove", npc_remove}, {NULL, NULL},
};

/* ---- Fields ---- */

typedef enum {
    SPEED,
    PATIENCE,
    PINNED,
    MOVER,
    STANDING_ORDER,
    REASON,
    MOVE,
    ROUTE,
    NO_FIELD
} field;

/* The field that the second argument names. */
static field find_field(lua_State *L) {
    static const char *const names[NO_FIELD] = {
        "speed", "patience", "pinned", "mover", "standing_order", "reason", "move", "route",
    };
    const char *name = pf_lua_to_string(L, 2);
    field found = name ? SPEED : NO_FIELD;
    while (found < NO_FIELD && strcmp(name, names[found]) != 0) found++;
    return found;
}

static pf_status find_route(const pf_lua_object *self, const pf_lua_query *query, pf_route *route) {
    const pf_status status = pf_actor_route(self->crowd->core, query->actor, route);
    /* It has no order, or a finaliser has removed it. */
    return status == PF_NOT_FOUND || status == PF_BAD_ARGUMENT ? PF_UNREACHABLE : status;
}

/* Searches on demand, and keeps the route in the NPC until that moves or is given an order. */
static int push_route(pf_lua_call *call, pf_lua_member self) {
    enum { MOVER_INDEX = 1, NPC_INDEX }; /* a route belongs to the first argument */
    lua_State *L = call->L;
    check_self(call);
    lua_pushvalue(L, 1);
    lua_replace(L, NPC_INDEX);
    pf_lua_get_npc_field(L, NPC_INDEX, PF_NPC_MOVER);
    lua_replace(L, MOVER_INDEX);
    pf_lua_check_mover(call, (pf_lua_value){MOVER_INDEX, 0, "mover"}, self.object->level);
    if (pf_lua_push_route(call, find_route, &(pf_lua_query){.actor = self.actor}) != 1) return 0;
    const int route = lua_gettop(L);
    ((pf_lua_route *)lua_touserdata(L, route))->mover = lua_touserdata(L, MOVER_INDEX);
    self = pf_lua_find_npc(call, NPC_INDEX);
    lua_settop(L, route);
    if (!self.actor) return 0;
    self.crowd->actors[self.actor].has_route = true;
    lua_pushvalue(L, route);
    pf_lua_set_npc_field(L, NPC_INDEX, PF_NPC_ROUTE);
    return 1;
}

static int push_reason(lua_State *L, pf_status reason) {
    lua_pushstring(L, reason == PF_OK ? NULL : pf_status_name(reason));
    return 1;
}

static int index_npc(lua_State *L) {
    lua_settop(L, 2);
    pf_lua_push_npc_slot(L, PF_NPC_METHODS);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, -2) != LUA_TNIL) return 1;
    lua_pop(L, 2);
    const field wanted = find_field(L);
    if (wanted == NO_FIELD) return 0;
    pf_lua_call call;
    pf_lua_begin(&call, L, 2);
    const pf_lua_member self = pf_lua_find_npc(&call, 1);
    if (!self.actor) return 0;
    const pf_lua_actor *actor = &self.crowd->actors[self.actor];
    switch (wanted) {
    case SPEED: return pf_lua_push_number(L, actor->options.speed);
    case PATIENCE: return pf_lua_push_number(L, actor->options.patience);
    case PINNED: return pf_lua_push_boolean(L, actor->options.pinned);
    case MOVER: return pf_lua_get_npc_field(L, 1, PF_NPC_MOVER) != LUA_TNIL;
    case STANDING_ORDER:
        return actor->has_standing_order && pf_lua_get_npc_field(L, 1, PF_NPC_ORDER) != LUA_TNIL;
    case REASON: return push_reason(L, pf_actor_get(self.crowd->core, self.actor).reason);
    case MOVE:
        lua_pushstring(L, pf_lua_move_name(pf_actor_get(self.crowd->core, self.actor).move));
        return 1;
    default: return push_route(&call, self);
    }
}

static void set_standing_order(const pf_lua_call *call, pf_lua_member self, pf_lua_value order) {
    lua_State *L = call->L;
    const bool given = lua_isfunction(L, order.index);
    if (!given && !lua_isnil(L, order.index)) pf_lua_value_error(call, order, "a function or nil");
    lua_pushvalue(L, order.index);
    pf_lua_set_npc_field(L, 1, PF_NPC_ORDER);
    self.crowd->actors[self.actor].has_standing_order = given;
}

static void configure(const pf_lua_call *call, pf_lua_member self, pf_actor_options options) {
    const pf_status status = pf_actor_configure(self.crowd->core, self.actor, &options);
    if (pf_lua_check_actor_status(call, self, status) != PF_OK)
        pf_lua_error(call->L, "%s: its new body does not fit here", pf_status_name(status));
    pf_actor_options *kept = &self.crowd->actors[self.actor].options;
    pf_level_retain_agent(self.object->level, options.grid);
    pf_level_release_agent(self.object->level, kept->grid);
    *kept = options;
    pf_lua_forget_route(call->L, self, 1);
    pf_lua_finish_crowd(call, self, PF_OK);
}

static int set_npc_field(lua_State *L) {
    lua_settop(L, 3);
    const field wanted = find_field(L);
    if (wanted == NO_FIELD && lua_istable(L, 1)) {
        lua_rawset(L, 1);
        return 0;
    }
    pf_lua_call call;
    const pf_lua_member self = begin_method(&call, L, 3);
    const pf_lua_value value = {.index = 3, .name = lua_tostring(L, 2)};
    pf_actor_options options = self.crowd->actors[self.actor].options;
    switch (wanted) {
    case SPEED: options.speed = pf_lua_check_nonnegative(&call, value); break;
    case PATIENCE: options.patience = pf_lua_check_nonnegative(&call, value); break;
    case PINNED: options.pinned = pf_lua_check_boolean(&call, value); break;
    case MOVER: options.grid = pf_lua_check_mover(&call, value, self.object->level); break;
    case STANDING_ORDER: set_standing_order(&call, self, value); return 0;
    default: pf_lua_error(L, "an NPC's %s cannot be set", value.name);
    }
    configure(&call, self, options);
    if (wanted != MOVER) return 0;
    lua_pushvalue(L, value.index);
    pf_lua_set_npc_field(L, 1, PF_NPC_MOVER);
    return 0;
}

const luaL_Reg pf_lua_npc_metamethods[] = {
    {"__index", index_npc}, {"__newindex", set_npc_field}, {NULL, NULL}};
