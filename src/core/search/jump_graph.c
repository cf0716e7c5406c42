#include "core/search/jump_graph.h"

#include "core/grid/bytes.h"

/* ---- Jump bits ---- */

PF_INLINE int32_t bit_position(const pf_jump_bits *bits, pf_cell cell, int heading) {
    return bits->layouts[heading].first + cell.x * bits->layouts[heading].per_x +
           cell.y * bits->layouts[heading].per_y;
}

PF_INLINE uint8_t sides_of(int heading) {
    return heading < PF_SOUTH ? 1 << PF_SOUTH | 1 << PF_NORTH : 1 << PF_EAST | 1 << PF_WEST;
}

PF_INLINE unsigned seam_moves_at(const pf_grid_data *data, int32_t index) {
    return PF_RARELY(data->seam_moves) ? data->seam_moves[index] : 0;
}

/* For sixteen cells, the sides from which a fence bars the way onward. */
PF_INLINE pf_bytes fenced_sides(const pf_grid_data *data, int32_t first, int heading) {
    pf_bytes sides = {0};
    for (int side = heading < PF_SOUTH ? PF_SOUTH : PF_EAST, i = 0; i < 2; i++, side++)
        sides |= pf_where_set(pf_bytes_at(data->fences + first + data->topology.offsets[side]) &
                              (uint8_t)(1 << heading)) &
                 (uint8_t)(1 << side);
    return sides;
}

/* The forced neighbours: the sides that open for a run as it arrives at `index`, or that it could
 * not have reached by turning a step sooner. */
PF_INLINE unsigned forced_sides(const pf_grid_data *data, int32_t index, int heading) {
    const int32_t before = pf_neighbour(data, index, pf_opposite(heading));
    unsigned open_before = data->moves[before] | seam_moves_at(data, before);
    if (PF_RARELY(data->fences))
        open_before &= ~(unsigned)pf_lane(fenced_sides(data, before, heading), 0);
    return (data->moves[index] | seam_moves_at(data, index)) & ~open_before & sides_of(heading);
}

typedef struct {
    int32_t steps;
    bool is_jump_point;
} run_end;

/* Where a run from a floor cell stops. */
PF_INLINE run_end end_of_run(const pf_jump_word *words, int32_t position) {
    const uint32_t skipped = (uint32_t)position % 64;
    const pf_jump_word *word = words + (uint32_t)position / 64;
    uint64_t points = word->points & ~UINT64_C(1) << skipped;
    uint64_t stops = points | (word->ends & ~UINT64_C(0) << skipped);
    int32_t steps = -(int32_t)skipped;
    for (; !stops; steps += 64) {
        points = (++word)->points;
        stops = points | word->ends;
    }
    const int bit = pf_lowest_bit(stops);
    return (run_end){steps + bit, points >> bit & 1};
}

/* The heading's bit where a run ends and, four places higher, where it finds a jump point. */
PF_INLINE pf_bytes flags_for(const pf_grid_data *data, int32_t first, int heading) {
    const uint8_t onward = (uint8_t)(1 << heading);
    const int32_t previous = first - data->topology.offsets[heading];
    pf_bytes moves = pf_bytes_at(data->moves + first), before = pf_bytes_at(data->moves + previous);
    const pf_bytes ends = ~moves & onward & ~pf_where_zero(pf_bytes_at(data->cost + first));
    if (PF_RARELY(data->seam_moves)) {
        moves |= pf_bytes_at(data->seam_moves + first);
        before |= pf_bytes_at(data->seam_moves + previous);
    }
    if (PF_RARELY(data->fences)) before &= ~fenced_sides(data, previous, heading);
    const pf_bytes no_point =
        pf_where_zero(moves & ~before & sides_of(heading)) | pf_where_zero(before & onward);
    return ends | (~no_point & (uint8_t)(onward << PF_HEADINGS));
}

/* Four-way jumps look only up and down. */
PF_INLINE pf_bytes find_flags(const pf_grid_data *data, int32_t first) {
    const pf_bytes flags = flags_for(data, first, PF_SOUTH) | flags_for(data, first, PF_NORTH);
    if (data->topology.moves == 4) return flags;
    return flags | flags_for(data, first, PF_EAST) | flags_for(data, first, PF_WEST);
}

PF_INLINE void toggle_eight(pf_jump_bits *bits, pf_cell first, uint64_t found) {
    for (; found; found &= found - 1) {
        const int bit = pf_lowest_bit(found);
        const pf_cell cell = {first.x + bit / 8, first.y};
        const uint32_t position = (uint32_t)bit_position(bits, cell, bit % PF_HEADINGS);
        pf_jump_word *word = &bits->words[position / 64];
        *(bit & PF_HEADINGS ? &word->points : &word->ends) ^= UINT64_C(1) << position % 64;
    }
}

void pf_jump_bits_update(pf_jump_bits *bits, const pf_grid_data *data, pf_box box) {
    if (!bits->words) return;
    box = pf_box_grown(&data->topology, box, 1, 1);
    for (int32_t y = box.first.y; y <= box.last.y; y++) {
        for (int32_t x = box.first.x; x <= box.last.x; x += PF_BYTES) {
            const int32_t index = pf_index_of(&data->topology, (pf_cell){x, y});
            const pf_bytes old = pf_bytes_at(bits->flags + index);
            const pf_bytes changes =
                (find_flags(data, index) ^ old) & pf_first_lanes(box.last.x - x + 1);
            pf_store_bytes(bits->flags + index, old ^ changes);
            toggle_eight(bits, (pf_cell){x, y}, pf_bytes_half(changes, 0));
            toggle_eight(bits, (pf_cell){x + 8, y}, pf_bytes_half(changes, 1));
        }
    }
}

static pf_status build_bits(pf_jump_bits *bits, const pf_grid_data *data) {
    const int32_t width = data->topology.width, height = data->topology.height;
    const int32_t cells = width * height, headings = data->topology.moves == 4 ? 2 : PF_HEADINGS;
    const size_t word_count = (size_t)(cells * headings) / 64 + 1;
    pf_jump_word *words = pf_allocate_zeroed(
        &data->allocator, 1, word_count * sizeof *words + (size_t)data->topology.size);
    if (!words) return PF_NO_MEMORY;
    *bits = (pf_jump_bits){
        words,
        (uint8_t *)(words + word_count),
        {[PF_SOUTH] = {0, height, 1},
         [PF_NORTH] = {2 * cells - 1, -height, -1},
         [PF_EAST] = {2 * cells, 1, width},
         [PF_WEST] = {4 * cells - 1, -1, -width}},
    };
    pf_jump_bits_update(bits, data, pf_whole_box(&data->topology));
    return PF_OK;
}

void pf_jump_bits_free(pf_jump_bits *bits, const pf_allocator *allocator) {
    pf_free(allocator, bits->words);
    bits->words = NULL;
}

size_t pf_jump_bits_bytes(const pf_jump_bits *bits) {
    return pf_allocation_size(bits->words);
}

/* ---- Successors ---- */

/* Each step of a sweep finds two jumps at most, and at most two sweeps cross a column. A sweep
 * may also end in one across a seam. */
PF_INLINE uint32_t most_successors(const pf_grid_data *data) {
    return 4 * (uint32_t)data->topology.width + 2 * PF_HEADINGS + 1;
}

enum { LIST_WORK = 12, SWEEP_WORK = 2 };

typedef struct {
    const pf_grid_data *data;
    const pf_jump_bits *bits;
    pf_jump *end;
    int32_t swept;
    bool has_seams; /* the listing is compiled once for each value */
} successor_list;

/* Adds the jump across a seam, if a run or a sweep that ended on this cell can go on. */
PF_INLINE void cross_seam(successor_list *list, pf_cell cell, int direction, bool is_sweep) {
    const pf_topology *topology = &list->data->topology;
    const pf_axial vector = pf_vector_of(direction);
    const pf_cell beyond = {cell.x + vector.a, cell.y + vector.b};
    if (pf_contains(topology, beyond) ||
        !(list->data->seam_moves[pf_index_of(topology, cell)] >> direction & 1))
        return;
    const int onward = (uint32_t)beyond.x >= (uint32_t)topology->width ? pf_side_across(direction)
                                                                       : pf_side_down(direction);
    *list->end++ = pf_jump_to(beyond, is_sweep ? pf_opposite(onward) : onward);
}

/* The jump is always written, and counted only at a jump point: a branch would be slower. */
PF_INLINE void look(successor_list *list, pf_cell cell, int32_t position, int heading) {
    const run_end stop = end_of_run(list->bits->words, position);
    const pf_axial vector = pf_vector_of(heading);
    const pf_cell last = {cell.x + stop.steps * vector.a, cell.y + stop.steps * vector.b};
    *list->end = pf_jump_to(last, heading);
    list->end += stop.is_jump_point;
    if (list->has_seams &&
        PF_RARELY(
            !pf_contains(&list->data->topology, (pf_cell){last.x + vector.a, last.y + vector.b})) &&
        !stop.is_jump_point)
        cross_seam(list, last, heading, false);
}

/* Runs in `direction` until a wall, looking two ways from each cell. */
PF_INLINE void sweep(successor_list *list, pf_cell cell, int direction, int one_way,
                     int other_way) {
    const pf_axial vector = pf_vector_of(direction);
    const pf_cell next = {cell.x + vector.a, cell.y + vector.b};
    const int32_t offset = list->data->topology.offsets[direction];
    const uint8_t *moves = list->data->moves + pf_index_of(&list->data->topology, cell);
    int32_t one = bit_position(list->bits, cell, one_way);
    int32_t other = bit_position(list->bits, cell, other_way);
    const int32_t one_stride = bit_position(list->bits, next, one_way) - one;
    const int32_t other_stride = bit_position(list->bits, next, other_way) - other;
    for (; *moves >> direction & 1; moves += offset, list->swept++) {
        cell = (pf_cell){cell.x + vector.a, cell.y + vector.b};
        look(list, cell, one += one_stride, one_way);
        look(list, cell, other += other_stride, other_way);
    }
    if (list->has_seams) cross_seam(list, cell, direction, true);
}

PF_INLINE void look_ahead(successor_list *list, pf_cell cell, unsigned ways, int heading) {
    if (ways >> heading & 1) look(list, cell, bit_position(list->bits, cell, heading), heading);
}

/* With four moves, horizontal runs play the diagonals' part. */
PF_INLINE void list_one_side(successor_list *list, pf_cell cell, unsigned ways, int across) {
    if (!(ways >> across & 1)) return;
    if (list->data->topology.moves == 4) {
        sweep(list, cell, across, PF_SOUTH, PF_NORTH);
        return;
    }
    look_ahead(list, cell, ways, across);
    if (ways >> PF_SOUTH & 1) sweep(list, cell, pf_diagonal_of(across, PF_SOUTH), across, PF_SOUTH);
    if (ways >> PF_NORTH & 1) sweep(list, cell, pf_diagonal_of(across, PF_NORTH), across, PF_NORTH);
}

PF_INLINE successor_list list_ways(successor_list list, pf_cell cell, unsigned ways) {
    look_ahead(&list, cell, ways, PF_SOUTH);
    look_ahead(&list, cell, ways, PF_NORTH);
    list_one_side(&list, cell, ways, PF_EAST);
    list_one_side(&list, cell, ways, PF_WEST);
    return list;
}

/* Lists the jumps along each heading in `ways`, and between any two of them, in a fixed order.
 * Returns how many it wrote, the one that ends the list included. */
static uint32_t list_successors(const pf_jump_graph *graph, pf_cell cell, unsigned ways,
                                pf_jump *jumps, int64_t *work) {
    successor_list list =
        graph->data->stats.seam_cells > 0
            ? list_ways((successor_list){graph->data, graph->bits, jumps, 0, true}, cell, ways)
            : list_ways((successor_list){graph->data, graph->bits, jumps, 0, false}, cell, ways);
    *list.end++ = (pf_jump){.heading = PF_END_OF_JUMPS};
    *work += LIST_WORK + SWEEP_WORK * list.swept;
    return (uint32_t)(list.end - jumps);
}

/* ---- The graph ---- */

enum {
    ALL_HEADINGS = (1 << PF_HEADINGS) - 1,
    FEWEST_SLOTS = 64,
    BYTES_A_CELL = 7, /* the graph starts again when it outgrows this */
    SMALLEST_BUDGET = 32 * 1024,
};

void pf_jump_graph_free(pf_jump_graph *graph, const pf_allocator *allocator) {
    pf_free(allocator, graph->point_memory);
    pf_free(allocator, graph->slots);
    pf_free(allocator, graph->lists);
    *graph = (pf_jump_graph){0};
}

size_t pf_jump_graph_bytes(const pf_jump_graph *graph) {
    return pf_allocation_size(graph->point_memory) + pf_allocation_size(graph->slots) +
           pf_allocation_size(graph->lists);
}

PF_INLINE uint32_t *slot_of(const pf_jump_graph *graph, int32_t index) {
    uint32_t probe =
        (uint32_t)((uint64_t)((uint32_t)index * 0x9E3779B1U) * graph->slot_count >> 32);
    while (graph->slots[probe] && graph->points[graph->slots[probe]].index != index)
        probe = (probe + 1) & (graph->slot_count - 1);
    return &graph->slots[probe];
}

/* Makes the slots at most half full with this many points. */
static pf_status resize_slots(pf_jump_graph *graph, uint32_t point_count) {
    const uint32_t slot_count = PF_MAX(4U << pf_highest_bit(point_count | 1), FEWEST_SLOTS);
    PF_TRY(PF_RESERVE(&graph->data->allocator, graph->slots, slot_count));
    memset(graph->slots, 0, slot_count * sizeof *graph->slots);
    graph->slot_count = slot_count;
    for (uint32_t number = 1; number < graph->point_count; number++)
        *slot_of(graph, graph->points[number].index) = number;
    return PF_OK;
}

static pf_status add_point(pf_jump_graph *graph, int32_t index) {
    if (graph->point_count >= graph->point_room) {
        const uint32_t room = graph->point_count + graph->point_count / 4 + FEWEST_SLOTS / 2;
        void *memory = pf_allocate(&graph->data->allocator, room + 1, sizeof(pf_jump_point));
        if (!memory) return PF_NO_MEMORY;
        pf_jump_point *points = pf_cache_aligned(memory);
        if (graph->points) memcpy(points, graph->points, graph->point_count * sizeof *points);
        pf_free(&graph->data->allocator, graph->point_memory);
        graph->point_memory = memory;
        graph->points = points;
        graph->point_room = room;
    }
    pf_jump_point *point = &graph->points[graph->point_count++];
    *point = (pf_jump_point){.index = index};
    if (graph->rows) point->landmarks = graph->rows[index];
    return PF_OK;
}

PF_INLINE pf_cell landing_of(const pf_jump_graph *graph, pf_jump jump) {
    return pf_wrapped(&graph->data->topology, (pf_cell){jump.x, jump.y});
}

static pf_status number_point(pf_jump_graph *graph, pf_jump *jump) {
    if (graph->point_count > graph->slot_count / 2) PF_TRY(resize_slots(graph, graph->point_count));
    const int32_t index = pf_index_of(&graph->data->topology, landing_of(graph, *jump));
    uint32_t *slot = slot_of(graph, index);
    if (!*slot) {
        PF_TRY(add_point(graph, index));
        *slot = graph->point_count - 1;
    }
    const uint32_t list = graph->points[*slot].lists[jump->heading];
    jump->is_dead_end = list && graph->lists[list].heading == PF_END_OF_JUMPS;
    jump->point = *slot % (1U << 28);
    return PF_OK;
}

pf_status pf_jump_graph_number(pf_jump_graph *graph, uint32_t position) {
    return number_point(graph, &graph->lists[position]);
}

pf_status pf_jump_graph_find(pf_jump_graph *graph, pf_jump jump, int64_t *work) {
    pf_jump_point *point = &graph->points[jump.point];
    const unsigned ways =
        seam_moves_at(graph->data, point->index) >> jump.heading & 1
            ? ALL_HEADINGS
            : 1U << jump.heading | forced_sides(graph->data, point->index, jump.heading);
    PF_TRY(PF_RESERVE(&graph->data->allocator, graph->lists,
                      graph->list_size + most_successors(graph->data)));
    point->lists[jump.heading] = graph->list_size;
    graph->list_size += list_successors(graph, landing_of(graph, jump), ways,
                                        graph->lists + graph->list_size, work);
    return PF_OK;
}

static bool is_over_budget(const pf_jump_graph *graph) {
    const size_t budget =
        PF_MAX((size_t)graph->data->topology.size * BYTES_A_CELL, SMALLEST_BUDGET);
    return pf_jump_graph_bytes(graph) + pf_allocation_size(graph->bits->words) -
               (size_t)graph->data->topology.size >
           budget + 2 * most_successors(graph->data) * sizeof(pf_jump);
}

void pf_jump_graph_trim(pf_jump_graph *graph) {
    if (is_over_budget(graph)) pf_jump_graph_free(graph, &graph->data->allocator);
}

static pf_status start_again(pf_jump_graph *graph) {
    const uint32_t old_count = graph->point_count;
    graph->point_count = 1;
    graph->list_size = most_successors(graph->data);
    PF_TRY(PF_RESERVE(&graph->data->allocator, graph->lists, graph->list_size));
    PF_TRY(resize_slots(graph, old_count));
    graph->is_current = true;
    return PF_OK;
}

pf_status pf_jump_graph_open(pf_jump_graph *graph, const pf_grid_data *data, pf_jump_bits *bits,
                             const pf_cell_landmarks *landmarks) {
    graph->data = data;
    graph->bits = bits;
    graph->rows = pf_cell_landmarks_rows(landmarks, data);
    if (!bits->words) PF_TRY(build_bits(bits, data));
    if (!graph->is_current) PF_TRY(start_again(graph));
    const uint64_t version = graph->rows ? landmarks->version : 0;
    if (graph->rows && version != graph->landmarks_version)
        for (uint32_t number = 1; number < graph->point_count; number++)
            graph->points[number].landmarks = graph->rows[graph->points[number].index];
    graph->landmarks_version = version;
    return PF_OK;
}

void pf_jump_graph_start(pf_jump_graph *graph, pf_cell start, int64_t *work) {
    if (++graph->visit == 0) {
        for (uint32_t number = 1; number < graph->point_count; number++)
            graph->points[number].visit = 0;
        graph->visit = 1;
    }
    list_successors(graph, start, ALL_HEADINGS, graph->lists, work);
}

static pf_status prepare_point(pf_jump_graph *graph, int32_t index, int heading) {
    const pf_cell cell = pf_cell_of(&graph->data->topology, index);
    pf_jump jump = pf_jump_to(cell, heading);
    int64_t work = 0;
    PF_TRY(number_point(graph, &jump));
    if (graph->points[jump.point].lists[heading]) return PF_OK;
    return pf_jump_graph_find(graph, jump, &work);
}

pf_status pf_jump_graph_prepare(pf_jump_graph *graph) {
    const pf_grid_data *data = graph->data;
    const uint8_t *flags = graph->bits->flags;
    for (int32_t index = 0; index < data->topology.size; index++) {
        for (unsigned headings = flags[index] >> PF_HEADINGS; headings; headings &= headings - 1) {
            if (is_over_budget(graph)) return PF_OK;
            PF_TRY(prepare_point(graph, index, pf_lowest_bit(headings)));
        }
    }
    for (uint32_t position = most_successors(data); position < graph->list_size; position++)
        if (graph->lists[position].heading != PF_END_OF_JUMPS)
            PF_TRY(pf_jump_graph_number(graph, position));
    return PF_OK;
}
