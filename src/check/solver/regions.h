/* A puzzle partitioned into regions, inside which a player can walk anywhere and back. A position
 * on a gate, a warp or a one-way tile is a region by itself. So is one on a key, in a puzzle with
 * one-way steps, where a player might leave it behind. From the side, a region is a stretch of
 * ledge: see jumps.c. */
#ifndef PF_CHECK_SOLVER_REGIONS_H
#define PF_CHECK_SOLVER_REGIONS_H

#include "check/solver/graph.h"

/* A step that leaves its region, needs a gate open or touches a warp. One that needs either of two
 * positions clear is listed for each. */
typedef struct {
    pf_cell from, to;
    uint32_t source, target; /* vertices: one is in mid-air if this is half of a jump */
    double cost;
    uint32_t first_gate, gate_count; /* in the partition's `needed_gates` */
    bool is_link, is_jump, is_one_way;
    bool touches_warp; /* it is not a step of a grid whose warps are solid */
} pf_transition;

/* A key or an exit that is touched at a mid-air vertex. */
typedef struct {
    uint32_t vertex;
    pf_marker_kind kind;
    uint32_t marker;
} pf_passed_marker;

typedef struct {
    pf_puzzle *puzzle;
    pf_locks locks;
    pf_grid *open;     /* with every gate open */
    pf_grid *interior; /* its regions are the partition's. Either may be one of the puzzle's. */
    pf_transition *transitions;
    uint32_t *needed_gates;
    uint32_t transition_count, needed_gate_count;
    uint16_t *ledges; /* from the side: how far east of the first of its region each position is */
    pf_passed_marker *passed;
    size_t passed_count;
} pf_partition;

/* `walls` are solid cells to make gates of. Free the partition even if this fails. */
pf_status pf_partition_init(pf_partition *partition, pf_puzzle *puzzle, pf_cells walls);
void pf_partition_free(pf_partition *partition);

/* Works out the last transition's gates, and whether it is one-way. */
pf_status pf_finish_transition(pf_partition *partition, pf_cells passed);

/* `passed` are the positions besides its end that the step needs clear. */
PF_INLINE pf_status pf_add_transition(pf_partition *partition, pf_transition step,
                                      pf_cells passed) {
    if (partition->transition_count >= PF_MAX_STORED) return PF_PAST_LIMIT;
    PF_TRY(PF_RESERVE(pf_puzzle_allocator(partition->puzzle), partition->transitions,
                      partition->transition_count + 1));
    step.is_one_way = true;
    partition->transitions[partition->transition_count++] = step;
    return step.is_jump && !partition->locks.gate_at ? PF_OK
                                                     : pf_finish_transition(partition, passed);
}

/* From the side: the first vertex of a vertex's region. */
static inline uint32_t pf_ledge_of(const pf_partition *partition, uint32_t vertex) {
    return pf_is_sink(partition->puzzle, vertex) ? vertex : vertex - partition->ledges[vertex];
}

static inline pf_gate_list pf_edge_gates(const pf_partition *partition,
                                         const pf_digraph_edge *edge) {
    if (!edge->has_gates) return (pf_gate_list){0};
    const pf_transition *step = &partition->transitions[edge->transition];
    return (pf_gate_list){partition->needed_gates + step->first_gate, step->gate_count};
}

/* As pf_pass_gates. */
static inline pf_gate_result pf_pass_edge(const pf_partition *partition,
                                          const pf_digraph_edge *edge, const uint64_t *key_set,
                                          uint64_t *after) {
    if (!edge->has_gates) return PF_GATES_OPEN;
    return pf_pass_gates(&partition->locks, key_set, pf_edge_gates(partition, edge), after);
}

/* Finds or adds the graph's node for a vertex. */
typedef pf_status pf_node_finder(const pf_partition *partition, pf_digraph *graph, uint32_t vertex,
                                 uint32_t *node);

/* Puts each key and exit on the nodes of its vertices. */
pf_status pf_add_objectives(const pf_partition *partition, pf_digraph *graph,
                            pf_node_finder *node_at);

/* The edge for a transition, and the node that it leaves. */
PF_INLINE pf_status pf_transition_edge(const pf_partition *partition, pf_digraph *graph,
                                       pf_node_finder *node_at, uint32_t transition, uint32_t *from,
                                       pf_digraph_edge *edge) {
    const pf_transition *step = &partition->transitions[transition];
    uint32_t to = 0;
    PF_TRY(node_at(partition, graph, step->source, from));
    PF_TRY(node_at(partition, graph, step->target, &to));
    *edge = (pf_digraph_edge){step->cost, to, .transition = transition,
                              .has_gates = step->gate_count > 0};
    return PF_OK;
}

/* A node for each region, and edges for the transitions. Free the graph even if this fails. */
pf_status pf_build_region_graph(const pf_partition *partition, pf_digraph *graph);

/* The node of a vertex in that graph; PF_ABSENT if it is solid, or nothing leads to its region. */
pf_status pf_find_region(const pf_partition *partition, const pf_digraph *graph, uint32_t vertex,
                         uint32_t *node);

#endif
