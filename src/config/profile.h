/* Turning sections into what an agent goes by. */
#ifndef PF_CONFIG_PROFILE_H
#define PF_CONFIG_PROFILE_H

#include "config/config.h"
#include "config/section_rules.h"

/* The default agent's, from the sections [tiles] and [movement]. */
pf_status pf_read_default_profile(pf_rule_reader *reader, const pf_section *tiles,
                                  const pf_section *movement, pf_profile *profile);

pf_status pf_read_agent_profile(pf_rule_reader *reader, const pf_section *section,
                                const pf_profile *base, pf_profile *profile);

#endif
