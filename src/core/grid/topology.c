#include "core/grid/topology.h"

#include "core/grid/bytes.h"

/* A step in half cells across and whole rows down. */
static pf_cell stored_step(const pf_topology *topology, int direction) {
    /* Hexagons have the diamond's four sides, and the two corners that lie along the row. */
    const pf_axial vector = pf_vector_on(topology, direction);
    if (topology->stagger == PF_UNSTAGGERED) return (pf_cell){2 * vector.a, vector.b};
    return (pf_cell){vector.a - vector.b, vector.a + vector.b};
}

uint8_t pf_moves_towards(const pf_topology *topology, int moves, int compass_point) {
    const pf_axial wanted = pf_vector_of(compass_point);
    unsigned exactly = 0, roughly = 0;
    for (int direction = 0; direction < moves; direction++) {
        const pf_cell step = pf_as_rows(topology->stagger, stored_step(topology, direction));
        if (step.x * wanted.a + step.y * wanted.b <= 0) continue;
        roughly |= 1U << direction;
        if (step.x * wanted.b == step.y * wanted.a) exactly |= 1U << direction;
    }
    return (uint8_t)(exactly ? exactly : roughly);
}

pf_topology pf_topology_of(int32_t width, int32_t height, pf_movement movement) {
    const int moves = movement.moves;
    const pf_stagger stagger = movement.stagger;
    const pf_cell extent = pf_as_rows(stagger, (pf_cell){width, height});
    const bool staggered = stagger != PF_UNSTAGGERED;
    pf_topology topology = {width, height, moves, stagger, .wrap = movement.wrap};
    topology.pitch = 2 * (extent.x + 2) - staggered;
    topology.reciprocal = (UINT64_C(1) << PF_RECIPROCAL_BITS) / (uint64_t)topology.pitch + 1;
    topology.top = staggered ? 4 - pf_shift_of(stagger, 0) : 2;
    topology.size = (topology.top + extent.y + 2 + staggered) * (extent.x + 2) + PF_PLANE_PADDING;
    for (int direction = 0; direction < PF_DIRECTIONS; direction++) {
        const pf_cell step = stored_step(&topology, direction);
        topology.offsets[direction] = (step.y * topology.pitch + step.x) / 2;
    }
    topology.b_shift = staggered ? extent.x : 0;
    const pf_cell first = {0, 0};
    topology.origin =
        pf_index_of(&topology, first) - pf_index_at(&topology, pf_point_of(&topology, first));
    topology.oneway_moves[0] = (uint8_t)((1 << moves) - 1);
    for (unsigned traits = 1; traits <= PF_ANY_ONEWAY; traits++) {
        const unsigned others = traits & (traits - 1);
        topology.oneway_moves[traits] =
            others ? topology.oneway_moves[others] & topology.oneway_moves[traits ^ others]
                   : pf_moves_towards(&topology, moves, pf_lowest_bit(traits));
    }
    return topology;
}

/* Twice a cell's coordinates, with the shift of its row or column. */
static pf_cell in_half_cells(pf_stagger stagger, pf_cell cell) {
    const pf_cell stored = pf_as_rows(stagger, cell);
    const int32_t shift = stagger ? pf_shift_of(stagger, stored.y) : 0;
    return pf_as_rows(stagger, (pf_cell){2 * stored.x + shift, 2 * stored.y});
}

/* Every distance here grows with the offset along each axis, so each axis is settled alone. */
pf_cell pf_nearest_copy(const pf_topology *topology, pf_cell from, pf_cell cell) {
    const pf_cell one = in_half_cells(topology->stagger, from),
                  other = in_half_cells(topology->stagger, cell);
    if (topology->wrap & PF_WRAP_X && abs(other.x - one.x) > topology->width)
        cell.x -= pf_sign_of(other.x - one.x) * topology->width;
    if (topology->wrap & PF_WRAP_Y && abs(other.y - one.y) > topology->height)
        cell.y -= pf_sign_of(other.y - one.y) * topology->height;
    return cell;
}

int pf_copies_of(const pf_topology *topology, pf_cell cell, pf_axial *copies) {
    const int32_t width = topology->width, height = topology->height;
    const pf_cell other = {cell.x + (2 * cell.x < width ? width : -width),
                           cell.y + (2 * cell.y < height ? height : -height)};
    int count = 0;
    for (unsigned axes = 0; axes <= PF_WRAP_XY; axes++)
        if ((axes & topology->wrap) == axes)
            copies[count++] = pf_point_of(topology, (pf_cell){axes & PF_WRAP_X ? other.x : cell.x,
                                                              axes & PF_WRAP_Y ? other.y : cell.y});
    return count;
}

/* It may be off the grid. */
PF_INLINE pf_cell cell_beside(const pf_topology *topology, pf_cell cell, int direction) {
    return pf_cell_at(topology,
                      pf_moved(pf_point_of(topology, cell), pf_vector_on(topology, direction), 1));
}

int32_t pf_wrapped_neighbour(const pf_topology *topology, int32_t index, int direction) {
    const pf_cell cell =
        pf_wrapped(topology, cell_beside(topology, pf_cell_of(topology, index), direction));
    return pf_contains(topology, cell) ? pf_index_of(topology, cell) : 0;
}

unsigned pf_seam_directions(const pf_topology *topology, pf_cell cell) {
    unsigned directions = 0;
    for (int direction = 0; direction < topology->moves; direction++) {
        const pf_cell next = cell_beside(topology, cell, direction);
        bool crosses = !pf_cells_equal(next, pf_wrapped(topology, next));
        if (pf_is_diagonal(topology, direction))
            crosses |= (directions >> pf_side_across(direction) & 1) |
                       (directions >> pf_side_down(direction) & 1);
        directions |= (unsigned)crosses << direction;
    }
    return directions;
}

/* How many steps from a coordinate keep to `low` and `high`. */
static int32_t steps_between(int32_t value, int32_t step, int32_t low, int32_t high) {
    return step == 0 ? INT32_MAX : ((step > 0 ? high : low) - value) / step;
}

int32_t pf_moves_before_seam(const pf_topology *topology, pf_axial from, int direction,
                             int32_t most) {
    const pf_axial end = pf_moved(from, pf_vector_on(topology, direction), most);
    if (pf_contains(topology, pf_cell_at(topology, end))) return most;
    const pf_cell cell = pf_cell_at(topology, from), here = in_half_cells(topology->stagger, cell),
                  next = in_half_cells(topology->stagger, cell_beside(topology, cell, direction));
    const int32_t across = steps_between(here.x, next.x - here.x, 0, 2 * topology->width - 1),
                  down = steps_between(here.y, next.y - here.y, 0, 2 * topology->height - 1);
    if (topology->wrap & PF_WRAP_X) most = PF_MIN(most, across);
    return topology->wrap & PF_WRAP_Y ? PF_MIN(most, down) : most;
}

/* The cells from `first` to `last` along one axis. */
typedef struct {
    int32_t first, last;
} axis_span;

/* Keeps to the grid or, along an axis that wraps, to one copy of each cell. */
static axis_span limit_span(axis_span span, int32_t extent, bool wraps) {
    if (!wraps) return (axis_span){PF_MAX(span.first, 0), PF_MIN(span.last, extent - 1)};
    return span.last - span.first < extent ? span : (axis_span){0, extent - 1};
}

static pf_box limit_box(const pf_topology *topology, pf_box box, int32_t before, int32_t after) {
    const axis_span across = limit_span((axis_span){box.first.x - before, box.last.x + after},
                                        topology->width, topology->wrap & PF_WRAP_X),
                    down = limit_span((axis_span){box.first.y - before, box.last.y + after},
                                      topology->height, topology->wrap & PF_WRAP_Y);
    return (pf_box){{across.first, down.first}, {across.last, down.last}};
}

static int split_span(axis_span wrapped, int32_t extent, axis_span pieces[2]) {
    const bool is_whole = wrapped.first <= wrapped.last;
    pieces[0] = (axis_span){wrapped.first, is_whole ? wrapped.last : extent - 1};
    pieces[1] = (axis_span){0, wrapped.last};
    return is_whole ? 1 : 2;
}

pf_boxes pf_wrapped_boxes(const pf_topology *topology, pf_box box, int32_t before, int32_t after) {
    const pf_cell low = {box.first.x - before, box.first.y - before},
                  high = {box.last.x + after, box.last.y + after};
    pf_boxes boxes = {.crosses_seam = !pf_cells_equal(low, pf_wrapped(topology, low)) ||
                                      !pf_cells_equal(high, pf_wrapped(topology, high))};
    box = limit_box(topology, box, before, after);
    const pf_cell first = pf_wrapped(topology, box.first), last = pf_wrapped(topology, box.last);
    axis_span across[2], down[2];
    const int columns = split_span((axis_span){first.x, last.x}, topology->width, across),
              rows = split_span((axis_span){first.y, last.y}, topology->height, down);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            boxes.items[boxes.count++] = (pf_box){{across[column].first, down[row].first},
                                                  {across[column].last, down[row].last}};
    return boxes;
}

pf_disc pf_disc_around(const pf_topology *topology, pf_cell centre, int32_t radius) {
    if (!pf_contains(topology, centre)) return (pf_disc){.next.y = 1};
    /* One step across a diamond's corner spans two rows. */
    const int32_t span = PF_MIN(radius, PF_MAX_SIDE) * (topology->stagger ? 2 : 1);
    const pf_box box = limit_box(topology, (pf_box){centre, centre}, span, span);
    return (pf_disc){topology, centre, box.first, radius, box};
}

bool pf_disc_next(pf_disc *disc, pf_cell *cell) {
    while (disc->next.y <= disc->box.last.y) {
        *cell = pf_wrapped(disc->topology, disc->next);
        if (disc->next.x++ == disc->box.last.x)
            disc->next = (pf_cell){disc->box.first.x, disc->next.y + 1};
        if (pf_moves_apart(disc->topology, disc->centre, *cell) <= disc->radius) return true;
    }
    return false;
}
