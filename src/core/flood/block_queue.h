/* The flood's open list, as near and far piles (Davidson and others, 2014). Blocks whose keys are
 * close to the least are expanded first come first served. The rest wait unsorted, and are looked
 * through when no near one is left. Unlike a heap, this takes no unpredictable branch for a block,
 * and tells which block comes next in time to fetch its table.
 *
 * Invariant: a waiting block is in the near pile if its key is at most `near_key`, and else in the
 * far pile. That may also hold blocks that have since left it. */
#ifndef PF_CORE_FLOOD_BLOCK_QUEUE_H
#define PF_CORE_FLOOD_BLOCK_QUEUE_H

#include "core/flood/nodes.h"

/* Each pile has room for every node and a few more. */
typedef struct {
    pf_block_position *near_pile, *far_pile;
    uint32_t near_first, near_end, far_count, room;
    pf_cost near_key;
    pf_cost least_far; /* no far block has a lower key */
    pf_cost spread;    /* added to the range of near keys, while too few blocks have been near */
} pf_block_queue;

/* A key of PF_UNREACHED changes nothing. */
PF_INLINE void pf_queue_block(pf_block_queue *queue, pf_flood_node *node, pf_cost key) {
    const pf_cost old = node->key;
    const bool is_near = key <= queue->near_key, goes_far = !is_near & (key < old);
    queue->near_pile[queue->near_end] = queue->far_pile[queue->far_count] = node->address.position;
    queue->near_end += is_near & (old > queue->near_key);
    queue->far_count += goes_far & !node->is_in_far_pile;
    queue->least_far = PF_MIN(queue->least_far, key | -(pf_cost)is_near);
    node->is_in_far_pile |= goes_far;
    node->key = PF_MIN(key, old);
}

/* Makes room for as many blocks as one expansion can queue. */
PF_INLINE void pf_queue_make_room(pf_block_queue *queue) {
    if (!PF_RARELY(queue->near_end + PF_SIDES >= queue->room)) return;
    queue->near_end -= queue->near_first;
    memmove(queue->near_pile, queue->near_pile + queue->near_first,
            queue->near_end * sizeof *queue->near_pile);
    queue->near_first = 0;
}

/* Refills the empty near pile with the blocks whose keys are at most `near_key`. */
static inline void pf_queue_advance(pf_block_queue *queue, const pf_flood_nodes *nodes,
                                    pf_cost near_key) {
    pf_block_queue next = {queue->near_pile,          queue->far_pile,
                           .room = queue->room,       .near_key = near_key,
                           .least_far = PF_UNREACHED, .spread = queue->spread};
    for (uint32_t i = 0; i < queue->far_count; i++) {
        const pf_block_position position = next.far_pile[i];
        pf_flood_node *node = pf_node_at(nodes, position);
        const pf_cost far_key = node->key | -(pf_cost)(node->key <= near_key);
        next.near_pile[next.near_end] = next.far_pile[next.far_count] = position;
        next.near_end += node->key <= near_key;
        next.far_count += node->is_in_far_pile = far_key != PF_UNREACHED;
        next.least_far = PF_MIN(next.least_far, far_key);
    }
    *queue = next;
}

/* Moves the near blocks to the far pile, so that lower keys can be queued ahead of them. */
static inline void pf_queue_rewind(pf_block_queue *queue, const pf_flood_nodes *nodes) {
    const uint32_t first = queue->near_first, end = queue->near_end;
    queue->near_key = 0;
    queue->near_first = queue->near_end = 0;
    for (uint32_t i = first; i < end; i++) {
        pf_flood_node *node = pf_node_at(nodes, queue->near_pile[i]);
        const pf_cost key = node->key;
        node->key = PF_UNREACHED;
        pf_queue_block(queue, node, key);
    }
}

/* Makes the waiting blocks' nodes blank. */
static inline void pf_queue_clear(pf_block_queue *queue, const pf_flood_nodes *nodes) {
    for (uint32_t i = queue->near_first; i < queue->near_end; i++)
        pf_blank_node(pf_node_at(nodes, queue->near_pile[i]));
    for (uint32_t i = 0; i < queue->far_count; i++)
        pf_blank_node(pf_node_at(nodes, queue->far_pile[i]));
    *queue = (pf_block_queue){queue->near_pile, queue->far_pile, .room = queue->room,
                              .least_far = PF_UNREACHED};
}

#endif
