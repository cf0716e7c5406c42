/* Drafting the lists of tiles for text levels. Their tiles have no names, so each is classified by
 * how it is laid: walls come in masses, items stand alone, and ladders run up through the air. */
#include <stdlib.h>

#include "cli/init/draft.h"
#include "cli/output.h"
#include "config/selector.h"

typedef struct {
    pf_tile tile;
    size_t count, levels, in_bottom_row;
    size_t flanked;          /* with floor to its left and right */
    size_t stacked, in_row;  /* with its like just below, or to the right */
    size_t resting, hanging; /* of those that are flanked: with no floor just below, or above */
    pf_role role;
} tile_use;

typedef struct {
    pf_index numbers;
    tile_use *uses;
    size_t count;
    pf_tile floor;
    pf_gravity_signs signs;
} tile_statistics;

static pf_tile tile_at(const pf_map *map, int32_t x, int32_t y) {
    return pf_top_tile(map, pf_map_stack_at(map, (pf_cell){x, y}));
}

static tile_use *use_of(const tile_statistics *stats, pf_tile tile) {
    const uint32_t number = pf_index_find(&stats->numbers, &tile, sizeof tile);
    return number == PF_ABSENT ? NULL : &stats->uses[number];
}

static void count_tiles(tile_statistics *stats, const pf_map *map) {
    pf_arena arena = {.allocator = pf_tool_memory};
    const pf_tile_histogram *tiles = NULL;
    pf_require_memory(pf_map_histograms(map, &arena, &tiles));
    for (const pf_tile_count *at = tiles->items; at < tiles->items + tiles->count; at++) {
        uint32_t number = 0;
        if (pf_add_if_new(&stats->numbers, &at->tile, sizeof at->tile, &number))
            PF_APPEND(stats->uses, stats->count, (tile_use){at->tile, .role = PF_ROLE_SOLID});
        stats->uses[number].count += at->count;
        stats->uses[number].levels++;
    }
    pf_arena_free(&arena);
    for (int32_t x = 0; x < map->width; x++) {
        tile_use *use = use_of(stats, tile_at(map, x, map->height - 1));
        if (use) use->in_bottom_row++;
    }
}

/* The usual floor if it is at all common; else the commonest tile that the bottom row is not. */
static pf_tile find_floor(const tile_statistics *stats) {
    static const pf_tile USUAL[] = {PF_CHARACTER('.'), PF_CHARACTER(' '), -1, 0};
    const tile_use *ground = stats->uses, *best = NULL;
    size_t total = 0;
    for (const tile_use *use = stats->uses; use < stats->uses + stats->count; use++) {
        total += use->count;
        if (use->in_bottom_row > ground->in_bottom_row) ground = use;
    }
    for (size_t i = 0; i < PF_COUNT(USUAL); i++)
        if (use_of(stats, USUAL[i]) && use_of(stats, USUAL[i])->count >= total / 20)
            return USUAL[i];
    for (const tile_use *use = stats->uses; use < stats->uses + stats->count; use++)
        if (use != ground && (!best || use->count > best->count)) best = use;
    return best && best->count >= total / 5 ? best->tile : ground->tile;
}

static void study_layout(tile_statistics *stats, const pf_map *map) {
    const pf_tile floor = stats->floor;
    for (int32_t y = 0; y < map->height; y++) {
        for (int32_t x = 0; x < map->width; x++) {
            const pf_tile tile = tile_at(map, x, y);
            tile_use *use = tile == floor ? NULL : use_of(stats, tile);
            if (!use) continue;
            const bool is_flanked =
                tile_at(map, x - 1, y) == floor && tile_at(map, x + 1, y) == floor;
            use->flanked += is_flanked;
            use->stacked += tile_at(map, x, y + 1) == tile;
            use->in_row += tile_at(map, x + 1, y) == tile;
            use->resting += is_flanked && tile_at(map, x, y + 1) != floor;
            use->hanging += is_flanked && tile_at(map, x, y - 1) != floor;
            stats->signs.roofed += y == 0;
            stats->signs.floored += y == map->height - 1;
        }
    }
    stats->signs.columns += (size_t)map->width;
}

static bool is_alone(const tile_use *use) {
    return use->stacked + use->in_row <= use->count / 4;
}

static bool is_column(const tile_use *use) {
    return use->stacked > use->count * 2 / 3 && use->in_row < use->count / 4 &&
           use->flanked > use->count / 4;
}

/* From the side, what floats alone is a block, and what is never beside the air is part of one. */
static pf_role role_by_layout(const tile_use *use, bool is_side_view) {
    if (!is_side_view)
        return is_alone(use) && use->in_bottom_row <= use->count / 2 ? PF_ROLE_WALKABLE
                                                                     : PF_ROLE_SOLID;
    if (is_column(use) || use->tile == PF_CHARACTER('H')) return PF_ROLE_LADDER;
    if (use->tile == PF_CHARACTER('-')) return PF_ROLE_ROPE;
    if (use->tile == PF_CHARACTER('=')) return PF_ROLE_PLATFORM;
    if (use->tile == PF_CHARACTER('^')) return PF_ROLE_HAZARD;
    const bool is_item =
        is_alone(use) && use->flanked > use->count / 4 && use->resting > use->flanked / 2;
    return is_item ? PF_ROLE_WALKABLE : PF_ROLE_SOLID;
}

/* The first of the usual letters that is rare enough; else any tile that most levels have once. */
static void choose_marker(tile_statistics *stats, size_t level_count, pf_role role,
                          const char *usual) {
    enum { MOST_IN_A_LEVEL = 3 };
    for (; *usual; usual++) {
        tile_use *use = use_of(stats, PF_CHARACTER(*usual));
        if (!use || use->levels < level_count / 2 || use->count > MOST_IN_A_LEVEL * use->levels)
            continue;
        use->role = role;
        return;
    }
    for (tile_use *use = stats->uses; use < stats->uses + stats->count; use++) {
        if (use->role <= PF_ROLE_EXIT || use->count != use->levels ||
            use->levels <= level_count / 2 || use->tile == stats->floor ||
            use->tile == PF_CHARACTER('E'))
            continue;
        use->role = role;
        return;
    }
}

static void add_list(pf_draft *draft, const tile_statistics *stats, pf_role role) {
    pf_text text = {.allocator = pf_tool_memory};
    for (const tile_use *use = stats->uses; use < stats->uses + stats->count; use++) {
        if (use->role != role) continue;
        if (text.size > 0)
            pf_text_add_string(&text, ", ");
        else
            pf_text_format(&text, "%s = ", pf_role_key(role));
        pf_list_add_tile(&text, use->tile);
    }
    if (text.size > 0) pf_draft_line_of(draft, role, &text)->is_taken = true;
}

static int compare_counts(const void *one, const void *other) {
    const tile_use *ours = one, *theirs = other;
    if (ours->count != theirs->count) return ours->count > theirs->count ? -1 : 1;
    return (ours->tile > theirs->tile) - (ours->tile < theirs->tile);
}

static void note_counts(pf_draft *draft, const tile_statistics *stats) {
    enum { MOST_TILES = 40 };
    pf_text_add_string(&draft->notes, "; A tile of a text level is solid unless a line lists it. "
                                      "The tiles, and how many of each:");
    for (size_t i = 0; i < PF_MIN(stats->count, MOST_TILES); i++) {
        pf_text_add_string(&draft->notes, i % 8 ? "  " : "\n;   ");
        pf_list_add_tile(&draft->notes, stats->uses[i].tile);
        pf_text_format(&draft->notes, " (%zu)", stats->uses[i].count);
    }
    pf_text_add_string(&draft->notes, stats->count > MOST_TILES ? " and more\n" : "\n");
}

static bool is_side_view(tile_statistics *stats) {
    bool has_ladders = false;
    for (const tile_use *use = stats->uses; use < stats->uses + stats->count; use++) {
        has_ladders |= is_column(use);
        if (!is_alone(use)) continue;
        stats->signs.things += use->flanked;
        stats->signs.resting += use->resting;
        stats->signs.hanging += use->hanging;
    }
    return pf_shows_gravity(stats->signs, has_ladders);
}

void pf_draft_tiles(pf_draft *draft) {
    const pf_map_list maps = draft->text_maps;
    tile_statistics stats = {.numbers.allocator = pf_tool_memory};
    for (size_t i = 0; i < maps.count; i++) count_tiles(&stats, maps.items[i]);
    if (stats.count == 0) return;
    stats.floor = find_floor(&stats);
    for (size_t i = 0; i < maps.count; i++) study_layout(&stats, maps.items[i]);
    if (draft->editor_maps.count == 0) draft->is_side_view = is_side_view(&stats);
    for (tile_use *use = stats.uses; use < stats.uses + stats.count; use++)
        use->role =
            use->tile == stats.floor ? PF_ROLE_WALKABLE : role_by_layout(use, draft->is_side_view);
    choose_marker(&stats, maps.count, PF_ROLE_SPAWN, "S@P");
    choose_marker(&stats, maps.count, PF_ROLE_EXIT, "E>");
    qsort(stats.uses, stats.count, sizeof *stats.uses, compare_counts);
    for (pf_role role = 0; role < PF_ROLE_COUNT; role++)
        if (role != PF_ROLE_SOLID) add_list(draft, &stats, role);
    note_counts(draft, &stats);
    pf_free(&pf_tool_memory, stats.uses);
    pf_index_free(&stats.numbers);
}
