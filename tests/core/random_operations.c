#include "core/random_operations.h"

#include <math.h>

#include "core/oracle.h"
#include "helpers/test.h"

/* A clone must keep its own answers whatever happens to its sibling. */
typedef struct {
    model world;
    pf_grid *grid;
} sibling;

typedef struct {
    generator gen;
    sibling main, spare;
    pf_field *field; /* on the main grid */
    question field_question;
    bool is_range;
} test_state;

static pf_status ask_route(test_state *state, const sibling *of) {
    question asked;
    random_question(&state->gen, &of->world, &asked);
    return check_route(&of->world, of->grid, &asked);
}

static pf_status ask_would_block(test_state *state) {
    question asked;
    random_question(&state->gen, &state->main.world, &asked);
    return check_would_block(&state->main.world, state->main.grid, &asked);
}

static pf_status ask_flee(test_state *state) {
    question asked;
    random_question(&state->gen, &state->main.world, &asked);
    return check_flee(&state->main.world, state->main.grid, &asked);
}

static void drop_field(test_state *state) {
    pf_field_destroy(state->field);
    state->field = NULL;
}

static pf_status make_field(test_state *state) {
    question *asked = &state->field_question;
    drop_field(state);
    random_question(&state->gen, &state->main.world, asked);
    state->is_range = random_percent(&state->gen.seed, 40);
    return state->is_range
               ? pf_range_create(state->main.grid, asked->goals, INFINITY, &asked->options,
                                 &state->field)
               : pf_field_create(state->main.grid, asked->goals, &asked->options, &state->field);
}

static pf_status ask_field(test_state *state) {
    if (!state->field || random_percent(&state->gen.seed, 25)) {
        if (make_field(state) != PF_OK) return PF_NO_MEMORY;
    } else if (random_percent(&state->gen.seed, 25)) {
        question *asked = &state->field_question;
        asked->goal_cells[0] = random_cell(&state->gen, &state->main.world);
        random_costs(&state->gen, asked);
        if (pf_field_move_with_costs(state->field, asked->goals, asked->options.costs) != PF_OK) {
            drop_field(state);
            return PF_NO_MEMORY;
        }
    }
    return check_field(&state->main.world, state->field, &state->field_question, state->is_range);
}

static pf_status clone_or_swap(test_state *state) {
    const sibling spare = state->spare;
    state->spare = state->main;
    if (spare.grid && random_percent(&state->gen.seed, 50)) {
        drop_field(state);
        state->main = spare;
        return PF_OK;
    }
    pf_grid_destroy(spare.grid);
    return pf_grid_clone(state->main.grid, &state->spare.grid);
}

static pf_status make_call(test_state *state, int choice) {
    if (choice < 9) return ask_route(state, &state->main);
    if (choice < 10) return check_regions(&state->main.world, state->main.grid);
    if (choice < 12) return ask_route(state, state->spare.grid ? &state->spare : &state->main);
    if (choice < 22) return random_edit(&state->gen, &state->main.world, state->main.grid);
    if (choice < 26) return ask_field(state);
    if (choice < 27) return ask_flee(state);
    if (choice < 28) return ask_would_block(state);
    return choice < 30 ? pf_grid_prepare(state->main.grid) : clone_or_swap(state);
}

void run_random_operations(uint64_t seed, const uint8_t *script, size_t calls,
                           const pf_allocator *allocator) {
    enum { CHOICES = 32 };
    test_state state = {.gen = generator_from(seed)};
    state.main.world = random_model(&state.gen);
    /* Only one allocation fails, so a second try must work. */
    pf_status built = model_build(&state.main.world, allocator, &state.main.grid);
    if (built == PF_NO_MEMORY && allocator) {
        pf_grid_destroy(state.main.grid);
        built = model_build(&state.main.world, allocator, &state.main.grid);
    }
    assert_ok(built);
    for (size_t call = 0; call < calls; call++) {
        const int choice = script ? script[call] % CHOICES : random_below(&state.gen.seed, CHOICES);
        const pf_status status = make_call(&state, choice);
        assert_true(status == PF_OK || (allocator && status == PF_NO_MEMORY));
    }
    drop_field(&state);
    pf_grid_destroy(state.main.grid);
    pf_grid_destroy(state.spare.grid);
}
