/* Lua tables as the lines of a config. Tables are read raw and Lua allocates nothing meanwhile, so
 * no script can run, and one set of buffers serves every call. */
#ifndef PF_LUA_SETTINGS_H
#define PF_LUA_SETTINGS_H

#include "base/text.h"
#include "lua/compat.h"
#include "pathfind_level.h"

typedef struct {
    pf_text lines; /* the section, key and value of each, all ending in NULs */
    size_t count;
    pf_setting *sorted;
} pf_lua_settings;

static inline pf_lua_settings pf_lua_settings_empty(pf_allocator allocator) {
    return (pf_lua_settings){.lines = {.allocator = allocator}};
}

void pf_lua_settings_free(pf_lua_settings *settings);

/* Reads the table of one section into `sorted` and `count`. If `table` is 0 there are none. */
pf_status pf_lua_read_section(pf_lua_settings *settings, lua_State *L, int table, pf_error *error);

/* Reads a table of sections into `lines` and `count`, and leaves them unsorted. */
pf_status pf_lua_read_sections(pf_lua_settings *settings, lua_State *L, int table, pf_error *error);

/* Fills in `sorted`, so that the order in which Lua gives a table's keys shows in no result. */
pf_status pf_lua_sort_settings(pf_lua_settings *settings);

#endif
