/* The kernels of kernels.h, written once on the lanes of lanes.h. KERNELS names the result.
 *
 * A block is flooded by fast sweeping (Zhao, 2005): Bellman-Ford relaxation of whole rows, down and
 * up, and then of whole columns, until nothing changes. Invariant: every cost is that of a real
 * path, so once no step can lower one, all are the cheapest. */
#include "core/flood/expansion_source.h"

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
    PF_UNROLL(1)
    for (int down = 1; down < PF_BLOCK_SIDE; down++) {
        const int up = PF_BLOCK_PERIOD - down;
        const lanes upper = rows[down];
        rows[down] = above =
            relax(upper, above, down, down - 1, moves, costs, sense, has_diagonals);
        const lanes lower = rows[up];
        rows[up] = below = relax(lower, below, up, up + 1, moves, costs, sense, has_diagonals);
        fallen = with_differences(with_differences(fallen, upper, above), lower, below);
    }
    return less_than(splat(0), fallen);
}

LANES_INLINE void take_border(const lanes *rows, const lanes *columns, lanes *border) {
    border[PF_EAST] = columns[PF_BLOCK_PERIOD];
    border[PF_WEST] = columns[0];
    border[PF_SOUTH] = rows[PF_BLOCK_PERIOD];
    border[PF_NORTH] = rows[0];
}

LANES_INLINE lanes side_of(const pf_block_border *border, int side) {
    return *(const lanes *)border->sides[side];
}

/* The first sweep crosses the side that the costs come from, or runs along the one that they are
 * wanted on. */
LANES_INLINE int first_orientation(const pf_block_flood *job) {
    if (job->cost) return job->offset / PF_BLOCK_SIDE % PF_BLOCK_PERIOD == 0;
    return !job->has_values &&
           least(lesser(side_of(&job->border, PF_EAST), side_of(&job->border, PF_WEST))) <
               least(lesser(side_of(&job->border, PF_SOUTH), side_of(&job->border, PF_NORTH)));
}

/* A sweep that changes nothing proves its own moves relaxed. The straight moves of the sweep before
 * it are relaxed too, unless a diagonal went where a straight move could not. */
LANES_INLINE void flood_as(const pf_block_view *view, const pf_weights *weights,
                           const pf_block_flood *job, pf_sense sense, bool has_diagonals) {
    lanes columns[PF_BLOCK_SIDE], *rows = job->cells;
    lanes *const lines[] = {rows, columns};
    entry_costs costs[2];
    const lanes too_high = splat(job->cost ? (lane)job->cost : UNREACHED);
    const int quiet_sweeps = has_diagonals && !view->is_regular ? 2 : 1;
    int orientation = first_orientation(job);
    if (!job->has_values) clear(lines[orientation], PF_BLOCK_SIDE);
    for (int done = 0, quiet = 0;; done++, orientation = !orientation) {
        lanes *line = lines[orientation];
        if (done < 2) {
            for (int end = 0, at = PF_BLOCK_PERIOD; end < 2; end++, at = 0) {
                const lanes given =
                    side_of(&job->border, (orientation == PF_BY_ROWS ? PF_SOUTH : PF_EAST) + end);
                line[at] = choose(less_than(given, lesser(line[at], too_high)), given, line[at]);
            }
            weigh(view, weights, orientation, has_diagonals, &costs[orientation]);
        }
        const bool fell =
            sweep(line, view->planes[orientation].moves, &costs[orientation], sense, has_diagonals);
        quiet = fell || done < 2 ? 0 : quiet + 1;
        if (quiet == quiet_sweeps) break;
        const bool may_stop = job->cost && done > 0;
        if (may_stop && orientation == PF_BY_ROWS && ((lane *)rows)[job->offset] == job->cost)
            return;
        transpose(line, lines[!orientation]);
        if (may_stop && ((lane *)rows)[job->offset] == job->cost) return;
    }
    if (job->result) take_border(rows, columns, job->result);
}

KERNEL void flood(const pf_block_view *view, const pf_weights *weights, const pf_block_flood *job) {
    if (weights->sense == PF_BACKWARD && weights->has_diagonals)
        flood_as(view, weights, job, PF_BACKWARD, true);
    else if (weights->sense == PF_BACKWARD)
        flood_as(view, weights, job, PF_BACKWARD, false);
    else if (weights->has_diagonals)
        flood_as(view, weights, job, PF_FORWARD, true);
    else
        flood_as(view, weights, job, PF_FORWARD, false);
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

KERNEL void take_lesser(void *cells, const void *others, pf_block_bits *bits) {
    for (int row = 0; row < PF_BLOCK_SIDE; row++) {
        const lanes other = ((const lanes *)others)[row];
        bits->rows[row] &= (uint16_t)less_than(other, ((lanes *)cells)[row]);
        ((lanes *)cells)[row] = lesser(other, ((lanes *)cells)[row]);
    }
}

KERNEL pf_cost least_sum(const pf_block_border *one, const void *other) {
    lanes sum = splat(UNREACHED);
    EACH_SIDE sum = lesser(sum, add(side_of(one, side), ((const lanes *)other)[side]));
    return least(sum);
}

KERNEL pf_cost most_excess(const pf_block_border *one, const void *other) {
    lanes most = splat(0);
    EACH_SIDE most = greater(most, excess(side_of(one, side), ((const lanes *)other)[side]));
    return UNREACHED - least(subtract(splat(UNREACHED), most));
}

const pf_kernels KERNELS = {sizeof(lane), UNREACHED,   clear,  flood,     border_of,
                            extent,       take_lesser, expand, least_sum, most_excess};
