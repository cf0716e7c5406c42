#include <string.h>

#include "check/batch_state.h"
#include "check/judge.h"
#include "check/world.h"

static pf_status append(pf_batch *batch, pf_dossiers *list, pf_dossier *dossier) {
    PF_TRY(PF_RESERVE(&batch->arena.allocator, list->items, list->count + 1));
    list->items[list->count++] = dossier;
    return PF_OK;
}

pf_status pf_batch_plan_opening(pf_batch *batch, pf_dossier *dossier) {
    batch->planned++;
    return append(batch, &batch->unread, dossier);
}

pf_status pf_batch_add_file(pf_batch *batch, pf_batch_file file, bool is_named) {
    pf_dossier *dossier = pf_arena_allocate(&batch->arena, 1, sizeof *dossier);
    file.path = pf_arena_string(&batch->arena, file.path, strlen(file.path));
    if (!dossier || !file.path) return PF_NO_MEMORY;
    *dossier = (pf_dossier){.file = file, .is_named = is_named, .is_linked = !is_named};
    PF_TRY(append(batch, &batch->dossiers, dossier));
    return pf_batch_plan_opening(batch, dossier);
}

static pf_status open_file(void *context, pf_worker *worker, size_t index) {
    pf_batch *batch = context;
    PF_TRY(pf_dossier_open(batch->unread.items[index], &batch->intake, worker));
    const size_t done = ++batch->opened;
    if (batch->options.progress && worker == batch->crew.workers)
        batch->options.progress(batch->options.progress_context, done, batch->planned);
    return PF_OK;
}

pf_status pf_batch_open_unread(pf_batch *batch) {
    PF_TRY(pf_crew_run(&batch->crew, batch->unread.count, open_file, batch));
    batch->unread.count = 0;
    return PF_OK;
}

static bool needs_chart(const pf_item *item) {
    return item->site && item->site->needs_chart;
}

static bool awaits_report(const pf_item *item) {
    return item->is_reported && item->site;
}

static bool some_item(const pf_dossier *dossier, bool (*test)(const pf_item *)) {
    for (size_t i = 0; i < dossier->count; i++)
        if (test(&dossier->items[i])) return true;
    return false;
}

/* A file that can no longer be read is reported when it comes to be judged. */
static pf_status chart_file(void *context, pf_worker *worker, size_t index) {
    const pf_batch *batch = context;
    pf_dossier *dossier = batch->dossiers.items[index];
    if (!some_item(dossier, needs_chart)) return PF_OK;
    if (pf_dossier_reload(dossier, &batch->intake, worker->loader, NULL) == PF_NO_MEMORY)
        return PF_NO_MEMORY;
    for (const pf_item *item = dossier->items; item < dossier->items + dossier->count; item++)
        if (needs_chart(item)) PF_TRY(pf_site_chart(item->site, item->level));
    if (!dossier->is_held) pf_dossier_drop_levels(dossier);
    return PF_OK;
}

static pf_status judge_items(const pf_batch *batch, pf_dossier *dossier, pf_loader *loader) {
    pf_error error;
    if (pf_dossier_reload(dossier, &batch->intake, loader, &error) == PF_NO_MEMORY)
        return PF_NO_MEMORY;
    for (pf_item *item = dossier->items; item < dossier->items + dossier->count; item++) {
        if (!awaits_report(item)) continue;
        PF_TRY(item->level ? pf_judge(item->level, item->site, batch->options.agent, &item->report)
                           : pf_item_fail(item, &batch->intake, PF_ABOUT_UNREADABLE,
                                          dossier->file.path, item->site->config, &error));
    }
    return PF_OK;
}

static pf_status judge_file(void *context, pf_worker *worker, size_t index) {
    const pf_batch *batch = context;
    pf_dossier *dossier = batch->dossiers.items[index];
    if (some_item(dossier, awaits_report)) PF_TRY(judge_items(batch, dossier, worker->loader));
    pf_dossier_drop_levels(dossier);
    return PF_OK;
}

/* Returns how many there are. `sites` may be NULL. */
static size_t list_sites(const pf_batch *batch, pf_site **sites) {
    size_t count = 0;
    for (size_t i = 0; i < batch->dossiers.count; i++) {
        const pf_dossier *dossier = batch->dossiers.items[i];
        for (size_t j = 0; j < dossier->count; j++) {
            if (sites && dossier->items[j].site) sites[count] = dossier->items[j].site;
            count += dossier->items[j].site != NULL;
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
        PF_TRY(pf_crew_run(&batch->crew, batch->dossiers.count, chart_file, batch));
    } while (pf_world_spread(world));
    for (size_t i = 0; i < world.count; i++)
        PF_TRY(pf_note_site(&batch->crew.workers->notes, sites[i]));
    return pf_crew_run(&batch->crew, batch->dossiers.count, judge_file, batch);
}

static pf_status make_room_for_entry(pf_batch *batch) {
    return PF_RESERVE(&batch->arena.allocator, batch->entries, batch->entry_count + 1);
}

/* `bad_configs` has those that are already listed. */
static pf_status list_items(pf_batch *batch, pf_dossier *dossier, pf_index *bad_configs) {
    for (size_t i = 0; i < dossier->count; i++) {
        pf_item *item = &dossier->items[i];
        if (!item->is_reported) continue;
        if (item->subject == PF_ABOUT_BAD_CONFIG) {
            const uint32_t known = bad_configs->count;
            uint32_t number = 0;
            PF_TRY(pf_index_add(bad_configs, item->fault, strlen(item->fault), &number));
            if (number < known) continue;
        }
        PF_TRY(make_room_for_entry(batch));
        batch->entries[batch->entry_count++] =
            (pf_batch_entry){item->subject, item->report, dossier, item};
    }
    return PF_OK;
}

static pf_status list_configs(pf_batch *batch) {
    pf_config_notes *notes = &batch->crew.workers->notes;
    PF_TRY(pf_crew_gather(&batch->crew));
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
    PF_TRY(pf_crew_init(&batch->crew, allocator, &batch->options));
    for (size_t i = 0; i < count; i++) PF_TRY(pf_batch_add_file(batch, files[i], true));
    PF_TRY(pf_batch_open_unread(batch));
    pf_status status = check_world(batch);
    pf_index bad_configs = {.allocator = *allocator};
    for (size_t i = 0; i < count && status == PF_OK; i++)
        status = list_items(batch, batch->dossiers.items[i], &bad_configs);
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
    made->intake.allocator = &made->arena.allocator;
    made->intake.options = &made->options;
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
        if (!batch->entries[i].dossier) pf_report_destroy(batch->entries[i].report);
    for (size_t i = 0; i < batch->dossiers.count; i++)
        pf_dossier_clear(batch->dossiers.items[i], allocator);
    pf_crew_free(&batch->crew);
    pf_free(allocator, batch->entries);
    pf_free(allocator, batch->dossiers.items);
    pf_free(allocator, batch->unread.items);
    pf_arena_free(&batch->arena);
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
    const pf_index *paths = &batch->crew.workers->paths_read;
    return index < paths->count ? pf_index_key(paths, (uint32_t)index, NULL) : NULL;
}
