/* Levels written as short strings, in which / ends a row, and described as strings again. */
#ifndef TESTS_LEVEL_SKETCH_H
#define TESTS_LEVEL_SKETCH_H

#include "helpers/test.h"
#include "level/level.h"

/* The caller releases it. */
pf_config *config_of(const char *text);

/* A ? is no tile. */
pf_status try_sketch(const pf_allocator *allocator, const char *rows, pf_config *config,
                     pf_level **level, pf_error *error);
pf_level *sketch(const char *rows, const char *config_text);

/* The config's agent of that name. */
pf_grid *agent_named(pf_level *level, const char *name);

/* -1 if there is no route. */
double distance(pf_grid *grid, int x1, int y1, int x2, int y2);

/* `want` has a digit for each cell's cost, or # for a solid one. */
void assert_costs(const pf_grid *grid, const char *want);

/* Each marker as name@x,y with +x,y for its other cells and >level for its destination. */
void describe_markers(pf_level *level, const char *agent, pf_marker_kind kind, pf_text *text);
void assert_markers(pf_level *level, pf_marker_kind kind, const char *want);

#endif
