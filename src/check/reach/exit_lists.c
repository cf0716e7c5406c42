#include "check/reach/exit_lists.h"

/* This keeps the lists within memory. */
enum { WORK_PER_LISTED_EXIT = 16 };

/* PF_ABSENT if the spots lie in several. */
static pf_status find_sole_region(const pf_explorer *explorer, pf_cells spots, uint32_t *sole) {
    PF_TRY(pf_find_region(&explorer->graph, spots.items[0], sole));
    for (uint32_t i = 1, region = 0; i < spots.count && *sole != PF_ABSENT; i++) {
        PF_TRY(pf_find_region(&explorer->graph, spots.items[i], &region));
        if (region != *sole) *sole = PF_ABSENT;
    }
    return PF_OK;
}

static pf_status list_keys(const pf_explorer *explorer, pf_arena *arena, pf_exit_list *list) {
    const pf_sightings *exits = &explorer->exits;
    const pf_key_ring carried =
        UINT64_MAX >> (PF_MAX_CARRIED - explorer->layout.puzzle->carried.count);
    pf_key_ring *keys = pf_arena_allocate(arena, exits->count, sizeof *keys);
    if (!keys) return PF_NO_MEMORY;
    for (uint32_t i = 0; i < exits->count; i++) keys[i] = exits->held[exits->items[i]] & carried;
    list->keys = keys;
    return PF_OK;
}

static pf_status list_exits(pf_explorer *explorer, const pf_spawn *spawn, pf_arena *arena,
                            pf_exit_list *list) {
    pf_puzzle *puzzle = explorer->layout.puzzle;
    const pf_sightings *exits = &explorer->exits;
    const pf_quest quest = {.aim = puzzle->tracks_keys ? PF_SEEK_ALL : PF_SEEK_EXITS,
                            .spawn = spawn};
    PF_TRY(pf_explore(explorer, quest));
    PF_TRY(pf_puzzle_spend(puzzle, (size_t)exits->count * WORK_PER_LISTED_EXIT));
    list->items = pf_arena_duplicate(arena, exits->items, exits->count, sizeof *list->items);
    if (!list->items) return PF_NO_MEMORY;
    list->count = exits->count;
    return puzzle->tracks_keys ? list_keys(explorer, arena, list) : PF_OK;
}

pf_status pf_list_exits_by_spawn(pf_explorer *explorer, pf_arena *arena, pf_exit_list *lists) {
    pf_puzzle *puzzle = explorer->layout.puzzle;
    const pf_spawn **last_in_region =
        pf_arena_allocate(&puzzle->arena, explorer->graph.names.count, sizeof(pf_spawn *));
    if (!last_in_region) return PF_NO_MEMORY;
    pf_puzzle_renew_work(puzzle);
    for (size_t i = 0; i < puzzle->spawn_count; i++) {
        const pf_spawn *spawn = &puzzle->spawns[i];
        if (spawn->spots.count == 0) continue;
        uint32_t region = 0;
        PF_TRY(find_sole_region(explorer, spawn->spots, &region));
        const pf_spawn *like = region == PF_ABSENT ? NULL : last_in_region[region];
        if (like && like->keys == spawn->keys)
            lists[i] = lists[like - puzzle->spawns];
        else
            PF_TRY(list_exits(explorer, spawn, arena, &lists[i]));
        if (region != PF_ABSENT) last_in_region[region] = spawn;
    }
    return PF_OK;
}
