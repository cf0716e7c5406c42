/* Parts of a load: a script's opts.read, and the two kinds of table that pathfind.new takes. */
#ifndef PF_LUA_LOAD_H
#define PF_LUA_LOAD_H

#include "lua/call.h"

/* opts.read, as a pf_files. Its errors are caught, to be raised again once C code has returned. */
typedef struct {
    pf_files files;
    lua_State *L;
    int function;     /* on the stack; 0 for none */
    int wrapper;      /* on the stack: what calls it in protected mode */
    const char *path; /* the one being read */
    bool raised;      /* the error is then on top of the stack */
} pf_lua_reader;

/* Sets up the function at index `function`. If that is 0, gives NULL, which means the disk. */
const pf_files *pf_lua_open_reader(pf_lua_reader *reader, lua_State *L, int function);
void pf_lua_rethrow(const pf_lua_reader *reader);

/* The next two make a level from the call's first argument. They may raise an error, so `level`
 * must point into a handle. `name` stands for the table in errors. */
pf_status pf_lua_level_from_rows(const pf_lua_call *call, const char *name, pf_config *config,
                                 pf_level **level, pf_error *error);

/* For Tiled's Lua export, or a map loaded by STI. Tilesets are found from `name`, and may be
 * missing unless it `is_path`. Only a build with PATHFIND_EDITORS has this. */
pf_status pf_lua_level_from_tiled(lua_State *L, pf_loader *loader, const char *name, bool is_path,
                                  pf_config *config, pf_level **level, pf_error *error);

#endif
