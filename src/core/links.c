#include "core/links.h"

#include <stdlib.h>
#include <string.h>

static int compare_ends(const void *first, const void *second) {
    const pf_link_end *one = first, *other = second;
    if (one->key != other->key) return one->key < other->key ? -1 : 1;
    if (one->other != other->other) return one->other < other->other ? -1 : 1;
    return (one->order > other->order) - (one->order < other->order);
}

void pf_links_sort(pf_links *links) {
    if (links->sorted_count == links->count) return;
    pf_link_end *ends = links->ends;
    qsort(ends, links->count, sizeof *ends, compare_ends);
    size_t kept = 0;
    for (size_t i = 0; i < links->count; i++) {
        const bool replaced = i + 1 < links->count && ends[i + 1].key == ends[i].key &&
                              ends[i + 1].other == ends[i].other;
        if (!replaced) ends[kept++] = (pf_link_end){ends[i].key, ends[i].other, ends[i].cost, 0};
    }
    links->count = links->sorted_count = kept;
}

/* The first end that is not before (key, other). */
static pf_link_end *seek(pf_links *links, int32_t key, int32_t other) {
    pf_links_sort(links);
    const pf_link_end wanted = {.key = key, .other = other};
    size_t low = 0, high = links->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_ends(&links->ends[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return links->ends + low;
}

static pf_link_end *find(pf_links *links, int32_t key, int32_t other) {
    if (links->count == 0) return NULL;
    pf_link_end *end = seek(links, key, other);
    return end < links->ends + links->count && end->key == key && end->other == other ? end : NULL;
}

static void remove_end(pf_links *links, int32_t key, int32_t other) {
    pf_link_end *end = find(links, key, other);
    if (!end) return;
    links->sorted_count = --links->count;
    memmove(end, end + 1, (size_t)(links->ends + links->count - end) * sizeof *end);
}

pf_status pf_links_reserve(const pf_allocator *allocator, pf_links *links, size_t more) {
    if (links->count / 2 + more > PF_MAX_LIST) pf_links_sort(links);
    if (links->count / 2 + more > PF_MAX_LIST) return PF_BAD_ARGUMENT;
    return PF_RESERVE(allocator, links->ends, links->count + 2 * more);
}

pf_status pf_links_set(const pf_allocator *allocator, pf_links *links, int32_t from, int32_t to,
                       int32_t cost) {
    links->symmetry = PF_LINKS_UNJUDGED;
    if (cost == 0) {
        remove_end(links, 2 * from, to);
        remove_end(links, 2 * to + 1, from);
        return PF_OK;
    }
    PF_TRY(pf_links_reserve(allocator, links, 1));
    const uint32_t order = (uint32_t)links->count + 1;
    links->ends[links->count++] = (pf_link_end){2 * from, to, cost, order};
    links->ends[links->count++] = (pf_link_end){2 * to + 1, from, cost, order};
    return PF_OK;
}

pf_link_range pf_links_at(pf_links *links, int32_t index, bool entering) {
    if (links->count == 0) return (pf_link_range){0};
    const int32_t key = 2 * index + entering;
    const pf_link_end *first = seek(links, key, 0);
    return (pf_link_range){first, seek(links, key + 1, 0)};
}

int32_t pf_links_cost(pf_links *links, int32_t from, int32_t to) {
    const pf_link_end *end = find(links, 2 * from, to);
    return end ? end->cost : 0;
}

pf_symmetry pf_links_symmetry(pf_links *links) {
    if (links->symmetry != PF_LINKS_UNJUDGED) return links->symmetry;
    pf_links_sort(links);
    links->symmetry = PF_LINKS_ALIKE_BOTH_WAYS;
    for (size_t i = 0; i < links->count; i++) {
        const pf_link_end *end = &links->ends[i];
        const pf_link_end *back = find(links, end->key ^ 1, end->other);
        if (!back) return links->symmetry = PF_LINKS_ONE_WAY;
        if (back->cost != end->cost) links->symmetry = PF_LINKS_TWO_WAY;
    }
    return links->symmetry;
}
