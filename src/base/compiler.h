/* Every extension of C that the source uses, each with a twin in plain C11. A compiler other than
 * GCC or Clang gets the twins. So does a build with PF_PORTABLE, which is how they are tested. */
#ifndef PF_BASE_COMPILER_H
#define PF_BASE_COMPILER_H

#include <stdint.h>

#if (defined(__GNUC__) || defined(__clang__)) && !defined(PF_PORTABLE)
#define PF_EXTENSIONS 1
#else
#define PF_EXTENSIONS 0
#endif

/* Has the compiler check the arguments against a format. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PF_PRINTF(pattern, first) __attribute__((format(gnu_printf, pattern, first)))
#elif defined(__GNUC__) || defined(__clang__)
#define PF_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define PF_PRINTF(pattern, first)
#endif

/* ---- Hints ---- */

#if PF_EXTENSIONS
#define PF_ALWAYS_INLINE inline __attribute__((always_inline))
#define PF_RARELY(condition) __builtin_expect(!!(condition), 0)
#define PF_PREFETCH(address) __builtin_prefetch(address)
#define PF_PRAGMA(words) _Pragma(#words)
#define PF_UNROLL(times) PF_PRAGMA(GCC unroll times)
#else
#define PF_ALWAYS_INLINE inline
#define PF_RARELY(condition) (!!(condition))
#define PF_PREFETCH(address) ((void)(address))
#define PF_UNROLL(times)
#endif

#define PF_INLINE static PF_ALWAYS_INLINE

enum { PF_CACHE_LINE = 64 };

/* The first address from `memory` on at which a cache line begins. */
PF_INLINE void *pf_cache_aligned(void *memory) {
    return (char *)memory + (0 - (uintptr_t)memory) % PF_CACHE_LINE;
}

/* ---- Bits ---- */

/* The eight bytes from `at` on, which need not be aligned. */
PF_INLINE uint64_t pf_little_endian_word(const void *at) {
    uint64_t word = 0;
#if PF_EXTENSIONS && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    __builtin_memcpy(&word, at, sizeof word);
#else
    for (int i = 0; i < 8; i++) word |= (uint64_t)((const uint8_t *)at)[i] << 8 * i;
#endif
    return word;
}

PF_INLINE int pf_count_bits(uint64_t bits) {
#if PF_EXTENSIONS
    return __builtin_popcountll(bits);
#else
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (int)(bits * UINT64_C(0x0101010101010101) >> 56);
#endif
}

/* For these two, `bits` must not be 0. */
PF_INLINE int pf_lowest_bit(uint64_t bits) {
#if PF_EXTENSIONS
    return __builtin_ctzll(bits);
#else
    return pf_count_bits(~bits & (bits - 1));
#endif
}

PF_INLINE int pf_highest_bit(uint64_t bits) {
#if PF_EXTENSIONS
    return 63 - __builtin_clzll(bits);
#else
    for (int shift = 1; shift < 64; shift *= 2) bits |= bits >> shift;
    return pf_count_bits(bits) - 1;
#endif
}

/* ---- Vectors. Their twin is a vector of one lane: a plain integer. ---- */

#if PF_EXTENSIONS && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define PF_VECTORS 1
#define PF_VECTOR(size) __attribute__((vector_size(size)))
#define PF_MAY_ALIAS __attribute__((may_alias))
/* Picks lanes from two vectors, numbered through both. `indices` is an integer vector's type. */
#ifdef __clang__
#define PF_SHUFFLE(indices, one, other, ...) __builtin_shufflevector(one, other, __VA_ARGS__)
#else
#define PF_SHUFFLE(indices, one, other, ...) __builtin_shuffle(one, other, (indices){__VA_ARGS__})
#endif
#else
#define PF_VECTORS 0
#endif

#if PF_VECTORS && defined(__SSE2__)
#define PF_SSE2 1
#include <emmintrin.h>
#else
#define PF_SSE2 0
#endif

#if PF_VECTORS && defined(__aarch64__)
#define PF_NEON 1
#include <arm_neon.h>
#else
#define PF_NEON 0
#endif

/* A build can cap the 32-bit lanes of a vector, at 8 for AVX2 or 4 for SSE2. */
#ifndef PF_MOST_LANES
#define PF_MOST_LANES 16
#endif

/* Wider vectors, chosen at run time. Microsoft's libraries lack the test of the CPU. */
#if PF_VECTORS && PF_MOST_LANES > 4 && defined(__x86_64__) && !defined(_MSC_VER)
#define PF_AVX 1
#define PF_TARGET(feature) __attribute__((target(feature)))
#define PF_CPU_HAS(feature) __builtin_cpu_supports(feature)
#else
#define PF_AVX 0
#endif

#endif
