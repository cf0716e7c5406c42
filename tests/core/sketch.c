#include "core/sketch.h"

#include <stdlib.h>
#include <string.h>

pf_grid *sketch(const char *rows, pf_movement movement) {
    pf_terrain terrain[1024];
    int32_t count = 0;
    for (const char *tile = rows; *tile; tile++) {
        if (*tile == '/') continue;
        terrain[count] = (pf_terrain){*tile == '~' ? 5 : 1, *tile == '>' ? PF_ONEWAY_EAST : 0};
        if (*tile == '#') terrain[count] = (pf_terrain){0, PF_OPAQUE};
        const char *features = "H-=^", *feature = strchr(features, *tile);
        if (feature) terrain[count].traits = (uint8_t)(PF_LADDER * (feature - features + 1));
        count++;
    }
    const int32_t width = (int32_t)strcspn(rows, "/");
    pf_grid *grid = NULL;
    assert_ok(pf_grid_create(NULL, width, count / width, terrain, &movement, &grid));
    return grid;
}

pf_grid *open_floor(int32_t width, int32_t height, pf_movement movement,
                    const pf_allocator *allocator) {
    pf_terrain *terrain = malloc((size_t)width * (size_t)height * sizeof *terrain);
    for (int32_t i = 0; i < width * height; i++) terrain[i] = (pf_terrain){1, 0};
    pf_grid *grid = NULL;
    const pf_status status = pf_grid_create(allocator, width, height, terrain, &movement, &grid);
    free(terrain);
    assert_ok(status);
    return grid;
}
