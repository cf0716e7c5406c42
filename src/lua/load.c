/* The functions that give levels, and those of the cache. */
#include "lua/level.h"
#include "lua/options.h"
#include "lua/order.h"
#include "lua/results.h"
#include "lua/tables.h"

static int push_level(const pf_lua_call *call, pf_lua_order *asked) {
    pf_lua_handle *handle = pf_lua_new_mover(call, PF_LUA_LEVEL, asked->reader.function);
    pf_lua_loaded loaded;
    pf_error error;
    pf_status status = pf_lua_carry_out(call, asked, &loaded, &error);
    if (status == PF_OK && asked->is_cached)
        status = pf_lua_fill_with_clone(call, handle, loaded);
    else if (status == PF_OK)
        pf_lua_fill_level(handle, loaded);
    pf_lua_reader_end(&asked->reader);
    if (status == PF_OK && asked->request.counts_from_zero && handle->object->origin.x != 0)
        pf_lua_refuse(
            call, 1, "rows and their tiles count from 1, not 0, unless the config sets origin = 0");
    return status == PF_OK ? pf_lua_publish_level(call)
                           : pf_lua_push_failure(call->L, status, &error);
}

static int load(lua_State *L) {
    const pf_lua_call call = pf_lua_begin(L, 2);
    pf_lua_order asked = pf_lua_file_order(&call);
    pf_lua_read_order(&call, 2, PF_LOAD_OPTIONS, &asked);
    return push_level(&call, &asked);
}

static pf_status build_from_text(const pf_lua_request *request, pf_loader *loader, pf_level **level,
                                 pf_error *error) {
    return pf_parse(loader, request->path, request->content, request->size, &request->options,
                    level, error);
}

static int parse(lua_State *L) {
    const pf_lua_call call = pf_lua_begin(L, 2);
    pf_lua_order asked = {.request = {.build = build_from_text, .path = "(text)"}};
    asked.request.content = pf_lua_bytes(&call, pf_lua_argument(1, "text"), &asked.request.size);
    pf_lua_read_order(&call, 2, PF_PARSE_OPTIONS, &asked);
    return push_level(&call, &asked);
}

static bool is_tiled_map(lua_State *L) {
    return lua_getfield(L, 1, "orientation") == LUA_TSTRING &&
           lua_getfield(L, 1, "layers") == LUA_TTABLE;
}

static int new_level(lua_State *L) {
    const pf_lua_call call = pf_lua_begin(L, 2);
    if (!lua_istable(L, 1)) pf_lua_expected(&call, pf_lua_argument(1, "rows"), "a table");
    pf_lua_order asked = {.request = {.path = "(table)"}};
    pf_lua_read_order(&call, 2, PF_NEW_OPTIONS, &asked);
    pf_error error;
    const pf_status status = is_tiled_map(L) ? pf_lua_request_tiled(&call, &asked.request, &error)
                                             : pf_lua_request_rows(&call, &asked.request, &error);
    return status == PF_OK ? push_level(&call, &asked) : pf_lua_push_failure(L, status, &error);
}

/* ---- The cache ---- */

static int unload(lua_State *L) {
    const pf_lua_call call = pf_lua_begin(L, 1);
    const char *path = pf_lua_optional_string(&call, pf_lua_argument(1, "path"));
    if (path)
        pf_lua_cache_forget(&call.module->cache, path);
    else
        pf_lua_cache_clear(&call.module->cache);
    return 0;
}

static int cache_stats(lua_State *L) {
    const pf_lua_cache cache = pf_lua_begin(L, 0).module->cache;
    lua_createtable(L, 0, 4);
    pf_lua_set_number(L, "levels", (double)cache.count);
    pf_lua_set_number(L, "bytes", (double)cache.bytes);
    pf_lua_set_number(L, "hits", (double)cache.hits);
    pf_lua_set_number(L, "misses", (double)cache.misses);
    return 1;
}

const luaL_Reg pf_lua_load_functions[] = {
    {"load", load},
    {"parse", parse},
    {"new", new_level},
    {"unload", unload},
    {"cache_stats", cache_stats},
    {NULL, NULL},
};
