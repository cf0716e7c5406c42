/* Tables of options. A set of options has a bit for each. */
#ifndef PF_LUA_OPTIONS_H
#define PF_LUA_OPTIONS_H

#include "lua/arguments.h"

enum {
    PF_OPTION_BLOCKED,
    PF_OPTION_AVOID,
    PF_OPTION_AVOID_COST,
    PF_OPTION_MAX_COST,
    PF_OPTION_WITHIN,
    PF_OPTION_CLOSEST,
    PF_OPTION_READ,
    PF_OPTION_CONFIG,
    PF_OPTION_FORMAT,
    PF_OPTION_LEVEL,
    PF_OPTION_PATH,
    PF_OPTION_COST,
    PF_OPTION_ONEWAY,
    PF_OPTION_COUNT,
};

enum {
    PF_RANGE_OPTIONS = 1 << PF_OPTION_BLOCKED | 1 << PF_OPTION_AVOID | 1 << PF_OPTION_AVOID_COST |
                       1 << PF_OPTION_MAX_COST,
    PF_FIELD_OPTIONS = PF_RANGE_OPTIONS | 1 << PF_OPTION_WITHIN,
    PF_ROUTE_OPTIONS = PF_FIELD_OPTIONS | 1 << PF_OPTION_CLOSEST,

    PF_CONFIG_OPTIONS = 1 << PF_OPTION_READ,
    PF_LOAD_OPTIONS =
        PF_CONFIG_OPTIONS | 1 << PF_OPTION_CONFIG | 1 << PF_OPTION_FORMAT | 1 << PF_OPTION_LEVEL,
    PF_PARSE_OPTIONS = PF_LOAD_OPTIONS | 1 << PF_OPTION_PATH,
    PF_NEW_OPTIONS = PF_CONFIG_OPTIONS | 1 << PF_OPTION_CONFIG | 1 << PF_OPTION_PATH,

    PF_LINK_OPTIONS = 1 << PF_OPTION_COST | 1 << PF_OPTION_ONEWAY,
};

extern const char *const pf_lua_option_names[PF_OPTION_COUNT];

typedef struct {
    int index;
    unsigned given;
} pf_lua_options;

/* The argument is a table or nil. Refuses any option that is not `allowed`. */
pf_lua_options pf_lua_check_options(const pf_lua_call *call, int index, unsigned allowed);

/* If the option is given, leaves it on the stack and describes it in `value`. */
bool pf_lua_option(const pf_lua_call *call, const pf_lua_options *options, int option,
                   pf_lua_value *value);

/* Reads a query's options into `options`, and returns that; NULL if the argument is nil. */
const pf_options *pf_lua_query_options(pf_lua_call *call, int index, unsigned allowed,
                                       pf_options *options);

/* The index of opts.read, which it leaves on the stack, or 0 if it is not given. */
int pf_lua_read_option(const pf_lua_call *call, const pf_lua_options *options);

#endif
