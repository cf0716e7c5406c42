/* pathfind.route: a route on a cached file, with no level for the script to hold. */
#include "lua/options.h"
#include "lua/order.h"
#include "lua/results.h"
#include "lua/route.h"

/* No handle can be made while a level is on loan from the cache, so one is kept ready. */
static pf_lua_handle *push_spare_level(const pf_lua_call *call) {
    lua_State *L = call->L;
    if (lua_rawgeti(L, PF_LUA_STORE, PF_STORE_SPARE_LEVEL) != LUA_TUSERDATA)
        return pf_lua_new_mover(call, PF_LUA_LEVEL, 0);
    lua_pushboolean(L, false);
    lua_rawseti(L, PF_LUA_STORE, PF_STORE_SPARE_LEVEL);
    return lua_touserdata(L, -1);
}

static bool is_clone_of(const pf_lua_handle *handle, pf_lua_loaded cached) {
    return handle && handle->object && handle->object->sources == cached.sources;
}

/* Routes of one file share a clone that no script sees, until the collector takes it. This puts
 * the clone at index 1, and uses the spare handle on top of the stack if there is none yet. */
static pf_status lend_level(const pf_lua_call *call, pf_lua_handle *spare, pf_lua_loaded cached) {
    lua_State *L = call->L;
    const int number = cached.sources->number;
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_LENT);
    lua_rawgeti(L, -1, number);
    if (is_clone_of(lua_touserdata(L, -1), cached)) {
        pf_lua_cache_measure(&call->module->cache, cached.sources);
        lua_replace(L, 1);
        lua_pop(L, 1);
        lua_rawseti(L, PF_LUA_STORE, PF_STORE_SPARE_LEVEL);
        return PF_OK;
    }
    PF_TRY(pf_lua_fill_with_clone(call, spare, cached));
    lua_pushvalue(L, -3);
    lua_replace(L, 1);
    lua_pushvalue(L, 1);
    lua_rawseti(L, -3, number);
    return PF_OK;
}

static int route(lua_State *L) {
    enum { OPTIONS = 6, ALLOWED = PF_LOAD_OPTIONS | PF_ROUTE_OPTIONS };
    pf_lua_call call = pf_lua_begin(L, 6);
    pf_lua_order asked = pf_lua_file_order(&call);
    pf_lua_two_cells(&call); /* a mistake is raised even if the file is bad */
    lua_settop(L, OPTIONS);
    pf_lua_read_order(&call, OPTIONS, ALLOWED, &asked);
    pf_lua_handle *spare = push_spare_level(&call);
    pf_lua_loaded cached;
    pf_error error;
    pf_status status = pf_lua_carry_out(&call, &asked, &cached, &error);
    pf_lua_reader_end(&asked.reader);
    if (status == PF_OK) status = lend_level(&call, spare, cached);
    if (status != PF_OK) return pf_lua_push_failure(L, status, &error);
    lua_settop(L, OPTIONS);
    call.self = lua_touserdata(L, 1);
    call.origin = pf_lua_self(&call)->origin;
    return pf_lua_answer_route(&call, ALLOWED);
}

const luaL_Reg pf_lua_file_route_functions[] = {{"route", route}, {NULL, NULL}};
