#include "lua/recent.h"

#include <string.h>

typedef struct pf_lua_recent_config item;

static void forget(item old, const pf_allocator *allocator) {
    pf_free(allocator, old.lines);
    pf_config_release(old.config);
}

static bool is_for(item kept, const pf_text *lines) {
    return kept.config && pf_block_size(kept.lines) == lines->size &&
           memcmp(kept.lines, pf_text_string(lines), lines->size) == 0;
}

static pf_status replace(item *slot, pf_lua_settings *settings, pf_error *error) {
    const pf_text *lines = &settings->lines;
    forget(*slot, &lines->allocator);
    *slot = (item){.lines = pf_duplicate(&lines->allocator, lines->bytes, lines->size, 1)};
    if (!slot->lines) return PF_NO_MEMORY;
    PF_TRY(pf_lua_sort_settings(settings));
    return pf_config_create(&lines->allocator, settings->sorted, settings->count, &slot->config,
                            error);
}

pf_status pf_lua_recent_config(pf_lua_recent *recent, pf_lua_settings *settings, pf_config **config,
                               pf_error *error) {
    item *items = recent->items;
    size_t age = 0;
    while (age < PF_LUA_RECENT_CONFIGS && !is_for(items[age], &settings->lines)) age++;
    if (age == PF_LUA_RECENT_CONFIGS) PF_TRY(replace(&items[--age], settings, error));
    const item used = items[age];
    memmove(items + 1, items, age * sizeof *items);
    items[0] = used;
    *config = used.config;
    return PF_OK;
}

void pf_lua_recent_free(pf_lua_recent *recent, const pf_allocator *allocator) {
    for (size_t i = 0; i < PF_LUA_RECENT_CONFIGS; i++) forget(recent->items[i], allocator);
}
