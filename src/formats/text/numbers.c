/* Text levels that are grids of tile IDs: CSV, pasted arrays and mazes. A row is a line, or an
 * inner pair of brackets.
 *
 * The scanner reads any such grid, one number at a time. Two fast paths take runs of plainly
 * written cells. They take only IDs that the scanner has already accepted, and stop before a row's
 * last number, so the scanner alone finds errors and the ends of rows. */
#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "formats/text/reader.h"

/* ---- Tokens ---- */

enum { MAX_SCIENTIFIC_SIZE = 31 };

static inline bool ends_token(char byte) {
    static const bool DELIMITERS[256] = {
        ['\0'] = true, ['\t'] = true, ['\n'] = true, ['\r'] = true, [' '] = true, ['"'] = true,
        [','] = true,  [';'] = true,  ['['] = true,  [']'] = true,  ['{'] = true, ['}'] = true,
    };
    return DELIMITERS[(unsigned char)byte];
}

/* NumPy saves every number as 1.2e+01. A spreadsheet does so only for long ones, and loses digits,
 * so those are refused. */
static bool parse_scientific(const char *text, size_t size, int64_t *value) {
    char copy[MAX_SCIENTIFIC_SIZE + 1] = "";
    if (size > MAX_SCIENTIFIC_SIZE || size < sizeof "0e+0" || text[size - 3] != '+') return false;
    double number = 0;
    if (pf_scan_decimal(memcpy(copy, text, size), &number) != copy + size || fabs(number) >= 1e6)
        return false;
    *value = llround(number);
    return fabs(number - (double)*value) < 1e-6;
}

/* Reads "12", "-1", "3.0" or "1.2e+01". A number too long to hold comes out as one past 32 bits. */
static bool parse_whole_number(const char *text, size_t size, int64_t *value) {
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

/* ---- Titles, and detecting the format ---- */

enum { DECISIVE_LEAD = 2, SAMPLED_LINES = 64, SAMPLED_BYTES = 64 };

typedef struct {
    int numbers, words, others; /* a word has two letters in a row */
    bool begins_with_number;
    bool has_separator; /* other than a space */
} token_counts;

static bool is_letter(char byte) {
    return (pf_lower(byte) >= 'a' && pf_lower(byte) <= 'z') || (unsigned char)byte >= 0xC0;
}

static bool is_word(const char *text, size_t size) {
    int letters = 0;
    for (size_t i = 0; i < size && letters < 2; i++)
        if (!pf_continues_character(text[i])) letters = is_letter(text[i]) ? letters + 1 : 0;
    return letters == 2;
}

static void count_token(token_counts *counts, const char *text, size_t size) {
    int64_t value = 0;
    if (parse_whole_number(text, size, &value)) {
        counts->begins_with_number |= counts->numbers + counts->words + counts->others == 0;
        counts->numbers++;
    } else if (is_word(text, size)) {
        counts->words++;
    } else {
        counts->others++;
    }
}

static token_counts count_tokens(const char *text, size_t size) {
    token_counts counts = {0};
    for (size_t start = 0, end = 0; start < size; start = end + 1) {
        if (pf_is_comment((pf_line){text + start, size - start, 0})) break;
        for (end = start; end < size && !ends_token(text[end]);) end++;
        if (end > start) count_token(&counts, text + start, end - start);
        if (end < size)
            counts.has_separator |= text[end] == ',' || text[end] == ';' || text[end] == '\t';
    }
    return counts;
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

/* How many of a line's first bytes are a title, column headings or the start of a declaration. */
static size_t title_size(pf_line line) {
    if (line.size == 0 || pf_is_digit(line.text[0])) return 0;
    const size_t declaration = declaration_size(line);
    if (declaration > 0) return declaration;
    const token_counts counts = count_tokens(line.text, line.size);
    const bool is_mostly_words = counts.words > 0 && counts.words >= counts.numbers;
    return is_mostly_words && !counts.begins_with_number ? line.size : 0;
}

typedef struct {
    int for_numbers, for_characters;
    bool has_two_numbers, has_non_number; /* in some line */
} format_votes;

static void vote(format_votes *votes, const char *text, size_t size, bool is_spreadsheet) {
    /* "(8,0)" and "8|0" count as numbers, so that the scanner reports their punctuation. The last
     * two bytes are a no-break space. */
    static const bool AS_SPACE[256] = {['('] = true,  [')'] = true,  ['|'] = true, [':'] = true,
                                       ['\''] = true, [0xC2] = true, [0xA0] = true};
    char line[SAMPLED_BYTES];
    for (size_t i = 0; i < size; i++)
        line[i] = (char)(AS_SPACE[(unsigned char)text[i]] ? ' ' : text[i]);
    const token_counts counts = count_tokens(line, size);
    const int others = counts.words + counts.others;
    if (counts.numbers + others == 0) return;
    const bool is_numbers = counts.has_separator
                                ? is_spreadsheet || (counts.numbers > 0 && counts.numbers >= others)
                                : counts.numbers >= 3 && others == 0;
    votes->for_numbers += is_numbers;
    votes->for_characters += !is_numbers && (others > 0 || counts.numbers < 2);
    votes->has_two_numbers |= counts.numbers >= 2;
    votes->has_non_number |= others > 0;
}

/* The start of a long line is enough, as long as no number is cut in two. */
static size_t sample_size(pf_line line) {
    if (line.size <= SAMPLED_BYTES) return line.size;
    size_t size = SAMPLED_BYTES;
    while (size > SAMPLED_BYTES - MAX_SCIENTIFIC_SIZE && !ends_token(line.text[size])) size--;
    return size;
}

/* The first lines vote, so that a typo in a grid of numbers is reported and does not turn it into a
 * character map. */
bool pf_looks_like_numbers(const pf_source *source) {
    const bool is_spreadsheet =
        pf_ends_with_word(source->path, ".csv") || pf_ends_with_word(source->path, ".tsv");
    format_votes votes = {0};
    pf_lines lines = pf_lines_of(source);
    pf_line line;
    for (int sampled = 0; sampled < SAMPLED_LINES && pf_next_line(&lines, &line);) {
        if (line.size == 0 || pf_is_comment(line)) continue;
        sampled++;
        line.size = pf_trimmed_size(line.text, sample_size(line));
        const size_t title = votes.for_numbers + votes.for_characters == 0 ? title_size(line) : 0;
        vote(&votes, line.text + title, line.size - title, is_spreadsheet);
        if (abs(votes.for_numbers - votes.for_characters) >= DECISIVE_LEAD) break;
    }
    return (votes.has_two_numbers && !votes.has_non_number) ||
           (votes.for_numbers > 0 && votes.for_numbers >= votes.for_characters);
}

/* ---- The scanner ---- */

enum { MAX_QUOTED_SIZE = 24 };

/* Its text must be followed by a NUL. */
typedef struct {
    const char *file, *text, *next;
    char newline;
    int line, column;
    const char *column_at; /* where in this line `column` was last brought up to date */
    int depth;             /* of brackets */
    char separator;        /* the row's comma or semicolon, once it has had one */
    pf_error *error;
} number_scanner;

/* What lies between two numbers. */
typedef struct {
    bool ends_row, begins_line;
    char separator;
    const char *empty_cell; /* where the first is, if there is one */
} token_gap;

static number_scanner scanner_at(const pf_source *source, pf_text_row row, pf_error *error) {
    const char *next = source->bytes + row.offset;
    return (number_scanner){.file = source->path,
                            .text = source->bytes,
                            .newline = pf_newline_of(source->bytes, source->size),
                            .next = next,
                            .line = row.line,
                            .column_at = next,
                            .column = row.column,
                            .error = error};
}

/* Starts below any titles. */
static number_scanner scanner_below_titles(const pf_source *source, pf_error *error) {
    pf_text_row top = {.line = 1, .column = 1};
    pf_lines lines = pf_lines_of(source);
    for (pf_line line; pf_next_line(&lines, &line);) {
        const size_t title = pf_is_comment(line) ? line.size : title_size(line);
        if (title > 0)
            top = (pf_text_row){.offset = (uint32_t)(line.text + title - source->bytes),
                                .line = line.number,
                                .column = (int)pf_count_characters(line.text, title) + 1};
        if (title + strspn(line.text + title, " \t,;\"") < line.size) break;
    }
    return scanner_at(source, top, error);
}

static pf_place scanner_place(number_scanner *scanner) {
    scanner->column +=
        (int)pf_count_characters(scanner->column_at, (size_t)(scanner->next - scanner->column_at));
    scanner->column_at = scanner->next;
    return (pf_place){scanner->file, scanner->line, scanner->column};
}

static bool at_comment(const char *text) {
    return text[0] == '/' && text[1] == '/';
}

/* Tabs may indent a row, so only those that come straight after one another mark an empty cell. */
static void skip_separator(const number_scanner *scanner, token_gap *gap) {
    const char byte = *scanner->next;
    const bool starts_line = gap->begins_line && scanner->depth == 0;
    const bool is_empty = byte == '\t' ? !gap->ends_row && !gap->separator && scanner->depth == 0 &&
                                             scanner->next[-1] == '\t'
                                       : starts_line || (gap->separator && !gap->ends_row);
    if (is_empty && !gap->empty_cell) gap->empty_cell = scanner->next;
    if (byte != '\t') gap->separator = byte;
}

static void skip_newline(number_scanner *scanner, token_gap *gap) {
    scanner->line++;
    scanner->column_at = scanner->next + 1;
    scanner->column = 1;
    gap->empty_cell = NULL;
    gap->begins_line = true;
    gap->ends_row |= scanner->depth < 2;
}

/* Skips delimiters and comments, to the next number or the end. */
static token_gap skip_gap(number_scanner *scanner, bool before_row) {
    token_gap gap = {.ends_row = before_row, .begins_line = before_row};
    for (;; scanner->next++) {
        if (at_comment(scanner->next))
            scanner->next += strcspn(scanner->next, (char[]){scanner->newline, '\0'});
        const char byte = *scanner->next;
        if (byte == '\0') return (token_gap){.ends_row = true};
        if (!ends_token(byte)) return gap;
        if (byte == scanner->newline) {
            skip_newline(scanner, &gap);
        } else if (byte == ',' || byte == ';' || byte == '\t') {
            skip_separator(scanner, &gap);
        } else if (byte == '[' || byte == '{') {
            scanner->depth++;
        } else if (byte == ']' || byte == '}') {
            scanner->depth -= scanner->depth > 0;
            gap = (token_gap){.ends_row = true};
        }
    }
}

static pf_status check_gap(number_scanner *scanner, token_gap gap) {
    if (gap.empty_cell) {
        scanner->next = gap.empty_cell;
        return pf_fail(scanner->error, scanner_place(scanner),
                       "this cell is empty; give every cell a tile ID, and remove any headings");
    }
    if (gap.ends_row) {
        scanner->separator = '\0';
    } else if (gap.separator) {
        if (scanner->separator && scanner->separator != gap.separator)
            return pf_fail(scanner->error, scanner_place(scanner),
                           "this row has both commas and semicolons; use one or the other between "
                           "whole numbers");
        scanner->separator = gap.separator;
    }
    return PF_OK;
}

static pf_status refuse_token(number_scanner *scanner, size_t size, const char *why) {
    size_t shown = PF_MIN(size, MAX_QUOTED_SIZE);
    while (pf_continues_character(scanner->next[shown])) shown--;
    return pf_fail(scanner->error, scanner_place(scanner), "'%.*s%s' %s", (int)shown, scanner->next,
                   shown < size ? "..." : "", why);
}

/* Reads the number at `next`, and moves to the one after it. `more` says if that is in this row. */
static pf_status scan_number(number_scanner *scanner, int64_t *value, bool *more) {
    size_t size = 0;
    while (!ends_token(scanner->next[size]) && !at_comment(scanner->next + size)) size++;
    if (!parse_whole_number(scanner->next, size, value))
        return refuse_token(
            scanner, size,
            "is not a whole number; write tile IDs with commas, semicolons, tabs "
            "or spaces between them, and start a title or note with //. " PF_OR_AS_CHARACTERS);
    if (!pf_tile_is_id(*value))
        return refuse_token(scanner, size, "is over the limit of 32 bits for a tile ID");
    scanner->next += size;
    const token_gap gap = skip_gap(scanner, false);
    *more = !gap.ends_row;
    return check_gap(scanner, gap);
}

/* ---- The fast paths ---- */

enum {
    CHUNK = 256,
    MEMO_BITS = 9,
    TEXT_PADDING = sizeof(uint64_t), /* NULs after the text, for look_up_token's loads */
    LOWEST_PLAIN_ID = -(1 << 24),
};

typedef struct {
    pf_map *map;
    number_scanner scanner;
    const char *text_end;
    uint32_t *next; /* where the next cell's stack goes */
    pf_byte_table digits;
    /* A direct-mapped cache, from the bytes of a recent token to its stack. */
    uint64_t memo_tokens[1 << MEMO_BITS];
    uint32_t memo_stacks[1 << MEMO_BITS];
} cell_cursor;

/* An ID just below zero, such as the -1 of an empty cell, has none of Tiled's flip bits. */
static pf_stack stack_of(int64_t id) {
    if (id < 0 && id >= LOWEST_PLAIN_ID) return (pf_stack){.tile = id};
    return (pf_stack){.tile = (uint32_t)id & PF_TILED_ID_MASK, .flips = pf_flips_of((uint32_t)id)};
}

/* What follows the number at the scanner, if it is a separator for this row; else NUL. */
static char next_separator(const number_scanner *scanner) {
    const char *after = scanner->next;
    while (!ends_token(*after)) after++;
    if (*after == ' ' || *after == '\t') return *after;
    const bool fits =
        scanner->separator ? *after == scanner->separator : *after == ',' || *after == ';';
    return (char)(fits ? *after : '\0');
}

/* Moves past `count` cells that have been written, to the number at `text`. */
static void advance(cell_cursor *cursor, size_t count, const char *text, char separator) {
    cursor->next += count;
    cursor->scanner.next = text;
    if (separator == ',' || separator == ';') cursor->scanner.separator = separator;
}

/* Copies every second byte, and says whether `separator` is all that lies between them. */
static bool extract_digits(const char *text, char separator, size_t count, char *digits) {
    int mismatches = 0;
    for (size_t i = 0; i < count; i++) {
        digits[i] = text[2 * i];
        mismatches += text[2 * i + 1] != separator;
    }
    return mismatches == (text[2 * count - 1] != separator);
}

/* If the next `count` cells have one digit each, as in "0,1,1,0", takes all but the last. */
static bool take_digits(cell_cursor *cursor, char separator, size_t count) {
    const char *text = cursor->scanner.next;
    char digits[CHUNK];
    if (count < 2 || 2 * count - 1 > (size_t)(cursor->text_end - text) || text[1] != separator ||
        text[3] != separator || !extract_digits(text, separator, count, digits))
        return false;
    const size_t known = pf_translate_bytes(&cursor->digits, digits, count, cursor->next);
    if (known < 2) return false;
    advance(cursor, known - 1, text + 2 * (known - 1), separator);
    return true;
}

static const char *skip_spaces(const char *text) {
    while (*text == ' ') text++;
    return text;
}

/* PF_EMPTY_STACK unless the text is an ID that the scanner has seen, perhaps after spaces. */
static uint32_t parse_token(const cell_cursor *cursor, const char *text, const char *end) {
    int64_t id = 0;
    text = skip_spaces(text);
    if (text >= end || !parse_whole_number(text, (size_t)(end - text), &id) || !pf_tile_is_id(id))
        return PF_EMPTY_STACK;
    return pf_stacks_find(&cursor->map->stacks, stack_of(id));
}

/* The same through the cache, with no branch on the number of digits. */
static uint32_t look_up_token(cell_cursor *cursor, const char *text, size_t size) {
    static const unsigned char MASKS[16] = {255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t token = 0, mask = 0;
    if (size > sizeof token) return parse_token(cursor, text, text + size);
    memcpy(&token, text, sizeof token);
    memcpy(&mask, MASKS + sizeof mask - size, sizeof mask);
    token &= mask;
    const size_t slot = (size_t)(token * UINT64_C(0x9E3779B97F4A7C15) >> (64 - MEMO_BITS));
    if (cursor->memo_tokens[slot] != token || cursor->memo_stacks[slot] == PF_EMPTY_STACK) {
        cursor->memo_tokens[slot] = token;
        cursor->memo_stacks[slot] = parse_token(cursor, text, text + size);
    }
    return cursor->memo_stacks[slot];
}

/* Lists where the cells of a chunk of one line begin: at 0, and after each separator. Returns how
 * many separators there are. Of a run of spaces, only the first is one. */
static size_t split_chunk(const cell_cursor *cursor, char separator, uint16_t *starts) {
    const char *text = cursor->scanner.next;
    size_t size = PF_MIN((size_t)(cursor->text_end - text), CHUNK), count = 0;
    const char *newline = memchr(text, cursor->scanner.newline, size);
    if (newline) size = (size_t)(newline - text);
    starts[0] = 0;
    PF_UNROLL(4)
    for (size_t i = 1; i < size; i++) {
        starts[count + 1] = (uint16_t)(i + 1);
        count += (text[i] == separator) & (text[i - 1] != ' ');
    }
    return count;
}

static bool begins_number(const char *text) {
    return pf_is_digit(*text) || *text == '-';
}

/* Takes up to `most` cells of any length, each followed by the separator and another number. */
static bool take_numbers(cell_cursor *cursor, char separator, size_t most) {
    const char *text = cursor->scanner.next;
    uint16_t starts[CHUNK + 1];
    const size_t separators = split_chunk(cursor, separator, starts);
    size_t count = 0;
    for (uint32_t *cells = cursor->next; count < PF_MIN(separators, most); count++) {
        const size_t start = starts[count];
        cells[count] = look_up_token(cursor, text + start, starts[count + 1] - start - 1);
        if (cells[count] == PF_EMPTY_STACK) break;
    }
    while (count > 0 && !begins_number(skip_spaces(text + starts[count]))) count--;
    if (count > 0) advance(cursor, count, skip_spaces(text + starts[count]), separator);
    return count > 0;
}

/* Stops at a number, with room left for its cell. */
static void take_plain_cells(cell_cursor *cursor, const uint32_t *likely_end, const uint32_t *end) {
    for (char separator = 0; (separator = next_separator(&cursor->scanner));) {
        const size_t likely = likely_end > cursor->next ? (size_t)(likely_end - cursor->next) : 0;
        if (!take_digits(cursor, separator, PF_MIN(likely, CHUNK)) &&
            !take_numbers(cursor, separator, (size_t)(end - cursor->next) - 1))
            break;
    }
    assert(cursor->next < end);
}

/* ---- Mazes ---- */

/* The numbers on the line above a maze. */
enum { ROWS, COLUMNS, START_ROW, START_COLUMN, EXIT_ROW, EXIT_COLUMN, MAZE_HEADER_SIZE };

typedef struct {
    int64_t numbers[MAZE_HEADER_SIZE];
    int line;
} maze_header;

/* Counts the numbers of a row, no further than `most`, and keeps the first few. */
static pf_status scan_row(number_scanner *scanner, int64_t most, int64_t first[MAZE_HEADER_SIZE],
                          int64_t *count) {
    *count = 0;
    for (bool more = *scanner->next != '\0'; more && *count < most; ++*count) {
        int64_t value = 0;
        PF_TRY(scan_number(scanner, &value, &more));
        if (*count < MAZE_HEADER_SIZE) first[*count] = value;
    }
    return PF_OK;
}

/* Whether six numbers above these rows were meant as a header. Above rows of six they could be a
 * row themselves, so both dimensions must match. Otherwise one is enough, and the other is
 * reported later. */
static pf_status is_maze_header(number_scanner below, const int64_t header[MAZE_HEADER_SIZE],
                                bool *fits) {
    int64_t ignored[MAZE_HEADER_SIZE], width = 0, height = 1;
    PF_TRY(scan_row(&below, PF_MAX_SIDE, ignored, &width));
    const bool width_fits = header[COLUMNS] == width, could_be_row = width == MAZE_HEADER_SIZE;
    *fits = width_fits && width > 0;
    if (width == 0 || width_fits != could_be_row) return PF_OK;
    for (int64_t cells = 0, count = 0; *below.next && cells <= PF_MAX_CELLS; cells += count) {
        PF_TRY(scan_row(&below, PF_MAX_SIDE, ignored, &count));
        height++;
    }
    *fits = header[ROWS] == height;
    return PF_OK;
}

/* If the row at the scanner is a maze's header, skips it and makes the map a maze. */
static pf_status read_maze_header(const pf_text_reader *reader, number_scanner *scanner,
                                  maze_header *header) {
    number_scanner below = *scanner;
    int64_t count = 0;
    header->line = scanner->line;
    PF_TRY(scan_row(&below, MAZE_HEADER_SIZE + 1, header->numbers, &count));
    bool is_header = count == MAZE_HEADER_SIZE;
    if (!is_header && !reader->is_autodetected)
        return pf_fail(reader->error, pf_line_place(reader, header->line),
                       "a maze begins with six numbers: rows columns start_row start_column "
                       "exit_row exit_column");
    if (is_header && reader->is_autodetected)
        PF_TRY(is_maze_header(below, header->numbers, &is_header));
    if (!is_header) return PF_OK;
    *scanner = below;
    reader->map->format = PF_FORMAT_MAZE;
    return PF_OK;
}

static pf_status read_marker(const pf_text_reader *reader, const maze_header *header,
                             pf_marker_kind kind, pf_given_marker *marker) {
    const int64_t row = header->numbers[kind == PF_SPAWN ? START_ROW : EXIT_ROW];
    const int64_t column = header->numbers[kind == PF_SPAWN ? START_COLUMN : EXIT_COLUMN];
    if (row < 0 || row >= reader->map->height || column < 0 || column >= reader->map->width)
        return pf_fail(reader->error, pf_line_place(reader, header->line),
                       "the %s at row %" PRId64 ", column %" PRId64 " is outside the maze; "
                       "rows and columns count from 0",
                       kind == PF_SPAWN ? "start" : "exit", row, column);
    *marker = (pf_given_marker){kind, {(int32_t)column, (int32_t)row}};
    return PF_OK;
}

/* Checks the header against the grid, and gives the map its spawn and exit. */
static pf_status finish_maze(const pf_text_reader *reader, const maze_header *header) {
    pf_map *map = reader->map;
    const int64_t rows = header->numbers[ROWS], columns = header->numbers[COLUMNS];
    if (rows != map->height || columns != map->width)
        return pf_fail(reader->error, pf_line_place(reader, header->line),
                       "the maze's header gives %" PRId64 " rows and %" PRId64
                       " columns, but its grid has %d and %d",
                       rows, columns, (int)map->height, (int)map->width);
    pf_given_marker given[2];
    PF_TRY(read_marker(reader, header, PF_SPAWN, &given[0]));
    PF_TRY(read_marker(reader, header, PF_EXIT, &given[1]));
    map->given = pf_arena_duplicate(&map->arena, given, PF_COUNT(given), sizeof *given);
    map->given_count = PF_COUNT(given);
    return map->given ? PF_OK : PF_NO_MEMORY;
}

/* ---- The grid ---- */

static pf_status scan_cell(cell_cursor *cursor, bool *more) {
    int64_t id = 0;
    PF_TRY(scan_number(&cursor->scanner, &id, more));
    PF_TRY(pf_map_add_stack(cursor->map, stack_of(id), cursor->next, cursor->scanner.error));
    if (id >= 0 && id <= 9) cursor->digits.stacks['0' + id] = *cursor->next;
    cursor->next++;
    return PF_OK;
}

static pf_status read_row(const pf_text_reader *reader, cell_cursor *cursor) {
    pf_map *map = reader->map;
    const pf_place start = scanner_place(&cursor->scanner);
    const pf_place place = pf_line_place(reader, start.line);
    const uint32_t offset = (uint32_t)(cursor->scanner.next - map->text);
    PF_TRY(pf_add_row(reader, (pf_text_row){offset, 0, start.line, start.column}));
    const uint32_t *first = cursor->next;
    const size_t room =
        pf_allocation_size(map->cells) / sizeof *first - (size_t)(first - map->cells);
    const uint32_t *end = first + PF_MIN(room, PF_MAX_SIDE);
    const uint32_t *likely_end = first + PF_MIN(map->width, end - first);
    for (bool more = true; more;) {
        if (cursor->next == end)
            return pf_fail(reader->error, place, "the level is over the limit of %d cells a row",
                           PF_MAX_SIDE);
        take_plain_cells(cursor, likely_end, end);
        PF_TRY(scan_cell(cursor, &more));
    }
    const int32_t width = (int32_t)(cursor->next - first);
    if (map->height == 1) map->width = width;
    if (width != map->width)
        return pf_fail(reader->error, place, "this row is %d wide, but the first row is %d wide",
                       (int)width, (int)map->width);
    return pf_check_size(width, map->height, place, reader->error);
}

static pf_source stored_text(const pf_map *map) {
    return (pf_source){map->file, map->text, pf_allocation_size(map->text) - TEXT_PADDING};
}

/* A map's `locate`: scans the cell's row again. */
static pf_place locate(const pf_map *map, pf_cell cell) {
    const pf_source text = stored_text(map);
    number_scanner scanner = scanner_at(&text, map->rows[cell.y], NULL);
    scanner.depth = 2; /* the row may run over several lines */
    int64_t id = 0;
    bool more = true;
    for (int32_t x = 0; x < cell.x; x++) scan_number(&scanner, &id, &more);
    return scanner_place(&scanner);
}

/* Copies the text, and makes room for as many cells as it can hold, up to the limit and a row. */
static pf_status allocate_grid(pf_map *map, const pf_source *source) {
    const size_t most = PF_MIN(source->size / 2 + 2, PF_MAX_CELLS + PF_MAX_SIDE + 1);
    map->cells = pf_allocate(&map->arena.allocator, most, sizeof *map->cells);
    map->text = pf_allocate(&map->arena.allocator, source->size + TEXT_PADDING, 1);
    if (!map->cells || !map->text) return PF_NO_MEMORY;
    memcpy(map->text, source->bytes, source->size);
    memset(map->text + source->size, 0, TEXT_PADDING);
    map->locate = locate;
    return PF_OK;
}

static pf_status trim_cells(pf_map *map) {
    const size_t count = (size_t)map->width * (size_t)map->height;
    uint32_t *cells = pf_resize(&map->arena.allocator, map->cells, count, sizeof *cells);
    if (!cells) return PF_NO_MEMORY;
    map->cells = cells;
    return PF_OK;
}

pf_status pf_read_numbers(const pf_text_reader *reader) {
    pf_map *map = reader->map;
    PF_TRY(allocate_grid(map, &reader->source));
    const pf_source text = stored_text(map);
    cell_cursor cursor = {.map = map,
                          .scanner = scanner_below_titles(&text, reader->error),
                          .text_end = text.bytes + text.size,
                          .next = map->cells};
    PF_TRY(check_gap(&cursor.scanner, skip_gap(&cursor.scanner, true)));
    maze_header header = {0};
    if (reader->is_autodetected || map->format == PF_FORMAT_MAZE)
        PF_TRY(read_maze_header(reader, &cursor.scanner, &header));
    while (*cursor.scanner.next != '\0') PF_TRY(read_row(reader, &cursor));
    if (cursor.scanner.depth > 0 && map->height > 0)
        return pf_fail(reader->error, pf_line_place(reader, map->rows[map->height - 1].line),
                       "a bracket is never closed; the file may be cut short");
    if (map->format == PF_FORMAT_MAZE) PF_TRY(finish_maze(reader, &header));
    PF_TRY(pf_check_size(map->width, map->height, pf_line_place(reader, 0), reader->error));
    return trim_cells(map);
}
