/* A world: levels whose exits lead to each other.
 *
 * Give each link its target, and call pf_connect_world. Then call pf_prepare_world_level for each
 * level, on any thread, and lastly pf_search_world. After that, each level knows which arrivals a
 * player can reach and with which keys, or what cuts it off, and can be checked by itself. */
#ifndef PF_CHECK_WORLD_H
#define PF_CHECK_WORLD_H

#include "check/solver/reachability.h"

/* The exits that an arrival leads to with one set of the keys to its level's doors. */
typedef struct pf_known_exits {
    const uint64_t *keys; /* a bit for each of the node's colours; NULL for none */
    pf_exit_list exits;
    bool has_room;   /* a player with these keys can stand there */
    bool is_brought; /* some walk arrives with these keys */
    struct pf_known_exits *next;
} pf_known_exits;

/* Where players enter a level. Links to one place share an arrival. The level's placed spawns
 * together are one too, for the links that name only the level. */
typedef struct pf_arrival {
    pf_spawn spawn;
    struct pf_world_node *node;
    const char *fault; /* NULL, or why it cannot be found, to follow "which": "has no spawn" */
    bool is_reached;
    bool is_blocked;         /* with no floor to stand on or step to */
    const char *obstruction; /* if an exit that leads here is to blame for that: "is on a hazard" */
    pf_known_exits *known;
    uint32_t first_label; /* of its list in the search of the world */
    struct pf_arrival *next;
} pf_arrival;

/* A fault that keeps a player from other levels, or from parts of them. */
typedef struct pf_cause {
    struct pf_world_node *node;
    const pf_marker *exit; /* NULL if the level has nowhere to start */
    pf_check_rule rule;    /* of its finding */
    pf_world_place *cuts_off;
    size_t cuts_off_count;
} pf_cause;

/* An exit or a [check] start, and where it leads. */
typedef struct {
    pf_destination to;
    const pf_marker *exit; /* NULL for a start */
    /* Set by whoever loads the levels. With neither, the link was not followed. */
    struct pf_world_level *target;
    const char *fault;     /* follows "which": "does not exist" */
    pf_arrival **arrivals; /* for each node of the target, or NULL */
    /* From the side, an exit over an edge has no arrivals. A link for each of its landings does. */
    bool has_landings, is_landing;
    pf_cells doors; /* of a landing: as a spawn's */
    /* Exits of one level have the same number if some walk through the world joins them. It is the
     * index of the first of them, or PF_ABSENT for an exit that is never reached. */
    uint32_t component;
    bool is_taken;        /* by the walk, if only once a fault is fixed */
    bool is_reached;      /* from the arrivals that its level is checked with */
    pf_cause *cut_off_by; /* if it is not, but would be without this fault in another level */
    pf_cause *cause;      /* if it is at fault itself */
    struct pf_world_node *meant_for; /* if it names no level: one whose own exit arrives on it */
} pf_world_link;

/* A level as one agent plays it. */
typedef struct pf_world_node {
    struct pf_world_level *owner;
    const char *agent;
    pf_markers exits, spawns, keys, doors;
    pf_world_link *links; /* for each exit, and then for each landing */
    size_t link_count;
    pf_crossings crossings;
    bool is_joined; /* to its neighbours, from the side */
    pf_arrival *arrivals, *last_arrival;
    /* The colours of its doors, then those of its keys that have a door elsewhere. */
    pf_names colours;
    size_t door_colour_count;
    uint32_t *colour_bits; /* each one's bit in the world's key sets */
    uint32_t *key_bits;    /* the same for each of its keys that has a door somewhere */
    size_t key_bit_count;
    pf_puzzle *puzzle; /* kept with its search, if it has many colours of door */
    pf_reach *search;
    bool is_past_limit;

    bool is_entered;      /* a player can stand in it, if only once a fault is fixed */
    pf_cause *cut_off_by; /* that fault */
    pf_cause *cause;      /* if it has nowhere to start, and is at fault itself */
    /* For world_causes.c. */
    bool is_approached;    /* a walk has come to it, or to an exit that should lead to it */
    pf_world_link *way_in; /* the first such exit, which is one of `came_from` */
    struct pf_world_node *came_from, *next_approached;
    bool is_settled;  /* later arrivals do not count for its own check */
    bool is_bypassed; /* the walk goes from any of its arrivals to each exit that it has taken */
} pf_world_node;

typedef struct pf_world_level {
    pf_arena arena;
    pf_level *level;
    pf_world_node *nodes; /* for each agent that is checked */
    size_t node_count;
    pf_world_link *starts; /* for each of the config's */
    bool is_reported;      /* it gets a report of its own */
    bool reads_no_files;   /* other files could not be read, so links to them were not followed */
    bool is_undecided;     /* the search of the world was past a limit */
    uint32_t number;
    uint32_t live_colours; /* the first this many of the world's have a door here or further on */
} pf_world_level;

typedef struct {
    const pf_allocator *allocator;
    pf_world_level **levels;
    size_t count;
    uint32_t colour_count;
    bool has_arrivals; /* besides placed spawns */
} pf_world;

/* The agents to check: `only` if that is given, else the default one and [check] agents. */
static inline size_t pf_checked_agent_count(const pf_config *config, const char *only) {
    return only ? 1 : 1 + config->check.agents.count;
}

static inline const char *pf_checked_agent(const pf_config *config, const char *only,
                                           size_t index) {
    return index == 0 ? only : config->check.agents.items[index - 1];
}

/* Whether the level's exits may lead to other levels, or its config may start a walk in it. */
bool pf_level_may_link(const pf_level *level);

/* The level must outlive the result, and not be edited. */
pf_status pf_world_level_create(pf_level *level, const char *only_agent, pf_world_level **made,
                                pf_error *error);
void pf_world_level_destroy(pf_world_level *level);

/* Calls `visit` for each link that names a level, starts included. */
typedef pf_status pf_link_visitor(void *context, pf_world_link *link);
pf_status pf_each_world_link(pf_world_level *level, pf_link_visitor *visit, void *context);

pf_status pf_connect_world(pf_world *world);
pf_status pf_prepare_world_level(const pf_world *world, pf_world_level *level);
pf_status pf_search_world(const pf_world *world);

/* Marks an arrival as reached. Findings name the first link that reaches it. */
void pf_reach_arrival(pf_arrival *arrival, const pf_world_level *source, const pf_world_link *link);

/* The level, and the cell and object of the marker if one is given. */
pf_world_place pf_place_in_world(const pf_world_level *level, const pf_marker *marker);
pf_world_place pf_place_of_arrival(const pf_arrival *arrival);

/* Why a link is broken, worded to follow "which"; or NULL. */
const char *pf_link_fault(const pf_world_link *link);

static inline bool pf_is_broken(const pf_world_link *link) {
    return link->to.missing || pf_link_fault(link);
}

/* Whether the exits that lead to it are to blame that it reaches no exit, though another does. */
bool pf_is_stranded(const pf_arrival *arrival);

/* Frees a node's puzzle and search. */
void pf_release_node_search(pf_world_node *node);

/* Gives the puzzle its placed spawns, and each reached arrival once for each best set of keys.
 * `node` is NULL for a level with no links. */
pf_status pf_add_starts(const pf_world_node *node, pf_puzzle *puzzle);

typedef pf_status pf_node_visitor(void *context, pf_world_node *node);
pf_status pf_each_world_node(const pf_world *world, pf_node_visitor *visit, void *context);

/* ---- Between the world's own files ---- */

pf_status pf_number_colours(pf_world *world);

/* In joined_grid.c. If the agent sees the level from the side, this gives it, and all that it meets
 * at its edges, their crossings and landings. `world` is the context of a pf_node_visitor. */
pf_status pf_join_side_view_levels(void *world, pf_world_node *node);

typedef struct pf_world_walk pf_world_walk;

/* Takes a node off the list of those that the walk has approached; NULL if it is empty. */
pf_world_node *pf_next_approached(pf_world_walk *walk);

/* Walks on from an exit as though `cause` were fixed, with any keys that are held in `holder`. */
pf_status pf_walk_past(pf_world_walk *walk, pf_cause *cause, const pf_world_node *holder,
                       pf_world_node *node, pf_world_link *link);

/* Call once the walk from the starts has ended. */
pf_status pf_find_causes(const pf_world *world, pf_world_walk *walk);

#endif
