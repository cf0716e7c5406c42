/* Sight, by trying rays one at a time. It shares no code with the engine. */
#ifndef TESTS_CORE_SIGHT_MODEL_H
#define TESTS_CORE_SIGHT_MODEL_H

#include "core/model.h"

/* Whether the cell is in the viewer's field of view. Both must be on the grid. */
bool model_sees(const model *world, pf_cell viewer, pf_cell cell, double radius);

/* Whether either sees the other, however far off. */
bool model_visible(const model *world, pf_cell one, pf_cell other);

#endif
