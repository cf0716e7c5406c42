#include <string.h>

#include "check/batch/state.h"
#include "check/rules/judge.h"
#include "check/world/world.h"

static pf_status append(pf_batch *batch, pf_file_records *list, pf_file_record *record) {
    PF_TRY(PF_RESERVE(&batch->arena.allocator, list->items, list->count + 1));
    list->items[list->count++] = record;
    return PF_OK;
}

pf_status pf_batch_plan_opening(pf_batch *batch, pf_file_record *record) {
    batch->planned++;
    return append(batch, &batch->unread, record);
}

pf_status pf_batch_add_file(pf_batch *batch, pf_batch_file file, bool is_named) {
    pf_file_record *record = pf_arena_allocate(&batch->arena, 1, sizeof *record);
    file.path = pf_arena_string(&batch->arena, file.path, strlen(file.path));
    if (!record || !file.path) return PF_NO_MEMORY;
    *record = (pf_file_record){.file = file, .is_named = is_named, .is_linked = !is_named};
    PF_TRY(append(batch, &batch->records, record));
    return pf_batch_plan_opening(batch, record);
}

static pf_status open_file(void *context, pf_worker *worker, size_t index) {
    pf_batch *batch = context;
    PF_TRY(pf_record_open(batch->unread.items[index], &batch->shared, worker));
    const size_t done = ++batch->opened;
    if (batch->options.progress && worker == batch->pool.workers)
        batch->options.progress(batch->options.progress_context, done, batch->planned);
    return PF_OK;
}

pf_status pf_batch_open_unread(pf_batch *batch) {
    PF_TRY(pf_pool_run(&batch->pool, batch->unread.count, open_file, batch));
    batch->unread.count = 0;
    return PF_OK;
}

static bool needs_chart(const pf_level_record *item) {
    return item->site && item->site->needs_chart;
}

static bool awaits_report(const pf_level_record *item) {
    return item->is_reported && item->site;
}

static bool some_item(const pf_file_record *record, bool (*test)(const pf_level_record *)) {
    for (size_t i = 0; i < record->count; i++)
        if (test(&record->items[i])) return true;
    return false;
}

/* A file that can no longer be read is reported when it comes to be judged. */
static pf_status chart_file(void *context, pf_worker *worker, size_t index) {
    const pf_batch *batch = context;
    pf_file_record *record = batch->records.items[index];
    if (!some_item(record, needs_chart)) return PF_OK;
    if (pf_record_reload(record, &batch->shared, worker->loader, NULL) == PF_NO_MEMORY)
        return PF_NO_MEMORY;
    for (const pf_level_record *item = record->items; item < record->items + record->count; item++)
        if (needs_chart(item)) PF_TRY(pf_site_chart(item->site, item->level));
    if (!record->is_held) pf_record_drop_levels(record);
    return PF_OK;
}

static pf_status judge_items(const pf_batch *batch, pf_file_record *record, pf_loader *loader) {
    pf_error error;
    if (pf_record_reload(record, &batch->shared, loader, &error) == PF_NO_MEMORY)
        return PF_NO_MEMORY;
    for (pf_level_record *item = record->items; item < record->items + record->count; item++) {
        if (!awaits_report(item)) continue;
        PF_TRY(item->level ? pf_judge(item->level, item->site, batch->options.agent, &item->report)
                           : pf_record_failure(item, &batch->shared, PF_ABOUT_UNREADABLE,
                                               record->file.path, item->site->config, &error));
    }
    return PF_OK;
}

static pf_status judge_file(void *context, pf_worker *worker, size_t index) {
    const pf_batch *batch = context;
    pf_file_record *record = batch->records.items[index];
    if (some_item(record, awaits_report)) PF_TRY(judge_items(batch, record, worker->loader));
    pf_record_drop_levels(record);
    return PF_OK;
}

/* Returns how many there are. `sites` may be NULL. */
static size_t list_sites(const pf_batch *batch, pf_site **sites) {
    size_t count = 0;
    for (size_t i = 0; i < batch->records.count; i++) {
        const pf_file_record *record = batch->records.items[i];
        for (size_t j = 0; j < record->count; j++) {
            if (sites && record->items[j].site) sites[count] = record->items[j].site;
            count += record->items[j].site != NULL;
        }
    }
    return count;
}

static pf_status check_world(pf_batch *batch) {
    if (list_sites(batch, NULL) == 0) return PF_OK;
    PF_TRY(pf_batch_follow_links(batch));
    pf_site **sites = pf_arena_allocate(&batch->arena, list_sites(batch, NULL), sizeof(pf_site *));
    if (!sites) return PF_NO_MEMORY;
    const pf_world world = {sites, list_sites(batch, sites)};
    PF_TRY(pf_world_join(world));
    do {
        PF_TRY(pf_pool_run(&batch->pool, batch->records.count, chart_file, batch));
    } while (pf_world_spread(world));
    for (size_t i = 0; i < world.count; i++)
        PF_TRY(pf_note_site(&batch->pool.workers->notes, sites[i]));
    return pf_pool_run(&batch->pool, batch->records.count, judge_file, batch);
}

static pf_status make_room_for_entry(pf_batch *batch) {
    return PF_RESERVE(&batch->arena.allocator, batch->entries, batch->entry_count + 1);
}

/* `bad_configs` has those that are already listed. */
static pf_status list_items(pf_batch *batch, pf_file_record *record, pf_index *bad_configs) {
    for (size_t i = 0; i < record->count; i++) {
        pf_level_record *item = &record->items[i];
        if (!item->is_reported) continue;
        if (item->subject == PF_ABOUT_BAD_CONFIG) {
            const uint32_t known = bad_configs->count;
            uint32_t number = 0;
            PF_TRY(pf_index_add(bad_configs, item->fault, strlen(item->fault), &number));
            if (number < known) continue;
        }
        PF_TRY(make_room_for_entry(batch));
        batch->entries[batch->entry_count++] =
            (pf_batch_entry){item->subject, item->report, record, item};
    }
    return PF_OK;
}

static pf_status list_configs(pf_batch *batch) {
    pf_config_notes *notes = &batch->pool.workers->notes;
    PF_TRY(pf_pool_gather(&batch->pool));
    pf_sort_notes(notes);
    for (uint32_t i = 0; i < notes->names.count; i++) {
        pf_batch_entry entry = {.subject = PF_ABOUT_CONFIG};
        PF_TRY(make_room_for_entry(batch));
        PF_TRY(pf_report_config(&batch->arena.allocator, &notes->notes[i], &entry.report));
        if (entry.report->finding_count > 0)
            batch->entries[batch->entry_count++] = entry;
        else
            pf_report_destroy(entry.report);
    }
    return PF_OK;
}

static pf_status check_files(pf_batch *batch, const pf_batch_file *files, size_t count) {
    const pf_allocator *allocator = &batch->arena.allocator;
    PF_TRY(pf_pool_init(&batch->pool, allocator, &batch->options));
    for (size_t i = 0; i < count; i++) PF_TRY(pf_batch_add_file(batch, files[i], true));
    PF_TRY(pf_batch_open_unread(batch));
    pf_status status = check_world(batch);
    pf_index bad_configs = {.allocator = *allocator};
    for (size_t i = 0; i < count && status == PF_OK; i++)
        status = list_items(batch, batch->records.items[i], &bad_configs);
    pf_index_free(&bad_configs);
    return status == PF_OK ? list_configs(batch) : status;
}

pf_status pf_batch_check(const pf_allocator *allocator, const pf_batch_file *files, size_t count,
                         const pf_batch_options *options, pf_batch **batch) {
    pf_arena arena = {.allocator = pf_allocator_copy(allocator)};
    pf_batch *made = pf_arena_allocate(&arena, 1, sizeof *made);
    if (!made) return PF_NO_MEMORY;
    made->arena = arena;
    if (options) made->options = *options;
    made->shared.allocator = &made->arena.allocator;
    made->shared.options = &made->options;
    const pf_status status = check_files(made, files, count);
    if (status == PF_OK)
        *batch = made;
    else
        pf_batch_destroy(made);
    return status;
}

void pf_batch_destroy(pf_batch *batch) {
    if (!batch) return;
    const pf_allocator *allocator = &batch->arena.allocator;
    for (size_t i = 0; i < batch->entry_count; i++)
        if (!batch->entries[i].record) pf_report_destroy(batch->entries[i].report);
    for (size_t i = 0; i < batch->records.count; i++)
        pf_record_clear(batch->records.items[i], allocator);
    pf_pool_free(&batch->pool);
    pf_free(allocator, batch->entries);
    pf_free(allocator, batch->records.items);
    pf_free(allocator, batch->unread.items);
    pf_arena_free(&batch->arena);
}

size_t pf_batch_skipped(const pf_batch *batch) {
    size_t skipped = 0;
    for (size_t i = 0; i < batch->records.count; i++)
        skipped += batch->records.items[i]->is_skipped;
    return skipped;
}

size_t pf_batch_count(const pf_batch *batch) {
    return batch->entry_count;
}

const pf_report *pf_batch_report(const pf_batch *batch, size_t index) {
    return batch->entries[index].report;
}

pf_subject pf_batch_subject(const pf_batch *batch, size_t index) {
    return batch->entries[index].subject;
}

const char *pf_batch_file_read(const pf_batch *batch, size_t index) {
    const pf_index *paths = &batch->pool.workers->paths_read;
    return index < paths->count ? pf_index_key(paths, (uint32_t)index, NULL) : NULL;
}
