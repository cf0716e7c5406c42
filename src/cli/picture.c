/* A scene as a PNG file: its map, in strips if it is long, with rulers and a legend. */
#include "cli/view.h"

#include <math.h>
#include <stdio.h>

#include "cli/shapes.h"

enum {
    LEGEND_TEXT = 0x2A2F3A,
    RULER_TEXT = 0x6B7280,
    GRID_LINES = 0xDDD8CB,
    CUT_OFF_STRIPES = 0xE69F00,
};

/* In pixels. */
enum {
    PREFERRED_MAP_SIZE = 960,
    PREFERRED_STRIP = 1280,
    PREFERRED_AREA = 4096 * 4096,
    MAX_CELL = 32,
    READABLE_CELL = 12,
    MIN_OUTLINED_CELL = 10,
    MIN_SHAPED_CELL = 5, /* a smaller hexagon or diamond is drawn as a rectangle */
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

/* A wide map is cut into strips that go one under another, and a tall one side by side. */
typedef struct {
    const pf_scene *scene;
    pf_tiling tiling;
    double scale; /* pixels to one of the tiling's units */
    pf_canvas canvas;
    pf_cell strip_size; /* in cells */
    /* The strip that is being drawn. */
    pf_cell first, end;
    pf_point corner; /* its top left on the canvas */
} map_picture;

/* A map is as large as suits a screen. Only its shorter side need fit, once its cells are small. */
static double scale_of(const pf_tiling *tiling) {
    const pf_point end = tiling->end;
    const double whole =
        fmin(floor(PREFERRED_MAP_SIZE / fmax(end.x, end.y)), MAX_CELL / tiling->size);
    const double across =
        fmin(PREFERRED_MAP_SIZE / fmin(end.x, end.y), sqrt(PREFERRED_AREA / (end.x * end.y)));
    const double least = tiling->stagger == PF_UNSTAGGERED ? 1 : 2;
    return fmax(fmax(whole, floor(fmin(across, READABLE_CELL))), least);
}

/* The strips of a very long map together make about a square. Each has a multiple of ten cells. */
static pf_cell strip_size_of(const map_picture *self) {
    const pf_point end = self->tiling.end;
    const double length = self->scale * fmax(end.x, end.y);
    const double breadth = self->scale * fmin(end.x, end.y) + RULER_LEFT + MARGIN;
    const double strips = round(length / fmax(PREFERRED_STRIP, sqrt(length * breadth)));
    pf_cell size = {self->scene->width, self->scene->height};
    int32_t *cut = end.x >= end.y ? &size.x : &size.y;
    if (strips > 1) *cut = 10 * (int32_t)ceil(*cut / strips / 10);
    return size;
}

/* In pixels. */
static pf_point extent_of(const map_picture *self, pf_cell cells) {
    const pf_tiling *tiling = &self->tiling;
    return (pf_point){
        ceil(self->scale * (tiling->end.x - (self->scene->width - cells.x) * tiling->pitch.x)),
        ceil(self->scale * (tiling->end.y - (self->scene->height - cells.y) * tiling->pitch.y))};
}

static pf_point to_pixels(const map_picture *self, pf_point point) {
    const pf_point pitch = self->tiling.pitch;
    return (pf_point){self->corner.x + (point.x - self->first.x * pitch.x) * self->scale,
                      self->corner.y + (point.y - self->first.y * pitch.y) * self->scale};
}

static pf_point cell_centre(const map_picture *self, pf_cell cell) {
    return to_pixels(self, pf_tiling_centre(&self->tiling, cell));
}

/* ---- Icons ---- */

static pf_paint paint_of(pf_symbol symbol) {
    const pf_rgb colour = pf_symbol_styles[symbol].colour;
    return (pf_paint){colour, symbol == PF_SYMBOL_CUT_OFF ? CUT_OFF_STRIPES : colour};
}

/* `size` is in pixels. */
static void draw_icon(pf_canvas *canvas, pf_symbol symbol, char detail, pf_point centre,
                      double size) {
    const pf_icon icon = pf_icon_of(symbol, detail);
    for (size_t i = 0; i < PF_MOST_ICON_PARTS; i++) {
        const pf_icon_part *part = &icon.parts[i];
        if (part->radius == 0 || size < part->least_size) continue;
        const pf_paint paint = part->colour ? pf_solid_paint(part->colour) : paint_of(symbol);
        const double radius = part->radius * size;
        if (part->kind == PF_STROKE_PART) {
            pf_stroke(canvas,
                      (pf_point){centre.x + part->from.x * size, centre.y + part->from.y * size},
                      (pf_point){centre.x + part->to.x * size, centre.y + part->to.y * size},
                      radius, paint.colour);
        } else if (part->kind == PF_LETTER_PART) {
            pf_draw_label(canvas, icon.letter, (pf_point){centre.x, centre.y - 0.04 * size},
                          2 * radius, paint.colour);
        } else {
            const pf_polygon shape = {4, part->kind == PF_DIAMOND_PART ? 0.125 : 0};
            if (part->edge)
                pf_fill_polygon(canvas, shape, centre, radius, pf_solid_paint(part->edge));
            pf_fill_polygon(canvas, shape, centre, radius - (part->edge != 0), paint);
        }
    }
}

/* ---- The map ---- */

static void fill_square(map_picture *self, pf_point centre, int inset, pf_paint paint) {
    const pf_point pitch = {self->scale * self->tiling.pitch.x, self->scale * self->tiling.pitch.y};
    pf_fill_box(&self->canvas, (int)(centre.x - pitch.x / 2), (int)(centre.y - pitch.y / 2),
                (int)ceil(pitch.x) - inset, (int)ceil(pitch.y) - inset, paint);
}

static void draw_cell(map_picture *self, pf_cell cell) {
    const pf_scene_cell *shown = pf_scene_at(self->scene, cell);
    const pf_point centre = cell_centre(self, cell);
    const pf_paint paint = paint_of(shown->ground);
    const double size = self->scale * self->tiling.size;
    const bool outlined = size >= MIN_OUTLINED_CELL && shown->ground != PF_SYMBOL_WALL;
    if (self->tiling.stagger == PF_UNSTAGGERED || size < MIN_SHAPED_CELL) {
        if (outlined) fill_square(self, centre, 0, pf_solid_paint(GRID_LINES));
        fill_square(self, centre, outlined, paint);
    } else {
        /* Each overlaps its neighbours by half a pixel, or the background would show between. */
        const double radius = size / 2 + 0.5;
        const pf_polygon shape = self->tiling.shape;
        if (outlined)
            pf_fill_polygon(&self->canvas, shape, centre, radius, pf_solid_paint(GRID_LINES));
        pf_fill_polygon(&self->canvas, shape, centre, radius - outlined, paint);
    }
    if (shown->feature)
        draw_icon(&self->canvas, shown->feature, 0, centre, self->scale * self->tiling.room);
}

static void draw_segment(void *context, pf_segment segment) {
    map_picture *self = context;
    const pf_pen *pen = &pf_pens[segment.kind];
    const pf_point from = to_pixels(self, segment.from), to = to_pixels(self, segment.to);
    const double size = self->scale * self->tiling.size;
    double radius = fmax(pen->radius * size, pen->least_radius);
    /* A walk's edges must fall between pixels, or the joints of its steps would show. */
    if (segment.kind == PF_WALK_LINE) radius = round(radius) + (fmod(size, 2) == 1 ? 0.5 : 0);
    const int pieces = pen->dash ? (int)(hypot(to.x - from.x, to.y - from.y) / pen->dash) + 1 : 1;
    for (int i = 0; i < pieces; i += 2)
        pf_stroke(&self->canvas, pf_interpolate(from, to, (double)i / pieces),
                  pf_interpolate(from, to, (i + 1.0) / pieces), radius,
                  pf_symbol_styles[pen->symbol].colour);
}

static bool is_in_strip(const map_picture *self, pf_cell cell) {
    return cell.x >= self->first.x && cell.x < self->end.x && cell.y >= self->first.y &&
           cell.y < self->end.y;
}

static void draw_strip(map_picture *self) {
    const pf_scene *scene = self->scene;
    for (pf_cell cell = self->first; cell.y < self->end.y; cell.y++)
        for (cell.x = self->first.x; cell.x < self->end.x; cell.x++) draw_cell(self, cell);

    /* A line that goes on in another strip is cut off just past the end of this one. */
    enum { OVERHANG = 4 };
    const pf_point extent = extent_of(self, self->strip_size);
    pf_canvas *canvas = &self->canvas;
    const pf_pixel_box whole = canvas->clip;
    canvas->clip = (pf_pixel_box){(int)self->corner.x - OVERHANG, (int)self->corner.y - OVERHANG,
                                  (int)(self->corner.x + extent.x) + OVERHANG,
                                  (int)(self->corner.y + extent.y) + OVERHANG};
    pf_trace_lines(scene, draw_segment, self);
    canvas->clip = whole;

    for (size_t i = 0; i < scene->sprite_count; i++) {
        const pf_sprite *sprite = &scene->sprites[i];
        if (!is_in_strip(self, sprite->cell)) continue;
        const pf_icon icon = pf_icon_of(sprite->symbol, sprite->detail);
        draw_icon(canvas, sprite->symbol, sprite->detail, cell_centre(self, sprite->cell),
                  fmax(icon.scale * self->scale * self->tiling.room, icon.least_size));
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
    const pf_tiling *tiling = &self->tiling;
    const pf_cell origins = pf_level_origin(self->scene->level);
    const int32_t origin = across ? origins.x : origins.y;
    const int32_t end = across ? self->end.x : self->end.y;
    const double pitch = across ? tiling->pitch.x : tiling->pitch.y;
    const int step =
        ruler_step(self->scale * pitch, origin, across ? self->scene->width : self->scene->height);
    for (int32_t i = across ? self->first.x : self->first.y; i < end; i++) {
        if ((origin + i) % step != 0) continue;
        char number[16];
        snprintf(number, sizeof number, "%d", origin + i);
        const double width = pf_label_width(number, RULER_HEIGHT);
        const pf_point at =
            to_pixels(self, (pf_point){tiling->first.x + i * pitch, tiling->first.y + i * pitch});
        const pf_point above = {at.x, self->corner.y - RULER_TOP / 2.0};
        const pf_point beside = {self->corner.x - RULER_GAP - width / 2, at.y};
        pf_draw_label(&self->canvas, number, across ? above : beside, RULER_HEIGHT, RULER_TEXT);
    }
}

/* Returns the legend's bottom edge. Drawing it on a canvas of no height measures it. */
static int draw_legend(pf_canvas *canvas, int top, const bool used[PF_SYMBOL_COUNT]) {
    pf_point pen = {RULER_LEFT, top + SWATCH / 2.0};
    for (pf_symbol symbol = 0; symbol < PF_SYMBOL_COUNT; symbol++) {
        if (!used[symbol]) continue;
        const char *meaning = pf_symbol_styles[symbol].meaning;
        const double width = pf_label_width(meaning, LEGEND_HEIGHT), indent = SWATCH + 8;
        if (pen.x + indent + width > canvas->width - MARGIN)
            pen = (pf_point){RULER_LEFT, pen.y + LEGEND_ROW};
        draw_icon(canvas, symbol, 0, (pf_point){pen.x + SWATCH / 2.0, pen.y}, SWATCH);
        pf_draw_label(canvas, meaning, (pf_point){pen.x + indent + width / 2, pen.y - 1},
                      LEGEND_HEIGHT, LEGEND_TEXT);
        pen.x += indent + width + SWATCH;
    }
    return (int)pen.y + SWATCH / 2;
}

pf_text pf_draw_scene(const pf_scene *scene) {
    map_picture self = {.scene = scene, .tiling = pf_tiling_of(scene)};
    self.scale = scale_of(&self.tiling);
    const pf_cell size = self.strip_size = strip_size_of(&self);
    const int digits = ruler_digits(pf_level_origin(scene->level).y, scene->height);
    const int left = PF_MAX(RULER_LEFT, digits * RULER_HEIGHT + RULER_GAP + 4);
    const pf_point extent = extent_of(&self, size);
    const pf_cell panel = {left + (int)extent.x + MARGIN, RULER_TOP + (int)extent.y + MARGIN};
    const int rows = (scene->width - 1) / size.x + 1, columns = (scene->height - 1) / size.y + 1;

    bool used[PF_SYMBOL_COUNT] = {0};
    pf_list_symbols(scene, used);
    self.canvas.width = PF_MAX(columns * panel.x, MIN_LEGEND_WIDTH);
    const int bottom = draw_legend(&self.canvas, rows * panel.y, used);
    self.canvas = pf_canvas_create(self.canvas.width, bottom + MARGIN);
    for (int strip = 0; strip < rows * columns; strip++) {
        const int row = strip % rows, column = strip / rows;
        self.first = (pf_cell){row * size.x, column * size.y};
        self.end = (pf_cell){PF_MIN(self.first.x + size.x, scene->width),
                             PF_MIN(self.first.y + size.y, scene->height)};
        self.corner = (pf_point){column * panel.x + left, row * panel.y + RULER_TOP};
        draw_strip(&self);
        draw_ruler(&self, true);
        draw_ruler(&self, false);
    }
    draw_legend(&self.canvas, rows * panel.y, used);
    return pf_canvas_to_png(&self.canvas);
}
