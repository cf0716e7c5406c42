#include "reference.h"

__attribute__((visibility("default"))) int luaopen_reference(lua_State *L) {
    lua_newtable(L);
    luaL_setfuncs(L, bfs_functions, 0);
    luaL_setfuncs(L, core_functions, 0);
    luaL_setfuncs(L, file_functions, 0);
#ifdef HAVE_TCOD
    luaL_setfuncs(L, tcod_functions, 0);
#endif
    return 1;
}
