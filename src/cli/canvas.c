/* A small rasteriser. Shapes are anti-aliased by their signed distance from each pixel. */
#include "cli/canvas.h"

#include <math.h>
#include <png.h>
#include <string.h>

enum { CHANNELS = 3, STRIPE_PERIOD = 7, STRIPE_WIDTH = 2, MAX_SIDES = 6 };

#define FULL_TURN 6.283185307179586

pf_canvas pf_canvas_create(int width, int height) {
    const size_t size = (size_t)width * (size_t)height * CHANNELS;
    return (pf_canvas){width,
                       height,
                       memset(pf_allocate(&pf_tool_memory, size, 1), 0xFF, size),
                       {0, 0, width, height}};
}

pf_text pf_canvas_to_png(pf_canvas *canvas) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    pf_text file = {.allocator = pf_tool_memory, .size = PNG_IMAGE_PNG_SIZE_MAX(image)};
    file.bytes = pf_allocate(&pf_tool_memory, file.size + 1, 1);
    if (!png_image_write_to_memory(&image, file.bytes, &file.size, 0, canvas->pixels, 0, NULL))
        pf_out_of_memory();
    file.bytes[file.size] = '\0';
    pf_free(&pf_tool_memory, canvas->pixels);
    return file;
}

static pf_pixel_box clip(const pf_canvas *canvas, pf_pixel_box wanted) {
    const pf_pixel_box box = canvas->clip;
    return (pf_pixel_box){PF_MAX(wanted.left, box.left), PF_MAX(wanted.top, box.top),
                          PF_MIN(wanted.right, box.right), PF_MIN(wanted.bottom, box.bottom)};
}

static pf_pixel_box bounding_box(const pf_canvas *canvas, pf_point one, pf_point other,
                                 double margin) {
    return clip(canvas, (pf_pixel_box){(int)(fmin(one.x, other.x) - margin - 1),
                                       (int)(fmin(one.y, other.y) - margin - 1),
                                       (int)(fmax(one.x, other.x) + margin + 2),
                                       (int)(fmax(one.y, other.y) + margin + 2)});
}

/* `outside` is the signed distance from the shape's edge to the pixel's centre. */
static inline void paint_pixel(pf_canvas *canvas, int x, int y, pf_paint paint, double outside) {
    if (outside >= 0.5) return;
    const pf_rgb colour = (x + y) % STRIPE_PERIOD < STRIPE_WIDTH ? paint.stripes : paint.colour;
    const int coverage = outside <= -0.5 ? 256 : (int)((0.5 - outside) * 256);
    uint8_t *pixel = canvas->pixels + ((size_t)y * (size_t)canvas->width + (size_t)x) * CHANNELS;
    for (int i = 0; i < CHANNELS; i++) {
        const int channel = (int)(colour >> 8 * (CHANNELS - 1 - i) & 0xFF);
        pixel[i] = (uint8_t)((channel * coverage + pixel[i] * (256 - coverage)) >> 8);
    }
}

void pf_fill_box(pf_canvas *canvas, int left, int top, int width, int height, pf_paint paint) {
    const pf_pixel_box box = clip(canvas, (pf_pixel_box){left, top, left + width, top + height});
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++) paint_pixel(canvas, x, y, paint, -1);
}

void pf_fill_polygon(pf_canvas *canvas, pf_polygon polygon, pf_point centre, double radius,
                     pf_paint paint) {
    pf_point normals[MAX_SIDES];
    for (int i = 0; i < polygon.sides; i++) {
        const double angle = FULL_TURN * (polygon.turn + (double)i / polygon.sides);
        normals[i] = (pf_point){cos(angle), sin(angle)};
    }
    const pf_pixel_box box =
        bounding_box(canvas, centre, centre, radius / cos(FULL_TURN / 2 / polygon.sides));
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            const pf_point offset = {x + 0.5 - centre.x, y + 0.5 - centre.y};
            double farthest = 0;
            for (int i = 0; i < polygon.sides; i++)
                farthest = PF_MAX(farthest, offset.x * normals[i].x + offset.y * normals[i].y);
            paint_pixel(canvas, x, y, paint, farthest - radius);
        }
    }
}

void pf_stroke(pf_canvas *canvas, pf_point from, pf_point to, double radius, pf_rgb colour) {
    const pf_point line = {to.x - from.x, to.y - from.y};
    const double squared_length = line.x * line.x + line.y * line.y;
    const pf_pixel_box box = bounding_box(canvas, from, to, radius);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            const pf_point offset = {x + 0.5 - from.x, y + 0.5 - from.y};
            const double along = offset.x * line.x + offset.y * line.y;
            const double fraction = along <= 0 ? 0 : PF_MIN(along / squared_length, 1);
            const pf_point gap = {offset.x - fraction * line.x, offset.y - fraction * line.y};
            paint_pixel(canvas, x, y, pf_solid_paint(colour),
                        sqrt(gap.x * gap.x + gap.y * gap.y) - radius);
        }
    }
}

/* ---- A stroke font ---- */

enum { BASELINE = 6, SPACING = 2 };

/* Each letter is a list of polylines, separated by spaces. A point is two digits, x and y.
 * The top of a digit is at y = 0, and the top of a small letter at y = 2. */
static const char *const STROKES[128] = {
    ['a'] = "12324346 441405163645",
    ['b'] = "0006 0312324345361605",
    ['c'] = "4332120305163645",
    ['d'] = "4046 4332120305163645",
    ['e'] = "044443321203051636",
    ['f'] = "30201116 0232",
    ['g'] = "42473818 4332120305163645",
    ['h'] = "0006 0312324346",
    ['i'] = "0206 0000",
    ['j'] = "121708 1010",
    ['k'] = "0006 3205 1436",
    ['l'] = "0006",
    ['m'] = "0206 0312223336 3342526366",
    ['n'] = "0206 0312324346",
    ['o'] = "123243453616050312",
    ['p'] = "0208 0312324345361605",
    ['q'] = "4248 4332120305163645",
    ['r'] = "0206 042232",
    ['s'] = "3212031424352606",
    ['t'] = "10152636 0232",
    ['u'] = "0205163645 4246",
    ['v'] = "022642",
    ['w'] = "0216335662",
    ['x'] = "0246 4206",
    ['y'] = "0226 42261808",
    ['z'] = "02420646",
    ['0'] = "103041453616050110",
    ['1'] = "011016",
    ['2'] = "01103041420646",
    ['3'] = "01103041423323 334445361605",
    ['4'] = "36300444",
    ['5'] = "400003334445361605",
    ['6'] = "30100105163645443303",
    ['7'] = "004016",
    ['8'] = "13020110304142331304051636454433",
    ['9'] = "16364541301001021343",
    ['-'] = "0424",
};

static const char *strokes_of(char letter) {
    const unsigned char code = (unsigned char)letter;
    return code < PF_COUNT(STROKES) && STROKES[code] ? STROKES[code] : "";
}

static const char *next_point(const char *point) {
    return point + (point[2] == ' ' ? 3 : 2);
}

static int advance_of(char letter) {
    int width = *strokes_of(letter) ? 0 : 1;
    for (const char *point = strokes_of(letter); *point; point = next_point(point))
        width = PF_MAX(width, point[0] - '0');
    return width + SPACING;
}

double pf_label_width(const char *text, double height) {
    int width = -SPACING;
    for (; *text; text++) width += advance_of(*text);
    return width * height / BASELINE;
}

static pf_point point_in_pixels(const char *point, pf_point corner, double unit) {
    return (pf_point){corner.x + (point[0] - '0') * unit, corner.y + (point[1] - '0') * unit};
}

void pf_draw_label(pf_canvas *canvas, const char *text, pf_point centre, double height,
                   pf_rgb colour) {
    const double unit = height / BASELINE;
    pf_point corner = {centre.x - pf_label_width(text, height) / 2, centre.y - height / 2};
    for (; *text; corner.x += advance_of(*text++) * unit)
        for (const char *point = strokes_of(*text); *point; point = next_point(point))
            if (point[2] >= '0')
                pf_stroke(canvas, point_in_pixels(point, corner, unit),
                          point_in_pixels(point + 2, corner, unit), 0.4 * unit, colour);
}
