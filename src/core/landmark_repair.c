/* Keeping the landmarks true when an edit opens a shortcut. */
#include "core/landmarks.h"
#include "core/moves.h"

enum { REPAIR_WORK = 4 }; /* of one suspect */

/* Whether the step being visited would lower the row that it enters, and to what. */
PF_INLINE bool lowers(const pf_lanes *rows, const pf_steps *steps, pf_metric metric,
                      pf_lanes *lowered) {
    const pf_cost cost = pf_step_cost(steps, metric);
    return pf_lanes_lower(&rows[pf_step_entered(steps)], &rows[pf_step_left(steps)],
                          (uint16_t)PF_MIN(cost, PF_FAR), lowered);
}

void pf_landmarks_suspect(pf_board *board, int32_t index) {
    pf_landmarks *landmarks = board->landmarks;
    if (!landmarks || (landmarks->count == 0 && landmarks->stored < 0)) return;
    /* With this many suspects, starting again is less work. */
    const bool too_many = landmarks->suspects.count > (size_t)board->lattice.size / 4;
    if (too_many || pf_indices_add(board, &landmarks->suspects, index) != PF_OK)
        pf_landmarks_drop(board);
}

PF_INLINE void check_steps(pf_board *board, int32_t index, pf_sense sense) {
    pf_lanes lowered;
    for (pf_steps steps = pf_steps_at(board, index, sense);
         board->landmarks && pf_steps_next(&steps);) {
        const pf_landmarks *landmarks = board->landmarks;
        const bool is_unfinished =
            landmarks->filled < board->lattice.size || landmarks->stored >= 0;
        if (is_unfinished ||
            lowers(landmarks->table->rows, &steps, pf_landmarks_metric(board), &lowered))
            pf_landmarks_suspect(board, pf_step_left(&steps));
    }
}

void pf_landmarks_check(pf_board *board, pf_box box) {
    for (pf_rows rows = pf_rows_of(&board->lattice, box);
         board->landmarks && pf_rows_next(&rows);) {
        for (int32_t index = rows.first; index < rows.first + rows.length; index++) {
            check_steps(board, index, PF_LEAVING);
            check_steps(board, index, PF_ENTERING);
        }
    }
}

pf_status pf_landmarks_repair(pf_board *board, int64_t work) {
    pf_indices *suspects = &board->landmarks->suspects;
    pf_lanes *rows = board->landmarks->table->rows, lowered;
    const pf_metric metric = pf_landmarks_metric(board);
    size_t cleared = 0;
    for (; work >= 0 && cleared < suspects->count; work -= REPAIR_WORK) {
        pf_steps steps = pf_steps_at(board, suspects->items[cleared++], PF_LEAVING);
        while (pf_steps_next(&steps)) {
            if (!lowers(rows, &steps, metric, &lowered)) continue;
            rows[steps.other] = lowered;
            PF_TRY(pf_indices_add(board, suspects, steps.other));
        }
    }
    suspects->count -= cleared;
    memmove(suspects->items, suspects->items + cleared, suspects->count * sizeof *suspects->items);
    return PF_OK;
}
