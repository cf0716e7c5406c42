/* An image, and the shapes and text that can be drawn on it. */
#ifndef PF_CLI_CANVAS_H
#define PF_CLI_CANVAS_H

#include "cli/memory.h"
#include "pathfind_level.h"

typedef uint32_t pf_rgb; /* 0xRRGGBB */

#define PF_WHITE 0xFFFFFF

/* The pixels left <= x < right and top <= y < bottom. */
typedef struct {
    int left, top, right, bottom;
} pf_pixel_box;

typedef struct {
    int width, height;
    uint8_t *pixels;   /* red, green and blue, row by row */
    pf_pixel_box clip; /* where drawing shows: all of the image, or some of it */
} pf_canvas;

/* One colour, or two in diagonal stripes. */
typedef struct {
    pf_rgb colour, stripes;
} pf_paint;

static inline pf_paint pf_solid_paint(pf_rgb colour) {
    return (pf_paint){colour, colour};
}

/* A regular polygon of up to six sides. */
typedef struct {
    int sides;
    double turn; /* where the first side faces, in whole turns from east */
} pf_polygon;

/* It begins white. */
pf_canvas pf_canvas_create(int width, int height);

/* Frees the canvas, and returns it as a PNG file. */
pf_text pf_canvas_to_png(pf_canvas *canvas);

void pf_fill_box(pf_canvas *canvas, int left, int top, int width, int height, pf_paint paint);

/* `radius` is from the centre to a side. */
void pf_fill_polygon(pf_canvas *canvas, pf_polygon polygon, pf_point centre, double radius,
                     pf_paint paint);

/* A line with round ends: a disc if the two points are the same. */
void pf_stroke(pf_canvas *canvas, pf_point from, pf_point to, double radius, pf_rgb colour);

/* The font has a to z, the digits and a hyphen; anything else is a space. `height` is that of a
 * digit, in pixels, and `centre` is the middle of the whole label. */
double pf_label_width(const char *text, double height);
void pf_draw_label(pf_canvas *canvas, const char *text, pf_point centre, double height,
                   pf_rgb colour);

#endif
