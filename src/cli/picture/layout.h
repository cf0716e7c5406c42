/* Where a scene's cells fall in a picture. */
#ifndef PF_CLI_PICTURE_LAYOUT_H
#define PF_CLI_PICTURE_LAYOUT_H

#include "cli/picture/canvas.h"
#include "cli/picture/scene.h"

typedef struct {
    pf_stagger stagger;
    pf_polygon shape;
    double size;    /* of a cell, from one side to the opposite */
    pf_point pitch; /* from one column or row to the next */
    pf_point first; /* the centre of cell 0,0, unshifted */
    pf_point end;   /* the bottom right corner of the map */
} pf_layout;

/* The map begins at `corner`, and is as large as suits a screen. */
pf_layout pf_layout_of(const pf_scene *scene, pf_point corner);

pf_point pf_layout_centre(const pf_layout *layout, pf_cell cell);

#endif
