/* Where the edges of neighbouring levels meet. */
#include <string.h>

#include "formats/ldtk/project.h"

/* A level's extent along one axis of the world. */
typedef struct {
    double start, end; /* in pixels */
    int32_t cells;
} extent;

/* A border's part along one axis. */
typedef struct {
    int32_t first, last, shift;
} stretch;

static extent extent_of(const pf_ldtk_level *level, const char *start_key, const char *size_key,
                        int32_t cells) {
    const double start = pf_json_number(level->json, start_key, 0);
    return (extent){start, start + pf_json_number(level->json, size_key, 0), cells};
}

/* Whether one ends just where the other begins. */
static bool abut(extent ours, extent theirs, stretch *edge) {
    if (ours.end == theirs.start)
        *edge = (stretch){ours.cells - 1, ours.cells - 1, 1 - ours.cells};
    else
        *edge = (stretch){0, 0, theirs.cells - 1};
    return ours.end == theirs.start || ours.start == theirs.end;
}

/* Whether they share cells. Levels need not line up with each other's grid; rounding half a cell
 * away from zero pairs the same cells from either side. */
static bool overlap(extent ours, extent theirs, int32_t cell, stretch *shared) {
    const int32_t shift = pf_ldtk_floor(round((ours.start - theirs.start) / cell));
    *shared = (stretch){PF_MAX(0, -shift), PF_MIN(ours.cells, theirs.cells - shift) - 1, shift};
    return shared->first <= shared->last && ours.start < theirs.end && theirs.start < ours.end;
}

static bool find_border(const pf_ldtk_level *ours, const pf_ldtk_level *theirs, pf_border *border) {
    const int32_t cell = ours->map->geometry.tile_width;
    if (cell != theirs->map->geometry.tile_width ||
        pf_json_number(ours->json, "worldDepth", 0) !=
            pf_json_number(theirs->json, "worldDepth", 0))
        return false;
    const extent our_x = extent_of(ours, "worldX", "pxWid", ours->map->width);
    const extent our_y = extent_of(ours, "worldY", "pxHei", ours->map->height);
    const extent their_x = extent_of(theirs, "worldX", "pxWid", theirs->map->width);
    const extent their_y = extent_of(theirs, "worldY", "pxHei", theirs->map->height);
    stretch x, y;
    if (!(abut(our_x, their_x, &x) && overlap(our_y, their_y, cell, &y)) &&
        !(abut(our_y, their_y, &y) && overlap(our_x, their_x, cell, &x)))
        return false;
    *border = (pf_border){
        .first = {x.first, y.first}, .last = {x.last, y.last}, .shift = {x.shift, y.shift}};
    return true;
}

pf_status pf_ldtk_add_borders(const pf_ldtk_project *project, const pf_ldtk_level *level) {
    pf_map *map = level->map;
    const json_t *neighbours = json_object_get(level->json, "__neighbours");
    for (size_t i = 0; i < json_array_size(neighbours); i++) {
        pf_ldtk_level *neighbour = pf_ldtk_referred_level(project, json_array_get(neighbours, i));
        pf_border border;
        if (!neighbour || neighbour->joined_to == level || !find_border(level, neighbour, &border))
            continue;
        neighbour->joined_to = level;
        border.level = pf_arena_string(&map->arena, neighbour->name, strlen(neighbour->name));
        if (!border.level) return PF_NO_MEMORY;
        PF_TRY(PF_RESERVE(&map->arena.allocator, map->borders, map->border_count + 1));
        map->borders[map->border_count++] = border;
    }
    return PF_OK;
}
