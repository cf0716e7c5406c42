/* A selector is terms that pick out an editor's tiles or objects. A term's value is a pattern: text
 * with * wildcards and {captures}, in any letter case. */
#ifndef PF_CONFIG_SELECTOR_H
#define PF_CONFIG_SELECTOR_H

#include "config/rule.h"
#include "config/value.h"

enum { PF_MAX_TERMS = 32, PF_MAX_PATTERN = 255 };

/* The capture that the pattern begins with, or PF_CAPTURE_COUNT. */
pf_capture pf_capture_at(const char *pattern);

/* {x} and {y} match whole numbers, {px} and {py} any number, and the other captures as little as
 * they can. `captures` may be NULL, and is left alone unless the text matches. */
bool pf_pattern_matches(const char *pattern, const char *text, pf_captures *captures);

bool pf_is_selector(const pf_value *value);

/* Gives a rule whose role is set its terms, in `arena`. */
pf_status pf_read_selector(const pf_value *value, pf_arena *arena, pf_rule *rule, pf_error *error);

/* Gives it the one term layer=`name`. */
pf_status pf_select_layer(const char *name, pf_place place, pf_arena *arena, pf_rule *rule,
                          pf_error *error);

/* Appends a term that matches this key and value whatever they hold, quoted if need be. `prefix` is
 * "", "!", "prop." or "!prop.", and `value` may be "". */
void pf_selector_add_term(pf_text *selector, const char *prefix, const char *key,
                          const char *value);

/* The same, where `captures`, such as "{x},{y}", follow the value. */
void pf_selector_add_capture(pf_text *selector, const char *prefix, const char *key,
                             const char *value, const char *captures);

/* Appends a tile as a plain list has it, with no separator. */
void pf_list_add_tile(pf_text *list, pf_tile tile);

#endif
