#include "check/puzzle/layout.h"

#include "check/puzzle/corners.h"
#include "core/lattice.h"

typedef struct {
    pf_layout *layout;
    uint32_t *labels; /* for each spot, from the plain grid */
    pf_cell from;
    pf_status status;
} step_scan;

typedef struct {
    pf_cell wanted;
    bool found;
} step_search;

static void match_step(void *context, pf_cell to, double cost) {
    (void)cost;
    step_search *search = context;
    search->found |= to.x == search->wanted.x && to.y == search->wanted.y;
}

static bool can_step_back(const pf_grid *grid, const pf_crossing *step) {
    if (step->is_link) return pf_grid_link_cost(grid, step->to, step->from) > 0;
    step_search search = {.wanted = step->from};
    pf_each_step(grid, step->to, match_step, &search);
    return search.found;
}

static pf_status need_gates_under(pf_layout *layout, pf_cell spot) {
    const pf_puzzle *puzzle = layout->puzzle;
    const pf_locks *locks = &layout->locks;
    if (pf_walkable(puzzle->grid, spot)) return PF_OK;
    PF_TRY(pf_puzzle_spend(layout->puzzle, (size_t)(puzzle->body * puzzle->body)));
    for (int32_t part = 0; part < puzzle->body * puzzle->body; part++) {
        uint32_t gate =
            locks->gate_at[pf_puzzle_index(puzzle, pf_puzzle_under(puzzle, spot, part))];
        for (; gate != PF_ABSENT; gate = locks->gates[gate].next) {
            PF_TRY(PF_RESERVE(pf_puzzle_allocator(puzzle), layout->needs, layout->need_count + 1));
            layout->needs[layout->need_count++] = gate;
        }
    }
    return PF_OK;
}

static pf_status add_crossing(pf_layout *layout, pf_crossing step, pf_cells sides) {
    if (layout->crossing_count >= PF_MAX_STORED || layout->need_count >= 4 * PF_MAX_STORED)
        return PF_PAST_LIMIT;
    step.is_link = pf_step_is_link(layout->open, step.from, step.to, step.cost);
    step.one_way = !can_step_back(layout->open, &step);
    step.first_gate = layout->need_count;
    PF_TRY(need_gates_under(layout, step.to));
    for (size_t i = 0; i < sides.count; i++) PF_TRY(need_gates_under(layout, sides.items[i]));
    step.gate_count = layout->need_count - step.first_gate;
    PF_TRY(PF_RESERVE(pf_puzzle_allocator(layout->puzzle), layout->crossings,
                      layout->crossing_count + 1));
    layout->crossings[layout->crossing_count++] = step;
    return PF_OK;
}

static pf_status add_gated_diagonal(pf_layout *layout, pf_crossing step, const pf_cell sides[2]) {
    if (pf_grid_movement(layout->open).corners == PF_CORNERS_NEVER)
        return add_crossing(layout, step, (pf_cells){sides, 2});
    for (int i = 0; i < 2; i++)
        if (pf_walkable(layout->open, sides[i]))
            PF_TRY(add_crossing(layout, step, (pf_cells){&sides[i], 1}));
    return PF_OK;
}

static void scan_step(void *context, pf_cell to, double cost) {
    step_scan *scan = context;
    if (scan->status != PF_OK) return;
    pf_layout *layout = scan->layout;
    const pf_puzzle *puzzle = layout->puzzle;
    const pf_crossing step = {.from = scan->from, .to = to, .cost = cost};
    const uint32_t label = scan->labels[pf_puzzle_index(puzzle, to)];
    pf_cell sides[2];
    if (pf_step_cuts_corners(layout->open, step.from, to, cost, sides) &&
        !pf_corners_are_clear(puzzle->grid, sides))
        scan->status = add_gated_diagonal(layout, step, sides);
    else if (!label || label != scan->labels[pf_puzzle_index(puzzle, step.from)])
        scan->status = add_crossing(layout, step, (pf_cells){0});
}

static pf_status find_crossings(pf_layout *layout) {
    const pf_puzzle *puzzle = layout->puzzle;
    const uint32_t area = pf_puzzle_area(puzzle);
    step_scan scan = {.layout = layout,
                      .labels = pf_allocate(pf_puzzle_allocator(puzzle), area, sizeof(uint32_t))};
    if (!scan.labels) return PF_NO_MEMORY;
    for (uint32_t i = 0; i < area && scan.status == PF_OK; i++)
        scan.status = pf_region(layout->plain, pf_puzzle_cell(puzzle, i), &scan.labels[i]);
    for (uint32_t i = 0; i < area && scan.status == PF_OK; i++) {
        scan.from = pf_puzzle_cell(puzzle, i);
        if (pf_walkable(layout->open, scan.from))
            pf_each_step(layout->open, scan.from, scan_step, &scan);
    }
    pf_free(pf_puzzle_allocator(puzzle), scan.labels);
    return scan.status;
}

static pf_status make_plain(pf_layout *layout) {
    const pf_puzzle *puzzle = layout->puzzle;
    pf_terrain *terrain = pf_puzzle_terrain(puzzle, puzzle->grid);
    if (!terrain) return PF_NO_MEMORY;
    for (uint32_t i = 0; i < pf_puzzle_area(puzzle); i++)
        if (terrain[i].traits & PF_ANY_ONEWAY) terrain[i] = (pf_terrain){0};
    for (size_t key = 0; key < puzzle->keys.count; key++) {
        const pf_cells cells = puzzle->keys.items[key].cells;
        if (layout->locks.keys[key].bit == PF_ABSENT) continue;
        for (size_t i = 0; i < cells.count; i++)
            terrain[pf_puzzle_index(puzzle, cells.items[i])] = (pf_terrain){0};
    }
    const pf_status status = pf_grid_remake(puzzle->grid, terrain, false, &layout->plain);
    pf_free(pf_puzzle_allocator(puzzle), terrain);
    return status;
}

static pf_status open_walls(pf_layout *layout, pf_cells walls) {
    const pf_puzzle *puzzle = layout->puzzle;
    pf_terrain *terrain = pf_puzzle_terrain(puzzle, puzzle->open);
    pf_status status = terrain ? PF_OK : PF_NO_MEMORY;
    for (size_t i = 0; i < walls.count && status == PF_OK; i++) {
        pf_terrain *wall = &terrain[pf_puzzle_index(puzzle, walls.items[i])];
        if (wall->cost) continue;
        status =
            pf_level_opened_terrain(puzzle->level, puzzle->profile->name, walls.items[i], wall);
    }
    if (status == PF_OK) status = pf_grid_remake(puzzle->open, terrain, true, &layout->open);
    pf_free(pf_puzzle_allocator(puzzle), terrain);

    return status;
}

pf_status pf_layout_init(pf_layout *layout, pf_puzzle *puzzle, pf_cells walls) {
    *layout = (pf_layout){.puzzle = puzzle, .open = puzzle->open, .plain = puzzle->grid};
    PF_TRY(pf_locks_init(&layout->locks, puzzle, walls));
    if (layout->locks.gate_count == 0 && pf_grid_two_way(puzzle->grid)) return PF_OK;
    if (walls.count > 0) PF_TRY(open_walls(layout, walls));
    PF_TRY(make_plain(layout));
    return find_crossings(layout);
}

void pf_layout_free(pf_layout *layout) {
    if (!layout->puzzle) return;
    if (layout->open != layout->puzzle->open) pf_grid_destroy(layout->open);
    if (layout->plain != layout->puzzle->grid) pf_grid_destroy(layout->plain);
    pf_locks_free(&layout->locks, layout->puzzle);
    pf_free(pf_puzzle_allocator(layout->puzzle), layout->crossings);
    pf_free(pf_puzzle_allocator(layout->puzzle), layout->needs);
}

pf_status pf_layout_region(const pf_layout *layout, pf_cell spot, uint64_t *region) {
    uint32_t label = 0;
    PF_TRY(pf_region(layout->plain, spot, &label));
    *region = label ? (uint64_t)label << 32 : pf_puzzle_index(layout->puzzle, spot);
    return PF_OK;
}
