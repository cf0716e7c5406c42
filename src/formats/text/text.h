/* Levels written as plain text. They have one layer, and a cell that no tile fills is solid. */
#ifndef PF_FORMATS_TEXT_TEXT_H
#define PF_FORMATS_TEXT_TEXT_H

#include "formats/loader.h"

/* `format` is one of the text formats, or PF_FORMAT_AUTO. */
pf_status pf_read_text(const pf_allocator *allocator, const pf_source *source, pf_format format,
                       pf_map **map, pf_error *error);

#endif
