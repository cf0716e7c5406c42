/* Lua tables as the lines of a config. Tables are read raw and Lua allocates nothing meanwhile, so
 * no script can run, and one set of buffers serves every call. */
#ifndef PF_LUA_SETTINGS_H
#define PF_LUA_SETTINGS_H

#include "lua/compat.h"
#include "pathfind_level.h"
#include "support/text.h"

enum { PF_LUA_RECENT_CONFIGS = 8 };

typedef struct {
    pf_text lines; /* the section, key and value of each, all ending in NULs */
    size_t count;
    pf_setting *sorted;
    struct pf_lua_recent_config {
        char *lines;
        pf_config *config;
    } recent[PF_LUA_RECENT_CONFIGS]; /* the latest first */
} pf_lua_settings;

static inline pf_lua_settings pf_lua_settings_empty(pf_allocator allocator) {
    return (pf_lua_settings){.lines = {.allocator = allocator}};
}

void pf_lua_settings_free(pf_lua_settings *settings);

/* Reads the table of one section into `sorted` and `count`. If `table` is 0 there are none. */
pf_status pf_lua_read_section(pf_lua_settings *settings, lua_State *L, int table, pf_error *error);

/* The config for a table of sections, or the defaults if `table` is 0. A table like a recent one
 * builds nothing. The config is lent until the next call. */
pf_status pf_lua_table_config(pf_lua_settings *settings, lua_State *L, int table,
                              pf_config **config, pf_error *error);

#endif
