/* The vocabulary of autodetection, which takes a thing only on plain evidence and reports the rest.
 * Each list is words in lower case, each followed by a space. */
#include "level/matcher.h"

#include <string.h>

#include "base/text.h"

/* Stems are found anywhere in a name, and words only between word boundaries. */
static const char WALL_STEMS[] = "colli obstac obstruct impass unpass unwalk nowalk walls ";
static const char WALL_WORDS[] =
    "wall solid block blocked blocker blocking barrier fence boundary boundaries ";
/* These suggest walls only as the name of a layer. */
static const char WALL_LAYER_WORDS[] =
    "col coll hitbox hitboxes physics cliff platform passability bound mask ";
static const char FLOOR_WORDS[] = "walk walkable passable traversable ";
static const char NOT_WALL_WORDS[] =
    "no non not fake secret breakable destructible top shadow shade deco decor decoration decal bg "
    "background above over overlay light lamp torch camera ";
/* IntGrid values that LDtk's users paint on the layer of walls. */
static const char PASSABLE_WORDS[] =
    "ladder rope vine stair water air empty walkable passable oneway way ";

static const char LADDER_WORDS[] = "ladder climbable ", ROPE_WORDS[] = "rope ";
static const char PLATFORM_WORDS[] = "platform oneway jumpthrough jumpthru semisolid ";
static const char PLATFORM_STEMS[] = "one_way one-way jump_through ";
static const char HAZARD_WORDS[] = "hazard spike lava acid deadly death kill ";

static const char PLAYER_STEMS[] = "player ", PLAYER_WORDS[] = "hero start ";
static const char CREATURE_WORDS[] =
    "enemy enemie monster mob npc boss creature critter item loot pickup powerup coin wave bullet ";
static const char SIGN_WORDS[] =
    "sign signpost label text message hint note poster arrow light lamp button switch lever key "
    "sound decor decoration ";

static const char TARGET_WORDS[] = "target destination dest to link ";
static const char LEVEL_WORDS[] = "level map room scene zone area stage next exit goto ";
static const char PASSAGE_WORDS[] = "stair entrance passage transition lift elevator ";
/* A name is plain if it is made of these and nothing else. */
static const char PLAIN_WORDS[] =
    "spawn start starting player hero exit goal finish end point position pos location marker spot "
    "pad zone area region trigger event entity actor character object level map main default "
    "initial first one two entry entrance door gate stair ladder portal warp flag north south east "
    "west left right up down top bottom the ";

static const pf_evidence NONE = {0};

/* ---- Words ---- */

static bool is_small(char letter) {
    return letter >= 'a' && letter <= 'z';
}

static bool is_letter(char letter) {
    return is_small(pf_lower(letter)) || letter & 0x80;
}

/* As in RedKey, red_key and NPCKey, but not in monkey. */
static bool is_boundary(const char *name, const char *at) {
    if (at == name || !is_letter(at[-1]) || !is_letter(*at)) return true;
    return !is_small(*at) && (is_small(at[-1]) || is_small(at[1]));
}

/* The size of the longest of `words` that the text begins with, or 0. */
static size_t longest_prefix(const char *text, const char *words) {
    size_t longest = 0;
    const char first = pf_lower(*text);
    for (const char *word = strchr(words, first); first && word; word = strchr(word + 1, first)) {
        if (word > words && word[-1] != ' ') continue;
        size_t size = 0;
        while (word[size] != ' ' && word[size] == pf_lower(text[size])) size++;
        if (word[size] == ' ') longest = PF_MAX(longest, size);
    }
    return longest;
}

/* The size of the one of `words`, or its plural, that stands at `at`; or 0. */
static size_t word_at(const char *name, const char *at, const char *words) {
    if (!is_letter(*at) || !is_boundary(name, at)) return 0;
    const size_t size = longest_prefix(at, words);
    if (size == 0 || is_boundary(name, at + size)) return size;
    return pf_lower(at[size]) == 's' && is_boundary(name, at + size + 1) ? size + 1 : 0;
}

static bool has_word(const char *name, const char *words) {
    for (const char *at = name; *at; at++)
        if (word_at(name, at, words) > 0) return true;
    return false;
}

static bool has_stem(const char *name, const char *stems) {
    for (const char *at = name; *at; at++)
        if (longest_prefix(at, stems) > 0) return true;
    return false;
}

/* Numbers and single letters do not count, and anything may follow "to" or "from". */
static bool is_plain(const char *name) {
    for (const char *at = name; *at && word_at(name, at, "to from ") == 0;) {
        size_t size = word_at(name, at, PLAIN_WORDS);
        if (size == 0) size = longest_prefix(at, PLAIN_WORDS);
        if (size == 0 && is_letter(*at) && !(is_boundary(name, at) && is_boundary(name, at + 1)))
            return false;
        at += PF_MAX(size, 1);
    }
    return true;
}

static pf_evidence term(const char *key, const char *value) {
    return (pf_evidence){"", key, value};
}

static pf_evidence property_term(pf_property property) {
    return (pf_evidence){"prop.", property.key, property.value};
}

static const char *class_of(const pf_map_item *item) {
    return *item->class_name ? item->class_name : item->layer->class_name;
}

/* ---- Walls ---- */

static bool names_wall(const char *name) {
    return (has_stem(name, WALL_STEMS) || has_word(name, WALL_WORDS)) &&
           !has_word(name, NOT_WALL_WORDS);
}

/* Sets *denied if a property says outright that this is no wall. */
static pf_evidence wall_property(pf_properties properties, bool *denied) {
    for (size_t i = 0; i < properties.count; i++) {
        const pf_property property = properties.items[i];
        const bool is_false = pf_is_false(property.value);
        /* Tiled gives a new property an empty value, and many games only ask if it is there. */
        if (!*property.value && !property.is_unset &&
            (pf_same_word(property.key, "solid") || pf_same_word(property.key, "collides")))
            return property_term(property);
        if (names_wall(property.key) || pf_same_word(property.key, "static")) {
            if (!is_false) return property_term(property);
            *denied |=
                pf_same_word(property.key, "collides") || pf_same_word(property.key, "solid");
        } else if (has_word(property.key, FLOOR_WORDS)) {
            if (is_false != has_word(property.key, "no non not ")) return property_term(property);
        } else if (!strchr(property.value, ' ') && has_word(property.key, "type kind tag data ") &&
                   (names_wall(property.value) || pf_same_word(property.value, "static"))) {
            return property_term(property);
        }
    }
    return NONE;
}

/* Some games paint their walls on a layer that is called Walkable. */
static bool names_wall_layer(const char *name) {
    return names_wall(name) || has_word(name, FLOOR_WORDS) ||
           (has_word(name, WALL_LAYER_WORDS) && !has_word(name, NOT_WALL_WORDS));
}

pf_evidence pf_evidence_of_wall_layer(const pf_map *map, const pf_layer *layer) {
    if (pf_draws_int_grid(map, layer)) return NONE;
    if (names_wall_layer(layer->name)) return term("layer", layer->name);
    if (names_wall_layer(layer->class_name)) return term("layer", layer->class_name);
    for (size_t i = 0; i < layer->group_count; i++)
        if (names_wall_layer(layer->groups[i])) return term("layer", layer->groups[i]);
    bool denied = false;
    return wall_property(layer->properties, &denied);
}

static pf_evidence evidence_for_wall(const pf_map_item *item) {
    bool denied = false;
    const pf_evidence property = wall_property(item->properties, &denied);
    if (property.key || denied) return property;
    if (names_wall(item->class_name)) return term("class", item->class_name);
    if (names_wall(item->name)) return term("name", item->name);
    if (item->info && item->info->has_shape) return term("shape", "");
    const bool in_collision_tileset = item->tileset && has_stem(item->tileset->name, "colli ");
    return in_collision_tileset ? term("tileset", item->tileset->name) : NONE;
}

static pf_evidence evidence_against_wall(const pf_map_item *item) {
    const char *name = item->name;
    const bool is_passable = !item->object && has_word(name, PASSABLE_WORDS) &&
                             !has_word(name, "deep no non not ") && !names_wall(name);
    return is_passable ? term("name", name) : NONE;
}

/* ---- Markers ---- */

static bool names_player(const char *name) {
    return has_stem(name, PLAYER_STEMS) || has_word(name, PLAYER_WORDS);
}

static bool names_role(pf_role role, const char *name) {
    if (!*name) return false;
    switch (role) {
    case PF_ROLE_SPAWN: return names_player(name) || has_stem(name, "spawn ");
    case PF_ROLE_EXIT:
        return has_stem(name, "exit levelend level_end nextlevel next_level ") ||
               has_word(name, "goal finish ");
    case PF_ROLE_KEY: return has_word(name, "key ");
    case PF_ROLE_DOOR: return has_word(name, "door gate ") && !has_word(name, "key ");
    default: return has_word(name, "teleport teleporter portal warp ");
    }
}

/* Many games use a bare "spawn" for monsters, so everything about it must be plain. */
static pf_evidence evidence_against_bare_spawn(const pf_map_item *item) {
    if (!is_plain(item->name)) return term("name", item->name);
    if (has_word(item->layer->name, CREATURE_WORDS)) return term("layer", item->layer->name);
    for (size_t i = 0; i < item->properties.count; i++) {
        const pf_property property = item->properties.items[i];
        if (pf_is_false(property.value)) continue;
        if (has_word(property.key, CREATURE_WORDS) || has_word(property.value, CREATURE_WORDS) ||
            (has_word(property.key, "type kind entity who species ") && !is_plain(property.value)))
            return property_term(property);
    }
    return NONE;
}

static pf_evidence evidence_against_spawn(const pf_map_item *item) {
    const char *class_name = class_of(item), *name = item->name;
    if (!is_plain(class_name)) return term("class", class_name);
    if (names_player(class_name)) return has_word(name, CREATURE_WORDS) ? term("name", name) : NONE;
    return names_player(name) && is_plain(name) ? NONE : evidence_against_bare_spawn(item);
}

/* An exit is often named after where it leads, so unknown words do not count against it. */
static pf_evidence evidence_against_exit(const pf_map_item *item) {
    const char *class_name = class_of(item);
    const bool by_class = names_role(PF_ROLE_EXIT, class_name);
    if (by_class ? has_word(class_name, SIGN_WORDS) : !is_plain(class_name))
        return term("class", class_name);
    if (has_word(item->name, SIGN_WORDS)) return term("name", item->name);
    for (size_t i = 0; !by_class && i < item->properties.count; i++) {
        const pf_property property = item->properties.items[i];
        if (has_word(property.key, "text message sign ") && !pf_is_false(property.value))
            return property_term(property);
    }
    return NONE;
}

static bool is_plainly_other(pf_role role, const pf_map_item *item) {
    const char *class_name = class_of(item), *name = item->name;
    if (role == PF_ROLE_DOOR)
        return names_role(PF_ROLE_PORTAL, class_name) && !names_role(role, class_name);
    if (role != PF_ROLE_SPAWN && role != PF_ROLE_EXIT) return false;
    if (has_word(class_name, SIGN_WORDS)) return true;
    if (role == PF_ROLE_EXIT)
        return !names_role(role, class_name) && has_word(name, SIGN_WORDS) &&
               !has_word(name, "to ");
    return !names_player(class_name) && !names_player(name) &&
           (has_word(class_name, CREATURE_WORDS) || has_word(name, CREATURE_WORDS));
}

static pf_evidence evidence_for_marker(pf_role role, const pf_map_item *item) {
    const pf_layer *layer = item->layer;
    if (names_role(role, item->class_name)) return term("class", item->class_name);
    if (names_role(role, item->name)) return term("name", item->name);
    /* A layer speaks only for what has no name of its own, and tiles that show doors open none. */
    const bool is_nameless = !*item->class_name && !*item->name && !layer->is_decoration;
    const bool layer_counts =
        is_nameless && (item->object || role == PF_ROLE_SPAWN || role == PF_ROLE_EXIT);
    if (!layer_counts || !names_role(role, layer->name)) return NONE;
    const bool is_plain_layer =
        role == PF_ROLE_KEY ||
        (is_plain(layer->name) && (item->object || !has_stem(layer->name, PLAYER_STEMS)));
    return is_plain_layer ? term("layer", layer->name) : NONE;
}

/* ---- Ladders, ropes, platforms and hazards ---- */

static bool names_side_view_role(pf_role role, const char *name) {
    if (has_word(name, "no non not bg background deco decor decoration shadow ")) return false;
    switch (role) {
    case PF_ROLE_LADDER: return has_word(name, LADDER_WORDS);
    case PF_ROLE_ROPE: return has_word(name, ROPE_WORDS);
    case PF_ROLE_PLATFORM: return has_word(name, PLATFORM_WORDS) || has_stem(name, PLATFORM_STEMS);
    default: return has_word(name, HAZARD_WORDS);
    }
}

static pf_evidence evidence_for_side_view_role(pf_role role, const pf_map_item *item) {
    if (names_side_view_role(role, item->class_name)) return term("class", item->class_name);
    if (names_side_view_role(role, item->name)) return term("name", item->name);
    for (size_t i = 0; i < item->properties.count; i++) {
        const pf_property property = item->properties.items[i];
        if (names_side_view_role(role, property.key) && pf_same_word(property.value, "true"))
            return property_term(property);
    }
    const pf_layer *layer = item->layer;
    const bool by_layer = !layer->is_decoration && names_side_view_role(role, layer->name);
    return by_layer ? term("layer", layer->name) : NONE;
}

pf_evidence pf_evidence_for(pf_role role, const pf_map_item *item) {
    if (pf_is_side_view_role(role)) return evidence_for_side_view_role(role, item);
    if (role == PF_ROLE_SOLID) return evidence_for_wall(item);
    const pf_evidence evidence = evidence_for_marker(role, item);
    return evidence.key && is_plainly_other(role, item) ? NONE : evidence;
}

pf_evidence pf_evidence_against(pf_role role, const pf_map_item *item) {
    if (role == PF_ROLE_SOLID) return evidence_against_wall(item);
    if (role == PF_ROLE_PORTAL) return NONE;
    return role == PF_ROLE_SPAWN ? evidence_against_spawn(item) : evidence_against_exit(item);
}

bool pf_is_target(pf_property property) {
    return property.is_reference && has_word(property.key, TARGET_WORDS);
}

const char *pf_target_property(pf_properties properties) {
    const char *first = NULL;
    for (size_t i = 0; i < properties.count; i++) {
        const pf_property property = properties.items[i];
        if (pf_is_target(property)) return property.key;
        if (!first && has_word(property.key, TARGET_WORDS)) first = property.key;
    }
    return first;
}

const char *pf_disabling_property(pf_properties properties) {
    for (size_t i = 0; i < properties.count; i++) {
        const pf_property property = properties.items[i];
        if (has_word(property.key, "ignore disabled inactive ") && !pf_is_false(property.value))
            return property.key;
    }
    return NULL;
}

bool pf_names_passage(const char *name) {
    return has_word(name, PASSAGE_WORDS);
}

bool pf_looks_like_way_out(const pf_map_item *item) {
    return pf_evidence_for(PF_ROLE_EXIT, item).key || pf_evidence_for(PF_ROLE_DOOR, item).key ||
           pf_evidence_for(PF_ROLE_PORTAL, item).key || pf_names_passage(class_of(item)) ||
           pf_names_passage(item->layer->name);
}

bool pf_speaks_of_levels(const char *key) {
    return has_word(key, LEVEL_WORDS) || has_word(key, TARGET_WORDS) ||
           names_role(PF_ROLE_PORTAL, key);
}

bool pf_names_floor(const char *name) {
    return has_word(name, FLOOR_WORDS) && !has_word(name, "no non not ");
}

bool pf_names_scenery(const char *name) {
    return has_word(name, NOT_WALL_WORDS);
}
