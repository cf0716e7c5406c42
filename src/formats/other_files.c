/* Telling the files that editors and projects keep beside their levels, and other programs' levels,
 * from ours. A file that might be a level is never taken for one of these. */
#include "formats/other_files.h"

#include <stdio.h>

#include "base/path.h"
#include "config/selector.h"
#include "formats/text/text.h"

/* ---- By path ---- */

/* A pattern that matches a folder takes all that is in it. */
static bool is_under(const char *pattern, char *path) {
    if (pf_starts_with_word(path, "../") && !pf_starts_with_word(pattern, "../")) return false;
    bool matches = pf_pattern_matches(pattern, path, NULL);
    for (char *slash = strchr(path, '/'); slash && !matches; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        matches = pf_pattern_matches(pattern, path, NULL);
        *slash = '/';
    }
    return matches;
}

static pf_status find_whether_ignored(const pf_loader *loader, const pf_config *config,
                                      const char *full_path, bool *is_ignored) {
    const pf_names patterns = config->check.ignored;
    if (patterns.count == 0) return PF_OK;
    pf_text from = {.allocator = *pf_loader_allocator(loader)}, relative = from;
    pf_status status = pf_loader_identify(loader, pf_config_label(config), &from);
    if (status == PF_OK) status = pf_path_relative(&relative, from.bytes, full_path);
    for (size_t i = 0; status == PF_OK && i < patterns.count; i++)
        *is_ignored |= is_under(patterns.items[i], relative.bytes);
    pf_text_free(&from);
    pf_text_free(&relative);
    return status;
}

static bool is_project_document(const char *name) {
    static const char *const NAMES[] = {"readme.txt",    "license.txt", "licence.txt",
                                        "changelog.txt", "copying.txt", "cmakelists.txt"};
    for (size_t i = 0; i < PF_COUNT(NAMES); i++)
        if (pf_same_word(name, NAMES[i])) return true;
    return false;
}

/* The name of the folder that holds what ends at `end`, in a normalised path. */
static const char *folder_before(const char *path, const char *end) {
    const char *start = end > path ? end - 1 : path;
    while (start > path && start[-1] != '/') start--;
    return start;
}

/* LDtk knows its backups by their folders: ID_2024-05-17_09-30-00, perhaps with "_crash". */
static bool is_ldtk_backup(const char *path) {
    static const char STAMP[] = "_0000-00-00_00-00-00";
    const char *name = pf_path_name(path), *folder = folder_before(path, name);
    if (!pf_ends_with_word(name, ".ldtk")) return false;
    for (const char *at = folder; at < name; at++) {
        size_t size = 0;
        while (STAMP[size] && STAMP[size] == (pf_is_digit(at[size]) ? '0' : at[size])) size++;
        if (!STAMP[size]) return true;
    }
    return false;
}

/* NAME.ldtk exports to NAME/simplified/LEVEL/ and NAME/tiled/. Without the project, those files are
 * the only levels that there are. */
static bool is_ldtk_export(const char *path) {
    const char *folder = folder_before(path, pf_path_name(path));
    if (!pf_starts_with_word(folder, "tiled/")) {
        folder = folder_before(path, folder);
        if (!pf_starts_with_word(folder, "simplified/")) return false;
    }
    char project[PF_PATH_SIZE];
    snprintf(project, sizeof project, "%.*s.ldtk", (int)PF_MAX(folder - path - 1, 0), path);
    return pf_os_stamp(project).size > 0;
}

static const char *kind_of_side_file(const char *path) {
    if (is_project_document(pf_path_name(path))) return "the project's documents";
    if (is_ldtk_backup(path)) return "LDtk's backups";
    return is_ldtk_export(path) ? "LDtk's exports" : NULL;
}

pf_status pf_reason_to_skip(const pf_loader *loader, const pf_config *config, const char *path,
                            const char **reason) {
    pf_text full = {.allocator = *pf_loader_allocator(loader)};
    bool is_ignored = false;
    pf_status status = pf_loader_identify(loader, path, &full);
    if (status == PF_OK) status = find_whether_ignored(loader, config, full.bytes, &is_ignored);
    if (status == PF_OK)
        *reason = is_ignored ? "what the config's `ignore` lists" : kind_of_side_file(full.bytes);
    pf_text_free(&full);
    return status;
}

/* ---- By content ---- */

/* Trims the line, and skips those that are blank or begin with //. */
static bool next_filled_line(pf_lines *lines, pf_line *line) {
    while (pf_next_line(lines, line)) {
        while (line->size > 0 && pf_is_space(line->text[line->size - 1])) line->size--;
        for (; line->size > 0 && pf_is_space(*line->text); line->size--) line->text++;
        if (line->size > 0 && !pf_bytes_begin_with(line->text, line->text + line->size, "//"))
            return true;
    }
    return false;
}

static bool names_rules(pf_line line) {
    static const char *const EXTENSIONS[] = {".tmx", ".tmj", ".json", ".txt", NULL};
    char end[sizeof ".json"] = "";
    const size_t size = PF_MIN(line.size, sizeof end - 1);
    memcpy(end, line.text + line.size - size, size);
    return pf_ends_with_any(end, EXTENSIONS);
}

/* Its other lines are comments, and [filters] on the names of maps. */
bool pf_is_automapping_list(const pf_source *text) {
    if (!pf_pattern_matches("*rule*.txt", text->path, NULL)) return false;
    bool has_path = false;
    pf_lines lines = pf_lines_of(text);
    for (pf_line line; next_filled_line(&lines, &line);) {
        if (pf_is_one_of(*line.text, "#[")) continue;
        if (!names_rules(line)) return false;
        has_path = true;
    }
    return has_path;
}

/* Whether three different small letters stand together, as they seldom do in a row of tiles. */
static bool has_word(pf_line line) {
    for (size_t i = 0, run = 0; i < line.size; i++) {
        const char *at = line.text + i;
        run = *at >= 'a' && *at <= 'z' ? run + 1 : 0;
        if (run >= 3 && at[0] != at[-1] && at[0] != at[-2] && at[-1] != at[-2]) return true;
    }
    return false;
}

/* Most lines of prose or code have words, and few are as long as the one before. */
static bool is_prose_or_code(const pf_source *text) {
    enum { MIN_LINES = 3 };
    if (pf_text_prefix(text->bytes, text->size) < text->size || pf_looks_like_movingai(text))
        return false;
    size_t count = 0, wordy = 0, last_size = 0;
    pf_lines lines = pf_lines_of(text);
    for (pf_line line; next_filled_line(&lines, &line); last_size = line.size) {
        count += line.size > strlen("end"); /* what only closes a block says nothing */
        wordy += line.size != last_size && has_word(line);
    }
    return wordy >= MIN_LINES && wordy > count / 2;
}

static const char *other_format_of(const pf_source *text) {
    static const struct {
        const char *start, *later, *name;
    } FORMATS[] = {
        {"[gd_scene", "]", "a Godot scene"},
        {"[gd_resource", "]", "a Godot resource"},
        {"%YAML", "unity3d.com", "a Unity file"},
        {"", "\"classname\" \"worldspawn\"", "a Quake map"},
        {"", "[header]", "a Flare map"},
        {"(supertux-level", ")", "a SuperTux level"},
        {"\x89PNG", "IHDR", "a PNG image"},
    };
    for (size_t i = 0; i < PF_COUNT(FORMATS); i++)
        if (pf_bytes_begin_with(text->bytes, text->bytes + text->size, FORMATS[i].start) &&
            pf_source_find(text, FORMATS[i].later))
            return FORMATS[i].name;
    return NULL;
}

void pf_name_other_format(const pf_source *text, bool is_plain_text, pf_error *error) {
    const char *format = other_format_of(text);
    if (!format && is_plain_text && is_prose_or_code(text)) format = "prose, code or settings";
    if (format)
        pf_fail(error, (pf_place){.file = text->path},
                "this is %s, not a format that pathfind reads (a grid of characters or numbers, "
                "Tiled or LDtk); convert it, or list it under `ignore` in [check]",
                format);
}
