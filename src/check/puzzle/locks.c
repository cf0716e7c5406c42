#include "check/puzzle/locks.h"

#include <string.h>

static const pf_token NO_TOKEN = {PF_ABSENT, PF_ABSENT};

static pf_status add_gate(pf_locks *locks, const pf_puzzle *puzzle, pf_cell cell, uint32_t door) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    if (!locks->gate_at) {
        locks->gate_at = pf_allocate(allocator, pf_puzzle_area(puzzle), sizeof *locks->gate_at);
        if (!locks->gate_at) return PF_NO_MEMORY;
        memset(locks->gate_at, 0xFF, pf_puzzle_area(puzzle) * sizeof *locks->gate_at);
    }
    uint32_t *first = &locks->gate_at[pf_puzzle_index(puzzle, cell)];
    if (door == PF_ABSENT && *first != PF_ABSENT) return PF_OK;
    PF_TRY(PF_RESERVE(allocator, locks->gates, locks->gate_count + 1));
    locks->gates[locks->gate_count] = (pf_gate){.cell = cell, .door = door, .next = *first};
    *first = locks->gate_count++;
    return PF_OK;
}

static pf_status add_door_gates(pf_locks *locks, const pf_puzzle *puzzle, uint32_t door) {
    const pf_marker *marker = &puzzle->doors.items[door];
    if (pf_find_name(puzzle->profile->keys, marker->name) != PF_ABSENT) return PF_OK;
    for (size_t i = 0; i < marker->cells.count; i++) {
        const pf_cell cell = marker->cells.items[i];
        if (!pf_grid_get(puzzle->grid, cell).cost && pf_grid_get(puzzle->open, cell).cost)
            PF_TRY(add_gate(locks, puzzle, cell, door));
    }
    return PF_OK;
}

static pf_status find_colour(pf_locks *locks, pf_index *names, const char *name, uint32_t *colour) {
    PF_TRY(pf_index_add(names, name, strlen(name), colour));
    if (*colour == locks->colour_count) locks->colours[locks->colour_count++].name = name;
    return PF_OK;
}

/* Until assign_bits, a token's bit is its number within its colour. */
static pf_status add_colours_and_doors(pf_locks *locks, const pf_puzzle *puzzle, pf_index *names) {
    for (uint32_t i = 0, colour = 0; i < puzzle->carried.count; i++)
        PF_TRY(find_colour(locks, names, puzzle->carried.items[i], &colour));
    for (uint32_t door = 0; door < puzzle->doors.count; door++) {
        const uint32_t earlier_gates = locks->gate_count;
        pf_token *token = &locks->doors[door];
        *token = NO_TOKEN;
        PF_TRY(add_door_gates(locks, puzzle, door));
        if (locks->gate_count == earlier_gates) continue;
        PF_TRY(find_colour(locks, names, puzzle->doors.items[door].name, &token->colour));
        pf_colour *colour = &locks->colours[token->colour];
        if (colour->door_count == 0) colour->first_door = door;
        token->bit = colour->door_count++;
    }
    return PF_OK;
}

static void add_keys(pf_locks *locks, const pf_puzzle *puzzle, const pf_index *names) {
    for (uint32_t key = 0; key < puzzle->keys.count; key++) {
        const char *name = puzzle->keys.items[key].name;
        const uint32_t number = pf_index_find(names, name, strlen(name));
        locks->keys[key] = NO_TOKEN;
        if (number == PF_ABSENT) continue;
        pf_colour *colour = &locks->colours[number];
        if (colour->door_count == 0 && !puzzle->tracks_keys) continue;
        if (colour->key_count == 0) colour->first_key = key;
        locks->keys[key] = (pf_token){number, colour->key_count++};
    }
}

static void place_token(const pf_locks *locks, pf_token *token, bool is_door) {
    if (token->colour == PF_ABSENT) return;
    const pf_colour *colour = &locks->colours[token->colour];
    const uint32_t offset = token->bit + (is_door ? colour->key_count : 0);
    token->bit = colour->first_bit + (colour->counted ? offset : 0);
}

static void assign_bits(pf_locks *locks, const pf_puzzle *puzzle) {
    const bool spent = pf_level_config(puzzle->level)->check.keys_spent;
    for (uint32_t i = 0; i < locks->colour_count; i++) {
        pf_colour *colour = &locks->colours[i];
        colour->counted = spent && colour->door_count > 1;
        colour->first_bit = locks->bit_count;
        locks->bit_count += colour->counted ? colour->key_count + colour->door_count : 1;
    }
    locks->word_count = locks->bit_count / 64 + 1;
    for (size_t i = 0; i < puzzle->keys.count; i++) place_token(locks, &locks->keys[i], false);
    for (size_t i = 0; i < puzzle->doors.count; i++) place_token(locks, &locks->doors[i], true);
}

pf_status pf_locks_init(pf_locks *locks, const pf_puzzle *puzzle, pf_cells walls) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    *locks = (pf_locks){
        .colours = pf_allocate_zeroed(allocator, puzzle->carried.count + puzzle->doors.count,
                                      sizeof *locks->colours),
        .keys = pf_allocate_zeroed(allocator, puzzle->keys.count, sizeof *locks->keys),
        .doors = pf_allocate_zeroed(allocator, puzzle->doors.count, sizeof *locks->doors),
    };
    if (!locks->colours || !locks->keys || !locks->doors) return PF_NO_MEMORY;
    pf_index names = {.allocator = *allocator};
    const pf_status status = add_colours_and_doors(locks, puzzle, &names);
    if (status == PF_OK) add_keys(locks, puzzle, &names);
    pf_index_free(&names);
    PF_TRY(status);
    assign_bits(locks, puzzle);
    for (size_t i = 0; i < walls.count; i++)
        PF_TRY(add_gate(locks, puzzle, walls.items[i], PF_ABSENT));
    return PF_OK;
}

void pf_locks_free(pf_locks *locks, const pf_puzzle *puzzle) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    pf_free(allocator, locks->colours);
    pf_free(allocator, locks->keys);
    pf_free(allocator, locks->doors);
    pf_free(allocator, locks->gates);
    pf_free(allocator, locks->gate_at);
}

static void hold(uint64_t *holding, uint32_t bit) {
    holding[bit / 64] |= UINT64_C(1) << bit % 64;
}

uint32_t pf_count_held(const uint64_t *holding, uint32_t word_count) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < word_count; i++)
        for (uint64_t word = holding[i]; word; word &= word - 1) count++;
    return count;
}

static uint32_t count_in_range(const uint64_t *holding, uint32_t first_bit, uint32_t count) {
    uint32_t held = 0;
    for (uint32_t i = 0; i < count; i++) held += pf_holds(holding, first_bit + i);
    return held;
}

static uint32_t keys_found(const uint64_t *holding, const pf_colour *colour) {
    return count_in_range(holding, colour->first_bit, colour->key_count);
}

static uint32_t keys_used(const uint64_t *holding, const pf_colour *colour) {
    return count_in_range(holding, colour->first_bit + colour->key_count, colour->door_count);
}

bool pf_gate_is_open(const pf_locks *locks, const uint64_t *holding, uint32_t gate) {
    const uint32_t door = locks->gates[gate].door;
    return locks->gates[gate].forced ||
           (door != PF_ABSENT && pf_holds(holding, locks->doors[door].bit));
}

bool pf_pick_up(const pf_locks *locks, uint64_t *holding, uint32_t key) {
    const pf_token token = locks->keys[key];
    if (token.bit == PF_ABSENT || pf_holds(holding, token.bit)) return false;
    hold(holding, token.bit);
    /* With a key for every door, no choice within this colour matters any more. */
    const pf_colour *colour = &locks->colours[token.colour];
    if (colour->counted && keys_found(holding, colour) >= colour->door_count)
        for (uint32_t i = 0; i < colour->key_count + colour->door_count; i++)
            hold(holding, colour->first_bit + i);
    return true;
}

static bool unlock(const pf_locks *locks, uint64_t *holding, uint32_t door) {
    if (door == PF_ABSENT) return false;
    const pf_colour *colour = &locks->colours[locks->doors[door].colour];
    if (!colour->counted || keys_found(holding, colour) <= keys_used(holding, colour)) return false;
    hold(holding, locks->doors[door].bit);
    return true;
}

pf_passage pf_pass(const pf_locks *locks, const uint64_t *holding, pf_need need, uint64_t *after) {
    const uint64_t *now = holding;
    for (uint32_t i = 0; i < need.count; i++) {
        if (pf_gate_is_open(locks, now, need.gates[i])) continue;
        if (now == holding) now = memcpy(after, holding, locks->word_count * sizeof *after);
        if (!unlock(locks, after, locks->gates[need.gates[i]].door)) return PF_BARRED;
    }
    return now == holding ? PF_FREE : PF_SPENDS;
}
