/* The one cell where a body stands when an object places it: a spawn, or the end of a link. */
#include <stdlib.h>

#include "level/view.h"

/* A pivot that is deeper in a wall than this many cells stays there. */
enum { MAX_WALL_DEPTH = 16 };

static bool covers(const pf_object *object, pf_cell cell) {
    for (size_t low = 0, high = object->span_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const pf_span span = object->spans[middle];
        if (pf_reading_order(cell, (pf_cell){span.x, span.y}) < 0)
            high = middle;
        else if (cell.y > span.y || cell.x >= span.x + span.length)
            low = middle + 1;
        else
            return true;
    }
    return false;
}

static int64_t squared_distance(pf_cell one, pf_cell other) {
    const int64_t dx = (int64_t)one.x - other.x, dy = (int64_t)one.y - other.y;
    return dx * dx + dy * dy;
}

/* A pivot may lie off the map, on the object's far border, or outside a rounded shape. */
static pf_cell covered_cell_at_pivot(const pf_object *object) {
    const pf_cell pivot = object->pivot;
    pf_cell nearest = object->anchor;
    for (size_t i = 0; i < object->span_count; i++) {
        const pf_span span = object->spans[i];
        const pf_cell cell = {PF_MIN(PF_MAX(pivot.x, span.x), span.x + span.length - 1), span.y};
        if (squared_distance(cell, pivot) < squared_distance(nearest, pivot)) nearest = cell;
    }
    return nearest;
}

bool pf_is_floor_in_map(const pf_rulebook *book, pf_cell cell) {
    const pf_map *map = book->matcher.map;
    if (!pf_map_holds(map, cell)) return false;
    const uint32_t stack = map->cells[cell.y * map->width + cell.x];
    return pf_content_terrain(book, stack, cell, PF_DOORS_BY_KEYS).cost > 0;
}

/* Looks in growing squares, and stops at the first that holds any open cell, covered or not. So the
 * body leaves a wall by its nearest side, and never passes through it. */
static pf_cell leave_wall(const pf_rulebook *book, const pf_object *object, pf_cell from) {
    pf_cell best = from;
    int64_t best_distance = INT64_MAX;
    bool found_open = false;
    for (int32_t radius = 0; radius <= MAX_WALL_DEPTH && !found_open; radius++) {
        for (int32_t dy = -radius; dy <= radius; dy++) {
            for (int32_t dx = -radius; dx <= radius; dx += abs(dy) == radius ? 1 : 2 * radius) {
                const pf_cell cell = {from.x + dx, from.y + dy};
                if (!pf_is_floor_in_map(book, cell)) continue;
                found_open = true;
                if (!covers(object, cell) || squared_distance(cell, from) >= best_distance)
                    continue;
                best = cell;
                best_distance = squared_distance(cell, from);
            }
        }
    }
    return best;
}

static bool body_fits(const pf_rulebook *book, pf_cell corner, int size) {
    for (int32_t y = corner.y + size; y-- > corner.y;)
        for (int32_t x = corner.x + size; x-- > corner.x;)
            if (!pf_is_floor_in_map(book, (pf_cell){x, y})) return false;
    return true;
}

pf_cell pf_standing_cell(const pf_rulebook *book, const pf_object *object) {
    if (object->span_count == 0) return object->anchor;
    const pf_cell foot = leave_wall(book, object, covered_cell_at_pivot(object));
    /* A big body is placed by its top-left cell, anywhere that keeps it over the foot. */
    const int size = book->profile->movement.size;
    for (int32_t y = foot.y - size + 1; y <= foot.y; y++)
        for (int32_t x = foot.x - size + 1; x <= foot.x; x++)
            if (covers(object, (pf_cell){x, y}) && body_fits(book, (pf_cell){x, y}, size))
                return (pf_cell){x, y};
    return foot;
}
