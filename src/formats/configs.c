/* Reading configs, and finding the one that applies to a level. */
#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "config/config.h"
#include "formats/loader.h"

/* The kinds that the loader keeps configs under. */
static const char FOUND[] = "found config", NAMED[] = "named config";
static const char BY_FOLDER[] = "config of a folder", DEFAULTS[] = "default config";

enum { LONGEST_FOLDER = 4096 };

static void release_config(void *config) {
    pf_config_release(config);
}

/* Configs below are borrowed from the loader. With `only_ours`, another program's gives NULL. */
static pf_status read_config(pf_loader *loader, const char *path, bool only_ours,
                             pf_config **config, pf_error *error) {
    const char *kind = only_ours ? FOUND : NAMED;
    *config = pf_loader_recall(loader, kind, path);
    if (*config) return PF_OK;
    const pf_allocator *allocator = pf_loader_allocator(loader);
    pf_source source;
    pf_status status = pf_loader_read(loader, path, &source, error);
    if (status != PF_OK) return only_ours && status == PF_NOT_FOUND ? PF_OK : status;
    if (!only_ours || pf_config_is_ours(source.bytes, source.size))
        status = pf_config_parse(allocator, path, source.bytes, source.size, config, error);
    pf_free(allocator, source.bytes);
    if (status != PF_OK || !*config) return status;
    return pf_loader_keep(loader, kind, path, *config, release_config);
}

static pf_status default_config(pf_loader *loader, pf_config **config, pf_error *error) {
    *config = pf_loader_recall(loader, DEFAULTS, "");
    if (*config) return PF_OK;
    PF_TRY(pf_config_create(pf_loader_allocator(loader), NULL, 0, config, error));
    return pf_loader_keep(loader, DEFAULTS, "", *config, release_config);
}

/* How many folders lie above the one where relative paths start. */
static size_t folders_above_start(const pf_loader *loader) {
    char folder[LONGEST_FOLDER];
    if (!pf_loader_files(loader)->on_disk || !pf_os_current_folder(folder, sizeof folder)) return 0;
    size_t count = 0;
    for (const char *letter = folder; *letter; letter++)
        count += (*letter == '/' || *letter == '\\') && letter[1] != '\0';
    return count;
}

/* Whether `above`, the config.ini of the folder over that of `path`, is past the top. */
static bool is_past_top(const pf_loader *loader, const char *path, const char *above) {
    size_t climbs = 0;
    while (strncmp(above + 3 * climbs, "../", 3) == 0) climbs++;
    if (climbs == 0) return strcmp(path, above) == 0;
    return strlen(above) > strlen(path) && climbs > folders_above_start(loader);
}

/* Paths stay relative, so that messages name a config as the user would. */
static pf_status search_upwards(pf_loader *loader, const char *folder, pf_text paths[2],
                                pf_config **config, pf_error *error) {
    PF_TRY(pf_path_beside(&paths[0], folder, "config.ini"));
    for (size_t turn = 0;; turn++) {
        const char *path = paths[turn % 2].bytes;
        pf_text *above = &paths[(turn + 1) % 2];
        PF_TRY(read_config(loader, path, true, config, error));
        if (*config) return PF_OK;
        PF_TRY(pf_path_beside(above, path, "../config.ini"));
        if (is_past_top(loader, path, above->bytes)) return default_config(loader, config, error);
    }
}

static pf_status config_of_folder(pf_loader *loader, const char *folder, pf_config **config,
                                  pf_error *error) {
    *config = pf_loader_recall(loader, BY_FOLDER, folder);
    if (*config) return PF_OK;
    const pf_allocator *allocator = pf_loader_allocator(loader);
    pf_text paths[2] = {{.allocator = *allocator}, {.allocator = *allocator}};
    const pf_status status = search_upwards(loader, folder, paths, config, error);
    pf_text_free(&paths[0]);
    pf_text_free(&paths[1]);
    PF_TRY(status);
    return pf_loader_keep(loader, BY_FOLDER, folder, pf_config_retain(*config), release_config);
}

pf_status pf_loader_find_config(pf_loader *loader, const char *path, pf_config **config,
                                pf_error *error) {
    pf_text folder = {.allocator = *pf_loader_allocator(loader)};
    pf_text_add(&folder, path, pf_path_folder_size(path));
    pf_config *found = NULL;
    pf_status status = folder.status;
    if (status == PF_OK) status = config_of_folder(loader, folder.bytes, &found, error);
    pf_text_free(&folder);
    *config = status == PF_OK ? pf_config_retain(found) : NULL;
    return pf_explain_memory(status, path, error);
}

pf_status pf_load_config(pf_loader *loader, const char *path, pf_config **config, pf_error *error) {
    pf_config *found = NULL;
    const pf_status status = read_config(loader, path, false, &found, error);
    *config = status == PF_OK ? pf_config_retain(found) : NULL;
    return pf_explain_memory(status, path, error);
}
