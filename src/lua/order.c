#include "lua/order.h"

#include "base/error.h"
#include "lua/config.h"
#include "lua/level.h"
#include "lua/options.h"
#include "lua/results.h"

static pf_format read_format(const pf_lua_call *call, pf_lua_value value) {
    const char *names[PF_FORMAT_COUNT];
    for (pf_format format = PF_FORMAT_AUTO; format < PF_FORMAT_COUNT; format++)
        names[format] = pf_format_name(format);
    size_t choice = 0;
    pf_error error;
    const pf_status status = pf_choose_listed(pf_lua_string(call, value), names, PF_FORMAT_COUNT,
                                              value.name, (pf_place){0}, &choice, &error);
    if (status != PF_OK) pf_lua_refuse_for(call, value.argument, status, &error);
    return (pf_format)choice;
}

static void read_config(const pf_lua_call *call, pf_lua_value value, pf_lua_order *asked) {
    if (lua_type(call->L, value.index) == LUA_TSTRING)
        asked->request.config_path = pf_lua_string(call, value);
    else if (lua_istable(call->L, value.index) || pf_lua_test(call, value.index, PF_A_CONFIG))
        asked->config = value;
    else
        pf_lua_expected(call, value, "a path, a table or a config");
}

void pf_lua_read_order(const pf_lua_call *call, int index, unsigned allowed, pf_lua_order *asked) {
    if (!lua_checkstack(call->L, 2 * LUA_MINSTACK)) pf_lua_raise_no_memory(call->L);
    const pf_lua_options options = pf_lua_check_options(call, index, allowed);
    pf_lua_request *request = &asked->request;
    pf_lua_value value;
    if (pf_lua_option(call, &options, PF_OPTION_CONFIG, &value)) read_config(call, value, asked);
    if (pf_lua_option(call, &options, PF_OPTION_FORMAT, &value))
        request->options.format = read_format(call, value);
    if (pf_lua_option(call, &options, PF_OPTION_LEVEL, &value))
        request->options.level = pf_lua_string(call, value);
    request->has_path = pf_lua_option(call, &options, PF_OPTION_PATH, &value);
    if (request->has_path) request->path = pf_lua_string(call, value);
    pf_lua_reader_begin(&asked->reader, call->L, pf_lua_read_option(call, &options));
    request->reader = pf_lua_reader_files(&asked->reader);
}

/* NULL if the config is to come from a file. The caller releases it. */
static pf_config *take_config(const pf_lua_call *call, const pf_lua_order *asked) {
    lua_State *L = call->L;
    const int index = asked->config.index;
    if (!index && (asked->is_cached || asked->request.config_path)) return NULL;
    if (index && !lua_istable(L, index))
        return pf_config_retain(pf_lua_open(call, lua_touserdata(L, index))->config);
    return pf_lua_table_config(call, asked->config);
}

pf_status pf_lua_carry_out(const pf_lua_call *call, pf_lua_order *asked, pf_lua_loaded *loaded,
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

pf_status pf_lua_fill_with_clone(const pf_lua_call *call, pf_lua_handle *handle,
                                 pf_lua_loaded cached) {
    pf_lua_loaded clone;
    const pf_status status = pf_lua_loaded_clone(cached, &clone);
    if (status == PF_OK) pf_lua_fill_level(handle, clone);
    pf_lua_cache_measure(&call->module->cache, cached.sources);
    return status;
}

static pf_status build_from_file(const pf_lua_request *request, pf_loader *loader, pf_level **level,
                                 pf_error *error) {
    return pf_load(loader, request->path, &request->options, level, error);
}

pf_lua_order pf_lua_file_order(const pf_lua_call *call) {
    const char *path = pf_lua_string(call, pf_lua_argument(1, "path"));
    return (pf_lua_order){.request = {.build = build_from_file, .path = path}, .is_cached = true};
}
