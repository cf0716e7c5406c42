/* Worlds that are read through the host's own reader, with each allocation failing in turn. */
#include "formats/tiled/world.h"

#include "formats/reading.h"
#include "helpers/failing_allocator.h"

/* The folder is listed on disk, where it holds base64.tmx. */
static void read_a_pattern(const pf_allocator *allocator, void *context) {
    (void)context;
    archived_file files[] = {{"tests/fixtures/tiled/w.world",
                              "{\"patterns\": [{\"regexp\": \"(?i)^BASE(?<x>\\\\d)(\\\\d)\\\\b\", "
                              "\"multiplierY\": -8}]}",
                              0},
                             {0}};
    const pf_files reader = {.read = read_archived, .context = files, .on_disk = true};
    pf_loader *loader = NULL;
    const pf_tiled_world *world = NULL;
    pf_status status = pf_loader_create(allocator, &reader, &loader);
    if (status == PF_OK) status = pf_read_tiled_world(loader, files->path, &world, NULL);
    if (status == PF_OK) {
        assert_int_equal(world->count, 1);
        assert_string_equal(world->maps->path, "tests/fixtures/tiled/base64.tmx");
        assert_true(world->maps->position.x == 6 && world->maps->position.y == -32);
    } else {
        assert_status(status, PF_NO_MEMORY);
    }
    pf_loader_destroy(loader);
}

static void a_pattern_survives_failed_allocations(void **state) {
    fail_each_allocation(read_a_pattern, state);
}

#define ROOM                                                                                       \
    "<map width='2' height='1' tilewidth='8' tileheight='8'><layer name='Walls' width='2' "        \
    "height='1'><data encoding='csv'>0,0</data></layer></map>"

static void load_from_a_world(const pf_allocator *allocator, void *context) {
    (void)context;
    archived_file files[] = {
        {"config.ini", "[tiles]\nsolid =\nworld = art/w.world\n[check]\nignore = old\n", 0},
        {"art/w.world",
         "{\"maps\": [{\"fileName\": \"../a.tmx\"}, {\"fileName\": \"../cave/b.tmx\", \"x\": 16}]}",
         0},
        {"a.tmx", ROOM, 0},
        {"cave/b.tmx", ROOM, 0},
        {0}};
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    pf_markers exits;
    pf_status status = archive_loader(allocator, files, &loader);
    if (status == PF_OK) status = pf_load(loader, "cave/b.tmx", NULL, &level, NULL);
    if (status == PF_OK) status = pf_level_markers(level, PF_EXIT, &exits);
    if (status == PF_OK) {
        assert_int_equal(exits.count, 1);
        assert_string_equal(exits.items[0].destination.level, "../a");
        assert_int_equal(exits.items[0].destination.cell.x, 1);
    } else {
        assert_status(status, PF_NO_MEMORY);
    }
    pf_level_destroy(level);
    pf_loader_destroy(loader);
}

static void a_named_world_survives_failed_allocations(void **state) {
    fail_each_allocation(load_from_a_world, state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_survives_failed_allocations),
        cmocka_unit_test(a_named_world_survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
