/* What a linked world needs to remember of one level: where its exits lead, and where others'
 * exits arrive. Its size does not depend on the level's. */
#ifndef PF_CHECK_WORLD_SITE_H
#define PF_CHECK_WORLD_SITE_H

#include "check/solution.h"

/* Where in a level a link ends. */
typedef struct {
    pf_destination to;
    bool over_border;
    pf_cell extent; /* over a border: from the first cell to the last */
} pf_landing;

typedef struct pf_arrival {
    pf_landing landing;
    pf_source_exit from; /* zeroed for a [check] start */
    bool counts;         /* as a spawn */
    bool is_missing;     /* the level has no such entry */
    bool is_pending;
    /* The best keys that one walk has brought here, and those that `exits` was charted with. */
    pf_key_ring keys, charted_keys;
    pf_exit_list exits;
    struct pf_visit *visit;
    struct pf_arrival *next, *next_pending;
} pf_arrival;

typedef struct {
    pf_landing landing;
    pf_source_exit source;
    /* Set by whoever joins the world. With no target and no fault, the link was not followed. */
    struct pf_site *target;
    const char *fault;     /* follows "which": "does not exist" */
    pf_arrival **arrivals; /* for each of the target's visits, or NULL */
} pf_link;

/* The level as one agent knows it. */
typedef struct pf_visit {
    struct pf_site *site;
    const char *agent;
    pf_link *links; /* for each exit */
    size_t link_count;
    pf_names key_colours; /* of its kept keys, each once */
    bool has_locks;       /* it has kept keys or their doors, so the keys brought here matter */
    pf_arrival *arrivals, *last_arrival;
    const pf_exit_list *spawn_exits; /* for each placed spawn */
    size_t spawn_count;
} pf_visit;

typedef struct pf_site {
    pf_arena arena;
    const char *name;
    pf_config *config;
    pf_visit *visits; /* for each agent that is checked */
    size_t visit_count;
    pf_link *starts; /* for each of the config's */
    /* Set by the world. */
    pf_names carried;
    bool is_traced; /* charting lists the exits that each spawn and arrival reaches */
    bool needs_chart;
} pf_site;

/* The agents to check: `only` if that is given, else the default one and [check] agents. */
size_t pf_checked_agent_count(const pf_config *config, const char *only);
const char *pf_checked_agent(const pf_config *config, const char *only, size_t index);

/* Whether the level's exits may lead to other levels, or its config may start a walk in it. */
bool pf_level_may_link(const pf_level *level);

pf_status pf_site_create(pf_level *level, const char *only_agent, pf_site **site, pf_error *error);
void pf_site_destroy(pf_site *site);

/* Calls `follow` for each link that names a level, starts included. */
typedef pf_status pf_link_follower(void *context, pf_link *link);
pf_status pf_site_each_link(pf_site *site, pf_link_follower *follow, void *context);

/* Whether the link's level has a fault, or lacks its entry. */
bool pf_link_is_broken(const pf_link *link);

/* Looks up the arrivals' entries and, if the site is traced, the exits that they reach.
 * `level` is NULL if it can no longer be read. */
pf_status pf_site_chart(pf_site *site, pf_level *level);

/* Adds to the puzzle's spawns each arrival that counts. */
pf_status pf_visit_add_arrivals(const pf_visit *visit, pf_puzzle *puzzle);

#endif
