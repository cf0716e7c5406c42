/* Checking the one file that a command names, and then going through its levels in full. */
#ifndef PF_CLI_EACH_LEVEL_H
#define PF_CLI_EACH_LEVEL_H

#include "cli/json.h"
#include "cli/picture/scene.h"
#include "cli/run.h"

typedef struct {
    const pf_run *run;
    size_t index;
    const pf_report *report;
    const pf_survey *survey;
    const pf_scene *scene;
    json_t *json; /* the report, to be added to; NULL if text is wanted */
} pf_checked_level;

/* Calls `visit` for up to `most` levels, and reports the files that cannot be read. */
pf_verdict pf_each_level(const pf_request *request, size_t most,
                         pf_verdict (*visit)(const pf_checked_level *));

#endif
