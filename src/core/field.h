/* A field: what it was asked, and the flood that answers it. */
#ifndef PF_CORE_FIELD_H
#define PF_CORE_FIELD_H

#include "core/survey.h"

typedef enum { PF_FIELD_OF_GOALS, PF_FIELD_OF_RANGE, PF_FIELD_OF_FLIGHT } pf_field_kind;

typedef struct {
    pf_cell *items;
    size_t count;
} pf_cell_list;

PF_INLINE pf_cells pf_cells_of(pf_cell_list list) {
    return (pf_cells){list.items, list.count};
}

struct pf_field {
    pf_grid *grid;
    pf_field_kind kind;
    pf_cell_list cells, blocked, avoid;
    int32_t avoid_cost, within;
    pf_cost limit;

    /* The answer, as of `revision` of the grid. */
    bool is_current;
    uint64_t revision;
    pf_survey survey;
    pf_cost depth; /* in a flight, what is added to each cost to keep it from being negative */
    pf_indices closed, avoided, threats; /* the places that its options changed, in order */
    int32_t avoided_cost;
};

/* Floods again. */
pf_status pf_field_refresh(pf_field *field);

/* Floods again if the grid, or the field's cells, have changed. */
PF_INLINE pf_status pf_field_update(pf_field *field) {
    const bool is_current = field->is_current && field->revision == field->grid->revision;
    return is_current ? PF_OK : pf_field_refresh(field);
}

#endif
