/* Invariant: once the lists are up to date, they are what they would be on a new grid of the same
 * cells, and each edge of a forward list is in the backward list of its other end. */
#include "core/grid/jumps.h"

#include "core/grid/flight.h"
#include "core/grid/flight_bits.h"

enum {
    MOST_EDGES = 1 << 28,
    USUAL_CELLS_PER_EDGE = 10,
    SPARE_EDGES = 4096, /* that edits may leave unused in any case */
};

/* ---- Keeping the lists ---- */

pf_status pf_jumps_copy(pf_grid_data *data, const pf_jump_lists *lists) {
    const pf_allocator *allocator = &data->allocator;
    data->jumps = pf_allocate_zeroed(allocator, PF_JUMP_SETS, sizeof *data->jumps);
    if (!data->jumps) return PF_NO_MEMORY;
    for (int set = 0; lists && set < PF_JUMP_SETS; set++) {
        if (!lists[set].edges) continue;
        pf_jump_lists *copy = &data->jumps[set];
        *copy = lists[set];
        copy->edges = pf_duplicate(allocator, copy->edges, copy->count, sizeof *copy->edges);
        bool has_failed = !copy->edges;
        for (pf_list_starts *starts = copy->starts; starts < copy->starts + 2; starts++) {
            if (!starts->words) continue;
            starts->words = pf_duplicate(allocator, starts->words, starts->count, sizeof(uint32_t));
            has_failed |= !starts->words;
        }
        if (has_failed) return PF_NO_MEMORY;
    }
    return PF_OK;
}

static void forget(pf_jump_lists *lists, const pf_allocator *allocator) {
    pf_free(allocator, lists->starts[PF_FORWARD].words);
    pf_free(allocator, lists->starts[PF_BACKWARD].words);
    pf_free(allocator, lists->edges);
    *lists = (pf_jump_lists){0};
}

void pf_jumps_free(pf_grid_data *data) {
    for (int set = 0; data->jumps && set < PF_JUMP_SETS; set++)
        forget(&data->jumps[set], &data->allocator);
    pf_free(&data->allocator, data->jumps);
}

size_t pf_jumps_bytes(const pf_grid_data *data) {
    size_t bytes = pf_allocation_size(data->jumps);
    for (int set = 0; data->jumps && set < PF_JUMP_SETS; set++)
        bytes += pf_allocation_size(data->jumps[set].starts[PF_FORWARD].words) +
                 pf_allocation_size(data->jumps[set].starts[PF_BACKWARD].words) +
                 pf_allocation_size(data->jumps[set].edges);
    return bytes;
}

void pf_jumps_notice_edit(pf_grid_data *data, const pf_boxes *boxes) {
    for (pf_jump_lists *lists = data->jumps; lists < data->jumps + PF_JUMP_SETS; lists++) {
        for (const pf_box *box = boxes->items; lists->edges && box < boxes->items + boxes->count;
             box++) {
            pf_box *last = &lists->edited[PF_MOST_EDITED_BOXES - 1];
            if (lists->edited_count < PF_MOST_EDITED_BOXES)
                lists->edited[lists->edited_count++] = *box;
            else
                *last = pf_box_with(pf_box_with(*last, box->first), box->last);
        }
    }
}

/* ---- The list of one take-off ---- */

/* A take-off's flights, before they are compared with those of its neighbours. */
typedef struct {
    int32_t from, lowest_row;
    bool may_be_needless; /* the bits leave out most of those */
    pf_flight_list flights;
} draft_list;

enum { DRAFTS = 4 };

typedef struct {
    const pf_grid_data *data;
    pf_jump_lists *lists;
    pf_flight_query query;
    pf_flight_bits *bits;
    draft_list drafts[DRAFTS]; /* the last few, by their indices */
} list_writer;

static pf_status make_room(const list_writer *writer, size_t more) {
    pf_jump_lists *lists = writer->lists;
    if (lists->count + more > MOST_EDGES) return PF_NO_MEMORY;
    return PF_RESERVE(&writer->data->allocator, lists->edges, lists->count + more);
}

static uint32_t zero_page_of(const pf_grid_data *data) {
    return (uint32_t)data->topology.size / PF_PAGE_CELLS + 1;
}

/* Makes the start of an index's list writable. */
PF_INLINE pf_status add_page(const list_writer *writer, pf_sense sense, int32_t index) {
    pf_list_starts *starts = &writer->lists->starts[sense];
    if (starts->words[(uint32_t)index / PF_PAGE_CELLS] != zero_page_of(writer->data)) return PF_OK;
    PF_TRY(PF_RESERVE(&writer->data->allocator, starts->words, starts->count + PF_PAGE_CELLS));
    memset(starts->words + starts->count, 0, PF_PAGE_CELLS * sizeof *starts->words);
    starts->words[(uint32_t)index / PF_PAGE_CELLS] = starts->count;
    starts->count += PF_PAGE_CELLS;
    return PF_OK;
}

static uint32_t forward_start(const pf_jump_lists *lists, int32_t from) {
    return *pf_list_start(lists->starts[PF_FORWARD], from);
}

/* Whether it costs no more to walk straight to the flight's end. */
static bool is_walkable(const pf_grid_data *data, const pf_flight *flight) {
    const int direction = flight->to > flight->from ? PF_EAST : PF_WEST;
    int32_t index = flight->from;
    int64_t cost = 0;
    while (index != flight->to && data->moves[index] >> direction & 1 && cost <= flight->cost)
        cost += data->cost[index += data->topology.offsets[direction]];
    return index == flight->to && cost <= flight->cost;
}

/* Whether it costs no more to walk there from the take-off, or from the end of another flight. */
static bool is_needless(const pf_grid_data *data, const pf_flight_list *flights, size_t number) {
    const pf_flight *flight = &flights->items[number];
    for (int direction = PF_EAST; direction <= PF_WEST; direction++) {
        const int32_t step = data->topology.offsets[direction], before = flight->to - step;
        const size_t other = number - (size_t)step;
        if (data->moves[before] >> direction & 1 && other < flights->count &&
            flights->items[other].to == before &&
            flights->items[other].cost + data->cost[flight->to] <= flight->cost)
            return true;
    }
    return is_walkable(data, flight);
}

static pf_status get_draft(list_writer *writer, int32_t from, const draft_list **result) {
    draft_list *draft = &writer->drafts[(uint32_t)from % DRAFTS];
    *result = draft;
    if (draft->from == from) return PF_OK;
    draft->from = from;
    draft->flights.count = 0;
    draft->flights.allocator = &writer->data->allocator;
    writer->query.context = &draft->flights;
    draft->lowest_row = pf_flight_bits_fly(writer->bits, pf_cell_of(&writer->data->topology, from));
    draft->may_be_needless = draft->lowest_row < 0 && writer->query.skips_dominated;
    if (draft->lowest_row < 0) draft->lowest_row = pf_fly_from(&writer->query, from);
    return draft->flights.status;
}

/* Whether a neighbour's jump to the same cell costs no more, with the walk to that neighbour. It
 * moves `next` on through the neighbour's list, so it must be asked in order. */
PF_INLINE bool is_as_good(const pf_grid_data *data, const draft_list *theirs, size_t *next,
                          const pf_flight *own) {
    if (!theirs) return false;
    const pf_flight_list *flights = &theirs->flights;
    while (*next < flights->count && flights->items[*next].to < own->to) ++*next;
    return *next < flights->count && flights->items[*next].to == own->to &&
           flights->items[*next].cost + data->cost[theirs->from] <= own->cost;
}

/* Writes the forward list of a position after all other lists. */
static pf_status write_list(list_writer *writer, int32_t from) {
    const pf_grid_data *data = writer->data;
    pf_jump_lists *lists = writer->lists;
    const bool flies = data->footing[from] & (PF_HELD | PF_LINK_EXIT);
    PF_TRY(add_page(writer, PF_FORWARD, from));
    *pf_list_start(lists->starts[PF_FORWARD], from) = flies ? lists->count : 0;
    if (!flies) return PF_OK;
    const draft_list *own = NULL, *east = NULL, *west = NULL;
    PF_TRY(get_draft(writer, from, &own));
    const size_t count = own->flights.count;
    const unsigned walks = writer->query.skips_dominated && count > 0 ? data->moves[from] : 0;
    if (walks >> PF_EAST & 1) PF_TRY(get_draft(writer, from + 1, &east));
    if (walks >> PF_WEST & 1) PF_TRY(get_draft(writer, from - 1, &west));
    PF_TRY(make_room(writer, count + 1));
    for (size_t i = 0, next_east = 0, next_west = 0; i < count; i++) {
        const pf_flight *flight = &own->flights.items[i];
        if (!is_as_good(data, east, &next_east, flight) &&
            !is_as_good(data, west, &next_west, flight) &&
            !(own->may_be_needless && is_needless(data, &own->flights, i)))
            lists->edges[lists->count++] = (pf_jump_edge){flight->to, (int32_t)flight->cost};
    }
    lists->edges[lists->count++] = (pf_jump_edge){0, own->lowest_row};
    return PF_OK;
}

/* ---- Building ---- */

static pf_status begin_lists(const list_writer *writer, pf_sense sense) {
    pf_list_starts *starts = &writer->lists->starts[sense];
    const uint32_t zero_page = zero_page_of(writer->data);
    starts->count = zero_page + PF_PAGE_CELLS;
    PF_TRY(PF_RESERVE(&writer->data->allocator, starts->words, 4 * starts->count));
    for (uint32_t i = 0; i < starts->count; i++) starts->words[i] = i < zero_page ? zero_page : 0;
    return PF_OK;
}

/* A counting sort. Each list is filled from its start, which is then moved back. */
static pf_status write_backward_lists(list_writer *writer) {
    const pf_grid_data *data = writer->data;
    pf_jump_lists *lists = writer->lists;
    PF_TRY(begin_lists(writer, PF_BACKWARD));
    PF_TRY(make_room(writer, 2 * (size_t)lists->count));
    pf_jump_edge *edges = lists->edges;
    const pf_list_starts *starts = &lists->starts[PF_BACKWARD];
    for (int32_t from = 0; pf_seek_edges(data, &from); from++) {
        for (const pf_jump_edge *edge = edges + forward_start(lists, from); edge->other; edge++) {
            PF_TRY(add_page(writer, PF_BACKWARD, edge->other));
            ++*pf_list_start(*starts, edge->other);
        }
    }
    uint32_t *const first = starts->words + zero_page_of(data), *const end =
                                                                    starts->words + starts->count;
    for (uint32_t *start = first; start < end; start++) {
        const uint32_t length = *start;
        if (length == 0) continue;
        *start = lists->count;
        edges[lists->count + length] = (pf_jump_edge){0, (int32_t)*start};
        lists->count += length + 1;
        lists->built_count += length + 1;
    }
    for (int32_t from = 0; pf_seek_edges(data, &from); from++)
        for (const pf_jump_edge *edge = edges + forward_start(lists, from); edge->other; edge++)
            edges[(*pf_list_start(*starts, edge->other))++] = (pf_jump_edge){from, edge->cost};
    for (uint32_t *start = first; start < end; start++) *start = (uint32_t)edges[*start].cost;
    return PF_OK;
}

static pf_status write_forward_lists(list_writer *writer) {
    const pf_topology *topology = &writer->data->topology;
    pf_jump_lists *lists = writer->lists;
    forget(lists, &writer->data->allocator);
    PF_TRY(begin_lists(writer, PF_FORWARD));
    PF_TRY(make_room(writer, (size_t)topology->size / USUAL_CELLS_PER_EDGE));
    lists->edges[lists->count++] = (pf_jump_edge){0, 0};
    for (pf_cell first = {0, 0}; first.y < topology->height; first.y++)
        for (first.x = 0; first.x < topology->width; first.x += PF_STRIP_WIDTH)
            for (uint32_t left = pf_find_take_offs(writer->bits, first); left; left &= left - 1)
                PF_TRY(write_list(writer, pf_index_of(topology, first) + pf_lowest_bit(left)));
    lists->built_count = lists->count;
    return PF_OK;
}

/* ---- After edits ---- */

static uint32_t end_of(const pf_jump_lists *lists, uint32_t edge) {
    while (lists->edges[edge].other) edge++;
    return edge;
}

/* Adds or reprices an edge of a backward list. A cost of 0 removes it. */
static pf_status set_backward_edge(const list_writer *writer, int32_t to, pf_jump_edge edge) {
    pf_jump_lists *lists = writer->lists;
    PF_TRY(add_page(writer, PF_BACKWARD, to));
    uint32_t *first = pf_list_start(lists->starts[PF_BACKWARD], to);
    const uint32_t length = end_of(lists, *first) - *first + 1;
    uint32_t place = 0;
    while (place + 1 < length && lists->edges[*first + place].other < edge.other) place++;
    pf_jump_edge *at = &lists->edges[*first + place];
    if (at->other == edge.other) {
        *at = edge;
        if (!edge.cost) memmove(at, at + 1, (length - place - 1) * sizeof *at);
        return PF_OK;
    }
    PF_TRY(make_room(writer, length + 1));
    const pf_jump_edge *old = lists->edges + *first;
    pf_jump_edge *copy = lists->edges + lists->count;
    memcpy(copy, old, place * sizeof *old);
    copy[place] = edge;
    memcpy(copy + place + 1, old + place, (length - place) * sizeof *old);
    *first = lists->count;
    lists->count += length + 1;
    return PF_OK;
}

static pf_status rewrite_list(list_writer *writer, int32_t from) {
    pf_jump_lists *lists = writer->lists;
    uint32_t old = forward_start(lists, from);
    PF_TRY(write_list(writer, from));
    if (!lists->starts[PF_BACKWARD].words) return PF_OK;
    for (uint32_t now = forward_start(lists, from);
         lists->edges[old].other || lists->edges[now].other;) {
        /* The ends of the lists become the highest. */
        const pf_jump_edge before = lists->edges[old], after = lists->edges[now];
        const uint32_t was = (uint32_t)before.other - 1, is = (uint32_t)after.other - 1;
        old += was <= is;
        now += is <= was;
        if (was < is)
            PF_TRY(set_backward_edge(writer, before.other, (pf_jump_edge){from, 0}));
        else if (is < was || before.cost != after.cost)
            PF_TRY(set_backward_edge(writer, after.other, (pf_jump_edge){from, after.cost}));
    }
    return PF_OK;
}

/* Of the flights from a take-off, and from those beside it. */
static int32_t lowest_row(const pf_jump_lists *lists, int32_t from) {
    int32_t lowest = 0;
    for (int32_t index = from - 1; index <= from + 1; index++) {
        const int32_t row = lists->edges[end_of(lists, forward_start(lists, index))].cost;
        lowest = PF_MAX(lowest, row);
    }
    return lowest;
}

/* A take-off above the box matters only if its flights came down as far as that. */
static pf_status rewrite_row(list_writer *writer, pf_box row, int32_t first_edited_row) {
    const pf_grid_data *data = writer->data;
    const pf_jump_lists *lists = writer->lists;
    const int32_t last = pf_index_of(&data->topology, row.last);
    for (int32_t from = pf_index_of(&data->topology, row.first); from <= last; from++) {
        const uint32_t first = forward_start(lists, from);
        if (row.first.y >= first_edited_row ? first || data->cost[from]
                                            : first && lowest_row(lists, from) >= first_edited_row)
            PF_TRY(rewrite_list(writer, from));
    }
    return PF_OK;
}

static pf_status rewrite_near(list_writer *writer, pf_box edited) {
    const pf_grid_data *data = writer->data;
    const int32_t last_row =
        PF_MIN(edited.last.y + pf_highest_apex(data), data->topology.height - 1);
    for (int32_t y = 0; y <= last_row; y++) {
        const pf_box with_neighbours = pf_box_sum(edited, (pf_box){{-1, 0}, {1, 0}});
        const pf_boxes row = pf_take_offs_near(data, with_neighbours, y);
        for (int i = 0; i < row.count; i++)
            PF_TRY(rewrite_row(writer, row.items[i], edited.first.y));
    }
    return PF_OK;
}

pf_status pf_update_jump_lists(const pf_grid_data *data, pf_jump_set set, pf_sense sense) {
    pf_jump_lists *lists = &data->jumps[set];
    pf_flight_bits bits;
    list_writer writer = {
        data,
        lists,
        {data, .skips_dominated = set == PF_NEEDED_JUMPS, .visit = pf_list_flight},
        .bits = &bits};
    pf_flight_bits_begin(&bits, &writer.query);
    const bool starts_again = !lists->edges || lists->count > 2 * lists->built_count + SPARE_EDGES;
    pf_status status = starts_again ? write_forward_lists(&writer) : PF_OK;
    while (status == PF_OK && lists->edited_count > 0)
        status = rewrite_near(&writer, lists->edited[--lists->edited_count]);
    if (status == PF_OK && sense == PF_BACKWARD && !lists->starts[sense].words)
        status = write_backward_lists(&writer);
    for (int i = 0; i < DRAFTS; i++) pf_free(&data->allocator, writer.drafts[i].flights.items);
    if (status != PF_OK) forget(lists, &data->allocator);
    return status;
}
