/* INI text, parsed by inih. The code around it makes up for what inih cannot do:
 *
 * - It cuts a line at 199 bytes, and ends a value at " ;" even inside quotes. So a value runs from
 *   where inih finds it to the end of the original line.
 * - It takes any indented line, even "  moves = 8", to continue the key before. So it is given
 *   lines without their indentation.
 * - It gives no line numbers, and makes no call for a heading or for a line with no key. So lines
 *   are counted here, and such a line is followed by "=", which does make it call.
 */
#include "config/ini.h"

#include <assert.h>
#include <ini.h>
#include <stdio.h>

#include "base/os.h"

enum { INIH_LINE_SIZE = 200 };

typedef struct {
    char *unread;
    const char *line; /* the current one, whole and trimmed */
    int line_number;
    bool is_indented, awaits_call;
    const char *buffer; /* inih's copy of the line */
    pf_ini_visitor *visit;
    void *context;
    pf_status status;
} ini_parser;

size_t pf_ini_space_size(const char *text) {
    for (const char *next = text;; next++) {
        if (next[0] == '\xC2' && next[1] == '\xA0')
            next++;
        else if (*next != ' ' && (*next < '\t' || *next > '\r'))
            return (size_t)(next - text);
    }
}

static char *trim(char *text) {
    text += pf_ini_space_size(text);
    char *end = text;
    for (char *next = text; *next; next += pf_ini_space_size(next)) end = ++next;
    *end = '\0';
    return text;
}

static bool is_blank_or_comment(const char *text) {
    return strchr(";#", text[pf_ini_space_size(text)]) != NULL;
}

static void take_line(ini_parser *parser) {
    char *start = parser->unread, *end = start + strcspn(start, "\r\n");
    parser->unread = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    parser->line = trim(start);
    parser->line_number++;
    parser->is_indented = parser->line > start;
}

/* inih's reader. */
static char *give_line(char *buffer, int room, void *context) {
    ini_parser *parser = context;
    const int longest = PF_MIN(room, INIH_LINE_SIZE) - (int)sizeof "\r\n";
    parser->buffer = buffer;
    if (parser->awaits_call) {
        parser->awaits_call = false;
        return memcpy(buffer, "=", sizeof "=");
    }
    if (parser->status != PF_OK || !*parser->unread) return NULL;
    take_line(parser);
    parser->awaits_call = !is_blank_or_comment(parser->line);
    if (*parser->line == '[') {
        /* An unclosed heading still ends the section before it, so it is closed for inih. */
        const char *name = parser->line + 1 + pf_ini_space_size(parser->line + 1);
        const int size = (int)PF_MIN(strcspn(name, "];"), (size_t)longest);
        snprintf(buffer, (size_t)room, "[%.*s]", size, name);
    } else {
        snprintf(buffer, (size_t)room, "%.*s", longest, parser->line);
    }
    return buffer;
}

static pf_ini_kind kind_without_key(const ini_parser *parser) {
    if (*parser->line != '[') return parser->is_indented ? PF_INI_CONTINUATION : PF_INI_INVALID;
    const char *end = parser->line + strcspn(parser->line, "];");
    return *end == ']' && is_blank_or_comment(end + 1) ? PF_INI_HEADING : PF_INI_BAD_HEADING;
}

/* inih's handler. */
static int visit_line(void *context, const char *section, const char *key, const char *value) {
    ini_parser *parser = context;
    if (!key || !value) return true; /* some builds of inih call with these for other lines */
    char names[2][INIH_LINE_SIZE];
    snprintf(names[0], sizeof names[0], "%s", section);
    snprintf(names[1], sizeof names[1], "%s", key);
    pf_ini_line line = {PF_INI_PAIR, parser->line_number, trim(names[0]), "", parser->line};
    /* A list that continues with 2, '=' has no key. */
    if (*key && !strpbrk(key, ";#,'\"")) {
        assert(value > parser->buffer && value < parser->buffer + INIH_LINE_SIZE);
        line.key = trim(names[1]);
        line.value += value - parser->buffer;
        line.value += pf_ini_space_size(line.value);
    } else {
        line.kind = kind_without_key(parser);
    }
    parser->awaits_call = false;
    parser->status = parser->visit(parser->context, &line);
    return true;
}

pf_status pf_ini_read(const pf_allocator *allocator, const char *text, size_t size,
                      pf_ini_visitor *visit, void *context) {
    char *copy = pf_allocate(allocator, size + 1, 1), *end = copy;
    if (!copy) return PF_NO_MEMORY;
    /* No UTF-8 has the bytes left out here. Without them a UTF-16 file shows its headings, so that
     * it is refused and not taken for another program's. */
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\0' && (unsigned char)text[i] < 0xFE) *end++ = text[i];
    *end = '\0';
    ini_parser parser = {.unread = copy + pf_byte_order_mark_size(copy, (size_t)(end - copy)),
                         .visit = visit,
                         .context = context};
    /* A positive result is a line with no key, which the visitor has seen. */
    const bool out_of_memory = ini_parse_stream(give_line, &parser, visit_line, &parser) < 0;
    pf_free(allocator, copy);
    return out_of_memory ? PF_NO_MEMORY : parser.status;
}
