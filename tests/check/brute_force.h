/* Small random puzzles, and a search over every (cell, keys, opened doors) that shares no code
 * with the validator or the core. */
#ifndef TESTS_CHECK_BRUTE_FORCE_H
#define TESTS_CHECK_BRUTE_FORCE_H

#include "pathfind.h"

enum { MOST_SIDE = 7, MOST_CELLS = MOST_SIDE * MOST_SIDE, MOST_KEYS = 5, MOST_DOORS = 5 };

/* S and E are spawns and exits, abc are keys and ABC their doors, <>^v are one-way, T and U are
 * portals, ~ costs 3, and # is solid. */
typedef struct {
    int width, height;
    char tiles[MOST_CELLS];
    int group[MOST_CELLS]; /* the number of a cell's key, door or exit */
    int key_count, door_count, exit_count;
    bool opened[MOST_CELLS]; /* made floor by a repair */
    pf_movement movement;
    bool spent;
} small_puzzle;

typedef struct {
    double costs[MOST_CELLS]; /* for each exit; negative if it is out of reach */
    bool keys[MOST_KEYS];
    bool covered[MOST_CELLS];
    /* Whether some step loses the last exit. One that both spends a key and is one-way is `either`.
     */
    bool trap, soft_lock, either;
} verdict;

small_puzzle random_puzzle(uint64_t *seed);

bool body_fits_at_first(const small_puzzle *puzzle, int cell);

/* Searches from one spawn's cell, or from all if `spawn` is negative. */
verdict brute_force(const small_puzzle *puzzle, int spawn);

/* What a walk costs if it is legal and ends on the exit, or else a negative number. */
double walk_cost(const small_puzzle *puzzle, pf_cells walk, int exit);

#endif
