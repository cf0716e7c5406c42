/* Which doors stand open to a walker. What it has picked up and unlocked is a "holding": a set of
 * bits, which only ever grows.
 *
 * A colour takes one bit where no key of it can be wasted: keys are kept, or it has one door.
 * Otherwise it is "counted", with a bit for each of its keys and then one for each of its doors.
 * Carried colours come first, so the low bits of a holding are its pf_key_ring. */
#ifndef PF_CHECK_PUZZLE_LOCKS_H
#define PF_CHECK_PUZZLE_LOCKS_H

#include "check/puzzle/puzzle.h"

typedef struct {
    const char *name;
    uint32_t key_count, door_count;
    uint32_t first_key, first_door; /* among the puzzle's markers */
    bool counted;
    uint32_t first_bit;
} pf_colour;

/* A key or a door. Both parts are PF_ABSENT for one that makes no difference. */
typedef struct {
    uint32_t colour, bit;
} pf_token;

/* One cell of a shut door or, while a repair is tried, of a wall. */
typedef struct {
    pf_cell cell;
    uint32_t door; /* PF_ABSENT for a wall */
    uint32_t next; /* another gate on the same cell */
    bool forced;   /* stands open for everyone */
} pf_gate;

/* The gates that one step must find open. */
typedef struct {
    const uint32_t *gates;
    uint32_t count;
} pf_need;

typedef struct {
    pf_colour *colours;
    uint32_t colour_count;
    pf_token *keys, *doors; /* for each of the puzzle's */
    uint32_t bit_count, word_count;
    pf_gate *gates;
    uint32_t gate_count;
    uint32_t *gate_at; /* each cell's first gate; NULL if there are no gates */
} pf_locks;

/* Free the locks even if this fails. */
pf_status pf_locks_init(pf_locks *locks, const pf_puzzle *puzzle, pf_cells walls);
void pf_locks_free(pf_locks *locks, const pf_puzzle *puzzle);

static inline bool pf_holds(const uint64_t *holding, uint32_t bit) {
    return holding[bit / 64] >> bit % 64 & 1;
}

uint32_t pf_count_held(const uint64_t *holding, uint32_t word_count);

/* Whether the gate is open without a key being spent. */
bool pf_gate_is_open(const pf_locks *locks, const uint64_t *holding, uint32_t gate);

/* Adds the key to the holding, and says whether that changed it. */
bool pf_pick_up(const pf_locks *locks, uint64_t *holding, uint32_t key);

typedef enum { PF_BARRED, PF_FREE, PF_SPENDS } pf_passage;

/* Where the step spends keys, `after` becomes the holding with its doors unlocked. */
pf_passage pf_pass(const pf_locks *locks, const uint64_t *holding, pf_need need, uint64_t *after);

#endif
