/* Helpers over jansson, and the streamed list of levels that every command prints. */
#include "cli/json.h"

#include <math.h>
#include <string.h>

#include "cli/output.h"

json_t *pf_json_set(json_t *object, const char *key, json_t *value) {
    pf_arena arena = {.allocator = pf_tool_memory};
    if (json_object_set_new(object, pf_escape_non_utf8(&arena, key), value) != 0)
        pf_out_of_memory();
    pf_arena_free(&arena);
    return value;
}

json_t *pf_json_append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) pf_out_of_memory();
    return value;
}

void pf_json_set_optional(json_t *object, const char *key, const char *text) {
    if (text && *text) pf_json_set(object, key, pf_json_of_text(text));
}

json_t *pf_json_of_text(const char *text) {
    if (!text) return json_null();
    pf_arena arena = {.allocator = pf_tool_memory};
    json_t *string = json_string(pf_escape_non_utf8(&arena, text));
    pf_arena_free(&arena);
    return string;
}

json_t *pf_json_of_cost(double cost) {
    if (cost < 0) return json_null();
    return cost == floor(cost) ? json_integer((json_int_t)cost) : json_real(cost);
}

void pf_json_set_cell(json_t *object, pf_cell cell, pf_cell origin) {
    pf_json_set(object, "x", json_integer((json_int_t)cell.x + origin.x));
    pf_json_set(object, "y", json_integer((json_int_t)cell.y + origin.y));
}

json_t *pf_json_of_cells(pf_cells cells, pf_cell origin) {
    json_t *list = json_array();
    for (size_t i = 0; i < cells.count; i++)
        pf_json_set_cell(pf_json_append(list, json_object()), cells.items[i], origin);
    return list;
}

static int add_piece(const char *bytes, size_t size, void *text) {
    pf_text_add(text, bytes, size);
    return 0;
}

void pf_json_write(pf_text *text, const json_t *value) {
    const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    if (json_dump_callback(value, add_piece, text, flags) != 0) pf_out_of_memory();
}

/* JSON often goes to a CI log, so the bracket of a runner's command is escaped. */
static void print_value(const json_t *value) {
    pf_text text = {.allocator = pf_tool_memory};
    pf_json_write(&text, value);
    const char *unprinted = text.bytes;
    for (const char *bracket = unprinted; (bracket = strchr(bracket, '[')); bracket++) {
        if (!pf_opens_ci_command(text.bytes, bracket)) continue;
        printf("%.*s\\u005b", (int)(bracket - unprinted), unprinted);
        unprinted = bracket + 1;
    }
    fputs(unprinted, stdout);
    pf_text_free(&text);
}

void pf_json_print_level(pf_json_stream *levels, json_t *level) {
    fputs(levels->count++ == 0 ? "{\"levels\": [\n  " : ",\n  ", stdout);
    print_value(level);
    json_decref(level);
}

void pf_json_end_levels(pf_json_stream *levels, json_t *rest) {
    fputs(levels->count == 0 ? "{\"levels\": []" : "\n]", stdout);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(rest, key, value) {
        printf(",\n\"%s\": ", key);
        print_value(value);
    }
    puts("}");
    json_decref(rest);
}

void pf_json_print_only_level(json_t *level) {
    pf_json_stream levels = {0};
    pf_json_print_level(&levels, level);
    pf_json_end_levels(&levels, NULL);
}
