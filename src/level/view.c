/* From compiled rules and a level's edits to an agent's grid, and to the cell where it stands. */
#include <stdlib.h>

#include "level/rules.h"

/* ---- The grid ---- */

/* A stack's terrain, in four bytes so that one load fetches it. */
typedef union {
    struct {
        pf_terrain terrain;
        uint16_t has_marker;
    } parts;
    uint32_t bits;
} stack_entry;

pf_movement pf_compiled_movement(const pf_compiled_rules *compiled) {
    const pf_geometry *geometry = &compiled->matcher.map->geometry;
    pf_movement movement = compiled->profile->movement;
    if (movement.view == PF_SIDE_VIEW) {
        movement.moves = 4;
        movement.stagger = PF_UNSTAGGERED;
        movement.wrap &= PF_WRAP_X;
        return movement;
    }
    if (geometry->orientation == PF_HEXAGONAL) movement.moves = 6;
    /* The config counts odd and even from the editor's 0, where an infinite map need not begin. */
    if (geometry->stagger == PF_UNSTAGGERED && movement.moves == 6)
        movement.stagger = pf_stagger_from(geometry->corner, movement.stagger);
    else
        movement.stagger = geometry->stagger;
    return movement;
}

/* The pass that nearly every cell takes. Returns whether the row holds a marker. */
static bool fill_plain_row(const stack_entry *restrict entries, const uint32_t *restrict stacks,
                           int32_t width, pf_terrain *restrict row) {
    stack_entry seen = {.bits = 0};
    PF_UNROLL(8)
    for (int32_t x = 0; x < width; x++) {
        const stack_entry entry = entries[stacks[x]];
        row[x] = entry.parts.terrain;
        seen.bits |= entry.bits;
    }
    return seen.parts.has_marker;
}

static void fill_row(pf_level_view view, const stack_entry *entries, pf_doors doors, int32_t y,
                     pf_terrain *row) {
    pf_compiled_rules *compiled = view.compiled;
    const int32_t width = view.edits->map->width;
    const pf_content *contents = pf_edits_row(view.edits, y);
    const bool edited = pf_row_is_edited(view.edits, y);
    if (!edited) compiled->rows_without_markers[y] = !fill_plain_row(entries, contents, width, row);
    const pf_effect *objects = compiled->object_rows ? compiled->object_rows[y] : NULL;
    const pf_effect *shapes = compiled->shape_rows ? compiled->shape_rows[y] : NULL;
    for (int32_t x = 0; (edited || objects || shapes) && x < width; x++)
        if (edited || (objects && pf_has_effect(objects[x])) ||
            (shapes && pf_has_effect(shapes[x])))
            row[x] = pf_content_terrain(compiled, view.edits, contents[x], (pf_cell){x, y}, doors);
}

static pf_status fill_terrain(pf_level_view view, pf_doors doors, pf_terrain *terrain) {
    const pf_compiled_rules *compiled = view.compiled;
    const pf_map *map = view.edits->map;
    stack_entry *entries =
        pf_allocate(&map->arena.allocator, compiled->stack_count, sizeof *entries);
    if (!entries) return PF_NO_MEMORY;
    for (uint32_t stack = 0; stack < compiled->stack_count; stack++) {
        const pf_match_result *result = &compiled->stacks[stack].total;
        entries[stack].parts.terrain =
            pf_effect_terrain(compiled, result->effect, PF_BY_RULES, doors);
        entries[stack].parts.has_marker = result->tags != NULL;
    }
    for (int32_t y = 0; y < map->height; y++)
        fill_row(view, entries, doors, y, terrain + y * map->width);
    pf_free(&map->arena.allocator, entries);
    return PF_OK;
}

pf_status pf_view_grid(pf_level_view view, pf_doors doors, pf_grid **grid, pf_error *error) {
    const pf_map *map = view.edits->map;
    const pf_allocator *allocator = &map->arena.allocator;
    const pf_movement movement = pf_compiled_movement(view.compiled);
    *grid = NULL;
    if (movement.view == PF_SIDE_VIEW && map->geometry.orientation != PF_ORTHOGONAL)
        return pf_fail(error, (pf_place){.file = map->file},
                       "view = side needs an orthogonal map, not an isometric or hexagonal one");
    if (movement.size > 1 && movement.stagger != PF_UNSTAGGERED)
        return pf_fail(error, (pf_place){.file = map->file},
                       "a body on a staggered or hexagonal map must have size = 1");
    if (!pf_can_wrap(movement, map->width, map->height)) {
        const bool by_columns = pf_staggers_columns(movement.stagger);
        return pf_fail(error, (pf_place){.file = map->file},
                       "its %d staggered %s cannot wrap in %s, as the first and last would not fit "
                       "together; add or remove one",
                       by_columns ? map->width : map->height, by_columns ? "columns" : "rows",
                       by_columns ? "x" : "y");
    }

    pf_terrain *terrain =
        pf_allocate(allocator, (size_t)map->width * (size_t)map->height, sizeof *terrain);
    pf_status status = terrain ? fill_terrain(view, doors, terrain) : PF_NO_MEMORY;
    if (status == PF_OK)
        status = pf_grid_create(allocator, map->width, map->height, terrain, &movement, grid);
    pf_free(allocator, terrain);
    return status;
}

/* ---- Where a body stands when an object places it ---- */

/* A pivot that is deeper in a wall than this many cells stays there. */
enum { MAX_WALL_DEPTH = 16 };

bool pf_object_covers(const pf_object *object, pf_cell cell) {
    for (size_t low = 0, high = object->spans.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const pf_span span = object->spans.items[middle];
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
    for (size_t i = 0; i < object->spans.count; i++) {
        const pf_span span = object->spans.items[i];
        const pf_cell cell = {PF_MIN(PF_MAX(pivot.x, span.x), span.x + span.length - 1), span.y};
        if (squared_distance(cell, pivot) < squared_distance(nearest, pivot)) nearest = cell;
    }
    return nearest;
}

bool pf_is_floor_in_map(const pf_compiled_rules *compiled, pf_cell cell) {
    const pf_map *map = compiled->matcher.map;
    if (!pf_map_holds(map, cell)) return false;
    const uint32_t stack = map->cells[cell.y * map->width + cell.x];
    return pf_content_terrain(compiled, NULL, stack, cell, PF_DOORS_BY_KEYS).cost > 0;
}

bool pf_object_covers_floor(const pf_compiled_rules *compiled, const pf_object *object) {
    const pf_spans spans = object->spans;
    for (const pf_span *span = spans.items; span < spans.items + spans.count; span++)
        for (int32_t x = span->x; x < span->x + span->length; x++)
            if (pf_is_floor_in_map(compiled, (pf_cell){x, span->y})) return true;
    return false;
}

/* Looks in growing squares, and stops at the first that holds any open cell, covered or not. So the
 * body leaves a wall by its nearest side, and never passes through it. */
static pf_cell leave_wall(const pf_compiled_rules *compiled, const pf_object *object,
                          pf_cell from) {
    pf_cell best = from;
    int64_t best_distance = INT64_MAX;
    bool found_open = false;
    for (int32_t radius = 0; radius <= MAX_WALL_DEPTH && !found_open; radius++) {
        for (int32_t dy = -radius; dy <= radius; dy++) {
            for (int32_t dx = -radius; dx <= radius; dx += abs(dy) == radius ? 1 : 2 * radius) {
                const pf_cell cell = {from.x + dx, from.y + dy};
                if (!pf_is_floor_in_map(compiled, cell)) continue;
                found_open = true;
                if (!pf_object_covers(object, cell) ||
                    squared_distance(cell, from) >= best_distance)
                    continue;
                best = cell;
                best_distance = squared_distance(cell, from);
            }
        }
    }
    return best;
}

static bool body_fits(const pf_compiled_rules *compiled, pf_cell position, pf_body body) {
    for (int32_t y = position.y - body.rise; y < position.y - body.rise + body.height; y++)
        for (int32_t x = position.x; x < position.x + body.width; x++)
            if (!pf_is_floor_in_map(compiled, (pf_cell){x, y})) return false;
    return true;
}

/* From the side, the pivot of a sprite may be at its head, and its feet are what it stands by. */
static pf_cell lowest_open_cell(const pf_compiled_rules *compiled, const pf_object *object,
                                pf_cell cell) {
    for (pf_cell below = {cell.x, cell.y + 1};
         pf_object_covers(object, below) && pf_is_floor_in_map(compiled, below); below.y++)
        cell = below;
    return cell;
}

pf_cell pf_standing_cell(const pf_compiled_rules *compiled, const pf_object *object) {
    if (object->spans.count == 0) return object->anchor;
    pf_cell foot = leave_wall(compiled, object, covered_cell_at_pivot(object));
    if (compiled->profile->movement.view == PF_SIDE_VIEW)
        foot = lowest_open_cell(compiled, object, foot);
    /* A big body goes anywhere that keeps it over the foot. */
    const pf_body body = pf_body_of(compiled->profile->movement);
    for (int32_t y = foot.y + body.rise - body.height + 1; y <= foot.y + body.rise; y++)
        for (int32_t x = foot.x - body.width + 1; x <= foot.x; x++)
            if (pf_object_covers(object, (pf_cell){x, y}) &&
                body_fits(compiled, (pf_cell){x, y}, body))
                return (pf_cell){x, y};
    return foot;
}
