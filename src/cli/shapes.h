/* A scene as shapes: where its cells lie, its lines, and the icon of each symbol. `show --png` and
 * the report's page both draw these. */
#ifndef PF_CLI_SHAPES_H
#define PF_CLI_SHAPES_H

#include "cli/canvas.h"
#include "level/draw.h"

enum { PF_INK = 0x1B1F27 };

/* ---- Cells ---- */

/* Cells are one unit apart along a row, or a staggered column, and the map's top left is 0,0. */
typedef struct {
    pf_stagger stagger;
    pf_polygon shape;
    double size;    /* of a cell, from one side to the opposite one */
    double room;    /* the size of an icon that fits a cell */
    pf_point pitch; /* from one column or row to the next */
    pf_point first; /* the centre of cell 0,0, unshifted */
    pf_point end;   /* the map's bottom right */
} pf_tiling;

pf_tiling pf_tiling_of(const pf_scene *scene);
pf_point pf_tiling_centre(const pf_tiling *tiling, pf_cell cell);

static inline pf_point pf_interpolate(pf_point from, pf_point to, double fraction) {
    return (pf_point){from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
}

/* ---- Lines ---- */

typedef enum { PF_FENCE_LINE, PF_WALK_LINE, PF_JUMP_LINE, PF_PORTAL_LINE, PF_PENS } pf_line_kind;

typedef struct {
    pf_symbol symbol;    /* which gives the colour */
    double radius;       /* as a fraction of a cell's size */
    double least_radius; /* in pixels */
    int dash;            /* in pixels; 0 for a solid line */
} pf_pen;

extern const pf_pen pf_pens[PF_PENS];

typedef struct {
    pf_line_kind kind;
    size_t route; /* an index into the scene's routes; 0 for a fence */
    pf_point from, to;
} pf_segment;

typedef void pf_segment_visitor(void *context, pf_segment segment);

/* Visits the fences, and then each route in order, in the tiling's units. */
void pf_trace_lines(const pf_scene *scene, pf_segment_visitor *visit, void *context);

/* ---- Icons ---- */

/* Lengths are fractions of the icon's size, from its centre. */
typedef struct {
    enum { PF_STROKE_PART, PF_SQUARE_PART, PF_DIAMOND_PART, PF_LETTER_PART } kind;
    double radius;     /* to a side; half a letter's height */
    pf_rgb colour;     /* 0 for the symbol's */
    pf_rgb edge;       /* of a square or a diamond, one pixel wide; 0 for none */
    pf_point from, to; /* of a stroke, which is a disc if they are the same */
    double least_size; /* in pixels: a smaller icon leaves this part out */
} pf_icon_part;

enum { PF_MOST_ICON_PARTS = 5 };

typedef struct {
    /* What a reader looks for stays easy to find, however small the cells. */
    double least_size;                      /* in pixels */
    double scale;                           /* 1 fills the tiling's `room` */
    pf_icon_part parts[PF_MOST_ICON_PARTS]; /* bottom first; an unused one has no radius */
    char letter[2];
} pf_icon;

/* `detail` is as in a pf_sprite, or 0 for a legend. */
pf_icon pf_icon_of(pf_symbol symbol, char detail);

/* Which symbols a legend needs. */
void pf_list_symbols(const pf_scene *scene, bool used[PF_SYMBOL_COUNT]);

#endif
