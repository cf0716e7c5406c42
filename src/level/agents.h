/* Making, sharing and dropping a level's agents. */
#ifndef PF_LEVEL_AGENTS_H
#define PF_LEVEL_AGENTS_H

#include "level/state.h"

/* The agent that serves `spec`, made if need be. It moves when the level gains or loses another. */
pf_status pf_find_agent(pf_level *level, pf_agent_spec spec, pf_agent **agent, pf_error *error);

pf_view pf_agent_view(const pf_level *level, const pf_agent *agent);
pf_status pf_agent_markers(const pf_level *level, pf_agent *agent, const pf_marker_set **markers,
                           pf_error *error);

/* A handle of its own on the same rulebook and grid. */
pf_status pf_agent_clone(const pf_agent *agent, pf_agent *clone);
void pf_agent_free(pf_agent *agent);

/* Puts the level's other agents where a clone will find them, as far as there is room. */
pf_status pf_shelve_agents(const pf_level *level);
void pf_clear_shelf(pf_version *version);

/* The memory of the level's agents, and of those on its shelf. */
size_t pf_agents_bytes(const pf_level *level);

#endif
