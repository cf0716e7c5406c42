/* The cells that a crowd's bodies hold, for queries. As obstacles they are kept up to date step by
 * step, so that a query need not look at every actor. */
#include "core/crowd/state.h"
#include "core/grid/flight.h"

bool pf_has_shape_of(const pf_crowd *crowd, const pf_grid_data *data) {
    const pf_topology *own = &crowd->topology, *other = &data->topology;
    return own->width == other->width && own->height == other->height &&
           own->stagger == other->stagger && own->wrap == other->wrap;
}

pf_actor pf_crowd_at(const pf_crowd *crowd, pf_cell cell) {
    if (crowd->count == 0 || !pf_contains(&crowd->topology, cell)) return 0;
    const pf_actor_data *holder = pf_holder_of(crowd, pf_index_of(&crowd->topology, cell), NULL);
    return holder ? pf_number_of(crowd, holder) : 0;
}

pf_status pf_crowd_cells(pf_crowd *crowd, pf_cells *cells) {
    size_t count = 0;
    PF_TRY(PF_RESERVE(&crowd->allocator, crowd->listed, crowd->area));
    for (pf_actor number = 1; number <= crowd->highest; number++) {
        const pf_actor_data *actor = &crowd->actors[number];
        if (!actor->grid) continue;
        for (pf_body_cursor body = pf_body_at(crowd, actor->shape, actor->index);
             pf_body_next(&body);)
            crowd->listed[count++] = pf_cell_of(&crowd->topology, body.index);
    }
    *cells = (pf_cells){crowd->listed, count};
    return PF_OK;
}

/* ---- As obstacles ---- */

void pf_drop_body_maps(pf_crowd *crowd) {
    while (crowd->body_map_count > 0)
        pf_obstacle_map_free(&crowd->body_maps[--crowd->body_map_count].map, &crowd->allocator);
}

/* If memory runs out, the next query builds its map again. */
void pf_update_body_maps(pf_crowd *crowd, const pf_actor_data *actor, int32_t position) {
    for (pf_body_cursor body = pf_body_at(crowd, actor->shape, position); pf_body_next(&body);) {
        const pf_cell cell = pf_cell_of(&crowd->topology, body.index);
        const bool is_held = pf_holder_of(crowd, body.index, NULL);
        for (size_t i = 0; i < crowd->body_map_count; i++) {
            pf_body_map *bodies = &crowd->body_maps[i];
            if (pf_obstacle_map_block(&bodies->map, &bodies->shape, cell, is_held) != PF_OK)
                pf_drop_body_maps(crowd);
        }
    }
}

static pf_status add_body_map(pf_crowd *crowd, const pf_movement *movement) {
    pf_cells cells;
    PF_TRY(pf_crowd_cells(crowd, &cells));
    PF_TRY(PF_RESERVE(&crowd->allocator, crowd->body_maps, crowd->body_map_count + 1));
    pf_body_map *bodies = &crowd->body_maps[crowd->body_map_count++];
    *bodies = (pf_body_map){.shape = {.allocator = crowd->allocator,
                                      .movement = *movement,
                                      .topology = crowd->topology}};
    const pf_status status = pf_obstacle_map_fill(
        &bodies->map, &bodies->shape, (pf_obstacles){.blocked = cells}, 0, (pf_cells[2]){{0}});
    if (status != PF_OK) pf_drop_body_maps(crowd);
    return status;
}

static pf_status get_map(pf_crowd *crowd, const pf_grid_data *data, const pf_obstacle_map **map) {
    *map = NULL;
    if (!pf_has_shape_of(crowd, data)) return PF_BAD_ARGUMENT;
    if (crowd->count == 0) return PF_OK;
    size_t i = 0;
    while (
        i < crowd->body_map_count &&
        !pf_same_shape(pf_body_of(crowd->body_maps[i].shape.movement), pf_body_of(data->movement)))
        i++;
    if (i == crowd->body_map_count) PF_TRY(add_body_map(crowd, &data->movement));
    *map = &crowd->body_maps[i].map;
    return PF_OK;
}

static pf_status get_cells(pf_crowd *crowd, const pf_grid_data *data, pf_cells *cells) {
    return pf_has_shape_of(crowd, data) ? pf_crowd_cells(crowd, cells) : PF_BAD_ARGUMENT;
}

pf_obstacle_source pf_crowd_source(void) {
    return (pf_obstacle_source){get_map, get_cells};
}

/* ---- In a field ---- */

static pf_status list_held_cells(pf_crowd *crowd, const pf_grid_data *data, int32_t position,
                                 size_t *count) {
    if (!data->cost[position]) return PF_OK;
    for (pf_body_cursor body = pf_body_at(crowd, pf_body_of(data->movement), position);
         pf_body_next(&body);)
        if (pf_holder_of(crowd, body.index, NULL))
            PF_TRY(pf_list_cell(crowd, count, pf_cell_of(&crowd->topology, body.index)));
    return PF_OK;
}

/* The held cells of the columns that a jump from a cell, or to it, could pass. */
static pf_status list_near_jumps(pf_crowd *crowd, const pf_grid_data *data, pf_cell cell,
                                 size_t *count) {
    const int32_t height = crowd->topology.height, reach = pf_flight_reach(data, height);
    const pf_box columns = {{cell.x - reach, 0}, {cell.x + reach + data->movement.size, height}};
    const pf_boxes near = pf_boxes_grown(&crowd->topology, columns, 0, 0);
    for (int i = 0; i < near.count; i++)
        for (pf_rows rows = pf_rows_of(&crowd->topology, near.items[i]); pf_rows_next(&rows);)
            for (int32_t each = rows.first; each < rows.first + rows.length; each++)
                if (pf_holder_of(crowd, each, NULL))
                    PF_TRY(pf_list_cell(crowd, count, pf_cell_of(&crowd->topology, each)));
    return PF_OK;
}

/* Only the cells that one step could touch are listed. A range leads backwards along links. */
pf_status pf_crowd_field_next(pf_crowd *crowd, pf_field *field, pf_cell cell, pf_cell *next) {
    const pf_grid_data *data = pf_field_grid(field)->data;
    if (!pf_has_shape_of(crowd, data)) return PF_BAD_ARGUMENT;
    size_t count = 0;
    if (crowd->count > 0 && pf_contains(&crowd->topology, cell)) {
        const int32_t index = pf_index_of(&crowd->topology, cell);
        for (int direction = 0; direction < data->topology.moves; direction++)
            PF_TRY(list_held_cells(crowd, data, pf_neighbour(data, index, direction), &count));
        for (pf_sense sense = PF_FORWARD; sense <= PF_BACKWARD; sense++)
            for (pf_edges edges = pf_seams_and_links_at(data, index, sense); pf_edges_next(&edges);)
                PF_TRY(list_held_cells(crowd, data, edges.other, &count));
        if (data->jumps) PF_TRY(list_near_jumps(crowd, data, cell, &count));
    }
    return pf_field_next(field, cell, (pf_cells){crowd->cells, count}, next);
}
