/* Sixteen distances, one from each landmark, worked on all at once. */
#ifndef PF_CORE_LANES_H
#define PF_CORE_LANES_H

#include "base/compiler.h"
#include "base/memory.h"

enum { PF_LANES = 16, PF_FAR = UINT16_MAX };

typedef struct {
    uint16_t of[PF_LANES];
} pf_lanes;

#if PF_SSE2

PF_INLINE __m128i pf_lanes_half(const pf_lanes *lanes, int half) {
    return _mm_loadu_si128((const __m128i *)lanes + half);
}

/* SSE2 has no unsigned 16-bit maximum of its own. */
PF_INLINE __m128i pf_lanes_max(__m128i one, __m128i other) {
    return _mm_add_epi16(_mm_subs_epu16(one, other), other);
}

PF_INLINE __m128i pf_lanes_outside(const pf_lanes *lanes, uint16_t discount, const pf_lanes *low,
                                   const pf_lanes *high, int half) {
    const __m128i values = pf_lanes_half(lanes, half);
    const __m128i above = _mm_subs_epu16(values, pf_lanes_half(high, half));
    /* With no discount, a lane is never both below and above. */
    if (!discount) return _mm_or_si128(_mm_subs_epu16(pf_lanes_half(low, half), values), above);
    const __m128i discounted = _mm_subs_epu16(values, _mm_set1_epi16((short)discount));
    return pf_lanes_max(_mm_subs_epu16(pf_lanes_half(low, half), discounted), above);
}

/* The farthest that any lane lies above `high` or, less `discount`, below `low`. */
PF_INLINE unsigned pf_lanes_gap(const pf_lanes *lanes, uint16_t discount, const pf_lanes *low,
                                const pf_lanes *high) {
    __m128i gap = pf_lanes_max(pf_lanes_outside(lanes, discount, low, high, 0),
                               pf_lanes_outside(lanes, discount, low, high, 1));
    gap = pf_lanes_max(gap, _mm_srli_si128(gap, 8));
    gap = pf_lanes_max(gap, _mm_srli_si128(gap, 4));
    gap = pf_lanes_max(gap, _mm_srli_si128(gap, 2));
    return (uint16_t)_mm_cvtsi128_si32(gap);
}

/* Makes `lowered` the lesser of `lanes` and `from` plus `step`. Returns whether that differs. */
PF_INLINE bool pf_lanes_lower(const pf_lanes *lanes, const pf_lanes *from, uint16_t step,
                              pf_lanes *lowered) {
    __m128i changed = _mm_setzero_si128();
    for (int half = 0; half < 2; half++) {
        const __m128i offer =
            _mm_adds_epu16(pf_lanes_half(from, half), _mm_set1_epi16((short)step));
        const __m128i excess = _mm_subs_epu16(pf_lanes_half(lanes, half), offer);
        _mm_storeu_si128((__m128i *)lowered + half,
                         _mm_sub_epi16(pf_lanes_half(lanes, half), excess));
        changed = _mm_or_si128(changed, excess);
    }
    return _mm_movemask_epi8(_mm_cmpeq_epi8(changed, _mm_setzero_si128())) != 0xFFFF;
}

#else

PF_INLINE unsigned pf_lanes_gap(const pf_lanes *lanes, uint16_t discount, const pf_lanes *low,
                                const pf_lanes *high) {
    int gap = 0;
    for (int lane = 0; lane < PF_LANES; lane++) {
        const int below = low->of[lane] - PF_MAX(lanes->of[lane] - discount, 0);
        const int above = lanes->of[lane] - high->of[lane];
        gap = PF_MAX(gap, PF_MAX(below, above));
    }
    return (unsigned)gap;
}

PF_INLINE bool pf_lanes_lower(const pf_lanes *lanes, const pf_lanes *from, uint16_t step,
                              pf_lanes *lowered) {
    bool changed = false;
    for (int lane = 0; lane < PF_LANES; lane++) {
        const int offer = from->of[lane] + step;
        changed |= offer < lanes->of[lane];
        lowered->of[lane] = (uint16_t)PF_MIN(offer, lanes->of[lane]);
    }
    return changed;
}

#endif

#endif
