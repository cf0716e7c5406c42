/* Fields of view, by symmetric shadowcasting (Albert Ford, 2020).
 *
 * The cells round a viewer are cut into sectors, four on squares and six on hexagons, and each
 * sector into rows at growing depths. An opaque cell blocks the light across its whole width, on
 * the middle line of its row. It is seen if any of that width is lit, and another cell if its
 * centre is. Invariant: a beam is never empty. So a centre is lit if the line to it is clear when
 * moved a little to one side, which is the same from either end. */
#include "core/sight/fov.h"

#include <assert.h>
#include <math.h>

/* ---- Sectors and beams ---- */

/* The cell at a depth and a column is that many steps forward and sideways. A row's columns run up
 * to its depth, from minus that on squares and from 0 on hexagons. */
typedef struct {
    pf_axial forward, sideways;
    int32_t first_slope;
} sector;

static int sector_count(const pf_topology *topology) {
    return topology->moves == 6 ? 6 : 4;
}

static const sector *sectors_of(const pf_topology *topology) {
    static const sector squares[] = {
        {{1, 0}, {0, 1}, -1}, {{0, 1}, {-1, 0}, -1}, {{-1, 0}, {0, -1}, -1}, {{0, -1}, {1, 0}, -1}};
    static const sector hexagons[] = {{{1, 0}, {-1, 1}, 0},  {{0, 1}, {-1, 0}, 0},
                                      {{-1, 1}, {0, -1}, 0}, {{-1, 0}, {1, -1}, 0},
                                      {{0, -1}, {1, 0}, 0},  {{1, -1}, {0, 1}, 0}};
    return topology->moves == 6 ? hexagons : squares;
}

/* A line from the viewer, followed a row at a time as in Bresenham's algorithm. It lies `error`
 * past the centre of `column`, in units of which `half` make half a cell. */
typedef struct {
    int32_t column, error, slope, half;
} beam_edge;

/* The light between two lines. The columns of `right` are negated, so that the two are alike. */
typedef struct pf_beam {
    beam_edge left, right;
    int32_t depth;
} pf_beam;

/* The line to the side of a cell that faces the column before it. */
PF_INLINE beam_edge edge_before(int32_t column, int32_t depth) {
    return (beam_edge){column, -depth, 2 * column - 1, depth};
}

/* `step` is 1 for the next row, or -1 for the one before. */
PF_INLINE void advance_edge(beam_edge *edge, int32_t step) {
    edge->error += step * edge->slope;
    const int32_t carry = (edge->error >= edge->half) - (edge->error < -edge->half);
    edge->column += carry;
    edge->error -= 2 * carry * edge->half;
}

PF_INLINE void advance(pf_beam *beam, int32_t step) {
    advance_edge(&beam->left, step);
    advance_edge(&beam->right, step);
    beam->depth += step;
    assert(beam->left.column <= -beam->right.column);
}

static pf_axial offset_between(const pf_topology *topology, pf_cell from, pf_cell to) {
    const pf_axial one = pf_axial_of(topology->stagger, from),
                   other = pf_axial_of(topology->stagger, to);
    return (pf_axial){other.a - one.a, other.b - one.b};
}

/* Where edges join, a cell can be seen either way round, but not after a whole turn. The nearest
 * copy comes first. */
static int copies_in_sight(const pf_topology *topology, pf_cell viewer, pf_cell cell,
                           pf_cell copies[PF_MOST_COPIES]) {
    int count = 0;
    if (PF_RARELY(topology->wrap)) cell = pf_nearest_copy(topology, viewer, cell);
    copies[count++] = cell;
    if (topology->wrap & PF_WRAP_X && cell.x != viewer.x)
        copies[count++] =
            (pf_cell){cell.x - pf_sign_of(cell.x - viewer.x) * topology->width, cell.y};
    if (!(topology->wrap & PF_WRAP_Y) || cell.y == viewer.y) return count;
    for (int i = 0; i < count; i++)
        copies[count + i] =
            (pf_cell){copies[i].x, cell.y - pf_sign_of(cell.y - viewer.y) * topology->height};
    return 2 * count;
}

/* ---- One cell ---- */

static bool is_opaque(const pf_grid_data *data, pf_cell cell) {
    const pf_topology *topology = &data->topology;
    cell = pf_wrapped(topology, cell);
    return !pf_contains(topology, cell) || data->traits[pf_index_of(topology, cell)] & PF_OPAQUE;
}

/* On square cells that do not wrap, a beam stays between its ends, and so on the grid. */
PF_INLINE bool is_opaque_in(const pf_grid_data *data, pf_axial row, const sector *towards,
                            int32_t column) {
    const pf_topology *topology = &data->topology;
    const pf_axial point = pf_moved(row, towards->sideways, column);
    if (PF_RARELY(topology->stagger || topology->wrap))
        return is_opaque(data, pf_cell_at_axial(topology->stagger, point));
    return data->traits[pf_index_at(topology, point)] & PF_OPAQUE;
}

/* Follows a beam from `row` to the row at depth `end`, and returns whether any of it gets there. It
 * must be narrower than a cell, so that it meets two at most in a row, and is never split. */
PF_INLINE bool gets_through(const pf_grid_data *data, pf_axial row, const sector *towards,
                            pf_beam *beam, int32_t step, int32_t end) {
    for (;;) {
        advance(beam, step);
        if (beam->depth == end) return true;
        row = pf_moved(row, towards->forward, step);
        const int32_t first = beam->left.column, last = -beam->right.column;
        const bool cuts_left = is_opaque_in(data, row, towards, first),
                   cuts_right = is_opaque_in(data, row, towards, last);
        if (cuts_left && cuts_right) return false;
        if (cuts_left) beam->left = edge_before(last, beam->depth);
        if (cuts_right) beam->right = edge_before(-first, beam->depth);
    }
}

/* Casts only the light that falls on the cell. For an opaque one it goes backwards, since many
 * viewers are tried against one goal, and what hides it from most of them is near it. */
static bool is_lit_in(const pf_grid_data *data, pf_axial viewer, const sector *towards,
                      int32_t depth, int32_t column) {
    const int32_t left = PF_MAX(2 * column - 1, 2 * depth * towards->first_slope),
                  right = PF_MAX(-2 * column - 1, -2 * depth);
    const pf_axial row = pf_moved(viewer, towards->forward, depth);
    if (is_opaque_in(data, row, towards, column)) {
        pf_beam beam = {{column, (left - 2 * column) * depth, left, depth},
                        {-column, (right + 2 * column) * depth, right, depth},
                        depth};
        return gets_through(data, row, towards, &beam, -1, 0);
    }
    pf_beam beam = {{0, 0, left, depth}, {0, 0, right, depth}, 0};
    return gets_through(data, viewer, towards, &beam, 1, depth) && beam.left.error <= 0 &&
           beam.right.error <= 0;
}

static bool is_lit(const pf_grid_data *data, pf_cell viewer, pf_cell cell) {
    const pf_topology *topology = &data->topology;
    pf_cell copies[PF_MOST_COPIES];
    const int count = copies_in_sight(topology, viewer, cell, copies);
    for (int copy = 0; copy < count; copy++) {
        const pf_axial way = offset_between(topology, viewer, copies[copy]);
        for (int i = 0; i < sector_count(topology); i++) {
            const sector *towards = &sectors_of(topology)[i];
            const int32_t depth = way.a * towards->sideways.b - way.b * towards->sideways.a,
                          column = way.b * towards->forward.a - way.a * towards->forward.b;
            if (depth > 0 && column >= depth * towards->first_slope && column <= depth &&
                is_lit_in(data, pf_axial_of(topology->stagger, viewer), towards, depth, column))
                return true;
        }
    }
    return false;
}

/* An opaque cell may be seen by one that it does not see, and that counts. */
bool pf_is_visible(const pf_grid_data *data, pf_cell one, pf_cell other) {
    return pf_cells_equal(one, other) || is_lit(data, one, other) ||
           (is_opaque(data, one) && is_lit(data, other, one));
}

bool pf_visible(const pf_grid *grid, pf_cell one, pf_cell other) {
    const pf_topology *topology = &grid->data->topology;
    return pf_contains(topology, one) && pf_contains(topology, other) &&
           pf_is_visible(grid->data, one, other);
}

/* ---- Every cell of a window ---- */

enum {
    SEEN = 1,
    BORDER = 2,       /* a step across a diamond's corner spans two rows */
    FIRST_DEPTH = 64, /* a larger window is tried only if light leaves this one */
    MAX_DEPTH = 4 * PF_MAX_SIDE,
};

/* A squared radius that holds every cell up to MAX_DEPTH. */
#define ANY_RADIUS (2.0 * MAX_DEPTH * MAX_DEPTH)

PF_INLINE int32_t offset_in(const pf_sight_window *window, pf_axial way) {
    return way.a * window->east + way.b * window->south;
}

PF_INLINE uint8_t *cell_in(const pf_sight_window *window, pf_axial way) {
    return window->cells + window->centre + offset_in(window, way);
}

/* Past an edge that wraps, it stops just beyond one whole turn. */
static pf_box box_around(const pf_topology *topology, pf_cell viewer, int32_t depth) {
    const bool has_diamonds = topology->stagger && topology->moves != 6;
    const pf_cell span = pf_as_rows(topology->stagger, (pf_cell){depth, depth << has_diamonds});
    const int32_t across = PF_MIN(span.x, topology->width + BORDER),
                  down = PF_MIN(span.y, topology->height + BORDER);
    pf_box box = {{viewer.x - across, viewer.y - down}, {viewer.x + across, viewer.y + down}};
    const pf_box clipped = pf_box_grown(topology, box, 0, 0);
    if (!(topology->wrap & PF_WRAP_X))
        box = (pf_box){{clipped.first.x, box.first.y}, {clipped.last.x, box.last.y}};
    if (!(topology->wrap & PF_WRAP_Y))
        box = (pf_box){{box.first.x, clipped.first.y}, {box.last.x, clipped.last.y}};
    return box;
}

/* Ends the row with a whole vector of border, which the next row overwrites in part. */
PF_INLINE void copy_run(const uint8_t *traits, int32_t length, uint8_t *cells) {
    for (int32_t i = 0; i < length; i += PF_BYTES)
        pf_store_bytes(cells + i, pf_bytes_at(traits + i) & PF_OPAQUE);
    memset(cells + length, PF_OPAQUE, PF_BYTES);
}

/* A row may be staggered, or cross a seam. Returns where it ends in the window. */
static uint8_t *copy_any_row(const pf_sight_window *window, const pf_grid_data *data, pf_cell first,
                             int32_t length) {
    const pf_topology *topology = &data->topology;
    const int32_t width =
        pf_as_rows(topology->stagger, (pf_cell){topology->width, topology->height}).x;
    uint8_t *cells = cell_in(window, offset_between(topology, window->viewer, first));
    first = pf_wrapped(topology, first);
    int32_t column = pf_as_rows(topology->stagger, first).x;
    const uint8_t *traits = data->traits + pf_index_of(topology, first) - column;
    for (int32_t run = 0; length > 0; length -= run, cells += run, column = 0)
        copy_run(traits + column, run = PF_MIN(length, width - column), cells);
    return cells;
}

static pf_status fill_window(pf_sight_window *window, const pf_grid_data *data, int32_t depth) {
    const pf_topology *topology = &data->topology;
    const pf_stagger stagger = topology->stagger;
    window->box = box_around(topology, window->viewer, depth);
    const pf_cell first = pf_as_rows(stagger, window->box.first),
                  last = pf_as_rows(stagger, window->box.last);
    const int32_t length = last.x - first.x + 1, pitch = length + BORDER;
    window->south = pitch;
    window->east = stagger ? pitch + 1 : 1;
    const int32_t margin = BORDER * (pitch + 1) + 1;
    const int32_t size = (last.y - first.y + 1) * (pitch + 1) + 2 * margin + PF_BYTES;
    PF_TRY(PF_RESERVE(&data->allocator, window->cells, (size_t)size));
    /* A shadow at least a cell wide lies between any two beams. */
    PF_TRY(PF_RESERVE(&data->allocator, window->beams, 2 * (size_t)depth + 2));

    window->centre =
        margin + offset_in(window, offset_between(topology, window->box.first, window->viewer));
    uint8_t *end = window->cells + margin - BORDER;
    memset(window->cells, PF_OPAQUE, (size_t)margin);
    if (PF_RARELY(stagger || topology->wrap)) {
        for (pf_cell stored = first; stored.y <= last.y; stored.y++)
            end = copy_any_row(window, data, pf_as_rows(stagger, stored), length);
    } else {
        const uint8_t *traits = data->traits + pf_index_of(topology, first);
        const int32_t south = topology->offsets[PF_SOUTH];
        for (int32_t y = first.y; y <= last.y; y++, traits += south, end += pitch)
            copy_run(traits, length, end + BORDER);
    }
    memset(end, PF_OPAQUE, (size_t)margin);
    return PF_OK;
}

/* SEEN if the light reaches the centre of a column that is on the beam's side of the edge. */
PF_INLINE unsigned centre_mark(beam_edge edge, int32_t column) {
    return (column > edge.column) | (edge.error <= 0);
}

/* Marks what the beam lights in its row, as far as `limit` from the middle, and pushes the parts of
 * it that get through. If the last of those reaches its right edge, the beam becomes that part
 * instead, and this returns true. */
PF_INLINE bool cast_row(pf_beam *beam, uint8_t *row, ptrdiff_t sideways, int32_t limit,
                        pf_beam **top) {
    int32_t column = PF_MAX(beam->left.column, -limit);
    const int32_t last = PF_MIN(-beam->right.column, limit);
    if (column > last) return false;
    uint8_t *cell = row + column * sideways;
    for (unsigned mark = centre_mark(beam->left, column);; mark = SEEN) {
        if (!(*cell & PF_OPAQUE)) {
            do {
                if (column == last) {
                    *cell |= (uint8_t)(mark & centre_mark(beam->right, -last));
                    return true;
                }
                *cell |= (uint8_t)mark;
                mark = SEEN;
                column++;
            } while (!(*(cell += sideways) & PF_OPAQUE));
            *(*top)++ = (pf_beam){beam->left, edge_before(1 - column, beam->depth), beam->depth};
        }
        do {
            *cell = PF_OPAQUE | SEEN;
            if (column++ == last) return false;
        } while (*(cell += sideways) & PF_OPAQUE);
        beam->left = edge_before(column, beam->depth);
    }
}

/* Returns whether any light goes deeper. */
static bool cast_sector(const pf_sight_window *window, const sector *towards, int32_t depth) {
    const ptrdiff_t forward = offset_in(window, towards->forward),
                    sideways = offset_in(window, towards->sideways);
    uint8_t *centre = window->cells + window->centre;
    const int32_t *limits = window->limits;
    pf_beam *bottom = window->beams, *top = bottom;
    bool goes_on = false;
    for (pf_beam beam = {{0, 0, 2 * towards->first_slope, 1}, {0, 0, -2, 1}, 0};; beam = *--top) {
        bool is_lit = true;
        while (is_lit && beam.depth < depth) {
            advance(&beam, 1);
            is_lit =
                cast_row(&beam, centre + beam.depth * forward, sideways, limits[beam.depth], &top);
        }
        goes_on |= is_lit;
        if (top == bottom) return goes_on;
    }
}

/* The limits are kept from one viewer to the next. */
static pf_status limit_rows(pf_sight_window *window, const pf_allocator *allocator, int32_t depth,
                            double squared_radius) {
    if (window->squared_radius != squared_radius) window->limit_count = 0;
    window->squared_radius = squared_radius;
    PF_TRY(PF_RESERVE(allocator, window->limits, (size_t)depth + 1));
    for (int32_t *row = &window->limit_count; *row <= depth; ++*row)
        window->limits[*row] = (int32_t)sqrt(squared_radius - (double)*row * *row);
    return PF_OK;
}

/* The viewer must be on the grid. */
static pf_status cast(pf_sight_window *window, const pf_grid_data *data, pf_cell viewer,
                      int32_t most_depth, double squared_radius) {
    const pf_topology *topology = &data->topology;
    window->is_cast = false;
    window->viewer = viewer;
    for (int32_t depth = FIRST_DEPTH; !window->is_cast; depth *= 2) {
        depth = PF_MIN(depth, most_depth);
        PF_TRY(fill_window(window, data, depth));
        PF_TRY(limit_rows(window, &data->allocator, depth, squared_radius));
        bool goes_on = false;
        for (int i = 0; i < sector_count(topology); i++)
            goes_on |= cast_sector(window, &sectors_of(topology)[i], depth);
        window->is_whole = !goes_on;
        window->is_cast = !goes_on || depth == most_depth;
    }
    window->cells[window->centre] |= SEEN;
    return PF_OK;
}

PF_INLINE bool is_marked(const pf_sight_window *window, const pf_topology *topology,
                         pf_cell position) {
    const pf_box box = window->box;
    return position.x >= box.first.x && position.x <= box.last.x && position.y >= box.first.y &&
           position.y <= box.last.y &&
           *cell_in(window, offset_between(topology, window->viewer, position)) & SEEN;
}

PF_INLINE bool is_seen(const pf_sight_window *window, const pf_topology *topology, pf_cell cell) {
    if (!PF_RARELY(topology->wrap)) return is_marked(window, topology, cell);
    pf_cell copies[PF_MOST_COPIES];
    for (int i = 0, count = copies_in_sight(topology, window->viewer, cell, copies); i < count; i++)
        if (is_marked(window, topology, copies[i])) return true;
    return false;
}

void pf_sight_window_free(pf_sight_window *window, const pf_allocator *allocator) {
    pf_free(allocator, window->cells);
    pf_free(allocator, window->beams);
    pf_free(allocator, window->limits);
}

size_t pf_sight_window_bytes(const pf_sight_window *window) {
    return pf_allocation_size(window->cells) + pf_allocation_size(window->beams) +
           pf_allocation_size(window->limits);
}

/* The window only saves time, so running out of memory for it is no failure. */
bool pf_sees_goal(pf_sight_window *window, const pf_grid_data *data, pf_cell goal, int32_t within,
                  pf_cell cell) {
    if (!window->is_cast || !pf_cells_equal(window->viewer, goal))
        cast(window, data, goal, PF_MIN(within, MAX_DEPTH), ANY_RADIUS);
    if (window->is_cast && is_seen(window, &data->topology, cell)) return true;
    /* The long way round may be deeper than `within`. */
    const bool is_settled =
        window->is_cast && (!data->topology.wrap || window->is_whole) && !is_opaque(data, goal);
    return !is_settled && pf_is_visible(data, cell, goal);
}

/* ---- Fields of view ---- */

struct pf_fov {
    const pf_grid *grid;
    pf_cell viewer;
    int32_t depth;
    double squared_radius; /* ANY_RADIUS on hexagons, where the depth is the distance */

    uint64_t revision; /* of the grid, when the window was cast */
    pf_sight_window window;
    pf_cell *cells; /* listed when they are asked for */
    size_t count;   /* 0 until then */
};

/* PF_OUT_OF_BOUNDS means that nothing is seen. */
PF_INLINE pf_status update(pf_fov *fov) {
    const pf_grid *grid = fov->grid;
    if (fov->window.is_cast && fov->revision == grid->revision) return PF_OK;
    fov->count = 0;
    fov->revision = grid->revision;
    if (!pf_contains(&grid->data->topology, fov->viewer)) return PF_OUT_OF_BOUNDS;
    return cast(&fov->window, grid->data, fov->viewer, fov->depth, fov->squared_radius);
}

pf_status pf_fov_move(pf_fov *fov, pf_cell viewer) {
    fov->window.is_cast &= pf_cells_equal(viewer, fov->viewer);
    fov->viewer = viewer;
    return update(fov) == PF_NO_MEMORY ? PF_NO_MEMORY : PF_OK;
}

pf_status pf_fov_create(const pf_grid *grid, pf_cell viewer, double radius, pf_fov **fov) {
    *fov = NULL;
    if (!(radius >= 0)) return PF_BAD_ARGUMENT;
    radius = PF_MIN(radius, MAX_DEPTH);
    /* Squaring a root may round it down. */
    const double squared =
        grid->data->topology.moves == 6 ? ANY_RADIUS : floor(radius * radius + 1e-9);
    const pf_fov made = {.grid = grid, .depth = (int32_t)radius, .squared_radius = squared};
    *fov = pf_duplicate(&grid->data->allocator, &made, 1, sizeof made);
    if (*fov && pf_fov_move(*fov, viewer) == PF_OK) return PF_OK;
    pf_fov_destroy(*fov);
    *fov = NULL;
    return PF_NO_MEMORY;
}

void pf_fov_destroy(pf_fov *fov) {
    if (!fov) return;
    const pf_allocator *allocator = &fov->grid->data->allocator;
    pf_sight_window_free(&fov->window, allocator);
    pf_free(allocator, fov->cells);
    pf_free(allocator, fov);
}

pf_status pf_fov_sees(pf_fov *fov, pf_cell cell, bool *sees) {
    const pf_status status = update(fov);
    *sees = status == PF_OK && pf_contains(&fov->grid->data->topology, cell) &&
            is_seen(&fov->window, &fov->grid->data->topology, cell);
    return status == PF_NO_MEMORY ? status : PF_OK;
}

/* Of `count` coordinates from `first` on, which may pass a seam, the one at this place in order. */
PF_INLINE int32_t in_order(int32_t first, int32_t count, int32_t extent, int32_t place) {
    const int32_t past_seam = PF_MAX(first + count - extent, 0);
    return place < past_seam ? place : first + place - past_seam;
}

static pf_status list_cells(pf_fov *fov) {
    const pf_grid_data *data = fov->grid->data;
    const pf_topology topology = data->topology;
    const pf_box box = fov->window.box;
    const pf_cell first = pf_wrapped(&topology, box.first);
    const int32_t columns = PF_MIN(box.last.x - box.first.x + 1, topology.width),
                  rows = PF_MIN(box.last.y - box.first.y + 1, topology.height);
    size_t count = 0;
    for (int32_t row = 0; row < rows; row++) {
        PF_TRY(PF_RESERVE(&data->allocator, fov->cells, count + (size_t)columns));
        for (int32_t column = 0; column < columns; column++) {
            const pf_cell cell = {in_order(first.x, columns, topology.width, column),
                                  in_order(first.y, rows, topology.height, row)};
            if (is_seen(&fov->window, &topology, cell)) fov->cells[count++] = cell;
        }
    }
    fov->count = count;
    return PF_OK;
}

pf_status pf_fov_cells(pf_fov *fov, pf_cells *cells) {
    pf_status status = update(fov);
    if (status == PF_OK && fov->count == 0) status = list_cells(fov);
    *cells = (pf_cells){fov->cells, fov->count};
    return status == PF_NO_MEMORY ? status : PF_OK;
}
