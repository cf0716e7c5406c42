#include "core/crowd/cell_map.h"

/* Most lookups are of free cells, which are quickest in an empty bucket. */
enum { BUCKETS_TO_AN_ENTRY = 8, FEWEST_BUCKETS = 16 };

pf_status pf_cell_map_reserve(pf_cell_map *map, const pf_allocator *allocator, size_t count,
                              int32_t indices) {
    if (count > INT32_MAX / BUCKETS_TO_AN_ENTRY) return PF_NO_MEMORY;
    PF_TRY(PF_RESERVE(allocator, map->entries, count + 1));
    const size_t wanted = PF_MIN(count * BUCKETS_TO_AN_ENTRY, (size_t)indices);
    if (map->buckets && map->mask + 1 >= wanted) return PF_OK;

    uint32_t size = FEWEST_BUCKETS;
    while (size < wanted) size *= 2;
    uint32_t *buckets = pf_allocate_zeroed(allocator, size, sizeof *buckets);
    if (!buckets) return PF_NO_MEMORY;
    for (uint32_t old = 0; map->buckets && old <= map->mask; old++) {
        for (uint32_t number = map->buckets[old], next = 0; number; number = next) {
            pf_cell_entry *entry = &map->entries[number];
            uint32_t *bucket = &buckets[(uint32_t)entry->cell & (size - 1)];
            next = entry->next;
            entry->next = *bucket;
            *bucket = number;
        }
    }
    pf_free(allocator, map->buckets);
    map->buckets = buckets;
    map->mask = size - 1;
    return PF_OK;
}

void pf_cell_map_free(pf_cell_map *map, const pf_allocator *allocator) {
    pf_free(allocator, map->buckets);
    pf_free(allocator, map->entries);
}

size_t pf_cell_map_bytes(const pf_cell_map *map) {
    return pf_allocation_size(map->buckets) + pf_allocation_size(map->entries);
}
