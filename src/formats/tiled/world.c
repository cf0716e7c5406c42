/* Reads a .world file, and joins a map to those that touch it there. */
#include "formats/tiled/world.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <math.h>
#include <pcre2.h>
#include <stdlib.h>

#include "base/path.h"
#include "formats/common/json.h"

enum { MAX_WORLD_MAPS = 65536, MAX_MATCH_STEPS = 100000 };

static const char *const MAP_EXTENSIONS[] = {".tmx", ".tmj", ".json"};

/* ---- The file ---- */

typedef struct {
    pf_loader *loader;
    pf_tiled_world *world;
    pf_text path, full_path;
    pf_error *error;
} world_reader;

/* A map that is listed twice keeps its first place, as in Tiled. */
static pf_status add_map(world_reader *reader, const char *reference, pf_tiled_world_map map) {
    pf_tiled_world *world = reader->world;
    uint32_t number = 0;
    PF_TRY(pf_path_resolve(&reader->path, world->path, reference));
    PF_TRY(pf_loader_identify(reader->loader, reader->path.bytes, &reader->full_path));
    PF_TRY(pf_index_add(&world->paths, reader->full_path.bytes, reader->full_path.size, &number));
    if (number < world->count) return PF_OK;
    if (world->count == MAX_WORLD_MAPS)
        return pf_fail(reader->error, (pf_place){.file = world->path},
                       "the world is over the limit of %d maps", MAX_WORLD_MAPS);
    map.path = pf_move_to_arena(&world->arena, &reader->path);
    map.full_path = pf_move_to_arena(&world->arena, &reader->full_path);
    if (!map.path || !map.full_path) return PF_NO_MEMORY;
    PF_TRY(PF_RESERVE(&world->arena.allocator, world->maps, world->count + 1));
    world->maps[world->count++] = map;
    return PF_OK;
}

/* Tiled takes anything but a number for the default, which would put the map in the wrong place. */
static pf_status read_point(const world_reader *reader, const json_t *object, const char *x_key,
                            const char *y_key, pf_point *point) {
    const json_t *x = json_object_get(object, x_key), *y = json_object_get(object, y_key);
    if ((x && !json_is_number(x)) || (y && !json_is_number(y)))
        return pf_fail(reader->error, (pf_place){.file = reader->world->path},
                       "each \"%s\" and \"%s\" must be a number", x_key, y_key);
    *point = (pf_point){x ? json_number_value(x) : point->x, y ? json_number_value(y) : point->y};
    return PF_OK;
}

static pf_status add_listed_map(world_reader *reader, const json_t *json) {
    pf_tiled_world_map map = {0};
    const char *reference = pf_json_string(json, "fileName");
    if (!*reference)
        return pf_fail(reader->error, (pf_place){.file = reader->world->path},
                       "one of its maps has no \"fileName\"");
    PF_TRY(read_point(reader, json, "x", "y", &map.position));
    PF_TRY(read_point(reader, json, "width", "height", &map.size));
    return add_map(reader, reference, map);
}

/* A regular expression for the names of files. Tiled matches them with PCRE2 too. */
typedef struct {
    const char *text;
    pf_point multiplier, offset, size;
    pcre2_code *code;
    pcre2_match_context *limits;
    pcre2_match_data *match;
} name_pattern;

static void *allocate_for_pcre(size_t size, void *allocator) {
    return pf_allocate(allocator, size, 1);
}

static void free_for_pcre(void *block, void *allocator) {
    pf_free(allocator, block);
}

static pf_status fail_pattern(const world_reader *reader, const name_pattern *pattern, int code) {
    if (code == PCRE2_ERROR_HEAP_FAILED || code == PCRE2_ERROR_NOMEMORY) return PF_NO_MEMORY;
    PCRE2_UCHAR cause[128] = "";
    pcre2_get_error_message(code, cause, sizeof cause);
    return pf_fail(reader->error, (pf_place){.file = reader->world->path},
                   "the pattern \"%s\" cannot be used: %s", pattern->text, (const char *)cause);
}

/* The caller frees whatever this has made, even if it fails. */
static pf_status compile_pattern(const world_reader *reader, pcre2_general_context *memory,
                                 name_pattern *pattern) {
    pattern->limits = pcre2_match_context_create(memory);
    pattern->match = pcre2_match_data_create(3, memory);
    pcre2_compile_context *context =
        pattern->limits && pattern->match ? pcre2_compile_context_create(memory) : NULL;
    if (!context) return PF_NO_MEMORY;
    pcre2_set_match_limit(pattern->limits, MAX_MATCH_STEPS);
    int code = 0;
    size_t offset = 0;
    pattern->code = pcre2_compile((PCRE2_SPTR)pattern->text, PCRE2_ZERO_TERMINATED,
                                  PCRE2_MATCH_INVALID_UTF, &code, &offset, context);
    pcre2_compile_context_free(context);
    if (!pattern->code) return fail_pattern(reader, pattern, code);
    uint32_t groups = 0;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    if (groups == 2) return PF_OK;
    return pf_fail(reader->error, (pf_place){.file = reader->world->path},
                   "the pattern \"%s\" must capture two numbers", pattern->text);
}

/* What is not a whole number is 0 to Tiled. */
static double number_in(pcre2_match_data *match, uint32_t group) {
    char text[32];
    size_t size = sizeof text;
    int64_t number = 0;
    const bool is_number =
        pcre2_substring_copy_bynumber(match, group, (PCRE2_UCHAR *)text, &size) == 0 &&
        pf_integer_between(text, INT32_MIN, INT32_MAX, &number);
    return is_number ? (double)number : 0;
}

static pf_status add_if_matching(world_reader *reader, const name_pattern *pattern,
                                 const char *name) {
    const int result = pcre2_match(pattern->code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0,
                                   pattern->match, pattern->limits);
    if (result == PCRE2_ERROR_NOMATCH) return PF_OK;
    if (result < 0) return fail_pattern(reader, pattern, result);
    const pf_point position = {
        number_in(pattern->match, 1) * pattern->multiplier.x + pattern->offset.x,
        number_in(pattern->match, 2) * pattern->multiplier.y + pattern->offset.y};
    return add_map(reader, name, (pf_tiled_world_map){.position = position, .size = pattern->size});
}

static pf_status add_matching_maps(world_reader *reader, const name_pattern *pattern) {
    const pf_place place = {.file = reader->world->path};
    if (!pf_loader_is_on_disk(reader->loader))
        return pf_fail(reader->error, place, "its patterns need a folder that can be listed");
    for (size_t i = 0; i < PF_COUNT(MAP_EXTENSIONS); i++) {
        pf_names paths;
        PF_TRY(pf_loader_find_beside(reader->loader, place.file, MAP_EXTENSIONS[i], &paths));
        for (size_t k = 0; k < paths.count; k++)
            PF_TRY(add_if_matching(reader, pattern, pf_path_name(paths.items[k])));
    }
    return PF_OK;
}

static pf_status add_pattern(world_reader *reader, const json_t *json) {
    name_pattern pattern = {pf_json_string(json, "regexp"), .multiplier = {1, 1}};
    PF_TRY(read_point(reader, json, "multiplierX", "multiplierY", &pattern.multiplier));
    PF_TRY(read_point(reader, json, "offsetX", "offsetY", &pattern.offset));
    pattern.size = (pf_point){fabs(pattern.multiplier.x), fabs(pattern.multiplier.y)};
    PF_TRY(read_point(reader, json, "mapWidth", "mapHeight", &pattern.size));
    pcre2_general_context *memory = pcre2_general_context_create(allocate_for_pcre, free_for_pcre,
                                                                 &reader->world->arena.allocator);
    pf_status status = memory ? compile_pattern(reader, memory, &pattern) : PF_NO_MEMORY;
    if (status == PF_OK) status = add_matching_maps(reader, &pattern);
    pcre2_code_free(pattern.code);
    pcre2_match_data_free(pattern.match);
    pcre2_match_context_free(pattern.limits);
    pcre2_general_context_free(memory);
    return status;
}

static int compare_positions(const void *one, const void *other) {
    const pf_tiled_world_map *ours = one, *theirs = other;
    if (ours->position.y != theirs->position.y)
        return ours->position.y < theirs->position.y ? -1 : 1;
    if (ours->position.x != theirs->position.x)
        return ours->position.x < theirs->position.x ? -1 : 1;
    return strcmp(ours->full_path, theirs->full_path);
}

static pf_status add_all_maps(world_reader *reader, const json_t *root) {
    pf_tiled_world *world = reader->world;
    const json_t *maps = json_object_get(root, "maps");
    const json_t *patterns = json_object_get(root, "patterns");
    for (size_t i = 0; i < json_array_size(maps); i++)
        PF_TRY(add_listed_map(reader, json_array_get(maps, i)));
    for (size_t i = 0; i < json_array_size(patterns); i++)
        PF_TRY(add_pattern(reader, json_array_get(patterns, i)));
    if (world->count > 1) qsort(world->maps, world->count, sizeof *world->maps, compare_positions);
    pf_index_clear(&world->paths);
    for (uint32_t i = 0, number = 0; i < world->count; i++) {
        const char *path = world->maps[i].full_path;
        PF_TRY(pf_index_add(&world->paths, path, strlen(path), &number));
    }
    return PF_OK;
}

/* Other programs keep XML or binary data under this extension. An empty file may have been ours. */
static bool is_another_programs(const pf_source *source) {
    const int first = pf_first_visible_byte(source);
    return first >= 0 && first != '{' && !pf_source_find(source, "\"fileName\"") &&
           !pf_source_find(source, "\"regexp\"");
}

static pf_status fill_world(pf_loader *loader, pf_tiled_world *world, pf_error *error) {
    const pf_allocator allocator = world->arena.allocator;
    pf_source source;
    const pf_status read = pf_loader_read(loader, world->path, &source, error);
    if (read != PF_OK) return read == PF_NOT_FOUND ? PF_BAD_INPUT : read; /* the map was found */
    world_reader reader = {
        loader, world, {.allocator = allocator}, {.allocator = allocator}, error};
    json_t *root = NULL;
    pf_status status = pf_json_parse(&source, &root, error);
    if (status == PF_BAD_INPUT && is_another_programs(&source)) status = PF_OK;
    if (status == PF_OK) status = add_all_maps(&reader, root);
    json_decref(root);
    pf_text_free(&reader.path);
    pf_text_free(&reader.full_path);
    pf_free(&allocator, source.bytes);
    return status;
}

static void release_world(void *value) {
    pf_tiled_world *world = value;
    pf_free(&world->arena.allocator, world->maps);
    pf_index_free(&world->paths);
    pf_arena_free(&world->arena);
}

pf_status pf_read_tiled_world(pf_loader *loader, const char *path, const pf_tiled_world **world,
                              pf_error *error) {
    *world = pf_loader_cached(loader, "world", path);
    if (*world) return PF_OK;
    pf_arena arena = {.allocator = *pf_loader_allocator(loader)};
    pf_tiled_world *made = pf_arena_allocate(&arena, 1, sizeof *made);
    if (!made) return PF_NO_MEMORY;
    *made = (pf_tiled_world){.arena = arena, .paths.allocator = arena.allocator};
    made->path = pf_arena_strdup(&made->arena, path);
    const pf_status status = made->path ? fill_world(loader, made, error) : PF_NO_MEMORY;
    if (status != PF_OK) {
        release_world(made);
        return status;
    }
    *world = made;
    return pf_loader_cache(loader, "world", path, made, release_world);
}

/* ---- A map's neighbours ---- */

/* A map's true size is known only once it is read. But it will not have grown over the corner of
 * another. */
static bool may_cover(const pf_tiled_world *world, const pf_tiled_world_map *map, pf_point pixel) {
    if (pixel.x < map->position.x || pixel.y < map->position.y) return false;
    if (pixel.x < map->position.x + map->size.x && pixel.y < map->position.y + map->size.y)
        return true;
    for (const pf_tiled_world_map *other = map + 1;
         other < world->maps + world->count && other->position.y <= pixel.y; other++)
        if (other->position.x >= map->position.x && other->position.x <= pixel.x) return false;
    return true;
}

/* Tries the pixel just outside each of our sides that is nearest to the map's corner. */
static bool may_touch(const pf_tiled_world *world, const pf_tiled_world_map *map,
                      pf_placement ours) {
    const double left = ours.position.x, right = left + ours.size.x;
    const double top = ours.position.y, bottom = top + ours.size.y;
    const double x = PF_MIN(PF_MAX(map->position.x, left), right - 1);
    const double y = PF_MIN(PF_MAX(map->position.y, top), bottom - 1);
    return may_cover(world, map, (pf_point){left - 1, y}) ||
           may_cover(world, map, (pf_point){x, top - 1}) ||
           (map->position.x == right && may_cover(world, map, (pf_point){right, y})) ||
           (map->position.y == bottom && may_cover(world, map, (pf_point){x, bottom}));
}

/* An infinite map may reach any way from its position, by its saved size or as far as the position
 * of another. */
static bool may_extend_to(const pf_tiled_world *world, const pf_tiled_world_map *map,
                          const pf_tiled_world_map *own, pf_placement ours) {
    const pf_point from = map->position, low = ours.position;
    const pf_point to = {PF_MIN(PF_MAX(from.x, low.x - 1), low.x + ours.size.x),
                         PF_MIN(PF_MAX(from.y, low.y - 1), low.y + ours.size.y)};
    if (fabs(to.x - from.x) <= map->size.x && fabs(to.y - from.y) <= map->size.y) return true;
    for (const pf_tiled_world_map *other = world->maps; other < world->maps + world->count; other++)
        if (other != map && other != own &&
            (other->position.x - from.x) * (other->position.x - to.x) <= 0 &&
            (other->position.y - from.y) * (other->position.y - to.y) <= 0)
            return false;
    return true;
}

/* A position in a world is that of the editor's cell 0,0. Only rectangles of cells have sides that
 * can meet, so other maps are left with no size. */
static void place_map(pf_map *map, pf_point position) {
    const pf_geometry *geometry = &map->geometry;
    const pf_box cells = map->bounds;
    map->placement.position = position;
    if (geometry->orientation != PF_ORTHOGONAL || geometry->skew.x != 0 || geometry->skew.y != 0)
        return;
    const double width = geometry->tile_width, height = geometry->tile_height;
    map->placement.position.x += (geometry->corner.x + cells.first.x) * width;
    map->placement.position.y += (geometry->corner.y + cells.first.y) * height;
    map->placement.size = (pf_point){(cells.last.x - cells.first.x + 1) * width,
                                     (cells.last.y - cells.first.y + 1) * height};
}

typedef struct {
    pf_loader *loader;
    pf_config *config;
    pf_map_reader *read;
    pf_maps *maps;
    pf_text full_path, name, path;
} world_joiner;

/* The link to a map that cannot be read must be reported, so the world's size stands in for it. */
static pf_status add_unread_border(pf_map *map, const pf_tiled_world_map *other, const char *name) {
    pf_map stand_in = {.geometry = {.tile_width = map->geometry.tile_width,
                                    .tile_height = map->geometry.tile_height},
                       .placement = {.position = other->position, .size = other->size}};
    const pf_cell last = pf_geometry_cell(&stand_in.geometry, other->size);
    stand_in.bounds.last =
        (pf_cell){PF_MIN(last.x, PF_MAX_SIDE) - 1, PF_MIN(last.y, PF_MAX_SIDE) - 1};
    return pf_map_add_border(map, &stand_in, (pf_border){.level = name, .neighbour = PF_ABSENT});
}

static pf_status join_neighbour(world_joiner *joiner, const pf_tiled_world_map *other) {
    const pf_allocator *allocator = pf_loader_allocator(joiner->loader);
    pf_map *map = joiner->maps->items[0];
    PF_TRY(pf_path_relative(&joiner->name, joiner->full_path.bytes, other->full_path));
    PF_TRY(pf_path_resolve(&joiner->path, map->file, joiner->name.bytes));
    /* A link finds a file of its own kind without the extension. */
    char *name = joiner->name.bytes, *dot = strchr(pf_path_name(name), '.');
    if (dot && strcmp(dot, pf_path_extension(map->file)) == 0) *dot = '\0';

    pf_maps read = {0};
    pf_status status = joiner->read(joiner->loader, (pf_source){.path = joiner->path.bytes},
                                    (pf_load_options){.config = joiner->config}, &read, NULL);
    if (status != PF_OK)
        return status == PF_NO_MEMORY ? status : add_unread_border(map, other, name);
    const pf_border border = {.level = name, .neighbour = (uint32_t)joiner->maps->project_count};
    place_map(read.items[0], other->position);
    status = pf_maps_add(allocator, joiner->maps, pf_map_retain(read.items[0]));
    joiner->maps->count = 1;
    if (status == PF_OK) status = pf_map_add_border(map, read.items[0], border);
    pf_maps_free(allocator, &read);
    return status;
}

static pf_status join_first_world(world_joiner *joiner, pf_names paths, pf_error *error) {
    pf_map *map = joiner->maps->items[0];
    PF_TRY(pf_loader_identify(joiner->loader, map->file, &joiner->full_path));
    const pf_tiled_world *world = NULL;
    uint32_t number = PF_ABSENT;
    for (size_t i = 0; i < paths.count && number == PF_ABSENT; i++) {
        PF_TRY(pf_read_tiled_world(joiner->loader, paths.items[i], &world, error));
        number = pf_index_find(&world->paths, joiner->full_path.bytes, joiner->full_path.size);
    }
    if (number == PF_ABSENT) return PF_OK;
    map->placement.world = pf_arena_strdup(&map->arena, world->path);
    if (!map->placement.world) return PF_NO_MEMORY;
    place_map(map, world->maps[number].position);
    const pf_tiled_world_map *own = &world->maps[number], *end = world->maps + world->count;
    for (const pf_tiled_world_map *other = world->maps; other < end; other++) {
        if (other == own || map->placement.size.x == 0) continue;
        if (may_touch(world, other, map->placement) ||
            (map->is_infinite && may_extend_to(world, other, own, map->placement)))
            PF_TRY(join_neighbour(joiner, other));
    }
    return PF_OK;
}

pf_status pf_join_tiled_world(pf_loader *loader, pf_config *config, pf_map_reader *read,
                              pf_maps *maps, pf_error *error) {
    pf_names paths = config ? config->worlds : (pf_names){0};
    if (!paths.items)
        PF_TRY(pf_loader_find_above(loader, maps->items[0]->file, PF_TILED_WORLD, &paths));
    if (paths.count == 0) return PF_OK;
    const pf_text empty = {.allocator = *pf_loader_allocator(loader)};
    world_joiner joiner = {loader, config, read, maps, empty, empty, empty};
    const pf_status status = join_first_world(&joiner, paths, error);
    pf_text_free(&joiner.full_path);
    pf_text_free(&joiner.name);
    pf_text_free(&joiner.path);
    return status;
}
