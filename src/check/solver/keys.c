/* The bits of a key set, and the rules for picking up and spending keys. */
#include "check/solver/keys.h"

static const pf_key_bit NO_BIT = {PF_ABSENT, PF_ABSENT};

static pf_status add_gate(pf_locks *locks, const pf_puzzle *puzzle, pf_cell cell, uint32_t door) {
    const pf_allocator *allocator = pf_puzzle_allocator(puzzle);
    if (!locks->gate_at) {
        locks->gate_at = pf_allocate(allocator, puzzle->area, sizeof *locks->gate_at);
        if (!locks->gate_at) return PF_NO_MEMORY;
        memset(locks->gate_at, 0xFF, puzzle->area * sizeof *locks->gate_at);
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

/* Until assign_bits, the bit of a door or a key is its number within its colour. */
static pf_status add_colours_and_doors(pf_locks *locks, const pf_puzzle *puzzle, pf_index *names) {
    for (uint32_t i = 0, colour = 0; i < puzzle->carried.count; i++)
        PF_TRY(find_colour(locks, names, puzzle->carried.items[i], &colour));
    for (uint32_t door = 0; door < puzzle->doors.count; door++) {
        const uint32_t earlier_gates = locks->gate_count;
        pf_key_bit *bit = &locks->doors[door];
        *bit = NO_BIT;
        PF_TRY(add_door_gates(locks, puzzle, door));
        if (locks->gate_count == earlier_gates) continue;
        PF_TRY(find_colour(locks, names, puzzle->doors.items[door].name, &bit->colour));
        pf_key_colour *colour = &locks->colours[bit->colour];
        if (colour->door_count == 0) colour->first_door = door;
        bit->bit = colour->door_count++;
    }
    return PF_OK;
}

static void add_keys(pf_locks *locks, const pf_puzzle *puzzle, const pf_index *names) {
    for (uint32_t key = 0; key < puzzle->keys.count; key++) {
        const char *name = puzzle->keys.items[key].name;
        const uint32_t number = pf_index_find(names, name, strlen(name));
        locks->keys[key] = NO_BIT;
        if (number == PF_ABSENT) continue;
        pf_key_colour *colour = &locks->colours[number];
        if (colour->door_count == 0 && !puzzle->exports_keys) continue;
        if (colour->key_count == 0) colour->first_key = key;
        locks->keys[key] = (pf_key_bit){number, colour->key_count++};
    }
}

static void assign_bit(const pf_locks *locks, pf_key_bit *bit, bool is_door) {
    if (bit->colour == PF_ABSENT) return;
    const pf_key_colour *colour = &locks->colours[bit->colour];
    const uint32_t offset = bit->bit + (is_door ? colour->key_count : 0);
    bit->bit = colour->first_bit + (colour->is_counted ? offset : 0);
}

static void assign_bits(pf_locks *locks, const pf_puzzle *puzzle) {
    const bool spent = pf_level_config(puzzle->level)->check.keys_spent;
    for (uint32_t i = 0; i < locks->colour_count; i++) {
        pf_key_colour *colour = &locks->colours[i];
        colour->is_counted = spent && colour->door_count > 1;
        colour->first_bit = locks->bit_count;
        locks->bit_count += colour->is_counted ? colour->key_count + colour->door_count : 1;
    }
    locks->word_count = (uint32_t)pf_bitset_words(locks->bit_count);
    for (size_t i = 0; i < puzzle->keys.count; i++) assign_bit(locks, &locks->keys[i], false);
    for (size_t i = 0; i < puzzle->doors.count; i++) assign_bit(locks, &locks->doors[i], true);
}

pf_status pf_locks_init(pf_locks *locks, pf_puzzle *puzzle, pf_cells walls) {
    const size_t most_colours = puzzle->carried.count + puzzle->doors.count;
    *locks = (pf_locks){
        .colours = pf_arena_allocate(&puzzle->arena, most_colours, sizeof *locks->colours),
        .keys = pf_arena_allocate(&puzzle->arena, puzzle->keys.count, sizeof *locks->keys),
        .doors = pf_arena_allocate(&puzzle->arena, puzzle->doors.count, sizeof *locks->doors),
    };
    if (!locks->colours || !locks->keys || !locks->doors) return PF_NO_MEMORY;
    pf_index names = {.allocator = *pf_puzzle_allocator(puzzle)};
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
    pf_free(pf_puzzle_allocator(puzzle), locks->gates);
    pf_free(pf_puzzle_allocator(puzzle), locks->gate_at);
}

/* ---- Picking up and spending ---- */

static uint32_t count_bits(const uint64_t *key_set, uint32_t first_bit, uint32_t count) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) found += pf_bitset_has(key_set, first_bit + i);
    return found;
}

static uint32_t keys_found(const uint64_t *key_set, const pf_key_colour *colour) {
    return count_bits(key_set, colour->first_bit, colour->key_count);
}

static uint32_t keys_spent(const uint64_t *key_set, const pf_key_colour *colour) {
    return count_bits(key_set, colour->first_bit + colour->key_count, colour->door_count);
}

bool pf_pick_up_key(const pf_locks *locks, uint64_t *key_set, uint32_t key) {
    const pf_key_bit bit = locks->keys[key];
    if (bit.bit == PF_ABSENT || pf_bitset_has(key_set, bit.bit)) return false;
    pf_bitset_add(key_set, bit.bit);
    /* With a key for every door, no choice within this colour matters any more. */
    const pf_key_colour *colour = &locks->colours[bit.colour];
    if (colour->is_counted && keys_found(key_set, colour) >= colour->door_count)
        for (uint32_t i = 0; i < colour->key_count + colour->door_count; i++)
            pf_bitset_add(key_set, colour->first_bit + i);
    return true;
}

bool pf_gate_is_open(const pf_locks *locks, const uint64_t *key_set, uint32_t gate) {
    const uint32_t door = locks->gates[gate].door;
    return locks->gates[gate].is_forced_open ||
           (door != PF_ABSENT && pf_bitset_has(key_set, locks->doors[door].bit));
}

static bool spend_key(const pf_locks *locks, uint64_t *key_set, uint32_t door) {
    if (door == PF_ABSENT) return false;
    const pf_key_colour *colour = &locks->colours[locks->doors[door].colour];
    if (!colour->is_counted || keys_found(key_set, colour) <= keys_spent(key_set, colour))
        return false;
    pf_bitset_add(key_set, locks->doors[door].bit);
    return true;
}

pf_gate_result pf_pass_gates(const pf_locks *locks, const uint64_t *key_set, pf_gate_list gates,
                             uint64_t *after) {
    const uint64_t *now = key_set;
    for (uint32_t i = 0; i < gates.count; i++) {
        if (pf_gate_is_open(locks, now, gates.items[i])) continue;
        if (now == key_set) now = memcpy(after, key_set, locks->word_count * sizeof *after);
        if (!spend_key(locks, after, locks->gates[gates.items[i]].door)) return PF_GATES_LOCKED;
    }
    return now == key_set ? PF_GATES_OPEN : PF_GATES_SPEND_KEYS;
}
