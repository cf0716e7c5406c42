/* One call from Lua: reading its arguments, raising its errors and pushing its results.
 * What every query runs is inline, since a short search costs no more than the call itself. */
#ifndef PF_LUA_CALL_H
#define PF_LUA_CALL_H

#include "base/compiler.h"
#include "lua/module.h"

typedef struct {
    lua_State *L;
    pf_lua_module *module;
    int count;                  /* of arguments; what lies above them on the stack is ours */
    int buffer_count;           /* of `buffers` */
    int crowd;                  /* where on the stack the crowd that is `blocked` is, or 0 */
    struct pf_lua_handle *self; /* the first argument, in a method */
    pf_cell origin;             /* what the script calls the cell 0,0 */
    struct pf_lua_cell_buffer *buffers[PF_LUA_MAX_LISTS];
} pf_lua_call;

/* A value on the stack, with the argument that it came from and its name for messages. */
typedef struct {
    int index;
    int argument; /* 0 for a value that is assigned to a field */
    const char *name;
} pf_lua_value;

/* ---- Errors. Each `pattern` is lua_pushfstring's. ---- */

_Noreturn void pf_lua_error(lua_State *L, const char *pattern, ...);
_Noreturn void pf_lua_memory_error(lua_State *L);
_Noreturn void pf_lua_argument_error(const pf_lua_call *call, int argument, const char *pattern,
                                     ...);

/* "NAME must be WANTED, got ...". */
_Noreturn void pf_lua_value_error(const pf_lua_call *call, pf_lua_value value, const char *wanted);

/* Raises the error that the library found in an argument. */
_Noreturn void pf_lua_input_error(const pf_lua_call *call, int argument, pf_status status,
                                  const pf_error *error);

/* Raises the error for PF_NO_MEMORY or PF_BAD_ARGUMENT. */
_Noreturn void pf_lua_status_error(lua_State *L, pf_status status);

/* ---- Arguments ---- */

/* Raises an error if any argument after the first `most` is not nil. */
void pf_lua_check_no_more(const pf_lua_call *call, int most);

/* Begins a function that takes at most `most` arguments. */
static inline void pf_lua_begin(pf_lua_call *call, lua_State *L, int most) {
    call->L = L;
    call->module = lua_touserdata(L, lua_upvalueindex(1));
    call->count = lua_gettop(L);
    call->buffer_count = 0;
    call->crowd = 0;
    call->module->calls++;
    if (call->module->closed) pf_lua_error(L, "the Lua state is closing");
    if (call->count > most) pf_lua_check_no_more(call, most);
}

/* A missing argument gets the index of an upvalue that no function has, which reads as none. */
static inline pf_lua_value pf_lua_argument(const pf_lua_call *call, int number, const char *name) {
    return (pf_lua_value){number <= call->count ? number : lua_upvalueindex(255), number, name};
}

/* Whether the argument is given, and is not nil. */
static inline bool pf_lua_has_argument(const pf_lua_call *call, int number) {
    return number <= call->count && !lua_isnil(call->L, number);
}

/* Whether the value is a whole number that fits. Strings are not numbers here. */
static inline bool pf_lua_to_integer(lua_State *L, int index, int64_t *integer) {
    if (!PF_RARELY(!lua_isinteger(L, index))) {
        *integer = lua_tointeger(L, index);
        return true;
    }
    if (lua_type(L, index) != LUA_TNUMBER) return false;
    const lua_Number number = lua_tonumber(L, index);
    if (!(number >= -0x1p63 && number < 0x1p63)) return false;
    *integer = (int64_t)number;
    return (lua_Number)*integer == number;
}

/* An ID or a character; PF_NO_TILE if the value is neither. */
static inline pf_tile pf_lua_to_tile(lua_State *L, int index) {
    int64_t id = 0;
    if (pf_lua_to_integer(L, index, &id))
        return id >= INT32_MIN && id <= UINT32_MAX ? id : PF_NO_TILE;
    if (lua_type(L, index) != LUA_TSTRING) return PF_NO_TILE;
    size_t size = 0;
    const char *text = lua_tolstring(L, index, &size);
    return pf_tile_of_character(text, size);
}

/* NULL unless the value is a string with no NUL in it. */
const char *pf_lua_to_string(lua_State *L, int index);

/* The functions named "check" raise an error unless the value is of the right type and range. */

static inline int64_t pf_lua_check_integer(const pf_lua_call *call, pf_lua_value value) {
    int64_t integer = 0;
    if (!pf_lua_to_integer(call->L, value.index, &integer))
        pf_lua_value_error(call, value, "a whole number");
    return integer;
}

int32_t pf_lua_check_range(const pf_lua_call *call, pf_lua_value value, int32_t least,
                           int32_t most);

/* The number may be infinite. */
double pf_lua_check_nonnegative(const pf_lua_call *call, pf_lua_value value);
bool pf_lua_check_boolean(const pf_lua_call *call, pf_lua_value value);
const char *pf_lua_check_bytes(const pf_lua_call *call, pf_lua_value value, size_t *size);

/* A string with no NUL in it. The second gives NULL for nil. */
const char *pf_lua_check_string(const pf_lua_call *call, pf_lua_value value);
const char *pf_lua_check_optional_string(const pf_lua_call *call, pf_lua_value value);

/* Coordinates are clamped to this, far off any level, so that none wraps around onto it. */
enum { PF_LUA_FAR = 1 << 29 };

static inline int32_t pf_lua_coordinate(int64_t given, int64_t origin) {
    const uint64_t shifted = (uint64_t)given - (uint64_t)origin + PF_LUA_FAR;
    if (PF_RARELY(shifted > 2 * (uint64_t)PF_LUA_FAR))
        return given < origin ? -PF_LUA_FAR : PF_LUA_FAR;
    return (int32_t)(given - origin);
}

static inline pf_cell pf_lua_cell_at(const pf_lua_call *call, int64_t x, int64_t y) {
    return (pf_cell){pf_lua_coordinate(x, call->origin.x), pf_lua_coordinate(y, call->origin.y)};
}

/* Reads the argument `first` and the one after it. */
pf_cell pf_lua_check_any_cell(const pf_lua_call *call, int first, const char *x_name,
                              const char *y_name);

/* The same, with the usual case inline: both are integers. */
PF_INLINE pf_cell pf_lua_check_cell(const pf_lua_call *call, int first, const char *x_name,
                                    const char *y_name) {
    lua_State *L = call->L;
    if (PF_RARELY(call->count <= first || !lua_isinteger(L, first) || !lua_isinteger(L, first + 1)))
        return pf_lua_check_any_cell(call, first, x_name, y_name);
    return pf_lua_cell_at(call, lua_tointeger(L, first), lua_tointeger(L, first + 1));
}

/* ---- Buffers ----
 *
 * A visitor must not call Lua, where a finaliser could free the grid. So it fills a buffer that
 * begins on the C stack, and the query is made again if that was too small. */

typedef struct {
    void *items;
    size_t item_size, capacity;
    size_t count; /* with those that there was no room for */
} pf_lua_buffer;

#define PF_LUA_BUFFER(array) ((pf_lua_buffer){(array), sizeof *(array), PF_COUNT(array), 0})

static inline void pf_lua_buffer_add(pf_lua_buffer *buffer, const void *item) {
    if (buffer->count < buffer->capacity)
        memcpy((char *)buffer->items + buffer->count * buffer->item_size, item, buffer->item_size);
    buffer->count++;
}

/* Whether it was too small, in which case it is now empty, and large enough. */
bool pf_lua_buffer_grew(const pf_lua_call *call, pf_lua_buffer *buffer);

/* ---- Results. Those that push return how many values they pushed. ---- */

static inline int pf_lua_push_nil(lua_State *L) {
    lua_pushnil(L);
    return 1;
}

static inline int pf_lua_push_boolean(lua_State *L, bool value) {
    lua_pushboolean(L, value);
    return 1;
}

/* As an integer, if it is whole. */
static inline int pf_lua_push_number(lua_State *L, double number) {
    const double limit = sizeof(lua_Integer) < 8 ? 0x1p31 : 0x1p53; /* 5.1's is a ptrdiff_t */
    if (number > -limit && number < limit && (double)(lua_Integer)number == number)
        lua_pushinteger(L, (lua_Integer)number);
    else
        lua_pushnumber(L, number);
    return 1;
}

static inline int pf_lua_push_cell(const pf_lua_call *call, pf_cell cell) {
    lua_pushinteger(call->L, (lua_Integer)cell.x + call->origin.x);
    lua_pushinteger(call->L, (lua_Integer)cell.y + call->origin.y);
    return 2;
}

/* nil, and the status's name. */
int pf_lua_push_reason(lua_State *L, pf_status status);

/* nil, and the message; but running out of memory raises an error. */
int pf_lua_push_failure(lua_State *L, pf_status status, const pf_error *error);

/* A list of {x =, y =}. No finaliser must be able to free `cells`. */
int pf_lua_push_cells(const pf_lua_call *call, pf_cells cells);

/* These change the table on top of the stack. A string that is NULL is left out. */
void pf_lua_set_string(lua_State *L, const char *key, const char *string);
void pf_lua_set_number(lua_State *L, const char *key, double number);
void pf_lua_set_xy(const pf_lua_call *call, pf_cell cell);
void pf_lua_set_cell_at(const pf_lua_call *call, size_t index, pf_cell cell);

#endif
