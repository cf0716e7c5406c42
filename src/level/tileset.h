/* What an editor's file says of its tiles. */
#ifndef PF_LEVEL_TILESET_H
#define PF_LEVEL_TILESET_H

#include "base/memory.h"
#include "pathfind_level.h"

/* Values of every type are kept as text: "true", "12", "1.5". A member of a nested class is
 * "outer.inner", and a list repeats its key. The first of a key wins, inherited ones coming last.
 */
typedef struct {
    const char *key, *value;
    bool is_unset; /* a class's default that is false, 0 or empty, which a bare prop.KEY ignores */
} pf_property;

typedef struct {
    const pf_property *items;
    size_t count;
} pf_properties;

/* Whether a property's value is false, no, none, 0 or empty. */
bool pf_is_false(const char *value);

/* A tile that its tileset says something about, or an LDtk IntGrid value. */
typedef struct {
    uint32_t id; /* within the tileset */
    const char *name, *class_name;
    pf_properties properties;
    bool has_shape;
    pf_point size;                  /* of its picture, in pixels */
    const struct pf_figure *shapes; /* its collision shapes, for the Tiled reader */
    size_t shape_count;
} pf_tile_facts;

/* Shared by the maps of a batch, and by threads. All it points to is in its arena. */
typedef struct {
    _Atomic size_t references;
    pf_arena arena;
    const char *name;
    const pf_tile_facts *tiles; /* sorted by id */
    size_t tile_count;

    /* How Tiled draws its tiles, in pixels. */
    pf_point tile_size, tile_offset;
    bool has_shapes, scales_to_cell, is_aligned;
    pf_point alignment;      /* where a tile object's position lies in it, from 0,0 to 1,1 */
    pf_point isometric_grid; /* the diamond that its shapes are drawn on, or 0,0 */

    bool uses_classes;
    const void *project; /* where their defaults came from; only to be compared */
} pf_tileset;

/* A tileset with one reference and no tiles. */
pf_status pf_tileset_create(const pf_allocator *allocator, pf_tileset **tileset);
pf_tileset *pf_tileset_retain(pf_tileset *tileset);
void pf_tileset_release(pf_tileset *tileset);

/* Gives the tileset a sorted copy of `tiles`. What they point to must be in its arena already. */
pf_status pf_tileset_set_tiles(pf_tileset *tileset, const pf_tile_facts *tiles, size_t count);

/* NULL if the tileset says nothing of this tile. */
const pf_tile_facts *pf_tileset_tile(const pf_tileset *tileset, uint32_t id);

#endif
