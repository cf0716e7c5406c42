/* The `show` and `route` commands, which both draw the levels of one file. */
#include <string.h>

#include "base/text.h"
#include "check/solver/puzzle.h"
#include "cli/level_file.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/view.h"
#include "level/level.h"

enum {
    LINE_WIDTH = 80,
    MAX_COORDINATE = 1000000000, /* far off any level, and safe to subtract an origin from */
};

/* ---- Checking a file, and visiting each of its levels ---- */

/* `json` is the level's report, to be added to; it is NULL if text is wanted. */
typedef pf_cli_result level_visitor(const pf_check_run *run, size_t index,
                                    const pf_checked_level *level, json_t *json);

static void print_why_unreadable(const pf_report *report) {
    pf_arena arena = {.allocator = pf_tool_memory};
    for (size_t i = 0; i < report->finding_count; i++)
        pf_print_error("%s: %s", pf_describe_place(&arena, report, &report->findings[i]),
                       report->findings[i].message);
    pf_arena_free(&arena);
    if (report->finding_count == 0)
        pf_print_error("%s: cannot be read, and `unreadable = off` hides why", report->file);
}

static pf_cli_result visit_level(const pf_check_run *run, size_t index, level_visitor *visit,
                                 json_t *json) {
    if (pf_run_subject(run, index) != PF_ABOUT_LEVEL) {
        print_why_unreadable(run->reports[index]);
        return PF_RESULT_ERROR;
    }
    pf_checked_level level;
    if (!pf_checked_level_load(&level, run, index)) return PF_RESULT_ERROR;
    if (!json) pf_print_heading(run->options, run->reports[index]);
    const pf_cli_result result = visit(run, index, &level, json);
    pf_checked_level_free(&level);
    return result;
}

static pf_cli_result visit_levels(const pf_cli_options *options, size_t max_count,
                                  level_visitor *visit) {
    pf_check_run run;
    if (!pf_run_validator(&run, options)) {
        pf_run_free(&run);
        return PF_RESULT_ERROR;
    }
    const bool as_json = options->output == PF_JSON;
    pf_json_stream stream = {0};
    pf_cli_result worst = PF_RESULT_PASS;
    for (size_t i = 0; i < PF_MIN(run.count, max_count); i++) {
        if (pf_run_subject(&run, i) == PF_ABOUT_CONFIG) continue;
        json_t *json = as_json ? pf_json_of_report(run.reports[i]) : NULL;
        if (!as_json && i > 0) putchar('\n');
        const pf_cli_result result = visit_level(&run, i, visit, json);
        worst = PF_MAX(worst, result);
        if (as_json) pf_json_print_level(&stream, json);
    }
    if (as_json)
        pf_json_end_levels(&stream, NULL);
    else
        pf_print_notes(&run);
    pf_run_free(&run);
    return worst;
}

/* ---- show ---- */

static pf_cli_result show_level(const pf_check_run *run, size_t index,
                                const pf_checked_level *level, json_t *json) {
    if (run->options->png) {
        pf_text png = pf_draw_scene(&level->scene);
        if (!pf_save_file(run->options->png, &png)) return PF_RESULT_ERROR;
    } else if (json) {
        pf_json_add_scene(json, &level->scene);
    } else {
        pf_print_scene(run->options, &level->scene);
    }
    if (!json) pf_print_findings(run, run->reports[index], false);
    return pf_run_result(run, index);
}

pf_cli_result pf_command_show(const pf_cli_options *options) {
    return visit_levels(options, options->png ? 1 : SIZE_MAX, show_level);
}

/* ---- Printing a route ---- */

/* A route that was asked for, found or not. */
typedef struct {
    pf_cell origin;
    pf_cell goal;
    const char *name;   /* of the exit, or "" */
    const char *reason; /* why there is no route; NULL if there is one */
    pf_cells cells;     /* from the start to the goal */
    double cost;
} route_result;

static bool is_turn(pf_cells cells, size_t index) {
    if (index == 0 || index + 1 == cells.count) return true;
    const pf_cell *cell = &cells.items[index];
    return cell->x - cell[-1].x != cell[1].x - cell->x ||
           cell->y - cell[-1].y != cell[1].y - cell->y;
}

static void print_turns(const route_result *route) {
    int column = printf("   ");
    for (size_t i = 0; i < route->cells.count; i++) {
        if (!is_turn(route->cells, i)) continue;
        if (column > LINE_WIDTH - 12) column = printf("\n   ");
        const pf_cell cell = route->cells.items[i];
        column += printf(" %s%d,%d", i > 0 ? "> " : "", cell.x + route->origin.x,
                         cell.y + route->origin.y);
    }
    putchar('\n');
}

static const char *explain_reason(const char *reason) {
    static const char *const EXPLANATIONS[][2] = {
        {"out_of_bounds", "a cell is off the level; X is the column and Y the row"},
        {"start_blocked", "the start cannot be walked on"},
        {"goal_blocked", "the goal cannot be walked on"},
        {"no_spawn", "the level has no usable spawn"},
        {"undecided", "a route exists, but there are too many to find the cheapest"},
    };
    for (size_t i = 0; i < PF_COUNT(EXPLANATIONS); i++)
        if (strcmp(reason, EXPLANATIONS[i][0]) == 0) return EXPLANATIONS[i][1];
    return "the goal cannot be reached";
}

static void print_route(const pf_cli_options *options, const route_result *route) {
    printf("to %d,%d", route->goal.x + route->origin.x, route->goal.y + route->origin.y);
    if (*route->name) pf_print(options, PF_PLAIN, " \"%s\"", route->name);
    fputs(": ", stdout);
    if (route->reason) {
        pf_print(options, PF_RED, "no route (%s): %s\n", route->reason,
                 explain_reason(route->reason));
        return;
    }
    const size_t steps = route->cells.count - 1;
    pf_print(options, PF_GREEN, "%zu step%s", steps, pf_plural(steps));
    printf(", cost %.*f\n", route->cost == (double)(int64_t)route->cost ? 0 : 2, route->cost);
    print_turns(route);
}

static json_t *json_of_route(const route_result *route) {
    const bool found = !route->reason;
    json_t *json = json_object();
    pf_json_set_cell(pf_json_set(json, "to", json_object()), route->goal, route->origin);
    pf_json_set(json, "name", pf_json_of_text(route->name));
    pf_json_set(json, "reachable", json_boolean(found));
    pf_json_set(json, "reason", pf_json_of_text(route->reason));
    pf_json_set(json, "steps",
                found ? json_integer((json_int_t)route->cells.count - 1) : json_null());
    pf_json_set(json, "cost", pf_json_of_cost(found ? route->cost : -1));
    pf_json_set(json, "cells", pf_json_of_cells(route->cells, route->origin));
    return json;
}

/* ---- route, from a spawn to each exit ---- */

static route_result route_to_exit(const pf_report *report, const pf_level_detail *detail,
                                  size_t index) {
    const pf_exit_report *exit = &report->exits[index];
    const pf_cells cells = index < detail->walk_count ? detail->walks[index] : (pf_cells){0};
    const char *failure = detail->starts.count == 0 ? "no_spawn"
                          : exit->reachable         ? "undecided"
                                                    : pf_status_name(PF_UNREACHABLE);
    return (route_result){.origin = report->origin,
                          .goal = exit->cell,
                          .name = exit->name,
                          .reason = cells.count > 0 ? NULL : failure,
                          .cells = cells,
                          .cost = exit->cost};
}

static pf_cli_result route_to_exits(const pf_check_run *run, size_t index,
                                    const pf_checked_level *level, json_t *json) {
    const pf_report *report = run->reports[index];
    json_t *routes = json ? pf_json_set(json, "routes", json_array()) : NULL;
    if (!json) pf_print_scene(run->options, &level->scene);
    bool failed = report->exit_count == 0;
    if (failed && !json)
        pf_print(run->options, PF_RED,
                 "no route: the level has no exit, so give two cells X,Y X,Y\n");
    for (size_t i = 0; i < report->exit_count; i++) {
        const route_result route = route_to_exit(report, level->detail, i);
        if (route.reason) failed = true;
        if (json)
            pf_json_append(routes, json_of_route(&route));
        else
            print_route(run->options, &route);
    }
    if (failed && !json) pf_print_findings(run, report, false);
    return failed ? PF_RESULT_FAIL : PF_RESULT_PASS;
}

/* ---- route, between two cells ---- */

static bool parse_cell(const char *word, pf_cell *cell) {
    int64_t x = 0, y = 0;
    const char *comma = pf_scan_integer(word, &x);
    const bool is_cell = comma && *comma == ',' && x >= -MAX_COORDINATE && x <= MAX_COORDINATE &&
                         pf_integer_between(comma + 1, -MAX_COORDINATE, MAX_COORDINATE, &y);
    *cell = (pf_cell){(int32_t)x, (int32_t)y};
    return is_cell || pf_print_error("a cell is written X,Y, as in 3,12, not '%s'", word);
}

/* `ends` count from `origin`. */
static route_result find_route(pf_arena *arena, pf_grid *grid, pf_cell origin,
                               const pf_cell ends[2]) {
    const pf_cell start = {ends[0].x - origin.x, ends[0].y - origin.y};
    route_result result = {origin, {ends[1].x - origin.x, ends[1].y - origin.y}, .name = ""};
    pf_route route = {0};
    const pf_status status = pf_find_route(grid, start, result.goal, NULL, &route);
    if (status == PF_NO_MEMORY) pf_out_of_memory();
    if (status == PF_OK) {
        pf_cell_vector cells = {0};
        pf_require_memory(pf_append_route(&pf_tool_memory, &cells, grid, &route));
        pf_require_memory(pf_copy_cells(arena, pf_vector_cells(cells), &result.cells));
        pf_free(&pf_tool_memory, cells.items);
        result.cost = route.cost;
    } else {
        result.reason = pf_status_name(status);
    }
    pf_route_free(&route);
    return result;
}

static pf_cli_result route_between(const pf_cli_options *options, const pf_level_file *file,
                                   pf_level *level, pf_grid *grid, const pf_cell ends[2]) {
    pf_arena arena = {.allocator = pf_tool_memory};
    const route_result route = find_route(&arena, grid, pf_level_origin(level), ends);
    const pf_report heading = pf_level_file_heading(file, 0);
    if (options->output == PF_JSON) {
        json_t *json = pf_json_of_heading(&heading);
        pf_json_append(pf_json_set(json, "routes", json_array()), json_of_route(&route));
        pf_json_print_only_level(json);
    } else {
        pf_scene scene = pf_scene_of_route(level, options->agent, grid, &route.cells);
        pf_print_heading(options, &heading);
        pf_print_scene(options, &scene);
        pf_scene_free(&scene);
        print_route(options, &route);
        pf_print_config(options, file);
        pf_autodetection detected;
        pf_require_memory(pf_level_autodetection(level, &arena, &detected));
        for (size_t i = 0; i < detected.guesses.count; i++)
            pf_print(options, PF_FAINT, "guessed: %s\n", detected.guesses.items[i]);
    }
    pf_arena_free(&arena);
    return route.reason ? PF_RESULT_FAIL : PF_RESULT_PASS;
}

pf_cli_result pf_command_route(const pf_cli_options *options) {
    if (options->operand_count == 1) return visit_levels(options, SIZE_MAX, route_to_exits);
    pf_cell ends[2] = {0};
    if (!parse_cell(options->operands[1], &ends[0]) || !parse_cell(options->operands[2], &ends[1]))
        return PF_RESULT_ERROR;
    pf_cli_result result = PF_RESULT_ERROR;
    pf_level_file file;
    if (pf_level_file_open(&file, options)) {
        pf_level *level = NULL;
        pf_grid *grid = NULL;
        pf_error error;
        if (pf_level_file_build(&file, 0, &level, &grid, &error) == PF_OK)
            result = route_between(options, &file, level, grid, ends);
        else
            pf_report_unreadable(options, &error);
        pf_level_destroy(level);
    }
    pf_level_file_close(&file);
    return result;
}
