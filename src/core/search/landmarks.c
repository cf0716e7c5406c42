#include "core/search/landmarks.h"

enum {
    FILL_WORK = 4,      /* of clearing or copying a row, whose memory is new to the process */
    REPAIR_PRICE = 3,   /* times its work: a game that keeps digging undoes it again */
    REFRESH_PRICE = 32, /* in floods: a stale landmark is still of some use */
};

static pf_landmark_table *create_table(const pf_grid_data *data) {
    const size_t row_bytes = (size_t)data->topology.size * sizeof(pf_landmark_row);
    pf_landmark_table *table =
        pf_allocate(&data->allocator, 1, sizeof *table + PF_CACHE_LINE + row_bytes);
    if (!table) return NULL;
    *table = (pf_landmark_table){1, pf_cache_aligned(table + 1)};
    return table;
}

static void release_table(const pf_grid_data *data, pf_landmark_table *table) {
    if (table && --table->references == 0) pf_free(&data->allocator, table);
}

pf_landmarks pf_landmarks_share(const pf_landmarks *landmarks, const pf_grid_data *data) {
    if (!pf_landmarks_rows(landmarks, data) || landmarks->stored >= 0) return (pf_landmarks){0};
    pf_landmarks shared = *landmarks;
    shared.table->references++;
    shared.flood = (pf_distances){0};
    shared.dirty_cells = (pf_indices){0};
    return shared;
}

void pf_landmarks_free(pf_landmarks *landmarks, const pf_grid_data *data) {
    release_table(data, landmarks->table);
    release_table(data, landmarks->original);
    pf_free(&data->allocator, landmarks->flood.values);
    pf_free(&data->allocator, landmarks->dirty_cells.items);
    *landmarks = (pf_landmarks){.version = landmarks->version};
}

size_t pf_landmarks_bytes(const pf_landmarks *landmarks) {
    return pf_block_size(landmarks->table) + pf_block_size(landmarks->original) +
           pf_block_size(landmarks->flood.values) + pf_block_size(landmarks->dirty_cells.items);
}

/* ---- Choosing the next landmark: one flood serves every region, from a source in each ---- */

/* A landmark need only be near the best cell, so a sample of the cells is enough. */
enum { SAMPLES = 768 };

typedef struct {
    int32_t region; /* 0 in an empty slot */
    int32_t index;
    float score;
} landmark_candidate;

/* A landmark is good if it is far from the nearest other. It is better on the map's rim, where
 * routes point at it, than in the middle; and the rim is far from the others on the whole. */
static float score_of(const pf_landmarks *landmarks, int32_t index) {
    const pf_landmark_row *row = &landmarks->table->rows[index];
    int nearest = PF_FAR, sum = 0;
    for (int landmark = 0; landmark < landmarks->count; landmark++) {
        if (landmark == landmarks->next) continue;
        nearest = PF_MIN(nearest, row->of[landmark]);
        sum += row->of[landmark];
    }
    const float square = (float)sum * (float)sum;
    return (float)nearest * square * square;
}

static void consider(const pf_landmarks *landmarks, pf_region_forest *forest,
                     landmark_candidate *slots, size_t slot_count, int32_t index) {
    const int32_t region = pf_region_of(forest, index);
    size_t slot = (size_t)region & (slot_count - 1);
    while (slots[slot].region && slots[slot].region != region) slot = (slot + 1) & (slot_count - 1);
    const float score = score_of(landmarks, index);
    if (!slots[slot].region || score > slots[slot].score)
        slots[slot] = (landmark_candidate){region, index, score};
}

static pf_status choose_sources(const pf_landmarks *landmarks, const pf_grid_data *data,
                                pf_region_forest *forest, pf_indices *sources) {
    const int32_t size = data->topology.size;
    const int32_t spacing = data->stats.floor / SAMPLES | 1;
    const uint64_t most = (uint64_t)PF_MIN(size / spacing + 1, data->stats.floor);
    const size_t slot_count = (size_t)2 << pf_highest_bit(most + 1);
    landmark_candidate *slots = pf_allocate_zeroed(&data->allocator, slot_count, sizeof *slots);
    if (!slots) return PF_NO_MEMORY;
    for (int32_t index = 0; index < size; index += spacing)
        if (data->cost[index]) consider(landmarks, forest, slots, slot_count, index);
    pf_status status = PF_OK;
    for (size_t slot = 0; slot < slot_count && status == PF_OK; slot++)
        if (slots[slot].region) status = pf_indices_add(data, sources, slots[slot].index);
    pf_free(&data->allocator, slots);
    return status;
}

/* ---- Repairing after an edit ---- */

enum { REPAIR_WORK = 4 }; /* of one dirty cell */

/* Whether the edge would lower the row that it enters, and to what. */
PF_INLINE bool lowers(const pf_landmark_row *rows, const pf_edges *steps, pf_metric metric,
                      pf_landmark_row *lowered) {
    const pf_cost cost = pf_edge_cost(steps, metric);
    return pf_row_lower(&rows[pf_edge_head(steps)], &rows[pf_edge_tail(steps)],
                        (uint16_t)PF_MIN(cost, PF_FAR), lowered);
}

static void mark_dirty(pf_landmarks *landmarks, const pf_grid_data *data, int32_t index) {
    if (landmarks->count == 0 && landmarks->stored < 0) return;
    /* With this many dirty cells, starting again is less work. */
    const bool too_many = landmarks->dirty_cells.count > (size_t)data->topology.size / 4;
    if (too_many || pf_indices_add(data, &landmarks->dirty_cells, index) != PF_OK)
        pf_landmarks_free(landmarks, data);
}

PF_INLINE void check_steps(pf_landmarks *landmarks, const pf_grid_data *data, int32_t index,
                           pf_sense sense) {
    pf_landmark_row lowered;
    for (pf_edges steps = pf_edges_at(data, index, sense);
         landmarks->table && pf_edges_next(&steps);) {
        const bool is_unfinished =
            landmarks->filled < data->topology.size || landmarks->stored >= 0;
        if (is_unfinished ||
            lowers(landmarks->table->rows, &steps, pf_landmarks_metric(landmarks), &lowered))
            mark_dirty(landmarks, data, pf_edge_tail(&steps));
    }
}

void pf_landmarks_check(pf_landmarks *landmarks, const pf_grid_data *data, pf_box box) {
    for (pf_rows rows = pf_rows_of(&data->topology, box);
         landmarks->table && pf_rows_next(&rows);) {
        for (int32_t index = rows.first; index < rows.first + rows.length; index++) {
            check_steps(landmarks, data, index, PF_FORWARD);
            check_steps(landmarks, data, index, PF_BACKWARD);
        }
    }
}

/* Lowers the distances beyond the dirty cells, for about this much work. */
static pf_status repair(pf_landmarks *landmarks, const pf_grid_data *data, int64_t work) {
    pf_indices *dirty_cells = &landmarks->dirty_cells;
    pf_landmark_row *rows = landmarks->table->rows, lowered;
    const pf_metric metric = pf_landmarks_metric(landmarks);
    size_t cleared = 0;
    for (; work >= 0 && cleared < dirty_cells->count; work -= REPAIR_WORK) {
        pf_edges steps = pf_edges_at(data, dirty_cells->items[cleared++], PF_FORWARD);
        while (pf_edges_next(&steps)) {
            if (!lowers(rows, &steps, metric, &lowered)) continue;
            rows[steps.other] = lowered;
            PF_TRY(pf_indices_add(data, dirty_cells, steps.other));
        }
    }
    dirty_cells->count -= cleared;
    memmove(dirty_cells->items, dirty_cells->items + cleared,
            dirty_cells->count * sizeof *dirty_cells->items);
    return PF_OK;
}

/* ---- Building, a part at a time ---- */

static pf_status begin(pf_landmarks *landmarks, const pf_grid_data *data, int precision) {
    pf_landmarks_free(landmarks, data);
    landmarks->table = create_table(data);
    landmarks->precision = precision;
    landmarks->stored = -1;
    return landmarks->table ? PF_OK : PF_NO_MEMORY;
}

static pf_status begin_copy(pf_landmarks *landmarks, const pf_grid_data *data) {
    landmarks->original = landmarks->table;
    landmarks->table = create_table(data);
    landmarks->filled = 0;
    return landmarks->table ? PF_OK : PF_NO_MEMORY;
}

static int32_t end_of_part(const pf_grid_data *data, int32_t first, int64_t rows) {
    return (int32_t)PF_MIN(first + rows + 1, data->topology.size);
}

static pf_status fill_rows(pf_landmarks *landmarks, const pf_grid_data *data) {
    const int32_t first = landmarks->filled;
    landmarks->filled = end_of_part(data, first, pf_flood_work(data) / FILL_WORK);
    const size_t bytes = (size_t)(landmarks->filled - first) * sizeof(pf_landmark_row);
    if (landmarks->original)
        memcpy(landmarks->table->rows + first, landmarks->original->rows + first, bytes);
    else
        memset(landmarks->table->rows + first, 0xFF, bytes);
    if (landmarks->filled < data->topology.size) return PF_OK;
    release_table(data, landmarks->original);
    landmarks->original = NULL;
    return PF_OK;
}

static pf_status flood_next(pf_landmarks *landmarks, const pf_grid_data *data,
                            pf_region_forest *forest, pf_flood_memory *memory) {
    const pf_flood flood = {data, memory, PF_FORWARD, pf_landmarks_metric(landmarks),
                            PF_COST_LIMIT};
    pf_indices sources = {0};
    pf_status status = choose_sources(landmarks, data, forest, &sources);
    if (status == PF_OK) status = pf_flood_grid(&flood, sources, &landmarks->flood);
    pf_free(&data->allocator, sources.items);
    landmarks->stored = 0;
    return status;
}

static void finish_landmark(pf_landmarks *landmarks, const pf_grid_data *data) {
    landmarks->stored = -1;
    landmarks->next = (landmarks->next + 1) % PF_LANDMARKS;
    if (landmarks->count < PF_LANDMARKS)
        landmarks->count++;
    else
        landmarks->stale_count--;
    if (landmarks->count < PF_LANDMARKS) return;
    pf_free(&data->allocator, landmarks->flood.values);
    landmarks->flood = (pf_distances){0};
}

static pf_status store_rows(pf_landmarks *landmarks, const pf_grid_data *data) {
    const pf_distances flood = landmarks->flood;
    pf_landmark_row *rows = landmarks->table->rows;
    const int landmark = landmarks->next;
    const bool replacing = landmark < landmarks->count;
    const int32_t end = end_of_part(data, landmarks->stored, data->topology.size / 2);
    bool overflows = false;
    for (int32_t index = landmarks->stored; index < end; index++) {
        const pf_cost distance = pf_distance_at(&flood, index);
        if (distance == PF_UNREACHED && !replacing) continue;
        overflows |= distance > PF_FAR && distance != PF_UNREACHED;
        rows[index].of[landmark] = (uint16_t)PF_MIN(distance, PF_FAR);
    }
    if (overflows && landmarks->precision < PF_COARSEST)
        return begin(landmarks, data, landmarks->precision + 1);
    landmarks->stored = end;
    if (end == data->topology.size) finish_landmark(landmarks, data);
    return PF_OK;
}

/* Most repairs are local, so the first part is small. */
static int64_t repair_work(const pf_landmarks *landmarks, const pf_grid_data *data) {
    return PF_MIN(pf_flood_work(data), (int64_t)landmarks->dirty_cells.count * 32);
}

int64_t pf_landmarks_price(const pf_landmarks *landmarks, const pf_grid_data *data) {
    const int64_t flood = pf_flood_work(data);
    if (!landmarks->table || landmarks->filled < data->topology.size || landmarks->stored >= 0)
        return flood / 4;
    if (landmarks->dirty_cells.count > 0) return repair_work(landmarks, data) * REPAIR_PRICE;
    /* Each landmark adds less than the one before. */
    if (landmarks->count < PF_LANDMARKS) return flood * landmarks->count / 4;
    return landmarks->stale_count > 0 ? flood * REFRESH_PRICE : -1;
}

static pf_status build_part(pf_landmarks *landmarks, const pf_grid_data *data, pf_regions *regions,
                            pf_flood_memory *memory) {
    if (!landmarks->table)
        return begin(landmarks, data,
                     data->metric.diagonal == PF_ROOT_TWO ? PF_FINEST : PF_COARSEST);
    if (landmarks->table->references > 1) return begin_copy(landmarks, data);
    if (landmarks->filled < data->topology.size) return fill_rows(landmarks, data);
    if (landmarks->stored >= 0) return store_rows(landmarks, data);
    if (landmarks->dirty_cells.count > 0)
        return repair(landmarks, data, repair_work(landmarks, data));
    return regions->forest ? flood_next(landmarks, data, regions->forest, memory)
                           : pf_regions_update(regions, data);
}

pf_status pf_landmarks_build(pf_landmarks *landmarks, const pf_grid_data *data, pf_regions *regions,
                             pf_flood_memory *memory) {
    const pf_status status = build_part(landmarks, data, regions, memory);
    landmarks->version++;
    if (status != PF_OK) pf_landmarks_free(landmarks, data);
    return status;
}
