/* A level as text. A character stands for itself, and any other tile for what the rules make it. */
#include "level/agents.h"

static const char MARKER_GLYPHS[PF_MARKER_KINDS] = {'S', 'E', 'k', 'D', 'T'};

typedef struct {
    pf_level *level;
    const pf_map *map;
    char *glyphs; /* for each cell, what hides its tile; or 0 */
} canvas;

static char *glyph_at(const canvas *picture, pf_cell cell) {
    return &picture->glyphs[cell.y * picture->map->width + cell.x];
}

/* PF_NO_TILE unless the cell shows a character of its own. */
static pf_tile character_at(const canvas *picture, pf_cell cell) {
    const pf_content content = pf_edits_content(&picture->level->version->edits, cell);
    if (pf_content_override(content) != PF_BY_RULES || content == PF_EMPTY_STACK) return PF_NO_TILE;
    const pf_tile tile = pf_palette_top(&picture->level->family->palette, content).tile;
    const bool is_control = tile >= PF_CHARACTER(0x7F) && tile <= PF_CHARACTER(0x9F);
    return tile >= PF_CHARACTER(' ') && !is_control ? tile : PF_NO_TILE;
}

static char terrain_glyph(pf_terrain terrain) {
    if (terrain.cost == 0) return '#';
    if (terrain.traits & PF_ONEWAY_EAST) return '>';
    if (terrain.traits & PF_ONEWAY_WEST) return '<';
    if (terrain.traits & PF_ONEWAY_SOUTH) return 'v';
    if (terrain.traits & PF_ONEWAY_NORTH) return '^';
    return terrain.cost > 1 ? '~' : '.';
}

static pf_status paint_markers(canvas *picture, pf_marker_kind kind) {
    pf_markers markers;
    PF_TRY(pf_level_markers(picture->level, kind, &markers));
    for (size_t i = 0; i < markers.count; i++) {
        const pf_cells cells = markers.items[i].cells;
        for (size_t n = 0; n < cells.count; n++) {
            const pf_cell cell = cells.items[n];
            const pf_content content = pf_edits_content(&picture->level->version->edits, cell);
            const bool is_gone =
                pf_content_override(content) == PF_FORCED_SOLID ||
                (pf_content_override(content) == PF_FORCED_FLOOR && kind == PF_DOOR);
            if (is_gone) continue;
            const bool has_own = character_at(picture, cell) != PF_NO_TILE;
            *glyph_at(picture, cell) = (char)(has_own ? '\0' : MARKER_GLYPHS[kind]);
        }
    }
    return PF_OK;
}

static void paint_route(canvas *picture, const pf_route *route) {
    for (int32_t step = 0; step <= route->length; step++) {
        const pf_cell cell = pf_route_at(route, step);
        if (pf_map_holds(picture->map, cell)) *glyph_at(picture, cell) = '*';
    }
}

/* Each cell shows the last digit of its whole cost. */
static pf_status paint_field(canvas *picture, pf_field *field) {
    pf_status status = PF_OK;
    pf_cell cell;
    double cost = 0;
    for (size_t cursor = 0; (status = pf_field_each(field, &cursor, &cell, &cost)) == PF_OK;)
        if (pf_map_holds(picture->map, cell))
            *glyph_at(picture, cell) = (char)('0' + (int64_t)(cost < 0 ? -cost : cost) % 10);
    return status == PF_NOT_FOUND ? PF_OK : status;
}

/* A route passes under spawns and exits, so that its ends can be seen. */
static pf_status paint(canvas *picture, const pf_route *route, pf_field *field) {
    for (pf_marker_kind kind = PF_KEY; kind < PF_MARKER_KINDS; kind++)
        PF_TRY(paint_markers(picture, kind));
    if (route) paint_route(picture, route);
    PF_TRY(paint_markers(picture, PF_EXIT));
    PF_TRY(paint_markers(picture, PF_SPAWN));
    return field ? paint_field(picture, field) : PF_OK;
}

static void write_cell(const canvas *picture, pf_cell cell, pf_text *text) {
    char bytes[5] = {*glyph_at(picture, cell)};
    if (!bytes[0]) pf_tile_character(character_at(picture, cell), bytes);
    if (!bytes[0]) bytes[0] = terrain_glyph(pf_grid_get(pf_level_grid(picture->level), cell));
    pf_text_add_string(text, bytes);
}

/* Staggered rows are spaced out, so that every other one can be shifted by half a cell. */
static void write_rows(const canvas *picture, pf_text *text) {
    const pf_stagger stagger = pf_grid_movement(pf_level_grid(picture->level)).stagger;
    const bool spaced = stagger == PF_ODD_R || stagger == PF_EVEN_R;
    for (int32_t y = 0; y < picture->map->height; y++) {
        if (y > 0) pf_text_add_string(text, "\n");
        for (int32_t x = 0; x < picture->map->width; x++) {
            if (spaced && (x > 0 || y % 2 == (stagger == PF_ODD_R))) pf_text_add_string(text, " ");
            write_cell(picture, (pf_cell){x, y}, text);
        }
    }
}

pf_status pf_level_draw(pf_level *level, const pf_route *route, pf_field *field, char **drawing) {
    const pf_map *map = pf_level_map(level);
    pf_text text = {.allocator = map->arena.allocator};
    canvas picture = {level, map,
                      pf_allocate_zeroed(&text.allocator, (size_t)map->height, (size_t)map->width)};
    text.status = picture.glyphs ? paint(&picture, route, field) : PF_NO_MEMORY;
    if (text.status == PF_OK) write_rows(&picture, &text);
    pf_free(&text.allocator, picture.glyphs);
    const pf_status status = text.status;
    if (status != PF_OK) pf_text_free(&text);
    *drawing = text.bytes;
    return status;
}

void pf_drawing_free(const pf_level *level, char *drawing) {
    pf_free(pf_level_allocator(level), drawing);
}
