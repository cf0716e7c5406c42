#include "formats/editors.h"

#include "base/words.h"
#include "formats/detect.h"
#include "formats/json.h"
#include "formats/ldtk/ldtk.h"
#include "formats/tiled/tiled.h"

static const char TILESET[] = "this is a Tiled tileset, not a level; name a map that uses it";
static const char TEMPLATE[] = "this is a Tiled template, not a level; name a map that uses it";

pf_status pf_read_editor_xml(pf_loader *loader, const pf_source *source, pf_maps *maps,
                             pf_error *error) {
    if (!pf_source_find(source, "<map")) {
        if (pf_source_find(source, "<template")) return pf_pass_over(source, TEMPLATE, maps, error);
        if (pf_source_find(source, "<tileset")) return pf_pass_over(source, TILESET, maps, error);
    }
    pf_map *map = NULL;
    PF_TRY(pf_read_tmx(loader, source, &map, error));
    return pf_maps_add(pf_loader_allocator(loader), maps, map);
}

static const char *describe_other_json(const json_t *root) {
    const char *type = pf_json_string(root, "type");
    if (pf_same_word(type, "tileset") || json_object_get(root, "tilecount")) return TILESET;
    if (pf_same_word(type, "template")) return TEMPLATE;
    if (json_object_get(root, "layerInstances"))
        return "this is one level of an LDtk project; name the .ldtk file instead";
    return "this JSON is not a Tiled map or an LDtk project";
}

static pf_status read_tree(pf_loader *loader, const pf_source *source, const json_t *root,
                           pf_format format, const char *level, pf_maps *maps, pf_error *error) {
    if (format != PF_FORMAT_TMJ && pf_is_ldtk_project(root))
        return pf_read_ldtk(loader, source->path, root, level, maps, error);
    if (format == PF_FORMAT_LDTK)
        return pf_fail(error, (pf_place){.file = source->path}, "this is not an LDtk project");
    if (format == PF_FORMAT_AUTO && !pf_is_tiled_map(root))
        return pf_pass_over(source, describe_other_json(root), maps, error);
    pf_map *map = NULL;
    PF_TRY(pf_read_tiled_json(loader, source->path, root, &map, error));
    return pf_maps_add(pf_loader_allocator(loader), maps, map);
}

/* A damaged level must be reported, but not a settings file with comments in it. */
static bool was_meant_as_level(const pf_source *source, bool is_valid) {
    if (pf_ends_with_word(source->path, ".tmj") || pf_ends_with_word(source->path, ".ldtk"))
        return true;
    if (is_valid) return false;
    return !pf_ends_with_word(source->path, ".json") || pf_source_find(source, "\"layers\"");
}

pf_status pf_read_editor_json(pf_loader *loader, const pf_source *source, pf_format format,
                              const char *level, pf_maps *maps, pf_error *error) {
    json_t *root = NULL;
    pf_status status = pf_json_parse(source, &root, error);
    if (root) status = read_tree(loader, source, root, format, level, maps, error);
    if (status == PF_BAD_INPUT && (maps->not_a_level || !root))
        maps->not_a_level = !was_meant_as_level(source, root != NULL);
    json_decref(root);
    return status;
}
