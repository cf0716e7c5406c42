/* Linked worlds: small random ones against the oracle, and large ones that must be decided. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "check/batch.h"
#include "check/oracle.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"

/* Level N is the file "N.tmx". */
typedef struct {
    pf_text config, *maps;
    int count;
} world_files;

static pf_status read_nothing(void *context, const pf_allocator *allocator, const char *path,
                              char **bytes, size_t *size, pf_error *error) {
    (void)context, (void)allocator, (void)path, (void)error;
    *bytes = NULL;
    *size = 0;
    return PF_NOT_FOUND;
}

static pf_batch *check_files(const pf_allocator *allocator, const world_files *world) {
    pf_batch_file *files = calloc((size_t)world->count, sizeof *files);
    char(*names)[16] = calloc((size_t)world->count, sizeof *names);
    assert_true(files && names);
    for (int i = 0; i < world->count; i++) {
        snprintf(names[i], sizeof names[i], "%d.tmx", i);
        files[i] = (pf_batch_file){names[i], world->maps[i].bytes, .size = world->maps[i].size};
    }
    pf_batch_options options = {.files = &(pf_files){.read = read_nothing}};
    assert_ok(pf_config_parse(NULL, "config.ini", world->config.bytes, world->config.size,
                              &options.load.config, NULL));
    pf_batch *batch = NULL;
    assert_ok(pf_batch_check(allocator, files, (size_t)world->count, &options, &batch));
    pf_config_release(options.load.config);
    free(files);
    free(names);
    return batch;
}

static world_files make_files(int count) {
    const world_files world = {.maps = calloc((size_t)count, sizeof(pf_text)), .count = count};
    assert_non_null(world.maps);
    return world;
}

static void free_files(world_files *world) {
    for (int i = 0; i < world->count; i++) pf_text_free(&world->maps[i]);
    pf_text_free(&world->config);
    free(world->maps);
}

static int count_findings(const pf_report *report, const char *rule) {
    int count = 0;
    for (size_t i = 0; i < report->finding_count; i++)
        count += strcmp(report->findings[i].rule, rule) == 0;
    return count;
}

/* ---- Against the oracle ---- */

enum { WORLD_COUNT = 2500, LEVELS = 4, COLOUR_SETS = 8, SPAWNS = MOST_CELLS };

/* A start is a cell, or SPAWNS for the placed spawns together. */
typedef struct {
    small_puzzle levels[LEVELS];
    bool starts_at_arrivals;
    bool is_tried[LEVELS][SPAWNS + 1][COLOUR_SETS];
    int exits[LEVELS][SPAWNS + 1]; /* the set that each start reaches, with any keys */
    double costs[LEVELS][SPAWNS + 1][MOST_CELLS]; /* from each start to each of those */
    bool is_entered[LEVELS];
    int carrying_walks;
} world_oracle;

static const small_warp *warp_of(const small_puzzle *level, int exit) {
    const int number = exit - (level->exit_count - level->warp_count);
    return number < 0 ? NULL : &level->warps[number];
}

/* Tries every set of colours that any walk brings, with no notion of a better one. */
static void walk_from(world_oracle *world, int number, int start, int colours) {
    if (world->is_tried[number][start][colours]) return;
    world->is_tried[number][start][colours] = true;
    world->carrying_walks += colours != 0;
    small_puzzle level = world->levels[number];
    level.carried = colours;
    const oracle_answer answer = brute_force(&level, start == SPAWNS ? -1 : start);
    world->is_entered[number] |= memchr(answer.covered, true, sizeof answer.covered) != NULL;
    for (int exit = 0; exit < level.exit_count; exit++) {
        if (answer.costs[exit] < 0) continue;
        double *cost = &world->costs[number][start][exit];
        if (!(world->exits[number][start] >> exit & 1) || answer.costs[exit] < *cost)
            *cost = answer.costs[exit];
        world->exits[number][start] |= 1 << exit;
        const small_warp *warp = warp_of(&level, exit);
        for (int set = 0; warp && set < COLOUR_SETS; set++)
            if (answer.colours[exit] >> set & 1)
                walk_from(world, warp->level, warp->cell, level.spent ? 0 : set);
    }
}

static void collect_exits(const world_oracle *world, int number, int start, int *exits) {
    for (int exit = 0; exit < world->levels[number].exit_count; exit++) {
        if (!(world->exits[number][start] >> exit & 1) || exits[number] >> exit & 1) continue;
        exits[number] |= 1 << exit;
        const small_warp *warp = warp_of(&world->levels[number], exit);
        if (warp) collect_exits(world, warp->level, warp->cell, exits);
    }
}

/* Merges the sets of a level's exits that one start leads to, wherever they overlap. */
static int count_parts(const world_oracle *world, int number) {
    int parts[MOST_CELLS], count = 0;
    for (int start = 0; start < LEVELS * (SPAWNS + 1); start++) {
        int exits[LEVELS] = {0};
        collect_exits(world, start % LEVELS, start / LEVELS, exits);
        for (int i = count; i-- > 0;) {
            if (!(parts[i] & exits[number])) continue;
            exits[number] |= parts[i];
            parts[i] = parts[--count];
        }
        if (exits[number]) parts[count++] = exits[number];
    }
    return count;
}

/* Only the first level has spawns, as a rule. Many warps land on another warp. */
static void generate_world(world_oracle *world, uint64_t *seed) {
    world->starts_at_arrivals = random_percent(seed, 30);
    for (int i = 0; i < LEVELS; i++) {
        small_puzzle *level = &world->levels[i];
        do {
            *level = random_puzzle(seed, 1 + random_below(seed, MOST_WARPS));
        } while (level->movement.size != world->levels[0].movement.size ||
                 level->movement.wrap != world->levels[0].movement.wrap);
        level->movement = world->levels[0].movement;
        level->spent = i > 0 ? world->levels[0].spent : random_percent(seed, 10);
        level->warps_optional = i > 0 ? world->levels[0].warps_optional : random_percent(seed, 20);
        const bool has_spawns = i == 0 || random_percent(seed, 20);
        for (int cell = 0; cell < MOST_CELLS; cell++) {
            if (!has_spawns && level->tiles[cell] == 'S') level->tiles[cell] = '.';
            if (level->tiles[cell] == '#' && random_percent(seed, 40)) level->tiles[cell] = '.';
        }
    }
    for (small_puzzle *level = world->levels; level < world->levels + LEVELS; level++) {
        for (small_warp *warp = level->warps; warp < level->warps + level->warp_count; warp++) {
            warp->level = random_below(seed, LEVELS);
            const small_puzzle *target = &world->levels[warp->level];
            const small_warp *door = &target->warps[random_below(seed, target->warp_count)];
            warp->cell = random_percent(seed, 50)
                             ? door->y * target->width + door->x
                             : random_below(seed, target->width * target->height);
        }
    }
}

/* An arrival that a spawn leads to with every key must be reached with real ones. */
static void walk_world(world_oracle *world) {
    world_oracle unlocked = *world;
    for (int i = 0; i < LEVELS && world->starts_at_arrivals && !world->levels[0].spent; i++)
        walk_from(&unlocked, i, SPAWNS, COLOUR_SETS - 1);
    for (int i = 0; i < LEVELS; i++) {
        const small_puzzle *level = &world->levels[i];
        walk_from(world, i, SPAWNS, 0);
        for (int j = 0; world->starts_at_arrivals && j < level->warp_count; j++) {
            const small_warp *warp = &level->warps[j];
            if (!unlocked.is_tried[warp->level][warp->cell][COLOUR_SETS - 1])
                walk_from(world, warp->level, warp->cell, 0);
        }
    }
}

static int distance_to_warp(const small_warp *warp, int x, int y) {
    const int across = PF_MAX(warp->x - x, x - (warp->x + warp->width - 1));
    const int down = PF_MAX(warp->y - y, y - (warp->y + warp->height - 1));
    return PF_MAX(across, 0) + PF_MAX(down, 0);
}

/* The first level that leads to this cell. */
static int source_of(const world_oracle *world, int number, int cell) {
    for (int i = 0; i < LEVELS; i++)
        for (int k = 0; k < world->levels[i].warp_count; k++)
            if (world->levels[i].warps[k].level == number && world->levels[i].warps[k].cell == cell)
                return i;
    return -1;
}

/* The exit that an arrival is on, or else the nearest that leads back; negative if there is none.
 */
static int way_back(const world_oracle *world, int number, int start, const pf_report *report) {
    const small_puzzle *level = &world->levels[number];
    int nearest = 2 * MOST_CELLS, found = -1;
    for (size_t i = 0; start != SPAWNS && i < report->exit_count; i++) {
        const int exit = exit_number(level, &report->exits[i]);
        const small_warp *warp = warp_of(level, exit);
        if (!warp) continue;
        const int distance = distance_to_warp(warp, start % level->width, start / level->width);
        if (distance >= nearest || (distance > 0 && warp->level != source_of(world, number, start)))
            continue;
        nearest = distance;
        found = exit;
    }
    return found;
}

static double door_to_door_cost(const world_oracle *world, int number, int exit,
                                const pf_report *report) {
    double from_other = INFINITY, from_own = INFINITY;
    for (int start = 0; start <= SPAWNS; start++) {
        if (!(world->exits[number][start] >> exit & 1)) continue;
        double *best = way_back(world, number, start, report) == exit ? &from_own : &from_other;
        *best = fmin(*best, world->costs[number][start][exit]);
    }
    return from_other < INFINITY ? from_other : from_own < INFINITY ? from_own : -1;
}

static bool agrees(const world_oracle *world, int number, const pf_report *report) {
    if (world->is_entered[number] == (report->cut_off_by.file != NULL)) return false;
    for (size_t i = 0; world->is_entered[number] && i < report->exit_count; i++) {
        const int exit = exit_number(&world->levels[number], &report->exits[i]);
        const double cost = door_to_door_cost(world, number, exit, report);
        if (report->exits[i].reachable != (cost >= 0) || fabs(report->exits[i].cost - cost) > 1e-4)
            return false;
    }
    return report->exit_count == (size_t)world->levels[number].exit_count &&
           count_findings(report, "disconnected") == PF_MAX(count_parts(world, number), 1) - 1 &&
           count_findings(report, "undecided") == 0;
}

static bool is_same_place(const pf_finding *finding, pf_world_place place) {
    return !place.has_cell || (finding->has_cell && finding->cell.x == place.cell.x &&
                               finding->cell.y == place.cell.y);
}

/* Whether there is an error at the place that lists the level, or any error if that is NULL. */
static bool is_blamed(const pf_batch *batch, pf_world_place place, const char *cut_off) {
    const pf_report *report = pf_batch_report(batch, (size_t)(*place.name - '0'));
    for (const pf_finding *finding = report->findings;
         finding < report->findings + report->finding_count; finding++) {
        if (finding->severity != PF_SEVERITY_ERROR || !is_same_place(finding, place)) continue;
        for (size_t i = 0; cut_off && i < finding->cuts_off_count; i++)
            if (strcmp(finding->cuts_off[i].name, cut_off) == 0) return true;
        if (!cut_off) return true;
    }
    return false;
}

/* Each exit that is out of reach has a finding, and each finding that is not counted has a cause
 * that is, or whose level is in turn cut off. */
static bool has_causes(const pf_batch *batch, const pf_report *report, bool has_start) {
    size_t unreachable = 0;
    for (size_t i = 0; i < report->exit_count; i++) unreachable += !report->exits[i].reachable;
    for (size_t i = 0; i < report->consequence_count; i++) {
        const pf_finding *effect = &report->consequences[i];
        const pf_report *other = pf_batch_report(batch, (size_t)(*effect->related.name - '0'));
        const bool is_cut_off = strcmp(effect->rule, "no-spawn") == 0;
        unreachable -= strcmp(effect->rule, "exit-unreachable") == 0;
        if (!is_blamed(batch, effect->related, is_cut_off ? report->name : NULL) &&
            !(other->cut_off_by.file && other->consequence_count > 0) &&
            !(report->cut_off_by.file && !is_cut_off))
            return false;
    }
    return !has_start || unreachable == (size_t)count_findings(report, "exit-unreachable");
}

static void random_worlds_agree_with_brute_force(void **state) {
    (void)state;
    uint64_t seed = 7;
    int disconnected = 0, carrying_walks = 0;
    for (int round = 0; round < WORLD_COUNT; round++) {
        world_oracle world = {0};
        generate_world(&world, &seed);
        walk_world(&world);
        world_files files = make_files(LEVELS);
        write_config(&files.config, world.levels);
        if (world.starts_at_arrivals)
            pf_text_add_string(&files.config, "[check]\nstart = arrivals\n");
        for (int i = 0; i < LEVELS; i++)
            write_as_map(&files.maps[i], &world.levels[i], world.levels);
        pf_batch *batch = check_files(NULL, &files);
        size_t errors = 0, consequences = 0;
        for (int i = 0; i < LEVELS; i++) {
            const pf_report *report = pf_batch_report(batch, (size_t)i);
            errors += report->errors;
            consequences += report->consequence_count;
            if (!agrees(&world, i, report) || !has_causes(batch, report, world.is_entered[i]))
                fail_msg("level %d of world %d is wrong:\n%s", i, round, files.maps[i].bytes);
            disconnected += count_findings(report, "disconnected");
        }
        assert_true(errors > 0 || consequences == 0);
        carrying_walks += world.carrying_walks;
        pf_batch_destroy(batch);
        free_files(&files);
    }
    assert_true(disconnected > 15 && carrying_walks > 10000);
}

/* ---- Large worlds, of corridors seven cells long ---- */

static world_files make_corridors(int count) {
    world_files world = make_files(count);
    pf_text_add_string(
        &world.config,
        "[check]\nunused-selector = off\nexit-partial = off\n[tiles]\nsolid =\n"
        "spawn = object class=spawn\nexit = object class=goal\n"
        "exit = object class=warp \"name={level} {x} {y}\"\n"
        "key = object class=key name={name}\ndoor = object class=door name={name}\n");
    for (int i = 0; i < count; i++)
        pf_text_add_string(
            &world.maps[i],
            "<map orientation='orthogonal' width='7' height='1' tilewidth='1' tileheight='1'>"
            "<tileset firstgid='1' name='t' tilewidth='1' tileheight='1' tilecount='1'/>"
            "<layer name='floor' width='7' height='1'><data encoding='csv'>"
            "1,1,1,1,1,1,1</data></layer><objectgroup name='things'>");
    return world;
}

static void place(pf_text *map, int x, const char *kind, int colour) {
    pf_text_format(map, "<object type='%s' name='c%d' x='%d' y='0' width='1' height='1'/>", kind,
                   colour, x);
}

static void place_warp(pf_text *map, int x, int level, int arrival) {
    pf_text_format(map, "<object type='warp' name='%d %d 0' x='%d' y='0' width='1' height='1'/>",
                   level, arrival, x);
}

/* Frees the world. Returns how many findings it has of this rule, or of any. */
static int check_corridors(world_files *world, const char *rule, allocation_log *log) {
    for (int i = 0; i < world->count; i++)
        pf_text_add_string(&world->maps[i], "</objectgroup></map>");
    const pf_allocator allocator = failing_allocator(log);
    pf_batch *batch = check_files(&allocator, world);
    int count = 0;
    for (size_t i = 0; i < pf_batch_count(batch); i++) {
        const pf_report *report = pf_batch_report(batch, i);
        count += rule ? count_findings(report, rule) : (int)report->finding_count;
    }
    pf_batch_destroy(batch);
    free_files(world);
    return count;
}

/* Each level has the key to the next one's door, and a way back. */
static size_t allocations_for_chain(int count) {
    world_files world = make_corridors(count);
    for (int i = 0; i < count; i++) {
        pf_text *map = &world.maps[i];
        place(map, 3, i > 0 ? "door" : "spawn", i);
        place(map, 4, i + 1 < count ? "key" : "goal", i + 1);
        if (i > 0) place_warp(map, 0, i - 1, 5);
        if (i + 1 < count) place_warp(map, 6, i + 1, 1);
    }
    allocation_log log = {0};
    assert_int_equal(check_corridors(&world, NULL, &log), 0);
    return log.requests;
}

static void a_chain_of_locked_levels_takes_linear_work(void **state) {
    (void)state;
    assert_in_range(allocations_for_chain(4000), 1, 9 * allocations_for_chain(500));
}

/* Each fork leads one way through either of two keys. Their doors are in a last level, or in the
 * branches themselves. */
static world_files make_forks(int forks, bool doors_come_last) {
    world_files world = make_corridors(3 * forks + 1);
    pf_text *last = &world.maps[3 * forks];
    place(world.maps, 3, "spawn", 0);
    place(last, 2, "goal", 0);
    for (int i = 0; i < 2 * forks; i++) {
        const int fork = i / 2 * 3, branch = fork + 1 + i % 2;
        place_warp(&world.maps[fork], i % 2 * 6, branch, 0);
        place(&world.maps[branch], 1, "key", i);
        place(doors_come_last ? last : &world.maps[branch], 5, "door", i);
        place_warp(&world.maps[branch], 6, fork + 3, 3);
    }
    return world;
}

static void keys_with_no_door_ahead_are_forgotten(void **state) {
    (void)state;
    world_files world = make_forks(100, false);
    assert_int_equal(check_corridors(&world, NULL, &(allocation_log){0}), 0);
}

static void a_world_past_the_limit_never_passes(void **state) {
    (void)state;
    world_files world = make_forks(10, true);
    assert_int_equal(check_corridors(&world, NULL, &(allocation_log){0}), 0);
    world = make_forks(30, true);
    assert_true(check_corridors(&world, "undecided", &(allocation_log){0}) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_worlds_agree_with_brute_force),
        cmocka_unit_test(a_chain_of_locked_levels_takes_linear_work),
        cmocka_unit_test(keys_with_no_door_ahead_are_forgotten),
        cmocka_unit_test(a_world_past_the_limit_never_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
