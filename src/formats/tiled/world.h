/* Tiled's .world files, which lay maps out side by side. */
#ifndef PF_FORMATS_TILED_WORLD_H
#define PF_FORMATS_TILED_WORLD_H

#include "formats/common/loader.h"

typedef struct {
    const char *path;      /* from the current folder, as the world's own is */
    const char *full_path; /* see pf_loader_identify */
    pf_point position,
        size; /* in pixels; Tiled does not keep the size up to date, and it may be 0 */
} pf_tiled_world_map;

typedef struct {
    pf_arena arena;
    const char *path;
    pf_tiled_world_map *maps; /* in reading order of their positions */
    size_t count;
    pf_index paths; /* the full ones, numbered as `maps` is */
} pf_tiled_world;

/* The loader owns the world. Another program's .world is one with no maps. */
pf_status pf_read_tiled_world(pf_loader *loader, const char *path, const pf_tiled_world **world,
                              pf_error *error);

/* Reads a file of any format, and nothing of its world. */
typedef pf_status pf_map_reader(pf_loader *loader, pf_source source, pf_load_options options,
                                pf_maps *maps, pf_error *error);

/* If a world lists the one map of `maps`, this places it there, and adds its borders and its
 * neighbours. The worlds are those that the config names, or else the nearest at or above it. */
pf_status pf_join_tiled_world(pf_loader *loader, pf_config *config, pf_map_reader *read,
                              pf_maps *maps, pf_error *error);

#endif
