/* Union-find over the cells. Invariant: two cells that a step joins have the same root. */
#include "core/flood/regions.h"

#include "core/grid/edges.h"

pf_regions pf_regions_share(pf_regions regions) {
    if (regions.forest) regions.forest->references++;
    return regions;
}

void pf_regions_free(pf_regions *regions, const pf_grid_data *data) {
    if (regions->forest && --regions->forest->references == 0)
        pf_free(&data->allocator, regions->forest);
    regions->forest = NULL;
}

/* The lower root wins, so a parent never comes after its child. */
static int32_t merge(pf_region_forest *forest, int32_t one, int32_t other) {
    one = pf_region_of(forest, one);
    other = pf_region_of(forest, other);
    return forest->parents[PF_MAX(one, other)] = PF_MIN(one, other);
}

static void label_cells(const pf_grid_data *data, pf_region_forest *forest) {
    const int32_t *offsets = data->topology.offsets;
    int32_t *parents = forest->parents;
    unsigned backwards = 0;
    for (int direction = 0; direction < data->topology.moves; direction++)
        backwards |= (unsigned)(offsets[direction] < 0) << direction;
    for (int32_t index = 0; index < data->topology.size; index++) {
        if (!data->cost[index]) continue;
        unsigned earlier = (data->moves[index] | pf_moves_at(data, index, PF_BACKWARD)) & backwards;
        int32_t parent = earlier ? parents[index + offsets[pf_lowest_bit(earlier)]] : index;
        for (earlier &= earlier - 1; earlier; earlier &= earlier - 1) {
            const int32_t other = parents[index + offsets[pf_lowest_bit(earlier)]];
            if (other != parent) parent = merge(forest, parent, other);
        }
        parents[index] = parent;
    }
}

static void label_links(const pf_grid_data *data, pf_region_forest *forest) {
    const pf_link_end *ends = data->links.ends;
    for (uint32_t end = ends ? ends[0].next : 0; end; end = ends[end].next)
        if (data->cost[ends[end].key / 2] && data->cost[ends[end].other])
            merge(forest, ends[end].key / 2, ends[end].other);
}

pf_status pf_regions_update(pf_regions *regions, const pf_grid_data *data) {
    if (regions->forest && !regions->may_be_split) return PF_OK;
    pf_regions_free(regions, data);
    pf_region_forest *forest = pf_allocate_zeroed(
        &data->allocator, 1, sizeof *forest + (size_t)data->topology.size * sizeof(int32_t));
    if (!forest) return PF_NO_MEMORY;
    forest->references = 1;
    label_cells(data, forest);
    label_links(data, forest);
    *regions = (pf_regions){forest, false};
    return PF_OK;
}

/* ---- Edits ---- */

/* Of the cells around `centre`, those that `from` leads to by steps among them. */
static unsigned spread_around(const pf_grid_data *data, int32_t centre, unsigned from) {
    const int32_t *offsets = data->topology.offsets;
    unsigned reached = from;
    for (unsigned waiting = from; waiting;) {
        const int32_t place = centre + offsets[pf_lowest_bit(waiting)];
        waiting &= waiting - 1;
        for (unsigned moves = data->moves[place]; moves; moves &= moves - 1) {
            const int32_t target = place + offsets[pf_lowest_bit(moves)];
            for (int side = 0; side < PF_DIRECTIONS; side++) {
                if (centre + offsets[side] != target || reached >> side & 1) continue;
                reached |= 1U << side;
                waiting |= 1U << side;
            }
        }
    }
    return reached;
}

/* A new wall splits nothing if its old neighbours are still joined around it. */
static bool wall_may_split(const pf_grid_data *data, int32_t index, unsigned old_moves) {
    const bool is_plain = data->movement.size == 1 && data->stats.oneways == 0 && !data->fences &&
                          !(data->traits[index] & PF_LINKED);
    return !is_plain || old_moves & ~spread_around(data, index, old_moves & -old_moves);
}

/* Other grids rely on a shared forest, and a new one costs little more than a copy. */
static bool may_write(pf_regions *regions, const pf_grid_data *data) {
    if (regions->forest->references > 1) pf_regions_free(regions, data);
    return regions->forest != NULL;
}

static void join(pf_regions *regions, const pf_grid_data *data, int32_t one, int32_t other) {
    if (pf_known_apart(regions, one, other) && may_write(regions, data))
        merge(regions->forest, one, other);
}

static void join_neighbours(pf_regions *regions, const pf_grid_data *data, int32_t index) {
    const bool is_two_way = data->stats.oneways == 0 && data->links.count == 0;
    for (pf_sense sense = PF_FORWARD; sense <= (is_two_way ? PF_FORWARD : PF_BACKWARD); sense++)
        for (pf_edges steps = pf_edges_at(data, index, sense); pf_edges_next(&steps);)
            join(regions, data, index, steps.other);
}

/* A reopened cell is still in its old region, which is right only if it touches that region. */
static bool rejoins_its_region(pf_regions *regions, const pf_grid_data *data, int32_t index) {
    if (data->movement.size > 1) return false;
    if (!regions->forest->parents[index]) return true;
    for (pf_edges steps = pf_edges_at(data, index, PF_FORWARD); pf_edges_next(&steps);)
        if (!pf_known_apart(regions, index, steps.other)) return true;
    return false;
}

static void open_cells(pf_regions *regions, const pf_grid_data *data, pf_box box, int32_t index) {
    if (!rejoins_its_region(regions, data, index)) regions->may_be_split = true;
    for (pf_rows rows = pf_rows_of(&data->topology, box); pf_rows_next(&rows);) {
        for (int32_t place = rows.first; place < rows.first + rows.length; place++) {
            if (!data->cost[place] || regions->forest->parents[place]) continue;
            if (!may_write(regions, data)) return;
            regions->forest->parents[place] = place;
        }
    }
    for (pf_rows rows = pf_rows_of(&data->topology, box); pf_rows_next(&rows);)
        for (int32_t place = rows.first; place < rows.first + rows.length; place++)
            join_neighbours(regions, data, place);
}

void pf_regions_notice_edit(pf_regions *regions, const pf_grid_data *data, const pf_grid_edit *edit,
                            pf_box box) {
    if (!regions->forest) return;
    const int32_t index = pf_index_of(&data->topology, edit->cell),
                  other = pf_index_of(&data->topology, edit->other);
    const bool turns = (edit->before.traits ^ edit->after.traits) & PF_ANY_ONEWAY;
    if (edit->kind != PF_TERRAIN_EDIT) {
        regions->may_be_split |= !edit->after.cost;
        if (edit->after.cost && data->cost[index] && data->cost[other])
            join(regions, data, index, other);
    } else if (turns || (edit->after.cost && !edit->before.cost)) {
        regions->may_be_split |= turns;
        open_cells(regions, data, box, index);
    } else if (edit->before.cost && !edit->after.cost && !regions->may_be_split) {
        regions->may_be_split = wall_may_split(data, index, edit->moves_before);
    }
}
