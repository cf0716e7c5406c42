/* A level from Tiled's Lua export or an STI map, by way of the JSON that the Tiled reader takes.
 * Tables are read raw and Lua allocates nothing during the copy, so no error can leak the JSON. */
#include <math.h>
#include <stdlib.h>

#include "base/os.h"
#include "formats/tiled/tiled.h"
#include "level/level.h"
#include "lua/load.h"
#include "lua/tables.h"

enum { MAX_DEPTH = 200, SLOTS_PER_TABLE = 3 };

/* ---- From tables to JSON ---- */

typedef struct {
    lua_State *L;
    int gid_key; /* on the stack */
    const pf_allocator *allocator;
    pf_error *error;      /* the copy goes on after most errors: see pf_lua_note_error */
    json_t *last_integer; /* neighbouring tiles are mostly alike, and share it */
} json_copier;

/* Where a value lies in the map. */
typedef struct {
    const char *owner; /* the last string key on the way down */
    bool in_properties;
    int depth;
} json_position;

static pf_status copy_value(json_copier *copier, json_position at, json_t **json);

static pf_status store(json_t *value, json_t **json) {
    *json = value;
    return value ? PF_OK : PF_NO_MEMORY;
}

static json_t *new_integer(json_copier *copier, int64_t integer) {
    if (!copier->last_integer || json_integer_value(copier->last_integer) != integer) {
        json_decref(copier->last_integer);
        copier->last_integer = json_integer(integer);
    }
    return json_incref(copier->last_integer);
}

static const char *to_utf8(const json_copier *copier, int index, size_t *size) {
    const char *text = lua_tolstring(copier->L, index, size);
    if (pf_os_utf8_prefix(text, *size) != *size)
        pf_lua_note_error(copier->error, "holds text that is not UTF-8; save it as UTF-8");
    return text;
}

/* The highest index of the list at `list`; 0, and an error, if it has any below 1. */
static int64_t highest_index(const json_copier *copier, json_position at, int list) {
    const pf_lua_keys keys = pf_lua_scan_keys(copier->L, list);
    if (!keys.has_zero && !keys.has_other_number) return keys.highest;
    pf_lua_note_error(copier->error, "has a list '%s' that does not count from 1", at.owner);
    return 0;
}

/* STI keeps a table for each tile, and leaves a hole for an empty cell. */
static pf_status copy_sti_row(json_copier *copier, json_position at, json_t **json) {
    lua_State *L = copier->L;
    const int row = lua_gettop(L);
    const int64_t length = highest_index(copier, at, row);
    if (length > PF_MAX_SIDE) {
        pf_lua_note_error(copier->error, "has a row past the limit of %d tiles", PF_MAX_SIDE);
        return PF_OK;
    }
    PF_TRY(store(json_array(), json));
    for (int64_t x = 1; x <= length; x++) {
        if (lua_rawgeti(L, row, x) == LUA_TTABLE) {
            lua_pushvalue(L, copier->gid_key);
            lua_rawget(L, -2);
        }
        int64_t gid = 0;
        if (!pf_lua_to_integer(L, -1, &gid) && lua_toboolean(L, row + 1))
            pf_lua_note_error(copier->error, "has a tile with no gid");
        if (json_array_append_new(*json, new_integer(copier, gid)) != 0) return PF_NO_MEMORY;
        lua_settop(L, row);
    }
    return PF_OK;
}

static pf_status copy_array(json_copier *copier, json_position at, json_t **json) {
    lua_State *L = copier->L;
    const int list = lua_gettop(L);
    const bool holds_rows = !at.in_properties && strcmp(at.owner, "data") == 0;
    const int64_t length = highest_index(copier, at, list);
    PF_TRY(store(json_array(), json));
    for (int64_t i = 1; i <= length; i++) {
        const int type = lua_rawgeti(L, list, i);
        if (type == LUA_TNIL) {
            pf_lua_note_error(copier->error, "has a hole in a list: %s[%d] is nil", at.owner,
                              (int)i);
            break;
        }
        json_t *item = NULL;
        const pf_status status = holds_rows && type == LUA_TTABLE ? copy_sti_row(copier, at, &item)
                                                                  : copy_value(copier, at, &item);
        if (item && json_array_append_new(*json, item) != 0) return PF_NO_MEMORY;
        PF_TRY(status);
        lua_settop(L, list);
    }
    lua_settop(L, list);
    return PF_OK;
}

/* The key and the value are on top of the stack. */
static pf_status copy_member(json_copier *copier, json_position at, json_t *object) {
    const char *key = pf_lua_to_string(copier->L, -2);
    if (!key || (lua_istable(copier->L, -1) && !at.in_properties && !pf_tiled_needs(at.owner, key)))
        return PF_OK;
    size_t size = 0;
    at.owner = to_utf8(copier, -2, &size);
    at.in_properties |= strcmp(key, "properties") == 0;
    json_t *member = NULL;
    const pf_status status = copy_value(copier, at, &member);
    return member && json_object_set_new_nocheck(object, key, member) != 0 ? PF_NO_MEMORY : status;
}

/* The reader takes properties in the object's order, which must not be that of lua_next. */
static pf_status sort_members(const pf_allocator *allocator, json_t **object) {
    const char **keys = pf_allocate(allocator, json_object_size(*object), sizeof *keys);
    if (!keys) return PF_NO_MEMORY;
    size_t count = 0;
    for (void *at = json_object_iter(*object); at; at = json_object_iter_next(*object, at))
        keys[count++] = json_object_iter_key(at);
    qsort(keys, count, sizeof *keys, pf_compare_strings);
    json_t *sorted = json_object();
    bool failed = !sorted;
    for (size_t i = 0; i < count && !failed; i++)
        failed = json_object_set_nocheck(sorted, keys[i], json_object_get(*object, keys[i])) != 0;
    pf_free(allocator, keys);
    json_decref(*object);
    *object = sorted;
    return failed ? PF_NO_MEMORY : PF_OK;
}

static bool has_number_key(lua_State *L, int table) {
    bool found = false;
    for (lua_pushnil(L); !found && lua_next(L, table); lua_pop(L, 1))
        found = lua_type(L, -2) == LUA_TNUMBER;
    lua_settop(L, table);
    return found;
}

static pf_status copy_table(json_copier *copier, json_position at, json_t **json) {
    lua_State *L = copier->L;
    const int table = lua_gettop(L);
    /* This error ends the copy, since a table that holds itself would go on for ever. */
    if (++at.depth > MAX_DEPTH)
        return pf_fail(copier->error, (pf_place){0}, "is nested past the limit of %d deep",
                       MAX_DEPTH);
    if (has_number_key(L, table)) return copy_array(copier, at, json);
    lua_pushnil(L);
    if (!lua_next(L, table)) return store(json_array(), json);
    PF_TRY(store(json_object(), json));
    do {
        PF_TRY(copy_member(copier, at, *json));
        lua_pop(L, 1);
    } while (lua_next(L, table));
    const bool needs_order = at.in_properties && json_object_size(*json) > 1;
    return needs_order ? sort_members(copier->allocator, json) : PF_OK;
}

/* Copies the value on top of the stack, or leaves *json NULL if JSON has nothing like it. On
 * failure, the caller still frees *json, and the stack is left as it stands. */
static pf_status copy_value(json_copier *copier, json_position at, json_t **json) {
    lua_State *L = copier->L;
    int64_t integer = 0;
    if (pf_lua_to_integer(L, -1, &integer)) return store(new_integer(copier, integer), json);
    if (lua_istable(L, -1)) return copy_table(copier, at, json);
    if (lua_isboolean(L, -1)) return store(json_boolean(lua_toboolean(L, -1)), json);
    if (lua_type(L, -1) == LUA_TNUMBER) {
        const lua_Number number = lua_tonumber(L, -1);
        return store(isfinite(number) ? json_real(number) : json_null(), json);
    }
    if (lua_type(L, -1) != LUA_TSTRING) return PF_OK;
    size_t size = 0;
    const char *text = to_utf8(copier, -1, &size);
    return store(json_stringn_nocheck(text, size), json);
}

/* Copies the first argument. The caller frees *json, even after a failure. */
static pf_status copy_map(lua_State *L, const pf_allocator *allocator, const char *name,
                          json_t **json, pf_error *error) {
    if (!lua_checkstack(L, MAX_DEPTH * SLOTS_PER_TABLE + LUA_MINSTACK)) return PF_NO_MEMORY;
    lua_pushliteral(L, "gid");
    json_copier copier = {L, lua_gettop(L), allocator, error, NULL};
    error->cause[0] = '\0';
    lua_pushvalue(L, 1);
    const pf_status status = copy_value(&copier, (json_position){.owner = ""}, json);
    lua_settop(L, copier.gid_key - 1);
    json_decref(copier.last_integer);
    if (status == PF_NO_MEMORY || !error->cause[0]) return status;
    return pf_fail(error, (pf_place){.file = name}, "%s", error->cause);
}

/* ---- From JSON to a level ---- */

/* Reads the map with only the names of its external tilesets, which is all that most rules need. */
static pf_status read_without_tilesets(pf_loader *loader, const pf_config *config, const char *path,
                                       json_t *root, pf_map **map, pf_error *error) {
    const pf_error fault = *error;
    const json_t *tilesets = json_object_get(root, "tilesets");
    for (size_t i = 0; i < json_array_size(tilesets); i++)
        json_object_del(json_array_get(tilesets, i), "filename");
    PF_TRY(pf_read_tiled_json(loader, config, path, root, map, NULL, error));
    (*map)->tileset_fault = pf_arena_string(&(*map)->arena, fault.cause, strlen(fault.cause));
    return (*map)->tileset_fault ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_lua_level_from_tiled(lua_State *L, pf_loader *loader, const char *name, bool is_path,
                                  pf_config *config, pf_level **level, pf_error *error) {
    json_t *root = NULL;
    pf_map *map = NULL;
    pf_status status = copy_map(L, pf_loader_allocator(loader), name, &root, error);
    if (status == PF_OK) {
        status = pf_read_tiled_json(loader, config, name, root, &map, NULL, error);
        /* A table does not say where its file was, so its tilesets may not have been found. */
        if (status == PF_BAD_INPUT && !is_path)
            status = read_without_tilesets(loader, config, name, root, &map, error);
    }
    json_decref(root);
    if (status == PF_OK) status = pf_level_from_map(map, config, NULL, 0, level, error);
    pf_map_release(map);
    return status;
}
