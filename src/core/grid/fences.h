/* What closes the steps in a grid's `fences` plane. */
#ifndef PF_CORE_GRID_FENCES_H
#define PF_CORE_GRID_FENCES_H

#include "core/grid/data.h"

/* Each has a plane of its own, after that of the steps that they close together. */
typedef enum { PF_FENCE, PF_FORBIDDEN_STEP } pf_fence_kind;
enum { PF_FENCE_PLANES = 3 };

typedef struct {
    pf_fence_kind kind;
    int32_t index;
    unsigned directions; /* as from pf_directions_between */
} pf_fence_place;

pf_status pf_fences_reserve(pf_grid_data *data);

/* Adds the fences that new data has been given to its statistics. */
void pf_count_fences(pf_grid_data *data);
bool pf_has_fence(const pf_grid_data *data, pf_fence_place place);

/* Adds the fence or removes it, but leaves the moves to be derived. The planes must be reserved. */
void pf_toggle_fence(pf_grid_data *data, pf_fence_place place);

/* The same with the moves, in data.c. */
void pf_data_toggle_fence(pf_grid_data *data, pf_fence_place place, pf_grid_edit *edit);

#endif
