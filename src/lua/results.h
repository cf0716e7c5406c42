/* Ending a call, and giving its answer to Lua. */
#ifndef PF_LUA_RESULTS_H
#define PF_LUA_RESULTS_H

#include "lua/cells.h"
#include "lua/handle.h"

/* Raises the error for a status that is no answer. */
_Noreturn void pf_lua_raise_status(lua_State *L, pf_status status);

/* Call this after work on `object`. It charges the cache for any tables that the work built, and
 * raises an error unless `status` is PF_OK or a reason why there is no way. */
static inline pf_status pf_lua_settle(const pf_lua_call *call, const pf_lua_object *object,
                                      pf_status status) {
    if (call->module->grew) pf_lua_cache_measure(&call->module->cache, object->sources);
    call->module->grew = false;
    if (status > PF_TOO_FAR) pf_lua_raise_status(call->L, status);
    return status;
}

static inline void pf_lua_release_lists(pf_lua_call *call) {
    while (call->list_count > 0) call->lists[--call->list_count]->busy = false;
}

/* Ends a call that read lists of cells: releases them, then settles. */
static inline pf_status pf_lua_finish(pf_lua_call *call, const pf_lua_object *object,
                                      pf_status status) {
    pf_lua_release_lists(call);
    return pf_lua_settle(call, object, status);
}

/* These return how many values they push. */

static inline int pf_lua_push_boolean(lua_State *L, bool value) {
    lua_pushboolean(L, value);
    return 1;
}

static inline int pf_lua_push_nil(lua_State *L) {
    lua_pushnil(L);
    return 1;
}

/* As an integer, if it is whole. */
static inline int pf_lua_push_number(lua_State *L, double number) {
    if (number > -0x1p53 && number < 0x1p53 && (double)(lua_Integer)number == number)
        lua_pushinteger(L, (lua_Integer)number);
    else
        lua_pushnumber(L, number);
    return 1;
}

/* nil, and the status's name. */
int pf_lua_push_reason(lua_State *L, pf_status status);

/* nil, and the message; but running out of memory raises an error. */
int pf_lua_push_failure(lua_State *L, pf_status status, const pf_error *error);

/* Raises the error that an argument led to. */
_Noreturn void pf_lua_refuse_for(const pf_lua_call *call, int argument, pf_status status,
                                 const pf_error *error);

/* Sets a field of the table on top of the stack. A string that is NULL is left out. */
void pf_lua_set_string(lua_State *L, const char *key, const char *string);
void pf_lua_set_number(lua_State *L, const char *key, double number);

#endif
