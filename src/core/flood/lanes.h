/* Sixteen costs worked on at once, as several of the CPU's own vectors. This is the only code that
 * differs from one instruction set to the next.
 *
 * The file that includes it defines `lane`, the type of a cost; PART_LANES, how many fit one vector
 * (16 for AVX-512, 8 for AVX2, 4 for any other CPU, or 1 for plain C); and KERNEL, which prefixes
 * every function. A cost is at most UNREACHED, so the sum of two cannot overflow. */
#include "core/flood/kernels.h"

#define UNREACHED ((lane)-1 / 2)
#define LANES_INLINE KERNEL PF_ALWAYS_INLINE

/* Unrolling keeps a block in registers, where those are wide enough. Elsewhere it only adds code.
 */
#if PART_LANES > 1
#define EACH_PART PF_UNROLL(4) for (int i = 0; i < PARTS; i++)
#else
#define EACH_PART PF_UNROLL(1) for (int i = 0; i < PARTS; i++)
#endif
#if PART_LANES == 16
#define UNROLL_ROWS PF_UNROLL(16)
#else
#define UNROLL_ROWS PF_UNROLL(1)
#endif

#define EACH_SIDE PF_UNROLL(4) for (int side = 0; side < PF_SIDES; side++)

enum { PARTS = PF_BLOCK_SIDE / PART_LANES };

/* ---- One vector ---- */

#if PART_LANES == 1
typedef lane part;
#else
typedef lane PF_MAY_ALIAS part PF_VECTOR(PART_LANES * sizeof(lane));
typedef int32_t signed_part PF_VECTOR(PART_LANES * sizeof(lane));
#endif

#if PART_LANES == 16

#include <immintrin.h>
#define LOW_HALVES 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define HIGH_HALVES 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#define PART_NEXT(one, other) (part) _mm512_alignr_epi32((__m512i)(other), (__m512i)(one), 1)
#define PART_PREVIOUS(one, other) (part) _mm512_alignr_epi32((__m512i)(other), (__m512i)(one), 15)
#define PART_MIN(one, other) (part) _mm512_min_epu32((__m512i)(one), (__m512i)(other))
#define PART_MAX(one, other) (part) _mm512_max_epu32((__m512i)(one), (__m512i)(other))
#define PART_LEAST(one) _mm512_reduce_min_epu32((__m512i)(one))
#define PART_LESS(one, other) _mm512_cmplt_epu32_mask((__m512i)(one), (__m512i)(other))
#define PART_BYTES(bytes) (part) _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)(bytes)))
#define PART_SHORTS(shorts)                                                                        \
    (part) _mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)(shorts)))
#define PART_SELECT(bits, yes, no)                                                                 \
    (part) _mm512_mask_blend_epi32((__mmask16)(bits), (__m512i)(no), (__m512i)(yes))
#define PART_MIN_IF(one, other, flags, bit)                                                        \
    (part) _mm512_mask_min_epu32(                                                                  \
        (__m512i)(one), _mm512_test_epi32_mask((__m512i)(flags), _mm512_set1_epi32(1 << (bit))),   \
        (__m512i)(one), (__m512i)(other))

#elif PART_LANES == 8

#include <immintrin.h>
#define LOW_HALVES 0, 8, 1, 9, 2, 10, 3, 11
#define HIGH_HALVES 4, 12, 5, 13, 6, 14, 7, 15
#define LANE_BITS                                                                                  \
    (part) {                                                                                       \
        1, 2, 4, 8, 16, 32, 64, 128                                                                \
    }
#define PART_MIDDLE(one, other) _mm256_permute2x128_si256((__m256i)(one), (__m256i)(other), 0x21)
#define PART_NEXT(one, other) (part) _mm256_alignr_epi8(PART_MIDDLE(one, other), (__m256i)(one), 4)
#define PART_PREVIOUS(one, other)                                                                  \
    (part) _mm256_alignr_epi8((__m256i)(other), PART_MIDDLE(one, other), 12)
#define PART_MIN(one, other) (part) _mm256_min_epu32((__m256i)(one), (__m256i)(other))
#define PART_MAX(one, other) (part) _mm256_max_epu32((__m256i)(one), (__m256i)(other))
#define PART_BITS(mask) _mm256_movemask_ps((__m256)(mask))
#define PART_BYTES(bytes) (part) _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(bytes)))
#define PART_SHORTS(shorts) (part) _mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)(shorts)))

#elif PART_LANES == 4

#define LOW_HALVES 0, 4, 1, 5
#define HIGH_HALVES 2, 6, 3, 7
#define LANE_BITS                                                                                  \
    (part) {                                                                                       \
        1, 2, 4, 8                                                                                 \
    }
#define PART_NEXT(one, other) PF_SHUFFLE(part, one, other, 1, 2, 3, 4)
#define PART_PREVIOUS(one, other) PF_SHUFFLE(part, one, other, 3, 4, 5, 6)

#if PF_NEON
#define PART_MIN(one, other) (part) vminq_u32((uint32x4_t)(one), (uint32x4_t)(other))
#define PART_MAX(one, other) (part) vmaxq_u32((uint32x4_t)(one), (uint32x4_t)(other))
#else
#define PART_MIN(one, other) ((other) ^ (((one) ^ (other)) & (part)((one) < (other))))
#define PART_MAX(one, other) ((one) ^ (((one) ^ (other)) & (part)((one) < (other))))
#endif

/* From the plain form of these, which comes last, GCC makes code for each lane. */
#if PF_NEON
#define PART_BITS(mask) vaddvq_u32((uint32x4_t)((part)(mask)&LANE_BITS))
#define PART_BYTES(bytes) (part) vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four_bytes(bytes)))))
#define PART_SHORTS(shorts) (part) vmovl_s16(vld1_s16(shorts))
#elif PF_SSE2
#define PART_BITS(mask) _mm_movemask_ps((__m128)(mask))
#define PART_BYTES(bytes)                                                                          \
    (part) _mm_unpacklo_epi16(_mm_unpacklo_epi8((__m128i)(part){four_bytes(bytes)}, (__m128i){0}), \
                              (__m128i){0})
#define PART_SHORTS(shorts)                                                                        \
    (part) _mm_srai_epi32(                                                                         \
        _mm_unpacklo_epi16((__m128i){0}, _mm_loadl_epi64((const __m128i *)(shorts))), 16)
#else
#define PART_BITS(mask) (((mask)[0] & 1) | ((mask)[1] & 2) | ((mask)[2] & 4) | ((mask)[3] & 8))
#define PART_BYTES(bytes)                                                                          \
    (part) {                                                                                       \
        (bytes)[0], (bytes)[1], (bytes)[2], (bytes)[3]                                             \
    }
#define PART_SHORTS(shorts)                                                                        \
    (part)(signed_part) {                                                                          \
        (shorts)[0], (shorts)[1], (shorts)[2], (shorts)[3]                                         \
    }
#endif

#if PF_NEON || PF_SSE2
LANES_INLINE uint32_t four_bytes(const uint8_t *bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}
#endif

#else

#define PART_NEXT(one, other) (other)
#define PART_PREVIOUS(one, other) (one)
#define PART_MIN PF_MIN
#define PART_MAX PF_MAX
#define PART_LEAST(one) (one)
#define PART_LESS(one, other) ((one) < (other))
#define PART_BYTES(bytes) (*(bytes))
#define PART_SHORTS(shorts) (lane)(*(shorts))
#define PART_SELECT(bits, yes, no) ((bits)&1 ? (yes) : (no))
#define PART_MIN_IF(one, other, flags, bit) PF_MIN(one, (other) | (((flags) >> (bit)&1) - 1))

#endif

#if PART_LANES > 1

/* Folds each vector in half, and interleaves the two results. */
LANES_INLINE part part_zip_min(part one, part other) {
    const part low = PF_SHUFFLE(part, one, other, LOW_HALVES),
               high = PF_SHUFFLE(part, one, other, HIGH_HALVES);
    return PART_MIN(low, high);
}

#endif

#if PART_LANES == 8 || PART_LANES == 4

LANES_INLINE lane part_least(part one) {
    PF_UNROLL(3)
    for (int width = PART_LANES; width > 1; width /= 2) one = part_zip_min(one, one);
    return one[0];
}

#define PART_LEAST part_least
#define PART_LESS(one, other) PART_BITS((one) < (other))
#define PART_SELECT(bits, yes, no) ((yes) ^ (((yes) ^ (no)) & (part)((LANE_BITS & (bits)) == 0)))
#define PART_MIN_IF(one, other, flags, bit)                                                        \
    PART_MIN(one, (other) | (part)(((flags) & (1 << (bit))) == 0))

#endif

/* ---- Sixteen lanes ---- */

typedef struct {
    part of[PARTS];
} lanes;

LANES_INLINE lanes splat(lane value) {
    lanes result;
    EACH_PART result.of[i] = (part){0} + value;
    return result;
}

LANES_INLINE lanes from_bytes(const uint8_t *bytes) {
    lanes result;
    EACH_PART result.of[i] = PART_BYTES(bytes + i * PART_LANES);
    return result;
}

LANES_INLINE lanes add(lanes one, lanes other) {
    EACH_PART one.of[i] += other.of[i];
    return one;
}

LANES_INLINE lanes subtract(lanes one, lanes other) {
    EACH_PART one.of[i] -= other.of[i];
    return one;
}

LANES_INLINE lanes multiply(lanes one, lane factor) {
    EACH_PART one.of[i] *= factor;
    return one;
}

LANES_INLINE lanes lesser(lanes one, lanes other) {
    EACH_PART one.of[i] = PART_MIN(one.of[i], other.of[i]);
    return one;
}

LANES_INLINE lanes greater(lanes one, lanes other) {
    EACH_PART one.of[i] = PART_MAX(one.of[i], other.of[i]);
    return one;
}

/* `bits`, with those set in which the two differ. */
LANES_INLINE lanes with_differences(lanes bits, lanes one, lanes other) {
    EACH_PART bits.of[i] |= one.of[i] ^ other.of[i];
    return bits;
}

/* How far `one` is above `other`, or 0. */
LANES_INLINE lanes excess(lanes one, lanes other) {
    return subtract(greater(one, other), other);
}

/* A negative number stands for UNREACHED. */
LANES_INLINE lanes from_shorts(const int16_t *shorts) {
    lanes result;
    EACH_PART result.of[i] = PART_SHORTS(shorts + i * PART_LANES) & UNREACHED;
    return result;
}

/* The lesser where `flags` has the bit, and else `one`. */
LANES_INLINE lanes lesser_if(lanes one, lanes other, lanes flags, int bit) {
    EACH_PART one.of[i] = PART_MIN_IF(one.of[i], other.of[i], flags.of[i], bit);
    return one;
}

/* A bit for each lane. */
LANES_INLINE unsigned less_than(lanes one, lanes other) {
    unsigned bits = 0;
    EACH_PART bits |= (unsigned)PART_LESS(one.of[i], other.of[i]) << i * PART_LANES;
    return bits;
}

LANES_INLINE lanes choose(unsigned bits, lanes yes, lanes no) {
    EACH_PART yes.of[i] = PART_SELECT(bits >> i * PART_LANES, yes.of[i], no.of[i]);
    return yes;
}

LANES_INLINE lane least(lanes all) {
    part lowest = all.of[0];
    EACH_PART lowest = PART_MIN(lowest, all.of[i]);
    return PART_LEAST(lowest);
}

/* The least lane of each of a block's sides. */
LANES_INLINE void least_of_sides(const lanes sides[PF_SIDES], lane lowest[PF_SIDES]) {
    part folded[PF_SIDES];
    EACH_SIDE {
        folded[side] = sides[side].of[0];
        EACH_PART folded[side] = PART_MIN(folded[side], sides[side].of[i]);
    }
#if PART_LANES > 1
    part all = part_zip_min(part_zip_min(folded[0], folded[2]), part_zip_min(folded[1], folded[3]));
    PF_UNROLL(2)
    for (int width = PART_LANES; width > PF_SIDES; width /= 2) all = part_zip_min(all, all);
    EACH_SIDE lowest[side] = all[side * PART_LANES / PF_SIDES];
#else
    EACH_SIDE lowest[side] = folded[side];
#endif
}

/* Each lane gets the value of the next one, or of the previous one. These wrap around. */
LANES_INLINE lanes from_next(lanes all) {
    lanes result;
    EACH_PART result.of[i] = PART_NEXT(all.of[i], all.of[(i + 1) % PARTS]);
    return result;
}

LANES_INLINE lanes from_previous(lanes all) {
    lanes result;
    EACH_PART result.of[i] = PART_PREVIOUS(all.of[(i + PARTS - 1) % PARTS], all.of[i]);
    return result;
}

/* Interleaving a square's first half with its second, log2(side) times, transposes it. */
LANES_INLINE void transpose_square(part square[PART_LANES]) {
#if PART_LANES > 1
    PF_UNROLL(4)
    for (int width = PART_LANES; width > 1; width /= 2) {
        part zipped[PART_LANES];
        PF_UNROLL(8)
        for (int i = 0; i < PART_LANES / 2; i++) {
            zipped[2 * i] = PF_SHUFFLE(part, square[i], square[i + PART_LANES / 2], LOW_HALVES);
            zipped[2 * i + 1] =
                PF_SHUFFLE(part, square[i], square[i + PART_LANES / 2], HIGH_HALVES);
        }
        PF_UNROLL(16)
        for (int i = 0; i < PART_LANES; i++) square[i] = zipped[i];
    }
#else
    (void)square;
#endif
}

LANES_INLINE void transpose(const lanes *restrict from, lanes *restrict to) {
    for (int down = 0; down < PARTS; down++) {
        for (int across = 0; across < PARTS; across++) {
            part square[PART_LANES];
            PF_UNROLL(16)
            for (int i = 0; i < PART_LANES; i++) square[i] = from[down * PART_LANES + i].of[across];
            transpose_square(square);
            PF_UNROLL(16)
            for (int i = 0; i < PART_LANES; i++) to[across * PART_LANES + i].of[down] = square[i];
        }
    }
}
