/* Invariant: once the lists are up to date, they are what they would be on a new grid of the same
 * cells, and each edge of a forward list is in the backward list of its other end. */
#include "core/grid/jumps.h"

#include "core/grid/flight.h"
#include "core/grid/flight_bits.h"

enum {
    MOST_EDGES = 1 << 28,
    USUAL_CELLS_PER_EDGE = 8,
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
        for (uint32_t **firsts = copy->firsts; firsts < copy->firsts + 2; firsts++) {
            if (!*firsts) continue;
            *firsts = pf_duplicate(allocator, *firsts, 1, pf_allocation_size(*firsts));
            has_failed |= !*firsts;
        }
        if (has_failed) return PF_NO_MEMORY;
    }
    return PF_OK;
}

static void forget(pf_jump_lists *lists, const pf_allocator *allocator) {
    pf_free(allocator, lists->firsts[PF_FORWARD]);
    pf_free(allocator, lists->firsts[PF_BACKWARD]);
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
        bytes += pf_allocation_size(data->jumps[set].firsts[PF_FORWARD]) +
                 pf_allocation_size(data->jumps[set].firsts[PF_BACKWARD]) +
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

/* A take-off's list, before it is compared with those of its neighbours. */
typedef struct {
    int32_t from;
    pf_jump_edge *edges;
} draft_list;

enum { DRAFTS = 4 };

typedef struct {
    const pf_grid_data *data;
    pf_jump_set set;
    pf_jump_lists *lists;
    pf_flight_list flights;
    pf_flight_bits *bits;
    draft_list drafts[DRAFTS]; /* the last few, by their indices */
} list_writer;

static pf_status make_room(const list_writer *writer, size_t more) {
    pf_jump_lists *lists = writer->lists;
    if (lists->count + more > MOST_EDGES) return PF_NO_MEMORY;
    return PF_RESERVE(&writer->data->allocator, lists->edges, lists->count + more);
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

static pf_status write_draft(list_writer *writer, int32_t from, draft_list *draft) {
    const pf_grid_data *data = writer->data;
    pf_flight_list *flights = &writer->flights;
    flights->count = 0;
    int32_t lowest = pf_flight_bits_fly(writer->bits, pf_cell_of(&data->topology, from));
    const bool is_slow = lowest < 0;
    if (is_slow) lowest = pf_fly_from(writer->bits->query, from);
    PF_TRY(flights->status);
    PF_TRY(PF_RESERVE(&data->allocator, draft->edges, flights->count + 1));
    pf_jump_edge *edge = draft->edges;
    for (size_t i = 0; i < flights->count; i++)
        if (!is_slow || writer->set == PF_ALL_JUMPS || !is_needless(data, flights, i))
            *edge++ = (pf_jump_edge){flights->items[i].to, (int32_t)flights->items[i].cost};
    *edge = (pf_jump_edge){0, lowest};
    draft->from = from;
    return PF_OK;
}

PF_INLINE pf_status get_draft(list_writer *writer, int32_t from, const pf_jump_edge **edges) {
    draft_list *draft = &writer->drafts[(uint32_t)from % DRAFTS];
    if (draft->from != from) PF_TRY(write_draft(writer, from, draft));
    if (draft->edges) *edges = draft->edges;
    return PF_OK;
}

/* Whether a neighbour's jump to the same cell costs no more, with the walk to that neighbour. It
 * moves on through the neighbour's list, so it must be asked in order. */
PF_INLINE bool is_as_good(const pf_jump_edge **theirs, int32_t walk, pf_jump_edge own) {
    while ((*theirs)->other && (*theirs)->other < own.other) ++*theirs;
    return (*theirs)->other == own.other && (*theirs)->cost + walk <= own.cost;
}

/* Writes the forward list of a position after all other lists. */
static pf_status write_list(list_writer *writer, int32_t from) {
    static const pf_jump_edge none;
    const pf_grid_data *data = writer->data;
    pf_jump_lists *lists = writer->lists;
    const bool flies = data->footing[from] & (PF_HELD | PF_LINK_EXIT);
    lists->firsts[PF_FORWARD][from] = flies ? lists->count : 0;
    if (!flies) return PF_OK;
    const pf_jump_edge *own = &none, *east = &none, *west = &none;
    PF_TRY(get_draft(writer, from, &own));
    const unsigned walks = writer->set == PF_NEEDED_JUMPS && own->other ? data->moves[from] : 0;
    if (walks >> PF_EAST & 1) PF_TRY(get_draft(writer, from + 1, &east));
    if (walks >> PF_WEST & 1) PF_TRY(get_draft(writer, from - 1, &west));
    size_t length = 0;
    while (own[length].other) length++;
    PF_TRY(make_room(writer, length + 1));
    for (; own->other; own++)
        if (!is_as_good(&east, data->cost[from + 1], *own) &&
            !is_as_good(&west, data->cost[from - 1], *own))
            lists->edges[lists->count++] = *own;
    lists->edges[lists->count++] = *own;
    return PF_OK;
}

/* ---- Building ---- */

static pf_status make_firsts(const list_writer *writer, pf_sense sense) {
    const pf_grid_data *data = writer->data;
    writer->lists->firsts[sense] =
        pf_allocate_zeroed(&data->allocator, (size_t)data->topology.size, sizeof(uint32_t));
    return writer->lists->firsts[sense] ? PF_OK : PF_NO_MEMORY;
}

/* A counting sort. Each list is filled from its start, which is then moved back. */
static pf_status write_backward_lists(list_writer *writer) {
    const pf_grid_data *data = writer->data;
    pf_jump_lists *lists = writer->lists;
    PF_TRY(make_firsts(writer, PF_BACKWARD));
    PF_TRY(make_room(writer, 2 * (size_t)lists->count));
    pf_jump_edge *edges = lists->edges;
    uint32_t *firsts = lists->firsts[PF_BACKWARD];
    const uint32_t *forward = lists->firsts[PF_FORWARD], forward_count = lists->count;
    for (int32_t from = 0; pf_seek_edges(data, &from); from++)
        for (const pf_jump_edge *edge = edges + forward[from]; edge->other; edge++)
            firsts[edge->other]++;
    for (int32_t to = 0; pf_seek_edges(data, &to); to++) {
        if (!firsts[to]) continue;
        const uint32_t first = lists->count;
        lists->count += firsts[to];
        edges[lists->count++] = (pf_jump_edge){0, (int32_t)first};
        firsts[to] = first;
    }
    for (int32_t from = 0; pf_seek_edges(data, &from); from++)
        for (const pf_jump_edge *edge = edges + forward[from]; edge->other; edge++)
            edges[firsts[edge->other]++] = (pf_jump_edge){from, edge->cost};
    for (int32_t to = 0; pf_seek_edges(data, &to); to++)
        firsts[to] = (uint32_t)edges[firsts[to]].cost;
    lists->built_count += lists->count - forward_count;
    return PF_OK;
}

static pf_status write_forward_lists(list_writer *writer) {
    const pf_topology *topology = &writer->data->topology;
    pf_jump_lists *lists = writer->lists;
    forget(lists, &writer->data->allocator);
    PF_TRY(make_firsts(writer, PF_FORWARD));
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
    uint32_t *first = &lists->firsts[PF_BACKWARD][to];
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
    uint32_t *first = &lists->firsts[PF_FORWARD][from], old = *first;
    PF_TRY(write_list(writer, from));
    if (!lists->firsts[PF_BACKWARD]) return PF_OK;
    for (uint32_t now = *first; lists->edges[old].other || lists->edges[now].other;) {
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
        const int32_t row = lists->edges[end_of(lists, lists->firsts[PF_FORWARD][index])].cost;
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
        const uint32_t first = lists->firsts[PF_FORWARD][from];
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
    list_writer writer = {data, set, lists, {.allocator = &data->allocator}, .bits = &bits};
    const pf_flight_query query = {data, .skips_dominated = set == PF_NEEDED_JUMPS,
                                   .visit = pf_list_flight, .context = &writer.flights};
    pf_flight_bits_begin(&bits, &query);
    const bool starts_again = !lists->edges || lists->count > 2 * lists->built_count + SPARE_EDGES;
    pf_status status = starts_again ? write_forward_lists(&writer) : PF_OK;
    while (status == PF_OK && lists->edited_count > 0)
        status = rewrite_near(&writer, lists->edited[--lists->edited_count]);
    if (status == PF_OK && sense == PF_BACKWARD && !lists->firsts[sense])
        status = write_backward_lists(&writer);
    pf_free(&data->allocator, writer.flights.items);
    for (int i = 0; i < DRAFTS; i++) pf_free(&data->allocator, writer.drafts[i].edges);
    if (status != PF_OK) forget(lists, &data->allocator);
    return status;
}
