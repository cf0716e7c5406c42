/* The model's side view: a search over every state of a body in the air, in floating point. */
#ifndef TESTS_CORE_SIDE_MODEL_H
#define TESTS_CORE_SIDE_MODEL_H

#include "core/model.h"

enum { SIDE_MODEL_WIDTH = 36, SIDE_MODEL_HEIGHT = 20 };

bool model_is_held(const model *world, pf_cell cell);

/* Whether the body fits, but neither is held nor is at the end of a link. Never so from above. */
bool model_in_air(const model *world, pf_cell cell);

/* Where a body comes to rest if it does not steer; x is -1 if it does not survive. */
pf_cell model_landing(const model *world, pf_cell cell);

/* The cheapest walk, climb, jump or fall to each cell, by its index. It lasts until this is called
 * for a model that differs. */
const double *side_model_steps(const model *world, pf_cell from);

/* As model_dijkstra. A cell in the air can only begin or end a route. */
void side_model_flood(const model *world, bool towards, double *costs);

#endif
