/* A hash table with open addressing and linear probing. It is never more than half full. */
#include "base/index.h"

enum { FIRST_SLOT_COUNT = 32 };

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ (hash >> 32);
}

static uint32_t hash_of(const unsigned char *key, size_t size) {
    uint64_t hash = size;
    uint64_t word = 0;
    for (; size >= sizeof word; key += sizeof word, size -= sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size > 0; size--) word = word << 8 | key[size - 1];
    return (uint32_t)mix(mix(hash, word), 0);
}

static size_t key_start(const pf_index *index, uint32_t number) {
    return number > 0 ? index->ends[number - 1] : 0;
}

const void *pf_index_key(const pf_index *index, uint32_t number, size_t *size) {
    const size_t start = key_start(index, number);
    if (size) *size = index->ends[number] - start;
    return index->bytes + start;
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *slot_of(const pf_index *index, const void *key, size_t size) {
    for (uint32_t probe = hash_of(key, size);; probe++) {
        uint32_t *slot = &index->slots[probe & (index->slot_count - 1)];
        if (*slot == PF_ABSENT) return slot;
        size_t stored_size = 0;
        const void *stored = pf_index_key(index, *slot, &stored_size);
        if (stored_size == size && memcmp(stored, key, size) == 0) return slot;
    }
}

uint32_t pf_index_find(const pf_index *index, const void *key, size_t size) {
    return index->count > 0 ? *slot_of(index, key, size) : PF_ABSENT;
}

static pf_status double_slots(pf_index *index) {
    if (index->slot_count > UINT32_MAX / 2) return PF_NO_MEMORY;
    const uint32_t slot_count = PF_MAX(2 * index->slot_count, FIRST_SLOT_COUNT);
    PF_TRY(PF_RESERVE(&index->allocator, index->slots, slot_count));
    memset(index->slots, 0xFF, slot_count * sizeof *index->slots);
    index->slot_count = slot_count;
    for (uint32_t number = 0; number < index->count; number++) {
        size_t size = 0;
        const void *key = pf_index_key(index, number, &size);
        *slot_of(index, key, size) = number;
    }
    return PF_OK;
}

pf_status pf_index_add(pf_index *index, const void *key, size_t size, uint32_t *number) {
    if (index->count >= index->slot_count / 2) PF_TRY(double_slots(index));
    uint32_t *slot = slot_of(index, key, size);
    if (*slot == PF_ABSENT) {
        const size_t start = key_start(index, index->count);
        PF_TRY(PF_RESERVE(&index->allocator, index->ends, index->count + 1));
        PF_TRY(PF_RESERVE(&index->allocator, index->bytes, start + size + 1));
        memcpy(index->bytes + start, key, size);
        index->ends[index->count] = start + size;
        *slot = index->count++;
    }
    *number = *slot;
    return PF_OK;
}

void pf_index_clear(pf_index *index) {
    index->count = index->slot_count = 0;
}

size_t pf_index_bytes(const pf_index *index) {
    return pf_allocation_size(index->slots) + pf_allocation_size(index->ends) +
           pf_allocation_size(index->bytes);
}

void pf_index_free(pf_index *index) {
    pf_free(&index->allocator, index->slots);
    pf_free(&index->allocator, index->ends);
    pf_free(&index->allocator, index->bytes);
    *index = (pf_index){.allocator = index->allocator};
}
