/* The JSON of `info` as a table. */
#include <stdio.h>
#include <string.h>

#include "cli/print.h"
#include "cli/report/report.h"
#include "cli/terms.h"

enum { RULES_WIDTH = 12, INDENT = 26, LINE_WIDTH = 100, MOST_VALUES = 6 };

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static long long number_of(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* Prints "label: one (3), other (1)", wrapped, with no more than `most` values. */
static void print_counts(const pf_request *request, const char *label, json_t *counts,
                         size_t most) {
    if (json_object_size(counts) == 0) return;
    pf_print(request, PF_FAINT, "%*s%s:", INDENT, "", label);
    size_t column = INDENT + strlen(label), shown = 0;
    const char *value = NULL;
    json_t *count = NULL;
    json_object_foreach(counts, value, count) {
        if (shown == most) break;
        const size_t width = strlen(value) + 8;
        if (shown++ > 0) putchar(',');
        if (shown > 1 && column + width > LINE_WIDTH) column = (size_t)printf("\n%*s", INDENT, "");
        pf_print(request, PF_PLAIN, " %s", *value ? value : "\"\"");
        pf_print(request, PF_FAINT, " (%lld)", (long long)json_integer_value(count));
        column += width;
    }
    if (json_object_size(counts) > shown) printf(" and %zu more", json_object_size(counts) - shown);
    putchar('\n');
}

static void print_kind(const pf_request *request, const json_t *kind, bool from_editor) {
    pf_text text = {.allocator = pf_tool_memory};
    const json_t *rules = json_object_get(kind, "rules");
    for (size_t i = 0; i < json_array_size(rules); i++)
        pf_text_format(&text, "%s%s", i ? ", " : "", json_string_value(json_array_get(rules, i)));
    printf("%8lld  ", number_of(kind, "count"));
    pf_print(request, text.size ? PF_GREEN : PF_FAINT, "%-*s  ", RULES_WIDTH,
             text.size ? text.bytes : "-");
    pf_print(request, PF_CYAN, "%s\n", text_of(kind, "selector"));
    if (from_editor)
        print_counts(request, "IDs in this file", json_object_get(kind, "tiles"), SIZE_MAX);
    print_counts(request, "name", json_object_get(kind, "names"), MOST_VALUES);
    const char *key = NULL;
    json_t *values = NULL;
    json_object_foreach(json_object_get(kind, "properties"), key, values) {
        pf_text_clear(&text);
        pf_text_format(&text, "prop.%s", key);
        print_counts(request, text.bytes, values, MOST_VALUES);
    }
    pf_text_free(&text);
}

static void print_layer_heading(const pf_request *request, const json_t *layer) {
    pf_text text = {.allocator = pf_tool_memory};
    pf_add_term(&text, "layer", text_of(layer, "name"));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(layer, "properties"), key, value) pf_add_property_terms(
        &text, (pf_properties){&(pf_property){key, json_string_value(value)}, 1});
    pf_print(request, PF_BOLD, "%s", text.size ? text.bytes : "a layer with no name");
    pf_print(request, PF_FAINT, "  %s", text_of(layer, "holds"));
    if (*text_of(layer, "class"))
        pf_print(request, PF_FAINT, ", of class %s", text_of(layer, "class"));
    const json_t *groups = json_object_get(layer, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++)
        pf_print(request, PF_FAINT, ", in %s", json_string_value(json_array_get(groups, i)));
    putchar('\n');
    pf_text_free(&text);
}

static void print_rule(const pf_request *request, const json_t *rule) {
    pf_print(request, PF_PLAIN, "  %-40s", text_of(rule, "text"));
    pf_print(request, PF_FAINT, "  ; %s", text_of(rule, "source"));
    if (number_of(rule, "line") > 0)
        pf_print(request, PF_FAINT, " line %lld", number_of(rule, "line"));
    pf_print(request, PF_FAINT, "%s\n",
             json_is_true(json_object_get(rule, "matches")) ? "" : ", matches nothing here");
}

void pf_print_inventory(const pf_request *request, const json_t *level, bool from_editor) {
    pf_print(request, PF_FAINT, "%8s  %-*s  %s\n", "count", RULES_WIDTH, "rules",
             from_editor ? "selector" : "tile");
    const json_t *layers = json_object_get(level, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        if (from_editor) print_layer_heading(request, json_array_get(layers, i));
        const json_t *kinds = json_object_get(json_array_get(layers, i), "kinds");
        for (size_t k = 0; k < json_array_size(kinds); k++)
            print_kind(request, json_array_get(kinds, k), from_editor);
    }
    const json_t *rules = json_object_get(level, "rules");
    if (json_array_size(rules) > 0) pf_print(request, PF_BOLD, "rules in force\n");
    for (size_t i = 0; i < json_array_size(rules); i++)
        print_rule(request, json_array_get(rules, i));
}
