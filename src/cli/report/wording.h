/* The phrases that the reports share. They last as long as the arena, and are not yet escaped. */
#ifndef PF_CLI_REPORT_WORDING_H
#define PF_CLI_REPORT_WORDING_H

#include "cli/run.h"
#include "config/config.h"

/* Stands where a config would be named. */
#define PF_NO_CONFIG "no config.ini found, so the defaults"

/* The level's name if its file does not say it already, as in an LDtk project; else NULL. */
const char *pf_level_within_file(const pf_report *report);

/* "a.txt", or "world.ldtk (Cave)". */
const char *pf_word_level(pf_arena *arena, const pf_report *report);

/* "file:line:column", less the unknown parts. */
const char *pf_word_place(pf_arena *arena, const pf_report *report, const pf_finding *finding);

/* The level, layer and object, where there are such; else "". */
const char *pf_word_context(pf_arena *arena, const pf_report *report, const pf_finding *finding);

/* The message, followed by that in brackets. */
const char *pf_word_message(pf_arena *arena, const pf_report *report, const pf_finding *finding);

/* Which configs were used and what was guessed: a line each, said once for all the levels. */
pf_names pf_word_notes(pf_arena *arena, const pf_run *run);

const char *pf_word_summary(pf_arena *arena, const pf_run *run);

#endif
