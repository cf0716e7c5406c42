/* A level's cells, one at a time: their tiles, their links and where they lie. */
#include <math.h>

#include "level/portals.h"
#include "lua/options.h"
#include "lua/results.h"

/* An edit that missed the level would be lost in silence, so it is a mistake. */
static pf_cell check_on_level(const pf_lua_call *call, pf_cell cell, int argument) {
    const pf_level *level = pf_lua_self(call)->level;
    const int32_t width = pf_level_width(level), height = pf_level_height(level);
    const bool x_fits = cell.x >= 0 && cell.x < width;
    if (x_fits && cell.y >= 0 && cell.y < height) return cell;
    const int32_t first = x_fits ? call->origin.y : call->origin.x;
    pf_lua_refuse(call, argument + x_fits, "out_of_bounds: %s must be from %d to %d",
                  x_fits ? "y" : "x", first, first + (x_fits ? height : width) - 1);
}

static pf_cell cell_on_level(const pf_lua_call *call) {
    return check_on_level(call, pf_lua_cell(call, 2), 2);
}

static _Noreturn void refuse_layer(const pf_lua_call *call, int argument, const char *layer) {
    pf_lua_refuse(call, argument, "the level has no layer of tiles called '%s'", layer);
}

static int push_tile(lua_State *L, pf_tile tile) {
    if (tile == PF_NO_TILE) return pf_lua_push_nil(L);
    char character[5];
    const size_t size = pf_tile_character(tile, character);
    if (size == 0) return pf_lua_push_number(L, (double)tile);
    lua_pushlstring(L, character, size);
    return 1;
}

static int get(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 4);
    const pf_cell cell = pf_lua_cell(&call, 2);
    const char *layer = pf_lua_optional_string(&call, pf_lua_argument(4, "layer"));
    pf_tile tile = PF_NO_TILE;
    const pf_status status = pf_level_get(pf_lua_self(&call)->level, cell, layer, &tile);
    if (status == PF_NOT_FOUND) refuse_layer(&call, 4, layer);
    return status == PF_OK ? push_tile(L, tile) : pf_lua_push_reason(L, status);
}

static int set(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 5);
    const pf_cell cell = cell_on_level(&call);
    const char *layer = pf_lua_optional_string(&call, pf_lua_argument(5, "layer"));
    const pf_tile tile = pf_lua_to_tile(L, 4);
    const bool empties = layer && lua_isnil(L, 4);
    if (tile == PF_NO_TILE && !empties)
        pf_lua_expected(&call, pf_lua_argument(4, "tile"), "an ID or one character");
    const pf_lua_object *self = pf_lua_self(&call);
    const pf_status status = pf_level_set(self->level, cell, layer, tile);
    if (status == PF_NOT_FOUND) refuse_layer(&call, 5, layer);
    if (status == PF_BAD_INPUT)
        pf_lua_refuse(&call, 4, "tile is past a limit, such as %d cells for one portal",
                      PF_MAX_PORTAL_CELLS);
    pf_lua_settle(&call, self, status);
    return 0;
}

static int override(lua_State *L, pf_override to) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 3);
    const pf_cell cell = cell_on_level(&call);
    const pf_lua_object *self = pf_lua_self(&call);
    pf_lua_settle(&call, self, pf_level_override(self->level, cell, to));
    return 0;
}

static int block_cell(lua_State *L) {
    return override(L, PF_FORCED_SOLID);
}

static int open_cell(lua_State *L) {
    return override(L, PF_FORCED_FLOOR);
}

static int restore_cell(lua_State *L) {
    return override(L, PF_BY_RULES);
}

static int change_link(const pf_lua_call *call, int32_t cost, bool oneway) {
    const pf_lua_ends ends = pf_lua_two_cells(call);
    const pf_cell from = check_on_level(call, ends.start, 2),
                  to = check_on_level(call, ends.goal, 4);
    if (from.x == to.x && from.y == to.y)
        pf_lua_refuse(call, 4, "a link joins two different cells");
    const pf_lua_object *self = pf_lua_self(call);
    pf_lua_settle(call, self, pf_level_link(self->level, from, to, cost, oneway));
    return 0;
}

static int link_cells(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 6);
    const pf_lua_options options = pf_lua_check_options(&call, 6, PF_LINK_OPTIONS);
    pf_lua_value value;
    int32_t cost = 1;
    if (pf_lua_option(&call, &options, PF_OPTION_COST, &value))
        cost = pf_lua_integer_between(&call, value, 1, PF_MAX_PRICE);
    const bool oneway =
        pf_lua_option(&call, &options, PF_OPTION_ONEWAY, &value) && pf_lua_boolean(&call, value);
    return change_link(&call, cost, oneway);
}

static int unlink_cells(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 5);
    return change_link(&call, 0, false);
}

static double read_pixel(const pf_lua_call *call, pf_lua_value value) {
    const lua_Number pixel = lua_tonumber(call->L, value.index);
    if (lua_type(call->L, value.index) == LUA_TNUMBER && isfinite(pixel)) return pixel;
    pf_lua_expected(call, value, "a finite number");
}

static int to_cell(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 3);
    const double x = read_pixel(&call, pf_lua_argument(2, "px"));
    const pf_point pixel = {x, read_pixel(&call, pf_lua_argument(3, "py"))};
    return pf_lua_push_cell(&call, pf_level_to_cell(pf_lua_self(&call)->level, pixel));
}

static int to_pixel(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 3);
    const pf_cell cell = pf_lua_cell(&call, 2);
    if (PF_MAX(cell.x, cell.y) == PF_LUA_FAR || PF_MIN(cell.x, cell.y) == -PF_LUA_FAR)
        return pf_lua_push_reason(L, PF_OUT_OF_BOUNDS);
    const pf_point pixel = pf_level_to_pixel(pf_lua_self(&call)->level, cell);
    pf_lua_push_number(L, pixel.x);
    return 1 + pf_lua_push_number(L, pixel.y);
}

const luaL_Reg pf_lua_edit_methods[] = {
    {"get", get},
    {"set", set},
    {"block", block_cell},
    {"open", open_cell},
    {"restore", restore_cell},
    {"link", link_cells},
    {"unlink", unlink_cells},
    {"to_cell", to_cell},
    {"to_pixel", to_pixel},
    {NULL, NULL},
};
