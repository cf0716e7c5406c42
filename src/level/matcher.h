/* Which rules the tiles and objects of a map match. This needs no level, so it also works on a map
 * that no rule fits yet. */
#ifndef PF_LEVEL_MATCHER_H
#define PF_LEVEL_MATCHER_H

#include "config/config.h"
#include "config/pattern.h"
#include "level/map.h"

typedef struct {
    const pf_map *map;
    pf_rules rules;
    bool *sees; /* for each rule, the layers that it looks at */
} pf_matcher;

/* The rules that an agent goes by on this kind of map. */
pf_rules pf_rules_in_force(const pf_profile *profile, const pf_map *map);

/* The map and the rules must outlive the matcher. */
pf_status pf_matcher_init(pf_matcher *matcher, const pf_map *map, pf_rules rules);
void pf_matcher_free(pf_matcher *matcher);

/* `rule` is an index into matcher->rules, and `captures` may be NULL. */
bool pf_matcher_sees(const pf_matcher *matcher, size_t rule, uint32_t layer);
bool pf_matches_tile(const pf_matcher *matcher, size_t rule, uint32_t layer, pf_tile tile,
                     pf_captures *captures);
bool pf_matches_object(const pf_matcher *matcher, size_t rule, const pf_object *object,
                       pf_captures *captures);

/* Sets matched[i] if rules.items[i] matches anything in the map, and clears none: pass a config's
 * `selectors` and the same flags for each map of a batch. */
pf_status pf_note_matches(const pf_map *map, pf_rules rules, bool *matched);

#endif
