/* A level file that is loaded but not checked. */
#include "cli/level_file.h"

#include "cli/output.h"
#include "cli/report.h"
#include "formats/formats.h"
#include "formats/other_files.h"
#include "level/level.h"

json_t *pf_json_of_unreadable(const pf_error *error) {
    const pf_finding finding = {.rule = pf_check_rule_name(PF_RULE_UNREADABLE),
                                .severity = PF_SEVERITY_ERROR,
                                .message = error->cause,
                                .line = error->line,
                                .column = error->column};
    return pf_json_of_report(
        &(pf_report){.file = error->file, .name = "", .findings = &finding, .finding_count = 1});
}

bool pf_report_unreadable(const pf_cli_options *options, const pf_error *error) {
    if (options->output == PF_JSON) pf_json_print_only_level(pf_json_of_unreadable(error));
    return pf_print_failure(error);
}

void pf_level_file_find(pf_level_file *file, const pf_cli_options *options) {
    *file = (pf_level_file){0};
    pf_inputs_find(&file->inputs, options);
    pf_require_memory(pf_loader_create(NULL, NULL, &file->loader));
}

static pf_status read_file(pf_level_file *file, const pf_cli_options *options,
                           const pf_batch_file *input, pf_error *error) {
    PF_TRY(options->config
               ? pf_load_config(file->loader, options->config, &file->config, error)
               : pf_loader_find_config(file->loader, input->path, &file->config, error));
    PF_TRY(pf_config_profile(file->config, options->agent, &file->profile, error));
    if (input->found_in_folder)
        PF_TRY(pf_reason_to_skip(file->loader, file->config, input->path, &file->skipped));
    if (file->skipped) return PF_OK;
    const pf_source source = {input->path, input->bytes, input->size};
    const pf_load_options load = {file->config, options->input_format, options->level};
    const pf_status status = pf_read_maps(file->loader, source, load, &file->maps, error);
    if (!input->found_in_folder) return status;
    file->skipped = file->maps.not_a_level;
    return file->skipped || (status == PF_NOT_FOUND && options->level) ? PF_OK : status;
}

static void unload(pf_level_file *file) {
    pf_maps_free(pf_loader_allocator(file->loader), &file->maps);
    pf_config_release(file->config);
    file->config = NULL;
    file->skipped = NULL;
}

pf_status pf_level_file_read(pf_level_file *file, const pf_cli_options *options, size_t index,
                             pf_error *error) {
    const pf_batch_file *input = &file->inputs.files[index];
    unload(file);
    return pf_explain_memory(read_file(file, options, input, error), input->path, error);
}

bool pf_level_file_open(pf_level_file *file, const pf_cli_options *options) {
    pf_level_file_find(file, options);
    if (file->inputs.failure_count > 0) return pf_report_unreadable(options, file->inputs.failures);
    pf_error error;
    return pf_level_file_read(file, options, 0, &error) == PF_OK ||
           pf_report_unreadable(options, &error);
}

void pf_level_file_close(pf_level_file *file) {
    unload(file);
    pf_loader_destroy(file->loader);
    pf_inputs_free(&file->inputs);
}

pf_status pf_level_file_build(const pf_level_file *file, size_t index, pf_level **level,
                              pf_grid **grid, pf_error *error) {
    pf_map *map = file->maps.items[index];
    *level = NULL;
    pf_status status = pf_level_from_map(map, file->config, file->maps.items,
                                         file->maps.project_count, level, error);
    if (status == PF_OK) status = pf_level_agent(*level, file->profile->name, NULL, 0, grid, error);
    return pf_explain_memory(status, map->file, error);
}

pf_report pf_level_file_heading(const pf_level_file *file, size_t index) {
    const pf_map *map = file->maps.items[index];
    return (pf_report){.file = map->file,
                       .name = map->name,
                       .config = pf_config_name(file->config),
                       .width = map->width,
                       .height = map->height,
                       .origin = {file->config->origin, file->config->origin}};
}

void pf_print_config(const pf_cli_options *options, const pf_level_file *file) {
    const char *name = pf_config_name(file->config);
    pf_print(options, PF_FAINT, "config: %s\n", name ? name : PF_NO_CONFIG);
}
