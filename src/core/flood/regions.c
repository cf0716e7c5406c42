/* Each block's cells are labelled with their component inside it, and union-find joins the
 * components of neighbouring blocks. Invariant: two components that share a cell, or that a far
 * edge joins, are in one region.
 *
 * An edit may split a region. A BFS then starts from each of its components in the edited blocks,
 * and they take turns until all but one have met another or run out (Even and Shiloach, 1981). So
 * the work is that of the smaller part, or of the way around. */
#include "core/flood/regions.h"

#include <assert.h>

enum { BLOCK_WORK = 800, MOST_SEARCHES = 256 };

/* ---- Inside a block ---- */

/* The runs of a block's rows, each of cells that are joined from west to east. */
typedef struct {
    uint8_t numbers[PF_BLOCK_CELLS + PF_BLOCK_SIDE]; /* of the run that each cell is in */
    uint8_t parents[PF_BLOCK_CELLS], starts[PF_BLOCK_CELLS];
    int count;
} block_runs;

static int root_of(block_runs *runs, int cell) {
    int run = runs->numbers[cell];
    while (runs->parents[run] != run) run = runs->parents[run] = runs->parents[runs->parents[run]];
    return run;
}

/* Joins each of these cells of a row to the one that lies so far before it. */
static void join_runs(block_runs *runs, int first, unsigned cells, int distance) {
    for (; cells; cells &= cells - 1) {
        const int one = root_of(runs, first + pf_lowest_bit(cells)),
                  other = root_of(runs, first + pf_lowest_bit(cells) - distance);
        runs->parents[PF_MAX(one, other)] = (uint8_t)PF_MIN(one, other);
    }
}

PF_INLINE unsigned cells_leading(const uint8_t *moves, int direction) {
    return (unsigned)pf_bits_where(moves, PF_BLOCK_SIDE, (uint8_t)(1 << direction));
}

static void find_runs(const pf_block *block, block_runs *runs) {
    uint8_t reversed[PF_BLOCK_CELLS] = {0};
    if (!block->is_regular) pf_reverse_moves(block->planes->moves, reversed);
    memset(runs->numbers, 0, sizeof runs->numbers);
    runs->count = 0;
    unsigned west_above = 0;
    for (int first = 0; first < PF_BLOCK_CELLS; first += PF_BLOCK_SIDE) {
        uint8_t moves[PF_BLOCK_SIDE];
        for (int x = 0; x < PF_BLOCK_SIDE; x += PF_BYTES)
            pf_store_bytes(moves + x, pf_bytes_at(block->planes->moves + first + x) |
                                          pf_bytes_at(reversed + first + x));
        const unsigned west = cells_leading(moves, PF_WEST), north = cells_leading(moves, PF_NORTH);
        const uint64_t floor = pf_bits_where(block->planes->cost + first, PF_BLOCK_SIDE, UINT8_MAX);
        for (uint64_t starts = floor & ~west; starts; starts &= starts - 1) {
            const uint8_t run = (uint8_t)runs->count++;
            runs->parents[run] = run;
            runs->starts[run] = (uint8_t)(first + pf_lowest_bit(starts));
            memset(runs->numbers + runs->starts[run], run, PF_BLOCK_SIDE);
        }
        /* Two runs that lie alongside need joining only once. */
        join_runs(runs, first, north & ~(north << 1 & west & west_above), PF_BLOCK_SIDE);
        join_runs(runs, first,
                  cells_leading(moves, PF_NORTHWEST) & ~(north & west_above) & ~(north << 1 & west),
                  PF_BLOCK_SIDE + 1);
        join_runs(runs, first,
                  cells_leading(moves, PF_NORTHEAST) & ~(north & west_above >> 1) &
                      ~((north & west) >> 1),
                  PF_BLOCK_SIDE - 1);
        west_above = west;
    }
}

/* A parent comes before its child, and so has its component already. */
static void label_cells(pf_block *block) {
    block_runs runs;
    find_runs(block, &runs);
    block->component_count = 0;
    for (int run = 0; run < runs.count; run++) {
        runs.parents[run] = runs.parents[run] == run ? (uint8_t)block->component_count++
                                                     : runs.parents[runs.parents[run]];
        memset(runs.numbers + runs.starts[run], runs.parents[run], PF_BLOCK_SIDE);
    }
    memcpy(block->components, runs.numbers, PF_BLOCK_CELLS);
}

/* ---- The graph of components ---- */

typedef struct {
    pf_block_position position;
    int32_t id;
    int number; /* in its block */
} block_component;

typedef void component_visitor(void *context, block_component from, block_component to);

static block_component component_at(const pf_blocks *blocks, pf_cell cell) {
    const pf_axial point = pf_point_of(&blocks->data->topology, cell);
    const pf_block_position position = pf_home_block(point);
    const int32_t id = pf_block_id(blocks, position);
    return (block_component){position, id,
                             blocks->by_id[id]->components[pf_offset_in(position, point)]};
}

static void visit_links(const pf_blocks *blocks, block_component from, int offset,
                        component_visitor *visit, void *context) {
    const pf_grid_data *data = blocks->data;
    const int32_t index = pf_index_at(&data->topology, pf_point_in(from.position, offset));
    for (pf_sense sense = PF_FORWARD; sense <= PF_BACKWARD; sense++)
        for (pf_edges edges = pf_far_edges_at(data, PF_NEEDED_JUMPS, index, sense);
             pf_edges_next(&edges);)
            visit(context, from, component_at(blocks, pf_cell_of(&data->topology, edges.other)));
}

/* Visits each component of the block with each that it is joined to, across these sides or by a
 * far edge. A pair may come more than once. */
PF_INLINE void visit_neighbours(const pf_blocks *blocks, block_component from, unsigned sides,
                                component_visitor *visit, void *context) {
    const pf_block *block = blocks->by_id[from.id];
    for (; sides && block->component_count > 0; sides &= sides - 1) {
        const int side = pf_lowest_bit(sides), stride = side < PF_SOUTH ? PF_BLOCK_SIDE : 1;
        block_component to = {pf_block_beside(from.position, side), 0, -1};
        if ((to.id = pf_block_id(blocks, to.position)) < 0) continue;
        const int first = pf_lane_offset(side * PF_BLOCK_SIDE);
        const uint8_t *theirs =
            blocks->by_id[to.id]->components + pf_lane_offset(pf_opposite(side) * PF_BLOCK_SIDE);
        for (int at = 0; at < PF_BLOCK_SIDE * stride; at += stride) {
            if (!block->planes->cost[first + at] ||
                (from.number == block->components[first + at] && to.number == theirs[at]))
                continue;
            from.number = block->components[first + at];
            to.number = theirs[at];
            visit(context, from, to);
        }
    }
    for (int offset = 0; block->has_links && pf_seek_bit(&block->linked, &offset); offset++) {
        from.number = block->components[offset];
        visit_links(blocks, from, offset, visit, context);
    }
}

static uint32_t *set_of(const pf_regions *regions, block_component component) {
    return &regions->sets[regions->firsts[component.id] + (uint32_t)component.number];
}

static uint32_t region_of(pf_regions *regions, block_component component) {
    uint32_t *parents = regions->parents, set = *set_of(regions, component);
    while (parents[set] != set) set = parents[set] = parents[parents[set]];
    return set;
}

uint32_t pf_region_of(pf_regions *regions, const pf_blocks *blocks, pf_cell cell) {
    assert(pf_regions_are_current(regions, blocks) && pf_fits(blocks->data, cell));
    return region_of(regions, component_at(blocks, cell)) + 1;
}

static void join(void *context, block_component from, block_component to) {
    pf_regions *regions = context;
    const uint32_t one = region_of(regions, from), other = region_of(regions, to);
    regions->parents[PF_MAX(one, other)] = PF_MIN(one, other);
}

static pf_status add_sets(pf_regions *regions, const pf_allocator *allocator, uint32_t count) {
    PF_TRY(PF_RESERVE(allocator, regions->parents, regions->set_count + count));
    for (; count > 0; count--, regions->set_count++)
        regions->parents[regions->set_count] = regions->set_count;
    return PF_OK;
}

/* Gives each of the block's components a new number, and a set of its own. */
static pf_status add_components(pf_regions *regions, pf_blocks *blocks, int32_t id,
                                pf_block_position position) {
    const pf_allocator *allocator = &blocks->data->allocator;
    pf_block *block = pf_get_block(blocks, id, position);
    if (!block) return PF_NO_MEMORY;
    if (block->component_count < 0) label_cells(block);
    const uint32_t count = (uint32_t)block->component_count;
    PF_TRY(PF_RESERVE(allocator, regions->sets, regions->component_count + count));
    regions->firsts[id] = regions->component_count;
    for (uint32_t i = 0; i < count; i++)
        regions->sets[regions->component_count++] = regions->set_count + i;
    return add_sets(regions, allocator, count);
}

static pf_status build(pf_regions *regions, pf_blocks *blocks) {
    PF_TRY(PF_RESERVE(&blocks->data->allocator, regions->firsts, (size_t)blocks->count));
    regions->component_count = regions->set_count = 0;
    block_component each = {.id = -1};
    while (pf_next_block(blocks, &each.id, &each.position))
        PF_TRY(add_components(regions, blocks, each.id, each.position));
    for (each.id = -1; pf_next_block(blocks, &each.id, &each.position);)
        visit_neighbours(blocks, each, 1 << PF_WEST | 1 << PF_NORTH, join, regions);
    regions->built_count = regions->component_count;
    return PF_OK;
}

/* ---- Splitting ---- */

/* A component that a search has reached. While they run, its set is FOUND plus its number here. */
typedef struct {
    block_component component;
    uint32_t next;   /* in its search's queue */
    uint32_t search; /* or, if it began one: the search that took it over, or its own number */

    /* Of one that began a search. */
    uint32_t region, head, tail;
} found_component;

#define FOUND (UINT32_C(1) << 31)
#define END_OF_QUEUE UINT32_MAX

typedef struct {
    pf_regions *regions;
    const pf_allocator *allocator;
    found_component *found;
    uint32_t count, search_count;
    uint32_t expanded; /* the component whose neighbours are being visited */
    pf_status status;
} region_split;

static uint32_t search_of(const region_split *split, uint32_t found) {
    while (split->found[found].search != found) found = split->found[found].search;
    return found;
}

static void append(region_split *split, uint32_t search, uint32_t head, uint32_t tail) {
    found_component *owner = &split->found[search];
    if (head == END_OF_QUEUE) return;
    *(owner->head == END_OF_QUEUE ? &owner->head : &split->found[owner->tail].next) = head;
    owner->tail = tail;
}

static void reach(region_split *split, uint32_t search, block_component component) {
    if (PF_RESERVE(split->allocator, split->found, split->count + 1) != PF_OK)
        split->status = PF_NO_MEMORY;
    if (split->status != PF_OK) return;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it cannot see into PF_RESERVE */
    split->found[split->count] = (found_component){
        component, END_OF_QUEUE, search, region_of(split->regions, component), END_OF_QUEUE, 0};
    *set_of(split->regions, component) = FOUND | split->count;
    append(split, search, split->count, split->count);
    split->count++;
}

static void meet(void *context, block_component from, block_component to) {
    region_split *split = context;
    if (from.number != split->found[split->expanded].component.number) return;
    const uint32_t search = search_of(split, split->expanded), set = *set_of(split->regions, to);
    if (!(set & FOUND)) {
        reach(split, search, to);
        return;
    }
    const uint32_t other = search_of(split, set & ~FOUND);
    if (other == search) return;
    append(split, search, split->found[other].head, split->found[other].tail);
    split->found[other].search = search;
    split->found[other].head = END_OF_QUEUE;
}

/* The searches that have not stopped. */
typedef struct {
    uint32_t items[MOST_SEARCHES];
    uint32_t count;
} search_list;

/* A search stops once it has run out, or is the last one left in its region. */
static bool must_go_on(const region_split *split, const search_list *live, uint32_t search) {
    if (split->found[search].head == END_OF_QUEUE) return false;
    for (const uint32_t *other = live->items; other < live->items + live->count; other++)
        if (*other != search && split->found[*other].head != END_OF_QUEUE &&
            split->found[*other].region == split->found[search].region)
            return true;
    return false;
}

static pf_status run_searches(region_split *split, const pf_blocks *blocks) {
    search_list live = {.count = split->search_count};
    for (uint32_t i = 0; i < live.count; i++) live.items[i] = i;
    for (uint32_t turn = 0; live.count > 0 && split->status == PF_OK; turn++) {
        if (turn >= live.count) turn = 0;
        const uint32_t search = live.items[turn];
        if (!must_go_on(split, &live, search)) {
            live.items[turn] = live.items[--live.count];
            continue;
        }
        split->expanded = split->found[search].head;
        split->found[search].head = split->found[split->expanded].next;
        visit_neighbours(blocks, split->found[split->expanded].component, (1 << PF_SIDES) - 1, meet,
                         split);
    }
    PF_TRY(split->status);
    /* A search that ran out has found the whole of a new region. */
    const uint32_t first_set = split->regions->set_count;
    PF_TRY(add_sets(split->regions, split->allocator, split->search_count));
    for (uint32_t i = 0; i < split->count; i++) {
        const uint32_t search = search_of(split, i);
        const bool ran_out = split->found[search].head == END_OF_QUEUE;
        *set_of(split->regions, split->found[i].component) =
            ran_out ? first_set + search : split->found[search].region;
    }
    return PF_OK;
}

/* ---- Catching up with edits ---- */

/* Builds them again instead if that is as quick. It must near links, since a link that is lost can
 * cut off a part that no edited block touches. */
static pf_status catch_up(pf_regions *regions, pf_blocks *blocks, region_split *split) {
    const uint32_t first_new = regions->component_count;
    block_component edited[PF_EDIT_LOG_SIZE];
    int count = 0;
    for (uint64_t edit = regions->edit_count; edit < blocks->edit_count; edit++) {
        const pf_block_position position = blocks->edit_log[edit % PF_EDIT_LOG_SIZE];
        const int32_t id = pf_block_id(blocks, position);
        int known = 0;
        while (known < count && edited[known].id != id) known++;
        if (known < count) continue;
        edited[count++] = (block_component){position, id, 0};
        PF_TRY(add_components(regions, blocks, id, position));
        if ((blocks->by_id[id]->has_links && blocks->data->links.ends) ||
            regions->component_count - first_new > MOST_SEARCHES)
            return build(regions, blocks);
    }
    for (int i = 0; i < count; i++)
        visit_neighbours(blocks, edited[i], (1 << PF_SIDES) - 1, join, regions);
    if (!regions->may_have_split) return PF_OK;
    for (int i = 0; i < count; i++)
        for (; edited[i].number < blocks->by_id[edited[i].id]->component_count; edited[i].number++)
            reach(split, split->count, edited[i]);
    split->search_count = split->count;
    return run_searches(split, blocks);
}

/* Edits leave old components and sets behind, until there are too many. A jump that is
 * lost may have neither end in an edited block. */
static bool can_catch_up(const pf_regions *regions, const pf_blocks *blocks) {
    return regions->firsts && !blocks->data->jumps &&
           blocks->edit_count - regions->edit_count <= PF_EDIT_LOG_SIZE &&
           regions->set_count <= 8 * regions->built_count + MOST_SEARCHES;
}

pf_status pf_regions_update(pf_regions *regions, pf_blocks *blocks) {
    if (pf_regions_are_current(regions, blocks)) return PF_OK;
    PF_TRY(pf_find_jumps(blocks->data, PF_NEEDED_JUMPS, PF_BACKWARD));
    region_split split = {.regions = regions, .allocator = &blocks->data->allocator};
    const pf_status status =
        can_catch_up(regions, blocks) ? catch_up(regions, blocks, &split) : build(regions, blocks);
    pf_free(split.allocator, split.found);
    regions->edit_count = blocks->edit_count;
    regions->may_have_split = false;
    if (status != PF_OK) pf_regions_free(regions, split.allocator);
    return status;
}

int64_t pf_regions_price(const pf_regions *regions, const pf_blocks *blocks) {
    const int64_t edited =
        (int64_t)PF_MIN(blocks->edit_count - regions->edit_count, (uint64_t)blocks->count);
    return BLOCK_WORK *
           (regions->firsts && (edited == 0 || !blocks->data->jumps) ? edited : blocks->count);
}

pf_status pf_regions_copy(const pf_regions *regions, const pf_blocks *blocks, pf_regions *copy) {
    const pf_allocator *allocator = &blocks->data->allocator;
    *copy = *regions;
    if (!regions->firsts) return PF_OK;
    copy->firsts =
        pf_duplicate(allocator, regions->firsts, (size_t)blocks->count, sizeof(uint32_t));
    copy->sets = pf_duplicate(allocator, regions->sets, regions->component_count, sizeof(uint32_t));
    copy->parents = pf_duplicate(allocator, regions->parents, regions->set_count, sizeof(uint32_t));
    if (copy->firsts && copy->sets && copy->parents) return PF_OK;
    pf_regions_free(copy, allocator);
    return PF_NO_MEMORY;
}

void pf_regions_free(pf_regions *regions, const pf_allocator *allocator) {
    pf_free(allocator, regions->firsts);
    pf_free(allocator, regions->sets);
    pf_free(allocator, regions->parents);
    *regions = (pf_regions){0};
}

size_t pf_regions_bytes(const pf_regions *regions) {
    return pf_allocation_size(regions->firsts) + pf_allocation_size(regions->sets) +
           pf_allocation_size(regions->parents);
}
