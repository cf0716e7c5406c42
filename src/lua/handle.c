#include "lua/handle.h"

#include "lua/arguments.h"

/* Less C memory than these is not worth a step of the collector, or a whole cycle. */
enum { LEAST_DEBT = 32 * 1024, LEAST_GROWTH = 4 * 1024 * 1024 };

enum { ANY_HANDLE = ((1 << PF_LUA_KINDS) - 1) & ~PF_A_ROUTE };

const char *pf_lua_kind_name(pf_lua_kind kind) {
    static const char *const names[] = {"level", "agent", "route", "field", "config", "scratch"};
    return names[kind];
}

void pf_lua_refuse_self(const pf_lua_call *call, unsigned kinds) {
    pf_lua_kind first = PF_LUA_LEVEL;
    while (!(kinds >> first & 1)) first++;
    pf_lua_refuse(call, 1, "%s expected, got %s; call methods with a colon",
                  pf_lua_kind_name(first), luaL_typename(call->L, 1));
}

/* Steps of a generational collector pass over old objects until Lua's own memory has doubled,
 * however much C memory they hold. An incremental one ends a cycle well before this is true. */
static bool needs_whole_cycle(const pf_lua_call *call) {
    const size_t lua_bytes = (size_t)lua_gc(call->L, LUA_GCCOUNT, 0) * 1024;
    return call->module->held / 2 > call->module->held_after_cycle + lua_bytes + LEAST_GROWTH / 2;
}

/* Only a new handle can add to the C memory that waits on the collector, so debts are paid here. */
static void pay_debt(const pf_lua_call *call) {
    pf_lua_module *module = call->module;
    const size_t debt = module->debt;
    if (debt < LEAST_DEBT) return;
    module->debt = 0;
    if (!pf_lua_may_collect(call->L)) return;
    if (!pf_lua_step_collector(call->L, debt)) {
        if (!needs_whole_cycle(call)) return;
        lua_gc(call->L, LUA_GCCOLLECT, 0);
    }
    module->held_after_cycle = module->held;
}

pf_lua_handle *pf_lua_new_handle(const pf_lua_call *call, pf_lua_kind kind) {
    lua_State *L = call->L;
    pay_debt(call);
    pf_lua_handle *handle = lua_newuserdata(L, sizeof *handle);
    handle->object = NULL;
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_METATABLES + kind);
    lua_setmetatable(L, -2);
    handle->object = pf_lua_object_create(&call->module->allocator, &call->module->root);
    if (!handle->object) pf_lua_raise_no_memory(L);
    return handle;
}

pf_lua_handle *pf_lua_new_mover(const pf_lua_call *call, pf_lua_kind kind, int needs) {
    lua_State *L = call->L;
    pf_lua_handle *handle = pf_lua_new_handle(call, kind);
    lua_createtable(L, PF_ANCHOR_NEEDS, 0);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, PF_ANCHOR_SELF);
    if (needs) {
        lua_pushvalue(L, needs);
        lua_rawseti(L, -2, PF_ANCHOR_NEEDS);
    }
    lua_setuservalue(L, -2);
    return handle;
}

void pf_lua_close(const pf_lua_call *call, const pf_lua_handle *handle) {
    if (handle->object) pf_lua_object_close(handle->object, &call->module->root);
}

static int close_handle(lua_State *L) {
    const pf_lua_call call = pf_lua_begin(L, 1);
    pf_lua_close(&call, pf_lua_check_self(&call, ANY_HANDLE));
    return 0;
}

/* __close is also given the error that ends the block. */
static int leave_block(lua_State *L) {
    lua_settop(L, 1);
    return close_handle(L);
}

static int collect_handle(lua_State *L) {
    pf_lua_module *module = lua_touserdata(L, lua_upvalueindex(1));
    if (module->closed) return 0;
    pf_lua_handle *handle = pf_lua_test(&(pf_lua_call){.L = L, .module = module}, 1, ANY_HANDLE);
    if (!handle || !handle->object) return 0;
    pf_lua_object_destroy(&module->allocator, handle->object, &module->root);
    handle->object = NULL;
    return 0;
}

const luaL_Reg pf_lua_handle_metamethods[] = {
    {"__gc", collect_handle}, {"__close", leave_block}, {NULL, NULL}};

const luaL_Reg pf_lua_closing_methods[] = {{"close", close_handle}, {NULL, NULL}};
