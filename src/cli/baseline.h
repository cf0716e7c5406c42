/* Known findings, which a game may live with while it fails on new ones. */
#ifndef PF_CLI_BASELINE_H
#define PF_CLI_BASELINE_H

#include "cli/run.h"

/* Takes the findings that the baseline lists out of the run's reports, having first rewritten it
 * if that was asked for. Complains and returns false if it cannot be read or written. */
bool pf_apply_baseline(pf_run *run);

#endif
