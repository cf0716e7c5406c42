/* The marks of a scene, as shapes. */
#ifndef PF_CLI_PICTURE_ICONS_H
#define PF_CLI_PICTURE_ICONS_H

#include "cli/picture/canvas.h"
#include "cli/picture/scene.h"

pf_paint pf_ground_paint(pf_symbol ground);

/* Any symbol, `size` pixels across. `detail` is as in a pf_mark. */
void pf_draw_icon(pf_canvas *canvas, pf_symbol symbol, char detail, pf_point centre, double size);

#endif
