/* The flights from one take-off, a row of columns at a time. It finds what flight.c does, many
 * times sooner, but declines where the air has several costs, a link or a seam, or flights go very
 * far. */
#ifndef PF_CORE_GRID_FLIGHT_BITS_H
#define PF_CORE_GRID_FLIGHT_BITS_H

#include "core/grid/jumps.h"

enum {
    PF_STRIP_WIDTH = 16, /* take-offs in one strip of columns share the bits of its rows */
    PF_KNOWN_ROWS = 256,
    PF_KNOWN_DRIFTS = 128,
    PF_MOST_LANDINGS = 512,
};

/* A bit for each of the 64 columns round a strip. */
typedef struct {
    uint64_t east, west, up, down, held;
    uint64_t odd; /* a flight that enters one of these is declined */
} pf_row_bits;

/* It must not outlive an edit. */
typedef struct {
    const pf_grid_data *data;
    pf_jump_set set;
    int drift_count;
    int32_t drifts[PF_KNOWN_DRIFTS];
    uint32_t row_keys[PF_KNOWN_ROWS];
    pf_row_bits rows[PF_KNOWN_ROWS];
} pf_flight_bits;

void pf_flight_bits_begin(pf_flight_bits *bits, const pf_grid_data *data, pf_jump_set set);

/* Writes the forward list of a cell that holds the body: at most PF_MOST_LANDINGS edges, and its
 * end. Returns false if it declines. */
bool pf_flight_bits_list(pf_flight_bits *bits, pf_cell from, pf_jump_edge *edges);

#endif
