/* One agent's rules, compiled for one map: evaluated once for each stack and once for each object.
 * No edit changes a result, so a level and its clones share them. */
#ifndef PF_LEVEL_RULES_H
#define PF_LEVEL_RULES_H

#include "level/edits.h"
#include "level/level.h"
#include "level/matcher.h"

enum {
    PF_EFFECT_FLOOR = 1,
    PF_EFFECT_SOLID = 2,
    PF_EFFECT_DOOR = 4,
    PF_EFFECT_LOCKED = 8, /* a door to which the agent has no key */
    PF_EFFECT_LADDER = 16,
    PF_EFFECT_ROPE = 32,
    PF_EFFECT_PLATFORM = 64,
    PF_EFFECT_HAZARD = 128,
};

typedef struct {
    uint8_t cost;       /* 0 if no rule gives one */
    uint8_t cost_depth; /* of the rule that gave it */
    uint8_t traits;     /* as in pf_terrain */
    uint8_t flags;
    uint8_t fences; /* the compass points that are closed, as for pf_neighbours_towards */
    bool opens;
} pf_effect;

/* Says that something is a marker. A portal's {target} is its destination's `entry`, which is ""
 * if it is unset. A button and its door both have the door's ID there, and are named "#ID". */
typedef struct pf_marker_tag {
    pf_marker_kind kind;
    const char *name;
    pf_destination destination;
    bool guessed;
    const struct pf_marker_tag *next;
} pf_marker_tag;

typedef struct {
    pf_effect effect;
    const pf_marker_tag *tags;
} pf_match_result;

static inline bool pf_has_effect(pf_effect effect) {
    return effect.cost || effect.traits || effect.flags || effect.fences || effect.opens;
}

/* How an agent was asked for. */
typedef struct {
    const pf_profile *profile;
    const pf_setting *settings;
    size_t setting_count;
} pf_agent_spec;

typedef struct {
    pf_match_result total;
    pf_match_result carried; /* what carries over to the stacks on top of this one */
    bool has_tile;           /* other than decoration */
} pf_stack_result;

typedef struct {
    const pf_object *object;
    const pf_marker_tag *tags;
    bool fences; /* it is a solid polyline */
    bool opens;
} pf_object_result;

typedef struct {
    uint32_t *items;
    size_t count;
} pf_rule_numbers;

typedef struct {
    size_t references;
    pf_arena arena;
    pf_agent_spec spec;
    const pf_profile *profile; /* the spec's, changed by its settings */
    pf_matcher matcher;
    /* Whether some rule has each. A guess or `opens` counts once it has matched. */
    bool has_role[PF_ROLE_COUNT];
    bool *layers_seen;          /* for each layer, whether any rule but `walkable` looks at it */
    bool *has_matched;          /* for each rule */
    bool has_capturing_exit[2]; /* among the rules for tiles, and for objects */
    bool has_side_view_rule, has_edge_rule;
    /* The rules that can match each. A blank tile has no class, name, property or shape. */
    pf_rule_numbers object_rules, tile_rules, blank_tile_rules;
    bool found_solid; /* whether some tile or object is solid */
    pf_index targets; /* the IDs of the objects that buttons refer to */

    pf_stack_result *stacks;
    uint32_t stack_count;
    pf_object_result *objects; /* those that are markers or fences, or open walls */
    size_t object_count, marker_cell_count;
    /* What objects, and the shapes of large tiles, do to each cell; NULL where they do nothing. */
    pf_effect **object_rows, **shape_rows;

    /* These are found on demand, for the map without edits. */
    bool *rows_without_markers; /* those known to hold no marker */
    struct pf_marker_set *markers;
} pf_compiled_rules;

/* Copies the spec. The palette's map and the spec's config must outlive the result. */
pf_status pf_compile_rules(const pf_palette *palette, pf_agent_spec spec,
                           pf_compiled_rules **compiled, pf_error *error);
void pf_compiled_rules_release(pf_compiled_rules *compiled);
size_t pf_compiled_rules_bytes(const pf_compiled_rules *compiled);

bool pf_is_compiled_for(const pf_compiled_rules *compiled, pf_agent_spec spec);

/* Adds an effect to `*rows`, on spans that count from `origin` and may leave the map. */
pf_status pf_cover_spans(pf_compiled_rules *compiled, pf_effect ***rows, pf_spans spans,
                         pf_cell origin, pf_effect effect);

/* Evaluates the stacks that have joined the palette since the last call. */
pf_status pf_compile_new_stacks(pf_compiled_rules *compiled, const pf_palette *palette);

pf_terrain pf_effect_terrain(const pf_compiled_rules *compiled, pf_effect effect,
                             pf_override override, pf_doors doors);

/* What the agent would find on a cell that held `content`. `edits` is NULL for none. */
pf_terrain pf_content_terrain(const pf_compiled_rules *compiled, const pf_edits *edits,
                              pf_content content, pf_cell cell, pf_doors doors);

static inline unsigned pf_content_fences(const pf_compiled_rules *compiled, pf_content content,
                                         pf_cell cell) {
    const pf_effect *objects = compiled->object_rows ? compiled->object_rows[cell.y] : NULL;
    return compiled->stacks[pf_content_stack(content)].total.effect.fences |
           (objects ? objects[cell.x].fences : 0U);
}

/* ---- tags.c ---- */

/* A rule that matched, and what it was matched against. */
typedef struct {
    const pf_rule *rule;
    pf_captures captures;
    const char *object_name; /* NULL for a tile */
    const char *missing;     /* as in pf_destination */
    const char *target_id;   /* of an object that a button refers to */
} pf_rule_match;

/* Any new tag is made in `arena`. `keys` are those that the agent holds. */
pf_status pf_add_tag(pf_match_result *result, const pf_rule_match *match, pf_names keys,
                     pf_arena *arena);

/* Whether two tags say the same. */
bool pf_same_tag(const pf_marker_tag *one, const pf_marker_tag *other);
bool pf_tags_include(const pf_marker_tag *tags, pf_marker_kind kind);

/* ---- openers.c ---- */

bool pf_is_button(const pf_rule *rule);

/* For an item that matches a rule with a {target}: captures each item of a list in turn, as long as
 * it returns true. Zero `cursor` to begin. */
bool pf_next_target(const pf_rule *rule, const pf_map_item *item, size_t *cursor,
                    pf_captures *captures);

/* Comes before any object is evaluated. */
pf_status pf_find_button_targets(pf_compiled_rules *compiled);

/* The object's ID if a button refers to it; else NULL, as for no object. */
const char *pf_target_id(const pf_compiled_rules *compiled, const pf_object *object);

/* Whether a button refers to the item, and it is a door by this rule but for the property that
 * would name its key. */
bool pf_is_nameless_door(const pf_compiled_rules *compiled, size_t rule, const pf_map_item *item);

/* Applies the rules with a {layer} to an object, and sets `opens` if any matches. */
pf_status pf_swap_layers(pf_compiled_rules *compiled, const pf_map_item *item, bool *opens);

/* ---- view.c: a level as one agent sees it now ---- */

typedef struct {
    pf_compiled_rules *compiled;
    const pf_edits *edits;
    const uint8_t *crossings;    /* from pf_find_border_crossings; or NULL */
    bool *edits_without_markers; /* the edited rows that are known to hold no marker */
} pf_level_view;

/* Whether the agent can walk on a cell as the file has it, before any edit. */
bool pf_is_floor_in_map(const pf_compiled_rules *compiled, pf_cell cell);

bool pf_object_covers(const pf_object *object, pf_cell cell);
bool pf_object_covers_floor(const pf_compiled_rules *compiled, const pf_object *object);

/* As pf_level_standing_cell. */
pf_cell pf_standing_cell(const pf_compiled_rules *compiled, const pf_object *object);

/* The agent's moves, fitted to the shape of the map's cells. */
pf_movement pf_compiled_movement(const pf_compiled_rules *compiled);

/* A grid with the view's terrain, and no fences or links yet. */
pf_status pf_view_grid(pf_level_view view, pf_doors doors, pf_grid **grid, pf_error *error);

#endif
