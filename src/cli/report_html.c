/* --report: one HTML page with a picture of each level. It needs no other file and no script. */
#include "cli/output.h"
#include "cli/report.h"
#include "cli/view.h"

enum { MAX_PICTURES = 500 };

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<title>Level report</title>\n<style>\n"
    "body { margin: 0; background: #f1f2f4; color: #1b1f27; font: 15px/1.5 system-ui, sans-serif;"
    " overflow-wrap: anywhere }\n"
    "header, main { max-width: 1500px; margin: auto; padding: 12px 24px }\n"
    "h1, h2 { margin: 8px 0 } h2 { font-size: 17px } p { margin: 4px 0 }\n"
    "small, .note { color: #565d6a; font-weight: normal }\n"
    "nav { display: flex; flex-wrap: wrap; gap: 2px 16px; margin: 8px 0 } a { color: #005a8e }\n"
    "summary { cursor: pointer }\n"
    ".legend { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 4px 18px;"
    " justify-content: center; padding: 8px; background: #fff; box-shadow: 0 1px 4px #0003 }\n"
    ".legend img { margin-right: 6px; vertical-align: middle }\n"
    "section { display: flex; flex-wrap: wrap; align-items: start; gap: 8px 24px; margin: 16px 0;"
    " padding: 12px 20px; background: #fff; border-radius: 6px; scroll-margin-top: 60px;"
    " border-left: 6px solid var(--tone) }\n"
    "section > div { width: 100% } section > img { max-width: 100% } ul { flex: 1 1 260px }\n"
    "ul { margin: 0; padding: 0; list-style: none } li { margin: 10px 0 } b { color: var(--tone) "
    "}\n"
    ".failed, .error { --tone: #b84a00 } .warned, .warning { --tone: #8a6100 }\n"
    ".passed { --tone: #0072b2 }\n"
    "</style>\n";

/* In the order of the page. */
typedef enum { FAILED, WARNED, PASSED, OUTCOME_COUNT } level_outcome;

static const char *const OUTCOME_NAMES[] = {"failed", "warned", "passed"};

typedef struct {
    const pf_check_run *run;
    pf_text html;
    pf_arena arena; /* for the part being written */
    size_t pictures;
} html_page;

static level_outcome outcome_of(const pf_check_run *run, size_t index) {
    if (pf_run_result(run, index) != PF_RESULT_PASS) return FAILED;
    return run->reports[index]->warnings > 0 ? WARNED : PASSED;
}

static const char *escaped(html_page *self, const char *text) {
    return pf_escape_markup(&self->arena, text);
}

static void add_base64(pf_text *html, const unsigned char *bytes, size_t size) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t done = 0; done < size; done += 3) {
        const size_t taken = PF_MIN(size - done, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < taken; i++) bits |= (uint32_t)bytes[done + i] << (16 - 8 * i);
        char group[] = "====";
        for (size_t i = 0; i <= taken; i++) group[i] = DIGITS[bits >> (18 - 6 * i) & 63];
        pf_text_add(html, group, 4);
    }
}

/* Frees the picture. */
static void add_image(html_page *self, pf_text png, const char *description) {
    pf_text_format(&self->html, "<img alt=\"%s\" src=\"data:image/png;base64,", description);
    add_base64(&self->html, (const unsigned char *)png.bytes, png.size);
    pf_text_add_string(&self->html, "\">");
    pf_text_free(&png);
}

static void add_picture(html_page *self, size_t index) {
    if (pf_run_subject(self->run, index) != PF_ABOUT_LEVEL || self->pictures++ >= MAX_PICTURES)
        return;
    pf_checked_level level;
    if (!pf_checked_level_load(&level, self->run, index)) return;
    add_image(self, pf_draw_scene(&level.scene, false), "The level's map");
    pf_checked_level_free(&level);
}

static void add_finding(html_page *self, const pf_report *report, const pf_finding *finding) {
    const char *severity = pf_severity_name(finding->severity);
    const char *context = pf_describe_context(&self->arena, report, finding);
    pf_text_format(&self->html, "<li class=\"%s\"><b>%s</b> %s<br><small>%s", severity, severity,
                   escaped(self, finding->message), finding->rule);
    if (finding->line > 0) pf_text_format(&self->html, ", line %d", finding->line);
    if (*context) pf_text_format(&self->html, ", %s", escaped(self, context));
    pf_text_add_string(&self->html, "</small></li>\n");
}

static void add_size_and_exits(html_page *self, const pf_report *report) {
    size_t reached = 0;
    for (size_t i = 0; i < report->exit_count; i++) reached += report->exits[i].reachable;
    pf_text_format(&self->html, " <small>%d × %d, %zu of %zu exit%s reached</small>", report->width,
                   report->height, reached, report->exit_count, pf_plural(report->exit_count));
}

static void add_section(html_page *self, size_t index) {
    const pf_report *report = self->run->reports[index];
    const char *result = OUTCOME_NAMES[outcome_of(self->run, index)];
    pf_text_format(&self->html, "<section id=\"level-%zu\" class=\"%s\"><div>\n<h2>%s</h2>", index,
                   result, escaped(self, pf_describe_level(&self->arena, report)));
    pf_text_format(&self->html, "<p><b>%s</b>", result);
    if (pf_run_subject(self->run, index) == PF_ABOUT_LEVEL) add_size_and_exits(self, report);
    pf_text_add_string(&self->html, "</p></div>\n");
    add_picture(self, index);
    pf_text_add_string(&self->html, "<ul>\n");
    for (size_t i = 0; i < report->finding_count; i++)
        add_finding(self, report, &report->findings[i]);
    pf_text_add_string(&self->html, "</ul></section>\n");
    pf_arena_free(&self->arena);
}

static void add_links(html_page *self, level_outcome wanted) {
    size_t count = 0;
    for (size_t i = 0; i < self->run->count; i++) count += outcome_of(self->run, i) == wanted;
    if (count == 0) return;
    pf_text_format(&self->html, "<details class=\"%s\"%s><summary><b>%zu %s</b></summary><nav>\n",
                   OUTCOME_NAMES[wanted], wanted == FAILED ? " open" : "", count,
                   OUTCOME_NAMES[wanted]);
    for (size_t i = 0; i < self->run->count; i++)
        if (outcome_of(self->run, i) == wanted)
            pf_text_format(&self->html, "<a href=\"#level-%zu\">%s</a>\n", i,
                           escaped(self, pf_describe_level(&self->arena, self->run->reports[i])));
    pf_text_add_string(&self->html, "</nav></details>\n");
}

static void add_header(html_page *self) {
    pf_text_format(&self->html, "%s<header><h1>Level report</h1>\n<p>%s</p>\n", HEAD,
                   pf_describe_totals(&self->arena, self->run));
    const pf_names notes = pf_describe_notes(&self->arena, self->run);
    for (size_t i = 0; i < notes.count; i++)
        pf_text_format(&self->html, "<p class=\"note\">%s</p>\n", escaped(self, notes.items[i]));
    if (pf_run_total(self->run).levels > MAX_PICTURES)
        pf_text_format(&self->html, "<p class=\"note\">The first %d levels have pictures.</p>\n",
                       MAX_PICTURES);
    for (level_outcome each = FAILED; each < OUTCOME_COUNT; each++) add_links(self, each);
    pf_text_add_string(&self->html, "</header>\n");
}

static void add_legend(html_page *self) {
    pf_text_add_string(&self->html, "<div class=\"legend\">\n");
    for (pf_symbol symbol = 0; symbol < PF_SYMBOL_COUNT; symbol++) {
        pf_text_add_string(&self->html, "<span>");
        add_image(self, pf_draw_swatch(symbol), "");
        pf_text_format(&self->html, "%s</span>\n", pf_symbol_styles[symbol].meaning);
    }
    pf_text_add_string(&self->html, "</div>\n");
}

bool pf_save_html_report(const pf_check_run *run) {
    html_page self = {
        .run = run, .html.allocator = pf_tool_memory, .arena.allocator = pf_tool_memory};
    add_header(&self);
    add_legend(&self);
    pf_text_add_string(&self.html, "<main>\n");
    for (level_outcome each = FAILED; each < OUTCOME_COUNT; each++)
        for (size_t i = 0; i < run->count; i++)
            if (outcome_of(run, i) == each) add_section(&self, i);
    pf_text_add_string(&self.html, "</main>\n</html>\n");
    pf_arena_free(&self.arena);
    return pf_save_file(run->options->report, &self.html);
}
