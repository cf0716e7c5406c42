/* Levels from tiles in memory. */
#include "level/level.h"

static pf_status stack_of(pf_map *map, pf_tile tile, uint32_t *stack, pf_error *error) {
    const pf_stack top = {.tile = tile};
    *stack = pf_stacks_find(&map->stacks, top);
    if (*stack != PF_EMPTY_STACK || tile == PF_NO_TILE) return PF_OK;
    if (pf_tile_is_valid(tile)) return pf_map_add_stack(map, top, stack, error);
    pf_fail(error, (pf_place){0}, "a tile is neither a character nor an ID that fits 32 bits");
    return PF_BAD_ARGUMENT;
}

static pf_status fill_map(pf_map *map, int32_t width, int32_t height, const pf_tile *tiles,
                          pf_error *error) {
    PF_TRY(pf_map_set_size(map, width, height, (pf_place){0}, error));
    PF_TRY(pf_map_add_layer(map, (pf_layer){.name = "tiles"}, error));
    for (int32_t i = 0; i < width * height; i++)
        PF_TRY(stack_of(map, tiles[i], &map->cells[i], error));
    return PF_OK;
}

pf_status pf_level_create(const pf_allocator *allocator, int32_t width, int32_t height,
                          const pf_tile *tiles, pf_config *config, pf_level **level,
                          pf_error *error) {
    pf_map *map = NULL;
    *level = NULL;
    pf_status status = pf_map_create(allocator, "", PF_FORMAT_NUMBERS, &map);
    if (status == PF_OK) status = fill_map(map, width, height, tiles, error);
    if (status == PF_OK) status = pf_level_from_map(map, config, NULL, 0, level, error);
    pf_map_release(map);
    return pf_explain_memory(status, NULL, error);
}
