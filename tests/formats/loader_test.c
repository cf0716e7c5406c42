#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/reading.h"
#include "helpers/failing_allocator.h"

static const char OURS[] = "[tiles]\nwalkable = 7\n";

/* `want` is the config's path, or "defaults". */
static void assert_config_of(pf_loader *loader, const char *level, const char *want) {
    pf_config *config = NULL;
    assert_ok(pf_loader_find_config(loader, level, &config, NULL));
    assert_string_equal(pf_config_name(config) ? pf_config_name(config) : "defaults", want);
    pf_config_release(config);
}

static void the_nearest_config_of_ours_applies(void **state) {
    (void)state;
    archived_file files[] = {{"config.ini", OURS, 0},
                             {"a/config.ini", OURS, 0},
                             {"a/b/config.ini", "[video]\nnot even a setting\n", 0},
                             {"/game/config.ini", OURS, 0},
                             {0}};
    pf_loader *loader = NULL;
    assert_ok(archive_loader(NULL, files, &loader));
    assert_config_of(loader, "a/b/c/level.txt", "a/config.ini");
    assert_config_of(loader, "./a\\level.txt", "a/config.ini");
    assert_config_of(loader, "a/../z/level.txt", "config.ini");
    assert_config_of(loader, "level.txt", "config.ini");
    assert_config_of(loader, "../level.txt", "defaults");
    assert_config_of(loader, "/game/maps/level.txt", "/game/config.ini");
    assert_config_of(loader, "/other/level.txt", "defaults");
    assert_int_equal(files[1].reads, 1);
    pf_loader_destroy(loader);
}

static void a_folder_is_searched_once_and_an_archive_has_a_top(void **state) {
    (void)state;
    archived_file files[] = {{"../config.ini", OURS, 0}, {0}};
    pf_loader *loader = NULL;
    assert_ok(archive_loader(NULL, files, &loader));
    assert_config_of(loader, "a/one.txt", "defaults");
    assert_config_of(loader, "a/two.txt", "defaults");
    assert_int_equal(files[1].reads, 2);
    pf_loader_destroy(loader);
}

static void on_disk_the_search_goes_above_the_current_folder(void **state) {
    (void)state;
    pf_loader *loader = NULL;
    assert_ok(pf_loader_create(NULL, NULL, &loader));
    assert_int_equal(chdir("tests/formats"), 0);
    assert_config_of(loader, "level.txt", "../../config.ini");
    assert_int_equal(chdir("../.."), 0);
    pf_loader_destroy(loader);
}

static void a_config_that_cannot_be_read_is_not_absent(void **state) {
    (void)state;
    char folder[] = "/tmp/pathfind-XXXXXX", path[64], level[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/config.ini", folder);
    snprintf(level, sizeof level, "%s/maps/a.txt", folder);
    for (int is_link = 0; is_link < 2; is_link++) {
        assert_int_equal(is_link ? symlink("gone.ini", path) : mkdir(path, 0700), 0);
        pf_loader *loader = NULL;
        pf_config *config = NULL;
        pf_error error;
        assert_ok(pf_loader_create(NULL, NULL, &loader));
        assert_status(pf_loader_find_config(loader, level, &config, &error), PF_BAD_INPUT);
        assert_string_equal(error.file, path);
        pf_loader_destroy(loader);
        assert_int_equal(remove(path), 0);
    }
    assert_int_equal(remove(folder), 0);
}

static void files_of_an_extension_are_found_above(void **state) {
    (void)state;
    pf_loader *loader = NULL;
    pf_names found;
    assert_ok(pf_loader_create(NULL, NULL, &loader));
    assert_ok(pf_loader_find_above(loader, "src/base/no/such.tmx", ".h", &found));
    assert_true(found.count > 1 && strncmp(found.items[0], "src/base/", 9) == 0);
    assert_true(strcmp(found.items[0], found.items[1]) < 0);
    assert_ok(pf_loader_find_above(loader, "src/a.tmx", ".no-such-extension", &found));
    assert_int_equal(found.count, 0);
    pf_loader_destroy(loader);
}

static void failures_name_their_file(void **state) {
    (void)state;
    archived_file files[] = {{"a/config.ini", "[tiles]\nwalkabel = 0\n", 0},
                             {"a/b.txt", "SE", 0},
                             {"c.txt", "SE", 0},
                             {0}};
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    pf_error error;
    assert_ok(archive_loader(NULL, files, &loader));
    assert_status(pf_load(loader, "a/b.txt", NULL, &level, &error), PF_BAD_INPUT);
    assert_string_equal(error.file, "a/config.ini");
    assert_int_equal(error.line, 2);
    assert_status(pf_load(loader, "gone.txt", NULL, &level, &error), PF_NOT_FOUND);
    assert_string_equal(error.file, "gone.txt");
    assert_status(pf_load(loader, "c.txt", &(pf_load_options){.level = "d"}, &level, &error),
                  PF_NOT_FOUND);
    assert_string_equal(error.cause, "has no level named 'd', only 'c'");
    assert_null(level);
    pf_loader_destroy(loader);
}

static void a_named_format_overrules_the_content(void **state) {
    (void)state;
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    assert_ok(pf_loader_create(NULL, NULL, &loader));
    assert_ok(pf_parse(loader, "a", "0 0", 3, &(pf_load_options){.format = PF_FORMAT_CHARACTERS},
                       &level, NULL));
    pf_loader_destroy(loader);
    assert_int_equal(pf_level_width(level), 3);
    pf_level_destroy(level);
}

static void load_with_config(const pf_allocator *allocator, void *context) {
    (void)context;
    archived_file files[] = {{"config.ini", OURS, 0}, {"a/b.csv", "7,0\n", 0}, {0}};
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    if (archive_loader(allocator, files, &loader) != PF_OK) return;
    if (pf_load(loader, "a/b.csv", NULL, &level, NULL) != PF_OK)
        assert_ok(pf_load(loader, "a/b.csv", NULL, &level, NULL));
    assert_true(pf_walkable(pf_level_grid(level), (pf_cell){0, 0}));
    assert_false(pf_walkable(pf_level_grid(level), (pf_cell){1, 0}));
    pf_level_destroy(level);
    pf_loader_destroy(loader);
}

static void loading_survives_failed_allocations(void **state) {
    fail_each_allocation(load_with_config, state);
}

static double cost_from_spawn_to_exit(const char *path) {
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    pf_markers spawns, exits;
    double cost = 0;
    assert_ok(pf_loader_create(NULL, NULL, &loader));
    assert_ok(pf_load(loader, path, NULL, &level, NULL));
    assert_ok(pf_level_markers(level, PF_SPAWN, &spawns));
    assert_ok(pf_level_markers(level, PF_EXIT, &exits));
    assert_ok(
        pf_distance(pf_level_grid(level), spawns.items->cell, exits.items->cell, NULL, &cost));
    pf_level_destroy(level);
    pf_loader_destroy(loader);
    return cost;
}

static void the_classic_mazes_have_their_known_lengths(void **state) {
    (void)state;
    assert_int_equal((int)cost_from_spawn_to_exit("levels/maze-10x10.txt"), 14);
    assert_int_equal((int)cost_from_spawn_to_exit("levels/maze-5x5.txt"), 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_config_of_ours_applies),
        cmocka_unit_test(a_folder_is_searched_once_and_an_archive_has_a_top),
        cmocka_unit_test(on_disk_the_search_goes_above_the_current_folder),
        cmocka_unit_test(a_config_that_cannot_be_read_is_not_absent),
        cmocka_unit_test(files_of_an_extension_are_found_above),
        cmocka_unit_test(failures_name_their_file),
        cmocka_unit_test(a_named_format_overrules_the_content),
        cmocka_unit_test(loading_survives_failed_allocations),
        cmocka_unit_test(the_classic_mazes_have_their_known_lengths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
