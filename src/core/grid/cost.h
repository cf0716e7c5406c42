/* Costs are fixed-point integers, so that every CPU breaks ties alike. */
#ifndef PF_CORE_GRID_COST_H
#define PF_CORE_GRID_COST_H

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t pf_cost;

#define PF_SQRT_2 1.4142135623730951

/* A convergent of the square root of 2, so sums rank as they do in exact arithmetic. */
#define PF_UNIT UINT64_C(15994428)
#define PF_ROOT_TWO UINT64_C(22619537)

/* Above the cost of any route that the limits on cells, links and avoided cells allow, and low
 * enough that no sum overflows. */
#define PF_COST_LIMIT (UINT64_C(1) << 62)
#define PF_UNREACHED UINT64_MAX

/* What a straight and a diagonal step onto a cell of cost 1 are worth. */
typedef struct {
    pf_cost straight, diagonal;
} pf_metric;

/* Directions are numbered with the four straight ones first. */
static inline pf_cost pf_move_unit(pf_metric metric, int direction) {
    return direction < 4 ? metric.straight : metric.diagonal;
}

/* Only diagonals leave a remainder, so it tells how much was paid for them: PF_ROOT_TWO is its own
 * inverse modulo PF_UNIT. That gives a + b * sqrt(2) as exactly as a double can. */
static inline double pf_cost_value(pf_cost cost) {
    const pf_cost steps = cost / PF_UNIT;
    if (steps * PF_UNIT == cost) return (double)(int64_t)steps;
    const pf_cost diagonals = cost % PF_UNIT * PF_ROOT_TWO % PF_UNIT;
    if (diagonals * PF_ROOT_TWO > cost) return (double)cost / (double)PF_UNIT;
    const pf_cost straights = (cost - diagonals * PF_ROOT_TWO) / PF_UNIT;
    return (double)(int64_t)straights + (double)(int64_t)diagonals * PF_SQRT_2;
}

/* The highest cost whose value is at most `value`, which must not be negative. */
static inline pf_cost pf_cost_at_most(double value) {
    /* PF_ROOT_TWO is rounded up, and a route's own cost must pass as its max_cost. */
    const double scaled = value * ((double)PF_UNIT * (1 + 1e-14));
    return scaled < (double)PF_COST_LIMIT ? (pf_cost)scaled : PF_COST_LIMIT;
}

/* The nearest number of units to a goal's cost, which may be negative. */
static inline int64_t pf_cost_nearest(double value) {
    const int64_t whole = (int64_t)value - (value < 0);
    const int64_t halves = (int64_t)((value - (double)whole) * (double)(2 * PF_UNIT));
    return whole * (int64_t)PF_UNIT + (halves + 1) / 2;
}

#endif
