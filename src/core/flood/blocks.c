#include "core/flood/blocks.h"

enum {
    RECENT_BLOCKS = 8, /* kept after an edit, so that a door that shuts again finds its table */
    MARGIN = 2 * PF_BLOCK_SIDE,
    /* What tables may take, in bytes a cell. Plain floor has the caches of JPS too. */
    TABLE_SHARE = 58,
    PLAIN_TABLE_SHARE = 29,
};

typedef struct pf_block_pool {
    size_t references;
    pf_block **buckets;
    uint32_t bucket_count, count;
    size_t table_bytes;
    pf_block *recent[RECENT_BLOCKS];
    unsigned next_recent;
} pf_block_pool;

static const int32_t offsets[PF_DIRECTIONS] = {1, -1, 16, -16, 17, -17, 15, -15};

/* ---- Planes ---- */

static void transpose(const uint8_t *from, uint8_t *to) {
#if PF_VECTORS
    pf_bytes rows[PF_BYTES], zipped[PF_BYTES];
    memcpy(rows, from, sizeof rows);
    PF_UNROLL(4)
    for (int round = 0; round < 4; round++) {
        PF_UNROLL(8)
        for (int i = 0; i < 8; i++) {
            zipped[2 * i] = PF_SHUFFLE(pf_bytes, rows[i], rows[i + 8], 0, 16, 1, 17, 2, 18, 3, 19,
                                       4, 20, 5, 21, 6, 22, 7, 23);
            zipped[2 * i + 1] = PF_SHUFFLE(pf_bytes, rows[i], rows[i + 8], 8, 24, 9, 25, 10, 26, 11,
                                           27, 12, 28, 13, 29, 14, 30, 15, 31);
        }
        memcpy(rows, zipped, sizeof rows);
    }
    memcpy(to, rows, sizeof rows);
#else
    for (int i = 0; i < PF_BLOCK_CELLS; i++)
        to[i % PF_BLOCK_SIDE * PF_BLOCK_SIDE + i / PF_BLOCK_SIDE] = from[i];
#endif
}

/* In the mirror, east is south, west is north, and southwest is northeast. */
static void fill_columns(pf_block_planes planes[2]) {
    uint8_t *moves = planes[PF_BY_COLUMNS].moves;
    transpose(planes[PF_BY_ROWS].cost, planes[PF_BY_COLUMNS].cost);
    transpose(planes[PF_BY_ROWS].moves, moves);
    for (int i = 0; i < PF_BLOCK_CELLS; i += PF_BYTES) {
        const pf_bytes row = pf_bytes_at(moves + i);
        pf_store_bytes(moves + i, (row & 0x03) << 2 | (row & 0x0C) >> 2 | (row & 0x30) |
                                      (row & 0x40) << 1 | (row & 0x80) >> 1);
    }
}

/* A plane with room to read a neighbour of any cell. */
typedef struct {
    uint8_t before[MARGIN], cells[PF_BLOCK_CELLS], after[MARGIN];
} padded_plane;

static const uint8_t *pad(padded_plane *padded, const uint8_t *plane) {
    memset(padded->before, 0, MARGIN);
    memcpy(padded->cells, plane, PF_BLOCK_CELLS);
    memset(padded->after, 0, MARGIN);
    return (const uint8_t *)padded + MARGIN;
}

/* A move never leaves the block, so none wraps around from the end of a row. */
void pf_reverse_moves(const uint8_t *moves, uint8_t *reversed) {
    padded_plane padded;
    moves = pad(&padded, moves);
    for (int i = 0; i < PF_BLOCK_CELLS; i += PF_BYTES) {
        pf_bytes row = {0};
        PF_UNROLL(8)
        for (int direction = 0; direction < PF_DIRECTIONS; direction++)
            row |= pf_where_set(pf_bytes_at(moves + i + offsets[direction]) &
                                (uint8_t)(1 << pf_opposite(direction))) &
                   (uint8_t)(1 << direction);
        pf_store_bytes(reversed + i, row);
    }
}

static bool any_bits(const pf_block_bits *bits) {
    unsigned any = 0;
    for (int row = 0; row < PF_BLOCK_SIDE; row++) any |= bits->rows[row];
    return any;
}

/* The bits of the cells from `first` on, as a mask. */
PF_INLINE pf_bytes mask_at(const pf_block_bits *bits, unsigned first) {
    return pf_mask_of((unsigned)bits->rows[first / PF_BLOCK_SIDE] >> first % PF_BLOCK_SIDE);
}

static void clear_cells(uint8_t *plane, const pf_block_bits *bits) {
    for (unsigned i = 0; i < PF_BLOCK_CELLS; i += PF_BYTES)
        if (bits->rows[i / PF_BLOCK_SIDE])
            pf_store_bytes(plane + i, pf_bytes_at(plane + i) & ~mask_at(bits, i));
}

static void close_cells(pf_block_planes *planes, const pf_block_bits *closed, pf_corners corners) {
    clear_cells(planes->cost, closed);
    padded_plane padded;
    const uint8_t *costs = pad(&padded, planes->cost);
    for (int i = 0; i < PF_BLOCK_CELLS; i += PF_BYTES)
        pf_store_bytes(planes->moves + i,
                       pf_bytes_at(planes->moves + i) & pf_where_set(pf_bytes_at(costs + i)) &
                           pf_open_moves(costs + i, offsets, PF_DIRECTIONS, corners));
}

static void add_surcharges(pf_block_view *view, const pf_block_obstacles *obstacles) {
    const pf_block_bits *avoided = &obstacles->of[PF_AVOIDED],
                        *threatened = &obstacles->of[PF_THREATENED];
    if (!any_bits(avoided) && !any_bits(threatened)) return;
    for (unsigned i = 0; i < PF_BLOCK_CELLS; i += PF_BYTES)
        pf_store_bytes(view->own_surcharges + i,
                       (mask_at(avoided, i) & (1 << PF_AVOIDED)) |
                           (mask_at(threatened, i) & (1 << PF_THREATENED)));
    transpose(view->own_surcharges, view->own_surcharges + PF_BLOCK_CELLS);
    view->surcharges = view->own_surcharges;
}

void pf_patch_view(pf_block_view *view, const pf_grid_data *data,
                   const pf_block_obstacles *obstacles, pf_sense sense) {
    const bool closes = obstacles && any_bits(&obstacles->of[PF_CLOSED]);
    const bool stops = obstacles && any_bits(&obstacles->of[PF_STOP]);
    view->is_regular &= !stops;
    const bool reverses = sense == PF_FORWARD && !view->is_regular;
    if (obstacles) add_surcharges(view, obstacles);
    if (!closes && !stops && !reverses) return;
    pf_block_planes *planes = view->own_planes;
    *planes = *view->planes;
    if (closes) close_cells(planes, &obstacles->of[PF_CLOSED], pf_corner_rule(data));
    if (stops) clear_cells(planes->moves, &obstacles->of[PF_STOP]);
    if (reverses) pf_reverse_moves(planes->moves, planes->moves);
    fill_columns(planes);
    view->planes = planes;
}

/* ---- Gathering a block from the grid ---- */

typedef struct {
    pf_block_planes planes;
    pf_block_bits linked;
} block_content;

typedef struct {
    pf_bytes cost, moves, traits;
} gathered_row;

static gathered_row gather_square_row(const pf_grid_data *data, pf_axial first) {
    const pf_topology *topology = &data->topology;
    if (first.a >= topology->width || first.b >= topology->height) return (gathered_row){0};
    const int32_t index = pf_index_at(topology, first);
    const pf_bytes inside = pf_first_lanes(topology->width - first.a);
    return (gathered_row){pf_bytes_at(data->cost + index) & inside,
                          pf_bytes_at(data->moves + index) & inside,
                          pf_bytes_at(data->traits + index) & inside};
}

static gathered_row gather_staggered_row(const pf_grid_data *data, pf_axial point) {
    const pf_topology *topology = &data->topology;
    uint8_t planes[3][PF_BYTES] = {0};
    for (int lane = 0; lane < PF_BYTES; lane++, point.a++) {
        if (!pf_contains(topology, pf_cell_at(topology, point))) continue;
        const int32_t index = pf_index_at(topology, point);
        planes[0][lane] = data->cost[index];
        planes[1][lane] = data->moves[index];
        planes[2][lane] = data->traits[index];
    }
    gathered_row row = {pf_bytes_at(planes[0]), pf_bytes_at(planes[1]), pf_bytes_at(planes[2])};
    if (topology->moves == 6) row.moves = (row.moves & 0x0F) | (row.moves & 0x30) << 2;
    return row;
}

static void gather(const pf_grid_data *data, pf_block_position position, block_content *content) {
    enum {
        WESTWARD = 1 << PF_WEST | 1 << PF_NORTHWEST | 1 << PF_SOUTHWEST,
        EASTWARD = 1 << PF_EAST | 1 << PF_NORTHEAST | 1 << PF_SOUTHEAST,
        NORTHWARD = 1 << PF_NORTH | 1 << PF_NORTHWEST | 1 << PF_NORTHEAST,
        SOUTHWARD = 1 << PF_SOUTH | 1 << PF_SOUTHWEST | 1 << PF_SOUTHEAST,
    };
    const bool may_link = data->links.ends || data->seam_moves || data->jumps;
    content->linked = (pf_block_bits){0};
    for (int x = 0; x < PF_BLOCK_SIDE; x += PF_BYTES) {
        const pf_bytes sideways =
            (pf_first_lanes(1 - x) & WESTWARD) | (~pf_first_lanes(PF_BLOCK_PERIOD - x) & EASTWARD);
        for (int y = 0; y < PF_BLOCK_SIDE; y++) {
            const int offset = y * PF_BLOCK_SIDE + x;
            const pf_axial first = pf_point_in(position, offset);
            const gathered_row row = data->topology.stagger ? gather_staggered_row(data, first)
                                                            : gather_square_row(data, first);
            const uint8_t upright = y == 0 ? NORTHWARD : y == PF_BLOCK_PERIOD ? SOUTHWARD : 0;
            pf_store_bytes(content->planes.cost + offset, row.cost);
            pf_store_bytes(content->planes.moves + offset, row.moves & ~(sideways | upright));
            if (!may_link || y == PF_BLOCK_PERIOD) continue;
            const pf_bytes linked = data->jumps ? row.cost : row.traits & PF_LINKED;
            content->linked.rows[y] |= (uint16_t)(pf_mask_bits(pf_where_set(linked)) << x & 0x7FFF);
        }
    }
}

/* Whether every move can be taken back, and floor is joined to the floor beside and below it. */
static bool is_regular(const pf_block_planes *planes) {
    uint8_t reversed[PF_BLOCK_CELLS];
    pf_reverse_moves(planes[PF_BY_ROWS].moves, reversed);
    pf_bytes missing = {0};
    for (const pf_block_planes *plane = planes; plane < planes + 2; plane++)
        for (int i = 0; i < PF_BLOCK_CELLS - PF_BLOCK_SIDE; i += PF_BYTES)
            missing |= pf_where_set(pf_bytes_at(plane->cost + i)) &
                       pf_where_set(pf_bytes_at(plane->cost + i + PF_BLOCK_SIDE)) &
                       ~pf_bytes_at(plane->moves + i) & (1 << PF_SOUTH);
    return !pf_any_set(missing) && memcmp(reversed, planes[PF_BY_ROWS].moves, sizeof reversed) == 0;
}

/* ---- The pool ---- */

static uint32_t hash_of(const block_content *content) {
    uint64_t words[sizeof *content / sizeof(uint64_t)], sums[4] = {0};
    memcpy(words, content, sizeof words);
    for (size_t i = 0; i < PF_COUNT(words); i++) {
        const uint64_t product = (sums[i % 4] ^ words[i]) * UINT64_C(0x9E3779B97F4A7C15);
        sums[i % 4] = product << 29 | product >> 35;
    }
    return (uint32_t)((sums[0] + 3 * sums[1] + 5 * sums[2] + 7 * sums[3]) *
                          UINT64_C(0xD6E8FEB86659FD93) >>
                      32);
}

static pf_block **bucket_of(const pf_block_pool *pool, uint32_t hash) {
    return &pool->buckets[hash & (pool->bucket_count - 1)];
}

static bool grow_pool(pf_block_pool *pool, const pf_allocator *allocator) {
    pf_block_pool grown = *pool;
    grown.bucket_count = PF_MAX(4 * pool->bucket_count, 64U);
    grown.buckets = pf_allocate_zeroed(allocator, grown.bucket_count, sizeof(pf_block *));
    if (!grown.buckets) return false;
    for (uint32_t i = 0; i < pool->bucket_count; i++) {
        for (pf_block *block = pool->buckets[i], *next = NULL; block; block = next) {
            next = block->next;
            block->next = *bucket_of(&grown, block->hash);
            *bucket_of(&grown, block->hash) = block;
        }
    }
    pf_free(allocator, pool->buckets);
    *pool = grown;
    return true;
}

static pf_block *intern(pf_block_pool *pool, const pf_grid_data *data,
                        const block_content *content) {
    if (pool->count >= pool->bucket_count && !grow_pool(pool, &data->allocator)) return NULL;
    const uint32_t hash = hash_of(content);
    for (pf_block *block = *bucket_of(pool, hash); block; block = block->next)
        if (block->hash == hash &&
            memcmp(block->planes, &content->planes, sizeof content->planes) == 0 &&
            memcmp(&block->linked, &content->linked, sizeof content->linked) == 0)
            return block;
    void *memory = pf_allocate(&data->allocator, 1, sizeof(pf_block) + PF_CACHE_LINE);
    if (!memory) return NULL;
    pf_block *block = pf_cache_aligned(memory);
    memset(block, 0, offsetof(pf_block, border_cost));
    block->planes[PF_BY_ROWS] = content->planes;
    fill_columns(block->planes);
    for (int side = 0; side < PF_SIDES; side++) {
        const pf_block_planes *planes =
            &block->planes[side < PF_SOUTH ? PF_BY_COLUMNS : PF_BY_ROWS];
        const int first = side % 2 ? 0 : PF_BLOCK_PERIOD * PF_BLOCK_SIDE;
        memcpy(block->border_cost + side * PF_BLOCK_SIDE, planes->cost + first, PF_BLOCK_SIDE);
        memcpy(block->border_moves + side * PF_BLOCK_SIDE, planes->moves + first, PF_BLOCK_SIDE);
    }
    block->linked = content->linked;
    block->has_links = any_bits(&content->linked);
    block->is_regular =
        (data->stats.oneways == 0 && data->stats.fenced == 0) || is_regular(block->planes);
    block->component_count = -1;
    block->hash = hash;
    block->memory = memory;
    block->next = *bucket_of(pool, hash);
    pool->count++;
    return *bucket_of(pool, hash) = block;
}

static void release(const pf_blocks *blocks, pf_block *block) {
    if (!block || --block->references > 0) return;
    pf_block_pool *pool = blocks->pool;
    pf_block **link = bucket_of(pool, block->hash);
    while (*link != block) link = &(*link)->next;
    *link = block->next;
    pool->count--;
    pool->table_bytes -= pf_allocation_size(block->table_memory);
    pf_free(&blocks->data->allocator, block->table_memory);
    pf_free(&blocks->data->allocator, block->memory);
}

bool pf_blocks_open(pf_blocks *blocks) {
    if (blocks->by_id) return true;
    blocks->tables = pf_allocate_zeroed(&blocks->data->allocator, (size_t)blocks->count,
                                        sizeof(pf_table_address) + sizeof(pf_block *));
    if (blocks->tables) blocks->by_id = (pf_block **)(blocks->tables + blocks->count);
    return blocks->tables;
}

pf_block *pf_gather_block(pf_blocks *blocks, int32_t id, pf_block_position position) {
    const pf_grid_data *data = blocks->data;
    if (!pf_blocks_open(blocks)) return NULL;
    block_content content;
    gather(data, position, &content);
    pf_block *block = intern(blocks->pool, data, &content);
    if (block) block->references++;
    return blocks->by_id[id] = block;
}

bool pf_add_table(pf_blocks *blocks, pf_block *block, size_t bytes) {
    const pf_grid_data *data = blocks->data;
    const size_t share = pf_is_plain(data) ? PLAIN_TABLE_SHARE : TABLE_SHARE;
    if (blocks->pool->table_bytes + bytes >
        share * (size_t)(data->topology.width * data->topology.height))
        return false;
    block->table_memory = pf_allocate(&data->allocator, 1, bytes + PF_CACHE_LINE);
    if (!block->table_memory) return false;
    block->table = pf_cache_aligned(block->table_memory);
    blocks->pool->table_bytes += pf_allocation_size(block->table_memory);
    return true;
}

/* ---- A grid's blocks ---- */

/* The columns of the blocks that may hold a cell. In points, a staggered grid is a slanted box. */
static pf_block_row span_of(const pf_topology *topology, int32_t row) {
    const pf_cell extent =
        pf_as_rows(topology->stagger, (pf_cell){topology->width, topology->height});
    int32_t first = 0, last = extent.x - 1;
    if (topology->stagger) {
        const int32_t low = row * PF_BLOCK_PERIOD - topology->b_shift, high = low + PF_BLOCK_PERIOD;
        first = PF_MAX(-high, low);
        last = PF_MIN(extent.y - 1 - low, high + 2 * extent.x);
    }
    const int32_t first_column = pf_first_block((pf_axial){first, 0}).column;
    return (pf_block_row){first_column, PF_MAX(last, first) / PF_BLOCK_PERIOD - first_column + 1,
                          0};
}

pf_blocks *pf_blocks_create(const pf_grid_data *data, const pf_blocks *kin) {
    const pf_topology *topology = &data->topology;
    const int32_t height =
        pf_as_rows(topology->stagger, (pf_cell){topology->width, topology->height}).y;
    const int32_t row_count =
        (topology->stagger ? topology->b_shift + height / 2 : height - 1) / PF_BLOCK_PERIOD + 1;
    pf_blocks *blocks = pf_allocate_zeroed(
        &data->allocator, 1, sizeof *blocks + (size_t)row_count * sizeof(pf_block_row));
    if (!blocks) return NULL;
    blocks->pool = kin ? kin->pool : pf_allocate_zeroed(&data->allocator, 1, sizeof *blocks->pool);
    if (!blocks->pool) {
        pf_free(&data->allocator, blocks);
        return NULL;
    }
    blocks->pool->references++;
    blocks->data = data;
    blocks->row_count = row_count;
    for (int32_t row = 0; row < row_count; row++) {
        blocks->rows[row] = span_of(topology, row);
        blocks->rows[row].first_id = blocks->count;
        blocks->count += blocks->rows[row].columns;
    }
    return blocks;
}

pf_blocks *pf_blocks_copy(const pf_blocks *blocks, const pf_grid_data *data) {
    pf_blocks *copy = pf_duplicate(&data->allocator, blocks, 1, pf_allocation_size(blocks));
    if (!copy) return NULL;
    copy->data = data;
    copy->pool->references++;
    if (!blocks->by_id) return copy;
    copy->tables =
        pf_duplicate(&data->allocator, blocks->tables, 1, pf_allocation_size(blocks->tables));
    copy->by_id = copy->tables ? (pf_block **)(copy->tables + copy->count) : NULL;
    if (!copy->tables) {
        pf_blocks_destroy(copy);
        return NULL;
    }
    for (int32_t id = 0; id < copy->count; id++)
        if (copy->by_id[id]) copy->by_id[id]->references++;
    return copy;
}

void pf_blocks_destroy(pf_blocks *blocks) {
    if (!blocks) return;
    const pf_allocator *allocator = &blocks->data->allocator;
    for (int32_t id = 0; blocks->by_id && id < blocks->count; id++)
        release(blocks, blocks->by_id[id]);
    if (--blocks->pool->references == 0) {
        for (int i = 0; i < RECENT_BLOCKS; i++) release(blocks, blocks->pool->recent[i]);
        pf_free(allocator, blocks->pool->buckets);
        pf_free(allocator, blocks->pool);
    }
    pf_free(allocator, blocks->tables);
    pf_free(allocator, blocks);
}

size_t pf_blocks_bytes(const pf_blocks *blocks) {
    const pf_block_pool *pool = blocks->pool;
    return pf_allocation_size(blocks) + pf_allocation_size(blocks->tables) + sizeof *pool +
           pf_allocation_size(pool->buckets) + pool->count * (sizeof(pf_block) + PF_CACHE_LINE) +
           pool->table_bytes;
}

bool pf_next_block(const pf_blocks *blocks, int32_t *id, pf_block_position *position) {
    if (++*id == blocks->count) return false;
    if (*id == 0) position->row = 0;
    const pf_block_row *row = &blocks->rows[position->row];
    if (*id == row->first_id + row->columns) row = &blocks->rows[++position->row];
    position->column = (int16_t)(row->first_column + *id - row->first_id);
    return true;
}

static void forget(pf_blocks *blocks, pf_axial first_point, pf_axial last_point) {
    const pf_block_position first = pf_first_block(first_point), last = pf_home_block(last_point);
    pf_block_pool *pool = blocks->pool;
    for (pf_block_position position = first; position.row <= last.row; position.row++) {
        for (position.column = first.column; position.column <= last.column; position.column++) {
            const int32_t id = pf_block_id(blocks, position);
            if (id < 0) continue;
            blocks->edit_log[blocks->edit_count++ % PF_EDIT_LOG_SIZE] = position;
            if (!blocks->by_id || !blocks->by_id[id]) continue;
            pf_block **recent = &pool->recent[pool->next_recent++ % RECENT_BLOCKS];
            release(blocks, *recent);
            *recent = blocks->by_id[id];
            blocks->by_id[id] = NULL;
            blocks->tables[id] = (pf_table_address){0};
        }
    }
}

/* On a staggered grid, a box is slanted among the points. */
static void forget_box(pf_blocks *blocks, pf_box box) {
    pf_box points = {{INT32_MAX, INT32_MAX}, {-1, -1}};
    for (int corner = 0; corner < 4; corner++) {
        const pf_axial point =
            pf_point_of(&blocks->data->topology, (pf_cell){corner % 2 ? box.last.x : box.first.x,
                                                           corner / 2 ? box.last.y : box.first.y});
        points = pf_box_with(points, (pf_cell){point.a, point.b});
    }
    forget(blocks, (pf_axial){points.first.x, points.first.y},
           (pf_axial){points.last.x, points.last.y});
}

/* A move that an edit changes has both its ends, and any corner that it passes, in one block. So
 * only the blocks in which the body can cover the cell are touched, unless the move may cross a
 * seam. From the side, it may also change what holds the body in the next block. */
int pf_blocks_notice_edit(pf_blocks *blocks, const pf_grid_edit *edit) {
    const pf_grid_data *data = blocks->data;
    const uint64_t before = blocks->edit_count;
    const pf_axial point = pf_point_of(&data->topology, edit->cell);
    const int32_t reach = edit->kind == PF_LINK_EDIT ? 0 : data->movement.size - 1;
    const bool uses_boxes = edit->boxes.crosses_seam || data->footing;
    for (int i = 0; uses_boxes && i < edit->boxes.count; i++)
        forget_box(blocks, edit->boxes.items[i]);
    if (!uses_boxes) forget(blocks, (pf_axial){point.a - reach, point.b - reach}, point);
    if (edit->kind == PF_LINK_EDIT) {
        const pf_axial other = pf_point_of(&data->topology, edit->other);
        forget(blocks, other, other);
    }
    return (int)(blocks->edit_count - before);
}
