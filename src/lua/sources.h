/* The files that a load read or looked for, and whether they have changed since. */
#ifndef PF_LUA_SOURCES_H
#define PF_LUA_SOURCES_H

#include "base/memory.h"
#include "pathfind_level.h"

/* Shared by a cache entry and the levels made from it. */
typedef struct {
    size_t references;
    pf_allocator allocator;
    struct pf_lua_source *items;
    size_t count;
    size_t bytes;
    struct pf_lua_entry *entry; /* NULL unless cached */
    int number;                 /* the entry's serial number */
} pf_lua_sources;

pf_status pf_lua_sources_create(const pf_allocator *allocator, pf_lua_sources **sources);
pf_lua_sources *pf_lua_sources_retain(pf_lua_sources *sources);
void pf_lua_sources_release(pf_lua_sources *sources);

/* `reader` stands in for the disk, or is NULL. */
typedef struct {
    pf_lua_sources *sources;
    const pf_files *reader;
} pf_lua_recorder;

/* Files that note each path they are asked for. */
pf_files pf_lua_recording(pf_lua_recorder *recorder);

/* `reader` is given if, and only if, it was when they were recorded. */
pf_status pf_lua_sources_changed(pf_lua_sources *sources, const pf_files *reader, bool *changed);

#endif
