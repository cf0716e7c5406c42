/* A level file that is loaded but not checked. */
#include "cli/level_file.h"

#include "cli/output.h"
#include "cli/report.h"
#include "formats/formats.h"
#include "level/level.h"

bool pf_report_unreadable(const pf_cli_options *options, const pf_error *error) {
    if (options->output == PF_JSON) {
        const pf_finding finding = {.rule = pf_check_rule_name(PF_RULE_UNREADABLE),
                                    .severity = PF_SEVERITY_ERROR,
                                    .message = error->cause,
                                    .line = error->line,
                                    .column = error->column};
        const pf_report report = {
            .file = error->file, .name = "", .findings = &finding, .finding_count = 1};
        pf_json_print_only_level(pf_json_of_report(&report));
    }
    return pf_print_failure(error);
}

static pf_status read_file(pf_level_file *file, const pf_cli_options *options, pf_error *error) {
    const pf_batch_file *input = file->inputs.files;
    PF_TRY(pf_loader_create(NULL, NULL, &file->loader));
    PF_TRY(options->config
               ? pf_load_config(file->loader, options->config, &file->config, error)
               : pf_loader_find_config(file->loader, input->path, &file->config, error));
    PF_TRY(pf_config_profile(file->config, options->agent, &file->profile, error));
    const pf_source source = {input->path, input->bytes, input->size};
    const pf_load_options load = {file->config, options->input_format, options->level};
    return pf_read_maps(file->loader, source, load, &file->maps, error);
}

bool pf_level_file_open(pf_level_file *file, const pf_cli_options *options) {
    *file = (pf_level_file){0};
    pf_inputs_find(&file->inputs, options);
    if (file->inputs.failure_count > 0) return pf_report_unreadable(options, file->inputs.failures);
    pf_error error;
    const pf_status status = read_file(file, options, &error);
    return pf_explain_memory(status, file->inputs.files->path, &error) == PF_OK ||
           pf_report_unreadable(options, &error);
}

void pf_level_file_close(pf_level_file *file) {
    if (file->loader) pf_maps_free(pf_loader_allocator(file->loader), &file->maps);
    pf_config_release(file->config);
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
                       .height = map->height};
}

void pf_print_config(const pf_cli_options *options, const pf_level_file *file) {
    const char *name = pf_config_name(file->config);
    pf_print(options, PF_FAINT, "config: %s\n", name ? name : PF_NO_CONFIG);
}
