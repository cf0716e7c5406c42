/* What a map holds and which rules each part matches, as the JSON that `info` prints. */
#ifndef PF_CLI_INVENTORY_H
#define PF_CLI_INVENTORY_H

#include "cli/json.h"
#include "level/matcher.h"

/* Gives the object "tilesets", "layers" and "rules". */
void pf_json_add_inventory(json_t *object, const pf_map *map, pf_rules rules);

#endif
