/* The graph of jump point search (Harabor and Grastien, 2011), with block-based jumping (2014).
 *
 * On plain floor, some cheapest route bends only at jump points, where it passes the corner of a
 * wall or the end of a fence, and goes from each to the next by a direct path. A jump point's
 * successors are found when a search first needs them, and kept until the next edit.
 *
 * A run or a sweep that crosses a seam ends there, in a jump to the first cell past the edge. After
 * a sweep, that jump's heading points back at the seam, and from such a point every way is tried.
 */
#ifndef PF_CORE_SEARCH_JUMP_GRAPH_H
#define PF_CORE_SEARCH_JUMP_GRAPH_H

#include "core/search/cell_landmarks.h"

/* A heading is one of the four straight directions. */
enum { PF_HEADINGS = 4, PF_END_OF_JUMPS = PF_HEADINGS };

/* For one heading and 64 cells: which are jump points, and which have a wall next. */
typedef struct {
    uint64_t points, ends;
} pf_jump_word;

/* The bits lie in the order that a run meets them, so its end is found 64 cells at a time. Zeroed,
 * they are not built. */
typedef struct {
    pf_jump_word *words;
    uint8_t *flags; /* the same bits, a byte for each index, to tell what an edit has changed */
    struct {
        int32_t first, per_x, per_y;
    } layouts[PF_HEADINGS];
} pf_jump_bits;

/* A direct path to a jump point. */
typedef struct {
    int16_t x, y;
    uint32_t heading : 3;     /* of its last run; PF_END_OF_JUMPS ends a list */
    uint32_t is_dead_end : 1; /* it is known to have no successor */
    uint32_t point : 28;      /* its number, or 0 until the jump is first taken */
} pf_jump;

/* One cache line holds all that a search needs of a jump point. */
typedef struct {
    pf_landmark_row landmarks;   /* a copy of its row */
    uint32_t lists[PF_HEADINGS]; /* where the successors for each heading begin; 0 until found */
    int32_t index;

    /* What the search numbered `visit` knows. */
    uint16_t visit;
    uint8_t headings; /* that it has arrived by, at this cost */
    pf_cost cost;
} pf_jump_point;

/* Zeroed, it is empty. */
typedef struct {
    /* These three are set by pf_jump_graph_open. */
    const pf_grid_data *data;
    const pf_jump_bits *bits;
    const pf_landmark_row *rows;

    void *point_memory;
    pf_jump_point *points; /* in that memory, aligned */
    uint32_t point_count, point_room;
    uint64_t landmarks_version; /* that the points have copies from */
    uint32_t *slots;            /* a hash table of point numbers, by index; 0 is empty */
    uint32_t slot_count;
    pf_jump *lists; /* the first is that of the present search's start */
    uint32_t list_size;
    uint16_t visit;
    bool is_current; /* clear it after any change to the moves */
} pf_jump_graph;

PF_INLINE pf_jump pf_jump_to(pf_cell cell, int heading) {
    return (pf_jump){.x = (int16_t)cell.x, .y = (int16_t)cell.y, .heading = (unsigned)heading & 3};
}

/* After a change to the moves in `box`. */
void pf_jump_bits_update(pf_jump_bits *bits, const pf_grid_data *data, pf_box box);
void pf_jump_bits_free(pf_jump_bits *bits, const pf_allocator *allocator);
size_t pf_jump_bits_bytes(const pf_jump_bits *bits);

/* Brings the graph up to date, and builds the bits if need be. The rest need this first. */
pf_status pf_jump_graph_open(pf_jump_graph *graph, const pf_grid_data *data, pf_jump_bits *bits,
                             const pf_cell_landmarks *landmarks);

/* Begins a search, and lists the successors of its start. */
void pf_jump_graph_start(pf_jump_graph *graph, pf_cell start, int64_t *work);

/* Gives the jump at this position in the lists its point's number. This may move the points. */
pf_status pf_jump_graph_number(pf_jump_graph *graph, uint32_t position);

/* Finds the successors of a numbered jump. This may move the lists. */
pf_status pf_jump_graph_find(pf_jump_graph *graph, pf_jump jump, int64_t *work);

/* Finds every point's successors, as far as the graph's share of memory allows. */
pf_status pf_jump_graph_prepare(pf_jump_graph *graph);

/* Frees a graph that has outgrown its share of memory. */
void pf_jump_graph_trim(pf_jump_graph *graph);

void pf_jump_graph_free(pf_jump_graph *graph, const pf_allocator *allocator);
size_t pf_jump_graph_bytes(const pf_jump_graph *graph);

#endif
