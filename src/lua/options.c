#include "lua/options.h"

#include <string.h>

#include "base/text.h"
#include "lua/cells.h"

const char *const pf_lua_option_names[PF_OPTION_COUNT] = {
    "blocked", "avoid",  "avoid_cost", "max_cost", "within", "closest", "read",
    "config",  "format", "level",      "path",     "cost",   "oneway",
};

static _Noreturn void refuse_option(const pf_lua_call *call, const pf_lua_options *options,
                                    unsigned allowed, const char *name) {
    const char *choices[PF_OPTION_COUNT];
    size_t count = 0;
    for (int i = 0; i < PF_OPTION_COUNT; i++)
        if (allowed >> i & 1) choices[count++] = pf_lua_option_names[i];
    pf_lua_refuse(call, options->index, "unknown option '%s'; the nearest is '%s'", name,
                  pf_nearest_word(name, choices, count));
}

static unsigned option_bit(const char *name, unsigned allowed) {
    for (int i = 0; i < PF_OPTION_COUNT; i++) {
        const char *known = pf_lua_option_names[i];
        if (*name == *known && allowed >> i & 1 && strcmp(name, known) == 0) return 1U << i;
    }
    return 0;
}

pf_lua_options pf_lua_check_options(const pf_lua_call *call, int index, unsigned allowed) {
    lua_State *L = call->L;
    pf_lua_options options = {index, 0};
    const int type = lua_type(L, index);
    if (type == LUA_TNONE || type == LUA_TNIL) return options;
    if (type != LUA_TTABLE) pf_lua_expected(call, pf_lua_argument(index, "opts"), "a table");
    const char *unknown = NULL; /* the first in alphabetical order */
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        const char *name = pf_lua_to_string(L, -2);
        if (!name) pf_lua_refuse(call, index, "an option's name must be a string");
        const unsigned bit = option_bit(name, allowed);
        if (!bit && (!unknown || strcmp(name, unknown) < 0)) unknown = name;
        options.given |= bit;
    }
    if (unknown) refuse_option(call, &options, allowed, unknown);
    if (lua_getmetatable(L, index)) { /* it may inherit any of them */
        lua_pop(L, 1);
        options.given = allowed;
    }
    return options;
}

bool pf_lua_option(const pf_lua_call *call, const pf_lua_options *options, int option,
                   pf_lua_value *value) {
    if (!(options->given >> option & 1)) return false;
    if (lua_getfield(call->L, options->index, pf_lua_option_names[option]) == LUA_TNIL) {
        lua_pop(call->L, 1);
        return false;
    }
    *value = (pf_lua_value){lua_gettop(call->L), options->index, pf_lua_option_names[option]};
    return true;
}

/* More moves than lie between any two cells of a level, walls aside. */
enum { ALL_MOVES = 4 * PF_MAX_SIDE };

static void read_avoiding(pf_lua_call *call, const pf_lua_options *table, pf_options *options) {
    pf_lua_value value;
    if (pf_lua_option(call, table, PF_OPTION_AVOID, &value))
        options->avoid = pf_lua_cells(call, value);
    if (!pf_lua_option(call, table, PF_OPTION_AVOID_COST, &value)) return;
    options->avoid_cost = pf_lua_integer_between(call, value, 0, PF_MAX_PRICE);
    if (options->avoid_cost == 0) options->avoid.count = 0; /* in C, 0 asks for the default */
}

static int32_t read_within(const pf_lua_call *call, pf_lua_value value) {
    const int64_t moves = pf_lua_integer(call, value);
    if (moves < 0) pf_lua_expected(call, value, "0 or more");
    return (int32_t)PF_MIN(moves, ALL_MOVES);
}

const pf_options *pf_lua_query_options(pf_lua_call *call, int index, unsigned allowed,
                                       pf_options *options) {
    if (lua_isnoneornil(call->L, index)) return NULL;
    const pf_lua_options table = pf_lua_check_options(call, index, allowed);
    *options = (pf_options){0};
    pf_lua_value value;
    if (pf_lua_option(call, &table, PF_OPTION_BLOCKED, &value))
        options->blocked = pf_lua_cells(call, value);
    read_avoiding(call, &table, options);
    options->has_max_cost = pf_lua_option(call, &table, PF_OPTION_MAX_COST, &value);
    if (options->has_max_cost) options->max_cost = pf_lua_amount(call, value);
    if (pf_lua_option(call, &table, PF_OPTION_WITHIN, &value))
        options->within = read_within(call, value);
    if (pf_lua_option(call, &table, PF_OPTION_CLOSEST, &value))
        options->closest = pf_lua_boolean(call, value);
    return options;
}

int pf_lua_read_option(const pf_lua_call *call, const pf_lua_options *options) {
    pf_lua_value value;
    if (!pf_lua_option(call, options, PF_OPTION_READ, &value)) return 0;
    if (!lua_isfunction(call->L, value.index)) pf_lua_expected(call, value, "a function");
    return value.index;
}
