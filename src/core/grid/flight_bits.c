/* Bit-parallel flights. Where all air costs the same, an arc's cost follows from its height, its
 * end, and how many of its moves led back towards the take-off's column. So the columns that a
 * flight has reached are a word for each count of such moves: its "layers". Invariant: each layer
 * holds the one before it. */
#include "core/grid/flight_bits.h"

#include "core/grid/flight.h"

enum { MARGIN = (64 - PF_STRIP_WIDTH) / 2, MOST_LAYERS = 8 };

void pf_flight_bits_begin(pf_flight_bits *bits, const pf_grid_data *data, pf_jump_set set) {
    bits->data = data;
    bits->set = set;
    bits->drift_count = 0;
    memset(bits->row_keys, 0, sizeof bits->row_keys);
}

PF_INLINE int64_t drift_of(pf_flight_bits *bits, int32_t rows) {
    if (PF_RARELY(rows >= bits->drift_count)) {
        if (rows >= PF_KNOWN_DRIFTS) return pf_drift(bits->data, rows);
        for (; bits->drift_count <= rows; bits->drift_count++)
            bits->drifts[bits->drift_count] = (int32_t)pf_drift(bits->data, bits->drift_count);
    }
    return bits->drifts[rows];
}

/* ---- Rows ---- */

PF_INLINE uint64_t bits_where(const uint8_t *footing, uint8_t flag) {
    return pf_bits_where(footing, 64, flag);
}

/* The columns that are off the grid hold bytes of other rows or planes, but no move leads there. */
static void read_row(const pf_grid_data *data, pf_cell first, pf_row_bits *row) {
    const int32_t index = pf_index_of(&data->topology, first), width = data->topology.width;
    const uint8_t *footing = data->footing + index;
    *row = (pf_row_bits){bits_where(footing, 1 << PF_EAST),  bits_where(footing, 1 << PF_WEST),
                         bits_where(footing, 1 << PF_NORTH), bits_where(footing, 1 << PF_SOUTH),
                         bits_where(footing, PF_HELD),       0};
    if (data->links.count > 0) row->odd = bits_where(footing, PF_LINK_ENTRY);
    if (pf_has_one_cost(data) && !data->topology.wrap) return;
    for (int32_t x = PF_MAX(first.x, 0); x < PF_MIN(first.x + 64, width); x++)
        row->odd |= (uint64_t)(data->flying.cost[index + x - first.x] != data->stats.cheapest ||
                               (data->topology.wrap && (x == 0 || x == width - 1)))
                    << (x - first.x);
}

/* The row lasts until one that is PF_KNOWN_ROWS above or below it is read. */
PF_INLINE const pf_row_bits *row_at(pf_flight_bits *bits, int32_t strip, int32_t y) {
    const uint32_t key = (uint32_t)(strip * bits->data->topology.height + y + 1),
                   slot = key % PF_KNOWN_ROWS;
    if (PF_RARELY(bits->row_keys[slot] != key)) {
        bits->row_keys[slot] = key;
        read_row(bits->data, (pf_cell){strip * PF_STRIP_WIDTH - MARGIN, y}, &bits->rows[slot]);
    }
    return &bits->rows[slot];
}

/* ---- Flights ---- */

typedef struct {
    int top; /* the last layer */
    int32_t columns_run;
    int64_t to_apex;
    struct {
        uint64_t at, waited; /* as in flight.c */
    } layers[MOST_LAYERS];
} flight_layers;

typedef struct {
    pf_flight_bits *bits;
    pf_cell from;
    int32_t strip;
    uint64_t middle, left, right; /* the take-off's column, and those to each side of it */
    uint64_t too_far;
    uint64_t floor; /* of its row, the columns that need no jump since it can walk there */
    pf_jump_edge *edges;
    int count;
    uint64_t declined; /* not 0 if a flight has entered an odd column, or run out of layers */

    /* The landings on the row, by the height of the jump plus its layer. */
    uint64_t landed[PF_MAX_JUMP + MOST_LAYERS + 1];
    uint64_t ranks; /* a bit for each of those that is set */
} take_off;

/* The columns from which a move may be made. */
typedef struct {
    uint64_t east, west;
} sideways_moves;

PF_INLINE uint64_t outwards(const take_off *start, sideways_moves moves, uint64_t columns) {
    return (columns & moves.east & ~start->left) << 1 | (columns & moves.west & ~start->right) >> 1;
}

PF_INLINE uint64_t inwards(const take_off *start, sideways_moves moves, uint64_t columns) {
    return (columns & moves.east & start->left) << 1 | (columns & moves.west & start->right) >> 1;
}

PF_INLINE void move_sideways(take_off *start, flight_layers *flight, sideways_moves moves) {
    uint64_t turned = 0;
    for (int layer = 0; layer <= flight->top; layer++) {
        const uint64_t at = flight->layers[layer].waited = flight->layers[layer].at;
        flight->layers[layer].at = at | outwards(start, moves, at) | turned;
        turned = inwards(start, moves, at);
    }
    if (!(turned & ~flight->layers[flight->top].at)) return;
    if (flight->top == MOST_LAYERS - 1) {
        start->declined = 1;
        return;
    }
    flight->top++;
    flight->layers[flight->top].waited = flight->layers[flight->top - 1].waited;
    flight->layers[flight->top].at = flight->layers[flight->top - 1].at | turned;
}

/* `passing` are the columns of `from` that lead to `to`. Returns whether any arc is left. */
PF_INLINE bool move_to_row(take_off *start, flight_layers *flight, const pf_row_bits *from,
                           uint64_t passing, const pf_row_bits *to, int64_t drift) {
    if (!(flight->layers[flight->top].at & passing)) return false;
    for (int layer = 0; layer <= flight->top; layer++) {
        flight->layers[layer].at &= passing;
        flight->layers[layer].waited &= passing;
    }
    const sideways_moves moves = {from->east & to->east, from->west & to->west};
    int32_t chances = pf_whole_columns(drift) - flight->columns_run;
    flight->columns_run += chances;
    /* In the open there is one layer, which can stay in a register. */
    for (uint64_t at = flight->layers[0].at; chances > 0 && flight->top == 0; chances--) {
        const uint64_t next = at | outwards(start, moves, at);
        if (inwards(start, moves, at) & ~next) break;
        flight->layers[0].waited = at;
        flight->layers[0].at = at = next;
    }
    for (; chances > 0; chances--) move_sideways(start, flight, moves);
    start->declined |= flight->layers[flight->top].at & (to->odd | start->too_far);
    return true;
}

PF_INLINE void add_landings(take_off *start, int rank, uint64_t columns) {
    if (start->ranks >> rank & 1) columns |= start->landed[rank];
    start->landed[rank] = columns;
    start->ranks |= UINT64_C(1) << rank;
}

PF_INLINE void land(take_off *start, flight_layers *flight, int height, const pf_row_bits *row) {
    const uint64_t all = flight->layers[flight->top].at;
    if (!((all | all << 1 | all >> 1) & row->held)) return;
    const sideways_moves moves = {row->east, row->west};
    uint64_t turned = 0, landed = 0;
    for (int layer = 0; layer <= flight->top; layer++) {
        landed = (flight->layers[layer].at | outwards(start, moves, flight->layers[layer].waited) |
                  turned) &
                 row->held;
        turned = inwards(start, moves, flight->layers[layer].waited) & row->held;
        add_landings(start, height + layer, landed);
        flight->layers[layer].at &= ~row->held;
        flight->layers[layer].waited &= ~row->held;
    }
    if (turned & ~landed) add_landings(start, height + flight->top + 1, turned);
    start->declined |= (landed | turned) & row->odd;
}

/* Takes a flight from the take-off to its apex. Returns whether any arc gets there. */
PF_INLINE bool rise(take_off *start, flight_layers *flight, int height) {
    pf_flight_bits *bits = start->bits;
    const pf_row_bits *row = row_at(bits, start->strip, start->from.y);
    flight->top = flight->columns_run = 0;
    flight->to_apex = drift_of(bits, height);
    flight->layers[0].waited = start->middle;
    flight->layers[0].at =
        start->middle | outwards(start, (sideways_moves){row->east, row->west}, start->middle);
    if (height > 0 && bits->data->movement.leap == 0) flight->layers[0].at = start->middle;
    start->declined |= flight->layers[0].at & row->odd;
    for (int risen = 1; risen <= height; risen++) {
        const pf_row_bits *above = row_at(bits, start->strip, start->from.y - risen);
        if (!move_to_row(start, flight, row, row->up, above,
                         flight->to_apex - drift_of(bits, height - risen)))
            return false;
        row = above;
    }
    if (height > 0 && bits->data->movement.jump > 0) land(start, flight, height, row);
    if (height > 0) return true;
    const bool climbs =
        bits->data->moves[pf_index_of(&bits->data->topology, start->from)] >> PF_SOUTH & 1;
    flight->layers[0].at &= ~row->held | (climbs ? 0 : start->middle);
    if (climbs || bits->data->movement.leap == 0) flight->layers[0].waited = 0;
    return true;
}

/* ---- Listing ---- */

/* A landing is needless if it can be walked to from one that is nearer and of no higher rank, or
 * from one that is farther and of lower rank. */
static void list_landings(take_off *start, int32_t y, const pf_row_bits *row) {
    pf_flight_bits *bits = start->bits;
    const uint64_t floor = bits->set == PF_ALL_JUMPS ? 0 : row->held;
    const sideways_moves walks = {row->east & floor, row->west & floor};
    const uint64_t walked = y == start->from.y ? start->floor : 0;
    uint64_t seen = 0, kept = 0;
    uint8_t ranks[64];
    for (; start->ranks; start->ranks &= start->ranks - 1) {
        const int rank = pf_lowest_bit(start->ranks);
        const uint64_t all = seen | start->landed[rank];
        uint64_t needed =
            all & ~seen & ~walked & ~outwards(start, walks, all) & ~inwards(start, walks, seen);
        for (kept |= needed; needed; needed &= needed - 1)
            ranks[pf_lowest_bit(needed)] = (uint8_t)rank;
        seen = all;
    }
    start->declined |= start->count + 64 > PF_MOST_LANDINGS;
    const int32_t middle = pf_lowest_bit(start->middle),
                  index = pf_index_of(&bits->data->topology, (pf_cell){start->from.x, y});
    for (; kept && !start->declined; kept &= kept - 1) {
        const int column = pf_lowest_bit(kept);
        const int32_t moves = 2 * ranks[column] + y - start->from.y + abs(column - middle);
        start->edges[start->count++] =
            (pf_jump_edge){index + column - middle, moves * bits->data->stats.cheapest};
    }
}

/* Finds the columns that can be walked to. Returns the height of the lowest jump that might land on
 * any other. */
static int find_floor(take_off *start) {
    pf_flight_bits *bits = start->bits;
    const pf_row_bits *row = row_at(bits, start->strip, start->from.y);
    const uint64_t east_ends = ~(row->east & row->held >> 1) & ~start->left,
                   west_ends = (~(row->west & row->held << 1) & ~start->right) | 1;
    start->floor =
        (east_ends ^ (east_ends - 1)) & ~((UINT64_C(1) << pf_highest_bit(west_ends)) - 1);
    start->declined |= start->floor & row->odd & ~start->too_far;
    uint64_t others = ~start->floor | row->down | start->too_far;
    int height = 0;
    for (; height <= PF_MIN(pf_highest_apex(bits->data), start->from.y); height++) {
        const pf_row_bits *apex = row_at(bits, start->strip, start->from.y - height);
        const int32_t reach = pf_whole_columns(2 * drift_of(bits, height)) + 1;
        if (height > 0) others |= apex->held | apex->odd;
        if (reach >= MARGIN || others & ((start->middle << (reach + 1)) - (start->middle >> reach)))
            break;
    }
    return height;
}

/* The jumps of every height fall together, so that the landings come in order. */
bool pf_flight_bits_list(pf_flight_bits *bits, pf_cell from, pf_jump_edge *edges) {
    const pf_grid_data *data = bits->data;
    const int32_t most_fallen = data->movement.has_max_fall ? data->movement.max_fall : INT32_MAX;
    take_off start;
    start.bits = bits;
    start.from = from;
    start.strip = from.x / PF_STRIP_WIDTH;
    start.middle = UINT64_C(1) << (from.x % PF_STRIP_WIDTH + MARGIN);
    start.left = start.middle - 1;
    start.right = ~(start.left | start.middle);
    start.too_far = ~((start.middle << MARGIN) - (start.middle >> (MARGIN - 1)));
    start.declined = start.ranks = 0;
    start.edges = edges;
    start.count = 0;
    start.floor = start.middle;
    const int lowest_jump = bits->set == PF_ALL_JUMPS ? 0 : find_floor(&start);

    flight_layers flights[PF_MAX_JUMP + 1];
    uint32_t flying = 0; /* a bit for each height */
    const pf_row_bits *above = NULL;
    int32_t y = PF_MAX(from.y - pf_highest_apex(data), 0);
    for (; (flying || y <= from.y) && y < data->topology.height && !start.declined; y++) {
        const pf_row_bits *row = row_at(bits, start.strip, y);
        for (uint32_t left = flying; left; left &= left - 1) {
            const int height = pf_lowest_bit(left);
            const int32_t fallen = y - from.y + height;
            flight_layers *flight = &flights[height];
            if (fallen <= most_fallen && move_to_row(&start, flight, above, above->down, row,
                                                     flight->to_apex + drift_of(bits, fallen)))
                land(&start, flight, height, row);
            if (fallen > most_fallen || !(flight->layers[flight->top].at & row->down))
                flying &= ~(1U << height);
        }
        if (from.y - y >= lowest_jump && rise(&start, &flights[from.y - y], from.y - y) &&
            flights[from.y - y].layers[flights[from.y - y].top].at & row->down)
            flying |= 1U << (from.y - y);
        if (start.ranks) list_landings(&start, y, row);
        above = row;
    }
    edges[start.count] = (pf_jump_edge){0, y - 1};
    return !start.declined;
}
