/* Pictures of a scene: where its cells go, the icon of each symbol, the rulers and the legend. */
#include "cli/view.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/grid/steps.h"
#include "level/geometry.h"

enum {
    INK = 0x1B1F27,
    LEGEND_TEXT = 0x2A2F3A,
    RULER_TEXT = 0x6B7280,
    GRID_LINES = 0xDDD8CB,
    CUT_OFF_STRIPES = 0xE69F00,
    SWATCH_EDGE = 0x9AA0A8,
};

/* In pixels. */
enum {
    PREFERRED_MAP_SIZE = 960,
    MAX_CELL = 32,
    MIN_OUTLINED_CELL = 10,
    MIN_SHAPED_CELL = 5, /* a smaller hexagon or diamond is drawn as a rectangle */
    MIN_ICON = 11,
    MIN_REPAIR_ICON = 5,
    MIN_ERROR_ICON = 16,
    MIN_OUTLINED_ICON = 9,
    MIN_LETTERED_ICON = 16,
    DASH = 5,
    MARGIN = 16,
    RULER_TOP = 26,
    RULER_LEFT = 48,
    RULER_GAP = 8,
    RULER_HEIGHT = 9,
    RULER_SPACING = 22,
    SWATCH = 20,
    LEGEND_HEIGHT = 12,
    LEGEND_ROW = 30,
    MIN_LEGEND_WIDTH = 420,
};

/* ---- Layout ---- */

typedef struct {
    pf_stagger stagger;
    pf_polygon shape;
    double size;     /* of a cell, from one side to the opposite one */
    pf_point pitch;  /* from one column or row to the next */
    pf_point first;  /* the centre of cell 0,0, unshifted */
    pf_point corner; /* the top left of the map */
    pf_point end;    /* the bottom right */
} picture_layout;

typedef struct {
    const pf_scene *scene;
    picture_layout layout;
    pf_canvas canvas;
} map_picture;

/* The proportions of cells that are one unit apart along a row. For staggered columns, swap x and
 * y. */
typedef struct {
    pf_polygon shape;
    double size, row_pitch, cell_height;
} cell_tiling;

static const cell_tiling SQUARES = {{4, 0}, 1, 1, 1};
static const cell_tiling HEXAGONS = {{6, 0}, 1, 0.8660254, 1.1547005};
static const cell_tiling DIAMONDS = {{4, 0.125}, 0.7071068, 0.5, 1};

/* The map begins at `corner`, and is as large as suits a screen. */
static picture_layout layout_of(const pf_scene *scene, pf_point corner) {
    const pf_movement movement = pf_grid_movement(scene->grid);
    const pf_stagger stagger = scene->stagger;
    const bool staggered = stagger != PF_UNSTAGGERED;
    const cell_tiling cells = !staggered ? SQUARES : movement.moves == 6 ? HEXAGONS : DIAMONDS;

    const pf_point count = pf_point_as_rows(stagger, (pf_point){scene->width, scene->height});
    const pf_point span = {count.x + (staggered ? 0.5 : 0),
                           (count.y - 1) * cells.row_pitch + cells.cell_height};
    const double fitting = floor(PREFERRED_MAP_SIZE / fmax(span.x, span.y));
    const double scale = fmax(fmin(fitting, MAX_CELL / cells.size), staggered ? 2 : 1);

    const pf_point half =
        pf_point_as_rows(stagger, (pf_point){scale / 2, scale * cells.cell_height / 2});
    const pf_point whole = pf_point_as_rows(stagger, (pf_point){scale * span.x, scale * span.y});
    return (picture_layout){
        .stagger = stagger,
        .shape = {cells.shape.sides, cells.shape.turn + (pf_staggers_columns(stagger) ? 0.25 : 0)},
        .size = scale * cells.size,
        .pitch = pf_point_as_rows(stagger, (pf_point){scale, scale * cells.row_pitch}),
        .first = {corner.x + half.x, corner.y + half.y},
        .corner = corner,
        .end = {corner.x + whole.x, corner.y + whole.y},
    };
}

static pf_point cell_centre(const picture_layout *layout, pf_cell cell) {
    const pf_point shift = pf_point_as_rows(
        layout->stagger, (pf_point){pf_is_drawn_shifted(layout->stagger, cell) ? 0.5 : 0, 0});
    return (pf_point){layout->first.x + (cell.x + shift.x) * layout->pitch.x,
                      layout->first.y + (cell.y + shift.y) * layout->pitch.y};
}

/* ---- Icons ---- */

static const pf_polygon SQUARE = {4, 0}, DIAMOND = {4, 0.125};

/* Within an icon, lengths are fractions of its size. */
typedef struct {
    pf_canvas *canvas;
    pf_point centre;
    double size;
} icon_frame;

static pf_paint ground_paint(pf_symbol ground) {
    const pf_rgb colour = pf_symbol_styles[ground].colour;
    return (pf_paint){colour, ground == PF_SYMBOL_CUT_OFF ? CUT_OFF_STRIPES : colour};
}

static pf_point icon_point(const icon_frame *icon, double x, double y) {
    return (pf_point){icon->centre.x + x * icon->size, icon->centre.y + y * icon->size};
}

static void draw_disc(const icon_frame *icon, double radius, pf_rgb colour) {
    pf_stroke(icon->canvas, icon->centre, icon->centre, radius * icon->size, colour);
}

static void draw_outlined(const icon_frame *icon, pf_polygon shape, double radius, pf_paint paint,
                          pf_rgb edge) {
    const double pixels = radius * icon->size;
    pf_fill_polygon(icon->canvas, shape, icon->centre, pixels, pf_solid_paint(edge));
    pf_fill_polygon(icon->canvas, shape, icon->centre, pixels - 1, paint);
}

/* Two bars at right angles, one of which ends at x, y. */
static void draw_cross(const icon_frame *icon, double x, double y, pf_rgb colour) {
    pf_stroke(icon->canvas, icon_point(icon, x, y), icon_point(icon, -x, -y), 0.07 * icon->size,
              colour);
    pf_stroke(icon->canvas, icon_point(icon, -y, x), icon_point(icon, y, -x), 0.07 * icon->size,
              colour);
}

static void draw_arrow(const icon_frame *icon, char arrow, pf_rgb colour) {
    const double x = 0.14 * ((arrow == '>') - (arrow == '<'));
    const double y = 0.14 * ((arrow == 'v') - (arrow == '^'));
    for (int side = -2; side <= 2; side += 4)
        pf_stroke(icon->canvas, icon_point(icon, x, y),
                  icon_point(icon, side * y - x, side * x - y), 0.06 * icon->size, colour);
}

static void draw_initial(const icon_frame *icon, char letter) {
    if (icon->size < MIN_LETTERED_ICON) return;
    const char text[] = {pf_lower(letter), '\0'};
    pf_draw_label(icon->canvas, text, icon_point(icon, 0, -0.04), 0.42 * icon->size, INK);
}

static void draw_repair(const icon_frame *icon, bool adds_block, pf_rgb colour) {
    const bool has_room = icon->size >= MIN_OUTLINED_ICON;
    draw_outlined(icon, SQUARE, 0.5, pf_solid_paint(colour), has_room ? INK : colour);
    if (has_room && adds_block) draw_outlined(icon, SQUARE, 0.25, pf_solid_paint(INK), INK);
    if (has_room && !adds_block) draw_cross(icon, 0.26, 0, INK);
}

static void draw_line(const icon_frame *icon, pf_point from, pf_point to, double radius,
                      pf_rgb colour) {
    pf_stroke(icon->canvas, icon_point(icon, from.x, from.y), icon_point(icon, to.x, to.y),
              radius * icon->size, colour);
}

static void draw_ladder(const icon_frame *icon, pf_rgb colour) {
    for (int side = -1; side <= 1; side += 2) {
        const double x = 0.3 * side, y = 0.25 * side;
        draw_line(icon, (pf_point){x, -0.46}, (pf_point){x, 0.46}, 0.05, colour);
        draw_line(icon, (pf_point){-0.3, y}, (pf_point){0.3, y}, 0.05, colour);
    }
}

static void draw_spikes(const icon_frame *icon, pf_rgb colour) {
    for (int i = 0; i < 4; i++)
        draw_line(icon, (pf_point){0.22 * i - 0.44, i % 2 ? -0.2 : 0.42},
                  (pf_point){0.22 * i - 0.22, i % 2 ? 0.42 : -0.2}, 0.06, colour);
}

static void draw_alert(const icon_frame *icon, pf_rgb colour) {
    draw_disc(icon, 0.5, PF_WHITE);
    draw_disc(icon, 0.45, colour);
    draw_disc(icon, 0.33, PF_WHITE);
    pf_stroke(icon->canvas, icon_point(icon, 0, -0.16), icon_point(icon, 0, 0.02),
              0.05 * icon->size, INK);
    pf_stroke(icon->canvas, icon_point(icon, 0, 0.17), icon_point(icon, 0, 0.17), 0.05 * icon->size,
              INK);
}

/* Any symbol, `size` pixels across. */
static void draw_icon(pf_canvas *canvas, pf_symbol symbol, char detail, pf_point centre,
                      double size) {
    const icon_frame icon = {canvas, centre, size};
    const pf_rgb colour = pf_symbol_styles[symbol].colour;
    switch (symbol) {
    case PF_SYMBOL_LADDER: draw_ladder(&icon, colour); break;
    case PF_SYMBOL_ROPE:
        draw_line(&icon, (pf_point){-0.47, -0.25}, (pf_point){0.47, -0.25}, 0.04, colour);
        break;
    case PF_SYMBOL_PLATFORM:
        draw_line(&icon, (pf_point){-0.42, -0.4}, (pf_point){0.42, -0.4}, 0.1, colour);
        break;
    case PF_SYMBOL_HAZARD: draw_spikes(&icon, colour); break;
    case PF_SYMBOL_FENCE:
        pf_stroke(canvas, icon_point(&icon, 0, -0.42), icon_point(&icon, 0, 0.42), 0.07 * size,
                  colour);
        break;
    case PF_SYMBOL_ROUTE:
        pf_stroke(canvas, icon_point(&icon, -0.38, 0), icon_point(&icon, 0.38, 0), 0.1 * size,
                  colour);
        break;
    case PF_SYMBOL_ONEWAY: draw_arrow(&icon, detail, colour); break;
    case PF_SYMBOL_DOOR:
        draw_outlined(&icon, SQUARE, 0.5, pf_solid_paint(colour), INK);
        draw_initial(&icon, detail);
        break;
    case PF_SYMBOL_KEY:
        draw_outlined(&icon, DIAMOND, 0.35, pf_solid_paint(colour), INK);
        draw_initial(&icon, detail);
        break;
    case PF_SYMBOL_PORTAL:
        draw_disc(&icon, 0.46, colour);
        draw_disc(&icon, 0.3, PF_WHITE);
        draw_initial(&icon, detail);
        break;
    case PF_SYMBOL_REPAIR:
    case PF_SYMBOL_BLOCK: draw_repair(&icon, symbol == PF_SYMBOL_BLOCK, colour); break;
    case PF_SYMBOL_EXIT:
        draw_outlined(&icon, SQUARE, 0.46, pf_solid_paint(colour), PF_WHITE);
        pf_fill_polygon(canvas, SQUARE, centre, 0.16 * size, pf_solid_paint(PF_WHITE));
        break;
    case PF_SYMBOL_UNREACHED_EXIT:
        draw_outlined(&icon, SQUARE, 0.46, pf_solid_paint(colour), PF_WHITE);
        draw_cross(&icon, 0.2, 0.2, PF_WHITE);
        break;
    case PF_SYMBOL_SPAWN:
        draw_disc(&icon, 0.48, PF_WHITE);
        draw_disc(&icon, 0.4, colour);
        break;
    case PF_SYMBOL_FINDING: draw_alert(&icon, colour); break;
    default: draw_outlined(&icon, SQUARE, 0.5, ground_paint(symbol), SWATCH_EDGE); break;
    }
}

/* ---- The map ---- */

static void fill_square(map_picture *self, pf_point centre, int inset, pf_paint paint) {
    const pf_point pitch = self->layout.pitch;
    pf_fill_box(&self->canvas, (int)(centre.x - pitch.x / 2), (int)(centre.y - pitch.y / 2),
                (int)ceil(pitch.x) - inset, (int)ceil(pitch.y) - inset, paint);
}

static void draw_cell(map_picture *self, pf_cell cell) {
    const picture_layout *layout = &self->layout;
    const pf_symbol ground = pf_scene_at(self->scene, cell)->ground;
    const pf_point centre = cell_centre(layout, cell);
    const pf_paint paint = ground_paint(ground);
    const bool outlined = layout->size >= MIN_OUTLINED_CELL && ground != PF_SYMBOL_WALL;
    if (layout->stagger == PF_UNSTAGGERED || layout->size < MIN_SHAPED_CELL) {
        if (outlined) fill_square(self, centre, 0, pf_solid_paint(GRID_LINES));
        fill_square(self, centre, outlined, paint);
        const pf_symbol feature = pf_scene_at(self->scene, cell)->feature;
        if (feature) draw_icon(&self->canvas, feature, 0, centre, layout->size);
        return;
    }
    /* Each overlaps its neighbours by half a pixel, or the background would show between them. */
    const double radius = layout->size / 2 + 0.5;
    if (outlined)
        pf_fill_polygon(&self->canvas, layout->shape, centre, radius, pf_solid_paint(GRID_LINES));
    pf_fill_polygon(&self->canvas, layout->shape, centre, radius - outlined, paint);
}

static bool are_neighbours(const pf_grid *grid, pf_cell one, pf_cell other) {
    pf_cell neighbours[8];
    const int count = pf_neighbours(grid, one, neighbours);
    for (int i = 0; i < count; i++)
        if (pf_cells_equal(neighbours[i], other)) return true;
    return false;
}

static pf_point interpolate(pf_point from, pf_point to, double fraction) {
    return (pf_point){from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
}

/* The middle of the side between two neighbours. On a seam, it is at the edge that `from` is on. */
static pf_point side_between(const map_picture *self, pf_cell from, pf_cell to) {
    const pf_cell beyond = pf_grid_nearest_copy(self->scene->grid, from, to);
    return interpolate(cell_centre(&self->layout, from), cell_centre(&self->layout, beyond), 0.5);
}

/* The edges must fall between pixels, or the joints of the steps would show. */
static double route_radius(const picture_layout *layout) {
    return fmax(round(0.1 * layout->size), 1) + (fmod(layout->size, 2) == 1 ? 0.5 : 0);
}

/* A step through a portal is dashed, and one across a seam is drawn in two halves. */
static void draw_step(map_picture *self, pf_cell one, pf_cell other) {
    const pf_point from = cell_centre(&self->layout, one);
    const pf_point to = cell_centre(&self->layout, other);
    if (are_neighbours(self->scene->grid, one, other)) {
        const double radius = route_radius(&self->layout);
        const pf_rgb colour = pf_symbol_styles[PF_SYMBOL_ROUTE].colour;
        if (pf_cells_equal(pf_grid_nearest_copy(self->scene->grid, one, other), other)) {
            pf_stroke(&self->canvas, from, to, radius, colour);
        } else {
            pf_stroke(&self->canvas, from, side_between(self, one, other), radius, colour);
            pf_stroke(&self->canvas, side_between(self, other, one), to, radius, colour);
        }
        return;
    }
    const int pieces = (int)(hypot(to.x - from.x, to.y - from.y) / DASH) + 1;
    for (int i = 0; i < pieces; i += 2)
        pf_stroke(&self->canvas, interpolate(from, to, (double)i / pieces),
                  interpolate(from, to, (i + 1.0) / pieces), 1,
                  pf_symbol_styles[PF_SYMBOL_PORTAL].colour);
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
static pf_point spline_point(const picture_layout *layout, pf_cells cells, double along) {
    const int last = (int)cells.count - 1, piece = PF_MIN((int)along, last - 1);
    const double t = along - piece, u = 1 - t;
    const double weights[] = {u * u * u, 4 - 3 * t * t * (1 + u), 4 - 3 * u * u * (1 + t),
                              t * t * t};
    pf_point sum = {0, 0};
    for (int i = piece - 1; i <= piece + 2; i++) {
        const int end = PF_MIN(PF_MAX(i, 0), last);
        const pf_point point = interpolate(cell_centre(layout, cells.items[2 * end - i]),
                                           cell_centre(layout, cells.items[end]), 2);
        sum.x += point.x * weights[i - piece + 1] / 6;
        sum.y += point.y * weights[i - piece + 1] / 6;
    }
    return sum;
}

/* In cells: a point of the parabola between the ends that peaks in the jump's highest row. */
static pf_point parabola_point(pf_cells cells, double fraction) {
    const pf_cell from = cells.items[0], to = cells.items[cells.count - 1];
    double peak = from.y;
    for (size_t i = 0; i < cells.count; i++) peak = fmin(peak, cells.items[i].y - 0.3);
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

static void draw_jump(map_picture *self, pf_cells cells) {
    enum { PIECES_PER_STEP = 6 };
    const picture_layout *layout = &self->layout;
    const size_t pieces = PIECES_PER_STEP * (cells.count - 1);
    const bool is_parabola = parabola_fits(self->scene, cells, pieces);
    pf_point from = cell_centre(layout, cells.items[0]);
    for (size_t i = 1; i <= pieces; i++) {
        pf_point to = spline_point(layout, cells, (double)i / PIECES_PER_STEP);
        if (is_parabola) {
            const pf_point point = parabola_point(cells, (double)i / (double)pieces);
            to = (pf_point){layout->first.x + point.x * layout->pitch.x,
                            layout->first.y + point.y * layout->pitch.y};
        }
        pf_stroke(&self->canvas, from, to, 0.7 * route_radius(&self->layout),
                  pf_symbol_styles[PF_SYMBOL_ROUTE].colour);
        from = to;
    }
}

static void draw_route(map_picture *self, pf_cells route) {
    const pf_grid *grid = self->scene->grid;
    const bool may_jump = pf_grid_movement(grid).view == PF_SIDE_VIEW;
    for (size_t step = 0, length = 0; step + 1 < route.count; step += length) {
        const pf_cell *cells = route.items + step;
        length = may_jump ? jump_length(grid, (pf_cells){cells, route.count - step}) : 1;
        if (length > 1)
            draw_jump(self, (pf_cells){cells, length + 1});
        else
            draw_step(self, cells[0], cells[1]);
    }
}

/* Each is drawn from both its cells, so that one on a seam shows at both edges of the map. */
static void draw_fences(map_picture *self, pf_cell cell) {
    const picture_layout *layout = &self->layout;
    const double half_side = layout->shape.sides == 6 ? 0.2886751 : 0.5;
    const pf_point centre = cell_centre(layout, cell);
    pf_cell beyond[PF_MOST_SIDES];
    for (int i = pf_fenced_neighbours(self->scene->grid, cell, beyond); i-- > 0;) {
        const pf_point middle = side_between(self, cell, beyond[i]);
        const pf_point along = {2 * half_side * (middle.y - centre.y),
                                2 * half_side * (centre.x - middle.x)};
        pf_stroke(&self->canvas, (pf_point){middle.x - along.x, middle.y - along.y},
                  (pf_point){middle.x + along.x, middle.y + along.y},
                  fmax(0.07 * layout->size, 0.5), pf_symbol_styles[PF_SYMBOL_FENCE].colour);
    }
}

/* What a reader looks for stays easy to find, however small the cells. */
static double icon_size(const picture_layout *layout, pf_symbol symbol) {
    const double fitting = layout->size * (layout->stagger == PF_UNSTAGGERED ? 1 : 0.8);
    switch (symbol) {
    case PF_SYMBOL_ONEWAY: return fitting;
    case PF_SYMBOL_REPAIR:
    case PF_SYMBOL_BLOCK: return fmax(fitting, MIN_REPAIR_ICON);
    case PF_SYMBOL_UNREACHED_EXIT: return fmax(fitting, MIN_ERROR_ICON);
    case PF_SYMBOL_FINDING:
        return fmax(1.6 * fitting, 1.4 * MIN_ERROR_ICON); /* it surrounds the others */
    default: return fmax(fitting, MIN_ICON);
    }
}

static void draw_map(map_picture *self) {
    const pf_scene *scene = self->scene;
    for (pf_cell cell = {0, 0}; cell.y < scene->height; cell.y++)
        for (cell.x = 0; cell.x < scene->width; cell.x++) draw_cell(self, cell);
    for (pf_cell cell = {0, 0}; scene->has_fences && cell.y < scene->height; cell.y++)
        for (cell.x = 0; cell.x < scene->width; cell.x++) draw_fences(self, cell);
    for (size_t i = 0; i < scene->route_count; i++) draw_route(self, scene->routes[i]);
    for (size_t i = 0; i < scene->sprite_count; i++) {
        const pf_sprite *sprite = &scene->sprites[i];
        draw_icon(&self->canvas, sprite->symbol, sprite->detail,
                  cell_centre(&self->layout, sprite->cell),
                  icon_size(&self->layout, sprite->symbol));
    }
}

/* ---- Rulers and the legend ---- */

/* At least the length of the longest number. */
static int ruler_digits(int32_t origin, int32_t count) {
    return snprintf(NULL, 0, "%d", origin < 0 ? origin - count : origin + count);
}

/* 1, 5, 10, 50, 100 and so on: the least that keeps the numbers apart. */
static int ruler_step(double pitch, int32_t origin, int32_t count) {
    const double room = fmax(RULER_SPACING, ruler_digits(origin, count) * RULER_HEIGHT + 6);
    int step = 1;
    for (bool by_five = true; step * pitch < room; by_five = !by_five) step *= by_five ? 5 : 2;
    return step;
}

static void draw_ruler(map_picture *self, bool across) {
    const pf_scene *scene = self->scene;
    const pf_cell first = pf_level_origin(scene->level);
    const int32_t origin = across ? first.x : first.y;
    const int32_t count = across ? scene->width : scene->height;
    const double pitch = across ? self->layout.pitch.x : self->layout.pitch.y;
    const int step = ruler_step(pitch, origin, count);
    for (int32_t i = 0; i < count; i++) {
        if ((origin + i) % step != 0) continue;
        char number[16];
        snprintf(number, sizeof number, "%d", origin + i);
        const double width = pf_label_width(number, RULER_HEIGHT);
        const pf_point above = {self->layout.first.x + i * pitch, RULER_TOP / 2.0};
        const pf_point beside = {self->layout.corner.x - RULER_GAP - width / 2,
                                 self->layout.first.y + i * pitch};
        pf_draw_label(&self->canvas, number, across ? above : beside, RULER_HEIGHT, RULER_TEXT);
    }
}

static void draw_swatch(pf_canvas *canvas, pf_symbol symbol, pf_point centre, double size) {
    draw_icon(canvas, symbol, symbol == PF_SYMBOL_ONEWAY ? '>' : '\0', centre, size);
}

static void list_symbols(const pf_scene *scene, bool used[PF_SYMBOL_COUNT]) {
    for (int32_t i = 0; i < scene->width * scene->height; i++) {
        used[scene->cells[i].ground] = true;
        used[scene->cells[i].feature] |= scene->cells[i].feature != 0;
    }
    for (size_t i = 0; i < scene->route_count; i++)
        used[PF_SYMBOL_ROUTE] |= scene->routes[i].count > 0;
    used[PF_SYMBOL_FENCE] = scene->has_fences;
    for (size_t i = 0; i < scene->sprite_count; i++) used[scene->sprites[i].symbol] = true;
}

/* Returns the legend's bottom edge. Drawing it on a canvas of no height measures it. */
static int draw_legend(map_picture *self, const bool used[PF_SYMBOL_COUNT]) {
    pf_point pen = {RULER_LEFT, ceil(self->layout.end.y) + MARGIN + SWATCH / 2.0};
    for (pf_symbol symbol = 0; symbol < PF_SYMBOL_COUNT; symbol++) {
        if (!used[symbol]) continue;
        const char *meaning = pf_symbol_styles[symbol].meaning;
        const double width = pf_label_width(meaning, LEGEND_HEIGHT), indent = SWATCH + 8;
        if (pen.x + indent + width > self->canvas.width - MARGIN)
            pen = (pf_point){RULER_LEFT, pen.y + LEGEND_ROW};
        draw_swatch(&self->canvas, symbol, (pf_point){pen.x + SWATCH / 2.0, pen.y}, SWATCH);
        pf_draw_label(&self->canvas, meaning, (pf_point){pen.x + indent + width / 2, pen.y - 1},
                      LEGEND_HEIGHT, LEGEND_TEXT);
        pen.x += indent + width + SWATCH;
    }
    return (int)pen.y + SWATCH / 2;
}

pf_text pf_draw_scene(const pf_scene *scene, bool with_legend) {
    const int digits = ruler_digits(pf_level_origin(scene->level).y, scene->height);
    const pf_point corner = {PF_MAX(RULER_LEFT, digits * RULER_HEIGHT + RULER_GAP + 4), RULER_TOP};
    map_picture self = {scene, layout_of(scene, corner), {0}};
    bool used[PF_SYMBOL_COUNT] = {0};
    if (with_legend) list_symbols(scene, used);
    const int width = (int)ceil(self.layout.end.x) + MARGIN;
    self.canvas.width = with_legend ? PF_MAX(width, MIN_LEGEND_WIDTH) : width;
    const int bottom = with_legend ? draw_legend(&self, used) : (int)ceil(self.layout.end.y);
    self.canvas = pf_canvas_create(self.canvas.width, bottom + MARGIN);
    draw_map(&self);
    draw_ruler(&self, true);
    draw_ruler(&self, false);
    if (with_legend) draw_legend(&self, used);
    return pf_canvas_to_png(&self.canvas);
}

pf_text pf_draw_swatch(pf_symbol symbol) {
    pf_canvas canvas = pf_canvas_create(SWATCH, SWATCH);
    draw_swatch(&canvas, symbol, (pf_point){SWATCH / 2.0, SWATCH / 2.0}, SWATCH);
    return pf_canvas_to_png(&canvas);
}
