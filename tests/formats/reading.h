/* Reading a text, and describing what came of it in a string that a test can compare. */
#ifndef TESTS_FORMATS_READING_H
#define TESTS_FORMATS_READING_H

#include "formats/common/loader.h"
#include "helpers/archive.h"
#include "helpers/test.h"

/* The maps of files[0], or of the level named. The status must be PF_OK. */
pf_maps read_archive(archived_file *files, const char *level);

/* One text's map, which the caller releases. */
pf_map *read_text(const char *path, const char *text);

/* `want` is the topmost tiles, such as "0,1/#,-": / ends a row and - is no tile. */
void assert_tiles(const pf_map *map, const char *want);

/* Reading must fail with a message that holds `want`. Returns whether it was not_a_level. */
bool assert_source_refused(archived_file *files, pf_source source, pf_format format,
                           const char *want);
bool assert_refused(const char *path, const char *text, const char *want);

/* Reads every level of files[0] with each allocation failing in turn. */
void assert_survives_failed_allocations(archived_file *files);

#endif
