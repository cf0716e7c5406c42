/* Files that have a level's extension, and are not levels that can be checked. */
#ifndef PF_FORMATS_OTHER_FILES_H
#define PF_FORMATS_OTHER_FILES_H

#include "formats/common/loader.h"

#define PF_AUTOMAPPING_RULES "Tiled's automapping rules"

/* Sets `reason` to what kind of file this is if a search of a folder skips it unread, as for
 * pf_maps's `not_a_level`; else to NULL. */
pf_status pf_reason_to_skip(const pf_loader *loader, const pf_config *config, const char *path,
                            const char **reason);

/* Whether the text lists Tiled's rule maps, as a rules.txt does. */
bool pf_is_automapping_list(const pf_source *text);

/* For a file that could not be read: replaces the error if the file is plainly of another format.
 * `is_plain_text` says that it was not taken for XML or JSON. */
void pf_name_other_format(const pf_source *text, bool is_plain_text, pf_error *error);

#endif
