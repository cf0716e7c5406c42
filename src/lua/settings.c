#include "lua/settings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "lua/list.h"

#define SQRT2 1.4142135623730951

typedef struct {
    pf_lua_settings *settings;
    lua_State *L;
    const char *section, *key;
    pf_error *error;
} table_walk;

static pf_text *begin_line(const table_walk *walk) {
    pf_text *lines = &walk->settings->lines;
    pf_text_add(lines, walk->section, strlen(walk->section) + 1);
    pf_text_add(lines, walk->key, strlen(walk->key) + 1);
    walk->settings->count++;
    return lines;
}

static bool takes_names(const char *key) {
    return pf_same_word(key, "layers") || pf_same_word(key, "keys") || pf_same_word(key, "agents");
}

/* One character is a tile, and an item of a list of names is a name, whatever punctuation it has.
 * Any other string reads as it would in a file. */
static void add_string(const table_walk *walk, const char *string, bool is_item) {
    pf_text *lines = &walk->settings->lines;
    const bool is_tile = pf_tile_of_character(string, strlen(string)) != PF_NO_TILE;
    const char *quote = "";
    if (is_tile || (is_item && takes_names(walk->key))) quote = strchr(string, '"') ? "'" : "\"";
    pf_text_add_string(lines, quote);
    pf_text_add_string(lines, string);
    pf_text_add_string(lines, quote);
}

static void add_integer(pf_text *lines, int64_t integer) {
    if (integer >= 0 && integer <= 9) /* most are, and formatting costs as much as a short route */
        pf_text_add(lines, &"0123456789"[integer], 1);
    else
        pf_text_format(lines, "%" PRId64, integer);
}

/* Adds a line for the value on top of the stack. */
static void add_value(const table_walk *walk, bool is_item) {
    lua_State *L = walk->L;
    pf_text *lines = begin_line(walk);
    const char *string = pf_lua_to_string(L, -1);
    int64_t integer = 0;
    if (string)
        add_string(walk, string, is_item);
    else if (pf_lua_to_integer(L, -1, &integer))
        add_integer(lines, integer);
    else if (lua_type(L, -1) == LUA_TNUMBER && lua_tonumber(L, -1) == SQRT2)
        pf_text_add_string(lines, "sqrt2");
    else
        pf_lua_note_error(walk->error,
                          "'%s' takes text, a whole number or a list of those, not this %s",
                          walk->key, luaL_typename(L, -1));
    pf_text_add(lines, "", 1);
}

/* Adds a line for each item of the list on top of the stack, as a repeated key adds to a list. */
static void add_list(const table_walk *walk) {
    lua_State *L = walk->L;
    const int list = lua_gettop(L);
    const pf_lua_keys keys = pf_lua_scan_keys(L, list);
    const bool has_hole = keys.count < keys.highest;
    if (has_hole || keys.has_zero || keys.has_other_number || keys.has_name) {
        pf_lua_note_error(walk->error,
                          "'%s' %s; a name with a dot is one key, as in [\"cost.5\"] or "
                          "[\"agent.bat\"]",
                          walk->key,
                          has_hole ? "is a list with a hole" : "is a table but not a list");
        return;
    }
    if (keys.count == 0) pf_text_add(begin_line(walk), "", 1);
    for (int64_t i = 1; i <= keys.count; i++) {
        lua_rawgeti(L, list, i);
        add_value(walk, true);
        lua_pop(L, 1);
    }
}

static void add_section(table_walk *walk, int table) {
    lua_State *L = walk->L;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        walk->key = pf_lua_to_string(L, -2);
        if (!walk->key)
            pf_lua_note_error(walk->error, "settings need names, as in {moves = 8}");
        else if (lua_istable(L, -1))
            add_list(walk);
        else
            add_value(walk, false);
    }
}

static void add_sections(table_walk *walk, int table) {
    lua_State *L = walk->L;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        walk->section = pf_lua_to_string(L, -2);
        if (walk->section && lua_istable(L, -1))
            add_section(walk, lua_gettop(L));
        else
            pf_lua_note_error(walk->error,
                              "'%s' is not a section; a config is like {movement = {moves = 8}}",
                              walk->section ? walk->section : luaL_typename(L, -2));
    }
}

static table_walk begin_walk(pf_lua_settings *settings, lua_State *L, pf_error *error) {
    pf_text_clear(&settings->lines);
    settings->count = 0;
    error->cause[0] = '\0';
    return (table_walk){.settings = settings, .L = L, .section = "", .error = error};
}

static pf_status end_walk(const table_walk *walk) {
    return walk->error->cause[0] ? PF_BAD_INPUT : walk->settings->lines.status;
}

/* The items of one list keep their order, which is that of their text. */
static int compare_settings(const void *one, const void *other) {
    const pf_setting *a = one, *b = other;
    int order = strcmp(a->section, b->section);
    if (order == 0) order = strcmp(a->key, b->key);
    return order != 0 ? order : (a->value > b->value) - (a->value < b->value);
}

static const char *take_string(const char **next) {
    const char *string = *next;
    *next += strlen(string) + 1;
    return string;
}

pf_status pf_lua_sort_settings(pf_lua_settings *settings) {
    PF_TRY(PF_RESERVE(&settings->lines.allocator, settings->sorted, settings->count + 1));
    const char *next = settings->lines.bytes;
    for (pf_setting *line = settings->sorted; line < settings->sorted + settings->count; line++) {
        line->section = take_string(&next);
        line->key = take_string(&next);
        line->value = take_string(&next);
    }
    qsort(settings->sorted, settings->count, sizeof *settings->sorted, compare_settings);
    return PF_OK;
}

pf_status pf_lua_read_section(pf_lua_settings *settings, lua_State *L, int table, pf_error *error) {
    table_walk walk = begin_walk(settings, L, error);
    if (table) add_section(&walk, table);
    PF_TRY(end_walk(&walk));
    return pf_lua_sort_settings(settings);
}

pf_status pf_lua_read_sections(pf_lua_settings *settings, lua_State *L, int table,
                               pf_error *error) {
    table_walk walk = begin_walk(settings, L, error);
    if (table) add_sections(&walk, table);
    return end_walk(&walk);
}

void pf_lua_settings_free(pf_lua_settings *settings) {
    pf_free(&settings->lines.allocator, settings->sorted);
    pf_text_free(&settings->lines);
}
