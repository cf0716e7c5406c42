/* A level from rows[y][x], where a row is a list of tiles or a string of characters. */
#include "base/encoding.h"
#include "formats/loader.h"
#include "lua/arguments.h"
#include "lua/tables.h"

enum { ROWS = 1 };

typedef struct {
    int32_t width, height;
    pf_tile tiles[];
} tile_rows;

/* A table that begins at 0 would otherwise lose its first row or column without a word. */
static int64_t list_length(const pf_lua_call *call, int list) {
    if (lua_rawgeti(call->L, list, 0) != LUA_TNIL)
        pf_lua_refuse(call, ROWS, "rows and their tiles count from 1, not 0");
    lua_pop(call->L, 1);
    return luaL_len(call->L, list);
}

/* The string on top of the stack, less what a line read from a file may bring along. */
static const char *row_text(lua_State *L, size_t *size) {
    const char *text = lua_tolstring(L, -1, size);
    const size_t mark = pf_byte_order_mark_size(text, *size);
    text += mark;
    *size -= mark;
    while (*size > 0 && (text[*size - 1] == '\n' || text[*size - 1] == '\r')) --*size;
    return text;
}

/* Pushes a row, and gives its number of cells. */
static int64_t push_row(const pf_lua_call *call, int32_t y) {
    lua_State *L = call->L;
    const int type = lua_geti(L, ROWS, y + 1);
    if (type == LUA_TTABLE) return list_length(call, lua_gettop(L));
    if (type != LUA_TSTRING)
        pf_lua_refuse(call, ROWS, "rows[%d] must be a list of tiles or a string, got %s", y + 1,
                      lua_typename(L, type));
    size_t size = 0;
    const char *text = row_text(L, &size);
    if (memchr(text, '\n', size))
        pf_lua_refuse(call, ROWS, "rows[%d] has several lines; pathfind.parse reads those", y + 1);
    /* A stray first byte is a cell too, so that read_characters meets it and refuses it. */
    return (int64_t)pf_count_characters(text, size) + (size > 0 && pf_continues_character(*text));
}

static pf_status read_characters(lua_State *L, pf_tile *tiles, int32_t width, pf_place place,
                                 pf_error *error) {
    size_t size = 0, next = 0;
    const char *text = row_text(L, &size);
    for (int32_t x = 0; x < width; x++) {
        tiles[x] = PF_NO_TILE;
        if (next == size) continue;
        const size_t first = next++;
        while (next < size && pf_continues_character(text[next])) next++;
        tiles[x] = pf_tile_of_character(text + first, next - first);
        place.column = x + 1;
        if (tiles[x] == PF_NO_TILE)
            return pf_fail(error, place, "this is no character; save the text as UTF-8");
    }
    return PF_OK;
}

static void read_list(const pf_lua_call *call, pf_tile *tiles, int32_t width, int32_t y) {
    lua_State *L = call->L;
    const int row = lua_gettop(L);
    for (int32_t x = 0; x < width; x++) {
        lua_geti(L, row, x + 1);
        tiles[x] = pf_lua_to_tile(L, row + 1);
        if (tiles[x] == PF_NO_TILE) {
            const char *name = lua_pushfstring(L, "rows[%d][%d]", y + 1, x + 1);
            pf_lua_expected(call, (pf_lua_value){row + 1, ROWS, name}, "an ID or one character");
        }
        lua_settop(L, row);
    }
}

static pf_status read_row(const pf_lua_call *call, tile_rows *rows, pf_place place,
                          pf_error *error) {
    const int32_t y = place.line - 1;
    pf_tile *tiles = rows->tiles + y * rows->width;
    const int64_t length = push_row(call, y);
    if (!lua_istable(call->L, -1))
        PF_TRY(read_characters(call->L, tiles, rows->width, place, error));
    else if (length == rows->width)
        read_list(call, tiles, rows->width, y);
    else
        return pf_fail(error, place, "row %d has %lld tiles, but the longest has %d", y + 1,
                       (long long)length, rows->width);
    lua_pop(call->L, 1);
    return PF_OK;
}

static pf_status build_from_rows(const pf_lua_request *request, pf_loader *loader, pf_level **level,
                                 pf_error *error) {
    const tile_rows *rows = request->content;
    return pf_level_create(pf_loader_allocator(loader), rows->width, rows->height, rows->tiles,
                           request->options.config, level, error);
}

pf_status pf_lua_request_rows(const pf_lua_call *call, pf_lua_request *request, pf_error *error) {
    const int64_t height = list_length(call, ROWS);
    int64_t width = 0;
    for (int32_t y = 0; y < PF_MIN(height, PF_MAX_SIDE); y++) {
        const int64_t length = push_row(call, y);
        width = PF_MAX(width, length);
        lua_pop(call->L, 1);
    }
    PF_TRY(pf_check_size(width, height, (pf_place){.file = request->path}, error));
    tile_rows *rows =
        lua_newuserdata(call->L, sizeof *rows + (size_t)(width * height) * sizeof(pf_tile));
    *rows = (tile_rows){(int32_t)width, (int32_t)height};
    for (int32_t y = 0; y < height; y++)
        PF_TRY(read_row(call, rows, (pf_place){.file = request->path, .line = y + 1}, error));
    request->build = build_from_rows;
    request->content = rows;
    return PF_OK;
}
