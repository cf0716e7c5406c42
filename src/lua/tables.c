/* Reading a script's tables: lists, lists of cells, and options. */
#include "lua/tables.h"

#include <stdio.h>

#include "base/text.h"
#include "lua/crowd.h"

/* ---- Keys ---- */

pf_lua_keys pf_lua_scan_keys(lua_State *L, int table) {
    pf_lua_keys keys = {0};
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        int64_t index = -1;
        if (pf_lua_to_integer(L, -2, &index) && index >= 0) {
            keys.has_zero |= index == 0;
            keys.count += index > 0;
            keys.highest = PF_MAX(keys.highest, index);
        } else if (lua_type(L, -2) == LUA_TNUMBER) {
            keys.has_other_number = true;
        } else {
            keys.has_name = true;
        }
    }
    return keys;
}

void pf_lua_note_error(pf_error *first, const char *pattern, ...) {
    char cause[2 * sizeof first->cause];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(cause, sizeof cause, pattern, arguments);
    va_end(arguments);
    pf_error error;
    pf_fail(&error, (pf_place){0}, "%s", cause);
    if (!first->cause[0] || strcmp(error.cause, first->cause) < 0) *first = error;
}

/* ---- Lists ---- */

const char *pf_lua_list_name(const pf_lua_call *call, const pf_lua_list *list) {
    return lua_pushfstring(call->L, list->is_row ? "%s[%d]" : "%s", list->table.name, list->row);
}

static _Noreturn void list_error(const pf_lua_call *call, const pf_lua_list *list,
                                 const char *problem) {
    pf_lua_argument_error(call, list->table.argument, "%s %s", pf_lua_list_name(call, list),
                          problem);
}

static _Noreturn void hole_error(const pf_lua_call *call, const pf_lua_list *list, int index) {
    const char *name = pf_lua_list_name(call, list);
    list_error(call, list, lua_pushfstring(call->L, "has a hole: %s[%d] is nil", name, index));
}

static bool has_item(lua_State *L, int table, int index) {
    const bool has = lua_geti(L, table, index) != LUA_TNIL;
    lua_pop(L, 1);
    return has;
}

static bool has_metatable(lua_State *L, int table) {
    if (!lua_getmetatable(L, table)) return false;
    lua_pop(L, 1);
    return true;
}

/* A proxy's items come from __index, so only __len can say how many there are. */
static int64_t last_index_by_metatable(const pf_lua_call *call, const pf_lua_list *list,
                                       int64_t highest) {
    lua_State *L = call->L;
    int64_t last = highest;
    if (luaL_callmeta(L, list->table.index, "__len")) {
        if (!pf_lua_to_integer(L, -1, &last) || last < highest)
            list_error(call, list, "has a __len that does not count all its items");
        lua_pop(L, 1);
    } else if (highest == 0 && has_item(L, list->table.index, 1)) {
        list_error(call, list, "has its items from __index, so it needs __len");
    }
    return last;
}

/* Gives the last index, having looked at every key. */
static int64_t check_keys(const pf_lua_call *call, pf_lua_list *list) {
    lua_State *L = call->L;
    const pf_lua_keys keys = pf_lua_scan_keys(L, list->table.index);
    if (keys.has_zero && list->first == 1) list_error(call, list, "must count from 1, not 0");
    if (keys.has_other_number) list_error(call, list, "has an index that is negative or not whole");
    list->keys_checked = true;
    if (has_metatable(L, list->table.index)) /* its __index may fill the holes */
        return last_index_by_metatable(call, list, keys.highest);
    for (int i = 1; keys.count < keys.highest; i++)
        if (!has_item(L, list->table.index, i)) hole_error(call, list, i);
    return keys.highest;
}

/* Whether lua_next gives no key after `last`, or none at all if that is 0. */
static bool is_last_key(lua_State *L, int table, int64_t last) {
    if (last == 0)
        lua_pushnil(L);
    else
        lua_pushinteger(L, (lua_Integer)last);
    if (!lua_next(L, table)) return true;
    lua_pop(L, 2);
    return false;
}

int pf_lua_list_length(const pf_lua_call *call, pf_lua_list *list) {
    lua_State *L = call->L;
    const int table = list->table.index;
    int64_t last = (int64_t)lua_rawlen(L, table);
    if (list->first == 0 || has_metatable(L, table) || !is_last_key(L, table, last))
        last = check_keys(call, list);
    return (int)PF_MIN(last, INT32_MAX - 1) + 1 - list->first;
}

void pf_lua_push_checked_item(const pf_lua_call *call, pf_lua_list *list, int index) {
    if (!list->keys_checked) check_keys(call, list);
    if (lua_geti(call->L, list->table.index, index) == LUA_TNIL) hole_error(call, list, index);
}

/* ---- Lists of cells ---- */

static pf_cell *push_cell_buffer(pf_lua_call *call, size_t count) {
    lua_State *L = call->L;
    const int slot = PF_STORE_CELL_BUFFERS + call->buffer_count;
    lua_rawgeti(L, PF_LUA_STORE, slot);
    pf_lua_cell_buffer *buffer = lua_touserdata(L, -1);
    if (!buffer || buffer->in_use || buffer->capacity < count) {
        lua_pop(L, 1);
        const size_t capacity = count + count / 2 + 16;
        buffer = lua_newuserdata(L, sizeof *buffer + capacity * sizeof *buffer->cells);
        buffer->capacity = capacity;
        lua_pushvalue(L, -1);
        lua_rawseti(L, PF_LUA_STORE, slot);
    }
    buffer->in_use = true;
    call->buffers[call->buffer_count++] = buffer;
    return buffer->cells;
}

/* One cell, or a set of actors, would otherwise be taken for an empty list. */
static bool holds_cells_by_key(lua_State *L, int table) {
    const int top = lua_gettop(L);
    bool found = lua_getfield(L, table, "x") == LUA_TNUMBER;
    for (lua_pushnil(L); !found && lua_next(L, table); lua_pop(L, 1))
        found = lua_istable(L, -1) || lua_istable(L, -2);
    lua_settop(L, top);
    return found;
}

/* Reads the value on top of the stack, and leaves others above it. The strings "x" and "y" are at
 * `keys` and after it: lua_getfield would have to look each up again. */
static bool to_cell(lua_State *L, const pf_lua_call *call, int keys, pf_cell *cell) {
    const int type = lua_type(L, -1);
    if (type < LUA_TTABLE || type == LUA_TFUNCTION) return false; /* LuaJIT's cdata may pass */
    lua_pushvalue(L, keys);
    if (lua_gettable(L, -2) != LUA_TNIL) {
        lua_pushvalue(L, keys + 1);
        lua_gettable(L, -3);
    } else {
        lua_geti(L, -2, 1);
        lua_geti(L, -3, 2);
    }
    int64_t x = 0, y = 0;
    if (!pf_lua_to_integer(L, -2, &x) || !pf_lua_to_integer(L, -1, &y)) return false;
    *cell = pf_lua_cell_at(call, x, y);
    return true;
}

enum { STANDS_FOR_CELLS = PF_IS_FIELD | PF_IS_VIEW | PF_IS_CROWD };

/* The list is the object's own, so it lasts only until Lua next allocates. */
static pf_cells borrow_cells(const pf_lua_call *call, const pf_lua_object *object) {
    pf_cells cells = {0};
    pf_status status = PF_OK;
    switch (object->kind) {
    case PF_LUA_VIEW: status = pf_fov_cells(object->fov, &cells); break;
    case PF_LUA_CROWD: status = pf_crowd_cells(object->crowd->core, &cells); break;
    default: status = pf_field_cells(object->field, &cells);
    }
    pf_lua_check_status(call, object, status);
    return cells;
}

pf_cells pf_lua_copy_cells(pf_lua_call *call, const pf_lua_handle *handle) {
    for (;;) {
        const size_t room = borrow_cells(call, pf_lua_check_open(call, handle)).count;
        pf_cell *copy = push_cell_buffer(call, room);
        const pf_lua_object *object = pf_lua_check_open(call, handle);
        const pf_cells cells = borrow_cells(call, object);
        if (cells.count <= room) {
            /* It may be of a level with another origin. */
            for (size_t i = 0; i < cells.count; i++)
                copy[i] = pf_lua_cell_at(call, (int64_t)cells.items[i].x + object->origin.x,
                                         (int64_t)cells.items[i].y + object->origin.y);
            return (pf_cells){copy, cells.count};
        }
        call->buffers[--call->buffer_count]->in_use = false; /* a finaliser added to them */
        lua_pop(call->L, 1);
    }
}

static void check_cell_count(const pf_lua_call *call, pf_lua_value value, size_t count) {
    if (count > PF_MAX_LIST)
        pf_lua_argument_error(call, value.argument, "%s is over the limit of %d cells", value.name,
                              PF_MAX_LIST);
}

static pf_cells check_handle_of_cells(pf_lua_call *call, pf_lua_value value) {
    const pf_lua_handle *handle = pf_lua_test(call, value.index, STANDS_FOR_CELLS);
    if (!handle) pf_lua_value_error(call, value, "a list of cells");
    lua_pop(call->L, 1);
    const pf_cells cells = pf_lua_copy_cells(call, handle);
    check_cell_count(call, value, cells.count);
    return cells;
}

pf_cells pf_lua_check_cells(pf_lua_call *call, pf_lua_value value) {
    lua_State *L = call->L;
    if (!lua_istable(L, value.index)) return check_handle_of_cells(call, value);
    pf_lua_list list = {.table = value, .first = 1};
    const int count = pf_lua_list_length(call, &list);
    check_cell_count(call, value, (size_t)count);
    if (count == 0 && holds_cells_by_key(L, value.index))
        list_error(call, &list, "must be a list, as in { {x = 1, y = 2} }");
    pf_cell *cells = push_cell_buffer(call, (size_t)count);
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_X);
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_Y);
    const int top = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        pf_lua_push_item(L, value.index, call, &list, i);
        if (PF_RARELY(!to_cell(L, call, top - 1, &cells[i - 1])))
            pf_lua_argument_error(
                call, value.argument,
                "%s[%d] must be a cell of whole numbers, as in {1, 2} or {x = 1, y = 2}",
                value.name, i);
        lua_settop(L, top);
    }
    lua_pop(L, 2);
    return (pf_cells){cells, (size_t)count};
}

const double *pf_lua_check_costs(pf_lua_call *call, pf_lua_value value, size_t count) {
    _Static_assert(sizeof(double) == sizeof(pf_cell), "a cell's room must hold a cost");
    lua_State *L = call->L;
    if (!lua_istable(L, value.index)) pf_lua_value_error(call, value, "a list of numbers");
    pf_lua_list list = {.table = value, .first = 1};
    const int length = pf_lua_list_length(call, &list);
    if ((size_t)length != count)
        list_error(
            call, &list,
            lua_pushfstring(L, "must have a number for each cell: %d, not %d", (int)count, length));
    double *costs = (void *)push_cell_buffer(call, count);
    const int top = lua_gettop(L);
    for (int i = 1; i <= length; i++) {
        pf_lua_push_item(L, value.index, call, &list, i);
        const double cost = costs[i - 1] = lua_tonumber(L, -1);
        if (lua_type(L, -1) != LUA_TNUMBER ||
            !(cost >= -PF_MAX_GOAL_COST && cost <= PF_MAX_GOAL_COST))
            pf_lua_argument_error(call, value.argument, "%s[%d] must be a number from %d to %d",
                                  value.name, i, -PF_MAX_GOAL_COST, PF_MAX_GOAL_COST);
        lua_settop(L, top);
    }
    return costs;
}

pf_crowd *pf_lua_check_blocked(pf_lua_call *call, pf_lua_value value, pf_cells *cells) {
    const pf_lua_handle *handle =
        lua_istable(call->L, value.index) ? NULL : pf_lua_test(call, value.index, PF_IS_CROWD);
    if (handle) {
        const pf_lua_object *given = pf_lua_check_open(call, handle), *self = pf_lua_self(call);
        /* An NPC's order takes no notice of a crowd, so it needs the cells of any but its own. */
        if (self->crowd ? self == given : self->level == given->level) {
            call->crowd = value.index;
            return given->crowd->core;
        }
    }
    *cells = pf_lua_check_cells(call, value);
    return NULL;
}

/* ---- Options ---- */

const char *const pf_lua_option_names[PF_OPTION_COUNT] = {
    "blocked", "avoid",  "avoid_cost", "max_cost", "within", "sight", "closest",
    "costs",   "stop",   "read",       "config",   "format", "level", "path",
    "cost",    "oneway", "speed",      "patience", "pinned", "agent", "others",
};

static _Noreturn void unknown_option_error(const pf_lua_call *call, int argument, unsigned allowed,
                                           const char *name) {
    const char *choices[PF_OPTION_COUNT];
    size_t count = 0;
    for (int i = 0; i < PF_OPTION_COUNT; i++)
        if (allowed >> i & 1) choices[count++] = pf_lua_option_names[i];
    pf_lua_argument_error(call, argument, "unknown option '%s'; the nearest is '%s'", name,
                          pf_nearest_word(name, choices, count));
}

static unsigned option_bit(const char *name, unsigned allowed) {
    for (int i = 0; i < PF_OPTION_COUNT; i++) {
        const char *known = pf_lua_option_names[i];
        if (*name == *known && allowed >> i & 1 && strcmp(name, known) == 0) return 1U << i;
    }
    return 0;
}

pf_lua_options pf_lua_check_options(const pf_lua_call *call, int argument, unsigned allowed) {
    lua_State *L = call->L;
    pf_lua_options options = {argument, 0};
    const int type = argument <= call->count ? lua_type(L, argument) : LUA_TNIL;
    if (type == LUA_TNIL) return options;
    if (type != LUA_TTABLE)
        pf_lua_value_error(call, pf_lua_argument(call, argument, "opts"), "a table");
    const char *unknown = NULL; /* the first in alphabetical order */
    for (lua_pushnil(L); lua_next(L, argument); lua_pop(L, 1)) {
        const char *name = pf_lua_to_string(L, -2);
        if (!name) pf_lua_argument_error(call, argument, "an option's name must be a string");
        const unsigned bit = option_bit(name, allowed);
        if (!bit && (!unknown || strcmp(name, unknown) < 0)) unknown = name;
        options.given |= bit;
    }
    if (unknown) unknown_option_error(call, argument, allowed, unknown);
    if (has_metatable(L, argument)) options.given = allowed; /* it may inherit any of them */
    return options;
}

static int32_t check_within(const pf_lua_call *call, pf_lua_value value) {
    enum { WHOLE_LEVEL = 4 * PF_MAX_SIDE }; /* more moves than lie between any two cells */
    const int64_t moves = pf_lua_check_integer(call, value);
    if (moves < 0) pf_lua_value_error(call, value, "0 or more");
    return (int32_t)PF_MIN(moves, WHOLE_LEVEL);
}

const pf_options *pf_lua_check_query_options(pf_lua_call *call, int argument, unsigned allowed,
                                             size_t goal_count, pf_options *options) {
    const pf_lua_options table = pf_lua_check_options(call, argument, allowed);
    if (!table.given) return NULL;
    *options = (pf_options){0};
    pf_lua_value value;
    if (pf_lua_get_option(call, table, PF_OPTION_BLOCKED, &value))
        options->crowd = pf_lua_check_blocked(call, value, &options->blocked);
    if (pf_lua_get_option(call, table, PF_OPTION_AVOID, &value))
        options->avoid = pf_lua_check_cells(call, value);
    if (pf_lua_get_option(call, table, PF_OPTION_AVOID_COST, &value)) {
        options->avoid_cost = pf_lua_check_range(call, value, 0, PF_MAX_PRICE);
        if (options->avoid_cost == 0) options->avoid.count = 0; /* in C, 0 asks for the default */
    }
    options->has_max_cost = pf_lua_get_option(call, table, PF_OPTION_MAX_COST, &value);
    if (options->has_max_cost) options->max_cost = pf_lua_check_nonnegative(call, value);
    if (pf_lua_get_option(call, table, PF_OPTION_WITHIN, &value))
        options->within = check_within(call, value);
    if (pf_lua_get_option(call, table, PF_OPTION_SIGHT, &value))
        options->sight = pf_lua_check_boolean(call, value);
    if (pf_lua_get_option(call, table, PF_OPTION_CLOSEST, &value))
        options->closest = pf_lua_check_boolean(call, value);
    if (pf_lua_get_option(call, table, PF_OPTION_COSTS, &value))
        options->costs = pf_lua_check_costs(call, value, goal_count);
    if (pf_lua_get_option(call, table, PF_OPTION_STOP, &value))
        options->stop = pf_lua_check_cells(call, value);
    return options;
}
