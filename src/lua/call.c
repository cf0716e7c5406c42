/* The errors, argument checks and results that are not inline in call.h. */
#include "lua/call.h"

#include <stdlib.h>

/* ---- Errors. Lua does not declare that lua_error never returns, hence each abort. ---- */

void pf_lua_error(lua_State *L, const char *pattern, ...) {
    luaL_where(L, 1);
    va_list arguments;
    va_start(arguments, pattern);
    lua_pushvfstring(L, pattern, arguments);
    va_end(arguments);
    lua_concat(L, 2);
    lua_error(L);
    abort();
}

void pf_lua_memory_error(lua_State *L) {
    lua_pushliteral(L, "not enough memory"); /* Lua's own words, which need no allocation */
    lua_error(L);
    abort();
}

void pf_lua_argument_error(const pf_lua_call *call, int argument, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *message = lua_pushvfstring(call->L, pattern, arguments);
    va_end(arguments);
    if (argument == 0) pf_lua_error(call->L, "%s", message);
    luaL_argerror(call->L, argument, message);
    abort();
}

void pf_lua_value_error(const pf_lua_call *call, pf_lua_value value, const char *wanted) {
    lua_State *L = call->L;
    const char *got = luaL_typename(L, value.index);
    if (lua_type(L, value.index) == LUA_TNUMBER) got = lua_tostring(L, value.index);
    pf_lua_argument_error(call, value.argument, "%s must be %s, got %s", value.name, wanted, got);
}

void pf_lua_input_error(const pf_lua_call *call, int argument, pf_status status,
                        const pf_error *error) {
    if (status == PF_NO_MEMORY) pf_lua_memory_error(call->L);
    pf_lua_argument_error(call, argument, "%s", error->cause);
}

void pf_lua_status_error(lua_State *L, pf_status status) {
    if (status == PF_NO_MEMORY) pf_lua_memory_error(L);
    pf_lua_error(L, "past a limit: the level has too many links, or `within` covers too many cells "
                    "around the goals");
}

/* ---- Arguments ---- */

void pf_lua_check_no_more(const pf_lua_call *call, int most) {
    for (int number = most + 1; number <= call->count; number++)
        if (!lua_isnil(call->L, number))
            pf_lua_argument_error(call, number, "too many arguments: this %s is not used",
                                  luaL_typename(call->L, number));
}

const char *pf_lua_to_string(lua_State *L, int index) {
    size_t size = 0;
    const char *string = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &size) : NULL;
    return string && strlen(string) == size ? string : NULL;
}

int32_t pf_lua_check_range(const pf_lua_call *call, pf_lua_value value, int32_t least,
                           int32_t most) {
    const int64_t integer = pf_lua_check_integer(call, value);
    if (integer >= least && integer <= most) return (int32_t)integer;
    pf_lua_value_error(call, value, lua_pushfstring(call->L, "from %d to %d", least, most));
}

double pf_lua_check_nonnegative(const pf_lua_call *call, pf_lua_value value) {
    const lua_Number number = lua_tonumber(call->L, value.index);
    if (lua_type(call->L, value.index) == LUA_TNUMBER && number >= 0) return number;
    pf_lua_value_error(call, value, "a number, 0 or more");
}

bool pf_lua_check_boolean(const pf_lua_call *call, pf_lua_value value) {
    if (!lua_isboolean(call->L, value.index)) pf_lua_value_error(call, value, "true or false");
    return lua_toboolean(call->L, value.index);
}

const char *pf_lua_check_bytes(const pf_lua_call *call, pf_lua_value value, size_t *size) {
    if (lua_type(call->L, value.index) != LUA_TSTRING) pf_lua_value_error(call, value, "a string");
    return lua_tolstring(call->L, value.index, size);
}

const char *pf_lua_check_string(const pf_lua_call *call, pf_lua_value value) {
    size_t size = 0;
    const char *string = pf_lua_check_bytes(call, value, &size);
    if (strlen(string) != size)
        pf_lua_argument_error(call, value.argument, "%s must not hold a zero byte", value.name);
    return string;
}

const char *pf_lua_check_optional_string(const pf_lua_call *call, pf_lua_value value) {
    return lua_isnoneornil(call->L, value.index) ? NULL : pf_lua_check_string(call, value);
}

pf_cell pf_lua_check_any_cell(const pf_lua_call *call, int first, const char *x_name,
                              const char *y_name) {
    const int64_t x = pf_lua_check_integer(call, pf_lua_argument(call, first, x_name));
    const int64_t y = pf_lua_check_integer(call, pf_lua_argument(call, first + 1, y_name));
    return pf_lua_cell_at(call, x, y);
}

/* ---- Results ---- */

int pf_lua_push_reason(lua_State *L, pf_status status) {
    lua_pushnil(L);
    lua_pushstring(L, pf_status_name(status));
    return 2;
}

int pf_lua_push_failure(lua_State *L, pf_status status, const pf_error *error) {
    if (status == PF_NO_MEMORY) pf_lua_memory_error(L);
    char text[PF_ERROR_TEXT_SIZE];
    lua_pushnil(L);
    lua_pushstring(L, pf_error_text(error, text));
    return 2;
}

int pf_lua_push_cells(const pf_lua_call *call, pf_cells cells) {
    lua_createtable(call->L, (int)cells.count, 0);
    for (size_t i = 0; i < cells.count; i++) pf_lua_set_cell_at(call, i + 1, cells.items[i]);
    return 1;
}

void pf_lua_set_string(lua_State *L, const char *key, const char *string) {
    if (!string) return;
    lua_pushstring(L, string);
    lua_setfield(L, -2, key);
}

void pf_lua_set_number(lua_State *L, const char *key, double number) {
    pf_lua_push_number(L, number);
    lua_setfield(L, -2, key);
}

void pf_lua_set_xy(const pf_lua_call *call, pf_cell cell) {
    pf_lua_push_cell(call, cell);
    lua_setfield(call->L, -3, "y");
    lua_setfield(call->L, -2, "x");
}

void pf_lua_set_cell_at(const pf_lua_call *call, size_t index, pf_cell cell) {
    lua_createtable(call->L, 0, 2);
    pf_lua_set_xy(call, cell);
    lua_rawseti(call->L, -2, (lua_Integer)index);
}

/* ---- Buffers ---- */

bool pf_lua_buffer_grew(const pf_lua_call *call, pf_lua_buffer *buffer) {
    if (buffer->count <= buffer->capacity) return false;
    lua_settop(call->L, call->count);
    buffer->items = lua_newuserdata(call->L, buffer->count * buffer->item_size);
    buffer->capacity = buffer->count;
    buffer->count = 0;
    return true;
}
