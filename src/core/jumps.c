#include "core/jumps.h"

enum {
    FIRST_SLOT_COUNT = 64,
    BYTES_A_CELL = 6, /* the graph starts again when it outgrows this */
    SMALLEST_BUDGET = 12 * 1024,
    SWEEP_WORK = 2,
    JUMP_WORK = 6,
};

/* The list of jumps that is being written. */
typedef struct {
    const pf_board *board;
    pf_jumps *graph;
    uint32_t end;
    int64_t work;
    pf_status status;
} jump_finder;

void pf_jumps_drop(pf_board *board) {
    pf_jumps *graph = board->jumps;
    if (!graph) return;
    pf_free(&board->allocator, graph->stops.bits);
    pf_free(&board->allocator, graph->corners);
    pf_free(&board->allocator, graph->slots);
    pf_free(&board->allocator, graph->lists);
    pf_free(&board->allocator, graph);
    board->jumps = NULL;
}

size_t pf_jumps_bytes(const pf_jumps *jumps) {
    if (!jumps) return 0;
    return sizeof *jumps + pf_block_size(jumps->stops.bits) + pf_block_size(jumps->corners) +
           pf_block_size(jumps->slots) + pf_block_size(jumps->lists);
}

void pf_jumps_update(pf_board *board, pf_box box) {
    if (!board->jumps) return;
    pf_stops_update(board, &board->jumps->stops, box);
    board->jumps->is_stale = true;
}

/* ---- Corners ---- */

PF_INLINE uint32_t *slot_of(const pf_jumps *graph, int32_t index) {
    uint32_t probe =
        (uint32_t)((uint64_t)((uint32_t)index * 0x9E3779B1U) * graph->slot_count >> 32);
    while (graph->slots[probe] && graph->corners[graph->slots[probe]].index != index)
        probe = (probe + 1) & (graph->slot_count - 1);
    return &graph->slots[probe];
}

static pf_status resize_slots(const pf_board *board, pf_jumps *graph, uint32_t slot_count) {
    PF_TRY(PF_RESERVE(&board->allocator, graph->slots, slot_count));
    memset(graph->slots, 0, slot_count * sizeof *graph->slots);
    graph->slot_count = slot_count;
    for (uint32_t number = 1; number < graph->corner_count; number++)
        *slot_of(graph, graph->corners[number].index) = number;
    return PF_OK;
}

static pf_corner corner_at(int32_t index, pf_cell cell) {
    return (pf_corner){.index = index, .x = (int16_t)cell.x, .y = (int16_t)cell.y};
}

PF_INLINE pf_status number_corner(const pf_board *board, pf_jumps *graph, int32_t index,
                                  uint32_t *number) {
    if (PF_RARELY(graph->corner_count > graph->slot_count / 2))
        PF_TRY(resize_slots(board, graph, 2 * graph->slot_count));
    uint32_t *slot = slot_of(graph, index);
    if (!*slot) {
        PF_TRY(PF_RESERVE(&board->allocator, graph->corners, graph->corner_count + 1));
        graph->corners[graph->corner_count] = corner_at(index, pf_cell_of(&board->lattice, index));
        *slot = graph->corner_count++;
    }
    *number = *slot;
    return PF_OK;
}

/* ---- Jumps ---- */

/* Each step of a sweep finds two jumps at most, and at most two sweeps cross a column. */
static uint32_t longest_list(const pf_board *board) {
    return 4 * (uint32_t)board->lattice.width + PF_HEADINGS + 1;
}

/* Looks straight ahead from a cell that lies `swept` steps along a sweep. */
PF_INLINE void look(jump_finder *finder, int32_t index, pf_cell cell, int heading, int32_t swept) {
    const pf_board *board = finder->board;
    if (!(board->moves[index] >> heading & 1)) return;
    const int32_t steps = pf_steps_to_stop(&finder->graph->stops, cell, heading);
    const int32_t stop = index + steps * board->lattice.offsets[heading];
    if (!pf_opening_sides(board, stop, heading)) return;
    uint32_t number = 0;
    if (number_corner(board, finder->graph, stop, &number) != PF_OK) finder->status = PF_NO_MEMORY;
    finder->graph->lists[finder->end++] =
        (pf_jump){number * PF_HEADINGS + (uint32_t)heading, {(uint16_t)swept, (uint16_t)steps}};
    finder->work += JUMP_WORK;
}

/* Runs in `direction` until a wall, looking two ways from each cell. */
PF_INLINE void sweep(jump_finder *finder, int32_t index, pf_cell cell, int direction, int one_way,
                     int other_way) {
    const pf_board *board = finder->board;
    const pf_axial vector = pf_vector_of(direction);
    int32_t swept = 0;
    while (board->moves[index] >> direction & 1) {
        index += board->lattice.offsets[direction];
        cell = (pf_cell){cell.x + vector.a, cell.y + vector.b};
        look(finder, index, cell, one_way, ++swept);
        look(finder, index, cell, other_way, swept);
    }
    finder->work += swept * SWEEP_WORK;
}

/* Follows each of `ways`, and each diagonal between two of them. */
static void fan_out(jump_finder *finder, int32_t index, pf_cell cell, unsigned ways) {
    const bool four_way = finder->board->lattice.moves == 4;
    for (int down = PF_SOUTH; down <= PF_NORTH; down++)
        if (ways >> down & 1) look(finder, index, cell, down, 0);
    for (int across = PF_EAST; across <= PF_WEST; across++) {
        if (!(ways >> across & 1)) continue;
        if (four_way) {
            sweep(finder, index, cell, across, PF_SOUTH, PF_NORTH);
            continue;
        }
        look(finder, index, cell, across, 0);
        for (int down = PF_SOUTH; down <= PF_NORTH; down++)
            if (ways >> down & 1)
                sweep(finder, index, cell, pf_diagonal_of(across, down), across, down);
    }
}

/* Writes a list at `first`, and gives the place after it. */
static pf_status write_list(pf_board *board, uint32_t arrival, uint32_t first, uint32_t *end,
                            int64_t *work) {
    pf_jumps *graph = board->jumps;
    const uint32_t number = arrival / PF_HEADINGS;
    const int heading = arrival % PF_HEADINGS;
    const pf_corner *corner = &graph->corners[number];
    const unsigned ways = number == PF_START_CORNER
                              ? (1 << PF_HEADINGS) - 1
                              : 1U << heading | pf_opening_sides(board, corner->index, heading);
    PF_TRY(PF_RESERVE(&board->allocator, graph->lists, first + longest_list(board)));
    jump_finder finder = {board, graph, first, 0, PF_OK};
    fan_out(&finder, corner->index, (pf_cell){corner->x, corner->y}, ways);
    PF_TRY(finder.status);
    graph->lists[finder.end].arrival = PF_NO_ARRIVAL;
    graph->corners[number].jumps[heading] = first;
    *end = finder.end + 1;
    *work += finder.work;
    return PF_OK;
}

pf_status pf_jumps_find(pf_board *board, uint32_t arrival, int64_t *work) {
    return write_list(board, arrival, board->jumps->list_size, &board->jumps->list_size, work);
}

/* ---- The graph as a whole ---- */

/* Whether the graph has used this many quarters of its budget. */
static bool has_used(const pf_board *board, size_t quarters) {
    const pf_jumps *graph = board->jumps;
    const size_t bytes = graph->corner_count * sizeof *graph->corners +
                         graph->slot_count * sizeof *graph->slots +
                         (graph->list_size - longest_list(board)) * sizeof *graph->lists;
    return 4 * bytes >
           quarters * PF_MAX((size_t)board->lattice.size * BYTES_A_CELL, SMALLEST_BUDGET);
}

static pf_status start_again(pf_board *board) {
    pf_jumps *graph = board->jumps;
    const uint32_t slot_count = 2U << pf_highest_bit(PF_MAX(graph->corner_count, FIRST_SLOT_COUNT));
    graph->is_stale = true;
    graph->corner_count = 1;
    graph->list_size = 1 + longest_list(board); /* the start's list has a place of its own */
    graph->visit = 0;
    PF_TRY(PF_RESERVE(&board->allocator, graph->corners, 1));
    PF_TRY(resize_slots(board, graph, slot_count));
    graph->is_stale = false;
    return PF_OK;
}

static pf_status make_current(pf_board *board) {
    if (!board->jumps) {
        board->jumps = pf_allocate_zeroed(&board->allocator, 1, sizeof *board->jumps);
        if (!board->jumps) return PF_NO_MEMORY;
        board->jumps->is_stale = true;
        if (pf_stops_create(board, &board->jumps->stops) != PF_OK) pf_jumps_drop(board);
        if (!board->jumps) return PF_NO_MEMORY;
    }
    const bool is_usable =
        !board->jumps->is_stale && !has_used(board, 4) && board->jumps->visit < UINT32_MAX;
    return is_usable ? PF_OK : start_again(board);
}

pf_status pf_jumps_begin(pf_board *board, int32_t start, int64_t *work) {
    PF_TRY(make_current(board));
    board->jumps->visit++;
    board->jumps->corners[PF_START_CORNER] = corner_at(start, pf_cell_of(&board->lattice, start));
    uint32_t end = 0;
    return write_list(board, PF_START_CORNER, 1, &end, work);
}

pf_status pf_jumps_prepare(pf_board *board) {
    PF_TRY(make_current(board));
    const int first_heading = board->lattice.moves == 4 ? PF_SOUTH : PF_EAST;
    int64_t work = 0;
    for (int32_t index = 0; index < board->lattice.size; index++) {
        for (int heading = first_heading; heading < PF_HEADINGS && board->moves[index]; heading++) {
            const bool is_arrival = board->moves[index] >> pf_opposite(heading) & 1 &&
                                    pf_opening_sides(board, index, heading);
            if (!is_arrival) continue;
            if (has_used(board, 4)) return PF_OK;
            uint32_t number = 0;
            PF_TRY(number_corner(board, board->jumps, index, &number));
            if (!board->jumps->corners[number].jumps[heading])
                PF_TRY(pf_jumps_find(board, number * PF_HEADINGS + (uint32_t)heading, &work));
        }
    }
    return PF_OK;
}
