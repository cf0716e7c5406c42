#include "core/search/caches.h"

pf_caches *pf_caches_create(const pf_grid_data *data) {
    return pf_allocate_zeroed(&data->allocator, 1, sizeof(pf_caches));
}

pf_caches *pf_caches_copy(const pf_caches *caches, const pf_grid_data *data) {
    pf_caches *copy = pf_caches_create(data);
    if (!copy) return NULL;
    copy->regions = pf_regions_share(caches->regions);
    copy->landmarks = pf_landmarks_share(&caches->landmarks, data);
    copy->landmark_budget = caches->landmark_budget;
    return copy;
}

void pf_caches_destroy(pf_caches *caches, const pf_grid_data *data) {
    if (!caches) return;
    pf_regions_free(&caches->regions, data);
    pf_landmarks_free(&caches->landmarks, data);
    pf_jump_bits_free(&caches->jump_bits, &data->allocator);
    pf_jump_graph_free(&caches->jump_graph, &data->allocator);
    pf_free(&data->allocator, caches->bitboard);
    pf_free(&data->allocator, caches);
}

size_t pf_caches_bytes(const pf_caches *caches) {
    return sizeof *caches + pf_block_size(caches->regions.forest) +
           pf_landmarks_bytes(&caches->landmarks) + pf_jump_bits_bytes(&caches->jump_bits) +
           pf_jump_graph_bytes(&caches->jump_graph) + pf_block_size(caches->bitboard);
}

/* ---- What an edit invalidates ---- */

static bool may_shorten_routes(const pf_grid_edit *edit) {
    const pf_terrain before = edit->before, after = edit->after;
    return (before.traits ^ after.traits) & PF_ANY_ONEWAY ||
           (after.cost && (!before.cost || after.cost < before.cost));
}

void pf_caches_notice_edit(pf_caches *caches, const pf_grid_data *data, const pf_grid_edit *edit) {
    pf_jump_bits_update(&caches->jump_bits, data, edit->box);
    caches->jump_graph.is_current = false;
    pf_bitboard_update(caches->bitboard, data, edit->box);

    const int32_t index = pf_index_of(&data->topology, edit->cell);
    const pf_closed_cell last = caches->last_closed;
    const bool is_terrain = edit->kind == PF_TERRAIN_EDIT;
    caches->last_closed.index = 0;
    if (is_terrain && last.index == index && pf_same_terrain(last.terrain, edit->after)) {
        caches->regions.may_be_split = last.regions_may_be_split;
        caches->landmarks.stale_count = last.stale_landmarks;
        return;
    }
    const bool shortens = may_shorten_routes(edit);
    if (is_terrain && edit->before.cost && !edit->after.cost && !shortens)
        caches->last_closed = (pf_closed_cell){index, edit->before, caches->regions.may_be_split,
                                               caches->landmarks.stale_count};
    caches->landmarks.stale_count = caches->landmarks.count;

    /* Without diagonals or a big body, every step that changed begins or ends at the cell. */
    const bool is_lone = data->topology.moves != 8 && data->movement.size == 1;
    const pf_box box = is_lone ? (pf_box){edit->cell, edit->cell} : edit->box;
    pf_regions_notice_edit(&caches->regions, data, edit, box);
    if (shortens) pf_landmarks_check(&caches->landmarks, data, box);
}

/* ---- Building ---- */

pf_status pf_caches_update_regions(pf_caches *caches, const pf_grid_data *data) {
    if (caches->regions.forest && !caches->regions.may_be_split) return PF_OK;
    caches->region_budget = caches->last_closed.index = 0;
    return pf_regions_update(&caches->regions, data);
}

pf_status pf_caches_build_landmarks(pf_caches *caches, const pf_grid_data *data,
                                    pf_flood_memory *memory) {
    caches->last_closed.index = 0;
    return pf_landmarks_build(&caches->landmarks, data, &caches->regions, memory);
}

/* A cache that cannot be built costs only time, so these two do not report failures. */
bool pf_caches_pay_for_regions(pf_caches *caches, const pf_grid_data *data, int64_t work) {
    if (caches->regions.forest && !caches->regions.may_be_split) return false;
    caches->region_budget += work;
    if (caches->region_budget >= 2 * data->stats.floor) pf_caches_update_regions(caches, data);
    return true;
}

void pf_caches_pay_for_landmarks(pf_caches *caches, const pf_grid_data *data,
                                 pf_flood_memory *memory, int64_t work) {
    const int64_t price = pf_landmarks_price(&caches->landmarks, data);
    if (price < 0 || work == 0) return;
    caches->landmark_budget += work;
    /* A query that was slow itself leaves the building to a quicker one, if any comes. */
    const int64_t flood = pf_flood_work(data), most_saved = 8 * flood;
    if (caches->landmark_budget < price + (work > flood ? most_saved : 0)) return;
    caches->landmark_budget = PF_MIN(caches->landmark_budget - price, most_saved);
    pf_caches_build_landmarks(caches, data, memory);
}
