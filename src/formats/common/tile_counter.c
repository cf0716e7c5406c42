/* Counting a layer's tiles by ID. */
#include "formats/common/tile_counter.h"

#include <stdlib.h>

pf_status pf_tile_counter_add(pf_tile_counter *counter, uint32_t id, size_t count) {
    const uint32_t unused = counter->ids.count;
    PF_TRY(PF_RESERVE(&counter->ids.allocator, counter->counts, unused + 1));
    counter->counts[unused] = (pf_tile_count){id, 0};
    uint32_t number;
    PF_TRY(pf_index_add(&counter->ids, &id, sizeof id, &number));
    counter->counts[number].count += count;
    return PF_OK;
}

static int compare_tiles(const void *one, const void *other) {
    return (int)(((const pf_tile_count *)one)->tile - ((const pf_tile_count *)other)->tile);
}

pf_status pf_tile_counter_store(pf_tile_counter *counter, pf_arena *arena, pf_layer *layer) {
    const size_t count = counter->ids.count;
    if (count == 0) return PF_OK;
    qsort(counter->counts, count, sizeof *counter->counts, compare_tiles);
    layer->stored_tiles =
        pf_arena_duplicate(arena, counter->counts, count, sizeof *counter->counts);
    layer->stored_tile_count = count;
    return layer->stored_tiles ? PF_OK : PF_NO_MEMORY;
}

void pf_tile_counter_free(pf_tile_counter *counter) {
    pf_free(&counter->ids.allocator, counter->counts);
    pf_index_free(&counter->ids);
}
