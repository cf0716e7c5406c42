/* The cells that an outline covers, and the steps that it crosses. */
#ifndef PF_FORMATS_TILED_TRACE_H
#define PF_FORMATS_TILED_TRACE_H

#include "level/map.h"

enum { PF_MAX_TRACE_WORK = 1 << 23, PF_MAX_COVERED_CELLS = 1 << 27 };

/* At least one point, on the map's lattice. */
typedef struct {
    const pf_point *points;
    size_t count;
    bool is_closed;
    pf_point pivot;
} pf_outline;

/* Something noted at a cell. */
typedef struct {
    int32_t row, column, what;
} pf_mark;

typedef struct {
    pf_mark *items;
    size_t count;
} pf_marks;

/* Serves all of one map's objects. It works row by row, and so takes a map of shifted columns with
 * the axes swapped. */
typedef struct {
    pf_map *map;
    bool swaps_axes;
    int32_t row_count, row_length;
    double first_centres[2]; /* along an even row, and an odd one */
    double tip, side;        /* from a centre, across the row: to the cell's end, and its side's */
    size_t work, covered;
    pf_marks marks, runs;
} pf_tracer;

pf_tracer pf_tracer_of(pf_map *map);
void pf_tracer_free(pf_tracer *tracer);

/* These two return PF_TOO_FAR once the map's objects have passed one of the limits above. */

/* Sets the object's spans and anchor. */
pf_status pf_trace_cover(pf_tracer *tracer, const pf_outline *outline, pf_object *object);

/* Sets the object's fences. */
pf_status pf_trace_fences(pf_tracer *tracer, const pf_outline *outline, pf_object *object);

/* ---- For those two ---- */

typedef struct {
    pf_point from, to;
} pf_edge;

/* The numbers from `first` up to, but not including, `end`. */
typedef struct {
    int32_t first, end;
} pf_interval;

static inline size_t pf_edge_count(const pf_outline *outline) {
    return outline->is_closed ? outline->count : outline->count - 1;
}

pf_edge pf_trace_edge(const pf_tracer *tracer, const pf_outline *outline, size_t number);

/* Moved a hair right and down, so that it lies along no border and on no centre. */
pf_edge pf_edge_nudged(pf_edge edge);

/* With each end moved a little outwards (1), inwards (-1) or not at all (0). */
pf_edge pf_edge_stretched(pf_edge edge, int at_from, int at_to);

/* Cuts the edge down to its part between two heights; false if it has none. */
bool pf_edge_clip(pf_edge *edge, double top, double bottom);

static inline pf_point pf_trace_centre(const pf_tracer *tracer, int32_t column, int32_t row) {
    return (pf_point){column + tracer->first_centres[row & 1], row + tracer->tip};
}

static inline pf_cell pf_trace_cell(const pf_tracer *tracer, int32_t column, int32_t row) {
    return tracer->swaps_axes ? (pf_cell){row, column} : (pf_cell){column, row};
}

/* The rows that an edge runs through, and the `extra` before them. */
pf_interval pf_trace_rows(const pf_tracer *tracer, pf_edge edge, int extra);

/* The first column of the row whose centre is not left of x; at most the row's length. */
int32_t pf_trace_column(const pf_tracer *tracer, int32_t row, double x);

pf_status pf_trace_spend(pf_tracer *tracer, size_t work);
pf_status pf_trace_mark(pf_tracer *tracer, pf_marks *marks, pf_mark mark);
void pf_marks_sort(pf_marks *marks);

#endif
