/* Where cells lie in memory, and which are neighbours.
 *
 * A cell's index is its place in a padded array. On a staggered grid each row begins half a cell
 * earlier than the last, so that on every kind of grid a direction is one fixed offset. */
#ifndef PF_CORE_LATTICE_H
#define PF_CORE_LATTICE_H

#include <stdlib.h>

#include "base/compiler.h"
#include "base/memory.h"
#include "core/grid/stagger.h"

/* Named as on square cells. The first four share a side; on hexagons, the first six do. */
enum {
    PF_EAST,
    PF_WEST,
    PF_SOUTH,
    PF_NORTH,
    PF_SOUTHEAST,
    PF_NORTHWEST,
    PF_SOUTHWEST,
    PF_NORTHEAST
};
enum { PF_DIRECTIONS = 8, PF_NO_DIRECTION = PF_DIRECTIONS };

typedef struct {
    int32_t width, height;
    int moves;
    pf_stagger stagger;
    int32_t pitch;       /* from one row to the next, in half cells */
    uint64_t reciprocal; /* of the pitch, to divide by it */
    int32_t top;         /* rows of padding */
    int32_t size;        /* of an array with an item for each index */
    int32_t offsets[PF_DIRECTIONS];
    uint8_t oneway_moves[PF_ANY_ONEWAY + 1]; /* the directions that a cell's traits leave it */
} pf_lattice;

/* The cells from `first` to `last`, both included. */
typedef struct {
    pf_cell first, last;
} pf_box;

enum { PF_RECIPROCAL_BITS = 44 };

pf_lattice pf_lattice_of(int32_t width, int32_t height, int moves, pf_stagger stagger);

PF_INLINE int pf_opposite(int direction) {
    return direction ^ 1;
}

/* The direction that is `across` (east or west) and `down` (south or north) at once. */
PF_INLINE int pf_diagonal_of(int across, int down) {
    static const uint8_t diagonals[] = {PF_SOUTHEAST, PF_SOUTHWEST, PF_NORTHEAST, PF_NORTHWEST};
    return diagonals[2 * (down - PF_SOUTH) + across];
}

PF_INLINE pf_axial pf_vector_of(int direction) {
    static const pf_axial vectors[PF_DIRECTIONS] = {{1, 0}, {-1, 0},  {0, 1},  {0, -1},
                                                    {1, 1}, {-1, -1}, {-1, 1}, {1, -1}};
    return vectors[direction];
}

PF_INLINE bool pf_contains(const pf_lattice *lattice, pf_cell cell) {
    return (uint32_t)cell.x < (uint32_t)lattice->width &&
           (uint32_t)cell.y < (uint32_t)lattice->height;
}

PF_INLINE int32_t pf_index_of(const pf_lattice *lattice, pf_cell cell) {
    const pf_cell stored = pf_as_rows(lattice->stagger, cell);
    return (((stored.y + lattice->top) * lattice->pitch + 1) >> 1) + stored.x;
}

PF_INLINE pf_cell pf_cell_of(const pf_lattice *lattice, int32_t index) {
    const int32_t row =
        (int32_t)((uint64_t)(2 * index) * lattice->reciprocal >> PF_RECIPROCAL_BITS);
    const pf_cell stored = {(2 * index - row * lattice->pitch) >> 1, row - lattice->top};
    return pf_as_rows(lattice->stagger, stored);
}

/* The fewest moves between two cells, walls aside. */
int32_t pf_moves_apart(const pf_lattice *lattice, pf_cell one, pf_cell other);

/* The direction from one index to another, or PF_NO_DIRECTION if they are not neighbours. */
int pf_direction_between(const pf_lattice *lattice, int32_t from, int32_t to);

/* `box` with margins before and after it, cut to the grid. */
PF_INLINE pf_box pf_box_grown(const pf_lattice *lattice, pf_box box, int32_t before,
                              int32_t after) {
    return (pf_box){{PF_MAX(box.first.x - before, 0), PF_MAX(box.first.y - before, 0)},
                    {PF_MIN(box.last.x + after, lattice->width - 1),
                     PF_MIN(box.last.y + after, lattice->height - 1)}};
}

/* Visits the cells of the grid that are at most some number of moves from a centre. */
typedef struct {
    const pf_lattice *lattice;
    pf_cell centre, next;
    int32_t radius;
    pf_box box;
} pf_disc;

pf_disc pf_disc_round(const pf_lattice *lattice, pf_cell centre, int32_t radius);
bool pf_disc_next(pf_disc *disc, int32_t *index);

#endif
