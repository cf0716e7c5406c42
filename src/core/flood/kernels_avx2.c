/* The kernels for x86 processors with AVX2. */
#include "core/flood/kernels.h"

#if PF_AVX
typedef uint32_t lane;
#define PART_LANES 8
#define KERNEL static PF_TARGET("avx2")
#define KERNELS pf_avx2_kernels
#include "core/flood/kernel_source.h"
#endif
