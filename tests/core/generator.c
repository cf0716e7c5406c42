#include "core/generator.h"

#include "core/side_model.h"

static const pf_terrain WALL = {0, PF_OPAQUE};

static int below(generator *gen, int bound) {
    return random_below(&gen->seed, bound);
}

static bool percent(generator *gen, int chance) {
    return random_percent(&gen->seed, chance);
}

static pf_movement random_movement(generator *gen) {
    pf_movement movement = {.moves = percent(gen, 50) ? 4 : 8, .size = 1};
    if (percent(gen, 40)) movement.corners = (pf_corners)below(gen, 3);
    movement.unit_diagonals = percent(gen, 30);
    if (percent(gen, 15)) {
        movement.stagger = (pf_stagger)(1 + below(gen, 4));
        if (percent(gen, 60)) movement.moves = 6;
    } else if (percent(gen, 15)) {
        movement.size = 2 + below(gen, 2);
    }
    return movement;
}

static pf_terrain random_floor(generator *gen, int usual_cost) {
    pf_terrain terrain = {(uint8_t)usual_cost, 0};
    if (gen->costs && percent(gen, 30))
        terrain.cost = (uint8_t)(1 + below(gen, percent(gen, 90) ? 6 : 255));
    if (gen->oneways && percent(gen, 6)) terrain.traits = (uint8_t)(1 << below(gen, 4));
    if (percent(gen, 2)) terrain.traits |= PF_OPAQUE;
    if (gen->is_side_view && percent(gen, 8))
        terrain.traits |= (uint8_t)(PF_LADDER * (1 + below(gen, 4)));
    if ((terrain.traits & PF_FEATURE) == PF_HAZARD) terrain.cost = 0;
    return terrain;
}

/* Where the grid wraps, the cells at its edges matter most. */
static pf_cell any_cell(generator *gen, const model *world) {
    pf_cell cell = model_cell(world, below(gen, world->width * world->height));
    if (world->movement.wrap && percent(gen, 25)) cell.x = below(gen, 2) * (world->width - 1);
    if (world->movement.wrap && percent(gen, 25)) cell.y = below(gen, 2) * (world->height - 1);
    return cell;
}

static void draw_wall(generator *gen, model *world) {
    const int direction = below(gen, world->movement.moves);
    pf_cell cell = any_cell(gen, world);
    for (int left = below(gen, 40); left > 0 && model_contains(world, cell); left--) {
        world->terrain[model_index(world, cell)] = WALL;
        cell = model_neighbour(world, cell, direction);
    }
}

static void choose_wrap(generator *gen, model *world) {
    const pf_stagger stagger = world->movement.stagger;
    const pf_wrap wrap = world->movement.wrap = (pf_wrap)(1 + below(gen, 3));
    if (stagger >= PF_ODD_Q && wrap & PF_WRAP_X) world->width += world->width % 2;
    if (stagger && stagger < PF_ODD_Q && wrap & PF_WRAP_Y) world->height += world->height % 2;
}

/* Fences gather round the last one, so that some overlap and some close a way. */
static model_fence draw_fence(generator *gen, const model *world) {
    const bool is_odd = world->width % 3 == 0 && percent(gen, 50); /* such a fence rules out JPS */
    model_fence fence = {.from = any_cell(gen, world), .is_step_alone = is_odd && percent(gen, 50)};
    if (world->fence_count > 0 && percent(gen, 60))
        fence.from = world->fences[world->fence_count - 1].to;
    fence.to = model_neighbour(world, fence.from, below(gen, is_odd ? world->movement.moves : 4));
    return fence;
}

static bool is_new_fence(const model *world, model_fence fence) {
    return world->fence_count < MODEL_LIST && model_contains(world, fence.to) &&
           !same_cell(fence.from, fence.to) && model_find_fence(world, fence) < 0;
}

/* Ledges, platforms, ropes, spikes, ladders and walls. */
static void draw_side_view(generator *gen, model *world) {
    static const pf_terrain kinds[] = {{0, PF_OPAQUE}, {0, PF_OPAQUE}, {1, PF_PLATFORM},
                                       {1, PF_ROPE},   {0, PF_HAZARD}, {1, PF_LADDER},
                                       {0, PF_OPAQUE}};
    const int cells = world->width * world->height, usual_cost = percent(gen, 85) ? 1 : 3;
    const bool has_ground = percent(gen, 80), is_cluttered = percent(gen, 40);
    for (int i = 0; i < cells; i++) {
        world->terrain[i] = random_floor(gen, usual_cost);
        if (!is_cluttered && percent(gen, 95))
            world->terrain[i] = (pf_terrain){(uint8_t)usual_cost, 0};
        if (has_ground && i >= cells - world->width && percent(gen, 85)) world->terrain[i] = WALL;
    }
    for (int left = below(gen, 2 + cells / 14 / world->movement.height); left > 0; left--) {
        const int kind = below(gen, 7);
        pf_cell cell = any_cell(gen, world);
        for (int length = below(gen, 7); length >= 0 && model_contains(world, cell); length--) {
            world->terrain[model_index(world, cell)] =
                (pf_terrain){(uint8_t)(kinds[kind].cost * usual_cost), kinds[kind].traits};
            cell = model_neighbour(world, cell, kind >= 5);
        }
    }
}

static model random_side_view(generator *gen) {
    model world = {.movement = {.moves = 4, .view = PF_SIDE_VIEW}};
    pf_movement *movement = &world.movement;
    movement->size = percent(gen, 80) ? 1 : 2 + below(gen, 2);
    movement->height = percent(gen, 70) ? 1 : 2 + below(gen, 2);
    movement->jump = below(gen, 5);
    movement->leap = below(gen, 9);
    movement->has_max_fall = percent(gen, 25);
    movement->max_fall = movement->has_max_fall ? below(gen, 8) : 0;
    movement->wrap = percent(gen, 25) ? PF_WRAP_X : PF_NO_WRAP;
    const bool is_large = percent(gen, 40);
    world.width = 1 + below(gen, is_large ? SIDE_MODEL_WIDTH : 18);
    world.height = 1 + below(gen, is_large ? SIDE_MODEL_HEIGHT : 10);
    draw_side_view(gen, &world);
    return world;
}

model random_model(generator *gen) {
    gen->costs = percent(gen, 35);
    gen->oneways = percent(gen, 15);
    gen->links = percent(gen, 15);
    gen->fences = percent(gen, 18);
    if (gen->is_side_view) return random_side_view(gen);
    /* A block is 16 cells a side, so the largest span 36 of them, and staggered ones more. */
    const int side = percent(gen, 15) ? MODEL_SIDE : percent(gen, 40) ? 40 : 16;
    model world = {.movement = random_movement(gen)};
    world.width = 1 + below(gen, side);
    world.height = 1 + below(gen, side);
    int usual_cost = percent(gen, 85) ? 1 : percent(gen, 70) ? 3 : 250;
    const int size = world.movement.size;
    int walls = percent(gen, 50) ? 0 : below(gen, 40) / (size * size);
    /* A corridor that is long and costly enough for some routes to outgrow 32-bit lanes. */
    const bool is_corridor = percent(gen, 1);
    if (is_corridor) {
        world.width = MODEL_CELLS / 6;
        world.height = 5;
        usual_cost = 60 + below(gen, 80);
        walls = 2;
    }
    if (percent(gen, 30)) choose_wrap(gen, &world);
    const int cells = world.width * world.height;
    for (int i = 0; i < cells; i++)
        world.terrain[i] = percent(gen, walls) ? WALL : random_floor(gen, usual_cost);
    for (int left = below(gen, 2 + cells / 40 / size); left > 0 && !is_corridor; left--)
        draw_wall(gen, &world);
    for (int left = gen->fences && percent(gen, 50) ? MODEL_LIST : 0; left > 0; left--) {
        const model_fence fence = draw_fence(gen, &world);
        if (is_new_fence(&world, fence)) world.fences[world.fence_count++] = fence;
    }
    return world;
}

pf_cell random_cell(generator *gen, const model *world) {
    if (percent(gen, 1)) return (pf_cell){world->width, -1};
    pf_cell cell = any_cell(gen, world);
    for (int tries = below(gen, 8); tries > 0 && !model_fits(world, cell); tries--)
        cell = any_cell(gen, world);
    if (!gen->is_side_view || percent(gen, 30)) return cell;
    return model_landing(world, cell).x < 0 ? cell : model_landing(world, cell);
}

static pf_status random_link(generator *gen, model *world, pf_grid *grid) {
    model_pair link = {.from = any_cell(gen, world)};
    link.to = any_cell(gen, world);
    if (world->link_count > 0 && percent(gen, 40))
        link = world->links[below(gen, world->link_count)];
    if (percent(gen, 50)) link = (model_pair){link.to, link.from, 0};
    link.cost = percent(gen, 5) ? 5000 + 60000 * below(gen, 2) : below(gen, 8);
    if (world->link_count == MODEL_LIST || same_cell(link.from, link.to)) return PF_OK;
    const pf_status status = pf_grid_link(grid, link.from, link.to, link.cost);
    if (status == PF_OK) model_link(world, link.from, link.to, link.cost);
    return status;
}

static pf_status random_fence(generator *gen, model *world, pf_grid *grid) {
    const bool removes = world->fence_count > 0 && percent(gen, 55);
    const model_fence fence =
        removes ? world->fences[below(gen, world->fence_count)] : draw_fence(gen, world);
    if (!removes && !is_new_fence(world, fence)) return PF_OK;
    const pf_status status =
        model_build_fence(grid, (model_fence){fence.to, fence.from, fence.is_step_alone}, !removes);
    if (status != PF_OK) return status;
    const int place = removes ? model_find_fence(world, fence) : world->fence_count;
    world->fences[place] = removes ? world->fences[world->fence_count - 1] : fence;
    world->fence_count += removes ? -1 : 1;
    return PF_OK;
}

static pf_status set_terrain(generator *gen, model *world, pf_grid *grid, pf_cell cell,
                             pf_terrain terrain) {
    const pf_status status = pf_grid_set(grid, cell, terrain);
    if (status != PF_OK) return status;
    gen->edited = cell;
    gen->replaced = world->terrain[model_index(world, cell)];
    world->terrain[model_index(world, cell)] = terrain;
    return PF_OK;
}

pf_status random_edit(generator *gen, model *world, pf_grid *grid) {
    if (gen->links && percent(gen, 50)) return random_link(gen, world, grid);
    if (gen->fences && percent(gen, 50)) return random_fence(gen, world, grid);
    if (percent(gen, 25)) return set_terrain(gen, world, grid, gen->edited, gen->replaced);
    const int usual_cost = world->terrain[model_index(world, any_cell(gen, world))].cost;
    pf_cell cell = any_cell(gen, world);
    const bool digging = percent(gen, 50);
    for (int tries = 8; digging && tries > 0 && model_fits(world, cell); tries--)
        cell = any_cell(gen, world);
    const pf_terrain terrain = digging ? random_floor(gen, usual_cost) : WALL;
    return set_terrain(gen, world, grid, cell, terrain);
}

static pf_cells random_cells(generator *gen, const model *world, int count, pf_cell *cells) {
    for (int i = 0; i < count; i++) cells[i] = random_cell(gen, world);
    return (pf_cells){cells, (size_t)count};
}

void random_costs(generator *gen, question *asked) {
    const int parts = (int[]){1, 1, 2, 10, 3, 997}[below(gen, 6)];
    const int spread = parts * (percent(gen, 80) ? 12 : percent(gen, 80) ? 200 : 60000);
    for (size_t i = 0; i < asked->goals.count; i++)
        asked->costs[i] = (double)(below(gen, 2 * spread) - spread) / parts;
    asked->options.costs = percent(gen, asked->goals.count > 1 ? 60 : 10) ? asked->costs : NULL;
}

void random_question(generator *gen, const model *world, question *asked) {
    pf_options *options = &asked->options;
    *options = (pf_options){0};
    asked->start = random_cell(gen, world);
    asked->goals =
        random_cells(gen, world, percent(gen, 70) ? 1 : below(gen, 20), asked->goal_cells);
    random_costs(gen, asked);
    if (percent(gen, 55)) return;
    if (percent(gen, 60))
        options->stop = random_cells(gen, world, below(gen, MODEL_LIST), asked->stop);
    if (percent(gen, 40))
        options->blocked = random_cells(gen, world, below(gen, 12), asked->blocked);
    if (percent(gen, 40)) options->avoid = random_cells(gen, world, below(gen, 12), asked->avoid);
    if (percent(gen, 30))
        options->avoid_cost = percent(gen, 80) ? below(gen, 5) : 3000 + 60000 * below(gen, 2);
    options->sight = percent(gen, 30);
    if (percent(gen, options->sight ? 90 : 25))
        options->within = below(gen, options->sight ? 11 : 4);
    options->closest = percent(gen, 30);
    options->has_max_cost = percent(gen, 30);
    options->max_cost = below(gen, percent(gen, 70) ? 50 : 400) / 2.0;
}
