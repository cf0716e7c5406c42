/* Lua states on threads of their own share nothing. ThreadSanitizer checks that. */
#include <pthread.h>
#include <stdio.h>

#include <lauxlib.h>
#include <lualib.h>

#include "helpers/test.h"
#include "pathfind_lua.h"

enum { THREADS = 4, ANSWER_SIZE = 256 };

static const char script[] =
    "local pathfind = ...\n"
    "package.loaded.pathfind, package.path, package.cpath = pathfind, '', ''\n"
    "local npc = require 'pathfind.npc'\n"
    "local sum = 0\n"
    "for round = 1, 40 do\n"
    "  if round % 4 == 0 then pathfind.unload() end\n"
    "  local level = assert(pathfind.load 'levels/vault.txt')\n"
    "  level:block(2 + round % 5, 2)\n"
    "  sum = sum + level:agent 'bat':field(level:spawns()):cost(4, 4)\n"
    "  sum = sum + #pathfind.route('levels/dungeon.txt', 2, 2, 26, 12)\n"
    "  sum = sum + #pathfind.new({ '..' }, { config = { movement = { moves = 8 } } }):draw()\n"
    "  sum = sum + npc.new(level, 4, 4).x\n"
    "  assert(level:validate())\n"
    "end\n"
    "local stats = pathfind.cache_stats()\n"
    "return ('sum %.3f, %d hits, %d misses'):format(sum, stats.hits, stats.misses)\n";

static void *play(void *answer) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    luaL_loadstring(L, script);
    lua_pushcfunction(L, luaopen_pathfind);
    lua_call(L, 0, 1);
    lua_pcall(L, 1, 1, 0);
    snprintf(answer, ANSWER_SIZE, "%s", lua_tostring(L, -1));
    lua_close(L);
    return NULL;
}

static void each_state_has_its_own_cache_and_the_same_answers(void **state) {
    (void)state;
    pthread_t threads[THREADS];
    char answers[THREADS][ANSWER_SIZE], alone[ANSWER_SIZE];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, play, answers[i]), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    play(alone);
    assert_memory_equal(alone, "sum ", 4);
    for (int i = 0; i < THREADS; i++) assert_string_equal(answers[i], alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_state_has_its_own_cache_and_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
