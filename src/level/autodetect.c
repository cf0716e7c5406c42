/* What autodetection guessed of an editor's level, and what it left ambiguous. The guesses
 * themselves are rules (config/fallbacks.c), and the vocabulary is in names.c.
 *
 * Invariant: where a key of [tiles] is guessed, whatever looks as if it had that role is either
 * taken or reported, with the config line that would take it. */
#include <string.h>

#include "base/text.h"
#include "config/selector.h"
#include "level/state.h"

static const struct {
    pf_role role;
    const char *noun;
} ROLES[] = {{PF_ROLE_SPAWN, "the player's spawn"},
             {PF_ROLE_EXIT, "an exit"},
             {PF_ROLE_KEY, "a key"},
             {PF_ROLE_DOOR, "a door"},
             {PF_ROLE_PORTAL, "a portal"},
             {PF_ROLE_LADDER, "a ladder"},
             {PF_ROLE_ROPE, "a rope"},
             {PF_ROLE_PLATFORM, "a platform"},
             {PF_ROLE_HAZARD, "a hazard"},
             {PF_ROLE_SOLID, "a wall"}};

typedef struct {
    pf_level *level;
    const pf_compiled_rules *compiled;
    const pf_map *map;
    pf_arena *arena;
    bool is_detected[PF_ROLE_COUNT]; /* whether the config leaves the role to autodetection */
    const char **lines;       /* for each rule: the guess as a config line, if it took anything */
    pf_evidence *wall_layers; /* for each layer */
    const pf_tileset **blank_tilesets; /* for each layer, that of the last blank tile examined */
    bool doors_matter; /* whether the door objects that no rule covers could block a way */
    bool *on_floor;    /* for each stack; found when first needed */
    pf_text text, line;
    pf_index seen; /* the lines that have been suggested, and the terms that have been negated */
    pf_ambiguity *found;
    size_t found_count;
} detector;

static pf_status is_new(detector *self, const pf_text *text, bool *result) {
    const uint32_t known = self->seen.count;
    uint32_t number = 0;
    PF_TRY(text->status);
    PF_TRY(pf_index_add(&self->seen, text->bytes, text->size, &number));
    *result = number == known;
    return PF_OK;
}

/* ---- The guesses ---- */

/* Negates the evidence against each thing that the rule refused, so that its line means the same in
 * a config. */
static pf_status add_exception(detector *self, size_t rule, pf_evidence against,
                               size_t *term_count) {
    bool fresh = false;
    pf_text_clear(&self->text);
    pf_text_format(&self->text, "%zu %s=%s", rule, against.key, against.value);
    PF_TRY(is_new(self, &self->text, &fresh));
    if (fresh && ++*term_count <= PF_MAX_TERMS)
        pf_selector_add_term(&self->line, *against.prefix ? "!prop." : "!", against.key,
                             against.value);
    return PF_OK;
}

static pf_status write_guess(detector *self, size_t rule) {
    const pf_matcher *matcher = &self->compiled->matcher;
    const pf_rule *guess = matcher->rules.items[rule];
    if (guess->source != PF_FROM_AUTODETECTION) return PF_OK;
    self->is_detected[guess->role] = true;
    if (!self->compiled->has_matched[rule]) return PF_OK;
    pf_text_clear(&self->line);
    pf_text_add_string(&self->line, guess->text);
    /* Only objects and LDtk's values have names, and nothing else is ever refused. */
    const pf_map *map = self->map;
    const size_t end = map->format == PF_FORMAT_LDTK ? pf_item_count(map) : map->object_count;
    for (size_t i = 0, term_count = guess->term_count; i < end; i++) {
        const pf_map_item item = pf_item_at(map, i);
        if (!pf_terms_match(matcher, rule, &item, NULL)) continue;
        if (guess->role == PF_ROLE_PORTAL) {
            pf_selector_add_capture(&self->line, "prop.", pf_target_property(item.properties), "",
                                    "{target}");
            break;
        }
        const pf_evidence against = pf_evidence_against(guess->role, &item);
        if (against.key) PF_TRY(add_exception(self, rule, against, &term_count));
    }
    self->lines[rule] = pf_move_to_arena(self->arena, &self->line);
    return self->lines[rule] ? PF_OK : PF_NO_MEMORY;
}

/* Keys and doors are never guessed, but are looked for in a level that relies on guesses. An empty
 * list says that the game has none. From the side, so are ladders and the like, until named. */
static void add_unguessed_roles(detector *self, bool has_guesses) {
    const pf_rules rules = self->compiled->matcher.rules;
    self->is_detected[PF_ROLE_KEY] = self->is_detected[PF_ROLE_DOOR] = has_guesses;
    self->is_detected[PF_ROLE_PORTAL] = has_guesses && self->is_detected[PF_ROLE_EXIT];
    for (pf_role role = PF_ROLE_LADDER; pf_is_side_view_role(role); role++)
        self->is_detected[role] = self->compiled->profile->movement.view == PF_SIDE_VIEW &&
                                  !self->compiled->has_role[role];
    for (size_t i = 0; i < rules.count; i++)
        if (!rules.items[i]->is_selector && rules.items[i]->tiles.count == 0)
            self->is_detected[rules.items[i]->role] = false;
}

/* ---- Reporting ---- */

static pf_status report(detector *self, const pf_object *object) {
    pf_text_add_string(&self->text, pf_text_string(&self->line));
    const char *message = pf_move_to_arena(self->arena, &self->text);
    if (!message) return PF_NO_MEMORY;
    PF_TRY(PF_RESERVE(&self->arena->allocator, self->found, self->found_count + 1));
    self->found[self->found_count++] = (pf_ambiguity){message, object, false};
    return PF_OK;
}

bool pf_is_suggested(pf_role role) {
    for (size_t i = 0; i < PF_COUNT(ROLES); i++)
        if (ROLES[i].role == role) return true;
    return false;
}

void pf_write_suggestion(pf_text *line, pf_role role, const pf_map_item *item,
                         pf_evidence evidence) {
    pf_text_clear(line);
    pf_text_format(line, "%s =%s", pf_role_key(role), item->object ? " object" : "");
    const bool names_layer = !*evidence.prefix && strcmp(evidence.key, "layer") == 0;
    if (item->layer->is_decoration && !names_layer && item->tileset)
        pf_selector_add_term(line, "", "tileset", item->tileset->name);
    pf_selector_add_term(line, evidence.prefix, evidence.key, evidence.value);
    if (role == PF_ROLE_SPAWN && *item->name && strcmp(item->name, evidence.value) != 0)
        pf_selector_add_term(line, "", "name", item->name);
    const char *target = role == PF_ROLE_PORTAL ? pf_target_property(item->properties) : NULL;
    if (target) pf_selector_add_capture(line, "prop.", target, "", "{target}");
}

/* Setting a key ends its guesses, so the advice repeats them. */
static void write_advice(detector *self, size_t role) {
    const pf_rules rules = self->compiled->matcher.rules;
    size_t count = 0;
    for (size_t i = 0; i < rules.count; i++)
        if (self->lines[i] && rules.items[i]->role == ROLES[role].role)
            pf_text_format(&self->text, "%s `%s`", count++ == 0 ? "write" : " and", self->lines[i]);
    if (count > 0)
        pf_text_add_string(&self->text, " to keep the guess, and if it is one, also: ");
    else
        pf_text_format(&self->text,
                       "add \"%s =\" if it is none, or else: ", pf_role_key(ROLES[role].role));
}

/* Begins the message with what the evidence was found in. */
static void write_subject(pf_text *text, const pf_map_item *item, pf_evidence evidence) {
    const bool by_name = !*evidence.prefix &&
                         (strcmp(evidence.key, "name") == 0 || strcmp(evidence.key, "class") == 0);
    pf_text_clear(text);
    if (by_name)
        pf_text_format(text, "\"%s\"", evidence.value);
    else
        pf_text_format(text, "%s on layer \"%s\"", item->object ? "an object" : "a tile",
                       item->layer->name);
}

static pf_status report_untaken(detector *self, size_t role, const pf_map_item *item,
                                pf_evidence evidence) {
    bool fresh = false;
    pf_write_suggestion(&self->line, ROLES[role].role, item, evidence);
    PF_TRY(is_new(self, &self->line, &fresh));
    if (!fresh) return PF_OK;
    write_subject(&self->text, item, evidence);
    pf_text_format(&self->text, " looks like %s, but no rule covers it; under [tiles], ",
                   ROLES[role].noun);
    write_advice(self, role);
    return report(self, item->object);
}

/* ---- Several spawns ---- */

static bool is_guessed_spawn(const pf_marker_tag *tag) {
    while (tag && !(tag->kind == PF_SPAWN && tag->guessed)) tag = tag->next;
    return tag;
}

static bool sounds_like_player(const pf_object *object) {
    return pf_pattern_matches("*player*", object->name, NULL) ||
           pf_pattern_matches("*player*", object->class_name, NULL) ||
           pf_same_word(object->name, "start") || pf_same_word(object->class_name, "start");
}

static pf_status report_several_spawns(detector *self) {
    const pf_object *likeliest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < self->compiled->object_count; i++) {
        const pf_object *object = self->compiled->objects[i].object;
        if (!is_guessed_spawn(self->compiled->objects[i].tags)) continue;
        if (!likeliest || (sounds_like_player(object) && !sounds_like_player(likeliest)))
            likeliest = object;
        count++;
    }
    if (count < 2) return PF_OK;
    pf_text_clear(&self->text);
    pf_text_clear(&self->line);
    pf_text_format(&self->text,
                   "%zu objects look like the spawn, and some may be monsters; say which is the "
                   "player's under [tiles], as in: ",
                   count);
    pf_text_add_string(&self->line, "spawn = object");
    if (*likeliest->class_name)
        pf_selector_add_term(&self->line, "", "class", likeliest->class_name);
    if (*likeliest->name) pf_selector_add_term(&self->line, "", "name", likeliest->name);
    PF_TRY(self->line.status);
    return report(self, likeliest);
}

/* ---- Things that were not taken ---- */

/* That a guess made it solid does not explain a door or an exit. */
static bool has_rule(const pf_compiled_rules *compiled, const pf_map_item *item, pf_role role) {
    const pf_matcher *matcher = &compiled->matcher;
    for (size_t i = 0; i < matcher->rules.count; i++) {
        const pf_rule *rule = matcher->rules.items[i];
        const bool guesses_wall =
            rule->source == PF_FROM_AUTODETECTION && rule->role == PF_ROLE_SOLID;
        if (rule->role == PF_ROLE_LAYERS || (guesses_wall && role != PF_ROLE_SOLID)) continue;
        if (pf_matches(matcher, i, item, NULL) || pf_is_nameless_door(compiled, i, item))
            return true;
    }
    return false;
}

/* For each stack, whether some floor cell holds it or one that is built on it. */
static bool *find_stacks_on_floor(const detector *self) {
    const pf_map *map = self->map;
    bool *on_floor = pf_arena_allocate(self->arena, pf_stacks_count(&map->stacks), sizeof(bool));
    if (!on_floor) return NULL;
    for (int32_t y = 0, i = 0; y < map->height; y++)
        for (int32_t x = 0; x < map->width; x++, i++)
            if (!on_floor[map->cells[i]])
                on_floor[map->cells[i]] = pf_is_floor_in_map(self->compiled, (pf_cell){x, y});
    for (uint32_t stack = map->stacks.filled; stack > PF_EMPTY_STACK; stack--)
        on_floor[pf_stacks_top(&map->stacks, stack).below] |= on_floor[stack];
    return on_floor;
}

/* What looks like a wall matters only where the cell is not solid anyway. */
static pf_status lies_on_floor(detector *self, size_t number, const pf_map_item *item,
                               bool *result) {
    if (item->object) {
        *result = pf_object_covers_floor(self->compiled, item->object);
        return PF_OK;
    }
    if (!self->on_floor) self->on_floor = find_stacks_on_floor(self);
    if (!self->on_floor) return PF_NO_MEMORY;
    *result = self->on_floor[number - self->map->object_count + 1] ||
              pf_is_large_tile(self->map, item->tileset, item->info);
    return PF_OK;
}

/* ---- Ambiguities that make no difference ---- */

typedef struct {
    pf_cell *items;
    size_t count;
} cell_array;

static pf_status add_cell(const detector *self, cell_array *cells, pf_cell cell) {
    PF_TRY(PF_RESERVE(&self->arena->allocator, cells->items, cells->count + 1));
    cells->items[cells->count++] = cell;
    return PF_OK;
}

static pf_status list_unknown_doors(const detector *self, cell_array *cells) {
    for (size_t i = 0; i < self->map->object_count; i++) {
        const pf_map_item item = pf_item_at(self->map, i);
        if (!pf_evidence_for(PF_ROLE_DOOR, &item).key ||
            has_rule(self->compiled, &item, PF_ROLE_DOOR))
            continue;
        const pf_span *spans = item.object->spans.items;
        for (size_t n = 0; n < item.object->spans.count && cells->count <= PF_MAX_LIST; n++)
            for (int32_t x = spans[n].x; x < spans[n].x + spans[n].length; x++)
                PF_TRY(add_cell(self, cells, (pf_cell){x, spans[n].y}));
    }
    return PF_OK;
}

static pf_status list_starts(const detector *self, pf_markers exits, cell_array *starts) {
    pf_markers spawns;
    PF_TRY(pf_level_markers(self->level, PF_SPAWN, &spawns));
    for (size_t i = 0; i < spawns.count; i++) PF_TRY(add_cell(self, starts, spawns.items[i].cell));
    for (const pf_marker *exit = exits.items; exit < exits.items + exits.count; exit++)
        for (size_t i = 0; exit->destination.level && i < exit->cells.count; i++)
            PF_TRY(add_cell(self, starts, exit->cells.items[i]));
    return PF_OK;
}

/* The cells do not matter if, with all of them solid, every exit is reached from every spawn and
 * from every border with another level. With other agents, links or starts, the level alone does
 * not say who sets out from where. From the side, a solid cell could also be a help. */
static pf_status find_whether_cells_matter(const detector *self, cell_array cells, bool *matter) {
    enum { MAX_EXITS = 64 }; /* each takes a flood of the level */
    const pf_config *config = pf_level_config(self->level);
    *matter = true;
    if (config->profile_count > 1 || config->links_levels || config->check.start_count > 0 ||
        config->profiles->movement.view == PF_SIDE_VIEW || cells.count > PF_MAX_LIST)
        return PF_OK;
    pf_markers exits;
    PF_TRY(pf_level_markers(self->level, PF_EXIT, &exits));
    cell_array starts = {0};
    pf_status status = list_starts(self, exits, &starts);
    *matter = status != PF_OK || starts.count == 0 || exits.count == 0 || exits.count > MAX_EXITS;
    for (size_t i = 0; i < exits.count && !*matter; i++) {
        status =
            pf_would_block(pf_level_grid(self->level), (pf_cells){cells.items, cells.count},
                           (pf_cells){starts.items, starts.count}, exits.items[i].cells, matter);
        *matter |= status != PF_OK;
    }
    pf_free(&self->arena->allocator, starts.items);
    return status == PF_NO_MEMORY ? status : PF_OK;
}

static pf_status find_whether_doors_matter(detector *self) {
    cell_array doors = {0};
    self->doors_matter = true;
    pf_status status = self->is_detected[PF_ROLE_DOOR] ? list_unknown_doors(self, &doors) : PF_OK;
    if (status == PF_OK && doors.count > 0)
        status = find_whether_cells_matter(self, doors, &self->doors_matter);
    pf_free(&self->arena->allocator, doors.items);
    return status;
}

/* ---- Class defaults that could not be read ---- */

static bool has_custom_type(pf_properties properties) {
    for (size_t i = 0; i < properties.count; i++)
        if (properties.items[i].has_custom_type) return true;
    return false;
}

/* A default could matter to an item on the floor that only its properties keep from a rule. */
static pf_status report_unread_defaults(detector *self) {
    const pf_matcher *matcher = &self->compiled->matcher;
    for (size_t i = 0; i < pf_item_count(self->map); i++) {
        const pf_map_item item = pf_item_at(self->map, i);
        const bool uses_project = *item.class_name || *item.layer->class_name ||
                                  has_custom_type(item.properties) ||
                                  has_custom_type(item.layer->properties);
        for (size_t rule = 0; uses_project && rule < matcher->rules.count; rule++) {
            const bool is_guess = matcher->rules.items[rule]->source == PF_FROM_AUTODETECTION;
            if (!pf_depends_on_properties(matcher, rule, &item)) continue;
            bool matters = !is_guess;
            if (is_guess && !has_rule(self->compiled, &item, PF_ROLE_SOLID))
                PF_TRY(lies_on_floor(self, i, &item, &matters));
            if (!matters) continue;
            pf_text_clear(&self->text);
            pf_text_clear(&self->line);
            pf_text_add_string(
                &self->text,
                "the defaults of this map's classes could change its meaning, and these files "
                "cannot be searched for a .tiled-project; under [tiles], add \"project =\" if "
                "there are no defaults, or else: project = NAME.tiled-project");
            return report(self, NULL);
        }
    }
    return PF_OK;
}

/* ---- Which way the level is seen ---- */

/* A ladder that is an exit or a portal is as likely to be seen from above. */
static bool is_way_out(const pf_matcher *matcher, const pf_map_item *item) {
    for (size_t i = 0; i < matcher->rules.count; i++) {
        const pf_role role = matcher->rules.items[i]->role;
        if ((role == PF_ROLE_EXIT || role == PF_ROLE_PORTAL) && pf_matches(matcher, i, item, NULL))
            return true;
    }
    return false;
}

/* The view does not matter if no way needs a cell that would be in mid-air, with `self->line` in
 * the config. The bottom row counts as ground, since from above it is. */
static pf_status find_whether_view_matters(detector *self, const char *key, bool *matters) {
    PF_TRY(self->line.status);
    const pf_setting settings[] = {{"", "view", "side"},
                                   {"", key, self->line.bytes + strlen(key) + strlen(" = ")}};
    pf_grid *grid = NULL;
    pf_status status = pf_level_agent(self->level, NULL, settings, PF_COUNT(settings), &grid, NULL);
    *matters = true;
    if (status != PF_OK) return status == PF_NO_MEMORY ? status : PF_OK;
    cell_array air = {0};
    for (pf_cell at = {0, 0}; at.y + 1 < self->map->height && air.count <= PF_MAX_LIST; at.y++)
        for (at.x = 0; at.x < self->map->width && status == PF_OK; at.x++)
            if (pf_walkable(grid, at) && !pf_can_stand(grid, at)) status = add_cell(self, &air, at);
    pf_level_release_agent(self->level, grid);
    if (status == PF_OK) status = find_whether_cells_matter(self, air, matters);
    pf_free(&self->arena->allocator, air.items);
    return status;
}

static pf_status report_view(detector *self, size_t role, const pf_map_item *item,
                             pf_evidence evidence) {
    bool matters = true;
    pf_write_suggestion(&self->line, ROLES[role].role, item, evidence);
    PF_TRY(find_whether_view_matters(self, pf_role_key(ROLES[role].role), &matters));
    write_subject(&self->text, item, evidence);
    pf_text_format(&self->text,
                   " looks like %s, but the level was walked from above; under [movement], add "
                   "\"view = top\" if that is right, or else: view = side",
                   ROLES[role].noun);
    pf_text_clear(&self->line);
    PF_TRY(report(self, item->object));
    self->found[self->found_count - 1].is_minor = !matters;
    return PF_OK;
}

static pf_status report_unsaid_view(detector *self) {
    for (size_t i = 0; i < pf_item_count(self->map); i++) {
        const pf_map_item item = pf_item_at(self->map, i);
        for (size_t role = 0; (item.object || item.tile != PF_NO_TILE) && role < PF_COUNT(ROLES);
             role++) {
            if (ROLES[role].role != PF_ROLE_LADDER && ROLES[role].role != PF_ROLE_PLATFORM)
                continue;
            const pf_evidence evidence = pf_evidence_for(ROLES[role].role, &item);
            if (evidence.key && !is_way_out(&self->compiled->matcher, &item))
                return report_view(self, role, &item, evidence);
        }
    }
    return PF_OK;
}

/* ---- The whole level ---- */

static pf_status examine(detector *self, size_t number) {
    const pf_map_item item = pf_item_at(self->map, number);
    if (!item.object && item.tile == PF_NO_TILE) return PF_OK;
    const size_t layer = item.layer_number;
    /* Tiles that say nothing of themselves are alike, so one stands for the rest of its layer. */
    const bool is_blank = !item.object && !item.info;
    const bool is_repeat = is_blank && self->blank_tilesets[layer] == item.tileset && item.tileset;
    if (is_repeat) return PF_OK;
    bool looks_like_wall = false;
    for (size_t i = 0; i < PF_COUNT(ROLES); i++) {
        const pf_role role = ROLES[i].role;
        if (!self->is_detected[role]) continue;
        pf_evidence evidence = role == PF_ROLE_SOLID ? self->wall_layers[layer] : (pf_evidence){0};
        if (!evidence.key) evidence = pf_evidence_for(role, &item);
        if (!evidence.key || has_rule(self->compiled, &item, role)) continue;
        bool matters = role != PF_ROLE_DOOR || !item.object || self->doors_matter;
        looks_like_wall = role == PF_ROLE_SOLID;
        if (looks_like_wall && pf_evidence_against(role, &item).key) continue;
        if (looks_like_wall) PF_TRY(lies_on_floor(self, number, &item, &matters));
        if (matters) PF_TRY(report_untaken(self, i, &item, evidence));
    }
    if (is_blank && !looks_like_wall) self->blank_tilesets[layer] = item.tileset;
    return PF_OK;
}

static pf_status examine_all(detector *self) {
    const pf_map *map = self->map;
    for (size_t i = 0; i < map->layer_count; i++)
        self->wall_layers[i] = pf_evidence_of_wall_layer(map, &map->layers[i]);
    PF_TRY(report_several_spawns(self));
    PF_TRY(find_whether_doors_matter(self));
    for (size_t i = 0; i < pf_item_count(map); i++) PF_TRY(examine(self, i));
    return PF_OK;
}

static pf_status detect(detector *self, pf_autodetection *result) {
    const pf_map *map = self->map;
    const size_t rule_count = self->compiled->matcher.rules.count;
    const char **guesses = pf_arena_allocate(self->arena, rule_count, sizeof *guesses);
    self->lines = pf_arena_allocate(self->arena, rule_count, sizeof *self->lines);
    self->wall_layers = pf_arena_allocate(self->arena, map->layer_count, sizeof *self->wall_layers);
    self->blank_tilesets =
        pf_arena_allocate(self->arena, map->layer_count, sizeof *self->blank_tilesets);
    if (!guesses || !self->lines || !self->wall_layers || !self->blank_tilesets)
        return PF_NO_MEMORY;
    result->guesses.items = guesses;
    for (size_t i = 0; i < rule_count; i++) {
        PF_TRY(write_guess(self, i));
        if (self->lines[i]) guesses[result->guesses.count++] = self->lines[i];
    }
    add_unguessed_roles(self, result->guesses.count > 0);
    if (map->may_lack_defaults) PF_TRY(report_unread_defaults(self));
    if (!self->compiled->profile->says_view && map->geometry.orientation == PF_ORTHOGONAL)
        PF_TRY(report_unsaid_view(self));
    if (memchr(self->is_detected, true, sizeof self->is_detected)) PF_TRY(examine_all(self));
    result->ambiguities =
        pf_arena_duplicate(self->arena, self->found, self->found_count, sizeof *self->found);
    result->ambiguity_count = self->found_count;
    return result->ambiguities ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_level_autodetection(pf_level *level, pf_arena *arena, pf_autodetection *result) {
    *result = (pf_autodetection){0};
    if (!pf_level_map(level)->from_editor) return PF_OK;
    detector self = {.level = level,
                     .compiled = level->agents[0].compiled,
                     .map = pf_level_map(level),
                     .arena = arena,
                     .text.allocator = arena->allocator,
                     .line.allocator = arena->allocator,
                     .seen.allocator = arena->allocator};
    const pf_status status = detect(&self, result);
    pf_text_free(&self.text);
    pf_text_free(&self.line);
    pf_index_free(&self.seen);
    pf_free(&arena->allocator, self.found);
    return status;
}
