/* The outline of a cell, for tiles of even sizes. */
#ifndef TESTS_LEVEL_CORNERS_H
#define TESTS_LEVEL_CORNERS_H

#include "base/memory.h"
#include "level/geometry.h"

enum { MAX_CORNERS = 6 };

/* Writes the first half of the corners, from the centre, and returns how many. */
static inline int half_of_corners(const pf_geometry *geometry, pf_point *corners) {
    const double x = PF_MAX(geometry->tile_width, 1) / 2.0,
                 y = PF_MAX(geometry->tile_height, 1) / 2.0;
    const double side = geometry->hex_side / 2.0;
    const pf_point skew = {geometry->skew.x / 2, geometry->skew.y / 2};
    const pf_point halves[][3] = {{{-x - skew.x, -y - skew.y}, {x - skew.x, -y + skew.y}},
                                  {{-x, 0}, {0, -y}},
                                  {{-x, -side}, {0, -y}, {x, -side}},
                                  {{-x, 0}, {-side, -y}, {side, -y}}};
    const bool is_hexagon = geometry->orientation == PF_HEXAGONAL;
    const int kind = is_hexagon ? 2 + pf_staggers_columns(geometry->stagger)
                                : geometry->orientation != PF_ORTHOGONAL;
    for (int i = 0; i < 3; i++) corners[i] = halves[kind][i];
    return is_hexagon ? 3 : 2;
}

/* Writes the corners in order around the cell, and returns how many. */
static inline int cell_corners(const pf_geometry *geometry, pf_cell cell,
                               pf_point corners[MAX_CORNERS]) {
    const pf_point centre = pf_geometry_centre(geometry, cell);
    const int half = half_of_corners(geometry, corners);
    for (int i = 0; i < half; i++) {
        corners[half + i] = (pf_point){centre.x - corners[i].x, centre.y - corners[i].y};
        corners[i] = (pf_point){centre.x + corners[i].x, centre.y + corners[i].y};
    }
    return 2 * half;
}

#endif
