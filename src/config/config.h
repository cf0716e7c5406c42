/* A parsed config. Read it freely; it never changes. */
#ifndef PF_CONFIG_CONFIG_H
#define PF_CONFIG_CONFIG_H

#include "base/memory.h"
#include "config/check_rules.h"
#include "config/rule.h"

typedef struct {
    const char *const *items;
    size_t count;
} pf_names;

/* The index of a name in a list, or PF_ABSENT. */
uint32_t pf_find_name(pf_names names, const char *name);

/* One agent's rules and movement, including what it inherits. */
typedef struct {
    const char *name;      /* in lower case; NULL for the default agent */
    pf_movement movement;  /* its stagger is set even where the moves do not use it */
    bool says_view;        /* `view` is set, to either value */
    pf_names keys;         /* held from the start, in lower case */
    uint8_t depth;         /* that of its own rules; see pf_rule */
    pf_rules text_rules;   /* for text levels, defaults included */
    pf_rules editor_rules; /* for Tiled and LDtk levels, guesses included */
} pf_profile;

/* `start = town 12,30`, or `start = town gate` for an object. */
typedef struct {
    const char *level;
    const char *entry; /* NULL if a cell is given */
    pf_cell cell;      /* 0-based as the editor shows it, like a pf_destination's */
    int line;
} pf_start;

typedef struct {
    bool keys_spent;
    bool warps_optional; /* a player may walk across an exit that leads to another level */
    pf_names agents;     /* each has a profile, and is listed once */
    bool start_at_arrivals;
    const pf_start *starts;
    size_t start_count;
    pf_names ignored; /* patterns of paths from the config's folder */
    pf_severity severities[PF_CHECK_RULE_COUNT];
} pf_check_settings;

struct pf_config {
    _Atomic size_t references;
    pf_arena arena;
    const char *name, *key;
    const pf_profile *profiles; /* the default agent's first */
    size_t profile_count;
    pf_rules selectors;  /* those that the config itself gives, in any section */
    bool links_levels;   /* some exit captures a {level} */
    bool ids_for_text;   /* `ids = text` */
    const char *project; /* the path of the .tiled-project; "" for none, or NULL to look for it */
    pf_names worlds;     /* the paths of Tiled's .world files; `items` is NULL to look for them */
    int32_t origin;
    pf_check_settings check;
    size_t cache_budget;
};

/* Its path or, if it has none, a stand-in for messages. */
static inline const char *pf_config_label(const pf_config *config) {
    return config->name ? config->name : "config";
}

/* The default agent's if `name` is NULL. An unknown name is PF_NOT_FOUND. */
pf_status pf_config_profile(const pf_config *config, const char *name, const pf_profile **profile,
                            pf_error *error);

/* Whether any agent's rules for text levels list the tile. NULL stands for the default config. */
bool pf_config_names_tile(const pf_config *config, pf_tile tile);

/* `base` changed by `settings`. The result is in `arena`, and points into base's config. */
pf_status pf_profile_derive(pf_arena *arena, const pf_profile *base, const pf_setting *settings,
                            size_t count, const pf_profile **profile, pf_error *error);

#endif
