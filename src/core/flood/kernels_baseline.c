/* The kernels for any processor: SSE2, NEON or WebAssembly's vectors, or with PF_PORTABLE plain C.
 */
#include "core/flood/kernels.h"

typedef uint32_t lane;
#ifdef PF_PORTABLE
#define PART_LANES 1
#else
#define PART_LANES 4
#endif
#define KERNEL static
#define KERNELS pf_baseline_kernels
#include "core/flood/kernel_source.h"
