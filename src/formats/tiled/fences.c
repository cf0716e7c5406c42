/* A polyline crosses a step if it meets the line between the two cells' centres. */
#include <string.h>

#include "formats/tiled/trace.h"

/* Each step is found from its upper or left cell. */
enum { ALONG, DOWN_LEFT, DOWN_RIGHT, DOWN, DIRECTIONS };

/* In the tracer's axes. False if the map has no such step. */
static bool find_neighbour(const pf_tracer *tracer, pf_mark step, pf_cell *neighbour) {
    const pf_geometry *geometry = &tracer->map->geometry;
    const bool is_square = !pf_is_staggered(geometry);
    const bool is_shifted = pf_trace_centre(tracer, 0, step.row).x > 0.5;
    const pf_cell moves[DIRECTIONS] = {[ALONG] = {1, 0},
                                       [DOWN_LEFT] = {is_shifted ? 0 : -1, 1},
                                       [DOWN_RIGHT] = {is_square || is_shifted ? 1 : 0, 1},
                                       [DOWN] = {0, is_square ? 1 : 2}};
    *neighbour = (pf_cell){step.column + moves[step.what].x, step.row + moves[step.what].y};
    return (step.what != DOWN || geometry->orientation != PF_HEXAGONAL) && neighbour->x >= 0 &&
           neighbour->x < tracer->row_length && neighbour->y < tracer->row_count;
}

static bool is_left_of(pf_edge edge, pf_point point) {
    return (edge.to.x - edge.from.x) * (point.y - edge.from.y) <
           (edge.to.y - edge.from.y) * (point.x - edge.from.x);
}

static bool parts(pf_edge edge, pf_edge other) {
    return is_left_of(edge, other.from) != is_left_of(edge, other.to);
}

static pf_status mark_steps(pf_tracer *tracer, pf_edge edge, int32_t column, int32_t row) {
    for (pf_mark step = {row, column, ALONG}; step.what < DIRECTIONS; step.what++) {
        pf_cell to;
        if (!find_neighbour(tracer, step, &to)) continue;
        const pf_edge line = {pf_trace_centre(tracer, column, row),
                              pf_trace_centre(tracer, to.x, to.y)};
        if (parts(edge, line) && parts(line, edge))
            PF_TRY(pf_trace_mark(tracer, &tracer->marks, step));
    }
    return PF_OK;
}

static pf_status mark_row(pf_tracer *tracer, pf_edge edge, int32_t row) {
    const double y = pf_trace_centre(tracer, 0, row).y;
    pf_edge near = edge;
    if (!pf_edge_clip(&near, y, y + 2)) return PF_OK;
    const pf_interval cells = {pf_trace_column(tracer, row, PF_MIN(near.from.x, near.to.x) - 1.5),
                               pf_trace_column(tracer, row, PF_MAX(near.from.x, near.to.x) + 1.5)};
    PF_TRY(pf_trace_spend(tracer, (size_t)(cells.end - cells.first)));
    for (int32_t column = cells.first; column < cells.end; column++)
        PF_TRY(mark_steps(tracer, edge, column, row));
    return PF_OK;
}

static pf_status keep_fences(pf_tracer *tracer, pf_object *object) {
    pf_marks_sort(&tracer->marks);
    const pf_mark *steps = tracer->marks.items;
    pf_fence *fences = pf_arena_allocate(&tracer->map->arena, tracer->marks.count, sizeof *fences);
    if (!fences) return PF_NO_MEMORY;
    object->fences = fences;
    for (size_t i = 0; i < tracer->marks.count; i++) {
        if (i > 0 && memcmp(&steps[i], &steps[i - 1], sizeof *steps) == 0) continue;
        pf_cell to;
        find_neighbour(tracer, steps[i], &to);
        fences[object->fence_count++] =
            (pf_fence){pf_trace_cell(tracer, steps[i].column, steps[i].row),
                       pf_trace_cell(tracer, to.x, to.y)};
    }
    return PF_OK;
}

pf_status pf_trace_fences(pf_tracer *tracer, const pf_outline *outline, pf_object *object) {
    tracer->marks.count = 0;
    const size_t count = pf_edge_count(outline);
    for (size_t i = 0; i < count; i++) {
        /* Stretched, so that no diagonal slips between an end and the wall that it touches. */
        const pf_edge edge = pf_edge_nudged(
            pf_edge_stretched(pf_trace_edge(tracer, outline, i), i == 0, i == count - 1));
        const pf_interval rows = pf_trace_rows(tracer, edge, 3);
        PF_TRY(pf_trace_spend(tracer, (size_t)(rows.end - rows.first)));
        for (int32_t row = rows.first; row < rows.end; row++) PF_TRY(mark_row(tracer, edge, row));
    }
    return keep_fences(tracer, object);
}
