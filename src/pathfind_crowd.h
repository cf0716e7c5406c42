/* Crowds: actors that walk one grid to their goals, and give way to each other.
 *
 * No two bodies overlap, trade cells in one step or cross diagonals, and they are drawn at least
 * half a cell apart. The same calls give the same moves on every platform. A crowd follows the
 * edits of its grids, and belongs to their thread. */
#ifndef PATHFIND_CROWD_H
#define PATHFIND_CROWD_H

#include "pathfind.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PF_MAX_ACTORS = 1048576 };

/* Actors are numbered from 1, and a removed one's number is used again. 0 is nobody. A function
 * that is given a number not in use fails with PF_BAD_ARGUMENT, or does nothing. */
typedef uint32_t pf_actor;

typedef struct {
    const pf_actor *items;
    size_t count;
} pf_actors;

/* A grid must outlive the actors that walk by it, and this one the crowd. Destroying a crowd reads
 * its grids. */
pf_status pf_crowd_create(pf_grid *grid, pf_crowd **crowd);
void pf_crowd_destroy(pf_crowd *crowd);
size_t pf_crowd_bytes(const pf_crowd *crowd);

/* ---- Actors ---- */

typedef struct {
    /* Its agent's grid, of the same width, height and stagger as the crowd's; NULL for that one. */
    pf_grid *grid;
    double speed; /* in cells of plain floor a second; at 0 it cannot move */
    double
        patience; /* the seconds, or turns, that it waits at a pinned actor before a long detour */
    bool pinned;  /* it moves only by its own orders, and the rest plan round it */
    /* It may be put anywhere: on a wall, on another actor or off the grid. With `pinned`, this
     * makes a body that the game moves. */
    bool unchecked;
} pf_actor_options;

/* A speed and a patience of 1. Wherever options are asked for, NULL means these. */
pf_actor_options pf_actor_defaults(void);

/* Fails with PF_OUT_OF_BOUNDS, PF_START_BLOCKED or PF_OCCUPIED. */
pf_status pf_crowd_add(pf_crowd *crowd, pf_cell cell, const pf_actor_options *options,
                       pf_actor *number);
void pf_crowd_remove(pf_crowd *crowd, pf_actor number);

/* It keeps its order. Fails with PF_OCCUPIED if a bigger body would cover another. */
pf_status pf_actor_configure(pf_crowd *crowd, pf_actor number, const pf_actor_options *options);

/* Puts it on a cell at once, with no order. Fails as pf_crowd_add does. */
pf_status pf_actor_place(pf_crowd *crowd, pf_actor number, pf_cell cell);

/* Moves it to another crowd on the same level, with its order and the step that it is taking. There
 * it is `unchecked`, and has the number `moved`. */
pf_status pf_crowd_transfer(pf_crowd *from, pf_actor number, pf_crowd *to, pf_actor *moved);

/* ---- Orders. Giving the same one again changes nothing. ---- */

/* Fails as pf_find_route does, except that it walks out of a solid start. It then keeps the order,
 * and is stuck until an edit opens a way. After PF_BAD_ARGUMENT or PF_NO_MEMORY it keeps its old
 * order. The options are copied, and their `crowd` is ignored. */
pf_status pf_actor_go(pf_crowd *crowd, pf_actor number, pf_cell goal, const pf_options *options);

/* It walks down a flee field of `threat`, and arrives where no step is safer. The options are those
 * of that field: with `max_cost` it flees no farther, and planning takes no longer on a big grid.
 */
pf_status pf_actor_flee(pf_crowd *crowd, pf_actor number, pf_cell threat,
                        const pf_options *options);

/* Drops its order. It still finishes the step that it is taking. */
void pf_actor_stop(pf_crowd *crowd, pf_actor number);

/* The group packs round `point`, on the free cells nearest to it by walking. If the point is solid
 * or cut off, they pack round the nearest cell that is not. Fails with PF_OUT_OF_BOUNDS, and then
 * changes no order. */
pf_status pf_crowd_send(pf_crowd *crowd, pf_actors group, pf_cell point);

/* ---- Time. After PF_NO_MEMORY the crowd is sound, and some of its actors have waited. ---- */

/* A step takes its cost, divided by the actor's speed. Each call does a limited amount of planning,
 * so after many new orders some actors set off a few calls later. */
pf_status pf_crowd_update(pf_crowd *crowd, double seconds);

/* The same for one actor. Those that it asks to give way begin a step, and walk it in their own
 * updates. */
pf_status pf_actor_update(pf_crowd *crowd, pf_actor number, double seconds);

/* Each actor takes at most one whole step, whatever it costs. One with a speed below 1 moves in
 * that share of the turns. */
pf_status pf_crowd_turn(pf_crowd *crowd);

/* ---- Reading ---- */

typedef enum {
    PF_IDLE,    /* it has no order */
    PF_WALKING, /* to its goal, or aside and back */
    PF_WAITING, /* for other actors */
    PF_ARRIVED,
    PF_STUCK, /* the grid has no way */
} pf_actor_state;

typedef struct {
    pf_cell cell; /* that it stands on, or is stepping into */
    /* Draw it at `cell`, moved towards `from` by the share `behind`. A step to a cell that is not
     * beside it, as through a link, is drawn at one end or the other. */
    pf_cell from;
    double behind;
    pf_actor_state state;
    pf_status reason;  /* why it is stuck; else PF_OK */
    pf_cell goal;      /* or its threat, or its place in a group; with no order, where it belongs */
    pf_step_kind move; /* of the step that it is taking; a walk if it stands */
    double sway_x,
        sway_y; /* in a jump or fall: how many cells from `cell` to draw it, on its arc */
} pf_actor_info;

/* Zeroed for a number not in use. */
pf_actor_info pf_actor_get(const pf_crowd *crowd, pf_actor number);

/* The way that it would take from its cell if no other actor moved it aside. PF_NOT_FOUND if it has
 * no order. */
pf_status pf_actor_route(pf_crowd *crowd, pf_actor number, pf_route *route);

/* What that way is found around. The lists last until the crowd is next changed. */
pf_obstacles pf_actor_obstacles(const pf_crowd *crowd, pf_actor number);

/* The actors whose cell, state or reason has changed since this was last called, each once. The
 * list lasts until the crowd is next changed. */
pf_actors pf_crowd_changes(pf_crowd *crowd);

/* The actor whose body holds this cell, or 0. */
pf_actor pf_crowd_at(const pf_crowd *crowd, pf_cell cell);

/* Every cell of the grid that a body holds, in the order of the actors' numbers. The list lasts
 * until the crowd is next changed. To block them in a query, pf_options.crowd is quicker. */
pf_status pf_crowd_cells(pf_crowd *crowd, pf_cells *cells);

/* pf_field_next with the crowd's cells blocked, in a time that does not depend on their number. */
pf_status pf_crowd_field_next(pf_crowd *crowd, pf_field *field, pf_cell cell, pf_cell *next);

#ifdef __cplusplus
}
#endif

#endif
