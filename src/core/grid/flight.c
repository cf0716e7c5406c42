/* The model of a jump or fall, and dynamic programming over its rows.
 *
 * A jump rises a whole number of rows, up to `jump`, and then falls, under one gravity. A run
 * covers `leap` columns in the time of a full jump. The body has its full height, but to the air it
 * is as thin as its position: a point, which leaves from the edge of its cell. So it may change
 * column once at take-off, and once more each time that a run would have covered another column.
 * Between two rows it needs both clear. If it lets one such chance pass, it is at its cell's edge,
 * and can step onto a ledge on any row that follows. A ceiling only makes a jump a lower one.
 *
 * Invariant: a body with real physics can follow every flight that is found. */
#include "core/grid/flight.h"

#include <math.h>

#include "core/grid/flight_bits.h"
#include "core/grid/obstacles.h"

/* ---- The parabola ---- */

/* Exact, however the platform rounds. */
static int64_t whole_square_root(int64_t square) {
    int64_t root = (int64_t)sqrt((double)square);
    while (root * root > square) root--;
    while ((root + 1) * (root + 1) <= square) root++;
    return root;
}

/* A wide body spans part of each gap without a jump. */
int64_t pf_drift(const pf_grid_data *data, int32_t rows) {
    const int64_t leap = data->movement.leap - (data->movement.size - 1);
    if (leap <= 0) return 0;
    const int jump = PF_MAX(data->movement.jump, 1);
    return whole_square_root((leap * leap * rows << 2 * PF_DRIFT_BITS) / (4 * jump));
}

static int32_t reach_of(const pf_grid_data *data, int height, int32_t drop) {
    return pf_whole_columns(pf_drift(data, height) + pf_drift(data, PF_MAX(height + drop, 0))) + 1;
}

int32_t pf_flight_reach(const pf_grid_data *data, int32_t drop) {
    const int32_t columns = reach_of(data, pf_highest_apex(data), drop);
    return PF_MIN(columns, PF_MAX_DRIFT);
}

/* Whether a jump of this height could get so many columns away, no more than so many rows down. */
static bool may_reach(const pf_grid_data *data, int height, int32_t across, int32_t drop) {
    return height + drop >= 0 && across <= reach_of(data, height, drop);
}

/* ---- One flight ---- */

/* Columns are numbered across a window, with the start in the middle and one spare at each end. */
enum { MIDDLE = PF_MAX_DRIFT + 1, COLUMNS = 2 * MIDDLE + 1, FREE_CELLS = 127 };

#define NO_WAY INT64_MAX

/* Part of the cost of an arc that has yet to pass one of `via`, so that any which has is preferred.
 */
#define NOT_PASSED (INT64_C(1) << 60)

typedef struct {
    int64_t cost;
    uint32_t last_point;
} arc_end;

typedef struct {
    const pf_flight_query *query;
    const pf_grid_data *data;
    int32_t from;
    pf_cell start;
    bool has_obstacles;
    int32_t xs[COLUMNS];
    int32_t free_cells[FREE_CELLS]; /* some that are known to have no obstacle, by their indices */

    int height, highest;
    int32_t y, row; /* `row` is the index of column 0 */
    int32_t columns_run;
    int first, last;         /* no other column has an arc, and the next two are clear */
    arc_end at[COLUMNS];     /* the cheapest arc to each column of the row */
    arc_end waited[COLUMNS]; /* and of those that were there before the last chance to move */
} flight_state;

int pf_compare_indices(const void *one, const void *other) {
    return pf_sign_of(*(const int32_t *)one - *(const int32_t *)other);
}

PF_INLINE bool is_among(pf_indices set, int32_t index) {
    return set.count > 0 && index >= set.items[0] && index <= set.items[set.count - 1] &&
           bsearch(&index, set.items, set.count, sizeof index, pf_compare_indices);
}

/* Arcs cross each cell many times, and an obstacle takes long to look up. */
PF_INLINE bool is_free(flight_state *state, int32_t index) {
    int32_t *known = &state->free_cells[(uint32_t)index % FREE_CELLS];
    if (*known != index &&
        !pf_obstacles_at(state->query->obstacles, pf_point_at(&state->data->topology, index)))
        *known = index;
    return *known == index;
}

/* What obstacles add to the cost of a move; negative if they forbid it. */
static int32_t surcharge_of(flight_state *state, int32_t from, int32_t to) {
    const pf_flight_query *query = state->query;
    for (size_t i = 0; i < query->blocked.count; i++)
        if (pf_body_covers(state->data, pf_cell_of(&state->data->topology, to),
                           query->blocked.items[i]) &&
            !pf_body_covers(state->data, state->start, query->blocked.items[i]))
            return -1;
    if (!query->obstacles || (is_free(state, from) && is_free(state, to))) return 0;
    return pf_surcharge_between(state->data, query->obstacles, from, to);
}

static uint32_t log_point(const flight_state *state, int32_t index, uint32_t previous) {
    pf_arc_log *log = state->query->log;
    if (PF_RESERVE(&state->data->allocator, log->points, log->count + 1) != PF_OK) {
        log->status = PF_NO_MEMORY;
        return 0;
    }
    log->points[log->count++] = (pf_arc_point){index, previous};
    return log->count;
}

/* With no `jump`, a hop needs the row above to be clear, but does not get into it. */
PF_INLINE bool touches_row(const flight_state *state) {
    return state->y >= state->start.y - state->data->movement.jump;
}

/* The arc after one more move. */
PF_INLINE arc_end moved(flight_state *state, arc_end arc, int32_t from, int direction, int32_t to) {
    if (arc.cost == NO_WAY || !(state->data->footing[from] >> direction & 1))
        return (arc_end){NO_WAY, 0};
    const int32_t surcharge = state->has_obstacles ? surcharge_of(state, from, to) : 0;
    if (surcharge < 0) return (arc_end){NO_WAY, 0};
    arc.cost += state->data->flying.cost[to] + surcharge;
    if (arc.cost >= NOT_PASSED && touches_row(state) && is_among(state->query->via, to))
        arc.cost -= NOT_PASSED;
    if (state->query->log) arc.last_point = log_point(state, to, arc.last_point);
    return arc;
}

PF_INLINE arc_end cheaper(arc_end one, arc_end other) {
    return other.cost < one.cost ? other : one;
}

/* The cheaper way into a column from those beside it. */
PF_INLINE arc_end from_beside(flight_state *state, const arc_end *arcs, int column, int32_t row) {
    const int32_t to = row + state->xs[column];
    return cheaper(moved(state, arcs[column - 1], row + state->xs[column - 1], PF_EAST, to),
                   moved(state, arcs[column + 1], row + state->xs[column + 1], PF_WEST, to));
}

static void end_flight(const flight_state *state, int32_t index, arc_end arc) {
    const pf_flight_query *query = state->query;
    if (arc.cost == 0 || arc.cost >= NOT_PASSED) return;
    if ((index != state->from || query->via.count > 0) &&
        (query->targets.count == 0 || is_among(query->targets, index)))
        query->visit(query->context,
                     &(pf_flight){state->from, index, state->height, arc.cost, arc.last_point});
}

/* Ends the flights that may end in the air of this row. A body at its cell's edge can touch a
 * target beside it, just as it could step onto a ledge there. */
static void pass_through_row(flight_state *state) {
    const pf_flight_query *query = state->query;
    const pf_indices targets = query->targets;
    const bool has_targets = targets.count > 0 && targets.items[targets.count - 1] >= state->row &&
                             targets.items[0] < state->row + state->data->topology.width;
    if ((!has_targets && state->data->links.count == 0) || !touches_row(state)) return;
    for (int column = state->first; column <= state->last; column++) {
        const int32_t index = state->row + state->xs[column];
        const uint8_t footing = state->data->footing[index];
        if (footing & PF_LINK_ENTRY) {
            end_flight(state, index, state->at[column]);
        } else if (has_targets && !(footing & PF_HELD) && is_among(targets, index)) {
            const bool steers = state->data->movement.leap > 0;
            end_flight(state, index,
                       steers ? cheaper(state->at[column],
                                        from_beside(state, state->waited, column, state->row))
                              : state->at[column]);
        }
    }
}

static void clear_column(flight_state *state, int column) {
    const pf_topology *topology = &state->data->topology;
    const int32_t x = pf_wrapped(topology, (pf_cell){state->start.x + column - MIDDLE, 0}).x;
    state->xs[column] = (uint32_t)x < (uint32_t)topology->width ? x : -1;
    state->at[column] = state->waited[column] = (arc_end){NO_WAY, 0};
}

/* A chance to change column. The body is partly in `other_row` too, where nothing may block it. */
static void move_sideways(flight_state *state, int32_t other_row) {
    const uint8_t *footing = state->data->footing;
    if (state->first > 1 && state->at[state->first].cost != NO_WAY)
        clear_column(state, --state->first - 1);
    if (state->last < COLUMNS - 2 && state->at[state->last].cost != NO_WAY)
        clear_column(state, ++state->last + 1);
    memcpy(state->waited + state->first, state->at + state->first,
           (size_t)(state->last - state->first + 1) * sizeof *state->at);
    for (int column = state->first; column <= state->last; column++) {
        for (int direction = PF_EAST; direction <= PF_WEST; direction++) {
            const int before = direction == PF_EAST ? column - 1 : column + 1;
            if (footing[other_row + state->xs[before]] >> direction & 1 &&
                (!state->has_obstacles ||
                 surcharge_of(state, state->from, other_row + state->xs[column]) >= 0))
                state->at[column] =
                    cheaper(state->at[column],
                            moved(state, state->waited[before], state->row + state->xs[before],
                                  direction, state->row + state->xs[column]));
        }
    }
}

/* Returns whether any arc is left. */
static bool move_to_row(flight_state *state, int direction, int32_t columns_run) {
    const int32_t before = state->row;
    state->row += state->data->topology.offsets[direction];
    state->y += direction == PF_SOUTH ? 1 : -1;
    bool is_flying = false;
    for (int column = state->first; column <= state->last; column++) {
        const int32_t from = before + state->xs[column], to = state->row + state->xs[column];
        state->at[column] = moved(state, state->at[column], from, direction, to);
        state->waited[column] = moved(state, state->waited[column], from, direction, to);
        is_flying |= state->at[column].cost != NO_WAY;
    }
    for (; is_flying && state->columns_run < columns_run; state->columns_run++)
        move_sideways(state, before);
    if (is_flying) pass_through_row(state);
    return is_flying;
}

static void land(flight_state *state) {
    const uint8_t *footing = state->data->footing + state->row;
    uint64_t held = 0;
    for (int column = state->first; column <= state->last; column++)
        held |= (uint64_t)((footing[state->xs[column]] & PF_HELD) != 0) << column;
    for (uint64_t left = held; left; left &= left - 1) {
        const int column = pf_lowest_bit(left);
        end_flight(
            state, state->row + state->xs[column],
            cheaper(state->at[column], from_beside(state, state->waited, column, state->row)));
    }
    for (; held; held &= held - 1)
        state->at[pf_lowest_bit(held)].cost = state->waited[pf_lowest_bit(held)].cost = NO_WAY;
}

/* With no jump, a move onto a cell that holds the body is a walk or a climb instead. */
static void take_off(flight_state *state, bool is_held) {
    const pf_grid_data *data = state->data;
    for (int column = MIDDLE - 2; column <= MIDDLE + 2; column++) clear_column(state, column);
    state->first = MIDDLE - is_held;
    state->last = MIDDLE + is_held;
    state->y = state->start.y;
    state->row = state->from - state->start.x;
    state->columns_run = 0;
    state->at[MIDDLE] = (arc_end){state->query->via.count > 0 ? NOT_PASSED : 0,
                                  state->query->log ? log_point(state, state->from, 0) : 0};
    if (!is_held) return;
    if (state->height > 0 && data->movement.leap == 0) {
        state->waited[MIDDLE] =
            state->at[MIDDLE]; /* it rises straight, and can only step onto a ledge */
        return;
    }
    move_sideways(state, state->row);
    pass_through_row(state);
    if (state->height > 0) return;
    for (int column = MIDDLE - 1; column <= MIDDLE + 1; column += 2)
        if (data->footing[state->row + state->xs[column]] & PF_HELD)
            state->at[column].cost = NO_WAY;
    if (data->moves[state->from] >> PF_SOUTH & 1) state->at[MIDDLE].cost = NO_WAY;
    if (data->moves[state->from] >> PF_SOUTH & 1 || data->movement.leap == 0)
        state->waited[MIDDLE].cost = NO_WAY;
}

/* Returns the row on which the last arc was stopped. */
static int32_t fly(flight_state *state) {
    const pf_grid_data *data = state->data;
    int32_t last_row = pf_last_row_for(state->query);
    take_off(state, data->footing[state->from] & PF_HELD);
    const int64_t to_apex = pf_drift(data, state->height);
    for (int left = state->height - 1; left >= 0; left--)
        if (!move_to_row(state, PF_NORTH, pf_whole_columns(to_apex - pf_drift(data, left))))
            return state->start.y;
    if (state->height > 0 && data->movement.jump > 0) land(state);
    if (data->movement.has_max_fall)
        last_row = PF_MIN(last_row, state->y + data->movement.max_fall);
    for (int32_t fallen = 1; state->y < last_row; fallen++) {
        if (!move_to_row(state, PF_SOUTH, pf_whole_columns(to_apex + pf_drift(data, fallen))))
            return state->y - 1;
        land(state);
    }
    return state->y;
}

static void begin(flight_state *state, const pf_flight_query *query, int32_t from) {
    state->query = query;
    state->data = query->data;
    state->from = from;
    state->start = pf_cell_of(&query->data->topology, from);
    state->has_obstacles = query->obstacles || query->blocked.count > 0;
    if (query->obstacles) memset(state->free_cells, 0, sizeof state->free_cells);
    state->highest = query->data->footing[from] & PF_HELD ? pf_highest_apex(query->data) : 0;
}

static int32_t fly_from_height(const pf_flight_query *query, int32_t from, int lowest_height) {
    flight_state state;
    begin(&state, query, from);
    int32_t lowest = state.start.y;
    for (state.height = lowest_height; state.height <= state.highest; state.height++) {
        const int32_t row = fly(&state);
        lowest = PF_MAX(lowest, row);
    }
    return lowest;
}

int32_t pf_fly_from(const pf_flight_query *query, int32_t from) {
    return fly_from_height(query, from, 0);
}

/* ---- Flights to targets ---- */

static void note_height(void *lowest, const pf_flight *flight) {
    *(int *)lowest = PF_MIN(*(int *)lowest, flight->height);
}

/* If the bits cannot serve the query itself, they are asked for the lowest jump that could. */
static void fly_towards(const pf_flight_query *query, pf_flight_bits *bits, pf_cell from,
                        int *lowest) {
    const int32_t index = pf_index_of(&query->data->topology, from);
    if (!(query->data->footing[index] & (PF_HELD | PF_LINK_EXIT))) return;
    *lowest = PF_MAX_JUMP + 1;
    const bool declines = pf_flight_bits_fly(bits, from) < 0 || is_among(query->via, index);
    fly_from_height(query, index, declines ? 0 : *lowest);
}

void pf_fly_from_near(const pf_flight_query *query) {
    const pf_grid_data *data = query->data;
    const pf_topology *topology = &data->topology;
    pf_box box = {{INT32_MAX, INT32_MAX}, {-1, -1}};
    const pf_indices wanted = query->via.count > 0 ? query->via : query->targets;
    for (size_t i = 0; i < wanted.count; i++)
        box = pf_box_with(box, pf_cell_of(topology, wanted.items[i]));
    const int32_t first_row =
        data->movement.has_max_fall ? PF_MAX(box.first.y - data->movement.max_fall, 0) : 0;
    const int32_t last_row = PF_MIN(box.last.y + pf_highest_apex(data), topology->height - 1);
    const bool is_plain =
        !query->obstacles && query->blocked.count + query->via.count == 0 && !query->log;
    pf_flight_bits bits;
    int lowest = 0;
    const pf_flight_query probe = {data, .targets = wanted, .visit = note_height,
                                   .context = &lowest};
    pf_flight_bits_begin(&bits, is_plain ? query : &probe);
    for (int32_t y = first_row; wanted.count > 0 && y <= last_row; y++) {
        const pf_boxes near = pf_take_offs_near(data, box, y);
        for (const pf_box *piece = near.items; piece < near.items + near.count; piece++)
            for (pf_cell from = piece->first; from.x <= piece->last.x; from.x++)
                fly_towards(query, &bits, from, &lowest);
    }
}

static bool is_cheaper(const pf_flight *flight, const pf_flight *than) {
    return than->cost == 0 || flight->cost < than->cost;
}

static void keep_cheapest(void *cheapest, const pf_flight *flight) {
    if (is_cheaper(flight, cheapest)) *(pf_flight *)cheapest = *flight;
}

pf_flight pf_cheapest_flight(pf_flight_query query, int32_t from, int32_t to) {
    const pf_topology *topology = &query.data->topology;
    const pf_cell start = pf_cell_of(topology, from),
                  end = pf_nearest_copy(topology, start, pf_cell_of(topology, to));
    pf_flight cheapest = {from, to, 0, 0, 0};
    const int32_t across = abs(end.x - start.x), drop = end.y - start.y;
    if (across > pf_flight_reach(query.data, drop)) return cheapest;
    query.targets = (pf_indices){&to, 1};
    query.visit = keep_cheapest;
    query.context = &cheapest;
    flight_state state;
    begin(&state, &query, from);
    const bool may_be_rising = drop < 0 && !(query.data->footing[to] & PF_HELD);
    for (state.height = 0; state.height <= state.highest; state.height++) {
        const int64_t moves = across + (may_be_rising ? -drop : 2 * state.height + drop);
        if (cheapest.cost > 0 && cheapest.cost <= moves * query.data->stats.cheapest) break;
        if (may_reach(query.data, state.height, across, drop)) fly(&state);
    }
    return cheapest;
}

void pf_list_flight(void *list, const pf_flight *flight) {
    pf_flight_list *flights = list;
    size_t place = flights->count;
    while (place > 0 && flights->items[place - 1].from == flight->from &&
           flights->items[place - 1].to >= flight->to) {
        if (flights->items[--place].to != flight->to) continue;
        keep_cheapest(&flights->items[place], flight);
        return;
    }
    if (PF_RESERVE(flights->allocator, flights->items, flights->count + 1) != PF_OK) {
        flights->status = PF_NO_MEMORY;
        return;
    }
    memmove(flights->items + place + 1, flights->items + place,
            (flights->count++ - place) * sizeof *flight);
    flights->items[place] = *flight;
}
