/* The rules that one section gives, and how they join those that it inherits. */
#ifndef PF_CONFIG_SECTION_RULES_H
#define PF_CONFIG_SECTION_RULES_H

#include "config/document.h"

enum { PF_MAX_RULES = 4096 };

/* What the functions that give a document its meaning share. */
typedef struct {
    pf_arena *arena; /* for what outlives the document */
    pf_error *error;
    bool ids_for_text;     /* `ids = text` */
    const pf_rule **rules; /* every rule read so far; the caller frees the array */
    size_t rule_count;
} pf_rule_reader;

/* Adds a section's rules to the reader's. */
pf_status pf_read_rules(pf_rule_reader *reader, const pf_section *section, uint8_t depth);

/* Those of `own` that suit the kind of level, and those of `inherited` whose keys they leave. */
pf_status pf_inherit_rules(const pf_rule_reader *reader, pf_rules own, pf_rules inherited,
                           bool for_editors, pf_rules *rules);

#endif
