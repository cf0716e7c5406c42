/* Every finding about a small random level must agree with the oracle. */
#include <math.h>
#include <string.h>

#include "check/batch.h"
#include "check/oracle.h"
#include "check/summary.h"
#include "helpers/archive.h"
#include "helpers/test.h"

enum { PUZZLE_COUNT = 8000, WARP_PUZZLE_COUNT = 6000, OPENING_PUZZLE_COUNT = 2000 };

typedef struct {
    small_puzzle puzzle;
    pf_text text, config;
    oracle_answer truth;
    const pf_report *report;
} puzzle_case;

/* How many puzzles showed each thing, so that the test is known to try each. */
typedef struct {
    int traps, soft_locks, fixes, partial_exits, stranded_spawns, exits_behind_warps;
} coverage_counts;

#define expect(run, condition)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("%s is false of\n%s%s", #condition, (run)->text.bytes, (run)->config.bytes);  \
    } while (0)

static int number_of(const puzzle_case *run, pf_cell cell) {
    return cell.y * run->puzzle.width + cell.x;
}

/* At any cell if `cell` is negative. */
static const pf_finding *find(const puzzle_case *run, const char *rule, int cell) {
    for (size_t i = 0; i < run->report->finding_count; i++) {
        const pf_finding *finding = &run->report->findings[i];
        if (strcmp(finding->rule, rule) == 0 && (cell < 0 || number_of(run, finding->cell) == cell))
            return finding;
    }
    return NULL;
}

/* A warp may begin on the same cell as another exit. */
static const pf_finding *find_at_exit(const puzzle_case *run, const char *rule,
                                      const pf_exit_report *exit) {
    for (size_t i = 0; i < run->report->finding_count; i++) {
        const pf_finding *finding = &run->report->findings[i];
        if (strcmp(finding->rule, rule) == 0 &&
            number_of(run, finding->cell) == number_of(run, exit->cell) &&
            strcmp(finding->object ? finding->object : "", exit->name) == 0)
            return finding;
    }
    return NULL;
}

static bool has(const puzzle_case *run, const char *rule, int cell) {
    return find(run, rule, cell) != NULL;
}

static bool reaches_any(const small_puzzle *puzzle, const oracle_answer *found) {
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

static void check_fix(const puzzle_case *run, int exit, pf_cells fix) {
    small_puzzle puzzle = without_blocked_spawns(run->puzzle);
    if (fix.count == 0) {
        for (int cell = 0; cell < puzzle.width * puzzle.height; cell++)
            puzzle.opened[cell] = strchr("#ABC", puzzle.tiles[cell]) != NULL;
        expect(run, !reaches(&puzzle, exit));
        return;
    }
    if (puzzle.door_count == 0 && puzzle.movement.size == 1 && puzzle.warp_count == 0)
        expect(run, !some_walls_would_do(&puzzle, exit, 0, fix.count - 1));
    for (size_t i = 0; i < fix.count; i++) puzzle.opened[number_of(run, fix.items[i])] = true;
    expect(run, reaches(&puzzle, exit));
    for (size_t i = 0; i < fix.count; i++) {
        puzzle.opened[number_of(run, fix.items[i])] = false;
        expect(run, !reaches(&puzzle, exit));
        puzzle.opened[number_of(run, fix.items[i])] = true;
    }
}

static void check_exits(const puzzle_case *run, bool has_spawn, coverage_counts *seen) {
    expect(run, run->report->exit_count == (size_t)run->puzzle.exit_count);
    for (int i = 0; i < run->puzzle.exit_count; i++) {
        const pf_exit_report *said = &run->report->exits[i];
        const int exit = exit_number(&run->puzzle, said);
        const pf_finding *finding = find_at_exit(run, "exit-unreachable", said);
        seen->exits_behind_warps += finding && strstr(finding->message, "takes the player away");
        expect(run, fabs(said->cost - run->truth.costs[exit]) < 1e-4);
        expect(run, said->reachable == (run->truth.costs[exit] >= 0));
        expect(run, (finding != NULL) == (has_spawn && !said->reachable));
        if (finding) check_fix(run, exit, finding->fix);
        seen->fixes += finding && finding->fix.count > 0;
    }
}

/* Says whether any spawn is usable. */
static bool check_spawns(const puzzle_case *run) {
    const small_puzzle *puzzle = &run->puzzle;
    bool has_spawn = false, is_partial[MOST_CELLS] = {false};
    for (int cell = 0; cell < puzzle->width * puzzle->height; cell++) {
        if (puzzle->tiles[cell] != 'S') continue;
        const oracle_answer alone = brute_force(puzzle, cell);
        const bool fits = body_fits_at_first(puzzle, cell), gets_out = reaches_any(puzzle, &alone);
        has_spawn |= fits;
        expect(run, has(run, "spawn-blocked", cell) == !fits);
        expect(run, has(run, "spawn-stranded", cell) ==
                        (fits && !gets_out && reaches_any(puzzle, &run->truth)));
        for (int exit = 0; exit < puzzle->exit_count; exit++)
            is_partial[exit] |= gets_out && alone.costs[exit] < 0 && run->truth.costs[exit] >= 0;
    }
    for (size_t i = 0; i < run->report->exit_count; i++) {
        const pf_exit_report *exit = &run->report->exits[i];
        expect(run, (find_at_exit(run, "exit-partial", exit) != NULL) ==
                        is_partial[exit_number(puzzle, exit)]);
    }
    return has_spawn;
}

static void check_keys_and_dead_ends(const puzzle_case *run, bool has_spawn) {
    const small_puzzle *puzzle = &run->puzzle;
    const oracle_answer *truth = &run->truth;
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

static void check_detail(const puzzle_case *run, pf_batch *batch) {
    pf_level_detail *detail = NULL;
    assert_ok(pf_batch_detail(batch, 0, &detail, NULL));
    for (int cell = 0; cell < run->puzzle.width * run->puzzle.height; cell++) {
        expect(run, (detail->ground[cell] == PF_GROUND_REACHED) == run->truth.covered[cell]);
        expect(run, (detail->ground[cell] == PF_GROUND_SOLID) == (run->puzzle.tiles[cell] == '#'));
    }
    for (int i = 0; i < run->puzzle.exit_count; i++) {
        const int exit = exit_number(&run->puzzle, &run->report->exits[i]);
        expect(run, fabs(walk_cost(&run->puzzle, detail->walks[i], exit) - run->truth.costs[exit]) <
                        1e-4);
    }
    pf_level_detail_destroy(detail);
}

static void check_puzzle(puzzle_case *run, coverage_counts *seen) {
    const bool is_map = run->puzzle.warp_count > 0;
    write_config(&run->config, &run->puzzle);
    if (is_map)
        write_as_map(&run->text, &run->puzzle, NULL);
    else
        write_as_text(&run->text, &run->puzzle);
    pf_batch_options options = {
        .load.format = is_map ? PF_FORMAT_TMX : PF_FORMAT_CHARACTERS,
        .files = &(pf_files){.read = read_archived, .context = &(archived_file){0}}};
    assert_ok(pf_config_parse(NULL, "config.ini", run->config.bytes, run->config.size,
                              &options.load.config, NULL));
    const pf_batch_file file = {.path = "puzzle", .bytes = run->text.bytes, .size = run->text.size};
    pf_batch *batch = NULL;
    assert_ok(pf_batch_check(NULL, &file, 1, &options, &batch));
    expect(run, pf_batch_subject(batch, 0) == PF_ABOUT_LEVEL);
    run->report = pf_batch_report(batch, 0);
    run->truth = brute_force(&run->puzzle, -1);
    const bool has_spawn = check_spawns(run);
    check_exits(run, has_spawn, seen);
    check_keys_and_dead_ends(run, has_spawn);
    check_detail(run, batch);
    seen->traps += run->truth.trap;
    seen->soft_locks += run->truth.soft_lock;
    seen->partial_exits += has(run, "exit-partial", -1);
    seen->stranded_spawns += has(run, "spawn-stranded", -1);
    pf_batch_destroy(batch);
    pf_config_release(options.load.config);
    pf_text_free(&run->text);
    pf_text_free(&run->config);
}

static void findings_equal_those_of_brute_force(void **state) {
    (void)state;
    uint64_t seed = 5;
    coverage_counts seen = {0};
    for (int i = 0; i < PUZZLE_COUNT; i++)
        check_puzzle(&(puzzle_case){.puzzle = random_puzzle(&seed, 0)}, &seen);
    assert_true(seen.traps > 100 && seen.soft_locks > 10 && seen.fixes > 1000);
    assert_true(seen.partial_exits > 50 && seen.stranded_spawns > 100);
}

/* ---- Walls that open ---- */

/* Sets the cell and all the `%` that touch it. */
static void set_wall(small_puzzle *puzzle, const char *rows, int x, int y, bool is_open) {
    if (x < 0 || y < 0 || x >= puzzle->width || y >= puzzle->height) return;
    bool *opened = &puzzle->opened[y * puzzle->width + x];
    if (rows[y * (puzzle->width + 1) + x] != '%' || *opened == is_open) return;
    *opened = is_open;
    for (int i = 0; i < 9; i++) set_wall(puzzle, rows, x + i % 3 - 1, y + i / 3 - 1, is_open);
}

static int count_reached(const small_puzzle *puzzle) {
    int count = 0;
    for (int cell = 0; cell < puzzle->width * puzzle->height; cell++) {
        if (puzzle->tiles[cell] != 'S') continue;
        const oracle_answer found = brute_force(puzzle, cell);
        for (int exit = 0; exit < puzzle->exit_count; exit++) count += found.costs[exit] >= 0;
        for (int key = 0; key < puzzle->key_count; key++) count += found.keys[key];
    }
    return count;
}

static void check_opened_walls(puzzle_case *run) {
    small_puzzle *puzzle = &run->puzzle;
    const pf_report *report = run->report;
    run->truth = brute_force(puzzle, -1);
    for (size_t i = 0; i < report->exit_count; i++)
        expect(run, fabs(report->exits[i].cost -
                         run->truth.costs[exit_number(puzzle, &report->exits[i])]) < 1e-4);
    const int reached = count_reached(puzzle);
    for (size_t shut = 0; shut <= report->opened_count; shut++) {
        memset(puzzle->opened, false, sizeof puzzle->opened);
        for (size_t i = 0; i < report->opened_count; i++)
            set_wall(puzzle, run->text.bytes, report->opened[i].cell.x, report->opened[i].cell.y,
                     i != shut);
        expect(run, (count_reached(puzzle) == reached) == (shut == report->opened_count));
    }
}

static void the_walls_relied_on_are_enough_and_each_is_needed(void **state) {
    (void)state;
    uint64_t seed = 16;
    size_t relied_on = 0;
    for (int round = 0; round < OPENING_PUZZLE_COUNT; round++) {
        puzzle_case run = {.puzzle = without_blocked_spawns(random_puzzle(&seed, 0))};
        const int width = run.puzzle.width;
        write_config(&run.config, &run.puzzle);
        pf_text_add_string(&run.config, "[tiles]\nopens = %\n");
        write_as_text(&run.text, &run.puzzle);
        for (int cell = 0; cell < width * run.puzzle.height; cell++) {
            run.puzzle.opened[cell] = run.puzzle.tiles[cell] == '#' && random_percent(&seed, 50);
            if (run.puzzle.opened[cell]) run.text.bytes[cell + cell / width] = '%';
        }
        pf_report *report = report_of(run.text.bytes, run.config.bytes);
        run.report = report;
        check_opened_walls(&run);
        relied_on += report->opened_count;
        pf_report_destroy(report);
        pf_text_free(&run.text);
        pf_text_free(&run.config);
    }
    assert_true(relied_on > 200);
}

#ifdef PATHFIND_EDITORS
static void findings_with_warps_equal_those_of_brute_force(void **state) {
    (void)state;
    uint64_t seed = 6;
    coverage_counts seen = {0};
    for (int i = 0; i < WARP_PUZZLE_COUNT; i++) {
        puzzle_case run = {.puzzle = random_puzzle(&seed, 1 + i % MOST_WARPS)};
        run.puzzle.warps_optional = i % 10 == 0;
        check_puzzle(&run, &seen);
    }
    assert_true(seen.traps > 50 && seen.fixes > 1000 && seen.exits_behind_warps > 300);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(findings_equal_those_of_brute_force),
        cmocka_unit_test(the_walls_relied_on_are_enough_and_each_is_needed),
#ifdef PATHFIND_EDITORS
        cmocka_unit_test(findings_with_warps_equal_those_of_brute_force),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
