/* Where Tiled draws an object. */
#ifndef PF_FORMATS_TILED_OUTLINE_H
#define PF_FORMATS_TILED_OUTLINE_H

#include "formats/tiled/tilesets.h"
#include "formats/tiled/trace.h"

/* An object's geometry, in the pixels that the file uses. */
typedef struct {
    pf_shape shape;
    pf_point position, size;
    double rotation;
    const pf_point *points; /* of a polygon or polyline, from the position; at least one */
    size_t point_count;
    pf_tiled_tile tile;
} pf_figure;

/* `offset` is its layer's. The outline's points are put in *buffer, which grows with PF_RESERVE. */
pf_status pf_outline_figure(const pf_map *map, const pf_figure *figure, pf_point offset,
                            pf_point **buffer, pf_outline *outline);

#endif
