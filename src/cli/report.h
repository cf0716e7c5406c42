/* The forms in which a run of the validator is reported. */
#ifndef PF_CLI_REPORT_H
#define PF_CLI_REPORT_H

#include "cli/json.h"
#include "cli/run.h"
#include "config/config.h"

void pf_print_text_report(const pf_check_run *run);
void pf_print_json_report(const pf_check_run *run);
void pf_print_github_report(const pf_check_run *run); /* report_ci.c */
void pf_print_junit_report(const pf_check_run *run);  /* report_ci.c */

/* In report_html.c. Prints an error and returns false if the page cannot be written. */
bool pf_save_html_report(const pf_check_run *run);

/* ---- Parts of those, for the other commands ---- */

void pf_print_findings(const pf_check_run *run, const pf_report *report, bool with_excerpts);
void pf_print_notes(const pf_check_run *run);
json_t *pf_json_of_report(const pf_report *report);

/* Only the report's file, name and size; in JSON, its config too. */
void pf_print_heading(const pf_cli_options *options, const pf_report *report);
json_t *pf_json_of_heading(const pf_report *report);

/* ---- Wording that the forms share. It lasts as long as the arena, and is not yet escaped. ---- */

/* Printed in place of a config's name. */
#define PF_NO_CONFIG "no config.ini found; using the defaults"

/* The level's name if its file's name does not give it, as in an LDtk project; else NULL. */
const char *pf_level_within_file(const pf_report *report);

/* "a.txt", or "world.ldtk (Cave)". */
const char *pf_describe_level(pf_arena *arena, const pf_report *report);

/* "file:line:column", without the unknown parts. */
const char *pf_describe_place(pf_arena *arena, const pf_report *report, const pf_finding *finding);

/* The level, layer and object, where there are any; else "". */
const char *pf_describe_context(pf_arena *arena, const pf_report *report,
                                const pf_finding *finding);

/* The message, followed by its context in brackets. */
const char *pf_describe_finding(pf_arena *arena, const pf_report *report,
                                const pf_finding *finding);

/* Which configs were used and what was guessed: a line each, said once for all the levels. */
pf_names pf_describe_notes(pf_arena *arena, const pf_check_run *run);

const char *pf_describe_totals(pf_arena *arena, const pf_check_run *run);

#endif
