/* A grid written as plainly as possible, and a naive Dijkstra over it. The engine is checked
 * against this, so it shares no code with the engine. */
#ifndef TESTS_CORE_MODEL_H
#define TESTS_CORE_MODEL_H

#include "pathfind.h"

enum { MODEL_SIDE = 80, MODEL_CELLS = MODEL_SIDE * MODEL_SIDE, MODEL_LIST = 32 };

typedef struct {
    pf_cell from, to;
    int cost;
} model_pair;

typedef struct {
    pf_cell from, to;
    bool is_step_alone; /* it is a forbidden step, and has no ends for a diagonal to touch */
} model_fence;

typedef struct {
    int width, height;
    pf_movement movement;
    pf_terrain terrain[MODEL_CELLS];
    int extra_cost[MODEL_CELLS];
    bool stops[MODEL_CELLS];  /* no step leaves the body's place here */
    bool closed[MODEL_CELLS]; /* from the side: the body would cover a blocked cell */
    model_pair links[MODEL_LIST];
    model_fence fences[MODEL_LIST];
    int link_count, fence_count;
} model;

static inline bool same_cell(pf_cell one, pf_cell other) {
    return one.x == other.x && one.y == other.y;
}

static inline int model_index(const model *world, pf_cell cell) {
    return cell.y * world->width + cell.x;
}

static inline pf_cell model_cell(const model *world, int index) {
    return (pf_cell){index % world->width, index / world->width};
}

bool model_contains(const model *world, pf_cell cell);
bool model_fits(const model *world, pf_cell cell);

/* The cell one move away, which may be off the grid. */
pf_cell model_neighbour(const model *world, pf_cell cell, int direction);

/* Whether walls, fences and one-way cells let the body make a move, gravity aside. */
bool model_allows_move(const model *world, pf_cell from, int direction);
bool model_is_fenced(const model *world, pf_cell one, pf_cell other);

/* Replaces any link between the two; a cost of 0 only removes it. */
void model_link(model *world, pf_cell from, pf_cell to, int cost);

/* Its place among the fences, or -1. */
int model_find_fence(const model *world, model_fence fence);

/* Adds a fence to the engine's grid, or removes it. */
pf_status model_build_fence(pf_grid *grid, model_fence fence, bool stands);

/* The cheapest single step or link; INFINITY if there is none. */
double model_step_cost(const model *world, pf_cell from, pf_cell to);

/* `costs` holds the sources' own costs, and INFINITY elsewhere. Adds the costs from, or to, them.
 */
void model_dijkstra(const model *world, bool towards, double *costs);

/* For each cell, the first of those that steps join to it, in either direction. */
void model_components(const model *world, int *components);

/* The fewest moves from `cell` to every cell, walls aside; INT_MAX where that is over `most`. */
void model_moves_from(const model *world, pf_cell cell, int most, int *moves);

/* The model as a query with these options sees it. */
model model_under(const model *world, const pf_options *options, pf_cells starts, pf_cells goals);

/* Makes a move end wherever the body covers one of `stops`, except on `starts`. */
void model_add_stops(model *world, pf_cells stops, pf_cells starts);

/* Builds the same grid in the engine. */
pf_status model_build(const model *world, const pf_allocator *allocator, pf_grid **grid);

#endif
