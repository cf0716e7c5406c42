/* Cells between a script, which counts from the level's origin, and C, which counts from 0. */
#ifndef PF_LUA_CELLS_H
#define PF_LUA_CELLS_H

#include "lua/arguments.h"

/* Coordinates stop here, far off any level, so that none wraps round onto it. */
enum { PF_LUA_FAR = 1 << 29 };

/* Memory for a list of cells, which the next call uses again unless this one is still at work. */
typedef struct pf_lua_list {
    bool busy;
    size_t capacity;
    pf_cell cells[];
} pf_lua_list;

static inline int32_t pf_lua_coordinate(int64_t given, int64_t origin) {
    return (int32_t)(PF_MAX(origin - PF_LUA_FAR, PF_MIN(given, origin + PF_LUA_FAR)) - origin);
}

/* The arguments at `index` and after it. */
static inline pf_cell pf_lua_named_cell(const pf_lua_call *call, int index, const char *x_name,
                                        const char *y_name) {
    const int64_t x = pf_lua_integer(call, pf_lua_argument(index, x_name));
    const int64_t y = pf_lua_integer(call, pf_lua_argument(index + 1, y_name));
    return (pf_cell){pf_lua_coordinate(x, call->origin.x), pf_lua_coordinate(y, call->origin.y)};
}

static inline pf_cell pf_lua_cell(const pf_lua_call *call, int index) {
    return pf_lua_named_cell(call, index, "x", "y");
}

typedef struct {
    pf_cell start, goal;
} pf_lua_ends;

/* x1, y1, x2, y2, which are always the second to the fifth arguments. */
static inline pf_lua_ends pf_lua_two_cells(const pf_lua_call *call) {
    const pf_cell start = pf_lua_named_cell(call, 2, "x1", "y1");
    return (pf_lua_ends){start, pf_lua_named_cell(call, 4, "x2", "y2")};
}

/* Reads a list of {x, y} or {x =, y =}. The cells last until the call finishes. */
pf_cells pf_lua_cells(pf_lua_call *call, pf_lua_value list);

/* Pushes x and y, and returns 2. */
static inline int pf_lua_push_cell(const pf_lua_call *call, pf_cell cell) {
    lua_pushinteger(call->L, (lua_Integer)cell.x + call->origin.x);
    lua_pushinteger(call->L, (lua_Integer)cell.y + call->origin.y);
    return 2;
}

/* Sets x and y in the table on top of the stack. */
void pf_lua_set_cell(const pf_lua_call *call, pf_cell cell);

/* Puts {x =, y =} in the list on top of the stack, at a 0-based position. */
void pf_lua_list_cell(const pf_lua_call *call, size_t position, pf_cell cell);

/* Pushes a list of {x =, y =}. No finaliser must be able to free `cells`. */
void pf_lua_push_cells(const pf_lua_call *call, pf_cells cells);

#endif
