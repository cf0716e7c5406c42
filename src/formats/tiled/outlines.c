/* Where Tiled draws an object, or a tile's collision shapes: the outlines that object_cells.c turns
 * into cells. The placement follows Tiled's own renderers. */
#include <math.h>

#include "formats/tiled/object_cells.h"

/* A curve is drawn as lines that stray from it by at most this part of a cell. */
#define TOLERANCE 1e-3
enum { MAX_QUARTER_LINES = 1024 };

/* ---- Reading a figure ---- */

static const char *scan_point(const char *text, pf_point *point) {
    text = pf_scan_coordinate(text, &point->x);
    return text && *text == ',' ? pf_scan_coordinate(text + 1, &point->y) : NULL;
}

static pf_status read_points(const pf_element *node, pf_arena *arena, pf_figure *figure,
                             pf_error *error) {
    const char *text = pf_element_string(node, "points");
    size_t count = 0;
    for (const char *letter = text; *letter; letter++) count += *letter == ',';
    /* With no points, it is one point at its position. */
    figure->point_count = PF_MAX(count, 1);
    pf_point *points = pf_arena_allocate(arena, figure->point_count, sizeof *points);
    if (!points) return PF_NO_MEMORY;
    figure->points = points;
    for (size_t i = 0; text && i < count; i++)
        text = scan_point(text + strspn(text, " "), &points[i]);
    if (text && !text[strspn(text, " ")]) return PF_OK;
    return pf_element_fail(node, error,
                           "the %s's points are not all pairs of numbers from %d to %d", node->tag,
                           -PF_MAX_COORDINATE, PF_MAX_COORDINATE);
}

static pf_status read_shape(const pf_element *object, pf_arena *arena, pf_figure *figure,
                            pf_error *error) {
    PF_EACH_CHILD(node, object) {
        for (pf_shape shape = 0; shape < PF_SHAPE_COUNT; shape++) {
            if (!pf_element_is(node, pf_shape_tags[shape])) continue;
            figure->shape = shape;
            return shape == PF_POLYGON || shape == PF_POLYLINE
                       ? read_points(node, arena, figure, error)
                       : PF_OK;
        }
    }
    return PF_OK;
}

pf_status pf_read_figure(const pf_element *node, pf_arena *arena, pf_figure *figure,
                         pf_error *error) {
    pf_point size = figure->position = (pf_point){0};
    PF_TRY(pf_element_point(node, "x", "y", &figure->position, error));
    PF_TRY(pf_element_point(node, "width", "height", &size, error));
    const bool inherits_size = (size.x <= 0 || size.y <= 0) && *pf_element_string(node, "template");
    if (!inherits_size) figure->size = size;
    PF_TRY(pf_element_number(node, "rotation", &figure->rotation, error));
    return read_shape(node, arena, figure, error);
}

/* ---- Drawing it, in pixels ---- */

typedef struct {
    pf_point corner, size;
} figure_box;

static pf_point sum(pf_point one, pf_point other) {
    return (pf_point){one.x + other.x, one.y + other.y};
}

/* The file's pixels lie flat on the ground, which isometric and oblique maps show slanted. */
static pf_point projected(const pf_geometry *geometry, pf_point point) {
    const double width = geometry->tile_width, height = geometry->tile_height;
    if (geometry->orientation == PF_ISOMETRIC)
        return (pf_point){(point.x - point.y) * width / (2 * height), (point.x + point.y) / 2};
    return (pf_point){point.x + point.y * geometry->skew.x / height,
                      point.y + point.x * geometry->skew.y / width};
}

static pf_point picture_size(pf_tiled_tile tile) {
    return tile.info ? tile.info->size : tile.tileset ? tile.tileset->tile_size : (pf_point){0};
}

/* Where a tile is drawn at `size`, from the point at `alignment` in it. Tiled scales the tileset's
 * drawing offset with the tile. */
static figure_box tile_box(pf_tiled_tile tile, pf_point size, pf_point alignment) {
    const pf_point picture = picture_size(tile);
    pf_point offset = tile.tileset ? tile.tileset->tile_offset : (pf_point){0};
    if (picture.x > 0) offset.x *= size.x / fmax(picture.x, 1);
    if (picture.y > 0) offset.y *= size.y / fmax(picture.y, 1);
    return (figure_box){{offset.x - alignment.x * size.x, offset.y - alignment.y * size.y}, size};
}

static figure_box tile_object_box(const pf_geometry *geometry, const pf_figure *figure) {
    const pf_tileset *tileset = figure->tile.tileset;
    const pf_point picture = picture_size(figure->tile);
    const pf_point size = {figure->size.x != 0 ? figure->size.x : picture.x,
                           figure->size.y != 0 ? figure->size.y : picture.y};
    const pf_point usual = {geometry->orientation == PF_ISOMETRIC ? 0.5 : 0, 1};
    return tile_box(figure->tile, size,
                    tileset && tileset->is_aligned ? tileset->alignment : usual);
}

/* Every shape with a size is a box whose corners are rounded by this much. */
static pf_point corner_radius(pf_shape shape, pf_point size) {
    const pf_point half = {fabs(size.x) / 2, fabs(size.y) / 2};
    if (shape == PF_CAPSULE) return (pf_point){fmin(half.x, half.y), fmin(half.x, half.y)};
    return shape == PF_ELLIPSE ? half : (pf_point){0};
}

static size_t lines_per_quarter(const pf_geometry *geometry, pf_point radius) {
    const double cell = PF_MIN(geometry->tile_width, geometry->tile_height);
    const double cells = fmax(radius.x, radius.y) / cell;
    return (size_t)fmin(ceil(PF_PI / 4 * sqrt(cells / (2 * TOLERANCE))), MAX_QUARTER_LINES);
}

static void draw_box(figure_box shape, pf_point radius, size_t lines, pf_point *points) {
    const pf_point half = {shape.size.x / 2, shape.size.y / 2};
    const pf_point inner = {fabs(half.x) - radius.x, fabs(half.y) - radius.y};
    static const pf_point quarters[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    for (size_t i = 0; i <= lines; i++) {
        const pf_point turn =
            pf_rotated((pf_point){1, 0}, i > 0 ? 90 * (double)i / (double)lines : 0);
        const pf_point arc = {inner.x + radius.x * turn.x, inner.y + radius.y * turn.y};
        for (size_t quarter = 0; quarter < 4; quarter++)
            points[quarter * (lines + 1) + (quarter % 2 ? lines - i : i)] =
                (pf_point){shape.corner.x + half.x + quarters[quarter].x * arc.x,
                           shape.corner.y + half.y + quarters[quarter].y * arc.y};
    }
}

/* The figure's position on the screen. */
static pf_point origin_of(const pf_geometry *geometry, const pf_figure *figure) {
    return sum(projected(geometry, figure->position), (pf_point){geometry->apex, 0});
}

/* Puts the figure's points in tracer->outline_points, in the pixels of `geometry`'s screen. */
static pf_status draw(pf_tracer *tracer, const pf_geometry *geometry, const pf_figure *figure,
                      pf_outline *outline) {
    const bool is_tile = figure->tile.id != 0;
    const pf_shape shape = is_tile ? PF_RECTANGLE : figure->shape;
    const bool has_points = shape == PF_POLYGON || shape == PF_POLYLINE;
    const figure_box frame =
        is_tile ? tile_object_box(geometry, figure)
                : (figure_box){.size = shape == PF_POINT ? (pf_point){0} : figure->size};
    const pf_point radius = corner_radius(shape, frame.size);
    const size_t lines = lines_per_quarter(geometry, radius);
    const size_t count = has_points ? figure->point_count : 4 * (lines + 1);
    PF_TRY(PF_RESERVE(&tracer->arena->allocator, tracer->outline_points, count));
    pf_point *points = tracer->outline_points;
    if (has_points)
        memcpy(points, figure->points, count * sizeof *points);
    else
        draw_box(frame, radius, lines, points);
    const bool stands_upright = is_tile || shape == PF_TEXT;
    const pf_point origin = origin_of(geometry, figure);
    for (size_t i = 0; i < count; i++)
        points[i] =
            sum(origin, pf_rotated(stands_upright ? points[i] : projected(geometry, points[i]),
                                   figure->rotation));
    *outline = (pf_outline){points, count, shape != PF_POLYLINE};
    return PF_OK;
}

/* ---- A tile's collision shapes ---- */

/* A tile on the screen: `frame` is measured from `origin`, and rotated about it. */
typedef struct {
    pf_tiled_tile tile;
    figure_box frame;
    pf_point origin;
    double rotation;
} drawn_tile;

/* From a pixel of the tile's picture. */
static pf_point to_screen(const pf_geometry *geometry, const drawn_tile *drawn, pf_point pixel) {
    const pf_point picture = picture_size(drawn->tile), size = drawn->frame.size;
    const unsigned flips = drawn->tile.flips;
    const bool is_hexagonal = geometry->orientation == PF_HEXAGONAL;
    pf_point centre = sum(drawn->frame.corner, (pf_point){size.x / 2, size.y / 2});
    pf_point point = {(pixel.x / fmax(picture.x, 1) - 0.5) * size.x,
                      (pixel.y / fmax(picture.y, 1) - 0.5) * size.y};
    if (flips & PF_FLIP_DIAGONAL && !is_hexagonal) /* the bottom-left corner stays where it is */
        centre = sum(centre, (pf_point){(size.y - size.x) / 2, (size.y - size.x) / 2});
    point = pf_flipped(point, flips, is_hexagonal);
    return sum(drawn->origin, pf_rotated(sum(centre, point), drawn->rotation));
}

static pf_status trace_tile_shapes(pf_tracer *tracer, const drawn_tile *drawn) {
    const pf_tile_info *info = drawn->tile.info;
    const pf_point diamond = drawn->tile.tileset->isometric_grid;
    pf_geometry editor = {.tile_width = tracer->geometry.tile_width,
                          .tile_height = tracer->geometry.tile_height};
    pf_point shift = {0};
    if (diamond.x >= 1 && diamond.y >= 1) { /* it lies at the bottom of the picture */
        editor = (pf_geometry){.orientation = PF_ISOMETRIC,
                               .tile_width = (int32_t)diamond.x,
                               .tile_height = (int32_t)diamond.y,
                               .apex = diamond.x / 2};
        shift.y = info->size.y - diamond.y;
    }
    for (size_t n = 0; n < info->shape_count; n++) {
        pf_outline outline;
        PF_TRY(draw(tracer, &editor, &info->shapes[n], &outline));
        for (pf_point *point = tracer->outline_points; point < outline.points + outline.count;
             point++)
            *point = pf_to_grid_space(&tracer->geometry,
                                      to_screen(&tracer->geometry, drawn, sum(*point, shift)));
        PF_TRY(pf_trace_cover(tracer, &outline));
    }
    return PF_OK;
}

pf_status pf_place_tile_shapes(pf_tracer *tracer, pf_tiled_tile tile, pf_cell cell, pf_point offset,
                               pf_spans *spans) {
    const pf_point cell_size = {tracer->geometry.tile_width, tracer->geometry.tile_height};
    const pf_point size = tile.tileset->scales_to_cell ? cell_size : tile.info->size;
    const pf_point bottom_left = sum(pf_geometry_centre(&tracer->geometry, cell),
                                     (pf_point){-cell_size.x / 2, cell_size.y / 2});
    const drawn_tile drawn = {tile, tile_box(tile, size, (pf_point){0, 1}),
                              sum(bottom_left, offset), 0};
    PF_TRY(trace_tile_shapes(tracer, &drawn));
    return pf_take_spans(tracer, cell, spans);
}

/* ---- Objects ---- */

static pf_cell cell_at_pixel(const pf_tracer *tracer, pf_point pixel) {
    return pf_trace_point(tracer, pf_to_grid_space(&tracer->geometry, pixel));
}

/* For an object that covers nothing: a cell off the map, though the object may touch its border. */
static pf_cell cell_off_map(const pf_tracer *tracer, const pf_outline *outline) {
    const pf_cell size =
        pf_as_rows(tracer->geometry.stagger, (pf_cell){tracer->row_length, tracer->row_count});
    pf_cell cell = {0};
    for (size_t i = 0; i < outline->count; i++) {
        cell = pf_trace_point(tracer, outline->points[i]);
        if (cell.x < 0 || cell.y < 0 || cell.x >= size.x || cell.y >= size.y) break;
    }
    return cell;
}

static pf_status place_tile_object(pf_tracer *tracer, const drawn_tile *drawn, pf_object *object) {
    /* Its foot is the middle of its bottom edge, moved just off any border between cells. */
    const figure_box frame = drawn->frame;
    const pf_point foot =
        sum(frame.corner, (pf_point){frame.size.x / 2 - TOLERANCE, frame.size.y - 0.5});
    object->pivot = cell_at_pixel(tracer, sum(drawn->origin, pf_rotated(foot, drawn->rotation)));
    object->pose = (pf_tile_pose){drawn->tile.flips, drawn->rotation};
    if (!drawn->tile.info || !drawn->tile.info->has_shape) return PF_OK;
    PF_TRY(trace_tile_shapes(tracer, drawn));
    return pf_take_spans(tracer, (pf_cell){0}, &object->shape);
}

pf_status pf_place_object(pf_tracer *tracer, const pf_figure *figure, pf_point offset,
                          pf_object *object) {
    const pf_geometry *geometry = &tracer->geometry;
    pf_outline outline;
    PF_TRY(draw(tracer, geometry, figure, &outline));
    for (pf_point *point = tracer->outline_points; point < outline.points + outline.count; point++)
        *point = pf_to_grid_space(geometry, sum(*point, offset));
    PF_TRY(pf_trace_cover(tracer, &outline));
    PF_TRY(pf_take_spans(tracer, (pf_cell){0}, &object->spans));
    const pf_spans cells = object->spans;
    object->anchor = cells.count > 0 ? (pf_cell){cells.items[0].x, cells.items[0].y}
                                     : cell_off_map(tracer, &outline);
    object->is_polyline = !outline.is_closed;

    const pf_point origin = sum(origin_of(geometry, figure), offset);
    if (figure->tile.id != 0)
        return place_tile_object(tracer,
                                 &(drawn_tile){figure->tile, tile_object_box(geometry, figure),
                                               origin, figure->rotation},
                                 object);
    object->pivot = cell_at_pixel(tracer, origin);
    return object->is_polyline ? pf_trace_fences(tracer, &outline, object) : PF_OK;
}
