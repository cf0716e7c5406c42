/* A level from rows[y][x], where a row is a list of tiles or a string of characters. */
#include "base/os.h"
#include "level/map.h"
#include "lua/load.h"
#include "lua/tables.h"

enum { ROWS = 1 };   /* the argument */
enum { BATCH = 32 }; /* tiles are popped in batches, which saves a call for each */

typedef struct {
    pf_lua_list rows;
    int first_column; /* 0 or 1, or -1 until a row that is a list is met */
    int64_t width;
    int height;
    int shortest_length, shortest_row; /* of the rows that are lists */
} row_reader;

/* ---- A row that is a string, on top of the stack ---- */

/* Its text, less any byte order mark and line end, which a line read from a file may have. */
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
        pf_lua_argument_error(call, ROWS, "rows[%d] has several lines; pathfind.parse reads those",
                              row);
    /* A stray first byte is a cell too, so that read_string meets it and refuses it. */
    return (int64_t)pf_count_characters(text, size) + (size > 0 && pf_continues_character(*text));
}

static pf_status read_string(lua_State *L, pf_tile *tiles, int32_t width, pf_place place,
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

/* ---- A row that is a list, on top of the stack ---- */

static int first_index(lua_State *L, int list) {
    const bool has_zero = lua_rawgeti(L, list, 0) != LUA_TNIL;
    lua_pop(L, 1);
    return has_zero ? 0 : 1;
}

static pf_lua_list row_list(lua_State *L, int row, int first) {
    return (pf_lua_list){{lua_gettop(L), ROWS, "rows"}, .is_row = true, .row = row, .first = first};
}

static int measure_list(const pf_lua_call *call, row_reader *reader, int row) {
    pf_lua_list list = row_list(call->L, row, first_index(call->L, -1));
    if (reader->first_column == 1 - list.first)
        pf_lua_argument_error(call, ROWS, "rows[%d] counts from %d, but the rows before it from %d",
                              row, list.first, reader->first_column);
    reader->first_column = list.first;
    const int length = pf_lua_list_length(call, &list);
    if (length < reader->shortest_length) {
        reader->shortest_length = length;
        reader->shortest_row = row;
    }
    return length;
}

static _Noreturn void tile_error(const pf_lua_call *call, const pf_lua_list *list, int column) {
    const int tile = lua_gettop(call->L);
    const char *name = lua_pushfstring(call->L, "%s[%d]", pf_lua_list_name(call, list), column);
    pf_lua_value_error(call, (pf_lua_value){tile, ROWS, name}, "an ID or one character");
}

static void read_list(const pf_lua_call *call, pf_lua_list list, pf_tile *tiles, int width) {
    lua_State *L = call->L;
    const int table = list.table.index, last = list.first + width - 1;
    list.keys_checked = list.first == 0; /* by measure_list */
    for (int x = list.first; x <= last; lua_settop(L, table)) {
        for (const int end = PF_MIN(x + BATCH - 1, last); x <= end; x++, tiles++) {
            pf_lua_push_item(L, table, call, &list, x);
            *tiles = pf_lua_to_tile(L, -1);
            if (PF_RARELY(*tiles == PF_NO_TILE)) tile_error(call, &list, x);
        }
    }
}

/* ---- All the rows ---- */

/* Pushes a row, and says whether it is a list rather than a string. */
static bool push_row(const pf_lua_call *call, row_reader *reader, int row) {
    pf_lua_push_item(call->L, ROWS, call, &reader->rows, row);
    const int type = lua_type(call->L, -1);
    if (type != LUA_TTABLE && type != LUA_TSTRING)
        pf_lua_argument_error(call, ROWS, "rows[%d] must be a list of tiles or a string, got %s",
                              row, lua_typename(call->L, type));
    return type == LUA_TTABLE;
}

static pf_status measure_rows(const pf_lua_call *call, row_reader *reader, pf_place place,
                              pf_error *error) {
    const int top = lua_gettop(call->L), first = reader->rows.first;
    reader->height = pf_lua_list_length(call, &reader->rows);
    for (int row = first; row < first + PF_MIN(reader->height, PF_MAX_SIDE); row++) {
        const int64_t length = push_row(call, reader, row) ? measure_list(call, reader, row)
                                                           : measure_string(call, row);
        reader->width = PF_MAX(reader->width, length);
        lua_settop(call->L, top);
    }
    PF_TRY(pf_check_size(reader->width, reader->height, place, error));
    if (reader->shortest_length >= reader->width) return PF_OK;
    place.line = reader->shortest_row + 1 - first;
    return pf_fail(error, place, "row %d has %d tiles, but the longest has %d",
                   reader->shortest_row, reader->shortest_length, (int)reader->width);
}

pf_status pf_lua_level_from_rows(const pf_lua_call *call, const char *name, pf_config *config,
                                 pf_level **level, pf_error *error) {
    lua_State *L = call->L;
    const int top = lua_gettop(L), first = first_index(L, ROWS);
    row_reader reader = {.rows = {pf_lua_argument(call, ROWS, "rows"), .first = first},
                         .first_column = -1,
                         .shortest_length = INT_MAX};
    if (!lua_checkstack(L, 3 * BATCH + LUA_MINSTACK)) return PF_NO_MEMORY;
    PF_TRY(measure_rows(call, &reader, (pf_place){.file = name}, error));
    const int32_t width = (int32_t)reader.width, height = reader.height;
    pf_tile *tiles = lua_newuserdata(L, (size_t)(width * height) * sizeof *tiles);
    for (int32_t y = 0; y < height; y++) {
        if (push_row(call, &reader, first + y))
            read_list(call, row_list(L, first + y, reader.first_column), tiles + y * width, width);
        else
            PF_TRY(read_string(L, tiles + y * width, width, (pf_place){name, y + 1, 0}, error));
        lua_settop(L, top + 1);
    }
    PF_TRY(pf_level_create(&call->module->allocator, width, height, tiles, config, level, error));
    if ((first == 0 || reader.first_column == 0) && pf_level_origin(*level).x != 0)
        pf_lua_argument_error(call, ROWS,
                              "rows and their tiles count from 1, not 0, unless the config sets "
                              "origin = 0");
    lua_settop(L, top);
    return PF_OK;
}
