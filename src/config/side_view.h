/* The keys of a config that are about levels seen from the side. */
#ifndef PF_CONFIG_SIDE_VIEW_H
#define PF_CONFIG_SIDE_VIEW_H

#include "config/config.h"
#include "config/document.h"

/* Reads `view` and what goes with it from [movement] or an agent's section. The profile has its
 * rules and the rest of its movement already. */
pf_status pf_read_side_view(const pf_section *section, pf_profile *profile, pf_error *error);

/* Fails if the section names ladders, ropes or platforms, and `view` is unsaid. */
pf_status pf_require_view(const pf_section *section, const pf_profile *profile, pf_error *error);

#endif
