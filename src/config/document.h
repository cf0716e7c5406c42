/* A config's lines, grouped by section and key. Their names are checked, but not their values. */
#ifndef PF_CONFIG_DOCUMENT_H
#define PF_CONFIG_DOCUMENT_H

#include "base/index.h"
#include "config/rule.h"
#include "config/value.h"

typedef enum {
    PF_SECTION_TILES,
    PF_SECTION_MOVEMENT,
    PF_SECTION_CHECK,
    PF_SECTION_CACHE,
    PF_SECTION_AGENT,
    PF_SECTION_OTHER,
} pf_section_kind;

/* These follow the roles, which are keys too. From PF_KEY_SEVERITY up are the validator's rules. */
typedef enum {
    PF_KEY_IDS = PF_ROLE_COUNT,
    PF_KEY_PROJECT,
    PF_KEY_WORLD,
    PF_KEY_MOVES,
    PF_KEY_CORNERS,
    PF_KEY_DIAGONAL_COST,
    PF_KEY_STAGGER,
    PF_KEY_WRAP,
    PF_KEY_SIZE,
    PF_KEY_VIEW,
    PF_KEY_JUMP,
    PF_KEY_LEAP,
    PF_KEY_MAX_FALL,
    PF_KEY_HEIGHT,
    PF_KEY_ORIGIN,
    PF_KEY_KEYS,
    PF_KEY_AGENTS,
    PF_KEY_START,
    PF_KEY_WARPS,
    PF_KEY_IGNORE,
    PF_KEY_MEMORY,
    PF_KEY_SEVERITY,
} pf_key_kind;

#define PF_AGENT_PREFIX "agent."

enum { PF_MAX_CONFIG_BYTES = 16 * 1024 * 1024, PF_MAX_AGENTS = 256, PF_MAX_AGENT_NAME = 40 };

/* One key of one section. */
typedef struct pf_entry {
    int kind;           /* a pf_role or a pf_key_kind */
    const char *suffix; /* what follows the key's dot, or NULL */
    pf_value *value, *last_value;
    struct pf_entry *next;
} pf_entry;

typedef struct {
    const char *name; /* an agent's, in lower case */
    pf_entry *entries, *last_entry;
} pf_section;

/* Begin with pf_document_init. */
typedef struct {
    pf_arena arena;
    const char *file;
    pf_error *error;
    pf_section *sections; /* one of each kind before PF_SECTION_AGENT, and then the agents' */
    size_t section_count;
    pf_text key; /* as for pf_config_key */

    pf_index entry_index;
    pf_entry **entries;
    size_t section;  /* the one being read; SIZE_MAX for another program's */
    pf_entry *entry; /* the one that an indented line would continue */
} pf_document;

pf_status pf_document_init(pf_document *document, const pf_allocator *allocator, const char *file,
                           pf_error *error);
void pf_document_free(pf_document *document);

pf_status pf_document_read(pf_document *document, const char *text, size_t size);

/* Puts the settings in their own sections, or all in `section` if that is not NULL. */
pf_status pf_document_add(pf_document *document, const char *section, const pf_setting *settings,
                          size_t count);

/* Whether the text has one of our sections, a typo of one, or `walkable` with no section. It need
 * not be valid, or UTF-8. */
pf_status pf_document_is_ours(const pf_allocator *allocator, const char *text, size_t size,
                              bool *ours);

/* NULL if the section lacks the key. */
const pf_value *pf_section_value(const pf_section *section, pf_key_kind key);

#endif
