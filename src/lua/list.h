/* Reading a script's lists. `#` may stop at any hole in a table, so the keys are counted instead,
 * and a list is either read whole or refused. */
#ifndef PF_LUA_LIST_H
#define PF_LUA_LIST_H

#include "base/error.h"
#include "lua/arguments.h"

/* A summary of a table's own keys. */
typedef struct {
    int64_t count, highest; /* of the keys 1, 2, 3... */
    bool has_zero;
    bool has_other_number; /* negative, or not whole */
    bool has_name;         /* any key that is not a number */
} pf_lua_keys;

/* These three run no metamethod and allocate nothing. `table` must be a positive index. */

pf_lua_keys pf_lua_scan_keys(lua_State *L, int table);

/* The lowest index from 1 that is nil. */
int64_t pf_lua_first_hole(lua_State *L, int table);

/* The length of a table that has no metatable and as many keys as `#` says; otherwise -1. */
int64_t pf_lua_plain_length(lua_State *L, int table);

/* The length of any list whose first index is `first`, 0 or 1. Keys that are not numbers are
 * ignored. The caller must still refuse an item that is nil, with pf_lua_refuse_hole. */
int64_t pf_lua_list_length(const pf_lua_call *call, pf_lua_value list, int first);

_Noreturn void pf_lua_refuse_hole(const pf_lua_call *call, pf_lua_value list, int64_t index);

/* Records an error that was met while traversing a table. Of several, `first` keeps the first in
 * alphabetical order, since the order of lua_next varies. Begin with an empty `first->cause`. */
void pf_lua_note_error(pf_error *first, const char *pattern, ...) PF_PRINTF(2, 3);

#endif
