#include "check/brute_force.h"

#include <math.h>
#include <string.h>

enum { STATE_COUNT = MOST_CELLS << (MOST_KEYS + MOST_DOORS), MOST_STEPS = 24, BLOCKED = -1 };

typedef struct {
    int cell, keys, doors; /* the last two are sets */
} state;

typedef struct {
    state to;
    double cost;
} step;

typedef struct {
    step items[MOST_STEPS];
    int count;
} steps;

static char tile_at(const small_puzzle *puzzle, int x, int y) {
    if (x < 0 || y < 0 || x >= puzzle->width || y >= puzzle->height) return '#';
    const int cell = y * puzzle->width + x;
    return (char)(puzzle->opened[cell] ? '.' : puzzle->tiles[cell]);
}

/* The set of groups under a body whose tiles are among `tiles`, or BLOCKED. */
static int under(const small_puzzle *puzzle, int left, int top, const char *tiles) {
    int groups = 0;
    for (int y = top; y < top + puzzle->movement.size; y++) {
        for (int x = left; x < left + puzzle->movement.size; x++) {
            if (tile_at(puzzle, x, y) == '#') return BLOCKED;
            if (strchr(tiles, tile_at(puzzle, x, y)))
                groups |= 1 << puzzle->group[y * puzzle->width + x];
        }
    }
    return groups;
}

static int under_cell(const small_puzzle *puzzle, int cell, const char *tiles) {
    return under(puzzle, cell % puzzle->width, cell / puzzle->width, tiles);
}

bool body_fits_at_first(const small_puzzle *puzzle, int cell) {
    return under_cell(puzzle, cell, "ABC") == 0;
}

static bool arrows_allow(const small_puzzle *puzzle, int left, int top, int dx, int dy) {
    const char *allowed = dx && dy ? "" : dx > 0 ? ">" : dx < 0 ? "<" : dy > 0 ? "v" : "^";
    for (int y = top; y < top + puzzle->movement.size; y++)
        for (int x = left; x < left + puzzle->movement.size; x++)
            if (strchr("<>^v", tile_at(puzzle, x, y)) && tile_at(puzzle, x, y) != *allowed)
                return false;
    return true;
}

static int count_of(const small_puzzle *puzzle, int groups, char tile) {
    int found = 0, count = 0;
    for (int cell = 0; cell < puzzle->width * puzzle->height; cell++)
        if (puzzle->tiles[cell] == tile) found |= groups & 1 << puzzle->group[cell];
    for (; found; found &= found - 1) count++;
    return count;
}

static bool can_open(const small_puzzle *puzzle, int keys, int doors) {
    for (int colour = 0; colour < 3; colour++) {
        const int needed = count_of(puzzle, doors, "ABC"[colour]);
        if (count_of(puzzle, keys, "abc"[colour]) < (puzzle->spent ? needed : needed > 0))
            return false;
    }
    return true;
}

static void add_step(const small_puzzle *puzzle, state from, int cell, int corner_doors,
                     double cost, steps *found) {
    const int doors = under_cell(puzzle, cell, "ABC");
    if (doors == BLOCKED || corner_doors == BLOCKED) return;
    const int opened = from.doors | doors | corner_doors;
    if (opened != from.doors && !can_open(puzzle, from.keys, opened)) return;
    const state to = {cell, from.keys | under_cell(puzzle, cell, "abc"),
                      puzzle->spent ? opened : 0};
    found->items[found->count++] = (step){to, cost};
}

static void add_move(const small_puzzle *puzzle, state from, int dx, int dy, steps *found) {
    const int x = from.cell % puzzle->width, y = from.cell / puzzle->width;
    const int cell = from.cell + dy * puzzle->width + dx;
    if (tile_at(puzzle, x + dx, y + dy) == '#' || !arrows_allow(puzzle, x, y, dx, dy) ||
        !arrows_allow(puzzle, x + dx, y + dy, dx, dy))
        return;
    const double cost = (puzzle->tiles[cell] == '~' ? 3 : 1) * (dx && dy ? sqrt(2) : 1);
    const bool has_corners = dx && dy && puzzle->movement.corners != PF_CORNERS_BOTH;
    const int one = has_corners ? under(puzzle, x + dx, y, "ABC") : 0;
    const int other = has_corners ? under(puzzle, x, y + dy, "ABC") : 0;
    if (puzzle->movement.corners == PF_CORNERS_NEVER) {
        add_step(puzzle, from, cell, one | other, cost, found);
    } else if (one == 0 || other == 0) {
        add_step(puzzle, from, cell, 0, cost, found);
    } else {
        add_step(puzzle, from, cell, one, cost, found);
        add_step(puzzle, from, cell, other, cost, found);
    }
}

static steps steps_from(const small_puzzle *puzzle, state from) {
    steps found;
    found.count = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if ((dx || dy) && (puzzle->movement.moves == 8 || !dx || !dy))
                add_move(puzzle, from, dx, dy, &found);
    const char tile = puzzle->tiles[from.cell];
    for (int cell = 0; strchr("TU", tile) && cell < puzzle->width * puzzle->height; cell++)
        if (puzzle->tiles[cell] == tile && cell != from.cell)
            add_step(puzzle, from, cell, 0, 1, &found);
    return found;
}

static state first_state(const small_puzzle *puzzle, int cell) {
    return (state){cell, under_cell(puzzle, cell, "abc"), 0};
}

typedef struct {
    state at;
    double cost;
    bool is_stale, is_hopeful;
    steps next;
} record;

typedef struct {
    const small_puzzle *puzzle;
    uint16_t numbers[STATE_COUNT]; /* right only where the record agrees */
    record records[STATE_COUNT];
    int count;
} search;

static record *record_of(search *all, state at) {
    uint16_t *number = &all->numbers[(at.cell << MOST_KEYS | at.keys) << MOST_DOORS | at.doors];
    if (*number >= all->count || memcmp(&all->records[*number].at, &at, sizeof at) != 0) {
        *number = (uint16_t)all->count++;
        all->records[*number] = (record){at, INFINITY, .next = steps_from(all->puzzle, at)};
    }
    return &all->records[*number];
}

static bool lower_cost(search *all, state at, double cost) {
    record *known = record_of(all, at);
    if (cost > known->cost - 1e-9) return false;
    known->cost = cost;
    known->is_stale = true;
    return true;
}

static void find_costs(search *all) {
    for (bool changed = true; changed;) {
        changed = false;
        for (record *from = all->records; from < all->records + all->count; from++) {
            if (!from->is_stale) continue;
            from->is_stale = false;
            for (int i = 0; i < from->next.count; i++)
                changed |=
                    lower_cost(all, from->next.items[i].to, from->cost + from->next.items[i].cost);
        }
    }
}

static void find_hope(search *all) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int number = all->count - 1; number >= 0; number--) {
            record *from = &all->records[number];
            if (from->is_hopeful) continue;
            from->is_hopeful = under_cell(all->puzzle, from->at.cell, "E") != 0;
            for (int i = 0; i < from->next.count; i++)
                from->is_hopeful |= record_of(all, from->next.items[i].to)->is_hopeful;
            changed |= from->is_hopeful;
        }
    }
}

static bool leads_to_cell(const record *from, int cell) {
    for (int i = 0; i < from->next.count; i++)
        if (from->next.items[i].to.cell == cell) return true;
    return false;
}

static void note_dead_ends(search *all, const record *from, verdict *found) {
    for (int i = 0; from->is_hopeful && i < from->next.count; i++) {
        const record *to = record_of(all, from->next.items[i].to);
        if (to->is_hopeful) continue;
        if (to->at.doors == from->at.doors)
            found->trap = true;
        else
            *(leads_to_cell(to, from->at.cell) ? &found->soft_lock : &found->either) = true;
    }
}

static void note_reach(const small_puzzle *puzzle, const record *reached, verdict *found) {
    const int size = puzzle->movement.size, exits = under_cell(puzzle, reached->at.cell, "E");
    for (int key = 0; key < puzzle->key_count; key++)
        found->keys[key] |= reached->at.keys >> key & 1;
    for (int part = 0; part < size * size; part++)
        found->covered[reached->at.cell + part / size * puzzle->width + part % size] = true;
    for (int exit = 0; exit < puzzle->exit_count; exit++)
        if (exits >> exit & 1 && (found->costs[exit] < 0 || reached->cost < found->costs[exit]))
            found->costs[exit] = reached->cost;
}

verdict brute_force(const small_puzzle *puzzle, int spawn) {
    static search all;
    all.puzzle = puzzle;
    all.count = 0;
    for (int cell = 0; cell < puzzle->width * puzzle->height; cell++)
        if (puzzle->tiles[cell] == 'S' && (spawn < 0 || spawn == cell) &&
            body_fits_at_first(puzzle, cell))
            lower_cost(&all, first_state(puzzle, cell), 0);
    find_costs(&all);
    find_hope(&all);
    verdict found = {0};
    for (int exit = 0; exit < puzzle->exit_count; exit++) found.costs[exit] = -1;
    for (const record *reached = all.records; reached < all.records + all.count; reached++) {
        note_reach(puzzle, reached, &found);
        note_dead_ends(&all, reached, &found);
    }
    return found;
}

static int number_of(const small_puzzle *puzzle, pf_cell cell) {
    return cell.y * puzzle->width + cell.x;
}

/* A step may be open to several choices of corner, so this tries each. */
static double rest_of_walk(const small_puzzle *puzzle, state at, pf_cells rest, int exit) {
    if (rest.count == 0) return under_cell(puzzle, at.cell, "E") >> exit & 1 ? 0 : INFINITY;
    const steps next = steps_from(puzzle, at);
    double best = INFINITY;
    for (int i = 0; i < next.count; i++) {
        if (next.items[i].to.cell != number_of(puzzle, rest.items[0])) continue;
        const pf_cells after = {rest.items + 1, rest.count - 1};
        best = fmin(best, next.items[i].cost + rest_of_walk(puzzle, next.items[i].to, after, exit));
    }
    return best;
}

double walk_cost(const small_puzzle *puzzle, pf_cells walk, int exit) {
    if (walk.count == 0 || puzzle->tiles[number_of(puzzle, walk.items[0])] != 'S') return -1;
    const state start = first_state(puzzle, number_of(puzzle, walk.items[0]));
    const double cost =
        rest_of_walk(puzzle, start, (pf_cells){walk.items + 1, walk.count - 1}, exit);
    return isinf(cost) ? -1 : cost;
}
