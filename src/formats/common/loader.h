/* The loader, as the readers use it: it reads files, caches what was parsed from them, and finds
 * the files that apply to a level from its folder or above. */
#ifndef PF_FORMATS_COMMON_LOADER_H
#define PF_FORMATS_COMMON_LOADER_H

#include "base/os.h"
#include "config/config.h"
#include "level/map.h"

/* A file's bytes. They need not end in a NUL. */
typedef struct {
    const char *path;
    const char *bytes;
    size_t size;
} pf_source;

static inline pf_source pf_without_byte_order_mark(const pf_source *source) {
    const size_t mark = pf_byte_order_mark_size(source->bytes, source->size);
    return (pf_source){source->path, source->bytes + mark, source->size - mark};
}

/* The first byte that is not white space or a byte order mark; -1 if there is none. */
int pf_first_visible_byte(const pf_source *source);

/* The first occurrence of `word`, or NULL. */
const char *pf_source_find(const pf_source *source, const char *word);

/* The levels of one file: one, except in an LDtk project. */
typedef struct {
    pf_map **items;
    size_t count;
    /* `count`, plus the neighbours that follow in `items` when they were not asked for.
     * pf_level_from_map needs them all. */
    size_t project_count;
    /* Set when reading fails because the file is intact but is not a level. A search of a folder
     * skips it. It is a string literal that names the kind: "Tiled's tilesets". */
    const char *not_a_level;
} pf_maps;

/* Takes over the caller's reference to `map`, even on failure. */
pf_status pf_maps_add(const pf_allocator *allocator, pf_maps *maps, pf_map *map);
void pf_maps_free(const pf_allocator *allocator, pf_maps *maps);

const pf_allocator *pf_loader_allocator(const pf_loader *loader);

bool pf_loader_is_on_disk(const pf_loader *loader);

/* Adds `path` to `full`, from the current folder if it is relative. It is not normalised, because
 * "link/.." need not be the folder that holds the link. */
pf_status pf_full_path(pf_text *full, const char *path);

/* Sets `identity` to the same text for each way of spelling a path, links apart. */
pf_status pf_loader_identify(const pf_loader *loader, const char *path, pf_text *identity);

/* Reads through the loader's pf_files. The caller frees source->bytes with pf_free. */
pf_status pf_loader_read(pf_loader *loader, const char *path, pf_source *source, pf_error *error);

/* What was cached for `path` as this `kind`, or NULL. A kind is a string literal. */
void *pf_loader_cached(pf_loader *loader, const char *kind, const char *path);

/* Caches `value` until the loader is destroyed. If that fails, `release` is called at once. */
pf_status pf_loader_cache(pf_loader *loader, const char *kind, const char *path, void *value,
                          void (*release)(void *value));

/* The nearest config.ini with one of our sections at or above `path`, else the defaults.
 * The caller releases it. */
pf_status pf_loader_find_config(pf_loader *loader, const char *path, pf_config **config,
                                pf_error *error);

#define PF_TILED_PROJECT ".tiled-project"
#define PF_TILED_WORLD ".world"

/* Adds the paths of the folder's files that have this extension, each ending in a NUL, and returns
 * how many there are. `folder` is "" or ends in a slash. */
size_t pf_list_by_extension(const char *folder, const char *extension, pf_text *paths);

/* Has the loader call `observe`, with the context of its pf_files, before it lists a folder. */
typedef pf_status pf_listing_observer(void *context, const char *folder, const char *extension);
void pf_loader_observe_listings(pf_loader *loader, pf_listing_observer *observe);

/* The sorted paths of the files with this extension, a string literal, in the nearest folder at or
 * above `path` that has any. Only folders on disk can be listed. The loader owns the paths. */
pf_status pf_loader_find_above(pf_loader *loader, const char *path, const char *extension,
                               pf_names *found);

/* The same, in the folder of `path` alone, which must be on disk. */
pf_status pf_loader_find_beside(pf_loader *loader, const char *path, const char *extension,
                                pf_names *found);

#endif
