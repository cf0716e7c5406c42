#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/each_level.h"
#include "cli/journey.h"
#include "cli/level_file.h"
#include "cli/picture/terminal.h"
#include "cli/print.h"
#include "cli/report/report.h"
#include "level/level.h"

/* Far off any level, and safe to subtract an origin from. */
enum { FARTHEST = 1000000000 };

/* ---- From a spawn to each exit ---- */

static pf_journey journey_to_exit(const pf_checked_level *level, size_t index) {
    const pf_exit_report *exit = &level->report->exits[index];
    const pf_survey *survey = level->survey;
    const pf_cells cells = index < survey->walk_count ? survey->walks[index] : (pf_cells){0};
    const char *failure = survey->starts.count == 0 ? "no_spawn"
                          : exit->reachable         ? "undecided"
                                                    : pf_status_name(PF_UNREACHABLE);
    return (pf_journey){.origin = level->report->origin,
                        .goal = exit->cell,
                        .name = exit->name,
                        .reason = cells.count > 0 ? NULL : failure,
                        .cells = cells,
                        .cost = exit->cost};
}

static pf_verdict route_to_exits(const pf_checked_level *level) {
    const pf_request *request = level->run->request;
    json_t *routes = level->json ? pf_json_set(level->json, "routes", json_array()) : NULL;
    if (!routes) pf_print_scene(request, level->scene);
    pf_verdict verdict = level->report->exit_count > 0 ? PF_PASSED : PF_FAILED;
    if (verdict == PF_FAILED && !routes)
        pf_print(request, PF_RED, "no route: the level has no exit, so give two cells X,Y X,Y\n");
    for (size_t i = 0; i < level->report->exit_count; i++) {
        const pf_journey journey = journey_to_exit(level, i);
        if (journey.reason) verdict = PF_FAILED;
        if (routes)
            pf_json_append(routes, pf_json_of_journey(&journey));
        else
            pf_print_journey(request, &journey);
    }
    if (verdict == PF_FAILED && !routes) pf_print_findings(level->run, level->report, false);
    return verdict;
}

/* ---- Between two cells ---- */

static bool read_cell(const char *word, pf_cell *cell) {
    int64_t x = 0, y = 0;
    const char *comma = pf_scan_integer(word, &x);
    const bool is_cell = comma && *comma == ',' && x >= -FARTHEST && x <= FARTHEST &&
                         pf_integer_between(comma + 1, -FARTHEST, FARTHEST, &y);
    *cell = (pf_cell){(int32_t)x, (int32_t)y};
    return is_cell || pf_complain("a cell is written X,Y, as in 3,12, not '%s'", word);
}

static pf_journey find_journey(pf_arena *arena, const pf_survey *place, const pf_cell ends[2]) {
    const pf_cell origin = pf_level_origin(place->level);
    const pf_cell start = {ends[0].x - origin.x, ends[0].y - origin.y};
    pf_journey journey = {origin, {ends[1].x - origin.x, ends[1].y - origin.y}, .name = ""};
    pf_route route = {0};
    const pf_status status = pf_find_route(place->grid, start, journey.goal, NULL, &route);
    if (status == PF_NO_MEMORY) pf_out_of_memory();
    if (status == PF_OK) {
        const size_t count = (size_t)route.length + 1;
        pf_cell *cells = pf_arena_allocate(arena, count, sizeof *cells);
        for (int32_t step = 0; step <= route.length; step++)
            cells[step] = pf_route_at(&route, step);
        journey.cells = (pf_cells){cells, count};
        journey.cost = route.cost;
    } else {
        journey.reason = pf_status_name(status);
    }
    pf_route_free(&route);
    return journey;
}

static void print_as_json(const pf_level_file *file, const pf_journey *journey) {
    const pf_report blank = pf_level_file_blank(file, 0);
    json_t *level = pf_json_of_level(&blank);
    pf_json_append(pf_json_set(level, "routes", json_array()), pf_json_of_journey(journey));
    pf_json_levels levels = {0};
    pf_json_print_level(&levels, level);
    pf_json_finish_levels(&levels, NULL);
}

static void print_guesses(const pf_request *request, const pf_level *level) {
    pf_arena arena = {.allocator = pf_tool_memory};
    pf_habits habits;
    pf_need_memory(pf_level_habits(level, &arena, &habits));
    for (size_t i = 0; i < habits.guesses.count; i++)
        pf_print(request, PF_FAINT, "guessed: %s\n", habits.guesses.items[i]);
    pf_arena_free(&arena);
}

static void print_as_text(const pf_request *request, const pf_level_file *file, pf_survey place,
                          const pf_journey *journey) {
    place.walks = &journey->cells;
    place.walk_count = 1;
    pf_scene scene = pf_scene_create(&place, NULL, request->agent);
    const pf_report blank = pf_level_file_blank(file, 0);
    pf_print_heading(request, &blank);
    pf_print_scene(request, &scene);
    pf_print_journey(request, journey);
    pf_print_config(request, file);
    print_guesses(request, place.level);
    pf_scene_free(&scene);
}

static pf_verdict route_between(const pf_request *request, const pf_level_file *file,
                                const pf_cell ends[2]) {
    pf_survey place = {0};
    pf_error error;
    pf_verdict verdict = PF_TROUBLE;
    if (pf_level_file_build(file, 0, &place.level, &place.grid, &error) == PF_OK) {
        pf_arena arena = {.allocator = pf_tool_memory};
        const pf_journey journey = find_journey(&arena, &place, ends);
        if (request->output == PF_JSON)
            print_as_json(file, &journey);
        else
            print_as_text(request, file, place, &journey);
        verdict = journey.reason ? PF_FAILED : PF_PASSED;
        pf_arena_free(&arena);
    } else {
        pf_report_unreadable(request, &error);
    }
    pf_level_destroy(place.level);
    return verdict;
}

pf_verdict pf_command_route(const pf_request *request) {
    if (request->operand_count == 1) return pf_each_level(request, SIZE_MAX, route_to_exits);
    pf_cell ends[2] = {0};
    if (!read_cell(request->operands[1], &ends[0]) || !read_cell(request->operands[2], &ends[1]))
        return PF_TROUBLE;
    pf_level_file file;
    const pf_verdict verdict =
        pf_level_file_open(&file, request) ? route_between(request, &file, ends) : PF_TROUBLE;
    pf_level_file_close(&file);
    return verdict;
}
