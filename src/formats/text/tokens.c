/* Telling rows of numbers from titles, and from rows of characters. */
#include "formats/text/tokens.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "formats/text/readers.h"

enum { DECISIVE_LEAD = 2, MOST_LINES_JUDGED = 64, MOST_BYTES_JUDGED = 64, LONGEST_SCIENTIFIC = 31 };

typedef struct {
    int numbers, words, others; /* a word has two letters running */
    bool begins_with_number;
    bool has_separator; /* other than a space */
} line_makeup;

/* NumPy saves numbers so. A spreadsheet does it only to long ones, and loses digits. */
static bool parse_scientific(const char *text, size_t size, int64_t *value) {
    char copy[LONGEST_SCIENTIFIC + 1] = "";
    if (size > LONGEST_SCIENTIFIC || size < sizeof "0e+0" || text[size - 3] != '+') return false;
    double number = 0;
    if (pf_scan_decimal(memcpy(copy, text, size), &number) != copy + size || fabs(number) >= 1e6)
        return false;
    *value = llround(number);
    return fabs(number - (double)*value) < 1e-6;
}

bool pf_parse_whole_number(const char *text, size_t size, int64_t *value) {
    const char *end = text + size;
    const bool is_negative = size > 0 && *text == '-';
    if (is_negative || (size > 0 && *text == '+')) text++;
    if (text == end || !pf_is_digit(*text)) return false;
    int64_t magnitude = 0;
    for (; text < end && pf_is_digit(*text); text++)
        if (magnitude <= UINT32_MAX) magnitude = magnitude * 10 + (*text - '0');
    if (end - text >= 2 && *text == '.')
        for (text++; text < end && *text == '0';) text++;
    *value = is_negative ? -magnitude : magnitude;
    return text == end || parse_scientific(end - size, size, value);
}

static bool is_letter(char byte) {
    return (pf_lower(byte) >= 'a' && pf_lower(byte) <= 'z') || (unsigned char)byte >= 0xC0;
}

static bool is_word(const char *text, size_t size) {
    int letters = 0;
    for (size_t i = 0; i < size && letters < 2; i++)
        if (!pf_continues_character(text[i])) letters = is_letter(text[i]) ? letters + 1 : 0;
    return letters == 2;
}

static void count_token(line_makeup *makeup, const char *text, size_t size) {
    int64_t value = 0;
    if (pf_parse_whole_number(text, size, &value)) {
        makeup->begins_with_number |= makeup->numbers + makeup->words + makeup->others == 0;
        makeup->numbers++;
    } else if (is_word(text, size)) {
        makeup->words++;
    } else {
        makeup->others++;
    }
}

static line_makeup makeup_of(const char *text, size_t size) {
    line_makeup makeup = {0};
    for (size_t start = 0, end = 0; start < size; start = end + 1) {
        if (pf_is_comment((pf_line){text + start, size - start, 0})) break;
        for (end = start; end < size && !pf_is_punctuation(text[end]);) end++;
        if (end > start) count_token(&makeup, text + start, end - start);
        if (end < size)
            makeup.has_separator |= text[end] == ',' || text[end] == ';' || text[end] == '\t';
    }
    return makeup;
}

static bool is_title(line_makeup makeup) {
    return makeup.words > 0 && makeup.words >= makeup.numbers && !makeup.begins_with_number;
}

/* The size of the "map =" or "return" before a pasted array's first bracket, or 0. */
static size_t declaration_size(pf_line line) {
    static const char RETURN[] = "return";
    const char *equals = memchr(line.text, '=', line.size);
    const bool returns = line.size >= sizeof RETURN && pf_starts_with_word(line.text, RETURN);
    if (!equals && !returns) return 0;
    const size_t size = equals ? (size_t)(equals - line.text) + 1 : sizeof RETURN - 1;
    size_t bracket = size;
    while (bracket < line.size && line.text[bracket] == ' ') bracket++;
    const bool opens =
        bracket < line.size && (line.text[bracket] == '{' || line.text[bracket] == '[');
    return opens ? size : 0;
}

size_t pf_title_size(pf_line line) {
    if (line.size == 0 || pf_is_digit(line.text[0])) return 0;
    const size_t declaration = declaration_size(line);
    if (declaration > 0) return declaration;
    return is_title(makeup_of(line.text, line.size)) ? line.size : 0;
}

typedef struct {
    int parted, drawn; /* lines that look like rows of numbers, and of characters */
    bool has_pair;     /* some line has two numbers */
    bool has_stray;    /* some line has something else */
} line_votes;

static void vote(line_votes *votes, line_makeup makeup, bool is_spreadsheet) {
    const int strays = makeup.words + makeup.others;
    const bool has_pair = makeup.numbers >= 2;
    const bool is_parted = makeup.has_separator
                               ? is_spreadsheet || (makeup.numbers > 0 && makeup.numbers >= strays)
                               : makeup.numbers >= 3 && strays == 0;
    if (makeup.numbers + strays == 0) return;
    votes->parted += is_parted;
    votes->drawn += !is_parted && (strays > 0 || !has_pair);
    votes->has_pair |= has_pair;
    votes->has_stray |= strays > 0;
}

/* The start of a long line is enough, as long as no number is cut in two. */
static size_t judged_size(pf_line line) {
    if (line.size <= MOST_BYTES_JUDGED) return line.size;
    size_t size = MOST_BYTES_JUDGED;
    while (size > MOST_BYTES_JUDGED - LONGEST_SCIENTIFIC && !pf_is_punctuation(line.text[size]))
        size--;
    return size;
}

/* The first lines vote, so that a typo in a grid of numbers is reported and does not turn it into a
 * character map. */
bool pf_looks_like_numbers(const pf_source *source) {
    const bool is_spreadsheet =
        pf_ends_with_word(source->path, ".csv") || pf_ends_with_word(source->path, ".tsv");
    line_votes votes = {0};
    pf_lines lines = pf_lines_of(source);
    pf_line line;
    for (int judged = 0; judged < MOST_LINES_JUDGED && pf_next_line(&lines, &line);) {
        if (line.size == 0 || pf_is_comment(line)) continue;
        judged++;
        line.size = pf_trimmed_size(line.text, judged_size(line));
        const size_t title = votes.parted + votes.drawn == 0 ? pf_title_size(line) : 0;
        vote(&votes, makeup_of(line.text + title, line.size - title), is_spreadsheet);
        if (abs(votes.parted - votes.drawn) >= DECISIVE_LEAD) break;
    }
    return (votes.has_pair && !votes.has_stray) ||
           (votes.parted > 0 && votes.parted >= votes.drawn);
}
