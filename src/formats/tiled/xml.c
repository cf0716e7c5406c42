/* TMX, TSX and TX files. Expat's allocator hooks take no context, so it uses malloc. */
#include <expat.h>

#include "base/os.h"
#include "formats/common/loader.h"
#include "formats/tiled/tree.h"

typedef struct {
    pf_tree *tree;
    XML_Parser expat;
    pf_status status;
    const char *begin, *end;
    size_t skipped;      /* bytes that expat was never shown */
    const char *tag_end; /* just past the latest start tag */
    const char *counted; /* how far `place` has got */
    pf_place place;
    pf_element *open;
    pf_text text;
    bool in_tile;
    uint32_t *tiles;
    size_t tile_count;
} xml_reader;

static const char *find(const char *from, const char *to, char byte) {
    return memchr(from, byte, (size_t)(to - from));
}

static const char *current_byte(const xml_reader *reader) {
    const XML_Index index = XML_GetCurrentByteIndex(reader->expat);
    const size_t size = (size_t)(reader->end - reader->begin);
    return reader->begin + (index < 0 ? size : PF_MIN((size_t)index + reader->skipped, size));
}

/* Expat's own count would leave out the lines that it was not shown. */
static pf_place current_place(xml_reader *reader) {
    const char *to = PF_MAX(current_byte(reader), reader->counted);
    for (const char *line_end; (line_end = find(reader->counted, to, '\n'));) {
        reader->counted = line_end + 1;
        reader->place.line++;
        reader->place.column = 1;
    }
    reader->place.column +=
        (int)pf_count_characters(reader->counted, (size_t)(to - reader->counted));
    reader->counted = to;
    return reader->place;
}

static bool holds_tiles(const pf_element *node) {
    return node && (pf_element_is(node, "data") || pf_element_is(node, "chunk"));
}

/* A layer can have millions of these elements, so they get no nodes. */
static pf_status open_tile(xml_reader *reader, const char **attributes) {
    while (*attributes && strcmp(*attributes, "gid") != 0) attributes += 2;
    const char *id = *attributes ? attributes[1] : "";
    PF_TRY(PF_RESERVE(&reader->tree->arena.allocator, reader->tiles, reader->tile_count + 1));
    reader->in_tile = true;
    if (pf_parse_tile_id(id, &reader->tiles[reader->tile_count++])) return PF_OK;
    return pf_fail(reader->tree->error, current_place(reader), "\"%s\" is not a tile ID", id);
}

static pf_status open_element(xml_reader *reader, const char *tag, const char **attributes) {
    if (strcmp(tag, "tile") == 0 && holds_tiles(reader->open) && !reader->in_tile)
        return open_tile(reader, attributes);
    if (reader->tile_count > 0)
        return pf_fail(reader->tree->error, current_place(reader),
                       "<%s> does not belong in a list of tiles", tag);
    PF_TRY(pf_tree_add(reader->tree, reader->open, tag, current_place(reader), &reader->open));
    for (; *attributes; attributes += 2)
        PF_TRY(pf_tree_set(reader->tree, reader->open, attributes[0], attributes[1]));
    reader->tag_end = reader->counted + XML_GetCurrentByteCount(reader->expat);
    pf_text_clear(&reader->text);
    return PF_OK;
}

static pf_status take_tiles(xml_reader *reader, pf_element *node) {
    node->tile_count = reader->tile_count;
    reader->tile_count = 0;
    node->tiles = pf_arena_duplicate(&reader->tree->arena, reader->tiles, node->tile_count,
                                     sizeof *node->tiles);
    return node->tiles ? PF_OK : PF_NO_MEMORY;
}

static pf_status close_element(xml_reader *reader) {
    if (reader->in_tile) {
        reader->in_tile = false;
        return PF_OK;
    }
    pf_element *node = reader->open;
    reader->open = node->parent;
    if (reader->tile_count > 0) return take_tiles(reader, node);
    PF_TRY(reader->text.status);
    const char *text = pf_text_string(&reader->text);
    if (node->first_child || !text[strspn(text, " \t\r\n")]) return PF_OK;
    return pf_tree_set_text(reader->tree, node, text, reader->text.size);
}

static void report(xml_reader *reader, pf_status status) {
    reader->status = status;
    if (status != PF_OK) XML_StopParser(reader->expat, XML_FALSE);
}

static void XMLCALL on_start(void *context, const char *tag, const char **attributes) {
    report(context, open_element(context, tag, attributes));
}

static void XMLCALL on_end(void *context, const char *tag) {
    (void)tag;
    xml_reader *reader = context;
    /* Expat ends an empty element even if it was stopped at the start. */
    if (reader->status == PF_OK) report(reader, close_element(reader));
}

static void XMLCALL on_text(void *context, const char *text, int size) {
    xml_reader *reader = context;
    if (reader->open && !reader->open->first_child && reader->tile_count == 0)
        pf_text_add(&reader->text, text, (size_t)size);
}

/* Declarations are the only way for a small file to expand, and Tiled never writes any. */
static void XMLCALL on_doctype(void *context, const char *name, const char *system_id,
                               const char *public_id, int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    xml_reader *reader = context;
    if (has_declarations)
        report(reader, pf_fail(reader->tree->error, current_place(reader),
                               "a DOCTYPE may not declare an XML entity or anything else"));
}

static pf_status explain(xml_reader *reader) {
    const enum XML_Error code = XML_GetErrorCode(reader->expat);
    if (code == XML_ERROR_NO_MEMORY) return PF_NO_MEMORY;
    const pf_place place = current_place(reader);
    pf_error *error = reader->tree->error;
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN)
        return pf_fail(error, place, "the XML ends too soon; the file may be truncated");
    if (code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING ||
        (code == XML_ERROR_INVALID_TOKEN && reader->counted < reader->end &&
         (*reader->counted & 0x80)))
        return pf_fail_encoding(error, place);
    return pf_fail(error, place, "bad XML: %s", XML_ErrorString(code));
}

static pf_status feed(xml_reader *reader, const char *from, const char *to) {
    if (XML_Parse(reader->expat, from, (int)(to - from), to == reader->end) == XML_STATUS_OK)
        return PF_OK;
    return reader->status != PF_OK ? reader->status : explain(reader);
}

/* Just past the next thing that looks like the start tag of layer data, or else `to`. */
static const char *after_data_tag(const char *from, const char *to) {
    for (; (from = find(from, to, '<')); from++) {
        if (!pf_bytes_begin_with(from, to, "<data") && !pf_bytes_begin_with(from, to, "<chunk"))
            continue;
        const char *close = find(from, to, '>');
        return close ? close + 1 : to;
    }
    return to;
}

/* Layer data is most of a map, and its decoders check every byte. So where it has no markup it is
 * left where it lies, and expat goes on from the end tag, which this returns. */
static const char *skip_layer_data(xml_reader *reader, const char *from) {
    const char *to = find(from, reader->end, '<');
    if (!holds_tiles(reader->open) || reader->open->first_child || !to ||
        !pf_bytes_begin_with(to, reader->end, "</") || find(from, to, '&'))
        return from;
    reader->open->text = from;
    reader->open->text_size = (size_t)(to - from);
    reader->skipped += reader->open->text_size;
    return to;
}

static pf_status parse(xml_reader *reader) {
    XML_SetUserData(reader->expat, reader);
    XML_SetElementHandler(reader->expat, on_start, on_end);
    XML_SetCharacterDataHandler(reader->expat, on_text);
    XML_SetStartDoctypeDeclHandler(reader->expat, on_doctype);
    const char *from = reader->begin;
    for (const char *to; (to = after_data_tag(from, reader->end)) < reader->end;) {
        PF_TRY(feed(reader, from, to));
        /* If it was no tag, it was in a comment, which expat would scan again for every piece. */
        if (reader->tag_end != to) return feed(reader, to, reader->end);
        from = skip_layer_data(reader, to);
    }
    return feed(reader, from, reader->end);
}

pf_status pf_tree_from_xml(pf_tree *tree, const char *bytes, size_t size) {
    PF_TRY(pf_check_file_size(size, tree->file, tree->error));
    xml_reader reader = {.tree = tree,
                         .expat = XML_ParserCreate(NULL),
                         .begin = bytes,
                         .end = bytes + size,
                         .counted = bytes,
                         .place = {tree->file, 1, 1},
                         .text = {.allocator = tree->arena.allocator}};
    if (!reader.expat) return PF_NO_MEMORY;
    const pf_status status = parse(&reader);
    XML_ParserFree(reader.expat);
    pf_text_free(&reader.text);
    pf_free(&tree->arena.allocator, reader.tiles);
    return status;
}
