/* Findings about small random levels seen from the side must agree with a search over every
 * (position, keys). It shares the core's jumps with the validator, and nothing else: it makes a
 * grid for each set of keys, where the validator follows arcs on one. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "check/batch.h"
#include "check/oracle.h"
#include "core/grid/steps.h"
#include "helpers/archive.h"
#include "helpers/test.h"

enum { PUZZLE_COUNT = 1500, KEY_SETS = 4, STATES = KEY_SETS * MOST_CELLS, GOAL_COUNT = 2 };

/* ---- Puzzles: one spawn, one exit E, perhaps a warp, and the keys a and b ---- */

static int area_of(const small_puzzle *puzzle) {
    return puzzle->width * puzzle->height;
}

static int find_tile(const small_puzzle *puzzle, char tile) {
    const char *found = memchr(puzzle->tiles, tile, (size_t)area_of(puzzle));
    return found ? (int)(found - puzzle->tiles) : -1;
}

static pf_cell cell_of(const small_puzzle *puzzle, int cell) {
    return (pf_cell){cell % puzzle->width, cell / puzzle->width};
}

static int number_of(const small_puzzle *puzzle, pf_cell cell) {
    return cell.y * puzzle->width + cell.x;
}

/* On air, so that it hides nothing that was put before. */
static int put(small_puzzle *puzzle, uint64_t *seed, char tile) {
    int cell = 0;
    do cell = random_below(seed, area_of(puzzle));
    while (puzzle->tiles[cell] != '.');
    puzzle->tiles[cell] = tile;
    return cell;
}

static small_puzzle random_side_puzzle(uint64_t *seed) {
    small_puzzle puzzle = {.width = MOST_SIDE, .height = 5 + random_below(seed, 3)};
    puzzle.movement = (pf_movement){.view = PF_SIDE_VIEW, .size = 1 + random_percent(seed, 8)};
    puzzle.movement.height = 1 + random_percent(seed, 15);
    puzzle.movement.jump = random_below(seed, 4);
    puzzle.movement.leap = random_below(seed, 4);
    puzzle.movement.has_max_fall = random_percent(seed, 20);
    puzzle.movement.max_fall = puzzle.movement.has_max_fall ? 1 + random_below(seed, 4) : 0;
    puzzle.movement.wrap = random_percent(seed, 10) ? PF_WRAP_X : PF_NO_WRAP;
    memset(puzzle.tiles, '.', sizeof puzzle.tiles);
    for (int x = 0; x < puzzle.width; x++)
        puzzle.tiles[area_of(&puzzle) - 1 - x] = random_percent(seed, 85) ? '#' : '.';
    for (int i = random_below(seed, 12); i > 0; i--)
        put(&puzzle, seed, "#######HH-=^"[random_below(seed, 12)]);
    if (random_percent(seed, 60)) {
        const int x = random_below(seed, puzzle.width), y = random_below(seed, puzzle.height - 1);
        const bool is_hatch = random_percent(seed, 30);
        for (int i = 0; i < (is_hatch ? puzzle.width : puzzle.height); i++)
            puzzle.tiles[is_hatch ? y * puzzle.width + i : i * puzzle.width + x] =
                i == (is_hatch ? x : y) ? 'A' : '#';
        put(&puzzle, seed, 'a');
    }
    for (const char *more = random_percent(seed, 25)   ? "bB"
                            : random_percent(seed, 15) ? "TT"
                                                       : "";
         *more; more++)
        put(&puzzle, seed, *more);
    put(&puzzle, seed, 'S');
    put(&puzzle, seed, 'E');
    /* A hop with no jump can touch a warp that it cannot land on, which the search would miss. */
    if (puzzle.movement.size + puzzle.movement.height == 2 && puzzle.movement.jump > 0 &&
        random_percent(seed, 30)) {
        const pf_cell warp = cell_of(&puzzle, put(&puzzle, seed, '.'));
        puzzle.warps[puzzle.warp_count++] = (small_warp){warp.x, warp.y, 1, 1, 0, 0};
    }
    puzzle.exit_count = 1 + puzzle.warp_count;
    return puzzle;
}

static void write_side_config(pf_text *text, const small_puzzle *puzzle) {
    const pf_movement movement = puzzle->movement;
    pf_text_format(text,
                   "[tiles]\nsolid = %d\nspawn = %d\nexit = %d\nladder = %d\nrope = %d\n"
                   "platform = %d\nhazard = %d\nportal = %d\nkey.a = %d\nkey.b = %d\ndoor.a = %d\n"
                   "door.b = %d\n%s",
                   '#', 'S', 'E', 'H', '-', '=', '^', 'T', 'a', 'b', 'A', 'B',
                   puzzle->warp_count ? "exit = object \"prop.to={level} {x} {y}\"\n" : "");
    pf_text_format(text, "[movement]\nview = side\njump = %d\nleap = %d\nsize = %d\nheight = %d\n",
                   movement.jump, movement.leap, movement.size, movement.height);
    if (movement.has_max_fall) pf_text_format(text, "max_fall = %d\n", movement.max_fall);
    if (movement.wrap) pf_text_add_string(text, "wrap = x\n");
}

/* ---- The search ---- */

typedef struct {
    const small_puzzle *puzzle;
    bool is_generous;           /* a jump may pass a key and leave it, or two if it can pass each */
    double costs[STATES];       /* of a state: keys * MOST_CELLS + cell */
    bool leads[STATES][STATES]; /* by one step */
    bool finishes[STATES];
    double goal_costs[GOAL_COUNT]; /* the exit's and the warp's */
    int keys_found;
} side_search;

static int goal_cell(const small_puzzle *puzzle, int goal) {
    if (goal == 0) return find_tile(puzzle, 'E');
    return puzzle->warp_count ? puzzle->warps[0].y * puzzle->width + puzzle->warps[0].x : -1;
}

static pf_terrain terrain_of(const small_puzzle *puzzle, int cell, int held, int allowed) {
    const char tile = puzzle->tiles[cell];
    const bool has_floor_above =
        cell >= puzzle->width && !strchr("#^", puzzle->tiles[cell - puzzle->width]);
    if (tile == '#' || (strchr("AB", tile) && !(held >> (tile - 'A') & 1))) return (pf_terrain){0};
    if (tile == '^' || (strchr("ab", tile) && !((held | allowed) >> (tile - 'a') & 1)))
        return (pf_terrain){0, PF_HAZARD};
    if (tile == '=' || (strchr("AB", tile) && has_floor_above)) return (pf_terrain){1, PF_PLATFORM};
    return (pf_terrain){1, tile == 'H' ? PF_LADDER : tile == '-' ? PF_ROPE : 0};
}

/* Keys that are neither held nor allowed are kept out of, and so is the warp unless it is open. */
static pf_grid *grid_for(const small_puzzle *puzzle, int held, int allowed, bool opens_warp) {
    pf_terrain terrain[MOST_CELLS];
    for (int cell = 0; cell < area_of(puzzle); cell++)
        terrain[cell] = terrain_of(puzzle, cell, held, allowed);
    if (puzzle->warp_count && !opens_warp && terrain[goal_cell(puzzle, 1)].cost)
        terrain[goal_cell(puzzle, 1)] = (pf_terrain){0, PF_HAZARD};
    pf_grid *grid = NULL;
    assert_ok(
        pf_grid_create(NULL, puzzle->width, puzzle->height, terrain, &puzzle->movement, &grid));
    for (int one = 0; one < area_of(puzzle); one++)
        for (int other = 0; other < area_of(puzzle) && puzzle->tiles[one] == 'T'; other++)
            if (one != other && puzzle->tiles[other] == 'T')
                assert_ok(pf_grid_link(grid, cell_of(puzzle, one), cell_of(puzzle, other), 1));
    assert_ok(pf_grid_find_jumps(grid));
    return grid;
}

/* The cost to each position, or 0. */
typedef struct {
    const small_puzzle *puzzle;
    double costs[MOST_CELLS];
} step_costs;

static void note_arc(void *context, const pf_arc *arc) {
    step_costs *steps = context;
    double *cost = &steps->costs[number_of(steps->puzzle, arc->to)];
    if (!*cost || arc->cost < *cost) *cost = arc->cost;
}

/* With `touched` at a cell, only the steps that bring the body on to it. */
static step_costs steps_from(const small_puzzle *puzzle, const pf_grid *grid, pf_cell from,
                             int touched, bool must_land) {
    step_costs steps = {.puzzle = puzzle};
    if (!pf_walkable(grid, from)) return steps;
    pf_cell in_air[MOST_CELLS];
    size_t count = 0;
    for (int cell = 0; touched >= 0 && cell < area_of(puzzle); cell++) {
        const pf_cell at = cell_of(puzzle, cell);
        if (pf_grid_body_covers(grid, at, cell_of(puzzle, touched)) && pf_walkable(grid, at) &&
            (must_land || !pf_can_stand(grid, at)))
            in_air[count++] = at;
    }
    if (count > 0)
        assert_ok(
            pf_each_jump_from(grid, from, (pf_cells){in_air, count}, must_land, note_arc, &steps));
    step_costs all = {.puzzle = puzzle};
    assert_ok(pf_each_jump(grid, from, note_arc, &all));
    for (pf_step_iterator step = {.from = from}; pf_next_step(grid, &step);)
        note_arc(&all, &(pf_arc){.to = step.to, .cost = step.cost});
    for (int cell = 0; cell < area_of(puzzle); cell++)
        if (all.costs[cell] && (touched < 0 || pf_grid_body_covers(grid, cell_of(puzzle, cell),
                                                                   cell_of(puzzle, touched))))
            note_arc(&steps, &(pf_arc){.to = cell_of(puzzle, cell), .cost = all.costs[cell]});
    return steps;
}

/* The steps that pick up exactly the keys `more`. */
static step_costs steps_with_keys(const side_search *search, int state, int more) {
    const small_puzzle *puzzle = search->puzzle;
    const pf_cell from = cell_of(puzzle, state % MOST_CELLS);
    pf_grid *grid = grid_for(puzzle, state / MOST_CELLS, search->is_generous ? 3 : more, false);
    step_costs steps =
        steps_from(puzzle, grid, from, more ? find_tile(puzzle, more & 1 ? 'a' : 'b') : -1, true);
    if (more == 3) {
        const step_costs other = steps_from(puzzle, grid, from, find_tile(puzzle, 'b'), true);
        const step_costs only[] = {steps_with_keys(search, state, 1),
                                   steps_with_keys(search, state, 2)};
        for (int cell = 0; cell < MOST_CELLS; cell++)
            if (!other.costs[cell] ||
                (!search->is_generous && (only[0].costs[cell] || only[1].costs[cell])))
                steps.costs[cell] = 0;
    }
    pf_grid_destroy(grid);
    return steps;
}

static void reach_goals(side_search *search, int state) {
    const small_puzzle *puzzle = search->puzzle;
    const pf_cell from = cell_of(puzzle, state % MOST_CELLS);
    for (int goal = 0; goal < puzzle->exit_count; goal++) {
        pf_grid *grid = grid_for(puzzle, state / MOST_CELLS, 3, goal == 1);
        const step_costs steps = steps_from(puzzle, grid, from, goal_cell(puzzle, goal), false);
        double least = pf_grid_body_covers(grid, from, cell_of(puzzle, goal_cell(puzzle, goal)))
                           ? 0
                           : INFINITY;
        for (int cell = 0; cell < MOST_CELLS; cell++)
            if (steps.costs[cell]) least = fmin(least, steps.costs[cell]);
        search->finishes[state] |= least < INFINITY;
        search->goal_costs[goal] = fmin(search->goal_costs[goal], search->costs[state] + least);
        pf_grid_destroy(grid);
    }
}

static void expand(side_search *search, int state) {
    const int held = state / MOST_CELLS;
    const int lying = (find_tile(search->puzzle, 'a') >= 0) | (find_tile(search->puzzle, 'b') >= 0)
                                                                  << 1;
    search->keys_found |= held;
    reach_goals(search, state);
    for (int more = 0; more < KEY_SETS; more++) {
        if (more & (held | ~lying)) continue;
        const step_costs steps = steps_with_keys(search, state, more);
        for (int cell = 0; cell < MOST_CELLS; cell++) {
            const int next = (held | more) * MOST_CELLS + cell;
            if (!steps.costs[cell]) continue;
            search->leads[state][next] = true;
            search->costs[next] =
                fmin(search->costs[next], search->costs[state] + steps.costs[cell]);
        }
    }
}

/* Dijkstra's algorithm. False if the spawn has no room. */
static bool search_puzzle(side_search *search, const small_puzzle *puzzle, bool is_generous) {
    *search = (side_search){puzzle, is_generous, .goal_costs = {INFINITY, INFINITY}};
    for (int state = 0; state < STATES; state++) search->costs[state] = INFINITY;
    const pf_cell spawn = cell_of(puzzle, find_tile(puzzle, 'S'));
    pf_grid *grid = grid_for(puzzle, 0, 3, true);
    int held = 0;
    for (int key = 0; key < 2; key++) {
        const int cell = find_tile(puzzle, (char)('a' + key));
        held |= (cell >= 0 && pf_grid_body_covers(grid, spawn, cell_of(puzzle, cell))) << key;
    }
    const bool fits = pf_walkable(grid, spawn);
    pf_grid_destroy(grid);
    if (fits) search->costs[held * MOST_CELLS + number_of(puzzle, spawn)] = 0;
    for (bool is_done[STATES] = {false};;) {
        int best = -1;
        for (int state = 0; state < STATES; state++)
            if (!is_done[state] &&
                search->costs[state] < (best < 0 ? INFINITY : search->costs[best]))
                best = state;
        if (best < 0) return fits;
        is_done[best] = true;
        expand(search, best);
    }
}

static bool has_trap(side_search *search) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int from = 0; from < STATES; from++)
            for (int to = 0; to < STATES && !search->finishes[from]; to++)
                changed |= search->finishes[from] = search->leads[from][to] && search->finishes[to];
    }
    for (int from = 0; from < STATES; from++)
        for (int to = 0; to < STATES && search->finishes[from]; to++)
            if (search->leads[from][to] && !search->finishes[to]) return true;
    return false;
}

/* ---- Comparing ---- */

typedef struct {
    small_puzzle puzzle;
    pf_text config;
    const pf_report *report;
    side_search least, most;
} puzzle_case;

typedef struct {
    int reached, through_doors, traps, blocks, openings, causes;
} coverage_counts;

static void fail_case(const puzzle_case *run, const char *condition) {
    pf_text text = {0};
    write_as_text(&text, &run->puzzle);
    for (size_t i = 0; i < run->report->finding_count; i++)
        pf_text_format(&text, "%s\n", run->report->findings[i].message);
    fail_msg("%s is false of\n%swarp at %d\n%s", condition, text.bytes, goal_cell(&run->puzzle, 1),
             strstr(run->config.bytes, "[movement]"));
}

#define expect(run, condition) ((condition) ? (void)0 : fail_case(run, #condition))

/* At any cell if `cell` is negative. */
static const pf_finding *find(const puzzle_case *run, const char *rule, int cell) {
    const pf_finding *findings = run->report->findings;
    for (size_t i = 0; i < run->report->finding_count; i++)
        if (strcmp(findings[i].rule, rule) == 0 &&
            (cell < 0 || number_of(&run->puzzle, findings[i].cell) == cell))
            return &findings[i];
    return NULL;
}

static void check_fix(const puzzle_case *run, int goal, const pf_finding *finding) {
    small_puzzle fixed = run->puzzle;
    for (size_t i = 0; i < finding->fix.count; i++)
        fixed.tiles[number_of(&fixed, finding->fix.items[i])] = '.';
    for (size_t i = 0; i < finding->blocks.count; i++)
        fixed.tiles[number_of(&fixed, finding->blocks.items[i])] = '#';
    static side_search after;
    search_puzzle(&after, &fixed, true);
    for (int each = 0; each < GOAL_COUNT; each++)
        if (each == goal || run->least.goal_costs[each] < INFINITY)
            expect(run, after.goal_costs[each] < INFINITY);
}

static void check_walk(const puzzle_case *run, const pf_level_detail *detail, pf_cells walk,
                       int goal) {
    const small_puzzle *puzzle = &run->puzzle;
    expect(run, walk.count > 0 && puzzle->tiles[number_of(puzzle, walk.items[0])] == 'S');
    expect(run, pf_grid_body_covers(detail->grid, walk.items[walk.count - 1],
                                    cell_of(puzzle, goal_cell(puzzle, goal))));
    for (size_t i = 1; i < walk.count; i++) {
        const pf_cell from = walk.items[i - 1];
        const pf_cell to = pf_grid_nearest_copy(detail->grid, from, walk.items[i]);
        const char tile = puzzle->tiles[number_of(puzzle, walk.items[i])];
        expect(run, !strchr("#^", tile) &&
                        (tile == 'T' || abs(to.x - from.x) + abs(to.y - from.y) == 1));
    }
}

static void check_exits(const puzzle_case *run, pf_batch *batch, coverage_counts *seen) {
    pf_level_detail *detail = NULL;
    assert_ok(pf_batch_detail(batch, 0, &detail, NULL));
    for (size_t i = 0; i < run->report->exit_count; i++) {
        const pf_exit_report *exit = &run->report->exits[i];
        const int goal = *exit->name != '\0';
        const double cost = exit->reachable ? exit->cost : INFINITY;
        expect(run, cost >= run->most.goal_costs[goal] && cost <= run->least.goal_costs[goal]);
        const pf_finding *finding = find(run, "exit-unreachable", goal_cell(&run->puzzle, goal));
        expect(run, exit->reachable == !finding);
        if (exit->reachable) check_walk(run, detail, detail->walks[i], goal);
        seen->reached += exit->reachable;
        for (size_t step = 0; step < detail->walks[i].count; step++)
            seen->through_doors +=
                run->puzzle.tiles[number_of(&run->puzzle, detail->walks[i].items[step])] == 'A';
        if (!finding) continue;
        if (finding->fix.count + finding->blocks.count > 0) check_fix(run, goal, finding);
        seen->blocks += finding->blocks.count > 0;
        seen->openings += finding->fix.count > 0;
        seen->causes += strstr(finding->message, "out of reach") != NULL;
    }
    pf_level_detail_destroy(detail);
}

static void check_keys_and_traps(puzzle_case *run, coverage_counts *seen) {
    for (int key = 0; key < 2; key++) {
        const int cell = find_tile(&run->puzzle, (char)('a' + key));
        const bool is_found = cell < 0 || !find(run, "key-unreachable", cell);
        expect(run, is_found || !(run->least.keys_found >> key & 1));
        /* A key also counts if it is passed on the last jump to an exit. */
        const bool finishes = fmin(run->most.goal_costs[0], run->most.goal_costs[1]) < INFINITY;
        expect(run, cell < 0 || !is_found || finishes || run->most.keys_found >> key & 1);
    }
    const bool is_trap = has_trap(&run->least);
    if (is_trap == has_trap(&run->most)) expect(run, is_trap == (find(run, "trap", -1) != NULL));
    seen->traps += is_trap;
}

static void check_puzzle(puzzle_case *run, coverage_counts *seen) {
    pf_text text = {0};
    write_side_config(&run->config, &run->puzzle);
    write_as_map(&text, &run->puzzle, NULL);
    pf_batch_options options = {
        .load.format = PF_FORMAT_TMX,
        .files = &(pf_files){.read = read_archived, .context = &(archived_file){0}}};
    assert_ok(pf_config_parse(NULL, "config.ini", run->config.bytes, run->config.size,
                              &options.load.config, NULL));
    const pf_batch_file file = {.path = "puzzle", .bytes = text.bytes, .size = text.size};
    pf_batch *batch = NULL;
    assert_ok(pf_batch_check(NULL, &file, 1, &options, &batch));
    run->report = pf_batch_report(batch, 0);
    expect(run, run->report->exit_count == (size_t)run->puzzle.exit_count);
    const bool has_spawn = search_puzzle(&run->least, &run->puzzle, false);
    search_puzzle(&run->most, &run->puzzle, true);
    expect(run, has_spawn == !find(run, "spawn-blocked", -1) && !find(run, "undecided", -1));
    if (has_spawn) {
        check_exits(run, batch, seen);
        check_keys_and_traps(run, seen);
    }
    pf_batch_destroy(batch);
    pf_config_release(options.load.config);
    pf_text_free(&text);
    pf_text_free(&run->config);
}

static void findings_equal_those_of_brute_force(void **state) {
    (void)state;
    static puzzle_case run;
    uint64_t seed = 15;
    coverage_counts seen = {0};
    for (int i = 0; i < PUZZLE_COUNT; i++) {
        run = (puzzle_case){.puzzle = random_side_puzzle(&seed)};
        check_puzzle(&run, &seen);
    }
    assert_true(seen.reached > 500 && seen.through_doors > 10 && seen.traps > 40);
    assert_true(seen.blocks > 200 && seen.openings > 100 && seen.causes > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(findings_equal_those_of_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
