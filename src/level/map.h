/* The one model that every reader fills in: what a level file holds, before any rule is applied.
 * A finished map never changes, and levels share it. Its strings are "" where missing. */
#ifndef PF_LEVEL_MAP_H
#define PF_LEVEL_MAP_H

#include <string.h>

#include "base/error.h"
#include "base/index.h"
#include "core/grid/topology.h"
#include "level/geometry.h"
#include "level/pairs.h"

enum {
    PF_MAX_LAYERS = 4096,
    PF_MAX_TILES = 268435456,      /* of all layers together */
    PF_TILED_ID_MASK = 0x0FFFFFFF, /* Tiled keeps four flip bits above an ID */
};

static inline uint8_t pf_flips_of(uint32_t saved_id) {
    return (uint8_t)(saved_id >> 28);
}

/* ---- Tilesets ---- */

/* Values of every type are kept as text: "true", "12", "1.5". A member of a nested class is
 * "outer.inner", and a list repeats its key. Inherited properties come last. */
typedef struct {
    const char *key, *value;
    bool is_unset; /* a class's default that is false, 0 or empty, which a bare prop.KEY ignores */
    bool is_reference;    /* the editor says that its value is an object of the same map */
    bool has_custom_type; /* a class or an enum of a .tiled-project */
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
} pf_tile_info;

/* Shared by the maps of a batch, and by threads. All it points to is in its arena. */
typedef struct {
    _Atomic size_t references;
    pf_arena arena;
    const char *name;
    const pf_tile_info *tiles; /* sorted by id */
    size_t tile_count;

    /* How Tiled draws its tiles, in pixels. */
    pf_point tile_size, tile_offset;
    bool scales_to_cell, is_aligned;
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
pf_status pf_tileset_set_tiles(pf_tileset *tileset, const pf_tile_info *tiles, size_t count);

/* NULL if the tileset says nothing of this tile. */
const pf_tile_info *pf_tileset_tile(const pf_tileset *tileset, uint32_t id);

/* ---- Stacks ----
 *
 * A stack is the tiles of all layers on one cell. Each distinct stack is stored once and a cell
 * holds only its number, so rules are evaluated once for each stack and not for each cell. */

enum { PF_EMPTY_STACK = 0, PF_MAX_STACKS = 4194304 };

/* A tile on top of an earlier stack, whose number is always lower. The padding of an infinite
 * map is a stack whose tile is PF_NO_TILE. */
typedef struct {
    pf_tile tile;
    uint16_t layer, flips;
    uint32_t below;
} pf_stack;

/* Begin with `(pf_stacks){.allocator = ...}`. It is not a pf_index, because a look-up for each tile
 * of a map must be a few instructions, inlined. */
typedef struct {
    pf_allocator allocator;
    uint32_t filled;     /* the stacks besides the empty one */
    uint32_t slot_count; /* 0, or a power of two */
    uint32_t *slots;     /* stack numbers, by hash */
    pf_stack *tops;      /* by number */
} pf_stacks;

/* The slot that holds the stack, or the empty one where it belongs. There must be slots. */
static inline uint32_t *pf_stacks_slot(const pf_stacks *stacks, pf_stack stack) {
    uint64_t words[2];
    _Static_assert(sizeof words == sizeof stack, "a stack has no padding");
    memcpy(words, &stack, sizeof words);
    const uint64_t key =
        words[0] * UINT64_C(0x9E3779B97F4A7C15) + words[1] * UINT64_C(0xC2B2AE3D27D4EB4F);
    for (uint32_t probe = (uint32_t)(key >> 40);; probe++) {
        uint32_t *slot = &stacks->slots[probe & (stacks->slot_count - 1)];
        if (*slot == PF_EMPTY_STACK || memcmp(&stacks->tops[*slot], words, sizeof words) == 0)
            return slot;
    }
}

/* PF_EMPTY_STACK if it has not been added. */
static inline uint32_t pf_stacks_find(const pf_stacks *stacks, pf_stack stack) {
    return stacks->filled > 0 ? *pf_stacks_slot(stacks, stack) : PF_EMPTY_STACK;
}

/* The number of the stack, which is added if it is new. PF_BAD_INPUT past PF_MAX_STACKS. */
pf_status pf_stacks_add(pf_stacks *stacks, pf_stack stack, uint32_t *number);

/* Counts the empty stack too. */
static inline uint32_t pf_stacks_count(const pf_stacks *stacks) {
    return stacks->filled + 1;
}

/* The top of any stack but the empty one. */
static inline pf_stack pf_stacks_top(const pf_stacks *stacks, uint32_t number) {
    return stacks->tops[number];
}

size_t pf_stacks_bytes(const pf_stacks *stacks);
void pf_stacks_free(pf_stacks *stacks);

/* ---- Maps ---- */

typedef struct {
    pf_tileset *tileset;
    uint32_t first_id;
} pf_tileset_use;

typedef struct {
    pf_tile tile;
    size_t count;
} pf_tile_count;

/* How often a layer holds each tile, in order of tile. Empty cells are left out. */
typedef struct {
    const pf_tile_count *items;
    size_t count;
} pf_tile_histogram;

/* Bottom first. Groups are flattened, and a layer inherits their properties. */
typedef struct {
    const char *name, *class_name;
    const char *const *groups; /* the names of the groups around it */
    size_t group_count;
    pf_properties properties;
    bool holds_objects;
    bool is_decoration;        /* LDtk tiles: only rules that name the layer or a tileset see it */
    const pf_tileset *tileset; /* set if its IDs are local to one of the map's, as in LDtk */
    /* Its tiles as stored, where offsets or resampling make that differ from the cells, or none. */
    pf_tile_histogram stored_tiles;
    pf_point tile_offset; /* of its tiles from the cells that hold them, in pixels */
    int line;
} pf_layer;

/* The cells x to x + length - 1 of one row. */
typedef struct {
    int32_t x, y, length;
} pf_span;

typedef struct {
    const pf_span *items;
    size_t count;
} pf_spans;

typedef struct pf_object {
    const char *id, *name, *class_name; /* the ID is a number in Tiled and an iid in LDtk */
    pf_properties properties;
    uint32_t layer;
    pf_tile tile;      /* of a tile object, else PF_NO_TILE */
    pf_cell anchor;    /* its first cell in reading order or, if it covers none, where it lies */
    pf_cell pivot;     /* where the editor anchors it: LDtk's pivot, or a tile object's foot */
    pf_spans spans;    /* the cells of the map that it covers, in reading order */
    pf_tile_pose pose; /* of a tile object */
    pf_spans shape;    /* of a tile object: the cells under its tile's collision shapes */
    bool is_polyline;
    const pf_pair *fences; /* the steps that a polyline crosses */
    size_t fence_count;
    int line, column;
} pf_object;

/* A tile whose collision shapes may reach outside its own cell. */
typedef struct {
    pf_tile tile; /* or PF_NO_TILE, where an edit has removed one */
    uint32_t layer;
    pf_cell cell;
    const pf_spans *shape; /* the cells under its shapes, counted from `cell` */
} pf_large_tile;

/* The shapes of large tiles, each traced once for each layer, flip and parity of cell. */
typedef struct {
    pf_index keys;
    const pf_spans **items;
} pf_tile_shapes;

/* Where a level lies in a world of LDtk or of Tiled. */
typedef struct {
    const char *world;       /* the same for all its levels; NULL if the level is in none */
    pf_point position, size; /* of the map's `bounds`, in pixels */
    double depth;
} pf_placement;

/* A stretch of the map's edge that meets another level of its world. */
typedef struct {
    const char *level;   /* as a link from this map names it */
    uint32_t neighbour;  /* its index among the maps read with this one; PF_ABSENT if unreadable */
    pf_cell corner;      /* its geometry's */
    pf_cell first, last; /* the cells along our edge */
    pf_cell shift;       /* added to one of them, gives the cell over the edge in that level */
    int side;            /* the direction in which it lies, as in the core's topology.h */
} pf_border;

/* A place that the file itself gives, as a maze's header does. */
typedef struct {
    pf_marker_kind kind;
    pf_cell cell;
} pf_given_marker;

/* Where a row of a text level begins. */
typedef struct {
    uint32_t offset, size; /* in bytes, for its reader */
    int line, column;
} pf_text_row;

typedef struct pf_map {
    _Atomic size_t references;
    pf_arena arena; /* holds the strings and every const array */
    const char *file, *name;
    const char *full_path; /* where its links start from, whatever the current folder becomes */
    bool is_from_disk;     /* pf_load read it there, so pf_validate can read the levels beside it */
    pf_format format;
    bool from_editor, is_infinite;
    int32_t width, height;
    pf_box bounds; /* all of it, less the padding round an infinite map */
    pf_geometry geometry;
    pf_placement placement;
    pf_stacks stacks;
    uint32_t *cells; /* a stack for each cell, row by row */

    /* These grow with PF_RESERVE, through the arena's allocator. */
    pf_layer *layers;
    size_t layer_count;
    pf_tileset_use *tilesets; /* sorted by first_id; the map releases them */
    size_t tileset_count;
    pf_object *objects;
    size_t object_count;
    pf_border *borders;
    size_t border_count;

    pf_large_tile *large_tiles;
    size_t large_tile_count;
    /* Finds the shape of a large tile that an edit lays. NULL if no tileset has such tiles. */
    pf_status (*trace_tile)(const struct pf_map *map, pf_large_tile *tile, pf_tile_shapes *known,
                            pf_arena *arena);

    /* Why its tilesets have only their names, or NULL if they are whole. */
    const char *tileset_fault;
    bool may_lack_defaults; /* it uses classes, and no .tiled-project could be looked for */

    const pf_given_marker *given;
    size_t given_count;

    /* For text levels; the map frees `rows` and `text`. Where a cell is not one character, the
     * reader leaves its text, and a function that finds a cell in it. */
    pf_text_row *rows;
    char *text;
    pf_place (*locate)(const struct pf_map *map, pf_cell cell);
} pf_map;

/* Negative, zero or positive, as `one` comes before, with or after `other` in reading order. */
static inline int pf_reading_order(pf_cell one, pf_cell other) {
    if (one.y != other.y) return one.y < other.y ? -1 : 1;
    return (one.x > other.x) - (one.x < other.x);
}

static inline bool pf_is_from_tiled(const pf_map *map) {
    return map->format == PF_FORMAT_TMX || map->format == PF_FORMAT_TMJ;
}

static inline bool pf_map_holds(const pf_map *map, pf_cell cell) {
    return cell.x >= 0 && cell.x < map->width && cell.y >= 0 && cell.y < map->height;
}

/* Off the map, it is empty. */
static inline uint32_t pf_map_stack_at(const pf_map *map, pf_cell cell) {
    return pf_map_holds(map, cell) ? map->cells[cell.y * map->width + cell.x] : PF_EMPTY_STACK;
}

static inline pf_tile pf_top_tile(const pf_map *map, uint32_t stack) {
    return stack == PF_EMPTY_STACK ? PF_NO_TILE : pf_stacks_top(&map->stacks, stack).tile;
}

static inline bool pf_stack_has_layer(const pf_map *map, uint32_t stack, uint32_t layer) {
    for (; stack != PF_EMPTY_STACK; stack = pf_stacks_top(&map->stacks, stack).below)
        if (pf_stacks_top(&map->stacks, stack).layer == layer) return true;
    return false;
}

/* The part that is on the map, which may be empty, of a span that counts from `origin`. */
static inline pf_span pf_span_on_map(const pf_map *map, pf_span span, pf_cell origin) {
    const int32_t y = origin.y + span.y, first = PF_MAX(origin.x + span.x, 0);
    const int32_t end = PF_MIN(origin.x + span.x + span.length, map->width);
    return (pf_span){first, y, y >= 0 && y < map->height ? PF_MAX(end - first, 0) : 0};
}

/* Whether a tile has collision shapes that may reach outside its own cell. */
static inline bool pf_is_large_tile(const pf_map *map, const pf_tileset *tileset,
                                    const pf_tile_info *tile) {
    if (!tile || !tile->has_shape) return false;
    const bool overflows =
        tile->size.x > map->geometry.tile_width || tile->size.y > map->geometry.tile_height;
    return (overflows && !tileset->scales_to_cell) || tileset->tile_offset.x != 0 ||
           tileset->tile_offset.y != 0;
}

static inline void pf_tile_shapes_free(pf_tile_shapes *shapes) {
    pf_free(&shapes->keys.allocator, shapes->items);
    pf_index_free(&shapes->keys);
}

/* A map of no size, named after the file's stem. */
pf_status pf_map_create(const pf_allocator *allocator, const char *file, pf_format format,
                        pf_map **map);
pf_map *pf_map_retain(pf_map *map);
void pf_map_release(pf_map *map);

/* Less its tilesets, which are shared. */
size_t pf_map_bytes(const pf_map *map);

/* Refuses a size that is zero or over the limits. */
pf_status pf_check_size(int64_t width, int64_t height, pf_place place, pf_error *error);

/* Checks the size, and gives the map its empty cells. */
pf_status pf_map_set_size(pf_map *map, int64_t width, int64_t height, pf_place place,
                          pf_error *error);

/* Adds a layer on top, with "" for any name that is NULL. Its strings must be in the arena. */
pf_status pf_map_add_layer(pf_map *map, pf_layer layer, pf_error *error);

/* The row or column along one side of the map, which is a direction of the core's topology.h. */
pf_box pf_map_edge(const pf_map *map, int side);

/* Adds a border if the maps' placements meet side to side, and their cells are alike. `border` has
 * its `level`, which is copied, and its `neighbour`. */
pf_status pf_map_add_border(pf_map *map, const pf_map *other, pf_border border);

/* Retains the tileset. Add them in order of `first_id`. */
pf_status pf_map_add_tileset(pf_map *map, pf_tileset *tileset, uint32_t first_id);

/* pf_stacks_add, with the limit put into words. */
pf_status pf_map_add_stack(pf_map *map, pf_stack stack, uint32_t *number, pf_error *error);

/* The tileset that a tile of this layer comes from, and its ID there; NULL if there is none. */
const pf_tileset *pf_tile_source(const pf_map *map, uint32_t layer, pf_tile tile,
                                 uint32_t *local_id);

/* `labels` has a byte for each cell. If `start` is labelled `from`, this relabels it, and all such
 * cells that are joined to it side to side, as `to`. */
pf_status pf_map_flood_fill(const pf_map *map, uint8_t *labels, pf_cell start, uint8_t from,
                            uint8_t to);

/* Where a text level has this cell; for an editor's, the file alone. */
pf_place pf_map_place(const pf_map *map, pf_cell cell);

/* Gives one histogram for each layer, of its tiles as the file stores them. They are made in
 * `arena`, and may point into the map. */
pf_status pf_map_histograms(const pf_map *map, pf_arena *arena, const pf_tile_histogram **layers);

/* Counts a layer's tiles as a reader meets them. Begin with `(pf_tile_counter){.ids.allocator =
 * ...}`. */
typedef struct {
    pf_index ids;
    pf_tile_count *counts;
} pf_tile_counter;

pf_status pf_tile_counter_add(pf_tile_counter *counter, uint32_t id, size_t count);

/* Sets the layer's stored_tiles, unless nothing was counted. */
pf_status pf_tile_counter_store(pf_tile_counter *counter, pf_arena *arena, pf_layer *layer);

void pf_tile_counter_free(pf_tile_counter *counter);

#endif
