/* A level as one agent meets it: where it may begin, what it must reach, and what is in the way.
 * A "spot" is a place for the body, given by its top-left cell. */
#ifndef PF_CHECK_PUZZLE_PUZZLE_H
#define PF_CHECK_PUZZLE_PUZZLE_H

#include "base/index.h"
#include "core/grid/steps.h"
#include "level/level.h"

/* What a search gives when it is past one of the limits below. */
#define PF_PAST_LIMIT PF_TOO_FAR

enum {
    PF_MAX_STORED = 1 << 22, /* the steps of a graph, or the moves that a search remembers */
    PF_MAX_WORK = 1 << 28,   /* the steps that a search tries, besides PF_WORK_PER_CELL */
    PF_WORK_PER_CELL = 64,
    PF_MAX_CARRIED = 64, /* the colours of key that go from one level to another */
};

/* Keys from other levels: a bit for each of the colours that a linked world carries. */
typedef uint64_t pf_key_ring;

/* The exit that an arrival comes through, as its own level counts cells. */
typedef struct {
    const char *level;
    long long x, y;
} pf_source_exit;

typedef enum { PF_PLACED, PF_CONFIGURED, PF_ARRIVED } pf_spawn_kind;

typedef struct {
    pf_spawn_kind kind;
    pf_cell cell;
    pf_cells cells;
    bool over_border; /* the body need only touch `cells` */
    const pf_object *object;
    pf_source_exit from;
    pf_key_ring keys;
    pf_cells spots; /* those where the body fits; the puzzle fills them in */
} pf_spawn;

typedef struct {
    pf_arena arena;
    pf_level *level;
    const pf_profile *profile;
    pf_grid *grid; /* shut are the doors that the agent has no key to at first */
    pf_grid *open; /* with every door open; `grid` itself if there are none */
    int32_t width, height, body;
    pf_markers exits, keys, doors, portals;
    pf_cells *exit_spots, *key_spots; /* for each, where the body would touch it */
    pf_spawn *spawns;                 /* the placed ones first */
    size_t spawn_count, usable_spawn_count;
    pf_names carried; /* what the bits of a pf_key_ring stand for */
    bool tracks_keys; /* a key matters even with no door here, since it is carried on */
    pf_cell *starts;  /* the spots of every spawn */
    size_t start_count;
    int64_t work; /* what the present search may still do */
} pf_puzzle;

/* Free the puzzle even if this fails. */
pf_status pf_puzzle_init(pf_puzzle *puzzle, pf_level *level, const char *agent, pf_error *error);
void pf_puzzle_free(pf_puzzle *puzzle);

pf_status pf_puzzle_add_spawn(pf_puzzle *puzzle, pf_spawn spawn);

/* Gives the next search its full allowance of work. */
void pf_puzzle_renew_work(pf_puzzle *puzzle);

static inline pf_status pf_puzzle_spend(pf_puzzle *puzzle, size_t work) {
    puzzle->work -= (int64_t)work;
    return puzzle->work < 0 ? PF_PAST_LIMIT : PF_OK;
}

static inline const pf_allocator *pf_puzzle_allocator(const pf_puzzle *puzzle) {
    return &puzzle->arena.allocator;
}

static inline pf_cells pf_puzzle_starts(const pf_puzzle *puzzle) {
    return (pf_cells){puzzle->starts, puzzle->start_count};
}

static inline uint32_t pf_puzzle_area(const pf_puzzle *puzzle) {
    return (uint32_t)(puzzle->width * puzzle->height);
}

static inline bool pf_puzzle_holds(const pf_puzzle *puzzle, pf_cell cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.x < puzzle->width && cell.y < puzzle->height;
}

static inline uint32_t pf_puzzle_index(const pf_puzzle *puzzle, pf_cell cell) {
    return (uint32_t)(cell.y * puzzle->width + cell.x);
}

static inline pf_cell pf_puzzle_cell(const pf_puzzle *puzzle, uint32_t index) {
    return (pf_cell){(int32_t)index % puzzle->width, (int32_t)index / puzzle->width};
}

/* Cell `part` of the body, from 0 to body * body - 1. */
static inline pf_cell pf_puzzle_under(const pf_puzzle *puzzle, pf_cell spot, int32_t part) {
    return (pf_cell){spot.x + part % puzzle->body, spot.y + part / puzzle->body};
}

/* Whether a step of a more open grid has the room that it needs on `grid`. */
static inline bool pf_has_clearance(const pf_grid *grid, const pf_clearance *clearance) {
    int clear = 0;
    for (int i = 0; i < clearance->count; i++) clear += pf_walkable(grid, clearance->cells[i]);
    return clear >= clearance->needed;
}

/* The place of a name in a list, or PF_ABSENT. */
uint32_t pf_find_name(pf_names names, const char *name);

/* The first marker that has this cell, or NULL. */
const pf_marker *pf_marker_at(pf_markers markers, pf_cell cell);

/* Every cell of one of the puzzle's grids, for pf_grid_remake. NULL if memory runs out. */
pf_terrain *pf_puzzle_terrain(const pf_puzzle *puzzle, const pf_grid *grid);

#endif
