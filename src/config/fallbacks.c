/* The built-in rules: the defaults of text levels, and what autodetection guesses of editors'
 * files. level/names.c can veto a guess. */
#include "config/rule.h"

#include "base/memory.h"

#define DEFAULT(ROLE, KEY, TEXT, RANGES)                                                           \
    &(const pf_rule) {                                                                             \
        .role = (ROLE), .key = #KEY, .name = "", .text = #KEY " = " TEXT,                          \
        .source = PF_FROM_DEFAULTS, .tiles = {(RANGES), PF_COUNT(RANGES)},                         \
    }

#define GUESS(ROLE, KEY, OBJECTS, TEXT, KIND, PROPERTY, PATTERN)                                   \
    &(const pf_rule) {                                                                             \
        .role = (ROLE), .key = #KEY, .name = "", .text = #KEY " = " TEXT PATTERN,                  \
        .source = PF_FROM_AUTODETECTION, .is_selector = true, .selects_objects = (OBJECTS),        \
        .terms = &(const pf_term){.kind = (KIND), .property = (PROPERTY), .pattern = (PATTERN)},   \
        .term_count = 1,                                                                           \
    }

#define SOLID(TEXT, KIND, PROPERTY, PATTERN)                                                       \
    GUESS(PF_ROLE_SOLID, solid, false, TEXT, KIND, PROPERTY, PATTERN),                             \
        GUESS(PF_ROLE_SOLID, solid, true, "object " TEXT, KIND, PROPERTY, PATTERN)

#define CALLED(ROLE, KEY, PATTERN)                                                                 \
    GUESS(ROLE, KEY, true, "object class=", PF_TERM_CLASS, NULL, PATTERN),                         \
        GUESS(ROLE, KEY, true, "object name=", PF_TERM_NAME, NULL, PATTERN)

#define PORTAL(PATTERN)                                                                            \
    &(const pf_rule) {                                                                             \
        .role = PF_ROLE_PORTAL, .key = "portal", .name = "",                                       \
        .text = "portal = object class=" PATTERN, .source = PF_FROM_AUTODETECTION,                 \
        .is_selector = true, .selects_objects = true,                                              \
        .terms = (const pf_term[]){{.kind = PF_TERM_CLASS, .pattern = (PATTERN)},                  \
                                   {.kind = PF_TERM_PROPERTY,                                      \
                                    .is_target = true,                                             \
                                    .property = "*",                                               \
                                    .pattern = "{target}"}},                                       \
        .term_count = 2, .captures = 1 << PF_CAPTURE_TARGET,                                       \
    }

static const pf_tile_range FLOOR[] = {{0, 0}, {PF_CHARACTER('.'), PF_CHARACTER('.')}};
static const pf_tile_range SPAWN[] = {{PF_CHARACTER('S'), PF_CHARACTER('S')}};
static const pf_tile_range EXIT[] = {{PF_CHARACTER('E'), PF_CHARACTER('E')}};

static const pf_rule *const DEFAULTS[] = {
    DEFAULT(PF_ROLE_WALKABLE, walkable, "0, '.'", FLOOR),
    DEFAULT(PF_ROLE_SPAWN, spawn, "'S'", SPAWN),
    DEFAULT(PF_ROLE_EXIT, exit, "'E'", EXIT),
};

static const pf_rule *const GUESSES[] = {
    SOLID("layer=", PF_TERM_LAYER, NULL, "collision*"),
    SOLID("layer=", PF_TERM_LAYER, NULL, "walls"),
    SOLID("prop.collides=", PF_TERM_PROPERTY, "collides", "true"),
    SOLID("prop.solid=", PF_TERM_PROPERTY, "solid", "true"),
    SOLID("prop.collidable=", PF_TERM_PROPERTY, "collidable", "true"),
    SOLID("class=", PF_TERM_CLASS, NULL, "wall"),
    GUESS(PF_ROLE_SOLID, solid, true, "object class=", PF_TERM_CLASS, NULL, "collision*"),
    GUESS(PF_ROLE_SOLID, solid, false, "name=", PF_TERM_NAME, NULL, "wall"),
    GUESS(PF_ROLE_SOLID, solid, false, "name=", PF_TERM_NAME, NULL, "walls"),
    CALLED(PF_ROLE_SPAWN, spawn, "spawn*"),
    CALLED(PF_ROLE_SPAWN, spawn, "start"),
    CALLED(PF_ROLE_SPAWN, spawn, "player*"),
    CALLED(PF_ROLE_SPAWN, spawn, "hero"),
    CALLED(PF_ROLE_EXIT, exit, "exit*"),
    CALLED(PF_ROLE_EXIT, exit, "goal"),
    PORTAL("teleport*"),
    PORTAL("portal*"),
    PORTAL("warp*"),
};

const pf_rules pf_default_rules = {DEFAULTS, PF_COUNT(DEFAULTS)};
const pf_rules pf_guess_rules = {GUESSES, PF_COUNT(GUESSES)};
