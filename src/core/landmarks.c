/* Building the landmarks, a piece at a time. */
#include "core/landmarks.h"

#include "core/regions.h"

enum {
    FILL_WORK = 4,      /* of clearing or copying a row, whose memory is new to the process */
    REPAIR_PRICE = 3,   /* times its work: a game that keeps digging undoes it again */
    REFRESH_PRICE = 32, /* in floods: a stale lane is still of some use */
};

static pf_landmark_table *create_table(const pf_board *board) {
    const size_t row_bytes = (size_t)board->lattice.size * sizeof(pf_lanes);
    pf_landmark_table *table =
        pf_allocate(&board->allocator, 1, sizeof *table + PF_CACHE_LINE + row_bytes);
    if (!table) return NULL;
    *table = (pf_landmark_table){1, pf_cache_aligned(table + 1)};
    return table;
}

static void release_table(const pf_board *board, pf_landmark_table *table) {
    if (table && --table->references == 0) pf_free(&board->allocator, table);
}

pf_landmarks *pf_landmarks_share(const pf_board *board) {
    if (!pf_landmarks_rows(board) || board->landmarks->stored >= 0) return NULL;
    pf_landmarks *shared = pf_duplicate(&board->allocator, board->landmarks, 1, sizeof *shared);
    if (!shared) return NULL;
    shared->table->references++;
    shared->flood = (pf_distances){0};
    shared->suspects = (pf_indices){0};
    return shared;
}

void pf_landmarks_drop(pf_board *board) {
    pf_landmarks *landmarks = board->landmarks;
    if (!landmarks) return;
    release_table(board, landmarks->table);
    release_table(board, landmarks->original);
    pf_free(&board->allocator, landmarks->flood.values);
    pf_free(&board->allocator, landmarks->suspects.items);
    pf_free(&board->allocator, landmarks);
    board->landmarks = NULL;
}

size_t pf_landmarks_bytes(const pf_landmarks *landmarks) {
    if (!landmarks) return 0;
    return sizeof *landmarks + pf_block_size(landmarks->table) +
           pf_block_size(landmarks->original) + pf_block_size(landmarks->flood.values) +
           pf_block_size(landmarks->suspects.items);
}

static pf_status begin(pf_board *board, int precision) {
    pf_landmarks_drop(board);
    board->landmarks = pf_allocate(&board->allocator, 1, sizeof *board->landmarks);
    if (!board->landmarks) return PF_NO_MEMORY;
    *board->landmarks =
        (pf_landmarks){.table = create_table(board), .precision = precision, .stored = -1};
    return board->landmarks->table ? PF_OK : PF_NO_MEMORY;
}

static pf_status begin_copy(pf_board *board) {
    pf_landmarks *landmarks = board->landmarks;
    landmarks->original = landmarks->table;
    landmarks->table = create_table(board);
    landmarks->filled = 0;
    return landmarks->table ? PF_OK : PF_NO_MEMORY;
}

static int32_t end_of_piece(const pf_board *board, int32_t first, int64_t rows) {
    return (int32_t)PF_MIN(first + rows + 1, board->lattice.size);
}

static pf_status fill_rows(pf_board *board) {
    pf_landmarks *landmarks = board->landmarks;
    const int32_t first = landmarks->filled;
    landmarks->filled = end_of_piece(board, first, pf_flood_work(board) / FILL_WORK);
    const size_t bytes = (size_t)(landmarks->filled - first) * sizeof(pf_lanes);
    if (landmarks->original)
        memcpy(landmarks->table->rows + first, landmarks->original->rows + first, bytes);
    else
        memset(landmarks->table->rows + first, 0xFF, bytes);
    if (landmarks->filled < board->lattice.size) return PF_OK;
    release_table(board, landmarks->original);
    landmarks->original = NULL;
    return PF_OK;
}

static pf_status flood_next_lane(pf_board *board) {
    const pf_flood flood = {board, PF_LEAVING, pf_landmarks_metric(board), PF_COST_LIMIT};
    pf_indices sources = {0};
    pf_status status = pf_landmarks_choose(board, &sources);
    if (status == PF_OK) status = pf_flood_board(&flood, sources, &board->landmarks->flood);
    pf_free(&board->allocator, sources.items);
    board->landmarks->stored = 0;
    return status;
}

static void finish_lane(pf_board *board) {
    pf_landmarks *landmarks = board->landmarks;
    landmarks->stored = -1;
    landmarks->next_lane = (landmarks->next_lane + 1) % PF_LANES;
    if (landmarks->count < PF_LANES)
        landmarks->count++;
    else
        landmarks->stale_count--;
    if (landmarks->count < PF_LANES) return;
    pf_free(&board->allocator, landmarks->flood.values);
    landmarks->flood = (pf_distances){0};
}

static pf_status store_rows(pf_board *board) {
    pf_landmarks *landmarks = board->landmarks;
    const pf_distances flood = landmarks->flood;
    pf_lanes *rows = landmarks->table->rows;
    const int lane = landmarks->next_lane;
    const bool replacing = lane < landmarks->count;
    const int32_t end = end_of_piece(board, landmarks->stored, board->lattice.size / 2);
    bool overflows = false;
    for (int32_t index = landmarks->stored; index < end; index++) {
        const pf_cost distance = pf_distance_at(&flood, index);
        if (distance == PF_UNREACHED && !replacing) continue;
        overflows |= distance > PF_FAR && distance != PF_UNREACHED;
        rows[index].of[lane] = (uint16_t)PF_MIN(distance, PF_FAR);
    }
    if (overflows && landmarks->precision < PF_COARSEST)
        return begin(board, landmarks->precision + 1);
    landmarks->stored = end;
    if (end == board->lattice.size) finish_lane(board);
    return PF_OK;
}

/* Most repairs are local, so the first piece is small. */
static int64_t repair_work(const pf_board *board) {
    return PF_MIN(pf_flood_work(board), (int64_t)board->landmarks->suspects.count * 32);
}

int64_t pf_landmarks_price(const pf_board *board) {
    const pf_landmarks *landmarks = board->landmarks;
    const int64_t flood = pf_flood_work(board);
    if (!landmarks || landmarks->filled < board->lattice.size || landmarks->stored >= 0)
        return flood / 4;
    if (landmarks->suspects.count > 0) return repair_work(board) * REPAIR_PRICE;
    /* Each landmark adds less than the one before. */
    if (landmarks->count < PF_LANES) return flood * landmarks->count / 4;
    return landmarks->stale_count > 0 ? flood * REFRESH_PRICE : -1;
}

static pf_status build_piece(pf_board *board) {
    pf_landmarks *landmarks = board->landmarks;
    if (!landmarks)
        return begin(board, board->metric.diagonal == PF_ROOT_TWO ? PF_FINEST : PF_COARSEST);
    if (landmarks->table->references > 1) return begin_copy(board);
    if (landmarks->filled < board->lattice.size) return fill_rows(board);
    if (landmarks->stored >= 0) return store_rows(board);
    if (landmarks->suspects.count > 0) return pf_landmarks_repair(board, repair_work(board));
    return board->regions ? flood_next_lane(board) : pf_regions_settle(board);
}

pf_status pf_landmarks_build(pf_board *board) {
    const pf_status status = build_piece(board);
    board->landmarks_edition++;
    board->last_closing.index = 0;
    if (status != PF_OK) pf_landmarks_drop(board);
    return status;
}
