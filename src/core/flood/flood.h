/* The flood: the cost between some sources and every cell. It is BFS where all steps cost the same,
 * and Dial's algorithm where they do not. */
#ifndef PF_CORE_FLOOD_FLOOD_H
#define PF_CORE_FLOOD_FLOOD_H

#include "core/grid/edges.h"

/* ---- Lists of cells ---- */

typedef struct {
    int32_t *items; /* from the data's allocator */
    size_t count;
} pf_indices;

pf_status pf_indices_add(const pf_grid_data *data, pf_indices *indices, int32_t index);

/* Adds each cell where the body fits that is at most `radius` moves from one of `centres`. */
pf_status pf_indices_add_near(const pf_grid_data *data, pf_indices *indices, pf_cells centres,
                              int32_t radius);

int pf_indices_compare(const void *one, const void *other);
void pf_indices_sort(pf_indices *indices);

/* The list must be sorted. */
PF_INLINE bool pf_indices_hold(pf_indices indices, int32_t index) {
    return indices.count > 0 &&
           bsearch(&index, indices.items, indices.count, sizeof index, pf_indices_compare);
}

/* ---- Working memory ---- */

/* A cost for each index, PF_UNREACHED between queries. While few are written, only those are
 * reset, so a small query takes no longer on a big grid. */
typedef struct {
    pf_cost *costs;
    int32_t size;
    int32_t *written;
    int32_t written_count, written_limit;
} pf_g_costs;

/* Begin with `(pf_flood_memory){.allocator = ...}`. */
typedef struct pf_flood_memory {
    pf_allocator allocator;
    pf_g_costs g_costs;
    void *lists[2];     /* for any one search or flood to use as it likes */
    uint8_t *marks;     /* BFS's, one for each index */
    uint8_t *old_costs; /* of the cells that an overlay blocks */
} pf_flood_memory;

void pf_flood_memory_free(pf_flood_memory *memory);
size_t pf_flood_memory_bytes(const pf_flood_memory *memory);

/* Makes one of the lists hold `count` items, and returns it; NULL if memory runs out. */
PF_INLINE void *pf_scratch_list(pf_flood_memory *memory, int list, size_t count, size_t size) {
    if (count * size >= pf_block_size(memory->lists[list]) &&
        pf_make_room(&memory->allocator, &memory->lists[list], count + 1, size) != PF_OK)
        return NULL;
    return memory->lists[list];
}

/* Prepares the costs for a grid of `size` indices. End each use with pf_g_costs_reset. */
pf_status pf_g_costs_open(pf_flood_memory *memory, int32_t size);
void pf_g_costs_reset(pf_g_costs *g_costs);

/* Lists the index if `is_new`, without a branch. */
PF_INLINE void pf_g_costs_note(pf_g_costs *g_costs, int32_t index, bool is_new) {
    g_costs->written[g_costs->written_count] = index;
    g_costs->written_count = PF_MIN(g_costs->written_count + is_new, g_costs->written_limit);
}

PF_INLINE void pf_g_costs_write(pf_g_costs *g_costs, int32_t index, pf_cost cost) {
    pf_g_costs_note(g_costs, index, g_costs->costs[index] == PF_UNREACHED);
    g_costs->costs[index] = cost;
}

/* Visits each index that has a cost, in no fixed order. Zero `cursor` to begin. */
PF_INLINE bool pf_g_costs_next(const pf_g_costs *g_costs, int32_t *cursor, int32_t *index) {
    if (g_costs->written_count < g_costs->written_limit) {
        if (*cursor == g_costs->written_count) return false;
        *index = g_costs->written[(*cursor)++];
        return true;
    }
    while (*cursor < g_costs->size && g_costs->costs[*cursor] == PF_UNREACHED) ++*cursor;
    *index = (*cursor)++;
    return *index < g_costs->size;
}

/* ---- Flooding ---- */

#define PF_NO_STEPS UINT16_MAX

/* What a flood of the whole grid found. Equal steps are only counted, in less memory. */
typedef struct {
    void *values;
    pf_cost step; /* what each counted step is worth; 0 if `values` holds costs */
} pf_distances;

/* PF_FORWARD gives the costs from the sources, and PF_BACKWARD those to them. */
typedef struct {
    const pf_grid_data *data;
    pf_flood_memory *memory;
    pf_sense sense;
    pf_metric metric;
    pf_cost limit;
} pf_flood;

/* Floods the whole grid. `distances` keeps its memory from one call to the next. */
pf_status pf_flood_grid(const pf_flood *flood, pf_indices sources, pf_distances *distances);

/* Floods into the g-costs of its memory, in time that depends only on the cells reached. The caller
 * resets them, even after a failure. */
pf_status pf_flood_locally(const pf_flood *flood, pf_indices sources);

/* Floods from every cell that has a cost already, lowering each where a neighbour can. */
pf_status pf_flood_again(const pf_flood *flood, pf_cost *costs);

/* Makes `distances` hold costs, whatever it held. */
pf_status pf_distances_widen(const pf_grid_data *data, pf_distances *distances);

PF_INLINE pf_cost pf_distance_at(const pf_distances *distances, int32_t index) {
    if (distances->step == 0) return ((const pf_cost *)distances->values)[index];
    const uint16_t steps = ((const uint16_t *)distances->values)[index];
    return steps == PF_NO_STEPS ? PF_UNREACHED : steps * distances->step;
}

/* About how long a flood takes, in the units that searches count their work in. */
PF_INLINE int64_t pf_flood_work(const pf_grid_data *data) {
    const int64_t work_a_cell = pf_has_equal_steps(data) ? 1 : data->topology.moves;
    return data->stats.floor * work_a_cell + data->topology.size / 8;
}

#endif
