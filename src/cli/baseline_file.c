#include "cli/baseline_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/os_tool.h"
#include "base/path.h"
#include "cli/escape.h"
#include "cli/print.h"
#include "formats/common/loader.h"

#define VERSION_KEY "pathfind-baseline"
enum { VERSION = 1 };

/* ---- Reading and writing ---- */

static pf_status check_form(const json_t *root, pf_place place, pf_error *error) {
    const json_t *version = json_object_get(root, VERSION_KEY);
    const json_t *entries = json_object_get(root, "findings");
    if (!json_is_integer(version) || !json_is_array(entries))
        return pf_fail(error, place, "is not a baseline");
    if (json_integer_value(version) != VERSION)
        return pf_fail(error, place, "is a baseline of version %lld; this tool knows version %d",
                       (long long)json_integer_value(version), VERSION);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *file = NULL, *rule = NULL;
        if (json_unpack(json_array_get(entries, i), "{ss ss}", "file", &file, "rule", &rule) != 0)
            return pf_fail(error, place, "finding %zu lacks its file or its rule", i + 1);
    }
    return PF_OK;
}

static pf_status parse(pf_source source, json_t **entries, pf_error *error) {
    source = pf_without_byte_order_mark(&source);
    json_error_t fault;
    json_t *root = json_loadb(source.bytes, source.size, 0, &fault);
    if (!root)
        return pf_fail(error, (pf_place){source.path, fault.line, fault.column},
                       "is not a baseline: %s", fault.text);
    const pf_status status = check_form(root, (pf_place){.file = source.path}, error);
    if (status == PF_OK) *entries = json_incref(json_object_get(root, "findings"));
    json_decref(root);
    return status;
}

json_t *pf_baseline_read(const char *path, bool may_be_missing) {
    pf_error error;
    char *bytes = NULL;
    size_t size = 0;
    json_t *entries = NULL;
    pf_status status = pf_os_read(NULL, &pf_tool_memory, path, &bytes, &size, &error);
    if (status == PF_OK && size > 0)
        status = parse((pf_source){path, bytes, size}, &entries, &error);
    pf_free(&pf_tool_memory, bytes);
    if (status == PF_OK || (status == PF_NOT_FOUND && may_be_missing))
        return entries ? entries : json_array();
    if (status == PF_NOT_FOUND)
        pf_complain("%s: no such baseline; --update-baseline makes it", path);
    else
        pf_complain_of(&error);
    return NULL;
}

static int compare_lines(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

bool pf_baseline_write(const char *path, const json_t *entries) {
    pf_arena arena = {.allocator = pf_tool_memory};
    pf_text text = {.allocator = pf_tool_memory};
    const size_t count = json_array_size(entries);
    const char **lines = pf_arena_allocate(&arena, count, sizeof *lines);
    for (size_t i = 0; i < count; i++) {
        pf_json_write(&text, json_array_get(entries, i));
        lines[i] = pf_keep_text(&arena, &text);
    }
    qsort(lines, count, sizeof *lines, compare_lines);
    pf_text_format(&text, "{\"" VERSION_KEY "\": %d, \"findings\": [\n", VERSION);
    for (size_t i = 0; i < count; i++)
        pf_text_format(&text, "  %s%s\n", lines[i], i + 1 < count ? "," : "");
    pf_text_add_string(&text, "]}\n");
    pf_arena_free(&arena);
    return pf_save(path, &text);
}

/* ---- Names of files ---- */

static const char *beside(pf_arena *arena, const char *file, const char *name) {
    return pf_phrase(arena, "%.*s%s", (int)pf_path_folder_size(file), file, name);
}

/* The absolute path of the file's folder, ending in a slash; NULL if it is not there. */
static const char *real_folder(pf_arena *arena, const char *file) {
    char real[PF_PATH_SIZE];
    if (!pf_os_real_path(beside(arena, file, "."), real)) return NULL;
    return pf_phrase(arena, "%s%s", real, strcmp(real, "/") == 0 ? "" : "/");
}

const char *pf_baseline_name(pf_arena *arena, const char *baseline, const char *file) {
    const char *from = real_folder(arena, baseline), *to = real_folder(arena, file);
    if (!from || !to) return pf_as_utf8(arena, file);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/') shared = i + 1;
    pf_text name = {.allocator = pf_tool_memory};
    for (from += shared; *from; from++)
        if (*from == '/') pf_text_add_string(&name, "../");
    pf_text_format(&name, "%s%s", to + shared, pf_path_name(file));
    return pf_as_utf8(arena, pf_keep_text(arena, &name));
}

bool pf_baseline_name_exists(pf_arena *arena, const char *baseline, const char *name) {
    return pf_os_stamp(beside(arena, baseline, name)).changed != 0;
}
