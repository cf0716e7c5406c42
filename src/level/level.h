/* What the loader, the validator and the tool need of a level beyond pathfind_level.h.
 * `agent` is always the name of an [agent.NAME], or NULL for the default agent. */
#ifndef PF_LEVEL_LEVEL_H
#define PF_LEVEL_LEVEL_H

#include "config/config.h"
#include "core/grid/topology.h"
#include "level/map.h"

/* Applies a config (NULL for the defaults) to a map, and retains both. The level takes the map's
 * allocator. `project` holds the maps read with this one, and may hold this one too; they are
 * only looked at now, to see where floor meets floor on a border. It may be empty. */
pf_status pf_level_from_map(pf_map *map, pf_config *config, pf_map *const *project,
                            size_t project_count, pf_level **level, pf_error *error);

/* As the file had it, without the level's edits. */
const pf_map *pf_level_map(const pf_level *level);
const pf_allocator *pf_level_allocator(const pf_level *level);

/* As pf_level_markers. The names of keys, doors and portals are in lower case. An exit over an
 * LDtk border has no object, and is named after the level it leads to. */
pf_status pf_level_agent_markers(pf_level *level, const char *agent, pf_marker_kind kind,
                                 pf_markers *markers);

/* The one cell where the agent stands when one of the map's objects places it: that of the object's
 * pivot or, if that is solid, the nearest open cell that the object covers on the wall's near side.
 * Failing that it is solid, or off the level if the object is. Edits do not move it. */
pf_status pf_level_standing_cell(pf_level *level, const char *agent, const pf_object *object,
                                 pf_cell *cell);

/* Whether a neighbour gives something to stand on under this column of the bottom row. */
bool pf_level_has_floor_below(const pf_level *level, const pf_profile *profile, int32_t x);

/* With the last two, the walls under `opens` are floor. PF_WALLS_OPEN leaves the doors to keys. */
typedef enum { PF_DOORS_BY_KEYS, PF_DOORS_SHUT, PF_DOORS_OPEN, PF_WALLS_OPEN } pf_doors;

/* A grid of the level as it stands, which the caller may edit and must destroy. It is a clone of
 * the agent's where the level has no doors. A door's cell that is walkable with all doors shut, or
 * solid with all open, has been forced so and is no door. */
pf_status pf_level_copy_grid(pf_level *level, const char *agent, pf_doors doors, pf_grid **grid,
                             pf_error *error);

/* Whether `opens` matches anything on the level. */
pf_status pf_level_may_open(pf_level *level, const char *agent, bool *may_open);

/* The first object under `opens` that covers the cell, or NULL. */
pf_status pf_level_opener(pf_level *level, const char *agent, pf_cell cell,
                          const pf_object **object);

/* What the agent would find on a cell of the level after PF_FORCED_FLOOR. */
pf_status pf_level_opened_terrain(pf_level *level, const char *agent, pf_cell cell,
                                  pf_terrain *terrain);

/* Something that autodetection could not settle. */
typedef struct {
    const char *message;     /* whole: it ends with the line of config to add */
    const pf_object *object; /* NULL for tiles */
    bool is_minor;           /* every exit is reached whichever way it is settled */
} pf_ambiguity;

typedef struct {
    pf_names guesses; /* each a line of config */
    const pf_ambiguity *ambiguities;
    size_t ambiguity_count;
} pf_autodetection;

/* What was guessed where the config says nothing. The result lies in `arena`. */
pf_status pf_level_autodetection(pf_level *level, pf_arena *arena, pf_autodetection *result);

#endif
