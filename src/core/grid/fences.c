/* Fences, and the steps that they close.
 *
 * A fence lies along the side that two cells share. It closes the step across it, and each diagonal
 * step that touches one of its ends, so that a row of fences has no gaps. A forbidden step closes
 * only itself. Invariant: a closed step has its bit in the cells at both its ends. */
#include "core/grid/fences.h"

#include "core/grid/steps.h"

static uint8_t *plane_of(const pf_grid_data *data, pf_fence_kind kind) {
    return data->fences + (size_t)(1 + kind) * (size_t)data->topology.size;
}

pf_status pf_fences_reserve(pf_grid_data *data) {
    if (!data->fences)
        data->fences =
            pf_allocate_zeroed(&data->allocator, PF_FENCE_PLANES, (size_t)data->topology.size);
    return data->fences ? PF_OK : PF_NO_MEMORY;
}

bool pf_has_fence(const pf_grid_data *data, pf_fence_place place) {
    return data->fences && plane_of(data, place.kind)[place.index] & place.directions;
}

/* The four sides that meet where a diagonal passes each belong to one of its ends. */
static unsigned closed_steps(const pf_grid_data *data, int32_t index) {
    const uint8_t *fences = plane_of(data, PF_FENCE);
    unsigned closed = fences[index] | plane_of(data, PF_FORBIDDEN_STEP)[index];
    for (int diagonal = PF_SOUTHEAST; pf_is_diagonal(&data->topology, diagonal); diagonal++) {
        const int across = pf_side_across(diagonal), down = pf_side_down(diagonal);
        if (fences[index] & (1 << across | 1 << down) ||
            fences[pf_neighbour(data, index, diagonal)] &
                (1 << pf_opposite(across) | 1 << pf_opposite(down)))
            closed |= 1U << diagonal;
    }
    return closed;
}

/* Adds a cell to the statistics (sign 1), or takes it out (sign -1). */
static void count_cell(pf_grid_data *data, int32_t index, int32_t sign) {
    data->stats.fenced += sign * (data->fences[index] != 0);
    data->stats.lone_steps +=
        sign * (data->topology.moves == 8 && (plane_of(data, PF_FORBIDDEN_STEP)[index] ||
                                              plane_of(data, PF_FENCE)[index] >> PF_SOUTHEAST));
}

void pf_count_fences(pf_grid_data *data) {
    for (int32_t index = 0; data->fences && index < data->topology.size; index++)
        count_cell(data, index, 1);
}

static void toggle(pf_grid_data *data, pf_fence_kind kind, int32_t index, int direction) {
    count_cell(data, index, -1);
    plane_of(data, kind)[index] ^= (uint8_t)(1 << direction);
    count_cell(data, index, 1);
}

static void close_steps(pf_grid_data *data, int32_t index) {
    if (!pf_contains(&data->topology, pf_cell_of(&data->topology, index))) return;
    count_cell(data, index, -1);
    data->fences[index] = (uint8_t)closed_steps(data, index);
    count_cell(data, index, 1);
}

void pf_toggle_fence(pf_grid_data *data, pf_fence_place place) {
    for (unsigned left = place.directions; left; left &= left - 1) {
        const int direction = pf_lowest_bit(left);
        toggle(data, place.kind, place.index, direction);
        toggle(data, place.kind, pf_neighbour(data, place.index, direction),
               pf_opposite(direction));
    }
    close_steps(data, place.index);
    for (int direction = 0; direction < data->topology.moves; direction++)
        close_steps(data, pf_neighbour(data, place.index, direction));
}

/* ---- The sides of a cell ---- */

static int side_count(const pf_topology *topology) {
    return topology->moves == 6 ? 6 : 4;
}

static int list_across(const pf_grid_data *data, int32_t index, unsigned directions,
                       pf_cell cells[PF_MOST_SIDES]) {
    int count = 0;
    for (directions &= (1U << side_count(&data->topology)) - 1; directions;
         directions &= directions - 1) {
        const int32_t next = pf_neighbour(data, index, pf_lowest_bit(directions));
        cells[count] = pf_cell_of(&data->topology, next);
        count += next != index && pf_contains(&data->topology, cells[count]);
    }
    return count;
}

int pf_fenced_neighbours(const pf_grid *grid, pf_cell cell, pf_cell neighbours[PF_MOST_SIDES]) {
    const pf_grid_data *data = grid->data;
    if (data->stats.fenced == 0 || !pf_contains(&data->topology, cell)) return 0;
    const int32_t index = pf_index_of(&data->topology, cell);
    return list_across(data, index, data->fences[index], neighbours);
}

int pf_neighbours_towards(const pf_grid *grid, pf_cell cell, unsigned compass_points,
                          pf_cell neighbours[PF_MOST_SIDES]) {
    const pf_topology *topology = &grid->data->topology;
    unsigned directions = 0;
    for (; compass_points; compass_points &= compass_points - 1)
        directions |=
            pf_moves_towards(topology, side_count(topology), pf_lowest_bit(compass_points));
    return list_across(grid->data, pf_index_of(topology, cell), directions, neighbours);
}
