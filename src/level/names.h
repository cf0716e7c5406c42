/* What the names in an editor's file suggest that a thing is. Autodetection takes a thing only on
 * plain evidence, and reports the rest as ambiguous. */
#ifndef PF_LEVEL_NAMES_H
#define PF_LEVEL_NAMES_H

#include "config/rule.h"
#include "level/map.h"

/* A selector's term, such as prop.enemy=rat. `key` is NULL for none, and `value` may be "". */
typedef struct {
    const char *prefix, *key, *value;
} pf_evidence;

/* A tile or an object, as a selector sees it. */
typedef struct {
    const pf_layer *layer;
    const pf_object *object; /* NULL for a tile */
    pf_tile tile;
    const pf_tileset *tileset; /* NULL if there is no tile, or it is in none */
    uint32_t local_id;
    const pf_tile_facts *facts; /* its tile's, or NULL */
    const char *name, *class_name;
    pf_properties properties;
} pf_map_item;

/* Why a guess for this role must not take a subject that matches its pattern. */
pf_evidence pf_evidence_against(pf_role role, const pf_map_item *subject);

/* Why a subject may have this role. Something that is plainly another thing, such as an
 * EnemySpawn or an exit sign, gives none. */
pf_evidence pf_evidence_for(pf_role role, const pf_map_item *subject);

/* Why all that is on a layer may be solid. pf_evidence_for leaves this out. */
pf_evidence pf_evidence_of_wall_layer(const pf_layer *layer);

/* The key of a property that seems to hold a portal's target, or NULL. */
const char *pf_target_property(pf_properties properties);

#endif
