/* Loading level files one at a time, without running the validator. */
#ifndef PF_CLI_LEVEL_FILE_H
#define PF_CLI_LEVEL_FILE_H

#include "cli/json.h"
#include "cli/run.h"
#include "config/config.h"
#include "formats/common/loader.h"

typedef struct {
    pf_inputs inputs;
    pf_loader *loader;
    pf_config *config;
    const pf_profile *profile; /* of the agent asked for */
    pf_maps maps;
    const char *skipped; /* as for pf_batch_skipped; there are then no maps */
} pf_level_file;

/* Finds the inputs, and reads none yet. Close the file afterwards. */
void pf_level_file_find(pf_level_file *file, const pf_cli_options *options);

/* Reads one of the inputs, in place of the last. */
pf_status pf_level_file_read(pf_level_file *file, const pf_cli_options *options, size_t index,
                             pf_error *error);

/* Both, for one file. Reports any error, and returns false. Either way, close the file. */
bool pf_level_file_open(pf_level_file *file, const pf_cli_options *options);
void pf_level_file_close(pf_level_file *file);

/* Applies the config to one of the maps, and gives the agent's grid. Destroy the level even if this
 * fails. */
pf_status pf_level_file_build(const pf_level_file *file, size_t index, pf_level **level,
                              pf_grid **grid, pf_error *error);

/* A report that says only which level this is. */
pf_report pf_level_file_heading(const pf_level_file *file, size_t index);

void pf_print_config(const pf_cli_options *options, const pf_level_file *file);

/* A report with this one `unreadable` finding. */
json_t *pf_json_of_unreadable(const pf_error *error);

/* Prints the error and, for JSON, that report. Returns false. */
bool pf_report_unreadable(const pf_cli_options *options, const pf_error *error);

#endif
