/* A level from Tiled's Lua export or an STI map. */
#include "lua/tables.h"

#ifndef PATHFIND_EDITORS

#include "base/error.h"

pf_status pf_lua_request_tiled(const pf_lua_call *call, pf_lua_request *request, pf_error *error) {
    (void)call;
    return pf_fail(error, (pf_place){.file = request->path},
                   "is a Tiled map, and this module was built with PATHFIND_EDITORS=OFF");
}

#else

#include <string.h>

#include "formats/tiled/tiled.h"
#include "level/level.h"
#include "lua/json.h"

/* Reads the map with only the names of its external tilesets, which is all that most rules need. */
static pf_status read_without_tilesets(pf_loader *loader, const char *path, json_t *root,
                                       pf_map **map, pf_error *error) {
    const pf_error fault = *error;
    const json_t *tilesets = json_object_get(root, "tilesets");
    for (size_t i = 0; i < json_array_size(tilesets); i++)
        json_object_del(json_array_get(tilesets, i), "filename");
    PF_TRY(pf_read_tiled_json(loader, path, root, map, error));
    (*map)->tileset_fault = pf_arena_string(&(*map)->arena, fault.cause, strlen(fault.cause));
    return (*map)->tileset_fault ? PF_OK : PF_NO_MEMORY;
}

/* A table does not say where its file lay, so without opts.path its tilesets may not be found. */
static pf_status read_map(const pf_lua_request *request, pf_loader *loader, json_t *root,
                          pf_map **map, pf_error *error) {
    const pf_status status = pf_read_tiled_json(loader, request->path, root, map, error);
    if (status != PF_BAD_INPUT || request->has_path) return status;
    return read_without_tilesets(loader, request->path, root, map, error);
}

static pf_status build_from_map(const pf_lua_request *request, pf_loader *loader, pf_level **level,
                                pf_error *error) {
    const pf_lua_map *table = request->content;
    json_t *root = NULL;
    pf_map *map = NULL;
    pf_status status =
        pf_lua_copy_to_json(*table, pf_loader_allocator(loader), request->path, &root, error);
    if (status == PF_OK) status = read_map(request, loader, root, &map, error);
    json_decref(root);
    if (status == PF_OK)
        status = pf_level_from_map(map, request->options.config, NULL, 0, level, error);
    pf_map_release(map);
    return status;
}

pf_status pf_lua_request_tiled(const pf_lua_call *call, pf_lua_request *request, pf_error *error) {
    (void)error;
    pf_lua_map *table = lua_newuserdata(call->L, sizeof *table);
    request->content = table;
    request->build = build_from_map;
    return pf_lua_prepare_copy(call->L, 1, table);
}

#endif
