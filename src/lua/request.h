/* What a script asks to have made into a level. No Lua error passes through the making. */
#ifndef PF_LUA_REQUEST_H
#define PF_LUA_REQUEST_H

#include "lua/sources.h"

typedef struct pf_lua_request pf_lua_request;

typedef pf_status pf_lua_builder(const pf_lua_request *request, pf_loader *loader, pf_level **level,
                                 pf_error *error);

struct pf_lua_request {
    pf_lua_builder *build;
    const char *path;
    bool has_path;         /* opts.path was given */
    bool counts_from_zero; /* rows, which then need origin = 0 */
    const void *content;   /* for a builder that reads no file */
    size_t size;
    pf_load_options options;
    const char *config_path; /* in place of options.config */
    const pf_files *reader;  /* NULL for the disk */
};

/* A level, and the files that it came from. */
typedef struct {
    pf_level *level;
    pf_lua_sources *sources;
} pf_lua_loaded;

/* Leaves `loaded` empty on failure. */
pf_status pf_lua_build(const pf_allocator *allocator, const pf_lua_request *request,
                       pf_lua_loaded *loaded, pf_error *error);

pf_status pf_lua_loaded_clone(pf_lua_loaded loaded, pf_lua_loaded *clone);
void pf_lua_loaded_free(pf_lua_loaded loaded);

#endif
