#include "level/sketch.h"

#include <string.h>

enum { MAX_CELLS = 1024 };

pf_config *config_of(const char *text) {
    pf_config *config = NULL;
    pf_error error;
    if (pf_config_parse(NULL, "config.ini", text, strlen(text), &config, &error) != PF_OK)
        fail_msg("line %d: %s", error.line, error.cause);
    return config;
}

pf_status try_sketch(const pf_allocator *allocator, const char *rows, pf_config *config,
                     pf_level **level, pf_error *error) {
    pf_tile tiles[MAX_CELLS];
    const int32_t width = (int32_t)strcspn(rows, "/");
    int32_t count = 0;
    for (; *rows && count < MAX_CELLS; rows++)
        if (*rows != '/')
            tiles[count++] = *rows == '?' ? PF_NO_TILE : pf_tile_of_character(rows, 1);
    return pf_level_create(allocator, width, count / PF_MAX(width, 1), tiles, config, level, error);
}

pf_level *sketch(const char *rows, const char *config_text) {
    pf_config *config = config_of(config_text);
    pf_level *level = NULL;
    assert_ok(try_sketch(NULL, rows, config, &level, NULL));
    pf_config_release(config);
    return level;
}

pf_grid *agent_named(pf_level *level, const char *name) {
    pf_grid *grid = NULL;
    assert_ok(pf_level_agent(level, name, NULL, 0, &grid, NULL));
    return grid;
}

double distance(pf_grid *grid, int x1, int y1, int x2, int y2) {
    double cost = 0;
    return pf_distance(grid, (pf_cell){x1, y1}, (pf_cell){x2, y2}, NULL, &cost) == PF_OK ? cost
                                                                                         : -1;
}

void assert_costs(const pf_grid *grid, const char *want) {
    pf_text text = {0};
    for (int32_t y = 0; y < pf_grid_height(grid); y++) {
        if (y > 0) pf_text_add_string(&text, "/");
        for (int32_t x = 0; x < pf_grid_width(grid); x++) {
            const int cost = pf_grid_get(grid, (pf_cell){x, y}).cost;
            pf_text_format(&text, "%c", cost == 0 ? '#' : '0' + cost);
        }
    }
    assert_string_equal(pf_text_string(&text), want);
    pf_text_free(&text);
}

static void describe_marker(const pf_marker *marker, pf_text *text) {
    pf_text_format(text, "%s@%d,%d", marker->name, marker->cell.x, marker->cell.y);
    for (size_t i = 1; i < marker->cells.count; i++)
        pf_text_format(text, "+%d,%d", marker->cells.items[i].x, marker->cells.items[i].y);
    const pf_destination to = marker->destination;
    if (to.level) pf_text_format(text, ">%s", to.level);
    if (to.level && to.entry) pf_text_format(text, ":%s", to.entry);
    if (to.has_cell) pf_text_format(text, ":%d,%d", to.cell.x, to.cell.y);
}

void describe_markers(pf_level *level, const char *agent, pf_marker_kind kind, pf_text *text) {
    pf_markers markers;
    assert_ok(pf_level_agent_markers(level, agent, kind, &markers));
    for (size_t i = 0; i < markers.count; i++) {
        if (i > 0) pf_text_add_string(text, " ");
        describe_marker(&markers.items[i], text);
    }
}

void assert_markers(pf_level *level, pf_marker_kind kind, const char *want) {
    pf_text text = {0};
    describe_markers(level, NULL, kind, &text);
    assert_string_equal(pf_text_string(&text), want);
    pf_text_free(&text);
}
