#include "check/scenes.h"
#include "check/summary.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"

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
        pf_level_detail *survey = NULL;
        const pf_status status = pf_batch_detail(batch, i, &survey, NULL);
        if (status == PF_NO_MEMORY) continue;
        assert_status(status, pf_batch_subject(batch, i) == PF_ABOUT_LEVEL ? PF_OK : PF_BAD_INPUT);
        for (size_t exit = 0; survey && exit < report->exit_count; exit++)
            assert_int_equal(survey->walks[exit].count, report->exits[exit].cost + 1);
        pf_level_detail_destroy(survey);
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
    assert_summary(batch, known->expected);
    survey_levels(batch);
    pf_batch_destroy(batch);
}

static void scenes_hold_whichever_allocation_fails(void **state) {
    (void)state;
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        scene known = SCENES[i];
        fail_each_allocation(play, &known);
    }
}

static void run_last_first(size_t count, pf_work *work, void *task) {
    while (count > 0) work(task, --count);
}

static void any_worker_gives_the_same_reports(void **state) {
    (void)state;
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        stage set;
        set_stage(&set, &SCENES[i]);
        set.options.run = run_last_first;
        set.options.jobs = 3;
        pf_batch *batch = NULL;
        assert_ok(pf_batch_check(NULL, set.named, set.count, &set.options, &batch));
        assert_summary(batch, SCENES[i].expected);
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
    assert_int_equal(report->warnings, 2);
    assert_string_equal(report->findings[1].question, "links");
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
