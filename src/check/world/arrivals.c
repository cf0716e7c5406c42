/* Turning a site's arrivals into spawns, with its level in hand. */
#include <string.h>

#include "base/text.h"
#include "check/world/site.h"

/* By name or, failing that, by ID, which is how a reference to an object reads. */
static const pf_object *find_entry(const pf_map *map, const char *entry) {
    for (size_t i = 0; i < map->object_count; i++)
        if (pf_same_word(map->objects[i].name, entry)) return &map->objects[i];
    for (size_t i = 0; i < map->object_count; i++)
        if (strcmp(map->objects[i].id, entry) == 0) return &map->objects[i];
    return NULL;
}

static pf_status stand_on_object(pf_puzzle *puzzle, const pf_object *object, pf_spawn *spawn) {
    size_t count = 0;
    for (size_t i = 0; i < object->span_count; i++) count += (size_t)object->spans[i].length;
    pf_cell *cells = pf_arena_allocate(&puzzle->arena, count, sizeof *cells);
    if (!cells) return PF_NO_MEMORY;
    spawn->object = object;
    spawn->cell = object->anchor;
    spawn->cells = (pf_cells){cells, count};
    for (size_t i = 0; i < object->span_count; i++)
        for (int32_t step = 0; step < object->spans[i].length; step++)
            *cells++ = (pf_cell){object->spans[i].x + step, object->spans[i].y};
    return PF_OK;
}

/* The clamp leaves room to add an extent and a body. */
static int32_t from_corner(int32_t coordinate, int32_t corner) {
    return (int32_t)PF_MAX(PF_MIN((int64_t)coordinate - corner, INT32_MAX / 2), INT32_MIN / 2);
}

static pf_status stand_on_cells(pf_puzzle *puzzle, const pf_landing *landing, pf_spawn *spawn) {
    const pf_cell corner = pf_level_map(puzzle->level)->geometry.corner, extent = landing->extent;
    const pf_cell first = {from_corner(landing->to.cell.x, corner.x),
                           from_corner(landing->to.cell.y, corner.y)};
    const int32_t length = PF_MAX(extent.x, extent.y) + 1;
    pf_cell *cells = pf_arena_allocate(&puzzle->arena, (size_t)length, sizeof *cells);
    if (!cells) return PF_NO_MEMORY;
    spawn->cell = first;
    spawn->cells = (pf_cells){cells, 0};
    for (int32_t i = 0; i < length; i++) {
        const pf_cell cell = {first.x + PF_MIN(i, extent.x), first.y + PF_MIN(i, extent.y)};
        if (pf_puzzle_holds(puzzle, cell)) cells[spawn->cells.count++] = cell;
    }
    return PF_OK;
}

/* An entry that is missing makes a spawn with no cells. */
static pf_status add_arrival(pf_puzzle *puzzle, const pf_arrival *arrival) {
    const pf_landing *landing = &arrival->landing;
    pf_spawn spawn = {.kind = arrival->from.level ? PF_ARRIVED : PF_CONFIGURED,
                      .over_border = landing->over_border,
                      .from = arrival->from,
                      .keys = arrival->visit->has_locks ? arrival->keys : 0};
    const pf_object *entry =
        landing->to.entry ? find_entry(pf_level_map(puzzle->level), landing->to.entry) : NULL;
    if (entry) PF_TRY(stand_on_object(puzzle, entry, &spawn));
    if (!landing->to.entry) PF_TRY(stand_on_cells(puzzle, landing, &spawn));
    return pf_puzzle_add_spawn(puzzle, spawn);
}

/* A shut door on a border is no fault. It only keeps the player out. */
static bool is_shut_out(const pf_puzzle *puzzle, const pf_spawn *spawn) {
    return spawn->over_border && spawn->spots.count == 0 &&
           pf_marker_at(puzzle->doors, spawn->cell);
}

pf_status pf_visit_add_arrivals(const pf_visit *visit, pf_puzzle *puzzle) {
    if (visit->has_locks) puzzle->carried = visit->site->carried;
    for (const pf_arrival *arrival = visit->arrivals; arrival; arrival = arrival->next) {
        if (!arrival->counts || arrival->is_missing) continue;
        PF_TRY(add_arrival(puzzle, arrival));
        if (is_shut_out(puzzle, &puzzle->spawns[puzzle->spawn_count - 1])) puzzle->spawn_count--;
    }
    return PF_OK;
}

/* Past the limit the lists stay empty, so nothing beyond this level passes on trust. */
static pf_status list_exits(pf_puzzle *puzzle, pf_arena *arena, pf_exit_list *lists) {
    pf_explorer explorer;
    pf_puzzle_renew_work(puzzle);
    pf_status status = pf_explorer_init(&explorer, puzzle, (pf_cells){0});
    if (status == PF_OK) status = pf_list_exits_by_spawn(&explorer, arena, lists);
    pf_explorer_free(&explorer);
    return status == PF_PAST_LIMIT ? PF_OK : status;
}

static pf_status trace(pf_visit *visit, pf_puzzle *puzzle) {
    const size_t placed = puzzle->spawn_count;
    if (visit->has_locks) puzzle->carried = visit->site->carried;
    puzzle->tracks_keys = puzzle->carried.count > 0;
    for (const pf_arrival *arrival = visit->arrivals; arrival; arrival = arrival->next)
        PF_TRY(add_arrival(puzzle, arrival));
    if (puzzle->usable_spawn_count == 0) return PF_OK;
    pf_exit_list *lists =
        pf_arena_allocate(&visit->site->arena, puzzle->spawn_count, sizeof *lists);
    if (!lists) return PF_NO_MEMORY;
    PF_TRY(list_exits(puzzle, &visit->site->arena, lists));
    visit->spawn_exits = lists;
    visit->spawn_count = placed;
    lists += placed;
    for (pf_arrival *arrival = visit->arrivals; arrival; arrival = arrival->next)
        arrival->exits = *lists++;
    return PF_OK;
}

static pf_status chart_visit(pf_visit *visit, pf_level *level) {
    for (pf_arrival *arrival = visit->arrivals; arrival; arrival = arrival->next) {
        const char *entry = arrival->landing.to.entry;
        arrival->charted_keys = arrival->keys;
        arrival->is_missing = level && entry && !find_entry(pf_level_map(level), entry);
    }
    if (!level || !visit->site->is_traced || visit->link_count == 0) return PF_OK;
    pf_puzzle puzzle;
    pf_status status = pf_puzzle_init(&puzzle, level, visit->agent, NULL);
    if (status == PF_OK) status = trace(visit, &puzzle);
    pf_puzzle_free(&puzzle);
    /* The level's own report tells of an agent that cannot walk it. */
    return status == PF_NO_MEMORY ? status : PF_OK;
}

pf_status pf_site_chart(pf_site *site, pf_level *level) {
    site->needs_chart = false;
    for (size_t i = 0; i < site->visit_count; i++) PF_TRY(chart_visit(&site->visits[i], level));
    return PF_OK;
}
