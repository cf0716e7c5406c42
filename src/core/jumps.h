/* The graph that jump point search walks. On a plain board some cheapest route bends only where it
 * passes a corner, and goes from each corner to the next by a beeline. A corner's jumps are found
 * when a search first needs them, and kept until the next edit. */
#ifndef PF_CORE_JUMPS_H
#define PF_CORE_JUMPS_H

#include "core/stops.h"

/* The corner that stands for a search's start. It has one heading, and jumps every way. */
enum { PF_START_CORNER = 0 };

typedef struct {
    uint32_t arrival;   /* a corner's number times PF_HEADINGS, plus the heading it is reached by */
    uint16_t counts[2]; /* as in a pf_beeline */
} pf_jump;

/* Ends a list of jumps. No jump leads to the start. */
enum { PF_NO_ARRIVAL = 0 };

typedef struct {
    int32_t index;
    int16_t x, y;
    uint32_t jumps[PF_HEADINGS]; /* where each heading's list begins; 0 until it is found */

    /* What the search numbered `visit` knows. */
    pf_cost cost, estimate;
    uint32_t visit;
    uint8_t reached, walked; /* the headings that have been, at this cost */
    bool may_see_goal;
} pf_corner;

typedef struct pf_jumps {
    pf_stops stops;
    pf_corner *corners;
    uint32_t corner_count;
    uint32_t *slots; /* corner numbers, by a hash of their index; 0 is empty */
    uint32_t slot_count;
    pf_jump *lists;
    uint32_t list_size;
    uint32_t visit;
    bool is_stale;
} pf_jumps;

/* Readies the graph for a search from `start`. */
pf_status pf_jumps_begin(pf_board *board, int32_t start, int64_t *work);

/* Finds the jumps that follow an arrival. This may move the corners and the lists. */
pf_status pf_jumps_find(pf_board *board, uint32_t arrival, int64_t *work);

/* Finds every corner's jumps, as far as the graph's share of memory allows. */
pf_status pf_jumps_prepare(pf_board *board);

void pf_jumps_update(pf_board *board, pf_box box);
void pf_jumps_drop(pf_board *board);
size_t pf_jumps_bytes(const pf_jumps *jumps);

#endif
