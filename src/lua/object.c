#include "lua/object.h"

static void detach(pf_lua_object *object) {
    *object->link = object->next;
    if (object->next) object->next->link = object->link;
}

static void attach(pf_lua_object *object, pf_lua_object *parent) {
    object->next = parent->children;
    object->link = &parent->children;
    if (object->next) object->next->link = &object->next;
    parent->children = object;
}

pf_lua_object *pf_lua_object_create(const pf_allocator *allocator, pf_lua_object *root) {
    pf_lua_object *object = pf_allocate_zeroed(allocator, 1, sizeof *object);
    if (object) attach(object, root);
    return object;
}

void pf_lua_object_inherit(pf_lua_object *object, pf_lua_object *parent) {
    detach(object);
    attach(object, parent);
    object->level = parent->level;
    object->sources = parent->sources;
    object->grid = parent->grid;
    object->origin = parent->origin;
    object->mover = parent->mover;
}

void pf_lua_object_close(pf_lua_object *object, pf_lua_object *root) {
    while (object->children) {
        pf_lua_object *child = object->children;
        pf_lua_object_close(child, root);
        detach(child);
        attach(child, root);
    }
    if (object->release) object->release(object);
    object->release = NULL;
}

void pf_lua_object_destroy(const pf_allocator *allocator, pf_lua_object *object,
                           pf_lua_object *root) {
    pf_lua_object_close(object, root);
    detach(object);
    pf_free(allocator, object);
}
