/* What the usual habits guessed of an editor's level, and where they are in doubt. */
#include <string.h>

#include "base/text.h"
#include "level/state.h"

typedef struct {
    const pf_rulebook *book;
    pf_arena *arena;
    pf_text text;   /* the doubt being written */
    pf_index lines; /* the lines of config that have been suggested */
    pf_doubt *doubts;
    size_t doubt_count;
} inquiry;

static pf_status list_guesses(const pf_matcher *matcher, pf_arena *arena, pf_names *guesses) {
    const pf_rules rules = matcher->rules;
    const char **lines = pf_arena_allocate(arena, rules.count, sizeof *lines);
    if (!lines) return PF_NO_MEMORY;
    *guesses = (pf_names){lines, 0};
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i]->source == PF_FROM_HABITS && pf_matches_anything(matcher, i))
            lines[guesses->count++] = rules.items[i]->text;
    return PF_OK;
}

/* ---- Writing a doubt ---- */

static void write_term(pf_text *text, const char *term, const char *value) {
    const char *quote = !strpbrk(value, " \t,;#'\"") ? "" : strchr(value, '"') ? "'" : "\"";
    pf_text_format(text, " %s%s=%s%s", quote, term, value, quote);
}

/* Keeps the text as a doubt, unless an earlier one ended as it does from `advice` on. */
static pf_status keep_doubt(inquiry *ask, const pf_object *object, size_t advice) {
    PF_TRY(ask->text.status);
    uint32_t number = 0;
    PF_TRY(pf_index_add(&ask->lines, ask->text.bytes + advice, ask->text.size - advice, &number));
    if (number < ask->doubt_count) return PF_OK;
    const char *message = pf_arena_string(ask->arena, ask->text.bytes, ask->text.size);
    if (!message) return PF_NO_MEMORY;
    PF_TRY(PF_RESERVE(&ask->arena->allocator, ask->doubts, ask->doubt_count + 1));
    ask->doubts[ask->doubt_count++] = (pf_doubt){message, object};
    return PF_OK;
}

/* ---- Spawns ---- */

static bool is_guessed_spawn(const pf_mark *mark) {
    while (mark && !(mark->kind == PF_SPAWN && mark->guessed)) mark = mark->next;
    return mark;
}

/* Of several, one called player or start is the likeliest to be the player's. */
static bool sounds_like_player(const pf_object *object) {
    return pf_pattern_matches("*player*", object->name, NULL) ||
           pf_pattern_matches("*player*", object->class_name, NULL) ||
           pf_same_word(object->name, "start") || pf_same_word(object->class_name, "start");
}

static pf_status doubt_spawns(inquiry *ask) {
    const pf_object *likeliest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < ask->book->object_count; i++) {
        const pf_object *object = ask->book->objects[i].object;
        if (!is_guessed_spawn(ask->book->objects[i].marks)) continue;
        if (!likeliest || (sounds_like_player(object) && !sounds_like_player(likeliest)))
            likeliest = object;
        count++;
    }
    if (count < 2) return PF_OK;
    pf_text_format(&ask->text,
                   "%zu objects look like the spawn, and some may be monsters; say which is the "
                   "player's under [tiles], as in: spawn = object",
                   count);
    if (*likeliest->class_name) write_term(&ask->text, "class", likeliest->class_name);
    if (*likeliest->name) write_term(&ask->text, "name", likeliest->name);
    return keep_doubt(ask, likeliest, 0);
}

/* ---- Doors and keys ---- */

static bool is_small(char letter) {
    return letter >= 'a' && letter <= 'z';
}

static bool is_letter(char letter) {
    return is_small(pf_lower(letter));
}

/* Whether a word of a name begins at `at`: in RedKey and red_key, but not in monkey. */
static bool is_word_edge(const char *name, const char *at) {
    return at == name || !is_letter(at[-1]) || !is_letter(*at) ||
           (is_small(at[-1]) && !is_small(*at));
}

static bool has_word(const char *name, const char *word) {
    for (const char *at = name; *at; at++) {
        if (!pf_starts_with_word(at, word) || !is_word_edge(name, at)) continue;
        const char *end = at + strlen(word);
        if (is_word_edge(name, end) || (pf_lower(*end) == 's' && is_word_edge(name, end + 1)))
            return true;
    }
    return false;
}

/* A rule covers the object, or an empty list says that the game has nothing in this role. */
static bool is_settled(const pf_matcher *matcher, const pf_object *object, pf_role role) {
    for (size_t i = 0; i < matcher->rules.count; i++) {
        const pf_rule *rule = matcher->rules.items[i];
        if (rule->role == role && !rule->is_selector && rule->tiles.count == 0) return true;
        const bool guesses_wall = rule->source == PF_FROM_HABITS && rule->role == PF_ROLE_SOLID;
        if (!guesses_wall && pf_matches_object(matcher, i, object, NULL)) return true;
    }
    return false;
}

static pf_status doubt_object(inquiry *ask, const pf_object *object) {
    const bool by_class =
        has_word(object->class_name, "door") || has_word(object->class_name, "key");
    const char *called = by_class ? object->class_name : object->name;
    const bool is_key = has_word(called, "key");
    if (!is_key && !has_word(called, "door")) return PF_OK;
    if (is_settled(&ask->book->matcher, object, is_key ? PF_ROLE_KEY : PF_ROLE_DOOR)) return PF_OK;

    const char *role = is_key ? "key" : "door";
    pf_text_clear(&ask->text);
    pf_text_format(&ask->text,
                   "\"%s\" looks like a %s, but no rule covers it; under [tiles], add \"%s =\" if "
                   "it is none, or else: ",
                   called, role, role);
    const size_t advice = ask->text.size;
    pf_text_format(&ask->text, "%s = object", role);
    write_term(&ask->text, by_class ? "class" : "name", called);
    return keep_doubt(ask, object, advice);
}

static pf_status find_doubts(inquiry *ask, pf_habits *habits) {
    const pf_map *map = ask->book->matcher.map;
    PF_TRY(doubt_spawns(ask));
    for (size_t i = 0; i < map->object_count; i++) PF_TRY(doubt_object(ask, &map->objects[i]));
    habits->doubts =
        pf_arena_duplicate(ask->arena, ask->doubts, ask->doubt_count, sizeof *ask->doubts);
    if (!habits->doubts) return PF_NO_MEMORY;
    habits->doubt_count = ask->doubt_count;
    return PF_OK;
}

pf_status pf_level_habits(const pf_level *level, pf_arena *arena, pf_habits *habits) {
    const pf_rulebook *book = level->agents[0].book;
    *habits = (pf_habits){0};
    if (!level->family->map->from_editor) return PF_OK;
    PF_TRY(list_guesses(&book->matcher, arena, &habits->guesses));
    if (habits->guesses.count == 0) return PF_OK;

    inquiry ask = {.book = book,
                   .arena = arena,
                   .text.allocator = arena->allocator,
                   .lines.allocator = arena->allocator};
    const pf_status status = find_doubts(&ask, habits);
    pf_text_free(&ask.text);
    pf_index_free(&ask.lines);
    pf_free(&arena->allocator, ask.doubts);
    return status;
}
