#include <string.h>

#include "check/brute_force.h"
#include "helpers/random.h"

static void scatter(small_puzzle *puzzle, uint64_t *seed, const char *tiles, int count) {
    for (int i = 0; i < count; i++)
        puzzle->tiles[random_below(seed, puzzle->width * puzzle->height)] =
            tiles[random_below(seed, (int)strlen(tiles))];
}

/* A wall across the level, with a gap of one or two tiles. */
static void divide(small_puzzle *puzzle, uint64_t *seed, const char *gaps) {
    const int x = random_below(seed, puzzle->width), gap = random_below(seed, puzzle->height);
    const int gap_end = gap + (puzzle->movement.size == 2 || random_percent(seed, 30));
    const char tile = gaps[random_below(seed, (int)strlen(gaps))];
    for (int y = 0; y < puzzle->height; y++)
        puzzle->tiles[y * puzzle->width + x] = (char)(y >= gap && y <= gap_end ? tile : '#');
}

static void join_group(small_puzzle *puzzle, int x, int y, char tile, int group) {
    if (x < 0 || y < 0 || x >= puzzle->width || y >= puzzle->height) return;
    const int cell = y * puzzle->width + x;
    if (puzzle->tiles[cell] != tile || puzzle->group[cell] >= 0) return;
    puzzle->group[cell] = group;
    for (int side = 0; side < 4; side++)
        join_group(puzzle, x + (side == 0) - (side == 1), y + (side == 2) - (side == 3), tile,
                   group);
}

static void number_groups(small_puzzle *puzzle) {
    memset(puzzle->group, -1, sizeof puzzle->group);
    for (int cell = 0; cell < puzzle->width * puzzle->height; cell++) {
        const char tile = puzzle->tiles[cell];
        if (strchr("abc", tile)) puzzle->group[cell] = puzzle->key_count++;
        if (!strchr("ABCE", tile) || puzzle->group[cell] >= 0) continue;
        join_group(puzzle, cell % puzzle->width, cell / puzzle->width, tile,
                   tile == 'E' ? puzzle->exit_count++ : puzzle->door_count++);
    }
}

static void add_locks(small_puzzle *puzzle, uint64_t *seed) {
    static const struct {
        const char *gaps, *doors, *keys;
    } STYLES[] = {{"<>", "#", "."}, {"A", "A", "a"}, {"AB<>", "AB", "ab"}, {"ABC>", "ABC", "abc"}};
    const int style = puzzle->spent && random_percent(seed, 50) ? 1 : random_below(seed, 4);
    for (int i = random_below(seed, 4); i > 0; i--) divide(puzzle, seed, STYLES[style].gaps);
    scatter(puzzle, seed, STYLES[style].doors, random_below(seed, 4));
    scatter(puzzle, seed, STYLES[style].keys, 1 + random_below(seed, MOST_KEYS));
}

static small_puzzle draft(uint64_t *seed) {
    small_puzzle puzzle = {.width = 3 + random_below(seed, MOST_SIDE - 2)};
    puzzle.height = 1 + random_below(seed, MOST_SIDE - 1);
    puzzle.movement.moves = random_percent(seed, 60) ? 4 : 8;
    puzzle.movement.corners = (pf_corners)random_below(seed, 3);
    puzzle.movement.size = puzzle.height > 2 && random_percent(seed, 25) ? 2 : 1;
    puzzle.spent = random_percent(seed, 50);
    const int area = puzzle.width * puzzle.height;
    memset(puzzle.tiles, '.', (size_t)area);
    scatter(&puzzle, seed, "###~", random_below(seed, area / puzzle.movement.size / 2 + 1));
    if (random_percent(seed, 45)) scatter(&puzzle, seed, "<>^v", 1 + random_below(seed, 5));
    if (random_percent(seed, 20)) scatter(&puzzle, seed, "TTU", 2 + random_below(seed, 3));
    add_locks(&puzzle, seed);
    scatter(&puzzle, seed, "E", random_percent(seed, 50) ? 1 : 3);
    scatter(&puzzle, seed, "S", random_percent(seed, 60) ? 1 : 3);
    number_groups(&puzzle);
    return puzzle;
}

small_puzzle random_puzzle(uint64_t *seed) {
    for (;;) {
        const small_puzzle puzzle = draft(seed);
        if (puzzle.door_count <= MOST_DOORS && puzzle.exit_count > 0) return puzzle;
    }
}
