#include "lua/cache.h"

#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "config/config.h"

/* PATH is as the script spelled it. FULL_PATH is the same for all spellings, and indexes entries.
 */
enum { FULL_PATH, PATH, FOLDER, CONFIG_PATH, LEVEL_NAME, NAMES };

/* All that decides what a load gives, but for the files' contents. */
typedef struct {
    const char *names[NAMES]; /* all but the paths may be NULL */
    const pf_config *config;  /* the one that was given, if any */
    pf_format format;
    bool has_reader;
} cache_key;

typedef struct {
    char folder[PF_PATH_SIZE], full_path[PF_PATH_SIZE];
} key_memory;

struct pf_lua_entry {
    pf_lua_entry *newer, *older;
    pf_lua_entry *next_of_path;
    pf_lua_loaded loaded;
    size_t bytes;
    cache_key key;
    char names[];
};

/* ---- Keys ---- */

static bool depends_on_folder(const pf_lua_request *request) {
    if (request->reader) return false;
    return !pf_path_is_absolute(request->path) ||
           (request->config_path && !pf_path_is_absolute(request->config_path));
}

/* `folder` may be NULL. A path that is cut short only shares its list with others. */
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

static cache_key key_of(const pf_lua_request *request, key_memory *memory) {
    const char *folder = depends_on_folder(request) ? current_folder(memory->folder) : NULL;
    return (cache_key){
        {full_path(folder, request->path, memory->full_path), request->path, folder,
         request->config_path, request->options.level},
        request->options.config,
        request->options.format,
        request->reader != NULL,
    };
}

static bool same_config(const pf_config *one, const pf_config *other) {
    return one == other || (one && other && pf_same_text(pf_config_key(one), pf_config_key(other)));
}

static bool same_key(const cache_key *one, const cache_key *other) {
    for (int name = PATH; name < NAMES; name++)
        if (!pf_same_text(one->names[name], other->names[name])) return false;
    return one->format == other->format && one->has_reader == other->has_reader &&
           same_config(one->config, other->config);
}

/* ---- Entries ---- */

static pf_lua_entry *create_entry(const pf_lua_cache *cache, cache_key key, pf_lua_loaded loaded) {
    size_t size = sizeof(pf_lua_entry);
    for (int name = 0; name < NAMES; name++)
        if (key.names[name]) size += strlen(key.names[name]) + 1;
    pf_lua_entry *entry = pf_allocate(&cache->allocator, size, 1);
    if (!entry) return NULL;
    if (key.config) key.config = pf_level_config(loaded.level); /* which the level keeps alive */
    *entry = (pf_lua_entry){.loaded = loaded, .key = key};
    char *room = entry->names;
    for (int name = 0; name < NAMES; name++) {
        if (!key.names[name]) continue;
        const size_t name_size = strlen(key.names[name]) + 1;
        entry->key.names[name] = memcpy(room, key.names[name], name_size);
        room += name_size;
    }
    return entry;
}

static pf_lua_entry **entries_of(const pf_lua_cache *cache, const char *path) {
    const uint32_t number = pf_index_find(&cache->paths, path, strlen(path));
    return number == PF_ABSENT ? NULL : &cache->by_path[number];
}

static pf_lua_entry *find(const pf_lua_cache *cache, const cache_key *key) {
    pf_lua_entry **first = entries_of(cache, key->names[FULL_PATH]);
    pf_lua_entry *entry = first ? *first : NULL;
    while (entry && !same_key(&entry->key, key)) entry = entry->next_of_path;
    return entry;
}

static void leave_order(pf_lua_cache *cache, pf_lua_entry *entry) {
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
}

static void become_newest(pf_lua_cache *cache, pf_lua_entry *entry) {
    entry->newer = NULL;
    entry->older = cache->newest;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    cache->newest = entry;
    cache->budget = pf_config_cache_budget(pf_level_config(entry->loaded.level));
}

static void evict(pf_lua_cache *cache, pf_lua_entry *entry) {
    pf_lua_entry **link = entries_of(cache, entry->key.names[FULL_PATH]);
    while (*link != entry) link = &(*link)->next_of_path;
    *link = entry->next_of_path;
    leave_order(cache, entry);
    cache->count--;
    cache->bytes -= entry->bytes;
    entry->loaded.sources->entry = NULL;
    pf_lua_loaded_free(entry->loaded);
    pf_free(&cache->allocator, entry);
}

/* An index cannot forget a key, so it is made again once most of its paths have no entry. */
static pf_status drop_unused_paths(pf_lua_cache *cache) {
    if (cache->paths.count <= 2 * cache->count + 16) return PF_OK;
    pf_index kept = {.allocator = cache->allocator};
    for (uint32_t old = 0, number = 0; old < cache->paths.count; old++) {
        if (!cache->by_path[old]) continue;
        const char *path = cache->by_path[old]->key.names[FULL_PATH];
        if (pf_index_add(&kept, path, strlen(path), &number) == PF_OK) continue;
        pf_index_free(&kept);
        return PF_NO_MEMORY;
    }
    for (uint32_t old = 0, number = 0; old < cache->paths.count; old++)
        if (cache->by_path[old]) cache->by_path[number++] = cache->by_path[old];
    pf_index_free(&cache->paths);
    cache->paths = kept;
    return PF_OK;
}

static pf_status insert(pf_lua_cache *cache, const cache_key *key, pf_lua_loaded loaded) {
    PF_TRY(drop_unused_paths(cache));
    const uint32_t unused = cache->paths.count;
    PF_TRY(PF_RESERVE(&cache->allocator, cache->by_path, unused + 1));
    cache->by_path[unused] = NULL;
    uint32_t number = 0;
    PF_TRY(
        pf_index_add(&cache->paths, key->names[FULL_PATH], strlen(key->names[FULL_PATH]), &number));
    pf_lua_entry *entry = create_entry(cache, *key, loaded);
    if (!entry) return PF_NO_MEMORY;
    entry->next_of_path = cache->by_path[number];
    cache->by_path[number] = loaded.sources->entry = entry;
    loaded.sources->number = (int)(cache->misses % INT32_MAX);
    become_newest(cache, entry);
    cache->count++;
    return PF_OK;
}

/* ---- The cache ---- */

/* The key's entry if its files are as they were, else NULL. */
static pf_status find_current(const pf_lua_cache *cache, const cache_key *key,
                              const pf_files *reader, pf_lua_entry **entry) {
    *entry = find(cache, key);
    if (!*entry) return PF_OK;
    pf_lua_sources *sources = pf_lua_sources_retain((*entry)->loaded.sources);
    bool changed = false;
    const pf_status status = pf_lua_sources_changed(sources, reader, &changed);
    *entry = changed ? NULL : sources->entry; /* the reader may have had it evicted */
    pf_lua_sources_release(sources);
    return status;
}

static pf_status load_anew(pf_lua_cache *cache, const cache_key *key, const pf_lua_request *request,
                           pf_lua_loaded *loaded, pf_error *error) {
    cache->misses++;
    pf_status status = pf_lua_build(&cache->allocator, request, loaded, error);
    pf_lua_entry *outdated = find(cache, key);
    if (outdated) evict(cache, outdated);
    if (status == PF_OK) status = insert(cache, key, *loaded);
    if (status != PF_OK) pf_lua_loaded_free(*loaded);
    return status;
}

pf_status pf_lua_cache_fetch(pf_lua_cache *cache, const pf_lua_request *request,
                             pf_lua_loaded *loaded, pf_error *error) {
    key_memory memory;
    const cache_key key = key_of(request, &memory);
    pf_lua_entry *entry = NULL;
    PF_TRY(find_current(cache, &key, request->reader, &entry));
    if (!entry) return load_anew(cache, &key, request, loaded, error);
    cache->hits++;
    leave_order(cache, entry);
    become_newest(cache, entry);
    *loaded = entry->loaded;
    return PF_OK;
}

/* A config that several levels share is counted for each, which errs on the safe side. */
static size_t bytes_of(const pf_lua_entry *entry) {
    const pf_level *level = entry->loaded.level;
    return pf_block_size(entry) + entry->loaded.sources->bytes + pf_level_bytes(level) +
           pf_level_config(level)->arena.bytes;
}

void pf_lua_cache_measure(pf_lua_cache *cache, const pf_lua_sources *sources) {
    pf_lua_entry *entry = sources->entry;
    if (!entry) return;
    cache->bytes -= entry->bytes;
    entry->bytes = bytes_of(entry);
    cache->bytes += entry->bytes;
    if (entry->bytes > cache->budget) evict(cache, entry); /* evicting others would not help */
    while (cache->bytes > cache->budget) evict(cache, cache->oldest);
}

static void evict_all_of(pf_lua_cache *cache, const char *path) {
    pf_lua_entry **first = entries_of(cache, path);
    while (first && *first) evict(cache, *first);
}

/* The file may be one of opts.read's, whose paths start in no folder. */
void pf_lua_cache_forget(pf_lua_cache *cache, const char *path) {
    key_memory memory;
    evict_all_of(cache, full_path(current_folder(memory.folder), path, memory.full_path));
    evict_all_of(cache, full_path(NULL, path, memory.full_path));
}

void pf_lua_cache_clear(pf_lua_cache *cache) {
    while (cache->oldest) evict(cache, cache->oldest);
    pf_index_free(&cache->paths);
    pf_free(&cache->allocator, cache->by_path);
    cache->by_path = NULL;
}
