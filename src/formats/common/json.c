/* JSON through jansson. */
#include "formats/common/json.h"

static pf_status describe_failure(const json_error_t *failure, const char *path, pf_error *error) {
    const pf_place place = {path, PF_MAX(failure->line, 0), PF_MAX(failure->column, 0)};
    switch (json_error_code(failure)) {
    case json_error_out_of_memory: return PF_NO_MEMORY;
    case json_error_invalid_utf8: return pf_fail_encoding(error, place);
    case json_error_premature_end_of_input: return pf_fail(error, place, "the JSON is cut short");
    case json_error_stack_overflow:
        return pf_fail(error, place, "the JSON is nested past the limit of %d deep",
                       JSON_PARSER_MAX_DEPTH);
    default: break;
    }
    const bool at_comment =
        pf_ends_with_word(failure->text, "'/'") || pf_ends_with_word(failure->text, "'`'");
    return pf_fail(error, place, "the JSON is not valid: %s",
                   at_comment ? "it may have no comments or fences; remove them" : failure->text);
}

pf_status pf_json_parse(const pf_source *source, json_t **root, pf_error *error) {
    *root = NULL;
    if (source->size > PF_MAX_JSON_BYTES)
        return pf_fail(error, (pf_place){.file = source->path},
                       "is over the limit of %d MiB for JSON", PF_MAX_JSON_BYTES >> 20);
    const pf_source text = pf_without_byte_order_mark(source);
    json_error_t failure = {0};
    *root = json_loadb(text.bytes, text.size, 0, &failure);
    return *root ? PF_OK : describe_failure(&failure, source->path, error);
}

/* Turns comments, and commas before a closing bracket, into spaces. */
static void blank_extensions(char *text) {
    char *comma = NULL;
    for (; *text; text++) {
        if (text[0] == '/' && pf_is_one_of(text[1], "/*")) {
            const char *end =
                text[1] == '/' ? text + strcspn(text, "\r\n") : strstr(text + 2, "*/");
            if (!end) return;
            memset(text, ' ', (size_t)(end - text) + (*end == '*' ? 2 : 0));
        } else if (!pf_is_space(*text)) {
            if (comma && pf_is_one_of(*text, "]}")) *comma = ' ';
            comma = *text == ',' ? text : NULL;
            if (*text != '"') continue;
            for (text++; *text && *text != '"'; text++) text += text[0] == '\\' && text[1];
            if (!*text) return;
        }
    }
}

pf_status pf_json_parse_loosely(const pf_allocator *allocator, const pf_source *source,
                                json_t **root) {
    *root = NULL;
    if (source->size > PF_MAX_JSON_BYTES) return PF_OK;
    char *text = pf_file_buffer(allocator, source->size);
    if (!text) return PF_NO_MEMORY;
    blank_extensions(memcpy(text, source->bytes, source->size));
    const size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    *root = json_loadb(text, source->size, flags, NULL);
    pf_free(allocator, text);
    return PF_OK;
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
