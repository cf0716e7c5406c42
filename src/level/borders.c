#include "level/borders.h"

#include <string.h>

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

/* A door counts, since its key may be found. */
static bool is_floor(pf_view view, pf_cell cell) {
    if (!pf_map_holds(view.edits->map, cell)) return false;
    const pf_content content = pf_edits_content(view.edits, cell);
    return pf_content_terrain(view.book, content, cell, PF_DOORS_OPEN).cost > 0;
}

size_t pf_border_cell_count(const pf_map *map) {
    size_t count = 0;
    for (size_t i = 0; i < map->border_count; i++) count += (size_t)length_of(&map->borders[i]);
    return count;
}

static pf_status look_over(const pf_border *border, const pf_map *neighbour,
                           const pf_profile *profile, bool *floor_beyond) {
    const pf_edits unedited = pf_edits_none(neighbour);
    pf_view view = {.edits = &unedited};
    PF_TRY(pf_rulebook_create(&(pf_palette){.map = neighbour}, (pf_agent_spec){.profile = profile},
                              &view.book, NULL));
    for (int32_t step = 0; step < length_of(border); step++)
        floor_beyond[step] = is_floor(view, cell_beyond(border, step));
    pf_rulebook_release(view.book);
    return PF_OK;
}

pf_status pf_look_over_borders(const pf_map *map, const pf_profile *profile, pf_map *const *project,
                               size_t project_count, bool *floor_beyond) {
    for (size_t i = 0; i < map->border_count; i++) {
        const pf_border *border = &map->borders[i];
        size_t found = 0;
        while (found < project_count && strcmp(project[found]->name, border->level) != 0) found++;
        if (found < project_count) PF_TRY(look_over(border, project[found], profile, floor_beyond));
        floor_beyond += length_of(border);
    }
    return PF_OK;
}

static pf_status add_exit(pf_marker_set *set, const pf_border *border, int32_t first, int32_t end) {
    const pf_mark mark = {
        .kind = PF_EXIT,
        .name = border->level,
        .destination = {.level = border->level,
                        .has_cell = true,
                        .cell = cell_beyond(border, first)},
    };
    pf_cell *cells = NULL;
    PF_TRY(pf_marker_set_add(set, &mark, (size_t)(end - first), &cells));
    for (int32_t step = first; step < end; step++) *cells++ = cell_along(border, step);
    return PF_OK;
}

static pf_status add_exits_along(pf_marker_set *set, pf_view view, const pf_border *border) {
    const int32_t length = length_of(border);
    for (int32_t first = 0, step = 0; step <= length; step++) {
        if (step < length && view.floor_beyond[step] && is_floor(view, cell_along(border, step)))
            continue;
        if (step > first) PF_TRY(add_exit(set, border, first, step));
        first = step + 1;
    }
    return PF_OK;
}

pf_status pf_add_border_exits(pf_marker_set *set, pf_view view) {
    const pf_map *map = view.edits->map;
    for (size_t i = 0; i < map->border_count; i++) {
        PF_TRY(add_exits_along(set, view, &map->borders[i]));
        view.floor_beyond += length_of(&map->borders[i]);
    }
    return PF_OK;
}
