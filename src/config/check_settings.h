/* Reading [check]. */
#ifndef PF_CONFIG_CHECK_SETTINGS_H
#define PF_CONFIG_CHECK_SETTINGS_H

#include "config/config.h"
#include "config/document.h"

/* Fills in config->check. The config's profiles and origin must have been read. */
pf_status pf_read_check_settings(const pf_section *section, pf_config *config, pf_error *error);

#endif
