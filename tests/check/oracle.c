/* The brute-force search, by Bellman-Ford over every state. */
#include "check/oracle.h"

#include <math.h>
#include <string.h>

enum { STATE_COUNT = MOST_CELLS << (MOST_KEYS + MOST_DOORS + 1), MOST_STEPS = 24, BLOCKED = -1 };

typedef struct {
    int cell, keys, doors; /* the last two are sets */
    int has_left;          /* by a warp */
} player_state;

typedef struct {
    player_state to;
    double cost;
} oracle_step;

typedef struct {
    oracle_step items[MOST_STEPS];
    int count;
} step_list;

int cell_at(const small_puzzle *puzzle, int x, int y) {
    if (puzzle->movement.wrap & PF_WRAP_X) x = (x + puzzle->width) % puzzle->width;
    if (puzzle->movement.wrap & PF_WRAP_Y) y = (y + puzzle->height) % puzzle->height;
    return x < 0 || y < 0 || x >= puzzle->width || y >= puzzle->height ? -1 : y * puzzle->width + x;
}

static char tile_at(const small_puzzle *puzzle, int x, int y) {
    const int cell = cell_at(puzzle, x, y);
    if (cell < 0) return '#';
    return (char)(puzzle->opened[cell] ? '.' : puzzle->tiles[cell]);
}

static bool fences_off(const small_puzzle *puzzle, int cell, int other) {
    const char tile = puzzle->tiles[cell];
    return (tile == ']' || tile == '_') && other != cell &&
           other == cell_at(puzzle, cell % puzzle->width + (tile == ']'),
                            cell / puzzle->width + (tile == '_'));
}

static bool has_fence(const small_puzzle *puzzle, int x, int y, int dx, int dy) {
    const int one = cell_at(puzzle, x, y), other = cell_at(puzzle, x + dx, y + dy);
    return one >= 0 && other >= 0 &&
           (fences_off(puzzle, one, other) || fences_off(puzzle, other, one));
}

/* Whether a move crosses a fence, or touches the end of one. */
static bool meets_fence(const small_puzzle *puzzle, int left, int top, int dx, int dy) {
    for (int y = top; y < top + puzzle->movement.size; y++)
        for (int x = left; x < left + puzzle->movement.size; x++)
            if (has_fence(puzzle, x, y, dx, 0) || has_fence(puzzle, x, y, 0, dy) ||
                has_fence(puzzle, x, y + dy, dx, 0) || has_fence(puzzle, x + dx, y, 0, dy))
                return true;
    return false;
}

/* The set of groups under a body whose tiles are among `tiles`, or BLOCKED. */
static int under(const small_puzzle *puzzle, int left, int top, const char *tiles) {
    int groups = 0;
    for (int y = top; y < top + puzzle->movement.size; y++) {
        for (int x = left; x < left + puzzle->movement.size; x++) {
            if (tile_at(puzzle, x, y) == '#' || (x > left && has_fence(puzzle, x, y, -1, 0)) ||
                (y > top && has_fence(puzzle, x, y, 0, -1)))
                return BLOCKED;
            if (strchr(tiles, tile_at(puzzle, x, y)))
                groups |= 1 << puzzle->group[cell_at(puzzle, x, y)];
        }
    }
    return groups;
}

static int under_cell(const small_puzzle *puzzle, int cell, const char *tiles) {
    return under(puzzle, cell % puzzle->width, cell / puzzle->width, tiles);
}

static int part_of(const small_puzzle *puzzle, int cell, int part) {
    const int size = puzzle->movement.size;
    return cell_at(puzzle, cell % puzzle->width + part % size, cell / puzzle->width + part / size);
}

/* The set of exits that are warps and lie under the body. */
static int warps_under(const small_puzzle *puzzle, int cell) {
    int exits = 0;
    for (int part = 0; part < puzzle->movement.size * puzzle->movement.size; part++) {
        const int covered = part_of(puzzle, cell, part), x = covered % puzzle->width,
                  y = covered / puzzle->width;
        for (int i = 0; covered >= 0 && i < puzzle->warp_count; i++) {
            const small_warp *warp = &puzzle->warps[i];
            if (x >= warp->x && x < warp->x + warp->width && y >= warp->y &&
                y < warp->y + warp->height)
                exits |= 1 << (puzzle->exit_count - puzzle->warp_count + i);
        }
    }
    return exits;
}

static int exits_reached(const small_puzzle *puzzle, player_state at) {
    const bool uses_warps = at.has_left || puzzle->warps_optional;
    return under_cell(puzzle, at.cell, "E") | (uses_warps ? warps_under(puzzle, at.cell) : 0);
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
        if (puzzle->carried >> colour & 1) continue;
        if (count_of(puzzle, keys, "abc"[colour]) < (puzzle->spent ? needed : needed > 0))
            return false;
    }
    return true;
}

bool body_fits_at_first(const small_puzzle *puzzle, int cell) {
    const int doors = under_cell(puzzle, cell, "ABC");
    return doors != BLOCKED && can_open(puzzle, 0, doors);
}

static void add_step(const small_puzzle *puzzle, player_state from, int cell, int corner_doors,
                     double cost, step_list *found) {
    const int doors = under_cell(puzzle, cell, "ABC");
    if (doors == BLOCKED || corner_doors == BLOCKED) return;
    const int opened = from.doors | doors | corner_doors;
    if (opened != from.doors && !can_open(puzzle, from.keys, opened)) return;
    const bool enters_warp = warps_under(puzzle, cell) & ~warps_under(puzzle, from.cell);
    const player_state to = {cell, from.keys | under_cell(puzzle, cell, "abc"),
                             puzzle->spent ? opened : 0, enters_warp && !puzzle->warps_optional};
    found->items[found->count++] = (oracle_step){to, cost};
}

static void add_move(const small_puzzle *puzzle, player_state from, int dx, int dy,
                     step_list *found) {
    const int x = from.cell % puzzle->width, y = from.cell / puzzle->width;
    const int cell = cell_at(puzzle, x + dx, y + dy);
    if (cell == from.cell || tile_at(puzzle, x + dx, y + dy) == '#' ||
        meets_fence(puzzle, x, y, dx, dy) || !arrows_allow(puzzle, x, y, dx, dy) ||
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

static step_list steps_from(const small_puzzle *puzzle, player_state from) {
    step_list found;
    found.count = 0;
    if (from.has_left) return found;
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

static player_state first_state(const small_puzzle *puzzle, int cell) {
    return (player_state){cell, under_cell(puzzle, cell, "abc"), 0, false};
}

typedef struct {
    player_state at;
    double cost;
    bool is_stale, can_finish;
    step_list next;
} state_record;

typedef struct {
    const small_puzzle *puzzle;
    int numbers[STATE_COUNT]; /* right only where the state_record agrees */
    state_record records[STATE_COUNT];
    int count;
} oracle_search;

static state_record *record_of(oracle_search *all, player_state at) {
    int *number = &all->numbers[((at.cell << MOST_KEYS | at.keys) << MOST_DOORS | at.doors) << 1 |
                                at.has_left];
    if (*number >= all->count || memcmp(&all->records[*number].at, &at, sizeof at) != 0) {
        *number = all->count++;
        all->records[*number] = (state_record){at, INFINITY, .next = steps_from(all->puzzle, at)};
    }
    return &all->records[*number];
}

static bool lower_cost(oracle_search *all, player_state at, double cost) {
    state_record *known = record_of(all, at);
    if (cost > known->cost - 1e-9) return false;
    known->cost = cost;
    known->is_stale = true;
    return true;
}

static void find_costs(oracle_search *all) {
    for (bool changed = true; changed;) {
        changed = false;
        for (state_record *from = all->records; from < all->records + all->count; from++) {
            if (!from->is_stale) continue;
            from->is_stale = false;
            for (int i = 0; i < from->next.count; i++)
                changed |=
                    lower_cost(all, from->next.items[i].to, from->cost + from->next.items[i].cost);
        }
    }
}

static void find_finishable(oracle_search *all) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int number = all->count - 1; number >= 0; number--) {
            state_record *from = &all->records[number];
            if (from->can_finish) continue;
            from->can_finish = exits_reached(all->puzzle, from->at) != 0;
            for (int i = 0; i < from->next.count; i++)
                from->can_finish |= record_of(all, from->next.items[i].to)->can_finish;
            changed |= from->can_finish;
        }
    }
}

static bool leads_to_cell(const state_record *from, int cell) {
    for (int i = 0; i < from->next.count; i++)
        if (from->next.items[i].to.cell == cell) return true;
    return false;
}

static void note_dead_ends(oracle_search *all, const state_record *from, oracle_answer *found) {
    for (int i = 0; from->can_finish && i < from->next.count; i++) {
        const state_record *to = record_of(all, from->next.items[i].to);
        if (to->can_finish) continue;
        if (to->at.doors == from->at.doors)
            found->trap = true;
        else
            *(leads_to_cell(to, from->at.cell) ? &found->soft_lock : &found->either) = true;
    }
}

static void note_reach(const small_puzzle *puzzle, const state_record *reached,
                       oracle_answer *found) {
    const int size = puzzle->movement.size, exits = exits_reached(puzzle, reached->at);
    int colours = puzzle->carried;
    for (int colour = 0; colour < 3; colour++)
        if (count_of(puzzle, reached->at.keys, "abc"[colour])) colours |= 1 << colour;
    for (int exit = 0; exit < puzzle->exit_count; exit++)
        if (exits >> exit & 1) found->colours[exit] |= (uint8_t)(1 << colours);
    for (int key = 0; key < puzzle->key_count; key++)
        found->keys[key] |= reached->at.keys >> key & 1;
    for (int part = 0; part < size * size; part++)
        found->covered[part_of(puzzle, reached->at.cell, part)] = true;
    for (int exit = 0; exit < puzzle->exit_count; exit++)
        if (exits >> exit & 1 && (found->costs[exit] < 0 || reached->cost < found->costs[exit]))
            found->costs[exit] = reached->cost;
}

oracle_answer brute_force(const small_puzzle *puzzle, int start) {
    static oracle_search all;
    all.puzzle = puzzle;
    all.count = 0;
    for (int cell = 0; cell < puzzle->width * puzzle->height; cell++)
        if ((start < 0 ? puzzle->tiles[cell] == 'S' : start == cell) &&
            body_fits_at_first(puzzle, cell))
            lower_cost(&all, first_state(puzzle, cell), 0);
    find_costs(&all);
    find_finishable(&all);
    oracle_answer found = {0};
    for (int exit = 0; exit < puzzle->exit_count; exit++) found.costs[exit] = -1;
    for (const state_record *reached = all.records; reached < all.records + all.count; reached++) {
        note_reach(puzzle, reached, &found);
        note_dead_ends(&all, reached, &found);
    }
    return found;
}

static int number_of(const small_puzzle *puzzle, pf_cell cell) {
    return cell.y * puzzle->width + cell.x;
}

/* A step may be open to several choices of corner, so this tries each. */
static double rest_of_walk(const small_puzzle *puzzle, player_state at, pf_cells rest, int exit) {
    if (rest.count == 0) return exits_reached(puzzle, at) >> exit & 1 ? 0 : INFINITY;
    const step_list next = steps_from(puzzle, at);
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
    const player_state start = first_state(puzzle, number_of(puzzle, walk.items[0]));
    const double cost =
        rest_of_walk(puzzle, start, (pf_cells){walk.items + 1, walk.count - 1}, exit);
    return isinf(cost) ? -1 : cost;
}
