/* Reading a script's tables: lists, lists of cells, and options. */
#ifndef PF_LUA_TABLES_H
#define PF_LUA_TABLES_H

#include "base/error.h"
#include "lua/handle.h"

/* ---- Keys. These run no metamethod and allocate nothing. ---- */

typedef struct {
    int64_t count, highest; /* of the keys 1, 2, 3... */
    bool has_zero;
    bool has_other_number; /* negative, or not whole */
    bool has_name;         /* any key that is not a number */
} pf_lua_keys;

/* `table` must be a positive index. */
pf_lua_keys pf_lua_scan_keys(lua_State *L, int table);

/* Records an error that was met while traversing a table. Of several, `first` keeps the first in
 * alphabetical order, since the order of lua_next varies. Begin with an empty `first->cause`. */
void pf_lua_note_error(pf_error *first, const char *pattern, ...) PF_PRINTF(2, 3);

/* ---- Lists ----
 *
 * A list is read whole or refused. `#` may stop at any hole, so it is trusted only while lua_next
 * gives the keys 1, 2, 3... in order and then no more. Otherwise every key is checked. Keys that
 * are not numbers are ignored. */

typedef struct {
    pf_lua_value table;
    bool is_row; /* messages then call it NAME[row] */
    int row;
    int first; /* its first index: 0 or 1 */
    bool keys_checked;
} pf_lua_list;

/* At most INT32_MAX. */
int pf_lua_list_length(const pf_lua_call *call, pf_lua_list *list);

/* Pushes the list's name for messages. */
const char *pf_lua_list_name(const pf_lua_call *call, const pf_lua_list *list);

/* Checks the keys if that has not been done, and pushes the item. */
void pf_lua_push_checked_item(const pf_lua_call *call, pf_lua_list *list, int index);

/* Pushes the item at `index`, which is never nil, over at most two other values. Items must be
 * asked for in order, after the length. `L` and `table` are the call's and the list's, given apart
 * so that a loop can keep them in registers. */
PF_INLINE void pf_lua_push_item(lua_State *L, int table, const pf_lua_call *call, pf_lua_list *list,
                                int index) {
    if (!PF_RARELY(list->keys_checked)) {
        if (PF_RARELY(index == 1))
            lua_pushnil(L);
        else
            lua_pushinteger(L, index - 1);
        int64_t key = 0;
        if (lua_next(L, table) && pf_lua_to_integer(L, -2, &key) && key == index) return;
    }
    pf_lua_push_checked_item(call, list, index);
}

/* ---- Lists of cells ---- */

/* Memory for a list of cells. The next call uses it again, unless this one has not released it. */
typedef struct pf_lua_cell_buffer {
    bool in_use;
    size_t capacity;
    pf_cell cells[];
} pf_lua_cell_buffer;

/* Reads a list of {x, y} or {x =, y =}, or a handle that stands for cells. They last until
 * pf_lua_release_cells. */
pf_cells pf_lua_check_cells(pf_lua_call *call, pf_lua_value value);

/* The same for a handle that is known to be one of those, with no limit on their number. */
pf_cells pf_lua_copy_cells(pf_lua_call *call, const pf_lua_handle *handle);

/* Reads a list of one number for each of `count` cells. It too lasts until pf_lua_release_cells. */
const double *pf_lua_check_costs(pf_lua_call *call, pf_lua_value value, size_t count);

/* Reads cells that are in the way. If they are a crowd that the core can look at for itself, this
 * gives that and copies nothing; it is safe to use while pf_lua_self's object is. */
pf_crowd *pf_lua_check_blocked(pf_lua_call *call, pf_lua_value value, pf_cells *cells);

static inline void pf_lua_release_cells(pf_lua_call *call) {
    while (call->buffer_count > 0) call->buffers[--call->buffer_count]->in_use = false;
}

/* ---- Options ---- */

typedef enum {
    PF_OPTION_BLOCKED,
    PF_OPTION_AVOID,
    PF_OPTION_AVOID_COST,
    PF_OPTION_MAX_COST,
    PF_OPTION_WITHIN,
    PF_OPTION_SIGHT,
    PF_OPTION_CLOSEST,
    PF_OPTION_COSTS,
    PF_OPTION_STOP,
    PF_OPTION_READ,
    PF_OPTION_CONFIG,
    PF_OPTION_FORMAT,
    PF_OPTION_LEVEL,
    PF_OPTION_PATH,
    PF_OPTION_COST,
    PF_OPTION_ONEWAY,
    PF_OPTION_SPEED,
    PF_OPTION_PATIENCE,
    PF_OPTION_PINNED,
    PF_OPTION_AGENT,
    PF_OPTION_OTHERS,
    PF_OPTION_COUNT,
} pf_lua_option;

/* The options that each function allows, as sets of bits. */
enum {
    PF_COST_OPTIONS = 1 << PF_OPTION_BLOCKED | 1 << PF_OPTION_AVOID | 1 << PF_OPTION_AVOID_COST |
                      1 << PF_OPTION_MAX_COST,
    PF_GOAL_OPTIONS = PF_COST_OPTIONS | 1 << PF_OPTION_WITHIN | 1 << PF_OPTION_SIGHT,
    PF_RANGE_OPTIONS = PF_COST_OPTIONS | 1 << PF_OPTION_STOP,
    PF_FIELD_OPTIONS = PF_GOAL_OPTIONS | 1 << PF_OPTION_COSTS,
    PF_ROUTE_OPTIONS = PF_GOAL_OPTIONS | 1 << PF_OPTION_CLOSEST,
    PF_NEAREST_OPTIONS = PF_ROUTE_OPTIONS | 1 << PF_OPTION_COSTS,

    PF_CONFIG_OPTIONS = 1 << PF_OPTION_READ,
    PF_LOAD_OPTIONS =
        PF_CONFIG_OPTIONS | 1 << PF_OPTION_CONFIG | 1 << PF_OPTION_FORMAT | 1 << PF_OPTION_LEVEL,
    PF_PARSE_OPTIONS = PF_LOAD_OPTIONS | 1 << PF_OPTION_PATH,
    PF_NEW_OPTIONS = PF_CONFIG_OPTIONS | 1 << PF_OPTION_CONFIG | 1 << PF_OPTION_PATH,

    PF_LINK_OPTIONS = 1 << PF_OPTION_COST | 1 << PF_OPTION_ONEWAY,

    PF_NPC_OPTIONS = 1 << PF_OPTION_SPEED | 1 << PF_OPTION_PATIENCE | 1 << PF_OPTION_PINNED,
    PF_ADD_OPTIONS = PF_NPC_OPTIONS | 1 << PF_OPTION_AGENT,
    PF_NEW_NPC_OPTIONS = PF_NPC_OPTIONS | 1 << PF_OPTION_OTHERS,
};

extern const char *const pf_lua_option_names[PF_OPTION_COUNT];

typedef struct {
    int argument;
    unsigned given; /* a bit for each option that may be there */
} pf_lua_options;

/* The argument is a table or nil. Raises an error for any option that is not `allowed`. */
pf_lua_options pf_lua_check_options(const pf_lua_call *call, int argument, unsigned allowed);

/* If the option is given, pushes it and describes it in `value`. */
static inline bool pf_lua_get_option(const pf_lua_call *call, pf_lua_options options,
                                     pf_lua_option option, pf_lua_value *value) {
    if (!(options.given >> option & 1)) return false;
    const char *name = pf_lua_option_names[option];
    if (lua_getfield(call->L, options.argument, name) == LUA_TNIL) {
        lua_pop(call->L, 1);
        return false;
    }
    *value = (pf_lua_value){lua_gettop(call->L), options.argument, name};
    return true;
}

/* Reads a query's options into `options`, and returns that; NULL if there are none. */
const pf_options *pf_lua_check_query_options(pf_lua_call *call, int argument, unsigned allowed,
                                             size_t goal_count, pf_options *options);

#endif
