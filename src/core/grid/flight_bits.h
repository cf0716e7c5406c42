/* The flights from one take-off, a row of columns at a time. It finds what flight.c does, many
 * times sooner, but declines where they meet a change of cost, a link or a seam, or go very far. */
#ifndef PF_CORE_GRID_FLIGHT_BITS_H
#define PF_CORE_GRID_FLIGHT_BITS_H

#include "core/grid/flight.h"

enum {
    PF_STRIP_WIDTH = 32, /* the take-offs of a row are sorted out so many at a time */
    PF_KNOWN_ROWS = 256,
};

/* The columns from which a move may be made. */
typedef struct {
    uint64_t east, west;
} pf_sideways_bits;

/* It must not outlive an edit. */
typedef struct {
    const pf_flight_query *query;
    int drift_count;
    int32_t drifts[PF_KNOWN_ROWS];

    /* The take-offs of the strip that begins at this cell, for each height of jump. */
    pf_cell strip;
    struct {
        uint64_t needed;
        pf_sideways_bits ways; /* out of the take-off's column, that are not dominated */
    } take_offs[PF_MAX_JUMP + 1];
} pf_flight_bits;

/* The query must have no obstacles, `via` or log. */
void pf_flight_bits_begin(pf_flight_bits *bits, const pf_flight_query *query);

/* A bit for each cell of a strip that may have flights to visit. `first.x` is a multiple of
 * PF_STRIP_WIDTH. */
uint32_t pf_find_take_offs(pf_flight_bits *bits, pf_cell first);

/* As pf_fly_from, though the row that it returns may be lower. That is negative if it declines,
 * which may be after some visits. */
int32_t pf_flight_bits_fly(pf_flight_bits *bits, pf_cell from);

#endif
