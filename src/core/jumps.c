#include "core/jumps.h"

#include "core/fan.h"
#include "core/landmarks.h"

enum {
    FEWEST_SLOTS = 64,
    BYTES_A_CELL = 7, /* the graph starts again when it outgrows this */
    SMALLEST_BUDGET = 12 * 1024,
};

static void free_graph(pf_board *board) {
    pf_jumps *graph = board->jumps;
    pf_free(&board->allocator, graph->corner_block);
    pf_free(&board->allocator, graph->slots);
    pf_free(&board->allocator, graph->lists);
    *graph = (pf_jumps){.stops = graph->stops, .is_stale = true};
}

void pf_jumps_drop(pf_board *board) {
    if (!board->jumps) return;
    free_graph(board);
    pf_free(&board->allocator, board->jumps->stops.words);
    pf_free(&board->allocator, board->jumps);
    board->jumps = NULL;
}

size_t pf_jumps_bytes(const pf_jumps *jumps) {
    if (!jumps) return 0;
    return sizeof *jumps + pf_block_size(jumps->stops.words) + pf_block_size(jumps->corner_block) +
           pf_block_size(jumps->slots) + pf_block_size(jumps->lists);
}

void pf_jumps_before_change(pf_board *board, pf_box box, pf_old_stops *old) {
    if (!board->jumps) return;
    const pf_box near = pf_box_grown(&board->lattice, box, 1, 1);
    if (near.last.x - near.first.x < PF_BYTES && near.last.y - near.first.y < PF_BYTES)
        pf_stops_remember(board, near, old);
    else
        pf_jumps_drop(board);
}

void pf_jumps_after_change(pf_board *board, const pf_old_stops *old) {
    if (!board->jumps) return;
    pf_stops_update(board, &board->jumps->stops, old);
    board->jumps->is_stale = true;
}

PF_INLINE uint32_t *slot_of(const pf_jumps *graph, int32_t index) {
    uint32_t probe =
        (uint32_t)((uint64_t)((uint32_t)index * 0x9E3779B1U) * graph->slot_count >> 32);
    while (graph->slots[probe] && graph->corners[graph->slots[probe]].index != index)
        probe = (probe + 1) & (graph->slot_count - 1);
    return &graph->slots[probe];
}

/* Makes the slots at most half full with this many corners. */
static pf_status resize_slots(const pf_board *board, pf_jumps *graph, uint32_t corner_count) {
    const uint32_t slot_count = PF_MAX(4U << pf_highest_bit(corner_count | 1), FEWEST_SLOTS);
    PF_TRY(PF_RESERVE(&board->allocator, graph->slots, slot_count));
    memset(graph->slots, 0, slot_count * sizeof *graph->slots);
    graph->slot_count = slot_count;
    for (uint32_t number = 1; number < graph->corner_count; number++)
        *slot_of(graph, graph->corners[number].index) = number;
    return PF_OK;
}

static pf_status add_corner(pf_board *board, int32_t index) {
    pf_jumps *graph = board->jumps;
    if (graph->corner_count >= graph->corner_room) {
        const uint32_t room = graph->corner_count + graph->corner_count / 4 + FEWEST_SLOTS / 2;
        void *block = pf_allocate(&board->allocator, room + 1, sizeof(pf_corner));
        if (!block) return PF_NO_MEMORY;
        pf_corner *corners = pf_cache_aligned(block);
        if (graph->corners) memcpy(corners, graph->corners, graph->corner_count * sizeof *corners);
        pf_free(&board->allocator, graph->corner_block);
        graph->corner_block = block;
        graph->corners = corners;
        graph->corner_room = room;
    }
    const pf_lanes *rows = pf_landmarks_rows(board);
    pf_corner *corner = &graph->corners[graph->corner_count++];
    *corner = (pf_corner){.index = index};
    if (rows) corner->lanes = rows[index];
    return PF_OK;
}

static void copy_lanes(pf_board *board) {
    pf_jumps *graph = board->jumps;
    const pf_lanes *rows = pf_landmarks_rows(board);
    const uint64_t edition = rows ? board->landmarks_edition : 0;
    for (uint32_t number = 1;
         rows && edition != graph->lanes_edition && number < graph->corner_count; number++)
        graph->corners[number].lanes = rows[graph->corners[number].index];
    graph->lanes_edition = edition;
}

static pf_status number_corner(pf_board *board, pf_jump *jump) {
    pf_jumps *graph = board->jumps;
    if (graph->corner_count > graph->slot_count / 2)
        PF_TRY(resize_slots(board, graph, graph->corner_count));
    const int32_t index = pf_index_of(&board->lattice, (pf_cell){jump->x, jump->y});
    uint32_t *slot = slot_of(graph, index);
    if (!*slot) {
        PF_TRY(add_corner(board, index));
        *slot = graph->corner_count - 1;
    }
    const uint32_t list = graph->corners[*slot].lists[jump->heading];
    jump->is_dead_end = list && graph->lists[list].heading == PF_END_OF_JUMPS;
    jump->corner = *slot % (1U << 28);
    return PF_OK;
}

pf_status pf_jumps_number(pf_board *board, uint32_t place) {
    return number_corner(board, &board->jumps->lists[place]);
}

pf_status pf_jumps_find(pf_board *board, pf_jump jump, int64_t *work) {
    pf_jumps *graph = board->jumps;
    pf_corner *corner = &graph->corners[jump.corner];
    const unsigned ways = 1U << jump.heading | pf_opening_sides(board, corner->index, jump.heading);
    PF_TRY(PF_RESERVE(&board->allocator, graph->lists, graph->list_size + pf_longest_fan(board)));
    corner->lists[jump.heading] = graph->list_size;
    graph->list_size +=
        pf_fan_out(board, (pf_cell){jump.x, jump.y}, ways, graph->lists + graph->list_size, work);
    return PF_OK;
}

static bool is_over_budget(const pf_board *board) {
    const size_t budget = PF_MAX((size_t)board->lattice.size * BYTES_A_CELL, SMALLEST_BUDGET);
    return pf_jumps_bytes(board->jumps) > budget + 2 * pf_longest_fan(board) * sizeof(pf_jump);
}

void pf_jumps_trim(pf_board *board) {
    if (is_over_budget(board)) free_graph(board);
}

static pf_status start_again(pf_board *board) {
    pf_jumps *graph = board->jumps;
    const uint32_t old_count = graph->corner_count;
    graph->is_stale = true;
    graph->corner_count = 1;
    graph->list_size = pf_longest_fan(board);
    PF_TRY(PF_RESERVE(&board->allocator, graph->lists, graph->list_size));
    PF_TRY(resize_slots(board, graph, old_count));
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
    if (board->jumps->is_stale) PF_TRY(start_again(board));
    copy_lanes(board);
    return PF_OK;
}

void pf_jumps_revisit(pf_jumps *graph) {
    if (++graph->visit > 0) return;
    for (uint32_t number = 1; number < graph->corner_count; number++)
        graph->corners[number].visit = 0;
    graph->visit = 1;
}

pf_status pf_jumps_begin(pf_board *board, pf_cell start, int64_t *work) {
    PF_TRY(make_current(board));
    pf_jumps_revisit(board->jumps);
    pf_fan_out(board, start, (1 << PF_HEADINGS) - 1, board->jumps->lists, work);
    return PF_OK;
}

static pf_status prepare_corner(pf_board *board, int32_t index, int heading) {
    const pf_cell cell = pf_cell_of(&board->lattice, index);
    pf_jump jump = pf_jump_to(cell, heading);
    int64_t work = 0;
    PF_TRY(number_corner(board, &jump));
    if (board->jumps->corners[jump.corner].lists[heading]) return PF_OK;
    return pf_jumps_find(board, jump, &work);
}

pf_status pf_jumps_prepare(pf_board *board) {
    PF_TRY(make_current(board));
    const int first_heading = board->lattice.moves == 4 ? PF_SOUTH : PF_EAST;
    for (int32_t index = 0; index < board->lattice.size; index++) {
        for (int heading = first_heading; heading < PF_HEADINGS && board->moves[index]; heading++) {
            const bool can_arrive = board->moves[index] >> pf_opposite(heading) & 1;
            if (!can_arrive || !pf_opening_sides(board, index, heading)) continue;
            if (is_over_budget(board)) return PF_OK;
            PF_TRY(prepare_corner(board, index, heading));
        }
    }
    for (uint32_t place = pf_longest_fan(board); place < board->jumps->list_size; place++)
        if (board->jumps->lists[place].heading != PF_END_OF_JUMPS)
            PF_TRY(pf_jumps_number(board, place));
    return PF_OK;
}
