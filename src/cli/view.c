/* The scenes that the tool draws, and their text. */
#include "cli/view.h"

#include <string.h>

#include "cli/output.h"
#include "level/level.h"

enum { RULER_STEP = 10, LEGEND_WIDTH = 80 };

/* No two symbols differ by colour alone. The colours are Okabe and Ito's set for colour blindness,
 * or greys and tints. */
const pf_symbol_style pf_symbol_styles[PF_SYMBOL_COUNT] = {
    [PF_SYMBOL_FLOOR] = {"floor", ".", "2", 0xF6F3EC},
    [PF_SYMBOL_COSTLY] = {"costly floor", ":", "2", 0xC9CDCF},
    [PF_SYMBOL_WALL] = {"wall", "#", "38;5;244;48;5;240", 0x434A57},
    [PF_SYMBOL_CUT_OFF] = {"cut off", "░", "38;5;214", 0xF8D489},
    [PF_SYMBOL_LADDER] = {"ladder", "H", "38;5;137", 0x8A6A43},
    [PF_SYMBOL_ROPE] = {"rope", "-", "38;5;137", 0x8A6A43},
    [PF_SYMBOL_PLATFORM] = {"platform", "=", "38;5;244", 0x434A57},
    [PF_SYMBOL_HAZARD] = {"hazard", "x", "38;5;166", 0xA33B00},
    [PF_SYMBOL_OPENS] = {"wall that opens", "/", "38;5;137", 0xA89F91},
    [PF_SYMBOL_FENCE] = {"fence", "|", "1", 0x1B1F27},
    [PF_SYMBOL_ROUTE] = {"route", "*", "1;38;5;32", 0x0072B2},
    [PF_SYMBOL_ONEWAY] = {"one-way", ">", "1", 0x1B1F27},
    [PF_SYMBOL_DOOR] = {"door", "D", "1;38;5;16;48;5;117", 0x56B4E9},
    [PF_SYMBOL_KEY] = {"key", "k", "1;38;5;74", 0x56B4E9},
    [PF_SYMBOL_PORTAL] = {"portal", "O", "1;38;5;175", 0xCC79A7},
    [PF_SYMBOL_REPAIR] = {"open this", "+", "1;38;5;16;48;5;227", 0xF0E442},
    [PF_SYMBOL_BLOCK] = {"add a block", "%", "1;38;5;16;48;5;227", 0xF0E442},
    [PF_SYMBOL_EXIT] = {"exit", "E", "1;38;5;231;48;5;25", 0x0072B2},
    [PF_SYMBOL_UNREACHED_EXIT] = {"exit not reached", "X", "1;38;5;231;48;5;166", 0xD55E00},
    [PF_SYMBOL_SPAWN] = {"spawn", "S", "1;38;5;231;48;5;29", 0x009E73},
    [PF_SYMBOL_FINDING] = {"other finding", "!", "1;38;5;166", 0xD55E00},
};

/* ---- Building a scene ---- */

/* An exit that the agent being drawn does not reach has a symbol of its own. */
static pf_status add_findings(pf_scene *scene, const pf_report *report) {
    const char *unreached = pf_check_rule_name(PF_RULE_EXIT_UNREACHABLE);
    for (size_t i = 0; i < report->finding_count; i++) {
        const pf_finding *finding = &report->findings[i];
        if (strcmp(finding->rule, unreached) == 0 && (scene->agent || !finding->agent)) continue;
        if (finding->has_cell)
            PF_TRY(pf_scene_add(scene, (pf_cells){&finding->cell, 1}, PF_SYMBOL_FINDING, 0));
    }
    return PF_OK;
}

/* The validator knows that a door is floor, though the grid has it shut. */
static void shade_ground(pf_scene *scene, const uint8_t *ground) {
    for (int32_t i = 0; i < scene->width * scene->height; i++) {
        pf_scene_cell *cell = &scene->cells[i];
        if (ground[i] == PF_GROUND_CUT_OFF) cell->ground = PF_SYMBOL_CUT_OFF;
        if (ground[i] != PF_GROUND_SOLID && cell->ground == PF_SYMBOL_WALL)
            cell->ground = PF_SYMBOL_FLOOR;
    }
}

static pf_status add_terrain_and_items(pf_scene *scene) {
    PF_TRY(pf_scene_add_terrain(scene));
    PF_TRY(pf_scene_add_markers(scene, PF_DOOR));
    PF_TRY(pf_scene_add_markers(scene, PF_KEY));
    return pf_scene_add_markers(scene, PF_PORTAL);
}

static pf_status add_checked_exits(pf_scene *scene, const pf_report *report, bool has_start) {
    const pf_markers exits = scene->exits;
    for (size_t i = 0; i < exits.count; i++) {
        const bool reached = !has_start || i >= report->exit_count || report->exits[i].reachable;
        PF_TRY(pf_scene_add(scene, exits.items[i].cells,
                            reached ? PF_SYMBOL_EXIT : PF_SYMBOL_UNREACHED_EXIT, 0));
    }
    return PF_OK;
}

/* With no spawn, there is nothing to be cut off from. */
static pf_status add_results(pf_scene *scene, const pf_level_detail *detail,
                             const pf_report *report) {
    const bool has_start = detail->starts.count > 0;
    pf_scene_set_routes(scene, detail->walks, detail->walk_count);
    PF_TRY(add_findings(scene, report));
    PF_TRY(add_terrain_and_items(scene));
    if (has_start) shade_ground(scene, detail->ground);
    for (size_t i = 0; i < detail->openable.count; i++)
        pf_scene_at(scene, detail->openable.items[i])->feature = PF_SYMBOL_OPENS;
    /* Most arrivals are on the exit that leads back, which is the one to show. */
    PF_TRY(pf_scene_add(scene, detail->starts, PF_SYMBOL_SPAWN, 0));
    scene->exits = detail->exits;
    PF_TRY(add_checked_exits(scene, report, has_start));
    for (size_t i = 0; i < report->finding_count; i++) {
        PF_TRY(pf_scene_add(scene, report->findings[i].fix, PF_SYMBOL_REPAIR, 0));
        PF_TRY(pf_scene_add(scene, report->findings[i].blocks, PF_SYMBOL_BLOCK, 0));
    }
    return pf_scene_add_markers(scene, PF_SPAWN);
}

bool pf_checked_level_load(pf_checked_level *level, const pf_check_run *run, size_t index) {
    pf_error error;
    if (pf_batch_detail(run->batch, index, &level->detail, &error) != PF_OK)
        return pf_print_failure(&error);
    const pf_level_detail *detail = level->detail;
    pf_require_memory(
        pf_scene_init(&level->scene, detail->level, run->options->agent, detail->grid));
    pf_require_memory(add_results(&level->scene, detail, run->reports[index]));
    return true;
}

void pf_checked_level_free(pf_checked_level *level) {
    pf_scene_free(&level->scene);
    pf_level_detail_destroy(level->detail);
}

pf_scene pf_scene_of_route(pf_level *level, const char *agent, const pf_grid *grid,
                           const pf_cells *route) {
    pf_scene scene;
    pf_require_memory(pf_scene_init(&scene, level, agent, grid));
    pf_scene_set_routes(&scene, route, 1);
    pf_require_memory(add_terrain_and_items(&scene));
    pf_require_memory(pf_scene_add_markers(&scene, PF_EXIT));
    pf_require_memory(pf_scene_add_markers(&scene, PF_SPAWN));
    return scene;
}

/* ---- A scene as text ---- */

typedef struct {
    bool colour;
    pf_symbol styled_as;         /* the last symbol on this line, or PF_SYMBOL_COUNT */
    bool shown[PF_SYMBOL_COUNT]; /* for the legend */
} terminal_state;

static size_t write_cell(void *context, pf_cell cell, pf_scene_cell shown, char *text) {
    (void)cell;
    terminal_state *state = context;
    const pf_symbol symbol = pf_visible_symbol(shown);
    const pf_symbol_style *style = &pf_symbol_styles[symbol];
    size_t size = 0;
    if (state->colour && symbol != state->styled_as)
        size = (size_t)snprintf(text, PF_MAX_CELL_TEXT, "\033[0;%sm", style->ansi);
    state->styled_as = symbol;
    state->shown[symbol] = true;
    const char detail[] = {shown.detail, '\0'};
    const bool has_direction = symbol == PF_SYMBOL_ONEWAY || symbol == PF_SYMBOL_FENCE;
    for (const char *byte = has_direction ? detail : style->character; *byte; byte++)
        text[size++] = *byte;
    return size;
}

void pf_json_add_scene(json_t *object, const pf_scene *scene) {
    terminal_state state = {0};
    const pf_text_style style = {PF_UNSTAGGERED, write_cell, &state};
    pf_text row = {.allocator = pf_tool_memory};
    json_t *rows = pf_json_set(object, "rows", json_array());
    for (int32_t y = 0; y < scene->height; y++) {
        pf_text_clear(&row);
        pf_scene_write_line(scene, &style, y, false, &row);
        pf_json_append(rows, json_string(row.bytes));
    }
    pf_text_free(&row);
    json_t *legend = pf_json_set(object, "legend", json_object());
    for (size_t i = 0; i < PF_SYMBOL_COUNT; i++)
        if (state.shown[i])
            pf_json_set_optional(legend, pf_symbol_styles[i].character,
                                 pf_symbol_styles[i].meaning);
}

/* `margin` is the width of the rows' numbers. */
static void print_ruler(const pf_cli_options *options, const pf_scene *scene, int margin) {
    const int32_t first = pf_level_origin(scene->level).x;
    pf_text ruler = {.allocator = pf_tool_memory};
    for (int32_t x = 0; x < scene->width; x++) {
        const int gap = margin + 1 + x * pf_text_pitch(scene->stagger) - (int)ruler.size;
        if ((x == 0 || (first + x) % RULER_STEP == 0) && gap > 0)
            pf_text_format(&ruler, "%*s%d", gap, "", first + x);
    }
    pf_print(options, PF_FAINT, "%s\n", pf_text_string(&ruler));
    pf_text_free(&ruler);
}

static void print_line(const pf_scene *scene, terminal_state *state, int32_t y, bool lower) {
    pf_text line = {.allocator = pf_tool_memory};
    state->styled_as = PF_SYMBOL_COUNT;
    pf_scene_write_line(scene, &(pf_text_style){scene->stagger, write_cell, state}, y, lower,
                        &line);
    printf("%s%s\n", pf_text_string(&line), state->colour ? "\033[0m" : "");
    pf_text_free(&line);
}

static void print_legend(const pf_cli_options *options, const bool shown[PF_SYMBOL_COUNT]) {
    int column = 0;
    for (size_t i = 0; i < PF_SYMBOL_COUNT; i++) {
        if (!shown[i]) continue;
        const pf_symbol_style *style = &pf_symbol_styles[i];
        const bool wraps = column > LEGEND_WIDTH - 20;
        if (column > 0) fputs(wraps ? "\n" : "  ", stdout);
        pf_print(options, style->ansi, "%s", style->character);
        column = (wraps ? 0 : column + 2) + 1 + printf(" %s", style->meaning);
    }
    putchar('\n');
}

void pf_print_scene(const pf_cli_options *options, const pf_scene *scene) {
    const int32_t first = pf_level_origin(scene->level).y;
    const int first_digits = snprintf(NULL, 0, "%d", first);
    const int last_digits = snprintf(NULL, 0, "%d", first + scene->height - 1);
    const int margin = PF_MAX(first_digits, last_digits);
    print_ruler(options, scene, margin);
    terminal_state state = {.colour = options->colour};
    for (int32_t y = 0; y < scene->height; y++) {
        pf_print(options, PF_FAINT, "%*d ", margin, first + y);
        print_line(scene, &state, y, false);
        if (!pf_staggers_columns(scene->stagger)) continue;
        printf("%*s ", margin, "");
        print_line(scene, &state, y, true);
    }
    print_legend(options, state.shown);
}
