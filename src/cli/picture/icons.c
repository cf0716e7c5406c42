#include "cli/picture/icons.h"

#include "base/text.h"
#include "cli/picture/font.h"

#define INK 0x1B1F27
#define CUT_OFF_STRIPES 0xE69F00
#define SWATCH_EDGE 0x9AA0A8

enum { SMALLEST_INKED = 9, SMALLEST_LETTERED = 16 };

static const pf_polygon SQUARE = {4, 0}, DIAMOND = {4, 0.125};

/* Within an icon, lengths are shares of its size. */
typedef struct {
    pf_canvas *canvas;
    pf_point centre;
    double size;
} frame;

pf_paint pf_ground_paint(pf_symbol ground) {
    const pf_rgb colour = pf_looks[ground].colour;
    return (pf_paint){colour, ground == PF_SYMBOL_CUT_OFF ? CUT_OFF_STRIPES : colour};
}

static pf_point at(const frame *icon, double x, double y) {
    return (pf_point){icon->centre.x + x * icon->size, icon->centre.y + y * icon->size};
}

static void disc(const frame *icon, double radius, pf_rgb colour) {
    pf_stroke(icon->canvas, icon->centre, icon->centre, radius * icon->size, colour);
}

static void plate(const frame *icon, pf_polygon shape, double radius, pf_paint paint, pf_rgb edge) {
    const double pixels = radius * icon->size;
    pf_fill_polygon(icon->canvas, shape, icon->centre, pixels, pf_plain(edge));
    pf_fill_polygon(icon->canvas, shape, icon->centre, pixels - 1, paint);
}

/* Two bars at right angles, one of which ends at x, y. */
static void cross(const frame *icon, double x, double y, pf_rgb colour) {
    pf_stroke(icon->canvas, at(icon, x, y), at(icon, -x, -y), 0.07 * icon->size, colour);
    pf_stroke(icon->canvas, at(icon, -y, x), at(icon, y, -x), 0.07 * icon->size, colour);
}

static void chevron(const frame *icon, char arrow, pf_rgb colour) {
    const double x = 0.14 * ((arrow == '>') - (arrow == '<'));
    const double y = 0.14 * ((arrow == 'v') - (arrow == '^'));
    for (int side = -2; side <= 2; side += 4)
        pf_stroke(icon->canvas, at(icon, x, y), at(icon, side * y - x, side * x - y),
                  0.06 * icon->size, colour);
}

static void initial(const frame *icon, char letter) {
    if (icon->size < SMALLEST_LETTERED) return;
    const char text[] = {pf_lower(letter), '\0'};
    pf_letter(icon->canvas, text, at(icon, 0, -0.04), 0.42 * icon->size, INK);
}

static void repair(const frame *icon, pf_rgb colour) {
    const bool has_room = icon->size >= SMALLEST_INKED;
    plate(icon, SQUARE, 0.5, pf_plain(colour), has_room ? INK : colour);
    if (has_room) cross(icon, 0.26, 0, INK);
}

static void alert(const frame *icon, pf_rgb colour) {
    disc(icon, 0.5, PF_WHITE);
    disc(icon, 0.45, colour);
    disc(icon, 0.33, PF_WHITE);
    pf_stroke(icon->canvas, at(icon, 0, -0.16), at(icon, 0, 0.02), 0.05 * icon->size, INK);
    pf_stroke(icon->canvas, at(icon, 0, 0.17), at(icon, 0, 0.17), 0.05 * icon->size, INK);
}

void pf_draw_icon(pf_canvas *canvas, pf_symbol symbol, char detail, pf_point centre, double size) {
    const frame icon = {canvas, centre, size};
    const pf_rgb colour = pf_looks[symbol].colour;
    switch (symbol) {
    case PF_SYMBOL_ROUTE:
        pf_stroke(canvas, at(&icon, -0.38, 0), at(&icon, 0.38, 0), 0.1 * size, colour);
        break;
    case PF_SYMBOL_ONEWAY: chevron(&icon, detail, colour); break;
    case PF_SYMBOL_DOOR:
        plate(&icon, SQUARE, 0.5, pf_plain(colour), INK);
        initial(&icon, detail);
        break;
    case PF_SYMBOL_KEY:
        plate(&icon, DIAMOND, 0.35, pf_plain(colour), INK);
        initial(&icon, detail);
        break;
    case PF_SYMBOL_PORTAL:
        disc(&icon, 0.46, colour);
        disc(&icon, 0.3, PF_WHITE);
        initial(&icon, detail);
        break;
    case PF_SYMBOL_REPAIR: repair(&icon, colour); break;
    case PF_SYMBOL_EXIT:
        plate(&icon, SQUARE, 0.46, pf_plain(colour), PF_WHITE);
        pf_fill_polygon(canvas, SQUARE, centre, 0.16 * size, pf_plain(PF_WHITE));
        break;
    case PF_SYMBOL_LOST_EXIT:
        plate(&icon, SQUARE, 0.46, pf_plain(colour), PF_WHITE);
        cross(&icon, 0.2, 0.2, PF_WHITE);
        break;
    case PF_SYMBOL_SPAWN:
        disc(&icon, 0.48, PF_WHITE);
        disc(&icon, 0.4, colour);
        break;
    case PF_SYMBOL_FINDING: alert(&icon, colour); break;
    default: plate(&icon, SQUARE, 0.5, pf_ground_paint(symbol), SWATCH_EDGE); break;
    }
}
