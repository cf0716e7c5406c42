#include "cli/picture/scene.h"

#include <string.h>

#include "level/level.h"

static pf_symbol ground_of(const pf_survey *survey, pf_terrain terrain, size_t index) {
    const bool was_walked = survey->starts.count > 0;
    if (was_walked && survey->ground[index] == PF_GROUND_CUT_OFF) return PF_SYMBOL_CUT_OFF;
    if (was_walked ? survey->ground[index] == PF_GROUND_SOLID : terrain.cost == 0)
        return PF_SYMBOL_WALL;
    return terrain.cost > 1 ? PF_SYMBOL_COSTLY : PF_SYMBOL_FLOOR;
}

static char arrow_of(pf_terrain terrain) {
    if (terrain.traits & PF_ONEWAY_EAST) return '>';
    if (terrain.traits & PF_ONEWAY_WEST) return '<';
    if (terrain.traits & PF_ONEWAY_SOUTH) return 'v';
    return terrain.traits & PF_ONEWAY_NORTH ? '^' : '\0';
}

static void add_marks(pf_scene *scene, pf_cells cells, pf_symbol symbol, char detail) {
    for (size_t i = 0; i < cells.count; i++)
        PF_APPEND(scene->marks, scene->mark_count, (pf_mark){cells.items[i], symbol, detail});
    scene->shows[symbol] |= cells.count > 0;
}

static void add_ground(pf_scene *scene, const pf_survey *survey) {
    scene->ground = pf_allocate(&pf_tool_memory, (size_t)scene->width, (size_t)scene->height);
    for (pf_cell cell = {0, 0}; cell.y < scene->height; cell.y++) {
        for (cell.x = 0; cell.x < scene->width; cell.x++) {
            const size_t index = pf_scene_index(scene, cell);
            const pf_terrain terrain = pf_grid_get(scene->grid, cell);
            const pf_symbol ground = ground_of(survey, terrain, index);
            scene->ground[index] = (uint8_t)ground;
            scene->shows[ground] = true;
            if (ground != PF_SYMBOL_WALL && arrow_of(terrain))
                add_marks(scene, (pf_cells){&cell, 1}, PF_SYMBOL_ONEWAY, arrow_of(terrain));
        }
    }
}

static pf_markers markers_of(const pf_survey *survey, const char *agent, pf_marker_kind kind) {
    pf_markers markers;
    pf_need_memory(pf_level_agent_markers(survey->level, agent, kind, &markers));
    return markers;
}

static void add_markers(pf_scene *scene, pf_markers markers, pf_symbol symbol) {
    for (size_t i = 0; i < markers.count; i++)
        add_marks(scene, markers.items[i].cells, symbol, markers.items[i].name[0]);
}

static void add_exits(pf_scene *scene, pf_markers exits, const pf_report *judged) {
    for (size_t i = 0; i < exits.count; i++) {
        const bool is_lost = judged && i < judged->exit_count && !judged->exits[i].reachable;
        add_marks(scene, exits.items[i].cells, is_lost ? PF_SYMBOL_LOST_EXIT : PF_SYMBOL_EXIT, 0);
    }
}

static bool is_on_map(const pf_scene *scene, pf_cell cell) {
    return cell.x >= 0 && cell.x < scene->width && cell.y >= 0 && cell.y < scene->height;
}

/* An exit that the agent drawn does not reach has a symbol of its own. */
static void add_findings(pf_scene *scene, const pf_report *report, const char *agent) {
    const char *lost_exit = pf_check_rule_name(PF_RULE_EXIT_UNREACHABLE);
    for (size_t i = 0; i < report->finding_count; i++) {
        const pf_finding *finding = &report->findings[i];
        if (strcmp(finding->rule, lost_exit) == 0 && (agent || !finding->agent)) continue;
        if (finding->has_cell && is_on_map(scene, finding->cell))
            add_marks(scene, (pf_cells){&finding->cell, 1}, PF_SYMBOL_FINDING, 0);
    }
}

pf_scene pf_scene_create(const pf_survey *survey, const pf_report *report, const char *agent) {
    pf_scene scene = {.grid = survey->grid,
                      .width = pf_level_width(survey->level),
                      .height = pf_level_height(survey->level),
                      .origin = pf_level_origin(survey->level),
                      .walks = survey->walks,
                      .walk_count = survey->walk_count};
    if (report) add_findings(&scene, report, agent);
    add_ground(&scene, survey);
    for (size_t i = 0; i < scene.walk_count; i++)
        scene.shows[PF_SYMBOL_ROUTE] |= scene.walks[i].count > 0;
    add_markers(&scene, markers_of(survey, agent, PF_DOOR), PF_SYMBOL_DOOR);
    add_markers(&scene, markers_of(survey, agent, PF_KEY), PF_SYMBOL_KEY);
    add_markers(&scene, markers_of(survey, agent, PF_PORTAL), PF_SYMBOL_PORTAL);
    add_exits(&scene, markers_of(survey, agent, PF_EXIT), survey->starts.count > 0 ? report : NULL);
    for (size_t i = 0; report && i < report->finding_count; i++)
        add_marks(&scene, report->findings[i].fix, PF_SYMBOL_REPAIR, 0);
    add_markers(&scene, markers_of(survey, agent, PF_SPAWN), PF_SYMBOL_SPAWN);
    add_marks(&scene, survey->starts, PF_SYMBOL_SPAWN, 0);
    return scene;
}

void pf_scene_free(pf_scene *scene) {
    pf_free(&pf_tool_memory, scene->ground);
    pf_free(&pf_tool_memory, scene->marks);
}

bool pf_rows_interlock(pf_stagger stagger) {
    return stagger == PF_ODD_R || stagger == PF_EVEN_R;
}

bool pf_columns_interlock(pf_stagger stagger) {
    return stagger == PF_ODD_Q || stagger == PF_EVEN_Q;
}

bool pf_is_shifted(pf_stagger stagger, pf_cell cell) {
    const bool is_odd = (pf_rows_interlock(stagger) ? cell.y : cell.x) & 1;
    return stagger != PF_UNSTAGGERED && is_odd == (stagger == PF_ODD_R || stagger == PF_ODD_Q);
}
