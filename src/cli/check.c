/* The `check` command, and its --watch loop, which polls the files' time stamps. */
#include <string.h>

#include "base/os_tool.h"
#include "cli/report.h"
#include "cli/run.h"
#include "formats/common/loader.h"

enum { POLL_MILLISECONDS = 200, SETTLE_MILLISECONDS = 50 };

static pf_cli_result check_once(pf_check_run *run, const pf_cli_options *options) {
    static void (*const PRINTERS[])(const pf_check_run *) = {
        [PF_TEXT] = pf_print_text_report,
        [PF_JSON] = pf_print_json_report,
        [PF_GITHUB] = pf_print_github_report,
        [PF_JUNIT] = pf_print_junit_report,
    };
    if (!pf_run_validator(run, options)) return PF_RESULT_ERROR;
    if (options->baseline && !pf_apply_baseline(run)) return PF_RESULT_ERROR;
    PRINTERS[options->output](run);
    if (options->report && !pf_save_html_report(run)) return PF_RESULT_ERROR;
    return pf_run_total(run).result;
}

/* ---- --watch ---- */

typedef struct {
    const pf_cli_options *options;
    pf_index paths;        /* each with its final NUL */
    pf_file_stamp *stamps; /* of each path, when it was last polled */
    pf_file_stamp report;  /* of the page that the latest run wrote */
    int64_t run_began;
} file_watcher;

/* Writing the report must not count as a change. So the report is treated as missing, and a folder
 * has a fixed stamp, since its times change with its files. A folder gets on the list when it is
 * missing, and a run tries to read it as a file. */
static pf_file_stamp stamp_of(const file_watcher *watcher, const char *path) {
    const pf_file_stamp stamp = pf_os_stamp(path), *report = &watcher->report;
    if (stamp.device == report->device && stamp.inode == report->inode) return (pf_file_stamp){0};
    return pf_os_is_folder(path) ? (pf_file_stamp){.inode = 1} : stamp;
}

/* Returns whether the path is new. */
static bool watch_path(file_watcher *watcher, const char *path) {
    uint32_t number = 0;
    if (!pf_add_if_new(&watcher->paths, path, strlen(path) + 1, &number)) return false;
    watcher->stamps = pf_grow(watcher->stamps, watcher->paths.count, sizeof *watcher->stamps);
    const pf_file_stamp stamp = stamp_of(watcher, path);
    /* If it was saved during the run, the run may have seen the old file. */
    watcher->stamps[number] = stamp.changed < watcher->run_began ? stamp : (pf_file_stamp){0};
    return true;
}

/* A project's or world's name is not known until it exists, so each poll looks for one above each
 * file. Returns whether it finds a new one. */
static bool watch_projects(file_watcher *watcher) {
    static const char *const EXTENSIONS[] = {PF_TILED_PROJECT, PF_TILED_WORLD};
    bool is_new = false;
    pf_loader *loader = NULL;
    pf_require_memory(pf_loader_create(&pf_tool_memory, NULL, &loader));
    for (uint32_t number = 0; number < watcher->paths.count; number++) {
        const char *path = pf_index_key(&watcher->paths, number, NULL);
        for (size_t kind = 0; kind < PF_COUNT(EXTENSIONS); kind++) {
            pf_names found;
            pf_require_memory(pf_loader_find_above(loader, path, EXTENSIONS[kind], &found));
            for (size_t i = 0; i < found.count; i++) is_new |= watch_path(watcher, found.items[i]);
        }
    }
    pf_loader_destroy(loader);
    return is_new;
}

/* Returns whether any file has been changed, added or removed since the last poll. */
static bool poll_files(file_watcher *watcher) {
    bool changed = false;
    pf_inputs inputs;
    pf_inputs_find(&inputs, watcher->options);
    for (size_t i = 0; i < inputs.count; i++) changed |= watch_path(watcher, inputs.files[i].path);
    pf_inputs_free(&inputs);
    changed |= watch_projects(watcher);
    for (uint32_t number = 0; number < watcher->paths.count; number++) {
        const pf_file_stamp stamp = stamp_of(watcher, pf_index_key(&watcher->paths, number, NULL));
        changed |= memcmp(&stamp, &watcher->stamps[number], sizeof stamp) != 0;
        watcher->stamps[number] = stamp;
    }
    return changed;
}

static void wait_for_change(file_watcher *watcher) {
    fflush(stdout);
    fputs("Watching for changes; Ctrl+C stops.\n", stderr);
    while (!poll_files(watcher)) pf_os_sleep(POLL_MILLISECONDS);
    /* An editor may save in several writes, and save several files. */
    do {
        pf_os_sleep(SETTLE_MILLISECONDS);
    } while (poll_files(watcher));
}

_Noreturn static void check_forever(const pf_cli_options *options) {
    file_watcher watcher = {.options = options, .paths.allocator = pf_tool_memory};
    if (options->config) watch_path(&watcher, options->config);
    if (options->baseline) watch_path(&watcher, options->baseline);
    poll_files(&watcher);
    for (;;) {
        watcher.run_began = pf_os_now();
        pf_check_run run;
        check_once(&run, options);
        if (options->report) watcher.report = pf_os_stamp(options->report);
        const char *path = NULL;
        for (size_t i = 0; (path = pf_batch_file_read(run.batch, i)); i++)
            watch_path(&watcher, path);
        pf_run_free(&run);
        wait_for_change(&watcher);
        if (options->output == PF_TEXT) fputs(options->colour ? "\033[H\033[2J" : "\n", stdout);
    }
}

pf_cli_result pf_command_check(const pf_cli_options *options) {
    if (options->watch) check_forever(options);
    pf_check_run run;
    const pf_cli_result result = check_once(&run, options);
    pf_run_free(&run);
    return result;
}
