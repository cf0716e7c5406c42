/* Pixels, and smooth shapes to paint on them. Whatever falls outside is left out. */
#ifndef PF_CLI_PICTURE_CANVAS_H
#define PF_CLI_PICTURE_CANVAS_H

#include "cli/memory.h"
#include "cli/picture/symbols.h"
#include "pathfind_level.h"

#define PF_WHITE 0xFFFFFF

typedef struct {
    int width, height;
    uint8_t *pixels; /* red, green and blue, row by row */
} pf_canvas;

/* One colour, or two in diagonal stripes. */
typedef struct {
    pf_rgb colour, stripes;
} pf_paint;

static inline pf_paint pf_plain(pf_rgb colour) {
    return (pf_paint){colour, colour};
}

/* A regular polygon of up to six sides. */
typedef struct {
    int sides;
    double turn; /* where the first side faces, in whole turns from east */
} pf_polygon;

/* It begins white. */
pf_canvas pf_canvas_create(int width, int height);

/* Frees the canvas, and gives it as a PNG file. */
pf_text pf_canvas_finish(pf_canvas *canvas);

void pf_fill_box(pf_canvas *canvas, int left, int top, int width, int height, pf_paint paint);

/* `radius` is from the centre to a side. */
void pf_fill_polygon(pf_canvas *canvas, pf_polygon polygon, pf_point centre, double radius,
                     pf_paint paint);

/* A line with round ends: a disc if the two points are one. */
void pf_stroke(pf_canvas *canvas, pf_point from, pf_point to, double radius, pf_rgb colour);

#endif
