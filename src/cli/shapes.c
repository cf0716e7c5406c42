/* The geometry that every picture of a scene shares. */
#include "cli/shapes.h"

#include <math.h>
#include <stdlib.h>

#include "core/grid/steps.h"
#include "level/geometry.h"

/* ---- Cells ---- */

/* For staggered columns, swap x and y. */
typedef struct {
    pf_polygon shape;
    double size, row_pitch, cell_height;
} cell_proportions;

static const cell_proportions SQUARES = {{4, 0}, 1, 1, 1};
static const cell_proportions HEXAGONS = {{6, 0}, 1, 0.8660254, 1.1547005};
static const cell_proportions DIAMONDS = {{4, 0.125}, 0.7071068, 0.5, 1};

pf_tiling pf_tiling_of(const pf_scene *scene) {
    const pf_stagger stagger = scene->stagger;
    const bool staggered = stagger != PF_UNSTAGGERED;
    const bool has_six_moves = pf_grid_movement(scene->grid).moves == 6;
    const cell_proportions cells = !staggered ? SQUARES : has_six_moves ? HEXAGONS : DIAMONDS;
    const pf_point count = pf_point_as_rows(stagger, (pf_point){scene->width, scene->height});
    const pf_point end = {count.x + (staggered ? 0.5 : 0),
                          (count.y - 1) * cells.row_pitch + cells.cell_height};
    return (pf_tiling){
        .stagger = stagger,
        .shape = {cells.shape.sides, cells.shape.turn + (pf_staggers_columns(stagger) ? 0.25 : 0)},
        .size = cells.size,
        .room = cells.size * (staggered ? 0.8 : 1),
        .pitch = pf_point_as_rows(stagger, (pf_point){1, cells.row_pitch}),
        .first = pf_point_as_rows(stagger, (pf_point){0.5, cells.cell_height / 2}),
        .end = pf_point_as_rows(stagger, end),
    };
}

/* `cells` counts columns and rows, and need not be whole. */
static pf_point point_at(const pf_tiling *tiling, pf_point cells) {
    return (pf_point){tiling->first.x + cells.x * tiling->pitch.x,
                      tiling->first.y + cells.y * tiling->pitch.y};
}

pf_point pf_tiling_centre(const pf_tiling *tiling, pf_cell cell) {
    const pf_point shift = pf_point_as_rows(
        tiling->stagger, (pf_point){pf_is_drawn_shifted(tiling->stagger, cell) ? 0.5 : 0, 0});
    return point_at(tiling, (pf_point){cell.x + shift.x, cell.y + shift.y});
}

/* ---- Lines ---- */

const pf_pen pf_pens[PF_PENS] = {
    [PF_FENCE_LINE] = {PF_SYMBOL_FENCE, 0.07, 0.5, 0},
    [PF_WALK_LINE] = {PF_SYMBOL_ROUTE, 0.1, 1, 0},
    [PF_JUMP_LINE] = {PF_SYMBOL_ROUTE, 0.07, 0.7, 0},
    [PF_PORTAL_LINE] = {PF_SYMBOL_PORTAL, 0, 1, 5},
};

typedef struct {
    const pf_scene *scene;
    pf_tiling tiling;
    pf_segment_visitor *visit;
    void *context;
    size_t route;
} line_tracer;

static void add_segment(const line_tracer *self, pf_line_kind kind, pf_point from, pf_point to) {
    self->visit(self->context, (pf_segment){kind, self->route, from, to});
}

static bool are_neighbours(const pf_grid *grid, pf_cell one, pf_cell other) {
    pf_cell neighbours[8];
    const int count = pf_neighbours(grid, one, neighbours);
    for (int i = 0; i < count; i++)
        if (pf_cells_equal(neighbours[i], other)) return true;
    return false;
}

/* The middle of the side between two neighbours. On a seam, it is at the edge that `from` is on. */
static pf_point side_between(const line_tracer *self, pf_cell from, pf_cell to) {
    const pf_cell beyond = pf_grid_nearest_copy(self->scene->grid, from, to);
    return pf_interpolate(pf_tiling_centre(&self->tiling, from),
                          pf_tiling_centre(&self->tiling, beyond), 0.5);
}

/* A step across a seam is drawn in two halves. */
static void trace_step(const line_tracer *self, pf_cell one, pf_cell other) {
    const pf_point from = pf_tiling_centre(&self->tiling, one);
    const pf_point to = pf_tiling_centre(&self->tiling, other);
    if (!are_neighbours(self->scene->grid, one, other)) {
        add_segment(self, PF_PORTAL_LINE, from, to);
    } else if (pf_cells_equal(pf_grid_nearest_copy(self->scene->grid, one, other), other)) {
        add_segment(self, PF_WALK_LINE, from, to);
    } else {
        add_segment(self, PF_WALK_LINE, from, side_between(self, one, other));
        add_segment(self, PF_WALK_LINE, side_between(self, other, one), to);
    }
}

/* How many steps from the first cell are one jump or fall; 1 if the first is neither. It ends at a
 * portal or a seam, and takes in a step on to a ledge beside the one that it left. */
static size_t jump_length(const pf_grid *grid, pf_cells cells) {
    size_t length = 0;
    do {
        const pf_cell from = cells.items[length], to = cells.items[length + 1];
        if (abs(to.x - from.x) + abs(to.y - from.y) != 1) break;
    } while (++length + 1 < cells.count && !pf_can_stand(grid, cells.items[length]));
    return PF_MAX(length, 1);
}

/* A point of the uniform cubic B-spline on the cells' centres, from 0 to the last index. Mirroring
 * a cell beyond each end makes it pass through both. */
static pf_point spline_point(const pf_tiling *tiling, pf_cells cells, double along) {
    const int last = (int)cells.count - 1, piece = PF_MIN((int)along, last - 1);
    const double t = along - piece, u = 1 - t;
    const double weights[] = {u * u * u, 4 - 3 * t * t * (1 + u), 4 - 3 * u * u * (1 + t),
                              t * t * t};
    pf_point sum = {0, 0};
    for (int i = piece - 1; i <= piece + 2; i++) {
        const int end = PF_MIN(PF_MAX(i, 0), last);
        const pf_point point = pf_interpolate(pf_tiling_centre(tiling, cells.items[2 * end - i]),
                                              pf_tiling_centre(tiling, cells.items[end]), 2);
        sum.x += point.x * weights[i - piece + 1] / 6;
        sum.y += point.y * weights[i - piece + 1] / 6;
    }
    return sum;
}

/* In cells: a point of the parabola between the ends that peaks in the jump's highest row. */
static pf_point parabola_point(pf_cells cells, double fraction) {
    const pf_cell from = cells.items[0], to = cells.items[cells.count - 1];
    int32_t top = from.y;
    for (size_t i = 0; i < cells.count; i++) top = PF_MIN(top, cells.items[i].y);
    const double peak = top - 0.3;
    const double up = sqrt(from.y - peak), since_peak = fraction * (up + sqrt(to.y - peak)) - up;
    return (pf_point){from.x + (to.x - from.x) * fraction, peak + since_peak * since_peak};
}

/* Not for a fall, nor if it would go through a wall or miss something that the jump fetches. */
static bool parabola_fits(const pf_scene *scene, pf_cells cells, size_t pieces) {
    bool is_fall = cells.items[cells.count - 1].y > cells.items[0].y;
    for (size_t i = 1; i + 1 < cells.count; i++) {
        if (pf_scene_at(scene, cells.items[i])->top > PF_SYMBOL_ROUTE) return false;
        is_fall &= cells.items[i].y >= cells.items[0].y;
    }
    if (is_fall) return false;
    for (size_t i = 1; i < pieces; i++) {
        const pf_point point = parabola_point(cells, (double)i / (double)pieces);
        if (!pf_walkable(scene->grid, (pf_cell){(int32_t)round(point.x), (int32_t)round(point.y)}))
            return false;
    }
    return true;
}

static void trace_jump(const line_tracer *self, pf_cells cells) {
    enum { PIECES_PER_STEP = 6 };
    const pf_tiling *tiling = &self->tiling;
    const size_t pieces = PIECES_PER_STEP * (cells.count - 1);
    const bool is_parabola = parabola_fits(self->scene, cells, pieces);
    pf_point from = pf_tiling_centre(tiling, cells.items[0]);
    for (size_t i = 1; i <= pieces; i++) {
        const pf_point to =
            is_parabola ? point_at(tiling, parabola_point(cells, (double)i / (double)pieces))
                        : spline_point(tiling, cells, (double)i / PIECES_PER_STEP);
        add_segment(self, PF_JUMP_LINE, from, to);
        from = to;
    }
}

static void trace_route(const line_tracer *self, pf_cells route) {
    const pf_grid *grid = self->scene->grid;
    const bool may_jump = pf_grid_movement(grid).view == PF_SIDE_VIEW;
    for (size_t step = 0, length = 0; step + 1 < route.count; step += length) {
        const pf_cell *cells = route.items + step;
        length = may_jump ? jump_length(grid, (pf_cells){cells, route.count - step}) : 1;
        if (length > 1)
            trace_jump(self, (pf_cells){cells, length + 1});
        else
            trace_step(self, cells[0], cells[1]);
    }
}

/* Each is drawn from both its cells, so that one on a seam shows at both edges of the map. */
static void trace_fences(const line_tracer *self, pf_cell cell) {
    const double half_side = self->tiling.shape.sides == 6 ? 0.2886751 : 0.5;
    const pf_point centre = pf_tiling_centre(&self->tiling, cell);
    pf_cell beyond[PF_MOST_SIDES];
    for (int i = pf_fenced_neighbours(self->scene->grid, cell, beyond); i-- > 0;) {
        const pf_point middle = side_between(self, cell, beyond[i]);
        const pf_point along = {2 * half_side * (middle.y - centre.y),
                                2 * half_side * (centre.x - middle.x)};
        add_segment(self, PF_FENCE_LINE, (pf_point){middle.x - along.x, middle.y - along.y},
                    (pf_point){middle.x + along.x, middle.y + along.y});
    }
}

void pf_trace_lines(const pf_scene *scene, pf_segment_visitor *visit, void *context) {
    line_tracer self = {scene, pf_tiling_of(scene), visit, context, 0};
    for (pf_cell cell = {0, 0}; scene->has_fences && cell.y < scene->height; cell.y++)
        for (cell.x = 0; cell.x < scene->width; cell.x++) trace_fences(&self, cell);
    for (; self.route < scene->route_count; self.route++)
        trace_route(&self, scene->routes[self.route]);
}

/* ---- Icons ---- */

enum { OWN = 0, SWATCH_EDGE = 0x9AA0A8 };

/* In pixels. */
enum { MIN_ICON = 11, MIN_REPAIR = 5, MIN_ERROR = 16, MIN_OUTLINED = 9, MIN_LETTERED = 16 };

/* clang-format off */
#define LINE(x1, y1, x2, y2, size, paint) {.radius = (size), (paint), .from = {x1, y1}, {x2, y2}}
#define DISC(size, paint) {.radius = (size), .colour = (paint)}
#define SQUARE(size, paint, outline) {PF_SQUARE_PART, (size), (paint), .edge = (outline)}
#define LETTER {PF_LETTER_PART, 0.21, PF_INK, .least_size = MIN_LETTERED}
#define TO_REPAIR SQUARE(0.5, OWN, 0), {PF_SQUARE_PART, 0.5, OWN, PF_INK, .least_size = MIN_OUTLINED}

static const pf_icon GROUND_ICON = {0, 1, .parts = {SQUARE(0.5, OWN, SWATCH_EDGE)}};

static const pf_icon ICONS[PF_SYMBOL_COUNT] = {
    [PF_SYMBOL_LADDER] = {0, 1, .parts = {
        LINE(-0.3, -0.46, -0.3, 0.46, 0.05, OWN), LINE(-0.3, -0.25, 0.3, -0.25, 0.05, OWN),
        LINE(0.3, -0.46, 0.3, 0.46, 0.05, OWN), LINE(-0.3, 0.25, 0.3, 0.25, 0.05, OWN)}},
    [PF_SYMBOL_ROPE] = {0, 1, .parts = {LINE(-0.47, -0.25, 0.47, -0.25, 0.04, OWN)}},
    [PF_SYMBOL_PLATFORM] = {0, 1, .parts = {LINE(-0.42, -0.4, 0.42, -0.4, 0.1, OWN)}},
    [PF_SYMBOL_HAZARD] = {0, 1, .parts = {
        LINE(-0.44, 0.42, -0.22, -0.2, 0.06, OWN), LINE(-0.22, -0.2, 0, 0.42, 0.06, OWN),
        LINE(0, 0.42, 0.22, -0.2, 0.06, OWN), LINE(0.22, -0.2, 0.44, 0.42, 0.06, OWN)}},
    [PF_SYMBOL_OPENS] = {0, 1, .parts = {
        SQUARE(0.38, OWN, 0), LINE(-0.2, 0.2, 0.2, -0.2, 0.05, PF_WHITE)}},
    [PF_SYMBOL_FENCE] = {0, 1, .parts = {LINE(0, -0.42, 0, 0.42, 0.07, OWN)}},
    [PF_SYMBOL_ROUTE] = {0, 1, .parts = {LINE(-0.38, 0, 0.38, 0, 0.1, OWN)}},
    [PF_SYMBOL_ONEWAY] = {0, 1, .parts = {
        LINE(0.14, 0, -0.14, -0.28, 0.06, OWN), LINE(0.14, 0, -0.14, 0.28, 0.06, OWN)}},
    [PF_SYMBOL_DOOR] = {MIN_ICON, 1, .parts = {SQUARE(0.5, OWN, PF_INK), LETTER}},
    [PF_SYMBOL_KEY] = {MIN_ICON, 1, .parts = {{PF_DIAMOND_PART, 0.35, .edge = PF_INK}, LETTER}},
    [PF_SYMBOL_PORTAL] = {MIN_ICON, 1, .parts = {DISC(0.46, OWN), DISC(0.3, PF_WHITE), LETTER}},
    [PF_SYMBOL_REPAIR] = {MIN_REPAIR, 1, .parts = {TO_REPAIR,
        {PF_STROKE_PART, 0.07, PF_INK, 0, {-0.26, 0}, {0.26, 0}, MIN_OUTLINED},
        {PF_STROKE_PART, 0.07, PF_INK, 0, {0, -0.26}, {0, 0.26}, MIN_OUTLINED}}},
    [PF_SYMBOL_BLOCK] = {MIN_REPAIR, 1, .parts = {TO_REPAIR,
        {PF_SQUARE_PART, 0.25, PF_INK, .least_size = MIN_OUTLINED}}},
    [PF_SYMBOL_EXIT] = {MIN_ICON, 1, .parts = {
        SQUARE(0.46, OWN, PF_WHITE), SQUARE(0.16, PF_WHITE, 0)}},
    [PF_SYMBOL_UNREACHED_EXIT] = {MIN_ERROR, 1, .parts = {SQUARE(0.46, OWN, PF_WHITE),
        LINE(-0.2, -0.2, 0.2, 0.2, 0.07, PF_WHITE), LINE(-0.2, 0.2, 0.2, -0.2, 0.07, PF_WHITE)}},
    [PF_SYMBOL_SPAWN] = {MIN_ICON, 1, .parts = {DISC(0.48, PF_WHITE), DISC(0.4, OWN)}},
    /* It surrounds any other icon on its cell. */
    [PF_SYMBOL_FINDING] = {1.4 * MIN_ERROR, 1.6, .parts = {
        DISC(0.5, PF_WHITE), DISC(0.45, OWN), DISC(0.33, PF_WHITE),
        LINE(0, -0.16, 0, 0.02, 0.05, PF_INK), LINE(0, 0.17, 0, 0.17, 0.05, PF_INK)}},
};
/* clang-format on */

pf_icon pf_icon_of(pf_symbol symbol, char detail) {
    pf_icon icon = ICONS[symbol].scale > 0 ? ICONS[symbol] : GROUND_ICON;
    const double turn = detail == 'v' ? 90 : detail == '<' ? 180 : detail == '^' ? 270 : 0;
    for (size_t i = 0; symbol == PF_SYMBOL_ONEWAY && i < PF_MOST_ICON_PARTS; i++) {
        icon.parts[i].from = pf_rotated(icon.parts[i].from, turn);
        icon.parts[i].to = pf_rotated(icon.parts[i].to, turn);
    }
    if (detail > ' ' && detail <= '~') icon.letter[0] = pf_lower(detail);
    return icon;
}

void pf_list_symbols(const pf_scene *scene, bool used[PF_SYMBOL_COUNT]) {
    for (int32_t i = 0; i < scene->width * scene->height; i++) {
        used[scene->cells[i].ground] = true;
        used[scene->cells[i].feature] |= scene->cells[i].feature != 0;
    }
    for (size_t i = 0; i < scene->route_count; i++)
        used[PF_SYMBOL_ROUTE] |= scene->routes[i].count > 0;
    used[PF_SYMBOL_FENCE] |= scene->has_fences;
    for (size_t i = 0; i < scene->sprite_count; i++) used[scene->sprites[i].symbol] = true;
}
