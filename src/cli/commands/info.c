#include <stdio.h>

#include "cli/commands/commands.h"
#include "cli/inventory.h"
#include "cli/level_file.h"
#include "cli/print.h"
#include "cli/report/report.h"

static const char *const ORIENTATIONS[] = {[PF_ORTHOGONAL] = "orthogonal",
                                           [PF_ISOMETRIC] = "isometric",
                                           [PF_STAGGERED] = "staggered",
                                           [PF_HEXAGONAL] = "hexagonal"};

/* Negative, with the reason in `error`, if the rules make no level of the map. */
static int count_walkable(const pf_level_file *file, size_t index, pf_error *error) {
    const pf_map *map = file->maps.items[index];
    pf_level *level = NULL;
    pf_grid *grid = NULL;
    int count = pf_level_file_build(file, index, &level, &grid, error) == PF_OK ? 0 : -1;
    for (pf_cell cell = {0, 0}; count >= 0 && cell.y < map->height; cell.y++)
        for (cell.x = 0; cell.x < map->width; cell.x++) count += pf_walkable(grid, cell);
    pf_level_destroy(level);
    return count;
}

static void describe(const pf_request *request, const pf_level_file *file, size_t index,
                     pf_json_levels *levels) {
    const pf_map *map = file->maps.items[index];
    const pf_report blank = pf_level_file_blank(file, index);
    const char *format = pf_format_name(map->format);
    const char *orientation = ORIENTATIONS[map->geometry.orientation];
    pf_error error;
    const int walkable = count_walkable(file, index, &error);

    json_t *level = pf_json_of_level(&blank);
    pf_json_set(level, "format", json_string(format));
    pf_json_set(level, "orientation", json_string(orientation));
    pf_json_set(level, "walkable", walkable < 0 ? json_null() : json_integer(walkable));
    pf_json_set(level, "problem", pf_json_of_text(walkable < 0 ? error.cause : NULL));
    pf_json_add_inventory(level, map, pf_rules_in_force(file->profile, map));
    if (request->output == PF_JSON) {
        pf_json_print_level(levels, level);
        return;
    }
    if (index > 0) putchar('\n');
    pf_print_heading(request, &blank);
    printf("read as %s%s%s\n", format, map->from_editor ? ", " : "",
           map->from_editor ? orientation : "");
    pf_print_inventory(request, level, map->from_editor);
    if (walkable < 0)
        pf_print(request, PF_YELLOW, "does not load yet: %s\n", error.cause);
    else
        printf("%d of %d cells can be walked on\n", walkable, map->width * map->height);
    json_decref(level);
}

pf_verdict pf_command_info(const pf_request *request) {
    pf_level_file file;
    const bool opened = pf_level_file_open(&file, request);
    if (opened) {
        pf_json_levels levels = {0};
        for (size_t i = 0; i < file.maps.count; i++) describe(request, &file, i, &levels);
        if (request->output == PF_JSON)
            pf_json_finish_levels(&levels, NULL);
        else
            pf_print_config(request, &file);
    }
    pf_level_file_close(&file);
    return opened ? PF_PASSED : PF_TROUBLE;
}
