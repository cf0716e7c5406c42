#include "helpers/failing_allocator.h"
#include "helpers/test.h"
#include "level/map.h"

#include <string.h>

enum { WIDTH = 40, LAYERS = 3, KINDS = 7 };

static pf_map *blank_map(int32_t width) {
    pf_map *map = NULL;
    assert_ok(pf_map_create(NULL, "maps/town.v2.tmx", PF_FORMAT_TMX, &map));
    assert_ok(pf_map_set_size(map, width, 1, (pf_place){0}, NULL));
    return map;
}

static pf_status lay(pf_map *map, int x, uint32_t layer, uint32_t id, pf_error *error) {
    return pf_map_add_stack(map, (pf_stack){id, (uint16_t)layer, 0, map->cells[x]}, &map->cells[x],
                            error);
}

static pf_status paint_layers(pf_map *map, uint32_t ids[LAYERS][WIDTH]) {
    uint64_t seed = 1;
    PF_TRY(pf_map_set_size(map, WIDTH, 1, (pf_place){0}, NULL));
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
        for (int x = 0; x < WIDTH; x++) ids[layer][x] = (uint32_t)random_below(&seed, KINDS);
        PF_TRY(pf_map_add_layer(map, (pf_layer){0}, NULL));
        for (int x = 0; x < WIDTH; x++)
            if (ids[layer][x] != 0) PF_TRY(lay(map, x, layer, ids[layer][x], NULL));
    }
    return PF_OK;
}

static void assert_stacked(const pf_map *map, uint32_t ids[LAYERS][WIDTH]) {
    for (int x = 0; x < WIDTH; x++) {
        uint32_t stack = map->cells[x];
        for (int layer = LAYERS - 1; layer >= 0; layer--) {
            if (ids[layer][x] == 0) continue;
            const pf_stack top = pf_stacks_top(&map->stacks, stack);
            assert_int_equal(top.tile, ids[layer][x]);
            assert_int_equal(top.layer, layer);
            stack = top.below;
        }
        assert_int_equal(stack, PF_EMPTY_STACK);
    }
}

static void assert_counted(pf_tile_histogram histogram, const uint32_t ids[WIDTH]) {
    size_t counts[KINDS] = {0};
    for (int x = 0; x < WIDTH; x++) counts[ids[x]]++;
    size_t seen = 0;
    for (int id = 1; id < KINDS; id++) {
        if (counts[id] == 0) continue;
        assert_int_equal(histogram.items[seen].tile, id);
        assert_int_equal(histogram.items[seen++].count, counts[id]);
    }
    assert_int_equal(histogram.count, seen);
}

static void paint_and_count(const pf_allocator *allocator, void *context) {
    (void)context;
    pf_map *map = NULL;
    pf_arena arena = {.allocator = *allocator};
    const pf_tile_histogram *layers = NULL;
    uint32_t ids[LAYERS][WIDTH];
    if (pf_map_create(allocator, "a.tmx", PF_FORMAT_TMX, &map) == PF_OK &&
        paint_layers(map, ids) == PF_OK && pf_map_histograms(map, &arena, &layers) == PF_OK) {
        assert_stacked(map, ids);
        for (int layer = 0; layer < LAYERS; layer++) assert_counted(layers[layer], ids[layer]);
    }
    pf_arena_free(&arena);
    pf_map_release(map);
}

static void painted_tiles_are_stacked_and_counted(void **state) {
    fail_each_allocation(paint_and_count, state);
}

static void a_map_is_named_after_its_file(void **state) {
    (void)state;
    pf_map *map = blank_map(1);
    assert_string_equal(map->name, "town.v2");
    assert_true(map->from_editor);
    pf_map_release(map);
}

static void layers_and_stacks_are_limited(void **state) {
    (void)state;
    pf_map *map = blank_map(1);
    pf_error error;
    for (int i = 0; i < PF_MAX_LAYERS; i++) assert_ok(pf_map_add_layer(map, (pf_layer){0}, NULL));
    assert_status(pf_map_add_layer(map, (pf_layer){0}, &error), PF_BAD_INPUT);
    assert_non_null(strstr(error.cause, "4096 layers"));

    while (lay(map, 0, 0, 1, &error) == PF_OK) continue;
    assert_int_equal(map->stacks.filled, PF_MAX_STACKS);
    assert_non_null(strstr(error.cause, "4194304 different stacks"));
    pf_map_release(map);
}

static void a_tileset_finds_its_tiles(void **state) {
    (void)state;
    pf_tileset *tileset = NULL;
    assert_ok(pf_tileset_create(NULL, &tileset));
    assert_null(pf_tileset_tile(tileset, 0));
    const pf_tile_info tiles[] = {{.id = 9, .name = "door"}, {.id = 2, .name = "wall"}};
    assert_ok(pf_tileset_set_tiles(tileset, tiles, PF_COUNT(tiles)));
    assert_string_equal(pf_tileset_tile(tileset, 2)->name, "wall");
    assert_string_equal(pf_tileset_tile(tileset, 9)->name, "door");
    assert_null(pf_tileset_tile(tileset, 3));
    pf_tileset_release(tileset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(painted_tiles_are_stacked_and_counted),
        cmocka_unit_test(a_map_is_named_after_its_file),
        cmocka_unit_test(layers_and_stacks_are_limited),
        cmocka_unit_test(a_tileset_finds_its_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
