/* A level from rows[y][x], where a row is a list of tiles or a string of characters. */
#include "base/encoding.h"
#include "formats/common/loader.h"
#include "lua/list.h"
#include "lua/tables.h"

enum { ROWS = 1 };

typedef struct {
    int32_t width, height;
    pf_tile tiles[];
} tile_rows;

/* How the table of rows is indexed, and its size. */
typedef struct {
    int first_row,
        first_column; /* 0 or 1; `first_column` is -1 until a row that is a list is met */
    int64_t width, height;
    int64_t shortest_list, shortest_row; /* of the rows that are lists */
} row_layout;

static int first_index(lua_State *L, int list) {
    const bool has_zero = lua_rawgeti(L, list, 0) != LUA_TNIL;
    lua_pop(L, 1);
    return has_zero ? 0 : 1;
}

/* The row at `index` on the stack, with a name for messages, which is pushed. */
static pf_lua_value named_row(lua_State *L, int index, int row) {
    return (pf_lua_value){index, ROWS, lua_pushfstring(L, "rows[%d]", row)};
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

static int64_t measure_string(const pf_lua_call *call, int row) {
    size_t size = 0;
    const char *text = row_text(call->L, &size);
    if (memchr(text, '\n', size))
        pf_lua_refuse(call, ROWS, "rows[%d] has several lines; pathfind.parse reads those", row);
    /* A stray first byte is a cell too, so that read_characters meets it and refuses it. */
    return (int64_t)pf_count_characters(text, size) + (size > 0 && pf_continues_character(*text));
}

static int64_t measure_list(const pf_lua_call *call, int row, row_layout *layout) {
    lua_State *L = call->L;
    const int list = lua_gettop(L), first = first_index(L, list);
    if (layout->first_column == 1 - first)
        pf_lua_refuse(call, ROWS, "rows[%d] counts from %d, but the rows before it from %d", row,
                      first, layout->first_column);
    layout->first_column = first;
    int64_t length = first == 1 ? pf_lua_plain_length(L, list) : -1;
    if (length < 0) length = pf_lua_list_length(call, named_row(L, list, row), first);
    if (length < layout->shortest_list) {
        layout->shortest_list = length;
        layout->shortest_row = row;
    }
    return length;
}

/* Pushes a row, and says whether it is a list rather than a string. */
static bool push_row(const pf_lua_call *call, int row) {
    const int type = lua_geti(call->L, ROWS, row);
    if (type == LUA_TNIL) pf_lua_refuse_hole(call, pf_lua_argument(ROWS, "rows"), row);
    if (type != LUA_TTABLE && type != LUA_TSTRING)
        pf_lua_refuse(call, ROWS, "rows[%d] must be a list of tiles or a string, got %s", row,
                      lua_typename(call->L, type));
    return type == LUA_TTABLE;
}

static row_layout measure_rows(const pf_lua_call *call) {
    const int top = lua_gettop(call->L), first = first_index(call->L, ROWS);
    row_layout layout = {.first_row = first, .first_column = -1, .shortest_list = INT64_MAX};
    layout.height = pf_lua_list_length(call, pf_lua_argument(ROWS, "rows"), first);
    for (int row = first; row < first + PF_MIN(layout.height, PF_MAX_SIDE); row++) {
        const int64_t length =
            push_row(call, row) ? measure_list(call, row, &layout) : measure_string(call, row);
        layout.width = PF_MAX(layout.width, length);
        lua_settop(call->L, top);
    }
    return layout;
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

/* `item` is where the tile is on the stack. */
static _Noreturn void refuse_tile(const pf_lua_call *call, int item, int row, int column) {
    const pf_lua_value list = named_row(call->L, item, row);
    if (lua_isnil(call->L, item)) pf_lua_refuse_hole(call, list, column);
    const char *name = lua_pushfstring(call->L, "%s[%d]", list.name, column);
    pf_lua_expected(call, (pf_lua_value){item, ROWS, name}, "an ID or one character");
}

static void read_list(const pf_lua_call *call, pf_tile *tiles, const row_layout *layout, int row) {
    enum { BATCH = 16 }; /* popping each tile by itself would take a fifth of the time */
    lua_State *L = call->L;
    const int list = lua_gettop(L), width = (int)layout->width, first = layout->first_column;
    for (int x = 0; x < width; lua_settop(L, list)) {
        for (const int end = PF_MIN(x + BATCH, width); x < end; x++) {
            lua_geti(L, list, first + x);
            tiles[x] = pf_lua_to_tile(L, -1);
            if (tiles[x] == PF_NO_TILE) refuse_tile(call, lua_gettop(L), row, first + x);
        }
    }
}

static pf_status build_from_rows(const pf_lua_request *request, pf_loader *loader, pf_level **level,
                                 pf_error *error) {
    const tile_rows *rows = request->content;
    return pf_level_create(pf_loader_allocator(loader), rows->width, rows->height, rows->tiles,
                           request->options.config, level, error);
}

pf_status pf_lua_request_rows(const pf_lua_call *call, pf_lua_request *request, pf_error *error) {
    lua_State *L = call->L;
    const row_layout layout = measure_rows(call);
    pf_place place = {.file = request->path};
    PF_TRY(pf_check_size(layout.width, layout.height, place, error));
    if (layout.shortest_list < layout.width) {
        place.line = (int)layout.shortest_row + 1 - layout.first_row;
        return pf_fail(error, place, "row %d has %d tiles, but the longest has %d",
                       (int)layout.shortest_row, (int)layout.shortest_list, (int)layout.width);
    }
    tile_rows *rows =
        lua_newuserdata(L, sizeof *rows + (size_t)(layout.width * layout.height) * sizeof(pf_tile));
    *rows = (tile_rows){(int32_t)layout.width, (int32_t)layout.height};
    for (int32_t y = 0; y < rows->height; y++) {
        pf_tile *tiles = rows->tiles + y * rows->width;
        place.line = y + 1;
        if (push_row(call, layout.first_row + y))
            read_list(call, tiles, &layout, layout.first_row + y);
        else
            PF_TRY(read_characters(L, tiles, rows->width, place, error));
        lua_pop(L, 1);
    }
    request->build = build_from_rows;
    request->content = rows;
    request->counts_from_zero = layout.first_row == 0 || layout.first_column == 0;
    return PF_OK;
}
