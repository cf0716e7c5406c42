#include "config/tile_list.h"

#include <string.h>

#include "base/number.h"

pf_status pf_read_range(const char *word, pf_place place, pf_tile_range *range, pf_error *error) {
    range->first = range->last = pf_tile_of_character(word, strlen(word));
    if (range->first != PF_NO_TILE) return PF_OK;
    const char *rest = pf_scan_integer(word, &range->first);
    range->last = range->first;
    if (rest && *rest == '-') rest = pf_scan_integer(rest + 1, &range->last);
    if (!rest || *rest)
        return pf_fail(error, place,
                       "\"%s\" is not an ID, a range such as 2-5, one character, or a selector "
                       "such as layer=Walls",
                       word);
    if (!pf_tile_is_id(range->first) || !pf_tile_is_id(range->last))
        return pf_fail(error, place, "%s is too large: an ID fits 32 bits", word);
    if (range->first > range->last)
        return pf_fail(error, place, "the range %s runs backwards", word);
    return PF_OK;
}

/* "2 - 5" would be two IDs and a character. */
static bool is_spaced_dash(const pf_value *value, size_t i) {
    const pf_word *word = &value->words[i];
    if (i == 0 || i + 1 == value->count || word->quoted || strcmp(word->text, "-") != 0)
        return false;
    return !word[-1].before_comma && !word->before_comma && pf_starts_with_number(word[-1].text) &&
           pf_starts_with_number(word[1].text);
}

pf_status pf_read_tiles(const pf_value *value, size_t first, size_t count, pf_tile_range *ranges,
                        pf_error *error) {
    for (size_t i = first; i < first + count; i++) {
        if (is_spaced_dash(value, i))
            return pf_fail(error, value->place,
                           "write a range without spaces, as 2-5, or the character as '-'");
        PF_TRY(pf_read_range(value->words[i].text, value->place, ranges++, error));
    }
    return PF_OK;
}
