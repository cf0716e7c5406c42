/* The kernels for any processor: SSE2, NEON or WebAssembly's vectors, or plain C. */
#include "core/flood/kernels.h"

typedef uint32_t lane;
#if PF_VECTORS
#define PART_LANES 4
#else
#define PART_LANES 1
#endif
#define KERNEL static
#define KERNELS pf_baseline_kernels
#include "core/flood/kernel_source.h"
