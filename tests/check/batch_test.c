#include "check/summary.h"
#include "helpers/archive.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"

/* A Tiled map of five cells in a row. */
#define ROOM(walls, objects)                                                                       \
    "<map orientation='orthogonal' width='5' height='1' tilewidth='1' tileheight='1'>"             \
    "<tileset firstgid='1' name='t' tilewidth='1' tileheight='1' tilecount='2'/>"                  \
    "<layer name='Walls' width='5' height='1'><data encoding='csv'>" walls "</data></layer>\n"     \
    "<objectgroup name='things'>" objects "</objectgroup></map>"
#define THING(kind, name, x, inside)                                                               \
    "<object id='7" #x "' type='" kind "' name='" name "' x='" #x "' y='0' width='1' height='1'>"  \
    "<properties>" inside "</properties></object>"
#define START(x) THING("start", "", x, "")
#define WARP(x, to) THING("warp", "", x, "<property name='to' value='" to "'/>")
#define STAIRS(x, to) THING("stairs", "", x, "<property name='to' value='" to "'/>")
#define KEY(x, colour) THING("key", colour, x, "")
#define DOOR(x, colour) THING("door", colour, x, "")
#define GOAL(x) THING("goal", "", x, "")
#define OPEN "0,0,0,0,0"
#define SPLIT "0,0,1,0,0"

#define TILES                                                                                      \
    "[movement]\norigin = 0\n[tiles]\nsolid = layer=Walls\nspawn = object class=start\n"           \
    "exit = object class=warp \"prop.to={level} {x} {y}\"\n"
#define CONFIG TILES "[check]\nunused-selector = off\n"
#define ENTRIES CONFIG "[tiles]\nexit = object class=stairs \"prop.to={level} {entry}\"\n"

#define LOCKS                                                                                      \
    CONFIG "[tiles]\nkey = object class=key name={name}\ndoor = object class=door "                \
           "name={name}\nexit = object class=goal\n"

#define FILE_OF(name, objects)                                                                     \
    { .path = name ".tmx", .text = ROOM(OPEN, objects) }
#define WEST                                                                                       \
    { .path = "west.tmx", .text = ROOM(OPEN, START(1) WARP(4, "cave 1 0")) }
#define CAVE(walls)                                                                                \
    { .path = "cave.tmx", .text = ROOM(walls, WARP(0, "west 3 0") WARP(4, "east 1 0")) }
#define EAST                                                                                       \
    { .path = "east.tmx", .text = ROOM(OPEN, WARP(0, "cave 3 0")) }
#define ALL "cave.tmx east.tmx west.tmx"

/* An LDtk level of two rows of two cells, at `x` in a row of levels. */
#define LEVEL(name, x, walls, entities, neighbours)                                                \
    "{\"identifier\":\"" name "\",\"iid\":\"" name "\",\"worldX\":" #x ",\"worldY\":0,"            \
    "\"worldDepth\":0,\"pxWid\":2,\"pxHei\":2,\"__neighbours\":[" neighbours "],"                  \
    "\"layerInstances\":[{\"__identifier\":\"Things\",\"__type\":\"Entities\",\"__cWid\":2,"       \
    "\"__cHei\":2,\"__gridSize\":1,\"entityInstances\":[" entities "]},"                           \
    "{\"__identifier\":\"Walls\",\"__type\":\"IntGrid\",\"__cWid\":2,\"__cHei\":2,"                \
    "\"__gridSize\":1,\"intGridCsv\":[" walls "]}]}"
#define NEXT_TO(name, side) "{\"levelIid\":\"" name "\",\"dir\":\"" side "\"}"
#define CORNER(kind)                                                                               \
    "{\"__identifier\":\"" kind                                                                    \
    "\",\"iid\":\"p\",\"px\":[0,0],\"__pivot\":[0,0],\"width\":1,\"height\":1}"
#define PROJECT_WITH(walls, first, second)                                                         \
    {                                                                                              \
        .path = "world.ldtk",                                                                      \
        .text =                                                                                    \
            "{\"jsonVersion\":\"1.5.3\",\"worldLayout\":\"Free\",\"defs\":{},\"levels\":[" FIRST(  \
                first) "," SECOND(walls, second) "," THIRD "]}"                                    \
    }
#define FIRST(entities) LEVEL("A", 0, "0,0,0,0", CORNER("start") entities, NEXT_TO("B", "e"))
#define SECOND(walls, entities)                                                                    \
    LEVEL("B", 2, walls, entities, NEXT_TO("A", "w") "," NEXT_TO("C", "e"))
#define THIRD LEVEL("C", 4, "0,0,0,0", "", NEXT_TO("B", "w"))
#define PROJECT(walls) PROJECT_WITH(walls, "", "")
#define GOLD CONFIG "[tiles]\nkey.gold = object class=key\ndoor.gold = object class=door\n"

typedef struct {
    const char *config;
    archived_file files[5];
    const char *named; /* parted by spaces; one that begins with + was found in a folder */
    const char *summary;
    const char *level, *agent;
} scene;

static const scene SCENES[] = {
    {CONFIG, {WEST, CAVE(OPEN), EAST}, ALL, .summary = "cave: 1 1; east: 1; west: 1"},
    {CONFIG,
     {WEST, CAVE(SPLIT), EAST},
     ALL,
     .summary = "cave: 1 - exit-unreachable@4,0[2,0]; east: - no-spawn; west: 1"},
    {CONFIG "[cache]\nmemory = 0\n",
     {WEST, CAVE(OPEN), EAST},
     ALL,
     .summary = "cave: 1 1; east: 1; west: 1"},
    {CONFIG "[check]\nstart = arrivals\n",
     {WEST, CAVE(SPLIT), EAST},
     ALL,
     .summary = "cave: 1 1; east: 1; west: 1"},
    {CONFIG "[check]\nstart = east 4,0\n",
     {WEST, CAVE(SPLIT), EAST},
     ALL,
     .summary = "cave: 1 1; east: 1; west: 1"},
    {CONFIG "[check]\nstart = north 1,0\n",
     {WEST, CAVE(OPEN), EAST},
     "east.tmx",
     .summary = "east: 1; config.ini: link-broken"},

    /* Links are followed to levels that were not named. */
    {CONFIG, {WEST, CAVE(OPEN), EAST}, "east.tmx", .summary = "east: 1"},
    {CONFIG, {WEST, CAVE(SPLIT), EAST}, "east.tmx", .summary = "east: - no-spawn"},
    {CONFIG, {WEST}, "west.tmx", .summary = "west: 3 link-broken@4,0"},
    {CONFIG,
     {WEST, {.path = "cave.tmx", .text = "<map"}},
     "west.tmx",
     .summary = "west: 3 link-broken@4,0"},
    {CONFIG,
     {WEST, {.path = "cave.tmx", .text = "<map"}},
     "west.tmx cave.tmx",
     .summary = "west: 3; cave: unreadable"},
    {CONFIG,
     {WEST, {.path = "cave.txt", .text = "#..E\n"}},
     "west.tmx cave.txt",
     .summary = "west: 3; cave: 2"},
    {CONFIG,
     {WEST, {.path = "deep/cave.tmx", .text = ROOM(OPEN, WARP(0, "../west.lua 3 0"))}},
     "west.tmx deep/cave.tmx",
     .summary = "west: 1; cave: 1"},
    {CONFIG, {WEST, CAVE(OPEN), EAST}, "east.tmx east.tmx", .summary = "east: 1"},

    {CONFIG, {WEST, CAVE("0,1,0,0,0"), EAST}, "cave.tmx", .summary = "cave: - - spawn-blocked@1,0"},
    {CONFIG,
     {{.path = "a.tmx", .text = ROOM(OPEN, START(0) WARP(1, "a 9 0"))}},
     "a.tmx",
     .summary = "a: 1 spawn-blocked@9,0"},
    {CONFIG,
     {{.path = "a.tmx", .text = ROOM(SPLIT, START(0) WARP(1, "a 3 0"))}},
     "a.tmx",
     .summary = "a: 1 spawn-stranded@3,0"},
    {ENTRIES,
     {{.path = "a.tmx", .text = ROOM(OPEN, START(0) STAIRS(1, "b top") STAIRS(3, "b attic"))},
      {.path = "b.tmx", .text = ROOM(OPEN, THING("mark", "Top", 4, "") WARP(0, "a 0 0"))}},
     "a.tmx b.tmx",
     .summary = "a: 1 3 link-broken@3,0; b: 4"},

    /* Kept keys are carried along, but those of ways that exclude each other do not add up. */
    {LOCKS,
     {FILE_OF("a", START(1) KEY(0, "red") WARP(4, "b 0 0")), FILE_OF("b", WARP(4, "c 0 0")),
      FILE_OF("c", DOOR(2, "red") GOAL(4))},
     "c.tmx a.tmx",
     .summary = "c: 4; a: 3"},
    {LOCKS,
     {FILE_OF("a", START(1) KEY(0, "red") WARP(4, "b 2 0")), FILE_OF("b", DOOR(2, "red") GOAL(4))},
     "a.tmx b.tmx",
     .summary = "a: 3; b: 2"},
    {LOCKS "[check]\nkeys = spent\n",
     {FILE_OF("a", START(1) KEY(0, "red") WARP(4, "b 0 0")), FILE_OF("b", DOOR(2, "red") GOAL(4))},
     "a.tmx b.tmx",
     .summary = "a: 3; b: - exit-unreachable@4,0[2,0]"},
    {LOCKS "[cache]\nmemory = 0\n",
     {FILE_OF("a", WARP(0, "b 0 0") START(1) DOOR(2, "red") WARP(4, "c 0 0")),
      FILE_OF("b", WARP(1, "a 1 0") KEY(4, "red")), FILE_OF("c", GOAL(4))},
     "a.tmx c.tmx",
     .summary = "a: 1 3 exit-partial@4,0; c: 4"},
    {LOCKS,
     {FILE_OF("a", WARP(0, "b 0 0") START(1) WARP(2, "c 0 0")),
      FILE_OF("b", KEY(1, "red") WARP(2, "d 0 0")), FILE_OF("c", KEY(1, "blue") WARP(2, "d 1 0")),
      FILE_OF("d", DOOR(2, "red") DOOR(3, "blue") GOAL(4))},
     "a.tmx d.tmx",
     .summary = "a: 1 1; d: - exit-unreachable@4,0[3,0]"},
    {LOCKS,
     {FILE_OF("a", WARP(0, "b 0 0") START(1) WARP(2, "c 0 0") WARP(4, "d 0 0")),
      FILE_OF("b", KEY(1, "red") WARP(2, "a 1 0")), FILE_OF("c", KEY(1, "blue") WARP(2, "a 1 0")),
      FILE_OF("d", DOOR(2, "red") DOOR(3, "blue") GOAL(4))},
     "a.tmx d.tmx",
     .summary = "a: 1 1 3; d: 4"},

    /* Each agent gets as far as it can for itself. */
    {CONFIG "[agent.fish]\nsolid = layer=Walls id=1\n[check]\nagents = fish\n",
     {WEST, CAVE("0,0,2,0,0"), EAST},
     "east.tmx",
     .summary = "east: - no-spawn"},
    {CONFIG "[agent.fish]\nsolid = layer=Walls id=1\n",
     {WEST, CAVE("0,0,2,0,0"), EAST},
     "east.tmx",
     .summary = "east: 1",
     .agent = "fish"},
    {CONFIG, {WEST, CAVE(OPEN), EAST}, ALL, .summary = "config: unreadable", .agent = "fish"},

    {CONFIG, {PROJECT("0,0,0,0")}, "world.ldtk", .summary = "A: 0; B: 0 0; C: 0"},
    {CONFIG,
     {PROJECT("0,1,1,0")},
     "world.ldtk",
     .summary = "A: 0; B: 0 - exit-unreachable@1,1[1,0]; C: - no-spawn"},
    {GOLD,
     {PROJECT_WITH("0,0,1,1", "", CORNER("door"))},
     "world.ldtk",
     .summary = "A: 1; B: - - no-spawn; C: - no-spawn"},
    {GOLD,
     {PROJECT_WITH("0,0,1,1", "," CORNER("key"), CORNER("door"))},
     "world.ldtk",
     .summary = "A: 0; B: 0 0; C: 0"},
    {CONFIG, {PROJECT("0,0,0,0")}, "world.ldtk", .summary = "C: 0", .level = "c"},
    {CONFIG, {PROJECT("0,0,0,0")}, "world.ldtk", .summary = "world: unreadable", .level = "D"},
    {CONFIG, {PROJECT("0,0,0,0")}, "+world.ldtk", .summary = "", .level = "D"},

    {TILES "door = object class=dor\n",
     {WEST, CAVE(SPLIT), EAST},
     "west.tmx",
     .summary = "west: 1; config.ini: unused-selector"},
    {CONFIG,
     {{.path = "a.txt", .text = "SE\n"}, {.path = "b.json", .text = "{}"}},
     "+b.json lost.txt a.txt",
     .summary = "lost: unreadable; a: 1"},
    {"[tiles]\nwalkabel = 0\n",
     {{.path = "a.txt", .text = "SE\n"}, {.path = "b.txt", .text = "SE\n"}},
     "a.txt b.txt",
     .summary = "config: unreadable"},
    {"",
     {{.path = "a.tmx", .text = ROOM(SPLIT, START(0) START(1) THING("exit", "", 1, ""))}},
     "a.tmx",
     .summary = "a: 0 unsure@1,1"},
};

typedef struct {
    archived_file files[7];
    pf_files reader;
    char names[128];
    pf_batch_file named[4];
    size_t count;
    pf_batch_options options;
} stage;

static void set_stage(stage *set, const scene *known) {
    *set = (stage){
        .files = {{.path = "config.ini", .text = known->config}},
        .reader = {.read = read_archived, .context = set->files},
        .options = {.load.level = known->level, .agent = known->agent, .files = &set->reader}};
    memcpy(set->files + 1, known->files, sizeof known->files);
    memcpy(set->names, known->named, strlen(known->named));
    for (char *name = strtok(set->names, " "); name; name = strtok(NULL, " "))
        set->named[set->count++] =
            (pf_batch_file){.path = name + (*name == '+'), .found_in_folder = *name == '+'};
}

static void assert_summary(const pf_batch *batch, const char *want) {
    pf_text text = {0};
    summarise_batch(&text, batch);
    assert_string_equal(pf_text_string(&text), want);
    pf_text_free(&text);
}

static void survey_levels(pf_batch *batch) {
    for (size_t i = 0; i < pf_batch_count(batch); i++) {
        const pf_report *report = pf_batch_report(batch, i);
        pf_survey *survey = NULL;
        const pf_status status = pf_batch_survey(batch, i, &survey, NULL);
        if (status == PF_NO_MEMORY) continue;
        assert_status(status, pf_batch_subject(batch, i) == PF_ABOUT_LEVEL ? PF_OK : PF_BAD_INPUT);
        for (size_t exit = 0; survey && exit < report->exit_count; exit++)
            assert_int_equal(survey->walks[exit].count, report->exits[exit].cost + 1);
        pf_survey_destroy(survey);
    }
}

static void play(const pf_allocator *allocator, void *context) {
    const scene *known = context;
    stage set;
    set_stage(&set, known);
    set.options.lists_files_read = true;
    pf_batch *batch = NULL;
    const pf_status status = pf_batch_check(allocator, set.named, set.count, &set.options, &batch);
    if (status == PF_NO_MEMORY) return;
    assert_ok(status);
    assert_summary(batch, known->summary);
    survey_levels(batch);
    pf_batch_destroy(batch);
}

static void scenes_hold_whichever_allocation_fails(void **state) {
    (void)state;
    for (size_t i = 0; i < PF_COUNT(SCENES); i++) {
        scene known = SCENES[i];
        fail_each_allocation(play, &known);
    }
}

static void run_last_first(size_t count, pf_work *work, void *task) {
    while (count > 0) work(task, --count);
}

static void any_worker_gives_the_same_reports(void **state) {
    (void)state;
    for (size_t i = 0; i < PF_COUNT(SCENES); i++) {
        stage set;
        set_stage(&set, &SCENES[i]);
        set.options.run = run_last_first;
        set.options.jobs = 3;
        pf_batch *batch = NULL;
        assert_ok(pf_batch_check(NULL, set.named, set.count, &set.options, &batch));
        assert_summary(batch, SCENES[i].summary);
        pf_batch_destroy(batch);
    }
}

static void note_progress(void *context, size_t done, size_t total) {
    pf_text_format(context, "%zu/%zu ", done, total);
}

static void each_named_file_is_read_once(void **state) {
    (void)state;
    stage set;
    pf_text progress = {0};
    pf_batch *batch = NULL;
    set_stage(&set, &SCENES[0]);
    set.options.progress = note_progress;
    set.options.progress_context = &progress;
    set.options.lists_files_read = true;
    assert_ok(pf_batch_check(NULL, set.named, set.count, &set.options, &batch));
    for (const archived_file *file = set.files; file->path; file++)
        assert_int_equal(file->reads, 1);
    assert_string_equal(progress.bytes, "1/3 2/3 3/3 ");
    assert_string_equal(pf_batch_file_read(batch, 0), "config.ini");
    assert_string_equal(pf_batch_file_read(batch, 3), "west.tmx");
    assert_null(pf_batch_file_read(batch, 4));
    pf_batch_destroy(batch);
    pf_text_free(&progress);
}

static void a_lone_level_follows_only_links_to_itself(void **state) {
    (void)state;
    static const char TEXT[] = ROOM(SPLIT, START(0) WARP(1, "a 3 0") WARP(4, "elsewhere 0 0"));
    pf_load_options options = {0};
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    pf_report *report = NULL;
    assert_ok(pf_config_parse(NULL, "config.ini", CONFIG, strlen(CONFIG), &options.config, NULL));
    assert_ok(pf_loader_create(NULL, NULL, &loader));
    assert_ok(pf_parse(loader, "a.tmx", TEXT, strlen(TEXT), &options, &level, NULL));
    assert_ok(pf_validate(level, &report));
    assert_true(report->exits[1].reachable);
    assert_int_equal(report->errors, 0);
    assert_int_equal(report->warnings, 1);
    const pf_finding *partial = &report->findings[0];
    assert_string_equal(partial->layer, "things");
    assert_string_equal(partial->object_id, "74");
    assert_int_equal(partial->line, 2);
    pf_report_destroy(report);
    pf_level_destroy(level);
    pf_loader_destroy(loader);
    pf_config_release(options.config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_worker_gives_the_same_reports),
        cmocka_unit_test(scenes_hold_whichever_allocation_fails),
        cmocka_unit_test(each_named_file_is_read_once),
        cmocka_unit_test(a_lone_level_follows_only_links_to_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
