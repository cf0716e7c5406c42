/* How a Lua load is cached: a hash table of levels by path, with least-recently-used eviction.
 *
 * Invariant: an entry is used only if every file that its load read or looked for is unchanged, so
 * a hit gives what a fresh load would. A file is compared by its stamp (size, inode and times), or
 * byte for byte while that stamp is too recent to be trusted. A folder that was searched for a
 * .tiled-project is listed again when its stamp changes. */
#include "lua/load_cache.h"

#include <assert.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/common/loader.h"

typedef struct {
    char *path; /* absolute, if on disk */
    pf_file_stamp stamp;
    bool found;
    char *content; /* kept while there is no stamp that can be trusted, and always for a folder */
    const char *extension; /* for a folder, whose content is the paths of the files that have it */
} recorded_file;

/* The strings of a key. PATH is as the script spelled it; FULL_PATH is the same for all spellings.
 * FOLDER is the current one, where that matters. */
enum { FULL_PATH, PATH, FOLDER, CONFIG_PATH, LEVEL_NAME, KEY_STRINGS };

struct pf_lua_load {
    size_t references;
    pf_allocator allocator;
    const pf_files *reader; /* followed only during the load itself */
    recorded_file *files;
    size_t file_count;
    size_t own_bytes; /* of all but the level */

    /* The rest is set when it is cached. `level` is NULL again once it is evicted. */
    pf_level *level;
    char *strings[KEY_STRINGS];
    pf_format format;
    bool config_given;
    size_t charged_bytes;
    pf_lua_load *newer, *older, *next_in_bucket;
};

/* ---- Recording the files of a load ---- */

#define SECOND INT64_C(1000000000)

/* A file saved twice within one tick of its clock may keep its stamp. Clocks that show fractions
 * of a second tick at least every 16 ms; the coarsest of the others, FAT's, every 2 s. */
static bool is_past_tick(int64_t time, int64_t now) {
    return time < now - (time % SECOND == 0 ? 3 * SECOND : SECOND / 20);
}

/* Whether every save from `now` on will change the stamp. */
static bool is_trusted(pf_file_stamp stamp, int64_t now) {
    return is_past_tick(stamp.modified, now) && is_past_tick(stamp.changed, now);
}

static pf_status read_file(const pf_files *reader, const pf_allocator *allocator, const char *path,
                           char **bytes, size_t *size, pf_error *error) {
    if (reader) return reader->read(reader->context, allocator, path, bytes, size, error);
    return pf_os_read(NULL, allocator, path, bytes, size, error);
}

static pf_status add_file(pf_lua_load *load, const char *path) {
    const size_t old_size = pf_allocation_size(load->files);
    PF_TRY(PF_RESERVE(&load->allocator, load->files, load->file_count + 1));
    pf_text full = {.allocator = load->allocator};
    if (load->reader)
        pf_text_add_string(&full, path);
    else
        pf_full_path(&full, path);
    load->files[load->file_count++] = (recorded_file){.path = full.bytes};
    load->own_bytes += pf_allocation_size(load->files) - old_size + pf_allocation_size(full.bytes);
    return full.status;
}

static pf_status read_and_record(void *context, const pf_allocator *allocator, const char *path,
                                 char **bytes, size_t *size, pf_error *error) {
    pf_lua_load *load = context;
    PF_TRY(add_file(load, path));
    recorded_file *file = &load->files[load->file_count - 1];
    const int64_t now = pf_os_now();
    if (!load->reader) file->stamp = pf_os_stamp(path);
    PF_TRY(read_file(load->reader, allocator, path, bytes, size, error));
    file->found = true;
    if (!load->reader && is_trusted(file->stamp, now)) return PF_OK;
    file->content = pf_duplicate(&load->allocator, *bytes, *size, 1);
    load->own_bytes += pf_allocation_size(file->content);
    if (file->content) return PF_OK;
    pf_free(allocator, *bytes);
    *bytes = NULL;
    return PF_NO_MEMORY;
}

/* The folder's stamp is left zero until it can be trusted, so that it is listed again. */
static pf_status list_folder(recorded_file *folder, pf_text *paths) {
    const int64_t now = pf_os_now();
    const pf_file_stamp stamp = pf_os_stamp(folder->path);
    folder->stamp = is_trusted(stamp, now) ? stamp : (pf_file_stamp){0};
    pf_list_by_extension(folder->path, folder->extension, paths);
    return paths->status;
}

static pf_status record_listing(void *context, const char *path, const char *extension) {
    pf_lua_load *load = context;
    PF_TRY(add_file(load, path));
    recorded_file *folder = &load->files[load->file_count - 1];
    folder->extension = extension;
    pf_text paths = {.allocator = load->allocator};
    if (list_folder(folder, &paths) == PF_OK)
        folder->content = pf_duplicate(&load->allocator, paths.bytes, paths.size, 1);
    pf_text_free(&paths);
    load->own_bytes += pf_allocation_size(folder->content);
    return folder->content ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_lua_load_create(const pf_allocator *allocator, const pf_files *reader,
                             pf_lua_load **load, pf_loader **loader) {
    const pf_lua_load empty = {
        .references = 1, .allocator = *allocator, .reader = reader, .own_bytes = sizeof empty};
    *load = pf_duplicate(allocator, &empty, 1, sizeof empty);
    if (!*load) return PF_NO_MEMORY;
    const pf_files files = {.read = read_and_record, .context = *load, .on_disk = !reader};
    PF_TRY(pf_loader_create(allocator, &files, loader));
    pf_loader_observe_listings(*loader, record_listing);
    return PF_OK;
}

pf_lua_load *pf_lua_load_retain(pf_lua_load *load) {
    load->references++;
    return load;
}

void pf_lua_load_release(pf_lua_load *load) {
    if (!load || --load->references > 0) return;
    assert(!load->level);
    for (size_t i = 0; i < load->file_count; i++) {
        pf_free(&load->allocator, load->files[i].path);
        pf_free(&load->allocator, load->files[i].content);
    }
    for (int i = 0; i < KEY_STRINGS; i++) pf_free(&load->allocator, load->strings[i]);
    pf_free(&load->allocator, load->files);
    pf_free(&load->allocator, load);
}

bool pf_lua_load_is_of_file(const pf_lua_load *load) {
    return load->strings[PATH] != NULL;
}

const pf_level *pf_lua_load_level(const pf_lua_load *load) {
    return load->level;
}

/* ---- Noticing a change ---- */

static pf_status compare_content(const pf_lua_load *load, const recorded_file *file,
                                 const pf_files *reader, bool *changed) {
    char *bytes = NULL;
    size_t size = 0;
    const pf_status status = read_file(reader, &load->allocator, file->path, &bytes, &size, NULL);
    if (status == PF_OK && file->found)
        *changed =
            size != pf_allocation_size(file->content) || memcmp(bytes, file->content, size) != 0;
    else
        *changed = file->found || status != PF_NOT_FOUND;
    pf_free(&load->allocator, bytes);
    return status == PF_NO_MEMORY ? status : PF_OK;
}

static pf_status compare_listing(const pf_lua_load *load, recorded_file *folder, bool *changed) {
    pf_text paths = {.allocator = load->allocator};
    const pf_status status = list_folder(folder, &paths);
    *changed = status != PF_OK || paths.size != pf_allocation_size(folder->content) ||
               memcmp(pf_text_string(&paths), folder->content, paths.size) != 0;
    if (*changed) folder->stamp = (pf_file_stamp){0};
    pf_text_free(&paths);
    return status;
}

static pf_status compare_with_disk(pf_lua_load *load, recorded_file *file, bool *changed) {
    const pf_file_stamp stamp = pf_os_stamp(file->path);
    *changed = memcmp(&stamp, &file->stamp, sizeof stamp) != 0;
    if (file->extension) return *changed ? compare_listing(load, file, changed) : PF_OK;
    if (*changed || !file->content) return PF_OK;
    const int64_t now = pf_os_now();
    PF_TRY(compare_content(load, file, NULL, changed));
    if (*changed || !is_trusted(stamp, now)) return PF_OK;
    load->own_bytes -= pf_allocation_size(file->content);
    pf_free(&load->allocator, file->content);
    file->content = NULL;
    return PF_OK;
}

pf_status pf_lua_load_is_stale(pf_lua_load *load, const pf_files *reader, bool *stale) {
    assert(!reader == !load->reader);
    *stale = false;
    for (size_t i = 0; i < load->file_count && !*stale; i++)
        PF_TRY(reader ? compare_content(load, &load->files[i], reader, stale)
                      : compare_with_disk(load, &load->files[i], stale));
    return PF_OK;
}

/* ---- Keys ---- */

typedef struct {
    const char *items[KEY_STRINGS]; /* all but the two paths may be NULL */
    char folder[PF_PATH_SIZE], full_path[PF_PATH_SIZE];
} key_strings;

static bool depends_on_folder(const pf_lua_load_key *key) {
    const char *other = key->options.config ? key->options.config->project : key->config_path;
    return !key->reader &&
           (!pf_path_is_absolute(key->path) || (other && !pf_path_is_absolute(other)));
}

/* `folder` may be NULL. A path that is cut short does no harm: PATH and FOLDER are compared too. */
static const char *full_path(const char *folder, const char *path, char full[PF_PATH_SIZE]) {
    size_t size = 0;
    if (folder && !pf_path_is_absolute(path)) {
        size = strlen(folder);
        memcpy(full, folder, size);
        if (size > 0 && size < PF_PATH_SIZE - 1 && full[size - 1] != '/') full[size++] = '/';
    }
    full[size] = '\0';
    strncat(full, path, PF_PATH_SIZE - 1 - size);
    pf_path_normalise_in_place(full);
    return full;
}

static const char *current_folder(char folder[PF_PATH_SIZE]) {
    return pf_os_current_folder(folder, PF_PATH_SIZE) ? folder : NULL;
}

static void get_strings(const pf_lua_load_key *key, key_strings *strings) {
    const char **items = strings->items;
    items[FOLDER] = depends_on_folder(key) ? current_folder(strings->folder) : NULL;
    items[FULL_PATH] = full_path(items[FOLDER], key->path, strings->full_path);
    items[PATH] = key->path;
    items[CONFIG_PATH] = key->config_path;
    items[LEVEL_NAME] = key->options.level;
}

static bool has_key(const pf_lua_load *load, const pf_lua_load_key *key,
                    const key_strings *strings) {
    for (int i = PATH; i < KEY_STRINGS; i++)
        if (!pf_same_text(load->strings[i], strings->items[i])) return false;
    const pf_config *given = key->options.config, *used = pf_level_config(load->level);
    if (load->format != key->options.format || !load->reader != !key->reader ||
        load->config_given != (given != NULL))
        return false;
    return !given || given == used || pf_same_text(pf_config_key(given), pf_config_key(used));
}

static pf_lua_load **bucket_of(pf_lua_cache *cache, const char *path) {
    uint32_t hash = 0;
    for (; *path; path++) hash = 31 * hash + (unsigned char)*path;
    return &cache->buckets[hash % PF_LUA_CACHE_BUCKETS];
}

/* ---- The cache ---- */

/* For the headers of a level's few dozen allocations, which its own count leaves out. */
enum { HEADER_BYTES = 1024 };

static void unlink_by_age(pf_lua_cache *cache, pf_lua_load *load) {
    *(load->newer ? &load->newer->older : &cache->newest) = load->older;
    *(load->older ? &load->older->newer : &cache->oldest) = load->newer;
}

static void link_as_newest(pf_lua_cache *cache, pf_lua_load *load) {
    load->newer = NULL;
    load->older = cache->newest;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = load;
    cache->newest = load;
    cache->budget = pf_config_cache_budget(pf_level_config(load->level));
}

static void evict(pf_lua_cache *cache, pf_lua_load *load) {
    pf_lua_load **link = bucket_of(cache, load->strings[FULL_PATH]);
    while (*link && *link != load) link = &(*link)->next_in_bucket;
    *link = load->next_in_bucket;
    unlink_by_age(cache, load);
    cache->count--;
    cache->bytes -= load->charged_bytes;
    pf_level_destroy(load->level);
    load->level = NULL;
    pf_lua_load_release(load);
}

pf_lua_load *pf_lua_cache_find(pf_lua_cache *cache, const pf_lua_load_key *key) {
    key_strings strings;
    get_strings(key, &strings);
    pf_lua_load *load = *bucket_of(cache, strings.full_path);
    while (load && !has_key(load, key, &strings)) load = load->next_in_bucket;
    return load;
}

pf_status pf_lua_cache_check(pf_lua_cache *cache, pf_lua_load *load, const pf_files *reader,
                             bool *hit) {
    bool stale = false;
    *hit = false;
    PF_TRY(pf_lua_load_is_stale(load, reader, &stale));
    if (!load->level) return PF_OK; /* the reader had it evicted */
    if (stale) {
        evict(cache, load);
        return PF_OK;
    }
    unlink_by_age(cache, load);
    link_as_newest(cache, load);
    cache->hits++;
    *hit = true;
    return PF_OK;
}

pf_status pf_lua_cache_add(pf_lua_cache *cache, const pf_lua_load_key *key, pf_lua_load *load,
                           const pf_level *level) {
    pf_lua_load *duplicate = key->reader ? pf_lua_cache_find(cache, key) : NULL;
    if (duplicate) evict(cache, duplicate); /* the reader loaded the same file */
    key_strings strings;
    get_strings(key, &strings);
    for (int i = 0; i < KEY_STRINGS; i++) {
        const char *string = strings.items[i];
        if (!string) continue;
        load->strings[i] = pf_duplicate(&load->allocator, string, strlen(string) + 1, 1);
        if (!load->strings[i]) return PF_NO_MEMORY;
        load->own_bytes += pf_allocation_size(load->strings[i]);
    }
    PF_TRY(pf_level_clone(level, &load->level));
    load->format = key->options.format;
    load->config_given = key->options.config != NULL;
    pf_lua_load **bucket = bucket_of(cache, strings.full_path);
    load->next_in_bucket = *bucket;
    *bucket = pf_lua_load_retain(load);
    link_as_newest(cache, load);
    cache->count++;
    return PF_OK;
}

void pf_lua_cache_measure(pf_lua_cache *cache, pf_lua_load *load) {
    if (!load->level) return;
    cache->bytes -= load->charged_bytes;
    /* A config that several levels share is counted for each, which errs on the safe side. */
    load->charged_bytes = HEADER_BYTES + load->own_bytes + pf_level_bytes(load->level) +
                          pf_level_config(load->level)->arena.bytes;
    cache->bytes += load->charged_bytes;
    if (load->charged_bytes > cache->budget)
        evict(cache, load); /* evicting others would not help */
    while (cache->bytes > cache->budget) evict(cache, cache->oldest);
}

static void evict_path(pf_lua_cache *cache, const char *path) {
    for (pf_lua_load *load = *bucket_of(cache, path), *next = NULL; load; load = next) {
        next = load->next_in_bucket;
        if (strcmp(load->strings[FULL_PATH], path) == 0) evict(cache, load);
    }
}

void pf_lua_cache_forget(pf_lua_cache *cache, const char *path) {
    if (path) {
        char folder[PF_PATH_SIZE], full[PF_PATH_SIZE];
        evict_path(cache, full_path(current_folder(folder), path, full));
        evict_path(cache, full_path(NULL, path, full)); /* a reader's paths start in no folder */
    } else {
        while (cache->oldest) evict(cache, cache->oldest);
        assert(cache->count == 0 && cache->bytes == 0);
    }
}
