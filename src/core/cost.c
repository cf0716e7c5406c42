#include "core/cost.h"

#define ROOT_TWO 1.4142135623730951

/* Only diagonals leave a remainder, so it tells how much was paid for them: PF_ROOT_TWO is its own
 * inverse modulo PF_UNIT. That gives a + b * sqrt(2) as exactly as a double can. */
double pf_cost_value(pf_cost cost) {
    const pf_cost diagonals = cost % PF_UNIT * PF_ROOT_TWO % PF_UNIT;
    if (diagonals * PF_ROOT_TWO > cost) return (double)cost / (double)PF_UNIT;
    const pf_cost straights = (cost - diagonals * PF_ROOT_TWO) / PF_UNIT;
    return (double)(int64_t)straights + (double)(int64_t)diagonals * ROOT_TWO;
}

pf_cost pf_cost_at_most(double value) {
    /* PF_ROOT_TWO is rounded up, and a route's own cost must pass as its max_cost. */
    const double scaled = value * ((double)PF_UNIT * (1 + 1e-14));
    return scaled < (double)PF_COST_LIMIT ? (pf_cost)scaled : PF_COST_LIMIT;
}
