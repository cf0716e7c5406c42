/* How a Tiled object becomes cells. outlines.c turns its figure into an outline in grid space, and
 * object_cells.c rasterises that into the cells that it covers and the steps that it crosses. */
#ifndef PF_FORMATS_TILED_OBJECT_CELLS_H
#define PF_FORMATS_TILED_OBJECT_CELLS_H

#include "formats/tiled/tree.h"

enum { PF_MAX_TRACE_WORK = 1 << 23, PF_MAX_COVERED_CELLS = 1 << 27 };

/* One tile of one of a map's tilesets. Zeroed, it is no tile. */
typedef struct {
    uint32_t id; /* in the map */
    uint8_t flips;
    const pf_tileset *tileset;
    const pf_tile_info *info;
} pf_tiled_tile;

/* The geometry of an object or a collision shape, in the pixels that the file uses. */
typedef struct pf_figure {
    pf_shape shape;
    pf_point position, size;
    double rotation;
    const pf_point *points; /* of a polygon or polyline, from the position; at least one */
    size_t point_count;
    pf_tiled_tile tile;
} pf_figure;

/* At least one point, in grid space. */
typedef struct {
    const pf_point *points;
    size_t count;
    bool is_closed;
} pf_outline;

/* An event, a run or a step at one cell of a scanline; `value` says which, or how long. */
typedef struct {
    int32_t row, column, value;
} pf_scan_item;

typedef struct {
    pf_scan_item *items;
    size_t count;
} pf_scan_list;

/* Rasterises row by row, so it treats a map of staggered columns with its axes swapped. */
typedef struct {
    pf_arena *arena; /* for the results */
    pf_geometry geometry;
    int32_t row_count, row_length;
    double first_centres[2]; /* along an even row, and an odd one */
    double tip, side; /* from a cell's centre across the row: to its end, and its side's end */
    size_t work, covered;
    pf_scan_list events, runs;
    pf_point *outline_points;
} pf_tracer;

pf_tracer pf_tracer_create(pf_arena *arena, pf_geometry geometry, pf_cell size);
void pf_tracer_free(pf_tracer *tracer);

/* The functions below return PF_TOO_FAR once the tracer has passed one of the limits above. */

/* ---- outlines.c ---- */

/* Reads all but the tile. `figure` comes in as its template's, and its points go in `arena`. */
pf_status pf_read_figure(const pf_element *node, pf_arena *arena, pf_figure *figure,
                         pf_error *error);

/* Gives an object all its cells. `offset` is its layer's. */
pf_status pf_place_object(pf_tracer *tracer, const pf_figure *figure, pf_point offset,
                          pf_object *object);

/* The cells under the collision shapes of a tile that lies on `cell`, counted from there. */
pf_status pf_place_tile_shapes(pf_tracer *tracer, pf_tiled_tile tile, pf_cell cell, pf_point offset,
                               pf_spans *spans);

/* ---- object_cells.c ---- */

/* Adds the cells that the outline covers to those that pf_take_spans gives next. */
pf_status pf_trace_cover(pf_tracer *tracer, const pf_outline *outline);

/* Gives the cells traced since the last call, less `origin`. One outline's are in reading order. */
pf_status pf_take_spans(pf_tracer *tracer, pf_cell origin, pf_spans *spans);

/* Sets the object's fences. */
pf_status pf_trace_fences(pf_tracer *tracer, const pf_outline *outline, pf_object *object);

/* The cell that holds a point of grid space, which may be off the map. */
pf_cell pf_trace_point(const pf_tracer *tracer, pf_point point);

#endif
