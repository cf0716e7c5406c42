/* The configs last made from tables, so that a table like one of them builds nothing. */
#ifndef PF_LUA_RECENT_H
#define PF_LUA_RECENT_H

#include "lua/settings.h"

enum { PF_LUA_RECENT_CONFIGS = 8 };

typedef struct {
    struct pf_lua_recent_config {
        char *lines; /* as in pf_lua_settings */
        pf_config *config;
    } items[PF_LUA_RECENT_CONFIGS]; /* the latest first */
} pf_lua_recent;

/* The config for the sections that `settings` last read. It is lent until the next call. */
pf_status pf_lua_recent_config(pf_lua_recent *recent, pf_lua_settings *settings, pf_config **config,
                               pf_error *error);

void pf_lua_recent_free(pf_lua_recent *recent, const pf_allocator *allocator);

#endif
