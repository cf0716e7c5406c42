#include "lua/json.h"

#include <math.h>
#include <string.h>

#include "base/os.h"
#include "formats/tiled/tiled.h"
#include "lua/arguments.h"

enum { MAX_DEPTH = 200, SLOTS_A_TABLE = 3 };

typedef struct {
    lua_State *L;
    int gid_key; /* on the stack */
    pf_place place;
    pf_error *error;
} copier;

/* Where a value lies. */
typedef struct {
    const char *owner; /* the last string key on the way down */
    bool in_properties;
    int depth;
} position;

static pf_status copy_value(const copier *copy, position at, json_t **json);

static pf_status made(json_t *value, json_t **json) {
    *json = value;
    return value ? PF_OK : PF_NO_MEMORY;
}

static pf_status check_text(const copier *copy, const char *text, size_t size) {
    if (pf_os_utf8_prefix(text, size) == size) return PF_OK;
    return pf_fail(copy->error, copy->place, "holds text that is not UTF-8; save it as UTF-8");
}

static bool has_item(lua_State *L, int64_t index) {
    const bool has = lua_rawgeti(L, -1, index) != LUA_TNIL;
    lua_pop(L, 1);
    return has;
}

static int64_t highest_index(lua_State *L) {
    int64_t highest = 0, index = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        if (pf_lua_to_integer(L, -2, &index)) highest = PF_MAX(highest, index);
    return highest;
}

static pf_status copy_sti_row(const copier *copy, json_t **json) {
    lua_State *L = copy->L;
    const int row = lua_gettop(L);
    const int64_t length = highest_index(L);
    if (length > PF_MAX_SIDE)
        return pf_fail(copy->error, copy->place, "has a row past the limit of %d tiles",
                       PF_MAX_SIDE);
    PF_TRY(made(json_array(), json));
    for (int64_t x = 1; x <= length; x++) {
        if (lua_rawgeti(L, row, x) == LUA_TTABLE) {
            lua_pushvalue(L, copy->gid_key);
            lua_rawget(L, -2);
        }
        int64_t gid = 0;
        if (!pf_lua_to_integer(L, -1, &gid) && lua_toboolean(L, row + 1))
            return pf_fail(copy->error, copy->place, "has a tile with no gid");
        if (json_array_append_new(*json, json_integer(gid)) != 0) return PF_NO_MEMORY;
        lua_settop(L, row);
    }
    return PF_OK;
}

static pf_status copy_array(const copier *copy, position at, json_t **json) {
    lua_State *L = copy->L;
    const bool holds_rows = !at.in_properties && strcmp(at.owner, "data") == 0;
    PF_TRY(made(json_array(), json));
    for (int64_t i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        json_t *item = NULL;
        const pf_status status = holds_rows && lua_istable(L, -1) ? copy_sti_row(copy, &item)
                                                                  : copy_value(copy, at, &item);
        if (item && json_array_append_new(*json, item) != 0) return PF_NO_MEMORY;
        PF_TRY(status);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return PF_OK;
}

/* The key and the value are on top of the stack. */
static pf_status copy_member(const copier *copy, position at, json_t *object) {
    size_t size = 0;
    const char *key = lua_tolstring(copy->L, -2, &size);
    if (lua_istable(copy->L, -1) && !at.in_properties && !pf_tiled_needs(at.owner, key))
        return PF_OK;
    PF_TRY(check_text(copy, key, size));
    at.owner = key;
    at.in_properties |= strcmp(key, "properties") == 0;
    json_t *member = NULL;
    const pf_status status = copy_value(copy, at, &member);
    return member && json_object_set_new_nocheck(object, key, member) != 0 ? PF_NO_MEMORY : status;
}

static pf_status copy_table(const copier *copy, position at, json_t **json) {
    lua_State *L = copy->L;
    if (++at.depth > MAX_DEPTH)
        return pf_fail(copy->error, copy->place, "is nested past the limit of %d deep", MAX_DEPTH);
    if (has_item(L, 1)) return copy_array(copy, at, json);
    lua_pushnil(L);
    if (!lua_next(L, -2)) return made(json_array(), json);
    PF_TRY(made(json_object(), json));
    do {
        if (lua_type(L, -2) == LUA_TSTRING) PF_TRY(copy_member(copy, at, *json));
        lua_pop(L, 1);
    } while (lua_next(L, -2));
    return PF_OK;
}

/* Copies the value on top of the stack, or leaves *json NULL if JSON has nothing like it. On
 * failure, the caller still frees *json, and the stack is left as it stands. */
static pf_status copy_value(const copier *copy, position at, json_t **json) {
    lua_State *L = copy->L;
    int64_t integer = 0;
    if (pf_lua_to_integer(L, -1, &integer)) return made(json_integer(integer), json);
    if (lua_istable(L, -1)) return copy_table(copy, at, json);
    if (lua_isboolean(L, -1)) return made(json_boolean(lua_toboolean(L, -1)), json);
    if (lua_type(L, -1) == LUA_TNUMBER)
        return made(isfinite(lua_tonumber(L, -1)) ? json_real(lua_tonumber(L, -1)) : json_null(),
                    json);
    if (lua_type(L, -1) != LUA_TSTRING) return PF_OK;
    size_t size = 0;
    const char *text = lua_tolstring(L, -1, &size);
    PF_TRY(check_text(copy, text, size));
    return made(json_stringn_nocheck(text, size), json);
}

pf_status pf_lua_prepare_copy(lua_State *L, int table, pf_lua_map *map) {
    if (!lua_checkstack(L, MAX_DEPTH * SLOTS_A_TABLE + LUA_MINSTACK)) return PF_NO_MEMORY;
    lua_pushliteral(L, "gid");
    *map = (pf_lua_map){L, table, lua_gettop(L)};
    return PF_OK;
}

pf_status pf_lua_copy_to_json(pf_lua_map map, const char *file, json_t **json, pf_error *error) {
    const copier copy = {map.L, map.gid_key, {.file = file}, error};
    const int top = lua_gettop(map.L);
    lua_pushvalue(map.L, map.table);
    const pf_status status = copy_value(&copy, (position){.owner = ""}, json);
    lua_settop(map.L, top);
    return status;
}
