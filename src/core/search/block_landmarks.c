#include "core/search/block_landmarks.h"

enum {
    PLAIN_POTENTIALS = 8, /* JPS does most of the work there, and has used most of the memory */
    SIDE_POTENTIALS = 8,  /* from the side: to and from each corner of the grid */
    SLACK_PRICE = 8,      /* of renewing a potential that has much slack, in floods */
    STALE_PRICE = 32,     /* of renewing one that is only weaker than need be */
    MUCH_SLACK = 16,      /* in steps of the cheapest ground */
};

/* The potential of a lane that has been solid ever since it was flooded. */
#define UNSET ((uint32_t)INT32_MAX)

void pf_block_landmarks_share(pf_block_landmarks *landmarks) {
    for (int i = 0; i < landmarks->count; i++) landmarks->potentials[i]->references++;
}

static void release(pf_potential *potential, const pf_allocator *allocator) {
    if (--potential->references == 0) pf_free(allocator, potential);
}

void pf_block_landmarks_free(pf_block_landmarks *landmarks, const pf_allocator *allocator) {
    while (landmarks->count > 0) release(landmarks->potentials[--landmarks->count], allocator);
}

size_t pf_block_landmarks_bytes(const pf_block_landmarks *landmarks) {
    return landmarks->count > 0
               ? (size_t)landmarks->count * pf_allocation_size(landmarks->potentials[0])
               : 0;
}

/* ---- Edits ---- */

static void add_slack(pf_block_landmarks *landmarks, int potential, pf_cost slack) {
    landmarks->slack[potential] =
        (uint32_t)PF_MIN(landmarks->slack[potential] + slack, PF_NARROW_LIMIT);
}

static void add_shortcut(pf_block_landmarks *landmarks, pf_shortcut shortcut) {
    for (pf_shortcut *old = landmarks->shortcuts;
         old < landmarks->shortcuts + landmarks->shortcut_count; old++) {
        if (pf_block_key(old->position) != pf_block_key(shortcut.position)) continue;
        old->saving = (uint32_t)PF_MIN((pf_cost)old->saving + shortcut.saving, PF_NARROW_LIMIT);
        old->crossings =
            old->crossings && shortcut.crossings
                ? PF_MIN(old->crossings + shortcut.crossings, (uint32_t)PF_BORDER_LANES)
                : 0;
        return;
    }
    if (landmarks->shortcut_count < PF_MOST_SHORTCUTS)
        landmarks->shortcuts[landmarks->shortcut_count++] = shortcut;
    else
        for (int i = 0; i < landmarks->count; i++) add_slack(landmarks, i, shortcut.saving);
}

void pf_block_landmarks_notice_edit(pf_block_landmarks *landmarks, const pf_blocks *blocks,
                                    const pf_grid_edit *edit, int block_count) {
    const pf_grid_data *data = blocks->data;
    landmarks->stale = UINT32_MAX;
    /* Even a new wall can be stood on, and the jumps that it changes are not known yet. */
    for (int i = 0; data->jumps && i < landmarks->count; i++)
        add_slack(landmarks, i, PF_NARROW_LIMIT);
    if (landmarks->count == 0 || data->jumps || !pf_may_shorten_routes(edit)) return;
    /* A route enters a cell once, and can pass each of its four corners. */
    pf_shortcut shortcut = {.saving = PF_NARROW_LIMIT,
                            .crossings = data->movement.size > 1     ? 0
                                         : data->topology.moves == 8 ? 5
                                                                     : 1};
    if (!pf_may_add_steps(edit)) {
        shortcut.saving = (uint32_t)((pf_cost)(edit->before.cost - edit->after.cost) *
                                     pf_narrow_metric(data).diagonal);
        shortcut.crossings = 1;
    }
    for (uint64_t logged = blocks->edit_count - (uint64_t)block_count; logged < blocks->edit_count;
         logged++) {
        shortcut.position = blocks->edit_log[logged % PF_EDIT_LOG_SIZE];
        add_shortcut(landmarks, shortcut);
    }
}

/* The least that a path across the block makes of the potential at each lane. */
static void flood_potential(pf_block_border border, const pf_grid_data *data,
                            const pf_block_view *view, uint32_t *lowest) {
    const pf_weights weights = {
        PF_FORWARD, data->topology.moves > 4, pf_narrow_metric(data), {{0}}};
    _Alignas(PF_CACHE_LINE) uint32_t cells[PF_BLOCK_CELLS];
    pf_narrow_kernels()->flood(view, &weights, &(pf_block_flood){border, cells, .result = lowest});
}

static uint64_t unset_floor(const uint32_t *potential, pf_block_address address,
                            const pf_block *block) {
    uint64_t lanes = 0;
    for (int side = 0; side < PF_SIDES; side++)
        for (int i = 0, lane = side * PF_BLOCK_SIDE; i < PF_BLOCK_SIDE; i++, lane++)
            lanes |= (uint64_t)((potential[pf_side_start(address, side) + (size_t)i] == UNSET) &
                                (block->border_cost[lane] > 0))
                     << lane;
    return lanes;
}

/* Gives newly opened lanes the potential that a path to them has, or else at most `most`. */
static void set_opened_lanes(uint32_t *potential, const pf_grid_data *data,
                             pf_block_address address, const pf_block *block,
                             const pf_block_view *view, uint32_t most) {
    _Alignas(PF_CACHE_LINE) uint32_t lowest[PF_BORDER_LANES];
    uint64_t lanes = unset_floor(potential, address, block);
    if (lanes) flood_potential(pf_border_in_potential(potential, address), data, view, lowest);
    for (; lanes; lanes &= lanes - 1) {
        const int lane = pf_lowest_bit(lanes);
        potential[pf_side_start(address, lane / PF_BLOCK_SIDE) + (size_t)lane % PF_BLOCK_SIDE] =
            lowest[lane] < PF_NARROW_LIMIT ? lowest[lane] : most;
    }
}

/* An opened lane may be reached from the block on either side of it, so all are given a first try
 * before any is given up on or measured. */
typedef enum { SET_REACHED_LANES, SET_OTHER_LANES, MEASURE_GAINS } check_stage;

static void check_shortcut(pf_block_landmarks *landmarks, pf_blocks *blocks, pf_shortcut shortcut,
                           check_stage stage) {
    const pf_block_address address = pf_block_address_of(blocks, shortcut.position);
    const pf_block *block = pf_get_block(blocks, address.id, address.position);
    /* The potentials at a far edge's ends are not kept. */
    if (!block || block->has_links) {
        for (int i = 0; stage == MEASURE_GAINS && i < landmarks->count; i++)
            add_slack(landmarks, i, shortcut.saving);
        return;
    }
    pf_block_view view;
    pf_view_block(&view, blocks->data, block, NULL, PF_FORWARD);
    for (int i = 0; i < landmarks->count; i++) {
        if (landmarks->slack[i] == PF_NARROW_LIMIT) continue;
        uint32_t *potential = landmarks->values[i];
        if (stage != MEASURE_GAINS) {
            set_opened_lanes(potential, blocks->data, address, block, &view,
                             stage == SET_REACHED_LANES ? UNSET : PF_NARROW_LIMIT);
            continue;
        }
        _Alignas(PF_CACHE_LINE) uint32_t lowest[PF_BORDER_LANES];
        const pf_block_border border = pf_border_in_potential(potential, address);
        flood_potential(border, blocks->data, &view, lowest);
        const pf_cost gain = pf_narrow_kernels()->most_excess(&border, lowest);
        if (gain > 0)
            add_slack(landmarks, i,
                      shortcut.crossings ? PF_MIN(shortcut.crossings * gain, shortcut.saving)
                                         : shortcut.saving);
    }
}

void pf_block_landmarks_check(pf_block_landmarks *landmarks, pf_blocks *blocks) {
    for (check_stage stage = SET_REACHED_LANES; stage <= MEASURE_GAINS; stage++)
        for (int i = 0; i < landmarks->shortcut_count; i++)
            if (stage == MEASURE_GAINS || landmarks->shortcuts[i].saving == PF_NARROW_LIMIT)
                check_shortcut(landmarks, blocks, landmarks->shortcuts[i], stage);
    landmarks->shortcut_count = 0;
}

/* ---- Building ---- */

static pf_sense sense_of(int potential) {
    return potential % 2 ? PF_FORWARD : PF_BACKWARD;
}

/* Negative if there is none. */
static int next_to_build(const pf_block_landmarks *landmarks, const pf_grid_data *data) {
    const int most = data->jumps         ? SIDE_POTENTIALS
                     : pf_is_plain(data) ? PLAIN_POTENTIALS
                                         : PF_POTENTIALS;
    if (landmarks->count < most) return landmarks->count;
    int worst = -1;
    for (int i = 0; i < landmarks->count; i++)
        if (landmarks->stale >> i & 1 &&
            (worst < 0 || landmarks->slack[i] > landmarks->slack[worst]))
            worst = i;
    return worst;
}

int64_t pf_block_landmarks_price(const pf_block_landmarks *landmarks, const pf_grid_data *data) {
    const int next = next_to_build(landmarks, data);
    if (next < 0) return -1;
    /* Each potential adds less than the one before. */
    if (next == landmarks->count) return pf_flood_work(data) * (1 + next) / 4;
    const pf_cost much =
        MUCH_SLACK * pf_narrow_metric(data).straight * (pf_cost)data->stats.cheapest;
    return pf_flood_work(data) * (landmarks->slack[next] > much ? SLACK_PRICE : STALE_PRICE);
}

typedef struct {
    const pf_block_landmarks *landmarks;
    int next;
} potential_choice;

/* Moves the cell to its block's west or north side, where the potentials are known. */
static int distances_of(const void *context, const pf_blocks *blocks, pf_cell *cell,
                        float distances[PF_LANDMARKS]) {
    const potential_choice *choice = context;
    const pf_topology *topology = &blocks->data->topology;
    const pf_axial point = pf_point_of(topology, *cell);
    const pf_block_address address = pf_block_address_of(blocks, pf_home_block(point));
    const pf_axial corner = pf_block_corner(address.position);
    const pf_cell west = pf_cell_at(topology, (pf_axial){corner.a, point.b});
    const bool is_west = pf_fits(blocks->data, west);
    *cell = is_west ? west : pf_cell_at(topology, (pf_axial){point.a, corner.b});
    if (!pf_fits(blocks->data, *cell)) return -1;
    const size_t lane = pf_side_start(address, is_west ? PF_WEST : PF_NORTH) +
                        (size_t)(is_west ? point.b - corner.b : point.a - corner.a);
    int count = 0;
    for (int i = choice->next % 2; i < choice->landmarks->count; i += 2) {
        const uint32_t value = PF_MIN(choice->landmarks->values[i][lane], PF_NARROW_LIMIT);
        if (i != choice->next)
            distances[count++] =
                (float)(sense_of(i) == PF_FORWARD ? value : PF_NARROW_LIMIT - value);
    }
    return count;
}

/* A cost that is cut off at a constant is still a potential. */
static pf_status copy_borders(const pf_distance_map *map, bool is_forward, uint32_t *values) {
    pf_block_position position;
    for (int32_t id = -1; pf_next_block(map->blocks, &id, &position);) {
        const pf_block *block = pf_get_block(map->blocks, id, position);
        if (!block) return PF_NO_MEMORY;
        const pf_flood_node *node = pf_find_node(&map->nodes, position);
        _Alignas(PF_CACHE_LINE) uint32_t unreached[PF_BLOCK_SIDE];
        if (!node) map->kernels->clear(unreached, 1);
        for (int side = PF_WEST; side <= PF_NORTH; side += PF_NORTH - PF_WEST) {
            const uint32_t *from = node ? pf_side_of(&map->nodes, node, side) : unreached;
            uint32_t *restrict to = values + pf_side_start((pf_block_address){.id = id}, side);
            for (int i = 0, lane = side * PF_BLOCK_SIDE; i < PF_BLOCK_SIDE; i++, lane++) {
                const uint32_t cost = PF_MIN(from[i], (uint32_t)PF_NARROW_LIMIT),
                               value = is_forward ? cost : (uint32_t)PF_NARROW_LIMIT - cost;
                to[i] = block->border_cost[lane] ? value : UNSET;
            }
        }
    }
    return PF_OK;
}

/* From the side, a cell is often reached from few others or leads to few. So a landmark is all the
 * cells along a short edge of the grid, each at its distance from one corner. */
static pf_status flood_from_corner(pf_distance_map *map, int corner) {
    enum { DEPTH = 3 };
    const pf_grid_data *data = map->blocks->data;
    const pf_cell last = pf_whole_box(&data->topology).last;
    const bool is_upright = last.x >= last.y;
    const int32_t lines = is_upright ? last.x : last.y, length = is_upright ? last.y : last.x;
    /* The first line with a place to stand, and the next few. */
    for (int32_t line = 0, last_line = lines; line <= last_line; line++) {
        const int32_t across = corner % 2 ? lines - line : line;
        for (int32_t along = 0; along <= length; along++) {
            const pf_cell cell = is_upright ? (pf_cell){across, along} : (pf_cell){along, across};
            if (!pf_fits(data, cell)) continue;
            pf_flood_add_source(map, cell, (pf_cost)(corner / 2 ? length - along : along) * PF_UNIT,
                                0);
            last_line = PF_MIN(last_line, line + DEPTH - 1);
        }
    }
    pf_flood_finish(map);
    return map->status;
}

static pf_status copy_cells(pf_distance_map *map, bool is_forward, uint32_t *values) {
    const pf_grid_data *data = map->blocks->data;
    for (int32_t index = 0; index < data->topology.size; index++) {
        if (!data->cost[index]) continue;
        const pf_cost value = pf_flood_read(map, pf_point_at(&data->topology, index)),
                      cost = PF_MIN(value, PF_NARROW_LIMIT);
        values[index] = (uint32_t)(is_forward ? cost : PF_NARROW_LIMIT - cost);
    }
    return map->status;
}

pf_status pf_block_landmarks_build(pf_block_landmarks *landmarks, pf_blocks *blocks,
                                   pf_regions *regions, pf_distance_map *map) {
    const pf_allocator *allocator = &blocks->data->allocator;
    pf_block_landmarks_check(landmarks, blocks);
    const int next = next_to_build(landmarks, blocks->data);
    /* Only a backward flood can use the tables, and it will do if routes cost the same both ways.
     */
    const pf_grid_data *data = blocks->data;
    const bool is_symmetric =
        pf_has_one_cost(data) && data->stats.oneways == 0 && data->links.count == 0;
    pf_flood_begin(map, blocks,
                   (pf_flood_options){.sense = is_symmetric ? PF_BACKWARD : sense_of(next),
                                      .limit = PF_COST_LIMIT});
    PF_TRY(map->is_sparse ? flood_from_corner(map, next / 2)
                          : pf_flood_next_landmark(map, regions, distances_of,
                                                   &(potential_choice){landmarks, next}));
    /* The last block's east side is one past it. */
    const size_t count = map->is_sparse ? (size_t)data->topology.size
                                        : (size_t)(blocks->count + 1) * 2 * PF_BLOCK_SIDE;
    pf_potential *potential = pf_allocate_zeroed(
        allocator, 1, sizeof *potential + PF_CACHE_LINE + count * sizeof(uint32_t));
    if (!potential) return PF_NO_MEMORY;
    *potential = (pf_potential){1, pf_cache_aligned(potential + 1)};
    const bool is_forward = sense_of(next) == PF_FORWARD;
    if ((map->is_sparse ? copy_cells(map, is_forward, potential->values)
                        : copy_borders(map, is_forward, potential->values)) != PF_OK) {
        release(potential, allocator);
        return PF_NO_MEMORY;
    }
    if (next == landmarks->count)
        landmarks->count++;
    else
        release(landmarks->potentials[next], allocator);
    landmarks->potentials[next] = potential;
    landmarks->values[next] = potential->values;
    landmarks->slack[next] = 0;
    landmarks->stale &= ~(1U << next);
    return PF_OK;
}
