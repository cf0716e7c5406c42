/* Keeping the landmarks true when an edit opens a shortcut. */
#include "core/landmarks.h"
#include "core/moves.h"

enum { REPAIR_WORK = 4 }; /* of one suspect */

/* Whether the step being visited would lower the row that it enters, and to what. */
PF_INLINE bool lowers(const pf_lanes *rows, const pf_steps *steps, pf_metric metric,
                      pf_lanes *lowered) {
    const pf_cost cost = pf_step_cost(steps, metric);
    return pf_lanes_lower(&rows[steps->other], &rows[steps->index], (uint16_t)PF_MIN(cost, PF_FAR),
                          lowered);
}

static bool is_sound(pf_board *board, int32_t index) {
    const pf_landmarks *landmarks = board->landmarks;
    if (landmarks->filled < board->lattice.size || landmarks->stored >= 0) return false;
    const pf_metric metric = pf_landmarks_metric(board);
    pf_lanes lowered;
    for (pf_steps steps = pf_steps_at(board, index, PF_LEAVING); pf_steps_next(&steps);)
        if (lowers(landmarks->table->rows, &steps, metric, &lowered)) return false;
    return true;
}

void pf_landmarks_suspect(pf_board *board, int32_t index) {
    pf_landmarks *landmarks = board->landmarks;
    if (!landmarks || (landmarks->count == 0 && landmarks->stored < 0)) return;
    /* With this many suspects, starting again is less work. */
    const bool too_many = landmarks->suspects.count > (size_t)board->lattice.size / 4;
    if (too_many || pf_indices_add(board, &landmarks->suspects, index) != PF_OK)
        pf_landmarks_drop(board);
}

static void check_place(pf_board *board, int32_t index) {
    if (board->landmarks && !is_sound(board, index)) pf_landmarks_suspect(board, index);
}

void pf_landmarks_check(pf_board *board, pf_box box) {
    if (!board->landmarks) return;
    for (pf_rows rows = pf_rows_of(&board->lattice, box); pf_rows_next(&rows);) {
        for (int32_t index = rows.first; index < rows.first + rows.length; index++) {
            check_place(board, index);
            pf_steps links = pf_steps_at(board, index, PF_ENTERING);
            for (links.moves = 0; pf_steps_next(&links);) check_place(board, links.other);
        }
    }
}

static void forget_cleared(pf_landmarks *landmarks) {
    pf_indices *suspects = &landmarks->suspects;
    suspects->count -= landmarks->cleared;
    memmove(suspects->items, suspects->items + landmarks->cleared,
            suspects->count * sizeof *suspects->items);
    landmarks->cleared = 0;
}

pf_status pf_landmarks_repair(pf_board *board, int64_t work) {
    pf_landmarks *landmarks = board->landmarks;
    pf_lanes *rows = landmarks->table->rows, lowered;
    const pf_metric metric = pf_landmarks_metric(board);
    for (; work >= 0 && landmarks->cleared < landmarks->suspects.count; work -= REPAIR_WORK) {
        const int32_t index = landmarks->suspects.items[landmarks->cleared++];
        for (pf_steps steps = pf_steps_at(board, index, PF_LEAVING); pf_steps_next(&steps);) {
            if (!lowers(rows, &steps, metric, &lowered)) continue;
            rows[steps.other] = lowered;
            PF_TRY(pf_indices_add(board, &landmarks->suspects, steps.other));
        }
    }
    forget_cleared(landmarks);
    return PF_OK;
}
