/* Between pixels and cells, with the rounding of Tiled's renderers. */
#include "level/geometry.h"

#include <math.h>

#include "base/memory.h"
#include "core/grid/topology.h"

/* Shifted columns are shifted rows with the axes swapped, so the code below knows only rows. */
static pf_point as_rows(const pf_geometry *geometry, pf_point point) {
    return pf_point_as_rows(geometry->stagger, point);
}

pf_stagger pf_stagger_from(pf_cell corner, pf_stagger stagger) {
    if (stagger == PF_UNSTAGGERED) return stagger;
    const bool first_is_shifted = pf_shift_of(stagger, pf_as_rows(stagger, corner).y);
    if (pf_staggers_columns(stagger)) return first_is_shifted ? PF_EVEN_Q : PF_ODD_Q;
    return first_is_shifted ? PF_EVEN_R : PF_ODD_R;
}

static pf_point tile_size(const pf_geometry *geometry) {
    return (pf_point){PF_MAX(geometry->tile_width, 1), PF_MAX(geometry->tile_height, 1)};
}

/* A staggered row in pixels. Tiled rounds each half of a tile down to a whole pixel. */
typedef struct {
    double cell_length, pitch;
    double tip; /* how far a cell reaches into the next row */
} row_size;

static row_size measure_row(const pf_geometry *geometry) {
    const pf_point tile = as_rows(geometry, tile_size(geometry));
    const double tip = fmax(floor((tile.y - geometry->hex_side) / 2), 0);
    return (row_size){fmax(2 * floor(tile.x / 2), 1), fmax(tip + geometry->hex_side, 1), tip};
}

static double row_overlap(const pf_geometry *geometry) {
    const row_size row = measure_row(geometry);
    return row.tip / row.pitch;
}

static double row_shift(const pf_geometry *geometry, double row) {
    return 0.5 * pf_shift_of(geometry->stagger, pf_clamped_floor(row));
}

/* The pixels of the editor's point 0,0 in grid space, and of one step along each axis. */
typedef struct {
    pf_point origin, across, down;
} pixel_axes;

static pixel_axes find_axes(const pf_geometry *geometry) {
    const pf_point tile = tile_size(geometry);
    if (pf_is_staggered(geometry)) {
        const row_size row = measure_row(geometry);
        const pf_point step = as_rows(geometry, (pf_point){row.cell_length, row.pitch});
        return (pixel_axes){.across = {step.x, 0}, .down = {0, step.y}};
    }
    if (geometry->orientation == PF_ISOMETRIC)
        return (pixel_axes){
            {geometry->apex, 0}, {tile.x / 2, tile.y / 2}, {-tile.x / 2, tile.y / 2}};
    return (pixel_axes){.across = {tile.x, geometry->skew.y}, .down = {geometry->skew.x, tile.y}};
}

pf_point pf_to_grid_space(const pf_geometry *geometry, pf_point pixel) {
    const pixel_axes grid = find_axes(geometry);
    const double x = pixel.x - grid.origin.x, y = pixel.y - grid.origin.y;
    const double area = grid.across.x * grid.down.y - grid.across.y * grid.down.x;
    return (pf_point){(x * grid.down.y - y * grid.down.x) / area - geometry->corner.x,
                      (y * grid.across.x - x * grid.across.y) / area - geometry->corner.y};
}

static pf_point to_pixel(const pf_geometry *geometry, pf_point point) {
    const pixel_axes grid = find_axes(geometry);
    const double x = point.x + geometry->corner.x, y = point.y + geometry->corner.y;
    return (pf_point){grid.origin.x + x * grid.across.x + y * grid.down.x,
                      grid.origin.y + x * grid.across.y + y * grid.down.y};
}

/* A point above the sloping edges of its row's cell is in the tip of a cell of the row before. */
static pf_point unshift(const pf_geometry *geometry, pf_point point) {
    double row = floor(point.y);
    const double along = point.x - row_shift(geometry, row);
    const double off_centre = fabs(along - floor(along) - 0.5);
    if (point.y - row < 2 * off_centre * row_overlap(geometry)) row--;
    return (pf_point){point.x - row_shift(geometry, row), row};
}

pf_cell pf_grid_space_cell(const pf_geometry *geometry, pf_point point) {
    if (pf_is_staggered(geometry))
        point = as_rows(geometry, unshift(geometry, as_rows(geometry, point)));
    return (pf_cell){pf_clamped_floor(point.x), pf_clamped_floor(point.y)};
}

pf_point pf_grid_space_centre(const pf_geometry *geometry, pf_cell cell) {
    if (!pf_is_staggered(geometry)) return (pf_point){cell.x + 0.5, cell.y + 0.5};
    const pf_point place = as_rows(geometry, (pf_point){cell.x, cell.y});
    return as_rows(geometry, (pf_point){place.x + row_shift(geometry, place.y) + 0.5,
                                        place.y + (1 + row_overlap(geometry)) / 2});
}

pf_cell pf_geometry_cell(const pf_geometry *geometry, pf_point pixel) {
    return pf_grid_space_cell(geometry, pf_to_grid_space(geometry, pixel));
}

pf_point pf_geometry_centre(const pf_geometry *geometry, pf_cell cell) {
    const pf_point centre = to_pixel(geometry, pf_grid_space_centre(geometry, cell));
    /* Every centre lies on a half pixel; this undoes the rounding of a hexagon's overlap. */
    return (pf_point){round(centre.x * 2) / 2, round(centre.y * 2) / 2};
}

/* ---- Flipped and rotated tiles ---- */

pf_point pf_rotated(pf_point point, double degrees) {
    if (degrees == 0) return point;
    const double radians = fmod(degrees, 360) * PF_PI / 180, cosine = cos(radians),
                 sine = sin(radians);
    return (pf_point){point.x * cosine - point.y * sine, point.x * sine + point.y * cosine};
}

pf_point pf_flipped(pf_point point, unsigned flips, bool is_hexagonal) {
    if (flips & PF_FLIP_DIAGONAL && !is_hexagonal) point = (pf_point){point.y, point.x};
    if (flips & PF_FLIP_X) point.x = -point.x;
    if (flips & PF_FLIP_Y) point.y = -point.y;
    if (!is_hexagonal) return point;
    return pf_rotated(point, (flips & PF_FLIP_DIAGONAL ? 60 : 0) + (flips & PF_TURN_120 ? 120 : 0));
}

/* The compass points of a cell's sides, clockwise, and where the first faces on the screen. */
typedef struct {
    int count, first_degrees;
    uint8_t points[6];
} cell_sides;

static cell_sides sides_of(pf_orientation orientation, pf_stagger stagger) {
    if (pf_staggers_columns(stagger))
        return (cell_sides){
            6, 30, {PF_SOUTHEAST, PF_SOUTH, PF_SOUTHWEST, PF_NORTHWEST, PF_NORTH, PF_NORTHEAST}};
    if (stagger != PF_UNSTAGGERED)
        return (cell_sides){
            6, 0, {PF_EAST, PF_SOUTHEAST, PF_SOUTHWEST, PF_WEST, PF_NORTHWEST, PF_NORTHEAST}};
    if (orientation == PF_STAGGERED)
        return (cell_sides){4, 45, {PF_SOUTHEAST, PF_SOUTHWEST, PF_NORTHWEST, PF_NORTHEAST}};
    return (cell_sides){
        4, orientation == PF_ISOMETRIC ? 45 : 0, {PF_EAST, PF_SOUTH, PF_WEST, PF_NORTH}};
}

/* The sides that face nearest to a direction on the screen: two, if it points at a corner. */
static unsigned sides_facing(const cell_sides *sides, pf_point direction) {
    const double step = 360.0 / sides->count;
    const double degrees = atan2(direction.y, direction.x) * 180 / PF_PI - sides->first_degrees;
    unsigned points = 0;
    for (int i = 0; i < sides->count; i++)
        if (fabs(remainder(degrees - i * step, 360)) < step / 2 + 1e-6)
            points |= 1U << sides->points[i];
    return points;
}

uint8_t pf_posed_sides(pf_orientation orientation, pf_stagger stagger, pf_tile_pose pose,
                       unsigned compass_points) {
    const cell_sides sides = sides_of(orientation, stagger);
    unsigned posed = 0;
    for (; compass_points; compass_points &= compass_points - 1) {
        const pf_axial way = pf_vector_of(pf_lowest_bit(compass_points));
        /* An isometric map's compass follows its rows and columns. */
        const pf_point upright =
            pf_rotated((pf_point){way.a, way.b}, orientation == PF_ISOMETRIC ? 45 : 0);
        const unsigned closed = sides_facing(&sides, upright);
        for (int i = 0; i < sides.count; i++) {
            if (!(closed >> sides.points[i] & 1)) continue;
            const pf_point side =
                pf_rotated((pf_point){1, 0}, sides.first_degrees + i * 360.0 / sides.count);
            const pf_point flipped = pf_flipped(side, pose.flips, orientation == PF_HEXAGONAL);
            posed |= sides_facing(&sides, pf_rotated(flipped, pose.rotation));
        }
    }
    return (uint8_t)posed;
}
