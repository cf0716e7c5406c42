/* A user's program: it parses a config and a text level, and finds a route across it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pathfind_level.h>

static const char config_text[] = "[tiles]\n"
                                  "walkable = '.', '~'\n"
                                  "cost.5 = '~' ; water\n"
                                  "[movement]\n"
                                  "moves = 8\n";

/* Round the water is 4 straight steps and 2 diagonal ones; through it is 4 steps that cost 8. */
static const char level_text[] = ".#~#.\r\n"
                                 "..~..\r\n"
                                 "..#..\r\n"
                                 ".....\r\n";

static pf_status read_level(pf_level **level, pf_error *error) {
    pf_load_options options = {0};
    pf_loader *loader = NULL;
    pf_status status = pf_config_parse(NULL, "config.ini", config_text, strlen(config_text),
                                       &options.config, error);
    if (status == PF_OK) status = pf_loader_create(NULL, NULL, &loader);
    if (status == PF_OK)
        status =
            pf_parse(loader, "ford.txt", level_text, strlen(level_text), &options, level, error);
    pf_loader_destroy(loader);
    pf_config_release(options.config);
    return status;
}

int main(void) {
    pf_level *level = NULL;
    pf_error error = {0};
    if (read_level(&level, &error) != PF_OK) {
        fprintf(stderr, "%s\n", pf_error_text(&error, (char[PF_ERROR_TEXT_SIZE]){0}));
        return EXIT_FAILURE;
    }
    pf_route route = {0};
    const pf_status status =
        pf_find_route(pf_level_grid(level), (pf_cell){0, 1}, (pf_cell){4, 1}, NULL, &route);
    printf("%s: %d steps, cost %.2f\n", pf_status_name(status), (int)route.length, route.cost);
    pf_route_free(&route);
    pf_level_destroy(level);
    return status == PF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
