#include "formats/loader.h"

#include <string.h>

#include "base/index.h"
#include "base/os.h"

typedef struct kept_value {
    struct kept_value *older; /* of the same path */
    const char *kind;
    void *value;
    void (*release)(void *value);
} kept_value;

struct pf_loader {
    pf_arena arena;
    pf_files files;
    pf_index paths;
    kept_value **kept; /* the newest for each of `paths` */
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
        for (const kept_value *kept = loader->kept[path]; kept; kept = kept->older)
            kept->release(kept->value);
    pf_free(&loader->arena.allocator, loader->kept);
    pf_index_free(&loader->paths);
    pf_arena_free(&loader->arena);
    pf_free(&loader->arena.allocator, loader);
}

const pf_allocator *pf_loader_allocator(const pf_loader *loader) {
    return &loader->arena.allocator;
}

const pf_files *pf_loader_files(const pf_loader *loader) {
    return &loader->files;
}

pf_status pf_loader_read(pf_loader *loader, const char *path, pf_source *source, pf_error *error) {
    *source = (pf_source){.path = path};
    /* A host's `read` need not say why it failed. */
    pf_error fault;
    fault.cause[0] = '\0';
    char *bytes = NULL;
    const pf_status status = loader->files.read(loader->files.context, &loader->arena.allocator,
                                                path, &bytes, &source->size, &fault);
    if (status == PF_OK)
        source->bytes = bytes;
    else
        pf_fail(error, (pf_place){.file = path}, "%s",
                fault.cause[0] ? fault.cause : "cannot be read");
    return status;
}

void *pf_loader_recall(pf_loader *loader, const char *kind, const char *path) {
    const uint32_t number = pf_index_find(&loader->paths, path, strlen(path));
    if (number == PF_ABSENT) return NULL;
    for (const kept_value *kept = loader->kept[number]; kept; kept = kept->older)
        if (strcmp(kept->kind, kind) == 0) return kept->value;
    return NULL;
}

static pf_status remember(pf_loader *loader, const char *path, kept_value kept) {
    const uint32_t unused = loader->paths.count;
    PF_TRY(PF_RESERVE(&loader->arena.allocator, loader->kept, unused + 1));
    loader->kept[unused] = NULL;
    uint32_t number = 0;
    PF_TRY(pf_index_add(&loader->paths, path, strlen(path), &number));
    kept.older = loader->kept[number];
    kept_value *newest = pf_arena_duplicate(&loader->arena, &kept, 1, sizeof kept);
    if (!newest) return PF_NO_MEMORY;
    loader->kept[number] = newest;
    return PF_OK;
}

pf_status pf_loader_keep(pf_loader *loader, const char *kind, const char *path, void *value,
                         void (*release)(void *value)) {
    const pf_status status = remember(loader, path, (kept_value){NULL, kind, value, release});
    if (status != PF_OK) release(value);
    return status;
}
