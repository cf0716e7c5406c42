/* The kernels for x86 processors with AVX-512. */
#include "core/flood/kernels.h"

#if PF_AVX
typedef uint32_t lane;
#define PART_LANES 16
#define KERNEL static PF_TARGET("avx512f")
#define KERNELS pf_avx512_kernels
#include "core/flood/kernel_source.h"
#endif
