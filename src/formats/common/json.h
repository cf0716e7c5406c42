/* JSON through jansson, for both editors. Its trees come from jansson's own allocator, whose hooks
 * are process-wide and so belong to the host. */
#ifndef PF_FORMATS_COMMON_JSON_H
#define PF_FORMATS_COMMON_JSON_H

#include <jansson.h>

#include "formats/common/loader.h"

/* A tree takes up to about twenty times the memory of its text. */
enum { PF_MAX_JSON_BYTES = 128 * 1024 * 1024 };

/* Nesting is limited to JSON_PARSER_MAX_DEPTH. The caller frees the tree with json_decref. */
pf_status pf_json_parse(const pf_source *source, json_t **root, pf_error *error);

/* Also accepts comments, trailing commas, huge integers and a lone value. `root` is NULL if the
 * text still does not parse. */
pf_status pf_json_parse_loosely(const pf_allocator *allocator, const pf_source *source,
                                json_t **root);

/* Reads the file through the loader, and parses it. */
pf_status pf_json_load(pf_loader *loader, const char *path, json_t **root, pf_error *error);

/* A member of an object, or "" or `fallback` where there is none of that type. */
const char *pf_json_string(const json_t *object, const char *key);
double pf_json_number(const json_t *object, const char *key, double fallback);

/* A string, number or boolean as the text of a pf_property: "true", "12", "1.5". Anything else is
 * "". It is copied into the arena, and NULL if memory runs out. */
const char *pf_json_text(pf_arena *arena, const json_t *value);

#endif
