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
    pf_wrap wrap;
    int32_t pitch;       /* from one row to the next, in half cells */
    uint64_t reciprocal; /* of the pitch, to divide by it */
    int32_t top;         /* rows of padding */
    int32_t size;        /* of an array with an item for each index */
    int32_t b_shift;     /* added to an axial `b`, makes it that of a point */
    int32_t origin;      /* the index of the point 0,0 */
    int32_t offsets[PF_DIRECTIONS];
    uint8_t
        oneway_moves[PF_ANY_ONEWAY + 1]; /* the directions that a cell with these traits allows */
} pf_topology;

/* The cells from `first` to `last`, both included. */
typedef struct {
    pf_cell first, last;
} pf_box;

/* The cells that a body covers. `rise` is how many of its rows lie above its position: seen from
 * the side, it is placed by its feet. */
typedef struct {
    uint8_t width, height, rise;
} pf_body;

PF_INLINE pf_body pf_body_of(pf_movement movement) {
    const uint8_t size = (uint8_t)PF_MAX(movement.size, 1),
                  height = (uint8_t)PF_MAX(movement.height, 1);
    return PF_RARELY(movement.view == PF_SIDE_VIEW) ? (pf_body){size, height, (uint8_t)(height - 1)}
                                                    : (pf_body){size, size, 0};
}

enum { PF_RECIPROCAL_BITS = 44 };

pf_topology pf_topology_of(int32_t width, int32_t height, pf_movement movement);

/* Of the first `moves` directions, a bit for the one that is drawn towards a compass point, or else
 * for those nearest to it. */
uint8_t pf_moves_towards(const pf_topology *topology, int moves, int compass_point);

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

/* The remainder that is never negative. */
PF_INLINE int32_t pf_modulo(int32_t value, int32_t period) {
    if (!PF_RARELY((uint32_t)value >= (uint32_t)period)) return value;
    value += value < 0 ? period : -period; /* which is usually enough, and quicker than dividing */
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no grid is empty */
    return (uint32_t)value < (uint32_t)period ? value : (value % period + period) % period;
}

/* Brings a cell that lies past an edge that wraps back onto the grid. */
PF_INLINE pf_cell pf_wrapped(const pf_topology *topology, pf_cell cell) {
    if (topology->wrap & PF_WRAP_X) cell.x = pf_modulo(cell.x, topology->width);
    if (topology->wrap & PF_WRAP_Y) cell.y = pf_modulo(cell.y, topology->height);
    return cell;
}

/* A grid that wraps repeats without end. Of the copies of `cell`, this is the nearest to `from`,
 * by moves and in a straight line; on a tie, it is `cell` itself. Both must be on the grid. */
pf_cell pf_nearest_copy(const pf_topology *topology, pf_cell from, pf_cell cell);

/* The points of every copy of `cell` that is the nearest to some cell. Returns how many. */
enum { PF_MOST_COPIES = 4 };
int pf_copies_of(const pf_topology *topology, pf_cell cell, pf_axial *copies);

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

/* A point is a cell's axial coordinates, shifted so that none is negative. */
PF_INLINE pf_axial pf_point_of(const pf_topology *topology, pf_cell cell) {
    const pf_axial axial = pf_axial_of(topology->stagger, cell);
    return (pf_axial){axial.a, axial.b + topology->b_shift};
}

PF_INLINE pf_cell pf_cell_at(const pf_topology *topology, pf_axial point) {
    return pf_cell_at_axial(topology->stagger, (pf_axial){point.a, point.b - topology->b_shift});
}

PF_INLINE pf_axial pf_wrapped_point(const pf_topology *topology, pf_axial point) {
    if (!PF_RARELY(topology->wrap)) return point;
    return pf_point_of(topology, pf_wrapped(topology, pf_cell_at(topology, point)));
}

PF_INLINE pf_axial pf_point_at(const pf_topology *topology, int32_t index) {
    return pf_point_of(topology, pf_cell_of(topology, index));
}

PF_INLINE int32_t pf_index_at(const pf_topology *topology, pf_axial point) {
    return topology->origin + point.a * topology->offsets[PF_EAST] +
           point.b * topology->offsets[PF_SOUTH];
}

/* Hexagons have the four straight moves and one pair of diagonals, which they number 4 and 5. */
PF_INLINE int pf_square_direction(const pf_topology *topology, int direction) {
    return topology->moves == 6 && direction >= PF_SOUTHEAST ? direction | 2 : direction;
}

PF_INLINE pf_axial pf_vector_on(const pf_topology *topology, int direction) {
    return pf_vector_of(pf_square_direction(topology, direction));
}

PF_INLINE int32_t pf_sign_of(int32_t value) {
    return (value > 0) - (value < 0);
}

/* The direction whose vector has the signs of the way between two points, or PF_NO_DIRECTION. */
PF_INLINE int pf_direction_towards(const pf_topology *topology, pf_axial from, pf_axial to) {
    enum { NONE = PF_NO_DIRECTION };
    static const uint8_t directions[3][9] = {
        {NONE, PF_NORTH, NONE, PF_WEST, NONE, PF_EAST, NONE, PF_SOUTH, NONE},
        {NONE, PF_NORTH, PF_NORTHEAST - 2, PF_WEST, NONE, PF_EAST, PF_SOUTHWEST - 2, PF_SOUTH,
         NONE},
        {PF_NORTHWEST, PF_NORTH, PF_NORTHEAST, PF_WEST, NONE, PF_EAST, PF_SOUTHWEST, PF_SOUTH,
         PF_SOUTHEAST}};
    return directions[topology->moves / 2 - 2]
                     [4 + 3 * pf_sign_of(to.b - from.b) + pf_sign_of(to.a - from.a)];
}

PF_INLINE pf_axial pf_moved(pf_axial from, pf_axial vector, int32_t count) {
    return (pf_axial){from.a + count * vector.a, from.b + count * vector.b};
}

/* The fewest moves between two points, or two cells, walls aside. */
PF_INLINE int32_t pf_moves_between(int moves, pf_axial from, pf_axial to) {
    const int32_t a = to.a - from.a, b = to.b - from.b, longer = PF_MAX(abs(a), abs(b));
    return moves == 4 ? abs(a) + abs(b) : moves == 8 ? longer : PF_MAX(longer, abs(a + b));
}

PF_INLINE int32_t pf_moves_apart(const pf_topology *topology, pf_cell one, pf_cell other) {
    if (PF_RARELY(topology->wrap)) other = pf_nearest_copy(topology, one, other);
    return pf_moves_between(topology->moves, pf_point_of(topology, one),
                            pf_point_of(topology, other));
}

/* Whether pf_disc_around would give this cell of the grid. */
PF_INLINE bool pf_disc_holds(const pf_topology *topology, pf_cell centre, int32_t radius,
                             pf_cell cell) {
    return pf_contains(topology, centre) && pf_moves_apart(topology, centre, cell) <= radius;
}

/* The index one move away, across a seam if need be. It is 0, which is solid, off the grid. */
int32_t pf_wrapped_neighbour(const pf_topology *topology, int32_t index, int direction);

/* A bit for each direction whose move from the cell crosses a seam, or passes a corner beyond one.
 */
unsigned pf_seam_directions(const pf_topology *topology, pf_cell cell);

/* How many moves from a point of the grid, up to `most`, come before one across a seam. */
int32_t pf_moves_before_seam(const pf_topology *topology, pf_axial from, int direction,
                             int32_t most);

PF_INLINE pf_box pf_box_with(pf_box box, pf_cell cell) {
    return (pf_box){{PF_MIN(box.first.x, cell.x), PF_MIN(box.first.y, cell.y)},
                    {PF_MAX(box.last.x, cell.x), PF_MAX(box.last.y, cell.y)}};
}

/* The cells that these offsets lead to from any cell of the box. */
PF_INLINE pf_box pf_box_sum(pf_box box, pf_box offsets) {
    return (pf_box){{box.first.x + offsets.first.x, box.first.y + offsets.first.y},
                    {box.last.x + offsets.last.x, box.last.y + offsets.last.y}};
}

/* `box` with margins before and after it, clipped to the grid. */
PF_INLINE pf_box pf_box_grown(const pf_topology *topology, pf_box box, int32_t before,
                              int32_t after) {
    return (pf_box){{PF_MAX(box.first.x - before, 0), PF_MAX(box.first.y - before, 0)},
                    {PF_MIN(box.last.x + after, topology->width - 1),
                     PF_MIN(box.last.y + after, topology->height - 1)}};
}

/* A box that may go on across seams, as separate pieces on the grid. */
typedef struct {
    pf_box items[PF_MOST_COPIES];
    int count;
    bool crosses_seam;
} pf_boxes;

pf_boxes pf_wrapped_boxes(const pf_topology *topology, pf_box box, int32_t before, int32_t after);

/* As pf_box_grown, but the margins wrap where the grid does. */
PF_INLINE pf_boxes pf_boxes_grown(const pf_topology *topology, pf_box box, int32_t before,
                                  int32_t after) {
    if (PF_RARELY(topology->wrap)) return pf_wrapped_boxes(topology, box, before, after);
    return (pf_boxes){{pf_box_grown(topology, box, before, after)}, .count = 1};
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

/* Visits the cells of the grid that are at most some number of moves from a centre. There are none
 * if the centre is off the grid. */
typedef struct {
    const pf_topology *topology;
    pf_cell centre, next;
    int32_t radius;
    pf_box box; /* it may pass a seam */
} pf_disc;

pf_disc pf_disc_around(const pf_topology *topology, pf_cell centre, int32_t radius);
bool pf_disc_next(pf_disc *disc, pf_cell *cell);

#endif
