#include <stdlib.h>

#include "core/generator.h"
#include "core/random_operations.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"

static uint64_t seed_in_use;

static int name_the_seed(void **state) {
    (void)state;
    print_message("last seed: %llu\n", (unsigned long long)seed_in_use);
    return 0;
}

/* PATHFIND_GRIDS in the environment asks for a longer run. */
static void every_answer_is_the_naive_one_cold_or_warm(void **state) {
    (void)state;
    const char *wanted = getenv("PATHFIND_GRIDS");
    const uint64_t grids = wanted ? strtoull(wanted, NULL, 10) : 1000;
    for (seed_in_use = 1; seed_in_use <= grids; seed_in_use++)
        run_random_operations(seed_in_use, NULL, 40, NULL);
}

static void a_few_operations(const pf_allocator *allocator, void *context) {
    (void)context;
    run_random_operations(seed_in_use, NULL, 24, allocator);
}

static void answers_stay_right_when_any_allocation_fails(void **state) {
    enum { MOST_CELLS = 500 }; /* the model is asked again for each allocation */
    for (seed_in_use = 1; seed_in_use <= 40; seed_in_use++) {
        const model world = random_model(&(generator){.seed = seed_in_use});
        if (world.width * world.height <= MOST_CELLS) fail_each_allocation(a_few_operations, state);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_answer_is_the_naive_one_cold_or_warm, name_the_seed),
        cmocka_unit_test_teardown(answers_stay_right_when_any_allocation_fails, name_the_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
