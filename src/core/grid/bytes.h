/* Vectors of sixteen cells of a byte plane. The compiler picks the instructions, for any CPU. */
#ifndef PF_CORE_GRID_BYTES_H
#define PF_CORE_GRID_BYTES_H

#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"

enum { PF_BYTES = 16 };

/* A mask is 255 in the lanes where something holds, and 0 in the others. */
typedef uint8_t pf_bytes __attribute__((vector_size(PF_BYTES)));

/* Planes end in enough padding for a load from any index. */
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

/* Eight of the lanes, the first in the lowest byte. */
PF_INLINE uint64_t pf_bytes_half(pf_bytes bytes, int half) {
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? halves[half]
                                                     : __builtin_bswap64(halves[half]);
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

PF_INLINE pf_bytes pf_mask_of(unsigned bits) {
    const pf_bytes own = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128},
                   low = pf_first_lanes(8);
    return pf_where_set(own & ((low & (uint8_t)bits) | (~low & (uint8_t)(bits >> 8))));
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
