/* The names of our sections, and of the keys that each takes. */
#ifndef PF_CONFIG_VOCABULARY_H
#define PF_CONFIG_VOCABULARY_H

#include "base/error.h"
#include "config/rule.h"

typedef enum {
    PF_SECTION_TILES,
    PF_SECTION_MOVEMENT,
    PF_SECTION_CHECK,
    PF_SECTION_CACHE,
    PF_SECTION_AGENT,
    PF_SECTION_FOREIGN,
} pf_section_kind;

/* The values below these are the roles, and those from PF_KEY_SEVERITY up the validator's rules. */
typedef enum {
    PF_KEY_IDS = PF_ROLE_COUNT,
    PF_KEY_MOVES,
    PF_KEY_CORNERS,
    PF_KEY_DIAGONAL_COST,
    PF_KEY_STAGGER,
    PF_KEY_SIZE,
    PF_KEY_ORIGIN,
    PF_KEY_KEYS,
    PF_KEY_AGENTS,
    PF_KEY_START,
    PF_KEY_WARPS,
    PF_KEY_MEMORY,
    PF_KEY_SEVERITY,
} pf_key_kind;

#define PF_AGENT_PREFIX "agent."

pf_section_kind pf_section_kind_of(const char *section);

/* Our heading that a foreign section looks like a typo of, going by its name and one of its keys;
 * or NULL. */
const char *pf_section_meant(const char *section, const char *key);

/* Which key this is, going by the part before any dot: a pf_role or a pf_key_kind. */
pf_status pf_key_kind_of(pf_section_kind section, const char *key, pf_place place, int *kind,
                         pf_error *error);

#endif
