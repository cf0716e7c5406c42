/* Generating small puzzles, and writing them as files. */
#include <stdlib.h>
#include <string.h>

#include "check/oracle.h"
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
    const int cell = cell_at(puzzle, x, y);
    if (cell < 0 || puzzle->tiles[cell] != tile || puzzle->group[cell] >= 0) return;
    puzzle->group[cell] = group;
    for (int side = 0; side < 4; side++)
        join_group(puzzle, cell % puzzle->width + (side == 0) - (side == 1),
                   cell / puzzle->width + (side == 2) - (side == 3), tile, group);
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
    if (random_percent(seed, 25)) puzzle.movement.wrap = (pf_wrap)(1 + random_below(seed, 3));
    puzzle.spent = random_percent(seed, 50);
    const int area = puzzle.width * puzzle.height;
    memset(puzzle.tiles, '.', (size_t)area);
    scatter(&puzzle, seed, "###~", random_below(seed, area / puzzle.movement.size / 2 + 1));
    if (random_percent(seed, 45)) scatter(&puzzle, seed, "<>^v", 1 + random_below(seed, 5));
    if (random_percent(seed, 20)) scatter(&puzzle, seed, "TTU", 2 + random_below(seed, 3));
    if (random_percent(seed, 25)) scatter(&puzzle, seed, "]_", 1 + random_below(seed, 6));
    add_locks(&puzzle, seed);
    scatter(&puzzle, seed, "E", random_percent(seed, 50) ? 1 : 3);
    scatter(&puzzle, seed, "S", random_percent(seed, 60) ? 1 : 3);
    number_groups(&puzzle);
    return puzzle;
}

/* Many warps lie on a spawn, and some on each other. */
static void add_warp(small_puzzle *puzzle, uint64_t *seed) {
    const int area = puzzle->width * puzzle->height;
    const char *spawn = memchr(puzzle->tiles, 'S', (size_t)area);
    const int cell =
        spawn && random_percent(seed, 25) ? (int)(spawn - puzzle->tiles) : random_below(seed, area);
    small_warp warp = {.x = cell % puzzle->width, .y = cell / puzzle->width};
    warp.width = 1 + (warp.x + 1 < puzzle->width && random_percent(seed, 25));
    warp.height = 1 + (warp.y + 1 < puzzle->height && random_percent(seed, 25));
    puzzle->warps[puzzle->warp_count++] = warp;
    puzzle->exit_count++;
}

small_puzzle random_puzzle(uint64_t *seed, int warp_count) {
    for (;;) {
        small_puzzle puzzle = draft(seed);
        while (puzzle.warp_count < warp_count) add_warp(&puzzle, seed);
        if (puzzle.door_count <= MOST_DOORS && puzzle.exit_count > 0) return puzzle;
    }
}

void write_as_text(pf_text *text, const small_puzzle *puzzle) {
    for (int y = 0; y < puzzle->height; y++)
        pf_text_format(text, "%.*s\n", puzzle->width, puzzle->tiles + y * puzzle->width);
}

/* A tile's ID is its character's code. With no world, the warps lead to a level that is not there.
 */
void write_as_map(pf_text *text, const small_puzzle *puzzle, const small_puzzle *world) {
    pf_text_format(
        text,
        "<map orientation='orthogonal' width='%d' height='%d' tilewidth='1' tileheight='1'>"
        "<tileset firstgid='1' name='t' tilewidth='1' tileheight='1' tilecount='127'/>"
        "<layer name='all' width='%d' height='%d'><data encoding='csv'>",
        puzzle->width, puzzle->height, puzzle->width, puzzle->height);
    for (int cell = 0; cell < puzzle->width * puzzle->height; cell++)
        pf_text_format(text, "%s%d", cell ? "," : "", puzzle->tiles[cell]);
    pf_text_add_string(text, "</data></layer><objectgroup name='warps'>\n");
    for (int i = 0; i < puzzle->warp_count; i++) {
        const small_warp *warp = &puzzle->warps[i];
        const int width = world ? world[warp->level].width : 1;
        pf_text_format(text,
                       "<object name='%d' x='%d' y='%d' width='%d' height='%d'><properties>"
                       "<property name='to' value='%d %d %d'/></properties></object>\n",
                       puzzle->exit_count - puzzle->warp_count + i, warp->x, warp->y, warp->width,
                       warp->height, warp->level, warp->cell % width, warp->cell / width);
    }
    pf_text_add_string(text, "</objectgroup></map>\n");
}

void write_config(pf_text *text, const small_puzzle *puzzle) {
    static const struct {
        const char *key;
        char tile;
    } ROLES[] = {{"solid", '#'},        {"spawn", 'S'},       {"exit", 'E'},
                 {"cost.3", '~'},       {"portal.t", 'T'},    {"portal.u", 'U'},
                 {"key.a", 'a'},        {"key.b", 'b'},       {"key.c", 'c'},
                 {"door.a", 'A'},       {"door.b", 'B'},      {"door.c", 'C'},
                 {"oneway.east", '>'},  {"oneway.west", '<'}, {"oneway.north", '^'},
                 {"oneway.south", 'v'}, {"fence.east", ']'},  {"fence.south", '_'}};
    const char *const corners[] = {"never", "one", "both"};
    const char *const wraps[] = {"none", "x", "y", "xy"};
    pf_text_format(
        text,
        "[movement]\nmoves = %d\ncorners = %s\nsize = %d\nwrap = %s\n[check]\nkeys = %s\nwarps = "
        "%s\n[tiles]\n",
        puzzle->movement.moves, corners[puzzle->movement.corners], puzzle->movement.size,
        wraps[puzzle->movement.wrap], puzzle->spent ? "spent" : "kept",
        puzzle->warps_optional ? "optional" : "forced");
    for (size_t i = 0; i < PF_COUNT(ROLES); i++)
        pf_text_format(text, puzzle->warp_count ? "%s = %d\n" : "%s = '%c'\n", ROLES[i].key,
                       ROLES[i].tile);
    pf_text_add_string(text, puzzle->warp_count ? "exit = object \"prop.to={level} {x} {y}\"\n"
                                                : "walkable = . ~\n");
}

int exit_number(const small_puzzle *puzzle, const pf_exit_report *exit) {
    if (*exit->name) return (int)strtol(exit->name, NULL, 10);
    return puzzle->group[exit->cell.y * puzzle->width + exit->cell.x];
}
