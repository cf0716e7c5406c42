/* Finding the level that a link names: in the same file, in a file beside it, or else anywhere
 * among the named files. */
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "check/batch/state.h"
#include "formats/formats.h"

#define MISSING "does not exist; correct the name, or add the level"
#define AMBIGUOUS "could be any of several; give its path from this level's folder"

/* A level of the batch. Both parts are PF_ABSENT for none, and `item` alone for one of several. */
typedef struct {
    uint32_t record, item;
} address;

/* Addresses by text. */
typedef struct {
    pf_index keys;
    address *addresses;
} directory;

typedef struct {
    pf_batch *batch;
    directory paths; /* every file that has been looked for */
    directory names; /* levels, by name within their file and among the named files */
    pf_text key, candidate;
    uint32_t source; /* the record whose links are being followed */
} resolver;

static const address NOWHERE = {PF_ABSENT, PF_ABSENT};

static address *look_up(const directory *book, const pf_text *key) {
    const uint32_t number = pf_index_find(&book->keys, pf_text_string(key), key->size);
    return number == PF_ABSENT ? NULL : &book->addresses[number];
}

static pf_status enter(directory *book, const pf_text *key, address found) {
    uint32_t number = 0;
    PF_TRY(PF_RESERVE(&book->keys.allocator, book->addresses, book->keys.count + 1));
    PF_TRY(pf_index_add(&book->keys, pf_text_string(key), key->size, &number));
    book->addresses[number] = found;
    return PF_OK;
}

static void free_directory(directory *book) {
    pf_free(&book->keys.allocator, book->addresses);
    pf_index_free(&book->keys);
}

/* `record` is PF_ABSENT for a name among the named files. */
static pf_status make_name_key(resolver *finder, uint32_t record, const char *name) {
    pf_text *key = &finder->key;
    pf_text_clear(key);
    pf_text_add(key, (const char *)&record, sizeof record);
    pf_text_add_string(key, name);
    for (size_t i = sizeof record; i < key->size; i++) key->bytes[i] = pf_lower(key->bytes[i]);
    return key->status;
}

static pf_status enter_names(resolver *finder, uint32_t scope, uint32_t number) {
    const pf_file_record *record = finder->batch->records.items[number];
    for (uint32_t i = 0; i < record->count; i++) {
        const pf_level_record *item = &record->items[i];
        if (scope == PF_ABSENT && item->subject != PF_ABOUT_LEVEL && !item->is_reported) continue;
        PF_TRY(make_name_key(finder, scope, item->name));
        address *taken = look_up(&finder->names, &finder->key);
        if (!taken) PF_TRY(enter(&finder->names, &finder->key, (address){number, i}));
        if (taken && taken->record != number) taken->item = PF_ABSENT;
    }
    return PF_OK;
}

/* A file that was named twice is checked once. */
static pf_status enter_named_file(resolver *finder, uint32_t number) {
    pf_file_record *record = finder->batch->records.items[number];
    PF_TRY(pf_path_normalise(&finder->key, record->file.path));
    if (look_up(&finder->paths, &finder->key)) {
        pf_record_clear(record, &finder->batch->arena.allocator);
        return PF_OK;
    }
    PF_TRY(enter(&finder->paths, &finder->key, (address){number, 0}));
    return enter_names(finder, PF_ABSENT, number);
}

static pf_status look_on_disk(resolver *finder, const char *path, address *found) {
    pf_batch *batch = finder->batch;
    pf_source source;
    const pf_status status = pf_loader_read(batch->pool.workers->loader, path, &source, NULL);
    pf_free(&batch->arena.allocator, source.bytes);
    if (status == PF_NO_MEMORY) return status;
    if (status == PF_NOT_FOUND) return PF_OK;
    *found = (address){(uint32_t)batch->records.count, 0};
    return pf_batch_add_file(batch, (pf_batch_file){.path = path}, false);
}

/* Does nothing once something is found. */
static pf_status try_file(resolver *finder, const char *name, size_t size, const char *extension,
                          address *found) {
    if (found->record != PF_ABSENT) return PF_OK;
    pf_text_clear(&finder->candidate);
    pf_text_add(&finder->candidate, name, size);
    pf_text_add_string(&finder->candidate, extension);
    PF_TRY(finder->candidate.status);
    const char *source = finder->batch->records.items[finder->source]->file.path;
    PF_TRY(pf_path_resolve(&finder->key, source, pf_text_string(&finder->candidate)));
    const address *known = look_up(&finder->paths, &finder->key);
    if (known) {
        *found = *known;
        return PF_OK;
    }
    PF_TRY(look_on_disk(finder, pf_text_string(&finder->key), found));
    return enter(&finder->paths, &finder->key, *found);
}

/* A game often names the file that it exports, such as cave.lua for cave.tmx. */
static pf_status try_files(resolver *finder, const char *name, address *found) {
    const char *own = pf_path_extension(finder->batch->records.items[finder->source]->file.path);
    const char *given = pf_path_extension(name);
    const bool is_file = pf_has_level_extension(name);
    const size_t stem = strlen(name) - (is_file || pf_same_word(given, ".lua") ? strlen(given) : 0);
    if (is_file) PF_TRY(try_file(finder, name, stem, given, found));
    if (*own) PF_TRY(try_file(finder, name, stem, own, found));
    for (const char *const *extension = pf_level_extensions; *extension && !is_file; extension++)
        PF_TRY(try_file(finder, name, stem, *extension, found));
    return PF_OK;
}

static pf_status try_name(resolver *finder, uint32_t scope, const char *name, address *found) {
    if (found->record != PF_ABSENT) return PF_OK;
    PF_TRY(make_name_key(finder, scope, name));
    const address *known = look_up(&finder->names, &finder->key);
    if (known) *found = *known;
    return PF_OK;
}

static pf_status resolve(resolver *finder, const pf_link *link, address *found) {
    const char *name = link->landing.to.level;
    *found = NOWHERE;
    PF_TRY(try_name(finder, finder->source, name, found));
    if (found->record == PF_ABSENT) PF_TRY(try_files(finder, name, found));
    return try_name(finder, PF_ABSENT, name, found);
}

/* A level that was judged as standing alone has to be read again once a link leads to it. */
static pf_status fetch_target(void *context, pf_link *link) {
    resolver *finder = context;
    address found;
    PF_TRY(resolve(finder, link, &found));
    if (found.item == PF_ABSENT) return PF_OK;
    pf_file_record *target = finder->batch->records.items[found.record];
    if (target->is_linked) return PF_OK;
    target->is_linked = true;
    return pf_batch_plan_opening(finder->batch, target);
}

/* A named file that cannot be read has a report of its own. */
static pf_status bind_target(void *context, pf_link *link) {
    resolver *finder = context;
    address found;
    PF_TRY(resolve(finder, link, &found));
    const pf_file_record *target =
        found.item == PF_ABSENT ? NULL : finder->batch->records.items[found.record];
    if (!target || found.item >= target->count) {
        link->fault = target || found.record == PF_ABSENT ? MISSING : AMBIGUOUS;
        return PF_OK;
    }
    const pf_level_record *item = &target->items[found.item];
    link->target = item->site;
    if (!item->is_reported) link->fault = item->fault;
    return PF_OK;
}

static pf_status each_link(resolver *finder, uint32_t source, pf_link_follower *follow) {
    const pf_file_record *record = finder->batch->records.items[source];
    finder->source = source;
    for (size_t i = 0; i < record->count; i++)
        if (record->items[i].site) PF_TRY(pf_site_each_link(record->items[i].site, follow, finder));
    return PF_OK;
}

/* Only a file that is read for the first time can bring new links. */
static pf_status follow_all(resolver *finder) {
    pf_batch *batch = finder->batch;
    for (uint32_t i = 0; i < batch->records.count; i++) PF_TRY(enter_named_file(finder, i));
    for (uint32_t done = 0; done < batch->records.count;) {
        for (const size_t end = batch->records.count; done < end; done++) {
            PF_TRY(enter_names(finder, done, done));
            PF_TRY(each_link(finder, done, fetch_target));
        }
        PF_TRY(pf_batch_open_unread(batch));
    }
    for (uint32_t i = 0; i < batch->records.count; i++) PF_TRY(each_link(finder, i, bind_target));
    return PF_OK;
}

pf_status pf_batch_follow_links(pf_batch *batch) {
    const pf_allocator allocator = batch->arena.allocator;
    resolver finder = {.batch = batch,
                       .paths.keys.allocator = allocator,
                       .names.keys.allocator = allocator,
                       .key.allocator = allocator,
                       .candidate.allocator = allocator};
    const pf_status status = follow_all(&finder);
    free_directory(&finder.paths);
    free_directory(&finder.names);
    pf_text_free(&finder.key);
    pf_text_free(&finder.candidate);
    return status;
}
