#include "core/model.h"

#include <limits.h>
#include <math.h>

#include "core/side_model.h"

/* A move as it is drawn, in half cells. */
typedef struct {
    int right, down;
} half_step;

/* Those that share a side come first. */
static half_step half_step_of(const model *world, int direction) {
    static const half_step square[] = {{2, 0}, {0, 2},  {-2, 0},  {0, -2},
                                       {2, 2}, {-2, 2}, {-2, -2}, {2, -2}};
    static const half_step staggered[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1},
                                          {2, 0}, {-2, 0}, {0, 2},   {0, -2}};
    const pf_stagger stagger = world->movement.stagger;
    const half_step step = stagger ? staggered[direction] : square[direction];
    return stagger == PF_ODD_Q || stagger == PF_EVEN_Q ? (half_step){step.down, step.right} : step;
}

static pf_cell moved(const model *world, pf_cell cell, half_step step) {
    const pf_stagger stagger = world->movement.stagger;
    if (!stagger) return (pf_cell){cell.x + step.right / 2, cell.y + step.down / 2};
    const int even = stagger == PF_EVEN_R || stagger == PF_EVEN_Q;
    if (stagger == PF_ODD_R || stagger == PF_EVEN_R) {
        const int y = cell.y + step.down;
        return (pf_cell){cell.x + (((cell.y & 1) ^ even) + step.right - ((y & 1) ^ even)) / 2, y};
    }
    const int x = cell.x + step.right;
    return (pf_cell){x, cell.y + (((cell.x & 1) ^ even) + step.down - ((x & 1) ^ even)) / 2};
}

static pf_cell wrapped(const model *world, pf_cell cell) {
    if (world->movement.wrap & PF_WRAP_X) cell.x = (cell.x + 8 * world->width) % world->width;
    if (world->movement.wrap & PF_WRAP_Y) cell.y = (cell.y + 8 * world->height) % world->height;
    return cell;
}

pf_cell model_neighbour(const model *world, pf_cell cell, int direction) {
    return wrapped(world, moved(world, cell, half_step_of(world, direction)));
}

bool model_contains(const model *world, pf_cell cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.x < world->width && cell.y < world->height;
}

static bool is_side_view(const model *world) {
    return world->movement.view == PF_SIDE_VIEW;
}

static int part_count(const model *world) {
    return world->movement.size *
           (is_side_view(world) ? world->movement.height : world->movement.size);
}

static pf_cell part_of(const model *world, pf_cell place, int part) {
    const int size = world->movement.size;
    const int row = is_side_view(world) ? -(part / size) : part / size;
    return wrapped(world, (pf_cell){place.x + part % size, place.y + row});
}

static bool covers(const model *world, pf_cell place, pf_cell cell) {
    for (int part = 0; part < part_count(world); part++)
        if (same_cell(part_of(world, place, part), cell)) return true;
    return false;
}

int model_find_fence(const model *world, model_fence fence) {
    for (int i = 0; i < world->fence_count; i++) {
        const model_fence known = world->fences[i];
        if (known.is_step_alone != fence.is_step_alone) continue;
        if (same_cell(known.from, fence.from) && same_cell(known.to, fence.to)) return i;
        if (same_cell(known.from, fence.to) && same_cell(known.to, fence.from)) return i;
    }
    return -1;
}

static bool has_fence(const model *world, pf_cell one, pf_cell other) {
    return model_find_fence(world, (model_fence){one, other, false}) >= 0;
}

bool model_is_fenced(const model *world, pf_cell one, pf_cell other) {
    return has_fence(world, one, other) ||
           model_find_fence(world, (model_fence){one, other, true}) >= 0;
}

bool model_fits(const model *world, pf_cell cell) {
    const int size = world->movement.size;
    if (!model_contains(world, cell) || size > world->width ||
        part_count(world) / size > world->height)
        return false;
    for (int part = 0; part < part_count(world); part++) {
        const pf_cell under = part_of(world, cell, part);
        if (!model_contains(world, under) || !world->terrain[model_index(world, under)].cost ||
            (part % size > 0 && model_is_fenced(world, part_of(world, cell, part - 1), under)) ||
            (part >= size && model_is_fenced(world, part_of(world, cell, part - size), under)))
            return false;
    }
    return true;
}

static bool heads(const model *world, int direction, half_step compass, bool exactly) {
    const half_step step = half_step_of(world, direction);
    return step.right * compass.right + step.down * compass.down > 0 &&
           (!exactly || step.right * compass.down == step.down * compass.right);
}

static bool oneway_allows(const model *world, pf_cell cell, int direction) {
    static const half_step compass[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (int bit = 0; bit < 4; bit++) {
        if (!(world->terrain[model_index(world, cell)].traits >> bit & 1)) continue;
        bool has_exact = false;
        for (int each = 0; each < world->movement.moves; each++)
            has_exact |= heads(world, each, compass[bit], true);
        if (!heads(world, direction, compass[bit], has_exact)) return false;
    }
    return true;
}

/* The sides of a diagonal are the straight moves that lean its way. */
static bool may_pass_corner(const model *world, pf_cell from, int diagonal) {
    int blocked = 0;
    for (int side = 0; side < 4; side++)
        blocked += heads(world, side, half_step_of(world, diagonal), false) &&
                   !model_fits(world, model_neighbour(world, from, side));
    return blocked <= (int)world->movement.corners;
}

static bool touches_fence(const model *world, pf_cell from, int diagonal) {
    for (int side = 0; side < 4 && world->fence_count > 0; side++) {
        const pf_cell beside = model_neighbour(world, from, side);
        if (heads(world, side, half_step_of(world, diagonal), false) &&
            (has_fence(world, from, beside) ||
             has_fence(world, beside, model_neighbour(world, from, diagonal))))
            return true;
    }
    return false;
}

static double move_cost(const model *world, pf_cell from, int direction) {
    const pf_cell to = model_neighbour(world, from, direction);
    const bool diagonal = world->movement.moves == 8 && direction >= 4;
    if (!model_fits(world, from) || !model_fits(world, to) || same_cell(from, to)) return INFINITY;
    if (diagonal && !may_pass_corner(world, from, direction)) return INFINITY;
    for (int part = 0; part < part_count(world); part++) {
        const pf_cell left = part_of(world, from, part), entered = part_of(world, to, part);
        if (!oneway_allows(world, left, direction) || !oneway_allows(world, entered, direction) ||
            model_is_fenced(world, left, entered) ||
            (diagonal && touches_fence(world, left, direction)))
            return INFINITY;
    }
    const int index = model_index(world, to);
    const double factor = diagonal && !world->movement.unit_diagonals ? sqrt(2) : 1;
    return (world->terrain[index].cost + world->extra_cost[index]) * factor;
}

bool model_allows_move(const model *world, pf_cell from, int direction) {
    return !isinf(move_cost(world, from, direction));
}

double model_step_cost(const model *world, pf_cell from, pf_cell to) {
    if (is_side_view(world)) return side_model_steps(world, from)[model_index(world, to)];
    double cost = INFINITY;
    if (model_contains(world, from) && world->stops[model_index(world, from)]) return cost;
    for (int direction = 0; direction < world->movement.moves; direction++)
        if (same_cell(model_neighbour(world, from, direction), to))
            cost = fmin(cost, move_cost(world, from, direction));
    for (const model_pair *link = world->links; link < world->links + world->link_count; link++)
        if (same_cell(link->from, from) && same_cell(link->to, to) && model_fits(world, from) &&
            model_fits(world, to))
            cost = fmin(cost, link->cost);
    return cost;
}

void model_link(model *world, pf_cell from, pf_cell to, int cost) {
    for (int i = 0; i < world->link_count; i++)
        if (same_cell(world->links[i].from, from) && same_cell(world->links[i].to, to))
            world->links[i--] = world->links[--world->link_count];
    if (cost > 0) world->links[world->link_count++] = (model_pair){from, to, cost};
}

typedef struct {
    int items[MODEL_CELLS];
    int count;
} frontier;

static void relax(const model *world, bool towards, double *costs, frontier *open, pf_cell cell,
                  pf_cell other) {
    if (!model_contains(world, other) || !world->terrain[model_index(world, other)].cost) return;
    const double here = costs[model_index(world, cell)];
    double *there = &costs[model_index(world, other)];
    if (*there <= here) return;
    const double cost = here + (towards ? model_step_cost(world, other, cell)
                                        : model_step_cost(world, cell, other));
    if (cost >= *there) return;
    if (isinf(*there)) open->items[open->count++] = model_index(world, other);
    *there = cost;
}

void model_dijkstra(const model *world, bool towards, double *costs) {
    if (is_side_view(world)) {
        side_model_flood(world, towards, costs);
        return;
    }
    frontier open;
    open.count = 0;
    for (int i = 0; i < world->width * world->height; i++)
        if (!isinf(costs[i])) open.items[open.count++] = i;
    while (open.count > 0) {
        int least = 0;
        for (int i = 1; i < open.count; i++)
            if (costs[open.items[i]] < costs[open.items[least]]) least = i;
        const pf_cell cell = model_cell(world, open.items[least]);
        open.items[least] = open.items[--open.count];
        for (int direction = 0; direction < world->movement.moves; direction++)
            relax(world, towards, costs, &open, cell, model_neighbour(world, cell, direction));
        for (const model_pair *link = world->links; link < world->links + world->link_count; link++)
            if (same_cell(towards ? link->to : link->from, cell))
                relax(world, towards, costs, &open, cell, towards ? link->from : link->to);
    }
}

static int first_of(const int *components, int index) {
    while (components[index] != index) index = components[index];
    return index;
}

static void join_if_stepped(const model *world, int *components, pf_cell from, pf_cell to) {
    if (!model_contains(world, to) || model_in_air(world, from) || model_in_air(world, to) ||
        isinf(model_step_cost(world, from, to)))
        return;
    const int one = first_of(components, model_index(world, from)),
              other = first_of(components, model_index(world, to));
    components[one > other ? one : other] = one < other ? one : other;
}

void model_components(const model *world, int *components) {
    const int count = world->width * world->height;
    for (int i = 0; i < count; i++) components[i] = i;
    for (int i = 0; i < count; i++)
        for (int direction = 0; direction < world->movement.moves; direction++)
            join_if_stepped(world, components, model_cell(world, i),
                            model_neighbour(world, model_cell(world, i), direction));
    for (int i = 0; i < world->link_count; i++)
        join_if_stepped(world, components, world->links[i].from, world->links[i].to);
    for (int from = 0; is_side_view(world) && from < count; from++) {
        if (model_in_air(world, model_cell(world, from))) continue;
        const double *steps = side_model_steps(world, model_cell(world, from));
        for (int to = 0; to < count; to++)
            if (!isinf(steps[to]))
                join_if_stepped(world, components, model_cell(world, from), model_cell(world, to));
    }
    for (int i = 0; i < count; i++) components[i] = first_of(components, i);
}

void model_moves_from(const model *world, pf_cell cell, int most, int *moves) {
    /* A margin lets the count cross the ragged edge of a staggered grid. */
    enum { MARGIN = 2, MOST_CELLS = 2 * MODEL_CELLS };
    const int stride = world->width + 2 * MARGIN;
    bool seen[MOST_CELLS] = {0};
    model_pair queue[MOST_CELLS];
    for (int i = 0; i < world->width * world->height; i++) moves[i] = INT_MAX;
    queue[0] = (model_pair){.to = cell};
    seen[(cell.y + MARGIN) * stride + cell.x + MARGIN] = true;
    for (int head = 0, tail = 1; head < tail && queue[head].cost <= most; head++) {
        const model_pair here = queue[head];
        if (model_contains(world, here.to)) moves[model_index(world, here.to)] = here.cost;
        for (int direction = 0; direction < world->movement.moves; direction++) {
            const pf_cell next = model_neighbour(world, here.to, direction);
            if (next.x < -MARGIN || next.y < -MARGIN || next.x >= world->width + MARGIN ||
                next.y >= world->height + MARGIN ||
                seen[(next.y + MARGIN) * stride + next.x + MARGIN])
                continue;
            seen[(next.y + MARGIN) * stride + next.x + MARGIN] = true;
            queue[tail++] = (model_pair){.to = next, .cost = here.cost + 1};
        }
    }
}

static bool is_under_any(const model *world, pf_cells places, pf_cell cell) {
    for (size_t i = 0; i < places.count; i++)
        if (model_contains(world, places.items[i]) && covers(world, places.items[i], cell))
            return true;
    return false;
}

/* From the side, a blocked cell is no wall, since it holds nothing up. */
static void block_cell(model *world, pf_cell cell) {
    if (!is_side_view(world)) world->terrain[model_index(world, cell)].cost = 0;
    for (int i = 0; is_side_view(world) && i < world->width * world->height; i++)
        world->closed[i] |= covers(world, model_cell(world, i), cell);
}

model model_under(const model *world, const pf_options *options, pf_cells starts, pf_cells goals) {
    model changed = *world;
    for (size_t i = 0; i < options->blocked.count; i++) {
        const pf_cell cell = options->blocked.items[i];
        if (model_contains(world, cell) && !is_under_any(world, starts, cell) &&
            !is_under_any(world, goals, cell))
            block_cell(&changed, cell);
    }
    for (size_t i = 0; i < options->avoid.count; i++)
        if (model_contains(world, options->avoid.items[i]))
            changed.extra_cost[model_index(world, options->avoid.items[i])] =
                options->avoid_cost ? options->avoid_cost : PF_DEFAULT_AVOID_COST;
    return changed;
}

void model_add_stops(model *world, pf_cells stops, pf_cells starts) {
    for (int i = 0; i < world->width * world->height; i++)
        for (size_t stop = 0; stop < stops.count; stop++)
            world->stops[i] |= model_contains(world, stops.items[stop]) &&
                               covers(world, model_cell(world, i), stops.items[stop]);
    for (size_t i = 0; i < starts.count; i++)
        if (model_contains(world, starts.items[i]))
            world->stops[model_index(world, starts.items[i])] = false;
}

pf_status model_build_fence(pf_grid *grid, model_fence fence, bool stands) {
    if (fence.is_step_alone) return pf_grid_forbid_step(grid, fence.from, fence.to, stands);
    return (stands ? pf_grid_fence : pf_grid_unfence)(grid, fence.from, fence.to);
}

pf_status model_build(const model *world, const pf_allocator *allocator, pf_grid **grid) {
    pf_status status = pf_grid_create(allocator, world->width, world->height, world->terrain,
                                      &world->movement, grid);
    for (int i = world->link_count - 1; i >= 0 && status == PF_OK; i--)
        status =
            pf_grid_link(*grid, world->links[i].from, world->links[i].to, world->links[i].cost);
    for (int i = 0; i < world->fence_count && status == PF_OK; i++)
        status = model_build_fence(*grid, world->fences[i], true);
    return status;
}
