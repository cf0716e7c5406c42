/* Checking a batch: its world, its configs and the order of its reports. pf_validate is a batch of
 * one level that is already loaded. */
#include <stdlib.h>

#include "check/batch_state.h"
#include "check/solver/solution.h"

enum { MAX_WORKERS = 256 };

static pf_status read_and_list(void *context, const pf_allocator *allocator, const char *path,
                               char **bytes, size_t *size, pf_error *error) {
    pf_batch_worker *worker = context;
    uint32_t number = 0;
    PF_TRY(pf_index_add(&worker->paths_read, path, strlen(path) + 1, &number));
    return worker->files.read(worker->files.context, allocator, path, bytes, size, error);
}

static pf_status create_workers(pf_batch *batch) {
    const pf_batch_options *options = &batch->options;
    const size_t count = options->run ? PF_MIN(PF_MAX(options->jobs, 1), MAX_WORKERS) : 1;
    batch->workers = pf_arena_allocate(&batch->arena, count, sizeof *batch->workers);
    if (!batch->workers) return PF_NO_MEMORY;
    while (batch->worker_count < count) {
        pf_batch_worker *worker = &batch->workers[batch->worker_count++];
        worker->files =
            options->files ? *options->files : (pf_files){.read = pf_os_read, .on_disk = true};
        worker->paths_read.allocator = batch->arena.allocator;
        const pf_files recording = {read_and_list, worker, worker->files.on_disk};
        PF_TRY(pf_loader_create(&batch->arena.allocator,
                                options->lists_files_read ? &recording : &worker->files,
                                &worker->loader));
    }
    return PF_OK;
}

/* Gives the first worker the paths that all have read. */
static pf_status merge_paths_read(pf_batch *batch) {
    for (size_t worker = 1; worker < batch->worker_count; worker++) {
        const pf_index *paths = &batch->workers[worker].paths_read;
        for (uint32_t i = 0, number = 0; i < paths->count; i++) {
            size_t size = 0;
            const void *path = pf_index_key(paths, i, &size);
            PF_TRY(pf_index_add(&batch->workers->paths_read, path, size, &number));
        }
    }
    return PF_OK;
}

/* ---- The world ---- */

static pf_status prepare_task(void *context, pf_batch_worker *worker, size_t index) {
    const pf_world *world = context;
    (void)worker;
    return pf_prepare_world_level(world, world->levels[index]);
}

static pf_status report_task(void *context, pf_batch_worker *worker, size_t index) {
    const pf_batch *batch = context;
    const pf_loaded_file *file = batch->files.items[index];
    (void)worker;
    for (pf_batch_level *item = file->levels; item < file->levels + file->count; item++)
        if (item->linked && item->is_reported)
            PF_TRY(pf_check_level(item->level, item->linked, batch->options.agent, &item->report));
    return PF_OK;
}

/* By name, so that no finding depends on which files were named, or on how their paths are spelt.
 */
static int compare_levels(const void *one, const void *other) {
    const pf_map *ours = pf_level_map((*(pf_world_level *const *)one)->level);
    const pf_map *theirs = pf_level_map((*(pf_world_level *const *)other)->level);
    const int order = strcmp(ours->name, theirs->name);
    return order != 0 ? order : strcmp(ours->file, theirs->file);
}

static pf_status check_world(pf_batch *batch) {
    size_t most = 0;
    for (size_t i = 0; i < batch->files.count; i++)
        most += batch->files.items[i]->is_linked ? batch->files.items[i]->count : 0;
    pf_world world = {.allocator = &batch->arena.allocator,
                      .levels = pf_arena_allocate(&batch->arena, most, sizeof(pf_world_level *))};
    if (!world.levels) return PF_NO_MEMORY;
    for (size_t i = 0; i < batch->files.count; i++) {
        const pf_loaded_file *file = batch->files.items[i];
        for (size_t j = 0; j < file->count; j++)
            if (file->levels[j].linked) world.levels[world.count++] = file->levels[j].linked;
    }
    if (world.count == 0) return PF_OK;
    qsort(world.levels, world.count, sizeof(pf_world_level *), compare_levels);
    PF_TRY(pf_connect_world(&world));
    PF_TRY(pf_run_tasks(batch, world.count, prepare_task, &world));
    PF_TRY(pf_search_world(&world));
    return pf_run_tasks(batch, batch->files.count, report_task, batch);
}

/* ---- Configs ---- */

/* What the files that share a config have found out about it. */
typedef struct {
    const pf_config *config;
    bool *matched;                /* as a file's */
    const pf_world_link **starts; /* for each start, a link that works if any does; or NULL */
} config_use;

typedef struct {
    pf_arena arena;
    pf_index keys;
    pf_text key;
    config_use *uses;
} config_table;

/* Each worker parses a config for itself, so they are told apart by name and meaning. */
static pf_status find_config_use(config_table *table, const pf_config *config, config_use **use) {
    pf_text_clear(&table->key);
    pf_text_add(&table->key, pf_config_label(config), strlen(pf_config_label(config)) + 1);
    for (size_t i = 0; i < config->selectors.count; i++)
        pf_text_add(&table->key, config->selectors.items[i]->text,
                    strlen(config->selectors.items[i]->text) + 1);
    pf_text_add_string(&table->key, config->key);
    PF_TRY(table->key.status);
    const uint32_t known = table->keys.count;
    uint32_t number = 0;
    PF_TRY(PF_RESERVE(&table->arena.allocator, table->uses, known + 1));
    PF_TRY(pf_index_add(&table->keys, table->key.bytes, table->key.size, &number));
    *use = &table->uses[number];
    if (number < known) return PF_OK;
    **use = (config_use){.config = config,
                         .starts = pf_arena_allocate(&table->arena, config->check.start_count,
                                                     sizeof(pf_world_link *))};
    return (*use)->starts ? PF_OK : PF_NO_MEMORY;
}

/* A start is looked for from each level's folder, and need only be found from one. */
static pf_status note_config_use(config_table *table, const pf_loaded_file *file) {
    const pf_config *config = file->config;
    if (!config || (!file->matched && config->check.start_count == 0)) return PF_OK;
    config_use *use = NULL;
    PF_TRY(find_config_use(table, config, &use));
    if (!use->matched) use->matched = file->matched;
    for (size_t i = 0; file->matched && i < config->selectors.count; i++)
        use->matched[i] |= file->matched[i];
    for (size_t level = 0; level < file->count; level++) {
        const pf_world_level *linked = file->levels[level].linked;
        for (size_t i = 0; linked && i < config->check.start_count; i++)
            if (!use->starts[i] || (pf_link_fault(use->starts[i]) && !linked->starts[i].fault))
                use->starts[i] = &linked->starts[i];
    }
    return PF_OK;
}

static int compare_config_names(const void *one, const void *other) {
    return strcmp(pf_config_label(((const config_use *)one)->config),
                  pf_config_label(((const config_use *)other)->config));
}

static pf_status reserve_entry(pf_batch *batch) {
    return PF_RESERVE(&batch->arena.allocator, batch->entries, batch->entry_count + 1);
}

static pf_status list_config_reports(pf_batch *batch, config_table *table) {
    for (size_t i = 0; i < batch->files.count; i++)
        PF_TRY(note_config_use(table, batch->files.items[i]));
    if (table->keys.count > 1)
        qsort(table->uses, table->keys.count, sizeof *table->uses, compare_config_names);
    for (uint32_t i = 0; i < table->keys.count; i++) {
        const config_use *use = &table->uses[i];
        pf_batch_entry entry = {.subject = PF_ABOUT_CONFIG};
        PF_TRY(reserve_entry(batch));
        PF_TRY(pf_check_config(&batch->arena.allocator, use->config, use->starts, use->matched,
                               &entry.report));
        if (entry.report->finding_count > 0)
            batch->entries[batch->entry_count++] = entry;
        else
            pf_report_destroy(entry.report);
    }
    return PF_OK;
}

/* ---- The batch ---- */

/* A bad config is listed once, however many files use it. */
static pf_status list_level_reports(pf_batch *batch, pf_loaded_file *file, pf_index *bad_configs) {
    for (size_t i = 0; i < file->count; i++) {
        const pf_batch_level *item = &file->levels[i];
        if (!item->is_reported) continue;
        if (item->subject == PF_ABOUT_BAD_CONFIG) {
            const uint32_t known = bad_configs->count;
            uint32_t number = 0;
            PF_TRY(pf_index_add(bad_configs, item->fault, strlen(item->fault), &number));
            if (number < known) continue;
        }
        PF_TRY(reserve_entry(batch));
        batch->entries[batch->entry_count++] =
            (pf_batch_entry){item->subject, item->report, file, i};
    }
    return PF_OK;
}

static pf_status run_batch(pf_batch *batch, const pf_batch_file *files, size_t count) {
    const pf_allocator allocator = batch->arena.allocator;
    PF_TRY(create_workers(batch));
    PF_TRY(pf_load_batch(batch, files, count));
    PF_TRY(merge_paths_read(batch));
    PF_TRY(check_world(batch));

    pf_status status = PF_OK;
    pf_index bad_configs = {.allocator = allocator};
    for (size_t i = 0; i < count && status == PF_OK; i++)
        status = list_level_reports(batch, batch->files.items[i], &bad_configs);
    pf_index_free(&bad_configs);

    config_table table = {
        .arena.allocator = allocator, .keys.allocator = allocator, .key.allocator = allocator};
    if (status == PF_OK) status = list_config_reports(batch, &table);
    pf_free(&allocator, table.uses);
    pf_text_free(&table.key);
    pf_index_free(&table.keys);
    pf_arena_free(&table.arena);
    return status;
}

static pf_batch *create_batch(const pf_allocator *allocator, const pf_batch_options *options) {
    pf_arena arena = {.allocator = pf_allocator_copy(allocator)};
    pf_batch *batch = pf_arena_allocate(&arena, 1, sizeof *batch);
    if (!batch) return NULL;
    batch->arena = arena;
    if (options) batch->options = *options;
    return batch;
}

pf_status pf_batch_check(const pf_allocator *allocator, const pf_batch_file *files, size_t count,
                         const pf_batch_options *options, pf_batch **batch) {
    pf_batch *made = create_batch(allocator, options);
    const pf_status status = made ? run_batch(made, files, count) : PF_NO_MEMORY;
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
        if (!batch->entries[i].file) pf_report_destroy(batch->entries[i].report);
    for (size_t i = 0; i < batch->files.count; i++)
        pf_unload_batch_file(batch, batch->files.items[i]);
    pf_unload_batch_file(batch, &batch->reopened);
    for (size_t i = 0; i < batch->worker_count; i++) {
        pf_loader_destroy(batch->workers[i].loader);
        pf_index_free(&batch->workers[i].paths_read);
    }
    pf_level_destroy(batch->caller_level);
    pf_free(allocator, batch->entries);
    pf_free(allocator, batch->files.items);
    pf_free(allocator, batch->pending.items);
    pf_arena_free(&batch->arena);
}

const char *pf_batch_skipped(const pf_batch *batch, size_t index) {
    return batch->files.items[index]->skipped;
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
    const pf_index *paths = &batch->workers->paths_read;
    return index < paths->count ? pf_index_key(paths, (uint32_t)index, NULL) : NULL;
}

/* ---- One level that is already loaded ---- */

/* The level is cloned first, because a host's reader might edit it. */
static pf_status validate(pf_level *level, const pf_files *files, bool reads_no_files,
                          pf_report **report) {
    if (!pf_level_may_link(level)) return pf_check_level(level, NULL, NULL, report);
    pf_batch *batch = create_batch(pf_level_allocator(level), &(pf_batch_options){.files = files});
    pf_status status = batch ? pf_level_clone(level, &batch->caller_level) : PF_NO_MEMORY;
    if (status == PF_OK) {
        const pf_map *map = pf_level_map(batch->caller_level);
        batch->reads_no_files = reads_no_files;
        batch->options.load.config = pf_level_config(batch->caller_level);
        if (!reads_no_files && map->format == PF_FORMAT_LDTK) batch->options.load.level = map->name;
        status = run_batch(batch, &(pf_batch_file){.path = map->full_path}, 1);
    }
    if (status == PF_OK) {
        const pf_batch_entry *entry = batch->entries;
        *report = entry->report;
        entry->file->levels[entry->level].report = NULL;
    }
    pf_batch_destroy(batch);
    return status;
}

pf_status pf_validate(pf_level *level, pf_report **report) {
    return validate(level, NULL, !pf_level_map(level)->is_from_disk, report);
}

pf_status pf_validate_linked(pf_level *level, const pf_files *files, pf_report **report) {
    return validate(level, files, false, report);
}

/* ---- One level in full ---- */

typedef struct {
    pf_level_detail detail;
    pf_arena arena; /* holds this struct too */
} owned_detail;

static pf_status describe_puzzle(owned_detail *owned, pf_puzzle *puzzle,
                                 const pf_world_level *linked) {
    pf_level_detail *detail = &owned->detail;
    PF_TRY(pf_add_starts(linked ? linked->nodes : NULL, puzzle));
    uint8_t *ground = pf_arena_allocate(&owned->arena, puzzle->area, sizeof *ground);
    pf_cells *walks = pf_arena_allocate(&owned->arena, puzzle->exits.count, sizeof *walks);
    if (!ground || !walks) return PF_NO_MEMORY;
    detail->exits = puzzle->exits;
    detail->ground = ground;
    detail->walks = walks;
    detail->walk_count = puzzle->exits.count;
    PF_TRY(pf_copy_cells(&owned->arena, pf_vector_cells(puzzle->starts), &detail->starts));
    PF_TRY(pf_copy_cells(&owned->arena, pf_vector_cells(puzzle->openable), &detail->openable));
    for (uint32_t i = 0; i < puzzle->area; i++) {
        const pf_cell cell = pf_puzzle_cell(puzzle, i);
        const bool is_air = puzzle->side_view && !pf_can_stand(puzzle->open, cell);
        if (pf_grid_get(puzzle->open, cell).cost)
            ground[i] = is_air ? PF_GROUND_AIR : PF_GROUND_CUT_OFF;
    }
    if (puzzle->usable_spawn_count == 0) return PF_OK;
    pf_solution solution;
    pf_status status = pf_solve(&solution, puzzle, walks, &owned->arena);
    if (status == PF_OK) status = pf_mark_reached_cells(&solution, ground, PF_GROUND_REACHED);
    pf_solution_free(&solution);
    return status;
}

/* The file stays loaded, so that describing each level of a project reads it once. */
static pf_status reopen_level(pf_batch *batch, const pf_batch_entry *entry, pf_level **level,
                              pf_error *error) {
    pf_loaded_file *file = &batch->reopened;
    if (file->file.path != entry->file->file.path) {
        pf_unload_batch_file(batch, file);
        *file = (pf_loaded_file){.file = entry->file->file, .is_named = true, .is_linked = true};
        const pf_status status = pf_load_batch_file(batch, batch->workers->loader, file);
        if (status != PF_OK) file->file.path = NULL;
        PF_TRY(status);
    }
    const pf_batch_level *item = entry->level < file->count ? &file->levels[entry->level] : NULL;
    if (item && item->linked && strcmp(item->name, entry->report->name) == 0)
        return pf_level_clone(item->level, level);
    return pf_fail(error, (pf_place){.file = entry->report->file},
                   "the file changed while it was being checked");
}

static pf_status describe_level(pf_batch *batch, const pf_batch_entry *entry, owned_detail *owned,
                                pf_error *error) {
    const pf_batch_level *item = &entry->file->levels[entry->level];
    pf_level_detail *detail = &owned->detail;
    PF_TRY(item->level ? pf_level_clone(item->level, &detail->level)
                       : reopen_level(batch, entry, &detail->level, error));
    PF_TRY(pf_level_agent(detail->level, batch->options.agent, NULL, 0, &detail->grid, error));
    pf_puzzle puzzle;
    pf_status status = pf_puzzle_init(&puzzle, detail->level, batch->options.agent,
                                      item->linked ? &item->linked->nodes->crossings : NULL, error);
    if (status == PF_OK) status = describe_puzzle(owned, &puzzle, item->linked);
    pf_puzzle_free(&puzzle);
    return status;
}

pf_status pf_batch_detail(pf_batch *batch, size_t index, pf_level_detail **detail,
                          pf_error *error) {
    const pf_batch_entry *entry = &batch->entries[index];
    if (entry->subject != PF_ABOUT_LEVEL)
        return pf_fail(error, (pf_place){.file = entry->report->file},
                       "there is no level to look at");
    pf_arena arena = {.allocator = batch->arena.allocator};
    owned_detail *owned = pf_arena_allocate(&arena, 1, sizeof *owned);
    if (!owned) return pf_explain_memory(PF_NO_MEMORY, entry->report->file, error);
    owned->arena = arena;
    const pf_status status = describe_level(batch, entry, owned, error);
    if (status == PF_OK)
        *detail = &owned->detail;
    else
        pf_level_detail_destroy(&owned->detail);
    return pf_explain_memory(status, entry->report->file, error);
}

void pf_level_detail_destroy(pf_level_detail *detail) {
    if (!detail) return;
    pf_level_destroy(detail->level);
    pf_arena_free(&((owned_detail *)detail)->arena);
}
