/* Scenes, and the plain-text drawing of a level that scripts get. */
#include "level/draw.h"

#include <stdlib.h>

#include "core/grid/steps.h"
#include "level/state.h"

/* ---- Scenes ---- */

pf_status pf_scene_init(pf_scene *scene, pf_level *level, const char *agent, const pf_grid *grid) {
    *scene = (pf_scene){.level = level,
                        .agent = agent,
                        .grid = grid,
                        .width = pf_level_width(level),
                        .height = pf_level_height(level),
                        .stagger = pf_grid_movement(grid).stagger};
    scene->cells =
        pf_allocate_zeroed(pf_level_allocator(level), (size_t)scene->width * (size_t)scene->height,
                           sizeof *scene->cells);
    return scene->cells ? PF_OK : PF_NO_MEMORY;
}

void pf_scene_free(pf_scene *scene) {
    pf_free(pf_level_allocator(scene->level), scene->cells);
    pf_free(pf_level_allocator(scene->level), scene->sprites);
}

/* False if the cell is off the map. */
static bool set_top(pf_scene *scene, pf_cell cell, pf_symbol symbol, char detail) {
    if (cell.x < 0 || cell.x >= scene->width || cell.y < 0 || cell.y >= scene->height) return false;
    pf_scene_at(scene, cell)->top = (uint8_t)symbol;
    pf_scene_at(scene, cell)->detail = detail;
    return true;
}

void pf_scene_set_routes(pf_scene *scene, const pf_cells *routes, size_t count) {
    scene->routes = routes;
    scene->route_count = count;
    for (size_t i = 0; i < count; i++)
        for (size_t step = 0; step < routes[i].count; step++)
            set_top(scene, routes[i].items[step], PF_SYMBOL_ROUTE, 0);
}

pf_status pf_scene_add(pf_scene *scene, pf_cells cells, pf_symbol symbol, char detail) {
    const pf_allocator *allocator = pf_level_allocator(scene->level);
    for (size_t i = 0; i < cells.count; i++) {
        if (!set_top(scene, cells.items[i], symbol, detail)) continue;
        PF_TRY(PF_RESERVE(allocator, scene->sprites, scene->sprite_count + 1));
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it cannot see into PF_RESERVE */
        scene->sprites[scene->sprite_count++] = (pf_sprite){cells.items[i], symbol, detail};
    }
    return PF_OK;
}

static char arrow_of(pf_terrain terrain) {
    if (terrain.traits & PF_ONEWAY_EAST) return '>';
    if (terrain.traits & PF_ONEWAY_WEST) return '<';
    if (terrain.traits & PF_ONEWAY_SOUTH) return 'v';
    return terrain.traits & PF_ONEWAY_NORTH ? '^' : '\0';
}

static uint8_t feature_symbol(pf_terrain terrain) {
    switch (terrain.traits & PF_FEATURE) {
    case PF_LADDER: return PF_SYMBOL_LADDER;
    case PF_ROPE: return PF_SYMBOL_ROPE;
    case PF_PLATFORM: return PF_SYMBOL_PLATFORM;
    case PF_HAZARD: return PF_SYMBOL_HAZARD;
    default: return 0;
    }
}

static void add_fences(pf_scene *scene, pf_cell cell) {
    pf_cell beyond[PF_MOST_SIDES];
    char character = '\0';
    for (int i = pf_fenced_neighbours(scene->grid, cell, beyond); i-- > 0;) {
        const pf_cell other = pf_grid_nearest_copy(scene->grid, cell, beyond[i]);
        if (other.y > cell.y && !character) character = '_';
        if (other.y == cell.y && other.x > cell.x) character = '|';
        scene->has_fences = true;
    }
    const pf_scene_cell *shown = pf_scene_at(scene, cell);
    if (character && !shown->top && shown->ground != PF_SYMBOL_WALL)
        set_top(scene, cell, PF_SYMBOL_FENCE, character);
}

pf_status pf_scene_add_terrain(pf_scene *scene) {
    pf_scene_cell *shown = scene->cells;
    for (int32_t y = 0; y < scene->height; y++) {
        for (int32_t x = 0; x < scene->width; x++, shown++) {
            const pf_terrain terrain = pf_grid_get(scene->grid, (pf_cell){x, y});
            shown->ground = terrain.cost == 0   ? PF_SYMBOL_WALL
                            : terrain.cost == 1 ? PF_SYMBOL_FLOOR
                                                : PF_SYMBOL_COSTLY;
            shown->feature = feature_symbol(terrain);
            if (shown->feature == PF_SYMBOL_HAZARD) shown->ground = PF_SYMBOL_FLOOR;
            if (terrain.traits && terrain.cost > 0 && arrow_of(terrain))
                PF_TRY(pf_scene_add(scene, (pf_cells){&(pf_cell){x, y}, 1}, PF_SYMBOL_ONEWAY,
                                    arrow_of(terrain)));
            add_fences(scene, (pf_cell){x, y});
        }
    }
    return PF_OK;
}

/* Forcing a cell solid hides any marker on it, and forcing it to floor removes a door. */
static bool is_overridden(const pf_level *level, pf_cell cell, pf_marker_kind kind) {
    const pf_override override = pf_content_override(pf_level_content(level, cell));
    return override == PF_FORCED_SOLID || (override == PF_FORCED_FLOOR && kind == PF_DOOR);
}

pf_status pf_scene_add_markers(pf_scene *scene, pf_marker_kind kind) {
    static const pf_symbol SYMBOLS[PF_MARKER_KINDS] = {
        [PF_SPAWN] = PF_SYMBOL_SPAWN, [PF_EXIT] = PF_SYMBOL_EXIT,     [PF_KEY] = PF_SYMBOL_KEY,
        [PF_DOOR] = PF_SYMBOL_DOOR,   [PF_PORTAL] = PF_SYMBOL_PORTAL,
    };
    pf_markers markers;
    PF_TRY(pf_level_agent_markers(scene->level, scene->agent, kind, &markers));
    for (size_t i = 0; i < markers.count; i++) {
        const pf_marker *marker = &markers.items[i];
        for (size_t k = 0; k < marker->cells.count; k++) {
            const pf_cell *cell = &marker->cells.items[k];
            if (!is_overridden(scene->level, *cell, kind))
                PF_TRY(pf_scene_add(scene, (pf_cells){cell, 1}, SYMBOLS[kind], marker->name[0]));
        }
    }
    return PF_OK;
}

void pf_scene_write_line(const pf_scene *scene, const pf_text_style *style, int32_t y, bool lower,
                         pf_text *text) {
    const pf_stagger stagger = style->stagger;
    const bool by_columns = pf_staggers_columns(stagger);
    const bool starts_shifted = pf_is_drawn_shifted(stagger, (pf_cell){0, y});
    const int32_t first = by_columns && starts_shifted != lower, stride = by_columns ? 2 : 1;
    const int pitch = pf_text_pitch(stagger);
    size_t spaces = (size_t)(by_columns ? first * pitch : starts_shifted);
    char block[16 * PF_MAX_CELL_TEXT]; /* it is slow to add to `text` a cell at a time */
    for (pf_cell cell = {first, y}; cell.x < scene->width;) {
        size_t size = 0;
        for (; cell.x < scene->width && size + spaces + PF_MAX_CELL_TEXT <= sizeof block;
             cell.x += stride) {
            for (; spaces > 0; spaces--) block[size++] = ' ';
            size +=
                style->write_cell(style->context, cell, *pf_scene_at(scene, cell), block + size);
            spaces = (size_t)(stride * pitch - 1);
        }
        pf_text_add(text, block, size);
    }
}

/* ---- pf_level_draw ---- */

/* PF_NO_TILE unless the cell's top tile is a printable character, and no override hides it. */
static pf_tile character_at(const pf_level *level, pf_cell cell) {
    const pf_content content = pf_level_content(level, cell);
    if (content != pf_content_stack(content) || content == PF_EMPTY_STACK) return PF_NO_TILE;
    const pf_tile tile = pf_palette_top(&level->shared->palette, content).tile;
    const bool is_control = tile >= PF_CHARACTER(0x7F) && tile <= PF_CHARACTER(0x9F);
    return tile >= PF_CHARACTER(' ') && !is_control ? tile : PF_NO_TILE;
}

/* A tile that is a character stands for itself, unless a route or a field covers it. */
static size_t write_plain_cell(void *level, pf_cell cell, pf_scene_cell shown, char *text) {
    static const char CHARACTERS[PF_SYMBOL_COUNT] = {
        [PF_SYMBOL_FLOOR] = '.', [PF_SYMBOL_COSTLY] = '~',   [PF_SYMBOL_WALL] = '#',
        [PF_SYMBOL_DOOR] = 'D',  [PF_SYMBOL_KEY] = 'k',      [PF_SYMBOL_PORTAL] = 'T',
        [PF_SYMBOL_EXIT] = 'E',  [PF_SYMBOL_SPAWN] = 'S',    [PF_SYMBOL_LADDER] = 'H',
        [PF_SYMBOL_ROPE] = '-',  [PF_SYMBOL_PLATFORM] = '=', [PF_SYMBOL_HAZARD] = 'x',
    };
    const pf_symbol symbol = pf_visible_symbol(shown);
    const pf_tile tile = symbol == PF_SYMBOL_ROUTE ? PF_NO_TILE : character_at(level, cell);
    if (tile != PF_NO_TILE) return pf_tile_character(tile, text);
    *text = (char)(CHARACTERS[symbol] ? CHARACTERS[symbol] : shown.detail);
    return 1;
}

/* Each cell shows the last digit of its whole cost. */
static pf_status add_field(pf_scene *scene, pf_field *field) {
    pf_status status = PF_OK;
    pf_cell cell;
    double cost = 0;
    for (size_t cursor = 0; (status = pf_field_each(field, &cursor, &cell, &cost)) == PF_OK;)
        set_top(scene, cell, PF_SYMBOL_ROUTE, (char)('0' + llabs((long long)cost) % 10));
    return status == PF_NOT_FOUND ? PF_OK : status;
}

static void add_route_cell(void *scene, pf_cell cell) {
    set_top(scene, cell, PF_SYMBOL_ROUTE, '*');
}

/* The route may be another agent's, so a jump that this one cannot make shows only its ends. */
static pf_status add_route(pf_scene *scene, const pf_route *route) {
    const bool may_jump = pf_grid_movement(scene->grid).view == PF_SIDE_VIEW;
    for (int32_t step = 0; step <= route->length; step++) {
        const pf_cell cell = pf_route_at(route, step);
        add_route_cell(scene, cell);
        if (may_jump && step > 0 && pf_is_jump(pf_route_move(scene->grid, route, step)) &&
            pf_find_arc(scene->grid, pf_route_at(route, step - 1), cell, (pf_obstacles){0}, NULL,
                        add_route_cell, scene) == PF_NO_MEMORY)
            return PF_NO_MEMORY;
    }
    return PF_OK;
}

/* The route goes under spawns and exits, so that its ends can be seen. */
static pf_status build_plain_scene(pf_scene *scene, const pf_route *route, pf_field *field) {
    PF_TRY(pf_scene_add_terrain(scene));
    for (pf_marker_kind kind = PF_KEY; kind < PF_MARKER_KINDS; kind++)
        PF_TRY(pf_scene_add_markers(scene, kind));
    if (route) PF_TRY(add_route(scene, route));
    PF_TRY(pf_scene_add_markers(scene, PF_EXIT));
    PF_TRY(pf_scene_add_markers(scene, PF_SPAWN));
    return field ? add_field(scene, field) : PF_OK;
}

pf_status pf_level_draw(pf_level *level, const pf_route *route, pf_field *field, char **drawing) {
    pf_text text = {.allocator = *pf_level_allocator(level)};
    pf_scene scene;
    text.status = pf_scene_init(&scene, level, NULL, pf_level_grid(level));
    if (text.status == PF_OK) text.status = build_plain_scene(&scene, route, field);

    /* Scripts get one line for each row, so staggered columns are drawn straight. */
    const pf_text_style style = {pf_staggers_columns(scene.stagger) ? PF_UNSTAGGERED
                                                                    : scene.stagger,
                                 write_plain_cell, level};
    for (int32_t y = 0; y < scene.height && text.status == PF_OK; y++) {
        if (y > 0) pf_text_add_string(&text, "\n");
        pf_scene_write_line(&scene, &style, y, false, &text);
    }
    pf_scene_free(&scene);
    const pf_status status = text.status;
    if (status != PF_OK) pf_text_free(&text);
    *drawing = text.bytes;
    return status;
}

void pf_drawing_free(const pf_level *level, char *drawing) {
    pf_free(pf_level_allocator(level), drawing);
}
