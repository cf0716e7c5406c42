/* Loading the files of a batch, and finding the level that each link names. */
#include "base/path.h"
#include "check/batch_state.h"
#include "formats/formats.h"
#include "formats/other_files.h"
#include "level/matcher.h"

/* ---- Workers ---- */

typedef struct {
    pf_batch *batch;
    pf_batch_task *task;
    void *context;
    size_t count;
    _Atomic size_t next;
    _Atomic pf_status status;
} task_queue;

static void run_worker(void *context, size_t worker) {
    task_queue *queue = context;
    for (size_t index; queue->status == PF_OK && (index = queue->next++) < queue->count;) {
        const pf_status status = queue->task(queue->context, &queue->batch->workers[worker], index);
        if (status != PF_OK) queue->status = status;
    }
}

pf_status pf_run_tasks(pf_batch *batch, size_t count, pf_batch_task *task, void *context) {
    task_queue queue = {.batch = batch, .task = task, .context = context, .count = count};
    const size_t workers = PF_MIN(batch->worker_count, count);
    if (workers > 1)
        batch->options.run(workers, run_worker, &queue);
    else
        run_worker(&queue, 0);
    return queue.status;
}

/* ---- One file ---- */

typedef struct {
    const pf_batch *batch;
    const pf_allocator *allocator;
    pf_loader *loader;
    pf_loaded_file *file;
    pf_maps maps;
    pf_map *wanted; /* the one level to report on, or NULL for all */
    pf_error error;
} file_load;

static pf_status set_name(const file_load *load, pf_batch_level *item, const char *name,
                          size_t size) {
    char *copy = pf_file_buffer(load->allocator, size);
    item->name = copy ? memcpy(copy, name, size) : NULL;
    return copy ? PF_OK : PF_NO_MEMORY;
}

static pf_status make_levels(file_load *load, size_t count) {
    load->file->levels = pf_allocate_zeroed(load->allocator, count, sizeof *load->file->levels);
    if (!load->file->levels) return PF_NO_MEMORY;
    load->file->count = count;
    return PF_OK;
}

static pf_status fail_level(file_load *load, pf_batch_level *item, pf_subject subject,
                            const char *path) {
    char text[PF_ERROR_TEXT_SIZE];
    pf_text fault = {.allocator = *load->allocator};
    pf_text_format(&fault, "cannot be read: %s", pf_error_text(&load->error, text));
    item->subject = subject;
    item->fault = fault.bytes;
    PF_TRY(fault.status);
    pf_report_builder out;
    pf_report_begin(&out, load->allocator, path, item->name,
                    subject == PF_ABOUT_BAD_CONFIG ? NULL : load->file->config);
    pf_add_error_finding(&out, &load->error);
    return pf_report_finish(&out, PF_OK, &item->report);
}

static pf_status fail_file(file_load *load, pf_subject subject, bool is_reported) {
    const bool blames_config = subject == PF_ABOUT_BAD_CONFIG && *load->error.file;
    const char *path = blames_config ? load->error.file : load->file->file.path;
    PF_TRY(make_levels(load, 1));
    pf_batch_level *item = load->file->levels;
    item->is_reported = is_reported && load->file->is_named;
    PF_TRY(set_name(load, item, pf_path_name(path), pf_path_stem_size(path)));
    return fail_level(load, item, subject, path);
}

static pf_status load_config(file_load *load) {
    const pf_batch_options *options = &load->batch->options;
    pf_config **config = &load->file->config;
    const pf_profile *profile = NULL;
    if (options->load.config)
        *config = pf_config_retain(options->load.config);
    else if (options->config_path)
        PF_TRY(pf_load_config(load->loader, options->config_path, config, &load->error));
    else
        PF_TRY(pf_loader_find_config(load->loader, load->file->file.path, config, &load->error));
    return pf_config_profile(*config, options->agent, &profile, &load->error);
}

/* With a level's name, the first read finds which level that is, and a second reads the whole LDtk
 * project for its links. */
static pf_status read_maps(file_load *load) {
    const pf_batch_file *file = &load->file->file;
    const pf_source source = {file->path, file->bytes, file->size};
    pf_load_options options =
        load->file->is_named ? load->batch->options.load : (pf_load_options){0};
    options.config = load->file->config;
    PF_TRY(pf_read_maps(load->loader, source, options, &load->maps, &load->error));
    if (!options.level) return PF_OK;
    load->wanted = pf_map_retain(load->maps.items[0]);
    if (load->wanted->format != PF_FORMAT_LDTK) return PF_OK;
    pf_maps_free(load->allocator, &load->maps);
    options.level = NULL;
    return pf_read_maps(load->loader, source, options, &load->maps, &load->error);
}

static pf_status link_or_check(file_load *load, pf_batch_level *item) {
    const char *agent = load->batch->options.agent;
    load->file->is_linked |= pf_level_may_link(item->level);
    if (load->file->is_linked) {
        PF_TRY(pf_world_level_create(item->level, agent, &item->linked, &load->error));
        item->linked->is_reported = item->is_reported;
        item->linked->reads_no_files = load->batch->reads_no_files;
        return PF_OK;
    }
    if (item->is_reported) PF_TRY(pf_check_level(item->level, NULL, agent, &item->report));
    pf_level_destroy(item->level);
    item->level = NULL;
    return PF_OK;
}

static pf_status note_selector_use(file_load *load, const pf_map *map) {
    pf_loaded_file *file = load->file;
    const pf_rules selectors = file->config->selectors;
    if (!map->from_editor || selectors.count == 0) return PF_OK;
    if (!file->matched)
        file->matched = pf_allocate_zeroed(load->allocator, selectors.count, sizeof(bool));
    return file->matched ? pf_note_matches(map, selectors, file->matched) : PF_NO_MEMORY;
}

static pf_status load_level(file_load *load, pf_map *map, pf_batch_level *item) {
    pf_loaded_file *file = load->file;
    PF_TRY(set_name(load, item, map->name, strlen(map->name)));
    PF_TRY(note_selector_use(load, map));
    item->is_reported =
        file->is_named && (!load->wanted || strcmp(load->wanted->name, map->name) == 0);
    pf_status status =
        load->batch->caller_level && item->is_reported
            ? pf_level_clone(load->batch->caller_level, &item->level)
            : pf_level_from_map(map, file->config, load->maps.items, load->maps.project_count,
                                &item->level, &load->error);
    if (status == PF_OK) status = link_or_check(load, item);
    if (status == PF_OK || status == PF_NO_MEMORY) return status;
    return fail_level(load, item, PF_ABOUT_UNREADABLE, file->file.path);
}

/* The file of the caller's level is read only for the other levels of its project. */
static pf_status load_caller_level(file_load *load) {
    PF_TRY(make_levels(load, 1));
    pf_batch_level *item = load->file->levels;
    const char *name = pf_level_name(load->batch->caller_level);
    item->is_reported = true;
    PF_TRY(set_name(load, item, name, strlen(name)));
    PF_TRY(pf_level_clone(load->batch->caller_level, &item->level));
    const pf_status status = link_or_check(load, item);
    if (status == PF_OK || status == PF_NO_MEMORY) return status;
    return pf_check_level(item->level, NULL, NULL, &item->report);
}

static pf_status load_levels(file_load *load) {
    pf_loaded_file *file = load->file;
    const pf_batch_options *options = &load->batch->options;
    pf_status status = load_config(load);
    if (status == PF_NO_MEMORY) return status;
    if (status != PF_OK) return fail_file(load, PF_ABOUT_BAD_CONFIG, true);
    if (file->file.found_in_folder && !file->skipped) {
        PF_TRY(pf_reason_to_skip(load->loader, file->config, file->file.path, &file->skipped));
        file->is_named &= !file->skipped; /* an exit may still lead to it */
        if (file->skipped) return PF_OK;
    }
    const bool is_caller_level = load->batch->caller_level && file->is_named;
    status = is_caller_level && !options->load.level ? PF_NOT_FOUND : read_maps(load);
    if (status == PF_NO_MEMORY) return status;
    if (status != PF_OK && is_caller_level) return load_caller_level(load);
    if (status != PF_OK) {
        const bool lacks_level = status == PF_NOT_FOUND && options->load.level;
        if (file->file.found_in_folder && !file->skipped) file->skipped = load->maps.not_a_level;
        return fail_file(load, PF_ABOUT_UNREADABLE,
                         !file->skipped && !(file->file.found_in_folder && lacks_level));
    }
    PF_TRY(make_levels(load, load->maps.count));
    for (size_t i = 0; i < file->count; i++)
        file->is_linked |= load->maps.items[i]->border_count > 0;
    for (size_t i = 0; i < file->count; i++)
        PF_TRY(load_level(load, load->maps.items[i], &file->levels[i]));
    return PF_OK;
}

pf_status pf_load_batch_file(const pf_batch *batch, pf_loader *loader, pf_loaded_file *file) {
    file_load load = {
        .batch = batch, .allocator = &batch->arena.allocator, .loader = loader, .file = file};
    pf_unload_batch_file(batch, file);
    const pf_status status = load_levels(&load);
    pf_map_release(load.wanted);
    pf_maps_free(load.allocator, &load.maps);
    return status;
}

void pf_unload_batch_file(const pf_batch *batch, pf_loaded_file *file) {
    const pf_allocator *allocator = &batch->arena.allocator;
    for (size_t i = 0; i < file->count; i++) {
        pf_free(allocator, file->levels[i].name);
        pf_free(allocator, file->levels[i].fault);
        pf_report_destroy(file->levels[i].report);
        pf_world_level_destroy(file->levels[i].linked);
        pf_level_destroy(file->levels[i].level);
    }
    pf_free(allocator, file->levels);
    pf_free(allocator, file->matched);
    pf_config_release(file->config);
    *file = (pf_loaded_file){.file = file->file,
                             .is_named = file->is_named,
                             .is_linked = file->is_linked,
                             .skipped = file->skipped};
}

/* ---- Many files ---- */

static pf_status append_file(pf_batch *batch, pf_loaded_files *list, pf_loaded_file *file) {
    PF_TRY(PF_RESERVE(&batch->arena.allocator, list->items, list->count + 1));
    list->items[list->count++] = file;
    return PF_OK;
}

static pf_status add_file(pf_batch *batch, pf_batch_file source, bool is_named) {
    pf_loaded_file *file = pf_arena_allocate(&batch->arena, 1, sizeof *file);
    source.path = pf_arena_strdup(&batch->arena, source.path);
    if (!file || !source.path) return PF_NO_MEMORY;
    *file = (pf_loaded_file){
        .file = source, .is_named = is_named && !source.is_context, .is_linked = !is_named};
    PF_TRY(append_file(batch, &batch->files, file));
    return append_file(batch, &batch->pending, file);
}

static pf_status load_task(void *context, pf_batch_worker *worker, size_t index) {
    pf_batch *batch = context;
    PF_TRY(pf_load_batch_file(batch, worker->loader, batch->pending.items[index]));
    const size_t done = ++batch->loaded_count;
    if (batch->options.progress && worker == batch->workers)
        batch->options.progress(batch->options.progress_context, done, batch->planned_count);
    return PF_OK;
}

static pf_status load_pending(pf_batch *batch) {
    batch->planned_count += batch->pending.count;
    PF_TRY(pf_run_tasks(batch, batch->pending.count, load_task, batch));
    batch->pending.count = 0;
    return PF_OK;
}

/* ---- The targets of links ----
 *
 * A link's level is looked for in the same file, then in a file beside it, and then by name among
 * the named files and their context. */

/* A level of the batch. Both are PF_ABSENT for none, and `level` alone for one of several. */
typedef struct {
    uint32_t file, level;
} level_address;

typedef struct {
    pf_index keys;
    level_address *addresses;
} address_table;

typedef struct {
    pf_batch *batch;
    address_table paths; /* every file that has been looked for */
    address_table names; /* levels, by name within their file and among the named files */
    pf_text key, candidate, path;
    pf_text here; /* a file in the current folder: from it, "a.tmx" and "../maps/a.tmx" are one */
    uint32_t source; /* the file whose links are being followed */
} link_resolver;

static level_address *look_up(const address_table *table, const pf_text *key) {
    const uint32_t number = pf_index_find(&table->keys, pf_text_string(key), key->size);
    return number == PF_ABSENT ? NULL : &table->addresses[number];
}

static pf_status insert(address_table *table, const pf_text *key, level_address address) {
    uint32_t number = 0;
    PF_TRY(PF_RESERVE(&table->keys.allocator, table->addresses, table->keys.count + 1));
    PF_TRY(pf_index_add(&table->keys, pf_text_string(key), key->size, &number));
    table->addresses[number] = address;
    return PF_OK;
}

/* A name's scope is a file, or one of these. */
#define NAMED_FILES PF_ABSENT
#define CONTEXT_FILES (PF_ABSENT - 1)

static pf_status make_name_key(link_resolver *resolver, uint32_t scope, const char *name) {
    pf_text *key = &resolver->key;
    pf_text_clear(key);
    pf_text_add(key, (const char *)&scope, sizeof scope);
    pf_text_add_string(key, name);
    PF_TRY(key->status);
    pf_lower_bytes(key->bytes + sizeof scope, key->size - sizeof scope);
    return PF_OK;
}

static pf_status insert_names(link_resolver *resolver, uint32_t scope, uint32_t number) {
    const pf_loaded_file *file = resolver->batch->files.items[number];
    for (uint32_t i = 0; i < file->count; i++) {
        const pf_batch_level *item = &file->levels[i];
        if (scope >= CONTEXT_FILES && item->subject != PF_ABOUT_LEVEL && !item->is_reported)
            continue;
        PF_TRY(make_name_key(resolver, scope, item->name));
        level_address *taken = look_up(&resolver->names, &resolver->key);
        if (!taken) PF_TRY(insert(&resolver->names, &resolver->key, (level_address){number, i}));
        if (taken && taken->file != number) taken->level = PF_ABSENT;
    }
    return PF_OK;
}

/* Where the disk ignores case, as on Windows and macOS, Cave.tmx is cave.tmx. Gives the path in
 * `key` the address, unless its file has one under another spelling; then `address` becomes that.
 */
static pf_status insert_path(link_resolver *resolver, level_address *address) {
    const pf_text *key = &resolver->key;
    pf_text *folded = &resolver->candidate;
    if (address->file != PF_ABSENT && resolver->batch->workers->files.on_disk) {
        const pf_file_stamp stamp = pf_os_stamp(key->bytes);
        pf_text_clear(folded);
        pf_text_add(folded, key->bytes, key->size + 1);
        pf_lower_bytes(folded->bytes, folded->size);
        pf_text_add(folded, (const char *)&stamp.inode, sizeof stamp.inode);
        PF_TRY(folded->status);
        const level_address *known = stamp.inode ? look_up(&resolver->paths, folded) : NULL;
        if (known) *address = *known;
        if (stamp.inode && !known) PF_TRY(insert(&resolver->paths, folded, *address));
    }
    return insert(&resolver->paths, key, *address);
}

/* A file that was named twice is checked once. */
static pf_status insert_named_file(link_resolver *resolver, uint32_t number) {
    pf_loaded_file *file = resolver->batch->files.items[number];
    PF_TRY(pf_path_resolve(&resolver->key, resolver->here.bytes, file->file.path));
    level_address address = {number, 0};
    const bool is_new = !look_up(&resolver->paths, &resolver->key);
    if (is_new) PF_TRY(insert_path(resolver, &address));
    if (!is_new || address.file != number) {
        pf_unload_batch_file(resolver->batch, file);
        return PF_OK;
    }
    return insert_names(resolver, file->file.is_context ? CONTEXT_FILES : NAMED_FILES, number);
}

/* Finds the file whose path is in `path`, and adds it to the batch if it is new and exists. */
static pf_status find_file(link_resolver *resolver, level_address *found) {
    pf_batch *batch = resolver->batch;
    const char *path = pf_text_string(&resolver->path);
    PF_TRY(pf_path_resolve(&resolver->key, resolver->here.bytes, path));
    const level_address *known = look_up(&resolver->paths, &resolver->key);
    *found = known ? *known : (level_address){PF_ABSENT, PF_ABSENT};
    if (known || batch->reads_no_files) return PF_OK;
    pf_source source;
    const pf_status status = pf_loader_read(batch->workers->loader, path, &source, NULL);
    pf_free(&batch->arena.allocator, source.bytes);
    if (status == PF_NO_MEMORY) return status;
    if (status != PF_NOT_FOUND) *found = (level_address){(uint32_t)batch->files.count, 0};
    PF_TRY(insert_path(resolver, found));
    if (found->file != batch->files.count) return PF_OK;
    return add_file(batch, (pf_batch_file){.path = path}, false);
}

/* Like try_name, this does nothing once something is found. */
static pf_status try_file(link_resolver *resolver, const char *name, size_t size,
                          const char *extension, level_address *found) {
    if (found->file != PF_ABSENT) return PF_OK;
    pf_text_clear(&resolver->candidate);
    pf_text_add(&resolver->candidate, name, size);
    pf_text_add_string(&resolver->candidate, extension);
    PF_TRY(resolver->candidate.status);
    const char *source = resolver->batch->files.items[resolver->source]->file.path;
    PF_TRY(pf_path_resolve(&resolver->path, source, pf_text_string(&resolver->candidate)));
    return find_file(resolver, found);
}

/* A game often names the file that it exports, such as cave.lua for cave.tmx. */
static pf_status try_files(link_resolver *resolver, const char *name, level_address *found) {
    const char *own = pf_path_extension(resolver->batch->files.items[resolver->source]->file.path);
    const char *given = pf_path_extension(name);
    const bool is_file = pf_has_level_extension(name);
    const size_t stem = strlen(name) - (is_file || pf_same_word(given, ".lua") ? strlen(given) : 0);
    if (is_file) PF_TRY(try_file(resolver, name, stem, given, found));
    if (*own) PF_TRY(try_file(resolver, name, stem, own, found));
    for (const char *const *extension = pf_level_extensions; *extension && !is_file; extension++)
        PF_TRY(try_file(resolver, name, stem, *extension, found));
    return PF_OK;
}

static pf_status try_name(link_resolver *resolver, uint32_t scope, const char *name,
                          level_address *found) {
    if (found->file != PF_ABSENT) return PF_OK;
    PF_TRY(make_name_key(resolver, scope, name));
    const level_address *known = look_up(&resolver->names, &resolver->key);
    if (known) *found = *known;
    return PF_OK;
}

static pf_status resolve(link_resolver *resolver, const pf_world_link *link, level_address *found) {
    *found = (level_address){PF_ABSENT, PF_ABSENT};
    PF_TRY(try_name(resolver, resolver->source, link->to.level, found));
    PF_TRY(try_files(resolver, link->to.level, found));
    PF_TRY(try_name(resolver, NAMED_FILES, link->to.level, found));
    return try_name(resolver, CONTEXT_FILES, link->to.level, found);
}

/* A level with no links of its own has been checked and freed, so a link to it loads it again. */
static pf_status request_target(void *context, pf_world_link *link) {
    link_resolver *resolver = context;
    level_address found;
    PF_TRY(resolve(resolver, link, &found));
    if (found.level == PF_ABSENT) return PF_OK;
    pf_loaded_file *target = resolver->batch->files.items[found.file];
    if (target->is_linked) return PF_OK;
    target->is_linked = true;
    return append_file(resolver->batch, &resolver->batch->pending, target);
}

static void find_cell_at_pixel(pf_world_link *link) {
    const pf_geometry *geometry = &pf_level_map(link->target->level)->geometry;
    const pf_cell cell = pf_geometry_cell(geometry, link->to.pixel);
    link->to.cell = (pf_cell){cell.x + geometry->corner.x, cell.y + geometry->corner.y};
    link->to.has_cell = true;
}

/* A named file that cannot be read has a report of its own. */
static pf_status bind_target(void *context, pf_world_link *link) {
    link_resolver *resolver = context;
    level_address found;
    PF_TRY(resolve(resolver, link, &found));
    const pf_loaded_file *file =
        found.level == PF_ABSENT ? NULL : resolver->batch->files.items[found.file];
    if (file && found.level < file->count) {
        const pf_batch_level *item = &file->levels[found.level];
        link->target = item->linked;
        if (!item->is_reported) link->fault = item->fault;
        if (link->target && link->to.has_pixel) find_cell_at_pixel(link);
    } else if (!file && found.file != PF_ABSENT) {
        link->fault = "could be any of several; give its path from this level's folder";
    } else if (!resolver->batch->reads_no_files) {
        link->fault = "does not exist; correct the name, or add the level";
    }
    return PF_OK;
}

static pf_status each_link(link_resolver *resolver, uint32_t source, pf_link_visitor *visit) {
    const pf_loaded_file *file = resolver->batch->files.items[source];
    resolver->source = source;
    for (size_t i = 0; i < file->count; i++)
        if (file->levels[i].linked)
            PF_TRY(pf_each_world_link(file->levels[i].linked, visit, resolver));
    return PF_OK;
}

/* A neighbour that no exit leads to may still lead here, as by a shaft from above. */
static pf_status request_neighbours(link_resolver *resolver) {
    const pf_loaded_file *file = resolver->batch->files.items[resolver->source];
    if (file->count != 1 || !file->levels->linked) return PF_OK;
    const pf_map *map = pf_level_map(file->levels->level);
    for (size_t i = 0; i < map->border_count; i++)
        PF_TRY(request_target(resolver, &(pf_world_link){.to.level = map->borders[i].level}));
    return PF_OK;
}

/* Following a map's own links would miss a level that leads to it one way. So a map that was named
 * by itself is checked with the others of its kind in its folder. */
static pf_status add_siblings(link_resolver *resolver, const pf_loaded_file *file, pf_index *seen) {
    const pf_batch *batch = resolver->batch;
    if (!file->is_linked || !file->config || !file->config->links_levels ||
        file->file.found_in_folder || file->file.bytes || batch->reads_no_files)
        return PF_OK;
    const char *const *extension = pf_level_extensions;
    while (*extension && !pf_same_word(*extension, pf_path_extension(file->file.path))) extension++;
    pf_names paths = {0};
    if (*extension)
        PF_TRY(pf_loader_find_above(batch->workers->loader, file->file.path, *extension, &paths));
    const uint32_t known = seen->count;
    uint32_t number = 0;
    if (paths.count > 0)
        PF_TRY(pf_index_add(seen, paths.items[0], strlen(paths.items[0]), &number));
    for (size_t i = 0; i < paths.count && number == known; i++) {
        level_address found;
        const char *skipped = NULL;
        PF_TRY(pf_reason_to_skip(batch->workers->loader, file->config, paths.items[i], &skipped));
        PF_TRY(pf_path_normalise(&resolver->path, paths.items[i]));
        if (!skipped) PF_TRY(find_file(resolver, &found));
    }
    return PF_OK;
}

/* Only a file that is loaded for the first time can bring new links. */
static pf_status follow_links(link_resolver *resolver, pf_index *folders) {
    pf_batch *batch = resolver->batch;
    const size_t named_count = batch->files.count;
    PF_TRY(pf_loader_identify(batch->workers->loader, "file", &resolver->here));
    for (uint32_t i = 0; i < named_count; i++) PF_TRY(insert_named_file(resolver, i));
    for (uint32_t i = 0; i < named_count; i++)
        PF_TRY(add_siblings(resolver, batch->files.items[i], folders));
    PF_TRY(load_pending(batch));
    for (uint32_t done = 0; done < batch->files.count;) {
        for (const size_t end = batch->files.count; done < end; done++) {
            PF_TRY(insert_names(resolver, done, done));
            PF_TRY(each_link(resolver, done, request_target));
            PF_TRY(request_neighbours(resolver));
        }
        PF_TRY(load_pending(batch));
    }
    for (uint32_t i = 0; i < batch->files.count; i++) PF_TRY(each_link(resolver, i, bind_target));
    return PF_OK;
}

pf_status pf_load_batch(pf_batch *batch, const pf_batch_file *files, size_t count) {
    for (size_t i = 0; i < count; i++) PF_TRY(add_file(batch, files[i], true));
    PF_TRY(load_pending(batch));
    bool has_links = false;
    for (size_t i = 0; i < count; i++) has_links |= batch->files.items[i]->is_linked;
    if (!has_links) return PF_OK;
    const pf_allocator allocator = batch->arena.allocator;
    link_resolver resolver = {.batch = batch,
                              .paths.keys.allocator = allocator,
                              .names.keys.allocator = allocator,
                              .key.allocator = allocator,
                              .path.allocator = allocator,
                              .here.allocator = allocator,
                              .candidate.allocator = allocator};
    pf_index folders = {.allocator = allocator};
    const pf_status status = follow_links(&resolver, &folders);
    pf_index_free(&folders);
    pf_index_free(&resolver.paths.keys);
    pf_index_free(&resolver.names.keys);
    pf_free(&allocator, resolver.paths.addresses);
    pf_free(&allocator, resolver.names.addresses);
    pf_text_free(&resolver.key);
    pf_text_free(&resolver.path);
    pf_text_free(&resolver.here);
    pf_text_free(&resolver.candidate);
    return status;
}
