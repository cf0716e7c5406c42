#include "formats/text/scanner.h"

#include "formats/text/readers.h"
#include "formats/text/tokens.h"

enum { LONGEST_QUOTED = 24 };

/* What lies between two numbers. */
typedef struct {
    bool ends_row, begins_line;
    char separator;
    const char *empty_cell; /* where the first is, if there is one */
} gap;

static pf_scanner start(const pf_source *source, pf_text_row row, pf_error *error) {
    const char *next = source->bytes + row.offset;
    return (pf_scanner){.file = source->path,
                        .text = source->bytes,
                        .newline = pf_newline_of(source->bytes, source->size),
                        .next = next,
                        .line = row.line,
                        .mark = next,
                        .mark_column = row.column,
                        .error = error};
}

pf_scanner pf_scanner_of(const pf_source *source, pf_error *error) {
    pf_text_row top = {.line = 1, .column = 1};
    pf_lines lines = pf_lines_of(source);
    for (pf_line line; pf_next_line(&lines, &line);) {
        const size_t title = pf_is_comment(line) ? line.size : pf_title_size(line);
        if (title > 0)
            top = (pf_text_row){.offset = (uint32_t)(line.text + title - source->bytes),
                                .line = line.number,
                                .column = (int)pf_count_characters(line.text, title) + 1};
        if (title + strspn(line.text + title, " \t,;\"") < line.size) break;
    }
    return start(source, top, error);
}

pf_scanner pf_scanner_at(const pf_source *source, pf_text_row row) {
    pf_scanner scanner = start(source, row, NULL);
    scanner.depth = 2; /* the row may run over several lines */
    return scanner;
}

pf_place pf_scanner_place(pf_scanner *scanner) {
    scanner->mark_column +=
        (int)pf_count_characters(scanner->mark, (size_t)(scanner->next - scanner->mark));
    scanner->mark = scanner->next;
    return (pf_place){scanner->file, scanner->line, scanner->mark_column};
}

pf_text_row pf_scanner_row(pf_scanner *scanner) {
    const pf_place place = pf_scanner_place(scanner);
    return (pf_text_row){(uint32_t)(scanner->next - scanner->text), 0, place.line, place.column};
}

static bool at_comment(const char *text) {
    return text[0] == '/' && text[1] == '/';
}

/* Tabs may indent a row, so only those that come straight after one another mark an empty cell. */
static void pass_separator(const pf_scanner *scanner, gap *passed) {
    const char byte = *scanner->next;
    const bool starts_line = passed->begins_line && scanner->depth == 0;
    const bool is_empty = byte == '\t' ? !passed->ends_row && !passed->separator &&
                                             scanner->depth == 0 && scanner->next[-1] == '\t'
                                       : starts_line || (passed->separator && !passed->ends_row);
    if (is_empty && !passed->empty_cell) passed->empty_cell = scanner->next;
    if (byte != '\t') passed->separator = byte;
}

static void pass_newline(pf_scanner *scanner, gap *passed) {
    scanner->line++;
    scanner->mark = scanner->next + 1;
    scanner->mark_column = 1;
    passed->empty_cell = NULL;
    passed->begins_line = true;
    passed->ends_row |= scanner->depth < 2;
}

/* Moves over punctuation and comments, to the next number or the end. */
static gap pass_gap(pf_scanner *scanner, bool before_row) {
    gap passed = {.ends_row = before_row, .begins_line = before_row};
    for (;; scanner->next++) {
        if (at_comment(scanner->next))
            scanner->next += strcspn(scanner->next, (char[]){scanner->newline, '\0'});
        const char byte = *scanner->next;
        if (byte == '\0') return (gap){.ends_row = true};
        if (!pf_is_punctuation(byte)) return passed;
        if (byte == scanner->newline) {
            pass_newline(scanner, &passed);
        } else if (byte == ',' || byte == ';' || byte == '\t') {
            pass_separator(scanner, &passed);
        } else if (byte == '[' || byte == '{') {
            scanner->depth++;
        } else if (byte == ']' || byte == '}') {
            scanner->depth -= scanner->depth > 0;
            passed = (gap){.ends_row = true};
        }
    }
}

static pf_status check_gap(pf_scanner *scanner, gap passed) {
    if (passed.empty_cell) {
        scanner->next = passed.empty_cell;
        return pf_fail(scanner->error, pf_scanner_place(scanner),
                       "this cell is empty; give every cell a tile ID, and remove any headings");
    }
    if (passed.ends_row) {
        scanner->separator = '\0';
    } else if (passed.separator) {
        if (scanner->separator && scanner->separator != passed.separator)
            return pf_fail(scanner->error, pf_scanner_place(scanner),
                           "this row has both commas and semicolons; use one or the other between "
                           "whole numbers");
        scanner->separator = passed.separator;
    }
    return PF_OK;
}

pf_status pf_scan_to_row(pf_scanner *scanner) {
    return check_gap(scanner, pass_gap(scanner, true));
}

static pf_status refuse_token(pf_scanner *scanner, size_t size, const char *why) {
    size_t shown = PF_MIN(size, LONGEST_QUOTED);
    while (pf_continues_character(scanner->next[shown])) shown--;
    return pf_fail(scanner->error, pf_scanner_place(scanner), "'%.*s%s' %s", (int)shown,
                   scanner->next, shown < size ? "..." : "", why);
}

pf_status pf_scan_number(pf_scanner *scanner, int64_t *value, bool *more) {
    size_t size = 0;
    while (!pf_is_punctuation(scanner->next[size]) && !at_comment(scanner->next + size)) size++;
    if (!pf_parse_whole_number(scanner->next, size, value))
        return refuse_token(scanner, size,
                            "is not a whole number; write a tile ID, or start a title or note "
                            "with //. " PF_OR_AS_CHARACTERS);
    if (!pf_is_tile_id(*value))
        return refuse_token(scanner, size, "is over the limit of 32 bits for a tile ID");
    scanner->next += size;
    const gap passed = pass_gap(scanner, false);
    *more = !passed.ends_row;
    return check_gap(scanner, passed);
}
