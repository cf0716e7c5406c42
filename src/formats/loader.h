/* What the readers and the tool need of a loader. */
#ifndef PF_FORMATS_LOADER_H
#define PF_FORMATS_LOADER_H

#include "level/map.h"

/* A file's bytes. They need not end in a NUL. */
typedef struct {
    const char *path;
    const char *bytes;
    size_t size;
} pf_source;

/* The levels of one file: one, except in an LDtk project. */
typedef struct {
    pf_map **items;
    size_t count;
    /* `count`, plus the neighbours that follow in `items` when only one level was asked for.
     * pf_level_from_map needs them all. */
    size_t project_count;
    /* Set when reading fails because the file is sound but is no level: a tileset, a template,
     * other JSON or XML, or Tiled's Lua export. A search of a folder passes over it. */
    bool not_a_level;
} pf_maps;

/* Those that a search of a folder takes: ".txt" and so on, in any letter case. NULL ends them. */
extern const char *const pf_level_extensions[];
bool pf_has_level_extension(const char *path);

const pf_allocator *pf_loader_allocator(const pf_loader *loader);
const pf_files *pf_loader_files(const pf_loader *loader);

/* Reads through the loader's pf_files. The caller frees source->bytes with pf_free. */
pf_status pf_loader_read(pf_loader *loader, const char *path, pf_source *source, pf_error *error);

/* What was parsed from `path` as this `kind` earlier in the batch, or NULL. A kind is a string
 * literal. */
void *pf_loader_recall(pf_loader *loader, const char *kind, const char *path);

/* Keeps `value` until the loader is destroyed. If that fails, `release` is called at once. */
pf_status pf_loader_keep(pf_loader *loader, const char *kind, const char *path, void *value,
                         void (*release)(void *value));

/* The nearest config.ini with one of our sections at or above `path`, else the defaults.
 * The caller releases it. */
pf_status pf_loader_find_config(pf_loader *loader, const char *path, pf_config **config,
                                pf_error *error);

/* Reads every level of the source, or only the one named `level`; "" names the first. No rules are
 * needed. On failure `maps` is left empty. */
pf_status pf_read_maps(pf_loader *loader, const pf_source *source, pf_format format,
                       const char *level, pf_maps *maps, pf_error *error);

/* The same, but reads the file first if `source.bytes` is NULL. */
pf_status pf_load_maps(pf_loader *loader, pf_source source, pf_format format, const char *level,
                       pf_maps *maps, pf_error *error);

/* Takes over the caller's reference to `map`, even on failure. */
pf_status pf_maps_add(const pf_allocator *allocator, pf_maps *maps, pf_map *map);
void pf_maps_free(const pf_allocator *allocator, pf_maps *maps);

/* Fails with `why`, and sets `not_a_level`. */
pf_status pf_pass_over(const pf_source *source, const char *why, pf_maps *maps, pf_error *error);

#endif
