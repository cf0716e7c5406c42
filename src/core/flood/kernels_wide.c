/* The kernels for costs that outgrow 32 bits, in plain C. */
#include "core/flood/kernels.h"

typedef uint64_t lane;
#define PART_LANES 1
#define KERNEL static
#define KERNELS pf_wide_kernels
#include "core/flood/kernel_source.h"
