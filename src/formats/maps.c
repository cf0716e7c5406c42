/* Handing a file to the reader of its format. */
#include "base/os.h"
#include "base/words.h"
#include "formats/bytes.h"
#include "formats/detect.h"
#include "formats/text/text.h"

#ifdef PATHFIND_EDITORS
#include "formats/editors.h"
#endif

const char *const pf_level_extensions[] = {".txt", ".csv",  ".tsv",  ".map", ".tmx",
                                           ".tmj", ".json", ".ldtk", NULL};

bool pf_has_level_extension(const char *path) {
    for (const char *const *extension = pf_level_extensions; *extension; extension++)
        if (pf_ends_with_word(path, *extension)) return true;
    return false;
}

const char *pf_format_name(pf_format format) {
    static const char *const NAMES[PF_FORMAT_COUNT] = {"auto",     "characters", "numbers", "maze",
                                                       "movingai", "tmx",        "tmj",     "ldtk"};
    return (unsigned)format < PF_FORMAT_COUNT ? NAMES[format] : "unknown";
}

pf_status pf_maps_add(const pf_allocator *allocator, pf_maps *maps, pf_map *map) {
    if (PF_RESERVE(allocator, maps->items, maps->project_count + 1) != PF_OK) {
        pf_map_release(map);
        return PF_NO_MEMORY;
    }
    maps->items[maps->project_count++] = map;
    maps->count = maps->project_count;
    return PF_OK;
}

void pf_maps_free(const pf_allocator *allocator, pf_maps *maps) {
    for (size_t i = 0; i < maps->project_count; i++) pf_map_release(maps->items[i]);
    pf_free(allocator, maps->items);
    *maps = (pf_maps){.not_a_level = maps->not_a_level};
}

pf_status pf_pass_over(const pf_source *source, const char *why, pf_maps *maps, pf_error *error) {
    maps->not_a_level = true;
    return pf_fail(error, (pf_place){.file = source->path}, "%s", why);
}

static pf_status read_any(pf_loader *loader, const pf_source *source, pf_format format,
                          const char *level, pf_maps *maps, pf_error *error) {
    PF_TRY(pf_check_file_size(source->size, source->path, error));
    const pf_source text = pf_without_byte_order_mark(source);
    const pf_syntax syntax = pf_detect_syntax(&text, format);
    if (syntax == PF_SYNTAX_LUA)
        return pf_pass_over(source,
                            "this is Tiled's Lua export, and level files are never run; "
                            "use the .tmx, or pass the table to pathfind.new",
                            maps, error);
    if (syntax == PF_SYNTAX_TEXT) {
        pf_map *map = NULL;
        PF_TRY(pf_read_text(pf_loader_allocator(loader), &text, format, &map, error));
        return pf_maps_add(pf_loader_allocator(loader), maps, map);
    }
#ifdef PATHFIND_EDITORS
    if (syntax == PF_SYNTAX_XML) return pf_read_editor_xml(loader, &text, maps, error);
    return pf_read_editor_json(loader, &text, format, level, maps, error);
#else
    (void)level;
    return pf_fail(error, (pf_place){.file = source->path},
                   "Tiled and LDtk files need a build with PATHFIND_EDITORS=ON");
#endif
}

/* The reader of a project has chosen the level already. */
static pf_status check_name(const pf_map *map, const char *level, pf_error *error) {
    if (!level || !*level || map->format == PF_FORMAT_LDTK || pf_same_word(level, map->name))
        return PF_OK;
    pf_fail(error, (pf_place){.file = map->file}, "has no level named '%s', only '%s'", level,
            map->name);
    return PF_NOT_FOUND;
}

pf_status pf_read_maps(pf_loader *loader, const pf_source *source, pf_format format,
                       const char *level, pf_maps *maps, pf_error *error) {
    *maps = (pf_maps){0};
    pf_status status = read_any(loader, source, format, level, maps, error);
    if (status == PF_OK) status = check_name(maps->items[0], level, error);
    if (status != PF_OK) pf_maps_free(pf_loader_allocator(loader), maps);
    return pf_explain_memory(status, source->path, error);
}

pf_status pf_load_maps(pf_loader *loader, pf_source source, pf_format format, const char *level,
                       pf_maps *maps, pf_error *error) {
    if (source.bytes) return pf_read_maps(loader, &source, format, level, maps, error);
    *maps = (pf_maps){0};
    PF_TRY(pf_loader_read(loader, source.path, &source, error));
    const pf_status status = pf_read_maps(loader, &source, format, level, maps, error);
    pf_free(pf_loader_allocator(loader), source.bytes);
    return status;
}
