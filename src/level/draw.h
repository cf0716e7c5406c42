/* A level as symbols on cells. pf_level_draw, the tool's terminal view and its pictures all draw a
 * scene, and differ only in what each symbol looks like. */
#ifndef PF_LEVEL_DRAW_H
#define PF_LEVEL_DRAW_H

#include "base/text.h"
#include "core/grid/stagger.h"
#include "pathfind_level.h"

/* In the order of a legend. The first four are kinds of ground, and the rest go on top of it. */
typedef enum {
    PF_SYMBOL_FLOOR,
    PF_SYMBOL_COSTLY,
    PF_SYMBOL_WALL,
    PF_SYMBOL_CUT_OFF,
    PF_SYMBOL_LADDER,
    PF_SYMBOL_ROPE,
    PF_SYMBOL_PLATFORM,
    PF_SYMBOL_HAZARD,
    PF_SYMBOL_OPENS,
    PF_SYMBOL_FENCE,
    PF_SYMBOL_ROUTE,
    PF_SYMBOL_ONEWAY,
    PF_SYMBOL_DOOR,
    PF_SYMBOL_KEY,
    PF_SYMBOL_PORTAL,
    PF_SYMBOL_REPAIR,
    PF_SYMBOL_BLOCK,
    PF_SYMBOL_EXIT,
    PF_SYMBOL_UNREACHED_EXIT,
    PF_SYMBOL_SPAWN,
    PF_SYMBOL_FINDING,
    PF_SYMBOL_COUNT,
} pf_symbol;

typedef struct {
    pf_cell cell;
    pf_symbol symbol;
    char detail; /* a one-way cell's arrow, or the initial of a marker's name */
} pf_sprite;

typedef struct {
    uint8_t ground;
    uint8_t feature; /* PF_SYMBOL_LADDER to PF_SYMBOL_OPENS, drawn under routes; or 0 */
    uint8_t top;     /* the last symbol put on the cell, or 0 */
    char detail;     /* that symbol's */
} pf_scene_cell;

typedef struct {
    pf_level *level;
    const char *agent; /* NULL for the default agent */
    const pf_grid *grid;
    int32_t width, height;
    pf_stagger stagger;
    pf_scene_cell *cells; /* row by row */
    pf_sprite *sprites;   /* bottom first */
    size_t sprite_count;
    const pf_cells *routes; /* drawn under the sprites */
    size_t route_count;
    pf_markers exits; /* of a level that has been checked, as in its report */
    bool has_fences;
} pf_scene;

/* An empty scene. `grid` is the agent's. Free the scene even if this fails. */
pf_status pf_scene_init(pf_scene *scene, pf_level *level, const char *agent, const pf_grid *grid);
void pf_scene_free(pf_scene *scene);

/* Each of these draws over what came before. Cells off the map are left out. */
void pf_scene_set_routes(pf_scene *scene, const pf_cells *routes, size_t count);
pf_status pf_scene_add(pf_scene *scene, pf_cells cells, pf_symbol symbol, char detail);
pf_status pf_scene_add_markers(pf_scene *scene, pf_marker_kind kind);

/* Sets the ground from the grid, and adds the arrows of one-way cells. In text, a fence is shown on
 * the cell to its left or above it, if nothing else is. */
pf_status pf_scene_add_terrain(pf_scene *scene);

static inline pf_scene_cell *pf_scene_at(const pf_scene *scene, pf_cell cell) {
    return &scene->cells[cell.y * scene->width + cell.x];
}

static inline pf_symbol pf_visible_symbol(pf_scene_cell cell) {
    return (pf_symbol)(cell.top ? cell.top : cell.feature ? cell.feature : cell.ground);
}

/* Whether the cell's row or column is drawn half a cell along. */
static inline bool pf_is_drawn_shifted(pf_stagger stagger, pf_cell cell) {
    return stagger != PF_UNSTAGGERED && pf_shift_of(stagger, pf_as_rows(stagger, cell).y);
}

/* ---- As text ---- */

/* Staggered cells are two characters apart, so that their neighbours can go between them. */
static inline int pf_text_pitch(pf_stagger stagger) {
    return stagger == PF_UNSTAGGERED ? 1 : 2;
}

enum { PF_MAX_CELL_TEXT = 64 };

/* Writes one character's width of text for the cell, and returns its size in bytes. */
typedef size_t pf_cell_writer(void *context, pf_cell cell, pf_scene_cell shown,
                              char text[PF_MAX_CELL_TEXT]);

typedef struct {
    pf_stagger stagger; /* the scene's, or PF_UNSTAGGERED for rows with no gaps */
    pf_cell_writer *write_cell;
    void *context;
} pf_text_style;

/* Adds a row of the scene, with no newline. Where columns are staggered a row takes two lines, and
 * the `lower` one has the shifted cells. */
void pf_scene_write_line(const pf_scene *scene, const pf_text_style *style, int32_t y, bool lower,
                         pf_text *text);

#endif
