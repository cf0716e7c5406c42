/* Maps from the Tiled editor. The files that one refers to are found from its path, and read
 * through the loader. The config, which may be NULL, only names the project. On failure *map is
 * NULL. With `not_a_level`, which is as in pf_maps, a map of automapping rules is refused. */
#ifndef PF_FORMATS_TILED_TILED_H
#define PF_FORMATS_TILED_TILED_H

#include <jansson.h>

#include "formats/common/loader.h"

pf_status pf_read_tmx(pf_loader *loader, const pf_config *config, const pf_source *source,
                      pf_map **map, const char **not_a_level, pf_error *error);

/* Whether a JSON document is meant as a map, and not as a tileset, a template or anything else. */
bool pf_is_tiled_map(const json_t *root);

/* Reads a JSON map. Also reads Tiled's Lua export, or a map loaded by STI, copied like this:
 * - A table with the key 1, or with no keys, is an array of its items 1 to n. Any other is an
 *   object of its string keys.
 * - Strings, numbers and booleans are copied; functions and userdata are left out.
 * - A table under a string key is copied if pf_tiled_needs says so, and left out if not. Inside
 *   "properties", every table is copied.
 * - An item of "data" that is a table is one of STI's rows, which have holes. It is an array, up to
 *   its highest index, of each tile's `gid`, with 0 for a hole. */
pf_status pf_read_tiled_json(pf_loader *loader, const pf_config *config, const char *path,
                             const json_t *root, pf_map **map, const char **not_a_level,
                             pf_error *error);

/* Whether to copy the table under `key`. `owner` is the last string key on the way down to it:
 * "layers" for a layer's own keys, and "" for the map's. */
bool pf_tiled_needs(const char *owner, const char *key);

#endif
