/* Where a map's cells lie in pixels, as its editor draws them. */
#ifndef PF_LEVEL_GEOMETRY_H
#define PF_LEVEL_GEOMETRY_H

#include <math.h>

#include "core/grid/stagger.h"
#include "pathfind_level.h"

/* An oblique map is an orthogonal one with a skew. */
typedef enum { PF_ORTHOGONAL, PF_ISOMETRIC, PF_STAGGERED, PF_HEXAGONAL } pf_orientation;

/* Zeroed, this is square cells one pixel wide. */
typedef struct {
    pf_orientation orientation;
    pf_stagger stagger; /* counted from the map's own cell 0,0, not the editor's */
    pf_cell corner;     /* the editor's coordinates of cell 0,0 */
    int32_t tile_width, tile_height;
    int32_t hex_side; /* the length of the two edges that point from one row to the next */
    pf_point skew;    /* how far each row is moved right, and each column down */
    double apex;      /* isometric: the x of the top corner of the editor's cell 0,0 */
} pf_geometry;

static inline bool pf_is_staggered(const pf_geometry *geometry) {
    return geometry->orientation == PF_STAGGERED || geometry->orientation == PF_HEXAGONAL;
}

/* pf_as_rows, for a point. */
static inline pf_point pf_point_as_rows(pf_stagger stagger, pf_point point) {
    return pf_staggers_columns(stagger) ? (pf_point){point.y, point.x} : point;
}

/* Rounds down. A number that is far off any map stays off it, yet is safe to add an origin to. */
static inline int32_t pf_clamped_floor(double number) {
    return (int32_t)floor(fmin(fmax(number, -1e9), 1e9));
}

/* The same rows or columns, counted from `corner` instead of 0,0. */
pf_stagger pf_stagger_from(pf_cell corner, pf_stagger stagger);

/* A pixel that is very far away, or not a number, gives a cell off any map. */
pf_cell pf_geometry_cell(const pf_geometry *geometry, pf_point pixel);
pf_point pf_geometry_centre(const pf_geometry *geometry, pf_cell cell);

/* Grid space is the map's plane, moved and stretched so that it has only two forms. Unstaggered,
 * the cell x,y is the unit square at x,y. Staggered, the cell's bounding box begins at x,y, plus a
 * half if it is shifted; it is 1 long along its row, and reaches into the next by up to 1. */
pf_point pf_to_grid_space(const pf_geometry *geometry, pf_point pixel);
pf_cell pf_grid_space_cell(const pf_geometry *geometry, pf_point point);
pf_point pf_grid_space_centre(const pf_geometry *geometry, pf_cell cell);

/* ---- Flipped and rotated tiles ---- */

#define PF_PI 3.14159265358979323846

/* Tiled's flip bits. On hexagons, the diagonal flip is a turn of 60 degrees instead. */
enum { PF_TURN_120 = 1, PF_FLIP_DIAGONAL = 2, PF_FLIP_Y = 4, PF_FLIP_X = 8 };

/* How a tile is drawn. Only an object has a rotation, which comes after the flips. */
typedef struct {
    unsigned flips;
    double rotation;
} pf_tile_pose;

/* Turns a point clockwise on the screen, as Tiled turns objects. */
pf_point pf_rotated(pf_point point, double degrees);

/* Where the flips take a point that is measured from a tile's centre. */
pf_point pf_flipped(pf_point point, unsigned flips, bool is_hexagonal);

/* Where some compass points of an upright tile face in this pose. They are bits, as for
 * pf_neighbours_towards. `stagger` is that of the hexagons, or PF_UNSTAGGERED for other cells. */
uint8_t pf_posed_sides(pf_orientation orientation, pf_stagger stagger, pf_tile_pose pose,
                       unsigned compass_points);

#endif
