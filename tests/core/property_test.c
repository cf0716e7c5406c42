#include <stdlib.h>

#include "base/memory.h"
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
static void try_grids(uint64_t view, uint64_t usual_count) {
    const char *wanted = getenv("PATHFIND_GRIDS");
    const uint64_t grids = wanted ? strtoull(wanted, NULL, 10) : usual_count;
    for (seed_in_use = view + 1; seed_in_use <= view + grids; seed_in_use++)
        run_random_operations(seed_in_use, NULL, 40, NULL);
}

static void every_answer_is_the_naive_one_cold_or_warm(void **state) {
    (void)state;
    try_grids(0, 1000);
}

static void so_is_every_answer_on_rare_grids(void **state) {
    (void)state;
    static const uint64_t seeds[] = {
        7694,        /* a block that an edit has left with no seam to cross */
        9484, 19948, /* isometric, with a stretch that only looks direct in the stored rows */
    };
    for (size_t i = 0; i < PF_COUNT(seeds); i++)
        run_random_operations(seed_in_use = seeds[i], NULL, 40, NULL);
}

static void so_is_every_answer_from_the_side(void **state) {
    (void)state;
    try_grids(SIDE_VIEW_SEED, 300);
}

static void a_few_operations(const pf_allocator *allocator, void *context) {
    (void)context;
    run_random_operations(seed_in_use, NULL, 24, allocator);
}

static void answers_stay_right_when_any_allocation_fails(void **state) {
    enum { MOST_CELLS = 500 }; /* the model is asked again for each allocation */
    for (uint64_t i = 1; i <= 52; i++) {
        seed_in_use = i <= 40 ? i : SIDE_VIEW_SEED + i;
        generator gen = generator_from(seed_in_use);
        const model world = random_model(&gen);
        if (world.width * world.height <= MOST_CELLS) fail_each_allocation(a_few_operations, state);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(so_is_every_answer_on_rare_grids, name_the_seed),
        cmocka_unit_test_teardown(so_is_every_answer_from_the_side, name_the_seed),
        cmocka_unit_test_teardown(every_answer_is_the_naive_one_cold_or_warm, name_the_seed),
        cmocka_unit_test_teardown(answers_stay_right_when_any_allocation_fails, name_the_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
