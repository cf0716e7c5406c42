/* What the rules that match a tile or an object add up to. */
#ifndef PF_LEVEL_VERDICT_H
#define PF_LEVEL_VERDICT_H

#include "config/config.h"
#include "config/pattern.h"

enum {
    PF_EFFECT_FLOOR = 1,
    PF_EFFECT_SOLID = 2,
    PF_EFFECT_DOOR = 4,
    PF_EFFECT_LOCKED = 8, /* a door to which the agent has no key */
};

typedef struct {
    uint8_t cost;       /* 0 if no rule gives one */
    uint8_t cost_depth; /* of the rule that gave it */
    uint8_t traits;     /* as in pf_terrain */
    uint8_t flags;
} pf_effect;

/* Says that something is a marker. A portal's {target} is its destination's `entry`, which is ""
 * if it is unset. */
typedef struct pf_mark {
    pf_marker_kind kind;
    const char *name;
    pf_destination destination;
    bool guessed;
    const struct pf_mark *next;
} pf_mark;

typedef struct {
    pf_effect effect;
    const pf_mark *marks;
} pf_verdict;

/* A rule that matched, and what it was matched against. */
typedef struct {
    const pf_rule *rule;
    pf_captures captures;
    const char *object_name; /* NULL for a tile */
    const char *missing;     /* as in pf_destination */
} pf_match;

static inline bool pf_has_effect(pf_effect effect) {
    return effect.cost || effect.traits || effect.flags;
}

pf_effect pf_effects_joined(pf_effect one, pf_effect other);

/* Any new mark is made in `arena`. `keys` are those that the agent holds. */
pf_status pf_verdict_add(pf_verdict *verdict, const pf_match *match, pf_names keys,
                         pf_arena *arena);

/* Whether two marks say the same. */
bool pf_same_mark(const pf_mark *one, const pf_mark *other);
bool pf_marks_include(const pf_mark *marks, pf_marker_kind kind);

#endif
