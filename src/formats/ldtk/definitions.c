/* The project's definitions of layers, entities and tilesets. */
#include "formats/ldtk/project.h"

static const char *const LISTS[PF_LDTK_KINDS] = {"layers", "entities", "tilesets"};

pf_status pf_ldtk_index_definitions(pf_ldtk_project *project) {
    pf_ldtk_definitions *all = &project->definitions;
    for (json_int_t kind = 0; kind < PF_LDTK_KINDS; kind++) {
        const json_t *list = json_object_get(json_object_get(project->root, "defs"), LISTS[kind]);
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *json = json_array_get(list, i);
            const json_int_t key[] = {kind, pf_ldtk_floor(pf_json_number(json, "uid", 0))};
            uint32_t number = 0;
            PF_TRY(PF_RESERVE(&project->arena.allocator, all->items, all->uids.count + 1));
            PF_TRY(pf_index_add(&all->uids, key, sizeof key, &number));
            all->items[number] = (pf_ldtk_definition){.json = json};
        }
    }
    return PF_OK;
}

void pf_ldtk_free_definitions(pf_ldtk_project *project) {
    pf_ldtk_definitions *all = &project->definitions;
    for (uint32_t i = 0; i < all->uids.count; i++) pf_tileset_release(all->items[i].tileset);
    pf_tileset_release(all->missing.tileset);
    pf_free(&project->arena.allocator, all->items);
    pf_index_free(&all->uids);
}

pf_ldtk_definition *pf_ldtk_find(pf_ldtk_project *project, pf_ldtk_kind kind, const json_t *uid) {
    pf_ldtk_definitions *all = &project->definitions;
    const json_int_t key[] = {kind, pf_ldtk_floor(json_number_value(uid))};
    const uint32_t number = pf_index_find(&all->uids, key, sizeof key);
    return json_is_number(uid) && number != PF_ABSENT ? &all->items[number] : &all->missing;
}
