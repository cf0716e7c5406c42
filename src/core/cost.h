/* Costs are integers, so that every CPU breaks ties alike. */
#ifndef PF_CORE_COST_H
#define PF_CORE_COST_H

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t pf_cost;

/* Of the powers of two that leave room, 2^29 times the root of 2 is nearest to a whole number. */
#define PF_UNIT_BITS 29
#define PF_UNIT (UINT64_C(1) << PF_UNIT_BITS)
#define PF_ROOT_TWO UINT64_C(759250125)

/* No search goes past this, about 8.6 billion, so no sum overflows. */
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
