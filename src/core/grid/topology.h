/* The shape of a grid: where its cells lie in memory, and which are neighbours.
 *
 * A cell's index is its position in a padded array. On a staggered grid each row begins half a cell
 * earlier than the last, so that on every kind of grid a direction is one fixed offset. */
#ifndef PF_CORE_GRID_TOPOLOGY_H
#define PF_CORE_GRID_TOPOLOGY_H

#include <stdlib.h>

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
    uint8_t
        oneway_moves[PF_ANY_ONEWAY + 1]; /* the directions that a cell with these traits allows */
} pf_topology;

/* The cells from `first` to `last`, both included. */
typedef struct {
    pf_cell first, last;
} pf_box;

enum { PF_RECIPROCAL_BITS = 44 };

pf_topology pf_topology_of(int32_t width, int32_t height, int moves, pf_stagger stagger);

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

/* The two straight moves that add up to a diagonal. */
PF_INLINE int pf_side_across(int diagonal) {
    return pf_vector_of(diagonal).a > 0 ? PF_EAST : PF_WEST;
}

PF_INLINE int pf_side_down(int diagonal) {
    return pf_vector_of(diagonal).b > 0 ? PF_SOUTH : PF_NORTH;
}

PF_INLINE bool pf_is_diagonal(const pf_topology *topology, int direction) {
    return topology->moves == 8 && direction >= PF_SOUTHEAST && direction < PF_DIRECTIONS;
}

PF_INLINE bool pf_contains(const pf_topology *topology, pf_cell cell) {
    return (uint32_t)cell.x < (uint32_t)topology->width &&
           (uint32_t)cell.y < (uint32_t)topology->height;
}

PF_INLINE int32_t pf_index_of(const pf_topology *topology, pf_cell cell) {
    const pf_cell stored = pf_as_rows(topology->stagger, cell);
    return (((stored.y + topology->top) * topology->pitch + 1) >> 1) + stored.x;
}

PF_INLINE pf_cell pf_cell_of(const pf_topology *topology, int32_t index) {
    const int32_t row =
        (int32_t)((uint64_t)(2 * index) * topology->reciprocal >> PF_RECIPROCAL_BITS);
    const pf_cell stored = {(2 * index - row * topology->pitch) >> 1, row - topology->top};
    return pf_as_rows(topology->stagger, stored);
}

/* The fewest moves between two cells, walls aside. */
int32_t pf_moves_apart(const pf_topology *topology, pf_cell one, pf_cell other);

/* The direction from one index to another, or PF_NO_DIRECTION if they are not neighbours. */
int pf_direction_between(const pf_topology *topology, int32_t from, int32_t to);

/* `box` with margins before and after it, clipped to the grid. */
PF_INLINE pf_box pf_box_grown(const pf_topology *topology, pf_box box, int32_t before,
                              int32_t after) {
    return (pf_box){{PF_MAX(box.first.x - before, 0), PF_MAX(box.first.y - before, 0)},
                    {PF_MIN(box.last.x + after, topology->width - 1),
                     PF_MIN(box.last.y + after, topology->height - 1)}};
}

/* Visits a box a stored row at a time. */
typedef struct {
    const pf_topology *topology;
    pf_cell next; /* with staggered columns as rows */
    int32_t last_row;
    int32_t first, length; /* the indices of the row being visited */
} pf_rows;

PF_INLINE pf_rows pf_rows_of(const pf_topology *topology, pf_box box) {
    const pf_cell first = pf_as_rows(topology->stagger, box.first);
    const pf_cell last = pf_as_rows(topology->stagger, box.last);
    return (pf_rows){topology, first, last.y, 0, last.x - first.x + 1};
}

PF_INLINE bool pf_rows_next(pf_rows *rows) {
    if (rows->next.y > rows->last_row) return false;
    rows->first = pf_index_of(rows->topology, pf_as_rows(rows->topology->stagger, rows->next));
    rows->next.y++;
    return true;
}

PF_INLINE pf_box pf_whole_box(const pf_topology *topology) {
    return (pf_box){{0, 0}, {topology->width - 1, topology->height - 1}};
}

/* Visits the cells of the grid that are at most some number of moves from a centre. */
typedef struct {
    const pf_topology *topology;
    pf_cell centre, next;
    int32_t radius;
    pf_box box;
} pf_disc;

pf_disc pf_disc_around(const pf_topology *topology, pf_cell centre, int32_t radius);
bool pf_disc_next(pf_disc *disc, int32_t *index);

#endif
