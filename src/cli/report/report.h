/* The forms in which a run is reported, each in the file of its name. */
#ifndef PF_CLI_REPORT_REPORT_H
#define PF_CLI_REPORT_REPORT_H

#include "cli/file_lines.h"
#include "cli/json.h"

void pf_print_text_report(const pf_run *run);
void pf_print_json_report(const pf_run *run);
void pf_print_github_report(const pf_run *run);
void pf_print_junit_report(const pf_run *run);

/* Complains and returns false if the page cannot be written. */
bool pf_save_html_report(const pf_run *run);

/* Parts of those, for the other commands. */
void pf_print_findings(const pf_run *run, const pf_report *report, bool with_excerpts);
void pf_print_notes(const pf_run *run);
json_t *pf_json_of_report(const pf_report *report);

/* The report's file, name and size alone; in JSON, its config too. */
void pf_print_heading(const pf_request *request, const pf_report *report);
json_t *pf_json_of_level(const pf_report *report);

/* `level` has been through pf_json_add_inventory. */
void pf_print_inventory(const pf_request *request, const json_t *level, bool from_editor);

/* The lines round a finding, with a caret under its column. */
void pf_print_excerpt(const pf_request *request, const pf_file_lines *lines,
                      const pf_finding *finding);

#endif
