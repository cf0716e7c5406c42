/* What userdata own. Objects form a tree, so that closing a level closes its agents and fields,
 * and closing the state frees whatever no finaliser reached. */
#ifndef PF_LUA_OBJECT_H
#define PF_LUA_OBJECT_H

#include "lua/sources.h"

typedef struct pf_lua_object pf_lua_object;

/* The userdata. It keeps its address while its object is closed and then freed. */
typedef struct {
    pf_lua_object *object;
} pf_lua_handle;

typedef void pf_lua_release(pf_lua_object *object);

struct pf_lua_object {
    pf_lua_object *children, *next, **link;
    pf_lua_release *release; /* NULL until the object is opened, and once it is closed */

    /* Each kind owns one of these, and borrows those above it. */
    pf_level *level;
    pf_lua_sources *sources;
    pf_grid *grid;
    pf_field *field;
    pf_config *config;
    void *scratch;

    pf_cell origin;
    pf_lua_handle *mover; /* the level or agent that the grid belongs to */
};

/* A closed object under `root`, or NULL if memory runs out. */
pf_lua_object *pf_lua_object_create(const pf_allocator *allocator, pf_lua_object *root);

/* Moves the object under `parent`, and lends it what the parent has. */
void pf_lua_object_inherit(pf_lua_object *object, pf_lua_object *parent);

/* Releases what the object and those below it own. They stay allocated, under `root`. */
void pf_lua_object_close(pf_lua_object *object, pf_lua_object *root);
void pf_lua_object_destroy(const pf_allocator *allocator, pf_lua_object *object,
                           pf_lua_object *root);

#endif
