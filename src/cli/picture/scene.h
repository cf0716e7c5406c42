/* A level as the things to draw, whatever they are drawn on. */
#ifndef PF_CLI_PICTURE_SCENE_H
#define PF_CLI_PICTURE_SCENE_H

#include "check/batch.h"
#include "cli/memory.h"
#include "cli/picture/symbols.h"

typedef struct {
    pf_cell cell;
    pf_symbol symbol;
    char detail; /* a one-way cell's arrow, or the initial of a key's, door's or portal's name */
} pf_mark;

typedef struct {
    const pf_grid *grid;
    int32_t width, height;
    pf_cell origin;
    uint8_t *ground; /* a pf_symbol for each cell, row by row */
    pf_mark *marks;  /* the lowest first */
    size_t mark_count;
    const pf_cells *walks;
    size_t walk_count;
    bool shows[PF_SYMBOL_COUNT];
} pf_scene;

/* The survey must outlast the scene. If it has no starts, nothing counts as cut off, and its
 * `ground` is not read. `report` and `agent` may be NULL. */
pf_scene pf_scene_create(const pf_survey *survey, const pf_report *report, const char *agent);
void pf_scene_free(pf_scene *scene);

static inline size_t pf_scene_index(const pf_scene *scene, pf_cell cell) {
    return (size_t)cell.y * (size_t)scene->width + (size_t)cell.x;
}

/* How the lines of a staggered or hexagonal map interlock. */
bool pf_rows_interlock(pf_stagger stagger);
bool pf_columns_interlock(pf_stagger stagger);
bool pf_is_shifted(pf_stagger stagger, pf_cell cell);

#endif
