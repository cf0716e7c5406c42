#include "cli/picture/canvas.h"

#include <math.h>
#include <png.h>
#include <string.h>

enum { CHANNELS = 3, STRIPE_PERIOD = 7, STRIPE_WIDTH = 2, MOST_SIDES = 6 };

#define FULL_TURN 6.283185307179586

/* The pixels left <= x < right and top <= y < bottom. */
typedef struct {
    int left, top, right, bottom;
} area;

pf_canvas pf_canvas_create(int width, int height) {
    const size_t size = (size_t)width * (size_t)height * CHANNELS;
    return (pf_canvas){width, height, memset(pf_allocate(&pf_tool_memory, size, 1), 0xFF, size)};
}

pf_text pf_canvas_finish(pf_canvas *canvas) {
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

static area clip(const pf_canvas *canvas, area wanted) {
    return (area){PF_MAX(wanted.left, 0), PF_MAX(wanted.top, 0),
                  PF_MIN(wanted.right, canvas->width), PF_MIN(wanted.bottom, canvas->height)};
}

static area around(const pf_canvas *canvas, pf_point one, pf_point other, double reach) {
    return clip(canvas, (area){(int)(fmin(one.x, other.x) - reach - 1),
                               (int)(fmin(one.y, other.y) - reach - 1),
                               (int)(fmax(one.x, other.x) + reach + 2),
                               (int)(fmax(one.y, other.y) + reach + 2)});
}

/* `outside` is how far the pixel's centre lies beyond the shape's edge; within it, negative. */
static inline void paint_pixel(pf_canvas *canvas, int x, int y, pf_paint paint, double outside) {
    if (outside >= 0.5) return;
    const pf_rgb colour = (x + y) % STRIPE_PERIOD < STRIPE_WIDTH ? paint.stripes : paint.colour;
    const int cover = outside <= -0.5 ? 256 : (int)((0.5 - outside) * 256);
    uint8_t *pixel = canvas->pixels + ((size_t)y * (size_t)canvas->width + (size_t)x) * CHANNELS;
    for (int i = 0; i < CHANNELS; i++) {
        const int channel = (int)(colour >> 8 * (CHANNELS - 1 - i) & 0xFF);
        pixel[i] = (uint8_t)((channel * cover + pixel[i] * (256 - cover)) >> 8);
    }
}

void pf_fill_box(pf_canvas *canvas, int left, int top, int width, int height, pf_paint paint) {
    const area box = clip(canvas, (area){left, top, left + width, top + height});
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++) paint_pixel(canvas, x, y, paint, -1);
}

void pf_fill_polygon(pf_canvas *canvas, pf_polygon polygon, pf_point centre, double radius,
                     pf_paint paint) {
    pf_point faces[MOST_SIDES];
    for (int i = 0; i < polygon.sides; i++) {
        const double angle = FULL_TURN * (polygon.turn + (double)i / polygon.sides);
        faces[i] = (pf_point){cos(angle), sin(angle)};
    }
    const area box = around(canvas, centre, centre, radius / cos(FULL_TURN / 2 / polygon.sides));
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            const pf_point offset = {x + 0.5 - centre.x, y + 0.5 - centre.y};
            double farthest = 0;
            for (int i = 0; i < polygon.sides; i++)
                farthest = PF_MAX(farthest, offset.x * faces[i].x + offset.y * faces[i].y);
            paint_pixel(canvas, x, y, paint, farthest - radius);
        }
    }
}

void pf_stroke(pf_canvas *canvas, pf_point from, pf_point to, double radius, pf_rgb colour) {
    const pf_point run = {to.x - from.x, to.y - from.y};
    const double squared_length = run.x * run.x + run.y * run.y;
    const area box = around(canvas, from, to, radius);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            const pf_point offset = {x + 0.5 - from.x, y + 0.5 - from.y};
            const double along = offset.x * run.x + offset.y * run.y;
            const double share = along <= 0 ? 0 : PF_MIN(along / squared_length, 1);
            const pf_point gap = {offset.x - share * run.x, offset.y - share * run.y};
            paint_pixel(canvas, x, y, pf_plain(colour),
                        sqrt(gap.x * gap.x + gap.y * gap.y) - radius);
        }
    }
}
