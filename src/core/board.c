#include "core/board.h"

#include "core/jumps.h"
#include "core/landmarks.h"
#include "core/patches.h"
#include "core/regions.h"

static size_t plane_count(const pf_board *board) {
    return board->movement.size > 1 ? 4 : 3;
}

static void lay_out_planes(pf_board *board, uint8_t *block) {
    const size_t size = (size_t)board->lattice.size;
    board->ground = block;
    board->traits = block + size;
    board->moves = block + 2 * size;
    board->cost = board->movement.size > 1 ? block + 3 * size : block;
}

/* Hands over a board whose parts were all allocated, and frees one whose parts were not. */
static pf_status finish(pf_board *board, uint8_t *planes, bool complete, pf_board **result) {
    board->ground = planes;
    if (!planes || !complete) {
        pf_board_release(board);
        return PF_NO_MEMORY;
    }
    lay_out_planes(board, planes);
    *result = board;
    return PF_OK;
}

pf_status pf_board_create(const pf_allocator *allocator, const pf_lattice *lattice,
                          pf_movement movement, pf_board **board) {
    pf_board *made = pf_allocate_zeroed(allocator, 1, sizeof *made);
    if (!made) return PF_NO_MEMORY;
    const bool root_two = movement.moves == 8 && !movement.unit_diagonals;
    made->references = 1;
    made->allocator = pf_allocator_copy(allocator);
    made->movement = movement;
    made->lattice = *lattice;
    made->metric = (pf_metric){PF_UNIT, root_two ? PF_ROOT_TWO : PF_UNIT, false};
    made->scratch = pf_scratch_create(&made->allocator);
    uint8_t *planes = pf_allocate_zeroed(allocator, plane_count(made), (size_t)lattice->size);
    return finish(made, planes, made->scratch != NULL, board);
}

pf_status pf_board_copy(const pf_board *board, pf_board **copy) {
    const pf_allocator *allocator = &board->allocator;
    const size_t size = (size_t)board->lattice.size;
    pf_board *made = pf_duplicate(allocator, board, 1, sizeof *board);
    if (!made) return PF_NO_MEMORY;
    made->references = 1;
    made->scratch->references++;
    made->regions = pf_regions_retain(board->regions);
    made->landmarks = pf_landmarks_share(board);
    made->jumps = NULL;
    made->patches = NULL;
    made->fences = board->fences ? pf_duplicate(allocator, board->fences, size, 1) : NULL;
    made->links.ends =
        pf_duplicate(allocator, board->links.ends, board->links.count, sizeof *board->links.ends);
    uint8_t *planes = pf_duplicate(allocator, board->ground, plane_count(board), size);
    return finish(made, planes, made->links.ends && (made->fences || !board->fences), copy);
}

void pf_board_drop_caches(pf_board *board) {
    pf_regions_drop(board);
    pf_landmarks_drop(board);
    pf_jumps_drop(board);
    pf_patches_drop(board);
}

void pf_board_release(pf_board *board) {
    if (--board->references > 0) return;
    pf_board_drop_caches(board);
    pf_scratch_release(board->scratch);
    pf_free(&board->allocator, board->ground);
    pf_free(&board->allocator, board->fences);
    pf_free(&board->allocator, board->links.ends);
    pf_free(&board->allocator, board);
}

size_t pf_board_bytes(const pf_board *board) {
    return sizeof *board + pf_block_size(board->ground) + pf_block_size(board->fences) +
           pf_block_size(board->links.ends) + pf_block_size(board->regions) +
           pf_landmarks_bytes(board->landmarks) + pf_jumps_bytes(board->jumps) +
           pf_block_size(board->patches) + pf_scratch_bytes(board->scratch);
}
