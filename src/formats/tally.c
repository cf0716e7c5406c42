#include "formats/tally.h"

#include <stdlib.h>

pf_status pf_tally_add(pf_tally *tally, uint32_t id, size_t count) {
    const uint32_t unused = tally->ids.count;
    PF_TRY(PF_RESERVE(&tally->ids.allocator, tally->counts, unused + 1));
    tally->counts[unused] = (pf_tile_count){id, 0};
    uint32_t number;
    PF_TRY(pf_index_add(&tally->ids, &id, sizeof id, &number));
    tally->counts[number].count += count;
    return PF_OK;
}

static int by_tile(const void *one, const void *other) {
    return (int)(((const pf_tile_count *)one)->tile - ((const pf_tile_count *)other)->tile);
}

pf_status pf_tally_store(pf_tally *tally, pf_arena *arena, pf_layer *layer) {
    const size_t count = tally->ids.count;
    if (count == 0) return PF_OK;
    qsort(tally->counts, count, sizeof *tally->counts, by_tile);
    layer->stored_tiles = pf_arena_duplicate(arena, tally->counts, count, sizeof *tally->counts);
    layer->stored_tile_count = count;
    return layer->stored_tiles ? PF_OK : PF_NO_MEMORY;
}

void pf_tally_free(pf_tally *tally) {
    pf_free(&tally->ids.allocator, tally->counts);
    pf_index_free(&tally->ids);
}
