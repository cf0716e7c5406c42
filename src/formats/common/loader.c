/* The loader: reading files, caching what they hold, and searching the folders above a level. */
#include "formats/common/loader.h"

#include <stdlib.h>

#include "base/index.h"
#include "base/path.h"
#include "config/document.h"

typedef struct cached_value {
    struct cached_value *next; /* of the same path */
    const char *kind;
    void *value;
    void (*release)(void *value); /* NULL if the value is in the loader's arena */
} cached_value;

struct pf_loader {
    pf_arena arena;
    pf_files files;
    pf_listing_observer *observe; /* or NULL */
    pf_index paths;
    cached_value **cache; /* a list for each of `paths` */
};

pf_status pf_loader_create(const pf_allocator *allocator, const pf_files *files,
                           pf_loader **loader) {
    *loader = pf_allocate(allocator, 1, sizeof **loader);
    if (!*loader) return PF_NO_MEMORY;
    **loader = (pf_loader){
        .arena.allocator = pf_allocator_copy(allocator),
        .paths.allocator = pf_allocator_copy(allocator),
        .files = files ? *files : (pf_files){.read = pf_os_read, .on_disk = true},
    };
    return PF_OK;
}

void pf_loader_destroy(pf_loader *loader) {
    if (!loader) return;
    for (uint32_t path = 0; path < loader->paths.count; path++)
        for (const cached_value *cached = loader->cache[path]; cached; cached = cached->next)
            if (cached->release) cached->release(cached->value);
    pf_free(&loader->arena.allocator, loader->cache);
    pf_index_free(&loader->paths);
    pf_arena_free(&loader->arena);
    pf_free(&loader->arena.allocator, loader);
}

const pf_allocator *pf_loader_allocator(const pf_loader *loader) {
    return &loader->arena.allocator;
}

bool pf_loader_is_on_disk(const pf_loader *loader) {
    return loader->files.on_disk;
}

pf_status pf_full_path(pf_text *full, const char *path) {
    char folder[PF_PATH_SIZE];
    if (!pf_path_is_absolute(path) && pf_os_current_folder(folder, sizeof folder)) {
        pf_text_add_string(full, folder);
        if (!pf_ends_with_word(folder, "/")) pf_text_add(full, "/", 1);
    }
    pf_text_add_string(full, path);
    return full->status;
}

pf_status pf_loader_identify(const pf_loader *loader, const char *path, pf_text *identity) {
    if (!loader->files.on_disk) return pf_path_normalise(identity, path);
    pf_text_clear(identity);
    PF_TRY(pf_full_path(identity, path));
    identity->size = pf_path_normalise_in_place(identity->bytes);
    return PF_OK;
}

pf_status pf_loader_read(pf_loader *loader, const char *path, pf_source *source, pf_error *error) {
    *source = (pf_source){.path = path};
    /* A host's `read` need not say why it failed. */
    pf_error host_error;
    host_error.cause[0] = '\0';
    char *bytes = NULL;
    const pf_status status = loader->files.read(loader->files.context, &loader->arena.allocator,
                                                path, &bytes, &source->size, &host_error);
    if (status == PF_OK)
        source->bytes = bytes;
    else
        pf_fail(error, (pf_place){.file = path}, "%s",
                host_error.cause[0] ? host_error.cause : "cannot be read");
    return status;
}

int pf_first_visible_byte(const pf_source *source) {
    for (size_t i = pf_byte_order_mark_size(source->bytes, source->size); i < source->size; i++)
        if (!pf_is_space(source->bytes[i])) return (unsigned char)source->bytes[i];
    return -1;
}

const char *pf_source_find(const pf_source *source, const char *word) {
    const size_t size = strlen(word);
    for (size_t i = 0; i + size <= source->size; i++)
        if (source->bytes[i] == word[0] && memcmp(source->bytes + i, word, size) == 0)
            return source->bytes + i;
    return NULL;
}

pf_status pf_maps_add(const pf_allocator *allocator, pf_maps *maps, pf_map *map) {
    if (PF_RESERVE(allocator, maps->items, maps->project_count + 1) != PF_OK) {
        pf_map_release(map);
        return PF_NO_MEMORY;
    }
    maps->items[maps->project_count++] = map;
    maps->count = maps->project_count;
    return PF_OK;
}

void pf_maps_free(const pf_allocator *allocator, pf_maps *maps) {
    for (size_t i = 0; i < maps->project_count; i++) pf_map_release(maps->items[i]);
    pf_free(allocator, maps->items);
    *maps = (pf_maps){.not_a_level = maps->not_a_level};
}

/* ---- The cache ---- */

void *pf_loader_cached(pf_loader *loader, const char *kind, const char *path) {
    const uint32_t number = pf_index_find(&loader->paths, path, strlen(path));
    if (number == PF_ABSENT) return NULL;
    for (const cached_value *cached = loader->cache[number]; cached; cached = cached->next)
        if (strcmp(cached->kind, kind) == 0) return cached->value;
    return NULL;
}

static pf_status add_to_cache(pf_loader *loader, const char *path, cached_value cached) {
    const uint32_t unused = loader->paths.count;
    PF_TRY(PF_RESERVE(&loader->arena.allocator, loader->cache, unused + 1));
    loader->cache[unused] = NULL;
    uint32_t number = 0;
    PF_TRY(pf_index_add(&loader->paths, path, strlen(path), &number));
    cached.next = loader->cache[number];
    cached_value *first = pf_arena_duplicate(&loader->arena, &cached, 1, sizeof cached);
    if (!first) return PF_NO_MEMORY;
    loader->cache[number] = first;
    return PF_OK;
}

pf_status pf_loader_cache(pf_loader *loader, const char *kind, const char *path, void *value,
                          void (*release)(void *value)) {
    const pf_status status = add_to_cache(loader, path, (cached_value){NULL, kind, value, release});
    if (status != PF_OK) release(value);
    return status;
}

/* ---- Searching upwards ---- */

/* Looks for `name` in one folder, which is "" or ends in "/". It leaves `found` NULL to go on. */
typedef pf_status folder_search(pf_loader *loader, const char *folder, const char *name,
                                void **found, pf_error *error);

static pf_status change_folder(pf_text *folder, const char *step) {
    pf_text_add_string(folder, step);
    PF_TRY(folder->status);
    folder->size = pf_path_normalise_in_place(folder->bytes);
    if (folder->size > 0 && folder->bytes[folder->size - 1] != '/') pf_text_add(folder, "/", 1);
    return folder->status;
}

/* How many folders lie above the one where relative paths start. */
static size_t start_depth(const pf_loader *loader) {
    char folder[PF_PATH_SIZE];
    if (!loader->files.on_disk || !pf_os_current_folder(folder, sizeof folder)) return 0;
    size_t depth = 0;
    for (const char *letter = folder; *letter; letter++)
        depth += *letter == '/' && letter[1] != '\0';
    return depth;
}

/* A relative path stays relative, so that messages name a file as the user would. */
static pf_status walk_upwards(pf_loader *loader, pf_text *folder, const char *name,
                              folder_search *search, void **found, pf_error *error) {
    PF_TRY(change_folder(folder, ""));
    for (;;) {
        PF_TRY(search(loader, folder->bytes, name, found, error));
        if (*found) return PF_OK;
        const size_t size = folder->size;
        PF_TRY(change_folder(folder, "../"));
        if (folder->size == size) return PF_OK; /* it was a root */
        if (folder->size > size && folder->size / strlen("../") > start_depth(loader)) return PF_OK;
    }
}

/* Searches the folder of `path` and then each one above it. The result is cached under `name`. */
static pf_status find_upwards(pf_loader *loader, const char *path, const char *name,
                              folder_search *search, void **found, pf_error *error) {
    pf_text start = {.allocator = loader->arena.allocator}, folder = start;
    pf_text_add(&start, path, pf_path_folder_size(path));
    PF_TRY(start.status);
    pf_status status = PF_OK;
    /* The loader itself is cached to mean that nothing was found. */
    *found = pf_loader_cached(loader, name, start.bytes);
    if (!*found) {
        pf_text_add(&folder, start.bytes, start.size);
        status = walk_upwards(loader, &folder, name, search, found, error);
        const cached_value result = {.kind = name, .value = *found ? *found : loader};
        if (status == PF_OK) status = add_to_cache(loader, start.bytes, result);
    }
    if (*found == loader) *found = NULL;
    pf_text_free(&start);
    pf_text_free(&folder);
    return status;
}

/* ---- Configs ---- */

static void release_config(void *config) {
    pf_config_release(config);
}

/* The loader owns the config. If it is optional, a missing file or another program's gives NULL. */
static pf_status read_config(pf_loader *loader, const char *path, bool is_optional,
                             pf_config **config, pf_error *error) {
    const char *kind = is_optional ? "optional config" : "named config";
    *config = pf_loader_cached(loader, kind, path);
    if (*config) return PF_OK;
    const pf_allocator *allocator = &loader->arena.allocator;
    pf_source source;
    pf_status status = pf_loader_read(loader, path, &source, error);
    if (status != PF_OK) return is_optional && status == PF_NOT_FOUND ? PF_OK : status;
    bool is_ours = true;
    if (is_optional) status = pf_document_is_ours(allocator, source.bytes, source.size, &is_ours);
    if (is_ours)
        status = pf_config_parse(allocator, path, source.bytes, source.size, config, error);
    pf_free(allocator, source.bytes);
    if (status != PF_OK || !*config) return status;
    return pf_loader_cache(loader, kind, path, *config, release_config);
}

static pf_status default_config(pf_loader *loader, pf_config **config, pf_error *error) {
    static const char KIND[] = "default config";
    *config = pf_loader_cached(loader, KIND, "");
    if (*config) return PF_OK;
    PF_TRY(pf_config_create(&loader->arena.allocator, NULL, 0, config, error));
    return pf_loader_cache(loader, KIND, "", *config, release_config);
}

static pf_status search_for_config(pf_loader *loader, const char *folder, const char *name,
                                   void **found, pf_error *error) {
    pf_text path = {.allocator = loader->arena.allocator};
    pf_config *config = NULL;
    pf_status status = pf_path_resolve(&path, folder, name);
    if (status == PF_OK) status = read_config(loader, path.bytes, true, &config, error);
    pf_text_free(&path);
    *found = config;
    return status;
}

pf_status pf_loader_find_config(pf_loader *loader, const char *path, pf_config **config,
                                pf_error *error) {
    void *found = NULL;
    pf_status status = find_upwards(loader, path, "config.ini", search_for_config, &found, error);
    pf_config *nearest = found;
    if (status == PF_OK && !nearest) status = default_config(loader, &nearest, error);
    *config = status == PF_OK ? pf_config_retain(nearest) : NULL;
    return pf_explain_memory(status, path, error);
}

pf_status pf_load_config(pf_loader *loader, const char *path, pf_config **config, pf_error *error) {
    pf_config *found = NULL;
    const pf_status status = read_config(loader, path, false, &found, error);
    *config = status == PF_OK ? pf_config_retain(found) : NULL;
    return pf_explain_memory(status, path, error);
}

/* ---- Files of one extension ---- */

typedef struct {
    pf_text *paths;
    size_t count;
    const char *folder, *extension;
} extension_matches;

static void collect_match(void *context, const char *name, bool is_folder) {
    extension_matches *matches = context;
    if (is_folder || name[0] == '.' || !pf_ends_with_word(name, matches->extension)) return;
    pf_text_add_string(matches->paths, matches->folder);
    pf_text_add(matches->paths, name, strlen(name) + 1);
    matches->count++;
}

size_t pf_list_by_extension(const char *folder, const char *extension, pf_text *paths) {
    extension_matches matches = {paths, 0, folder, extension};
    pf_os_list(*folder ? folder : ".", collect_match, &matches, NULL);
    return matches.count;
}

void pf_loader_observe_listings(pf_loader *loader, pf_listing_observer *observe) {
    loader->observe = observe;
}

static pf_status search_for_extension(pf_loader *loader, const char *folder, const char *extension,
                                      void **found, pf_error *error) {
    (void)error;
    pf_arena *arena = &loader->arena;
    if (loader->observe) PF_TRY(loader->observe(loader->files.context, folder, extension));
    pf_text text = {.allocator = arena->allocator};
    const size_t count = pf_list_by_extension(folder, extension, &text);
    if (count == 0) return PF_OK;
    const char *next = pf_move_to_arena(arena, &text);
    const char **paths = pf_arena_allocate(arena, count, sizeof *paths);
    if (!next || !paths) return PF_NO_MEMORY;
    for (size_t i = 0; i < count; i++, next += strlen(next) + 1) paths[i] = next;
    qsort(paths, count, sizeof *paths, pf_compare_strings);
    *found = pf_arena_duplicate(arena, &(pf_names){paths, count}, 1, sizeof(pf_names));
    return *found ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_loader_find_above(pf_loader *loader, const char *path, const char *extension,
                               pf_names *found) {
    void *names = NULL;
    *found = (pf_names){0};
    if (!loader->files.on_disk) return PF_OK;
    PF_TRY(find_upwards(loader, path, extension, search_for_extension, &names, NULL));
    if (names) *found = *(const pf_names *)names;
    return PF_OK;
}

pf_status pf_loader_find_beside(pf_loader *loader, const char *path, const char *extension,
                                pf_names *found) {
    const char *folder = pf_arena_string(&loader->arena, path, pf_path_folder_size(path));
    void *names = NULL;
    if (!folder) return PF_NO_MEMORY;
    PF_TRY(search_for_extension(loader, folder, extension, &names, NULL));
    *found = names ? *(const pf_names *)names : (pf_names){0};
    return PF_OK;
}
