#include "core/sight_model.h"

#include <math.h>
#include <stdlib.h>

/* Far less than the gap between any two slopes that differ. */
#define NUDGE 1e-9

/* A place or a step as it is drawn, in half cells, with staggered columns turned into rows. */
typedef struct {
    int x, y;
} drawn;

/* The cells of a sector lie in rows, `forward` apart and `sideways` along. */
typedef struct {
    drawn forward, sideways;
    double least_slope;
} wedge;

static bool staggers_columns(const model *world) {
    return world->movement.stagger == PF_ODD_Q || world->movement.stagger == PF_EVEN_Q;
}

static int shift_of(const model *world, int row) {
    const pf_stagger stagger = world->movement.stagger;
    return stagger ? (row & 1) ^ (stagger == PF_EVEN_R || stagger == PF_EVEN_Q) : 0;
}

static drawn place_of(const model *world, pf_cell cell) {
    if (staggers_columns(world)) cell = (pf_cell){cell.y, cell.x};
    return (drawn){2 * cell.x + shift_of(world, cell.y), cell.y};
}

static bool is_opaque(const model *world, drawn place) {
    pf_cell cell = {(place.x - shift_of(world, place.y)) / 2, place.y};
    if (staggers_columns(world)) cell = (pf_cell){cell.y, cell.x};
    if (world->movement.wrap & PF_WRAP_X) cell.x = (cell.x + 4 * world->width) % world->width;
    if (world->movement.wrap & PF_WRAP_Y) cell.y = (cell.y + 4 * world->height) % world->height;
    return !model_contains(world, cell) ||
           world->terrain[model_index(world, cell)].traits & PF_OPAQUE;
}

static int wedges_of(const model *world, wedge wedges[6]) {
    static const drawn squares[] = {{2, 0}, {0, 1}, {-2, 0}, {0, -1}},
                       diamonds[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}},
                       hexagons[] = {{2, 0}, {1, 1}, {-1, 1}, {-2, 0}, {-1, -1}, {1, -1}};
    if (world->movement.moves == 6) {
        for (int i = 0; i < 6; i++) wedges[i] = (wedge){hexagons[i], hexagons[(i + 2) % 6], 0};
        return 6;
    }
    const drawn *sides = world->movement.stagger ? diamonds : squares;
    for (int i = 0; i < 4; i++) wedges[i] = (wedge){sides[i], sides[(i + 1) % 4], -1};
    return 4;
}

static drawn place_in(drawn from, wedge towards, int depth, int column) {
    return (drawn){from.x + depth * towards.forward.x + column * towards.sideways.x,
                   from.y + depth * towards.forward.y + column * towards.sideways.y};
}

/* Whether the ray of this slope gets as far as that cell. */
static bool ray_reaches(const model *world, drawn from, wedge towards, double slope, int depth,
                        int column) {
    if (slope < towards.least_slope || slope > 1 || lround(slope * depth) != column) return false;
    for (int row = 1; row < depth; row++)
        if (is_opaque(world, place_in(from, towards, row, (int)lround(slope * row)))) return false;
    return true;
}

/* Any light that falls on an opaque cell is bounded by the side of some cell, or of the sector. */
static bool is_lit(const model *world, drawn from, wedge towards, int depth, int column) {
    const double centre = (double)column / depth;
    const bool is_wall = is_opaque(world, place_in(from, towards, depth, column));
    for (int way = -1; way <= 1; way += 2) {
        if (ray_reaches(world, from, towards, centre + way * NUDGE, depth, column)) return true;
        for (int row = 1; is_wall && row <= depth; row++) {
            const double side = (floor(centre * row) + 0.5) / row;
            if (ray_reaches(world, from, towards, side + way * NUDGE, depth, column) ||
                ray_reaches(world, from, towards, (column + way * (0.5 - NUDGE)) / depth, depth,
                            column))
                return true;
        }
    }
    return false;
}

static bool sees_place(const model *world, drawn from, drawn to, double radius) {
    const drawn way = {to.x - from.x, to.y - from.y};
    wedge wedges[6];
    for (int i = wedges_of(world, wedges); i-- > 0;) {
        const drawn forward = wedges[i].forward, sideways = wedges[i].sideways;
        const int area = forward.x * sideways.y - forward.y * sideways.x;
        const int depth = (way.x * sideways.y - way.y * sideways.x) / area,
                  column = (forward.x * way.y - forward.y * way.x) / area;
        const double distance = world->movement.moves == 6 ? depth : hypot(depth, column);
        if (depth > 0 && distance <= radius && is_lit(world, from, wedges[i], depth, column))
            return true;
    }
    return false;
}

bool model_sees(const model *world, pf_cell viewer, pf_cell cell, double radius) {
    const int across = world->movement.wrap & PF_WRAP_X ? 1 : 0,
              down = world->movement.wrap & PF_WRAP_Y ? 1 : 0;
    for (int y = -down; y <= down; y++) {
        for (int x = -across; x <= across; x++) {
            const pf_cell copy = {cell.x + x * world->width, cell.y + y * world->height};
            if (abs(copy.x - viewer.x) < world->width && abs(copy.y - viewer.y) < world->height &&
                sees_place(world, place_of(world, viewer), place_of(world, copy), radius))
                return true;
        }
    }
    return same_cell(viewer, cell);
}

bool model_visible(const model *world, pf_cell one, pf_cell other) {
    return model_sees(world, one, other, INFINITY) || model_sees(world, other, one, INFINITY);
}
