#include "lua/reader.h"

#include <string.h>

#include "base/error.h"

/* Gives the function's first two results: the bytes, or nil and perhaps a reason. */
static int call_function(lua_State *L) {
    const pf_lua_reader *reader = lua_touserdata(L, lua_upvalueindex(1));
    lua_pushstring(L, reader->path);
    lua_call(L, 1, 2);
    if (lua_toboolean(L, 1) && lua_type(L, 1) != LUA_TSTRING)
        return luaL_error(L, "opts.read must give a string or nil, got %s", luaL_typename(L, 1));
    return 2;
}

static pf_status take_results(lua_State *L, const pf_allocator *allocator, const char *path,
                              char **bytes, size_t *size, pf_error *error) {
    if (!lua_toboolean(L, -2)) {
        const bool has_reason = lua_type(L, -1) == LUA_TSTRING;
        pf_fail(error, (pf_place){.file = path}, "cannot be read: %s",
                has_reason ? lua_tostring(L, -1) : "opts.read has no such file");
        return PF_NOT_FOUND;
    }
    const char *given = lua_tolstring(L, -2, size);
    PF_TRY(pf_check_file_size(*size, path, error));
    *bytes = pf_file_buffer(allocator, *size);
    if (!*bytes) return PF_NO_MEMORY;
    memcpy(*bytes, given, *size);
    return PF_OK;
}

static pf_status read_file(void *context, const pf_allocator *allocator, const char *path,
                           char **bytes, size_t *size, pf_error *error) {
    pf_lua_reader *reader = context;
    lua_State *L = reader->L;
    *bytes = NULL;
    if (!reader->raised) {
        reader->path = path;
        lua_pushvalue(L, reader->guard);
        lua_pushvalue(L, reader->function);
        reader->raised = lua_pcall(L, 1, 2, 0) != 0;
    }
    if (reader->raised) return pf_fail(error, (pf_place){.file = path}, "opts.read failed");
    const pf_status status = take_results(L, allocator, path, bytes, size, error);
    lua_pop(L, 2);
    return status;
}

void pf_lua_reader_begin(pf_lua_reader *reader, lua_State *L, int function) {
    *reader = (pf_lua_reader){
        .files = {.read = read_file, .context = reader}, .L = L, .function = function};
    if (!function) return;
    lua_pushlightuserdata(L, reader);
    lua_pushcclosure(L, call_function, 1);
    reader->guard = lua_gettop(L);
}

void pf_lua_reader_end(const pf_lua_reader *reader) {
    if (reader->raised) lua_error(reader->L);
}
