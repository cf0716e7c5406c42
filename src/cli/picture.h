/* A scene as a PNG file. The caller frees the text that holds it. */
#ifndef PF_CLI_PICTURE_H
#define PF_CLI_PICTURE_H

#include "cli/view.h"

/* The map, with its coordinates along two sides. */
pf_text pf_draw_scene(const pf_scene *scene, bool with_legend);

/* One symbol alone, for a legend made elsewhere. */
pf_text pf_draw_swatch(pf_symbol symbol);

#endif
