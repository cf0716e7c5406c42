/* ALT landmarks (Goldberg and Harrelson, 2005) for JPS: each cell's distance from 16 far-apart
 * cells. By the triangle inequality, the difference between two cells' distances is a lower bound
 * on a route.
 *
 * Invariant: no step raises a distance by more than the step costs. Walls and costlier ground keep
 * that true. An edit that shortens routes may not: its cells are marked dirty, and the landmarks
 * are not used until their distances have been repaired. */
#ifndef PF_CORE_SEARCH_CELL_LANDMARKS_H
#define PF_CORE_SEARCH_CELL_LANDMARKS_H

#include "core/search/landmark_choice.h"

enum { PF_FAR = UINT16_MAX };

/* One cell's distance from each landmark. */
typedef struct {
    uint16_t of[PF_LANDMARKS];
} pf_landmark_row;

#if PF_SSE2

PF_INLINE __m128i pf_row_half(const pf_landmark_row *row, int half) {
    return _mm_loadu_si128((const __m128i *)row + half);
}

/* SSE2 has no unsigned 16-bit maximum of its own. */
PF_INLINE __m128i pf_row_max(__m128i one, __m128i other) {
    return _mm_add_epi16(_mm_subs_epu16(one, other), other);
}

PF_INLINE __m128i pf_row_outside(const pf_landmark_row *row, const pf_landmark_row *low,
                                 const pf_landmark_row *high, int half) {
    const __m128i values = pf_row_half(row, half);
    return _mm_or_si128(_mm_subs_epu16(pf_row_half(low, half), values),
                        _mm_subs_epu16(values, pf_row_half(high, half)));
}

/* The farthest that any distance lies above `high` or below `low`. */
PF_INLINE unsigned pf_row_gap(const pf_landmark_row *row, const pf_landmark_row *low,
                              const pf_landmark_row *high) {
    __m128i gap = pf_row_max(pf_row_outside(row, low, high, 0), pf_row_outside(row, low, high, 1));
    gap = pf_row_max(gap, _mm_srli_si128(gap, 8));
    gap = pf_row_max(gap, _mm_srli_si128(gap, 4));
    gap = pf_row_max(gap, _mm_srli_si128(gap, 2));
    return (uint16_t)_mm_cvtsi128_si32(gap);
}

/* Makes `lowered` the lesser of `row` and `from` plus `step`. Returns whether that differs. */
PF_INLINE bool pf_row_lower(const pf_landmark_row *row, const pf_landmark_row *from, uint16_t step,
                            pf_landmark_row *lowered) {
    __m128i changed = _mm_setzero_si128();
    for (int half = 0; half < 2; half++) {
        const __m128i offer = _mm_adds_epu16(pf_row_half(from, half), _mm_set1_epi16((short)step));
        const __m128i excess = _mm_subs_epu16(pf_row_half(row, half), offer);
        _mm_storeu_si128((__m128i *)lowered + half, _mm_sub_epi16(pf_row_half(row, half), excess));
        changed = _mm_or_si128(changed, excess);
    }
    return _mm_movemask_epi8(_mm_cmpeq_epi8(changed, _mm_setzero_si128())) != 0xFFFF;
}

#else

PF_INLINE unsigned pf_row_gap(const pf_landmark_row *row, const pf_landmark_row *low,
                              const pf_landmark_row *high) {
    int gap = 0;
    for (int landmark = 0; landmark < PF_LANDMARKS; landmark++) {
        const int below = low->of[landmark] - row->of[landmark];
        const int above = row->of[landmark] - high->of[landmark];
        gap = PF_MAX(gap, PF_MAX(below, above));
    }
    return (unsigned)gap;
}

PF_INLINE bool pf_row_lower(const pf_landmark_row *row, const pf_landmark_row *from, uint16_t step,
                            pf_landmark_row *lowered) {
    bool changed = false;
    for (int landmark = 0; landmark < PF_LANDMARKS; landmark++) {
        const int offer = from->of[landmark] + step;
        changed |= offer < row->of[landmark];
        lowered->of[landmark] = (uint16_t)PF_MIN(offer, row->of[landmark]);
    }
    return changed;
}

#endif

/* Distances are measured as finely as 16 bits allow. */
enum { PF_FINEST, PF_COARSEST = 2 };

/* Shared by grids until one needs to write to it. */
typedef struct {
    size_t references;
    pf_landmark_row *rows; /* for each index; in this allocation, aligned to cache lines */
} pf_landmark_table;

/* Zeroed, there are none. */
typedef struct {
    pf_landmark_table *table;
    pf_landmark_table *original; /* what `table` is being copied from, if anything */
    int32_t filled;              /* rows of `table` that have been cleared or copied */
    int count;
    int precision;
    int stale_count;  /* landmarks flooded before the last edit, and so perhaps weaker than need be
                       */
    int next;         /* the one to flood next */
    uint64_t version; /* rises whenever the rows may have changed */

    bool is_storing;
    pf_distance_map flood; /* of the next, on its way into the rows */
    int32_t stored;        /* rows of the grid written so far */

    int32_t *dirty_cells;
    size_t dirty_count;
} pf_cell_landmarks;

/* The landmarks for a copy of the grid. */
pf_cell_landmarks pf_cell_landmarks_share(const pf_cell_landmarks *landmarks,
                                          const pf_grid_data *data);
void pf_cell_landmarks_free(pf_cell_landmarks *landmarks, const pf_grid_data *data);
size_t pf_cell_landmarks_bytes(const pf_cell_landmarks *landmarks);

/* The rows, or NULL while they are unfinished or dirty. */
PF_INLINE const pf_landmark_row *pf_cell_landmarks_rows(const pf_cell_landmarks *landmarks,
                                                        const pf_grid_data *data) {
    const bool ready = landmarks->count > 0 && landmarks->dirty_count == 0 &&
                       landmarks->filled == data->topology.size;
    return ready ? landmarks->table->rows : NULL;
}

/* Small whole numbers in nearly the grid's own proportion, the diagonal rounded down. */
PF_INLINE pf_metric pf_cell_landmarks_metric(const pf_cell_landmarks *landmarks) {
    static const pf_metric by_precision[PF_COARSEST + 1] = {{29, 41}, {5, 7}, {1, 1}};
    return by_precision[landmarks->precision];
}

/* After an edit that may have made steps to or from the cells in `box` cheaper, or new. */
void pf_cell_landmarks_check(pf_cell_landmarks *landmarks, const pf_grid_data *data, pf_box box);

/* The search work that the next part of building is worth; negative if there is none to do. */
int64_t pf_cell_landmarks_price(const pf_cell_landmarks *landmarks, const pf_grid_data *data);

/* Builds that part, which takes no longer than about one flood. */
pf_status pf_cell_landmarks_build(pf_cell_landmarks *landmarks, pf_blocks *blocks,
                                  pf_regions *regions, bool builds_rows);

#endif
