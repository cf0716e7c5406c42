#include "formats/json.h"

#include <string.h>

#include "base/words.h"
#include "formats/bytes.h"

static pf_status explain(const json_error_t *fault, const char *path, pf_error *error) {
    const pf_place place = {path, PF_MAX(fault->line, 0), PF_MAX(fault->column, 0)};
    switch (json_error_code(fault)) {
    case json_error_out_of_memory: return PF_NO_MEMORY;
    case json_error_invalid_utf8: return pf_fail_encoding(error, place);
    case json_error_premature_end_of_input: return pf_fail(error, place, "the JSON is cut short");
    case json_error_stack_overflow:
        return pf_fail(error, place, "the JSON is nested past the limit of %d deep",
                       JSON_PARSER_MAX_DEPTH);
    default: break;
    }
    const bool at_aside =
        pf_ends_with_word(fault->text, "'/'") || pf_ends_with_word(fault->text, "'`'");
    return pf_fail(error, place, "the JSON is not valid: %s",
                   at_aside ? "it may have no comments or fences; remove them" : fault->text);
}

pf_status pf_json_parse(const pf_source *source, json_t **root, pf_error *error) {
    *root = NULL;
    if (source->size > PF_MAX_JSON_BYTES)
        return pf_fail(error, (pf_place){.file = source->path},
                       "is over the limit of %d MiB for JSON", PF_MAX_JSON_BYTES >> 20);
    const pf_source text = pf_without_byte_order_mark(source);
    json_error_t fault = {0};
    *root = json_loadb(text.bytes, text.size, 0, &fault);
    return *root ? PF_OK : explain(&fault, source->path, error);
}

pf_status pf_json_load(pf_loader *loader, const char *path, json_t **root, pf_error *error) {
    *root = NULL;
    pf_source source;
    PF_TRY(pf_loader_read(loader, path, &source, error));
    const pf_status status = pf_json_parse(&source, root, error);
    pf_free(pf_loader_allocator(loader), source.bytes);
    return status;
}

const char *pf_json_string(const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

double pf_json_number(const json_t *object, const char *key, double fallback) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

const char *pf_json_text(pf_arena *arena, const json_t *value) {
    if (json_is_string(value))
        return pf_arena_string(arena, json_string_value(value), json_string_length(value));
    if (!json_is_number(value) && !json_is_boolean(value)) return "";
    char text[32];
    size_t size = json_dumpb(value, text, sizeof text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    if (size == 0 || size > sizeof text) return NULL;
    if (size > 2 && memcmp(text + size - 2, ".0", 2) == 0) size -= 2;
    return pf_arena_string(arena, text, size);
}
