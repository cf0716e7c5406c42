#include "cli/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "base/os_tool.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/formats.h"

typedef struct {
    const char *path;
    bool is_folder;
} entry;

typedef struct {
    pf_arena *arena;
    pf_text path; /* the folder's, ready for a name to be added */
    entry *entries;
    size_t count, skipped;
} listing;

/* Files that have a level's extension in many a project, and never are levels. */
static bool is_paperwork(const char *name) {
    static const char *const NAMES[] = {"readme.txt",    "license.txt", "licence.txt",
                                        "changelog.txt", "copying.txt", "cmakelists.txt"};
    for (size_t i = 0; i < PF_COUNT(NAMES); i++)
        if (pf_lower(*name) == *NAMES[i] && pf_same_word(name, NAMES[i])) return true;
    return false;
}

static void note_entry(void *context, const char *name, bool is_folder) {
    listing *list = context;
    if (name[0] == '.') return;
    if (!is_folder && !pf_has_level_extension(name)) return;
    if (!is_folder && is_paperwork(name)) {
        list->skipped++;
        return;
    }
    const size_t folder_size = list->path.size;
    pf_text_add_string(&list->path, name);
    const char *path = pf_arena_string(list->arena, list->path.bytes, list->path.size);
    list->path.size = folder_size;
    PF_APPEND(list->entries, list->count, (entry){path, is_folder});
}

static int compare_entries(const void *one, const void *other) {
    return strcmp(((const entry *)one)->path, ((const entry *)other)->path);
}

static listing list_folder(pf_inputs *inputs, const char *folder) {
    listing list = {.arena = &inputs->arena, .path.allocator = pf_tool_memory};
    if (strcmp(folder, ".") != 0)
        pf_text_format(&list.path, "%s%s", folder, pf_ends_with_word(folder, "/") ? "" : "/");
    pf_error error;
    if (pf_os_list(folder, note_entry, &list, &error) != PF_OK)
        PF_APPEND(inputs->failures, inputs->failure_count, error);
    pf_text_free(&list.path);
    if (list.count > 1) qsort(list.entries, list.count, sizeof *list.entries, compare_entries);
    return list;
}

/* Links can lead to a folder twice, or round in a loop. */
static bool is_first_visit(pf_index *visited, const char *folder) {
    const pf_file_stamp stamp = pf_os_stamp(folder);
    const uint64_t identity[] = {stamp.device, stamp.inode};
    uint32_t number = 0;
    return pf_is_new(visited, identity, sizeof identity, &number);
}

static void add_folder(pf_inputs *inputs, pf_index *visited, const char *folder) {
    if (!is_first_visit(visited, folder)) return;
    const listing list = list_folder(inputs, folder);
    inputs->skipped += list.skipped;
    for (size_t i = 0; i < list.count; i++) {
        const pf_batch_file file = {.path = list.entries[i].path, .found_in_folder = true};
        if (list.entries[i].is_folder)
            add_folder(inputs, visited, file.path);
        else
            PF_APPEND(inputs->files, inputs->count, file);
    }
    pf_free(&pf_tool_memory, list.entries);
}

static pf_status read_standard_input(pf_text *text, pf_error *error) {
    const pf_place place = {.file = PF_STANDARD_INPUT};
    char piece[1 << 16];
    for (size_t size; (size = fread(piece, 1, sizeof piece, stdin)) > 0;) {
        PF_TRY(pf_check_file_size(text->size + size, place.file, error));
        pf_text_add(text, piece, size);
        /* One piece is enough for the reader to refuse what is not text. */
        if (memchr(piece, '\0', size)) break;
    }
    return ferror(stdin) ? pf_fail(error, place, "cannot be read") : PF_OK;
}

static void add_standard_input(pf_inputs *inputs) {
    pf_error error;
    if (read_standard_input(&inputs->piped, &error) != PF_OK) {
        PF_APPEND(inputs->failures, inputs->failure_count, error);
        return;
    }
    const pf_batch_file file = {.path = PF_STANDARD_INPUT,
                                .bytes = pf_text_string(&inputs->piped),
                                .size = inputs->piped.size};
    PF_APPEND(inputs->files, inputs->count, file);
}

/* A file may be named twice, or named and also lie in a folder that is. */
static void drop_repeats(pf_inputs *inputs) {
    pf_index seen = {.allocator = pf_tool_memory};
    pf_text path = {.allocator = pf_tool_memory};
    for (size_t i = 0; i < inputs->count; i++) {
        const pf_batch_file file = inputs->files[i];
        pf_path_normalise(&path, file.path);
        uint32_t number = 0;
        if (pf_is_new(&seen, pf_text_string(&path), path.size, &number) || !file.found_in_folder)
            inputs->files[number] = file;
    }
    inputs->count = seen.count;
    pf_text_free(&path);
    pf_index_free(&seen);
}

void pf_inputs_gather(pf_inputs *inputs, const pf_request *request) {
    *inputs = (pf_inputs){.arena.allocator = pf_tool_memory, .piped.allocator = pf_tool_memory};
    pf_index visited = {.allocator = pf_tool_memory};
    const bool checking = request->command == PF_CHECK;
    const size_t count = checking ? request->operand_count : 1;
    if (count == 0) add_folder(inputs, &visited, pf_os_is_folder("levels") ? "levels" : ".");
    for (size_t i = 0; i < count; i++) {
        const char *path = request->operands[i];
        if (strcmp(path, "-") == 0)
            add_standard_input(inputs);
        else if (checking && pf_os_is_folder(path))
            add_folder(inputs, &visited, path);
        else
            PF_APPEND(inputs->files, inputs->count, (pf_batch_file){.path = path});
    }
    pf_index_free(&visited);
    if (count > 1) drop_repeats(inputs);
}

void pf_inputs_free(pf_inputs *inputs) {
    pf_arena_free(&inputs->arena);
    pf_text_free(&inputs->piped);
    pf_free(&pf_tool_memory, inputs->files);
    pf_free(&pf_tool_memory, inputs->failures);
}
