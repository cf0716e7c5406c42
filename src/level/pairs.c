#include "level/pairs.h"

enum { SPARE_PAIRS = 64 };

int32_t pf_pair_value(const pf_pair_table *table, pf_pair pair) {
    const uint32_t number = pf_index_find(&table->pairs, &pair, sizeof pair);
    return number == PF_ABSENT ? 0 : table->values[number];
}

pf_pair pf_pair_at(const pf_pair_table *table, uint32_t number) {
    pf_pair pair;
    memcpy(&pair, pf_index_key(&table->pairs, number, NULL), sizeof pair);
    return pair;
}

static pf_status add_pair(pf_pair_table *table, pf_pair pair) {
    const uint32_t known = table->pairs.count;
    uint32_t number = 0;
    if (PF_RESERVE(&table->pairs.allocator, table->values, known + 1) != PF_OK || !table->values)
        return PF_NO_MEMORY;
    table->values[known] = 0;
    return pf_index_add(&table->pairs, &pair, sizeof pair, &number);
}

void pf_set_pair(pf_pair_table *table, pf_pair pair, int32_t value) {
    int32_t *held = &table->values[pf_index_find(&table->pairs, &pair, sizeof pair)];
    table->count = table->count - (*held != 0) + (value != 0);
    *held = value;
}

/* Leaves behind the pairs whose value is 0. */
pf_status pf_pair_table_copy(const pf_pair_table *table, pf_pair_table *copy) {
    for (uint32_t number = 0; number < table->pairs.count; number++) {
        if (table->values[number] == 0) continue;
        PF_TRY(add_pair(copy, pf_pair_at(table, number)));
        copy->values[copy->count++] = table->values[number];
    }
    return PF_OK;
}

void pf_pair_table_free(pf_pair_table *table) {
    pf_free(&table->pairs.allocator, table->values);
    pf_index_free(&table->pairs);
}

size_t pf_pair_table_bytes(const pf_pair_table *table) {
    return pf_index_bytes(&table->pairs) + pf_allocation_size(table->values);
}

static pf_status forget_unused(pf_pair_table *table) {
    pf_pair_table kept = {.pairs.allocator = table->pairs.allocator};
    const pf_status status = pf_pair_table_copy(table, &kept);
    pf_pair_table_free(status == PF_OK ? table : &kept);
    if (status == PF_OK) *table = kept;
    return status;
}

pf_status pf_reserve_pairs(pf_pair_table *table, const pf_pair *pairs, size_t count) {
    if (table->pairs.count > 2 * table->count + SPARE_PAIRS) PF_TRY(forget_unused(table));
    for (size_t i = 0; i < count; i++) PF_TRY(add_pair(table, pairs[i]));
    return PF_OK;
}
