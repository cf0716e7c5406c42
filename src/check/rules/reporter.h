/* Writing a pf_report. As with pf_text, a failed allocation is remembered until the end. */
#ifndef PF_CHECK_RULES_REPORTER_H
#define PF_CHECK_RULES_REPORTER_H

#include "level/level.h"

typedef struct {
    pf_arena arena; /* becomes the report's */
    pf_report report;
    const pf_config *config; /* NULL for the default severities */
    const pf_map *map;       /* NULL unless the report is about a level */
    const char *agent;       /* whom the next findings are about; in the arena */
    pf_finding *findings;
    pf_text message; /* of the finding in hand */
    pf_status status;
} pf_reporter;

/* What a finding is about, besides its message. Any part may be missing. */
typedef struct {
    bool has_cell;
    pf_cell cell;
    const pf_object *object;
    int line, column; /* where there is no cell */
    pf_cells fix;
    const char *question;
} pf_focus;

static inline pf_focus pf_focus_on(pf_cell cell, const pf_object *object) {
    return (pf_focus){.has_cell = true, .cell = cell, .object = object};
}

void pf_report_begin(pf_reporter *out, const pf_allocator *allocator, const char *file,
                     const char *name, const pf_config *config);
void pf_report_begin_level(pf_reporter *out, const pf_level *level);

/* Always ends the reporter. Gives a report if `status` and all that was written are PF_OK. */
pf_status pf_report_finish(pf_reporter *out, pf_status status, pf_report **report);

/* A copy in the report's memory; NULL for NULL, or if memory runs out. */
const char *pf_report_keep(pf_reporter *out, const char *text);

pf_severity pf_rule_severity(const pf_reporter *out, pf_check_rule rule);

/* These add to the message in hand. */
void pf_say(pf_reporter *out, const char *pattern, ...) PF_PRINTF(2, 3);
void pf_say_cell(pf_reporter *out, pf_cell cell);

/* `the exit "gate" at 3,4`, or without the name if it is "". */
void pf_say_thing(pf_reporter *out, const char *kind, const char *name, pf_cell cell);

/* `the red key at 3,4`. */
void pf_say_coloured(pf_reporter *out, const char *kind, const pf_marker *marker);

/* Makes a finding of the message in hand, unless its severity is off. */
void pf_report_finding(pf_reporter *out, pf_check_rule rule, pf_focus focus);
void pf_report_finding_as(pf_reporter *out, pf_check_rule rule, pf_severity severity,
                          pf_focus focus);

/* An `unreadable` finding. */
void pf_report_error(pf_reporter *out, const pf_error *error);

#endif
