#include "level/edits.h"

#include <string.h>

enum { SPARE_PAIRS = 64 };

static const pf_allocator *allocator_of(const pf_edits *edits) {
    return &edits->map->arena.allocator;
}

pf_edits pf_edits_none(const pf_map *map) {
    return (pf_edits){.map = map, .pairs.allocator = map->arena.allocator};
}

/* ---- Cells ---- */

static pf_status copy_row(pf_edits *edits, int32_t y, const pf_content *row) {
    const pf_map *map = edits->map;
    if (!edits->rows)
        edits->rows =
            pf_allocate_zeroed(allocator_of(edits), (size_t)map->height, sizeof *edits->rows);
    if (!edits->rows) return PF_NO_MEMORY;
    edits->rows[y] = pf_duplicate(allocator_of(edits), row, (size_t)map->width, sizeof *row);
    if (!edits->rows[y]) return PF_NO_MEMORY;
    edits->row_count++;
    return PF_OK;
}

pf_status pf_edits_open_row(pf_edits *edits, int32_t y) {
    return pf_row_is_edited(edits, y) ? PF_OK : copy_row(edits, y, pf_edits_row(edits, y));
}

/* ---- Links ---- */

int32_t pf_edits_link_cost(const pf_edits *edits, pf_pair pair) {
    const uint32_t number = pf_index_find(&edits->pairs, &pair, sizeof pair);
    return number == PF_ABSENT ? 0 : edits->costs[number];
}

pf_pair pf_edits_pair(const pf_edits *edits, uint32_t number) {
    pf_pair pair;
    memcpy(&pair, pf_index_key(&edits->pairs, number, NULL), sizeof pair);
    return pair;
}

static pf_status add_pair(pf_edits *edits, pf_pair pair) {
    const uint32_t known = edits->pairs.count;
    uint32_t number = 0;
    PF_TRY(PF_RESERVE(allocator_of(edits), edits->costs, known + 1));
    edits->costs[known] = 0;
    return pf_index_add(&edits->pairs, &pair, sizeof pair, &number);
}

void pf_edits_set_link(pf_edits *edits, pf_pair pair, int32_t cost) {
    int32_t *held = &edits->costs[pf_index_find(&edits->pairs, &pair, sizeof pair)];
    edits->link_count = edits->link_count - (*held > 0) + (cost > 0);
    *held = cost;
}

/* Leaves the unlinked pairs behind. */
static pf_status copy_links(const pf_edits *edits, pf_edits *copy) {
    for (uint32_t number = 0; number < edits->pairs.count; number++) {
        if (edits->costs[number] == 0) continue;
        PF_TRY(add_pair(copy, pf_edits_pair(edits, number)));
        copy->costs[copy->link_count++] = edits->costs[number];
    }
    return PF_OK;
}

static void free_links(pf_edits *edits) {
    pf_index_free(&edits->pairs);
    pf_free(allocator_of(edits), edits->costs);
}

static pf_status forget_unlinked(pf_edits *edits) {
    pf_edits kept = pf_edits_none(edits->map);
    const pf_status status = copy_links(edits, &kept);
    free_links(status == PF_OK ? edits : &kept);
    if (status != PF_OK) return status;
    edits->pairs = kept.pairs;
    edits->costs = kept.costs;
    return PF_OK;
}

pf_status pf_edits_reserve_links(pf_edits *edits, const pf_pair *pairs, size_t count) {
    if (edits->pairs.count > 2 * edits->link_count + SPARE_PAIRS) PF_TRY(forget_unlinked(edits));
    for (size_t i = 0; i < count; i++) PF_TRY(add_pair(edits, pairs[i]));
    return PF_OK;
}

/* ---- Both ---- */

pf_status pf_edits_copy(const pf_edits *edits, pf_edits *copy) {
    *copy = pf_edits_none(edits->map);
    pf_status status = copy_links(edits, copy);
    for (int32_t y = 0; status == PF_OK && edits->rows && y < edits->map->height; y++)
        if (edits->rows[y]) status = copy_row(copy, y, edits->rows[y]);
    if (status != PF_OK) pf_edits_free(copy);
    return status;
}

void pf_edits_free(pf_edits *edits) {
    for (int32_t y = 0; edits->rows && y < edits->map->height; y++)
        pf_free(allocator_of(edits), edits->rows[y]);
    pf_free(allocator_of(edits), edits->rows);
    free_links(edits);
    *edits = pf_edits_none(edits->map);
}

size_t pf_edits_bytes(const pf_edits *edits) {
    const size_t row_bytes = (size_t)edits->map->width * sizeof(pf_content);
    return pf_block_size(edits->rows) + edits->row_count * row_bytes +
           pf_index_bytes(&edits->pairs) + pf_block_size(edits->costs);
}
