/* The flood's open list: a binary heap of blocks by key. A block whose key falls is added again,
 * and its old entry is skipped.
 *
 * In A*, most keys tie with that of the block being expanded. Those blocks wait in a plain list,
 * first come first served, since the one that was reached first is the likeliest to lower the next.
 */
#ifndef PF_CORE_FLOOD_BLOCK_QUEUE_H
#define PF_CORE_FLOOD_BLOCK_QUEUE_H

#include "core/flood/distance_map.h"

PF_INLINE bool pf_comes_before(pf_flood_entry one, pf_flood_entry other) {
    return one.key < other.key + (one.number < other.number);
}

/* The heap must have room. */
PF_INLINE void pf_heap_insert(pf_distance_map *map, pf_flood_entry entry) {
    pf_flood_entry *queue = map->queue;
    size_t at = map->queue_size++;
    for (; at > 0 && pf_comes_before(entry, queue[(at - 1) / 2]); at = (at - 1) / 2)
        queue[at] = queue[(at - 1) / 2];
    queue[at] = entry;
}

PF_INLINE void pf_heap_push(pf_distance_map *map, pf_flood_node *node, uint32_t number,
                            pf_cost key) {
    if (key >= node->key) return;
    node->key = key;
    pf_heap_insert(map, (pf_flood_entry){key, .number = number});
}

/* The gap is moved to the bottom first, which takes no unpredictable branch. */
PF_INLINE void pf_heap_pop(pf_distance_map *map) {
    pf_flood_entry *queue = map->queue;
    const size_t size = --map->queue_size;
    size_t at = 0;
    for (size_t child = 1; child < size; at = child, child = 2 * at + 1) {
        child += pf_comes_before(queue[child + 1], queue[child]);
        queue[at] = queue[child];
    }
    const pf_flood_entry last = queue[size];
    if (at == size) return;
    for (; at > 0 && pf_comes_before(last, queue[(at - 1) / 2]); at = (at - 1) / 2)
        queue[at] = queue[(at - 1) / 2];
    queue[at] = last;
}

PF_INLINE void pf_add_tie(pf_distance_map *map, pf_flood_node *node, uint32_t number) {
    if (node->key <= map->key) return;
    node->key = map->key;
    node->next_tie = 0;
    *(map->first_tie ? &pf_flood_node_at(map, map->last_tie)->next_tie : &map->first_tie) = number;
    map->last_tie = number;
}

/* Takes the first block out, and makes its key the map's. Gives 0 if no key is at most `most`. */
PF_INLINE uint32_t pf_take_block(pf_distance_map *map, pf_cost most) {
    uint32_t number = map->first_tie;
    if (number) {
        if (map->key > most) return 0;
        map->first_tie = pf_flood_node_at(map, number)->next_tie;
    }
    while (!number) {
        if (map->queue_size == 0) return 0;
        const pf_flood_entry first = *map->queue;
        if (pf_flood_node_at(map, first.number)->key == first.key) {
            if (first.key > most) return 0;
            map->key = first.key;
            number = first.number;
        }
        pf_heap_pop(map);
    }
    pf_flood_node_at(map, number)->key = PF_UNREACHED;
    return number;
}

#endif
