#include "core/regions.h"

#include "core/moves.h"
#include "core/steps.h"

pf_regions *pf_regions_retain(pf_regions *regions) {
    if (regions) regions->references++;
    return regions;
}

void pf_regions_drop(pf_board *board) {
    if (board->regions && --board->regions->references == 0)
        pf_free(&board->allocator, board->regions);
    board->regions = NULL;
}

void pf_regions_doubt(pf_board *board) {
    board->regions_in_doubt = true;
}

/* The lower root wins, so a parent never comes after its child. */
static int32_t merge(pf_regions *regions, int32_t one, int32_t other) {
    one = pf_region_of(regions, one);
    other = pf_region_of(regions, other);
    return regions->parents[PF_MAX(one, other)] = PF_MIN(one, other);
}

static void label_cells(pf_board *board, pf_regions *regions) {
    const int32_t *offsets = board->lattice.offsets;
    int32_t *parents = regions->parents;
    unsigned backwards = 0;
    for (int direction = 0; direction < board->lattice.moves; direction++)
        backwards |= (unsigned)(offsets[direction] < 0) << direction;
    for (int32_t index = 0; index < board->lattice.size; index++) {
        if (!board->cost[index]) continue;
        unsigned earlier =
            (board->moves[index] | pf_moves_at(board, index, PF_ENTERING)) & backwards;
        int32_t parent = earlier ? parents[index + offsets[pf_lowest_bit(earlier)]] : index;
        for (earlier &= earlier - 1; earlier; earlier &= earlier - 1) {
            const int32_t other = parents[index + offsets[pf_lowest_bit(earlier)]];
            if (other != parent) parent = merge(regions, parent, other);
        }
        parents[index] = parent;
    }
}

static void label_links(pf_board *board, pf_regions *regions) {
    for (size_t i = 0; i < board->links.count; i++) {
        const pf_link_end *end = &board->links.ends[i];
        if (board->cost[end->key / 2] && board->cost[end->other])
            merge(regions, end->key / 2, end->other);
    }
}

pf_status pf_regions_settle(pf_board *board) {
    if (board->regions && !board->regions_in_doubt) return PF_OK;
    pf_regions_drop(board);
    pf_regions *regions = pf_allocate_zeroed(
        &board->allocator, 1, sizeof *regions + (size_t)board->lattice.size * sizeof(int32_t));
    if (!regions) return PF_NO_MEMORY;
    regions->references = 1;
    label_cells(board, regions);
    label_links(board, regions);
    board->regions = regions;
    board->regions_in_doubt = false;
    board->wasted_work = 0;
    board->last_closing.index = 0;
    return PF_OK;
}

/* Of the cells round `centre`, those that `from` leads to by steps among them. */
static unsigned spread_round(const pf_board *board, int32_t centre, unsigned from) {
    const int32_t *offsets = board->lattice.offsets;
    unsigned reached = from;
    for (unsigned waiting = from; waiting;) {
        const int32_t place = centre + offsets[pf_lowest_bit(waiting)];
        waiting &= waiting - 1;
        for (unsigned moves = board->moves[place]; moves; moves &= moves - 1) {
            const int32_t target = place + offsets[pf_lowest_bit(moves)];
            for (int side = 0; side < PF_DIRECTIONS; side++) {
                if (centre + offsets[side] != target || reached >> side & 1) continue;
                reached |= 1U << side;
                waiting |= 1U << side;
            }
        }
    }
    return reached;
}

void pf_regions_close(pf_board *board, int32_t index, unsigned old_moves) {
    if (!board->regions || board->regions_in_doubt) return;
    const bool is_plain = board->movement.size == 1 && board->census.oneways == 0 &&
                          !board->fences && !(board->traits[index] & PF_LINKED);
    if (!is_plain || old_moves & ~spread_round(board, index, old_moves & -old_moves))
        pf_regions_doubt(board);
}

/* Other boards rely on a shared forest, and a new one costs little more than a copy. */
static bool may_write(pf_board *board) {
    if (board->regions->references > 1) pf_regions_drop(board);
    return board->regions != NULL;
}

static void join(pf_board *board, int32_t one, int32_t other) {
    if (pf_known_apart(board, one, other) && may_write(board)) merge(board->regions, one, other);
}

static void join_neighbours(pf_board *board, int32_t index) {
    const bool is_two_way = board->census.oneways == 0 && board->links.count == 0;
    for (pf_sense sense = PF_LEAVING; sense <= (is_two_way ? PF_LEAVING : PF_ENTERING); sense++)
        for (pf_steps steps = pf_steps_at(board, index, sense); pf_steps_next(&steps);)
            join(board, index, steps.other);
}

/* A reopened cell is still in its old region, which is right only if it touches that region. */
static bool rejoins_its_region(pf_board *board, int32_t index) {
    if (board->movement.size > 1) return false;
    if (!board->regions->parents[index]) return true;
    for (pf_steps steps = pf_steps_at(board, index, PF_LEAVING); pf_steps_next(&steps);)
        if (!pf_known_apart(board, index, steps.other)) return true;
    return false;
}

void pf_regions_open(pf_board *board, pf_box box, int32_t index) {
    if (!board->regions) return;
    if (!rejoins_its_region(board, index)) pf_regions_doubt(board);
    for (pf_rows rows = pf_rows_of(&board->lattice, box); pf_rows_next(&rows);) {
        for (int32_t place = rows.first; place < rows.first + rows.length; place++) {
            if (!board->cost[place] || board->regions->parents[place]) continue;
            if (!may_write(board)) return;
            board->regions->parents[place] = place;
        }
    }
    for (pf_rows rows = pf_rows_of(&board->lattice, box); pf_rows_next(&rows);)
        for (int32_t place = rows.first; place < rows.first + rows.length; place++)
            join_neighbours(board, place);
}

void pf_regions_link(pf_board *board, int32_t one, int32_t other) {
    if (board->cost[one] && board->cost[other]) join(board, one, other);
}

pf_status pf_region(pf_grid *grid, pf_cell cell, uint32_t *label) {
    pf_board *board = grid->board;
    *label = 0;
    if (!pf_contains(&board->lattice, cell)) return PF_OUT_OF_BOUNDS;
    if (!pf_fits(board, cell)) return PF_OK;
    PF_TRY(pf_regions_settle(board));
    *label = (uint32_t)pf_region_of(board->regions, pf_index_of(&board->lattice, cell));
    return PF_OK;
}
