/* Every rule, applied to one level. */
#ifndef PF_CHECK_RULES_JUDGE_H
#define PF_CHECK_RULES_JUDGE_H

#include "check/world/site.h"

/* `site` is the level's place in a world that has been spread, or NULL if it stands alone. */
pf_status pf_judge(pf_level *level, const pf_site *site, const char *only_agent,
                   pf_report **report);

#endif
