/* Lua tables as the settings of a config. Tables are read raw and Lua allocates nothing meanwhile,
 * so no script can run, and one set of buffers serves every call. */
#include "lua/config.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "lua/tables.h"

#define SQRT2 1.4142135623730951

/* ---- From a table to text ---- */

/* Writes the section, key and value of each setting, all ending in NULs. */
typedef struct {
    lua_State *L;
    pf_text *text;
    size_t count;
    const char *section, *key;
    pf_error *error;
} settings_writer;

static void begin_setting(settings_writer *writer) {
    pf_text_add(writer->text, writer->section, strlen(writer->section) + 1);
    pf_text_add(writer->text, writer->key, strlen(writer->key) + 1);
    writer->count++;
}

static bool takes_names(const char *key) {
    return pf_same_word(key, "layers") || pf_same_word(key, "keys") || pf_same_word(key, "agents");
}

/* One character is a tile, and an item of a list of names is a name, whatever punctuation it has.
 * Any other string reads as it would in a file. */
static void write_string(const settings_writer *writer, const char *string, bool is_item) {
    const bool is_tile = pf_tile_of_character(string, strlen(string)) != PF_NO_TILE;
    const char *quote = "";
    if (is_tile || (is_item && takes_names(writer->key))) quote = strchr(string, '"') ? "'" : "\"";
    pf_text_add_string(writer->text, quote);
    pf_text_add_string(writer->text, string);
    pf_text_add_string(writer->text, quote);
}

static void write_integer(pf_text *text, int64_t integer) {
    if (integer >= 0 && integer <= 9) /* most are, and formatting costs as much as a short route */
        pf_text_add(text, &"0123456789"[integer], 1);
    else
        pf_text_format(text, "%" PRId64, integer);
}

/* Writes a setting for the value on top of the stack. */
static void write_value(settings_writer *writer, bool is_item) {
    lua_State *L = writer->L;
    begin_setting(writer);
    const char *string = pf_lua_to_string(L, -1);
    int64_t integer = 0;
    if (string)
        write_string(writer, string, is_item);
    else if (pf_lua_to_integer(L, -1, &integer))
        write_integer(writer->text, integer);
    else if (lua_type(L, -1) == LUA_TNUMBER && lua_tonumber(L, -1) == SQRT2)
        pf_text_add_string(writer->text, "sqrt2");
    else
        pf_lua_note_error(writer->error,
                          "'%s' takes text, a whole number or a list of those, not this %s",
                          writer->key, luaL_typename(L, -1));
    pf_text_add(writer->text, "", 1);
}

/* Writes a setting for each item of the list on top of the stack: a repeated key adds to a list. */
static void write_list(settings_writer *writer) {
    lua_State *L = writer->L;
    const int list = lua_gettop(L);
    const pf_lua_keys keys = pf_lua_scan_keys(L, list);
    const bool has_hole = keys.count < keys.highest;
    if (has_hole || keys.has_zero || keys.has_other_number || keys.has_name) {
        pf_lua_note_error(writer->error,
                          "'%s' %s; a name with a dot is one key, as in [\"cost.5\"] or "
                          "[\"agent.bat\"]",
                          writer->key,
                          has_hole ? "is a list with a hole" : "is a table but not a list");
        return;
    }
    if (keys.count == 0) {
        begin_setting(writer);
        pf_text_add(writer->text, "", 1);
    }
    for (int64_t i = 1; i <= keys.count; i++) {
        lua_rawgeti(L, list, i);
        write_value(writer, true);
        lua_pop(L, 1);
    }
}

static void write_section(settings_writer *writer, int table) {
    lua_State *L = writer->L;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        writer->key = pf_lua_to_string(L, -2);
        if (!writer->key)
            pf_lua_note_error(writer->error, "settings need names, as in {moves = 8}");
        else if (lua_istable(L, -1))
            write_list(writer);
        else
            write_value(writer, false);
    }
}

static void write_sections(settings_writer *writer, int table) {
    lua_State *L = writer->L;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        writer->section = pf_lua_to_string(L, -2);
        if (writer->section && lua_istable(L, -1))
            write_section(writer, lua_gettop(L));
        else
            pf_lua_note_error(writer->error,
                              "'%s' is not a section; a config is like {movement = {moves = 8}}",
                              writer->section ? writer->section : luaL_typename(L, -2));
    }
}

/* Fills the module's settings_text, and gives the number of settings. */
static size_t write_table(const pf_lua_call *call, pf_lua_value table,
                          void (*write)(settings_writer *writer, int table)) {
    pf_error error;
    error.cause[0] = '\0';
    settings_writer writer = {call->L, &call->module->settings_text, 0, "", NULL, &error};
    pf_text_clear(writer.text);
    if (table.index) write(&writer, table.index);
    if (error.cause[0]) pf_lua_input_error(call, table.argument, PF_BAD_INPUT, &error);
    if (writer.text->status != PF_OK) pf_lua_memory_error(call->L);
    return writer.count;
}

/* ---- From text to settings ---- */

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

/* Sorted, so that no result depends on the order of lua_next. */
static const pf_setting *sorted_settings(const pf_lua_call *call, size_t count) {
    pf_lua_module *module = call->module;
    if (PF_RESERVE(&module->allocator, module->settings, count + 1) != PF_OK)
        pf_lua_memory_error(call->L);
    const char *next = module->settings_text.bytes;
    for (size_t i = 0; i < count; i++) {
        module->settings[i].section = take_string(&next);
        module->settings[i].key = take_string(&next);
        module->settings[i].value = take_string(&next);
    }
    qsort(module->settings, count, sizeof *module->settings, compare_settings);
    return module->settings;
}

const pf_setting *pf_lua_check_settings(const pf_lua_call *call, int argument, size_t *count) {
    *count = write_table(call, (pf_lua_value){argument, argument, "rules"}, write_section);
    return sorted_settings(call, *count);
}

/* ---- Recent configs: passing the same table to every load builds only one ---- */

static bool has_text(pf_lua_recent_config recent, const pf_text *text) {
    return recent.config && pf_allocation_size(recent.text) == text->size &&
           memcmp(recent.text, pf_text_string(text), text->size) == 0;
}

static void free_recent(const pf_lua_module *module, pf_lua_recent_config *recent) {
    pf_free(&module->allocator, recent->text);
    pf_config_release(recent->config);
    *recent = (pf_lua_recent_config){0};
}

pf_config *pf_lua_check_config_table(const pf_lua_call *call, pf_lua_value table) {
    pf_lua_module *module = call->module;
    const size_t count = write_table(call, table, write_sections);
    const pf_text *text = &module->settings_text;
    pf_lua_recent_config *recent = module->recent_configs;
    size_t age = 0;
    while (age < PF_LUA_RECENT_CONFIGS && !has_text(recent[age], text)) age++;
    if (age == PF_LUA_RECENT_CONFIGS) {
        free_recent(module, &recent[--age]);
        recent[age].text = pf_duplicate(&module->allocator, text->bytes, text->size, 1);
        if (!recent[age].text) pf_lua_memory_error(call->L);
        pf_error error;
        const pf_status status = pf_config_create(&module->allocator, sorted_settings(call, count),
                                                  count, &recent[age].config, &error);
        if (status != PF_OK) pf_lua_input_error(call, table.argument, status, &error);
    }
    const pf_lua_recent_config used = recent[age];
    memmove(recent + 1, recent, age * sizeof *recent);
    recent[0] = used;
    return used.config;
}

void pf_lua_free_configs(pf_lua_module *module) {
    for (size_t i = 0; i < PF_LUA_RECENT_CONFIGS; i++)
        free_recent(module, &module->recent_configs[i]);
    pf_free(&module->allocator, module->settings);
    pf_text_free(&module->settings_text);
}
