/* The functions that give levels, and those of the cache. */
#include "lua/level.h"
#include "lua/options.h"
#include "lua/reader.h"
#include "lua/results.h"
#include "lua/route.h"
#include "lua/tables.h"
#include "support/words.h"

/* A request, with its parts that lie on the stack. */
typedef struct {
    pf_lua_request request;
    bool is_cached;
    pf_lua_reader reader;
    pf_lua_value config; /* a table or a handle; its index is 0 for neither */
} order;

static pf_format read_format(const pf_lua_call *call, pf_lua_value value) {
    const char *name = pf_lua_string(call, value), *names[PF_FORMAT_COUNT];
    for (pf_format format = PF_FORMAT_AUTO; format < PF_FORMAT_COUNT; format++) {
        names[format] = pf_format_name(format);
        if (pf_same_word(name, names[format])) return format;
    }
    pf_lua_refuse(call, value.argument, "unknown format '%s'; the nearest is '%s'", name,
                  pf_nearest_word(name, names, PF_FORMAT_COUNT));
}

static void read_config(const pf_lua_call *call, pf_lua_value value, order *asked) {
    if (lua_type(call->L, value.index) == LUA_TSTRING)
        asked->request.config_path = pf_lua_string(call, value);
    else if (lua_istable(call->L, value.index) || pf_lua_test(call, value.index, PF_A_CONFIG))
        asked->config = value;
    else
        pf_lua_expected(call, value, "a path, a table or a config");
}

static void read_options(const pf_lua_call *call, int index, unsigned allowed, order *asked) {
    if (!lua_checkstack(call->L, 2 * LUA_MINSTACK)) pf_lua_raise_no_memory(call->L);
    const pf_lua_options options = pf_lua_check_options(call, index, allowed);
    pf_lua_request *request = &asked->request;
    pf_lua_value value;
    if (pf_lua_option(call, &options, PF_OPTION_CONFIG, &value)) read_config(call, value, asked);
    if (pf_lua_option(call, &options, PF_OPTION_FORMAT, &value))
        request->options.format = read_format(call, value);
    if (pf_lua_option(call, &options, PF_OPTION_LEVEL, &value))
        request->options.level = pf_lua_string(call, value);
    if (pf_lua_option(call, &options, PF_OPTION_PATH, &value))
        request->path = pf_lua_string(call, value);
    pf_lua_reader_begin(&asked->reader, call->L, pf_lua_read_option(call, &options));
    request->reader = pf_lua_reader_files(&asked->reader);
}

/* NULL if the config is to come from a file. The caller releases it. */
static pf_config *take_config(const pf_lua_call *call, const order *asked) {
    lua_State *L = call->L;
    const int index = asked->config.index;
    if (!index && (asked->is_cached || asked->request.config_path)) return NULL;
    if (index && !lua_istable(L, index))
        return pf_config_retain(pf_lua_open(call, lua_touserdata(L, index))->config);
    pf_config *config = NULL;
    pf_error error;
    const pf_status status =
        pf_lua_table_config(&call->module->settings, L, index, &config, &error);
    if (status != PF_OK) pf_lua_refuse_for(call, asked->config.argument, status, &error);
    return pf_config_retain(config);
}

/* A cached level is only lent, as pf_lua_cache_fetch says. */
static pf_status carry_out(const pf_lua_call *call, order *asked, pf_lua_loaded *loaded,
                           pf_error *error) {
    pf_lua_module *module = call->module;
    pf_lua_request *request = &asked->request;
    request->options.config = take_config(call, asked);
    const pf_status status = asked->is_cached
                                 ? pf_lua_cache_fetch(&module->cache, request, loaded, error)
                                 : pf_lua_build(&module->allocator, request, loaded, error);
    pf_config_release(request->options.config);
    return status;
}

static pf_status fill_with_clone(const pf_lua_call *call, pf_lua_handle *handle,
                                 pf_lua_loaded cached) {
    pf_lua_loaded clone;
    const pf_status status = pf_lua_loaded_clone(cached, &clone);
    if (status == PF_OK) pf_lua_fill_level(handle, clone);
    pf_lua_cache_measure(&call->module->cache, cached.sources);
    return status;
}

static int push_level(const pf_lua_call *call, order *asked) {
    pf_lua_handle *handle = pf_lua_new_mover(call, PF_LUA_LEVEL, asked->reader.function);
    pf_lua_loaded loaded;
    pf_error error;
    pf_status status = carry_out(call, asked, &loaded, &error);
    if (status == PF_OK && asked->is_cached)
        status = fill_with_clone(call, handle, loaded);
    else if (status == PF_OK)
        pf_lua_fill_level(handle, loaded);
    pf_lua_reader_end(&asked->reader);
    return status == PF_OK ? pf_lua_publish_level(call)
                           : pf_lua_push_failure(call->L, status, &error);
}

static pf_status build_from_file(const pf_lua_request *request, pf_loader *loader, pf_level **level,
                                 pf_error *error) {
    return pf_load(loader, request->path, &request->options, level, error);
}

static order file_order(const pf_lua_call *call) {
    const char *path = pf_lua_string(call, pf_lua_argument(1, "path"));
    return (order){.request = {.build = build_from_file, .path = path}, .is_cached = true};
}

static int load(lua_State *L) {
    const pf_lua_call call = pf_lua_begin(L);
    order asked = file_order(&call);
    read_options(&call, 2, PF_LOAD_OPTIONS, &asked);
    return push_level(&call, &asked);
}

static pf_status build_from_text(const pf_lua_request *request, pf_loader *loader, pf_level **level,
                                 pf_error *error) {
    return pf_parse(loader, request->path, request->content, request->size, &request->options,
                    level, error);
}

static int parse(lua_State *L) {
    const pf_lua_call call = pf_lua_begin(L);
    order asked = {.request = {.build = build_from_text, .path = "(text)"}};
    asked.request.content = pf_lua_bytes(&call, pf_lua_argument(1, "text"), &asked.request.size);
    read_options(&call, 2, PF_PARSE_OPTIONS, &asked);
    return push_level(&call, &asked);
}

static bool is_tiled_map(lua_State *L) {
    return lua_getfield(L, 1, "orientation") == LUA_TSTRING &&
           lua_getfield(L, 1, "layers") == LUA_TTABLE;
}

static int new_level(lua_State *L) {
    const pf_lua_call call = pf_lua_begin(L);
    if (!lua_istable(L, 1)) pf_lua_expected(&call, pf_lua_argument(1, "rows"), "a table");
    order asked = {.request = {.path = "(table)"}};
    read_options(&call, 2, PF_NEW_OPTIONS, &asked);
    pf_error error;
    const pf_status status = is_tiled_map(L) ? pf_lua_request_tiled(&call, &asked.request, &error)
                                             : pf_lua_request_rows(&call, &asked.request, &error);
    return status == PF_OK ? push_level(&call, &asked) : pf_lua_push_failure(L, status, &error);
}

/* ---- pathfind.route ---- */

/* No handle can be made while a level is on loan from the cache, so one is kept ready. */
static pf_lua_handle *push_spare_level(const pf_lua_call *call) {
    lua_State *L = call->L;
    if (lua_rawgeti(L, PF_LUA_STORE, PF_STORE_SPARE_LEVEL) != LUA_TUSERDATA)
        return pf_lua_new_mover(call, PF_LUA_LEVEL, 0);
    lua_pushboolean(L, false);
    lua_rawseti(L, PF_LUA_STORE, PF_STORE_SPARE_LEVEL);
    return lua_touserdata(L, -1);
}

static bool is_clone_of(const pf_lua_handle *handle, pf_lua_loaded cached) {
    return handle && handle->object && handle->object->sources == cached.sources;
}

/* Routes of one file share a clone that no script sees, until the collector takes it. This puts
 * the clone at index 1, and uses the spare handle on top of the stack if there is none yet. */
static pf_status lend_level(const pf_lua_call *call, pf_lua_handle *spare, pf_lua_loaded cached) {
    lua_State *L = call->L;
    const int number = cached.sources->number;
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_LENT);
    lua_rawgeti(L, -1, number);
    if (is_clone_of(lua_touserdata(L, -1), cached)) {
        pf_lua_cache_measure(&call->module->cache, cached.sources);
        lua_replace(L, 1);
        lua_pop(L, 1);
        lua_rawseti(L, PF_LUA_STORE, PF_STORE_SPARE_LEVEL);
        return PF_OK;
    }
    PF_TRY(fill_with_clone(call, spare, cached));
    lua_pushvalue(L, -3);
    lua_replace(L, 1);
    lua_pushvalue(L, 1);
    lua_rawseti(L, -3, number);
    return PF_OK;
}

static int route(lua_State *L) {
    enum { OPTIONS = 6, ALLOWED = PF_LOAD_OPTIONS | PF_ROUTE_OPTIONS };
    pf_lua_call call = pf_lua_begin(L);
    order asked = file_order(&call);
    pf_lua_two_cells(&call); /* a mistake is raised even if the file is bad */
    lua_settop(L, OPTIONS);
    read_options(&call, OPTIONS, ALLOWED, &asked);
    pf_lua_handle *spare = push_spare_level(&call);
    pf_lua_loaded cached;
    pf_error error;
    pf_status status = carry_out(&call, &asked, &cached, &error);
    pf_lua_reader_end(&asked.reader);
    if (status == PF_OK) status = lend_level(&call, spare, cached);
    if (status != PF_OK) return pf_lua_push_failure(L, status, &error);
    lua_settop(L, OPTIONS);
    call.self = lua_touserdata(L, 1);
    call.origin = pf_lua_self(&call)->origin;
    return pf_lua_answer_route(&call, ALLOWED);
}

/* ---- The cache ---- */

static int unload(lua_State *L) {
    const pf_lua_call call = pf_lua_begin(L);
    const char *path = pf_lua_optional_string(&call, pf_lua_argument(1, "path"));
    if (path)
        pf_lua_cache_forget(&call.module->cache, path);
    else
        pf_lua_cache_clear(&call.module->cache);
    return 0;
}

static int cache_stats(lua_State *L) {
    const pf_lua_cache cache = pf_lua_begin(L).module->cache;
    lua_createtable(L, 0, 4);
    pf_lua_set_number(L, "levels", (double)cache.count);
    pf_lua_set_number(L, "bytes", (double)cache.bytes);
    pf_lua_set_number(L, "hits", (double)cache.hits);
    pf_lua_set_number(L, "misses", (double)cache.misses);
    return 1;
}

const luaL_Reg pf_lua_load_functions[] = {
    {"load", load},   {"parse", parse},   {"new", new_level},
    {"route", route}, {"unload", unload}, {"cache_stats", cache_stats},
    {NULL, NULL},
};
