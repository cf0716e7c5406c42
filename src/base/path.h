/* Paths as text: nothing here asks the file system. Both / and \ are separators, because level
 * files move between systems. */
#ifndef PF_BASE_PATH_H
#define PF_BASE_PATH_H

#include "base/text.h"

/* Whether it begins with a separator, or a drive such as C:\. */
bool pf_path_is_absolute(const char *path);

/* The size of the folder part, with its last separator; 0 for a bare name. */
size_t pf_path_folder_size(const char *path);

/* What follows the folder part. */
const char *pf_path_name(const char *path);

/* The name from its last dot on, or "". A leading dot begins no extension. */
const char *pf_path_extension(const char *path);

/* The size of the name without its extension. */
size_t pf_path_stem_size(const char *path);

/* Normalises the path in place, and returns its new size. It then has / for every separator,
 * no "." parts, and ".." only at the front. The current folder comes out as "". */
size_t pf_path_normalise_in_place(char *path);

/* Sets `result` to the normalised path, which must not point into `result`. */
pf_status pf_path_normalise(pf_text *result, const char *path);

/* Sets `result` to the normalised path of `reference`, which is relative to the folder of `file`
 * unless it is absolute. To start from a folder, end it with a separator. */
pf_status pf_path_resolve(pf_text *result, const char *file, const char *reference);

/* Sets `result` to the reference that leads from `file` to `target`. Both are normalised, and
 * start from the same folder. */
pf_status pf_path_relative(pf_text *result, const char *file, const char *target);

#endif
