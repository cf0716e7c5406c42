/* What the hot loops ask of GCC and Clang. */
#ifndef PF_BASE_COMPILER_H
#define PF_BASE_COMPILER_H

#include <stdint.h>

#define PF_INLINE static inline __attribute__((always_inline))
#define PF_RARELY(condition) __builtin_expect(!!(condition), 0)

#define PF_PREFETCH(address) __builtin_prefetch(address)

/* Picks lanes from two vectors, numbered through both. `indices` is an integer vector's type. */
#ifdef __clang__
#define PF_SHUFFLE(indices, one, other, ...) __builtin_shufflevector(one, other, __VA_ARGS__)
#else
#define PF_SHUFFLE(indices, one, other, ...) __builtin_shuffle(one, other, (indices){__VA_ARGS__})
#endif

/* Every use of SSE2 has a portable twin, which PF_PORTABLE selects. */
#if defined(__SSE2__) && !defined(PF_PORTABLE)
#define PF_SSE2 1
#include <emmintrin.h>
#else
#define PF_SSE2 0
#endif

enum { PF_CACHE_LINE = 64 };

/* The first address from `memory` on at which a cache line begins. */
PF_INLINE void *pf_cache_aligned(void *memory) {
    return (char *)memory + -(uintptr_t)memory % PF_CACHE_LINE;
}

/* `bits` must not be 0. */
PF_INLINE int pf_lowest_bit(uint64_t bits) {
    return __builtin_ctzll(bits);
}

PF_INLINE int pf_highest_bit(uint64_t bits) {
    return 63 - __builtin_clzll(bits);
}

#endif
