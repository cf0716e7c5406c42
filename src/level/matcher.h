/* Which rules the tiles and objects of a map match. This needs no level, so it also works on a map
 * that the rules do not fit yet. */
#ifndef PF_LEVEL_MATCHER_H
#define PF_LEVEL_MATCHER_H

#include "config/config.h"
#include "level/map.h"

/* A tile or an object, as a selector sees it. */
typedef struct {
    const pf_layer *layer;
    uint32_t layer_number;
    const pf_object *object; /* NULL for a tile */
    pf_tile tile;
    const pf_tileset *tileset; /* NULL if there is no tile, or it is in none */
    uint32_t local_id;
    const pf_tile_info *info; /* its tile's, or NULL */
    const char *name, *class_name;
    pf_properties properties;
    bool is_on_edge; /* the one that the rule names; see pf_matches_edge */
} pf_map_item;

typedef struct {
    const pf_map *map;
    pf_rules rules;
    bool *sees; /* for each layer, the rules that look at it */
} pf_matcher;

/* The rules that an agent goes by on this kind of map. */
pf_rules pf_rules_in_force(const pf_profile *profile, const pf_map *map);

/* Whether the layer holds the tiles that an LDtk IntGrid layer of the same name draws. */
bool pf_draws_int_grid(const pf_map *map, const pf_layer *layer);

pf_map_item pf_tile_item(const pf_map *map, uint32_t layer, pf_tile tile);
pf_map_item pf_object_item(const pf_map *map, const pf_object *object);

/* A map's objects, and then the top tile of each stack. */
static inline size_t pf_item_count(const pf_map *map) {
    return map->object_count + map->stacks.filled;
}

pf_map_item pf_item_at(const pf_map *map, size_t number);

/* The map and the rules must outlive the matcher. */
pf_status pf_matcher_init(pf_matcher *matcher, const pf_map *map, pf_rules rules);
void pf_matcher_free(pf_matcher *matcher);

/* Here and below, `rule` is an index into matcher->rules. */
static inline bool pf_matcher_sees(const pf_matcher *matcher, size_t rule, uint32_t layer) {
    return matcher->sees[layer * matcher->rules.count + rule];
}

/* `captures` may be NULL; it means something only after a match. */
bool pf_matches(const pf_matcher *matcher, size_t rule, const pf_map_item *item,
                pf_captures *captures);
bool pf_matches_tile(const pf_matcher *matcher, size_t rule, uint32_t layer, pf_tile tile,
                     pf_captures *captures);

/* Whether a rule with edge= takes a cell of the map, as the file has it. Such a rule matches no
 * tile by itself. */
bool pf_matches_edge(const pf_matcher *matcher, size_t rule, pf_cell cell);

/* As pf_matches, but a guess also matches what there is evidence against. */
bool pf_terms_match(const pf_matcher *matcher, size_t rule, const pf_map_item *item,
                    pf_captures *captures);

/* If the item would match the rule but for a captured property that it lacks, that property's
 * name; else NULL. Another term must single it out, which may be its layer if `layer_suffices`. */
const char *pf_missing_property(const pf_matcher *matcher, size_t rule, const pf_map_item *item,
                                bool layer_suffices, pf_captures *captures);

/* Whether the item would match the rule, or cease to, if it had other properties. Those that it
 * has are taken as given, unless a project defines their type. */
bool pf_depends_on_properties(const pf_matcher *matcher, size_t rule, const pf_map_item *item);

/* Whether the rule's answers depend on what tilesets say of their tiles. */
bool pf_needs_tilesets(const pf_matcher *matcher, size_t rule);

bool pf_matches_anything(const pf_matcher *matcher, size_t rule);

/* Sets matched[i] if rules.items[i] matches anything in the map, and clears none: pass a config's
 * `selectors` and the same flags for each map of a batch. */
pf_status pf_note_matches(const pf_map *map, pf_rules rules, bool *matched);

/* ---- names.c: what the names of a tile or an object suggest that it is ---- */

/* A selector's term, such as prop.enemy=rat. `key` is NULL for none, and `value` may be "". */
typedef struct {
    const char *prefix, *key, *value;
} pf_evidence;

/* Why a guess for this role must not take an item that matches its pattern. */
pf_evidence pf_evidence_against(pf_role role, const pf_map_item *item);

/* Why an item may have this role. Something that is plainly another thing, such as an
 * EnemySpawn or an exit sign, gives none. */
pf_evidence pf_evidence_for(pf_role role, const pf_map_item *item);

/* Why all that is on a layer may be solid. pf_evidence_for leaves this out. */
pf_evidence pf_evidence_of_wall_layer(const pf_map *map, const pf_layer *layer);

/* Whether it refers to an object of the map, under a name such as "destination". */
bool pf_is_target(pf_property property);
/* The key of a property that seems to hold a portal's target, or NULL. */
const char *pf_target_property(pf_properties properties);
/* The key of a property that seems to turn an object off, or NULL. */
const char *pf_disabling_property(pf_properties properties);

/* As an exit, a door, a portal or stairs do. */
bool pf_looks_like_way_out(const pf_map_item *item);
/* Whether a level's name may be expected under this key. */
bool pf_speaks_of_levels(const char *key);
bool pf_names_passage(const char *name);
bool pf_names_floor(const char *name);
bool pf_names_scenery(const char *name);

/* ---- autodetect.c ---- */

/* Whether names are ever taken as evidence for this role. */
bool pf_is_suggested(pf_role role);

/* Sets `line` to the line of config that gives the role to what has this evidence. */
void pf_write_suggestion(pf_text *line, pf_role role, const pf_map_item *item,
                         pf_evidence evidence);

#endif
