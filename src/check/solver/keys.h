/* Keys and doors: picking a key up, and spending one on a door.
 *
 * What a player has picked up and unlocked is a key set: a bit set that only ever grows. A colour
 * takes one bit if no key of it can be wasted, because keys are kept or it has one door. Otherwise
 * it is counted, with a bit for each of its keys and then one for each of its doors. The puzzle's
 * carried colours come first, so a spawn's `keys` are the low bits of a key set. */
#ifndef PF_CHECK_SOLVER_KEYS_H
#define PF_CHECK_SOLVER_KEYS_H

#include "check/solver/puzzle.h"

typedef struct {
    const char *name;
    uint32_t key_count, door_count;
    uint32_t first_key, first_door; /* among the puzzle's markers */
    bool is_counted;
    uint32_t first_bit;
} pf_key_colour;

/* Of one key or door. Both are PF_ABSENT for one that makes no difference. */
typedef struct {
    uint32_t colour, bit;
} pf_key_bit;

/* One cell of a shut door or, while a repair is being tried, of a wall. */
typedef struct {
    pf_cell cell;
    uint32_t door; /* PF_ABSENT for a wall */
    uint32_t next; /* another gate on the same cell */
    bool is_forced_open;
} pf_gate;

typedef struct {
    const uint32_t *items;
    uint32_t count;
} pf_gate_list;

typedef struct {
    pf_key_colour *colours;
    uint32_t colour_count;
    pf_key_bit *keys, *doors;       /* for each of the puzzle's */
    uint32_t bit_count, word_count; /* of a key set */
    pf_gate *gates;
    uint32_t gate_count;
    uint32_t *gate_at; /* each cell's first gate; NULL if there are no gates */
} pf_locks;

/* `walls` are solid cells to make gates of. Free the locks even if this fails. */
pf_status pf_locks_init(pf_locks *locks, pf_puzzle *puzzle, pf_cells walls);
void pf_locks_free(pf_locks *locks, const pf_puzzle *puzzle);

/* Adds one of the puzzle's keys to the key set, and says whether that changed it. */
bool pf_pick_up_key(const pf_locks *locks, uint64_t *key_set, uint32_t key);

/* Whether the gate is open without a key being spent. */
bool pf_gate_is_open(const pf_locks *locks, const uint64_t *key_set, uint32_t gate);

typedef enum { PF_GATES_LOCKED, PF_GATES_OPEN, PF_GATES_SPEND_KEYS } pf_gate_result;

/* With PF_GATES_SPEND_KEYS, `after` becomes the key set with those doors unlocked. */
pf_gate_result pf_pass_gates(const pf_locks *locks, const uint64_t *key_set, pf_gate_list gates,
                             uint64_t *after);

#endif
