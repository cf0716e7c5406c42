/* Cutting a route's corners wherever a straight line will do. */
#include "core/line.h"
#include "core/route.h"

typedef struct {
    const pf_board *board;
    const pf_route *route;
    double radius;
} route_smoother;

/* Floor that can be crossed at any angle. */
static bool is_open(const pf_board *board, int32_t index, const void *context) {
    (void)context;
    const int32_t size = board->movement.size, row = board->lattice.offsets[PF_SOUTH];
    if (!board->cost[index]) return false;
    if (board->census.oneways == 0 && !board->fences) return true;
    for (int32_t y = 0; y < size; y++)
        for (int32_t cell = index + y * row; cell < index + y * row + size; cell++)
            if (board->traits[cell] & PF_ANY_ONEWAY || (board->fences && board->fences[cell]))
                return false;
    return true;
}

static bool is_no_dearer(const pf_board *board, int32_t index, const void *cost) {
    return board->cost[index] <= *(const uint8_t *)cost;
}

/* The cheapest ground that steps `first` to `last` enter; 0 if they must be kept as they are. */
static uint8_t cheapest_ground(const route_smoother *smoother, int32_t first, int32_t last) {
    const pf_board *board = smoother->board;
    uint8_t cheapest = UINT8_MAX;
    for (int32_t step = first, previous = 0; step <= last; step++) {
        const pf_cell cell = pf_route_at(smoother->route, step);
        if (!pf_contains(&board->lattice, cell)) return 0;
        const int32_t index = pf_index_of(&board->lattice, cell);
        if (!is_open(board, index, NULL)) return 0;
        if (step > first) {
            const int direction = pf_direction_between(&board->lattice, previous, index);
            if (!(board->moves[previous] >> direction & 1)) return 0;
            cheapest = PF_MIN(cheapest, board->cost[index]);
        }
        previous = index;
    }
    return cheapest;
}

static bool can_cut(const route_smoother *smoother, int32_t first, int32_t last) {
    const uint8_t ground = cheapest_ground(smoother, first, last);
    const pf_cell from = pf_route_at(smoother->route, first),
                  to = pf_route_at(smoother->route, last);
    return ground && pf_line_passes(smoother->board, from, to, smoother->radius, is_open, NULL) &&
           pf_line_passes(smoother->board, from, to, 0, is_no_dearer, &ground);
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

size_t pf_route_smooth(const pf_grid *grid, const pf_route *route, double radius,
                       pf_cell *corners) {
    const route_smoother smoother = {grid->board, route, radius > 0 ? PF_MIN(radius, 0.5) : 0};
    size_t count = 0;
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
