#include "core/search/cell_landmarks.h"

#include "core/grid/edges.h"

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

pf_cell_landmarks pf_cell_landmarks_share(const pf_cell_landmarks *landmarks,
                                          const pf_grid_data *data) {
    if (!pf_cell_landmarks_rows(landmarks, data) || landmarks->is_storing)
        return (pf_cell_landmarks){0};
    pf_cell_landmarks shared = *landmarks;
    shared.table->references++;
    shared.flood = (pf_distance_map){0};
    shared.dirty_cells = NULL;
    return shared;
}

void pf_cell_landmarks_free(pf_cell_landmarks *landmarks, const pf_grid_data *data) {
    release_table(data, landmarks->table);
    release_table(data, landmarks->original);
    pf_flood_free(&landmarks->flood, &data->allocator);
    pf_free(&data->allocator, landmarks->dirty_cells);
    *landmarks = (pf_cell_landmarks){.version = landmarks->version};
}

size_t pf_cell_landmarks_bytes(const pf_cell_landmarks *landmarks) {
    return pf_allocation_size(landmarks->table) + pf_allocation_size(landmarks->original) +
           pf_flood_bytes(&landmarks->flood) + pf_allocation_size(landmarks->dirty_cells);
}

/* ---- Repairing after an edit ---- */

enum { REPAIR_WORK = 4 }; /* of one dirty cell */

/* Whether the edge would lower the row that it enters, and to what. */
PF_INLINE bool lowers(const pf_landmark_row *rows, const pf_edges *edges, pf_metric metric,
                      pf_landmark_row *lowered) {
    const pf_cost cost = pf_edge_cost(edges, metric);
    return pf_row_lower(&rows[pf_edge_head(edges)], &rows[pf_edge_tail(edges)],
                        (uint16_t)PF_MIN(cost, PF_FAR), lowered);
}

static pf_status add_dirty_cell(pf_cell_landmarks *landmarks, const pf_grid_data *data,
                                int32_t index) {
    PF_TRY(PF_RESERVE(&data->allocator, landmarks->dirty_cells, landmarks->dirty_count + 1));
    landmarks->dirty_cells[landmarks->dirty_count++] = index;
    return PF_OK;
}

static void mark_dirty(pf_cell_landmarks *landmarks, const pf_grid_data *data, int32_t index) {
    if (landmarks->count == 0 && !landmarks->is_storing) return;
    /* With this many dirty cells, starting again is less work. */
    const bool too_many = landmarks->dirty_count > (size_t)data->topology.size / 4;
    if (too_many || add_dirty_cell(landmarks, data, index) != PF_OK)
        pf_cell_landmarks_free(landmarks, data);
}

PF_INLINE void check_steps(pf_cell_landmarks *landmarks, const pf_grid_data *data, int32_t index,
                           pf_sense sense) {
    pf_landmark_row lowered;
    for (pf_edges edges = pf_edges_at(data, index, sense);
         landmarks->table && pf_edges_next(&edges);) {
        const bool is_unfinished = landmarks->filled < data->topology.size || landmarks->is_storing;
        if (is_unfinished ||
            lowers(landmarks->table->rows, &edges, pf_cell_landmarks_metric(landmarks), &lowered))
            mark_dirty(landmarks, data, pf_edge_tail(&edges));
    }
}

void pf_cell_landmarks_check(pf_cell_landmarks *landmarks, const pf_grid_data *data, pf_box box) {
    for (pf_rows rows = pf_rows_of(&data->topology, box);
         landmarks->table && pf_rows_next(&rows);) {
        for (int32_t index = rows.first; index < rows.first + rows.length; index++) {
            check_steps(landmarks, data, index, PF_FORWARD);
            check_steps(landmarks, data, index, PF_BACKWARD);
        }
    }
}

/* Lowers the distances beyond the dirty cells, for about this much work. */
static pf_status repair(pf_cell_landmarks *landmarks, const pf_grid_data *data, int64_t work) {
    pf_landmark_row *rows = landmarks->table->rows, lowered;
    const pf_metric metric = pf_cell_landmarks_metric(landmarks);
    size_t cleared = 0;
    for (; work >= 0 && cleared < landmarks->dirty_count; work -= REPAIR_WORK) {
        for (pf_edges edges = pf_edges_at(data, landmarks->dirty_cells[cleared++], PF_FORWARD);
             pf_edges_next(&edges);) {
            if (!lowers(rows, &edges, metric, &lowered)) continue;
            rows[edges.other] = lowered;
            PF_TRY(add_dirty_cell(landmarks, data, edges.other));
        }
    }
    landmarks->dirty_count -= cleared;
    memmove(landmarks->dirty_cells, landmarks->dirty_cells + cleared,
            landmarks->dirty_count * sizeof *landmarks->dirty_cells);
    return PF_OK;
}

/* ---- Building, a part at a time ---- */

static pf_status begin(pf_cell_landmarks *landmarks, const pf_grid_data *data, int precision) {
    pf_cell_landmarks_free(landmarks, data);
    landmarks->table = create_table(data);
    landmarks->precision = precision;
    return landmarks->table ? PF_OK : PF_NO_MEMORY;
}

static pf_status begin_copy(pf_cell_landmarks *landmarks, const pf_grid_data *data) {
    landmarks->original = landmarks->table;
    landmarks->table = create_table(data);
    landmarks->filled = 0;
    return landmarks->table ? PF_OK : PF_NO_MEMORY;
}

static int32_t end_of_part(const pf_grid_data *data, int32_t first, int64_t rows) {
    return (int32_t)PF_MIN(first + rows + 1, data->topology.size);
}

static pf_status fill_rows(pf_cell_landmarks *landmarks, const pf_grid_data *data) {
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

static int distances_of(const void *context, const pf_blocks *blocks, pf_cell *cell,
                        float distances[PF_LANDMARKS]) {
    const pf_cell_landmarks *landmarks = context;
    const pf_landmark_row *row =
        &landmarks->table->rows[pf_index_of(&blocks->data->topology, *cell)];
    int count = 0;
    for (int landmark = 0; landmark < landmarks->count; landmark++)
        if (landmark != landmarks->next) distances[count++] = row->of[landmark];
    return count;
}

static pf_status flood_next(pf_cell_landmarks *landmarks, pf_blocks *blocks, pf_regions *regions,
                            bool builds_rows) {
    pf_distance_map *map = &landmarks->flood;
    PF_TRY(pf_regions_update(regions, blocks));
    /* On plain floor a route costs the same both ways, and a backward flood can use the tables. */
    pf_flood_begin(
        map, blocks,
        (pf_flood_options){.sense = PF_BACKWARD,
                           .limit = PF_FAR,
                           .keeps_cells = !builds_rows || blocks->data->topology.moves == 8,
                           .builds_rows = builds_rows,
                           .metric = pf_cell_landmarks_metric(landmarks)});
    PF_TRY(pf_flood_next_landmark(map, regions, distances_of, landmarks));
    if (map->was_bounded && landmarks->precision < PF_COARSEST)
        return begin(landmarks, blocks->data, landmarks->precision + 1);
    for (uint32_t i = 0; i < map->nodes.reached_count; i++)
        if (!pf_flood_cells(map, pf_reached_node(&map->nodes, i))) return PF_NO_MEMORY;
    landmarks->is_storing = true;
    landmarks->stored = 0;
    return PF_OK;
}

/* The table is written in order, since it is too large for the CPU's cache. */
static void store_row(pf_cell_landmarks *landmarks, const pf_topology *topology, int32_t y) {
    const pf_distance_map *map = &landmarks->flood;
    const int landmark = landmarks->next;
    for (pf_axial first = {0, y}; first.a < topology->width; first.a += PF_BLOCK_PERIOD) {
        const pf_flood_node *node = pf_find_node(&map->nodes, pf_home_block(first));
        if (!node && landmarks->count < PF_LANDMARKS) continue;
        const uint32_t *cells =
            node ? (const uint32_t *)pf_cells_of(map, node) + y % PF_BLOCK_PERIOD * PF_BLOCK_SIDE
                 : NULL;
        if (cells) PF_PREFETCH(cells + PF_BLOCK_SIDE);
        pf_landmark_row *rows = &landmarks->table->rows[pf_index_at(topology, first)];
        const int32_t width = PF_MIN(topology->width - first.a, PF_BLOCK_PERIOD);
        for (int32_t x = 0; x < width; x++)
            rows[x].of[landmark] = (uint16_t)(cells ? PF_MIN(cells[x], PF_FAR) : PF_FAR);
    }
}

/* Stores half of the grid at a time. */
static void store_rows(pf_cell_landmarks *landmarks, const pf_grid_data *data) {
    const int32_t height = data->topology.height,
                  end = PF_MIN(landmarks->stored + height / 2 + 1, height);
    for (int32_t y = landmarks->stored; y < end; y++) store_row(landmarks, &data->topology, y);
    landmarks->stored = end;
    if (end < height) return;
    landmarks->is_storing = false;
    landmarks->next = (landmarks->next + 1) % PF_LANDMARKS;
    if (landmarks->count < PF_LANDMARKS)
        landmarks->count++;
    else
        landmarks->stale_count--;
    if (landmarks->count == PF_LANDMARKS) pf_flood_free(&landmarks->flood, &data->allocator);
}

/* Most repairs are local, so the first part is small. */
static int64_t repair_work(const pf_cell_landmarks *landmarks, const pf_grid_data *data) {
    return PF_MIN(pf_flood_work(data), (int64_t)landmarks->dirty_count * 32);
}

int64_t pf_cell_landmarks_price(const pf_cell_landmarks *landmarks, const pf_grid_data *data) {
    const int64_t flood = pf_flood_work(data);
    if (!landmarks->table || landmarks->filled < data->topology.size || landmarks->is_storing)
        return flood / 4;
    if (landmarks->dirty_count > 0) return repair_work(landmarks, data) * REPAIR_PRICE;
    /* Each landmark adds less than the one before. */
    if (landmarks->count < PF_LANDMARKS) return flood * landmarks->count / 4;
    return landmarks->stale_count > 0 ? flood * REFRESH_PRICE : -1;
}

static pf_status build_part(pf_cell_landmarks *landmarks, pf_blocks *blocks, pf_regions *regions,
                            bool builds_rows) {
    const pf_grid_data *data = blocks->data;
    if (!landmarks->table)
        return begin(landmarks, data,
                     data->metric.diagonal == PF_ROOT_TWO ? PF_FINEST : PF_COARSEST);
    if (landmarks->table->references > 1) return begin_copy(landmarks, data);
    if (landmarks->filled < data->topology.size) return fill_rows(landmarks, data);
    if (landmarks->is_storing) {
        store_rows(landmarks, data);
        return PF_OK;
    }
    if (landmarks->dirty_count > 0) return repair(landmarks, data, repair_work(landmarks, data));
    return regions->firsts ? flood_next(landmarks, blocks, regions, builds_rows)
                           : pf_regions_update(regions, blocks);
}

pf_status pf_cell_landmarks_build(pf_cell_landmarks *landmarks, pf_blocks *blocks,
                                  pf_regions *regions, bool builds_rows) {
    const pf_status status = build_part(landmarks, blocks, regions, builds_rows);
    landmarks->version++;
    if (status != PF_OK) pf_cell_landmarks_free(landmarks, blocks->data);
    return status;
}
