/* --report: one HTML page that needs no other file. The files in page/ are its markup, style and
 * script, and this adds the run as JSON. page/report.js describes that. */
#include <string.h>

#include "base/path.h"
#include "cli/output.h"
#include "cli/page_drawing.h"
#include "cli/report.h"
#include "cli/view.h"
#include "level/level.h"

static const unsigned char MARKUP[] = {
#include "page_markup.inc"
    0};
static const unsigned char STYLE[] = {
#include "page_style.inc"
    0};
static const unsigned char SCRIPT[] = {
#include "page_script.inc"
    0};

typedef struct {
    const pf_check_run *run;
    pf_page_tables tables;
    pf_index levels; /* each one's file and name, in the order of the reports */
    size_t *indexes; /* for each of those, its report */
    pf_text key;
    pf_arena arena; /* for the level being written */
} page_writer;

/* ---- Places ---- */

static void set_key(page_writer *self, const char *file, const char *name) {
    pf_text_clear(&self->key);
    pf_text_format(&self->key, "%s%c%s", file, '\0', name);
}

static void index_levels(page_writer *self) {
    self->indexes = pf_allocate(&pf_tool_memory, self->run->count, sizeof *self->indexes);
    for (size_t i = 0; i < self->run->count; i++) {
        if (pf_run_subject(self->run, i) != PF_ABOUT_LEVEL) continue;
        set_key(self, self->run->reports[i]->file, self->run->reports[i]->name);
        uint32_t number = 0;
        if (pf_add_if_new(&self->levels, self->key.bytes, self->key.size, &number))
            self->indexes[number] = i;
    }
}

/* The index of its report; NULL if it has none. */
static json_t *json_of_level_index(page_writer *self, const pf_world_place *place) {
    if (!place->file) return NULL;
    set_key(self, place->file, place->name);
    const uint32_t number = pf_index_find(&self->levels, self->key.bytes, self->key.size);
    return number == PF_ABSENT ? NULL : json_integer((json_int_t)self->indexes[number]);
}

static json_t *json_of_cell(pf_cell cell) {
    return json_pack("{si si}", "x", cell.x, "y", cell.y);
}

static void set_place(page_writer *self, json_t *object, const char *key,
                      const pf_world_place *place) {
    json_t *index = json_of_level_index(self, place);
    if (!index) return;
    json_t *json = pf_json_set(object, key, json_pack("{so}", "level", index));
    if (place->has_cell) pf_json_set(json, "cell", json_of_cell(place->cell));
}

/* ---- A level ---- */

static void set_text(json_t *object, const char *key, const char *text) {
    pf_json_set(object, key, pf_json_of_shown_text(text ? text : ""));
}

static json_t *json_of_finding(page_writer *self, const pf_report *report,
                               const pf_finding *finding) {
    json_t *json = json_object();
    set_text(json, "rule", finding->rule);
    set_text(json, "severity", pf_severity_name(finding->severity));
    set_text(json, "message", finding->message);
    set_text(json, "source", pf_describe_place(&self->arena, report, finding));
    set_text(json, "context", pf_describe_context(&self->arena, report, finding));
    if (finding->has_cell) pf_json_set(json, "cell", json_of_cell(finding->cell));
    set_place(self, json, "related", &finding->related);
    json_t *cuts_off = pf_json_set(json, "cutsOff", json_array());
    for (size_t i = 0; i < finding->cuts_off_count; i++) {
        json_t *index = json_of_level_index(self, &finding->cuts_off[i]);
        if (index) pf_json_append(cuts_off, index);
    }
    return json;
}

static json_t *json_of_exit(page_writer *self, const pf_exit_report *exit) {
    json_t *json = json_pack("{so sb so}", "cell", json_of_cell(exit->cell), "reached",
                             exit->reachable, "cost", pf_json_of_cost(exit->cost));
    set_text(json, "name", exit->name);
    set_text(json, "destination", exit->leads_to.file ? exit->leads_to.name : NULL);
    set_place(self, json, "to", &exit->leads_to);
    return json;
}

static json_t *json_of_opened_wall(const pf_opened_wall *wall) {
    json_t *json = json_pack("{so}", "cell", json_of_cell(wall->cell));
    set_text(json, "name", wall->object);
    return json;
}

/* Where its editor has the whole map, padding included, in pixels. Each depth is a world. */
static void set_placement(page_writer *self, json_t *level, const pf_map *map) {
    const pf_placement *placement = &map->placement;
    if (!placement->world || placement->size.x <= 0) return;
    const pf_box bounds = map->bounds;
    const pf_point cell = {placement->size.x / (bounds.last.x - bounds.first.x + 1),
                           placement->size.y / (bounds.last.y - bounds.first.y + 1)};
    json_t *json = json_pack("{sf sf sf sf}", "x", placement->position.x - bounds.first.x * cell.x,
                             "y", placement->position.y - bounds.first.y * cell.y, "width",
                             map->width * cell.x, "height", map->height * cell.y);
    set_text(pf_json_set(level, "placement", json), "world",
             pf_arena_printf(&self->arena, "%s %g", placement->world, placement->depth));
}

static json_t *json_of_level(page_writer *self, size_t index) {
    const pf_report *report = self->run->reports[index];
    const pf_subject subject = pf_run_subject(self->run, index);
    const bool has_failed = pf_run_result(self->run, index) != PF_RESULT_PASS;
    json_t *json = json_pack(
        "{ss sb sb sb si si so}", "outcome",
        has_failed             ? "failed"
        : report->warnings > 0 ? "warned"
                               : "passed",
        "isConfig", subject == PF_ABOUT_CONFIG || subject == PF_ABOUT_BAD_CONFIG, "isStart",
        report->has_start, "isCutOff", report->cut_off_by.file != NULL, "width", report->width,
        "height", report->height, "origin", json_of_cell(report->origin));
    set_text(json, "title", pf_describe_level(&self->arena, report));
    set_text(json, "name", subject == PF_ABOUT_LEVEL ? report->name : pf_path_name(report->file));
    set_place(self, json, "nearestCause", &report->cut_off_by);
    json_t *findings = pf_json_set(json, "findings", json_array());
    for (size_t i = 0; i < report->finding_count; i++)
        pf_json_append(findings, json_of_finding(self, report, &report->findings[i]));
    json_t *exits = pf_json_set(json, "exits", json_array());
    for (size_t i = 0; i < report->exit_count; i++)
        pf_json_append(exits, json_of_exit(self, &report->exits[i]));
    json_t *opened = pf_json_set(json, "opened", json_array());
    for (size_t i = 0; i < report->opened_count; i++)
        pf_json_append(opened, json_of_opened_wall(&report->opened[i]));

    pf_checked_level level;
    if (subject == PF_ABOUT_LEVEL && pf_checked_level_load(&level, self->run, index)) {
        set_placement(self, json, pf_level_map(level.scene.level));
        pf_json_set(json, "drawing", pf_json_of_drawing(&self->tables, &level.scene));
        pf_checked_level_free(&level);
    }
    return json;
}

/* ---- The page ---- */

/* With no "<" in it, no name can end the element that holds it. */
static int add_json_piece(const char *bytes, size_t size, void *html) {
    const char *end = bytes + size;
    for (const char *next; (next = memchr(bytes, '<', (size_t)(end - bytes))); bytes = next + 1) {
        pf_text_add(html, bytes, (size_t)(next - bytes));
        pf_text_add_string(html, "\\u003c");
    }
    pf_text_add(html, bytes, (size_t)(end - bytes));
    return 0;
}

/* Takes ownership of the value. */
static void add_json(pf_text *html, json_t *value) {
    if (json_dump_callback(value, add_json_piece, html, JSON_COMPACT | JSON_REAL_PRECISION(9)) != 0)
        pf_out_of_memory();
    json_decref(value);
}

/* Only one level is in memory at a time. */
static void add_run(pf_text *html, const pf_check_run *run) {
    json_t *shared = json_object();
    page_writer self = {run, pf_page_tables_create(shared), .levels.allocator = pf_tool_memory,
                        .key.allocator = pf_tool_memory, .arena.allocator = pf_tool_memory};
    index_levels(&self);
    set_text(shared, "totals", pf_describe_totals(&self.arena, run));
    json_t *notes = pf_json_set(shared, "notes", json_array());
    const pf_names lines = pf_describe_notes(&self.arena, run);
    for (size_t i = 0; i < lines.count; i++)
        pf_json_append(notes, pf_json_of_shown_text(lines.items[i]));

    pf_text_add_string(html, "{\"levels\":[");
    for (size_t i = 0; i < run->count; i++) {
        pf_text_add_string(html, i > 0 ? ",\n" : "\n");
        add_json(html, json_of_level(&self, i));
        pf_arena_free(&self.arena);
    }
    pf_text_add_string(html, "],\n\"shared\":");
    add_json(html, shared);
    pf_text_add_string(html, "}");
    pf_page_tables_free(&self.tables);
    pf_index_free(&self.levels);
    pf_free(&pf_tool_memory, self.indexes);
    pf_text_free(&self.key);
}

/* Copies the markup to the end of the tag, and returns the rest. */
static const char *add_through(pf_text *html, const char *markup, const char *tag) {
    const char *rest = strstr(markup, tag) + strlen(tag);
    pf_text_add(html, markup, (size_t)(rest - markup));
    return rest;
}

bool pf_save_html_report(const pf_check_run *run) {
    pf_text html = {.allocator = pf_tool_memory};
    const char *rest = add_through(&html, (const char *)MARKUP, "<style>");
    pf_text_add_string(&html, (const char *)STYLE);
    rest = add_through(&html, rest, "<script id=\"run\" type=\"application/json\">");
    add_run(&html, run);
    rest = add_through(&html, rest, "<script>");
    pf_text_add_string(&html, (const char *)SCRIPT);
    pf_text_add_string(&html, rest);
    return pf_save_file(run->options->report, &html);
}
