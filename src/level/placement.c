/* A map's edges, and where they meet those of another level of its world. */
#include <math.h>

#include "level/map.h"

pf_box pf_map_edge(const pf_map *map, int side) {
    pf_box edge = map->bounds;
    if (side == PF_EAST) edge.first.x = edge.last.x;
    if (side == PF_WEST) edge.last.x = edge.first.x;
    if (side == PF_SOUTH) edge.first.y = edge.last.y;
    if (side == PF_NORTH) edge.last.y = edge.first.y;
    return edge;
}

/* A level's extent along one axis of the world. */
typedef struct {
    double start, end;   /* in pixels */
    int32_t first, last; /* in cells */
    int32_t cell_size;
} level_extent;

/* A border's part along one axis. */
typedef struct {
    int32_t first, last, shift;
} border_range;

static level_extent extent_across(const pf_map *map) {
    const double start = map->placement.position.x;
    return (level_extent){start, start + map->placement.size.x, map->bounds.first.x,
                          map->bounds.last.x, map->geometry.tile_width};
}

static level_extent extent_down(const pf_map *map) {
    const double start = map->placement.position.y;
    return (level_extent){start, start + map->placement.size.y, map->bounds.first.y,
                          map->bounds.last.y, map->geometry.tile_height};
}

/* Whether one ends just where the other begins. */
static bool abut(level_extent ours, level_extent theirs, border_range *edge) {
    if (ours.end == theirs.start)
        *edge = (border_range){ours.last, ours.last, theirs.first - ours.last};
    else
        *edge = (border_range){ours.first, ours.first, theirs.last - ours.first};
    return ours.end == theirs.start || ours.start == theirs.end;
}

/* Whether they share cells. Levels need not line up with each other's grid; rounding half a cell
 * away from zero pairs the same cells from either side. */
static bool overlap(level_extent ours, level_extent theirs, border_range *shared) {
    const double apart = round((ours.start - theirs.start) / ours.cell_size);
    if (fabs(apart) > PF_MAX_SIDE) return false;
    const int32_t shift = (int32_t)apart + theirs.first - ours.first;
    *shared = (border_range){PF_MAX(ours.first, theirs.first - shift),
                             PF_MIN(ours.last, theirs.last - shift), shift};
    return shared->first <= shared->last && ours.start < theirs.end && theirs.start < ours.end;
}

pf_status pf_map_add_border(pf_map *map, const pf_map *other, pf_border border) {
    const level_extent our_x = extent_across(map), their_x = extent_across(other);
    const level_extent our_y = extent_down(map), their_y = extent_down(other);
    if (our_x.cell_size != their_x.cell_size || our_y.cell_size != their_y.cell_size ||
        map->placement.depth != other->placement.depth)
        return PF_OK;
    border_range x, y;
    if (abut(our_x, their_x, &x) && overlap(our_y, their_y, &y))
        border.side = our_x.end == their_x.start ? PF_EAST : PF_WEST;
    else if (abut(our_y, their_y, &y) && overlap(our_x, their_x, &x))
        border.side = our_y.end == their_y.start ? PF_SOUTH : PF_NORTH;
    else
        return PF_OK;
    border.first = (pf_cell){x.first, y.first};
    border.last = (pf_cell){x.last, y.last};
    border.shift = (pf_cell){x.shift, y.shift};
    border.corner = other->geometry.corner;
    border.level = pf_arena_strdup(&map->arena, border.level);
    if (!border.level) return PF_NO_MEMORY;
    PF_TRY(PF_RESERVE(&map->arena.allocator, map->borders, map->border_count + 1));
    map->borders[map->border_count++] = border;
    return PF_OK;
}
