/* A level with the validator's results drawn on it, and that scene as text for a terminal. */
#ifndef PF_CLI_VIEW_H
#define PF_CLI_VIEW_H

#include "cli/canvas.h"
#include "cli/json.h"
#include "cli/run.h"
#include "level/draw.h"

typedef struct {
    const char *meaning;
    const char *character, *ansi; /* on a terminal */
    pf_rgb colour;                /* in a picture */
} pf_symbol_style;

extern const pf_symbol_style pf_symbol_styles[PF_SYMBOL_COUNT];

/* The level of one report, loaded in full. */
typedef struct {
    pf_level_detail *detail;
    pf_scene scene;
} pf_checked_level;

/* Prints an error and returns false if the level can no longer be loaded. */
bool pf_checked_level_load(pf_checked_level *level, const pf_check_run *run, size_t index);
void pf_checked_level_free(pf_checked_level *level);

/* A level that has not been checked, with one route on it. Its arguments must outlive it. */
pf_scene pf_scene_of_route(pf_level *level, const char *agent, const pf_grid *grid,
                           const pf_cells *route);

/* With its coordinates along two sides, and a legend. */
void pf_print_scene(const pf_cli_options *options, const pf_scene *scene);

/* Gives the object "rows", with one character for each cell, and their "legend". */
void pf_json_add_scene(json_t *object, const pf_scene *scene);

/* In picture.c: the same as a PNG file, in a text that the caller frees. */
pf_text pf_draw_scene(const pf_scene *scene);

#endif
