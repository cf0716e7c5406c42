#include "config/ini.h"

#include <ini.h>
#include <stdio.h>
#include <string.h>

#include "base/encoding.h"

enum { LONGEST_SECTION = 49 };

typedef struct {
    const char *start, *end;
} slice;

typedef struct {
    slice rest;
    pf_ini_line line;
    bool heading_unseen;
    pf_ini_visitor *visit;
    void *context;
    pf_status status;
} stream;

/* No UTF-8 text has these bytes. Passing over them shows the headings of a UTF-16 file, so that it
 * is refused and not taken for another program's. */
static bool is_padding(char byte) {
    return byte == '\0' || (unsigned char)byte >= 0xFE;
}

size_t pf_ini_blank_size(const char *text, size_t size) {
    if (size >= 2 && memcmp(text, "\xC2\xA0", 2) == 0) return 2;
    return size >= 1 && (strchr(" \t\r\n", *text) || is_padding(*text));
}

static slice trimmed(slice text) {
    slice kept = {NULL, NULL};
    for (const char *next = text.start; next < text.end;) {
        const size_t blank = pf_ini_blank_size(next, (size_t)(text.end - next));
        if (blank == 0) kept = (slice){kept.start ? kept.start : next, next + 1};
        next += blank > 0 ? blank : 1;
    }
    return kept.start ? kept : (slice){text.end, text.end};
}

static const char *find_any(slice text, const char *bytes) {
    while (text.start < text.end && !(*text.start && strchr(bytes, *text.start))) text.start++;
    return text.start;
}

static bool says_nothing(slice text) {
    text = trimmed(text);
    return text.start == text.end || *text.start == ';' || *text.start == '#';
}

static slice next_line(stream *input) {
    slice *rest = &input->rest;
    const slice line = {rest->start, find_any(*rest, "\r\n")};
    rest->start = line.end;
    if (rest->start < rest->end && *rest->start == '\r') rest->start++;
    if (rest->start < rest->end && *rest->start == '\n') rest->start++;
    input->line.number++;
    return line;
}

static void feed_heading(stream *input, slice line, char *buffer, int room) {
    const char *bracket = find_any(line, "];");
    const bool closed = bracket < line.end && *bracket == ']';
    const bool sound = closed && says_nothing((slice){bracket + 1, line.end});
    input->line.kind = sound ? PF_INI_HEADING : PF_INI_BAD_HEADING;
    input->heading_unseen = true;

    char name[LONGEST_SECTION + 1] = "";
    slice inside = trimmed((slice){line.start + 1, bracket});
    for (size_t size = 0; inside.start < inside.end && size < LONGEST_SECTION; inside.start++)
        if (!is_padding(*inside.start)) name[size++] = *inside.start;
    snprintf(buffer, (size_t)room, "[%s]\n", name);
}

/* A line with no key is fed as an empty one, so that inih still reports its section. */
static void feed_key(stream *input, slice whole, char *buffer, int room) {
    slice line = trimmed(whole);
    const char *sign = find_any(line, "=:;#,'\"");
    const bool has_key = sign < line.end && (*sign == '=' || *sign == ':') && sign > line.start &&
                         sign - line.start < room - 3;
    const bool indented = line.start > whole.start;
    input->line.kind = has_key ? PF_INI_PAIR : indented ? PF_INI_INDENTED : PF_INI_STRAY;
    const slice key = trimmed((slice){line.start, has_key ? sign : line.start});
    snprintf(buffer, (size_t)room, "%.*s=\n", (int)(key.end - key.start), key.start);
    if (has_key) line = trimmed((slice){sign + 1, line.end});
    input->line.value = line.start;
    input->line.value_size = (size_t)(line.end - line.start);
}

static char *feed_line(char *buffer, int room, void *context) {
    stream *input = context;
    if (input->heading_unseen) {
        /* inih reports a section only along with a key. */
        input->heading_unseen = false;
        snprintf(buffer, (size_t)room, "=\n");
        return buffer;
    }
    while (input->status == PF_OK && input->rest.start < input->rest.end) {
        const slice line = next_line(input);
        if (says_nothing(line)) continue;
        if (*trimmed(line).start == '[')
            feed_heading(input, trimmed(line), buffer, room);
        else
            feed_key(input, line, buffer, room);
        return buffer;
    }
    return NULL;
}

static int take_key(void *context, const char *section, const char *key, const char *value) {
    (void)value;
    stream *input = context;
    input->line.section = section;
    input->line.key = key;
    input->status = input->visit(input->context, &input->line);
    return true;
}

pf_status pf_ini_read(const char *text, size_t size, pf_ini_visitor *visit, void *context) {
    if (size == 0) return PF_OK;
    const slice all = {text + pf_byte_order_mark_size(text, size), text + size};
    stream input = {.rest = all, .visit = visit, .context = context};
    /* inih is fed only sound lines, so it can fail only for want of memory. */
    return ini_parse_stream(feed_line, &input, take_key, &input) < 0 ? PF_NO_MEMORY : input.status;
}
