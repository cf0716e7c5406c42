/* opts.read, a script's function, as a pf_files. Its errors wait until the C code has returned. */
#ifndef PF_LUA_READER_H
#define PF_LUA_READER_H

#include "lua/compat.h"
#include "pathfind_level.h"

typedef struct {
    pf_files files;
    lua_State *L;
    int function;     /* on the stack; 0 for none */
    int guard;        /* on the stack: what calls it in protected mode */
    const char *path; /* the one being read */
    bool raised;      /* the error is then on top of the stack */
} pf_lua_reader;

/* Sets up `reader` for the function at `function`, which may be 0. It may push a value. */
void pf_lua_reader_begin(pf_lua_reader *reader, lua_State *L, int function);

/* NULL, for the disk, if there is no function. */
static inline const pf_files *pf_lua_reader_files(const pf_lua_reader *reader) {
    return reader->function ? &reader->files : NULL;
}

/* Raises the function's error again, if it raised one. */
void pf_lua_reader_end(const pf_lua_reader *reader);

#endif
