/* The graph that jump point search walks. On a plain board some cheapest route bends only where it
 * passes a corner, and goes from each corner to the next by a beeline. A corner's jumps are found
 * when a search first needs them, and kept until the next edit. */
#ifndef PF_CORE_JUMPS_H
#define PF_CORE_JUMPS_H

#include "core/lanes.h"
#include "core/stops.h"

enum { PF_END_OF_JUMPS = PF_HEADINGS };

/* A beeline to a corner. */
typedef struct {
    int16_t x, y;
    uint32_t heading : 3;     /* of its last run; PF_END_OF_JUMPS ends a list */
    uint32_t is_dead_end : 1; /* it is known that no jump follows */
    uint32_t corner : 28;     /* its number, or 0 until the jump is first taken */
} pf_jump;

/* One cache line holds all that a search wants of a corner. */
typedef struct {
    pf_lanes lanes;              /* a copy of its row of the landmarks */
    uint32_t lists[PF_HEADINGS]; /* where the jumps after each heading begin; 0 until found */
    int32_t index;

    /* What the search numbered `visit` knows. */
    uint16_t visit;
    uint8_t queued, walked; /* the headings whose jumps have been, at this cost */
    pf_cost cost;
} pf_corner;

typedef struct pf_jumps {
    pf_stops stops;
    void *corner_block;
    pf_corner *corners; /* in that block, aligned */
    uint32_t corner_count, corner_room;
    uint64_t lanes_edition; /* of the landmarks that the corners have copies from */
    uint32_t *slots;        /* corner numbers, by a hash of their index; 0 is empty */
    uint32_t slot_count;
    pf_jump *lists; /* the first is the present search's start's */
    uint32_t list_size;
    uint16_t visit;
    bool is_stale;
} pf_jumps;

PF_INLINE pf_jump pf_jump_to(pf_cell cell, int heading) {
    return (pf_jump){.x = (int16_t)cell.x, .y = (int16_t)cell.y, .heading = (unsigned)heading & 3};
}

/* Readies the graph for a search from `start`. */
pf_status pf_jumps_begin(pf_board *board, pf_cell start, int64_t *work);

/* Forgets what the present search knows of each corner. */
void pf_jumps_revisit(pf_jumps *graph);

/* Ends a search. A graph that has outgrown its share of memory is given up, to be found again. */
void pf_jumps_trim(pf_board *board);

/* Gives the jump at this place in the lists its corner. This may move the corners. */
pf_status pf_jumps_number(pf_board *board, uint32_t place);

/* Finds the jumps that follow a numbered one. This may move the lists. */
pf_status pf_jumps_find(pf_board *board, pf_jump jump, int64_t *work);

/* Finds every corner's jumps, as far as the graph's share of memory allows. */
pf_status pf_jumps_prepare(pf_board *board);

/* Call these round a change to the moves in `box`. */
void pf_jumps_before_change(pf_board *board, pf_box box, pf_old_stops *old);
void pf_jumps_after_change(pf_board *board, const pf_old_stops *old);

void pf_jumps_drop(pf_board *board);
size_t pf_jumps_bytes(const pf_jumps *jumps);

#endif
