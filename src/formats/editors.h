/* Telling which editor wrote an XML or JSON file, and whether it is a level at all. */
#ifndef PF_FORMATS_EDITORS_H
#define PF_FORMATS_EDITORS_H

#include "formats/loader.h"

/* These add to `maps`, as pf_read_maps describes. */
pf_status pf_read_editor_xml(pf_loader *loader, const pf_source *source, pf_maps *maps,
                             pf_error *error);
pf_status pf_read_editor_json(pf_loader *loader, const pf_source *source, pf_format format,
                              const char *level, pf_maps *maps, pf_error *error);

#endif
