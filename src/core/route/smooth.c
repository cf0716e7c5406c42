/* Any-angle smoothing by string pulling: a route's corners are cut wherever a straight line is
 * clear. Invariant: a shortcut crosses only cells that can be walked in any direction, and that
 * cost no more than the steps it replaces. */
#include "core/route/route.h"
#include "core/sight/line.h"

typedef struct {
    const pf_grid_data *data;
    const pf_route *route;
    double radius;
    pf_box box;      /* holds the route, and so every shortcut */
    uint8_t *closed; /* for each cell of the box, whether an obstacle is there; or NULL */
} route_smoother;

static uint8_t *closed_at(const route_smoother *smoother, pf_cell cell) {
    const pf_box box = smoother->box;
    return &smoother->closed[(cell.y - box.first.y) * (box.last.x - box.first.x + 1) + cell.x -
                             box.first.x];
}

/* Floor that can be crossed at any angle. */
static bool is_open(const pf_grid_data *data, int32_t index, const void *context) {
    const route_smoother *smoother = context;
    if (smoother->closed && *closed_at(smoother, pf_cell_of(&data->topology, index))) return false;
    const int32_t size = data->movement.size, row = data->topology.offsets[PF_SOUTH];
    if (!data->cost[index]) return false;
    if (data->stats.oneways == 0 && data->stats.fenced == 0) return true;
    for (int32_t y = 0; y < size; y++)
        for (int32_t cell = index + y * row; cell < index + y * row + size; cell++)
            if (data->traits[cell] & PF_ANY_ONEWAY || (data->fences && data->fences[cell]))
                return false;
    return true;
}

static bool is_no_costlier(const pf_grid_data *data, int32_t index, const void *cost) {
    return data->cost[index] <= *(const uint8_t *)cost;
}

/* The cheapest ground that steps `first` to `last` enter; 0 if they must be kept as they are. */
static uint8_t cheapest_ground(const route_smoother *smoother, int32_t first, int32_t last) {
    const pf_grid_data *data = smoother->data;
    uint8_t cheapest = UINT8_MAX;
    for (int32_t step = first, previous = 0; step <= last; step++) {
        const pf_cell cell = pf_route_at(smoother->route, step);
        if (!pf_contains(&data->topology, cell)) return 0;
        const int32_t index = pf_index_of(&data->topology, cell);
        if (!is_open(data, index, smoother)) return 0;
        if (step > first) {
            if (!(data->moves[previous] & pf_directions_between(data, previous, index))) return 0;
            cheapest = PF_MIN(cheapest, data->cost[index]);
        }
        previous = index;
    }
    return cheapest;
}

static bool can_cut(const route_smoother *smoother, int32_t first, int32_t last) {
    const uint8_t ground = cheapest_ground(smoother, first, last);
    const pf_cell from = pf_route_at(smoother->route, first),
                  to = pf_route_at(smoother->route, last);
    return ground &&
           pf_line_passes(smoother->data, from, to, smoother->radius, is_open, smoother) &&
           pf_line_passes(smoother->data, from, to, 0, is_no_costlier, &ground);
}

/* Doubles the stride while a cut works, then halves it, so a long route is not quadratic. */
static int32_t next_corner(const route_smoother *smoother, int32_t corner) {
    const pf_route *route = smoother->route;
    int32_t reached = route->turns[pf_route_turn_at(route, corner) + 1].step;
    bool growing = true;
    for (int32_t stride = 1; stride > 0 && reached < route->length;) {
        const int32_t tried = PF_MIN(reached + stride, route->length);
        if (can_cut(smoother, corner, tried))
            reached = tried;
        else
            growing = false;
        stride = growing ? 2 * stride : stride / 2;
    }
    return reached;
}

static size_t find_corners(route_smoother smoother, pf_cell *corners) {
    const pf_route *route = smoother.route;
    smoother.radius = smoother.radius > 0 ? PF_MIN(smoother.radius, 0.5) : 0;
    size_t count = 0;
    /* Gravity allows no shortcuts. */
    for (; smoother.data->footing && count < route->turn_count; count++)
        corners[count] = route->turns[count].cell;
    if (count > 0) return count;
    corners[count++] = route->turns[0].cell;
    for (int32_t before = 0, corner = 0; corner < route->length;) {
        const int32_t next = next_corner(&smoother, corner);
        /* A cut may fail part of the way along and yet work farther on. */
        if (count > 1 && next - before <= 8 * (next - corner) && can_cut(&smoother, before, next))
            count--;
        else
            before = corner;
        corners[count++] = pf_route_at(route, next);
        corner = next;
    }
    return count;
}

size_t pf_route_smooth(const pf_grid *grid, const pf_route *route, double radius,
                       pf_cell *corners) {
    if (!route->has_obstacles)
        return find_corners((route_smoother){.data = grid->data, .route = route, .radius = radius},
                            corners);
    for (size_t i = 0; i < route->turn_count; i++) corners[i] = route->turns[i].cell;
    return route->turn_count;
}

static pf_box box_around(const pf_grid_data *data, const pf_route *route) {
    pf_box box = {route->turns[0].cell, route->turns[0].cell};
    for (size_t i = 1; i < route->turn_count; i++) box = pf_box_with(box, route->turns[i].cell);
    /* A line across a staggered grid can stray outside its ends. */
    const pf_boxes pieces = pf_boxes_grown(&data->topology, box, 2, 2);
    for (int i = 0; i < pieces.count; i++)
        box = pf_box_with(pf_box_with(box, pieces.items[i].first), pieces.items[i].last);
    return box;
}

static void close_box(route_smoother *smoother, pf_box closed) {
    const pf_box box = smoother->box;
    const int32_t left = PF_MAX(closed.first.x, box.first.x),
                  right = PF_MIN(closed.last.x, box.last.x);
    for (int32_t y = PF_MAX(closed.first.y, box.first.y);
         y <= PF_MIN(closed.last.y, box.last.y) && left <= right; y++)
        memset(closed_at(smoother, (pf_cell){left, y}), 1, (size_t)(right - left) + 1);
}

/* Closes the positions from which a square of this side covers one of the cells. The walker and its
 * goal are often in the list themselves, so the route's ends are spared. */
static void close_cells(route_smoother *smoother, pf_cells cells, int32_t side) {
    const pf_grid_data *data = smoother->data;
    const pf_turn *turns = smoother->route->turns;
    for (size_t i = 0; i < cells.count; i++) {
        const pf_cell *cell = &cells.items[i];
        if (!pf_contains(&data->topology, *cell) || pf_body_covers(data, turns[0].cell, *cell) ||
            pf_body_covers(data, turns[smoother->route->turn_count - 1].cell, *cell))
            continue;
        const pf_boxes pieces =
            pf_boxes_grown(&data->topology, (pf_box){*cell, *cell}, side - 1, 0);
        for (int piece = 0; piece < pieces.count; piece++) close_box(smoother, pieces.items[piece]);
    }
}

pf_status pf_route_smooth_around(const pf_grid *grid, const pf_route *route, pf_obstacles obstacles,
                                 double radius, pf_cell *corners, size_t *count) {
    const pf_grid_data *data = grid->data;
    const pf_box box = box_around(data, route);
    route_smoother smoother = {data, route, radius, box, NULL};
    if (pf_any_obstacles(obstacles)) {
        smoother.closed =
            pf_allocate_zeroed(&data->allocator, (size_t)(box.last.x - box.first.x) + 1,
                               (size_t)(box.last.y - box.first.y) + 1);
        if (!smoother.closed) return PF_NO_MEMORY;
        close_cells(&smoother, obstacles.blocked, data->movement.size);
        close_cells(&smoother, obstacles.avoid, 1);
        close_cells(&smoother, obstacles.threats, 1);
        close_cells(&smoother, obstacles.stop, data->movement.size);
    }
    *count = find_corners(smoother, corners);
    pf_free(&data->allocator, smoother.closed);
    return PF_OK;
}
