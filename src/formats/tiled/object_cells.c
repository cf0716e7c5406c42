/* Scanline rasterisation of an outline, on square, diamond or hexagonal cells.
 *
 * Cover is conservative: a shape covers a cell if its outline runs through the cell, or if it holds
 * the cell's centre by the even-odd rule. Each edge adds events to the rows that it meets, and one
 * sweep turns them into runs of cells. Invariant: each row's events balance, so the sweep ends
 * outside the shape.
 *
 * A polyline crosses a step if it meets the line between the two cells' centres. */
#include "formats/tiled/object_cells.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    pf_point from, to;
} outline_edge;

/* The numbers from `first` up to, but not including, `end`. */
typedef struct {
    int32_t first, end;
} scan_interval;

/* In cells. The nudge is parallel to no border, and far shorter than the stretch. */
#define NUDGE_X 1e-5
#define NUDGE_Y 2.718e-5
#define STRETCH 1e-2

static bool swaps_axes(const pf_tracer *tracer) {
    return pf_staggers_columns(tracer->geometry.stagger);
}

static pf_point as_rows(const pf_tracer *tracer, pf_point point) {
    return pf_point_as_rows(tracer->geometry.stagger, point);
}

static pf_cell map_cell(const pf_tracer *tracer, int32_t column, int32_t row) {
    return pf_as_rows(tracer->geometry.stagger, (pf_cell){column, row});
}

static pf_point centre_of(const pf_tracer *tracer, int32_t column, int32_t row) {
    return (pf_point){column + tracer->first_centres[row & 1], row + tracer->tip};
}

static size_t edge_count(const pf_outline *outline) {
    return outline->is_closed ? outline->count : outline->count - 1;
}

pf_tracer pf_tracer_create(pf_arena *arena, pf_geometry geometry, pf_cell size) {
    size = pf_as_rows(geometry.stagger, size);
    pf_tracer tracer = {
        .arena = arena, .geometry = geometry, .row_length = size.x, .row_count = size.y};
    for (int32_t row = 0; row < 2; row++) {
        const pf_point centre =
            as_rows(&tracer, pf_grid_space_centre(&geometry, map_cell(&tracer, 0, row)));
        tracer.first_centres[row] = centre.x;
        tracer.tip = centre.y - row;
    }
    tracer.side = 1 - tracer.tip;
    return tracer;
}

void pf_tracer_free(pf_tracer *tracer) {
    pf_free(&tracer->arena->allocator, tracer->events.items);
    pf_free(&tracer->arena->allocator, tracer->runs.items);
    pf_free(&tracer->arena->allocator, tracer->outline_points);
}

static outline_edge edge_of(const pf_tracer *tracer, const pf_outline *outline, size_t number) {
    const size_t next = number + 1 < outline->count ? number + 1 : 0;
    return (outline_edge){as_rows(tracer, outline->points[number]),
                          as_rows(tracer, outline->points[next])};
}

/* Moved very slightly right and down, so that it lies along no border and on no centre. */
static outline_edge nudged(outline_edge edge) {
    return (outline_edge){{edge.from.x + NUDGE_X, edge.from.y + NUDGE_Y},
                          {edge.to.x + NUDGE_X, edge.to.y + NUDGE_Y}};
}

/* With each end moved a little outwards (1), inwards (-1) or not at all (0). */
static outline_edge stretched(outline_edge edge, int at_from, int at_to) {
    const pf_point along = {edge.to.x - edge.from.x, edge.to.y - edge.from.y};
    const double share = STRETCH / fmax(hypot(along.x, along.y), 2 * STRETCH);
    const double back = share * at_from, on = share * at_to;
    return (outline_edge){{edge.from.x - along.x * back, edge.from.y - along.y * back},
                          {edge.to.x + along.x * on, edge.to.y + along.y * on}};
}

static pf_point at_height(outline_edge edge, double y) {
    const double share = (y - edge.from.y) / (edge.to.y - edge.from.y);
    return (pf_point){edge.from.x + (edge.to.x - edge.from.x) * share, y};
}

/* Cuts the edge down to its part between two heights; false if it has none. */
static bool clip(outline_edge *edge, double top, double bottom) {
    const outline_edge down =
        edge->from.y <= edge->to.y ? *edge : (outline_edge){edge->to, edge->from};
    if (down.to.y < top || down.from.y > bottom) return false;
    edge->from = down.from.y < top ? at_height(down, top) : down.from;
    edge->to = down.to.y > bottom ? at_height(down, bottom) : down.to;
    return true;
}

static int32_t clamped(double number, int32_t most) {
    return (int32_t)PF_MAX(PF_MIN(number, most), 0);
}

/* The rows that an edge runs through, and the `extra` before them. */
static scan_interval rows_of(const pf_tracer *tracer, outline_edge edge, int extra) {
    return (scan_interval){clamped(PF_MIN(edge.from.y, edge.to.y) - extra, tracer->row_count),
                           clamped(PF_MAX(edge.from.y, edge.to.y) + 1, tracer->row_count)};
}

/* The first column of the row whose centre is not left of x; at most the row's length. */
static int32_t column_at(const pf_tracer *tracer, int32_t row, double x) {
    return clamped(ceil(x - centre_of(tracer, 0, row).x), tracer->row_length);
}

static pf_status add_work(pf_tracer *tracer, size_t work) {
    tracer->work += work;
    return tracer->work <= PF_MAX_TRACE_WORK ? PF_OK : PF_TOO_FAR;
}

static pf_status append(pf_tracer *tracer, pf_scan_list *list, pf_scan_item item) {
    PF_TRY(add_work(tracer, 1));
    PF_TRY(PF_RESERVE(&tracer->arena->allocator, list->items, list->count + 1));
    list->items[list->count++] = item;
    return PF_OK;
}

static int compare_items(const void *one_item, const void *other_item) {
    const pf_scan_item *one = one_item, *other = other_item;
    if (one->row != other->row) return one->row - other->row;
    return one->column != other->column ? one->column - other->column : one->value - other->value;
}

static void sort_items(pf_scan_list *list) {
    if (list->count > 1) qsort(list->items, list->count, sizeof *list->items, compare_items);
}

/* ---- The cells that an outline covers ---- */

/* In cells. An overlap of less than a sliver does not count. */
#define SLIVER 1e-6
#define ROUNDING 1e-9

enum { OUTLINE_ENDS = -1, INSIDE_FLIPS = 0, OUTLINE_BEGINS = 1 };

static double half_width(const pf_tracer *tracer, double off_centre) {
    if (off_centre <= tracer->side) return 0.5;
    return 0.5 * (tracer->tip - off_centre) / (tracer->tip - tracer->side);
}

/* The centres of the cells that an edge runs through lie between these. */
typedef struct {
    double left, right;
} edge_extent;

static edge_extent widened(edge_extent span, const pf_tracer *tracer, pf_point point,
                           double centre_y) {
    const double half = half_width(tracer, fabs(point.y - centre_y)) - SLIVER;
    return (edge_extent){PF_MIN(span.left, point.x - half), PF_MAX(span.right, point.x + half)};
}

/* Cells are convex, so an edge reaches furthest at its ends or level with a cell's corners. */
static pf_status mark_outline(pf_tracer *tracer, outline_edge edge, int32_t row) {
    const double y = centre_of(tracer, 0, row).y;
    const double heights[] = {tracer->tip - SLIVER, tracer->side};
    edge_extent span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < PF_COUNT(heights); i++) {
        if (!clip(&edge, y - heights[i], y + heights[i])) break;
        span = widened(widened(span, tracer, edge.from, y), tracer, edge.to, y);
    }
    const scan_interval cells = {column_at(tracer, row, span.left),
                                 column_at(tracer, row, span.right)};
    if (cells.first >= cells.end) return PF_OK;
    PF_TRY(append(tracer, &tracer->events, (pf_scan_item){row, cells.first, OUTLINE_BEGINS}));
    return append(tracer, &tracer->events, (pf_scan_item){row, cells.end, OUTLINE_ENDS});
}

static pf_status mark_inside(pf_tracer *tracer, outline_edge edge, int32_t row) {
    const double y = centre_of(tracer, 0, row).y;
    if ((edge.from.y > y) == (edge.to.y > y)) return PF_OK;
    clip(&edge, y, y);
    const pf_scan_item flip = {row, column_at(tracer, row, edge.from.x), INSIDE_FLIPS};
    return append(tracer, &tracer->events, flip);
}

static pf_status mark_edge(pf_tracer *tracer, outline_edge edge, bool has_inside) {
    const scan_interval rows = rows_of(tracer, edge, 1);
    PF_TRY(add_work(tracer, (size_t)(rows.end - rows.first)));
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
static pf_status mark_border_line(pf_tracer *tracer, const pf_outline *outline) {
    for (size_t i = 0; i < edge_count(outline); i++) {
        const outline_edge edge = edge_of(tracer, outline, i);
        if (!is_point(&(pf_outline){.points = (pf_point[]){edge.from, edge.to}, .count = 2}))
            PF_TRY(mark_edge(tracer, nudged(stretched(edge, -1, -1)), false));
    }
    return PF_OK;
}

/* Runs are on the map's own axes, and their `value` is their length. */
static pf_status add_run(pf_tracer *tracer, int32_t row, scan_interval cells) {
    tracer->covered += (size_t)(cells.end - cells.first);
    if (tracer->covered > PF_MAX_COVERED_CELLS) return PF_TOO_FAR;
    if (!swaps_axes(tracer))
        return append(tracer, &tracer->runs,
                      (pf_scan_item){row, cells.first, cells.end - cells.first});
    for (int32_t column = cells.first; column < cells.end; column++)
        PF_TRY(append(tracer, &tracer->runs, (pf_scan_item){column, row, 1}));
    return PF_OK;
}

static pf_status sweep(pf_tracer *tracer) {
    sort_items(&tracer->events);
    bool is_inside = false;
    int32_t outlines = 0;
    for (size_t i = 0; i < tracer->events.count; i++) {
        const pf_scan_item event = tracer->events.items[i];
        is_inside ^= event.value == INSIDE_FLIPS;
        outlines += event.value;
        if (!is_inside && outlines == 0) continue;
        assert(i + 1 < tracer->events.count && tracer->events.items[i + 1].row == event.row);
        const int32_t end = tracer->events.items[i + 1].column;
        if (end > event.column)
            PF_TRY(add_run(tracer, event.row, (scan_interval){event.column, end}));
    }
    return PF_OK;
}

static void join_runs(pf_scan_list *runs) {
    size_t count = 0;
    for (size_t i = 0; i < runs->count; i++) {
        const pf_scan_item run = runs->items[i];
        pf_scan_item *last = count > 0 ? &runs->items[count - 1] : NULL;
        if (last && last->row == run.row && last->column + last->value == run.column)
            last->value += run.value;
        else
            runs->items[count++] = run;
    }
    runs->count = count;
}

static pf_status cover_shape(pf_tracer *tracer, const pf_outline *outline) {
    const bool flat = is_flat(outline);
    for (size_t i = 0; i < edge_count(outline); i++)
        PF_TRY(mark_edge(tracer, edge_of(tracer, outline, i), !flat));
    if (flat && tracer->events.count == 0) PF_TRY(mark_border_line(tracer, outline));
    return sweep(tracer);
}

/* A point that was saved on a border may have been rounded to just before it. */
pf_cell pf_trace_point(const pf_tracer *tracer, pf_point point) {
    return pf_grid_space_cell(&tracer->geometry,
                              (pf_point){point.x + ROUNDING, point.y + ROUNDING});
}

pf_status pf_trace_cover(pf_tracer *tracer, const pf_outline *outline) {
    tracer->events.count = 0;
    PF_TRY(add_work(tracer, outline->count));
    if (!is_point(outline)) return cover_shape(tracer, outline);
    const pf_cell cell = pf_trace_point(tracer, outline->points[0]);
    const pf_cell size = map_cell(tracer, tracer->row_length, tracer->row_count);
    if (cell.x < 0 || cell.y < 0 || cell.x >= size.x || cell.y >= size.y) return PF_OK;
    return append(tracer, &tracer->runs, (pf_scan_item){cell.y, cell.x, 1});
}

pf_status pf_take_spans(pf_tracer *tracer, pf_cell origin, pf_spans *spans) {
    if (swaps_axes(tracer)) sort_items(&tracer->runs);
    join_runs(&tracer->runs);
    const pf_scan_list runs = tracer->runs;
    tracer->runs.count = 0;
    pf_span *items = pf_arena_allocate(tracer->arena, runs.count, sizeof *items);
    if (!items) return PF_NO_MEMORY;
    for (size_t i = 0; i < runs.count; i++)
        items[i] = (pf_span){runs.items[i].column - origin.x, runs.items[i].row - origin.y,
                             runs.items[i].value};
    *spans = (pf_spans){items, runs.count};
    return PF_OK;
}

/* ---- The steps that a polyline crosses ---- */

/* Each step is found from its upper or left cell. */
enum { ALONG, DOWN_LEFT, DOWN_RIGHT, DOWN, DIRECTIONS };

/* In the tracer's axes. False if the map has no such step. */
static bool find_neighbour(const pf_tracer *tracer, pf_scan_item step, pf_cell *neighbour) {
    const pf_geometry *geometry = &tracer->geometry;
    const bool is_square = !pf_is_staggered(geometry);
    const bool is_shifted = !is_square && pf_shift_of(geometry->stagger, step.row);
    const pf_cell moves[DIRECTIONS] = {[ALONG] = {1, 0},
                                       [DOWN_LEFT] = {is_shifted ? 0 : -1, 1},
                                       [DOWN_RIGHT] = {is_square || is_shifted ? 1 : 0, 1},
                                       [DOWN] = {0, is_square ? 1 : 2}};
    *neighbour = (pf_cell){step.column + moves[step.value].x, step.row + moves[step.value].y};
    return (step.value != DOWN || geometry->orientation != PF_HEXAGONAL) && neighbour->x >= 0 &&
           neighbour->x < tracer->row_length && neighbour->y < tracer->row_count;
}

static bool is_left_of(outline_edge edge, pf_point point) {
    return (edge.to.x - edge.from.x) * (point.y - edge.from.y) <
           (edge.to.y - edge.from.y) * (point.x - edge.from.x);
}

static bool separates(outline_edge edge, outline_edge other) {
    return is_left_of(edge, other.from) != is_left_of(edge, other.to);
}

static pf_status find_crossings_at(pf_tracer *tracer, outline_edge edge, int32_t column,
                                   int32_t row) {
    for (pf_scan_item step = {row, column, ALONG}; step.value < DIRECTIONS; step.value++) {
        pf_cell to;
        if (!find_neighbour(tracer, step, &to)) continue;
        const outline_edge line = {centre_of(tracer, column, row), centre_of(tracer, to.x, to.y)};
        if (separates(edge, line) && separates(line, edge))
            PF_TRY(append(tracer, &tracer->events, step));
    }
    return PF_OK;
}

static pf_status find_crossings_in_row(pf_tracer *tracer, outline_edge edge, int32_t row) {
    const double y = centre_of(tracer, 0, row).y;
    outline_edge near = edge;
    if (!clip(&near, y, y + 2)) return PF_OK;
    const scan_interval cells = {column_at(tracer, row, PF_MIN(near.from.x, near.to.x) - 1.5),
                                 column_at(tracer, row, PF_MAX(near.from.x, near.to.x) + 1.5)};
    PF_TRY(add_work(tracer, (size_t)(cells.end - cells.first)));
    for (int32_t column = cells.first; column < cells.end; column++)
        PF_TRY(find_crossings_at(tracer, edge, column, row));
    return PF_OK;
}

static pf_status keep_fences(pf_tracer *tracer, pf_object *object) {
    sort_items(&tracer->events);
    const pf_scan_item *steps = tracer->events.items;
    pf_pair *fences = pf_arena_allocate(tracer->arena, tracer->events.count, sizeof *fences);
    if (!fences) return PF_NO_MEMORY;
    object->fences = fences;
    for (size_t i = 0; i < tracer->events.count; i++) {
        if (i > 0 && memcmp(&steps[i], &steps[i - 1], sizeof *steps) == 0) continue;
        pf_cell to;
        find_neighbour(tracer, steps[i], &to);
        fences[object->fence_count++] = (pf_pair){map_cell(tracer, steps[i].column, steps[i].row),
                                                  map_cell(tracer, to.x, to.y)};
    }
    return PF_OK;
}

pf_status pf_trace_fences(pf_tracer *tracer, const pf_outline *outline, pf_object *object) {
    tracer->events.count = 0;
    const size_t count = edge_count(outline);
    for (size_t i = 0; i < count; i++) {
        /* Stretched, so that no diagonal slips between an end and the wall that it touches. */
        const outline_edge edge =
            nudged(stretched(edge_of(tracer, outline, i), i == 0, i == count - 1));
        const scan_interval rows = rows_of(tracer, edge, 3);
        PF_TRY(add_work(tracer, (size_t)(rows.end - rows.first)));
        for (int32_t row = rows.first; row < rows.end; row++)
            PF_TRY(find_crossings_in_row(tracer, edge, row));
    }
    return keep_fences(tracer, object);
}
