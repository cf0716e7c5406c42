#include "lua/sources.h"

#include <string.h>

#include "base/os.h"
#include "base/path.h"

#define SECOND INT64_C(1000000000)

/* A file saved twice within one tick of its clock may keep its stamp. Clocks that show fractions
 * of a second tick at least every 16 ms; the coarsest of the others, FAT's, every 2 s. */
#define FINE_TICK (SECOND / 20)
#define COARSE_TICK (3 * SECOND)

typedef struct pf_lua_source {
    char *path; /* absolute, if on disk */
    pf_file_stamp stamp;
    bool found;
    char *content; /* kept while there is no stamp that can be trusted */
} source;

pf_status pf_lua_sources_create(const pf_allocator *allocator, pf_lua_sources **sources) {
    const pf_lua_sources empty = {.references = 1, .allocator = *allocator, .bytes = sizeof empty};
    *sources = pf_duplicate(allocator, &empty, 1, sizeof empty);
    return *sources ? PF_OK : PF_NO_MEMORY;
}

pf_lua_sources *pf_lua_sources_retain(pf_lua_sources *sources) {
    sources->references++;
    return sources;
}

void pf_lua_sources_release(pf_lua_sources *sources) {
    if (!sources || --sources->references > 0) return;
    for (size_t i = 0; i < sources->count; i++) {
        pf_free(&sources->allocator, sources->items[i].path);
        pf_free(&sources->allocator, sources->items[i].content);
    }
    pf_free(&sources->allocator, sources->items);
    pf_free(&sources->allocator, sources);
}

static bool is_settled(int64_t time, int64_t now) {
    return time < now - (time % SECOND == 0 ? COARSE_TICK : FINE_TICK);
}

/* Whether every save from `now` on will change the stamp. */
static bool is_trusted(pf_file_stamp stamp, int64_t now) {
    return is_settled(stamp.modified, now) && is_settled(stamp.changed, now);
}

static const pf_files *or_disk(const pf_files *reader) {
    static const pf_files disk = {.read = pf_os_read};
    return reader ? reader : &disk;
}

/* Not normalised: "link/.." need not be the folder that holds the link. */
static pf_status add_source(pf_lua_sources *sources, const char *path, bool on_disk) {
    const size_t old_size = pf_block_size(sources->items);
    PF_TRY(PF_RESERVE(&sources->allocator, sources->items, sources->count + 1));
    pf_text full = {.allocator = sources->allocator};
    char folder[PF_PATH_SIZE];
    if (on_disk && !pf_path_is_absolute(path) && pf_os_current_folder(folder, sizeof folder))
        pf_text_format(&full, "%s/", folder);
    pf_text_add_string(&full, path);
    sources->items[sources->count++] = (source){.path = full.bytes};
    sources->bytes += pf_block_size(sources->items) - old_size + pf_block_size(full.bytes);
    return full.status;
}

static pf_status read_and_record(void *context, const pf_allocator *allocator, const char *path,
                                 char **bytes, size_t *size, pf_error *error) {
    const pf_lua_recorder *recorder = context;
    pf_lua_sources *sources = recorder->sources;
    PF_TRY(add_source(sources, path, !recorder->reader));
    source *file = &sources->items[sources->count - 1];
    const int64_t now = pf_os_now();
    if (!recorder->reader) file->stamp = pf_os_stamp(path);

    const pf_files *files = or_disk(recorder->reader);
    PF_TRY(files->read(files->context, allocator, path, bytes, size, error));
    file->found = true;
    if (!recorder->reader && is_trusted(file->stamp, now)) return PF_OK;
    file->content = pf_duplicate(&sources->allocator, *bytes, *size, 1);
    sources->bytes += pf_block_size(file->content);
    if (file->content) return PF_OK;
    pf_free(allocator, *bytes);
    *bytes = NULL;
    return PF_NO_MEMORY;
}

pf_files pf_lua_recording(pf_lua_recorder *recorder) {
    return (pf_files){.read = read_and_record, .context = recorder, .on_disk = !recorder->reader};
}

static pf_status compare_content(const pf_lua_sources *sources, const source *file,
                                 const pf_files *files, bool *changed) {
    char *bytes = NULL;
    size_t size = 0;
    const pf_status status =
        files->read(files->context, &sources->allocator, file->path, &bytes, &size, NULL);
    if (status == PF_OK && file->found)
        *changed = size != pf_block_size(file->content) || memcmp(bytes, file->content, size) != 0;
    else
        *changed = file->found || status != PF_NOT_FOUND;
    pf_free(&sources->allocator, bytes);
    return status == PF_NO_MEMORY ? status : PF_OK;
}

static pf_status compare_with_disk(pf_lua_sources *sources, source *file, bool *changed) {
    const pf_file_stamp stamp = pf_os_stamp(file->path);
    *changed = memcmp(&stamp, &file->stamp, sizeof stamp) != 0;
    if (*changed || !file->content) return PF_OK;
    const int64_t now = pf_os_now();
    PF_TRY(compare_content(sources, file, or_disk(NULL), changed));
    if (*changed || !is_trusted(stamp, now)) return PF_OK;
    sources->bytes -= pf_block_size(file->content);
    pf_free(&sources->allocator, file->content);
    file->content = NULL;
    return PF_OK;
}

pf_status pf_lua_sources_changed(pf_lua_sources *sources, const pf_files *reader, bool *changed) {
    *changed = false;
    for (size_t i = 0; i < sources->count && !*changed; i++)
        PF_TRY(reader ? compare_content(sources, &sources->items[i], reader, changed)
                      : compare_with_disk(sources, &sources->items[i], changed));
    return PF_OK;
}
