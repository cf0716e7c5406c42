/* Finding the level files that the command line names, and running the validator over them. */
#ifndef PF_CLI_RUN_H
#define PF_CLI_RUN_H

#include "check/batch.h"
#include "cli/cli.h"
#include "cli/memory.h"
#include "cli/progress.h"

/* ---- Input files ---- */

typedef struct {
    pf_arena arena;
    pf_batch_file *files; /* a folder's are in order of name */
    size_t count;
    const char **worlds; /* the .world files in the folders */
    size_t world_count;
    pf_text standard_input;
    pf_error *failures; /* to read a folder, or standard input */
    size_t failure_count;
} pf_inputs;

void pf_inputs_find(pf_inputs *inputs, const pf_cli_options *options);
void pf_inputs_free(pf_inputs *inputs);

/* ---- One run of the validator ---- */

typedef struct {
    const pf_cli_options *options;
    pf_arena arena;
    pf_inputs inputs;
    pf_batch_options batch_options;
    pf_progress progress;
    pf_batch *batch;
    const pf_report **reports; /* the batch's, without the findings that a baseline excuses */
    size_t count;
    size_t known; /* findings that the baseline excuses */
    size_t fixed; /* entries of the baseline that are no longer found */
} pf_check_run;

typedef struct {
    size_t levels, failed; /* an unreadable file counts as one level */
    size_t skipped;        /* files in folders that have a level's extension but are not levels */
    size_t from_above, from_the_side; /* the levels that were walked */
    size_t bad_configs;
    size_t errors, warnings;
    pf_cli_result result;
} pf_run_totals;

/* Prints an error and returns false if there is nothing to check. Either way, free the run. */
bool pf_run_validator(pf_check_run *run, const pf_cli_options *options);
void pf_run_free(pf_check_run *run);

/* `index` is that of a report. */
pf_subject pf_run_subject(const pf_check_run *run, size_t index);
pf_cli_result pf_run_result(const pf_check_run *run, size_t index);

/* Whether the report is about a level or config that could be read. */
bool pf_run_was_read(const pf_check_run *run, size_t index);

pf_run_totals pf_run_total(const pf_check_run *run);

/* ---- The source lines that findings point at ---- */

typedef struct {
    pf_arena arena;
    const char **items; /* without their line ends */
    size_t count;
} pf_source_lines;

/* Whether the finding points into a text level, a config or a file that could not be loaded. */
bool pf_points_at_text(const pf_finding *finding);

/* Reads up to `extra` lines past the last that a finding points at. There are none if no finding
 * does, or if the file is gone, too large or not UTF-8. */
pf_source_lines pf_source_lines_read(const pf_check_run *run, const pf_report *report, int extra);
void pf_source_lines_free(pf_source_lines *lines);

/* `number` counts from 1. NULL if there is no such line. */
const char *pf_source_line(const pf_source_lines *lines, int number);

/* The rest of a line after its first `count` characters. */
const char *pf_skip_characters(const char *line, int count);

/* ---- baseline.c ---- */

/* Removes the findings that the baseline lists from the run's reports. With --update-baseline, it
 * rewrites the baseline first. If it cannot read or write that, it says so and returns false. */
bool pf_apply_baseline(pf_check_run *run);

#endif
