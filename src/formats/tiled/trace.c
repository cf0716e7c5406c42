#include "formats/tiled/trace.h"

#include <math.h>
#include <stdlib.h>

/* In cells. The nudge is parallel to no border, and far shorter than the stretch. */
#define NUDGE_X 1e-5
#define NUDGE_Y 2.718e-5
#define STRETCH 1e-2

static pf_point as_rows(const pf_tracer *tracer, pf_point point) {
    return tracer->swaps_axes ? (pf_point){point.y, point.x} : point;
}

pf_tracer pf_tracer_of(pf_map *map) {
    pf_tracer tracer = {.map = map, .swaps_axes = pf_shifts_columns(&map->geometry)};
    const pf_cell size = pf_trace_cell(&tracer, map->width, map->height);
    tracer.row_length = size.x;
    tracer.row_count = size.y;
    for (int32_t row = 0; row < 2; row++) {
        const pf_point centre =
            as_rows(&tracer, pf_lattice_centre(&map->geometry, pf_trace_cell(&tracer, 0, row)));
        tracer.first_centres[row] = centre.x;
        tracer.tip = centre.y - row;
    }
    tracer.side = 1 - tracer.tip;
    return tracer;
}

void pf_tracer_free(pf_tracer *tracer) {
    pf_free(&tracer->map->arena.allocator, tracer->marks.items);
    pf_free(&tracer->map->arena.allocator, tracer->runs.items);
}

pf_edge pf_trace_edge(const pf_tracer *tracer, const pf_outline *outline, size_t number) {
    const size_t next = number + 1 < outline->count ? number + 1 : 0;
    return (pf_edge){as_rows(tracer, outline->points[number]),
                     as_rows(tracer, outline->points[next])};
}

pf_edge pf_edge_nudged(pf_edge edge) {
    return (pf_edge){{edge.from.x + NUDGE_X, edge.from.y + NUDGE_Y},
                     {edge.to.x + NUDGE_X, edge.to.y + NUDGE_Y}};
}

pf_edge pf_edge_stretched(pf_edge edge, int at_from, int at_to) {
    const pf_point along = {edge.to.x - edge.from.x, edge.to.y - edge.from.y};
    const double share = STRETCH / fmax(hypot(along.x, along.y), 2 * STRETCH);
    const double back = share * at_from, on = share * at_to;
    return (pf_edge){{edge.from.x - along.x * back, edge.from.y - along.y * back},
                     {edge.to.x + along.x * on, edge.to.y + along.y * on}};
}

static pf_point at_height(pf_edge edge, double y) {
    const double share = (y - edge.from.y) / (edge.to.y - edge.from.y);
    return (pf_point){edge.from.x + (edge.to.x - edge.from.x) * share, y};
}

bool pf_edge_clip(pf_edge *edge, double top, double bottom) {
    const pf_edge down = edge->from.y <= edge->to.y ? *edge : (pf_edge){edge->to, edge->from};
    if (down.to.y < top || down.from.y > bottom) return false;
    edge->from = down.from.y < top ? at_height(down, top) : down.from;
    edge->to = down.to.y > bottom ? at_height(down, bottom) : down.to;
    return true;
}

static int32_t clamped(double number, int32_t most) {
    return (int32_t)PF_MAX(PF_MIN(number, most), 0);
}

pf_interval pf_trace_rows(const pf_tracer *tracer, pf_edge edge, int extra) {
    return (pf_interval){clamped(PF_MIN(edge.from.y, edge.to.y) - extra, tracer->row_count),
                         clamped(PF_MAX(edge.from.y, edge.to.y) + 1, tracer->row_count)};
}

int32_t pf_trace_column(const pf_tracer *tracer, int32_t row, double x) {
    return clamped(ceil(x - pf_trace_centre(tracer, 0, row).x), tracer->row_length);
}

pf_status pf_trace_spend(pf_tracer *tracer, size_t work) {
    tracer->work += work;
    return tracer->work <= PF_MAX_TRACE_WORK ? PF_OK : PF_TOO_FAR;
}

pf_status pf_trace_mark(pf_tracer *tracer, pf_marks *marks, pf_mark mark) {
    PF_TRY(pf_trace_spend(tracer, 1));
    PF_TRY(PF_RESERVE(&tracer->map->arena.allocator, marks->items, marks->count + 1));
    marks->items[marks->count++] = mark;
    return PF_OK;
}

static int compare_marks(const void *one_mark, const void *other_mark) {
    const pf_mark *one = one_mark, *other = other_mark;
    if (one->row != other->row) return one->row - other->row;
    return one->column != other->column ? one->column - other->column : one->what - other->what;
}

void pf_marks_sort(pf_marks *marks) {
    if (marks->count > 1) qsort(marks->items, marks->count, sizeof *marks->items, compare_marks);
}
