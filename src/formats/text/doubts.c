/* Any text can be read as a character map, so here are the usual ways of doing so by mistake. */
#include "base/text.h"
#include "formats/common/loader.h"
#include "formats/text/readers.h"

enum { SHORTEST_WORD = 3, MOST_LETTERS_COMPARED = 16 };

static const uint32_t *row_of(const pf_map *map, int32_t y) {
    return map->cells + (size_t)y * (size_t)map->width;
}

/* The stack's code point; negative for digits and for no tile. */
static int64_t code_of(const pf_map *map, uint32_t stack) {
    if (stack == PF_EMPTY_STACK) return -1;
    return pf_stacks_top(&map->stacks, stack).tile - PF_CHARACTER(0);
}

/* Roughly: the alphabets and the East Asian scripts, without the symbols that maps are drawn in. */
static bool is_letter(int64_t code) {
    return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') ||
           (code >= 0xC0 && code < 0x2000) || (code >= 0x3040 && code < 0xD7B0);
}

static bool row_holds(const pf_map *map, int32_t y, uint32_t stack) {
    for (int32_t x = 0; x < map->width; x++)
        if (row_of(map, y)[x] == stack) return true;
    return false;
}

static bool other_rows_hold(const pf_map *map, int32_t but, uint32_t stack) {
    for (int32_t y = 0; y < map->height; y++)
        if (y != but && row_holds(map, y, stack)) return true;
    return false;
}

/* Whether the row has a word of several letters that are found in no other row. */
static bool has_strange_word(const pf_map *map, int32_t y) {
    const uint32_t *row = row_of(map, y);
    int strange = 0, compared = 0;
    for (int32_t x = 0; x < map->width && compared < MOST_LETTERS_COMPARED; x++) {
        if (!is_letter(code_of(map, row[x]))) {
            strange = 0;
        } else if (x == 0 || row[x] != row[x - 1]) {
            compared++;
            if (!other_rows_hold(map, y, row[x]) && ++strange == SHORTEST_WORD) return true;
        }
    }
    return false;
}

static bool has_space(const pf_reading *reading, int32_t y) {
    return memchr(pf_row_text(reading, y), ' ', reading->map->rows[y].size) != NULL;
}

static bool is_unlike(const pf_reading *reading, int32_t y, int32_t neighbour) {
    const pf_text_row *rows = reading->map->rows;
    return pf_row_width(reading, y, rows[y].size) !=
               pf_row_width(reading, neighbour, rows[neighbour].size) ||
           (has_space(reading, y) && !has_space(reading, neighbour));
}

static pf_status refuse_title(const pf_reading *reading, int32_t y, int32_t neighbour) {
    if (!is_unlike(reading, y, neighbour) || !has_strange_word(reading->map, y)) return PF_OK;
    return pf_fail(reading->error, pf_line_place(reading, reading->map->rows[y].line),
                   "this looks like a title or a note; start it with //. " PF_OR_AS_CHARACTERS);
}

/* Whether a comma, a semicolon or a space follows every cell, as in "#,S,.,E". */
static bool is_separated(const pf_map *map) {
    if (map->width < 5) return false;
    const uint32_t separator = map->cells[1];
    const int64_t code = code_of(map, separator);
    if (code != ',' && code != ';' && code != ' ') return false;
    for (int32_t y = 0; y < map->height; y++)
        for (int32_t x = 1; x < map->width; x += 2)
            if (row_of(map, y)[x] != PF_EMPTY_STACK &&
                (row_of(map, y)[x] != separator || row_of(map, y)[x - 1] == separator))
                return false;
    return true;
}

static pf_line line_of(const pf_reading *reading, int32_t y) {
    const pf_text_row row = reading->map->rows[y];
    return (pf_line){pf_row_text(reading, y), row.size, row.line};
}

static pf_line without_indent(pf_line line) {
    for (; line.size > 0 && *line.text == ' '; line.size--) line.text++;
    return line;
}

static bool begins_with(pf_line line, const char *start) {
    return pf_bytes_begin_with(line.text, line.text + line.size, start);
}

static bool is_quoted(pf_line line) {
    line = without_indent(line);
    while (line.size > 0 && pf_is_one_of(line.text[line.size - 1], ",; ")) line.size--;
    return line.size > 2 && pf_is_one_of(*line.text, "\"'") &&
           line.text[line.size - 1] == *line.text &&
           !memchr(line.text + 1, *line.text, line.size - 2);
}

/* Such as "(8,0)," or "8|0": numbers, parted in a way that a grid of numbers may not be. */
static bool is_strangely_parted(pf_line line) {
    static const char MARKS[] = "()'|:\xC2\xA0"; /* the last two make a no-break space */
    int numbers = 0, marks = 0;
    for (size_t i = 0; i < line.size; i++) {
        if (pf_is_digit(line.text[i]))
            numbers += i == 0 || !pf_is_digit(line.text[i - 1]);
        else if (pf_is_one_of(line.text[i], MARKS))
            marks++;
        else if (!pf_is_one_of(line.text[i], ",;[]- "))
            return false;
    }
    return numbers >= 2 && marks > 0;
}

static bool every_row(const pf_reading *reading, bool (*test)(pf_line)) {
    for (int32_t y = 0; y < reading->map->height; y++)
        if (!test(line_of(reading, y))) return false;
    return true;
}

/* A spreadsheet pads rows with its separator, and saves an empty row as nothing else. Gives the
 * line of such padding, unless the separator is also used as a tile; or else 0. */
static int find_padding(const pf_reading *reading, char separator) {
    if (!memchr(reading->source.bytes, separator, reading->source.size)) return 0;
    int32_t padded = 0;
    int empty_line = 0;
    for (int32_t y = 0; y < reading->map->height; y++) {
        const pf_line line = line_of(reading, y);
        size_t size = line.size;
        while (size > 0 && line.text[size - 1] == separator) size--;
        if (memchr(line.text, separator, size)) return 0;
        padded += size < line.size;
        if (size == 0 && empty_line == 0) empty_line = line.number;
    }
    return empty_line == 0 && padded == reading->map->height ? reading->map->rows[0].line
                                                             : empty_line;
}

static pf_status refuse_line(const pf_reading *reading, int line, const char *cause) {
    return pf_fail(reading->error, pf_line_place(reading, line), "%s. " PF_OR_AS_CHARACTERS, cause);
}

static pf_status refuse_conflict(const pf_reading *reading) {
    int opening = 0;
    for (int32_t y = 0; y < reading->map->height; y++) {
        const pf_line line = line_of(reading, y);
        if (begins_with(line, "<<<<<<< ")) opening = line.number;
        if (opening > 0 && begins_with(line, ">>>>>>> "))
            return refuse_line(reading, opening, "this looks like a merge conflict; resolve it");
    }
    return PF_OK;
}

/* What another program has put round the rows. */
static pf_status refuse_wrapping(const pf_reading *reading) {
    const pf_line first = line_of(reading, 0);
    if (begins_with(first, "```"))
        return refuse_line(reading, first.number, "this looks like a Markdown fence; remove it");
    if (begins_with(without_indent(first), "// "))
        return refuse_line(reading, first.number, "a comment must begin in the first column");
    if (every_row(reading, is_quoted))
        return refuse_line(reading, first.number, "each row is in quotes; remove them");
    if (every_row(reading, is_strangely_parted))
        return refuse_line(
            reading, first.number,
            "these look like numbers; put only commas, semicolons, tabs or spaces between them");
    const int padding = PF_MAX(find_padding(reading, ','), find_padding(reading, ';'));
    if (padding == 0) return PF_OK;
    return refuse_line(reading, padding,
                       "these separators look like a spreadsheet's empty cells; remove them");
}

pf_status pf_refuse_doubtful_characters(const pf_reading *reading) {
    const pf_map *map = reading->map;
    if (map->height < 2) return PF_OK;
    if (is_separated(map))
        return pf_fail(reading->error, pf_map_place(map, (pf_cell){1, 0}),
                       "'%c' seems to part the cells, but only numbers may be parted; remove it, "
                       "or use numbers. " PF_OR_AS_CHARACTERS,
                       (char)code_of(map, map->cells[1]));
    PF_TRY(refuse_conflict(reading));
    PF_TRY(refuse_wrapping(reading));
    PF_TRY(refuse_title(reading, 0, 1));
    return refuse_title(reading, map->height - 1, map->height - 2);
}
