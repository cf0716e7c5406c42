/* A level as one agent plays it: where it may start, what it must reach, and what is in the way.
 *
 * A position is a place for the body, given by the cell that it is placed by. A warp is an exit
 * that takes the player to a level as soon as the body steps on to it. So the searches run over
 * vertices: one for standing at each position, and a sink, with no way on, for entering a warp at a
 * position. The only way to stand on a warp is to start there. From the side there are also
 * mid-air vertices, each for being in the middle of one jump. */
#ifndef PF_CHECK_SOLVER_PUZZLE_H
#define PF_CHECK_SOLVER_PUZZLE_H

#include "base/index.h"
#include "base/text.h"
#include "core/grid/steps.h"
#include "level/level.h"
#include "pathfind_check.h"

/* What a search returns when it is past one of the limits below. */
#define PF_PAST_LIMIT PF_TOO_FAR

enum {
    PF_MAX_STORED = 1 << 22, /* the edges of a graph, or the states of a search */
    PF_MAX_WORK = 1 << 28,   /* the steps that a search tries, besides PF_WORK_PER_CELL */
    PF_WORK_PER_CELL = 64,
};

/* ---- Lists of cells ---- */

/* Begin with `(pf_cell_vector){0}`, and free `items` at the end. */
typedef struct {
    pf_cell *items;
    size_t count;
} pf_cell_vector;

static inline pf_cells pf_vector_cells(pf_cell_vector vector) {
    return (pf_cells){vector.items, vector.count};
}

pf_status pf_append_cells(const pf_allocator *allocator, pf_cell_vector *vector, pf_cells cells);
pf_status pf_copy_cells(pf_arena *arena, pf_cells cells, pf_cells *copy);

/* These append each cell of a cheapest jump but the first, and each of a route, with its jumps'. */
pf_status pf_append_arc(const pf_allocator *allocator, pf_cell_vector *vector, const pf_grid *grid,
                        pf_cell from, pf_cell to);
pf_status pf_append_route(const pf_allocator *allocator, pf_cell_vector *vector,
                          const pf_grid *grid, const pf_route *route);

/* Reading order, for qsort and bsearch. */
int pf_compare_cells(const void *one, const void *other);

/* ---- Puzzles ---- */

typedef enum { PF_PLACED_SPAWN, PF_CONFIG_START, PF_ARRIVAL } pf_spawn_kind;

typedef struct {
    pf_spawn_kind kind;
    pf_cell cell;
    pf_cells cells;
    bool need_only_touch; /* any part of the body may cover `cells`, not just its top-left cell */
    bool over_border;     /* it arrives across the edge of an LDtk level */
    bool is_landing;      /* it does so from the side, at the end of a crossing */
    bool is_alternative;  /* the same arrival as the spawn before it, with other keys */
    pf_cells doors;       /* it passes through these as it comes in, and must bring their keys */
    const pf_object *object;
    pf_world_place from;      /* the exit that an arrival comes through */
    bool is_reported_at_exit; /* that it is blocked or stranded is a finding on that exit */
    uint32_t way_back;        /* the exit that it is on or beside, numbered from 1; or 0 */
    const uint64_t *keys;     /* a bit for each of the puzzle's `carried`; NULL for none */
    pf_cells positions;       /* where the body fits; set by pf_place_spawn */
} pf_spawn;

/* An arrival on a cell or an object, as opposed to one that comes in along an exit. */
static inline bool pf_is_placed_by_exit(const pf_spawn *spawn) {
    return spawn->kind == PF_ARRIVAL && !spawn->need_only_touch;
}

/* Something to reach: an exit or a key. */
typedef struct {
    pf_cells positions; /* where the body touches it; one may be listed twice */
    bool is_warp;       /* it is reached only by stepping on to it */
    bool is_crossed;    /* it is reached only by a crossing, and `positions` are their take-offs */
    bool is_optional;   /* the level is sound without it */
} pf_objective;

/* From the side, a step, jump or fall that goes over the level's edge: see crossings.c. */
typedef struct {
    pf_cells arc; /* its positions in the level, from the take-off on */
    double cost;
    uint32_t exit, landing; /* the exits that it counts for; PF_ABSENT if it comes back */
    bool is_passing;        /* it began in another level */
} pf_crossing;

typedef struct {
    pf_markers exits;               /* in place of the level's; NULL items if it is not joined */
    const pf_objective *objectives; /* for those of them that are crossed */
    const pf_crossing *items;
    size_t count;
} pf_crossings;

/* One position that touches an exit to a level. */
typedef struct {
    pf_cell position;
    uint32_t exit;
    uint32_t next; /* another at the same position, numbered from 1; or 0 */
} pf_warp_position;

typedef struct {
    pf_cell end;
    pf_cells arc; /* its positions after the first; empty if any arc will do */
} pf_midair;

typedef struct {
    pf_arena arena;
    pf_level *level;
    const pf_profile *profile;
    pf_grid *own;    /* the agent's: a door is shut unless the agent has its key from the start */
    pf_grid *grid;   /* the same, with the walls under `opens` open. It may be `own`. */
    pf_grid *open;   /* with every door open too */
    pf_grid *closed; /* with the warps solid as well as the doors. Either may be `grid`. */
    pf_cell_vector openable; /* the cells of those walls, in reading order */
    int32_t width, height;
    pf_body body;
    bool side_view;
    uint32_t area;
    pf_markers exits, keys, doors, portals;
    pf_objective *exit_objectives, *key_objectives;
    pf_crossings crossings;

    pf_warp_position *warp_positions;
    uint32_t warp_position_count;
    uint32_t *warp_position_at; /* each position's first, numbered from 1; NULL if there are none */
    bool has_warps;             /* there are some, and they take the player away */

    pf_midair *midairs;
    uint32_t midair_count;

    pf_spawn *spawns;
    size_t spawn_count, usable_spawn_count;
    pf_cell_vector starts; /* the positions of every spawn */
    pf_names carried;      /* the colours of key that come from or go to other levels */
    bool exports_keys;     /* a carried key matters even if it has no door here */
    int64_t work;          /* what the current search may still do */
} pf_puzzle;

/* It has no spawns yet. `crossings` may be NULL. Free the puzzle even if this fails. */
pf_status pf_puzzle_init(pf_puzzle *puzzle, pf_level *level, const char *agent,
                         const pf_crossings *crossings, pf_error *error);
void pf_puzzle_free(pf_puzzle *puzzle);

/* Makes one of the `openable` cells solid again. Call it before adding spawns. */
pf_status pf_shut_wall(pf_puzzle *puzzle, pf_cell cell);

pf_status pf_place_spawn(pf_puzzle *puzzle, pf_spawn *spawn);
pf_status pf_add_spawn(pf_puzzle *puzzle, pf_spawn spawn);
pf_status pf_add_placed_spawns(pf_puzzle *puzzle);

/* Why a spawn has no positions: "is on a solid cell", and the like. */
void pf_describe_obstruction(const pf_puzzle *puzzle, const pf_spawn *spawn, pf_text *text);

/* Whether a usable spawn can never leave the exits that it starts on, even with every key. */
pf_status pf_is_walled_in(const pf_puzzle *puzzle, const pf_spawn *spawn, bool *is_walled_in);

/* Whether the exit is the edge of an LDtk level, which a player may walk along. */
bool pf_is_border_exit(const pf_marker *exit);

static inline bool pf_is_hazard(const pf_grid *grid, pf_cell cell) {
    return (pf_grid_get(grid, cell).traits & PF_FEATURE) == PF_HAZARD;
}

/* Makes cells solid. From the side, they hold nothing up. */
pf_status pf_make_hazards(pf_grid *grid, pf_cells cells);

/* Does that to the cells of every warp. */
pf_status pf_block_warps(const pf_puzzle *puzzle, pf_grid *grid);

/* The first marker that has this cell, or NULL. */
const pf_marker *pf_marker_at(pf_markers markers, pf_cell cell);

static inline const pf_allocator *pf_puzzle_allocator(const pf_puzzle *puzzle) {
    return &puzzle->arena.allocator;
}

static inline void pf_reset_work(pf_puzzle *puzzle) {
    puzzle->work = PF_MAX_WORK + (int64_t)PF_WORK_PER_CELL * puzzle->area;
}

static inline pf_status pf_spend_work(pf_puzzle *puzzle, size_t work) {
    puzzle->work -= (int64_t)work;
    return puzzle->work < 0 ? PF_PAST_LIMIT : PF_OK;
}

/* ---- Bit sets ---- */

static inline size_t pf_bitset_words(size_t bit_count) {
    return bit_count / 64 + 1;
}

static inline bool pf_bitset_has(const uint64_t *set, size_t bit) {
    return set[bit / 64] >> bit % 64 & 1;
}

static inline void pf_bitset_add(uint64_t *set, size_t bit) {
    set[bit / 64] |= UINT64_C(1) << bit % 64;
}

static inline bool pf_bitset_contains(const uint64_t *set, const uint64_t *subset,
                                      size_t word_count) {
    for (size_t i = 0; i < word_count; i++)
        if (subset[i] & ~set[i]) return false;
    return true;
}

uint32_t pf_bitset_count(const uint64_t *set, size_t word_count);

/* ---- Positions and vertices ---- */

/* Also the vertex for standing there. */
static inline uint32_t pf_puzzle_index(const pf_puzzle *puzzle, pf_cell cell) {
    return (uint32_t)(cell.y * puzzle->width + cell.x);
}

/* The mid-air vertices are numbered after these. */
static inline uint32_t pf_vertex_count(const pf_puzzle *puzzle) {
    return puzzle->area + puzzle->warp_position_count;
}

/* NULL if the vertex is not one. */
static inline const pf_midair *pf_midair_of(const pf_puzzle *puzzle, uint32_t vertex) {
    const uint32_t first = pf_vertex_count(puzzle);
    return vertex >= first ? &puzzle->midairs[vertex - first] : NULL;
}

/* The position of any vertex. */
static inline pf_cell pf_puzzle_cell(const pf_puzzle *puzzle, uint32_t vertex) {
    if (vertex < puzzle->area)
        return (pf_cell){(int32_t)vertex % puzzle->width, (int32_t)vertex / puzzle->width};
    const pf_midair *midair = pf_midair_of(puzzle, vertex);
    return midair ? midair->end : puzzle->warp_positions[vertex - puzzle->area].position;
}

static inline int32_t pf_body_area(const pf_puzzle *puzzle) {
    return puzzle->body.width * puzzle->body.height;
}

/* Cell `index` of the body, from 0 to one less than its area. */
static inline pf_cell pf_body_cell(const pf_puzzle *puzzle, pf_cell position, int32_t index) {
    const pf_body body = puzzle->body;
    return pf_grid_wrapped(puzzle->grid, (pf_cell){position.x + index % body.width,
                                                   position.y - body.rise + index / body.width});
}

/* Or in mid-air: nobody can stop on either. */
static inline bool pf_is_sink(const pf_puzzle *puzzle, uint32_t vertex) {
    return vertex >= puzzle->area;
}

static inline bool pf_is_on_warp(const pf_puzzle *puzzle, pf_cell position) {
    return puzzle->has_warps && puzzle->warp_position_at[pf_puzzle_index(puzzle, position)];
}

/* The warp that a step enters, as an index into the exits; or PF_ABSENT. */
uint32_t pf_warp_entered(const pf_puzzle *puzzle, pf_cell from, pf_cell to);

/* The vertex that a step ends on. */
static inline uint32_t pf_step_target(const pf_puzzle *puzzle, pf_cell from, pf_cell to) {
    const uint32_t index = pf_puzzle_index(puzzle, to);
    if (!pf_is_on_warp(puzzle, to) || pf_warp_entered(puzzle, from, to) == PF_ABSENT) return index;
    return puzzle->area + puzzle->warp_position_at[index] - 1;
}

/* Visits the vertices where an objective is reached. Zero `cursor` to begin. */
bool pf_next_objective_vertex(const pf_puzzle *puzzle, const pf_objective *objective,
                              size_t *cursor, uint32_t *vertex);

/* Whether a step of a more open grid has the room that it needs on `grid`. */
static inline bool pf_has_clearance(const pf_grid *grid, const pf_clearance *clearance) {
    int clear = 0;
    for (int i = 0; i < clearance->count; i++) clear += pf_walkable(grid, clearance->cells[i]);
    return clear >= clearance->needed;
}

/* For a finding that leaves the level unchecked: see pf_finding's `layout`. */
uint32_t pf_layout_hash(const pf_puzzle *puzzle);

#endif
