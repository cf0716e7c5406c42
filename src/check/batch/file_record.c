#include "check/batch/file_record.h"

#include <stdatomic.h>
#include <string.h>

#include "base/path.h"
#include "check/rules/judge.h"
#include "check/rules/reporter.h"
#include "formats/formats.h"

/* Linked levels past this, or past [cache] memory, are read again when their turn comes. */
enum { MOST_HELD_BYTES = 64 << 20 };

/* A file as it is being read. */
typedef struct {
    pf_file_record *record;
    const pf_batch_context *shared;
    pf_loader *loader;
    pf_config *config;
    pf_maps maps;
    pf_error *error;
} reading;

static char *copy_text(const pf_allocator *allocator, const char *text, size_t size) {
    char *copy = pf_file_buffer(allocator, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

static pf_status load_config(reading *read) {
    const pf_batch_options *options = read->shared->options;
    if (options->load.config) {
        read->config = pf_config_retain(options->load.config);
        return PF_OK;
    }
    if (options->config_path)
        return pf_load_config(read->loader, options->config_path, &read->config, read->error);
    return pf_loader_find_config(read->loader, read->record->file.path, &read->config, read->error);
}

static pf_status find_config(reading *read) {
    const pf_profile *profile = NULL;
    PF_TRY(load_config(read));
    return pf_config_profile(read->config, read->shared->options->agent, &profile, read->error);
}

static pf_status read_maps(reading *read, const char *level) {
    const pf_batch_file *file = &read->record->file;
    const pf_format format =
        read->record->is_named ? read->shared->options->load.format : PF_FORMAT_AUTO;
    const pf_source source = {file->path, file->bytes, file->size};
    const pf_load_options options = {read->config, format, level};
    return pf_read_maps(read->loader, source, options, &read->maps, read->error);
}

static pf_status build_level(const reading *read, size_t index, pf_level **level) {
    return pf_level_from_map(read->maps.items[index], read->config, read->maps.items,
                             read->maps.project_count, level, read->error);
}

static void end_reading(reading *read) {
    pf_maps_free(read->shared->allocator, &read->maps);
    pf_config_release(read->config);
}

static pf_status make_items(reading *read, size_t count) {
    pf_file_record *record = read->record;
    record->items = pf_allocate_zeroed(read->shared->allocator, count, sizeof *record->items);
    if (!record->items) return PF_NO_MEMORY;
    record->count = count;
    return PF_OK;
}

pf_status pf_record_failure(pf_level_record *item, const pf_batch_context *shared,
                            pf_subject subject, const char *file, const pf_config *config,
                            const pf_error *error) {
    char text[PF_ERROR_TEXT_SIZE];
    pf_text fault = {.allocator = *shared->allocator};
    pf_text_format(&fault, "cannot be read: %s", pf_error_text(error, text));
    item->subject = subject;
    item->fault = fault.bytes;
    PF_TRY(fault.status);
    pf_reporter out;
    pf_report_begin(&out, shared->allocator, file, item->name, config);
    pf_report_error(&out, error);
    return pf_report_finish(&out, PF_OK, &item->report);
}

static pf_status fail_file(reading *read, pf_subject subject, bool is_reported) {
    const char *file = read->record->file.path;
    if (subject == PF_ABOUT_BAD_CONFIG && *read->error->file) file = read->error->file;
    PF_TRY(make_items(read, 1));
    pf_level_record *item = read->record->items;
    item->is_reported = is_reported && read->record->is_named;
    item->name = copy_text(read->shared->allocator, pf_path_name(file), pf_path_stem_size(file));
    if (!item->name) return PF_NO_MEMORY;
    const pf_config *config = subject == PF_ABOUT_BAD_CONFIG ? NULL : read->config;
    return pf_record_failure(item, read->shared, subject, file, config, read->error);
}

/* A level that stands alone is judged here. A linked one stays in hand. */
static pf_status take_level(reading *read, size_t index) {
    pf_file_record *record = read->record;
    pf_level_record *item = &record->items[index];
    const char *agent = read->shared->options->agent;
    PF_TRY(build_level(read, index, &item->level));
    record->is_linked |= pf_level_may_link(item->level);
    if (record->is_linked) return pf_site_create(item->level, agent, &item->site, read->error);
    const pf_status status =
        item->is_reported ? pf_judge(item->level, NULL, agent, &item->report) : PF_OK;
    pf_level_destroy(item->level);
    item->level = NULL;
    return status;
}

/* `wanted` is the one level to report, or NULL for all. */
static pf_status take_levels(reading *read, pf_worker *worker, const char *wanted) {
    pf_file_record *record = read->record;
    PF_TRY(make_items(read, read->maps.count));
    for (size_t i = 0; i < record->count; i++)
        record->is_linked |= read->maps.items[i]->border_count > 0;
    for (size_t i = 0; i < record->count; i++) {
        const pf_map *map = read->maps.items[i];
        pf_level_record *item = &record->items[i];
        item->name = copy_text(read->shared->allocator, map->name, strlen(map->name));
        if (!item->name) return PF_NO_MEMORY;
        item->is_reported = record->is_named && (!wanted || strcmp(wanted, map->name) == 0);
        PF_TRY(pf_note_map(&worker->notes, read->config, map));
        const pf_status status = take_level(read, i);
        if (status == PF_NO_MEMORY) return status;
        if (status != PF_OK)
            PF_TRY(pf_record_failure(item, read->shared, PF_ABOUT_UNREADABLE, record->file.path,
                                     read->config, read->error));
    }
    return PF_OK;
}

/* The reader says which level a name means. The whole project is still needed, for its links. */
static pf_status read_project(reading *read, pf_map **wanted) {
    const char *level = read->record->is_named ? read->shared->options->load.level : NULL;
    PF_TRY(read_maps(read, level));
    if (!level) return PF_OK;
    *wanted = pf_map_retain(read->maps.items[0]);
    if ((*wanted)->format != PF_FORMAT_LDTK) return PF_OK;
    pf_maps_free(read->shared->allocator, &read->maps);
    return read_maps(read, NULL);
}

static pf_status take_file(reading *read, pf_worker *worker, pf_map **wanted) {
    pf_status status = find_config(read);
    if (status == PF_NO_MEMORY) return status;
    if (status != PF_OK) return fail_file(read, PF_ABOUT_BAD_CONFIG, true);
    status = read_project(read, wanted);
    if (status == PF_NO_MEMORY) return status;
    if (status == PF_OK) return take_levels(read, worker, *wanted ? (*wanted)->name : NULL);
    const bool lacks_level = status == PF_NOT_FOUND && read->shared->options->load.level;
    const bool is_passed_over =
        read->record->file.found_in_folder && (read->maps.not_a_level || lacks_level);
    read->record->is_skipped = read->record->file.found_in_folder && read->maps.not_a_level;
    return fail_file(read, PF_ABOUT_UNREADABLE, !is_passed_over);
}

static void hold_if_room(pf_file_record *record, pf_batch_context *shared,
                         const pf_config *config) {
    size_t bytes = 0;
    for (size_t i = 0; i < record->count; i++)
        if (record->items[i].level) bytes += pf_level_bytes(record->items[i].level);
    if (bytes == 0) return;
    const size_t held = atomic_fetch_add(&shared->held_bytes, bytes) + bytes;
    record->is_held = held <= PF_MIN(config->cache_budget, MOST_HELD_BYTES);
    if (record->is_held) return;
    atomic_fetch_sub(&shared->held_bytes, bytes);
    pf_record_drop_levels(record);
}

pf_status pf_record_open(pf_file_record *record, pf_batch_context *shared, pf_worker *worker) {
    pf_error error;
    reading read = {.record = record, .shared = shared, .loader = worker->loader, .error = &error};
    pf_map *wanted = NULL;
    pf_record_clear(record, shared->allocator);
    const pf_status status = take_file(&read, worker, &wanted);
    if (status == PF_OK) hold_if_room(record, shared, read.config);
    pf_map_release(wanted);
    end_reading(&read);
    return status;
}

static pf_status rebuild_levels(reading *read) {
    const pf_file_record *record = read->record;
    PF_TRY(find_config(read));
    PF_TRY(read_maps(read, NULL));
    for (size_t i = 0; i < record->count; i++) {
        pf_level_record *item = &record->items[i];
        if (item->subject != PF_ABOUT_LEVEL || item->level) continue;
        if (i >= read->maps.count || strcmp(item->name, read->maps.items[i]->name) != 0 ||
            (item->site && strcmp(item->site->config->key, read->config->key) != 0))
            return pf_fail(read->error, (pf_place){.file = record->file.path},
                           "the file or its config changed while it was being checked");
        PF_TRY(build_level(read, i, &item->level));
    }
    return PF_OK;
}

pf_status pf_record_reload(pf_file_record *record, const pf_batch_context *shared,
                           pf_loader *loader, pf_error *error) {
    if (record->is_held) return PF_OK;
    reading read = {.record = record, .shared = shared, .loader = loader, .error = error};
    const pf_status status = rebuild_levels(&read);
    end_reading(&read);
    return status;
}

void pf_record_drop_levels(pf_file_record *record) {
    record->is_held = false;
    for (size_t i = 0; i < record->count; i++) {
        pf_level_destroy(record->items[i].level);
        record->items[i].level = NULL;
    }
}

void pf_record_clear(pf_file_record *record, const pf_allocator *allocator) {
    pf_record_drop_levels(record);
    for (size_t i = 0; i < record->count; i++) {
        pf_free(allocator, record->items[i].name);
        pf_free(allocator, record->items[i].fault);
        pf_report_destroy(record->items[i].report);
        pf_site_destroy(record->items[i].site);
    }
    pf_free(allocator, record->items);
    record->items = NULL;
    record->count = 0;
}
