#include "cli/picture/terminal.h"

#include <stdio.h>

#include "cli/print.h"

enum { RULER_STEP = 10, LEGEND_WIDTH = 80 };

typedef struct {
    uint8_t symbol;
    char arrow; /* shown in place of the symbol's character, or 0 */
} glyph;

typedef struct {
    const pf_request *request;
    const pf_scene *scene;
    const glyph *glyphs;
    pf_stagger stagger;
    int margin; /* the width of the rows' numbers */
} sheet;

/* What is uppermost on each cell. The caller frees it. */
static glyph *flatten(const pf_scene *scene) {
    const size_t count = (size_t)scene->width * (size_t)scene->height;
    glyph *glyphs = pf_allocate(&pf_tool_memory, count, sizeof *glyphs);
    for (size_t i = 0; i < count; i++) glyphs[i] = (glyph){.symbol = scene->ground[i]};
    for (size_t i = 0; i < scene->walk_count; i++)
        for (size_t step = 0; step < scene->walks[i].count; step++)
            glyphs[pf_scene_index(scene, scene->walks[i].items[step])].symbol = PF_SYMBOL_ROUTE;
    for (size_t i = 0; i < scene->mark_count; i++) {
        const pf_mark *mark = &scene->marks[i];
        glyph *top = &glyphs[pf_scene_index(scene, mark->cell)];
        *top = (glyph){.symbol = (uint8_t)mark->symbol};
        if (mark->symbol == PF_SYMBOL_ONEWAY) top->arrow = mark->detail;
    }
    return glyphs;
}

static void add_glyph(pf_text *text, glyph shown) {
    if (shown.arrow)
        pf_text_add(text, &shown.arrow, 1);
    else
        pf_text_add_string(text, pf_looks[shown.symbol].character);
}

/* Unlike the scene's own list, this leaves out what is covered up. */
static void list_symbols(const pf_scene *scene, const glyph *glyphs, bool shown[PF_SYMBOL_COUNT]) {
    for (size_t i = 0; i < (size_t)scene->width * (size_t)scene->height; i++)
        shown[glyphs[i].symbol] = true;
}

void pf_json_add_scene(json_t *object, const pf_scene *scene) {
    glyph *glyphs = flatten(scene);
    pf_text row = {.allocator = pf_tool_memory};
    json_t *rows = pf_json_set(object, "rows", json_array());
    for (const glyph *next = glyphs; json_array_size(rows) < (size_t)scene->height;) {
        pf_text_clear(&row);
        for (int32_t x = 0; x < scene->width; x++) add_glyph(&row, *next++);
        pf_json_append(rows, json_string(row.bytes));
    }
    bool shown[PF_SYMBOL_COUNT] = {0};
    list_symbols(scene, glyphs, shown);
    json_t *legend = pf_json_set(object, "legend", json_object());
    for (size_t i = 0; i < PF_SYMBOL_COUNT; i++)
        if (shown[i]) pf_json_set_if_any(legend, pf_looks[i].character, pf_looks[i].meaning);
    pf_text_free(&row);
    pf_free(&pf_tool_memory, glyphs);
}

/* Staggered cells stand two columns apart, so that their neighbours can fall between them. */
static int pitch_of(const sheet *self) {
    return self->stagger == PF_UNSTAGGERED ? 1 : 2;
}

static void print_ruler(const sheet *self) {
    pf_text ruler = {.allocator = pf_tool_memory};
    for (int32_t x = 0; x < self->scene->width; x++) {
        const int32_t number = x + self->scene->origin.x;
        const int gap = self->margin + 1 + x * pitch_of(self) - (int)ruler.size;
        if ((x == 0 || number % RULER_STEP == 0) && gap > 0)
            pf_text_format(&ruler, "%*s%d", gap, "", number);
    }
    pf_print(self->request, PF_FAINT, "%s\n", pf_text_string(&ruler));
    pf_text_free(&ruler);
}

/* Where columns are staggered, a row takes two lines: the `lower` has its shifted cells. */
static void print_line(const sheet *self, int32_t y, bool lower) {
    pf_text line = {.allocator = pf_tool_memory};
    int column = 0, styled_as = -1;
    for (pf_cell cell = {0, y}; cell.x < self->scene->width; cell.x++) {
        const bool shifted = pf_is_shifted(self->stagger, cell);
        if (pf_columns_interlock(self->stagger) && shifted != lower) continue;
        const glyph shown = self->glyphs[pf_scene_index(self->scene, cell)];
        const int wanted = cell.x * pitch_of(self) + (shifted && pf_rows_interlock(self->stagger));
        for (; column < wanted; column++) pf_text_add_string(&line, " ");
        if (self->request->colour && shown.symbol != styled_as)
            pf_text_format(&line, "\033[0;%sm", pf_looks[styled_as = shown.symbol].style);
        add_glyph(&line, shown);
        column++;
    }
    printf("%s%s\n", pf_text_string(&line), self->request->colour ? "\033[0m" : "");
    pf_text_free(&line);
}

static void print_row(const sheet *self, int32_t y) {
    pf_print(self->request, PF_FAINT, "%*d ", self->margin, y + self->scene->origin.y);
    print_line(self, y, false);
    if (!pf_columns_interlock(self->stagger)) return;
    printf("%*s ", self->margin, "");
    print_line(self, y, true);
}

static void print_legend(const sheet *self) {
    bool shown[PF_SYMBOL_COUNT] = {0};
    list_symbols(self->scene, self->glyphs, shown);
    int column = 0;
    for (size_t i = 0; i < PF_SYMBOL_COUNT; i++) {
        if (!shown[i]) continue;
        const bool wraps = column > LEGEND_WIDTH - 20;
        if (column > 0) fputs(wraps ? "\n" : "  ", stdout);
        pf_print(self->request, pf_looks[i].style, "%s", pf_looks[i].character);
        column = (wraps ? 0 : column + 2) + 1 + printf(" %s", pf_looks[i].meaning);
    }
    putchar('\n');
}

void pf_print_scene(const pf_request *request, const pf_scene *scene) {
    const int first = snprintf(NULL, 0, "%d", scene->origin.y);
    const int last = snprintf(NULL, 0, "%d", scene->origin.y + scene->height - 1);
    const sheet self = {request, scene, flatten(scene), pf_grid_movement(scene->grid).stagger,
                        PF_MAX(first, last)};
    print_ruler(&self);
    for (int32_t y = 0; y < scene->height; y++) print_row(&self, y);
    print_legend(&self);
    pf_free(&pf_tool_memory, self.glyphs);
}
