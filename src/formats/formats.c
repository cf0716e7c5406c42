/* From a file to a level: detecting its format, and handing it to that format's reader. */
#include "formats/formats.h"

#include "base/path.h"
#include "formats/other_files.h"
#include "formats/text/text.h"
#include "level/level.h"

#ifdef PATHFIND_EDITORS
#include "formats/common/json.h"
#include "formats/ldtk/ldtk.h"
#include "formats/tiled/tiled.h"
#include "formats/tiled/world.h"
#endif

const char *const pf_level_extensions[] = {".txt", ".csv",  ".tsv",  ".map", ".tmx",
                                           ".tmj", ".json", ".ldtk", NULL};

bool pf_has_level_extension(const char *path) {
    return pf_ends_with_any(path, pf_level_extensions);
}

const char *pf_format_name(pf_format format) {
    static const char *const NAMES[PF_FORMAT_COUNT] = {"auto",     "characters", "numbers", "maze",
                                                       "movingai", "tmx",        "tmj",     "ldtk"};
    return (unsigned)format < PF_FORMAT_COUNT ? NAMES[format] : "unknown";
}

/* ---- Detecting the syntax ---- */

typedef enum { SYNTAX_TEXT, SYNTAX_XML, SYNTAX_JSON, SYNTAX_LUA } file_syntax;

enum { PREFIX_SIZE = 32, LUA_HEADER_SIZE = 512 };

/* The size of the comment or Markdown fence that the text begins with, or 0. */
static size_t comment_size(pf_source text) {
    static const char *const DELIMITERS[][2] = {{"//", "\n"}, {"/*", "*/"}, {"```", "\n"}};
    for (size_t i = 0; i < PF_COUNT(DELIMITERS); i++) {
        const char *start = DELIMITERS[i][0], *end = DELIMITERS[i][1];
        if (!pf_bytes_begin_with(text.bytes, text.bytes + text.size, start)) continue;
        const char *found = pf_source_find(&text, end);
        return found ? (size_t)(found - text.bytes) + strlen(end) : text.size;
    }
    return 0;
}

/* The text's first few bytes, other than white space and comments. */
static void copy_prefix(const pf_source *source, char prefix[PREFIX_SIZE]) {
    size_t size = 0;
    for (size_t i = 0; i < source->size && size + 1 < PREFIX_SIZE;) {
        const size_t comment = comment_size((pf_source){"", source->bytes + i, source->size - i});
        if (comment == 0 && !pf_is_space(source->bytes[i])) prefix[size++] = source->bytes[i];
        i += PF_MAX(comment, 1);
    }
    prefix[size] = '\0';
}

/* A row of a character map may begin with <, so the bracket alone is not enough. */
static bool begins_xml(const char *prefix) {
    static const char *const TAGS[] = {"<?xml", "<!--",     "<!DOCTYPE",
                                       "<map",  "<tileset", "<template"};
    for (size_t i = 0; prefix[0] == '<' && i < PF_COUNT(TAGS); i++)
        if (pf_starts_with_word(prefix, TAGS[i])) return true;
    return false;
}

static bool begins_json_object(const char *prefix) {
    if (prefix[0] != '{' || prefix[1] != '"') return false;
    const char first = pf_lower(prefix[2]);
    return first == '_' || first == '$' || (first >= 'a' && first <= 'z');
}

static bool is_lua_export(const pf_source *source, const char *prefix) {
    if (!pf_starts_with_word(prefix, "return{")) return false;
    const pf_source header = {source->path, source->bytes, PF_MIN(source->size, LUA_HEADER_SIZE)};
    return pf_source_find(&header, "luaversion") || pf_source_find(&header, "tiledversion");
}

/* Such JSON is a grid of numbers, which the text reader takes. */
static bool is_array_of_rows(const pf_source *source, const char *prefix) {
    if (!pf_starts_with_word(prefix, "[[")) return false;
    for (size_t i = 0; i < source->size; i++)
        if (!pf_is_space(source->bytes[i]) && !pf_is_one_of(source->bytes[i], "0123456789-,[]"))
            return false;
    return true;
}

static bool has_editor_json_extension(const char *path) {
    const char *extension = pf_path_extension(path);
    return pf_same_word(extension, ".tmj") || pf_same_word(extension, ".ldtk");
}

/* A named format decides, then the content, and then the extension. */
static file_syntax detect_syntax(const pf_source *source, pf_format format) {
    if (format == PF_FORMAT_TMX) return SYNTAX_XML;
    if (format == PF_FORMAT_TMJ || format == PF_FORMAT_LDTK) return SYNTAX_JSON;
    if (format != PF_FORMAT_AUTO) return SYNTAX_TEXT;
    char prefix[PREFIX_SIZE];
    copy_prefix(source, prefix);
    if (begins_xml(prefix)) return SYNTAX_XML;
    if (begins_json_object(prefix)) return SYNTAX_JSON;
    if (is_lua_export(source, prefix)) return SYNTAX_LUA;
    const char *extension = pf_path_extension(source->path);
    if (pf_same_word(extension, ".tmx")) return SYNTAX_XML;
    if (has_editor_json_extension(source->path)) return SYNTAX_JSON;
    if (pf_same_word(extension, ".json") && !is_array_of_rows(source, prefix)) return SYNTAX_JSON;
    return SYNTAX_TEXT;
}

/* ---- Choosing a reader ---- */

typedef struct {
    const char *kind, *message;
} other_file;

static const other_file LUA_EXPORT = {"Tiled's Lua exports",
                                      "this is Tiled's Lua export, and level files are never run; "
                                      "use the .tmx, or pass the table to pathfind.new"};
static const other_file RULE_LIST = {PF_AUTOMAPPING_RULES,
                                     "this lists " PF_AUTOMAPPING_RULES ", and is not a level"};

static pf_status fail_not_a_level(const pf_source *source, other_file file, pf_maps *maps,
                                  pf_error *error) {
    maps->not_a_level = file.kind;
    return pf_fail(error, (pf_place){.file = source->path}, "%s", file.message);
}

#ifdef PATHFIND_EDITORS

static const other_file TILESET = {"Tiled's tilesets",
                                   "this is a Tiled tileset, not a level; name a map that uses it"};
static const other_file TEMPLATE = {
    "Tiled's templates", "this is a Tiled template, not a level; name a map that uses it"};
static const other_file WORLD = {"Tiled's worlds", "this is a Tiled world; name one of its maps"};
static const other_file LDTK_LEVEL = {
    "LDtk's level files", "this is one level of an LDtk project; name the .ldtk file instead"};
static const other_file OTHER_JSON = {"JSON that is not from Tiled or LDtk",
                                      "this JSON is not a Tiled map or an LDtk project"};

static pf_status read_xml(pf_loader *loader, const pf_source *source, const pf_config *config,
                          pf_maps *maps, pf_error *error) {
    if (!pf_source_find(source, "<map")) {
        if (pf_source_find(source, "<template"))
            return fail_not_a_level(source, TEMPLATE, maps, error);
        if (pf_source_find(source, "<tileset"))
            return fail_not_a_level(source, TILESET, maps, error);
    }
    pf_map *map = NULL;
    PF_TRY(pf_read_tmx(loader, config, source, &map, &maps->not_a_level, error));
    return pf_maps_add(pf_loader_allocator(loader), maps, map);
}

static other_file describe_other_json(const json_t *root) {
    const char *type = pf_json_string(root, "type");
    if (pf_same_word(type, "tileset") || json_object_get(root, "tilecount")) return TILESET;
    if (pf_same_word(type, "template")) return TEMPLATE;
    if (pf_same_word(type, "world")) return WORLD;
    return json_object_get(root, "layerInstances") ? LDTK_LEVEL : OTHER_JSON;
}

static pf_status read_json_tree(pf_loader *loader, const pf_source *source, const json_t *root,
                                pf_load_options options, pf_maps *maps, pf_error *error) {
    if (options.format != PF_FORMAT_TMJ && pf_is_ldtk_project(root))
        return pf_read_ldtk(loader, source->path, root, options.level, maps, error);
    if (options.format == PF_FORMAT_LDTK)
        return pf_fail(error, (pf_place){.file = source->path}, "this is not an LDtk project");
    if (options.format == PF_FORMAT_AUTO && !pf_is_tiled_map(root))
        return fail_not_a_level(source, describe_other_json(root), maps, error);
    pf_map *map = NULL;
    PF_TRY(pf_read_tiled_json(loader, options.config, source->path, root, &map, &maps->not_a_level,
                              error));
    return pf_maps_add(pf_loader_allocator(loader), maps, map);
}

/* A file that does not parse may be a damaged level, so it counts as something else only if it is
 * whole in the looser JSON of settings files, such as tsconfig.json. */
static pf_status read_json(pf_loader *loader, const pf_source *source, pf_load_options options,
                           pf_maps *maps, pf_error *error) {
    json_t *root = NULL;
    pf_status status = pf_json_parse(source, &root, error);
    if (status == PF_OK) {
        status = read_json_tree(loader, source, root, options, maps, error);
    } else if (status == PF_BAD_INPUT && pf_ends_with_word(source->path, ".json")) {
        PF_TRY(pf_json_parse_loosely(pf_loader_allocator(loader), source, &root));
        if (root && !pf_is_tiled_map(root) && !pf_is_ldtk_project(root))
            maps->not_a_level = OTHER_JSON.kind;
    }
    if (has_editor_json_extension(source->path) &&
        !pf_same_text(maps->not_a_level, PF_AUTOMAPPING_RULES))
        maps->not_a_level = NULL;
    json_decref(root);
    return status;
}

#endif

static pf_status read_syntax(pf_loader *loader, const pf_source *text, file_syntax syntax,
                             pf_load_options options, pf_maps *maps, pf_error *error) {
    if (syntax == SYNTAX_LUA) return fail_not_a_level(text, LUA_EXPORT, maps, error);
    if (syntax == SYNTAX_TEXT) {
        if (pf_is_automapping_list(text)) return fail_not_a_level(text, RULE_LIST, maps, error);
        pf_map *map = NULL;
        PF_TRY(pf_read_text(pf_loader_allocator(loader), text, options, &map, error));
        return pf_maps_add(pf_loader_allocator(loader), maps, map);
    }
#ifdef PATHFIND_EDITORS
    if (syntax == SYNTAX_XML) return read_xml(loader, text, options.config, maps, error);
    return read_json(loader, text, options, maps, error);
#else
    return pf_fail(error, (pf_place){.file = text->path},
                   "Tiled and LDtk files need a build with PATHFIND_EDITORS=ON");
#endif
}

static pf_status read_any_format(pf_loader *loader, const pf_source *source,
                                 pf_load_options options, pf_maps *maps, pf_error *error) {
    const pf_place place = {.file = source->path};
    PF_TRY(pf_check_file_size(source->size, source->path, error));
    const pf_source text = pf_without_byte_order_mark(source);
    if (pf_bytes_begin_with(text.bytes, text.bytes + text.size, "version https://git-lfs"))
        return pf_fail(error, place, "this is a Git LFS pointer; run `git lfs pull` for the file");
    const file_syntax syntax = detect_syntax(&text, options.format);
    const pf_status status = read_syntax(loader, &text, syntax, options, maps, error);
    if (status == PF_BAD_INPUT && options.format == PF_FORMAT_AUTO && !maps->not_a_level)
        pf_name_other_format(&text, syntax == SYNTAX_TEXT, error);
    return status;
}

/* The LDtk reader has checked the name already. */
static pf_status check_level_name(const pf_map *map, const char *level, pf_error *error) {
    if (!level || !*level || map->format == PF_FORMAT_LDTK || pf_same_word(level, map->name))
        return PF_OK;
    pf_fail(error, (pf_place){.file = map->file}, "has no level named '%s', only '%s'", level,
            map->name);
    return PF_NOT_FOUND;
}

/* As pf_read_maps, without joining a Tiled map to its world. */
static pf_status read_own_maps(pf_loader *loader, pf_source source, pf_load_options options,
                               pf_maps *maps, pf_error *error) {
    *maps = (pf_maps){0};
    const bool reads_file = !source.bytes;
    pf_status status = reads_file ? pf_loader_read(loader, source.path, &source, error) : PF_OK;
    if (status == PF_OK) status = read_any_format(loader, &source, options, maps, error);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): pf_fail never returns PF_OK. */
    if (status == PF_OK) status = check_level_name(maps->items[0], options.level, error);
    if (status != PF_OK) pf_maps_free(pf_loader_allocator(loader), maps);
    if (reads_file) pf_free(pf_loader_allocator(loader), source.bytes);
    return pf_explain_memory(status, source.path, error);
}

pf_status pf_read_maps(pf_loader *loader, pf_source source, pf_load_options options, pf_maps *maps,
                       pf_error *error) {
    pf_status status = read_own_maps(loader, source, options, maps, error);
#ifdef PATHFIND_EDITORS
    if (status == PF_OK && pf_is_from_tiled(maps->items[0]))
        status = pf_join_tiled_world(loader, options.config, read_own_maps, maps, error);
#endif
    if (status != PF_OK) pf_maps_free(pf_loader_allocator(loader), maps);
    return pf_explain_memory(status, source.path, error);
}

/* ---- Loading a level ---- */

/* The validator follows a level's links later, when the current folder may be another. */
static pf_status set_full_path(const pf_loader *loader, const pf_config *config, pf_map *map) {
    const bool may_link =
        map->format == PF_FORMAT_LDTK || map->border_count > 0 || (config && config->links_levels);
    if (!may_link || !pf_loader_is_on_disk(loader)) return PF_OK;
    pf_text path = {.allocator = map->arena.allocator};
    pf_full_path(&path, map->file);
    map->full_path = pf_move_to_arena(&map->arena, &path);
    return map->full_path ? PF_OK : PF_NO_MEMORY;
}

static pf_status build_level(pf_loader *loader, pf_source source, bool is_from_disk,
                             pf_load_options options, pf_level **level, pf_error *error) {
    if (!options.level) options.level = "";
    /* A game should not wait for, or fail on, a world that its config does not name. */
    const bool names_worlds = options.config && options.config->worlds.count > 0;
    pf_maps maps;
    PF_TRY((names_worlds ? pf_read_maps : read_own_maps)(loader, source, options, &maps, error));
    maps.items[0]->is_from_disk = is_from_disk;
    pf_status status = set_full_path(loader, options.config, maps.items[0]);
    if (status == PF_OK)
        status = pf_level_from_map(maps.items[0], options.config, maps.items, maps.project_count,
                                   level, error);
    pf_maps_free(pf_loader_allocator(loader), &maps);
    return pf_explain_memory(status, source.path, error);
}

pf_status pf_parse(pf_loader *loader, const char *name, const char *text, size_t size,
                   const pf_load_options *options, pf_level **level, pf_error *error) {
    *level = NULL;
    const pf_source source = {name ? name : "", size > 0 ? text : "", size};
    return build_level(loader, source, false, options ? *options : (pf_load_options){0}, level,
                       error);
}

pf_status pf_load(pf_loader *loader, const char *path, const pf_load_options *options,
                  pf_level **level, pf_error *error) {
    *level = NULL;
    pf_load_options chosen = options ? *options : (pf_load_options){0};
    pf_config *nearest = NULL;
    pf_source source;
    pf_status status = pf_loader_read(loader, path, &source, error);
    if (status == PF_OK && !chosen.config) {
        status = pf_loader_find_config(loader, path, &nearest, error);
        chosen.config = nearest;
    }
    if (status == PF_OK)
        status = build_level(loader, source, pf_loader_is_on_disk(loader), chosen, level, error);
    pf_config_release(nearest);
    pf_free(pf_loader_allocator(loader), source.bytes);
    return pf_explain_memory(status, path, error);
}
