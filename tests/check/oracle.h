/* Small random puzzles, and a search over every (cell, keys, opened doors) that shares no code
 * with the validator or the core. */
#ifndef TESTS_CHECK_ORACLE_H
#define TESTS_CHECK_ORACLE_H

#include "base/text.h"
#include "pathfind_check.h"

enum {
    MOST_SIDE = 7,
    MOST_CELLS = MOST_SIDE * MOST_SIDE,
    MOST_KEYS = 5,
    MOST_DOORS = 5,
    MOST_WARPS = 3
};

/* A rectangle that leads to a cell of a level of the same world. */
typedef struct {
    int x, y, width, height;
    int level, cell;
} small_warp;

/* S and E are spawns and exits, abc are keys and ABC their doors, <>^v are one-way, T and U are
 * portals, ] and _ have a fence to the east and the south, ~ costs 3, and # is solid. */
typedef struct {
    int width, height;
    char tiles[MOST_CELLS];
    int group[MOST_CELLS]; /* the number of a cell's key, door or exit */
    int key_count, door_count, exit_count;
    small_warp warps[MOST_WARPS]; /* they are the last of the exits */
    int warp_count;
    bool opened[MOST_CELLS]; /* made floor by a repair */
    pf_movement movement;
    bool spent, warps_optional;
    int carried; /* the colours of key that the player starts with, as a set */
} small_puzzle;

typedef struct {
    double costs[MOST_CELLS];    /* for each exit; negative if it is out of reach */
    uint8_t colours[MOST_CELLS]; /* for each exit, a bit for each set of colours that reaches it */
    bool keys[MOST_KEYS];
    bool covered[MOST_CELLS];
    /* Whether some step loses the last exit. A one-way step that spends a key is `either`. */
    bool trap, soft_lock, either;
} oracle_answer;

small_puzzle random_puzzle(uint64_t *seed, int warp_count);

/* Level N of a world is a Tiled map named "N.tmx", and its warps are named by exit number. */
void write_as_text(pf_text *text, const small_puzzle *puzzle);
void write_as_map(pf_text *text, const small_puzzle *puzzle, const small_puzzle *world);
void write_config(pf_text *text, const small_puzzle *puzzle);

/* The oracle's number for one of a report's exits. */
int exit_number(const small_puzzle *puzzle, const pf_exit_report *exit);

/* The number of the cell at x, y, which may lie past an edge that wraps; else negative. */
int cell_at(const small_puzzle *puzzle, int x, int y);

bool body_fits_at_first(const small_puzzle *puzzle, int cell);

/* Searches from one cell, or from every spawn if `start` is negative. */
oracle_answer brute_force(const small_puzzle *puzzle, int start);

/* What a walk costs if it is legal and ends on the exit, or else a negative number. */
double walk_cost(const small_puzzle *puzzle, pf_cells walk, int exit);

#endif
