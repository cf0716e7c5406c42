/* What a line of [tiles] says: which tiles or objects play which role. */
#ifndef PF_CONFIG_RULE_H
#define PF_CONFIG_RULE_H

#include "config/tiles.h"

/* The first five are the kinds of marker, and have their values. */
typedef enum {
    PF_ROLE_SPAWN = PF_SPAWN,
    PF_ROLE_EXIT = PF_EXIT,
    PF_ROLE_KEY = PF_KEY,
    PF_ROLE_DOOR = PF_DOOR,
    PF_ROLE_PORTAL = PF_PORTAL,
    PF_ROLE_WALKABLE,
    PF_ROLE_SOLID,
    PF_ROLE_OPENS,
    PF_ROLE_COST,
    PF_ROLE_ONEWAY,
    PF_ROLE_OPAQUE,
    PF_ROLE_FENCE,
    PF_ROLE_LADDER,
    PF_ROLE_ROPE,
    PF_ROLE_PLATFORM,
    PF_ROLE_HAZARD,
    PF_ROLE_LAYERS, /* each name under `layers` is a selector of one layer= term */
    PF_ROLE_COUNT,
} pf_role;

/* Its key in [tiles], without any suffix: "solid", "door". */
const char *pf_role_key(pf_role role);

/* Whether it holds a body that is seen from the side. */
static inline bool pf_is_foothold(pf_role role) {
    return role >= PF_ROLE_LADDER && role <= PF_ROLE_PLATFORM;
}

static inline bool pf_is_side_view_role(pf_role role) {
    return pf_is_foothold(role) || role == PF_ROLE_HAZARD;
}

typedef enum {
    PF_CAPTURE_LEVEL,
    PF_CAPTURE_X,
    PF_CAPTURE_Y,
    PF_CAPTURE_PX,
    PF_CAPTURE_PY,
    PF_CAPTURE_ENTRY,
    PF_CAPTURE_NAME,
    PF_CAPTURE_TARGET,
    PF_CAPTURE_LAYER,
    PF_CAPTURE_COUNT,
} pf_capture;

/* A part of the matched text. `start` is NULL if nothing was captured. */
typedef struct {
    const char *start;
    size_t size;
} pf_captured;

typedef struct {
    pf_captured parts[PF_CAPTURE_COUNT];
    bool loose; /* set it to let {x}, {y}, {px} and {py} match any text */
} pf_captures;

typedef enum {
    PF_TERM_LAYER,
    PF_TERM_TILESET,
    PF_TERM_ID,
    PF_TERM_EDGE,
    PF_TERM_CLASS, /* from here on, terms ask what a tileset says of a tile */
    PF_TERM_NAME,
    PF_TERM_PROPERTY,
    PF_TERM_SHAPE,
} pf_term_kind;

typedef struct {
    pf_term_kind kind;
    bool negated;
    bool is_target;       /* of a guess: the property must be one that pf_is_target takes */
    const char *property; /* the KEY of prop.KEY */
    const char *pattern;  /* NULL where the term has no value */
    pf_tile_set ids;
    int side; /* of edge=, as a direction of the core's topology.h */
} pf_term;

typedef enum { PF_FROM_CONFIG, PF_FROM_DEFAULTS, PF_FROM_AUTODETECTION } pf_rule_source;

/* One selector, or all the plain lists that one section gives for one key. */
typedef struct {
    pf_role role;
    const char *key;  /* in lower case: "solid", "cost.5", "door.red" */
    const char *name; /* of a key, door or portal, in lower case; else "" */
    uint8_t amount;   /* a cost, a PF_ONEWAY_*, or the bit of a fence's compass point */
    const char *text; /* as a line of config: "solid = layer=Walls" */
    int line;         /* 0 unless it is from a file */
    pf_rule_source source;
    uint8_t depth; /* 0 in [tiles], 1 in an agent's section, more in a script's agent */

    bool is_selector, selects_objects;
    bool covers_shape; /* it acts on the cells under a tile's shapes, not under the tile */
    const pf_term *terms;
    size_t term_count;
    const pf_term *edge; /* its edge= term, or NULL */
    unsigned captures;   /* a bit for each pf_capture */
    pf_tile_set tiles;   /* of a plain list */
} pf_rule;

typedef struct {
    const pf_rule *const *items;
    size_t count;
} pf_rules;

/* What holds, key by key, where a config says nothing: for text levels, and for editors' files. */
extern const pf_rules pf_default_rules, pf_guess_rules;

static inline bool pf_rule_captures(const pf_rule *rule, pf_capture capture) {
    return rule->captures >> capture & 1;
}

/* Whether it has a term of this kind that is not negated. */
static inline bool pf_rule_demands(const pf_rule *rule, pf_term_kind kind) {
    for (size_t i = 0; i < rule->term_count; i++)
        if (rule->terms[i].kind == kind && !rule->terms[i].negated) return true;
    return false;
}

#endif
