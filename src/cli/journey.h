/* One route that the route command was asked for, found or not, and how it is told. */
#ifndef PF_CLI_JOURNEY_H
#define PF_CLI_JOURNEY_H

#include "cli/json.h"
#include "cli/request.h"

typedef struct {
    pf_cell origin;
    pf_cell goal;
    const char *name;   /* of the exit, or "" */
    const char *reason; /* why there is no route; NULL if there is one */
    pf_cells cells;     /* from the start to the end */
    double cost;
} pf_journey;

void pf_print_journey(const pf_request *request, const pf_journey *journey);
json_t *pf_json_of_journey(const pf_journey *journey);

#endif
