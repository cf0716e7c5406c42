/* Drafting the selectors for Tiled and LDtk levels. Autodetection says what each tile and object
 * looks like; here its guesses and suggestions are weighed across the whole game. */
#include "cli/init/draft.h"
#include "cli/output.h"
#include "config/selector.h"
#include "level/level.h"

/* What one of autodetection's rules matched. */
typedef struct {
    pf_draft_line seen;
    size_t refused;
    pf_text exceptions;
    size_t exception_count;
} guess_tally;

typedef struct {
    pf_draft *draft;
    pf_config *links;
    guess_tally *guesses; /* for each of pf_guess_rules */
    pf_index exceptions;
    size_t unwalled_levels; /* where no guess found a wall */
} selector_tally;

static pf_draft_line *line_for(pf_draft *draft, pf_role role, const pf_map_item *item,
                               pf_evidence evidence) {
    pf_text text = {.allocator = pf_tool_memory};
    pf_write_suggestion(&text, role, item, evidence);
    return pf_draft_line_of(draft, role, &text);
}

/* ---- Guesses and suggestions ---- */

static bool matches_any(const pf_matcher *matcher, const pf_map_item *item) {
    for (size_t i = 0; i < matcher->rules.count; i++)
        if (pf_matches(matcher, i, item, NULL)) return true;
    return false;
}

static void add_exception(selector_tally *self, size_t rule, pf_evidence against) {
    guess_tally *tally = &self->guesses[rule];
    const char *key =
        pf_arena_printf(&self->draft->arena, "%zu %s=%s", rule, against.key, against.value);
    uint32_t number = 0;
    tally->refused++;
    if (!pf_add_word_if_new(&self->exceptions, key, &number)) return;
    tally->exception_count++;
    pf_selector_add_term(&tally->exceptions, *against.prefix ? "!prop." : "!", against.key,
                         against.value);
}

/* Only a role's first guess counts, since class=Player needs no name=Player beside it. */
static void count_guesses(selector_tally *self, const pf_matcher *guesses, const pf_map_item *item,
                          bool is_taken[PF_ROLE_COUNT]) {
    for (size_t i = 0; i < guesses->rules.count; i++) {
        const pf_role role = guesses->rules.items[i]->role;
        if (is_taken[role] || !pf_terms_match(guesses, i, item, NULL)) continue;
        const pf_evidence against = pf_evidence_against(role, item);
        is_taken[role] = !against.key;
        pf_draft_line *line = &self->guesses[i].seen;
        if (role == PF_ROLE_PORTAL) {
            line = line_for(self->draft, role, item, (pf_evidence){"", "class", item->class_name});
            line->is_taken = true;
        }
        if (against.key)
            add_exception(self, i, against);
        else
            pf_draft_count(line, guesses->map, item->object);
    }
}

/* Returns whether a guess took the item for a wall. */
static bool tally_item(selector_tally *self, const pf_matcher *guesses, const pf_map_item *item,
                       pf_evidence wall_layer) {
    bool is_taken[PF_ROLE_COUNT] = {0};
    count_guesses(self, guesses, item, is_taken);
    const bool is_marker =
        is_taken[PF_ROLE_SPAWN] || is_taken[PF_ROLE_EXIT] || is_taken[PF_ROLE_PORTAL];
    for (pf_role role = 0; role < PF_ROLE_COUNT && !is_marker; role++) {
        if (is_taken[role] || !pf_is_suggested(role)) continue;
        const bool by_layer = role == PF_ROLE_SOLID && wall_layer.key;
        const pf_evidence evidence = by_layer ? wall_layer : pf_evidence_for(role, item);
        /* The name of one object of a class, such as a monster's, says little of the ground. */
        const bool is_label =
            item->object && *item->class_name && pf_same_text(evidence.key, "name");
        if (!evidence.key || (is_label && role >= PF_ROLE_SOLID) ||
            (role == PF_ROLE_SOLID && pf_evidence_against(role, item).key))
            continue;
        pf_draft_count(line_for(self->draft, role, item, evidence), guesses->map, item->object);
    }
    return is_taken[PF_ROLE_SOLID];
}

static void tally_map(selector_tally *self, const pf_map *map) {
    pf_matcher links, guesses;
    pf_require_memory(pf_matcher_init(&links, map, self->links->selectors));
    pf_require_memory(pf_matcher_init(&guesses, map, pf_guess_rules));
    pf_evidence *wall_layers =
        pf_allocate_zeroed(&pf_tool_memory, map->layer_count, sizeof *wall_layers);
    const pf_tileset **blanks =
        pf_allocate_zeroed(&pf_tool_memory, map->layer_count, sizeof *blanks);
    for (size_t i = 0; i < map->layer_count; i++)
        wall_layers[i] = pf_evidence_of_wall_layer(map, &map->layers[i]);
    bool has_walls = false;
    for (size_t i = 0; i < pf_item_count(map); i++) {
        const pf_map_item item = pf_item_at(map, i);
        const bool is_blank = !item.object && !item.info && item.tileset;
        if ((!item.object && item.tile == PF_NO_TILE) || matches_any(&links, &item) ||
            (is_blank && blanks[item.layer_number] == item.tileset))
            continue;
        if (is_blank) blanks[item.layer_number] = item.tileset; /* the rest are alike */
        has_walls |= tally_item(self, &guesses, &item, wall_layers[item.layer_number]);
    }
    self->unwalled_levels += !has_walls;
    for (size_t i = 0; !has_walls && i < self->draft->line_count; i++)
        self->draft->lines[i].unwalled_levels += self->draft->lines[i].last_level == map;
    pf_free(&pf_tool_memory, blanks);
    pf_free(&pf_tool_memory, wall_layers);
    pf_matcher_free(&guesses);
    pf_matcher_free(&links);
}

/* A marker that is mostly refused is something else here, and spawns in crowds are monsters. */
static void add_guess(pf_draft *draft, const pf_rule *rule, guess_tally *tally) {
    enum { MOST_PLAYERS = 4 };
    const pf_draft_line seen = tally->seen;
    const bool fits = tally->exception_count < PF_MAX_TERMS / 2;
    if (seen.levels > 0) {
        pf_text text = {.allocator = pf_tool_memory};
        const bool has_exceptions = fits && tally->exception_count > 0;
        pf_text_format(&text, "%s%s%s", rule->text, has_exceptions ? " " : "",
                       has_exceptions ? tally->exceptions.bytes : "");
        pf_draft_line *line = pf_draft_line_of(draft, rule->role, &text);
        line->levels = seen.levels;
        line->objects = seen.objects;
        const bool is_crowd =
            rule->role == PF_ROLE_SPAWN && seen.objects > MOST_PLAYERS * seen.levels;
        const bool is_other = rule->role != PF_ROLE_SOLID && tally->refused > seen.objects;
        const bool is_rare = rule->role == PF_ROLE_EXIT && seen.objects <= draft->link_count / 50;
        line->is_taken = fits && !is_crowd && !is_other && !is_rare;
    }
    pf_text_free(&tally->exceptions);
}

/* Takes the suggestion that is in most levels, if that is at least `least`. Where many things look
 * like spawns, they are monsters. */
static void take_commonest(pf_draft *draft, pf_role role, size_t least) {
    pf_draft_line *best = NULL;
    size_t objects = 0;
    for (pf_draft_line *line = draft->lines; line < draft->lines + draft->line_count; line++) {
        if (line->role != role) continue;
        objects += line->objects;
        if (line->levels >= least && (!best || line->levels > best->levels)) best = line;
    }
    const bool is_crowd = role == PF_ROLE_SPAWN && objects > 2 * draft->editor_maps.count;
    if (best && !is_crowd && !pf_draft_has(draft, role)) best->is_taken = true;
}

/* Takes each suggestion that gives walls to most of the levels that lack any, and few others. */
static void take_missing_walls(pf_draft *draft, size_t unwalled_levels) {
    for (pf_draft_line *line = draft->lines; line < draft->lines + draft->line_count; line++)
        line->is_taken |= line->role == PF_ROLE_SOLID &&
                          line->unwalled_levels > PF_MAX(line->levels, unwalled_levels) / 2;
}

/* ---- Walls, where no name gives them away ---- */

/* The tile layers of one name, in all levels. */
typedef struct {
    const char *name;
    size_t levels, tiles, cells;
    size_t objects, objects_on_tiles;
} layer_use;

static layer_use *tally_layers(pf_draft *draft, pf_index *names) {
    layer_use *uses = NULL;
    for (size_t i = 0; i < draft->editor_maps.count; i++) {
        const pf_map *map = draft->editor_maps.items[i];
        pf_arena arena = {.allocator = pf_tool_memory};
        const pf_tile_histogram *tiles = NULL;
        pf_require_memory(pf_map_histograms(map, &arena, &tiles));
        for (uint32_t layer = 0, number = 0; layer < map->layer_count; layer++) {
            const char *name = map->layers[layer].name;
            if (tiles[layer].count == 0 || map->layers[layer].is_decoration || !*name) continue;
            uses = pf_grow(uses, names->count + 1, sizeof *uses);
            if (pf_add_word_if_new(names, name, &number)) uses[number] = (layer_use){.name = name};
            layer_use *use = &uses[number];
            use->levels++;
            use->cells += (size_t)map->width * (size_t)map->height;
            use->objects += map->object_count;
            for (size_t k = 0; k < tiles[layer].count; k++)
                use->tiles += tiles[layer].items[k].count;
            for (size_t k = 0; k < map->object_count; k++)
                use->objects_on_tiles +=
                    pf_stack_has_layer(map, pf_map_stack_at(map, map->objects[k].pivot), layer);
        }
        pf_arena_free(&arena);
    }
    return uses;
}

static pf_draft_line *line_for_layer(pf_draft *draft, pf_role role, const layer_use *use) {
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_format(&text, "%s =", pf_role_key(role));
    pf_selector_add_term(&text, "", "layer", use->name);
    pf_draft_line *line = pf_draft_line_of(draft, role, &text);
    line->levels = use->levels;
    return line;
}

/* Objects are placed on the floor, and not in walls. That tells whether a layer called Walkable
 * means it, and failing all names, which layer holds the walls. */
static void draft_walls_by_layer(pf_draft *draft) {
    pf_index names = {.allocator = pf_tool_memory};
    layer_use *uses = tally_layers(draft, &names);
    const layer_use *best = NULL;
    for (const layer_use *use = uses; uses && use < uses + names.count; use++) {
        const bool is_under_objects = use->objects_on_tiles > use->objects / 2;
        if (is_under_objects && pf_names_floor(use->name) &&
            use->levels > draft->editor_maps.count / 2) {
            line_for_layer(draft, PF_ROLE_SOLID, use)->is_taken = false;
            line_for_layer(draft, PF_ROLE_WALKABLE, use)->is_taken = true;
        }
        if (!is_under_objects && !pf_names_scenery(use->name) && use->tiles < use->cells * 9 / 10 &&
            (!best || use->tiles > best->tiles))
            best = use;
    }
    const bool has_walls =
        pf_draft_has(draft, PF_ROLE_SOLID) || pf_draft_has(draft, PF_ROLE_WALKABLE);
    if (best && !has_walls) line_for_layer(draft, PF_ROLE_SOLID, best)->is_taken = true;
    pf_free(&pf_tool_memory, uses);
    pf_index_free(&names);
}

/* ---- The view ---- */

static void add_gravity_signs(const pf_map *map, const pf_grid *grid, pf_gravity_signs *signs) {
    enum { TALLEST_THING = 3 };
    for (int32_t x = map->bounds.first.x; x <= map->bounds.last.x; x++) {
        signs->columns++;
        signs->floored += !pf_walkable(grid, (pf_cell){x, map->bounds.last.y});
        signs->roofed += !pf_walkable(grid, (pf_cell){x, map->bounds.first.y});
    }
    for (const pf_object *at = map->objects; at < map->objects + map->object_count; at++) {
        if (at->spans.count == 0 || at->spans.count > TALLEST_THING) continue;
        const pf_span *spans = at->spans.items;
        const int32_t x = spans->x + spans->length / 2;
        const pf_cell head = {x, spans->y}, foot = {x, spans[at->spans.count - 1].y};
        if (!pf_walkable(grid, head)) continue;
        signs->things++;
        signs->resting += foot.y + 1 < map->height && !pf_walkable(grid, (pf_cell){x, foot.y + 1});
        signs->hanging += head.y > 0 && !pf_walkable(grid, (pf_cell){x, head.y - 1});
    }
}

static bool is_side_view(const pf_draft *draft) {
    pf_config *config = pf_draft_config(draft);
    pf_gravity_signs signs = {0};
    bool is_orthogonal = true;
    for (size_t i = 0; i < draft->editor_maps.count; i++) {
        pf_map *map = draft->editor_maps.items[i];
        pf_level *level = NULL;
        is_orthogonal &= map->geometry.orientation == PF_ORTHOGONAL;
        if (pf_level_from_map(map, config, NULL, 0, &level, NULL) == PF_OK)
            add_gravity_signs(map, pf_level_grid(level), &signs);
        pf_level_destroy(level);
    }
    pf_config_release(config);
    bool has_ladders = false;
    for (size_t i = 0; i < draft->line_count; i++)
        has_ladders |= pf_is_foothold(draft->lines[i].role) &&
                       draft->lines[i].levels > draft->editor_maps.count / 10;
    return is_orthogonal && pf_shows_gravity(signs, has_ladders);
}

/* ---- Keys and doors ---- */

static bool has_class_of(pf_role role, const pf_map_item *item) {
    return pf_same_text(pf_evidence_for(role, item).key, "class");
}

static pf_draft_line *line_for_lock(pf_draft *draft, pf_role role, const pf_object *object,
                                    const char *key, const char *capture) {
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_format(&text, "%s = object", pf_role_key(role));
    pf_selector_add_term(&text, "", "class", object->class_name);
    pf_selector_add_capture(&text, "prop.", key, "", capture);
    return pf_draft_line_of(draft, role, &text);
}

/* A door is opened by a key that has one of its values, as with colour = red on both. */
static void pair_door(pf_draft *draft, const pf_map *map, const pf_object *door, pf_property lock) {
    if (pf_is_false(lock.value) || pf_same_word(lock.value, "true") ||
        pf_same_word(lock.key, "tag"))
        return;
    for (const pf_object *key = map->objects; key < map->objects + map->object_count; key++) {
        for (size_t i = 0; *key->class_name && i < key->properties.count; i++) {
            if (!pf_same_word(key->properties.items[i].value, lock.value)) continue;
            pf_map_item item = pf_object_item(map, key);
            item.name = lock.value; /* as for an Item whose type is RedKey */
            if (has_class_of(PF_ROLE_DOOR, &item) || !pf_evidence_for(PF_ROLE_KEY, &item).key)
                continue;
            line_for_lock(draft, PF_ROLE_KEY, key, key->properties.items[i].key, "{name}")
                ->is_taken = true;
            line_for_lock(draft, PF_ROLE_DOOR, door, lock.key, "{name}")->is_taken = true;
        }
    }
}

/* A button refers to the door that it opens. */
static void add_buttons(pf_draft *draft, const pf_map *map, const pf_object *door) {
    for (const pf_object *at = map->objects; at < map->objects + map->object_count; at++) {
        for (size_t i = 0; *at->class_name && i < at->properties.count; i++) {
            const pf_property property = at->properties.items[i];
            if (!property.is_reference || strcmp(property.value, door->id) != 0) continue;
            const pf_map_item item = pf_object_item(map, at);
            if (!pf_looks_like_way_out(&item))
                pf_draft_count(line_for_lock(draft, PF_ROLE_KEY, at, property.key, "{target}"), map,
                               true);
        }
    }
}

static void draft_locks(pf_draft *draft) {
    const size_t first = draft->line_count;
    for (size_t i = 0; i < draft->editor_maps.count; i++) {
        const pf_map *map = draft->editor_maps.items[i];
        for (const pf_object *at = map->objects; at < map->objects + map->object_count; at++) {
            const pf_map_item item = pf_object_item(map, at);
            if (!has_class_of(PF_ROLE_DOOR, &item)) continue;
            for (size_t k = 0; k < at->properties.count && !pf_draft_has(draft, PF_ROLE_DOOR); k++)
                pair_door(draft, map, at, at->properties.items[k]);
            add_buttons(draft, map, at);
        }
    }
    /* Buttons alone are seldom all that opens a game's doors, so they make no door solid. */
    for (size_t i = first; pf_draft_has(draft, PF_ROLE_DOOR) && i < draft->line_count; i++)
        draft->lines[i].is_taken = true;
}

/* With a class of key and a class of door, and nothing to pair them, any key opens any door. */
static void take_plain_locks(pf_draft *draft) {
    pf_draft_line *key = NULL, *door = NULL;
    for (pf_draft_line *line = draft->lines; line < draft->lines + draft->line_count; line++) {
        if (!key && pf_starts_with_word(line->text, "key = object class=") &&
            !strchr(line->text, '{'))
            key = line;
        if (!door && pf_starts_with_word(line->text, "door = object class=")) door = line;
    }
    if (key && door && !pf_draft_has(draft, PF_ROLE_DOOR)) key->is_taken = door->is_taken = true;
}

/* ---- All of them ---- */

static void note_names(pf_draft *draft, const char *heading, bool of_objects) {
    enum { MOST_NAMES = 24, NAMES_IN_A_LINE = 6 };
    pf_index seen = {.allocator = pf_tool_memory};
    for (size_t i = 0; i < draft->editor_maps.count; i++) {
        const pf_map *map = draft->editor_maps.items[i];
        for (size_t k = 0; k < (of_objects ? map->object_count : map->layer_count); k++) {
            const char *name = of_objects ? map->objects[k].class_name : map->layers[k].name;
            uint32_t number = 0;
            if (!*name || !pf_add_word_if_new(&seen, name, &number) || number >= MOST_NAMES)
                continue;
            const char *separator = number % NAMES_IN_A_LINE ? "," : ",\n;  ";
            pf_text_format(&draft->notes, "%s %s", number == 0 ? heading : separator,
                           pf_escape(&draft->arena, name));
        }
    }
    if (seen.count > MOST_NAMES)
        pf_text_format(&draft->notes, " and %u more", seen.count - MOST_NAMES);
    if (seen.count > 0) pf_text_add_string(&draft->notes, "\n");
    pf_index_free(&seen);
}

void pf_draft_selectors(pf_draft *draft) {
    const size_t level_count = draft->editor_maps.count;
    selector_tally self = {draft, pf_draft_config(draft), .exceptions.allocator = pf_tool_memory};
    self.guesses = pf_arena_allocate(&draft->arena, pf_guess_rules.count, sizeof *self.guesses);
    for (size_t i = 0; i < pf_guess_rules.count; i++)
        self.guesses[i].exceptions.allocator = pf_tool_memory;
    for (size_t i = 0; i < level_count; i++) tally_map(&self, draft->editor_maps.items[i]);
    take_missing_walls(draft, self.unwalled_levels);
    for (size_t i = 0; i < pf_guess_rules.count; i++)
        add_guess(draft, pf_guess_rules.items[i], &self.guesses[i]);
    pf_index_free(&self.exceptions);
    pf_config_release(self.links);

    take_commonest(draft, PF_ROLE_SOLID, 1);
    draft_walls_by_layer(draft);
    take_commonest(draft, PF_ROLE_SPAWN, draft->link_count > 0 ? level_count / 2 : 1);
    take_commonest(draft, PF_ROLE_EXIT, 1);
    draft_locks(draft);
    if (draft->link_count == 0) take_plain_locks(draft);
    draft->is_side_view = is_side_view(draft);
    for (pf_draft_line *line = draft->lines; line < draft->lines + draft->line_count; line++)
        if (pf_is_side_view_role(line->role))
            line->is_taken = draft->is_side_view && line->levels > level_count / 20;
    note_names(draft, "; Layers:", false);
    note_names(draft, "; Classes of object:", true);
}
