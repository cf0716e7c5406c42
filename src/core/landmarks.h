/* Floods from far-apart cells, kept to bound what routes cost.
 *
 * All that a bound needs of a lane is that no step raises it by more than the step costs. Walls
 * and dearer ground keep that true. An edit that opens a shortcut may not: its cells become
 * suspects, and the table rests until the values beyond them have been lowered. */
#ifndef PF_CORE_LANDMARKS_H
#define PF_CORE_LANDMARKS_H

#include "core/flood.h"
#include "core/lanes.h"

/* Lanes are measured as finely as 16 bits allow. */
enum { PF_FINEST, PF_COARSEST = 2 };

/* Shared by boards until one needs to write to it. */
typedef struct {
    size_t references;
    pf_lanes *rows; /* for each index; in this block, aligned so that none spans two cache lines */
} pf_landmark_table;

typedef struct pf_landmarks {
    pf_landmark_table *table;
    pf_landmark_table *original; /* what `table` is being copied from, if anything */
    int32_t filled;              /* rows of `table` that have been cleared or copied */
    int count;                   /* lanes that hold a landmark */
    int precision;               /* which metric the lanes are measured in */
    int stale_count;             /* lanes laid before the last edit */
    int next_lane;

    pf_distances flood; /* on its way into `next_lane` */
    int32_t stored;     /* rows of it written so far; negative if there is none */

    pf_indices suspects;
} pf_landmarks;

/* The landmarks for a copy of `board`; NULL if it has none to share. */
pf_landmarks *pf_landmarks_share(const pf_board *board);
void pf_landmarks_drop(pf_board *board);
size_t pf_landmarks_bytes(const pf_landmarks *landmarks);

/* The rows, or NULL while they cannot be trusted. */
PF_INLINE const pf_lanes *pf_landmarks_rows(const pf_board *board) {
    const pf_landmarks *landmarks = board->landmarks;
    const bool ready = landmarks && landmarks->count > 0 && landmarks->suspects.count == 0 &&
                       landmarks->filled == board->lattice.size;
    return ready ? landmarks->table->rows : NULL;
}

/* Small whole numbers in nearly the board's own proportion, the diagonal rounded down. */
PF_INLINE pf_metric pf_landmarks_metric(const pf_board *board) {
    static const pf_metric by_precision[PF_COARSEST + 1] = {
        {29, 41, true}, {5, 7, true}, {1, 1, false}};
    return by_precision[board->landmarks->precision];
}

/* After an edit that may have made steps to or from the places in `box` cheaper, or new. */
void pf_landmarks_check(pf_board *board, pf_box box);
void pf_landmarks_suspect(pf_board *board, int32_t index);

/* Lowers the lanes beyond the suspects, for about this much work. */
pf_status pf_landmarks_repair(pf_board *board, int64_t work);

/* The search work that the next piece of building is worth; negative if there is none to do. */
int64_t pf_landmarks_price(const pf_board *board);

/* Does that piece, which takes no longer than about one flood. */
pf_status pf_landmarks_build(pf_board *board);

/* A cell in each region that is far from the landmarks so far. */
pf_status pf_landmarks_choose(pf_board *board, pf_indices *sources);

#endif
