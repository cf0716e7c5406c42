#include "cli/picture/drawing.h"

#include <math.h>
#include <stdio.h>

#include "cli/picture/font.h"
#include "cli/picture/icons.h"
#include "cli/picture/layout.h"

#define LETTERING 0x2A2F3A
#define RULER 0x6B7280
#define GRID_LINES 0xDDD8CB

/* In pixels. */
enum {
    MARGIN = 16,
    RULER_TOP = 26,
    RULER_LEFT = 48,
    RULER_HEIGHT = 9,
    RULER_SPACING = 22,
    SMALLEST_RULED_CELL = 10,
    SMALLEST_SHAPED_CELL = 5,
    SMALLEST_REPAIR = 5,
    SMALLEST_ICON = 11,
    SMALLEST_FAULT = 16,
    DASH = 5,
    SWATCH = 20,
    LEGEND_HEIGHT = 12,
    LEGEND_ROW = 30,
    NARROWEST_LEGEND = 420,
};

typedef struct {
    const pf_scene *scene;
    pf_layout layout;
    pf_canvas canvas;
} drawing;

/* ---- The map ---- */

static void fill_pitch(drawing *self, pf_point centre, int inset, pf_paint paint) {
    const pf_point pitch = self->layout.pitch;
    pf_fill_box(&self->canvas, (int)(centre.x - pitch.x / 2), (int)(centre.y - pitch.y / 2),
                (int)ceil(pitch.x) - inset, (int)ceil(pitch.y) - inset, paint);
}

static void draw_cell(drawing *self, pf_cell cell) {
    const pf_layout *layout = &self->layout;
    const pf_symbol ground = self->scene->ground[pf_scene_index(self->scene, cell)];
    const pf_point centre = pf_layout_centre(layout, cell);
    const pf_paint paint = pf_ground_paint(ground);
    const bool ruled = layout->size >= SMALLEST_RULED_CELL && ground != PF_SYMBOL_WALL;
    if (layout->stagger == PF_UNSTAGGERED || layout->size < SMALLEST_SHAPED_CELL) {
        if (ruled) fill_pitch(self, centre, 0, pf_plain(GRID_LINES));
        fill_pitch(self, centre, ruled, paint);
        return;
    }
    /* Each overlaps its neighbours by half a pixel, or the paper would show between them. */
    const double radius = layout->size / 2 + 0.5;
    if (ruled) pf_fill_polygon(&self->canvas, layout->shape, centre, radius, pf_plain(GRID_LINES));
    pf_fill_polygon(&self->canvas, layout->shape, centre, radius - ruled, paint);
}

static bool are_neighbours(const pf_grid *grid, pf_cell one, pf_cell other) {
    pf_cell neighbours[8];
    const int count = pf_neighbours(grid, one, neighbours);
    for (int i = 0; i < count; i++)
        if (neighbours[i].x == other.x && neighbours[i].y == other.y) return true;
    return false;
}

static pf_point between(pf_point from, pf_point to, double share) {
    return (pf_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

static void draw_step(drawing *self, pf_cell one, pf_cell other) {
    const pf_point from = pf_layout_centre(&self->layout, one);
    const pf_point to = pf_layout_centre(&self->layout, other);
    if (are_neighbours(self->scene->grid, one, other)) {
        const double size = self->layout.size;
        /* Its edges fall between pixels, or the joints of the steps would show. */
        const double radius = fmax(round(0.1 * size), 1) + (fmod(size, 2) == 1 ? 0.5 : 0);
        pf_stroke(&self->canvas, from, to, radius, pf_looks[PF_SYMBOL_ROUTE].colour);
        return;
    }
    const int pieces = (int)(hypot(to.x - from.x, to.y - from.y) / DASH) + 1;
    for (int i = 0; i < pieces; i += 2)
        pf_stroke(&self->canvas, between(from, to, (double)i / pieces),
                  between(from, to, (i + 1.0) / pieces), 1, pf_looks[PF_SYMBOL_PORTAL].colour);
}

/* What a reader looks for stays easy to find, however small the cells. */
static double icon_size(const pf_layout *layout, pf_symbol symbol) {
    const double fitting = layout->size * (layout->stagger == PF_UNSTAGGERED ? 1 : 0.8);
    switch (symbol) {
    case PF_SYMBOL_ONEWAY: return fitting;
    case PF_SYMBOL_REPAIR: return fmax(fitting, SMALLEST_REPAIR);
    case PF_SYMBOL_LOST_EXIT: return fmax(fitting, SMALLEST_FAULT);
    case PF_SYMBOL_FINDING: return fmax(1.6 * fitting, 1.4 * SMALLEST_FAULT); /* rings the others */
    default: return fmax(fitting, SMALLEST_ICON);
    }
}

static void draw_map(drawing *self) {
    const pf_scene *scene = self->scene;
    for (pf_cell cell = {0, 0}; cell.y < scene->height; cell.y++)
        for (cell.x = 0; cell.x < scene->width; cell.x++) draw_cell(self, cell);
    for (size_t i = 0; i < scene->walk_count; i++)
        for (size_t step = 1; step < scene->walks[i].count; step++)
            draw_step(self, scene->walks[i].items[step - 1], scene->walks[i].items[step]);
    for (size_t i = 0; i < scene->mark_count; i++) {
        const pf_mark *mark = &scene->marks[i];
        pf_draw_icon(&self->canvas, mark->symbol, mark->detail,
                     pf_layout_centre(&self->layout, mark->cell),
                     icon_size(&self->layout, mark->symbol));
    }
}

/* ---- Round the map ---- */

/* 1, 5, 10, 50, 100 and so on: the least that keeps the numbers apart. */
static int ruler_step(double pitch, int32_t origin, int32_t count) {
    const int digits = snprintf(NULL, 0, "%d", origin < 0 ? origin - count : origin + count);
    const double room = fmax(RULER_SPACING, digits * RULER_HEIGHT + 6);
    int step = 1;
    for (bool by_five = true; step * pitch < room; by_five = !by_five) step *= by_five ? 5 : 2;
    return step;
}

static void draw_ruler(drawing *self, bool across) {
    const pf_scene *scene = self->scene;
    const int32_t origin = across ? scene->origin.x : scene->origin.y;
    const int32_t count = across ? scene->width : scene->height;
    const double pitch = across ? self->layout.pitch.x : self->layout.pitch.y;
    const int step = ruler_step(pitch, origin, count);
    for (int32_t i = 0; i < count; i++) {
        if ((origin + i) % step != 0) continue;
        char number[16];
        snprintf(number, sizeof number, "%d", origin + i);
        const double width = pf_lettering_width(number, RULER_HEIGHT);
        const pf_point above = {self->layout.first.x + i * pitch, RULER_TOP / 2.0};
        const pf_point beside = {RULER_LEFT - 8 - width / 2, self->layout.first.y + i * pitch};
        pf_letter(&self->canvas, number, across ? above : beside, RULER_HEIGHT, RULER);
    }
}

static void draw_swatch(pf_canvas *canvas, pf_symbol symbol, pf_point centre, double size) {
    pf_draw_icon(canvas, symbol, symbol == PF_SYMBOL_ONEWAY ? '>' : '\0', centre, size);
}

/* Returns where the legend ends. On a canvas of no height, that is all it does. */
static int draw_legend(drawing *self) {
    pf_point pen = {RULER_LEFT, ceil(self->layout.end.y) + MARGIN + SWATCH / 2.0};
    for (pf_symbol symbol = 0; symbol < PF_SYMBOL_COUNT; symbol++) {
        if (!self->scene->shows[symbol]) continue;
        const char *meaning = pf_looks[symbol].meaning;
        const double width = pf_lettering_width(meaning, LEGEND_HEIGHT), indent = SWATCH + 8;
        if (pen.x + indent + width > self->canvas.width - MARGIN)
            pen = (pf_point){RULER_LEFT, pen.y + LEGEND_ROW};
        draw_swatch(&self->canvas, symbol, (pf_point){pen.x + SWATCH / 2.0, pen.y}, SWATCH);
        pf_letter(&self->canvas, meaning, (pf_point){pen.x + indent + width / 2, pen.y - 1},
                  LEGEND_HEIGHT, LETTERING);
        pen.x += indent + width + SWATCH;
    }
    return (int)pen.y + SWATCH / 2;
}

pf_text pf_draw_scene(const pf_scene *scene, bool with_legend) {
    drawing self = {scene, pf_layout_of(scene, (pf_point){RULER_LEFT, RULER_TOP}), {0}};
    const int width = (int)ceil(self.layout.end.x) + MARGIN;
    self.canvas.width = with_legend ? PF_MAX(width, NARROWEST_LEGEND) : width;
    const int bottom = with_legend ? draw_legend(&self) : (int)ceil(self.layout.end.y);
    self.canvas = pf_canvas_create(self.canvas.width, bottom + MARGIN);
    draw_map(&self);
    draw_ruler(&self, true);
    draw_ruler(&self, false);
    if (with_legend) draw_legend(&self);
    return pf_canvas_finish(&self.canvas);
}

pf_text pf_draw_swatch(pf_symbol symbol) {
    pf_canvas canvas = pf_canvas_create(SWATCH, SWATCH);
    draw_swatch(&canvas, symbol, (pf_point){SWATCH / 2.0, SWATCH / 2.0}, SWATCH);
    return pf_canvas_finish(&canvas);
}
