/* The cache behind pathfind.load: one for each Lua state. It keeps an unedited copy of each level,
 * and scripts get clones of that. Nothing here calls Lua, except through a `reader`. */
#ifndef PF_LUA_LOAD_CACHE_H
#define PF_LUA_LOAD_CACHE_H

#include "pathfind_level.h"

/* All that decides what a load gives, apart from the files' contents. This is the cache's key. */
typedef struct {
    const char *path;
    const char *config_path; /* in place of options.config */
    pf_load_options options;
    const pf_files *reader; /* stands in for the disk; or NULL */
} pf_lua_load_key;

/* ---- One load ---- */

/* The record of the files that a load read or looked for, which may also be a cache entry. The
 * cache and every level that came from the load hold references to it. */
typedef struct pf_lua_load pf_lua_load;

/* Starts a record, and makes a loader that adds to it. The caller frees both, even on failure. */
pf_status pf_lua_load_create(const pf_allocator *allocator, const pf_files *reader,
                             pf_lua_load **load, pf_loader **loader);
pf_lua_load *pf_lua_load_retain(pf_lua_load *load);
void pf_lua_load_release(pf_lua_load *load);

/* Whether any of its files has changed. `reader` is NULL if, and only if, the load's was. */
pf_status pf_lua_load_is_stale(pf_lua_load *load, const pf_files *reader, bool *stale);

/* Whether it has been given to the cache, as every load of a file is. */
bool pf_lua_load_is_of_file(const pf_lua_load *load);

/* The cache's copy of the level, or NULL if the load is not cached. */
const pf_level *pf_lua_load_level(const pf_lua_load *load);

/* ---- The cache ---- */

enum { PF_LUA_CACHE_BUCKETS = 1024 };

/* Zeroed, it is empty. */
typedef struct {
    pf_lua_load *newest, *oldest; /* by last use */
    size_t count, bytes;
    size_t budget; /* from the config of the level last used */
    uint64_t hits, misses;
    pf_lua_load *buckets[PF_LUA_CACHE_BUCKETS]; /* by the hash of the file's full path */
} pf_lua_cache;

/* The entry for the key, or NULL. This looks at no file, so follow it with pf_lua_cache_check. */
pf_lua_load *pf_lua_cache_find(pf_lua_cache *cache, const pf_lua_load_key *key);

/* Counts a hit if the entry's files are unchanged, and otherwise evicts it. The caller must hold a
 * reference, since the reader may use the cache too. */
pf_status pf_lua_cache_check(pf_lua_cache *cache, pf_lua_load *load, const pf_files *reader,
                             bool *hit);

/* Keeps the load, and a clone of the level that it gave. */
pf_status pf_lua_cache_add(pf_lua_cache *cache, const pf_lua_load_key *key, pf_lua_load *load,
                           const pf_level *level);

/* Updates the size of the load if it is cached, and evicts the least recently used entries until
 * the budget is kept. A cached level grows as its clones build the search tables they share. */
void pf_lua_cache_measure(pf_lua_cache *cache, pf_lua_load *load);

/* Evicts the entries for one file, or all of them if `path` is NULL. */
void pf_lua_cache_forget(pf_lua_cache *cache, const char *path);

#endif
