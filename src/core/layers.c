#include "core/layers.h"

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

static void mark_cells(const pf_board *board, uint8_t *restrict marks) {
    enum { SIDES = 1 << PF_EAST | 1 << PF_WEST };
    const uint8_t *restrict moves = board->moves;
    const int32_t row = board->lattice.offsets[PF_SOUTH], end = board->lattice.size - row;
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
 * does. That is quicker than a branch that cannot be foretold. */
PF_INLINE size_t go_on(const int32_t *restrict cells, size_t count, ptrdiff_t offset,
                       unsigned opens, uint16_t depth, uint16_t *restrict steps,
                       uint8_t *restrict marks, int32_t *restrict onward, bfs_layer *next) {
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

static void spread_four_ways(const pf_board *board, const bfs_layer *layer, uint16_t depth,
                             uint16_t *steps, uint8_t *restrict marks, bfs_layer *result) {
    const int32_t across = board->lattice.offsets[PF_EAST], down = board->lattice.offsets[PF_SOUTH];
    bfs_layer next = *result;
    next.south_count = go_on(layer->south, layer->south_count, down, OPENS_GOING_SOUTH, depth,
                             steps, marks, next.south, &next);
    next.north_count = go_on(layer->north, layer->north_count, -down, OPENS_GOING_NORTH, depth,
                             steps, marks, next.north, &next);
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
    const pf_lattice lattice = flood->board->lattice;
    int32_t *restrict cells = next->sideways;
    size_t found = 0;
    for (size_t i = 0; i < layer->sideways_count; i++) {
        const int32_t from = layer->sideways[i];
        const unsigned moves = pf_moves_at(flood->board, from, flood->sense);
        steps[from] = depth;
#pragma GCC unroll 8
        for (int direction = 0; direction < PF_DIRECTIONS; direction++) {
            const int32_t cell = from + lattice.offsets[direction];
            if (!(moves >> direction & marks[cell])) continue;
            marks[cell] = 0;
            cells[found++] = cell;
        }
    }
    next->sideways_count = found;
}

/* An empty layer with `room` in each list. Odd and even depths take turns with the scratch. */
static bool make_layer(pf_board *board, uint64_t depth, size_t room, bfs_layer *layer) {
    room = PF_MIN(room, (size_t)board->census.floor) + 1;
    int32_t *lists = pf_scratch_list(board->scratch, (int)(depth % 2), 3 * room, sizeof *lists);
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

pf_status pf_count_steps(const pf_flood *flood, pf_indices sources, uint64_t most,
                         uint16_t *steps) {
    pf_board *board = flood->board;
    const size_t size = (size_t)board->lattice.size;
    const bool four_ways =
        board->lattice.moves == 4 && board->census.oneways == 0 && !board->fences;
    bfs_layer layer, next;
    PF_TRY(PF_RESERVE(&board->allocator, board->scratch->marks, size));
    if (!make_layer(board, 0, sources.count, &layer)) return PF_NO_MEMORY;
    uint8_t *marks = board->scratch->marks;
    if (four_ways)
        mark_cells(board, marks);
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
        if (!make_layer(board, depth + 1, room, &next)) return PF_NO_MEMORY;
        if (four_ways)
            spread_four_ways(board, &layer, (uint16_t)depth, steps, marks, &next);
        else
            spread_any_way(flood, &layer, (uint16_t)depth, steps, marks, &next);
    }
    return PF_OK;
}
