/* Just enough lettering for a legend and a ruler: a to z, the digits and a hyphen.
 * Anything else is a space. `height` is that of a digit, in pixels. */
#ifndef PF_CLI_PICTURE_FONT_H
#define PF_CLI_PICTURE_FONT_H

#include "cli/picture/canvas.h"

double pf_lettering_width(const char *text, double height);

/* `centre` is the middle of the whole text. */
void pf_letter(pf_canvas *canvas, const char *text, pf_point centre, double height, pf_rgb colour);

#endif
