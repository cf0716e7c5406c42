/* Packs a scene for the page. What grows with a level's area is a list of numbers, in the order of
 * pf_json_of_drawing. They are zigzag varints as in Protocol Buffers, deflated and in base 64. */
#include "cli/page_drawing.h"

#include <math.h>
#include <zlib.h>

#include "cli/output.h"
#include "cli/shapes.h"
#include "cli/view.h"
#include "level/level.h"
#include "level/matcher.h"

enum { NO_RULES = 0, LINE_UNITS = 64 /* to one of the tiling's */ };

json_t *pf_json_of_shown_text(const char *text) {
    pf_arena arena = {.allocator = pf_tool_memory};
    json_t *json = json_string(pf_escape_mid_line(&arena, text));
    pf_arena_free(&arena);
    return json;
}

static json_t *json_of_point(pf_point point) {
    return json_pack("{sf sf}", "x", point.x, "y", point.y);
}

/* ---- The tables ---- */

static json_t *json_of_colour(pf_rgb colour) {
    return colour ? json_sprintf("#%06x", (unsigned)colour) : json_null();
}

static json_t *json_of_icon(pf_symbol symbol, char detail) {
    static const char *const KINDS[] = {[PF_STROKE_PART] = "stroke",
                                        [PF_SQUARE_PART] = "square",
                                        [PF_DIAMOND_PART] = "diamond",
                                        [PF_LETTER_PART] = "letter"};
    const pf_icon icon = pf_icon_of(symbol, detail);
    json_t *parts = json_array();
    for (size_t i = 0; i < PF_MOST_ICON_PARTS && icon.parts[i].radius > 0; i++) {
        const pf_icon_part *part = &icon.parts[i];
        pf_json_append(parts,
                       json_pack("{ss sf so so so so sf}", "kind", KINDS[part->kind], "radius",
                                 part->radius, "colour", json_of_colour(part->colour), "edge",
                                 json_of_colour(part->edge), "from", json_of_point(part->from),
                                 "to", json_of_point(part->to), "leastSize", part->least_size));
    }
    const pf_symbol_style *style = &pf_symbol_styles[symbol];
    return json_pack("{ss so sf sf ss so}", "meaning", style->meaning, "colour",
                     json_of_colour(style->colour), "leastSize", icon.least_size, "scale",
                     icon.scale, "letter", icon.letter, "parts", parts);
}

static uint32_t icon_number(pf_page_tables *tables, pf_symbol symbol, char detail) {
    const char key[] = {(char)symbol, detail};
    uint32_t number = 0;
    if (pf_add_if_new(&tables->icons.keys, key, sizeof key, &number))
        pf_json_append(tables->icons.items, json_of_icon(symbol, detail));
    return number;
}

static uint32_t rule_number(pf_page_tables *tables, const pf_rule *rule) {
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_add_string(&text, rule->text);
    if (rule->source == PF_FROM_CONFIG)
        pf_text_format(&text, "  ; line %d", rule->line);
    else
        pf_text_add_string(&text, rule->source == PF_FROM_DEFAULTS ? "  ; default" : "  ; guessed");
    uint32_t number = 0;
    if (pf_add_if_new(&tables->rules.keys, text.bytes, text.size, &number))
        pf_json_append(tables->rules.items, pf_json_of_shown_text(text.bytes));
    pf_text_free(&text);
    return number;
}

/* For a table whose values are lists of numbers. */
static uint32_t row_number(pf_page_table *table, const uint32_t *row, size_t count) {
    uint32_t number = 0;
    if (!pf_add_if_new(&table->keys, row, count * sizeof *row, &number)) return number;
    json_t *json = pf_json_append(table->items, json_array());
    for (size_t i = 0; i < count; i++) pf_json_append(json, json_integer(row[i]));
    return number;
}

static pf_page_table create_table(json_t *page, const char *name) {
    return (pf_page_table){{.allocator = pf_tool_memory}, pf_json_set(page, name, json_array())};
}

pf_page_tables pf_page_tables_create(json_t *page) {
    pf_page_tables tables;
    tables.icons = create_table(page, "icons");
    tables.rules = create_table(page, "rules");
    tables.rule_lists = create_table(page, "ruleLists");
    tables.cell_kinds = create_table(page, "cellKinds");
    row_number(&tables.rule_lists, &(uint32_t){0}, 0); /* NO_RULES */
    /* A symbol is the number of its own plain icon. */
    for (pf_symbol symbol = 0; symbol < PF_SYMBOL_COUNT; symbol++) icon_number(&tables, symbol, 0);
    json_t *pens = pf_json_set(page, "pens", json_array());
    for (const pf_pen *pen = pf_pens; pen < pf_pens + PF_PENS; pen++)
        pf_json_append(pens,
                       json_pack("{si sf sf si}", "icon", (int)pen->symbol, "radius", pen->radius,
                                 "leastRadius", pen->least_radius, "dash", pen->dash));
    pf_json_set(page, "lineUnits", json_integer(LINE_UNITS));
    return tables;
}

void pf_page_tables_free(pf_page_tables *tables) {
    pf_index_free(&tables->icons.keys);
    pf_index_free(&tables->rules.keys);
    pf_index_free(&tables->rule_lists.keys);
    pf_index_free(&tables->cell_kinds.keys);
}

/* ---- The rules that match each cell ---- */

/* A list of rules is an earlier list and one rule more. */
typedef struct {
    pf_page_tables *tables;
    pf_matcher matcher;
    uint32_t *lists; /* for each cell */
} rule_finder;

static uint32_t with_rule(rule_finder *self, uint32_t list, uint32_t rule) {
    return row_number(&self->tables->rule_lists, (uint32_t[]){list, rule}, 2);
}

static void add_to_cell(rule_finder *self, pf_cell cell, uint32_t rule) {
    uint32_t *list = &self->lists[cell.y * self->matcher.map->width + cell.x];
    *list = with_rule(self, *list, rule);
}

/* The rule's number in the page's table, or PF_ABSENT if it does not match. */
static uint32_t match(rule_finder *self, size_t index, const pf_map_item *item) {
    const pf_rule *rule = self->matcher.rules.items[index];
    const bool matches = rule->role != PF_ROLE_LAYERS &&
                         pf_matcher_sees(&self->matcher, index, item->layer_number) &&
                         pf_matches(&self->matcher, index, item, NULL);
    return matches ? rule_number(self->tables, rule) : PF_ABSENT;
}

static void match_tiles(rule_finder *self) {
    const pf_map *map = self->matcher.map;
    const uint32_t count = pf_stacks_count(&map->stacks);
    uint32_t *lists = pf_allocate_zeroed(&pf_tool_memory, count, sizeof *lists);
    for (uint32_t stack = PF_EMPTY_STACK + 1; stack < count; stack++) {
        const pf_stack top = pf_stacks_top(&map->stacks, stack);
        lists[stack] = lists[top.below];
        if (top.tile == PF_NO_TILE) continue;
        const pf_map_item item = pf_tile_item(map, top.layer, top.tile);
        const bool is_large = pf_is_large_tile(map, item.tileset, item.info);
        for (size_t i = 0; i < self->matcher.rules.count; i++) {
            if (is_large && self->matcher.rules.items[i]->covers_shape) continue;
            const uint32_t rule = match(self, i, &item);
            if (rule != PF_ABSENT) lists[stack] = with_rule(self, lists[stack], rule);
        }
    }
    for (int32_t i = 0; i < map->width * map->height; i++) self->lists[i] = lists[map->cells[i]];
    pf_free(&pf_tool_memory, lists);
}

/* For an object or a large tile. Both sets of cells count from `origin`. */
static void match_area(rule_finder *self, pf_map_item item, pf_cell origin, pf_spans own,
                       pf_spans shape) {
    const pf_map *map = self->matcher.map;
    for (size_t i = 0; i < self->matcher.rules.count; i++) {
        const pf_spans spans = self->matcher.rules.items[i]->covers_shape ? shape : own;
        const uint32_t rule = match(self, i, &item);
        for (size_t k = 0; rule != PF_ABSENT && k < spans.count; k++) {
            const pf_span span = pf_span_on_map(map, spans.items[k], origin);
            for (int32_t x = span.x; x < span.x + span.length; x++)
                add_to_cell(self, (pf_cell){x, span.y}, rule);
        }
    }
}

static void match_edge(rule_finder *self, size_t index) {
    const pf_map *map = self->matcher.map;
    const pf_rule *rule = self->matcher.rules.items[index];
    const pf_box edge = pf_map_edge(map, rule->edge->side);
    const uint32_t number = rule_number(self->tables, rule);
    for (pf_cell cell = edge.first; cell.y <= edge.last.y; cell.y++)
        for (cell.x = edge.first.x; cell.x <= edge.last.x; cell.x++)
            if (pf_matches_edge(&self->matcher, index, cell)) add_to_cell(self, cell, number);
}

/* The caller frees the result. */
static uint32_t *find_rule_lists(pf_page_tables *tables, const pf_scene *scene) {
    const pf_map *map = pf_level_map(scene->level);
    const pf_profile *profile = NULL;
    pf_require_memory(
        pf_config_profile(pf_level_config(scene->level), scene->agent, &profile, NULL));
    rule_finder self = {.tables = tables,
                        .lists =
                            pf_allocate(&pf_tool_memory, (size_t)map->width * (size_t)map->height,
                                        sizeof *self.lists)};
    pf_require_memory(pf_matcher_init(&self.matcher, map, pf_rules_in_force(profile, map)));
    match_tiles(&self);
    for (size_t i = 0; i < self.matcher.rules.count; i++)
        if (self.matcher.rules.items[i]->edge) match_edge(&self, i);
    for (size_t i = 0; i < map->large_tile_count; i++) {
        const pf_large_tile *tile = &map->large_tiles[i];
        match_area(&self, pf_tile_item(map, tile->layer, tile->tile), tile->cell, (pf_spans){0},
                   *tile->shape);
    }
    for (size_t i = 0; i < map->object_count; i++) {
        const pf_object *object = &map->objects[i];
        match_area(&self, pf_object_item(map, object), (pf_cell){0, 0}, object->spans,
                   object->shape);
    }
    pf_matcher_free(&self.matcher);
    return self.lists;
}

/* ---- The numbers ---- */

typedef struct {
    pf_page_tables *tables;
    const pf_scene *scene;
    pf_text numbers;
    int32_t last_cell;  /* a cell is written as its index, less this */
    pf_cell last_point; /* and a point likewise */
    pf_segment line;    /* not yet written, as the next may make it longer */
    bool has_line;
} drawing_packer;

static void add_number(drawing_packer *self, int64_t number) {
    char bytes[10];
    size_t size = 0;
    uint64_t rest = number < 0 ? 2 * (uint64_t)-number - 1 : 2 * (uint64_t)number;
    for (; rest >= 0x80; rest >>= 7) bytes[size++] = (char)(rest | 0x80);
    bytes[size++] = (char)rest;
    pf_text_add(&self->numbers, bytes, size);
}

static void add_cell(drawing_packer *self, pf_cell cell) {
    const int32_t index = cell.y * self->scene->width + cell.x;
    add_number(self, index - self->last_cell);
    self->last_cell = index;
}

static void add_point(drawing_packer *self, pf_point point) {
    const pf_cell units = {(int32_t)round(point.x * LINE_UNITS),
                           (int32_t)round(point.y * LINE_UNITS)};
    add_number(self, units.x - self->last_point.x);
    add_number(self, units.y - self->last_point.y);
    self->last_point = units;
}

/* The kind of each cell, row by row. */
static void add_cell_kinds(drawing_packer *self) {
    const pf_scene *scene = self->scene;
    uint32_t *lists = find_rule_lists(self->tables, scene);
    uint32_t last[4] = {PF_ABSENT}, number = 0;
    for (pf_cell cell = {0, 0}; cell.y < scene->height; cell.y++) {
        for (cell.x = 0; cell.x < scene->width; cell.x++) {
            const pf_scene_cell *shown = pf_scene_at(scene, cell);
            const uint32_t kind[] = {shown->ground, shown->feature,
                                     pf_grid_get(scene->grid, cell).cost,
                                     lists[shown - scene->cells]};
            if (memcmp(kind, last, sizeof kind) != 0)
                number = row_number(&self->tables->cell_kinds, kind, PF_COUNT(kind));
            memcpy(last, kind, sizeof kind);
            add_number(self, number);
        }
    }
    pf_free(&pf_tool_memory, lists);
}

/* Their count, and then the icon and the cell of each. */
static void add_sprites(drawing_packer *self) {
    const pf_scene *scene = self->scene;
    add_number(self, (int64_t)scene->sprite_count);
    for (size_t i = 0; i < scene->sprite_count; i++) {
        const pf_sprite *sprite = &scene->sprites[i];
        add_number(self, icon_number(self->tables, sprite->symbol, sprite->detail));
        add_cell(self, sprite->cell);
    }
}

/* For each, its count of cells and then those. Returns what each is called. The exits come first,
 * as in the level's report. */
static json_t *add_markers(drawing_packer *self) {
    static const struct {
        pf_marker_kind kind;
        const char *noun;
    } KINDS[] = {{PF_EXIT, "exit"},
                 {PF_SPAWN, "spawn"},
                 {PF_KEY, "key"},
                 {PF_DOOR, "door"},
                 {PF_PORTAL, "portal"}};
    json_t *names = json_array();
    for (size_t kind = 0; kind < PF_COUNT(KINDS); kind++) {
        pf_markers markers = self->scene->exits;
        if (KINDS[kind].kind != PF_EXIT)
            pf_require_memory(pf_level_agent_markers(self->scene->level, self->scene->agent,
                                                     KINDS[kind].kind, &markers));
        for (size_t i = 0; i < markers.count; i++) {
            const pf_marker *marker = &markers.items[i];
            pf_json_append(names, json_pack("{ss so}", "noun", KINDS[kind].noun, "name",
                                            pf_json_of_shown_text(marker->name)));
            add_number(self, (int64_t)marker->cells.count);
            for (size_t k = 0; k < marker->cells.count; k++) add_cell(self, marker->cells.items[k]);
        }
    }
    return names;
}

/* Its pen, its route and its two ends. */
static void finish_line(drawing_packer *self) {
    if (!self->has_line) return;
    add_number(self, self->line.kind);
    add_number(self, (int64_t)self->line.route);
    add_point(self, self->line.from);
    add_point(self, self->line.to);
}

static bool continues_straight(pf_segment line, pf_segment next) {
    const pf_point one = {line.to.x - line.from.x, line.to.y - line.from.y};
    const pf_point other = {next.to.x - next.from.x, next.to.y - next.from.y};
    return line.kind == next.kind && line.route == next.route && line.to.x == next.from.x &&
           line.to.y == next.from.y && fabs(one.x * other.y - one.y * other.x) < 1e-6 &&
           one.x * other.x + one.y * other.y > 0;
}

static void add_segment(void *context, pf_segment segment) {
    drawing_packer *self = context;
    if (self->has_line && continues_straight(self->line, segment))
        segment.from = self->line.from;
    else
        finish_line(self);
    self->line = segment;
    self->has_line = true;
}

/* ---- A drawing ---- */

static void add_base64(pf_text *text, const unsigned char *bytes, size_t size) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t done = 0; done < size; done += 3) {
        const size_t taken = PF_MIN(size - done, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < taken; i++) bits |= (uint32_t)bytes[done + i] << (16 - 8 * i);
        char group[] = "====";
        for (size_t i = 0; i <= taken; i++) group[i] = DIGITS[bits >> (18 - 6 * i) & 63];
        pf_text_add(text, group, 4);
    }
}

/* Frees the text. */
static json_t *json_of_deflated(pf_text *text) {
    enum { EFFORT = 4 }; /* of 9; more gains little, and is slow on a large level */
    uLongf size = compressBound((uLong)text->size);
    unsigned char *deflated = pf_allocate(&pf_tool_memory, size, 1);
    if (compress2(deflated, &size, (const unsigned char *)text->bytes, (uLong)text->size, EFFORT) !=
        Z_OK)
        pf_out_of_memory();
    pf_text_clear(text);
    add_base64(text, deflated, size);
    json_t *json = json_string(text->bytes);
    pf_free(&pf_tool_memory, deflated);
    pf_text_free(text);
    return json;
}

static json_t *json_of_tiling(const pf_scene *scene) {
    const pf_tiling tiling = pf_tiling_of(scene);
    /* The pattern repeats after two columns and two rows. */
    json_t *centres = json_array();
    for (int32_t i = 0; i < 4; i++)
        pf_json_append(centres, json_of_point(pf_tiling_centre(&tiling, (pf_cell){i % 2, i / 2})));
    return json_pack("{si sf sf sf so so so}", "sides", tiling.shape.sides, "turn",
                     tiling.shape.turn, "size", tiling.size, "room", tiling.room, "pitch",
                     json_of_point(tiling.pitch), "end", json_of_point(tiling.end), "centres",
                     centres);
}

static json_t *json_of_legend(const pf_scene *scene) {
    bool used[PF_SYMBOL_COUNT] = {0};
    pf_list_symbols(scene, used);
    json_t *legend = json_array();
    for (pf_symbol symbol = 0; symbol < PF_SYMBOL_COUNT; symbol++)
        if (used[symbol]) pf_json_append(legend, json_integer(symbol));
    return legend;
}

json_t *pf_json_of_drawing(pf_page_tables *tables, const pf_scene *scene) {
    drawing_packer self = {.tables = tables, .scene = scene, .numbers.allocator = pf_tool_memory};
    add_cell_kinds(&self);
    add_sprites(&self);
    json_t *markers = add_markers(&self);
    pf_trace_lines(scene, add_segment, &self);
    finish_line(&self);
    return json_pack("{so so so so}", "tiling", json_of_tiling(scene), "legend",
                     json_of_legend(scene), "markers", markers, "numbers",
                     json_of_deflated(&self.numbers));
}
