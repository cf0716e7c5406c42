/* Where a map's cells lie in pixels. */
#ifndef PF_LEVEL_GEOMETRY_H
#define PF_LEVEL_GEOMETRY_H

#include "pathfind_level.h"

typedef enum { PF_ORTHOGONAL, PF_ISOMETRIC, PF_STAGGERED, PF_HEXAGONAL } pf_orientation;

/* Zeroed, this is square cells one pixel wide. */
typedef struct {
    pf_orientation orientation;
    pf_stagger stagger; /* counted from the map's own cell 0,0, not the editor's */
    pf_cell corner;     /* the editor's coordinates of cell 0,0 */
    int32_t tile_width, tile_height;
} pf_geometry;

pf_cell pf_geometry_cell(const pf_geometry *geometry, pf_point pixel);
pf_point pf_geometry_centre(const pf_geometry *geometry, pf_cell cell);

#endif
