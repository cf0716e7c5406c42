/* A level as one agent sees it now. */
#ifndef PF_LEVEL_VIEW_H
#define PF_LEVEL_VIEW_H

#include "level/edits.h"
#include "level/rulebook.h"

typedef struct {
    pf_rulebook *book;
    const pf_edits *edits;
    const bool *floor_beyond; /* for each cell of each border in turn; NULL if there are none */
    bool *unmarked_edits;     /* the edited rows that are known to hold no marker */
} pf_view;

/* Negative, zero or positive, as `one` comes before, with or after `other` in reading order. */
static inline int pf_reading_order(pf_cell one, pf_cell other) {
    if (one.y != other.y) return one.y < other.y ? -1 : 1;
    return (one.x > other.x) - (one.x < other.x);
}

/* What the agent would find on a cell that held `content`. */
pf_terrain pf_content_terrain(const pf_rulebook *book, pf_content content, pf_cell cell,
                              pf_doors doors);

/* Whether the agent can walk on a cell as the file has it, before any edit. */
bool pf_is_floor_in_map(const pf_rulebook *book, pf_cell cell);

/* As pf_level_standing_cell. */
pf_cell pf_standing_cell(const pf_rulebook *book, const pf_object *object);

/* The agent's moves, fitted to the shape of the map's cells. */
pf_movement pf_view_movement(pf_view view);

/* A grid with the view's terrain and fences, and no links yet. The caller destroys it, even after
 * a failure. */
pf_status pf_view_grid(pf_view view, pf_doors doors, pf_grid **grid, pf_error *error);

#endif
