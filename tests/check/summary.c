/* Summaries of reports, and levels made from one line of text. */
#include "check/summary.h"

#include <string.h>

#include "helpers/test.h"

static void add_cell(pf_text *text, const char *before, const pf_report *report, pf_cell cell) {
    pf_text_format(text, "%s%d,%d", before, cell.x + report->origin.x, cell.y + report->origin.y);
}

static void add_finding(pf_text *text, const pf_report *report, const pf_finding *finding) {
    pf_text_add_string(text, finding->rule);
    if (finding->has_cell) add_cell(text, "@", report, finding->cell);
    if (finding->agent) pf_text_format(text, "/%s", finding->agent);
    for (size_t i = 0; i < finding->fix.count; i++)
        add_cell(text, i ? " " : "[", report, finding->fix.items[i]);
    if (finding->fix.count > 0) pf_text_add_string(text, "]");
    for (size_t i = 0; i < finding->cuts_off_count; i++)
        pf_text_format(text, ">%s", finding->cuts_off[i].name);
}

void summarise(pf_text *text, const pf_report *report) {
    for (size_t i = 0; i < report->exit_count + report->finding_count; i++) {
        if (i > 0) pf_text_add_string(text, " ");
        if (i >= report->exit_count)
            add_finding(text, report, &report->findings[i - report->exit_count]);
        else if (report->exits[i].cost >= 0)
            pf_text_format(text, "%g", report->exits[i].cost);
        else
            pf_text_add_string(text, report->exits[i].reachable ? "?" : "-");
    }
}

void summarise_batch(pf_text *text, const pf_batch *batch) {
    for (size_t i = 0; i < pf_batch_count(batch); i++) {
        const pf_report *report = pf_batch_report(batch, i);
        pf_text_format(text, "%s%s: ", i ? "; " : "", *report->name ? report->name : report->file);
        summarise(text, report);
    }
}

pf_status level_of(const pf_allocator *allocator, const char *rows, const char *config,
                   pf_level **level) {
    pf_text text = {0};
    for (; *rows; rows++) pf_text_add(&text, *rows == '/' ? "\n" : rows, 1);
    pf_load_options options = {.format = PF_FORMAT_CHARACTERS};
    pf_loader *loader = NULL;
    assert_ok(pf_config_parse(NULL, "config.ini", config, strlen(config), &options.config, NULL));
    pf_status status = pf_loader_create(allocator, NULL, &loader);
    if (status == PF_OK)
        status = pf_parse(loader, "level.txt", text.bytes, text.size, &options, level, NULL);
    pf_loader_destroy(loader);
    pf_config_release(options.config);
    pf_text_free(&text);
    return status;
}

pf_report *report_of(const char *rows, const char *config) {
    pf_level *level = NULL;
    pf_report *report = NULL;
    assert_ok(level_of(NULL, rows, config, &level));
    assert_ok(pf_validate(level, &report));
    pf_level_destroy(level);
    return report;
}
