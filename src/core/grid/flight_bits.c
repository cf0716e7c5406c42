/* Bit-parallel flights. Where all air costs the same, an arc's cost follows from its height, its
 * end, and how many of its moves led back towards the take-off's column. So the columns that a
 * flight has reached are a word for each count of such moves: its "layers".
 *
 * Most flights are dominated: they cost no less than another one and a walk. Two tests find those
 * before they are followed. An arc need not enter the next column if a jump straight up from there
 * would get to the same place. And a jump need not be tried if all the ledges within its reach can
 * be walked along from where a lower one lands.
 *
 * Invariant: each layer holds the one before it. */
#include "core/grid/flight_bits.h"

enum { MARGIN = PF_FOOTING_MARGIN, MOST_LAYERS = 8, TOO_DEEP = PF_KNOWN_ROWS - PF_MAX_JUMP - 1 };

void pf_flight_bits_begin(pf_flight_bits *bits, const pf_flight_query *query) {
    bits->query = query;
    bits->drift_count = 0;
    bits->strip = (pf_cell){-1, -1};
}

/* Makes `drifts` known up to so many rows, which must be under PF_KNOWN_ROWS. */
PF_INLINE void find_drifts(pf_flight_bits *bits, int32_t rows) {
    for (; PF_RARELY(bits->drift_count <= rows); bits->drift_count++)
        bits->drifts[bits->drift_count] = (int32_t)pf_drift(bits->query->data, bits->drift_count);
}

/* ---- Rows ---- */

PF_INLINE pf_sideways_bits moves_in(pf_footing_row row) {
    return (pf_sideways_bits){pf_footing_bits(row, PF_EAST), pf_footing_bits(row, PF_WEST)};
}

PF_INLINE pf_sideways_bits both(pf_sideways_bits one, pf_sideways_bits other) {
    return (pf_sideways_bits){one.east & other.east, one.west & other.west};
}

PF_INLINE uint64_t moved(pf_sideways_bits moves, uint64_t columns) {
    return (columns & moves.east) << 1 | (columns & moves.west) >> 1;
}

/* The columns from which a falling body goes on down. */
PF_INLINE uint64_t falls_in(pf_footing_row row) {
    return pf_footing_bits(row, PF_SOUTH) & ~pf_footing_bits(row, PF_HELD_BITS);
}

/* The walks that can stand in for part of a flight. */
PF_INLINE pf_sideways_bits walks_in(const pf_flight_query *query, pf_footing_row row) {
    const uint64_t floor = query->skips_dominated ? pf_footing_bits(row, PF_HELD_BITS) &
                                                        ~pf_footing_bits(row, PF_IRREGULAR_BITS)
                                                  : 0;
    return both(moves_in(row), (pf_sideways_bits){floor & floor >> 1, floor & floor << 1});
}

/* The columns that can be walked to from one. */
PF_INLINE uint64_t ledge_at(pf_sideways_bits walks, uint64_t column) {
    const uint64_t east_ends = ~walks.east & ~(column - 1),
                   west_ends = ~walks.west & (2 * column - 1);
    return (east_ends ^ (east_ends - 1)) & UINT64_MAX << pf_highest_bit(west_ends);
}

/* The targets among the 64 positions from `index` on. */
static uint64_t targets_from(pf_indices targets, int32_t index) {
    size_t first = 0;
    for (size_t end = targets.count; first < end;) {
        const size_t half = (first + end) / 2;
        if (targets.items[half] < index)
            first = half + 1;
        else
            end = half;
    }
    uint64_t columns = 0;
    for (; first < targets.count && targets.items[first] < index + 64; first++)
        columns |= UINT64_C(1) << (targets.items[first] - index);
    return columns;
}

/* ---- Which take-offs to try ---- */

/* A jump "returns" if it goes straight up and comes down again without meeting anything. One that
 * does is needless, unless it can leave its column for one whose own jump does not stand in. */
uint32_t pf_find_take_offs(pf_flight_bits *bits, pf_cell first) {
    const pf_flight_query *query = bits->query;
    const pf_footing_row floor = pf_footing_row_at(query->data, first);
    const uint64_t irregular = pf_footing_bits(floor, PF_IRREGULAR_BITS);
    uint64_t rises = pf_footing_bits(floor, PF_HELD_BITS), returns = ~irregular, needed = irregular;
    if (!(uint32_t)((rises | irregular) >> MARGIN)) return 0;
    const uint64_t drops = rises & pf_footing_bits(floor, PF_SOUTH);
    const pf_sideways_bits walks = walks_in(query, floor);
    pf_sideways_bits open = {0, 0};
    for (int height = 0; height <= PF_MIN(pf_highest_apex(query->data), first.y); height++) {
        const pf_footing_row row = pf_row_below(floor, -height);
        if (height > 0) {
            rises &= pf_footing_bits(pf_row_below(row, 1), PF_NORTH);
            returns &= rises & falls_in(row) & ~pf_footing_bits(row, PF_IRREGULAR_BITS);
        }
        if (query->targets.count > 0)
            returns &= ~targets_from(
                query->targets,
                pf_index_of(&query->data->topology, (pf_cell){first.x - MARGIN, first.y - height}));
        const pf_sideways_bits ways = {~(walks.east & returns >> 1), ~(walks.west & returns << 1)};
        open = (pf_sideways_bits){open.east | moves_in(row).east, open.west | moves_in(row).west};
        needed |= rises & (~returns | (open.east & ways.east) | (open.west & ways.west));
        bits->take_offs[height].needed = height > 0 ? needed : needed | drops;
        bits->take_offs[height].ways = ways;
    }
    bits->strip = first;
    return (uint32_t)((needed | drops) >> MARGIN);
}

/* ---- Which heights to try ---- */

typedef struct {
    const pf_flight_query *query;
    const int32_t *drifts;
    pf_footing_row row;
    int32_t index;
    int shift;                    /* from the strip's columns to its own */
    uint64_t middle, left, right; /* the take-off's column, and those to each side of it */
    uint64_t too_far;
    uint64_t declined; /* not 0 if a flight has met an irregular column, or run out of layers */

    /* For each drop below the take-off, the columns where a flight may yet find something new. */
    uint64_t *candidates;
    int32_t last_drop;
} take_off;

/* The columns that a jump may have got to, once it has fallen to so many rows below its start. */
PF_INLINE uint64_t within_reach(const take_off *start, int height, int32_t drop) {
    const int32_t columns =
                      pf_whole_columns(start->drifts[height] + start->drifts[height + drop]) + 1,
                  reach = PF_MIN(columns, MARGIN);
    return (2 * start->middle << reach) - (start->middle >> reach);
}

/* Where a flight would end, or be declined. */
PF_INLINE uint64_t ends_in(const take_off *start, pf_footing_row row, int32_t drop) {
    const pf_flight_query *query = start->query;
    const uint64_t ends =
        query->targets.count > 0
            ? targets_from(query->targets, start->index - pf_lowest_bit(start->middle) +
                                               drop * query->data->topology.offsets[PF_SOUTH])
            : pf_footing_bits(row, PF_HELD_BITS);
    return ends | pf_footing_bits(row, PF_IRREGULAR_BITS) | start->too_far;
}

/* Finds, in one pass, a superset of the cells where any flight can end. */
PF_INLINE void find_candidates(take_off *start, pf_flight_bits *bits, int apex, int32_t most) {
    const pf_sideways_bits ways = bits->take_offs[apex].ways;
    const uint64_t sides = start->middle |
                           (ways.east >> start->shift & start->middle ? start->right : 0) |
                           (ways.west >> start->shift & start->middle ? start->left : 0);
    uint64_t columns = sides & within_reach(start, apex, 0);
    for (int32_t drop = -apex; drop <= 0; drop++)
        start->candidates[drop] = columns & ends_in(start, pf_row_below(start->row, drop), drop);
    if (start->query->data->movement.jump < apex) start->candidates[-apex] = 0;
    pf_footing_row row = start->row;
    start->candidates[0] &= ~ledge_at(walks_in(start->query, row), start->middle);
    columns &= falls_in(row) | (start->middle & pf_footing_bits(row, PF_SOUTH));
    int32_t drop = 0;
    for (; columns && drop < most; columns &= falls_in(row)) {
        find_drifts(bits, apex + ++drop);
        if (drop == TOO_DEEP) {
            start->candidates[drop] = UINT64_MAX;
            break;
        }
        row = pf_row_below(row, 1);
        /* No flight gains more columns on this row than one that began at rest. */
        const int32_t gain = pf_whole_columns(start->drifts[drop] - start->drifts[drop - 1]);
        const pf_sideways_bits moves = moves_in(row);
        for (int32_t left = gain; left >= 0; left--) columns |= moved(moves, columns);
        const uint64_t reach = within_reach(start, apex, drop);
        columns &= reach;
        start->candidates[drop] =
            reach & (columns | columns << 1 | columns >> 1) & ends_in(start, row, drop);
    }
    start->last_drop = drop;
}

/* ---- One flight ---- */

typedef struct {
    uint64_t at, waited; /* as in flight.c */
} flight_layer;

/* In the open there is only the first layer, which can stay in registers. */
typedef struct {
    int height;
    int32_t columns_run;
    flight_layer first;
    int top; /* the last layer */
    flight_layer *layers;
} flight_layers;

PF_INLINE pf_sideways_bits outwards(const take_off *start, pf_sideways_bits moves) {
    return (pf_sideways_bits){moves.east & ~start->left, moves.west & ~start->right};
}

PF_INLINE pf_sideways_bits inwards(const take_off *start, pf_sideways_bits moves) {
    return (pf_sideways_bits){moves.east & start->left, moves.west & start->right};
}

PF_INLINE flight_layer layer_of(const flight_layers *flight, int layer) {
    return layer == 0 ? flight->first : flight->layers[layer];
}

PF_INLINE uint64_t reached_by(const flight_layers *flight) {
    return layer_of(flight, flight->top).at;
}

PF_INLINE void move_sideways(take_off *start, flight_layers *flight, pf_sideways_bits moves) {
    uint64_t at = flight->first.at, turned = moved(inwards(start, moves), at);
    flight_layer last = flight->first = (flight_layer){at | moved(outwards(start, moves), at), at};
    for (int layer = 1; PF_RARELY(layer <= flight->top); layer++) {
        at = flight->layers[layer].at;
        last = flight->layers[layer] =
            (flight_layer){at | moved(outwards(start, moves), at) | turned, at};
        turned = moved(inwards(start, moves), at);
    }
    if (!PF_RARELY(turned & ~last.at)) return;
    if (flight->top == MOST_LAYERS - 1)
        start->declined = 1;
    else
        flight->layers[++flight->top] = (flight_layer){last.at | turned, last.waited};
}

/* `passing` are the columns that lead to the row. Returns whether any arc is left. */
PF_INLINE bool move_to_row(take_off *start, flight_layers *flight, uint64_t passing,
                           pf_sideways_bits moves, int32_t drift) {
    flight->first = (flight_layer){flight->first.at & passing, flight->first.waited & passing};
    for (int layer = 1; PF_RARELY(layer <= flight->top); layer++) {
        flight->layers[layer].at &= passing;
        flight->layers[layer].waited &= passing;
    }
    if (!reached_by(flight)) return false;
    for (; flight->columns_run < pf_whole_columns(drift); flight->columns_run++)
        move_sideways(start, flight, moves);
    return true;
}

/* `moves` are all that the flight makes, but for one for each column that it gets from its own. */
PF_INLINE void visit_end(const take_off *start, int height, int32_t drop, int32_t moves,
                         uint64_t column) {
    const pf_flight_query *query = start->query;
    const int across = pf_lowest_bit(column) - pf_lowest_bit(start->middle);
    const int32_t to = start->index + drop * query->data->topology.offsets[PF_SOUTH] + across,
                  cost = (moves + abs(across)) * query->data->cost[start->index];
    query->visit(query->context, &(pf_flight){start->index, to, height, cost, 0});
}

/* Visits the candidates of a row on which the flight ends, after so many moves up and down. An arc
 * that has waited may step aside for one.
 *
 * No later arc gets more cheaply to a column that can be walked to from a landing, away from the
 * take-off; nor to any on its ledge, if the landing is at most one column away. */
static void end_in_row(take_off *start, const flight_layer *layers, int top, int height,
                       int32_t drop, int32_t rows) {
    const pf_flight_query *query = start->query;
    const pf_footing_row row = pf_row_below(start->row, drop);
    const bool lands = query->targets.count == 0;
    const pf_sideways_bits moves = moves_in(row),
                           walks = lands ? walks_in(query, row) : (pf_sideways_bits){0, 0};
    const uint64_t aside =
        query->data->movement.leap > 0 ? UINT64_MAX : pf_footing_bits(row, PF_HELD_BITS);
    const uint64_t irregular = pf_footing_bits(row, PF_IRREGULAR_BITS) |
                               (drop < TOO_DEEP ? start->too_far : UINT64_MAX) |
                               (lands ? 0 : pf_footing_bits(row, PF_HELD_BITS));
    const int32_t later_rows = drop < 0 && !lands ? -drop : rows + 2; /* of any higher jump */
    uint64_t left = start->candidates[drop], turned = 0;
    for (int layer = 0; left && layer <= top + 1; layer++) {
        const flight_layer own = layers[PF_MIN(layer, top)];
        uint64_t ends =
            left & (own.at | (aside & (moved(outwards(start, moves), own.waited) | turned)));
        turned = moved(inwards(start, moves), own.waited);
        start->declined |= ends & irregular;
        if (start->declined) return;
        for (ends &= ~moved(outwards(start, walks), ends); ends; ends &= ends - 1) {
            const uint64_t column = ends & ~(ends - 1);
            const bool is_near = layer == 0 && column & (start->middle >> 1) * 7;
            visit_end(start, height, drop, rows + 2 * layer, column);
            left &= ~ledge_at(is_near ? walks : outwards(start, walks), column);
        }
        if (rows + 2 * layer <= later_rows) start->candidates[drop] = left;
    }
}

PF_INLINE void end_if_near(take_off *start, flight_layers *flight, int32_t drop, int32_t rows) {
    const uint64_t all = reached_by(flight);
    if (!(start->candidates[drop] & (all | all << 1 | all >> 1))) return;
    flight->layers[0] = flight->first;
    end_in_row(start, flight->layers, flight->top, flight->height, drop, rows);
}

/* Takes a flight to its apex. Returns whether any arc gets there. */
PF_INLINE bool rise(take_off *start, flight_layers *flight, pf_sideways_bits ways) {
    const pf_grid_data *data = start->query->data;
    const int height = flight->height;
    pf_footing_row row = start->row;
    if (data->movement.leap > 0 || height == 0)
        flight->first.at |= moved(both(moves_in(row), ways), start->middle);
    for (int risen = 0;; risen++) {
        start->declined |= reached_by(flight) & pf_footing_bits(row, PF_IRREGULAR_BITS);
        if (start->query->targets.count > 0) end_if_near(start, flight, -risen, risen);
        if (risen == height) break;
        const pf_footing_row above = pf_row_below(row, -1);
        if (!move_to_row(start, flight, pf_footing_bits(row, PF_NORTH),
                         both(both(moves_in(row), moves_in(above)), ways),
                         start->drifts[height] - start->drifts[height - risen - 1]))
            return false;
        row = above;
    }
    if (height > 0) return true;
    /* With no jump, a move onto a cell that holds the body is a walk or a climb instead. */
    const bool climbs = data->moves[start->index] >> PF_SOUTH & 1;
    flight->first.at &= ~pf_footing_bits(row, PF_HELD_BITS) | (climbs ? 0 : start->middle);
    if (climbs || data->movement.leap == 0) flight->first.waited = 0;
    return true;
}

/* Follows a flight from its apex. `ways` hold only as far down as the take-off's row. */
PF_INLINE void fall(take_off *start, flight_layers *flight, pf_sideways_bits ways,
                    int32_t last_drop) {
    const int height = flight->height;
    pf_footing_row row = pf_row_below(start->row, -height);
    uint64_t passing = pf_footing_bits(row, PF_SOUTH);
    if (height > 0 && start->query->data->movement.jump > 0) {
        end_if_near(start, flight, -height, height);
        passing = falls_in(row);
    }
    for (int32_t drop = 1 - height; drop <= last_drop; drop++, passing = falls_in(row)) {
        const pf_sideways_bits moves = drop > 0 ? moves_in(row) : both(moves_in(row), ways);
        row = pf_row_below(row, 1);
        if (!move_to_row(start, flight, passing, both(moves, moves_in(row)),
                         start->drifts[height] + start->drifts[height + drop]))
            return;
        end_if_near(start, flight, drop, 2 * height + drop);
    }
}

/* Follows a flight down to the last row where it might find something. */
PF_INLINE void try_height(take_off *start, int height, pf_sideways_bits ways) {
    const pf_movement *movement = &start->query->data->movement;
    int32_t drop = start->last_drop;
    while (drop >= -height && !(start->candidates[drop] &&
                                start->candidates[drop] & within_reach(start, height, drop)))
        drop--;
    if (drop < -height) return;
    if (movement->has_max_fall) drop = PF_MIN(drop, movement->max_fall - height);
    flight_layer layers[MOST_LAYERS];
    flight_layers flight = {height, .first = {start->middle, start->middle}, .layers = layers};
    ways = (pf_sideways_bits){ways.east >> start->shift | ~start->middle,
                              ways.west >> start->shift | ~start->middle};
    if (rise(start, &flight, ways)) fall(start, &flight, ways, drop);
}

int32_t pf_flight_bits_fly(pf_flight_bits *bits, pf_cell from) {
    const pf_flight_query *query = bits->query;
    const pf_movement *movement = &query->data->movement;
    const int place = (int)((uint32_t)from.x % PF_STRIP_WIDTH);
    const pf_cell strip = {from.x - place, from.y};
    if (!pf_cells_equal(strip, bits->strip)) pf_find_take_offs(bits, strip);
    const uint64_t own = UINT64_C(1) << (place + MARGIN), middle = own >> place / 8 * 8;
    const int highest = PF_MIN(pf_highest_apex(query->data), from.y),
              apex = bits->take_offs[highest].needed & own ? highest : 0;
    if (!(bits->take_offs[apex].needed & own)) return from.y;

    uint64_t candidates[PF_KNOWN_ROWS];
    take_off start = {query,
                      bits->drifts,
                      pf_footing_row_at(query->data, from),
                      .index = pf_index_of(&query->data->topology, from),
                      .shift = place / 8 * 8,
                      .middle = middle,
                      .left = middle - 1,
                      .right = ~(2 * middle - 1),
                      .too_far = ~((middle << MARGIN) - (middle >> (MARGIN - 1))),
                      .candidates = candidates + apex};
    if (pf_footing_bits(start.row, PF_IRREGULAR_BITS) & middle) return -1;
    const int32_t most = pf_last_row_for(query) - from.y;
    find_drifts(bits, apex);
    find_candidates(&start, bits, apex,
                    movement->has_max_fall ? PF_MIN(most, movement->max_fall) : most);
    const int32_t lowest_row = from.y + start.last_drop;
    for (int height = 0; height <= apex && !start.declined; height++) {
        while (start.last_drop >= -apex && !start.candidates[start.last_drop]) start.last_drop--;
        if (start.last_drop < -apex) break;
        if (bits->take_offs[height].needed & own)
            try_height(&start, height, bits->take_offs[height].ways);
    }
    return start.declined ? -1 : lowest_row;
}
