/* A call that asks for a level: reading its options, and carrying it out. */
#ifndef PF_LUA_ORDER_H
#define PF_LUA_ORDER_H

#include "lua/arguments.h"
#include "lua/reader.h"

/* A request, with its parts that lie on the stack. */
typedef struct {
    pf_lua_request request;
    bool is_cached;
    pf_lua_reader reader;
    pf_lua_value config; /* a table or a handle; its index is 0 for neither */
} pf_lua_order;

/* An order for the file whose path is the first argument. */
pf_lua_order pf_lua_file_order(const pf_lua_call *call);

/* Adds the options in the table at `index`, which are among those `allowed`. */
void pf_lua_read_order(const pf_lua_call *call, int index, unsigned allowed, pf_lua_order *asked);

/* A cached level is only lent, as pf_lua_cache_fetch says. */
pf_status pf_lua_carry_out(const pf_lua_call *call, pf_lua_order *asked, pf_lua_loaded *loaded,
                           pf_error *error);

/* Gives an empty handle a clone of a lent level, and ends the loan. */
pf_status pf_lua_fill_with_clone(const pf_lua_call *call, pf_lua_handle *handle,
                                 pf_lua_loaded cached);

#endif
