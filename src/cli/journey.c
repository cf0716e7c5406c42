#include "cli/journey.h"

#include <stdio.h>
#include <string.h>

#include "cli/print.h"

enum { LINE_WIDTH = 80 };

static bool is_turn(pf_cells cells, size_t index) {
    if (index == 0 || index + 1 == cells.count) return true;
    const pf_cell *cell = &cells.items[index];
    return cell->x - cell[-1].x != cell[1].x - cell->x ||
           cell->y - cell[-1].y != cell[1].y - cell->y;
}

static void print_turns(const pf_journey *journey) {
    int column = printf("   ");
    for (size_t i = 0; i < journey->cells.count; i++) {
        if (!is_turn(journey->cells, i)) continue;
        if (column > LINE_WIDTH - 12) column = printf("\n   ");
        const pf_cell cell = journey->cells.items[i];
        column += printf(" %s%d,%d", i > 0 ? "> " : "", cell.x + journey->origin.x,
                         cell.y + journey->origin.y);
    }
    putchar('\n');
}

static const char *explain(const char *reason) {
    static const char *const CAUSES[][2] = {
        {"out_of_bounds", "a cell is off the level; X is the column and Y the row"},
        {"start_blocked", "the start cannot be walked on"},
        {"goal_blocked", "the goal cannot be walked on"},
        {"no_spawn", "the level has no spawn that can be used"},
        {"undecided", "there is a way, but finding the cheapest is past the limits"},
    };
    for (size_t i = 0; i < PF_COUNT(CAUSES); i++)
        if (strcmp(reason, CAUSES[i][0]) == 0) return CAUSES[i][1];
    return "no way leads there";
}

void pf_print_journey(const pf_request *request, const pf_journey *journey) {
    pf_print(request, PF_PLAIN, "to %d,%d", journey->goal.x + journey->origin.x,
             journey->goal.y + journey->origin.y);
    if (*journey->name) pf_print(request, PF_PLAIN, " \"%s\"", journey->name);
    fputs(": ", stdout);
    if (journey->reason) {
        pf_print(request, PF_RED, "no route (%s): %s\n", journey->reason, explain(journey->reason));
        return;
    }
    const size_t steps = journey->cells.count - 1;
    pf_print(request, PF_GREEN, "%zu step%s", steps, pf_plural(steps));
    printf(journey->cost == (double)(int64_t)journey->cost ? ", cost %.0f\n" : ", cost %.2f\n",
           journey->cost);
    print_turns(journey);
}

json_t *pf_json_of_journey(const pf_journey *journey) {
    const bool found = !journey->reason;
    return json_pack("{so so sb so so so so}", "to",
                     pf_json_of_cell(journey->goal, journey->origin), "name",
                     pf_json_of_text(journey->name), "reachable", found, "reason",
                     pf_json_of_text(journey->reason), "steps",
                     found ? json_integer((json_int_t)journey->cells.count - 1) : json_null(),
                     "cost", pf_json_of_cost(found ? journey->cost : -1), "cells",
                     pf_json_of_cells(journey->cells, journey->origin));
}
