/* The methods that only a level has: cloning, agents, edits, markers, validation and drawing. */
#include <math.h>

#include "check/report.h"
#include "level/markers.h"
#include "lua/config.h"
#include "lua/load.h"
#include "lua/route.h"
#include "lua/tables.h"

/* ---- Clones and agents ---- */

static int level_clone(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 1);
    pf_lua_object *made = pf_lua_new_mover(&call, PF_LUA_LEVEL, pf_lua_push_dependency(L));
    const pf_lua_object *self = pf_lua_self(&call);
    made->load = pf_lua_load_retain(self->load);
    if (pf_level_clone(self->level, &made->level) != PF_OK) pf_lua_memory_error(L);
    return pf_lua_finish_level(&call, made);
}

/* agent(name), agent(rules) or agent(name, rules). Gives the index of the rules, or 0. */
static int check_agent_arguments(const pf_lua_call *call, const char **name) {
    lua_State *L = call->L;
    const pf_lua_value first = pf_lua_argument(call, 2, "agent");
    if (lua_istable(L, first.index)) {
        pf_lua_check_no_more(call, 2);
        return 2;
    }
    if (lua_type(L, first.index) != LUA_TSTRING)
        pf_lua_value_error(call, first, "a name or a table");
    *name = pf_lua_check_string(call, first);
    if (!pf_lua_has_argument(call, 3)) return 0;
    if (!lua_istable(L, 3)) pf_lua_value_error(call, pf_lua_argument(call, 3, "rules"), "a table");
    return 3;
}

static int level_agent(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 3);
    const char *name = NULL;
    const int rules = check_agent_arguments(&call, &name);
    pf_lua_object *made = pf_lua_new_mover(&call, PF_LUA_AGENT, 1);
    pf_lua_object *self = pf_lua_self(&call);
    size_t count = 0;
    const pf_setting *settings = pf_lua_check_settings(&call, rules, &count);
    pf_grid *grid = NULL;
    pf_error error;
    const pf_status status = pf_level_agent(self->level, name, settings, count, &grid, &error);
    if (status != PF_OK)
        pf_lua_input_error(&call, status == PF_NOT_FOUND || !rules ? 2 : rules, status, &error);
    pf_lua_adopt(self, made);
    made->grid = grid;
    pf_lua_check_status(&call, made, PF_OK);
    return 1;
}

/* ---- Tiles, links and fences ---- */

/* An edit off the level would be lost in silence, so it raises an error. */
static pf_cell check_cell_on_level(const pf_lua_call *call, int argument, const char *x_name,
                                   const char *y_name) {
    const pf_cell cell = pf_lua_check_cell(call, argument, x_name, y_name);
    const pf_level *level = pf_lua_self(call)->level;
    const int32_t width = pf_level_width(level), height = pf_level_height(level);
    const bool x_fits = cell.x >= 0 && cell.x < width;
    if (x_fits && cell.y >= 0 && cell.y < height) return cell;
    const int32_t first = x_fits ? call->origin.y : call->origin.x;
    pf_lua_argument_error(call, argument + x_fits, "out_of_bounds: %s must be from %d to %d",
                          x_fits ? "y" : "x", first, first + (x_fits ? height : width) - 1);
}

static _Noreturn void layer_error(const pf_lua_call *call, int argument, const char *layer) {
    pf_lua_argument_error(call, argument, "the level has no layer of tiles called '%s'", layer);
}

static int push_tile(lua_State *L, pf_tile tile) {
    if (tile == PF_NO_TILE) return pf_lua_push_nil(L);
    char character[5];
    const size_t size = pf_tile_character(tile, character);
    if (size == 0) return pf_lua_push_number(L, (double)tile);
    lua_pushlstring(L, character, size);
    return 1;
}

static int level_get(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 4);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    const char *layer = pf_lua_check_optional_string(&call, pf_lua_argument(&call, 4, "layer"));
    pf_tile tile = PF_NO_TILE;
    const pf_status status = pf_level_get(pf_lua_self(&call)->level, cell, layer, &tile);
    if (status == PF_NOT_FOUND) layer_error(&call, 4, layer);
    return status == PF_OK ? push_tile(L, tile) : pf_lua_push_reason(L, status);
}

static int level_set(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 5);
    const pf_cell cell = check_cell_on_level(&call, 2, "x", "y");
    const char *layer = pf_lua_check_optional_string(&call, pf_lua_argument(&call, 5, "layer"));
    const pf_lua_value given = pf_lua_argument(&call, 4, "tile");
    const pf_tile tile = pf_lua_to_tile(L, given.index);
    const bool empties = layer && lua_isnil(L, given.index);
    if (tile == PF_NO_TILE && !empties) pf_lua_value_error(&call, given, "an ID or one character");
    const pf_lua_object *self = pf_lua_self(&call);
    const pf_status status = pf_level_set(self->level, cell, layer, tile);
    if (status == PF_NOT_FOUND) layer_error(&call, 5, layer);
    if (status == PF_BAD_INPUT)
        pf_lua_argument_error(&call, 4, "tile is past a limit, such as %d cells for one portal",
                              PF_MAX_PORTAL_CELLS);
    pf_lua_check_status(&call, self, status);
    return 0;
}

static int override_cell(lua_State *L, pf_override override) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 3);
    const pf_cell cell = check_cell_on_level(&call, 2, "x", "y");
    const pf_lua_object *self = pf_lua_self(&call);
    pf_lua_check_status(&call, self, pf_level_override(self->level, cell, override));
    return 0;
}

static int level_block(lua_State *L) {
    return override_cell(L, PF_FORCED_SOLID);
}

static int level_open(lua_State *L) {
    return override_cell(L, PF_FORCED_FLOOR);
}

static int level_restore(lua_State *L) {
    return override_cell(L, PF_BY_RULES);
}

static int change_link(const pf_lua_call *call, int32_t cost, bool oneway) {
    const pf_cell from = check_cell_on_level(call, 2, "x1", "y1");
    const pf_cell to = check_cell_on_level(call, 4, "x2", "y2");
    if (pf_cells_equal(from, to))
        pf_lua_argument_error(call, 4, "a link joins two different cells");
    const pf_lua_object *self = pf_lua_self(call);
    pf_lua_check_status(call, self, pf_level_link(self->level, from, to, cost, oneway));
    return 0;
}

static int level_link(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 6);
    const pf_lua_options options = pf_lua_check_options(&call, 6, PF_LINK_OPTIONS);
    pf_lua_value value;
    int32_t cost = 1;
    if (pf_lua_get_option(&call, options, PF_OPTION_COST, &value))
        cost = pf_lua_check_range(&call, value, 1, PF_MAX_PRICE);
    const bool oneway = pf_lua_get_option(&call, options, PF_OPTION_ONEWAY, &value) &&
                        pf_lua_check_boolean(&call, value);
    return change_link(&call, cost, oneway);
}

static int level_unlink(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 5);
    return change_link(&call, 0, false);
}

static int change_fence(lua_State *L, pf_status (*change)(pf_level *, pf_cell, pf_cell)) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 5);
    const pf_cell one = check_cell_on_level(&call, 2, "x1", "y1");
    const pf_cell other = check_cell_on_level(&call, 4, "x2", "y2");
    const pf_lua_object *self = pf_lua_self(&call);
    const pf_status status = change(self->level, one, other);
    if (status == PF_BAD_ARGUMENT)
        pf_lua_argument_error(&call, 4, "a fence goes between two neighbours");
    pf_lua_check_status(&call, self, status);
    return 0;
}

static int level_fence(lua_State *L) {
    return change_fence(L, pf_level_fence);
}

static int level_unfence(lua_State *L) {
    return change_fence(L, pf_level_unfence);
}

/* ---- Pixels ---- */

static double check_pixel(const pf_lua_call *call, pf_lua_value value) {
    const lua_Number pixel = lua_tonumber(call->L, value.index);
    if (lua_type(call->L, value.index) == LUA_TNUMBER && isfinite(pixel)) return pixel;
    pf_lua_value_error(call, value, "a finite number");
}

static int level_to_cell(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 3);
    const double x = check_pixel(&call, pf_lua_argument(&call, 2, "px"));
    const double y = check_pixel(&call, pf_lua_argument(&call, 3, "py"));
    return pf_lua_push_cell(&call, pf_level_to_cell(pf_lua_self(&call)->level, (pf_point){x, y}));
}

static int level_to_pixel(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 3);
    const pf_cell cell = pf_lua_check_cell(&call, 2, "x", "y");
    if (PF_MAX(cell.x, cell.y) == PF_LUA_FAR || PF_MIN(cell.x, cell.y) == -PF_LUA_FAR)
        return pf_lua_push_reason(L, PF_OUT_OF_BOUNDS);
    const pf_point pixel = pf_level_to_pixel(pf_lua_self(&call)->level, cell);
    pf_lua_push_number(L, pixel.x);
    return 1 + pf_lua_push_number(L, pixel.y);
}

/* ---- Markers, findings and drawings ----
 *
 * Building these in Lua allocates, so each is first put in a scratch handle, where no finaliser can
 * change it and no error can leak it. */

static pf_status copy_markers(pf_level *level, pf_marker_kind kind, pf_arena *arena,
                              pf_markers *copy) {
    PF_TRY(pf_level_markers(level, kind, copy));
    if (copy->count == 0) return PF_OK;
    pf_marker *items = pf_arena_duplicate(arena, copy->items, copy->count, sizeof *items);
    if (!items) return PF_NO_MEMORY;
    for (size_t i = 0; i < copy->count; i++) {
        items[i].name = pf_arena_string(arena, items[i].name, strlen(items[i].name));
        if (!items[i].name) return PF_NO_MEMORY;
    }
    copy->items = items;
    return PF_OK;
}

static int list_markers(lua_State *L, pf_marker_kind kind) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 1);
    pf_lua_object *scratch = pf_lua_new_handle(&call, PF_LUA_SCRATCH);
    const pf_lua_object *self = pf_lua_self(&call);
    pf_markers markers = {0};
    pf_lua_check_status(&call, self, copy_markers(self->level, kind, &scratch->arena, &markers));
    lua_createtable(L, (int)markers.count, 0);
    for (size_t i = 0; i < markers.count; i++) {
        lua_createtable(L, 0, 3);
        pf_lua_set_xy(&call, markers.items[i].cell);
        pf_lua_set_string(L, "name", markers.items[i].name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    pf_lua_close(call.module, scratch);
    return 1;
}

static int level_spawns(lua_State *L) {
    return list_markers(L, PF_SPAWN);
}

static int level_exits(lua_State *L) {
    return list_markers(L, PF_EXIT);
}

static void push_levels(lua_State *L, const pf_finding_value *value) {
    lua_createtable(L, (int)value->number, 0);
    for (int i = 0; i < value->number; i++) {
        lua_pushstring(L, pf_level_of_value(value, i));
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_finding(const pf_lua_call *call, const pf_finding *finding) {
    lua_State *L = call->L;
    pf_finding_value values[PF_MOST_FINDING_VALUES];
    const size_t count = pf_finding_values(finding, call->origin, values);
    lua_createtable(L, 0, (int)count);
    for (const pf_finding_value *value = values; value < values + count; value++) {
        if (value->kind == PF_TEXT_VALUE)
            lua_pushstring(L, value->text);
        else if (value->kind == PF_NUMBER_VALUE)
            pf_lua_push_number(L, (double)value->number);
        else if (value->kind == PF_LEVELS_VALUE)
            push_levels(L, value);
        else
            pf_lua_push_cells(call, value->cells);
        lua_setfield(L, -2, value->name);
    }
}

static int level_validate(lua_State *L) {
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 1);
    pf_lua_object *scratch = pf_lua_new_handle(&call, PF_LUA_SCRATCH);
    pf_lua_reader reader;
    const pf_files *files = pf_lua_open_reader(&reader, L, pf_lua_push_dependency(L));
    const pf_lua_object *self = pf_lua_self(&call);
    const pf_status status = pf_lua_load_is_of_file(self->load)
                                 ? pf_validate_linked(self->level, files, &scratch->report)
                                 : pf_validate(self->level, &scratch->report);
    pf_lua_rethrow(&reader);
    pf_lua_check_status(&call, pf_lua_self(&call), status); /* the reader may have closed it */
    const pf_report *report = scratch->report;
    lua_pushboolean(L, report->errors == 0);
    lua_createtable(L, (int)report->finding_count, 0);
    for (size_t i = 0; i < report->finding_count; i++) {
        push_finding(&call, &report->findings[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    const bool has_opened = report->opened_count > 0;
    if (has_opened) lua_createtable(L, (int)report->opened_count, 0);
    for (size_t i = 0; i < report->opened_count; i++) {
        lua_createtable(L, 0, 2);
        pf_lua_push_cell(&call, report->opened[i].cell);
        lua_setfield(L, -3, "y");
        lua_setfield(L, -2, "x");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    pf_lua_close(call.module, scratch);
    return 2 + has_opened;
}

/* A route from pathfind.route, or from before a reload, is of another level but may be drawn. */
static const pf_route *route_to_draw(const pf_lua_call *call, int index, const pf_level *level) {
    const pf_lua_route *given = pf_lua_test(call, index, PF_IS_ROUTE);
    if (!given) return NULL;
    for (size_t i = 0; i < given->route.turn_count; i++) {
        const pf_cell cell = given->turns[i].cell;
        if (cell.x >= pf_level_width(level) || cell.y >= pf_level_height(level))
            pf_lua_argument_error(call, 2, "the route leaves this level");
    }
    return &given->route;
}

static pf_field *field_to_draw(const pf_lua_call *call, int index, const pf_level *level) {
    const pf_lua_handle *given = pf_lua_test(call, index, PF_IS_FIELD);
    if (!given) return NULL;
    const pf_lua_object *field = pf_lua_check_open(call, given);
    if (field->level != level) pf_lua_argument_error(call, 2, "the field is of another level");
    return field->field;
}

static int level_draw(lua_State *L) {
    /* A query gives an index after its route, or a reason after nil. */
    if (lua_gettop(L) == 3 && lua_type(L, 3) == (lua_isnil(L, 2) ? LUA_TSTRING : LUA_TNUMBER))
        lua_pop(L, 1);
    pf_lua_call call;
    pf_lua_begin_method(&call, L, PF_IS_LEVEL, 2);
    pf_lua_object *scratch = pf_lua_new_handle(&call, PF_LUA_SCRATCH);
    const pf_lua_object *self = pf_lua_self(&call);
    const pf_lua_value what = pf_lua_argument(&call, 2, "what is drawn");
    const pf_route *route = route_to_draw(&call, what.index, self->level);
    pf_field *field = field_to_draw(&call, what.index, self->level);
    if (!route && !field && pf_lua_has_argument(&call, 2))
        pf_lua_value_error(&call, what, "a route or a field");
    char *drawing = NULL;
    pf_lua_check_status(&call, self, pf_level_draw(self->level, route, field, &drawing));
    const char *copy = pf_arena_string(&scratch->arena, drawing, strlen(drawing));
    pf_drawing_free(self->level, drawing);
    if (!copy) pf_lua_memory_error(L);
    lua_pushstring(L, copy);
    pf_lua_close(call.module, scratch);
    return 1;
}

const luaL_Reg pf_lua_level_methods[] = {
    {"clone", level_clone},       {"agent", level_agent},     {"get", level_get},
    {"set", level_set},           {"block", level_block},     {"open", level_open},
    {"restore", level_restore},   {"link", level_link},       {"unlink", level_unlink},
    {"fence", level_fence},       {"unfence", level_unfence}, {"to_cell", level_to_cell},
    {"to_pixel", level_to_pixel}, {"spawns", level_spawns},   {"exits", level_exits},
    {"validate", level_validate}, {"draw", level_draw},       {NULL, NULL},
};
