#include "core/grid/data.h"

#include "core/grid/fences.h"
#include "core/grid/footing.h"
#include "core/grid/jumps.h"

/* ---- From terrain to moves ---- */

enum { STRIP_WIDTH = 256 };

/* The cells whose `cost` or moves depend on the terrain of this cell, or on its fences. */
PF_INLINE pf_boxes boxes_affected_by(const pf_grid_data *data, pf_cell cell) {
    const int32_t margin = data->topology.stagger == PF_UNSTAGGERED && !data->footing ? 1 : 2;
    const pf_box covering = pf_box_sum((pf_box){cell, cell}, pf_covering_box(&data->movement));
    return pf_boxes_grown(&data->topology, covering, margin, margin);
}

static bool is_fenced(const pf_grid_data *data, int32_t index, int direction) {
    return data->fences && data->fences[index] >> direction & 1;
}

/* Going up and left, counts how wide the floor runs, and for how many rows it is wide enough.
 * A body cannot straddle a fence, so one starts the count again. */
static void fit_body_in_strip(pf_grid_data *data, pf_box strip) {
    const int32_t size = data->movement.size;
    const pf_topology *topology = &data->topology;
    const pf_box body = pf_body_box(&data->movement),
                 covered = pf_box_grown(topology, pf_box_sum(strip, body), 0, 0);
    /* A body that is bigger than the grid fits nowhere, even if that wraps. */
    pf_cell last = covered.last;
    if (topology->wrap & PF_WRAP_X && size <= topology->width) last.x = strip.last.x + size - 1;
    if (topology->wrap & PF_WRAP_Y && size <= topology->height) last.y = strip.last.y + size - 1;
    int32_t heights[STRIP_WIDTH] = {0};
    for (int32_t y = last.y; y >= covered.first.y; y--) {
        const int32_t row = pf_index_of(topology, pf_wrapped(topology, (pf_cell){0, y}));
        int32_t width = 0, unfenced_width = 0;
        for (int32_t x = last.x; x >= strip.first.x; x--) {
            const int32_t index = row + (x < topology->width ? x : x - topology->width);
            if (is_fenced(data, index, PF_EAST)) width = 0;
            width = data->ground[index] ? width + 1 : 0;
            unfenced_width = is_fenced(data, index, PF_SOUTH) ? 0 : unfenced_width + 1;
            if (x > strip.last.x) continue;
            int32_t *height = &heights[x - strip.first.x];
            if (unfenced_width < size) *height = 0;
            *height = width >= size ? *height + 1 : 0;
            if (y - body.first.y > strip.last.y) continue;
            const int32_t position = index - body.first.y * topology->offsets[PF_SOUTH];
            data->cost[position] =
                *height > body.last.y - body.first.y ? data->ground[position] : 0;
        }
    }
}

static void fit_body(pf_grid_data *data, pf_box box) {
    for (int32_t x = box.first.x; x <= box.last.x; x += STRIP_WIDTH) {
        const int32_t last_x = PF_MIN(x + STRIP_WIDTH - 1, box.last.x);
        fit_body_in_strip(data, (pf_box){{x, box.first.y}, {last_x, box.last.y}});
    }
}

/* The moves of sixteen cells, were the body to fit in each. */
PF_INLINE pf_bytes open_moves(const pf_grid_data *data, int32_t first, int directions) {
    return pf_open_moves(data->cost + first, data->topology.offsets, directions,
                         pf_corner_rule(data)) &
           data->topology.oneway_moves[0];
}

PF_INLINE void open_row(pf_grid_data *data, int32_t first, int32_t length, int directions) {
    for (; length > 0; first += PF_BYTES, length -= PF_BYTES) {
        const pf_bytes inside = pf_first_lanes(length);
        const pf_bytes fits = pf_where_set(pf_bytes_at(data->cost + first));
        const pf_bytes moves = (open_moves(data, first, directions) & fits & inside) |
                               (pf_bytes_at(data->moves + first) & ~inside);
        pf_store_bytes(data->moves + first, moves);
    }
}

/* The same for one cell, with the moves across a seam. */
static unsigned open_moves_at(const pf_grid_data *data, int32_t index) {
    unsigned floor = 0, moves = 0;
    for (int direction = 0; direction < data->topology.moves; direction++) {
        const int32_t next = pf_neighbour(data, index, direction);
        floor |= (unsigned)(data->cost[next] > 0) << direction;
        const bool passes = !pf_is_diagonal(&data->topology, direction) ||
                            pf_may_pass(data, (int)(floor >> pf_side_across(direction) & 1) +
                                                  (int)(floor >> pf_side_down(direction) & 1));
        if (passes && next != index) moves |= floor & 1U << direction;
    }
    return moves;
}

static void open_seam(pf_grid_data *data, int32_t index) {
    const unsigned moves = data->cost[index] ? open_moves_at(data, index) : 0;
    const unsigned across =
        moves ? moves & pf_seam_directions(&data->topology, pf_cell_of(&data->topology, index)) : 0;
    data->moves[index] = (uint8_t)(moves ^ across);
    data->seam_moves[index] = (uint8_t)across;
    if (across) data->traits[index] |= PF_LINKED;
}

static void open_seams_in_row(pf_grid_data *data, int32_t first, int32_t length) {
    for (; length > 0; first += PF_BYTES, length -= PF_BYTES) {
        const pf_bytes at_seam = pf_bytes_at(data->traits + first) & PF_AT_SEAM;
        for (unsigned lanes = pf_mask_bits(pf_where_set(at_seam) & pf_first_lanes(length)); lanes;
             lanes &= lanes - 1)
            open_seam(data, first + pf_lowest_bit(lanes));
    }
}

static uint8_t oneway_at(const pf_grid_data *data, int32_t index) {
    return data->topology.oneway_moves[data->traits[index] & PF_ANY_ONEWAY];
}

static uint8_t allowed_at(const pf_grid_data *data, int32_t index) {
    return (uint8_t)(oneway_at(data, index) & ~(data->fences ? data->fences[index] : 0));
}

PF_INLINE void keep_moves(pf_grid_data *data, int32_t index, uint8_t kept) {
    data->moves[index] &= kept;
    if (PF_RARELY(data->traits[index] & PF_AT_SEAM)) data->seam_moves[index] &= kept;
}

/* A one-way cell or a fence restricts the body wherever it covers that cell, or steps onto it. */
static void restrict_around(pf_grid_data *data, int32_t index) {
    const pf_topology *topology = &data->topology;
    const pf_boxes covering = pf_boxes_covering(data, pf_cell_of(topology, index));
    const uint8_t leaving = allowed_at(data, index), entering = oneway_at(data, index);
    for (int i = 0; i < covering.count; i++) {
        for (pf_rows rows = pf_rows_of(topology, covering.items[i]); pf_rows_next(&rows);) {
            for (int32_t position = rows.first; position < rows.first + rows.length; position++) {
                keep_moves(data, position, leaving);
                for (int direction = 0; direction < topology->moves; direction++)
                    keep_moves(data, pf_neighbour(data, position, pf_opposite(direction)),
                               (uint8_t)(entering | ~(1 << direction)));
            }
        }
    }
}

static void restrict_moves(pf_grid_data *data, pf_box box) {
    const pf_boxes near =
        pf_boxes_grown(&data->topology, pf_box_sum(box, pf_body_box(&data->movement)), 2, 2);
    for (int i = 0; i < near.count; i++)
        for (pf_rows rows = pf_rows_of(&data->topology, near.items[i]); pf_rows_next(&rows);)
            for (int32_t index = rows.first; index < rows.first + rows.length; index++)
                if (data->traits[index] & PF_ANY_ONEWAY || (data->fences && data->fences[index]))
                    restrict_around(data, index);
}

static void open_box(pf_grid_data *data, pf_box box) {
    for (pf_rows rows = pf_rows_of(&data->topology, box); pf_rows_next(&rows);) {
        if (data->topology.moves == 4)
            open_row(data, rows.first, rows.length, 4);
        else
            open_row(data, rows.first, rows.length, 8);
        if (PF_RARELY(data->seam_moves)) open_seams_in_row(data, rows.first, rows.length);
    }
}

/* Works out `cost` and the moves again for the cells in the boxes, as they are from above. */
static void derive_moves(pf_grid_data *data, const pf_boxes *boxes) {
    const bool has_oneways = data->stats.oneways > (data->footing ? 1 : 0);
    for (int i = 0; i < boxes->count && pf_is_big(&data->movement); i++)
        fit_body(data, boxes->items[i]);
    for (int i = 0; i < boxes->count; i++) open_box(data, boxes->items[i]);
    for (int i = 0; i < boxes->count && (has_oneways || data->stats.fenced > 0); i++)
        restrict_moves(data, boxes->items[i]);
}

unsigned pf_directions_between(const pf_grid_data *data, int32_t from, int32_t to) {
    unsigned directions = 0;
    for (int direction = 0; direction < data->topology.moves && from != to; direction++)
        directions |= (unsigned)(pf_neighbour(data, from, direction) == to) << direction;
    return directions;
}

unsigned pf_moves_out_of_wall(const pf_grid_data *data, int32_t index) {
    unsigned moves = open_moves_at(data, index) & allowed_at(data, index);
    for (int direction = 0; direction < data->topology.moves; direction++)
        if (!(oneway_at(data, pf_neighbour(data, index, direction)) >> direction & 1))
            moves &= ~(1U << direction);
    return moves;
}

/* ---- Statistics ---- */

/* Counts kept a lane at a time. Subtracting a mask adds 1. */
typedef struct {
    pf_bytes floor, islands, parts;
    int rounds;
} lane_counts;

enum { MOST_ROUNDS = UINT8_MAX / PF_BYTES };

PF_INLINE void flush_counts(pf_grid_stats *stats, lane_counts *counts, int32_t sign) {
    const int32_t floor = sign * pf_sum_lanes(counts->floor);
    stats->floor += floor;
    stats->by_cost[stats->cheapest] += floor;
    stats->islands += sign * (pf_sum_lanes(counts->islands) - pf_sum_lanes(counts->parts));
    *counts = (lane_counts){0};
}

/* By Euler's formula, islands less parts is edges less cells less whole squares. So a cell adds
 * an island if it leads east and south but no square closes there, and a part if it leads neither
 * way. */
PF_INLINE void count_shapes(const pf_grid_data *data, int32_t first, pf_bytes floor,
                            lane_counts *counts) {
    enum { EAST = 1 << PF_EAST, SOUTH = 1 << PF_SOUTH };
    const pf_bytes ways = pf_bytes_at(data->moves + first) & (EAST | SOUTH);
    const pf_bytes beside = pf_bytes_at(data->moves + first + data->topology.offsets[PF_EAST]);
    counts->floor -= floor;
    counts->islands -= floor & pf_where_zero((ways ^ (EAST | SOUTH)) | (beside & SOUTH));
    counts->parts -= floor & pf_where_zero(ways);
}

/* All floor is counted as the cheapest kind, as it usually is. This corrects that. */
static void sort_by_cost(pf_grid_stats *stats, pf_bytes costs, int32_t sign) {
    stats->by_cost[stats->cheapest] -= sign * pf_sum_lanes(pf_where_set(costs) & 1);
    for (int lane = 0; lane < PF_BYTES; lane++) stats->by_cost[pf_lane(costs, lane)] += sign;
    stats->by_cost[0] = 0;
}

/* Adds the cells of `box` to the statistics (sign 1), or takes them out (sign -1). One-way cells
 * are not counted here, and `islands` is exact only on plain floor. */
static void count_box(pf_grid_data *data, pf_box box, int32_t sign) {
    pf_grid_stats *stats = &data->stats;
    const uint8_t cheapest = (uint8_t)stats->cheapest;
    lane_counts counts = {0};
    for (pf_rows rows = pf_rows_of(&data->topology, box); pf_rows_next(&rows);) {
        for (int32_t done = 0; done < rows.length; done += PF_BYTES) {
            const int32_t first = rows.first + done;
            const pf_bytes costs =
                pf_bytes_at(data->cost + first) & pf_first_lanes(rows.length - done);
            const pf_bytes floor = pf_where_set(costs);
            count_shapes(data, first, floor, &counts);
            if (pf_any_set(floor & (costs ^ cheapest))) sort_by_cost(stats, costs, sign);
            if (PF_RARELY(data->seam_moves))
                stats->seam_cells +=
                    sign *
                    pf_sum_lanes(floor & pf_where_set(pf_bytes_at(data->seam_moves + first)) & 1);
            if (++counts.rounds == MOST_ROUNDS) flush_counts(stats, &counts, sign);
        }
    }
    flush_counts(stats, &counts, sign);
    stats->cheapest = 1;
    while (stats->floor > 0 && stats->by_cost[stats->cheapest] == 0) stats->cheapest++;
}

static void count_cells(pf_grid_data *data, const pf_boxes *boxes, int32_t sign) {
    for (int i = 0; i < boxes->count; i++) count_box(data, boxes->items[i], sign);
}

/* ---- Changing cells ---- */

static void swap_flying_planes(pf_grid_data *data) {
    const pf_move_planes own = {data->cost, data->moves, data->seam_moves};
    data->cost = data->flying.cost;
    data->moves = data->flying.moves;
    data->seam_moves = data->flying.seam_moves;
    data->flying = own;
}

/* From here until end_change, a grid that is seen from the side has the planes of a flying body. */
PF_INLINE void begin_change(pf_grid_data *data, const pf_boxes *boxes) {
    if (PF_RARELY(data->footing)) swap_flying_planes(data);
    count_cells(data, boxes, -1);
}

PF_INLINE void end_change(pf_grid_data *data, const pf_boxes *boxes) {
    derive_moves(data, boxes);
    count_cells(data, boxes, 1);
    if (!PF_RARELY(data->footing)) return;
    swap_flying_planes(data);
    pf_derive_footing(data, boxes);
    pf_jumps_notice_edit(data, boxes);
}

/* ---- Making and copying ---- */

/* Returns the traits that the row has. */
PF_INLINE uint8_t copy_row(const pf_terrain *restrict terrain, int32_t spacing, int32_t length,
                           uint8_t *restrict ground, uint8_t *restrict traits) {
    uint8_t seen = 0;
    for (int32_t i = 0; i < length; i++) {
        ground[i] = terrain[i * spacing].cost;
        traits[i] = terrain[i * spacing].traits & PF_PUBLIC_TRAITS;
        seen |= traits[i];
    }
    return seen;
}

static void copy_terrain(pf_grid_data *data, const pf_terrain *terrain) {
    const int32_t width = data->topology.width;
    const bool by_columns = pf_staggers_columns(data->topology.stagger);
    for (pf_rows rows = pf_rows_of(&data->topology, pf_whole_box(&data->topology));
         pf_rows_next(&rows);) {
        uint8_t *ground = data->ground + rows.first, *traits = data->traits + rows.first;
        const uint8_t seen = by_columns ? copy_row(terrain, width, rows.length, ground, traits)
                                        : copy_row(terrain, 1, rows.length, ground, traits);
        terrain += by_columns ? 1 : width;
        if (!(seen & PF_ANY_ONEWAY)) continue;
        for (int32_t i = 0; i < rows.length; i++)
            data->stats.oneways += (traits[i] & PF_ANY_ONEWAY) != 0;
    }
}

static void copy_features(pf_grid_data *data, const pf_terrain *restrict terrain) {
    for (pf_rows rows = pf_rows_of(&data->topology, pf_whole_box(&data->topology));
         pf_rows_next(&rows); terrain += rows.length) {
        uint8_t *restrict features = data->features + rows.first;
        uint8_t *restrict ground = data->ground + rows.first;
        for (int32_t i = 0, length = rows.length; i < length; i++) {
            features[i] = terrain[i].traits & PF_FEATURE;
            ground[i] = features[i] == PF_HAZARD ? 0 : ground[i];
        }
    }
    data->stats.oneways++;
}

/* No move spans more than two cells. */
static void mark_seams(pf_grid_data *data) {
    const pf_topology *topology = &data->topology;
    for (pf_cell cell = {0, 0}; cell.y < topology->height; cell.y++) {
        const bool is_whole_row =
            topology->wrap & PF_WRAP_Y && (cell.y < 2 || cell.y >= topology->height - 2);
        for (cell.x = 0; cell.x < topology->width; cell.x++) {
            if (cell.x == 2 && !is_whole_row) cell.x = PF_MAX(2, topology->width - 2);
            if (pf_seam_directions(topology, cell))
                data->traits[pf_index_of(topology, cell)] |= PF_AT_SEAM;
        }
    }
}

/* Returns the bytes of all the planes. They are placed once `ground` is. */
static size_t place_planes(pf_grid_data *data) {
    const bool is_side = data->movement.view == PF_SIDE_VIEW, wraps = data->topology.wrap;
    const struct {
        uint8_t **plane;
        bool is_needed;
    } planes[] = {{&data->traits, true},
                  {&data->flying.moves, true},
                  {&data->flying.cost, pf_is_big(&data->movement)},
                  {&data->flying.seam_moves, wraps},
                  {&data->features, is_side},
                  {&data->footing, is_side},
                  {&data->cost, is_side},
                  {&data->moves, is_side},
                  {&data->seam_moves, is_side && wraps}};
    size_t count = 1;
    for (size_t i = 0; i < PF_COUNT(planes); count += planes[i++].is_needed)
        *planes[i].plane = data->ground && planes[i].is_needed
                               ? data->ground + count * (size_t)data->topology.size
                               : NULL;
    if (!data->flying.cost) data->flying.cost = data->ground;
    const size_t bytes = count * (size_t)data->topology.size;
    data->footing_bits = data->ground && is_side ? data->ground + bytes : NULL;
    if (is_side) return bytes + pf_footing_bits_bytes(&data->topology);
    data->cost = data->flying.cost;
    data->moves = data->flying.moves;
    data->seam_moves = data->flying.seam_moves;
    return bytes;
}

/* Copies `model`, but for its planes, which are left unset. */
static pf_status allocate(const pf_grid_data *model, const uint8_t *fences, pf_grid_data **result) {
    const pf_allocator *allocator = &model->allocator;
    const size_t size = (size_t)model->topology.size;
    pf_grid_data *data = pf_duplicate(allocator, model, 1, sizeof *model);
    if (!data) return PF_NO_MEMORY;
    data->references = 1;
    data->jumps = NULL;
    data->ground = pf_allocate(allocator, place_planes(data), 1);
    data->fences = fences ? pf_duplicate(allocator, fences, PF_FENCE_PLANES, size) : NULL;
    if (pf_links_copy(allocator, &model->links, &data->links) != PF_OK || !data->ground ||
        (fences && !data->fences) ||
        (data->movement.view == PF_SIDE_VIEW && pf_jumps_copy(data, model->jumps) != PF_OK)) {
        pf_data_destroy(data);
        return PF_NO_MEMORY;
    }
    place_planes(data);
    *result = data;
    return PF_OK;
}

pf_status pf_data_create(const pf_allocator *allocator, const pf_topology *topology,
                         pf_movement movement, const pf_terrain *terrain, const uint8_t *fences,
                         const pf_links *links, pf_grid_data **result) {
    const bool root_two = movement.moves == 8 && !movement.unit_diagonals;
    const pf_grid_data model = {.allocator = pf_allocator_copy(allocator),
                                .movement = movement,
                                .topology = *topology,
                                .metric = {PF_UNIT, root_two ? PF_ROOT_TWO : PF_UNIT},
                                .links = links ? *links : (pf_links){0},
                                .stats.cheapest = 1};
    PF_TRY(allocate(&model, fences, result));
    pf_grid_data *data = *result;
    memset(data->ground, 0, pf_allocation_size(data->ground));
    copy_terrain(data, terrain);
    if (data->features) copy_features(data, terrain);
    for (uint32_t end = 1; end < data->links.used; end++)
        data->traits[data->links.ends[end].other] |= PF_LINKED;
    pf_count_fences(data);
    if (topology->wrap) mark_seams(data);
    const pf_boxes whole = {{pf_whole_box(topology)}, .count = 1};
    begin_change(data, &(pf_boxes){.count = 0});
    end_change(data, &whole);
    return PF_OK;
}

pf_status pf_data_copy(const pf_grid_data *data, pf_grid_data **copy) {
    PF_TRY(allocate(data, data->fences, copy));
    memcpy((*copy)->ground, data->ground, pf_allocation_size(data->ground));
    return PF_OK;
}

void pf_data_destroy(pf_grid_data *data) {
    if (!data) return;
    pf_jumps_free(data);
    pf_free(&data->allocator, data->ground);
    pf_free(&data->allocator, data->fences);
    pf_free(&data->allocator, data->links.ends);
    pf_free(&data->allocator, data);
}

size_t pf_data_bytes(const pf_grid_data *data) {
    return sizeof *data + pf_allocation_size(data->ground) + pf_allocation_size(data->fences) +
           pf_allocation_size(data->links.ends) + pf_jumps_bytes(data);
}

/* ---- Edits ---- */

void pf_data_set_terrain(pf_grid_data *data, pf_cell cell, pf_terrain terrain, pf_grid_edit *edit) {
    const int32_t index = pf_index_of(&data->topology, cell);
    const pf_terrain before = pf_terrain_at(data, index);
    edit->kind = PF_TERRAIN_EDIT;
    edit->cell = edit->other = cell;
    edit->boxes = boxes_affected_by(data, cell);
    edit->before = before;
    edit->after = terrain;
    const int32_t islands = data->stats.islands;
    begin_change(data, &edit->boxes);
    data->ground[index] = terrain.cost;
    data->traits[index] =
        (data->traits[index] & (uint8_t)~PF_PUBLIC_TRAITS) | (terrain.traits & PF_PUBLIC_TRAITS);
    if (PF_RARELY(data->features)) data->features[index] = terrain.traits & PF_FEATURE;
    data->stats.oneways += !!(terrain.traits & PF_ANY_ONEWAY) - !!(before.traits & PF_ANY_ONEWAY);
    end_change(data, &edit->boxes);
    /* Unless a new wall lowers the count of islands, the floor round it is in one piece. */
    edit->cuts_nothing_off =
        !((before.traits ^ terrain.traits) & PF_ANY_ONEWAY) &&
        (terrain.cost || (pf_is_plain(data) && !data->fences && !data->topology.wrap &&
                          !pf_is_big(&data->movement) && data->stats.islands >= islands));
}

pf_status pf_data_set_link(pf_grid_data *data, pf_cell from, pf_cell to, int32_t cost,
                           pf_grid_edit *edit) {
    const int32_t source = pf_index_of(&data->topology, from),
                  target = pf_index_of(&data->topology, to);
    *edit = (pf_grid_edit){.kind = PF_LINK_EDIT,
                           .cell = from,
                           .other = to,
                           .boxes = {{{from, from}}, .count = 1},
                           .after.cost = cost > 0};
    PF_TRY(pf_links_set(&data->allocator, &data->links, source, target, cost));
    data->traits[source] |= PF_LINKED;
    data->traits[target] |= PF_LINKED;
    if (!data->footing) return PF_OK;
    const pf_boxes ends = {{{from, from}, {to, to}}, .count = 2};
    pf_derive_footing(data, &ends);
    pf_jumps_notice_edit(data, &ends);
    return PF_OK;
}

void pf_data_toggle_fence(pf_grid_data *data, pf_fence_place place, pf_grid_edit *edit) {
    const pf_cell cell = pf_cell_of(&data->topology, place.index);
    *edit = (pf_grid_edit){.kind = PF_FENCE_EDIT,
                           .cell = cell,
                           .boxes = boxes_affected_by(data, cell),
                           .after.cost = pf_has_fence(data, place)};
    begin_change(data, &edit->boxes);
    pf_toggle_fence(data, place);
    end_change(data, &edit->boxes);
}
