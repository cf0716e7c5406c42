/* A shape overlaps a cell if its outline runs through the cell, or if it holds the cell's centre.
 * Both are marked along each row, and one sweep turns the marks into runs of cells. */
#include <math.h>

#include "formats/tiled/trace.h"

/* In cells. An overlap of less than a sliver does not count. */
#define SLIVER 1e-6
#define ROUNDING 1e-9

enum { OUTLINE_ENDS = -1, INSIDE_FLIPS = 0, OUTLINE_BEGINS = 1 };

static double half_width(const pf_tracer *tracer, double off_centre) {
    if (off_centre <= tracer->side) return 0.5;
    return 0.5 * (tracer->tip - off_centre) / (tracer->tip - tracer->side);
}

/* Between these lie the centres of the cells that an edge runs through. */
typedef struct {
    double left, right;
} reach;

static reach widened(reach span, const pf_tracer *tracer, pf_point point, double centre_y) {
    const double half = half_width(tracer, fabs(point.y - centre_y)) - SLIVER;
    return (reach){PF_MIN(span.left, point.x - half), PF_MAX(span.right, point.x + half)};
}

/* Cells are convex, so an edge reaches furthest at its ends or level with a cell's corners. */
static pf_status mark_outline(pf_tracer *tracer, pf_edge edge, int32_t row) {
    const double y = pf_trace_centre(tracer, 0, row).y;
    const double heights[] = {tracer->tip - SLIVER, tracer->side};
    reach span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < PF_COUNT(heights); i++) {
        if (!pf_edge_clip(&edge, y - heights[i], y + heights[i])) break;
        span = widened(widened(span, tracer, edge.from, y), tracer, edge.to, y);
    }
    const pf_interval cells = {pf_trace_column(tracer, row, span.left),
                               pf_trace_column(tracer, row, span.right)};
    if (cells.first >= cells.end) return PF_OK;
    PF_TRY(pf_trace_mark(tracer, &tracer->marks, (pf_mark){row, cells.first, OUTLINE_BEGINS}));
    return pf_trace_mark(tracer, &tracer->marks, (pf_mark){row, cells.end, OUTLINE_ENDS});
}

static pf_status mark_inside(pf_tracer *tracer, pf_edge edge, int32_t row) {
    const double y = pf_trace_centre(tracer, 0, row).y;
    if ((edge.from.y > y) == (edge.to.y > y)) return PF_OK;
    pf_edge_clip(&edge, y, y);
    const pf_mark flip = {row, pf_trace_column(tracer, row, edge.from.x), INSIDE_FLIPS};
    return pf_trace_mark(tracer, &tracer->marks, flip);
}

static pf_status mark_edge(pf_tracer *tracer, pf_edge edge, bool has_inside) {
    const pf_interval rows = pf_trace_rows(tracer, edge, 1);
    PF_TRY(pf_trace_spend(tracer, (size_t)(rows.end - rows.first)));
    for (int32_t row = rows.first; row < rows.end; row++) {
        PF_TRY(mark_outline(tracer, edge, row));
        if (has_inside) PF_TRY(mark_inside(tracer, edge, row));
    }
    return PF_OK;
}

static bool is_flat(const pf_outline *outline) {
    if (!outline->is_closed) return true;
    const pf_point *points = outline->points;
    for (size_t i = 2; i < outline->count; i++) {
        const double area = (points[i - 1].x - points[0].x) * (points[i].y - points[0].y) -
                            (points[i - 1].y - points[0].y) * (points[i].x - points[0].x);
        if (fabs(area) > SLIVER) return false;
    }
    return true;
}

static bool is_point(const pf_outline *outline) {
    const pf_point *points = outline->points;
    for (size_t i = 1; i < outline->count; i++)
        if (fabs(points[i].x - points[0].x) + fabs(points[i].y - points[0].y) > SLIVER)
            return false;
    return true;
}

/* A line along the cells' borders overlaps none. Like a point, it takes the cells that hold it. */
static pf_status mark_holders(pf_tracer *tracer, const pf_outline *outline) {
    for (size_t i = 0; i < pf_edge_count(outline); i++) {
        const pf_edge edge = pf_trace_edge(tracer, outline, i);
        if (!is_point(&(pf_outline){.points = (pf_point[]){edge.from, edge.to}, .count = 2}))
            PF_TRY(mark_edge(tracer, pf_edge_nudged(pf_edge_stretched(edge, -1, -1)), false));
    }
    return PF_OK;
}

/* Runs are on the map's own axes, and their `what` is their length. */
static pf_status add_run(pf_tracer *tracer, int32_t row, pf_interval cells) {
    tracer->covered += (size_t)(cells.end - cells.first);
    if (tracer->covered > PF_MAX_COVERED_CELLS) return PF_TOO_FAR;
    if (!tracer->swaps_axes)
        return pf_trace_mark(tracer, &tracer->runs,
                             (pf_mark){row, cells.first, cells.end - cells.first});
    for (int32_t column = cells.first; column < cells.end; column++)
        PF_TRY(pf_trace_mark(tracer, &tracer->runs, (pf_mark){column, row, 1}));
    return PF_OK;
}

static pf_status sweep(pf_tracer *tracer) {
    pf_marks_sort(&tracer->marks);
    bool is_inside = false;
    int32_t outlines = 0;
    for (size_t i = 0; i + 1 < tracer->marks.count; i++) {
        const pf_mark mark = tracer->marks.items[i], next = tracer->marks.items[i + 1];
        is_inside ^= mark.what == INSIDE_FLIPS;
        outlines += mark.what;
        if ((is_inside || outlines > 0) && next.row == mark.row && next.column > mark.column)
            PF_TRY(add_run(tracer, mark.row, (pf_interval){mark.column, next.column}));
    }
    if (tracer->swaps_axes) pf_marks_sort(&tracer->runs);
    return PF_OK;
}

static void join_runs(pf_marks *runs) {
    size_t count = 0;
    for (size_t i = 0; i < runs->count; i++) {
        const pf_mark run = runs->items[i];
        pf_mark *last = count > 0 ? &runs->items[count - 1] : NULL;
        if (last && last->row == run.row && last->column + last->what == run.column)
            last->what += run.what;
        else
            runs->items[count++] = run;
    }
    runs->count = count;
}

static pf_status keep_spans(pf_tracer *tracer, pf_object *object) {
    const pf_marks runs = tracer->runs;
    pf_span *spans = pf_arena_allocate(&tracer->map->arena, runs.count, sizeof *spans);
    if (!spans) return PF_NO_MEMORY;
    for (size_t i = 0; i < runs.count; i++)
        spans[i] = (pf_span){runs.items[i].column, runs.items[i].row, runs.items[i].what};
    object->spans = spans;
    object->span_count = runs.count;
    return PF_OK;
}

/* A point that was saved on a border may have been rounded to just before it. */
static pf_cell cell_holding(const pf_map *map, pf_point point) {
    return pf_lattice_cell(&map->geometry, (pf_point){point.x + ROUNDING, point.y + ROUNDING});
}

/* For a shape that covers nothing: a cell off the map, though the shape may touch its border. */
static pf_cell cell_beyond(const pf_map *map, const pf_outline *outline) {
    pf_cell cell = cell_holding(map, outline->points[0]);
    for (size_t i = 1; i < outline->count && pf_map_holds(map, cell); i++)
        cell = cell_holding(map, outline->points[i]);
    return cell;
}

static pf_status cover_point(pf_tracer *tracer, pf_point point) {
    const pf_cell cell = cell_holding(tracer->map, point);
    if (!pf_map_holds(tracer->map, cell)) return PF_OK;
    return pf_trace_mark(tracer, &tracer->runs, (pf_mark){cell.y, cell.x, 1});
}

static pf_status cover_shape(pf_tracer *tracer, const pf_outline *outline) {
    const bool flat = is_flat(outline);
    for (size_t i = 0; i < pf_edge_count(outline); i++)
        PF_TRY(mark_edge(tracer, pf_trace_edge(tracer, outline, i), !flat));
    if (flat && tracer->marks.count == 0) PF_TRY(mark_holders(tracer, outline));
    return sweep(tracer);
}

pf_status pf_trace_cover(pf_tracer *tracer, const pf_outline *outline, pf_object *object) {
    tracer->marks.count = tracer->runs.count = 0;
    PF_TRY(pf_trace_spend(tracer, outline->count));
    PF_TRY(is_point(outline) ? cover_point(tracer, outline->points[0])
                             : cover_shape(tracer, outline));
    join_runs(&tracer->runs);
    PF_TRY(keep_spans(tracer, object));
    object->pivot = cell_holding(tracer->map, outline->pivot);
    object->anchor = object->span_count > 0 ? (pf_cell){object->spans[0].x, object->spans[0].y}
                                            : cell_beyond(tracer->map, outline);
    return PF_OK;
}
