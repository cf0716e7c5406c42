/* Vectors of cells of a byte plane: sixteen, for which the compiler picks any CPU's instructions,
 * or in plain C one. A mask is 255 in the lanes where something holds, and 0 in the others. */
#ifndef PF_CORE_GRID_BYTES_H
#define PF_CORE_GRID_BYTES_H

#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"

/* The bytes that end a plane, so that sixteen cells can be read from any index. */
enum { PF_PLANE_PADDING = 16 };

#if PF_VECTORS

enum { PF_BYTES = 16 };

typedef uint8_t pf_bytes PF_VECTOR(PF_BYTES);

PF_INLINE pf_bytes pf_bytes_at(const uint8_t *plane) {
    pf_bytes bytes;
    memcpy(&bytes, plane, sizeof bytes);
    return bytes;
}

PF_INLINE void pf_store_bytes(uint8_t *plane, pf_bytes bytes) {
    memcpy(plane, &bytes, sizeof bytes);
}

PF_INLINE pf_bytes pf_where_zero(pf_bytes bytes) {
    return (pf_bytes)(bytes == 0);
}

PF_INLINE pf_bytes pf_where_set(pf_bytes bytes) {
    return (pf_bytes)(bytes != 0);
}

PF_INLINE pf_bytes pf_first_lanes(int32_t count) {
    const pf_bytes numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (pf_bytes)(numbers < (uint8_t)(count < PF_BYTES ? count : PF_BYTES));
}

PF_INLINE pf_bytes pf_mask_of(unsigned bits) {
    const pf_bytes own = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128},
                   low = pf_first_lanes(8);
    return pf_where_set(own & ((low & (uint8_t)bits) | (~low & (uint8_t)(bits >> 8))));
}

/* Eight of the lanes, the first in the lowest byte. */
PF_INLINE uint64_t pf_bytes_half(pf_bytes bytes, int half) {
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    return halves[half];
}

#else

enum { PF_BYTES = 1 };

/* Only the lowest byte counts. */
typedef int pf_bytes;

PF_INLINE pf_bytes pf_bytes_at(const uint8_t *plane) {
    return *plane;
}

PF_INLINE void pf_store_bytes(uint8_t *plane, pf_bytes bytes) {
    *plane = (uint8_t)bytes;
}

PF_INLINE pf_bytes pf_where_zero(pf_bytes bytes) {
    return (uint8_t)bytes ? 0 : UINT8_MAX;
}

PF_INLINE pf_bytes pf_where_set(pf_bytes bytes) {
    return (uint8_t)bytes ? UINT8_MAX : 0;
}

PF_INLINE pf_bytes pf_first_lanes(int32_t count) {
    return pf_where_set(count > 0);
}

PF_INLINE pf_bytes pf_mask_of(unsigned bits) {
    return pf_where_set(bits & 1);
}

PF_INLINE uint64_t pf_bytes_half(pf_bytes bytes, int half) {
    return half ? 0 : (uint8_t)bytes;
}

#endif

PF_INLINE uint8_t pf_lane(pf_bytes bytes, int lane) {
    uint8_t lanes[PF_BYTES];
    pf_store_bytes(lanes, bytes);
    return lanes[lane];
}

/* A bit for each lane of a mask. */
PF_INLINE unsigned pf_mask_bits(pf_bytes mask) {
#if PF_SSE2
    return (unsigned)_mm_movemask_epi8((__m128i)mask);
#else
    const uint64_t low_bits = UINT64_C(0x0101010101010101), gather = UINT64_C(0x0102040810204080);
    return (unsigned)((pf_bytes_half(mask, 0) & low_bits) * gather >> 56 |
                      (pf_bytes_half(mask, 1) & low_bits) * gather >> 56 << 8);
#endif
}

/* A bit for each of `count` cells, set where it has any of the flags. `count` is at most 64, and is
 * rounded up to whole vectors. */
PF_INLINE uint64_t pf_bits_where(const uint8_t *plane, int count, uint8_t flags) {
    uint64_t bits = 0;
    PF_UNROLL(4)
    for (int first = 0; first < count; first += PF_BYTES)
        bits |= (uint64_t)pf_mask_bits(pf_where_set(pf_bytes_at(plane + first) & flags)) << first;
    return bits;
}

PF_INLINE bool pf_any_set(pf_bytes bytes) {
    return (pf_bytes_half(bytes, 0) | pf_bytes_half(bytes, 1)) != 0;
}

/* The sum must be under 256. */
PF_INLINE int32_t pf_sum_lanes(pf_bytes bytes) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    return (int32_t)((pf_bytes_half(bytes, 0) + pf_bytes_half(bytes, 1)) * ones >> 56);
}

#endif
