#include "lua/request.h"

static pf_status build_with(pf_loader *loader, pf_lua_request request, pf_level **level,
                            pf_error *error) {
    if (!request.config_path) return request.build(&request, loader, level, error);
    PF_TRY(pf_load_config(loader, request.config_path, &request.options.config, error));
    const pf_status status = request.build(&request, loader, level, error);
    pf_config_release(request.options.config);
    return status;
}

pf_status pf_lua_build(const pf_allocator *allocator, const pf_lua_request *request,
                       pf_lua_loaded *loaded, pf_error *error) {
    *loaded = (pf_lua_loaded){0};
    pf_lua_recorder recorder = {.reader = request->reader};
    PF_TRY(pf_lua_sources_create(allocator, &recorder.sources));
    const pf_files files = pf_lua_recording(&recorder);
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    pf_status status = pf_loader_create(allocator, &files, &loader);
    if (status == PF_OK) status = build_with(loader, *request, &level, error);
    pf_loader_destroy(loader);
    if (status == PF_OK)
        *loaded = (pf_lua_loaded){level, recorder.sources};
    else
        pf_lua_sources_release(recorder.sources);
    return status;
}

pf_status pf_lua_loaded_clone(pf_lua_loaded loaded, pf_lua_loaded *clone) {
    *clone = (pf_lua_loaded){0};
    PF_TRY(pf_level_clone(loaded.level, &clone->level));
    clone->sources = pf_lua_sources_retain(loaded.sources);
    return PF_OK;
}

void pf_lua_loaded_free(pf_lua_loaded loaded) {
    pf_level_destroy(loaded.level);
    pf_lua_sources_release(loaded.sources);
}
