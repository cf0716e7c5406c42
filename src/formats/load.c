/* From a file's bytes to a level. */
#include "formats/loader.h"
#include "level/level.h"

static pf_status build_level(pf_loader *loader, const pf_source *source, pf_load_options options,
                             pf_level **level, pf_error *error) {
    pf_maps maps;
    PF_TRY(pf_read_maps(loader, source, options.format, options.level ? options.level : "", &maps,
                        error));
    const pf_status status = pf_level_from_map(maps.items[0], options.config, maps.items,
                                               maps.project_count, level, error);
    pf_maps_free(pf_loader_allocator(loader), &maps);
    return pf_explain_memory(status, source->path, error);
}

pf_status pf_parse(pf_loader *loader, const char *name, const char *text, size_t size,
                   const pf_load_options *options, pf_level **level, pf_error *error) {
    *level = NULL;
    const pf_source source = {name ? name : "", size > 0 ? text : "", size};
    return build_level(loader, &source, options ? *options : (pf_load_options){0}, level, error);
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
    if (status == PF_OK) status = build_level(loader, &source, chosen, level, error);
    pf_config_release(nearest);
    pf_free(pf_loader_allocator(loader), source.bytes);
    return pf_explain_memory(status, path, error);
}
