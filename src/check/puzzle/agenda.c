#include "check/puzzle/agenda.h"

#include <string.h>

static size_t holding_bytes(const pf_agenda *agenda) {
    return agenda->locks->word_count * sizeof(uint64_t);
}

pf_status pf_agenda_init(pf_agenda *agenda, const pf_allocator *allocator, const pf_locks *locks) {
    *agenda = (pf_agenda){
        .locks = locks,
        .holdings = {.allocator = *allocator},
        .by_size = pf_allocate(allocator, locks->bit_count + 1, sizeof *agenda->by_size),
        .held = pf_allocate_zeroed(allocator, 2 * locks->word_count, sizeof *agenda->held),
    };
    if (!agenda->by_size || !agenda->held) return PF_NO_MEMORY;
    memset(agenda->by_size, 0xFF, (locks->bit_count + 1) * sizeof *agenda->by_size);
    agenda->scratch = agenda->held + locks->word_count;
    return PF_OK;
}

void pf_agenda_free(pf_agenda *agenda) {
    const pf_allocator allocator = agenda->holdings.allocator;
    pf_free(&allocator, agenda->lists);
    pf_free(&allocator, agenda->by_size);
    pf_free(&allocator, agenda->held);
    pf_free(&allocator, agenda->moves);
    pf_index_free(&agenda->holdings);
    *agenda = (pf_agenda){0};
}

static pf_status number_holding(pf_agenda *agenda, const uint64_t *holding, uint32_t *number) {
    const uint32_t known = agenda->holdings.count;
    PF_TRY(pf_index_add(&agenda->holdings, holding, holding_bytes(agenda), number));
    if (*number < known) return PF_OK;
    PF_TRY(PF_RESERVE(&agenda->holdings.allocator, agenda->lists, known + 1));
    uint32_t *waiting = &agenda->by_size[pf_count_held(holding, agenda->locks->word_count)];
    agenda->lists[known] = (pf_holding_lists){.moves = PF_ABSENT, .next = *waiting};
    *waiting = known;
    return PF_OK;
}

pf_status pf_agenda_add(pf_agenda *agenda, const uint64_t *holding, pf_move move) {
    const size_t words = (size_t)agenda->holdings.count * agenda->locks->word_count;
    if (agenda->move_count + words >= PF_MAX_STORED) return PF_PAST_LIMIT;
    PF_TRY(number_holding(agenda, holding, &move.holding));
    PF_TRY(PF_RESERVE(&agenda->holdings.allocator, agenda->moves, agenda->move_count + 1));
    move.next = agenda->lists[move.holding].moves;
    agenda->moves[agenda->move_count] = move;
    agenda->lists[move.holding].moves = agenda->move_count++;
    return PF_OK;
}

static uint64_t *load(const pf_agenda *agenda, uint32_t holding, uint64_t *words) {
    return memcpy(words, pf_index_key(&agenda->holdings, holding, NULL), holding_bytes(agenda));
}

bool pf_agenda_advance(pf_agenda *agenda) {
    for (; agenda->by_size[agenda->size] == PF_ABSENT; agenda->size++)
        if (agenda->size == agenda->locks->bit_count) return false;
    agenda->current = agenda->by_size[agenda->size];
    agenda->by_size[agenda->size] = agenda->lists[agenda->current].next;
    load(agenda, agenda->current, agenda->held);
    return true;
}

uint32_t pf_agenda_take(pf_agenda *agenda) {
    uint32_t *waiting = &agenda->lists[agenda->current].moves;
    const uint32_t move = *waiting;
    if (move != PF_ABSENT) *waiting = agenda->moves[move].next;
    return move;
}

uint64_t *pf_agenda_first_holding(const pf_agenda *agenda, const pf_spawn *spawn) {
    memset(agenda->scratch, 0, holding_bytes(agenda));
    agenda->scratch[0] = spawn->keys;
    return agenda->scratch;
}

uint64_t *pf_agenda_copy_held(const pf_agenda *agenda) {
    return memcpy(agenda->scratch, agenda->held, holding_bytes(agenda));
}

const uint64_t *pf_agenda_recall(const pf_agenda *agenda, uint32_t move) {
    return load(agenda, agenda->moves[move].holding, agenda->scratch);
}
