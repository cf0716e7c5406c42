/* The levels that one Lua state has loaded from files. Scripts get clones of them. */
#ifndef PF_LUA_CACHE_H
#define PF_LUA_CACHE_H

#include "base/index.h"
#include "lua/request.h"

typedef struct pf_lua_entry pf_lua_entry;

typedef struct {
    pf_allocator allocator;
    pf_index paths;
    pf_lua_entry **by_path; /* the first entry of each, or NULL */
    pf_lua_entry *newest, *oldest;
    size_t count, bytes;
    size_t budget; /* from the config of the level last asked for */
    uint64_t hits, misses;
} pf_lua_cache;

static inline pf_lua_cache pf_lua_cache_empty(pf_allocator allocator) {
    return (pf_lua_cache){.allocator = allocator, .paths = {.allocator = allocator}};
}

/* The level as its files now stand. It is the cache's own: clone it, then call
 * pf_lua_cache_measure, which may evict it. The request's reader may use the cache meanwhile. */
pf_status pf_lua_cache_fetch(pf_lua_cache *cache, const pf_lua_request *request,
                             pf_lua_loaded *loaded, pf_error *error);

/* Takes the present size of the level that came from `sources`, if it is cached, and evicts the
 * least recently used levels until the budget is kept. */
void pf_lua_cache_measure(pf_lua_cache *cache, const pf_lua_sources *sources);

void pf_lua_cache_forget(pf_lua_cache *cache, const char *path);
void pf_lua_cache_clear(pf_lua_cache *cache);

#endif
