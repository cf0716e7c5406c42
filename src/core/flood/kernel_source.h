/* The kernels of kernels.h, written once on the lanes of lanes.h. KERNELS names the result.
 *
 * A block is flooded by fast sweeping (Zhao, 2005): Bellman-Ford relaxation of whole rows, down and
 * up, and then of whole columns, until nothing changes. Invariant: every cost is that of a real
 * path, so once no step can lower one, all are the cheapest. */
#include "core/flood/lanes.h"

/* The rows of a block, or its columns, and what it costs to enter their cells. */
typedef struct {
    lanes straight[PF_BLOCK_SIDE], diagonal[PF_BLOCK_SIDE];
} entry_costs;

KERNEL void clear(void *rows, int count) {
    for (int row = 0; row < count; row++) ((lanes *)rows)[row] = splat(UNREACHED);
}

LANES_INLINE lanes surcharged(lanes cost, lanes kinds, pf_cost avoided, pf_cost threatened) {
    const lanes both[] = {splat((lane)PF_MIN(avoided, UNREACHED)), splat((lane)threatened)};
    for (int kind = 0; kind < PF_SURCHARGE_KINDS; kind++)
        cost = add(cost, subtract(both[kind], lesser_if(both[kind], splat(0), kinds, kind)));
    return lesser(cost, splat(UNREACHED));
}

LANES_INLINE void weigh(const pf_block_view *view, const pf_weights *weights, int orientation,
                        bool has_diagonals, entry_costs *costs) {
    const pf_metric metric = weights->metric, *extra = weights->surcharges;
    UNROLL_ROWS
    for (int row = 0; row < PF_BLOCK_SIDE; row++) {
        const lanes cost = from_bytes(view->planes[orientation].cost + row * PF_BLOCK_SIDE);
        costs->straight[row] = multiply(cost, (lane)metric.straight);
        if (has_diagonals) costs->diagonal[row] = multiply(cost, (lane)metric.diagonal);
    }
    for (int row = 0; PF_RARELY(view->surcharges) && row < PF_BLOCK_SIDE; row++) {
        const lanes kinds =
            from_bytes(view->surcharges + orientation * PF_BLOCK_CELLS + row * PF_BLOCK_SIDE);
        costs->straight[row] =
            surcharged(costs->straight[row], kinds, extra[0].straight, extra[1].straight);
        if (has_diagonals)
            costs->diagonal[row] =
                surcharged(costs->diagonal[row], kinds, extra[0].diagonal, extra[1].diagonal);
    }
}

/* Relaxes a row from the one above or below it, which has the costs `known`. */
LANES_INLINE lanes relax(lanes own, lanes known, int row, int from, const uint8_t *moves,
                         const entry_costs *costs, pf_sense sense, bool has_diagonals) {
    const int entered = sense == PF_BACKWARD ? from : row, down = from > row ? PF_SOUTH : PF_NORTH;
    const lanes allowed = from_bytes(moves + row * PF_BLOCK_SIDE);
    own = lesser_if(own, add(known, costs->straight[entered]), allowed, down);
    if (!has_diagonals) return own;
    const lanes cost = costs->diagonal[entered];
    const lanes east =
        sense == PF_BACKWARD ? from_next(add(known, cost)) : add(from_next(known), cost);
    const lanes west =
        sense == PF_BACKWARD ? from_previous(add(known, cost)) : add(from_previous(known), cost);
    own = lesser_if(own, east, allowed, pf_diagonal_of(PF_EAST, down));
    return lesser_if(own, west, allowed, pf_diagonal_of(PF_WEST, down));
}

/* Sweeps down and up at once, since each waits on its last row. Returns whether any cost fell. */
LANES_INLINE bool sweep(lanes *restrict rows, const uint8_t *moves, const entry_costs *costs,
                        pf_sense sense, bool has_diagonals) {
    lanes above = rows[0], below = rows[PF_BLOCK_PERIOD], fallen = splat(0);
    UNROLL_ROWS
    for (int down = 1; down < PF_BLOCK_SIDE; down++) {
        const int up = PF_BLOCK_PERIOD - down;
        const lanes upper = rows[down];
        rows[down] = above =
            relax(upper, above, down, down - 1, moves, costs, sense, has_diagonals);
        const lanes lower = rows[up];
        rows[up] = below = relax(lower, below, up, up + 1, moves, costs, sense, has_diagonals);
        fallen = greater(fallen, greater(subtract(upper, above), subtract(lower, below)));
    }
    return less_than(splat(0), fallen);
}

LANES_INLINE void take_border(const lanes *rows, const lanes *columns, lanes *border) {
    border[PF_EAST] = columns[PF_BLOCK_PERIOD];
    border[PF_WEST] = columns[0];
    border[PF_SOUTH] = rows[PF_BLOCK_PERIOD];
    border[PF_NORTH] = rows[0];
}

/* A sweep that changes nothing proves its own moves relaxed. The straight moves of the sweep before
 * it are relaxed too, unless a diagonal went where a straight move could not. */
LANES_INLINE void flood_as(const pf_block_view *view, const pf_weights *weights,
                           const lanes *border, lanes *rows, bool has_values, lanes *result,
                           pf_sense sense, bool has_diagonals) {
    lanes columns[PF_BLOCK_SIDE];
    lanes *const lines[] = {rows, columns};
    entry_costs costs[2];
    const int quiet_sweeps = has_diagonals && !view->is_regular ? 2 : 1;
    int orientation = !has_values && least(lesser(border[PF_EAST], border[PF_WEST])) <
                                         least(lesser(border[PF_SOUTH], border[PF_NORTH]));
    if (!has_values) clear(lines[orientation], PF_BLOCK_SIDE);
    for (int done = 0, quiet = 0;; done++, orientation = !orientation) {
        lanes *line = lines[orientation];
        if (done < 2) {
            const lanes *ends = &border[orientation == PF_BY_ROWS ? PF_SOUTH : PF_EAST];
            line[PF_BLOCK_PERIOD] = lesser(line[PF_BLOCK_PERIOD], ends[0]);
            line[0] = lesser(line[0], ends[1]);
            weigh(view, weights, orientation, has_diagonals, &costs[orientation]);
        }
        const bool fell =
            sweep(line, view->planes[orientation].moves, &costs[orientation], sense, has_diagonals);
        quiet = fell || done < 2 ? 0 : quiet + 1;
        if (quiet == quiet_sweeps) break;
        transpose(line, lines[!orientation]);
    }
    if (result) take_border(rows, columns, result);
}

KERNEL void flood(const pf_block_view *view, const pf_weights *weights, const void *border,
                  void *cells, bool has_values, void *result) {
    if (weights->sense == PF_BACKWARD && weights->has_diagonals)
        flood_as(view, weights, border, cells, has_values, result, PF_BACKWARD, true);
    else if (weights->sense == PF_BACKWARD)
        flood_as(view, weights, border, cells, has_values, result, PF_BACKWARD, false);
    else if (weights->has_diagonals)
        flood_as(view, weights, border, cells, has_values, result, PF_FORWARD, true);
    else
        flood_as(view, weights, border, cells, has_values, result, PF_FORWARD, false);
}

KERNEL void border_of(const void *cells, void *border) {
    lanes columns[PF_BLOCK_SIDE];
    transpose(cells, columns);
    take_border(cells, columns, border);
}

KERNEL pf_box extent(const void *cells, pf_cost bound) {
    unsigned columns = 0, rows = 0;
    for (int row = 0; row < PF_BLOCK_SIDE; row++) {
        const unsigned within = less_than(((const lanes *)cells)[row], splat((lane)bound + 1));
        columns |= within;
        rows |= (unsigned)(within != 0) << row;
    }
    if (!rows) return (pf_box){{1, 1}, {0, 0}};
    return (pf_box){{pf_lowest_bit(columns), pf_lowest_bit(rows)},
                    {pf_highest_bit(columns), pf_highest_bit(rows)}};
}

/* ---- Tables ---- */

LANES_INLINE void add_rows(const pf_block *block, const lane *border, uint64_t rows, bool is_short,
                           lanes *result) {
    lanes sides[PF_SIDES];
    for (int side = 0; side < PF_SIDES; side++) sides[side] = splat(UNREACHED);
    for (; rows; rows &= rows - 1) {
        const int row = pf_lowest_bit(rows);
        const lanes cost = splat(border[row]);
#pragma GCC unroll 4
        for (int side = 0; side < PF_SIDES; side++) {
            const int first = row * PF_SIDES + side;
            const lanes inside =
                is_short ? from_shorts((const int16_t *)block->table + first * PF_BLOCK_SIDE)
                         : ((const lanes *)block->table)[first];
            sides[side] = lesser(sides[side], add(cost, inside));
        }
    }
    for (int side = 0; side < PF_SIDES; side++) result[side] = sides[side];
}

KERNEL void look_up(const pf_block *block, const pf_weights *weights, const void *border,
                    uint64_t rows, void *result) {
    if (pf_has_short_tables(weights))
        add_rows(block, border, rows, true, result);
    else
        add_rows(block, border, rows, false, result);
}

/* ---- The heuristic ---- */

LANES_INLINE lanes line_distance(const pf_block_heuristic *heuristic, pf_block_position block,
                                 int side, pf_axial target) {
    static const uint8_t numbers[PF_BLOCK_SIDE] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                   8, 9, 10, 11, 12, 13, 14, 15};
    /* A copy of the target can lie at negative points, which lanes cannot hold. */
    const pf_axial shift = {4 * PF_MAX_SIDE, 4 * PF_MAX_SIDE};
    const pf_axial first =
        pf_moved(pf_point_in(block, pf_lane_offset(side * PF_BLOCK_SIDE)), shift, 1);
    target = pf_moved(target, shift, 1);
    const lanes along = from_bytes(numbers);
    const lanes a = add(splat((lane)first.a), side < PF_SOUTH ? splat(0) : along),
                target_a = splat((lane)target.a);
    const lanes b = add(splat((lane)first.b), side < PF_SOUTH ? along : splat(0)),
                target_b = splat((lane)target.b);
    const lanes wide = subtract(greater(a, target_a), lesser(a, target_a));
    const lanes tall = subtract(greater(b, target_b), lesser(b, target_b));
    lanes shorter = lesser(wide, tall);
    /* On hexagons, a move serves both axes only where they run opposite ways. */
    if (heuristic->is_hexagonal)
        shorter = choose(less_than(a, target_a) ^ less_than(b, target_b), splat(0), shorter);
    return add(multiply(greater(wide, tall), (lane)heuristic->longer),
               multiply(shorter, (lane)heuristic->shorter));
}

/* Potentials are 32 bits wide, so a search with wider lanes has none. */
LANES_INLINE lanes estimate(const pf_block_heuristic *heuristic, pf_block_address block, int side) {
    lanes best = heuristic->longer
                     ? line_distance(heuristic, block.position, side, heuristic->targets[0])
                     : splat(0);
    for (int i = 1; PF_RARELY(i < heuristic->target_count); i++)
        best = lesser(best, line_distance(heuristic, block.position, side, heuristic->targets[i]));
    const size_t first = pf_side_start(block, side);
    for (int i = 0; i < heuristic->count; i++)
        best = greater(best, excess(*(const lanes *)(heuristic->potentials[i] + first),
                                    splat(heuristic->offsets[i])));
    return best;
}

/* ---- Lowering a border ---- */

LANES_INLINE unsigned undominated(const pf_block *block, lane unit, lanes costs, int side) {
    const lanes entering =
        add(costs, multiply(from_bytes(block->border_cost + side * PF_BLOCK_SIDE), unit));
    const lanes allowed = from_bytes(block->border_moves + side * PF_BLOCK_SIDE);
    const lanes by_next = lesser_if(splat(UNREACHED), from_next(entering), allowed, PF_EAST);
    return less_than(costs, lesser_if(by_next, from_previous(entering), allowed, PF_WEST));
}

/* Which sides fall cannot be predicted, so all four are worked out unless that needs a heuristic.
 */
LANES_INLINE void lower_as(const pf_flood_rules *rules, const pf_block *block,
                           const pf_block_address *address, lanes *sides, const lanes *offered,
                           pf_lowered_lanes *lowered, bool has_heuristic) {
    uint64_t all = 0, useful = 0;
    unsigned bounded = 0;
#pragma GCC unroll 4
    for (int side = 0; side < PF_SIDES; side++) {
        const unsigned cheaper = less_than(offered[side], sides[side]);
        if (has_heuristic && !cheaper) continue;
        const lanes keys = has_heuristic
                               ? add(offered[side], estimate(rules->heuristic, *address, side))
                               : offered[side];
        const unsigned taken = cheaper & ~less_than(splat((lane)rules->bound), keys);
        const lanes costs = sides[side] = choose(taken, offered[side], sides[side]);
        lowered->keys[side] = least(choose(taken, keys, splat(UNREACHED)));
        all |= (uint64_t)taken << side * PF_BLOCK_SIDE;
        useful |= (uint64_t)undominated(block, (lane)rules->weights.metric.straight, costs, side)
                  << side * PF_BLOCK_SIDE;
        bounded |= cheaper ^ taken;
    }
    lowered->lanes = all;
    lowered->undominated = all & useful;
    lowered->was_bounded = bounded;
}

KERNEL void lower(const pf_flood_rules *rules, const pf_block *block,
                  const pf_block_address *address, void *border, const void *offered,
                  pf_lowered_lanes *lowered) {
    if (rules->heuristic)
        lower_as(rules, block, address, border, offered, lowered, true);
    else
        lower_as(rules, block, address, border, offered, lowered, false);
}

KERNEL pf_cost least_sum(const uint32_t *potential, pf_block_address block, const void *border) {
    lanes sum = splat(UNREACHED);
#pragma GCC unroll 4
    for (int side = 0; side < PF_SIDES; side++)
        sum = lesser(sum, add(*(const lanes *)(potential + pf_side_start(block, side)),
                              ((const lanes *)border)[side]));
    return least(sum);
}

KERNEL pf_cost most_excess(const uint32_t *potential, pf_block_address block, const void *border) {
    lanes most = splat(0);
#pragma GCC unroll 4
    for (int side = 0; side < PF_SIDES; side++)
        most = greater(most, excess(*(const lanes *)(potential + pf_side_start(block, side)),
                                    ((const lanes *)border)[side]));
    return UNREACHED - least(subtract(splat(UNREACHED), most));
}

const pf_kernels KERNELS = {sizeof(lane), UNREACHED, clear, flood,     border_of,
                            extent,       look_up,   lower, least_sum, most_excess};
