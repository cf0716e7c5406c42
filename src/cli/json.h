/* Building and printing JSON with jansson. A value that is NULL means that memory ran out. */
#ifndef PF_CLI_JSON_H
#define PF_CLI_JSON_H

#include <jansson.h>

#include "cli/memory.h"
#include "pathfind.h"

/* These take ownership of the value, and return it. The key may be any bytes. */
json_t *pf_json_set(json_t *object, const char *key, json_t *value);
json_t *pf_json_append(json_t *array, json_t *value);

/* Adds nothing if the text is NULL or empty. */
void pf_json_set_optional(json_t *object, const char *key, const char *text);

/* A string from any bytes, or null from NULL. */
json_t *pf_json_of_text(const char *text);

/* An integer if it is whole, and null if it is negative. */
json_t *pf_json_of_cost(double cost);

/* Cells are {"x": 1, "y": 1}, counted from `origin`. */
void pf_json_set_cell(json_t *object, pf_cell cell, pf_cell origin);
json_t *pf_json_of_cells(pf_cells cells, pf_cell origin);

/* Adds the value to the text, on one line. */
void pf_json_write(pf_text *text, const json_t *value);

/* Prints {"levels": [...], ...} a level to a line, so that only one need be in memory.
 * Begin with it zeroed. */
typedef struct {
    size_t count;
} pf_json_stream;

/* Takes ownership of the level. */
void pf_json_print_level(pf_json_stream *levels, json_t *level);

/* Takes ownership of `rest`, an object with the members that follow the list, or NULL. */
void pf_json_end_levels(pf_json_stream *levels, json_t *rest);

/* The whole output, where there is just one level. */
void pf_json_print_only_level(json_t *level);

#endif
