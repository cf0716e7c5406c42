#include "formats/tiled/outline.h"

#include "formats/tiled/rotation.h"

/* A curve is drawn as lines that stray from it by at most this part of a cell. */
#define TOLERANCE 1e-3
enum { MOST_QUARTER_LINES = 1024 };

/* The file's pixels lie flat on the ground, which isometric and oblique maps show slanted. */
static pf_point projected(const pf_geometry *geometry, pf_point point) {
    const double width = geometry->tile_width, height = geometry->tile_height;
    if (geometry->orientation == PF_ISOMETRIC)
        return (pf_point){(point.x - point.y) * width / (2 * height), (point.x + point.y) / 2};
    return (pf_point){point.x + point.y * geometry->skew.x / height,
                      point.y + point.x * geometry->skew.y / width};
}

typedef struct {
    pf_point corner, size;
} box;

/* Tiled scales a tileset's drawing offset with the object. */
static double offset_along(double offset, double size, double tile_size) {
    return tile_size > 0 ? offset * size / fmax(tile_size, 1) : offset;
}

static box tile_box(const pf_geometry *geometry, const pf_figure *figure) {
    const pf_tiled_tile *tile = &figure->tile;
    const pf_point size = {figure->size.x != 0 ? figure->size.x : tile->size.x,
                           figure->size.y != 0 ? figure->size.y : tile->size.y};
    pf_point anchor = {geometry->orientation == PF_ISOMETRIC ? 0.5 : 0, 1};
    if (tile->tileset.is_aligned) anchor = tile->tileset.alignment;
    const pf_point offset = tile->tileset.tile_offset;
    return (box){{offset_along(offset.x, size.x, tile->size.x) - anchor.x * size.x,
                  offset_along(offset.y, size.y, tile->size.y) - anchor.y * size.y},
                 size};
}

/* The middle of a tile object's bottom edge, moved just off any border between cells. */
static pf_point foot_of(const pf_geometry *geometry, const pf_figure *figure) {
    const box frame = tile_box(geometry, figure);
    const double left = geometry->orientation == PF_ORTHOGONAL ? TOLERANCE : 0;
    return (pf_point){frame.corner.x + frame.size.x / 2 - left,
                      frame.corner.y + frame.size.y - 0.5};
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
    return (size_t)fmin(ceil(PF_PI / 4 * sqrt(cells / (2 * TOLERANCE))), MOST_QUARTER_LINES);
}

static void draw_box(box shape, pf_point radius, size_t lines, pf_point *points) {
    const pf_point half = {shape.size.x / 2, shape.size.y / 2};
    const pf_point inner = {fabs(half.x) - radius.x, fabs(half.y) - radius.y};
    static const pf_point quarters[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    for (size_t i = 0; i <= lines; i++) {
        const pf_rotation turn = pf_rotation_by(i > 0 ? 90 * (double)i / (double)lines : 0);
        const pf_point arc = {inner.x + radius.x * turn.cosine, inner.y + radius.y * turn.sine};
        for (size_t quarter = 0; quarter < 4; quarter++)
            points[quarter * (lines + 1) + (quarter % 2 ? lines - i : i)] =
                (pf_point){shape.corner.x + half.x + quarters[quarter].x * arc.x,
                           shape.corner.y + half.y + quarters[quarter].y * arc.y};
    }
}

/* Gives the figure's points from its position, before rotation. */
static pf_status draw(const pf_map *map, const pf_figure *figure, pf_point **points,
                      size_t *count) {
    const bool is_tile = figure->tile.id != 0;
    const pf_shape shape = is_tile ? PF_RECTANGLE : figure->shape;
    if (shape == PF_POLYGON || shape == PF_POLYLINE) {
        *count = figure->point_count;
        PF_TRY(PF_RESERVE(&map->arena.allocator, *points, *count));
        memcpy(*points, figure->points, *count * sizeof **points);
        return PF_OK;
    }
    const box frame = is_tile ? tile_box(&map->geometry, figure)
                              : (box){.size = shape == PF_POINT ? (pf_point){0} : figure->size};
    const pf_point radius = corner_radius(shape, frame.size);
    const size_t lines = lines_per_quarter(&map->geometry, radius);
    PF_TRY(PF_RESERVE(&map->arena.allocator, *points, 4 * (lines + 1)));
    draw_box(frame, radius, lines, *points);
    *count = 4 * (lines + 1);
    return PF_OK;
}

pf_status pf_outline_figure(const pf_map *map, const pf_figure *figure, pf_point offset,
                            pf_point **buffer, pf_outline *outline) {
    const pf_geometry *geometry = &map->geometry;
    size_t count;
    PF_TRY(draw(map, figure, buffer, &count));
    const bool stands_upright = figure->tile.id != 0 || figure->shape == PF_TEXT;
    const pf_point position = projected(geometry, figure->position);
    const pf_point origin = {position.x + geometry->apex + offset.x, position.y + offset.y};
    const pf_rotation rotation = pf_rotation_by(figure->rotation);
    pf_point *points = *buffer;
    for (size_t i = 0; i < count; i++) {
        const pf_point point =
            pf_rotated(stands_upright ? points[i] : projected(geometry, points[i]), rotation);
        points[i] =
            pf_geometry_to_lattice(geometry, (pf_point){origin.x + point.x, origin.y + point.y});
    }
    const pf_point foot =
        pf_rotated(figure->tile.id != 0 ? foot_of(geometry, figure) : (pf_point){0}, rotation);
    *outline = (pf_outline){
        points, count, figure->tile.id != 0 || figure->shape != PF_POLYLINE,
        pf_geometry_to_lattice(geometry, (pf_point){origin.x + foot.x, origin.y + foot.y})};
    return PF_OK;
}
