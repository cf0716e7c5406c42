/* Hadlock's algorithm (1977) on a bitboard: BFS by the number of detours, 64 cells at a time. A
 * detour is a step away from the target. Invariant: a cell's distance is the straight line plus two
 * for each detour. The search goes from the goal to the start, so that the route can be written
 * forward. Where the grid wraps, the straight line is the shorter way round. That must be an even
 * number of cells, or a step could lead neither towards the target nor away. */
#include "core/search/request.h"

enum { PATCH_WORK = 8, LIST_COUNT = 3 };

#define FIRST_COLUMN UINT64_C(0x0101010101010101)
#define FIRST_ROW UINT64_C(0xFF)
#define LAST_COLUMN (FIRST_COLUMN << 7)

/* The inner loops are compiled once for each. */
typedef enum { PAST_WALLS, PAST_FENCES, ACROSS_SEAMS } hadlock_kind;

/* Each list has room for every patch, and one more to write to and discard. */
typedef struct {
    pf_patch **items;
    size_t count;
} patch_list;

typedef struct {
    const pf_bitboard *bitboard;
    int32_t columns;
    pf_cell target;
    patch_list waiting, fresh, seen;
    pf_wrap wrap;
    pf_cell last; /* of the grid */
    pf_cell half; /* of the way round; too far to matter along an axis that does not wrap */
} hadlock_search;

PF_INLINE void add_if(patch_list *list, pf_patch *patch, bool condition) {
    list->items[list->count] = patch;
    list->count += condition;
}

PF_INLINE void reach(hadlock_search *search, pf_patch *patch, uint64_t cells) {
    cells &= patch->floor & ~patch->seen;
    add_if(&search->waiting, patch, (cells != 0) & (patch->waiting == 0));
    patch->waiting |= cells;
}

/* The cells of a patch that lie before its column, or row, `line`. */
PF_INLINE uint64_t columns_before(int32_t line) {
    return FIRST_COLUMN * ((1U << PF_MAX(0, PF_MIN(line, PF_PATCH_SIDE))) - 1);
}

PF_INLINE uint64_t rows_before(int32_t line) {
    const int32_t half = PF_MAX(0, PF_MIN(line, PF_PATCH_SIDE)) * PF_PATCH_SIDE / 2;
    return (UINT64_C(1) << half << half) - 1;
}

PF_INLINE uint64_t step_inside(pf_patch_movers movers) {
    return (movers.east & ~LAST_COLUMN) << 1 | (movers.west & ~FIRST_COLUMN) >> 1 |
           movers.south << PF_PATCH_SIDE | movers.north >> PF_PATCH_SIDE;
}

PF_INLINE void step_across(hadlock_search *search, pf_patch *patch, pf_patch_movers movers) {
    reach(search, patch + 1, (movers.east & LAST_COLUMN) >> 7);
    reach(search, patch - 1, (movers.west & FIRST_COLUMN) << 7);
}

PF_INLINE void step_down(hadlock_search *search, pf_patch *patch, pf_patch_movers movers) {
    reach(search, patch + search->columns, movers.south >> 56);
    reach(search, patch - search->columns, movers.north << 56);
}

PF_INLINE void step_across_seams(hadlock_search *search, pf_patch *patch, pf_patch_movers movers) {
    const int32_t column = search->last.x / PF_PATCH_SIDE, row = search->last.y / PF_PATCH_SIDE;
    const int right = search->last.x % PF_PATCH_SIDE,
              down = search->last.y % PF_PATCH_SIDE * PF_PATCH_SIDE;
    if (PF_RARELY(patch->column == column) && search->wrap & PF_WRAP_X)
        reach(search, patch - column, movers.east >> right & FIRST_COLUMN);
    if (PF_RARELY(patch->column == 0) && search->wrap & PF_WRAP_X)
        reach(search, patch + column, (movers.west & FIRST_COLUMN) << right);
    if (PF_RARELY(patch->row == row) && search->wrap & PF_WRAP_Y)
        reach(search, patch - row * search->columns, movers.south >> down & FIRST_ROW);
    if (PF_RARELY(patch->row == 0) && search->wrap & PF_WRAP_Y)
        reach(search, patch + row * search->columns, (movers.north & FIRST_ROW) << down);
}

/* The cells whose step each way leads towards a target at x, y of the patch. */
PF_INLINE pf_patch_movers movers_towards(const hadlock_search *search, int32_t x, int32_t y,
                                         hadlock_kind kind) {
    pf_patch_movers towards = {columns_before(x), ~columns_before(x + 1), rows_before(y),
                               ~rows_before(y + 1)};
    const pf_cell half = search->half;
    if (kind == ACROSS_SEAMS && abs(x) > half.x - PF_PATCH_SIDE) {
        towards.east ^= columns_before(x - half.x) | ~columns_before(x + half.x);
        towards.west ^= columns_before(x - half.x + 1) | ~columns_before(x + half.x + 1);
    }
    if (kind == ACROSS_SEAMS && abs(y) > half.y - PF_PATCH_SIDE) {
        towards.south ^= rows_before(y - half.y) | ~rows_before(y + half.y);
        towards.north ^= rows_before(y - half.y + 1) | ~rows_before(y + half.y + 1);
    }
    return towards;
}

PF_INLINE int32_t distance_around(int32_t offset, int32_t half) {
    return half - abs(abs(offset) - half);
}

PF_INLINE pf_patch_movers among(pf_patch_movers all, uint64_t cells) {
    return (pf_patch_movers){all.east & cells, all.west & cells, all.south & cells,
                             all.north & cells};
}

/* Walls need no test here, as no step onto one is kept. */
PF_INLINE pf_patch_movers unfenced(const hadlock_search *search, const pf_patch *patch,
                                   pf_patch_movers all, hadlock_kind kind) {
    if (kind != PAST_FENCES) return all;
    const pf_patch_movers *moves = &search->bitboard->moves[patch - search->bitboard->items];
    return (pf_patch_movers){all.east & moves->east, all.west & moves->west,
                             all.south & moves->south, all.north & moves->north};
}

/* Takes every step towards the target that the patch's waiting cells lead to. */
PF_INLINE void advance(hadlock_search *search, pf_patch *patch, uint64_t parity,
                       hadlock_kind kind) {
    const int32_t x = search->target.x - patch->column * PF_PATCH_SIDE;
    const int32_t y = search->target.y - patch->row * PF_PATCH_SIDE;
    const pf_patch_movers towards =
        unfenced(search, patch, movers_towards(search, x, y, kind), kind);
    const uint64_t open = patch->floor & ~patch->seen;
    uint64_t cells = patch->waiting;
    for (uint64_t before = 0; cells != before;) {
        cells |= step_inside(among(towards, cells)) & open;
        cells |= step_inside(among(towards, cells)) & open;
        before = cells;
        cells |= step_inside(among(towards, cells)) & open;
    }
    add_if(&search->seen, patch, patch->seen == 0);
    add_if(&search->fresh, patch, patch->fresh == 0);
    patch->waiting = 0;
    patch->seen |= cells;
    patch->fresh |= cells;
    patch->odd |= cells & parity;
    /* The way with farther to go is taken next, which keeps both open for longest. */
    const bool is_wide = kind == ACROSS_SEAMS ? distance_around(x, search->half.x) >
                                                    distance_around(y, search->half.y)
                                              : abs(x) > abs(y);
    if (is_wide) step_down(search, patch, among(towards, cells));
    step_across(search, patch, among(towards, cells));
    if (!is_wide) step_down(search, patch, among(towards, cells));
    if (kind == ACROSS_SEAMS) step_across_seams(search, patch, among(towards, cells));
}

/* Once no step leads nearer, each unseen neighbour is one more detour away. */
PF_INLINE void take_detours(hadlock_search *search, hadlock_kind kind) {
    for (size_t i = 0; i < search->fresh.count; i++) {
        pf_patch *patch = search->fresh.items[i];
        const pf_patch_movers all = unfenced(
            search, patch,
            (pf_patch_movers){patch->fresh, patch->fresh, patch->fresh, patch->fresh}, kind);
        patch->fresh = 0;
        reach(search, patch, step_inside(all));
        step_across(search, patch, all);
        step_down(search, patch, all);
        if (kind == ACROSS_SEAMS) step_across_seams(search, patch, all);
    }
    search->fresh.count = 0;
}

/* Gives the number of detours, or -1 if more than `most` are needed. */
PF_INLINE int64_t count_detours(hadlock_search *search, const pf_patch *target, int64_t most,
                                int64_t *work, hadlock_kind kind) {
    const uint64_t target_bit = pf_patch_bit(search->target);
    for (int64_t detours = 0; detours <= most && search->waiting.count > 0; detours++) {
        while (search->waiting.count > 0) {
            advance(search, search->waiting.items[--search->waiting.count],
                    -(uint64_t)(detours % 2), kind);
            *work += PATCH_WORK;
            if (target->seen & target_bit) return detours;
        }
        take_detours(search, kind);
    }
    return -1;
}

PF_INLINE int32_t line_to_target(const hadlock_search *search, pf_cell cell) {
    return distance_around(cell.x - search->target.x, search->half.x) +
           distance_around(cell.y - search->target.y, search->half.y);
}

/* A neighbour is a step nearer the goal, or a step farther. Its detours' parity tells which. */
PF_INLINE pf_status trace(const pf_request *request, const hadlock_search *search, pf_cell goal,
                          int32_t length, bool odd, hadlock_kind kind) {
    const pf_cell start = request->start;
    const pf_grid_data *data = request->data;
    pf_route_writer writer = pf_route_begin(request->route, data, (pf_axial){start.x, start.y});
    pf_cell cell = start;
    for (int direction = PF_EAST + (goal.x < start.x), failures = 0; length > 0;) {
        const pf_axial vector = pf_vector_of(direction);
        int32_t count = 0;
        for (; count < length; count++) {
            if (kind == PAST_FENCES &&
                !(data->moves[pf_index_of(&data->topology, cell)] >> direction & 1))
                break;
            pf_cell next = {cell.x + vector.a, cell.y + vector.b};
            if (kind == ACROSS_SEAMS) next = pf_wrapped(&data->topology, next);
            const bool undoes_detour =
                kind == ACROSS_SEAMS
                    ? line_to_target(search, next) < line_to_target(search, cell)
                    : (cell.x - start.x) * vector.a + (cell.y - start.y) * vector.b < 0;
            const pf_patch *patch = pf_patch_of(request->caches->bitboard, next);
            const bool next_odd = odd != undoes_detour;
            if (!((next_odd ? patch->odd : patch->seen & ~patch->odd) & pf_patch_bit(next))) break;
            cell = next;
            odd = next_odd;
        }
        if (kind == ACROSS_SEAMS)
            pf_route_add_wrapping_run(&writer, direction, count);
        else
            pf_route_add_run(&writer, direction, count);
        length -= count;
        /* A turn towards the goal is the likeliest, so it is tried first. */
        const int turn =
            direction < PF_SOUTH ? PF_SOUTH + (goal.y < cell.y) : PF_EAST + (goal.x < cell.x);
        failures = count > 0 ? 0 : failures + 1;
        direction = failures % 2 ? pf_opposite(direction) : turn;
    }
    return pf_route_end(&writer);
}

static void clean_up(const hadlock_search *search) {
    for (size_t i = 0; i < search->waiting.count; i++) search->waiting.items[i]->waiting = 0;
    for (size_t i = 0; i < search->seen.count; i++) {
        pf_patch *patch = search->seen.items[i];
        patch->seen = patch->odd = patch->fresh = 0;
    }
}

PF_INLINE pf_status search_as(pf_request *request, pf_cell goal, hadlock_kind kind) {
    const pf_grid_data *data = request->data;
    PF_TRY(pf_bitboard_prepare(&request->caches->bitboard, data));
    pf_bitboard *bitboard = request->caches->bitboard;
    const size_t room = (size_t)bitboard->count + 1;
    pf_patch **lists = pf_query_list(request->query, LIST_COUNT * room, sizeof(pf_patch *));
    if (!lists) return PF_NO_MEMORY;

    const pf_cell start = request->start;
    const pf_cost step = PF_UNIT * (pf_cost)data->stats.cheapest;
    const pf_topology *topology = &data->topology;
    const pf_wrap wrap = kind == ACROSS_SEAMS ? topology->wrap : PF_NO_WRAP;
    hadlock_search search = {bitboard,
                             bitboard->columns,
                             start,
                             {lists, 0},
                             {lists + room, 0},
                             {lists + 2 * room, 0},
                             wrap,
                             {topology->width - 1, topology->height - 1},
                             {wrap & PF_WRAP_X ? topology->width / 2 : 2 * PF_MAX_SIDE,
                              wrap & PF_WRAP_Y ? topology->height / 2 : 2 * PF_MAX_SIDE}};
    const int32_t line = line_to_target(&search, goal);
    reach(&search, pf_patch_of(bitboard, goal), pf_patch_bit(goal));
    const int64_t detours =
        count_detours(&search, pf_patch_of(bitboard, start),
                      ((int64_t)(request->limit / step) - line) / 2, &request->work.bitboard, kind);
    pf_status status = detours < 0 ? PF_UNREACHABLE : PF_OK;
    const int32_t length = line + 2 * (int32_t)detours;
    request->cost = (pf_cost)length * step;
    if (status == PF_OK && request->route)
        status = trace(request, &search, goal, length, detours % 2, kind);
    clean_up(&search);
    return status;
}

bool pf_allows_hadlock(const pf_grid_data *data) {
    const pf_topology *topology = &data->topology;
    const bool is_odd_around = (topology->wrap & PF_WRAP_X && topology->width % 2) ||
                               (topology->wrap & PF_WRAP_Y && topology->height % 2);
    return topology->moves == 4 && !(data->stats.seam_cells > 0 && is_odd_around);
}

pf_status pf_hadlock_search(pf_request *request, pf_cell goal) {
    const pf_grid_stats *stats = &request->data->stats;
    if (stats->seam_cells > 0) return search_as(request, goal, ACROSS_SEAMS);
    return stats->fenced > 0 ? search_as(request, goal, PAST_FENCES)
                             : search_as(request, goal, PAST_WALLS);
}
