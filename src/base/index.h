/* A hash table that numbers distinct keys 0, 1, 2... in the order they are added. To map keys to
 * values, keep the values in an array by those numbers. */
#ifndef PF_BASE_INDEX_H
#define PF_BASE_INDEX_H

#include "base/memory.h"

#define PF_ABSENT UINT32_MAX

/* Begin with `(pf_index){.allocator = ...}`. */
typedef struct {
    pf_allocator allocator;
    uint32_t count;
    uint32_t slot_count; /* 0, or a power of two */
    uint32_t *slots;     /* key numbers, by hash */
    size_t *ends;        /* where each key ends in `bytes` */
    char *bytes;
} pf_index;

/* Keys are compared byte for byte, so a struct must have no padding. PF_ABSENT if not added. */
uint32_t pf_index_find(const pf_index *index, const void *key, size_t size);

/* Finds the key's number, or copies the key and assigns it the next one. */
pf_status pf_index_add(pf_index *index, const void *key, size_t size, uint32_t *number);

/* The bytes of a key, unaligned; they move when another key is added. `size` may be NULL. */
const void *pf_index_key(const pf_index *index, uint32_t number, size_t *size);

/* Forgets the keys, and keeps the memory. */
void pf_index_clear(pf_index *index);

size_t pf_index_bytes(const pf_index *index);
void pf_index_free(pf_index *index);

#endif
