#include "core/flood/nodes.h"

void pf_nodes_free(pf_flood_nodes *nodes, const pf_allocator *allocator) {
    pf_free(allocator, nodes->memory);
    *nodes = (pf_flood_nodes){0};
}

void pf_nodes_clear(pf_flood_nodes *nodes) {
    for (; nodes->reached_count > 0; nodes->reached_count--) {
        pf_flood_node *node = pf_reached_node(nodes, nodes->reached_count - 1);
        pf_blank_node(node);
        nodes->kernels->clear(pf_side_of(nodes, node, PF_WEST), 2);
        nodes->kernels->clear(pf_side_of(nodes, node, PF_EAST), 1);
        nodes->kernels->clear(pf_side_of(nodes, node, PF_SOUTH), 1);
    }
}

static pf_block_position position_at(const pf_flood_nodes *nodes, int32_t x, int32_t y) {
    return (pf_block_position){(int16_t)(x - nodes->shear * y), (int16_t)y};
}

static int32_t shear_for(const pf_blocks *blocks) {
    if (!blocks->data->topology.stagger) return 0;
    return blocks->rows[blocks->row_count - 1].first_column < blocks->rows->first_column ? 1 : -1;
}

/* Sets the extent of both axes. */
static void measure(pf_flood_nodes *nodes, const pf_blocks *blocks) {
    nodes->shear = shear_for(blocks);
    int32_t first = INT32_MAX, end = INT32_MIN;
    for (int32_t y = 0; y < blocks->row_count; y++) {
        const int32_t column = blocks->rows[y].first_column + nodes->shear * y;
        first = PF_MIN(first, column);
        end = PF_MAX(end, column + blocks->rows[y].columns);
    }
    nodes->columns = (pf_node_axis){.first = first - 1, .count = end - first + 2};
    nodes->rows = (pf_node_axis){.first = -1, .count = blocks->row_count + 2};
}

typedef struct {
    int32_t first, last;
} line_span;

/* The lines to hold, so that this one is surrounded. A run of held lines doubles, and a new run is
 * in proportion to all that are held, so the nodes are seldom moved. */
static line_span span_around(const pf_node_axis *old, const pf_node_axis *axis, int32_t line) {
    line_span run = {line, line};
    if (pf_axis_holds(old, line, 1)) return run;
    while (pf_axis_holds(old, run.first - 1, 0)) run.first--;
    while (pf_axis_holds(old, run.last + 1, 0)) run.last++;
    const int32_t margin = 2 + PF_MAX((run.last - run.first) / 2, old->held_count / 8);
    return (line_span){PF_MAX(run.first - margin, axis->first),
                       PF_MIN(run.last + margin, axis->first + axis->count - 1)};
}

static int32_t count_with(const pf_node_axis *old, line_span added) {
    int32_t count = old->held_count;
    for (int32_t line = added.first; line <= added.last; line++)
        count += !pf_axis_holds(old, line, 0);
    return count;
}

static void lay_out(pf_node_axis *axis, const pf_node_axis *old, line_span added, size_t step) {
    pf_node_line *lines = axis->lines;
    for (int32_t i = 0, offset = 0; i < axis->count; i++) {
        const int32_t line = axis->first + i;
        const bool is_held =
            (line >= added.first && line <= added.last) || pf_axis_holds(old, line, 0);
        lines[i] = (pf_node_line){offset, is_held};
        if (!is_held) continue;
        offset += (int32_t)step;
        if (i >= 2 && lines[i - 1].depth && lines[i - 2].depth) lines[i - 1].depth = 2;
    }
}

/* Copies each node that `old` holds, and makes the others blank. */
static void fill(pf_flood_nodes *nodes, const pf_flood_nodes *old, const pf_blocks *blocks) {
    const pf_node_axis *columns = &nodes->columns, *rows = &nodes->rows;
    for (int32_t y = rows->first; y < rows->first + rows->count; y++) {
        for (int32_t x = columns->first;
             pf_axis_holds(rows, y, 0) && x < columns->first + columns->count; x++) {
            if (!pf_axis_holds(columns, x, 0)) continue;
            const pf_block_position position = position_at(nodes, x, y);
            pf_flood_node *node = pf_node_at(nodes, position);
            if (pf_nodes_hold(old, position, 0)) {
                memcpy(node, pf_node_at(old, position), (size_t)nodes->node_size);
                continue;
            }
            node->address = pf_block_address_of(blocks, position);
            pf_blank_node(node);
            nodes->kernels->clear(pf_side_of(nodes, node, PF_WEST), 2);
        }
    }
    for (uint32_t i = 0; i < old->reached_count; i++) nodes->reached[i] = old->reached[i];
}

pf_status pf_nodes_grow(pf_flood_nodes *nodes, const pf_blocks *blocks,
                        pf_block_position position) {
    pf_flood_nodes grown = *nodes;
    if (!nodes->memory) measure(&grown, blocks);
    const line_span columns = span_around(&nodes->columns, &grown.columns,
                                          pf_sheared_column(&grown, position)),
                    rows = span_around(&nodes->rows, &grown.rows, position.row);
    grown.columns.held_count = count_with(&nodes->columns, columns);
    grown.rows.held_count = count_with(&nodes->rows, rows);

    const size_t count = pf_node_count(&grown),
                 size = sizeof(pf_flood_node) + 2 * PF_BLOCK_SIDE * nodes->kernels->lane_size,
                 line_count = (size_t)grown.columns.count + (size_t)grown.rows.count;
    grown.memory = pf_allocate(&blocks->data->allocator, 1,
                               PF_CACHE_LINE + count * size + line_count * sizeof(pf_node_line) +
                                   (count + 1) * sizeof *grown.reached);
    if (!grown.memory) return PF_NO_MEMORY;
    grown.array = pf_cache_aligned(grown.memory);
    grown.columns.lines = (pf_node_line *)(grown.array + count * size);
    grown.rows.lines = grown.columns.lines + grown.columns.count;
    grown.reached = (pf_block_position *)(grown.rows.lines + grown.rows.count);
    grown.node_size = (ptrdiff_t)size;
    grown.south = (grown.columns.held_count + grown.shear) * grown.node_size;
    lay_out(&grown.columns, &nodes->columns, columns, size);
    lay_out(&grown.rows, &nodes->rows, rows, (size_t)grown.columns.held_count * size);
    fill(&grown, nodes, blocks);
    pf_free(&blocks->data->allocator, nodes->memory);
    *nodes = grown;
    return PF_OK;
}
