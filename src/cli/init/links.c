/* Drafting the exits that lead to other levels: objects with a property that names one. */
#include "base/path.h"
#include "cli/init/draft.h"
#include "config/selector.h"
#include "formats/formats.h"

static const char SEPARATORS[] = " ,;:#|";

/* One way of writing a link, and how often it was seen. */
typedef struct {
    const char *start;     /* "exit = object class=warp" */
    const char *key;       /* of the property that names the level, if the class singles it out */
    const char *level;     /* the term that captures it */
    const char *arrival;   /* the terms that capture where one arrives, or "" */
    const char *in_pixels; /* the same with {px} and {py}, or NULL */
    const char *disabling; /* the key of a property that turns some of them off, or NULL */
    const char *class_name;
    bool is_in_script;
    size_t past_the_edge; /* how many arrivals would be off their level, as cells */
    pf_draft_line seen;
} link_form;

typedef struct {
    pf_draft *draft;
    pf_arena *arena;
    pf_index level_names;
    const pf_map **levels; /* by name */
    pf_index form_numbers;
    link_form *forms;
    size_t form_count;
} link_finder;

static const char *capture_term(pf_arena *arena, const char *key, const char *before,
                                const char *captures) {
    pf_text term = {.allocator = pf_tool_memory};
    pf_selector_add_capture(&term, key ? "prop." : "", key ? key : "name", before, captures);
    return pf_move_to_arena(arena, &term);
}

/* ---- Where a link leads ---- */

/* Whether the word names a level or a map's file. `level` is NULL if that is not here. */
static bool find_level(link_finder *finder, const char *word, size_t size, const pf_map **level) {
    char *name = pf_arena_lower_case(finder->arena, word, size);
    uint32_t number = pf_index_find(&finder->level_names, name, size);
    const char *extension = pf_path_extension(name);
    if (number == PF_ABSENT && (pf_has_level_extension(name) || pf_same_word(extension, ".lua")))
        number = pf_index_find(&finder->level_names, pf_path_name(name), pf_path_stem_size(name));
    *level = number == PF_ABSENT ? NULL : finder->levels[number];
    return *level || pf_same_word(extension, ".tmx") || pf_same_word(extension, ".tmj");
}

/* LDtk's IDs count, but not Tiled's, which any small number would match. */
static bool has_object(const pf_map *level, const char *name) {
    for (size_t i = 0; level && *name && i < level->object_count; i++)
        if (pf_same_word(level->objects[i].name, name) ||
            (level->format == PF_FORMAT_LDTK && strcmp(level->objects[i].id, name) == 0))
            return true;
    return false;
}

/* ---- Where it arrives ---- */

static bool is_number(const char *text, double *number) {
    const char *end = pf_scan_decimal(text, number);
    return end && !*end;
}

static bool is_past_edge(const pf_map *level, pf_point cell) {
    return level && (cell.x >= level->geometry.corner.x + level->width ||
                     cell.y >= level->geometry.corner.y + level->height);
}

/* As dest_y is to dest_x. */
static bool is_y_of(const char *y_key, const char *x_key) {
    while (*y_key && *y_key == *x_key) y_key++, x_key++;
    return pf_lower(*x_key) == 'x' && pf_lower(*y_key) == 'y' && strcmp(x_key + 1, y_key + 1) == 0;
}

static bool find_coordinates(pf_arena *arena, pf_properties properties, const pf_map *level,
                             link_form *form) {
    for (const pf_property *x = properties.items; x < properties.items + properties.count; x++) {
        for (const pf_property *y = properties.items; y < properties.items + properties.count;
             y++) {
            pf_point at;
            if (!is_y_of(y->key, x->key) || pf_starts_with_word(x->key, "offset") ||
                !is_number(x->value, &at.x) || !is_number(y->value, &at.y))
                continue;
            form->arrival = pf_arena_printf(arena, " %s %s", capture_term(arena, x->key, "", "{x}"),
                                            capture_term(arena, y->key, "", "{y}"));
            form->in_pixels =
                pf_arena_printf(arena, " %s %s", capture_term(arena, x->key, "", "{px}"),
                                capture_term(arena, y->key, "", "{py}"));
            form->past_the_edge = is_past_edge(level, at);
            return true;
        }
    }
    return false;
}

static void find_arrival(pf_arena *arena, const pf_object *object, const pf_map *level,
                         link_form *form) {
    for (size_t i = 0; i < object->properties.count; i++) {
        const pf_property property = object->properties.items[i];
        if (pf_same_text(property.key, form->key) || !has_object(level, property.value)) continue;
        form->arrival =
            pf_arena_printf(arena, " %s", capture_term(arena, property.key, "", "{entry}"));
        return;
    }
    if (!find_coordinates(arena, object->properties, level, form) && form->key &&
        has_object(level, object->name))
        form->arrival = " name={entry}";
}

/* The pattern for a level's name and what follows it in the same value: a cell, or an entry. */
static const char *captures_from(pf_arena *arena, const char *rest, const pf_map *level) {
    int64_t number = 0;
    const int first_gap = (int)strspn(rest, SEPARATORS);
    const char *after_x = pf_scan_integer(rest + first_gap, &number);
    const int gap = after_x ? (int)strspn(after_x, SEPARATORS) : 0;
    if (first_gap + gap < 8 && gap > 0 && pf_scan_integer(after_x + gap, &number))
        return pf_arena_printf(arena, "{level}%.*s{x}%.*s{y}*", first_gap, rest, gap, after_x);
    if (!*rest) return "{level}";
    return pf_arena_printf(arena, "{level}%c%s", *rest,
                           has_object(level, rest + 1) ? "{entry}" : "*");
}

/* ---- One object ---- */

/* As in act10 = "teleport cave.tmx,3,4". A script's steps are numbered, so their keys vary. */
static bool find_in_script(link_finder *finder, pf_property property, link_form *form) {
    enum { LONGEST_COMMAND = 100 };
    pf_arena *arena = finder->arena;
    const bool is_likely = pf_speaks_of_levels(property.key);
    for (const char *word = property.value;
         *(word += strspn(word, SEPARATORS)) && word - property.value < LONGEST_COMMAND;) {
        const size_t size = strcspn(word, SEPARATORS);
        const pf_map *level = NULL;
        const bool is_file = memchr(word, '.', size);
        if ((is_file || (is_likely && !pf_is_digit(*word))) &&
            find_level(finder, word, size, &level)) {
            const char *before =
                pf_arena_string(arena, property.value, (size_t)(word - property.value));
            int stem = (int)strlen(property.key);
            while (stem > 0 && pf_is_digit(property.key[stem - 1])) stem--;
            const char *key =
                pf_arena_printf(arena, "%.*s%s", stem, property.key, property.key[stem] ? "*" : "");
            form->level =
                capture_term(arena, key, before, captures_from(arena, word + size, level));
            form->is_in_script = true;
            return true;
        }
        word += size;
    }
    return false;
}

/* As in a door called "cave" or "To cave". LDtk names an entity after its class. */
static bool find_in_name(link_finder *finder, const pf_map_item *item, link_form *form) {
    static const char *const PREFIXES[] = {"", "to", "to ", "to_"};
    for (size_t i = 0; i < PF_COUNT(PREFIXES) && !pf_same_word(item->name, item->class_name); i++) {
        const pf_map *level = NULL;
        if (!pf_starts_with_word(item->name, PREFIXES[i])) continue;
        const char *name = item->name + strlen(PREFIXES[i]);
        if (!find_level(finder, name, strlen(name), &level)) continue;
        form->level = capture_term(finder->arena, NULL, PREFIXES[i], "{level}");
        find_arrival(finder->arena, item->object, level, form);
        return true;
    }
    return false;
}

static bool find_link(link_finder *finder, const pf_map *map, const pf_map_item *item,
                      link_form *form) {
    const bool is_way_out = pf_looks_like_way_out(item);
    const pf_map *level = NULL;
    for (size_t i = 0; i < item->properties.count; i++) {
        const pf_property property = item->properties.items[i];
        /* LDtk gives the level of every reference, even of a button's to its door. */
        const bool is_reference = map->format == PF_FORMAT_LDTK && strchr(property.key, '.');
        const bool is_own_name = pf_same_word(property.value, map->name);
        if (is_way_out ? is_reference && is_own_name : is_reference || is_own_name) continue;
        const bool is_likely = pf_speaks_of_levels(property.key) || strchr(property.value, '.') ||
                               (is_way_out && !pf_is_digit(*property.value));
        if (is_likely && find_level(finder, property.value, strlen(property.value), &level) &&
            (level || !strpbrk(property.value, SEPARATORS))) {
            form->key = property.key;
            form->level = capture_term(finder->arena, property.key, "", "{level}");
            find_arrival(finder->arena, item->object, level, form);
            return true;
        }
        if (find_in_script(finder, property, form)) return true;
    }
    return is_way_out && find_in_name(finder, item, form);
}

static void count_link(link_finder *finder, const pf_map *map, const pf_object *object) {
    const pf_map_item item = pf_object_item(map, object);
    link_form found = {.arrival = "", .class_name = object->class_name};
    if (!find_link(finder, map, &item, &found)) return;
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_add_string(&text, "exit = object");
    const bool by_layer =
        pf_names_passage(item.layer->name) || (!*object->class_name && !found.key);
    if (!found.is_in_script && (by_layer || *object->class_name))
        pf_selector_add_term(&text, "", by_layer ? "layer" : "class",
                             by_layer ? item.layer->name : object->class_name);
    found.start = pf_move_to_arena(finder->arena, &text);
    const char *whole =
        pf_arena_printf(finder->arena, "%s %s%s", found.start, found.level, found.arrival);
    uint32_t number = 0;
    if (pf_add_word_if_new(&finder->form_numbers, whole, &number))
        PF_APPEND(finder->forms, finder->form_count, found);
    else
        finder->forms[number].past_the_edge += found.past_the_edge;
    link_form *form = &finder->forms[number];
    pf_draft_count(&form->seen, map, true);
    if (!form->disabling) form->disabling = pf_disabling_property(object->properties);
    finder->draft->link_count++;
}

/* ---- The lines ---- */

static bool is_same_kind(const link_form *one, const link_form *other) {
    return pf_same_word(one->start, other->start) && pf_same_word(one->level, other->level);
}

/* Of the forms of one kind, the commonest that gives an arrival. The rest are likely mistakes. */
static bool is_best_of_kind(const link_finder *finder, const link_form *form) {
    for (const link_form *other = finder->forms; other < finder->forms + finder->form_count;
         other++) {
        const size_t ours = *form->arrival ? form->seen.objects : 0;
        const size_t theirs = *other->arrival ? other->seen.objects : 0;
        if (is_same_kind(form, other) && (theirs > ours || (theirs == ours && other < form)))
            return false;
    }
    return true;
}

/* Where more than a few of the class name no level, those are places to arrive, and not mistakes.
 */
static bool is_key_optional(const pf_draft *draft, const link_form *form) {
    size_t count = 0, lacking = 0;
    for (size_t i = 0; form->key && *form->class_name && i < draft->editor_maps.count; i++) {
        const pf_map *map = draft->editor_maps.items[i];
        for (const pf_object *at = map->objects; at < map->objects + map->object_count; at++) {
            if (!pf_same_word(at->class_name, form->class_name)) continue;
            bool has_key = false;
            for (size_t k = 0; k < at->properties.count; k++)
                has_key |= pf_same_word(at->properties.items[k].key, form->key);
            count++;
            lacking += !has_key;
        }
    }
    return lacking > 2 && lacking > count / 100;
}

static void add_line(pf_draft *draft, const link_form *form) {
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_add_string(&text, form->start);
    if (form->disabling) pf_selector_add_term(&text, "!prop.", form->disabling, "");
    if (is_key_optional(draft, form)) pf_selector_add_term(&text, "prop.", form->key, "");
    const bool in_pixels = form->past_the_edge > form->seen.objects / 2;
    pf_text_format(&text, " %s%s", form->level, in_pixels ? form->in_pixels : form->arrival);
    pf_draft_line *line = pf_draft_line_of(draft, PF_ROLE_EXIT, &text);
    line->levels = form->seen.levels;
    line->objects = form->seen.objects;
    line->is_taken = form->seen.objects > draft->link_count / 50; /* or else a chance likeness */
}

void pf_draft_links(pf_draft *draft) {
    const pf_map_list maps = draft->editor_maps;
    const pf_index empty = {.allocator = pf_tool_memory};
    pf_arena arena = {.allocator = pf_tool_memory};
    link_finder finder = {draft, &arena, empty, .form_numbers = empty};
    finder.levels = pf_arena_allocate(&arena, maps.count, sizeof(pf_map *));
    for (uint32_t i = 0, number = 0; i < maps.count; i++) {
        const size_t size = strlen(maps.items[i]->name);
        const char *name = pf_arena_lower_case(&arena, maps.items[i]->name, size);
        if (size > 0 && pf_add_if_new(&finder.level_names, name, size, &number))
            finder.levels[number] = maps.items[i];
    }
    for (size_t i = 0; i < maps.count; i++)
        for (size_t k = 0; k < maps.items[i]->object_count; k++)
            count_link(&finder, maps.items[i], &maps.items[i]->objects[k]);
    for (size_t i = 0; i < finder.form_count; i++)
        if (is_best_of_kind(&finder, &finder.forms[i])) add_line(draft, &finder.forms[i]);
    pf_free(&pf_tool_memory, finder.forms);
    pf_index_free(&finder.form_numbers);
    pf_index_free(&finder.level_names);
    pf_arena_free(&arena);
}
