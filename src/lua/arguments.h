/* Reading a call's arguments. A wrong one raises an error that names it. */
#ifndef PF_LUA_ARGUMENTS_H
#define PF_LUA_ARGUMENTS_H

#include "lua/module.h"

/* A value on the stack that is an argument, or came out of one. */
typedef struct {
    int index;
    int argument;
    const char *name;
} pf_lua_value;

static inline pf_lua_value pf_lua_argument(int index, const char *name) {
    return (pf_lua_value){index, index, name};
}

/* `pattern` is lua_pushfstring's. */
_Noreturn void pf_lua_refuse(const pf_lua_call *call, int argument, const char *pattern, ...);

/* "NAME must be WANTED, got ...". */
_Noreturn void pf_lua_expected(const pf_lua_call *call, pf_lua_value value, const char *wanted);

/* Whether the value is a whole number that fits. Strings are not numbers here. */
static inline bool pf_lua_to_integer(lua_State *L, int index, int64_t *integer) {
    if (lua_isinteger(L, index)) {
        *integer = lua_tointeger(L, index);
        return true;
    }
    if (lua_type(L, index) != LUA_TNUMBER) return false;
    const lua_Number number = lua_tonumber(L, index);
    if (!(number >= -0x1p63 && number < 0x1p63)) return false;
    *integer = (int64_t)number;
    return (lua_Number)*integer == number;
}

static inline int64_t pf_lua_integer(const pf_lua_call *call, pf_lua_value value) {
    int64_t integer = 0;
    if (!pf_lua_to_integer(call->L, value.index, &integer))
        pf_lua_expected(call, value, "a whole number");
    return integer;
}

int32_t pf_lua_integer_between(const pf_lua_call *call, pf_lua_value value, int32_t least,
                               int32_t most);

/* A number that is not negative. It may be infinite. */
double pf_lua_amount(const pf_lua_call *call, pf_lua_value value);
bool pf_lua_boolean(const pf_lua_call *call, pf_lua_value value);

/* Bytes of any kind. */
const char *pf_lua_bytes(const pf_lua_call *call, pf_lua_value value, size_t *size);

/* NULL unless the value is a string with no NUL in it. */
const char *pf_lua_to_string(lua_State *L, int index);

/* A string with no NUL in it. */
const char *pf_lua_string(const pf_lua_call *call, pf_lua_value value);
const char *pf_lua_optional_string(const pf_lua_call *call, pf_lua_value value);

/* An ID or a character; PF_NO_TILE if the value is neither. */
pf_tile pf_lua_to_tile(lua_State *L, int index);

#endif
