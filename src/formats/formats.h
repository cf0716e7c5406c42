/* Reading a level file of any format into maps. */
#ifndef PF_FORMATS_FORMATS_H
#define PF_FORMATS_FORMATS_H

#include "formats/common/loader.h"

/* The extensions of the files that a search of a folder takes, in any case. NULL ends them. */
extern const char *const pf_level_extensions[];
bool pf_has_level_extension(const char *path);

/* Reads the source's levels: all of them if `options.level` is NULL, and the first if it is "".
 * No rules are applied; the config, if any, only helps to tell tiles from titles in a text level.
 * If `source.bytes` is NULL, the file is read first. On failure `maps` is left empty. */
pf_status pf_read_maps(pf_loader *loader, pf_source source, pf_load_options options, pf_maps *maps,
                       pf_error *error);

#endif
