/* Reads the levels of an LDtk project, and joins those that touch. */
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "formats/ldtk/project.h"

/* ---- Levels in their worlds ---- */

/* A linear layout saves -1,-1 for every level, and lists no neighbours. */
static pf_status place_level(const pf_ldtk_project *project, const pf_ldtk_level *level) {
    const json_t *json = level->json;
    pf_placement *placement = &level->map->placement;
    *placement = (pf_placement){
        .position = {pf_json_number(json, "worldX", 0), pf_json_number(json, "worldY", 0)},
        .size = {pf_json_number(json, "pxWid", 0), pf_json_number(json, "pxHei", 0)},
        .depth = pf_json_number(json, "worldDepth", 0)};
    if (placement->position.x == -1 && placement->position.y == -1) return PF_OK;
    placement->world = pf_arena_printf(&level->map->arena, "%s%s%s", project->path,
                                       *level->world ? ": " : "", level->world);
    return placement->world ? PF_OK : PF_NO_MEMORY;
}

/* Gives a level's map its borders. Its neighbours must have been read. */
static pf_status add_borders(const pf_ldtk_project *project, const pf_ldtk_level *level) {
    const json_t *neighbours = json_object_get(level->json, "__neighbours");
    for (size_t i = 0; i < json_array_size(neighbours); i++) {
        pf_ldtk_level *neighbour = pf_ldtk_referred_level(project, json_array_get(neighbours, i));
        if (!neighbour || neighbour->joined_to == level) continue;
        neighbour->joined_to = level;
        const pf_border border = {.level = neighbour->name, .neighbour = neighbour->map_number};
        PF_TRY(pf_map_add_border(level->map, neighbour->map, border));
    }
    return PF_OK;
}

/* ---- Choosing the levels, and finding their JSON ---- */

bool pf_is_ldtk_project(const json_t *root) {
    const bool has_levels = json_is_array(json_object_get(root, "levels")) ||
                            json_is_array(json_object_get(root, "worlds"));
    return has_levels && (json_object_get(root, "jsonVersion") || json_object_get(root, "defs"));
}

/* LDtk never shares a file, and a small project that did could ask for endless reading. */
static pf_status claim_level_file(pf_ldtk_project *project, const pf_text *path) {
    const uint32_t known = project->level_files.count;
    uint32_t number = 0;
    PF_TRY(pf_index_add(&project->level_files, path->bytes, path->size, &number));
    if (number == known) return PF_OK;
    return pf_fail(project->error, (pf_place){.file = project->path},
                   "two levels are both kept in '%s'; each needs a file of its own", path->bytes);
}

static pf_status read_level_file(pf_ldtk_project *project, const char *reference, pf_map *map) {
    pf_text path = {.allocator = project->arena.allocator};
    json_t *json = NULL;
    pf_status status = pf_path_resolve(&path, project->path, reference);
    if (status == PF_OK) status = claim_level_file(project, &path);
    if (status == PF_OK) status = pf_json_load(project->loader, path.bytes, &json, project->error);
    if (status == PF_OK) status = pf_ldtk_read_layers(project, json, path.bytes, map);
    json_decref(json);
    pf_text_free(&path);
    /* The project itself was found. */
    return status == PF_NOT_FOUND ? PF_BAD_INPUT : status;
}

static pf_status read_level(pf_ldtk_project *project, pf_ldtk_level *level, pf_maps *maps) {
    if (level->map) return PF_OK;
    pf_map *map = NULL;
    PF_TRY(pf_map_create(&project->arena.allocator, project->path, PF_FORMAT_LDTK, &map));
    PF_TRY(pf_maps_add(&project->arena.allocator, maps, map));
    level->map = map;
    level->map_number = (uint32_t)maps->project_count - 1;
    PF_TRY(place_level(project, level));
    map->name = pf_arena_strdup(&map->arena, level->name);
    if (!map->name) return PF_NO_MEMORY;
    const char *reference = pf_json_string(level->json, "externalRelPath");
    if (*reference && !json_is_array(json_object_get(level->json, "layerInstances")))
        return read_level_file(project, reference, map);
    return pf_ldtk_read_layers(project, level->json, project->path, map);
}

static pf_status read_all(pf_ldtk_project *project, pf_maps *maps) {
    for (size_t i = 0; i < project->level_count; i++)
        PF_TRY(read_level(project, &project->levels[i], maps));
    for (size_t i = 0; i < project->level_count; i++)
        PF_TRY(add_borders(project, &project->levels[i]));
    return PF_OK;
}

static pf_status read_with_neighbours(pf_ldtk_project *project, pf_ldtk_level *level,
                                      pf_maps *maps) {
    PF_TRY(read_level(project, level, maps));
    const json_t *neighbours = json_object_get(level->json, "__neighbours");
    for (size_t i = 0; i < json_array_size(neighbours); i++) {
        pf_ldtk_level *neighbour = pf_ldtk_referred_level(project, json_array_get(neighbours, i));
        if (neighbour) PF_TRY(read_level(project, neighbour, maps));
    }
    maps->count = 1;
    return add_borders(project, level);
}

/* The level of just that name or, failing that, the one whose name is most like it. */
static pf_ldtk_level *nearest_level(const pf_ldtk_project *project, const char *name) {
    pf_ldtk_level *nearest = project->levels;
    for (size_t i = 0; *name && i < project->level_count; i++) {
        pf_ldtk_level *level = &project->levels[i];
        if (strcmp(name, level->name) == 0) return level;
        if (pf_word_distance(name, level->name) < pf_word_distance(name, nearest->name))
            nearest = level;
    }
    return nearest;
}

static pf_status read_project(pf_ldtk_project *project, const char *name, pf_maps *maps) {
    const pf_place place = {.file = project->path};
    PF_TRY(pf_ldtk_index_definitions(project));
    PF_TRY(pf_ldtk_list_levels(project));
    if (project->level_count == 0)
        return pf_fail(project->error, place, "the project has no levels");
    if (!name) return read_all(project, maps);
    pf_ldtk_level *level = nearest_level(project, name);
    if (!*name || pf_same_word(name, level->name))
        return read_with_neighbours(project, level, maps);
    pf_fail(project->error, place, "has no level named '%s'; did you mean '%s'?", name,
            level->name);
    return PF_NOT_FOUND;
}

pf_status pf_read_ldtk(pf_loader *loader, const char *path, const json_t *root, const char *level,
                       pf_maps *maps, pf_error *error) {
    const pf_allocator *allocator = pf_loader_allocator(loader);
    pf_ldtk_project project = {.loader = loader,
                               .path = path,
                               .root = root,
                               .error = error,
                               .arena.allocator = *allocator,
                               .definitions.uids.allocator = *allocator,
                               .level_ids.allocator = *allocator,
                               .level_files.allocator = *allocator};
    const pf_status status = read_project(&project, level, maps);
    pf_ldtk_free_definitions(&project);
    pf_index_free(&project.level_ids);
    pf_index_free(&project.level_files);
    pf_free(allocator, project.levels);
    pf_arena_free(&project.arena);
    return status;
}
