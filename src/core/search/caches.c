#include "core/search/caches.h"

pf_caches *pf_caches_create(const pf_grid_data *data) {
    return pf_allocate_zeroed(&data->allocator, 1, sizeof(pf_caches));
}

pf_caches *pf_caches_copy(const pf_caches *caches, const pf_blocks *blocks) {
    pf_caches *copy = pf_caches_create(blocks->data);
    if (!copy) return NULL;
    /* The other caches may be dropped, but the regions' labels must hold until the next edit. */
    if (pf_regions_copy(&caches->regions, blocks, &copy->regions) != PF_OK) {
        pf_caches_destroy(copy, blocks->data);
        return NULL;
    }
    copy->block_landmarks = caches->block_landmarks;
    pf_block_landmarks_share(&copy->block_landmarks);
    copy->cell_landmarks = pf_cell_landmarks_share(&caches->cell_landmarks, blocks->data);
    copy->region_budget = caches->region_budget;
    return copy;
}

void pf_caches_destroy(pf_caches *caches, const pf_grid_data *data) {
    if (!caches) return;
    pf_regions_free(&caches->regions, &data->allocator);
    pf_block_landmarks_free(&caches->block_landmarks, &data->allocator);
    pf_cell_landmarks_free(&caches->cell_landmarks, data);
    pf_jump_bits_free(&caches->jump_bits, &data->allocator);
    pf_jump_graph_free(&caches->jump_graph, &data->allocator);
    pf_free(&data->allocator, caches->bitboard);
    pf_data_destroy(caches->scratch_data);
    pf_jump_graph_free(&caches->scratch_graph, &data->allocator);
    pf_free(&data->allocator, caches);
}

size_t pf_caches_bytes(const pf_caches *caches) {
    return sizeof *caches + pf_regions_bytes(&caches->regions) +
           pf_block_landmarks_bytes(&caches->block_landmarks) +
           pf_cell_landmarks_bytes(&caches->cell_landmarks) +
           pf_jump_bits_bytes(&caches->jump_bits) + pf_jump_graph_bytes(&caches->jump_graph) +
           pf_allocation_size(caches->bitboard) + pf_jump_graph_bytes(&caches->scratch_graph) +
           (caches->scratch_data ? pf_data_bytes(caches->scratch_data) : 0);
}

/* ---- What an edit invalidates ---- */

static void notify_cell_landmarks(pf_caches *caches, const pf_grid_data *data,
                                  const pf_grid_edit *edit) {
    pf_cell_landmarks *landmarks = &caches->cell_landmarks;
    const int32_t index = pf_index_of(&data->topology, edit->cell);
    const pf_closed_cell last = caches->last_closed;
    const bool is_terrain = edit->kind == PF_TERRAIN_EDIT;
    caches->last_closed.index = 0;
    if (is_terrain && last.index == index && pf_same_terrain(last.terrain, edit->after)) {
        landmarks->stale_count = last.stale_landmarks;
        return;
    }
    const bool shortens = pf_may_shorten_routes(edit);
    if (is_terrain && !edit->after.cost && !shortens)
        caches->last_closed = (pf_closed_cell){index, edit->before, landmarks->stale_count};
    landmarks->stale_count = landmarks->count;
    /* Without diagonals or a big body, every step that changed begins or ends at the cell. */
    const bool is_lone = data->topology.moves != 8 && data->movement.size == 1;
    if (shortens && is_lone)
        pf_cell_landmarks_check(landmarks, data, (pf_box){edit->cell, edit->cell});
    for (int i = 0; shortens && !is_lone && i < edit->boxes.count; i++)
        pf_cell_landmarks_check(landmarks, data, edit->boxes.items[i]);
}

void pf_caches_update_bits(pf_caches *caches, const pf_grid_data *data, const pf_boxes *boxes) {
    for (int i = 0; i < boxes->count; i++) {
        pf_jump_bits_update(&caches->jump_bits, data, boxes->items[i]);
        pf_bitboard_update(&caches->bitboard, data, boxes->items[i]);
    }
}

/* The blocks keep a log, from which regions and fields catch up when they are next read. */
void pf_caches_notice_edit(pf_caches *caches, pf_blocks *blocks, const pf_grid_edit *edit) {
    const pf_grid_data *data = blocks->data;
    const int block_count = pf_blocks_notice_edit(blocks, edit);
    pf_block_landmarks_notice_edit(&caches->block_landmarks, blocks, edit, block_count);
    notify_cell_landmarks(caches, data, edit);
    caches->regions.may_have_split |= !edit->cuts_nothing_off;
    caches->jump_graph.is_current = false;
    pf_caches_update_bits(caches, data, &edit->boxes);
    if (caches->scratch_data && edit->kind == PF_TERRAIN_EDIT) {
        pf_data_set_terrain(caches->scratch_data, edit->cell, edit->after, &(pf_grid_edit){0});
    } else {
        pf_data_destroy(caches->scratch_data);
        caches->scratch_data = NULL;
    }
}

/* ---- Building ---- */

pf_status pf_caches_build_cell_landmarks(pf_caches *caches, pf_blocks *blocks, bool builds_rows) {
    caches->last_closed.index = 0;
    return pf_cell_landmarks_build(&caches->cell_landmarks, blocks, &caches->regions, builds_rows);
}

/* A query that was slow itself leaves the building to a quicker one, if any comes. */
static bool can_afford(int64_t *budget, int64_t work, int64_t price, int64_t flood) {
    const int64_t most_saved = 8 * flood;
    if (price < 0 || (*budget += work) < price + (work > flood ? most_saved : 0)) return false;
    *budget = PF_MIN(*budget - price, most_saved);
    return true;
}

/* A cache that cannot be built costs only time, so failures are not reported here. */
void pf_caches_pay(pf_caches *caches, pf_blocks *blocks, pf_distance_map *map, pf_search_work work,
                   bool has_failed) {
    const pf_grid_data *data = blocks->data;
    const int64_t flood = pf_flood_work(data);
    if (has_failed) {
        caches->region_budget = PF_MIN(
            caches->region_budget + (work.was_refused ? flood / 8 : pf_all_work(work)), 16 * flood);
    }
    if (work.blocks > 0 &&
        can_afford(&caches->block_budget, work.blocks,
                   pf_block_landmarks_price(&caches->block_landmarks, data), flood)) {
        const bool was_built = caches->regions.firsts;
        if (pf_regions_update(&caches->regions, blocks) == PF_OK && was_built)
            pf_block_landmarks_build(&caches->block_landmarks, blocks, &caches->regions, map);
    } else if (work.jumps > 0 &&
               can_afford(&caches->cell_budget, work.jumps,
                          pf_cell_landmarks_price(&caches->cell_landmarks, data), flood)) {
        pf_caches_build_cell_landmarks(caches, blocks, false);
    }
}
