/* The state of a joint search, and the plans that it finds. state.h declares its functions. */
#ifndef PF_CORE_CROWD_JOINT_SEARCH_H
#define PF_CORE_CROWD_JOINT_SEARCH_H

#include "base/heap.h"
#include "base/index.h"
#include "core/crowd/orders.h"
#include "pathfind_crowd.h"

enum { PF_MOST_MEMBERS = 6 };

/* An actor gives up after this many searches, or failed ones, with no gain of ground. */
enum { PF_MOST_SEARCHES = 12, PF_MOST_FAILURES = 5 };

typedef struct {
    pf_actor actor; /* 0 once the move is made */
    int32_t from, to;
} pf_planned_move;

typedef struct {
    pf_planned_move *moves;
    uint32_t first, count; /* it is free if `count` is 0 */
    pf_actor members[PF_MOST_MEMBERS];
    int member_count;
    uint32_t delays; /* by other actors, since a move was last made */
} pf_joint_plan;

typedef struct {
    pf_actor actor;
    pf_order *guide; /* NULL if it has no way */
    pf_cost target;  /* the distance that it must come down to */
} pf_search_member;

typedef struct {
    uint32_t parent;
    double shortfall; /* of all members from their targets */
    double penalty;   /* the cost of the steps so far that led away from a target */
} pf_search_node;

/* The one joint search that is under way. It has no members if there is none. */
typedef struct {
    pf_search_member members[PF_MOST_MEMBERS];
    int member_count;
    int32_t first_step;     /* where the first member must step first, or 0 */
    bool asks_about_step;   /* it began with a `first_step` */
    bool first_has_arrived; /* the first member has been on its goal */
    bool ignores_others;    /* all but pinned actors are taken to give way */
    bool met_proven;        /* a member has been proved to have no way */
    bool is_relaxed;        /* idle actors and groups' members may end anywhere */
    pf_actor blocker;       /* the first actor in the way that could have been a member */
    uint32_t most_states;
    pf_index states;
    pf_search_node *nodes;
    pf_node_heap open;
} pf_joint_search;

#endif
