/* The search engine: grids of costs, and the routes, fields and sight lines across them.
 *
 * Cells are 0-based, x the column and y the row. An answer depends on the grid's present state and
 * the query alone. There is no global state. A grid, its clones and their fields share memory, so
 * they belong to one thread at a time. A call that fails leaves its grid as it was.
 *
 * pathfind_crowd.h moves actors, pathfind_level.h makes grids from level files, and
 * pathfind_check.h validates levels. */
#ifndef PATHFIND_H
#define PATHFIND_H

#include "pathfind_base.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PF_MAX_SIDE = 32767,
    PF_MAX_CELLS = 16777216,
    PF_MAX_BODY = 64,      /* the side of a body, in cells */
    PF_MAX_JUMP = 30,      /* `jump` and `leap` */
    PF_MAX_DRIFT = 31,     /* how many columns a body can cross in one jump or fall */
    PF_MAX_PRICE = 65535,  /* a link's cost, and avoid_cost */
    PF_MAX_LIST = 1048576, /* a grid's links, and a query's avoided cells */
    /* With `within`: the goals, times the cells of the grid in a square that far around one. */
    PF_MAX_GOAL_AREA = 2 * PF_MAX_CELLS,
    PF_MAX_GOAL_COST = 1000000000, /* either side of 0 */
    PF_DEFAULT_AVOID_COST = 10,
};

typedef struct {
    int32_t x, y;
} pf_cell;

typedef struct {
    const pf_cell *items;
    size_t count;
} pf_cells;

/* ---- Grids ---- */

/* How many of the two cells beside a diagonal step may be blocked. */
typedef enum { PF_CORNERS_NEVER, PF_CORNERS_ONE, PF_CORNERS_BOTH } pf_corners;

/* Which rows (R) are shifted right, or columns (Q) down, by half a cell. */
typedef enum { PF_UNSTAGGERED, PF_ODD_R, PF_EVEN_R, PF_ODD_Q, PF_EVEN_Q } pf_stagger;

/* Which of a grid's edges join: left and right (X), top and bottom (Y), or both. */
typedef enum { PF_NO_WRAP, PF_WRAP_X, PF_WRAP_Y, PF_WRAP_XY } pf_wrap;

typedef enum { PF_TOP_VIEW, PF_SIDE_VIEW } pf_view;

/* Zeroed, this is four-way movement on square cells. With 6 moves the cells are hexagons and need
 * a stagger. With 4 or 8 moves, a stagger makes them the diamonds of a staggered isometric map. */
typedef struct {
    int moves; /* 4, 6 or 8 */
    pf_corners corners;
    bool unit_diagonals; /* a diagonal step is priced at 1, not the square root of 2 */
    pf_stagger stagger;
    int size; /* the side of a square body placed by its top-left cell; unstaggered grids only */
    pf_wrap wrap; /* staggered rows or columns can wrap only if there is an even number of them */

    /* Seen from the side, cells are square, there are 4 moves whatever is asked, and only X can
     * wrap. The body is `size` wide, and is placed by its bottom-left cell. From above, the fields
     * after `view` are ignored. */
    pf_view view;
    int height; /* of the body; 0 means 1 */
    int jump;   /* the highest ledge that a jump reaches */
    int leap;   /* the widest gap that a running jump clears on the level */
    bool has_max_fall;
    int max_fall; /* the longest fall survived, in rows from the top of its arc */
} pf_movement;

/* A one-way cell is entered and left only in its direction. Where a staggered grid has no step
 * in that direction, the two nearest to it serve. */
enum {
    PF_ONEWAY_EAST = 1,
    PF_ONEWAY_WEST = 2,
    PF_ONEWAY_SOUTH = 4,
    PF_ONEWAY_NORTH = 8,
    PF_ANY_ONEWAY = 15,
    PF_OPAQUE = 16,
};

/* What a cell is to a body seen from the side: `traits & PF_FEATURE` is 0 or one of these. A grid
 * seen from above does not keep it. */
enum {
    PF_LADDER = 32,
    PF_ROPE = 64,
    PF_PLATFORM = 96, /* can be jumped through from below, stood on, and dropped through */
    PF_HAZARD = 128,  /* for a cell of cost 0: it is never entered, and holds nothing up */
    PF_FEATURE = 224,
};

typedef struct {
    uint8_t cost;   /* of entering the cell; 0 is solid */
    uint8_t traits; /* PF_ONEWAY_*, PF_OPAQUE and a feature */
} pf_terrain;

typedef struct pf_grid pf_grid;

/* `terrain` holds width * height cells, row by row, and is copied. `movement` may be NULL. */
pf_status pf_grid_create(const pf_allocator *allocator, int32_t width, int32_t height,
                         const pf_terrain *terrain, const pf_movement *movement, pf_grid **grid);

/* Takes constant time: the two share cells and caches until one is edited. */
pf_status pf_grid_clone(const pf_grid *grid, pf_grid **clone);

/* A grid with other terrain, but the same size, movement and fences, and the links if asked. */
pf_status pf_grid_remake(const pf_grid *grid, const pf_terrain *terrain, bool keep_links,
                         pf_grid **copy);

/* A grid with the same terrain, fences and links, but another body and other jumps. The rest of
 * `movement` must be the same. */
pf_status pf_grid_with_body(const pf_grid *grid, const pf_movement *movement, pf_grid **copy);

/* Destroy a grid's fields and views first. Like every destroy function, this accepts NULL. */
void pf_grid_destroy(pf_grid *grid);

int32_t pf_grid_width(const pf_grid *grid);
int32_t pf_grid_height(const pf_grid *grid);
pf_movement pf_grid_movement(const pf_grid *grid);

/* The memory that the grid holds now, shared parts and caches included. */
size_t pf_grid_bytes(const pf_grid *grid);

/* Rises with every edit that changes something. */
uint64_t pf_grid_revision(const pf_grid *grid);

/* Outside the grid, terrain is solid and opaque. */
pf_terrain pf_grid_get(const pf_grid *grid, pf_cell cell);
pf_status pf_grid_set(pf_grid *grid, pf_cell cell, pf_terrain terrain);

/* Adds or reprices a one-way step between any two cells. A cost of 0 removes it. */
pf_status pf_grid_link(pf_grid *grid, pf_cell from, pf_cell to, int32_t cost);

/* 0 if there is no such link. A link to or from a solid cell is kept, and works once that opens. */
int32_t pf_grid_link_cost(const pf_grid *grid, pf_cell from, pf_cell to);

/* Whether every step can be taken back: no cell is one-way, and each link has its reverse. */
bool pf_grid_two_way(const pf_grid *grid);

/* A fence is a thin wall between two cells. It closes the step between them, both ways, and if they
 * share a side, the diagonal steps that touch its ends. These do nothing to cells that are not
 * neighbours. */
pf_status pf_grid_fence(pf_grid *grid, pf_cell one, pf_cell other);
pf_status pf_grid_unfence(pf_grid *grid, pf_cell one, pf_cell other);

/* The same for that step alone, as for a thin wall at an angle. It is apart from any fence there.
 */
pf_status pf_grid_forbid_step(pf_grid *grid, pf_cell one, pf_cell other, bool forbidden);

/* Lists the neighbours across the sides of a cell that either has closed, and returns how many. */
enum { PF_MOST_SIDES = 6 };
int pf_fenced_neighbours(const pf_grid *grid, pf_cell cell, pf_cell neighbours[PF_MOST_SIDES]);

/* Makes sure that, until the grid is next cloned, no pf_grid_set and no pf_grid_link up to
 * `new_links` more can run out of memory. This lets an edit to several grids be all or nothing. */
pf_status pf_grid_reserve(pf_grid *grid, size_t new_links);

/* The same for any number of fences and forbidden steps. */
pf_status pf_grid_reserve_fences(pf_grid *grid);

/* Builds every cache now. Otherwise queries build them a little at a time. */
pf_status pf_grid_prepare(pf_grid *grid);

/* Whether the body fits when it is placed on this cell, if only in the air. */
bool pf_walkable(const pf_grid *grid, pf_cell cell);

/* Lists the cells of the grid that are one move from `cell`, walls aside, and returns how many.
 * Those that share a side with it come first. */
int pf_neighbours(const pf_grid *grid, pf_cell cell, pf_cell neighbours[8]);

/* Calls `visit` for each step that can be taken from `cell`, links included. */
typedef void pf_step_visitor(void *context, pf_cell to, double cost);
pf_status pf_each_step(const pf_grid *grid, pf_cell cell, pf_step_visitor *visit, void *context);

/* ---- Routes ---- */

typedef struct pf_crowd pf_crowd;

/* Zeroed, or NULL, means none. */
typedef struct {
    pf_cells blocked;   /* solid for this query, except under the body at its start and goals */
    pf_cells avoid;     /* costlier by avoid_cost */
    int32_t avoid_cost; /* 0 means PF_DEFAULT_AVOID_COST */
    int32_t within;     /* stop this many moves from a goal, walls aside; the goal may be solid */
    bool closest;       /* if no goal can be reached, go as near to one as possible */
    bool has_max_cost;
    double max_cost; /* a goal that is not reached within this is PF_TOO_FAR */
    bool sight;      /* with `within`: stop only where that goal is visible */
    /* NULL, or a number for each goal. It is added to the cost of reaching that goal when goals are
     * compared, in a field's costs and against max_cost, but is no part of a route's own cost. */
    const double *costs;
    pf_cells stop; /* a range goes no farther once the body has stepped onto one of these */
    /* Its bodies are blocked too, in a time that does not depend on their number. A field copies
     * the cells that they hold when it is made. */
    pf_crowd *crowd;
} pf_options;

typedef struct {
    pf_cell cell;
    int32_t step; /* how many steps lead here from the start */
} pf_turn;

/* Zero a route before its first use. Each search reuses its memory, until pf_route_free.
 * To keep one in memory of your own, copy the struct and the turns, point `turns` at the copy,
 * and pass it only to functions that take a const route. */
typedef struct {
    pf_turn *turns; /* the start, each change of direction, both ends of each link, the end */
    size_t turn_count;
    int32_t length; /* in steps */
    double cost;
    bool partial;       /* `closest` stopped short of the goal */
    bool has_obstacles; /* it was found around blocked or avoided cells, or threats */
    size_t goal;        /* the index of the goal that pf_nearest chose */
    pf_stagger stagger;
    pf_allocator allocator;
} pf_route;

void pf_route_free(pf_route *route);

/* Finds a cheapest route. Fails with the first that applies of PF_OUT_OF_BOUNDS,
 * PF_START_BLOCKED, PF_GOAL_BLOCKED, and PF_UNREACHABLE or PF_TOO_FAR. */
pf_status pf_find_route(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                        pf_route *route);

/* That route's cost alone, which is quicker to find. */
pf_status pf_distance(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                      double *cost);

/* That route's first step, or the start if it has none. */
pf_status pf_step(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options,
                  pf_cell *next);

/* PF_OK if there is such a route, or else why not. */
pf_status pf_reachable(pf_grid *grid, pf_cell start, pf_cell goal, const pf_options *options);

/* The route to the cheapest of `goals`, the first on a tie. Goals that are solid or off the grid
 * are skipped; if all are, the status is that of a route to the first. */
pf_status pf_nearest(pf_grid *grid, pf_cell start, pf_cells goals, const pf_options *options,
                     pf_route *route);

/* The cell after `step` steps, from 0 to route->length. */
pf_cell pf_route_at(const pf_route *route, int32_t step);

/* Whether the route can still be walked from `step` on. */
bool pf_route_valid(const pf_grid *grid, const pf_route *route, int32_t step);

/* Writes the corners of an any-angle route, and returns how many: at most route->length + 1.
 * Its shortcuts keep `radius` cells (0 to 0.5) clear of walls, and cross no costlier ground than
 * the steps they replace. A route that `has_obstacles` gets no shortcuts, as it does not know where
 * they are; pf_route_smooth_around is told. */
size_t pf_route_smooth(const pf_grid *grid, const pf_route *route, double radius, pf_cell *corners);

/* The lists of a query's options, and the threats of a flee field. */
typedef struct {
    pf_cells blocked, avoid, threats, stop;
} pf_obstacles;

/* Smooths as above, and keeps as clear of the obstacles as of walls. */
pf_status pf_route_smooth_around(const pf_grid *grid, const pf_route *route, pf_obstacles obstacles,
                                 double radius, pf_cell *corners, size_t *count);

/* ---- Side view ----
 *
 * A whole jump or fall is one step, which costs what its cells would from above. A start in the air
 * falls, and a goal in the air is reached by passing through it. `within` and `closest` stop short
 * of a goal only where the body can stand, and a field lists only such cells. */

typedef enum { PF_STEP_WALK, PF_STEP_LINK, PF_STEP_CLIMB, PF_STEP_JUMP, PF_STEP_FALL } pf_step_kind;

/* Whether the body fits here and something holds it. From above, that is wherever it fits. */
bool pf_can_stand(const pf_grid *grid, pf_cell cell);

/* Where a body that is let go here comes to rest, if it does not steer. Fails with
 * PF_OUT_OF_BOUNDS, PF_START_BLOCKED, or PF_UNREACHABLE if it does not survive. */
pf_status pf_landing(const pf_grid *grid, pf_cell cell, pf_cell *landing);

/* The cheapest jump or fall between two cells. */
typedef struct {
    pf_cell from, to;
    pf_step_kind kind;
    int height; /* how many rows it rises */
    double cost;
} pf_arc;

/* Calls `visit` for each other cell where the body can land from `cell`, in reading order. */
typedef void pf_arc_visitor(void *context, const pf_arc *arc);
pf_status pf_each_jump(const pf_grid *grid, pf_cell cell, pf_arc_visitor *visit, void *context);

/* Finds the cheapest jump or fall from one cell to another, or fails with PF_UNREACHABLE. `visit`
 * is called for each cell on which the body is placed along it, from `from` to `to`; each shares a
 * side with the last. `arc` and `visit` may be NULL. */
typedef void pf_cell_visitor(void *context, pf_cell cell);
pf_status pf_find_arc(const pf_grid *grid, pf_cell from, pf_cell to, pf_obstacles obstacles,
                      pf_arc *arc, pf_cell_visitor *visit, void *context);

/* How the route's step to pf_route_at(route, step) is taken on the grid as it is now, for `step`
 * from 1 to route->length. It serves either view. A step that has been closed counts as a walk. */
pf_step_kind pf_route_move(const pf_grid *grid, const pf_route *route, int32_t step);

/* ---- Questions about the whole grid ---- */

/* A label shared by the cells that steps or links join, in either direction; 0 where the body
 * does not fit. Labels can be compared with each other until the next edit, and mean no more. */
pf_status pf_region(pf_grid *grid, pf_cell cell, uint32_t *label);

/* Whether walls on `walls` would leave one of `starts` with no way to any of `goals`. */
pf_status pf_would_block(pf_grid *grid, pf_cells walls, pf_cells starts, pf_cells goals,
                         bool *blocks);

/* ---- Sight ---- */

/* Whether either cell would be in the other's field of view, at any radius. */
bool pf_visible(const pf_grid *grid, pf_cell one, pf_cell other);

/* A field of view, by symmetric shadowcasting. Two cells that are not opaque see each other or
 * neither does, and an opaque cell is seen if any of it is. Fences hide nothing. It follows its
 * grid's edits, so reading one can run out of memory. */
typedef struct pf_fov pf_fov;

/* `radius` is in a straight line, or in steps on hexagons, and may be INFINITY. A viewer off the
 * grid sees nothing. */
pf_status pf_fov_create(const pf_grid *grid, pf_cell viewer, double radius, pf_fov **fov);
void pf_fov_destroy(pf_fov *fov);

/* A new viewer, in the same memory. */
pf_status pf_fov_move(pf_fov *fov, pf_cell viewer);
pf_status pf_fov_sees(pf_fov *fov, pf_cell cell, bool *sees);

/* The cells in view, row by row. The list lasts until the view is moved or destroyed, or is read
 * after an edit. */
pf_status pf_fov_cells(pf_fov *fov, pf_cells *cells);

/* ---- Fields ---- */

/* A cost for each cell. A field floods only as far as it is read, and follows its grid's edits, so
 * reading one can run out of memory.
 * It keeps its own copy of its cells and options. Cells that are solid or off the grid are
 * skipped. `closest` does not apply to fields, nor `within` and `sight` to ranges. */
typedef struct pf_field pf_field;

/* The cost from everywhere to the nearest of `goals`. */
pf_status pf_field_create(pf_grid *grid, pf_cells goals, const pf_options *options,
                          pf_field **field);

/* The cost from the nearest of `centres` to each cell within `budget`, which may be INFINITY. */
pf_status pf_range_create(pf_grid *grid, pf_cells centres, double budget, const pf_options *options,
                          pf_field **field);

/* A field whose pf_field_next leads away from the goals that `threat` has now. Its costs are
 * negative: the lower, the safer. pf_field_move gives it new threats. */
pf_status pf_field_flee(const pf_field *threat, pf_field **field);

void pf_field_destroy(pf_field *field);
size_t pf_field_bytes(const pf_field *field);

/* What its routes are found around. The lists last until the field is moved or destroyed. */
pf_obstacles pf_field_obstacles(const pf_field *field);

/* New goals, or centres, in the same memory. `costs` is as in pf_options. */
pf_status pf_field_move(pf_field *field, pf_cells cells);
pf_status pf_field_move_with_costs(pf_field *field, pf_cells cells, const double *costs);

/* Fails with PF_OUT_OF_BOUNDS, or with PF_UNREACHABLE where the field has no cost. */
pf_status pf_field_cost(pf_field *field, pf_cell cell, double *cost);

/* The best downhill step that `blocked` leaves free; it also leads out of a solid cell. Fails with
 * PF_UNREACHABLE on a goal, where there is no way, and where the walker must wait. Downhill in a
 * range is the way back to its centre. */
pf_status pf_field_next(pf_field *field, pf_cell cell, pf_cells blocked, pf_cell *next);

/* The route from `cell` to its goal or, in a range, from the centre to `cell`. */
pf_status pf_field_route(pf_field *field, pf_cell cell, pf_route *route);

/* Visits the cells that have a cost, row by row (column by column if those are staggered). Zero
 * `cursor` to begin; PF_NOT_FOUND marks the end. */
pf_status pf_field_each(pf_field *field, size_t *cursor, pf_cell *cell, double *cost);

/* Those cells as a list, which lasts until this is next called or the field is destroyed. */
pf_status pf_field_cells(pf_field *field, pf_cells *cells);

#ifdef __cplusplus
}
#endif

#endif
