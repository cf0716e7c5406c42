/* Costs are integers, so that every CPU breaks ties alike. */
#ifndef PF_CORE_COST_H
#define PF_CORE_COST_H

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t pf_cost;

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
    /* What a diagonal costs over a straight step goes by the cheaper of its two cells. That is
     * never too much, and makes a route and its reverse differ only by their end cells. */
    bool is_reversible;
} pf_metric;

double pf_cost_value(pf_cost cost);

/* The highest cost whose value is at most `value`, which must not be negative. */
pf_cost pf_cost_at_most(double value);

#endif
