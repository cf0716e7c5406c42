#include "base/words.h"

#include <string.h>

#include "base/memory.h"

enum { LONGEST_COMPARED = 63 };

bool pf_same_text(const char *one, const char *other) {
    return one == other || (one && other && strcmp(one, other) == 0);
}

bool pf_starts_with_word(const char *text, const char *prefix) {
    for (; *prefix; text++, prefix++)
        if (pf_lower(*text) != pf_lower(*prefix)) return false;
    return true;
}

bool pf_same_word(const char *one, const char *other) {
    return pf_starts_with_word(one, other) && one[strlen(other)] == '\0';
}

bool pf_ends_with_word(const char *text, const char *suffix) {
    const size_t text_size = strlen(text), suffix_size = strlen(suffix);
    return text_size >= suffix_size && pf_same_word(text + text_size - suffix_size, suffix);
}

int pf_word_distance(const char *one, const char *other) {
    const size_t rows = PF_MIN(strlen(one), LONGEST_COMPARED);
    const size_t columns = PF_MIN(strlen(other), LONGEST_COMPARED);
    int edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t row = 0; row <= rows; row++) edits[row][0] = (int)row;
    for (size_t column = 0; column <= columns; column++) edits[0][column] = (int)column;
    for (size_t row = 1; row <= rows; row++) {
        for (size_t column = 1; column <= columns; column++) {
            const char ours = pf_lower(one[row - 1]), theirs = pf_lower(other[column - 1]);
            const int by_gap = PF_MIN(edits[row - 1][column], edits[row][column - 1]) + 1;
            int fewest = PF_MIN(by_gap, edits[row - 1][column - 1] + (ours != theirs));
            const bool swapped = row > 1 && column > 1 && ours == pf_lower(other[column - 2]) &&
                                 theirs == pf_lower(one[row - 2]);
            if (swapped) fewest = PF_MIN(fewest, edits[row - 2][column - 2] + 1);
            edits[row][column] = fewest;
        }
    }
    return edits[rows][columns];
}

const char *pf_nearest_word(const char *word, const char *const *choices, size_t count) {
    const char *nearest = NULL;
    int least = 0;
    for (size_t i = 0; i < count; i++) {
        const int distance = pf_word_distance(word, choices[i]);
        if (nearest && distance >= least) continue;
        nearest = choices[i];
        least = distance;
    }
    return nearest;
}
