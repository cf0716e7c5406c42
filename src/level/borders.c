/* Where the levels of a world meet, floor that faces floor is an exit. */
#include <string.h>

#include "core/grid/topology.h"
#include "level/markers.h"

static int32_t length_of(const pf_border *border) {
    return border->last.x - border->first.x + border->last.y - border->first.y + 1;
}

static pf_cell cell_along(const pf_border *border, int32_t step) {
    const pf_cell first = border->first;
    return border->last.x > first.x ? (pf_cell){first.x + step, first.y}
                                    : (pf_cell){first.x, first.y + step};
}

static pf_cell cell_beyond(const pf_border *border, int32_t step) {
    const pf_cell cell = cell_along(border, step);
    return (pf_cell){cell.x + border->shift.x, cell.y + border->shift.y};
}

static pf_terrain terrain_at(pf_level_view view, pf_cell cell, pf_doors doors) {
    if (!pf_map_holds(view.edits->map, cell)) return (pf_terrain){0};
    return pf_content_terrain(view.compiled, view.edits, pf_edits_content(view.edits, cell), cell,
                              doors);
}

bool pf_is_floor(pf_level_view view, pf_cell cell) {
    return terrain_at(view, cell, PF_DOORS_OPEN).cost > 0;
}

/* Floor with no fence on that side. */
static bool is_open_to(pf_level_view view, pf_cell cell, int side) {
    if (!pf_is_floor(view, cell)) return false;
    const unsigned fences =
        pf_content_fences(view.compiled, pf_edits_content(view.edits, cell), cell);
    for (int point = 0; point < PF_DIRECTIONS; point++)
        if (fences >> point & 1 &&
            (point == side || (point >= PF_SOUTHEAST &&
                               (pf_side_across(point) == side || pf_side_down(point) == side))))
            return false;
    return true;
}

size_t pf_border_cell_count(const pf_map *map) {
    size_t count = 0;
    for (size_t i = 0; i < map->border_count; i++) count += (size_t)length_of(&map->borders[i]);
    return count;
}

/* ---- The space outside a level's walls ----
 *
 * LDtk leaves it empty, like floor. It is an area that holds a corner of the level and no entity or
 * marker, in a level that has some other area to play in. */

enum { WALL, INSIDE, FIRST_CORNER, LABEL_COUNT = FIRST_CORNER + 4 };

/* A map as one agent finds it before any edit. */
typedef struct {
    pf_edits edits;
    pf_level_view view;
    uint8_t *labels; /* for each cell; NULL unless some corner is floor */
    bool is_outside[LABEL_COUNT];
} border_side;

static pf_status create_side(border_side *side, const pf_map *map, const pf_profile *profile,
                             pf_error *error) {
    *side = (border_side){.edits = pf_edits_none(map), .view.edits = &side->edits};
    return pf_compile_rules(&(pf_palette){.map = map}, (pf_agent_spec){.profile = profile},
                            &side->view.compiled, error);
}

static void free_side(border_side *side) {
    pf_free(&side->edits.map->arena.allocator, side->labels);
    pf_compiled_rules_release(side->view.compiled);
}

static uint8_t label_at(const border_side *side, pf_cell cell) {
    const pf_map *map = side->edits.map;
    return side->labels && pf_map_holds(map, cell) ? side->labels[cell.y * map->width + cell.x]
                                                   : WALL;
}

static void classify_areas(border_side *side) {
    const pf_map *map = side->edits.map;
    bool in_play[LABEL_COUNT] = {0};
    for (size_t i = 0; i < map->object_count; i++)
        in_play[label_at(side, map->objects[i].pivot)] = true;
    for (int32_t y = 0, i = 0; y < map->height; y++) {
        for (int32_t x = 0; x < map->width; x++, i++) {
            const bool on_edge = x == 0 || y == 0 || x == map->width - 1 || y == map->height - 1;
            if (side->view.compiled->stacks[map->cells[i]].total.tags ||
                (on_edge && side->labels[i] == INSIDE))
                in_play[side->labels[i]] = true;
        }
    }
    const bool has_play_area = memchr(in_play + INSIDE, true, LABEL_COUNT - INSIDE);
    for (int label = FIRST_CORNER; label < LABEL_COUNT; label++)
        side->is_outside[label] = has_play_area && !in_play[label];
}

static pf_status find_outside(border_side *side) {
    const pf_map *map = side->edits.map;
    const pf_cell corners[] = {
        {0, 0}, {map->width - 1, 0}, {0, map->height - 1}, {map->width - 1, map->height - 1}};
    bool has_open_corner = false;
    for (size_t i = 0; i < PF_COUNT(corners); i++)
        has_open_corner |= pf_is_floor(side->view, corners[i]);
    if (!has_open_corner) return PF_OK;
    side->labels = pf_allocate(&map->arena.allocator, (size_t)map->width, (size_t)map->height);
    if (!side->labels) return PF_NO_MEMORY;
    for (int32_t y = 0, i = 0; y < map->height; y++)
        for (int32_t x = 0; x < map->width; x++)
            side->labels[i++] = pf_is_floor(side->view, (pf_cell){x, y}) ? INSIDE : WALL;
    for (size_t i = 0; i < PF_COUNT(corners); i++)
        PF_TRY(
            pf_map_flood_fill(map, side->labels, corners[i], INSIDE, (uint8_t)(FIRST_CORNER + i)));
    classify_areas(side);
    return PF_OK;
}

/* ---- Exits ---- */

/* What lies over a cell of the edge. */
enum { IS_OPEN = 1, HOLDS_BODY = 2 };

/* The top of a door can be stood on, but a door that goes on above has no top here. */
static bool holds_body(pf_level_view ours, pf_cell cell, pf_level_view theirs, pf_cell below) {
    const pf_doors doors =
        terrain_at(ours, cell, PF_DOORS_SHUT).cost ? PF_DOORS_SHUT : PF_DOORS_OPEN;
    const pf_terrain terrain = terrain_at(theirs, below, doors);
    const int feature = terrain.traits & PF_FEATURE;
    return terrain.cost ? feature == PF_LADDER || feature == PF_PLATFORM : feature != PF_HAZARD;
}

/* Floor that faces floor is a crossing, unless both lie outside their levels' walls. */
static pf_status find_crossings(const pf_border *border, const border_side *ours,
                                const pf_map *neighbour, uint8_t *crossings, pf_error *error) {
    border_side theirs;
    pf_status status = create_side(&theirs, neighbour, ours->view.compiled->profile, error);
    bool is_labelled = false;
    for (int32_t step = 0; status == PF_OK && step < length_of(border); step++) {
        const pf_cell beyond = cell_beyond(border, step);
        crossings[step] = is_open_to(theirs.view, beyond, pf_opposite(border->side));
        if (!crossings[step] || !ours->is_outside[label_at(ours, cell_along(border, step))])
            continue;
        if (!is_labelled) status = find_outside(&theirs);
        is_labelled = true;
        crossings[step] = status == PF_OK && !theirs.is_outside[label_at(&theirs, beyond)];
    }
    for (int32_t step = 0; status == PF_OK && border->side == PF_SOUTH && step < length_of(border);
         step++)
        if (holds_body(ours->view, cell_along(border, step), theirs.view,
                       cell_beyond(border, step)))
            crossings[step] |= HOLDS_BODY;
    free_side(&theirs);
    return status;
}

pf_status pf_find_border_crossings(const pf_map *map, const pf_profile *profile,
                                   pf_map *const *project, size_t project_count, uint8_t *crossings,
                                   pf_error *error) {
    border_side ours;
    pf_status status = create_side(&ours, map, profile, error);
    if (status == PF_OK) status = find_outside(&ours);
    for (size_t i = 0; status == PF_OK && i < map->border_count; i++) {
        const pf_border *border = &map->borders[i];
        if (border->neighbour < project_count)
            status = find_crossings(border, &ours, project[border->neighbour], crossings, error);
        else
            memset(crossings, IS_OPEN, (size_t)length_of(border));
        crossings += length_of(border);
    }
    free_side(&ours);
    return status;
}

static pf_status add_exit(pf_marker_set *set, const pf_border *border, int32_t first, int32_t end) {
    const pf_cell beyond = cell_beyond(border, first);
    const pf_marker_tag tag = {
        .kind = PF_EXIT,
        .name = border->level,
        .destination = {.level = border->level,
                        .has_cell = true,
                        .cell = {beyond.x + border->corner.x, beyond.y + border->corner.y}},
    };
    pf_cell *cells = NULL;
    PF_TRY(pf_marker_set_add(set, &tag, (size_t)(end - first), &cells));
    for (int32_t step = first; step < end; step++) *cells++ = cell_along(border, step);
    return PF_OK;
}

static pf_status add_exits_along(pf_marker_set *set, pf_level_view view, const pf_border *border) {
    const int32_t length = length_of(border);
    for (int32_t first = 0, step = 0; step <= length; step++) {
        if (step < length && view.crossings[step] & IS_OPEN &&
            is_open_to(view, cell_along(border, step), border->side))
            continue;
        if (step > first) PF_TRY(add_exit(set, border, first, step));
        first = step + 1;
    }
    return PF_OK;
}

bool pf_has_floor_below(const pf_map *map, const uint8_t *crossings, int32_t x) {
    for (size_t i = 0; i < map->border_count; crossings += length_of(&map->borders[i++])) {
        const pf_border *border = &map->borders[i];
        if (border->side == PF_SOUTH && x >= border->first.x && x <= border->last.x)
            return crossings[x - border->first.x] & HOLDS_BODY;
    }
    return false;
}

pf_status pf_add_border_exits(pf_marker_set *set, pf_level_view view) {
    const pf_map *map = view.edits->map;
    for (size_t i = 0; i < map->border_count; i++) {
        PF_TRY(add_exits_along(set, view, &map->borders[i]));
        view.crossings += length_of(&map->borders[i]);
    }
    return PF_OK;
}
