/* pathfind.config and pathfind.parse_config. */
#include "lua/config.h"

#include "lua/options.h"
#include "lua/reader.h"
#include "lua/results.h"

static void release_config(pf_lua_object *object) {
    pf_config_release(object->config);
}

static pf_lua_object *push_config(const pf_lua_call *call) {
    pf_lua_object *object = pf_lua_new_handle(call, PF_LUA_CONFIG)->object;
    object->release = release_config;
    return object;
}

pf_config *pf_lua_table_config(const pf_lua_call *call, pf_lua_value table) {
    pf_lua_module *module = call->module;
    pf_config *config = NULL;
    pf_error error;
    pf_status status = pf_lua_read_sections(&module->settings, call->L, table.index, &error);
    if (status == PF_OK)
        status = pf_lua_recent_config(&module->recent, &module->settings, &config, &error);
    if (status != PF_OK) pf_lua_refuse_for(call, table.argument, status, &error);
    return pf_config_retain(config);
}

static int config_of_table(const pf_lua_call *call) {
    pf_lua_object *made = push_config(call);
    made->config = pf_lua_table_config(call, pf_lua_argument(1, "config"));
    return 1;
}

static int config_of_file(const pf_lua_call *call, int read_function) {
    const char *path = pf_lua_string(call, pf_lua_argument(1, "path"));
    pf_lua_reader reader;
    pf_lua_reader_begin(&reader, call->L, read_function);
    pf_lua_object *made = push_config(call);
    pf_loader *loader = NULL;
    pf_error error;
    pf_status status =
        pf_loader_create(&call->module->allocator, pf_lua_reader_files(&reader), &loader);
    if (status == PF_OK) status = pf_load_config(loader, path, &made->config, &error);
    pf_loader_destroy(loader);
    pf_lua_reader_end(&reader);
    return status == PF_OK ? 1 : pf_lua_push_failure(call->L, status, &error);
}

static int config(lua_State *L) {
    const pf_lua_call call = pf_lua_begin(L, 2);
    if (!lua_istable(L, 1) && lua_type(L, 1) != LUA_TSTRING)
        pf_lua_expected(&call, pf_lua_argument(1, "config"), "a path or a table");
    const pf_lua_options options = pf_lua_check_options(&call, 2, PF_CONFIG_OPTIONS);
    const int read_function = pf_lua_read_option(&call, &options);
    return lua_istable(L, 1) ? config_of_table(&call) : config_of_file(&call, read_function);
}

static int parse_config(lua_State *L) {
    /* love.filesystem.read and string.gsub give a number after their text. */
    if (lua_gettop(L) == 2 && lua_type(L, 2) == LUA_TNUMBER) lua_pop(L, 1);
    const pf_lua_call call = pf_lua_begin(L, 1);
    size_t size = 0;
    const char *text = pf_lua_bytes(&call, pf_lua_argument(1, "text"), &size);
    pf_lua_object *made = push_config(&call);
    pf_error error;
    const pf_status status =
        pf_config_parse(&call.module->allocator, "(config)", text, size, &made->config, &error);
    return status == PF_OK ? 1 : pf_lua_push_failure(L, status, &error);
}

const luaL_Reg pf_lua_config_functions[] = {
    {"config", config}, {"parse_config", parse_config}, {NULL, NULL}};
