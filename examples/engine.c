/* A game in C with no Lua. Run it from the project's root. */
#include <stdio.h>
#include <stdlib.h>

#include "pathfind_level.h"

static pf_status print_route(pf_grid *grid, pf_cell start, pf_cell goal) {
    pf_route route = {0};
    const pf_status status = pf_find_route(grid, start, goal, NULL, &route);
    if (status == PF_OK) {
        printf("%d steps for %g:", route.length, route.cost);
        for (size_t i = 0; i < route.turn_count; i++)
            printf(" %d,%d", route.turns[i].cell.x, route.turns[i].cell.y);
        printf("\n");
    }
    pf_route_free(&route);
    return status;
}

/* A cost of 0 is a wall. */
static pf_status route_on_own_grid(void) {
    const pf_terrain terrain[] = {{1, 0}, {0, 0}, {1, 0}, {1, 0}, {5, 0}, {1, 0}};
    pf_grid *grid = NULL;
    pf_status status = pf_grid_create(NULL, 3, 2, terrain, NULL, &grid);
    if (status == PF_OK) status = print_route(grid, (pf_cell){0, 0}, (pf_cell){2, 0});
    pf_grid_destroy(grid);
    return status;
}

static pf_status route_on_level(pf_loader *loader, const char *path) {
    pf_level *level = NULL;
    pf_error error;
    pf_status status = pf_load(loader, path, NULL, &level, &error);
    if (status == PF_OK)
        status = print_route(pf_level_grid(level), (pf_cell){1, 1}, (pf_cell){8, 3});
    else
        fprintf(stderr, "%s\n", pf_error_text(&error, (char[PF_ERROR_TEXT_SIZE]){0}));
    pf_level_destroy(level);
    return status;
}

int main(void) {
    pf_loader *loader = NULL;
    pf_status status = route_on_own_grid();
    if (status == PF_OK) status = pf_loader_create(NULL, NULL, &loader);
    if (status == PF_OK) status = route_on_level(loader, "levels/dungeon.txt");
    pf_loader_destroy(loader);
    if (status != PF_OK) fprintf(stderr, "failed: %s\n", pf_status_name(status));
    return status == PF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
