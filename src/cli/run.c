/* Input files, the run of the validator, and the source lines of its findings. */
#include "cli/run.h"

#include <stdlib.h>
#include <string.h>

#include "base/os_tool.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/json.h"
#include "cli/output.h"
#include "formats/formats.h"
#include "formats/text/text.h"

#ifdef PATHFIND_EDITORS
#include "formats/tiled/world.h"
#endif

#define STANDARD_INPUT "<stdin>"

enum { MAX_QUOTED_FILE_BYTES = 32 << 20 };

/* ---- Input files ---- */

typedef struct {
    const char *path; /* first, for pf_compare_strings */
    bool is_folder;
} folder_entry;

typedef struct {
    pf_inputs *inputs;
    pf_text path; /* the folder's, ready for a name to be added */
    folder_entry *entries;
    size_t count;
} folder_listing;

static void list_entry(void *context, const char *name, bool is_folder) {
    folder_listing *list = context;
    const bool is_world = !is_folder && pf_ends_with_word(name, PF_TILED_WORLD);
    if (name[0] == '.' || (!is_folder && !is_world && !pf_has_level_extension(name))) return;
    const size_t folder_size = list->path.size;
    pf_text_add_string(&list->path, name);
    const char *path = pf_arena_string(&list->inputs->arena, list->path.bytes, list->path.size);
    list->path.size = folder_size;
    PF_APPEND(list->entries, list->count, (folder_entry){path, is_folder});
}

/* Symbolic links can lead to a folder twice, or form a loop, so `visited` holds those seen. */
static void add_folder(pf_inputs *inputs, pf_index *visited, const char *folder) {
    const pf_file_stamp stamp = pf_os_stamp(folder);
    const uint64_t identity[] = {stamp.device, stamp.inode};
    uint32_t number = 0;
    if (!pf_add_if_new(visited, identity, sizeof identity, &number)) return;

    folder_listing list = {.inputs = inputs, .path.allocator = pf_tool_memory};
    if (strcmp(folder, ".") != 0)
        pf_text_format(&list.path, "%s%s", folder, *pf_path_name(folder) ? "/" : "");
    pf_error error;
    if (pf_os_list(folder, list_entry, &list, &error) != PF_OK)
        PF_APPEND(inputs->failures, inputs->failure_count, error);
    if (list.count > 1) qsort(list.entries, list.count, sizeof *list.entries, pf_compare_strings);
    for (size_t i = 0; i < list.count; i++) {
        const pf_batch_file file = {.path = list.entries[i].path, .found_in_folder = true};
        if (list.entries[i].is_folder)
            add_folder(inputs, visited, file.path);
        else if (pf_ends_with_word(file.path, PF_TILED_WORLD))
            PF_APPEND(inputs->worlds, inputs->world_count, file.path);
        else
            PF_APPEND(inputs->files, inputs->count, file);
    }
    pf_text_free(&list.path);
    pf_free(&pf_tool_memory, list.entries);
}

#ifdef PATHFIND_EDITORS
static void add_world(pf_inputs *inputs, const char *path) {
    pf_loader *loader = NULL;
    pf_require_memory(pf_loader_create(&pf_tool_memory, NULL, &loader));
    const pf_tiled_world *world = NULL;
    pf_error error;
    if (pf_read_tiled_world(loader, path, &world, &error) != PF_OK)
        PF_APPEND(inputs->failures, inputs->failure_count, error);
    for (size_t i = 0; world && i < world->count; i++)
        PF_APPEND(inputs->files, inputs->count,
                  (pf_batch_file){.path = pf_arena_strdup(&inputs->arena, world->maps[i].path)});
    pf_loader_destroy(loader);
}
#endif

static pf_status read_standard_input(pf_text *text, pf_error *error) {
    const pf_place place = {.file = STANDARD_INPUT};
    char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, stdin)) > 0;) {
        PF_TRY(pf_check_file_size(text->size + size, place.file, error));
        pf_text_add(text, block, size);
        /* One block is enough for the reader to reject binary data, which may never end. */
        if (memchr(block, '\0', size)) break;
    }
    return ferror(stdin) ? pf_fail(error, place, "cannot be read") : PF_OK;
}

static void add_standard_input(pf_inputs *inputs) {
    pf_text *text = &inputs->standard_input;
    pf_error error;
    if (read_standard_input(text, &error) == PF_OK)
        PF_APPEND(inputs->files, inputs->count,
                  (pf_batch_file){STANDARD_INPUT, pf_text_string(text), .size = text->size});
    else
        PF_APPEND(inputs->failures, inputs->failure_count, error);
}

/* A file may be named twice, or named and also be in a folder that is named. */
static void remove_duplicates(pf_inputs *inputs) {
    pf_index seen = {.allocator = pf_tool_memory};
    pf_text path = {.allocator = pf_tool_memory};
    for (size_t i = 0; i < inputs->count; i++) {
        const pf_batch_file file = inputs->files[i];
        pf_path_normalise(&path, file.path);
        uint32_t number = 0;
        const bool is_new = pf_add_if_new(&seen, pf_text_string(&path), path.size, &number);
        if (is_new || !file.found_in_folder) inputs->files[number] = file;
    }
    inputs->count = seen.count;
    pf_text_free(&path);
    pf_index_free(&seen);
}

void pf_inputs_find(pf_inputs *inputs, const pf_cli_options *options) {
    *inputs =
        (pf_inputs){.arena.allocator = pf_tool_memory, .standard_input.allocator = pf_tool_memory};
    pf_index visited = {.allocator = pf_tool_memory};
    const bool takes_folders = options->command != PF_ROUTE && options->command != PF_SHOW;
    const size_t count = takes_folders ? options->operand_count : 1;
    if (count == 0) add_folder(inputs, &visited, pf_os_is_folder("levels") ? "levels" : ".");
    for (size_t i = 0; i < count; i++) {
        const char *path = options->operands[i];
        if (strcmp(path, "-") == 0)
            add_standard_input(inputs);
        else if (takes_folders && pf_os_is_folder(path))
            add_folder(inputs, &visited, path);
#ifdef PATHFIND_EDITORS
        else if (takes_folders && pf_ends_with_word(path, PF_TILED_WORLD))
            add_world(inputs, path);
#endif
        else
            PF_APPEND(inputs->files, inputs->count, (pf_batch_file){.path = path});
    }
    pf_index_free(&visited);
    if (count > 1) remove_duplicates(inputs);
}

void pf_inputs_free(pf_inputs *inputs) {
    pf_arena_free(&inputs->arena);
    pf_text_free(&inputs->standard_input);
    pf_free(&pf_tool_memory, inputs->files);
    pf_free(&pf_tool_memory, inputs->worlds);
    pf_free(&pf_tool_memory, inputs->failures);
}

/* ---- One run of the validator ---- */

static void show_progress(void *progress, size_t done, size_t total) {
    pf_progress_update(progress, pf_os_now(), done, total);
}

/* Adds the files of the level's kind that are under its config.ini, if that links levels. */
static void add_context_of(pf_inputs *all, pf_index *visited, pf_loader *loader, const char *path) {
    pf_config *config = NULL;
    if (pf_loader_find_config(loader, path, &config, NULL) == PF_OK && config->links_levels) {
        const size_t size = pf_path_folder_size(config->name), first = all->count;
        add_folder(all, visited, size > 0 ? pf_arena_string(&all->arena, config->name, size) : ".");
        const size_t end = all->count;
        all->count = first;
        for (pf_batch_file *file = all->files + first; file < all->files + end; file++) {
            file->is_context = true;
            if (pf_same_word(pf_path_extension(file->path), pf_path_extension(path)))
                all->files[all->count++] = *file;
        }
    }
    pf_config_release(config);
}

/* A level that is named by itself is checked in the same world as with its config's folder. */
static void check_with_context(pf_check_run *run) {
    const pf_inputs *named = &run->inputs;
    pf_inputs all = {.arena.allocator = pf_tool_memory};
    pf_index visited = {.allocator = pf_tool_memory};
    pf_loader *loader = NULL;
    pf_require_memory(pf_loader_create(&pf_tool_memory, NULL, &loader));
    for (size_t i = 0; i < named->count; i++) PF_APPEND(all.files, all.count, named->files[i]);
    for (size_t i = 0; i < named->count && !run->options->config; i++)
        if (!named->files[i].found_in_folder && !named->files[i].bytes)
            add_context_of(&all, &visited, loader, named->files[i].path);
    pf_require_memory(pf_batch_check(NULL, all.files, all.count, &run->batch_options, &run->batch));
    pf_loader_destroy(loader);
    pf_index_free(&visited);
    pf_inputs_free(&all);
}

bool pf_run_validator(pf_check_run *run, const pf_cli_options *options) {
    *run = (pf_check_run){.options = options, .arena.allocator = pf_tool_memory};
    pf_inputs *inputs = &run->inputs;
    pf_inputs_find(inputs, options);
    for (size_t i = 0; i < inputs->failure_count; i++) pf_print_failure(&inputs->failures[i]);

    run->batch_options = (pf_batch_options){
        .load = {.format = options->input_format, .level = options->level},
        .config_path = options->config,
        .agent = options->agent,
        .run = pf_os_run,
        .jobs = options->jobs,
        .progress = pf_os_is_terminal(stderr) ? show_progress : NULL,
        .progress_context = &run->progress,
        .lists_files_read = options->watch,
    };
    run->progress = pf_progress_begin(stderr, pf_os_now());
    check_with_context(run);
    pf_progress_end(&run->progress);
    run->count = pf_batch_count(run->batch);
    run->reports = pf_arena_allocate(&run->arena, run->count, sizeof(const pf_report *));
    for (size_t i = 0; i < run->count; i++) run->reports[i] = pf_batch_report(run->batch, i);

    const pf_run_totals totals = pf_run_total(run);
    if (totals.levels + totals.bad_configs > 0) return true;
    if (options->output == PF_JSON) pf_json_end_levels(&(pf_json_stream){0}, NULL);
    for (size_t i = 0; i < inputs->count; i++)
        if (pf_batch_skipped(run->batch, i) && !options->level)
            return pf_print_error(
                "nothing to check: found only files that are skipped, such as %s (%s)",
                inputs->files[i].path, pf_batch_skipped(run->batch, i));
    if (options->level)
        return pf_print_error("nothing to check: found no level named '%s'", options->level);
    return pf_print_error("nothing to check: found no level files (--help lists their extensions)");
}

void pf_run_free(pf_check_run *run) {
    pf_batch_destroy(run->batch);
    pf_inputs_free(&run->inputs);
    pf_arena_free(&run->arena);
}

pf_subject pf_run_subject(const pf_check_run *run, size_t index) {
    return pf_batch_subject(run->batch, index);
}

bool pf_run_was_read(const pf_check_run *run, size_t index) {
    const pf_subject subject = pf_run_subject(run, index);
    return subject == PF_ABOUT_LEVEL || subject == PF_ABOUT_CONFIG;
}

pf_cli_result pf_run_result(const pf_check_run *run, size_t index) {
    const pf_report *report = run->reports[index];
    if (report->errors > 0) return pf_run_was_read(run, index) ? PF_RESULT_FAIL : PF_RESULT_ERROR;
    return run->options->strict && report->warnings > 0 ? PF_RESULT_FAIL : PF_RESULT_PASS;
}

pf_run_totals pf_run_total(const pf_check_run *run) {
    pf_run_totals totals = {
        .result = run->inputs.failure_count > 0 ? PF_RESULT_ERROR : PF_RESULT_PASS,
    };
    for (size_t i = 0; i < run->inputs.count; i++)
        totals.skipped += pf_batch_skipped(run->batch, i) != NULL;
    for (size_t i = 0; i < run->count; i++) {
        const pf_cli_result result = pf_run_result(run, i);
        const pf_subject subject = pf_run_subject(run, i);
        const bool is_level = subject == PF_ABOUT_LEVEL || subject == PF_ABOUT_UNREADABLE;
        totals.bad_configs += subject == PF_ABOUT_BAD_CONFIG;
        totals.levels += is_level;
        totals.from_above += subject == PF_ABOUT_LEVEL && run->reports[i]->view == PF_TOP_VIEW;
        totals.from_the_side += subject == PF_ABOUT_LEVEL && run->reports[i]->view == PF_SIDE_VIEW;
        totals.failed += is_level && result != PF_RESULT_PASS;
        totals.errors += run->reports[i]->errors;
        totals.warnings += run->reports[i]->warnings;
        totals.result = PF_MAX(totals.result, result);
    }
    return totals;
}

/* ---- Source lines ---- */

bool pf_points_at_text(const pf_finding *finding) {
    return finding->line > 0 && !finding->layer && !finding->object_id;
}

static void split_lines(pf_source_lines *lines, pf_source source, int last_wanted) {
    source = pf_without_byte_order_mark(&source);
    if (pf_text_prefix(source.bytes, source.size) < source.size) return;
    pf_lines rest = pf_lines_of(&source);
    for (pf_line line; rest.number < last_wanted && pf_next_line(&rest, &line);)
        PF_APPEND(lines->items, lines->count, pf_arena_string(&lines->arena, line.text, line.size));
}

pf_source_lines pf_source_lines_read(const pf_check_run *run, const pf_report *report, int extra) {
    pf_source_lines lines = {.arena.allocator = pf_tool_memory};
    int last_wanted = 0;
    for (size_t i = 0; i < report->finding_count; i++)
        if (pf_points_at_text(&report->findings[i]))
            last_wanted = PF_MAX(last_wanted, report->findings[i].line + extra);
    if (last_wanted == 0) return lines;

    const pf_text *piped = &run->inputs.standard_input;
    pf_source source = {report->file, piped->bytes, piped->size};
    char *bytes = NULL;
    if (strcmp(report->file, STANDARD_INPUT) != 0) {
        if (pf_os_stamp(report->file).size <= MAX_QUOTED_FILE_BYTES)
            pf_os_read(NULL, &pf_tool_memory, report->file, &bytes, &source.size, NULL);
        source.bytes = bytes;
    }
    if (source.bytes && source.size <= MAX_QUOTED_FILE_BYTES)
        split_lines(&lines, source, last_wanted);
    pf_free(&pf_tool_memory, bytes);
    return lines;
}

void pf_source_lines_free(pf_source_lines *lines) {
    pf_free(&pf_tool_memory, lines->items);
    pf_arena_free(&lines->arena);
}

const char *pf_source_line(const pf_source_lines *lines, int number) {
    return number >= 1 && (size_t)number <= lines->count ? lines->items[number - 1] : NULL;
}

const char *pf_skip_characters(const char *line, int count) {
    for (; count > 0 && *line; line++) count -= !pf_continues_character(line[1]);
    return line;
}
