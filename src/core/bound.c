#include "core/bound.h"

static void enclose(pf_bound *bound, pf_indices set) {
    bound->least = (pf_axial){INT32_MAX, INT32_MAX};
    bound->most = (pf_axial){INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < set.count; i++) {
        const pf_cell cell = pf_cell_of(bound->lattice, set.items[i]);
        const pf_axial point = pf_axial_of(bound->lattice->stagger, cell);
        bound->least = (pf_axial){PF_MIN(bound->least.a, point.a), PF_MIN(bound->least.b, point.b)};
        bound->most = (pf_axial){PF_MAX(bound->most.a, point.a), PF_MAX(bound->most.b, point.b)};
    }
}

static void price_lines(pf_bound *bound, const pf_board *board) {
    /* A link can beat any straight line. */
    const pf_cost cheapest = board->links.count > 0 ? 0 : (pf_cost)board->census.cheapest;
    const pf_metric metric = board->metric;
    bound->longer = cheapest * metric.straight;
    bound->shorter =
        board->lattice.moves == 8 ? cheapest * (metric.diagonal - metric.straight) : bound->longer;
}

/* Whether each step costs the same both ways, avoided cells aside. */
static bool is_symmetric(pf_board *board) {
    return pf_has_one_cost(board) && board->census.oneways == 0 &&
           pf_links_symmetry(&board->links) == PF_LINKS_ALIKE_BOTH_WAYS;
}

/* Where a step may cost more one way than the other, only a rise in a lane proves a cost. But if
 * only the cells' costs make the difference, a lane less the cell's own cost is a distance to the
 * landmark, and a fall in that proves one too. */
static void allow_for_asymmetry(pf_bound *bound, const pf_board *board, pf_indices set,
                                pf_sense sense) {
    const bool is_reversible = board->census.oneways == 0 && board->links.count == 0;
    if (sense == PF_ENTERING) {
        memset(&bound->high, 0xFF, sizeof bound->high);
    } else if (is_reversible && set.count == 1) {
        bound->discounts = board->cost;
        bound->discount_unit = (int)pf_landmarks_metric(board).straight;
        const int discount = board->cost[set.items[0]] * bound->discount_unit;
        for (int lane = 0; lane < PF_LANES; lane++)
            bound->low.of[lane] = (uint16_t)PF_MAX(bound->low.of[lane] - discount, 0);
    } else {
        memset(&bound->low, 0, sizeof bound->low);
    }
}

static void span_lanes(pf_bound *bound, pf_board *board, pf_indices set, pf_sense sense) {
    bound->lane_unit = PF_UNIT / pf_landmarks_metric(board).straight;
    bound->low = bound->high = bound->rows[set.items[0]];
    for (size_t i = 1; i < set.count; i++) {
        const pf_lanes *row = &bound->rows[set.items[i]];
        for (int lane = 0; lane < PF_LANES; lane++) {
            bound->low.of[lane] = PF_MIN(bound->low.of[lane], row->of[lane]);
            bound->high.of[lane] = PF_MAX(bound->high.of[lane], row->of[lane]);
        }
    }
    if (!is_symmetric(board)) allow_for_asymmetry(bound, board, set, sense);
    if (board->landmarks->stored >= 0) {
        bound->low.of[board->landmarks->next_lane] = 0;
        bound->high.of[board->landmarks->next_lane] = PF_FAR;
    }
}

static bool is_mostly_cheapest(const pf_board *board) {
    const pf_census *census = &board->census;
    return board->links.count == 0 && census->by_cost[census->cheapest] > census->floor / 8 * 7;
}

void pf_bound_set(pf_bound *bound, pf_board *board, pf_indices set, pf_sense sense) {
    bound->lattice = &board->lattice;
    bound->rows = pf_landmarks_rows(board);
    bound->discounts = NULL;
    enclose(bound, set);
    price_lines(bound, board);
    bound->by_lanes_alone =
        bound->rows && board->landmarks->count > PF_LANES / 2 && !is_mostly_cheapest(board);
    if (bound->rows) span_lanes(bound, board, set, sense);
}
