#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/batch.h"
#include "check/brute_force.h"
#include "helpers/test.h"

enum { PUZZLE_COUNT = 8000 };

typedef struct {
    small_puzzle puzzle;
    char text[MOST_CELLS + MOST_SIDE + 1], settings[128];
    verdict truth;
    const pf_report *report;
} trial;

/* How many puzzles showed each thing, so that the test cannot go hollow. */
typedef struct {
    int traps, soft_locks, fixes, partial_exits, stranded_spawns;
} tally;

#define expect(run, condition)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("%s is false of\n%s%s", #condition, (run)->text, (run)->settings);            \
    } while (0)

static int number_of(const trial *run, pf_cell cell) {
    return cell.y * run->puzzle.width + cell.x;
}

/* At any cell if `cell` is negative. */
static const pf_finding *find(const trial *run, const char *rule, int cell) {
    for (size_t i = 0; i < run->report->finding_count; i++) {
        const pf_finding *finding = &run->report->findings[i];
        if (strcmp(finding->rule, rule) == 0 && (cell < 0 || number_of(run, finding->cell) == cell))
            return finding;
    }
    return NULL;
}

static bool has(const trial *run, const char *rule, int cell) {
    return find(run, rule, cell) != NULL;
}

static bool reaches_any(const small_puzzle *puzzle, const verdict *found) {
    for (int exit = 0; exit < puzzle->exit_count; exit++)
        if (found->costs[exit] >= 0) return true;
    return false;
}

/* A repair must work from the spawns that were usable before it. */
static small_puzzle without_blocked_spawns(small_puzzle puzzle) {
    for (int cell = 0; cell < puzzle.width * puzzle.height; cell++)
        if (puzzle.tiles[cell] == 'S' && !body_fits_at_first(&puzzle, cell))
            puzzle.tiles[cell] = '.';
    return puzzle;
}

static bool reaches(const small_puzzle *puzzle, int exit) {
    return brute_force(puzzle, -1).costs[exit] >= 0;
}

static bool some_walls_would_do(small_puzzle *puzzle, int exit, int first, size_t count) {
    if (count == 0) return reaches(puzzle, exit);
    for (int cell = first; cell < puzzle->width * puzzle->height; cell++) {
        if (puzzle->tiles[cell] != '#') continue;
        puzzle->opened[cell] = true;
        const bool would_do = some_walls_would_do(puzzle, exit, cell + 1, count - 1);
        puzzle->opened[cell] = false;
        if (would_do) return true;
    }
    return false;
}

static void check_fix(const trial *run, int exit, pf_cells fix) {
    small_puzzle puzzle = without_blocked_spawns(run->puzzle);
    if (fix.count == 0) {
        for (int cell = 0; cell < puzzle.width * puzzle.height; cell++)
            puzzle.opened[cell] = strchr("#ABC", puzzle.tiles[cell]) != NULL;
        expect(run, !reaches(&puzzle, exit));
        return;
    }
    if (puzzle.door_count == 0 && puzzle.movement.size == 1)
        expect(run, !some_walls_would_do(&puzzle, exit, 0, fix.count - 1));
    for (size_t i = 0; i < fix.count; i++) puzzle.opened[number_of(run, fix.items[i])] = true;
    expect(run, reaches(&puzzle, exit));
    for (size_t i = 0; i < fix.count; i++) {
        puzzle.opened[number_of(run, fix.items[i])] = false;
        expect(run, !reaches(&puzzle, exit));
        puzzle.opened[number_of(run, fix.items[i])] = true;
    }
}

static void check_exits(const trial *run, bool has_spawn, tally *seen) {
    expect(run, run->report->exit_count == (size_t)run->puzzle.exit_count);
    for (int exit = 0; exit < run->puzzle.exit_count; exit++) {
        const pf_exit_report *said = &run->report->exits[exit];
        const pf_finding *finding = find(run, "exit-unreachable", number_of(run, said->cell));
        expect(run, fabs(said->cost - run->truth.costs[exit]) < 1e-4);
        expect(run, said->reachable == (run->truth.costs[exit] >= 0));
        expect(run, (finding != NULL) == (has_spawn && !said->reachable));
        if (finding) check_fix(run, exit, finding->fix);
        seen->fixes += finding && finding->fix.count > 0;
    }
}

/* Says whether any spawn is usable. */
static bool check_spawns(const trial *run) {
    const small_puzzle *puzzle = &run->puzzle;
    bool has_spawn = false, is_partial[MOST_CELLS] = {false};
    for (int cell = 0; cell < puzzle->width * puzzle->height; cell++) {
        if (puzzle->tiles[cell] != 'S') continue;
        const verdict alone = brute_force(puzzle, cell);
        const bool fits = body_fits_at_first(puzzle, cell), gets_out = reaches_any(puzzle, &alone);
        has_spawn |= fits;
        expect(run, has(run, "spawn-blocked", cell) == !fits);
        expect(run, has(run, "spawn-stranded", cell) ==
                        (fits && !gets_out && reaches_any(puzzle, &run->truth)));
        for (int exit = 0; exit < puzzle->exit_count; exit++)
            is_partial[exit] |= gets_out && alone.costs[exit] < 0 && run->truth.costs[exit] >= 0;
    }
    for (size_t exit = 0; exit < run->report->exit_count; exit++)
        expect(run, has(run, "exit-partial", number_of(run, run->report->exits[exit].cell)) ==
                        is_partial[exit]);
    return has_spawn;
}

static void check_keys_and_dead_ends(const trial *run, bool has_spawn) {
    const small_puzzle *puzzle = &run->puzzle;
    const verdict *truth = &run->truth;
    for (int cell = 0; cell < puzzle->width * puzzle->height; cell++)
        if (strchr("abc", puzzle->tiles[cell]))
            expect(run, has(run, "key-unreachable", cell) ==
                            (has_spawn && !truth->keys[puzzle->group[cell]]));
    const bool trap = has(run, "trap", -1), soft_lock = has(run, "soft-lock", -1);
    expect(run, trap == truth->trap || (trap && truth->either));
    expect(run, soft_lock == truth->soft_lock || (soft_lock && truth->either));
    expect(run, trap || soft_lock || !truth->either);
    expect(run, !has(run, "undecided", -1));
}

static void check_survey(const trial *run, pf_batch *batch) {
    pf_level_detail *survey = NULL;
    assert_ok(pf_batch_detail(batch, 0, &survey, NULL));
    for (int cell = 0; cell < run->puzzle.width * run->puzzle.height; cell++) {
        expect(run, (survey->ground[cell] == PF_GROUND_REACHED) == run->truth.covered[cell]);
        expect(run, (survey->ground[cell] == PF_GROUND_SOLID) == (run->puzzle.tiles[cell] == '#'));
    }
    for (int exit = 0; exit < run->puzzle.exit_count; exit++)
        expect(run, fabs(walk_cost(&run->puzzle, survey->walks[exit], exit) -
                         run->truth.costs[exit]) < 1e-4);
    pf_level_detail_destroy(survey);
}

static pf_config *write_out(trial *run) {
    static const char TILES[] =
        "[tiles]\nwalkable = . ~\ncost.3 = ~\nportal.t = T\nportal.u = U\n"
        "key.a = a\nkey.b = b\nkey.c = c\ndoor.a = A\ndoor.b = B\ndoor.c = C\n"
        "oneway.east = >\noneway.west = <\noneway.north = ^\noneway.south = v\n";
    const small_puzzle *puzzle = &run->puzzle;
    const char *const corners[] = {"never", "one", "both"};
    for (int y = 0; y < puzzle->height; y++)
        snprintf(run->text + y * (puzzle->width + 1), (size_t)puzzle->width + 2, "%.*s\n",
                 puzzle->width, puzzle->tiles + y * puzzle->width);
    snprintf(run->settings, sizeof run->settings,
             "[movement]\nmoves = %d\ncorners = %s\nsize = %d\n[check]\nkeys = %s\n",
             puzzle->movement.moves, corners[puzzle->movement.corners], puzzle->movement.size,
             puzzle->spent ? "spent" : "kept");
    char text[sizeof TILES + sizeof run->settings];
    snprintf(text, sizeof text, "%s%s", TILES, run->settings);
    pf_config *config = NULL;
    assert_ok(pf_config_parse(NULL, "config.ini", text, strlen(text), &config, NULL));
    return config;
}

static void check_puzzle(trial *run, tally *seen) {
    const pf_batch_options options = {
        .load = {.config = write_out(run), .format = PF_FORMAT_CHARACTERS}};
    const pf_batch_file file = {
        .path = "puzzle.txt", .bytes = run->text, .size = strlen(run->text)};
    pf_batch *batch = NULL;
    assert_ok(pf_batch_check(NULL, &file, 1, &options, &batch));
    expect(run, pf_batch_subject(batch, 0) == PF_ABOUT_LEVEL);
    run->report = pf_batch_report(batch, 0);
    run->truth = brute_force(&run->puzzle, -1);
    const bool has_spawn = check_spawns(run);
    check_exits(run, has_spawn, seen);
    check_keys_and_dead_ends(run, has_spawn);
    check_survey(run, batch);
    seen->traps += run->truth.trap;
    seen->soft_locks += run->truth.soft_lock;
    seen->partial_exits += has(run, "exit-partial", -1);
    seen->stranded_spawns += has(run, "spawn-stranded", -1);
    pf_batch_destroy(batch);
    pf_config_release(options.load.config);
}

static void findings_equal_those_of_brute_force(void **state) {
    (void)state;
    uint64_t seed = 5;
    tally seen = {0};
    for (int i = 0; i < PUZZLE_COUNT; i++)
        check_puzzle(&(trial){.puzzle = random_puzzle(&seed)}, &seen);
    assert_true(seen.traps > 100 && seen.soft_locks > 10 && seen.fixes > 1000);
    assert_true(seen.partial_exits > 50 && seen.stranded_spawns > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(findings_equal_those_of_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
