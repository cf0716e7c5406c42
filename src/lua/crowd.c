/* A crowd's methods, and the ways in which an NPC enters one. */
#include "lua/crowd.h"

#include <assert.h>

static_assert((int)PF_NPC_SLOTS == (int)PF_LUA_NPC_SLOTS, "the store has room for each");

enum { DEFAULT_MOVER = 0 }; /* in a crowd's user value */

const char *const pf_lua_npc_strings[PF_NPC_STRINGS] = {
    "idle",  "walking", "waiting", "arrived", "stuck",  "removed",
    "state", "route",   "_crowd",  "_actor",  "_mover", "_standing_order",
};

/* ---- Finding crowds, NPCs and movers ---- */

static pf_lua_member crowd_at(const pf_lua_call *call, int index) {
    pf_lua_object *object = pf_lua_check_open(call, lua_touserdata(call->L, index));
    return (pf_lua_member){object, object->crowd, index, 0};
}

pf_lua_member pf_lua_find_npc(const pf_lua_call *call, int npc) {
    lua_State *L = call->L;
    if (!lua_istable(L, npc)) return (pf_lua_member){0};
    pf_lua_get_npc_field(L, npc, PF_NPC_CROWD);
    pf_lua_member member = {.index = lua_gettop(L)};
    const pf_lua_handle *handle = pf_lua_test(call, member.index, PF_IS_CROWD);
    pf_lua_get_npc_field(L, npc, PF_NPC_ACTOR);
    const int64_t number = lua_tointeger(L, -1);
    lua_settop(L, member.index);
    if (!handle) return (pf_lua_member){0};
    if (!handle->object || !handle->object->is_open) return member;
    member.object = handle->object;
    member.crowd = member.object->crowd;
    if (number > 0 && number <= member.crowd->highest && member.crowd->actors[number].options.grid)
        member.actor = (pf_actor)number;
    return member;
}

static pf_lua_object *check_any_mover(const pf_lua_call *call, pf_lua_value value) {
    const int top = lua_gettop(call->L);
    const pf_lua_handle *handle = pf_lua_test(call, value.index, PF_IS_MOVER);
    lua_settop(call->L, top);
    if (!handle) pf_lua_value_error(call, value, "a level or an agent");
    return pf_lua_check_open(call, handle);
}

pf_grid *pf_lua_check_mover(const pf_lua_call *call, pf_lua_value value, const pf_level *level) {
    const pf_lua_object *mover = check_any_mover(call, value);
    if (mover->level != level)
        pf_lua_argument_error(call, value.argument, "%s is of another level", value.name);
    return mover->grid;
}

/* Pushes the level of the mover that is the first argument, and gives its index. */
static int push_level(const pf_lua_call *call) {
    if (check_any_mover(call, pf_lua_argument(call, 1, "mover"))->kind == PF_LUA_AGENT)
        return pf_lua_push_dependency(call->L);
    lua_pushvalue(call->L, 1);
    return lua_gettop(call->L);
}

/* ---- Telling NPCs what has changed ---- */

void pf_lua_forget_route(lua_State *L, pf_lua_member member, int npc) {
    pf_lua_actor *actor = &member.crowd->actors[member.actor];
    if (!actor->has_route) return;
    actor->has_route = false;
    lua_pushnil(L);
    pf_lua_set_npc_field(L, npc, PF_NPC_ROUTE);
}

void pf_lua_note_new_order(lua_State *L, pf_lua_member member, int npc) {
    member.crowd->actors[member.actor].has_standing_order = false;
    pf_lua_forget_route(L, member, npc);
}

/* The fields exist, so this allocates nothing. */
static void write_fields(const pf_lua_call *call, pf_lua_member member, int npc) {
    lua_State *L = call->L;
    const pf_actor_info info = pf_actor_get(member.crowd->core, member.actor);
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_X);
    lua_pushinteger(L, (lua_Integer)info.cell.x + member.object->origin.x);
    lua_rawset(L, npc);
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_Y);
    lua_pushinteger(L, (lua_Integer)info.cell.y + member.object->origin.y);
    lua_rawset(L, npc);
    pf_lua_forget_route(L, member, npc);
    pf_lua_actor *actor = &member.crowd->actors[member.actor];
    if (actor->is_walking && info.state == PF_WALKING) return;
    actor->is_walking = info.state == PF_WALKING;
    pf_lua_push_npc_slot(L, PF_NPC_STATE);
    pf_lua_push_npc_slot(L, PF_NPC_STATES + info.state);
    lua_rawset(L, npc);
}

pf_status pf_lua_finish_crowd(const pf_lua_call *call, pf_lua_member member, pf_status status) {
    lua_State *L = call->L;
    const pf_actors changes = pf_crowd_changes(member.crowd->core);
    lua_getuservalue(L, member.index);
    const int npcs = lua_gettop(L);
    for (size_t i = 0; i < changes.count; i++) {
        member.actor = changes.items[i];
        if (lua_rawgeti(L, npcs, member.actor) == LUA_TTABLE) write_fields(call, member, npcs + 1);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return pf_lua_check_status(call, member.object, status);
}

/* ---- Entering and leaving a crowd ---- */

/* After this, `enrol` cannot fail. */
static void make_room(const pf_lua_call *call, pf_lua_member member) {
    lua_State *L = call->L;
    const pf_actor next = member.crowd->highest + 1;
    lua_getuservalue(L, member.index);
    lua_pushboolean(L, false);
    lua_rawseti(L, -2, next);
    lua_pop(L, 1);
    if (PF_RESERVE(&call->module->allocator, member.crowd->actors, next + 1) != PF_OK)
        pf_lua_memory_error(L);
}

pf_status pf_lua_check_actor_status(const pf_lua_call *call, pf_lua_member member,
                                    pf_status status) {
    if (status == PF_BAD_ARGUMENT)
        pf_lua_error(call->L, "a crowd holds at most %d NPCs, whose agents must agree on `stagger`",
                     PF_MAX_ACTORS);
    return pf_lua_check_status(call, member.object, status);
}

/* Makes the table at `npc` stand for an actor that the core has just taken. */
static void enrol(const pf_lua_call *call, pf_lua_member member, pf_lua_actor actor, int npc) {
    lua_State *L = call->L;
    assert(member.actor <= member.crowd->highest + 1);
    member.crowd->highest = PF_MAX(member.crowd->highest, member.actor);
    member.crowd->actors[member.actor] = actor;
    pf_level_retain_agent(member.object->level, actor.options.grid);
    lua_getuservalue(L, member.index);
    lua_pushvalue(L, npc);
    lua_rawseti(L, -2, member.actor);
    lua_pop(L, 1);
    lua_pushvalue(L, member.index);
    pf_lua_set_npc_field(L, npc, PF_NPC_CROWD);
    lua_pushinteger(L, (lua_Integer)member.actor);
    pf_lua_set_npc_field(L, npc, PF_NPC_ACTOR);
    write_fields(call, member, npc);
}

void pf_lua_forget_actor(const pf_lua_call *call, pf_lua_member member) {
    lua_State *L = call->L;
    pf_lua_actor *actor = &member.crowd->actors[member.actor];
    pf_level_release_agent(member.object->level, actor->options.grid);
    *actor = (pf_lua_actor){0};
    lua_getuservalue(L, member.index);
    lua_pushboolean(L, false);
    lua_rawseti(L, -2, member.actor);
    lua_pop(L, 1);
}

/* Pushes a table with room for an NPC's own fields, and gives its index. */
static int push_empty_npc(lua_State *L) {
    enum { FIELDS = 8 };
    lua_createtable(L, 0, FIELDS);
    pf_lua_push_npc_slot(L, PF_NPC_METATABLE);
    lua_setmetatable(L, -2);
    return lua_gettop(L);
}

/* Pushes a new NPC of the crowd at `crowd`, or nil and a reason. Returns how many it pushed. */
static int add_npc(const pf_lua_call *call, int crowd, pf_lua_value mover, pf_cell cell,
                   pf_lua_actor actor) {
    lua_State *L = call->L;
    const int npc = push_empty_npc(L);
    pf_lua_member member = crowd_at(call, crowd);
    actor.options.grid = pf_lua_check_mover(call, mover, member.object->level);
    make_room(call, member);
    const pf_status status = pf_crowd_add(member.crowd->core, cell, &actor.options, &member.actor);
    if (pf_lua_check_actor_status(call, member, status) != PF_OK)
        return pf_lua_push_reason(L, status);
    lua_pushvalue(L, mover.index);
    pf_lua_set_npc_field(L, npc, PF_NPC_MOVER);
    enrol(call, member, actor, npc);
    pf_lua_finish_crowd(call, member, PF_OK);
    lua_settop(L, npc);
    return 1;
}

static pf_actor_options check_actor_options(const pf_lua_call *call, pf_lua_options given) {
    pf_actor_options options = pf_actor_defaults();
    pf_lua_value value;
    if (pf_lua_get_option(call, given, PF_OPTION_SPEED, &value))
        options.speed = pf_lua_check_nonnegative(call, value);
    if (pf_lua_get_option(call, given, PF_OPTION_PATIENCE, &value))
        options.patience = pf_lua_check_nonnegative(call, value);
    if (pf_lua_get_option(call, given, PF_OPTION_PINNED, &value))
        options.pinned = pf_lua_check_boolean(call, value);
    return options;
}

/* ---- A crowd's methods ---- */

static pf_lua_value push_default_mover(lua_State *L) {
    lua_getuservalue(L, 1);
    lua_rawgeti(L, -1, DEFAULT_MOVER);
    return (pf_lua_value){lua_gettop(L), 1, "mover"};
}

static int crowd_add(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_CROWD, 4);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    const pf_lua_options given = pf_lua_check_options(&call, 4, PF_ADD_OPTIONS);
    const pf_lua_actor actor = {.options = check_actor_options(&call, given)};
    pf_lua_value mover;
    if (!pf_lua_get_option(&call, given, PF_OPTION_AGENT, &mover)) mover = push_default_mover(L);
    return add_npc(&call, 1, mover, cell, actor);
}

static int crowd_npc_at(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_CROWD, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    const pf_actor actor = pf_crowd_at(pf_lua_self(&call)->crowd->core, cell);
    if (!actor) return pf_lua_push_nil(L);
    lua_getuservalue(L, 1);
    lua_rawgeti(L, -1, actor);
    return 1;
}

/* Pushes a plain copy of a list, which no script can change or run inside, and gives its length. */
static int push_group(const pf_lua_call *call, pf_lua_value value) {
    lua_State *L = call->L;
    if (!lua_istable(L, value.index) || pf_lua_find_npc(call, value.index).index)
        pf_lua_value_error(call, value, "a list of NPCs, as in { guard }");
    pf_lua_list list = {.table = value, .first = 1};
    const int count = pf_lua_list_length(call, &list);
    if (count > PF_MAX_ACTORS || (count == 0 && pf_lua_scan_keys(L, value.index).has_name))
        pf_lua_value_error(call, value, "a list of NPCs, as in { guard }");
    lua_createtable(L, count, 0);
    const int copy = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        pf_lua_push_item(L, value.index, call, &list, i);
        lua_rawseti(L, copy, i);
        lua_settop(L, copy);
    }
    return count;
}

static int crowd_send(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_CROWD, 4);
    const int count = push_group(&call, pf_lua_argument(&call, 2, "npcs"));
    const int group = lua_gettop(L);
    const pf_cell point = pf_lua_check_cell(&call, 3, "x", "y");
    pf_actor *actors = lua_newuserdata(L, (size_t)count * sizeof *actors);
    pf_lua_member self = crowd_at(&call, 1);
    const int npc = lua_gettop(L) + 1;
    for (int i = 0; i < count; i++, lua_settop(L, npc - 1)) {
        lua_rawgeti(L, group, i + 1);
        const pf_lua_member member = pf_lua_find_npc(&call, npc);
        if (member.crowd != self.crowd || !member.actor)
            pf_lua_argument_error(&call, 2, "npcs[%d] is not an NPC of this crowd", i + 1);
        actors[i] = member.actor;
    }
    const pf_status status =
        pf_crowd_send(self.crowd->core, (pf_actors){actors, (size_t)count}, point);
    if (pf_lua_finish_crowd(&call, self, status) != PF_OK) return pf_lua_push_reason(L, status);
    for (int i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, group, i + 1);
        self.actor = actors[i];
        pf_lua_note_new_order(L, self, npc);
    }
    return pf_lua_push_boolean(L, true);
}

/* Gives the crowd, as its NPCs' standing orders have left it. */
static pf_lua_member run_standing_orders(const pf_lua_call *call) {
    lua_State *L = call->L;
    lua_getuservalue(L, 1);
    const int npcs = lua_gettop(L);
    pf_lua_member self = crowd_at(call, 1);
    const pf_actor highest = self.crowd->highest; /* an order may add NPCs without end */
    for (pf_actor actor = 1; actor <= highest; actor++) {
        if (!self.crowd->actors[actor].has_standing_order) continue;
        lua_rawgeti(L, npcs, actor);
        pf_lua_run_standing_order(call, npcs + 1);
        lua_settop(L, npcs);
        self = crowd_at(call, 1);
    }
    return self;
}

static int crowd_update(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_CROWD, 2);
    const double seconds = pf_lua_check_nonnegative(&call, pf_lua_argument(&call, 2, "seconds"));
    const pf_lua_member self = run_standing_orders(&call);
    pf_lua_finish_crowd(&call, self, pf_crowd_update(self.crowd->core, seconds));
    return 0;
}

static int crowd_turn(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_CROWD, 1);
    const pf_lua_member self = run_standing_orders(&call);
    pf_lua_finish_crowd(&call, self, pf_crowd_turn(self.crowd->core));
    return 0;
}

const luaL_Reg pf_lua_crowd_methods[] = {
    {"add", crowd_add},       {"at", crowd_npc_at}, {"send", crowd_send},
    {"update", crowd_update}, {"turn", crowd_turn}, {NULL, NULL},
};

/* ---- Making and closing a crowd ---- */

/* Pushes an empty crowd for the mover that is the first argument, and gives its index. */
static int push_crowd(const pf_lua_call *call) {
    lua_State *L = call->L;
    const int level = push_level(call);
    lua_createtable(L, 1, 1);
    lua_pushvalue(L, 1);
    lua_rawseti(L, -2, DEFAULT_MOVER);
    pf_lua_object *made = pf_lua_new_handle(call, PF_LUA_CROWD);
    lua_insert(L, -2);
    lua_setuservalue(L, -2);
    pf_lua_adopt(pf_lua_check_open(call, lua_touserdata(L, level)), made);
    made->crowd = pf_allocate_zeroed(&call->module->allocator, 1, sizeof *made->crowd);
    if (!made->crowd) pf_lua_memory_error(L);
    pf_lua_check_status(call, made, pf_crowd_create(made->grid, &made->crowd->core));
    return lua_gettop(L);
}

void pf_lua_free_crowd(pf_lua_module *module, pf_lua_object *object) {
    pf_lua_crowd *crowd = object->crowd;
    if (!crowd) return;
    pf_crowd_destroy(crowd->core);
    for (pf_actor actor = 1; actor <= crowd->highest; actor++)
        pf_level_release_agent(object->level, crowd->actors[actor].options.grid);
    pf_free(&module->allocator, crowd->actors);
    pf_free(&module->allocator, crowd);
}

/* ---- The functions that npc.lua is built on ---- */

static int new_crowd(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 1);
    push_crowd(&call);
    return 1;
}

/* npc.new: an NPC that may stand anywhere. It begins in a crowd of its own. */
static int new_npc(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 4);
    const pf_lua_value mover = pf_lua_argument(&call, 1, "mover");
    call.origin = check_any_mover(&call, mover)->origin;
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    const pf_lua_options given = pf_lua_check_options(&call, 4, PF_NEW_NPC_OPTIONS);
    pf_lua_actor actor = {.options = check_actor_options(&call, given), .has_others = true};
    actor.options.unchecked = true;
    pf_lua_value others;
    if (!pf_lua_get_option(&call, given, PF_OPTION_OTHERS, &others)) {
        lua_newtable(L);
        others.index = lua_gettop(L);
    } else if (!lua_istable(L, others.index) && !pf_lua_test(&call, others.index, PF_IS_CROWD)) {
        pf_lua_value_error(&call, others, "a list of actors, or a crowd");
    }
    if (add_npc(&call, push_crowd(&call), mover, cell, actor) == 2) return 2;
    const int npc = lua_gettop(L);
    lua_pushvalue(L, others.index);
    lua_setfield(L, npc, "others");
    pf_lua_read_others(L, npc);
    return 1;
}

/* add_body(crowd, x, y): a pinned NPC that may stand anywhere, for the game to `place`. */
static int add_body(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_CROWD, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    pf_lua_actor body = {.options = pf_actor_defaults()};
    body.options.pinned = body.options.unchecked = true;
    return add_npc(&call, 1, push_default_mover(L), cell, body);
}

/* transfer(crowd, npc): moves an NPC here from its crowd, with its orders and its step. */
static int transfer(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_CROWD, 2);
    const pf_lua_member from = pf_lua_find_npc(&call, pf_lua_argument(&call, 2, "npc").index);
    pf_lua_member to = crowd_at(&call, 1);
    if (!from.actor || from.object->level != to.object->level)
        pf_lua_error(L, "an NPC and its crowd must be of one level");
    if (from.crowd == to.crowd) return 0;
    make_room(&call, to);
    pf_lua_check_actor_status(
        &call, to, pf_crowd_transfer(from.crowd->core, from.actor, to.crowd->core, &to.actor));
    pf_lua_actor actor = from.crowd->actors[from.actor];
    actor.options.unchecked = true;
    enrol(&call, to, actor, 2);
    pf_lua_forget_actor(&call, from);
    pf_lua_finish_crowd(&call, from, PF_OK);
    pf_lua_finish_crowd(&call, to, PF_OK);
    return 0;
}

static int level_of(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 1);
    push_level(&call);
    return 1;
}

static int set_others_reader(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    lua_rawseti(L, PF_LUA_STORE, PF_STORE_NPC + PF_NPC_OTHERS_READER);
    return 0;
}

const luaL_Reg pf_lua_crowd_functions[] = {
    {"crowd", new_crowd},   {"new", new_npc},       {"add_body", add_body},
    {"transfer", transfer}, {"level_of", level_of}, {"set_others_reader", set_others_reader},
    {NULL, NULL},
};
