/* The module's own functions, which give levels and configs: load, parse, new, route, config and
 * the rest. load_cache.c is the cache that `load` and `route` use. */
#include "lua/load.h"
#include "base/error.h"
#include "lua/config.h"
#include "lua/route.h"
#include "lua/tables.h"

/* ---- opts.read ---- */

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
        lua_pushvalue(L, reader->wrapper);
        lua_pushvalue(L, reader->function);
        reader->raised = lua_pcall(L, 1, 2, 0) != 0;
    }
    if (reader->raised) return pf_fail(error, (pf_place){.file = path}, "opts.read failed");
    const pf_status status = take_results(L, allocator, path, bytes, size, error);
    lua_pop(L, 2);
    return status;
}

const pf_files *pf_lua_open_reader(pf_lua_reader *reader, lua_State *L, int function) {
    *reader = (pf_lua_reader){
        .files = {.read = read_file, .context = reader}, .L = L, .function = function};
    if (!function) return NULL;
    lua_pushlightuserdata(L, reader);
    lua_pushcclosure(L, call_function, 1);
    reader->wrapper = lua_gettop(L);
    return &reader->files;
}

void pf_lua_rethrow(const pf_lua_reader *reader) {
    if (reader->raised) lua_error(reader->L);
}

/* ---- Arguments ---- */

typedef struct {
    pf_lua_load_key key;
    bool has_path;       /* whether opts.path was given */
    pf_lua_value config; /* a table or a handle; its index is 0 for neither */
    pf_lua_reader reader;
} load_arguments;

static pf_format check_format(const pf_lua_call *call, pf_lua_value value) {
    const char *names[PF_FORMAT_COUNT];
    for (pf_format format = PF_FORMAT_AUTO; format < PF_FORMAT_COUNT; format++)
        names[format] = pf_format_name(format);
    size_t choice = 0;
    pf_error error;
    const pf_status status =
        pf_choose_listed(pf_lua_check_string(call, value), names, PF_FORMAT_COUNT, value.name,
                         (pf_place){0}, &choice, &error);
    if (status != PF_OK) pf_lua_input_error(call, value.argument, status, &error);
    return (pf_format)choice;
}

/* Reads the options in `argument`, which are among those `allowed`. */
static void check_arguments(const pf_lua_call *call, const char *path, int argument,
                            unsigned allowed, load_arguments *arguments) {
    lua_State *L = call->L;
    if (!lua_checkstack(L, 2 * LUA_MINSTACK)) pf_lua_memory_error(L);
    const pf_lua_options options = pf_lua_check_options(call, argument, allowed);
    *arguments = (load_arguments){.key.path = path};
    pf_lua_load_key *key = &arguments->key;
    pf_lua_value value;
    if (pf_lua_get_option(call, options, PF_OPTION_CONFIG, &value)) {
        if (lua_type(L, value.index) == LUA_TSTRING)
            key->config_path = pf_lua_check_string(call, value);
        else if (lua_istable(L, value.index) || pf_lua_test(call, value.index, PF_IS_CONFIG))
            arguments->config = value;
        else
            pf_lua_value_error(call, value, "a path, a table or a config");
    }
    if (pf_lua_get_option(call, options, PF_OPTION_FORMAT, &value))
        key->options.format = check_format(call, value);
    if (pf_lua_get_option(call, options, PF_OPTION_LEVEL, &value))
        key->options.level = pf_lua_check_string(call, value);
    arguments->has_path = pf_lua_get_option(call, options, PF_OPTION_PATH, &value);
    if (arguments->has_path) key->path = pf_lua_check_string(call, value);
    const bool has_reader = pf_lua_get_option(call, options, PF_OPTION_READ, &value);
    if (has_reader && !lua_isfunction(L, value.index))
        pf_lua_value_error(call, value, "a function");
    key->reader = pf_lua_open_reader(&arguments->reader, L, has_reader ? value.index : 0);
}

static const char *check_path(const pf_lua_call *call) {
    return pf_lua_check_string(call, pf_lua_argument(call, 1, "path"));
}

/* The config that was given as a table or a handle, or else NULL. It is borrowed. */
static pf_config *given_config(const pf_lua_call *call, pf_lua_value config) {
    if (!config.index) return NULL;
    if (lua_istable(call->L, config.index)) return pf_lua_check_config_table(call, config);
    return pf_lua_check_open(call, lua_touserdata(call->L, config.index))->config;
}

/* ---- The steps of every load ---- */

/* Pushes the level's handle. It owns all that the load allocates, so no error can leak any. */
static pf_lua_object *begin_load(const pf_lua_call *call, load_arguments *arguments, bool is_file) {
    pf_lua_object *made = pf_lua_new_mover(call, PF_LUA_LEVEL, arguments->reader.function);
    pf_config *config = given_config(call, arguments->config);
    /* Only a file has a config.ini to look for. The defaults are those of an empty table. */
    if (!config && !is_file && !arguments->key.config_path)
        config = pf_lua_check_config_table(call, (pf_lua_value){0});
    if (config) arguments->key.options.config = made->config = pf_config_retain(config);
    return made;
}

/* Makes a loader that records the files it reads, and reads the config if it was given by path. */
static pf_status open_loader(const pf_lua_call *call, const pf_lua_load_key *key,
                             pf_lua_object *made, pf_error *error) {
    PF_TRY(pf_lua_load_create(&call->module->allocator, key->reader, &made->load, &made->loader));
    return key->config_path ? pf_load_config(made->loader, key->config_path, &made->config, error)
                            : PF_OK;
}

static pf_load_options options_of(const pf_lua_load_key *key, const pf_lua_object *made) {
    pf_load_options options = key->options;
    options.config = made->config;
    return options;
}

/* Gives the level and returns 1, or nil and a message and returns 2. */
static int end_load(const pf_lua_call *call, const load_arguments *arguments, pf_lua_object *made,
                    pf_status status, const pf_error *error) {
    pf_loader_destroy(made->loader);
    pf_config_release(made->config);
    made->loader = NULL;
    made->config = NULL;
    if (made->load) pf_lua_cache_measure(&call->module->cache, made->load);
    pf_lua_rethrow(&arguments->reader);
    if (status == PF_OK) return pf_lua_finish_level(call, made);
    pf_lua_close(call->module, made);
    return pf_lua_push_failure(call->L, status, error);
}

/* ---- Levels from files ---- */

static pf_status load_through_cache(const pf_lua_call *call, const pf_lua_load_key *key,
                                    pf_lua_object *made, pf_error *error) {
    pf_lua_cache *cache = &call->module->cache;
    pf_lua_load *cached = pf_lua_cache_find(cache, key);
    if (cached) {
        bool hit = false;
        made->load = pf_lua_load_retain(cached);
        PF_TRY(pf_lua_cache_check(cache, cached, key->reader, &hit));
        if (hit) return pf_level_clone(pf_lua_load_level(cached), &made->level);
        made->load = NULL;
        pf_lua_load_release(cached);
    }
    cache->misses++;
    PF_TRY(open_loader(call, key, made, error));
    const pf_load_options options = options_of(key, made);
    PF_TRY(pf_load(made->loader, key->path, &options, &made->level, error));
    return pf_lua_cache_add(cache, key, made->load, made->level);
}

static int load_file(const pf_lua_call *call, load_arguments *arguments) {
    pf_lua_object *made = begin_load(call, arguments, true);
    pf_error error;
    const pf_status status = load_through_cache(call, &arguments->key, made, &error);
    return end_load(call, arguments, made, status, &error);
}

static int pathfind_load(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 2);
    load_arguments arguments;
    check_arguments(&call, check_path(&call), 2, PF_LOAD_OPTIONS, &arguments);
    return load_file(&call, &arguments);
}

/* Calls of pathfind.route on one cache entry share a level, which no script can see or edit, until
 * the collector takes it. If there is one that is not stale, this leaves it on top of the stack. */
static bool push_shared_level(const pf_lua_call *call, load_arguments *arguments) {
    lua_State *L = call->L;
    pf_lua_cache *cache = &call->module->cache;
    arguments->key.options.config = given_config(call, arguments->config);
    pf_lua_load *cached = pf_lua_cache_find(cache, &arguments->key);
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_SHARED_LEVELS);
    lua_pushlightuserdata(L, cached);
    if (lua_rawget(L, -2) == LUA_TNIL) return false;
    const pf_lua_handle *shared = lua_touserdata(L, -1);
    if (!shared->object) return false;
    bool hit = false;
    if (pf_lua_cache_check(cache, cached, arguments->key.reader, &hit) != PF_OK)
        pf_lua_memory_error(L);
    pf_lua_rethrow(&arguments->reader);
    pf_lua_cache_measure(cache, cached);
    return hit;
}

/* Shares the level on top of the stack. */
static void share_level(lua_State *L) {
    const pf_lua_handle *handle = lua_touserdata(L, -1);
    lua_rawgeti(L, PF_LUA_STORE, PF_STORE_SHARED_LEVELS);
    lua_pushlightuserdata(L, handle->object->load);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

static int pathfind_route(lua_State *L) {
    enum { ALLOWED = PF_LOAD_OPTIONS | PF_ROUTE_OPTIONS };
    pf_lua_call call;
    pf_lua_begin(&call, L, 6);
    const char *path = check_path(&call);
    call.origin = (pf_cell){0}; /* a wrong coordinate raises an error even if the file is bad */
    pf_lua_check_cell(&call, 2, "x1", "y1");
    pf_lua_check_cell(&call, 4, "x2", "y2");
    load_arguments arguments;
    check_arguments(&call, path, 6, ALLOWED, &arguments);
    if (!push_shared_level(&call, &arguments)) {
        if (load_file(&call, &arguments) == 2) return 2;
        share_level(L);
    }
    lua_replace(L, 1); /* the arguments are now those of level:route */
    lua_settop(L, call.count);
    call.self = lua_touserdata(L, 1);
    call.origin = pf_lua_self(&call)->origin;
    return pf_lua_answer_route(&call, ALLOWED);
}

static int level_stale(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 1);
    pf_lua_reader reader;
    const pf_files *files = pf_lua_open_reader(&reader, L, pf_lua_push_dependency(L));
    pf_lua_load *load = pf_lua_load_retain(pf_lua_self(&call)->load); /* the reader may close it */
    bool stale = false;
    const pf_status status = pf_lua_load_is_stale(load, files, &stale);
    pf_lua_load_release(load);
    pf_lua_rethrow(&reader);
    if (status != PF_OK) pf_lua_status_error(L, status);
    return pf_lua_push_boolean(L, stale);
}

static int pathfind_unload(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 1);
    pf_lua_cache_forget(&call.module->cache,
                        pf_lua_has_argument(&call, 1) ? check_path(&call) : NULL);
    return 0;
}

static int pathfind_cache_stats(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 0);
    const pf_lua_cache *cache = &call.module->cache;
    lua_createtable(L, 0, 4);
    pf_lua_set_number(L, "levels", (double)cache->count);
    pf_lua_set_number(L, "bytes", (double)cache->bytes);
    pf_lua_set_number(L, "hits", (double)cache->hits);
    pf_lua_set_number(L, "misses", (double)cache->misses);
    return 1;
}

/* ---- Levels from text and tables, which are not cached ---- */

static int pathfind_parse(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 2);
    size_t size = 0;
    const char *text = pf_lua_check_bytes(&call, pf_lua_argument(&call, 1, "text"), &size);
    load_arguments arguments;
    check_arguments(&call, "(text)", 2, PF_PARSE_OPTIONS, &arguments);
    pf_lua_object *made = begin_load(&call, &arguments, false);
    pf_error error;
    pf_status status = open_loader(&call, &arguments.key, made, &error);
    const pf_load_options options = options_of(&arguments.key, made);
    if (status == PF_OK)
        status =
            pf_parse(made->loader, arguments.key.path, text, size, &options, &made->level, &error);
    return end_load(&call, &arguments, made, status, &error);
}

static pf_status read_table(const pf_lua_call *call, const load_arguments *arguments,
                            pf_lua_object *made, pf_error *error) {
    lua_State *L = call->L;
    const char *name = arguments->key.path;
    const int top = lua_gettop(L);
    const bool is_tiled = lua_getfield(L, 1, "orientation") == LUA_TSTRING &&
                          lua_getfield(L, 1, "layers") == LUA_TTABLE;
    lua_settop(L, top);
    PF_TRY(open_loader(call, &arguments->key, made, error));
    if (!is_tiled) return pf_lua_level_from_rows(call, name, made->config, &made->level, error);
#ifdef PATHFIND_EDITORS
    return pf_lua_level_from_tiled(L, made->loader, name, arguments->has_path, made->config,
                                   &made->level, error);
#else
    return pf_fail(error, (pf_place){.file = name},
                   "is a Tiled map, and this module was built with PATHFIND_EDITORS=OFF");
#endif
}

static int pathfind_new(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 2);
    if (!lua_istable(L, 1)) pf_lua_value_error(&call, pf_lua_argument(&call, 1, "rows"), "a table");
    load_arguments arguments;
    check_arguments(&call, "(table)", 2, PF_NEW_OPTIONS, &arguments);
    pf_lua_object *made = begin_load(&call, &arguments, false);
    pf_error error;
    const pf_status status = read_table(&call, &arguments, made, &error);
    return end_load(&call, &arguments, made, status, &error);
}

/* ---- Configs ---- */

static int pathfind_config(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin(&call, L, 2);
    const pf_lua_value given = pf_lua_argument(&call, 1, "config");
    const bool is_path = lua_type(L, 1) == LUA_TSTRING;
    if (!is_path && !lua_istable(L, 1)) pf_lua_value_error(&call, given, "a path or a table");
    load_arguments arguments;
    check_arguments(&call, is_path ? check_path(&call) : NULL, 2, PF_CONFIG_OPTIONS, &arguments);
    pf_lua_object *made = pf_lua_new_handle(&call, PF_LUA_CONFIG);
    if (!is_path) {
        made->config = pf_config_retain(pf_lua_check_config_table(&call, given));
        return 1;
    }
    pf_loader *loader = NULL;
    pf_error error;
    pf_status status = pf_loader_create(&call.module->allocator, arguments.key.reader, &loader);
    if (status == PF_OK) status = pf_load_config(loader, arguments.key.path, &made->config, &error);
    pf_loader_destroy(loader);
    pf_lua_rethrow(&arguments.reader);
    return status == PF_OK ? 1 : pf_lua_push_failure(L, status, &error);
}

static int pathfind_parse_config(lua_State *L) {
    /* love.filesystem.read and string.gsub give a number after their text. */
    if (lua_gettop(L) == 2 && lua_type(L, 2) == LUA_TNUMBER) lua_pop(L, 1);
    pf_lua_call call;
    pf_lua_begin(&call, L, 1);
    size_t size = 0;
    const char *text = pf_lua_check_bytes(&call, pf_lua_argument(&call, 1, "text"), &size);
    pf_lua_object *made = pf_lua_new_handle(&call, PF_LUA_CONFIG);
    pf_error error;
    const pf_status status =
        pf_config_parse(&call.module->allocator, "(config)", text, size, &made->config, &error);
    return status == PF_OK ? 1 : pf_lua_push_failure(L, status, &error);
}

const luaL_Reg pf_lua_load_functions[] = {
    {"load", pathfind_load},
    {"route", pathfind_route},
    {"unload", pathfind_unload},
    {"cache_stats", pathfind_cache_stats},
    {"parse", pathfind_parse},
    {"new", pathfind_new},
    {"config", pathfind_config},
    {"parse_config", pathfind_parse_config},
    {NULL, NULL},
};

const luaL_Reg pf_lua_load_methods[] = {{"stale", level_stale}, {NULL, NULL}};
