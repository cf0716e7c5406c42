#include "core/dice.h"

static int below(dice *roll, int bound) {
    return random_below(&roll->seed, bound);
}

static bool percent(dice *roll, int chance) {
    return random_percent(&roll->seed, chance);
}

static pf_movement roll_movement(dice *roll) {
    pf_movement movement = {.moves = percent(roll, 50) ? 4 : 8, .size = 1};
    if (percent(roll, 40)) movement.corners = (pf_corners)below(roll, 3);
    movement.unit_diagonals = percent(roll, 30);
    if (percent(roll, 15)) {
        movement.stagger = (pf_stagger)(1 + below(roll, 4));
        if (percent(roll, 60)) movement.moves = 6;
    } else if (percent(roll, 15)) {
        movement.size = 2 + below(roll, 2);
    }
    return movement;
}

static pf_terrain roll_floor(dice *roll, int usual_cost) {
    pf_terrain terrain = {(uint8_t)usual_cost, 0};
    if (roll->costs && percent(roll, 30))
        terrain.cost = (uint8_t)(1 + below(roll, percent(roll, 90) ? 6 : 255));
    if (roll->oneways && percent(roll, 6)) terrain.traits = (uint8_t)(1 << below(roll, 4));
    return terrain;
}

static pf_cell any_cell(dice *roll, const model *world) {
    return model_cell(world, below(roll, world->width * world->height));
}

static void draw_wall(dice *roll, model *world) {
    const int direction = below(roll, world->movement.moves);
    pf_cell cell = any_cell(roll, world);
    for (int left = below(roll, 20); left > 0 && model_contains(world, cell); left--) {
        world->terrain[model_index(world, cell)].cost = 0;
        cell = model_neighbour(world, cell, direction);
    }
}

model roll_model(dice *roll) {
    roll->costs = percent(roll, 20);
    roll->oneways = percent(roll, 12);
    roll->links = percent(roll, 12);
    roll->fences = percent(roll, 8);
    const int side = percent(roll, 10) ? MODEL_SIDE : 16;
    model world = {.movement = roll_movement(roll)};
    world.width = 1 + below(roll, side);
    world.height = 1 + below(roll, side);
    const int cells = world.width * world.height, size = world.movement.size;
    const int usual_cost = percent(roll, 85) ? 1 : 3;
    const int walls = percent(roll, 50) ? 0 : below(roll, 40) / (size * size);
    for (int i = 0; i < cells; i++)
        world.terrain[i] = percent(roll, walls) ? (pf_terrain){0} : roll_floor(roll, usual_cost);
    for (int left = below(roll, 2 + cells / 40 / size); left > 0; left--) draw_wall(roll, &world);
    return world;
}

pf_cell roll_cell(dice *roll, const model *world) {
    if (percent(roll, 1)) return (pf_cell){world->width, -1};
    pf_cell cell = any_cell(roll, world);
    for (int tries = below(roll, 8); tries > 0 && !model_fits(world, cell); tries--)
        cell = any_cell(roll, world);
    return cell;
}

static pf_status roll_link(dice *roll, model *world, pf_grid *grid) {
    model_pair link = {.from = any_cell(roll, world)};
    link.to = any_cell(roll, world);
    if (world->link_count > 0 && percent(roll, 40))
        link = world->links[below(roll, world->link_count)];
    if (percent(roll, 50)) link = (model_pair){link.to, link.from, 0};
    link.cost = percent(roll, 5) ? 5000 : below(roll, 8);
    if (world->link_count == MODEL_LIST || same_cell(link.from, link.to)) return PF_OK;
    const pf_status status = pf_grid_link(grid, link.from, link.to, link.cost);
    if (status == PF_OK) model_link(world, link.from, link.to, link.cost);
    return status;
}

static pf_status roll_fence(dice *roll, model *world, pf_grid *grid) {
    const pf_cell from = any_cell(roll, world);
    const pf_cell to = model_neighbour(world, from, below(roll, world->movement.moves));
    if (world->fence_count == MODEL_LIST || !model_contains(world, to)) return PF_OK;
    const pf_status status = pf_grid_fence(grid, from, to);
    if (status == PF_OK) world->fences[world->fence_count++] = (model_pair){from, to, 0};
    return status;
}

static pf_status set_terrain(dice *roll, model *world, pf_grid *grid, pf_cell cell,
                             pf_terrain terrain) {
    const pf_status status = pf_grid_set(grid, cell, terrain);
    if (status != PF_OK) return status;
    roll->edited = cell;
    roll->replaced = world->terrain[model_index(world, cell)];
    world->terrain[model_index(world, cell)] = terrain;
    return PF_OK;
}

pf_status roll_edit(dice *roll, model *world, pf_grid *grid) {
    if (roll->links && percent(roll, 50)) return roll_link(roll, world, grid);
    if (roll->fences && percent(roll, 50)) return roll_fence(roll, world, grid);
    if (percent(roll, 25)) return set_terrain(roll, world, grid, roll->edited, roll->replaced);
    const int usual_cost = world->terrain[model_index(world, any_cell(roll, world))].cost;
    pf_cell cell = any_cell(roll, world);
    const bool digging = percent(roll, 50);
    for (int tries = 8; digging && tries > 0 && model_fits(world, cell); tries--)
        cell = any_cell(roll, world);
    const pf_terrain terrain = digging ? roll_floor(roll, usual_cost) : (pf_terrain){0};
    return set_terrain(roll, world, grid, cell, terrain);
}

static pf_cells roll_cells(dice *roll, const model *world, int count, pf_cell *cells) {
    for (int i = 0; i < count; i++) cells[i] = roll_cell(roll, world);
    return (pf_cells){cells, (size_t)count};
}

void roll_question(dice *roll, const model *world, question *asked) {
    pf_options *options = &asked->options;
    *options = (pf_options){0};
    asked->start = roll_cell(roll, world);
    asked->goals =
        roll_cells(roll, world, percent(roll, 80) ? 1 : below(roll, 20), asked->goal_cells);
    if (percent(roll, 55)) return;
    if (percent(roll, 40))
        options->blocked = roll_cells(roll, world, below(roll, 12), asked->blocked);
    if (percent(roll, 40)) options->avoid = roll_cells(roll, world, below(roll, 12), asked->avoid);
    if (percent(roll, 30)) options->avoid_cost = percent(roll, 80) ? below(roll, 5) : 3000;
    if (percent(roll, 25)) options->within = below(roll, 4);
    options->closest = percent(roll, 30);
    options->has_max_cost = percent(roll, 30);
    options->max_cost = below(roll, 50) / 2.0;
}
