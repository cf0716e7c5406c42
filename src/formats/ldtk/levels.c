/* A project's list of levels, their names, and the IDs by which they refer to each other. */
#include <stdio.h>
#include <string.h>

#include "formats/ldtk/project.h"

static pf_status list_world(pf_ldtk_project *project, const json_t *world) {
    const json_t *levels = json_object_get(world, "levels");
    const pf_place place = {.file = project->path};
    if (project->level_count + json_array_size(levels) > PF_MAX_PROJECT_LEVELS)
        return pf_fail(project->error, place, "the project is over the limit of %d levels",
                       PF_MAX_PROJECT_LEVELS);
    PF_TRY(PF_RESERVE(&project->arena.allocator, project->levels,
                      project->level_count + json_array_size(levels)));
    for (size_t i = 0; i < json_array_size(levels); i++) {
        const json_t *json = json_array_get(levels, i);
        const pf_ldtk_level level = {.json = json,
                                     .world = pf_json_string(world, "identifier"),
                                     .name = pf_json_string(json, "identifier")};
        if (strlen(level.world) > PF_MAX_LEVEL_NAME || strlen(level.name) > PF_MAX_LEVEL_NAME)
            return pf_fail(project->error, place,
                           "the name of a level or world is over the limit of %d bytes",
                           PF_MAX_LEVEL_NAME);
        project->levels[project->level_count++] = level;
    }
    return PF_OK;
}

static pf_status put_world_in_name(pf_arena *arena, pf_ldtk_level *level) {
    const size_t size = strlen(level->world) + strlen(level->name) + sizeof "/";
    char *name = pf_arena_allocate(arena, size, 1);
    if (!name) return PF_NO_MEMORY;
    snprintf(name, size, "%s/%s", level->world, level->name);
    level->name = name;
    return PF_OK;
}

/* LDtk keeps names apart only within a world. */
static pf_status qualify_shared_names(pf_ldtk_project *project, pf_index *names) {
    uint32_t *uses = pf_arena_allocate(&project->arena, project->level_count, sizeof *uses);
    if (!uses) return PF_NO_MEMORY;
    pf_ldtk_level *levels = project->levels;
    for (size_t i = 0; i < project->level_count; i++) {
        uint32_t number = 0;
        PF_TRY(pf_index_add(names, levels[i].name, strlen(levels[i].name), &number));
        uses[number]++;
    }
    for (size_t i = 0; i < project->level_count; i++)
        if (*levels[i].world &&
            uses[pf_index_find(names, levels[i].name, strlen(levels[i].name))] > 1)
            PF_TRY(put_world_in_name(&project->arena, &levels[i]));
    return PF_OK;
}

static pf_status add_id(pf_ldtk_project *project, const void *id, size_t size, uint32_t level) {
    uint32_t number = 0;
    PF_TRY(pf_index_add(&project->level_ids, id, size, &number));
    project->level_of_id[number] = level;
    return PF_OK;
}

/* Before version 1.0, levels were known only by a number. */
static pf_status index_ids(pf_ldtk_project *project) {
    project->level_of_id =
        pf_arena_allocate(&project->arena, 2 * project->level_count, sizeof *project->level_of_id);
    if (!project->level_of_id) return PF_NO_MEMORY;
    for (uint32_t i = 0; i < project->level_count; i++) {
        const char *iid = pf_json_string(project->levels[i].json, "iid");
        const double uid = pf_json_number(project->levels[i].json, "uid", -1);
        if (*iid) PF_TRY(add_id(project, iid, strlen(iid), i));
        if (uid >= 0) PF_TRY(add_id(project, &uid, sizeof uid, i));
    }
    return PF_OK;
}

pf_status pf_ldtk_list_levels(pf_ldtk_project *project) {
    PF_TRY(list_world(project, project->root));
    const json_t *worlds = json_object_get(project->root, "worlds");
    for (size_t i = 0; i < json_array_size(worlds); i++)
        PF_TRY(list_world(project, json_array_get(worlds, i)));
    pf_index names = {.allocator = project->arena.allocator};
    const pf_status status = qualify_shared_names(project, &names);
    pf_index_free(&names);
    return status == PF_OK ? index_ids(project) : status;
}

pf_ldtk_level *pf_ldtk_referred_level(const pf_ldtk_project *project, const json_t *reference) {
    const char *iid = pf_json_string(reference, "levelIid");
    const double uid = pf_json_number(reference, "levelUid", -1);
    const uint32_t number = *iid ? pf_index_find(&project->level_ids, iid, strlen(iid))
                                 : pf_index_find(&project->level_ids, &uid, sizeof uid);
    return number == PF_ABSENT ? NULL : &project->levels[project->level_of_id[number]];
}
