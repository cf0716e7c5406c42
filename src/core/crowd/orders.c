#include "core/crowd/orders.h"

#include <assert.h>

#include "core/search/query.h"

enum {
    MARGIN = 8, /* how many steps an actor can be pushed back before it needs a new flood */
    BUSY_ORDER =
        3, /* an order that has needed this many floods keeps a field, as a shared one does */
    KEPT_CELLS = 1 << 24, /* the cells of the grid, times the fields that are kept */
    FEWEST_KEPT_FIELDS = 6,
    MOST_KEPT_FIELDS = 64,
    FLOOD_WORK = 1000, /* beside that of its cells */
    COPY_WORK = 400,
};

static const pf_allocator *allocator_of(const pf_orders *orders) {
    return &orders->grid->data->allocator;
}

/* ---- Sharing ---- */

static uint32_t mix(uint32_t hash, pf_cell cell) {
    hash = (hash ^ ((uint32_t)cell.y << 16 ^ (uint32_t)cell.x)) * 0x9E3779B1U;
    return hash ^ hash >> 16;
}

static uint32_t hash_of(const pf_order_key *key) {
    const pf_options *options = &key->options;
    uint32_t hash = mix(0, key->cell);
    for (size_t i = 0; i < options->blocked.count; i++) hash = mix(hash, options->blocked.items[i]);
    for (size_t i = 0; i < options->avoid.count; i++) hash = mix(hash, options->avoid.items[i]);
    return hash;
}

static bool same_cells(pf_cells one, pf_cells other) {
    return one.count == other.count &&
           (one.count == 0 || memcmp(one.items, other.items, one.count * sizeof *one.items) == 0);
}

bool pf_order_matches(const pf_order *order, const pf_order_key *key) {
    const pf_options *one = &order->key.options, *other = &key->options;
    return pf_cells_equal(order->key.cell, key->cell) && order->key.kind == key->kind &&
           order->key.grid == key->grid && one->within == other->within &&
           one->sight == other->sight && one->closest == other->closest &&
           one->avoid_cost == other->avoid_cost && one->has_max_cost == other->has_max_cost &&
           (!one->has_max_cost || one->max_cost == other->max_cost) &&
           same_cells(one->blocked, other->blocked) && same_cells(one->avoid, other->avoid);
}

static pf_order **bucket_of(const pf_orders *orders, uint32_t hash) {
    return &orders->buckets[hash & (orders->bucket_count - 1)];
}

static void insert(pf_orders *orders, pf_order *order) {
    order->next = *bucket_of(orders, order->hash);
    *bucket_of(orders, order->hash) = order;
}

static pf_status add_buckets(pf_orders *orders) {
    pf_order **old = orders->buckets;
    const uint32_t old_count = orders->bucket_count, count = PF_MAX(2 * old_count, 4U);
    pf_order **buckets = pf_allocate_zeroed(allocator_of(orders), count, sizeof *buckets);
    if (!buckets) return PF_NO_MEMORY;
    orders->buckets = buckets;
    orders->bucket_count = count;
    for (uint32_t i = 0; i < old_count; i++) {
        for (pf_order *order = old[i], *next = NULL; order; order = next) {
            next = order->next;
            insert(orders, order);
        }
    }
    pf_free(allocator_of(orders), old);
    return PF_OK;
}

static pf_cells copy_list(pf_cell *copy, pf_cells list) {
    return (pf_cells){memcpy(copy, list.count ? list.items : copy + 1, list.count * sizeof *copy),
                      list.count};
}

static pf_status set_key(pf_orders *orders, pf_order *order, const pf_order_key *key) {
    const pf_cells blocked = key->options.blocked, avoid = key->options.avoid,
                   goal = {&key->cell, 1};
    const pf_obstacles obstacles = {blocked, avoid,
                                    .threats = key->kind == PF_FLEE ? goal : (pf_cells){0}};
    order->key = *key;
    const pf_topology *topology = &key->grid->data->topology;
    order->point =
        pf_contains(topology, key->cell) ? pf_point_of(topology, key->cell) : (pf_axial){0};
    order->has_obstacles = pf_any_obstacles(obstacles);
    if (!order->has_obstacles) return PF_OK;
    PF_TRY(PF_RESERVE(allocator_of(orders), order->cells, blocked.count + avoid.count + 1));
    order->key.options.blocked = copy_list(order->cells, blocked);
    order->key.options.avoid = copy_list(order->cells + blocked.count, avoid);
    return pf_obstacle_map_fill(&order->obstacles, key->grid->data, obstacles,
                                key->options.avoid_cost, (pf_cells[]){goal, {0}});
}

pf_status pf_order_acquire(pf_orders *orders, const pf_order_key *key, pf_order **result) {
    const uint32_t hash = hash_of(key);
    if (orders->count == orders->bucket_count) PF_TRY(add_buckets(orders));
    pf_order *order = *bucket_of(orders, hash);
    while (order && (order->hash != hash || !pf_order_matches(order, key))) order = order->next;
    if (!order) {
        if (!orders->spare)
            orders->spare = pf_allocate_zeroed(allocator_of(orders), 1, sizeof *order);
        order = orders->spare;
        if (!order) return PF_NO_MEMORY;
        PF_TRY(set_key(orders, order, key));
        orders->spare = order->next;
        orders->count++;
        order->hash = hash;
        order->revision = key->grid->revision;
        order->places = (pf_places){.items = order->places.items};
        insert(orders, order);
    }
    order->users++;
    *result = order;
    return PF_OK;
}

/* A field that is not in use must not point at an agent's grid, which may be destroyed. */
static void park(const pf_orders *orders, pf_kept_field *kept) {
    const pf_status status =
        pf_field_reset(kept->field, orders->grid, (pf_cell){0}, &(pf_options){0}, false);
    assert(status == PF_OK);
    (void)status;
    *kept = (pf_kept_field){.field = kept->field};
}

static bool keeps_field(const pf_orders *orders, const pf_order *order) {
    return order->field > 0 && orders->fields[order->field].owner == order;
}

static void spare_block(pf_orders *orders, pf_distance_block *block) {
    block->owner = NULL;
    block->next_spare = orders->spare_blocks[block->width];
    orders->spare_blocks[block->width] = block;
}

static void drop_blocks(pf_orders *orders, pf_order *order) {
    for (uint32_t number = 1; number <= order->table.count; number++)
        spare_block(orders, order->blocks[number]);
    pf_block_table_clear(&order->table);
    order->extent = (pf_field_extent){0};
    order->paid = 0;
}

void pf_order_forget(pf_orders *orders, pf_order *order) {
    drop_blocks(orders, order);
    order->floods = 0;
    if (keeps_field(orders, order)) park(orders, &orders->fields[order->field]);
}

void pf_order_release(pf_orders *orders, pf_order **released) {
    pf_order *order = *released;
    *released = NULL;
    if (!order || --order->users > 0) return;
    pf_order_forget(orders, order);
    pf_order **link = bucket_of(orders, order->hash);
    while (*link != order) link = &(*link)->next;
    *link = order->next;
    order->next = orders->spare;
    orders->spare = order;
    orders->count--;
}

void pf_orders_free(pf_orders *orders) {
    const pf_allocator *allocator = allocator_of(orders);
    assert(orders->count == 0);
    for (pf_order *order = orders->spare, *next = NULL; order; order = next) {
        next = order->next;
        pf_free(allocator, order->table.slots);
        pf_free(allocator, order->blocks);
        pf_free(allocator, order->cells);
        pf_free(allocator, order->places.items);
        pf_obstacle_map_free(&order->obstacles, allocator);
        pf_free(allocator, order);
    }
    for (size_t i = 0; i < PF_COUNT(orders->spare_blocks); i++) {
        for (pf_distance_block *block = orders->spare_blocks[i], *next = NULL; block;
             block = next) {
            next = block->next_spare;
            pf_free(allocator, block);
        }
    }
    for (int i = 0; i < orders->field_count; i++) pf_field_destroy(orders->fields[i].field);
    pf_free(allocator, orders->fields);
    pf_free(allocator, orders->buckets);
}

static size_t list_bytes(const pf_order *order) {
    size_t bytes = 0;
    for (; order; order = order->next)
        bytes += sizeof *order + pf_allocation_size(order->table.slots) +
                 pf_allocation_size(order->blocks) + pf_allocation_size(order->cells) +
                 pf_allocation_size(order->places.items) + pf_obstacle_map_bytes(&order->obstacles);
    return bytes;
}

size_t pf_orders_bytes(const pf_orders *orders) {
    size_t bytes = orders->block_bytes + list_bytes(orders->spare) +
                   pf_allocation_size(orders->buckets) + pf_allocation_size(orders->fields);
    for (uint32_t i = 0; i < orders->bucket_count; i++) bytes += list_bytes(orders->buckets[i]);
    for (int i = 0; i < orders->field_count; i++) bytes += pf_field_bytes(orders->fields[i].field);
    return bytes;
}

pf_known_distance pf_look_up_distance(const pf_order *order, pf_axial point,
                                      const pf_distance_block **last) {
    const uint32_t number = pf_block_table_find(&order->table, pf_home_block(point));
    if (!number) return (pf_known_distance){0, false};
    const pf_distance_block *block = *last = order->blocks[number];
    const pf_cost value = pf_value_in_copy(block, pf_offset_in_copy(block, point));
    if (value <= block->most) return (pf_known_distance){value, true};
    if (order->extent.is_complete && block->most == order->extent.most)
        return (pf_known_distance){PF_UNREACHED, true};
    return (pf_known_distance){block->most + 1, false};
}

/* ---- Choosing a field ---- */

static pf_status add_field(pf_orders *orders) {
    PF_TRY(PF_RESERVE(allocator_of(orders), orders->fields, (size_t)orders->field_count + 1));
    pf_kept_field *kept = &orders->fields[orders->field_count];
    *kept = (pf_kept_field){0};
    PF_TRY(pf_field_create(orders->grid, (pf_cells){&(pf_cell){0}, 1}, NULL, &kept->field));
    orders->field_count++;
    return PF_OK;
}

/* A free field, else a new one, else the one that was used longest ago. */
static pf_status choose_kept_field(pf_orders *orders, int *chosen) {
    const int most = PF_MAX(KEPT_CELLS / orders->grid->data->topology.size, FEWEST_KEPT_FIELDS);
    *chosen = orders->field_count - 1;
    for (int i = 1; i < orders->field_count; i++)
        if (orders->fields[i].last_use < orders->fields[*chosen].last_use) *chosen = i;
    if (*chosen > 0 &&
        (!orders->fields[*chosen].owner || orders->field_count > PF_MIN(most, MOST_KEPT_FIELDS)))
        return PF_OK;
    *chosen = orders->field_count;
    return add_field(orders);
}

static pf_status take_field(pf_orders *orders, pf_order *order) {
    if (orders->field_count == 0) PF_TRY(add_field(orders));
    int chosen = 0;
    if (pf_order_is_shared(order) || order->floods >= BUSY_ORDER)
        PF_TRY(choose_kept_field(orders, &chosen));
    pf_kept_field *kept = &orders->fields[chosen];
    const pf_order_key *key = &order->key;
    const bool flees = key->kind == PF_FLEE;
    const pf_cell source = flees ? key->cell : pf_goal_on_ground(key->grid, key->cell);
    const pf_status status = pf_field_reset(kept->field, key->grid, source, &key->options, flees);
    kept->owner = order;
    if (status != PF_OK) park(orders, kept);
    order->field = chosen;
    order->paid = 0;
    return status;
}

/* ---- Copying distances ---- */

typedef struct {
    pf_orders *orders;
    pf_order *order;
    pf_field *field;
    pf_field_extent extent;
} block_copier;

static pf_status make_spare_block(pf_orders *orders, pf_value_width width) {
    if (orders->spare_blocks[width]) return PF_OK;
    const size_t size = sizeof(pf_distance_block) + ((size_t)PF_BLOCK_CELLS << width);
    pf_distance_block *block = pf_allocate(allocator_of(orders), 1, size);
    if (!block) return PF_NO_MEMORY;
    block->width = width;
    orders->block_bytes += size;
    spare_block(orders, block);
    return PF_OK;
}

static void copy_values(pf_distance_block *block, const void *values) {
    const size_t size = (size_t)PF_BLOCK_CELLS << block->width;
    const uint32_t *restrict from = values;
    uint16_t *restrict shorts = (uint16_t *)block->values;
    if (!values) {
        memset(block->values, UINT8_MAX, size);
    } else if (block->width == PF_16_BITS) {
        for (int i = 0; i < PF_BLOCK_CELLS; i++)
            shorts[i] = (uint16_t)(from[i] >> 15 ? UINT16_MAX : from[i]);
    } else {
        memcpy(block->values, values, size);
    }
}

/* Copies the point's home block, unless the copy that the order has is as good. */
static pf_status copy_block_at(block_copier *copier, pf_axial point) {
    pf_orders *orders = copier->orders;
    pf_order *order = copier->order;
    const pf_cost most = copier->extent.most;
    const pf_block_position position = pf_home_block(point);
    const uint32_t old = pf_block_table_find(&order->table, position);
    if (old && order->blocks[old]->most >= most) return PF_OK;
    const pf_value_width width = copier->extent.is_wide ? PF_64_BITS
                                 : most > INT16_MAX     ? PF_32_BITS
                                                        : PF_16_BITS;
    const void *values = NULL;
    PF_TRY(pf_field_block_values(copier->field, position, &values));
    PF_TRY(make_spare_block(orders, width));
    PF_TRY(PF_RESERVE(allocator_of(orders), order->blocks, order->table.count + 2));
    const uint32_t number = pf_block_table_add(&order->table, allocator_of(orders), position);
    if (!number) return PF_NO_MEMORY;
    if (old) spare_block(orders, order->blocks[old]);
    pf_distance_block *block = order->blocks[number] = orders->spare_blocks[width];
    orders->spare_blocks[width] = block->next_spare;
    *block = (pf_distance_block){order, pf_block_corner(position), most, .width = width};
    copy_values(block, values);
    orders->budget -= COPY_WORK;
    return PF_OK;
}

/* Walks down from `cell`, copying the blocks of each cell and its neighbours, until it has gone
 * some way with nothing new to copy. */
static pf_status copy_way(block_copier *copier, pf_axial point) {
    const pf_order *order = copier->order;
    const pf_grid_data *data = order->key.grid->data;
    const bool joins_others = order->table.count > 0;
    const pf_distance_block *last = NULL;
    PF_TRY(copy_block_at(copier, point));
    pf_cost here = pf_read_distance(order, point, &last).value;
    for (int quiet_steps = 0; !joins_others || quiet_steps < 2 * PF_BLOCK_SIDE; quiet_steps++) {
        pf_cost best = PF_UNREACHED, lowest = here;
        pf_axial next = point;
        pf_edges edges = pf_edges_at(data, pf_index_at(&data->topology, point), PF_FORWARD);
        while (pf_edges_next(&edges)) {
            const pf_axial to = pf_point_across(&edges, point);
            pf_known_distance distance = pf_read_distance(order, to, &last);
            if (!distance.is_known && distance.value <= copier->extent.most) {
                PF_TRY(copy_block_at(copier, to));
                distance = pf_read_distance(order, to, &last);
                quiet_steps = 0;
            }
            if (!distance.is_known || distance.value >= here) continue;
            const pf_cost total = distance.value + pf_edge_cost(&edges, copier->extent.metric);
            if (total > best ||
                (total == best && pf_longer_side(order, to) >= pf_longer_side(order, next)))
                continue;
            best = total;
            lowest = distance.value;
            next = to;
        }
        if (lowest == here) break;
        here = lowest;
        point = next;
    }
    return PF_OK;
}

/* The cells of a diamond as wide as the flood. A flee field is always flooded whole, twice. */
static int64_t flood_price(const pf_order *order, pf_field_extent extent) {
    const pf_grid_stats *stats = &order->key.grid->data->stats;
    const pf_options *options = &order->key.options;
    const bool flees = order->key.kind == PF_FLEE;
    pf_cost radius = extent.most / extent.metric.straight;
    if (flees)
        radius =
            options->has_max_cost ? pf_cost_at_most(options->max_cost) / PF_UNIT : PF_MAX_CELLS;
    radius = radius / (pf_cost)stats->cheapest + (pf_cost)options->within;
    radius = PF_MIN(radius, (pf_cost)PF_MAX_CELLS);
    return FLOOD_WORK + (flees ? 4 : 1) * PF_MIN((int64_t)(2 * radius * radius), stats->floor);
}

static pf_status flood_and_copy(pf_orders *orders, pf_order *order, pf_cell cell) {
    const pf_grid_data *data = order->key.grid->data;
    block_copier copier = {orders, order, .field = orders->fields[order->field].field};
    const int32_t margin = MARGIN * data->cost[pf_index_of(&data->topology, cell)];
    PF_TRY(pf_field_flood_past(copier.field, cell, margin, &copier.extent));
    if (copier.extent.is_wide != order->extent.is_wide) drop_blocks(orders, order);
    if (copier.extent.most >= order->extent.most && !order->extent.is_complete)
        order->extent = copier.extent;
    const int64_t price = flood_price(order, copier.extent);
    orders->budget -= PF_MAX(price - order->paid, 0);
    order->paid = PF_MAX(order->paid, price);
    order->floods++;
    return copy_way(&copier, pf_point_of(&data->topology, cell));
}

pf_status pf_order_flood(pf_orders *orders, pf_order *order, pf_cell cell) {
    if (pf_order_is_stale(order)) {
        drop_blocks(orders, order);
        order->floods = 0;
        if (order->key.grid->data->footing) pf_order_forget(orders, order); /* its goal may fall */
    }
    order->revision = order->key.grid->revision;
    if (!keeps_field(orders, order)) PF_TRY(take_field(orders, order));
    pf_kept_field *kept = &orders->fields[order->field];
    pf_distance_map *borrowed = order->field == 0 ? &orders->grid->query->map : NULL;
    kept->last_use = ++orders->use_count;
    if (borrowed) pf_field_swap_memory(kept->field, borrowed);
    const pf_status status = flood_and_copy(orders, order, cell);
    if (borrowed) {
        pf_field_swap_memory(kept->field, borrowed);
        park(orders, kept);
    }
    if (status != PF_OK) drop_blocks(orders, order);
    return status;
}

pf_status pf_order_distance(pf_orders *orders, pf_order *order, pf_cell cell, pf_cost *value) {
    pf_known_distance distance = pf_known_distance_at(order, cell);
    if (!distance.is_known) {
        PF_TRY(pf_order_flood(orders, order, cell));
        distance = pf_known_distance_at(order, cell);
        assert(distance.is_known);
    }
    *value = distance.value;
    return PF_OK;
}
