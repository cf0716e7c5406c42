#include "cli/watch.h"

#include <string.h>

#include "base/os_tool.h"

enum { POLL_MILLISECONDS = 200, SETTLE_MILLISECONDS = 50 };

/* Writing the report must not count as a change, so the report has no stamp, and nor has a folder,
 * whose times move with it. A folder is on the list if it was missing when a run tried to read it.
 */
static pf_file_stamp stamp_of(const pf_watch *watch, const char *path) {
    const pf_file_stamp stamp = pf_os_stamp(path), *report = &watch->report;
    if (pf_os_is_folder(path)) return (pf_file_stamp){.inode = 1};
    const bool is_report = stamp.device == report->device && stamp.inode == report->inode;
    return is_report ? (pf_file_stamp){0} : stamp;
}

/* Says whether the path is new. */
static bool add_path(pf_watch *watch, const char *path) {
    uint32_t number = 0;
    if (!pf_is_new(&watch->paths, path, strlen(path) + 1, &number)) return false;
    watch->stamps = pf_grow(watch->stamps, watch->paths.count, sizeof *watch->stamps);
    const pf_file_stamp stamp = stamp_of(watch, path);
    /* If it was saved during the run, the run may have seen the old file. */
    watch->stamps[number] = stamp.changed < watch->run_began ? stamp : (pf_file_stamp){0};
    return true;
}

/* Says whether anything differs from the last look. */
static bool look(pf_watch *watch) {
    bool changed = false;
    pf_inputs inputs;
    pf_inputs_gather(&inputs, watch->request);
    for (size_t i = 0; i < inputs.count; i++) changed |= add_path(watch, inputs.files[i].path);
    pf_inputs_free(&inputs);
    for (uint32_t number = 0; number < watch->paths.count; number++) {
        const pf_file_stamp stamp = stamp_of(watch, pf_index_key(&watch->paths, number, NULL));
        changed |= memcmp(&stamp, &watch->stamps[number], sizeof stamp) != 0;
        watch->stamps[number] = stamp;
    }
    return changed;
}

pf_watch pf_watch_create(const pf_request *request) {
    pf_watch watch = {.request = request, .paths.allocator = pf_tool_memory};
    if (request->config) add_path(&watch, request->config);
    if (request->baseline) add_path(&watch, request->baseline);
    look(&watch);
    watch.run_began = pf_os_now();
    return watch;
}

void pf_watch_add_run(pf_watch *watch, const pf_run *run) {
    if (watch->request->report) watch->report = pf_os_stamp(watch->request->report);
    const char *path = NULL;
    for (size_t i = 0; (path = pf_batch_file_read(run->batch, i)); i++) add_path(watch, path);
}

void pf_watch_wait(pf_watch *watch) {
    fflush(stdout);
    fputs("Watching for changes; Ctrl+C stops.\n", stderr);
    while (!look(watch)) pf_os_sleep(POLL_MILLISECONDS);
    /* An editor may save in several writes, and save several files. */
    do {
        pf_os_sleep(SETTLE_MILLISECONDS);
    } while (look(watch));
    watch->run_began = pf_os_now();
    if (watch->request->output == PF_TEXT)
        fputs(watch->request->colour ? "\033[H\033[2J" : "\n", stdout);
}
