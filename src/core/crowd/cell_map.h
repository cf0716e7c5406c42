/* A hash table from a cell's index to any number of values. Its size follows what it holds, not the
 * grid, and once room is reserved no change to it can fail. */
#ifndef PF_CORE_CROWD_CELL_MAP_H
#define PF_CORE_CROWD_CELL_MAP_H

#include <assert.h>

#include "base/compiler.h"
#include "base/memory.h"

typedef struct {
    int32_t cell;
    uint32_t value;
    uint32_t next; /* in its bucket, or among the spare entries; 0 ends the list */
} pf_cell_entry;

/* Zeroed, it is ready for pf_cell_map_reserve. */
typedef struct {
    uint32_t *buckets; /* by the low bits of an index, so that near cells are near in memory */
    uint32_t mask;
    pf_cell_entry *entries; /* numbered from 1 */
    uint32_t used, spare;
} pf_cell_map;

/* Makes room for `count` entries in all, on a grid with this many indices. */
pf_status pf_cell_map_reserve(pf_cell_map *map, const pf_allocator *allocator, size_t count,
                              int32_t indices);
void pf_cell_map_free(pf_cell_map *map, const pf_allocator *allocator);
size_t pf_cell_map_bytes(const pf_cell_map *map);

PF_INLINE const pf_cell_entry *pf_cell_map_seek(const pf_cell_map *map, uint32_t number,
                                                int32_t cell) {
    while (number && map->entries[number].cell != cell) number = map->entries[number].next;
    return number ? &map->entries[number] : NULL;
}

/* These give NULL past the cell's last entry. */
PF_INLINE const pf_cell_entry *pf_cell_map_first(const pf_cell_map *map, int32_t cell) {
    return pf_cell_map_seek(map, map->buckets[(uint32_t)cell & map->mask], cell);
}

PF_INLINE const pf_cell_entry *pf_cell_map_next(const pf_cell_map *map,
                                                const pf_cell_entry *entry) {
    return pf_cell_map_seek(map, entry->next, entry->cell);
}

PF_INLINE void pf_cell_map_add(pf_cell_map *map, int32_t cell, uint32_t value) {
    uint32_t *bucket = &map->buckets[(uint32_t)cell & map->mask];
    const uint32_t number = map->spare ? map->spare : ++map->used;
    assert((number + 1) * sizeof *map->entries <= pf_allocation_size(map->entries));
    if (map->spare) map->spare = map->entries[number].next;
    map->entries[number] = (pf_cell_entry){cell, value, *bucket};
    *bucket = number;
}

/* The entry must be there. */
PF_INLINE void pf_cell_map_remove(pf_cell_map *map, int32_t cell, uint32_t value) {
    uint32_t *link = &map->buckets[(uint32_t)cell & map->mask];
    while (map->entries[*link].cell != cell || map->entries[*link].value != value) {
        assert(*link);
        link = &map->entries[*link].next;
    }
    const uint32_t number = *link;
    *link = map->entries[number].next;
    map->entries[number].next = map->spare;
    map->spare = number;
}

#endif
