/* Walking a charted world from arrival to arrival. Each arrival keeps the keys of one real walk and
 * never a mixture of two, so keys from ways that exclude each other open nothing together. */
#include "check/world/world.h"

typedef struct {
    pf_arrival *pending;
    bool needs_charts;
} spreader;

/* Any order with more keys first would do. With one, the best ring gets everywhere that it can. */
static bool is_better(pf_key_ring one, pf_key_ring other) {
    const uint32_t count = pf_count_held(&one, 1), other_count = pf_count_held(&other, 1);
    return count != other_count ? count > other_count : one > other;
}

static void add_pending(spreader *spread, pf_arrival *arrival) {
    if (arrival->is_pending) return;
    arrival->is_pending = true;
    arrival->next_pending = spread->pending;
    spread->pending = arrival;
}

static void take_link(spreader *spread, const pf_link *link, pf_key_ring keys) {
    for (size_t i = 0; link->arrivals && i < link->target->visit_count; i++) {
        pf_arrival *arrival = link->arrivals[i];
        if (!arrival || (arrival->counts && !is_better(keys, arrival->keys))) continue;
        if (!arrival->counts) arrival->from = link->source;
        arrival->counts = true;
        arrival->keys = keys;
        add_pending(spread, arrival);
    }
}

static void take_exits(spreader *spread, const pf_visit *visit, pf_exit_list exits,
                       pf_key_ring brought) {
    for (size_t i = 0; i < exits.count; i++) {
        /* The file may have gained exits since the site was made. */
        if (exits.items[i] >= visit->link_count) continue;
        take_link(spread, &visit->links[exits.items[i]], exits.keys ? exits.keys[i] : brought);
    }
}

static void leave_arrival(spreader *spread, const pf_arrival *arrival) {
    const pf_visit *visit = arrival->visit;
    if (visit->has_locks && arrival->keys != arrival->charted_keys)
        spread->needs_charts = visit->site->needs_chart = true;
    else
        take_exits(spread, visit, arrival->exits, arrival->keys);
}

static void set_out(spreader *spread, const pf_site *site) {
    for (const pf_visit *visit = site->visits; visit < site->visits + site->visit_count; visit++) {
        for (size_t i = 0; i < visit->spawn_count; i++)
            take_exits(spread, visit, visit->spawn_exits[i], 0);
        for (pf_arrival *arrival = visit->arrivals; arrival; arrival = arrival->next)
            if (arrival->counts) add_pending(spread, arrival);
    }
}

bool pf_world_spread(pf_world world) {
    spreader spread = {0};
    for (size_t i = 0; i < world.count; i++) set_out(&spread, world.sites[i]);
    while (spread.pending) {
        pf_arrival *arrival = spread.pending;
        spread.pending = arrival->next_pending;
        arrival->is_pending = false;
        leave_arrival(&spread, arrival);
    }
    return spread.needs_charts;
}
