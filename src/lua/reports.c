/* What a level says of itself as a whole: its markers, its findings and its picture. Each is
 * copied to a scratch handle first, where neither a finaliser nor an error can disturb it. */
#include <string.h>

#include "base/memory.h"
#include "lua/results.h"
#include "lua/route.h"
#include "pathfind_check.h"

typedef struct {
    pf_arena arena;
    pf_report *report;
} scratch;

static void release_scratch(pf_lua_object *object) {
    scratch *held = object->scratch;
    pf_report_destroy(held->report);
    pf_arena_free(&held->arena);
    pf_free(&held->arena.allocator, held);
}

static scratch *push_scratch(const pf_lua_call *call) {
    pf_lua_object *object = pf_lua_new_handle(call, PF_LUA_SCRATCH)->object;
    const scratch empty = {.arena = {.allocator = call->module->allocator}};
    object->scratch = pf_duplicate(&call->module->allocator, &empty, 1, sizeof empty);
    if (!object->scratch) pf_lua_raise_no_memory(call->L);
    object->release = release_scratch;
    return object->scratch;
}

/* Frees the scratch that lies under the call's results, and returns their count. */
static int drop_scratch(const pf_lua_call *call, int results) {
    pf_lua_close(call, lua_touserdata(call->L, -results - 1));
    return results;
}

/* ---- Markers ---- */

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
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 1);
    scratch *held = push_scratch(&call);
    const pf_lua_object *self = pf_lua_self(&call);
    pf_markers markers = {0};
    pf_lua_settle(&call, self, copy_markers(self->level, kind, &held->arena, &markers));
    lua_createtable(L, (int)markers.count, 0);
    for (size_t i = 0; i < markers.count; i++) {
        lua_createtable(L, 0, 3);
        pf_lua_set_cell(&call, markers.items[i].cell);
        pf_lua_set_string(L, "name", markers.items[i].name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return drop_scratch(&call, 1);
}

static int spawns(lua_State *L) {
    return list_markers(L, PF_SPAWN);
}

static int exits(lua_State *L) {
    return list_markers(L, PF_EXIT);
}

/* ---- Findings ---- */

static void push_finding(const pf_lua_call *call, const pf_finding *finding) {
    lua_State *L = call->L;
    lua_newtable(L);
    pf_lua_set_string(L, "rule", finding->rule);
    pf_lua_set_string(L, "severity", pf_severity_name(finding->severity));
    pf_lua_set_string(L, "message", finding->message);
    pf_lua_set_string(L, "agent", finding->agent);
    pf_lua_set_string(L, "layer", finding->layer);
    pf_lua_set_string(L, "object", finding->object);
    pf_lua_set_string(L, "object_id", finding->object_id);
    pf_lua_set_string(L, "question", finding->question);
    if (finding->has_cell) pf_lua_set_cell(call, finding->cell);
    if (finding->line > 0) pf_lua_set_number(L, "line", finding->line);
    if (finding->column > 0) pf_lua_set_number(L, "column", finding->column);
    pf_lua_push_cells(call, finding->fix);
    lua_setfield(L, -2, "fix");
}

static int validate(lua_State *L) {
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 1);
    scratch *held = push_scratch(&call);
    const pf_lua_object *self = pf_lua_self(&call);
    pf_lua_settle(&call, self, pf_validate(self->level, &held->report));
    const pf_report *report = held->report;
    lua_pushboolean(L, report->errors == 0);
    lua_createtable(L, (int)report->finding_count, 0);
    for (size_t i = 0; i < report->finding_count; i++) {
        push_finding(&call, &report->findings[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return drop_scratch(&call, 2);
}

/* ---- Drawing ---- */

/* A route from pathfind.route, or from before a reload, is of another level and still welcome. */
static const pf_route *route_to_draw(const pf_lua_call *call, const pf_level *level) {
    const pf_lua_route *given = pf_lua_test(call, 2, PF_A_ROUTE);
    if (!given) return NULL;
    for (size_t i = 0; i < given->route.turn_count; i++) {
        const pf_cell cell = given->turns[i].cell;
        if (cell.x >= pf_level_width(level) || cell.y >= pf_level_height(level))
            pf_lua_refuse(call, 2, "the route leaves this level");
    }
    return &given->route;
}

static pf_field *field_to_draw(const pf_lua_call *call, const pf_level *level) {
    const pf_lua_handle *given = pf_lua_test(call, 2, PF_A_FIELD);
    if (!given) return NULL;
    const pf_lua_object *field = pf_lua_open(call, given);
    if (field->level != level) pf_lua_refuse(call, 2, "the field is of another level");
    return field->field;
}

static int draw(lua_State *L) {
    /* A query gives an index after its route, or a reason after nil. */
    if (lua_gettop(L) == 3 && lua_type(L, 3) == (lua_isnil(L, 2) ? LUA_TSTRING : LUA_TNUMBER))
        lua_pop(L, 1);
    const pf_lua_call call = pf_lua_begin_method(L, PF_A_LEVEL, 2);
    lua_settop(L, 2);
    scratch *held = push_scratch(&call);
    const pf_lua_object *self = pf_lua_self(&call);
    const pf_route *route = route_to_draw(&call, self->level);
    pf_field *field = field_to_draw(&call, self->level);
    if (!route && !field && !lua_isnil(L, 2))
        pf_lua_expected(&call, pf_lua_argument(2, "what is drawn"), "a route or a field");
    char *drawing = NULL;
    pf_lua_settle(&call, self, pf_level_draw(self->level, route, field, &drawing));
    const char *copy = pf_arena_string(&held->arena, drawing, strlen(drawing));
    pf_drawing_free(self->level, drawing);
    if (!copy) pf_lua_raise_no_memory(L);
    lua_pushstring(L, copy);
    return drop_scratch(&call, 1);
}

const luaL_Reg pf_lua_report_methods[] = {
    {"spawns", spawns}, {"exits", exits}, {"validate", validate}, {"draw", draw}, {NULL, NULL}};
