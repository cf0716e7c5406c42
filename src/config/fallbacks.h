/* The rules that hold, key by key, where a config says nothing. */
#ifndef PF_CONFIG_FALLBACKS_H
#define PF_CONFIG_FALLBACKS_H

#include "config/rule.h"

/* For text levels. */
extern const pf_rules pf_default_rules;

/* For Tiled and LDtk levels. */
extern const pf_rules pf_habit_rules;

#endif
