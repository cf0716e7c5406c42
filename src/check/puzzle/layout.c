#include "check/puzzle/layout.h"

static bool can_step_back(const pf_grid *grid, const pf_crossing *step) {
    if (step->is_link) return pf_grid_link_cost(grid, step->to, step->from) > 0;
    for (pf_step_iterator back = {.from = step->to}; pf_next_step(grid, &back);)
        if (back.to.x == step->from.x && back.to.y == step->from.y) return true;
    return false;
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

static pf_status scan_step(pf_layout *layout, const uint32_t *labels,
                           const pf_step_iterator *step) {
    const pf_puzzle *puzzle = layout->puzzle;
    const pf_crossing crossing = {.from = step->from,
                                  .to = step->to,
                                  .cost = step->cost,
                                  .is_link = step->kind == PF_STEP_LINK};
    const pf_clearance *clearance = &step->clearance;
    if (pf_has_clearance(puzzle->grid, clearance)) {
        const uint32_t label = labels[pf_puzzle_index(puzzle, step->to)];
        if (label && label == labels[pf_puzzle_index(puzzle, step->from)]) return PF_OK;
        return add_crossing(layout, crossing, (pf_cells){0});
    }
    if (clearance->needed == clearance->count)
        return add_crossing(layout, crossing,
                            (pf_cells){clearance->cells, (size_t)clearance->count});
    for (int i = 0; i < clearance->count; i++)
        if (pf_walkable(layout->open, clearance->cells[i]))
            PF_TRY(add_crossing(layout, crossing, (pf_cells){&clearance->cells[i], 1}));
    return PF_OK;
}

static pf_status find_crossings(pf_layout *layout) {
    const pf_puzzle *puzzle = layout->puzzle;
    const uint32_t area = pf_puzzle_area(puzzle);
    uint32_t *labels = pf_allocate(pf_puzzle_allocator(puzzle), area, sizeof *labels);
    pf_status status = labels ? PF_OK : PF_NO_MEMORY;
    for (uint32_t i = 0; i < area && status == PF_OK; i++)
        status = pf_region(layout->plain, pf_puzzle_cell(puzzle, i), &labels[i]);
    for (uint32_t i = 0; i < area && status == PF_OK; i++)
        for (pf_step_iterator step = {.from = pf_puzzle_cell(puzzle, i)};
             status == PF_OK && pf_next_step(layout->open, &step);)
            status = scan_step(layout, labels, &step);
    pf_free(pf_puzzle_allocator(puzzle), labels);
    return status;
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
