#include "cli/picture/layout.h"

#include <math.h>

enum { WANTED_PIXELS = 960, LARGEST_PITCH = 32 };

/* A lattice whose rows are shifted, if any, with cells one unit apart along them. */
typedef struct {
    pf_polygon shape;
    double size, row_pitch, cell_height;
} lattice;

static const lattice SQUARES = {{4, 0}, 1, 1, 1};
static const lattice HEXAGONS = {{6, 0}, 1, 0.8660254, 1.1547005};
static const lattice DIAMONDS = {{4, 0.125}, 0.7071068, 0.5, 1};

static pf_point turned(pf_point point, bool by_columns) {
    return by_columns ? (pf_point){point.y, point.x} : point;
}

pf_layout pf_layout_of(const pf_scene *scene, pf_point corner) {
    const pf_movement movement = pf_grid_movement(scene->grid);
    const bool staggered = movement.stagger != PF_UNSTAGGERED;
    const bool by_columns = pf_columns_interlock(movement.stagger);
    const lattice cells = !staggered ? SQUARES : movement.moves == 6 ? HEXAGONS : DIAMONDS;

    const pf_point count = turned((pf_point){scene->width, scene->height}, by_columns);
    const pf_point span = {count.x + (staggered ? 0.5 : 0),
                           (count.y - 1) * cells.row_pitch + cells.cell_height};
    const double fitting = floor(WANTED_PIXELS / fmax(span.x, span.y));
    const double scale = fmax(fmin(fitting, LARGEST_PITCH / cells.size), staggered ? 2 : 1);

    const pf_point half = turned((pf_point){scale / 2, scale * cells.cell_height / 2}, by_columns);
    const pf_point whole = turned((pf_point){scale * span.x, scale * span.y}, by_columns);
    return (pf_layout){
        .stagger = movement.stagger,
        .shape = {cells.shape.sides, cells.shape.turn + (by_columns ? 0.25 : 0)},
        .size = scale * cells.size,
        .pitch = turned((pf_point){scale, scale * cells.row_pitch}, by_columns),
        .first = {corner.x + half.x, corner.y + half.y},
        .end = {corner.x + whole.x, corner.y + whole.y},
    };
}

pf_point pf_layout_centre(const pf_layout *layout, pf_cell cell) {
    const pf_point shift = turned((pf_point){pf_is_shifted(layout->stagger, cell) ? 0.5 : 0, 0},
                                  pf_columns_interlock(layout->stagger));
    return (pf_point){layout->first.x + (cell.x + shift.x) * layout->pitch.x,
                      layout->first.y + (cell.y + shift.y) * layout->pitch.y};
}
