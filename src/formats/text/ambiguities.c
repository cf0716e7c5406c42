/* Almost any text can be read as a grid. Where the format was autodetected, these checks refuse a
 * map that holds something other than tiles, such as a title, which could add a spawn or a way
 * around a wall. Their main evidence is a foreign tile: one that the config does not name, and that
 * occurs nowhere else in the map. */
#include "formats/text/reader.h"

static const uint32_t *row_of(const pf_map *map, int32_t y) {
    return map->cells + (size_t)y * (size_t)map->width;
}

static bool is_named(const pf_text_reader *reader, uint32_t stack) {
    return pf_config_names_tile(reader->config, pf_top_tile(reader->map, stack));
}

static pf_status refuse_row(const pf_text_reader *reader, int32_t y, const char *cause) {
    return pf_fail(reader->error, pf_line_place(reader, reader->map->rows[y].line),
                   "%s. " PF_OR_AS_CHARACTERS, cause);
}

/* ---- Titles ---- */

/* What is known of each distinct character. */
typedef struct {
    bool is_letter, is_word_part, is_symbol; /* a digit is a word part; a space is none of these */
    bool is_named, in_middle_row;
    bool in_body;     /* the rows outside the margin */
    size_t last_word; /* the last one that counted it */
} character_use;

/* A title is looked for in the margin: the rows `first` to `last`, at the top or the bottom. */
typedef struct {
    const pf_text_reader *reader;
    character_use *uses; /* by stack */
    int32_t first, last, middle;
    size_t word_count;
} title_search;

/* Roughly the alphabets and the East Asian scripts, and not the symbols that maps are drawn in. */
static bool is_letter(pf_tile tile) {
    const int64_t code = tile - PF_CHARACTER(0);
    return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') ||
           (code >= 0xC0 && code < 0x2000) || (code >= 0x3040 && code < 0xD7B0);
}

static bool is_word_part(pf_tile tile) {
    return pf_tile_is_id(tile) || is_letter(tile);
}

static character_use classify(const pf_text_reader *reader, uint32_t stack) {
    if (stack == PF_EMPTY_STACK) return (character_use){0};
    const pf_tile tile = pf_top_tile(reader->map, stack);
    return (character_use){.is_letter = is_letter(tile),
                           .is_word_part = is_word_part(tile),
                           .is_symbol = !is_word_part(tile) && tile != PF_CHARACTER(' '),
                           .is_named = is_named(reader, stack)};
}

static bool shares_symbol_with_middle(const title_search *search, int32_t y) {
    const pf_map *map = search->reader->map;
    for (int32_t x = 0; x < map->width; x++) {
        const character_use *use = &search->uses[row_of(map, y)[x]];
        if (use->is_symbol && use->in_middle_row) return true;
    }
    return false;
}

/* The margin is the outer row and, as a title may have several lines, all rows before the first
 * that is drawn in the same symbols as the middle of the map. */
static void find_margin(title_search *search, bool at_top) {
    const pf_map *map = search->reader->map;
    const int32_t edge = at_top ? 0 : map->height - 1, step = at_top ? 1 : -1;
    search->middle = (map->height - !at_top) / 2;
    for (int32_t x = 0; x < map->width; x++)
        search->uses[row_of(map, search->middle)[x]].in_middle_row = true;
    int32_t y = edge;
    if (shares_symbol_with_middle(search, search->middle))
        while (!shares_symbol_with_middle(search, y)) y += step;
    if (y != edge) y -= step;
    search->first = PF_MIN(edge, y);
    search->last = PF_MAX(edge, y);
}

/* How many different foreign characters a run of letters and digits has, if it is shaped like a
 * word. Terrain is not: it has one character three times in a row, or only alternates two.
 * Beside two foreign characters a named one counts too, as the S of "Sea" would add a spawn. */
static int count_foreign(title_search *search, const uint32_t *run, int32_t length) {
    int different = 0, foreign = 0;
    bool has_letter = false, has_named = false;
    search->word_count++;
    for (int32_t i = 0; i < length; i++) {
        if (i >= 2 && run[i] == run[i - 1] && run[i] == run[i - 2]) return 0;
        character_use *use = &search->uses[run[i]];
        if (use->last_word == search->word_count) continue;
        use->last_word = search->word_count;
        has_letter |= use->is_letter;
        has_named |= use->is_named;
        different++;
        foreign += !use->in_body && !use->is_named;
    }
    if (!has_letter || different < PF_MIN(length, 3)) return 0;
    return foreign + (has_named && foreign >= 2);
}

/* A named letter does not count, as most titles have an S or an E. */
static bool has_terrain(const title_search *search, int32_t y) {
    const pf_map *map = search->reader->map;
    for (int32_t x = 0; x < map->width; x++) {
        const character_use *use = &search->uses[row_of(map, y)[x]];
        if (use->is_named ? !use->is_letter : use->in_body) return true;
    }
    return false;
}

static int32_t row_width(const pf_map *map, int32_t y) {
    int32_t width = map->width;
    while (width > 0 && row_of(map, y)[width - 1] == PF_EMPTY_STACK) width--;
    return width;
}

/* A title has a word with three foreign characters. One fewer is enough in a row with no terrain,
 * and one fewer again in a row of another width than the middle one. */
static bool is_title(title_search *search, int32_t y) {
    const pf_map *map = search->reader->map;
    const uint32_t *row = row_of(map, y);
    int foreign = 0;
    for (int32_t start = 0, end = 0; start < map->width; start = ++end) {
        while (end < map->width && search->uses[row[end]].is_word_part) end++;
        if (end - start < 2) continue;
        const int count = count_foreign(search, row + start, end - start);
        foreign = PF_MAX(foreign, count);
    }
    if (foreign == 0) return false;
    return foreign >=
           1 + has_terrain(search, y) + (row_width(map, y) == row_width(map, search->middle));
}

/* -1 if the margin has none. */
static int32_t find_title(title_search *search) {
    for (int32_t y = search->first; y <= search->last; y++)
        if (is_title(search, y)) return y;
    return -1;
}

static pf_status check_margin(title_search *search, bool at_top) {
    const pf_map *map = search->reader->map;
    for (uint32_t stack = 0; stack < pf_stacks_count(&map->stacks); stack++)
        search->uses[stack].in_middle_row = search->uses[stack].in_body = false;
    find_margin(search, at_top);
    /* Seeing more of the body can only clear a row, so look again after 1, 2, 4... of its rows. */
    const int32_t first = at_top ? search->last + 1 : 0, end = at_top ? map->height : search->first;
    int32_t title = find_title(search);
    for (int32_t y = first, next_look = 1; title >= 0 && y < end; y++) {
        for (int32_t x = 0; x < map->width; x++) search->uses[row_of(map, y)[x]].in_body = true;
        search->uses[PF_EMPTY_STACK].in_body = false;
        if (y + 1 < end && y + 1 - first < next_look) continue;
        next_look *= 2;
        title = find_title(search);
    }
    if (title < 0) return PF_OK;
    return refuse_row(search->reader, title,
                      "this looks like a title or a note; start it with //, or name its tiles in "
                      "the config");
}

static bool has_unnamed_word_part(const pf_text_reader *reader) {
    for (uint32_t stack = 1; stack < pf_stacks_count(&reader->map->stacks); stack++)
        if (is_word_part(pf_top_tile(reader->map, stack)) && !is_named(reader, stack)) return true;
    return false;
}

static pf_status check_titles(const pf_text_reader *reader) {
    if (!has_unnamed_word_part(reader)) return PF_OK;
    const pf_map *map = reader->map;
    const uint32_t count = pf_stacks_count(&map->stacks);
    title_search search = {.reader = reader,
                           .uses = pf_allocate(&map->arena.allocator, count, sizeof *search.uses)};
    if (!search.uses) return PF_NO_MEMORY;
    for (uint32_t stack = 0; stack < count; stack++) search.uses[stack] = classify(reader, stack);
    pf_status status = check_margin(&search, true);
    if (status == PF_OK) status = check_margin(&search, false);
    pf_free(&map->arena.allocator, search.uses);
    return status;
}

/* ---- What other programs add to a character map ---- */

/* Refuses a comma, a semicolon or a space after every cell, as in "#,S,.,E". */
static pf_status check_separators(const pf_text_reader *reader) {
    const pf_map *map = reader->map;
    if (map->width < 5) return PF_OK;
    const uint32_t separator = map->cells[1];
    const pf_tile tile = pf_top_tile(map, separator);
    if (tile != PF_CHARACTER(',') && tile != PF_CHARACTER(';') && tile != PF_CHARACTER(' '))
        return PF_OK;
    for (int32_t y = 0; y < map->height; y++) {
        const uint32_t *row = row_of(map, y);
        for (int32_t x = 1; x < map->width && row[x] != PF_EMPTY_STACK; x += 2)
            if (row[x] != separator || row[x - 1] == separator) return PF_OK;
    }
    return pf_fail(
        reader->error, pf_map_place(map, (pf_cell){1, 0}),
        "'%c' seems to separate the cells, but only numbers may be separated; remove it, "
        "or use numbers. " PF_OR_AS_CHARACTERS,
        (char)(tile - PF_CHARACTER(0)));
}

static pf_status check_merge_conflict(const pf_text_reader *reader) {
    for (int32_t y = 0, opening = -1; y < reader->map->height; y++) {
        const char *text = pf_row_text(reader, y), *end = text + reader->map->rows[y].size;
        if (pf_bytes_begin_with(text, end, "<<<<<<< ")) opening = y;
        if (opening >= 0 && pf_bytes_begin_with(text, end, ">>>>>>> "))
            return refuse_row(reader, opening, "this looks like a merge conflict; resolve it");
    }
    return PF_OK;
}

/* Quotes around rows, a spreadsheet's empty cells and a Markdown fence: a mark that never occurs
 * between a row's tiles, but ends every row or makes up a whole one. */
static pf_status check_wrapping(const pf_text_reader *reader, char mark) {
    static const char OUTSIDE[] = "\"',;` ";
    const pf_map *map = reader->map;
    if (pf_stacks_find(&map->stacks, (pf_stack){.tile = PF_CHARACTER(mark)}) == PF_EMPTY_STACK)
        return PF_OK;
    int32_t marked_rows = 0, filled_row = -1;
    for (int32_t y = 0; y < map->height; y++) {
        const char *text = pf_row_text(reader, y);
        size_t start = 0, end = map->rows[y].size;
        while (end > 0 && pf_is_one_of(text[end - 1], OUTSIDE)) end--;
        while (start < end && pf_is_one_of(text[start], OUTSIDE)) start++;
        if (memchr(text + start, mark, end - start)) return PF_OK;
        if (!memchr(text + end, mark, map->rows[y].size - end)) continue;
        marked_rows++;
        /* A row of quotes is more likely grass. */
        const bool is_filled = memcmp(text, text + 1, map->rows[y].size - 1) == 0;
        if (is_filled && filled_row < 0 && pf_is_one_of(mark, ",;`")) filled_row = y;
    }
    if (marked_rows < map->height && filled_row < 0) return PF_OK;
    return pf_fail(reader->error, pf_line_place(reader, map->rows[PF_MAX(filled_row, 0)].line),
                   "each %c looks like a quote, a fence or an empty spreadsheet cell around the "
                   "level; remove them. " PF_OR_AS_CHARACTERS,
                   mark);
}

/* ---- A spreadsheet's row and column numbers ---- */

/* A row or a column. */
typedef struct {
    const uint32_t *cells;
    size_t stride, count;
} cell_strip;

static pf_tile tile_at(const pf_map *map, cell_strip strip, size_t index) {
    return pf_top_tile(map, strip.cells[index * strip.stride]);
}

static bool counts_up(const pf_map *map, cell_strip strip, size_t from) {
    for (size_t i = from + 1; i < strip.count; i++)
        if (tile_at(map, strip, i) != tile_at(map, strip, i - 1) + 1) return false;
    return true;
}

/* Whether the strip has a number that is foreign to the cells past the first row and column. */
static bool has_foreign_number(const pf_text_reader *reader, cell_strip strip) {
    const pf_map *map = reader->map;
    for (size_t i = 1; i < strip.count; i++) {
        const uint32_t stack = strip.cells[i * strip.stride];
        bool is_tile = is_named(reader, stack);
        for (int32_t y = 1; y < map->height && !is_tile; y++)
            for (int32_t x = 1; x < map->width; x++) is_tile |= row_of(map, y)[x] == stack;
        if (!is_tile) return true;
    }
    return false;
}

/* Headings count from 0 or 1, perhaps after a corner cell. If the next strip counts up too, these
 * are tiles laid out as in their tileset. Three numbers could count up by chance, so they need a
 * foreign one as well. */
static bool is_headings(const pf_text_reader *reader, cell_strip edge, size_t to_next) {
    const pf_map *map = reader->map;
    const size_t from = edge.count > 3;
    if (edge.count < 3 || !counts_up(map, edge, from)) return false;
    const pf_tile first = tile_at(map, edge, 0), second = tile_at(map, edge, 1);
    if (!(first == 0 && (second == 0 || second == 1)) && !(first == 1 && second == 2)) return false;
    if (counts_up(map, (cell_strip){edge.cells + to_next, edge.stride, edge.count}, from))
        return false;
    return edge.count > 3 || has_foreign_number(reader, edge);
}

static pf_status check_headings(const pf_text_reader *reader) {
    const pf_map *map = reader->map;
    const size_t width = (size_t)map->width, height = (size_t)map->height;
    if (width < 2) return PF_OK;
    const bool in_row = is_headings(reader, (cell_strip){map->cells, 1, width}, width);
    if (!in_row && !is_headings(reader, (cell_strip){map->cells, width, height}, 1)) return PF_OK;
    return pf_fail(reader->error, pf_line_place(reader, map->rows[0].line),
                   "the first %s counts up like a spreadsheet's %s numbers; remove it. If these "
                   "are tiles, give the format as 'numbers'",
                   in_row ? "row" : "column", in_row ? "column" : "row");
}

pf_status pf_check_ambiguities(const pf_text_reader *reader) {
    const pf_map *map = reader->map;
    if (map->height < 2) return PF_OK;
    if (map->format == PF_FORMAT_NUMBERS) return check_headings(reader);
    if (map->format != PF_FORMAT_CHARACTERS) return PF_OK;
    PF_TRY(check_separators(reader));
    PF_TRY(check_merge_conflict(reader));
    for (const char *mark = "\"'`,;"; *mark; mark++) PF_TRY(check_wrapping(reader, *mark));
    return check_titles(reader);
}
