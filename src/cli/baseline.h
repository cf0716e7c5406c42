/* Baselines: lists of known findings, which a game can accept while it fails on new ones. */
#ifndef PF_CLI_BASELINE_H
#define PF_CLI_BASELINE_H

#include "cli/run.h"

/* Removes the findings that the baseline lists from the run's reports. With --update-baseline, it
 * rewrites the baseline first. If it cannot read or write that, it says so and returns false. */
bool pf_apply_baseline(pf_check_run *run);

#endif
