/* Runs a Lua script as the stock interpreter would, but built with the project's sanitizers, and
 * with a `host` module for what tests cannot do from Lua. */
#define _POSIX_C_SOURCE 200809L

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <lauxlib.h>
#include <lualib.h>

#ifdef __EMSCRIPTEN__
#include "pathfind_lua.h"
#endif

typedef struct {
    size_t held;
    size_t requests;  /* for more memory */
    size_t countdown; /* to the request that fails; 0 for none */
    int refusals;     /* how many requests in a row fail from there */
    bool refused;
} heap;

static bool refuses(heap *memory) {
    if (memory->countdown == 0) return false;
    if (memory->countdown > 1) {
        memory->countdown--;
        return false;
    }
    if (--memory->refusals == 0) memory->countdown = 0;
    memory->refused = true;
    return true;
}

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
    heap *memory = context;
    if (!block) old_size = 0;
    memory->requests += new_size > old_size;
    if (new_size > old_size && refuses(memory)) return NULL;
    memory->held += new_size - old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static heap *heap_of(lua_State *L) {
    void *memory = NULL;
    lua_getallocf(L, &memory);
    return memory;
}

/* host.held(): the bytes that the state has from its allocator, the module's included. */
static int held(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)heap_of(L)->held);
    return 1;
}

/* host.requests(): how often the state or the module has asked the allocator for more memory. */
static int requests(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)heap_of(L)->requests);
    return 1;
}

/* host.fail_allocations(n, refusals, action): calls `action`, refusing memory `refusals` times from
 * the nth request on. Gives whether that request came, then what pcall would. */
static int fail_allocations(lua_State *L) {
    heap *memory = heap_of(L);
    memory->countdown = (size_t)luaL_checkinteger(L, 1);
    memory->refusals = (int)luaL_checkinteger(L, 2);
    memory->refused = false;
    const bool ok = lua_pcall(L, 0, LUA_MULTRET, 0) == 0;
    memory->countdown = 0;
    luaL_checkstack(L, 1, NULL);
    lua_pushboolean(L, memory->refused);
    lua_replace(L, 1);
    lua_pushboolean(L, ok);
    lua_replace(L, 2);
    return lua_gettop(L);
}

/* host.chdir(path) */
static int change_folder(lua_State *L) {
    if (chdir(luaL_checkstring(L, 1)) != 0) return luaL_error(L, "cannot change folder");
    return 0;
}

static int open_host(lua_State *L) {
    static const luaL_Reg functions[] = {{"held", held},
                                         {"requests", requests},
                                         {"fail_allocations", fail_allocations},
                                         {"chdir", change_folder},
                                         {NULL, NULL}};
    lua_newtable(L);
    for (const luaL_Reg *function = functions; function->name; function++) {
        lua_pushcfunction(L, function->func);
        lua_setfield(L, -2, function->name);
    }
    return 1;
}

static lua_State *new_state(heap *memory) {
#if LUA_VERSION_NUM >= 505
    return lua_newstate(allocate, memory, 0);
#else
    return lua_newstate(allocate, memory);
#endif
}

static void prepare(lua_State *L, int count, char **arguments) {
    luaL_openlibs(L);
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "preload");
    lua_pushcfunction(L, open_host);
    lua_setfield(L, -2, "host");
#ifdef __EMSCRIPTEN__ /* there the module is linked in */
    lua_pushcfunction(L, luaopen_pathfind);
    lua_setfield(L, -2, "pathfind");
    lua_pushcfunction(L, luaopen_pathfind_npc);
    lua_setfield(L, -2, "pathfind.npc");
#endif
    lua_newtable(L);
    for (int i = 0; i < count; i++) {
        lua_pushstring(L, arguments[i]);
        lua_rawseti(L, -2, i - 1);
    }
    lua_setglobal(L, "arg");
}

int main(int count, char **arguments) {
    heap memory = {0};
    lua_State *L = count > 1 ? new_state(&memory) : NULL;
    if (!L) return EXIT_FAILURE;
    prepare(L, count, arguments);
    const bool failed = luaL_dofile(L, arguments[1]);
    if (failed) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    if (memory.held > 0) fprintf(stderr, "%zu bytes were never freed\n", memory.held);
    return failed || memory.held > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
