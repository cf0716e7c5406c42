/* The ends of the links are kept in a treap (Seidel and Aragon, 1996), so that a change takes
 * logarithmic time. Invariant: it is a search tree by cell and other end, and a heap by their hash.
 */
#include "core/grid/links.h"

static uint64_t rank_of(int32_t key, int32_t other) {
    return (uint64_t)key << 32 | (uint32_t)other;
}

static uint64_t rank_at(const pf_links *links, uint32_t end) {
    return rank_of(links->ends[end].key, links->ends[end].other);
}

static uint64_t priority_of(uint64_t rank) {
    const uint64_t mixed = rank * UINT64_C(0x9E3779B97F4A7C15);
    return (mixed ^ mixed >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

/* The last end that ranks below `rank`, or 0. */
static uint32_t end_before(const pf_links *links, uint64_t rank) {
    uint32_t before = 0;
    for (uint32_t end = links->ends[0].children[0]; end;) {
        const bool is_before = rank_at(links, end) < rank;
        if (is_before) before = end;
        end = links->ends[end].children[is_before];
    }
    return before;
}

static pf_link_end *end_from(const pf_links *links, uint64_t rank) {
    return &links->ends[links->ends[end_before(links, rank)].next];
}

/* The branch at which an end of this rank hangs, or would. */
static uint32_t *branch_for(pf_links *links, uint64_t rank) {
    uint32_t *branch = &links->ends[0].children[0];
    while (*branch && priority_of(rank_at(links, *branch)) > priority_of(rank))
        branch = &links->ends[*branch].children[rank_at(links, *branch) < rank];
    return branch;
}

static void insert_end(pf_links *links, int32_t key, int32_t other, int32_t cost) {
    pf_link_end *ends = links->ends;
    const uint64_t rank = rank_of(key, other);
    const uint32_t added = links->spare ? links->spare : links->used++;
    if (links->spare) links->spare = ends[added].next;
    uint32_t *next = &ends[end_before(links, rank)].next, *branch = branch_for(links, rank);
    ends[added] = (pf_link_end){key, other, cost, {0, 0}, *next};
    uint32_t *halves[2] = {&ends[added].children[0], &ends[added].children[1]};
    for (uint32_t end = *branch; end;) {
        const bool is_after = rank_at(links, end) > rank;
        *halves[is_after] = end;
        halves[is_after] = &ends[end].children[!is_after];
        end = *halves[is_after];
    }
    *halves[0] = *halves[1] = 0;
    *next = *branch = added;
}

static void remove_end(pf_links *links, int32_t key, int32_t other) {
    pf_link_end *ends = links->ends;
    const uint64_t rank = rank_of(key, other);
    uint32_t *branch = branch_for(links, rank);
    const uint32_t removed = *branch;
    ends[end_before(links, rank)].next = ends[removed].next;
    uint32_t *halves = ends[removed].children;
    while (halves[0] && halves[1]) {
        const bool side =
            priority_of(rank_at(links, halves[1])) > priority_of(rank_at(links, halves[0]));
        *branch = halves[side];
        branch = &ends[halves[side]].children[!side];
        halves[side] = *branch;
    }
    *branch = halves[0] | halves[1];
    ends[removed].next = links->spare;
    links->spare = removed;
}

pf_status pf_links_copy(const pf_allocator *allocator, const pf_links *links, pf_links *copy) {
    *copy = *links;
    copy->ends =
        links->ends ? pf_duplicate(allocator, links->ends, links->used, sizeof *links->ends) : NULL;
    return copy->ends || !links->ends ? PF_OK : PF_NO_MEMORY;
}

pf_status pf_links_reserve(const pf_allocator *allocator, pf_links *links, size_t more) {
    if (more == 0) return PF_OK;
    if (more > PF_MAX_LIST - links->count) return PF_BAD_ARGUMENT;
    PF_TRY(PF_RESERVE(allocator, links->ends, 2 * (links->count + more) + 1));
    if (links->used == 0) links->ends[links->used++] = (pf_link_end){.key = -1};
    return PF_OK;
}

static void count_link(pf_links *links, int32_t cost, int32_t cost_back, size_t sign) {
    if (cost == 0) return;
    links->count += sign;
    links->unpaired += cost_back ? -sign : sign;
}

pf_status pf_links_set(const pf_allocator *allocator, pf_links *links, int32_t from, int32_t to,
                       int32_t cost) {
    const int32_t old_cost = pf_links_cost(links, from, to),
                  cost_back = pf_links_cost(links, to, from);
    if (cost && !old_cost) PF_TRY(pf_links_reserve(allocator, links, 1));
    if (old_cost) {
        remove_end(links, 2 * from + PF_FORWARD, to);
        remove_end(links, 2 * to + PF_BACKWARD, from);
    }
    if (cost) {
        insert_end(links, 2 * from + PF_FORWARD, to, cost);
        insert_end(links, 2 * to + PF_BACKWARD, from, cost);
    }
    count_link(links, old_cost, cost_back, (size_t)-1);
    count_link(links, cost, cost_back, 1);
    return PF_OK;
}

const pf_link_end *pf_links_find(const pf_links *links, int32_t from, int32_t to) {
    if (links->count == 0) return NULL;
    const pf_link_end *end = end_from(links, rank_of(2 * from + PF_FORWARD, to));
    return end->key == 2 * from + PF_FORWARD && end->other == to ? end : NULL;
}

int32_t pf_links_cost(const pf_links *links, int32_t from, int32_t to) {
    const pf_link_end *end = pf_links_find(links, from, to);
    return end ? end->cost : 0;
}

const pf_link_end *pf_links_first(const pf_links *links, int32_t index, pf_sense sense) {
    if (links->count == 0) return NULL;
    const int32_t key = 2 * index + (int32_t)sense;
    const pf_link_end *end = end_from(links, rank_of(key, 0));
    return end->key == key ? end : NULL;
}
