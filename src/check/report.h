/* Building a pf_report. As with pf_text, a failed allocation is remembered until the end. */
#ifndef PF_CHECK_REPORT_H
#define PF_CHECK_REPORT_H

#include "level/level.h"

typedef struct {
    pf_arena arena; /* becomes the report's */
    pf_report report;
    const pf_config *config; /* NULL for the default severities */
    const pf_map *map;       /* NULL unless the report is about a level */
    const char *agent;       /* whom the next findings are about; in the arena */
    pf_finding *findings, *consequences;
    pf_text message, target; /* of the next finding */
    pf_status status;
} pf_report_builder;

/* A finding, apart from its text. Any part may be missing. */
typedef struct {
    bool has_cell;
    pf_cell cell;
    const pf_object *object;
    int line, column; /* where there is no cell */
    pf_cells fix, blocks;
    const char *question;
    uint32_t layout;
    bool is_at_most_warning;
    const pf_world_place *cuts_off;
    size_t cuts_off_count;
    pf_world_place related;
    bool is_consequence; /* of a finding that another level's report has */
} pf_finding_details;

static inline pf_finding_details pf_at_cell(pf_cell cell, const pf_object *object) {
    return (pf_finding_details){.has_cell = true, .cell = cell, .object = object};
}

static inline pf_finding_details pf_at_marker(const pf_marker *marker) {
    return pf_at_cell(marker->cell, marker->object);
}

void pf_report_begin(pf_report_builder *out, const pf_allocator *allocator, const char *file,
                     const char *name, const pf_config *config);
void pf_report_begin_level(pf_report_builder *out, const pf_level *level);

/* Always frees the builder. Makes a report if `status` and all that was written are PF_OK. */
pf_status pf_report_finish(pf_report_builder *out, pf_status status, pf_report **report);

/* A copy in the report's memory; NULL for NULL, or if memory runs out. */
const char *pf_report_string(pf_report_builder *out, const char *text);

pf_world_place pf_report_place(pf_report_builder *out, pf_world_place place);

bool pf_rule_is_on(const pf_report_builder *out, pf_check_rule rule);

/* These append to the next finding's message. */
void pf_say(pf_report_builder *out, const char *pattern, ...) PF_PRINTF(2, 3);
void pf_say_cell(pf_report_builder *out, pf_cell cell);

/* `at 3,4 in "cave"`, or without the cell if it has none. */
void pf_say_place(pf_report_builder *out, pf_world_place place);

/* `the exit "gate" at 3,4`, or without the name if it is "". */
void pf_say_named(pf_report_builder *out, const char *kind, const char *name, pf_cell cell);

static inline void pf_say_exit(pf_report_builder *out, const pf_marker *exit) {
    pf_say_named(out, "exit", exit->name, exit->cell);
}

/* `the red key at 3,4`, or `the button at 3,4`. */
void pf_say_coloured(pf_report_builder *out, const char *kind, const pf_marker *marker);

/* Makes a finding of the message, unless its rule is off. */
void pf_add_finding(pf_report_builder *out, pf_check_rule rule, pf_finding_details details);

/* An `unreadable` finding. */
void pf_add_error_finding(pf_report_builder *out, const pf_error *error);

/* ---- A finding as named values, for JSON and for Lua ---- */

typedef struct {
    const char *name;
    enum { PF_TEXT_VALUE, PF_NUMBER_VALUE, PF_CELLS_VALUE, PF_LEVELS_VALUE } kind;
    const char *text;
    int64_t number;
    pf_cells cells;               /* counted from 0 */
    const pf_world_place *levels; /* `number` of them */
    bool by_name;                 /* and not by file */
} pf_finding_value;

static inline const char *pf_level_of_value(const pf_finding_value *value, int64_t index) {
    return value->by_name ? value->levels[index].name : value->levels[index].file;
}

enum { PF_MOST_FINDING_VALUES = 21 };

/* Lists those that apply, and returns how many. `origin` is added to its x and y. */
size_t pf_finding_values(const pf_finding *finding, pf_cell origin,
                         pf_finding_value values[PF_MOST_FINDING_VALUES]);

#endif
