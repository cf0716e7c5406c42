/* The parts of a config that config.c leaves to other files. */
#ifndef PF_CONFIG_SECTIONS_H
#define PF_CONFIG_SECTIONS_H

#include "config/config.h"
#include "config/document.h"

/* ---- check_settings.c ---- */

/* Fills in config->check. The config's profiles and origin must have been read. */
pf_status pf_read_check_settings(const pf_section *section, pf_config *config, pf_error *error);

/* ---- side_view.c ---- */

/* Reads `view` and what goes with it from [movement] or an agent's section. The profile has its
 * rules and the rest of its movement already. */
pf_status pf_read_side_view(const pf_section *section, pf_profile *profile, pf_error *error);

/* Fails if the section names ladders, ropes or platforms, and `view` is unsaid. */
pf_status pf_require_view(const pf_section *section, const pf_profile *profile, pf_error *error);

#endif
