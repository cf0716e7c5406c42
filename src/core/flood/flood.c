/* BFS and Dial's algorithm (1969). Invariant: cells are expanded a layer at a time, and no cell of
 * a layer can lower another's cost, so a layer needs no order and no heap. In Dial's algorithm a
 * layer is a bucket of costs no wider than the cheapest step. */
#include "core/flood/flood.h"

#include <assert.h>

pf_status pf_indices_add(const pf_grid_data *data, pf_indices *indices, int32_t index) {
    PF_TRY(PF_RESERVE(&data->allocator, indices->items, indices->count + 1));
    indices->items[indices->count++] = index;
    return PF_OK;
}

pf_status pf_indices_add_near(const pf_grid_data *data, pf_indices *indices, pf_cells centres,
                              int32_t radius) {
    for (size_t i = 0; i < centres.count; i++) {
        if (!pf_contains(&data->topology, centres.items[i])) continue;
        pf_disc disc = pf_disc_around(&data->topology, centres.items[i], radius);
        for (int32_t index = 0; pf_disc_next(&disc, &index);)
            if (data->cost[index]) PF_TRY(pf_indices_add(data, indices, index));
    }
    return PF_OK;
}

int pf_indices_compare(const void *one, const void *other) {
    return *(const int32_t *)one - *(const int32_t *)other;
}

void pf_indices_sort(pf_indices *indices) {
    if (indices->count > 1)
        qsort(indices->items, indices->count, sizeof *indices->items, pf_indices_compare);
}

/* ---- Working memory ---- */

/* Past this share of the costs, clearing all of it is as quick as following a list. */
enum { LISTED_SHARE = 12 };

void pf_flood_memory_free(pf_flood_memory *memory) {
    pf_free(&memory->allocator, memory->g_costs.costs);
    pf_free(&memory->allocator, memory->lists[0]);
    pf_free(&memory->allocator, memory->lists[1]);
    pf_free(&memory->allocator, memory->marks);
    pf_free(&memory->allocator, memory->old_costs);
}

size_t pf_flood_memory_bytes(const pf_flood_memory *memory) {
    return pf_block_size(memory->g_costs.costs) + pf_block_size(memory->lists[0]) +
           pf_block_size(memory->lists[1]) + pf_block_size(memory->marks) +
           pf_block_size(memory->old_costs);
}

pf_status pf_g_costs_open(pf_flood_memory *memory, int32_t size) {
    if (memory->g_costs.costs) return PF_OK;
    const int32_t limit = size / LISTED_SHARE;
    const size_t bytes = (size_t)size * sizeof(pf_cost) + ((size_t)limit + 1) * sizeof(int32_t);
    pf_cost *costs = pf_allocate(&memory->allocator, 1, bytes);
    if (!costs) return PF_NO_MEMORY;
    memory->g_costs = (pf_g_costs){costs, size, (int32_t *)(costs + size), limit, limit};
    pf_g_costs_reset(&memory->g_costs);
    return PF_OK;
}

void pf_g_costs_reset(pf_g_costs *g_costs) {
    if (!g_costs->costs) return;
    if (g_costs->written_count == g_costs->written_limit)
        memset(g_costs->costs, 0xFF, (size_t)g_costs->size * sizeof *g_costs->costs);
    else
        for (int32_t i = 0; i < g_costs->written_count; i++)
            g_costs->costs[g_costs->written[i]] = PF_UNREACHED;
    g_costs->written_count = 0;
}

/* ---- BFS ---- */

/* A cell's mark, until it is reached. */
enum { UNSEEN = 1, OPENS_GOING_SOUTH = 2, OPENS_GOING_NORTH = 4 };

/* The cells of one layer, by the ways they are to try. A cell may be in several lists.
 *
 * With four moves, a cell reached from above need only go on down, unless a wall beside it has
 * just ended: its neighbour in the row above reaches the cell beside it as soon. So on open floor
 * most cells try one way and not four. With other moves, `sideways` is the whole layer. */
typedef struct {
    int32_t *south, *north, *sideways;
    size_t south_count, north_count, sideways_count;
} bfs_layer;

static void mark_cells(const pf_grid_data *data, uint8_t *restrict marks) {
    enum { SIDES = 1 << PF_EAST | 1 << PF_WEST };
    const uint8_t *restrict moves = data->moves;
    const int32_t row = data->topology.offsets[PF_SOUTH], end = data->topology.size - row;
    memset(marks, 0, (size_t)row);
    memset(marks + end, 0, (size_t)row);
    for (int32_t index = row; index < end; index++) {
        const uint8_t sides = moves[index] & SIDES;
        const uint8_t going_south = sides & (uint8_t)~moves[index - row];
        const uint8_t going_north = sides & (uint8_t)~moves[index + row];
        marks[index] =
            (uint8_t)((moves[index] ? UNSEEN : 0) | (going_south ? OPENS_GOING_SOUTH : 0) |
                      (going_north ? OPENS_GOING_NORTH : 0));
    }
}

/* These loops write each cell to a list whether or not it belongs there, and count it only if it
 * does. That is quicker than a branch that cannot be predicted. */
PF_INLINE size_t continue_straight(const int32_t *restrict cells, size_t count, ptrdiff_t offset,
                                   unsigned opens, uint16_t depth, uint16_t *restrict steps,
                                   uint8_t *restrict marks, int32_t *restrict onward,
                                   bfs_layer *next) {
    int32_t *restrict sideways = next->sideways;
    size_t onward_count = 0, sideways_count = next->sideways_count;
    for (size_t i = 0; i < count; i++) {
        const ptrdiff_t cell = cells[i] + offset;
        const size_t mark = marks[cell];
        steps[cells[i]] = depth;
        marks[cell] = 0;
        onward[onward_count] = sideways[sideways_count] = (int32_t)cell;
        onward_count += mark & UNSEEN;
        sideways_count += (mark & opens) / opens;
    }
    next->sideways_count = sideways_count;
    return onward_count;
}

static void spread_four_ways(const pf_grid_data *data, const bfs_layer *layer, uint16_t depth,
                             uint16_t *steps, uint8_t *restrict marks, bfs_layer *result) {
    const int32_t across = data->topology.offsets[PF_EAST], down = data->topology.offsets[PF_SOUTH];
    bfs_layer next = *result;
    next.south_count = continue_straight(layer->south, layer->south_count, down, OPENS_GOING_SOUTH,
                                         depth, steps, marks, next.south, &next);
    next.north_count = continue_straight(layer->north, layer->north_count, -down, OPENS_GOING_NORTH,
                                         depth, steps, marks, next.north, &next);
    size_t found = 0;
    for (const int32_t *from = layer->sideways, *end = from + layer->sideways_count; from < end;
         from++) {
        for (int32_t side = -1; side <= 1; side += 2) {
            const int32_t cell = *from + side * across;
            next.south[next.south_count + found] = next.north[next.north_count + found] = cell;
            next.sideways[next.sideways_count + found] = cell;
            found += marks[cell] & UNSEEN;
            marks[cell] = 0;
        }
    }
    next.south_count += found;
    next.north_count += found;
    next.sideways_count += found;
    *result = next;
}

static void spread_any_way(const pf_flood *flood, const bfs_layer *layer, uint16_t depth,
                           uint16_t *restrict steps, uint8_t *restrict marks, bfs_layer *next) {
    const pf_topology topology = flood->data->topology;
    int32_t *restrict cells = next->sideways;
    size_t found = 0;
    for (size_t i = 0; i < layer->sideways_count; i++) {
        const int32_t from = layer->sideways[i];
        const unsigned moves = pf_moves_at(flood->data, from, flood->sense);
        steps[from] = depth;
#pragma GCC unroll 8
        for (int direction = 0; direction < PF_DIRECTIONS; direction++) {
            const int32_t cell = from + topology.offsets[direction];
            if (!(moves >> direction & marks[cell])) continue;
            marks[cell] = 0;
            cells[found++] = cell;
        }
    }
    next->sideways_count = found;
}

/* An empty layer with `room` in each list. Odd and even depths take turns with the two scratch
 * lists. */
static bool make_layer(const pf_flood *flood, uint64_t depth, size_t room, bfs_layer *layer) {
    room = PF_MIN(room, (size_t)flood->data->stats.floor) + 1;
    int32_t *lists = pf_scratch_list(flood->memory, (int)(depth % 2), 3 * room, sizeof *lists);
    if (lists) *layer = (bfs_layer){lists, lists + room, lists + 2 * room, 0, 0, 0};
    return lists != NULL;
}

static void add_sources(pf_indices sources, bool four_ways, uint8_t *marks, bfs_layer *layer) {
    for (size_t i = 0; i < sources.count; i++) {
        const int32_t cell = sources.items[i];
        if (!marks[cell]) continue;
        marks[cell] = 0;
        layer->sideways[layer->sideways_count++] = cell;
        if (four_ways)
            layer->south[layer->south_count++] = layer->north[layer->north_count++] = cell;
    }
}

/* Fills `steps` for every index. Fails with PF_TOO_FAR if the count outgrows 16 bits before it
 * passes `most`. */
static pf_status count_steps(const pf_flood *flood, pf_indices sources, uint64_t most,
                             uint16_t *steps) {
    const pf_grid_data *data = flood->data;
    const size_t size = (size_t)data->topology.size;
    const bool four_ways = data->topology.moves == 4 && data->stats.oneways == 0 && !data->fences;
    bfs_layer layer, next;
    PF_TRY(PF_RESERVE(&data->allocator, flood->memory->marks, size));
    if (!make_layer(flood, 0, sources.count, &layer)) return PF_NO_MEMORY;
    uint8_t *marks = flood->memory->marks;
    if (four_ways)
        mark_cells(data, marks);
    else
        memset(marks, UNSEEN, size);
    memset(steps, 0xFF, size * sizeof *steps);
    for (size_t i = 0; i < sources.count; i++) steps[sources.items[i]] = 0;
    add_sources(sources, four_ways, marks, &layer);

    for (uint64_t depth = 0; depth <= most; depth++, layer = next) {
        const size_t room = layer.south_count + layer.north_count +
                            layer.sideways_count * (four_ways ? 2 : PF_DIRECTIONS);
        if (room == 0) break;
        if (depth == PF_NO_STEPS) return PF_TOO_FAR;
        if (!make_layer(flood, depth + 1, room, &next)) return PF_NO_MEMORY;
        if (four_ways)
            spread_four_ways(data, &layer, (uint16_t)depth, steps, marks, &next);
        else
            spread_any_way(flood, &layer, (uint16_t)depth, steps, marks, &next);
    }
    return PF_OK;
}

/* ---- Dial's algorithm ---- */

enum { RING = 512, CHUNK = 32 };

/* A bucket is a chain of chunks in one pool. A chunk's first item links to the next chunk, and the
 * rest are cells. The buckets form a ring, so a far cell stays in its slot for some laps. */
typedef struct {
    pf_flood flood;
    pf_cost *costs;
    pf_g_costs *g_costs;
    int shift;

    int32_t *pool;
    uint32_t pool_size, spare;
    uint32_t chunk_count; /* in use */
    uint64_t nearest;     /* the lowest bucket that a cell has been queued in during this lap */
    pf_status status;
    uint32_t ends[RING]; /* one past each bucket's last cell; 0 if it is empty */
} cost_flood;

/* What the cells of one chunk would give their neighbours. */
typedef struct {
    pf_cost costs[CHUNK * PF_DIRECTIONS];
    int32_t indices[CHUNK * PF_DIRECTIONS];
} relaxations;

/* Gives the place of a new chunk's first cell, or 0 if memory runs out. */
static uint32_t add_chunk(cost_flood *state, uint32_t older_end) {
    uint32_t chunk = state->spare;
    if (chunk) {
        state->spare = (uint32_t)state->pool[chunk];
    } else {
        int32_t *pool =
            pf_scratch_list(state->flood.memory, 0, state->pool_size + CHUNK, sizeof *pool);
        if (!pool) {
            state->status = PF_NO_MEMORY;
            return 0;
        }
        state->pool = pool;
        chunk = state->pool_size;
        state->pool_size += CHUNK;
    }
    state->pool[chunk] = (int32_t)older_end;
    state->chunk_count++;
    return chunk + 1;
}

PF_INLINE void enqueue(cost_flood *state, int32_t index, pf_cost cost) {
    uint32_t *end = &state->ends[(cost >> state->shift) % RING];
    uint32_t place = *end;
    state->nearest = PF_MIN(state->nearest, cost >> state->shift);
    if (PF_RARELY(place % CHUNK == 0) && !(place = add_chunk(state, place))) return;
    state->pool[place] = index;
    *end = place + 1;
}

/* Empties the chunk that ends at `*end`, and moves that on to the next. Keeps only the cells whose
 * cost still lies in this bucket. */
static size_t take_chunk(cost_flood *state, uint64_t bucket, uint32_t *end, int32_t *cells) {
    const uint32_t chunk = (*end - 1) / CHUNK * CHUNK;
    size_t count = 0;
    for (uint32_t place = chunk + 1; place < *end; place++) {
        const int32_t index = cells[count] = state->pool[place];
        const pf_cost cost = state->costs[index];
        assert(cost != PF_UNREACHED);
        count += cost >> state->shift == bucket;
        if (PF_RARELY(cost >> state->shift > bucket)) enqueue(state, index, cost);
    }
    *end = (uint32_t)state->pool[chunk];
    state->pool[chunk] = (int32_t)state->spare;
    state->spare = chunk;
    state->chunk_count--;
    return count;
}

PF_INLINE pf_cost sum_within(pf_cost limit, pf_cost cost, pf_cost step) {
    return cost + step <= limit ? cost + step : PF_UNREACHED;
}

/* Lists the moves that would make a neighbour cheaper. Which do cannot be predicted, so each is
 * written and only those are counted. With `by_own_price`, a step is priced by the cell that it is
 * tried from. */
PF_INLINE size_t list_relaxations(const cost_flood *state, const int32_t *cells, size_t count,
                                  bool by_own_price, int directions,
                                  relaxations *restrict lowered) {
    pf_flood flood = state->flood;
    flood.metric.is_reversible &= !by_own_price;
    const pf_cost *costs = state->costs;
    int32_t offsets[PF_DIRECTIONS];
    memcpy(offsets, flood.data->topology.offsets, sizeof offsets);
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned moves = pf_moves_at(flood.data, cells[i], flood.sense);
        const pf_cost cost = costs[cells[i]], own_price = pf_entry_cost(flood.data, cells[i]);
#pragma GCC unroll 8
        for (int direction = 0; direction < directions; direction++) {
            const int32_t other = cells[i] + offsets[direction];
            const pf_cost price = by_own_price ? own_price : pf_entry_cost(flood.data, other);
            const pf_cost sum = sum_within(flood.limit, cost,
                                           pf_move_cost(flood.metric, direction, own_price, price));
            lowered->costs[listed] = sum;
            lowered->indices[listed] = other;
            listed += moves >> direction & (sum < costs[other]);
        }
    }
    return listed;
}

static void apply_relaxations(cost_flood *state, relaxations *lowered, size_t count) {
    const pf_cost bucket_mask = ~UINT64_C(0) << state->shift;
    pf_cost *costs = state->costs;
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        const pf_cost cost = lowered->costs[moved] = lowered->costs[i];
        const int32_t index = lowered->indices[moved] = lowered->indices[i];
        const pf_cost known = costs[index];
        costs[index] = PF_MIN(cost, known);
        moved += cost < (known & bucket_mask);
    }
    /* Only a cell that has fallen into another bucket needs queueing again. */
    for (size_t i = 0; i < moved; i++) enqueue(state, lowered->indices[i], lowered->costs[i]);
}

static void try_links(cost_flood *state, int32_t index, relaxations *lowered) {
    pf_edges steps = pf_edges_at(state->flood.data, index, state->flood.sense);
    for (steps.moves = 0; pf_edges_next(&steps);) {
        const pf_cost step = pf_edge_cost(&steps, state->flood.metric);
        lowered->costs[0] = sum_within(state->flood.limit, state->costs[index], step);
        lowered->indices[0] = steps.other;
        apply_relaxations(state, lowered, 1);
    }
}

static void spread_from(cost_flood *state, const int32_t *cells, size_t count) {
    const pf_grid_data *data = state->flood.data;
    const bool four_ways = data->topology.moves == 4;
    relaxations lowered;
    size_t listed = 0;
    if (state->flood.sense == PF_BACKWARD || pf_has_one_entry_cost(data))
        listed = four_ways ? list_relaxations(state, cells, count, true, 4, &lowered)
                           : list_relaxations(state, cells, count, true, PF_DIRECTIONS, &lowered);
    else
        listed = four_ways ? list_relaxations(state, cells, count, false, 4, &lowered)
                           : list_relaxations(state, cells, count, false, PF_DIRECTIONS, &lowered);
    apply_relaxations(state, &lowered, listed);
    for (size_t i = 0; data->links.count > 0 && i < count; i++)
        if (data->traits[cells[i]] & PF_LINKED) try_links(state, cells[i], &lowered);
    for (size_t i = 0; state->g_costs && i < count; i++)
        pf_g_costs_note(state->g_costs, cells[i], true);
}

/* Lowers `costs` outwards from the sources, which have theirs already and are all different. If
 * `costs` are those of `g_costs`, each cell reached is noted there. */
static pf_status spread_costs(const pf_flood *flood, pf_indices sources, pf_cost *costs,
                              pf_g_costs *g_costs) {
    const pf_grid_data *data = flood->data;
    const pf_cost cheapest = data->links.count > 0 ? 1 : (pf_cost)data->stats.cheapest;
    cost_flood state = {.flood = *flood,
                        .costs = costs,
                        .g_costs = g_costs,
                        .pool_size = CHUNK,
                        .shift = pf_highest_bit(cheapest * flood->metric.straight)};
    state.pool = pf_scratch_list(flood->memory, 0, CHUNK, sizeof *state.pool);
    if (!state.pool) return PF_NO_MEMORY;
    for (size_t i = 0; i < sources.count; i++)
        enqueue(&state, sources.items[i], costs[sources.items[i]]);
    for (uint64_t bucket = 0; state.chunk_count > 0; bucket++) {
        if (bucket % RING == 0) {
            bucket = PF_MAX(bucket, state.nearest / RING * RING);
            state.nearest = UINT64_MAX;
        }
        uint32_t end = state.ends[bucket % RING];
        state.ends[bucket % RING] = 0;
        for (int32_t cells[CHUNK]; end > 0;)
            spread_from(&state, cells, take_chunk(&state, bucket, &end, cells));
    }
    return state.status;
}

/* ---- Choosing between them ---- */

static pf_status add_costs(const pf_flood *flood, pf_indices sources, pf_cost *costs,
                           pf_g_costs *g_costs) {
    pf_indices distinct = {pf_scratch_list(flood->memory, 1, sources.count, sizeof(int32_t)), 0};
    if (!distinct.items) return PF_NO_MEMORY;
    for (size_t i = 0; i < sources.count; i++) {
        if (costs[sources.items[i]] != 0) distinct.items[distinct.count++] = sources.items[i];
        costs[sources.items[i]] = 0;
    }
    return spread_costs(flood, distinct, costs, g_costs);
}

pf_status pf_flood_locally(const pf_flood *flood, pf_indices sources) {
    pf_g_costs *g_costs = &flood->memory->g_costs;
    PF_TRY(pf_g_costs_open(flood->memory, flood->data->topology.size));
    const pf_status status = add_costs(flood, sources, g_costs->costs, g_costs);
    /* A cell that could not be queued has a cost but was never noted, so all must be cleared. */
    if (status != PF_OK) g_costs->written_count = g_costs->written_limit;
    return status;
}

static pf_status make_room(const pf_grid_data *data, pf_distances *distances, size_t value_size) {
    const size_t count = (size_t)data->topology.size;
    if (distances->values && pf_block_size(distances->values) >= count * value_size) return PF_OK;
    void *values = pf_resize(&data->allocator, distances->values, count, value_size);
    if (!values) return PF_NO_MEMORY;
    distances->values = values;
    return PF_OK;
}

pf_status pf_flood_grid(const pf_flood *flood, pf_indices sources, pf_distances *distances) {
    const pf_grid_data *data = flood->data;
    if (pf_has_equal_steps(data)) {
        PF_TRY(make_room(data, distances, sizeof(uint16_t)));
        distances->step = flood->metric.straight * (pf_cost)data->stats.cheapest;
        const pf_status status =
            count_steps(flood, sources, flood->limit / distances->step, distances->values);
        if (status != PF_TOO_FAR) return status;
    }
    PF_TRY(make_room(data, distances, sizeof(pf_cost)));
    distances->step = 0;
    memset(distances->values, 0xFF, (size_t)data->topology.size * sizeof(pf_cost));
    return add_costs(flood, sources, distances->values, NULL);
}

pf_status pf_distances_widen(const pf_grid_data *data, pf_distances *distances) {
    if (distances->step == 0) return PF_OK;
    pf_distances wide = {0};
    PF_TRY(make_room(data, &wide, sizeof(pf_cost)));
    for (int32_t index = 0; index < data->topology.size; index++)
        ((pf_cost *)wide.values)[index] = pf_distance_at(distances, index);
    pf_free(&data->allocator, distances->values);
    *distances = wide;
    return PF_OK;
}

static bool can_be_lowered(const pf_flood *flood, const pf_cost *costs, int32_t index) {
    const pf_sense back = flood->sense == PF_FORWARD ? PF_BACKWARD : PF_FORWARD;
    for (pf_edges steps = pf_edges_at(flood->data, index, back); pf_edges_next(&steps);)
        if (costs[steps.other] < costs[index] &&
            pf_edge_cost(&steps, flood->metric) < costs[index] - costs[steps.other])
            return true;
    return false;
}

static pf_status list_lowest(const pf_flood *flood, const pf_cost *costs, pf_indices *lowest) {
    for (int32_t index = 0; index < flood->data->topology.size; index++)
        if (costs[index] != PF_UNREACHED && !can_be_lowered(flood, costs, index))
            PF_TRY(pf_indices_add(flood->data, lowest, index));
    return PF_OK;
}

/* Only the cells that no neighbour can lower are sources. The rest are found again from those. */
pf_status pf_flood_again(const pf_flood *flood, pf_cost *costs) {
    pf_indices sources = {0};
    pf_status status = list_lowest(flood, costs, &sources);
    size_t next = 0;
    for (int32_t index = 0; index < flood->data->topology.size; index++) {
        if (next < sources.count && sources.items[next] == index)
            next++;
        else
            costs[index] = PF_UNREACHED;
    }
    if (status == PF_OK) status = spread_costs(flood, sources, costs, NULL);
    pf_free(&flood->data->allocator, sources.items);
    return status;
}
