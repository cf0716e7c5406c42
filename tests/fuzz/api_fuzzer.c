/* The input is eight bytes of seed for a grid, then a byte for each call to make on it. Every
 * answer is checked against the naive Dijkstra or, with FUZZES_CROWD, against a crowd's rules. */
#include "core/crowd_operations.h"
#include "core/random_operations.h"
#include "fuzz/fuzz.h"

enum { MOST_CALLS = 200 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint64_t seed = 0;
    for (size_t i = 0; i < sizeof seed && size > 0; i++, size--) seed = seed << 8 | *data++;

#ifdef FUZZES_CROWD
    run_crowd_operations(seed, data, PF_MIN(size, MOST_CALLS), NULL);
#else
    run_random_operations(seed, data, PF_MIN(size, MOST_CALLS), NULL);
#endif
    return 0;
}
