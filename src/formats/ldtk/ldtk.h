/* Projects from the LDtk editor, of any version. */
#ifndef PF_FORMATS_LDTK_LDTK_H
#define PF_FORMATS_LDTK_LDTK_H

#include "formats/common/json.h"

/* For all the levels that are read together: their cells, and the cells under their tiles and
 * entities. Without it, a small file could ask for any amount of memory. */
enum { PF_MAX_PROJECT_CELLS = 67108864 };

enum { PF_MAX_PROJECT_LEVELS = 65536, PF_MAX_LEVEL_NAME = 256 };

bool pf_is_ldtk_project(const json_t *root);

/* Adds to `maps` as pf_read_maps describes. Level files are found from `path`. */
pf_status pf_read_ldtk(pf_loader *loader, const char *path, const json_t *root, const char *level,
                       pf_maps *maps, pf_error *error);

#endif
