#include "cli/report/wording.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "cli/print.h"

const char *pf_level_within_file(const pf_report *report) {
    if (report->width == 0) return NULL;
    const size_t stem_size = pf_path_stem_size(report->file);
    const bool is_stem = strlen(report->name) == stem_size &&
                         strncmp(report->name, pf_path_name(report->file), stem_size) == 0;
    return is_stem && !pf_ends_with_word(report->file, ".ldtk") ? NULL : report->name;
}

const char *pf_word_level(pf_arena *arena, const pf_report *report) {
    const char *name = pf_level_within_file(report);
    return name ? pf_phrase(arena, "%s (%s)", report->file, name) : report->file;
}

const char *pf_word_place(pf_arena *arena, const pf_report *report, const pf_finding *finding) {
    if (finding->line <= 0) return report->file;
    if (finding->column <= 0) return pf_phrase(arena, "%s:%d", report->file, finding->line);
    return pf_phrase(arena, "%s:%d:%d", report->file, finding->line, finding->column);
}

static void add_part(pf_text *text, const char *label, const char *name) {
    if (name && *name) pf_text_format(text, "%s%s \"%s\"", text->size ? ", " : "", label, name);
}

const char *pf_word_context(pf_arena *arena, const pf_report *report, const pf_finding *finding) {
    pf_text text = {.allocator = pf_tool_memory};
    add_part(&text, "level", pf_level_within_file(report));
    add_part(&text, "layer", finding->layer);
    add_part(&text, "object", finding->object);
    if (finding->object_id && *finding->object_id)
        pf_text_format(&text, "%sID %s", text.size ? ", " : "", finding->object_id);
    return pf_keep_text(arena, &text);
}

const char *pf_word_message(pf_arena *arena, const pf_report *report, const pf_finding *finding) {
    const char *context = pf_word_context(arena, report, finding);
    return *context ? pf_phrase(arena, "%s (%s)", finding->message, context) : finding->message;
}

/* ---- Notes ---- */

typedef struct {
    const char *text;
    const pf_report *first;
    size_t count;
} use;

/* Distinct texts, and the levels that each applies to. */
typedef struct {
    pf_index index;
    use *uses;
    size_t count;
} use_list;

static void count_use(use_list *list, const char *text, const pf_report *report) {
    uint32_t number = 0;
    if (pf_is_new(&list->index, text, strlen(text), &number))
        PF_APPEND(list->uses, list->count, (use){text, report, 0});
    list->uses[number].count++;
}

/* Writes a note for each use, frees the list, and returns where the next note goes. */
static const char **word_uses(pf_arena *arena, const char *label, use_list *list, size_t levels,
                              const char **notes) {
    for (size_t i = 0; i < list->count; i++) {
        const use *each = &list->uses[i];
        pf_text text = {.allocator = pf_tool_memory};
        pf_text_format(&text, "%s: %s", label, each->text);
        if (each->count < levels) {
            pf_text_format(&text, "  (for %s", pf_word_level(arena, each->first));
            if (each->count > 1) pf_text_format(&text, " and %zu more", each->count - 1);
            pf_text_add_string(&text, ")");
        }
        *notes++ = pf_keep_text(arena, &text);
    }
    pf_index_free(&list->index);
    pf_free(&pf_tool_memory, list->uses);
    return notes;
}

pf_names pf_word_notes(pf_arena *arena, const pf_run *run) {
    use_list configs = {.index.allocator = pf_tool_memory}, guesses = configs;
    size_t levels = 0;
    for (size_t i = 0; i < run->count; i++) {
        const pf_report *report = run->reports[i];
        if (pf_run_subject(run, i) != PF_ABOUT_LEVEL) continue;
        levels++;
        count_use(&configs, report->config ? report->config : PF_NO_CONFIG, report);
        for (size_t k = 0; k < report->guess_count; k++)
            count_use(&guesses, report->guesses[k], report);
    }
    const size_t count = configs.count + guesses.count;
    const char **notes = pf_arena_allocate(arena, count, sizeof *notes);
    word_uses(arena, "guessed", &guesses, levels,
              word_uses(arena, "config", &configs, levels, notes));
    return (pf_names){notes, count};
}

const char *pf_word_summary(pf_arena *arena, const pf_run *run) {
    const pf_tally tally = pf_run_tally(run);
    pf_text text = {.allocator = pf_tool_memory};
    pf_text_format(&text, "%zu level%s checked, %zu failed: %zu error%s, %zu warning%s",
                   tally.levels, pf_plural(tally.levels), tally.failing, tally.errors,
                   pf_plural(tally.errors), tally.warnings, pf_plural(tally.warnings));
    if (run->skipped > 0)
        pf_text_format(&text, "; %zu %s skipped", run->skipped,
                       run->skipped == 1 ? "file that is not a level was"
                                         : "files that are not levels were");
    if (tally.bad_configs > 0)
        pf_text_add_string(&text, "; levels under a bad config were skipped");
    if (run->request->baseline)
        pf_text_format(&text, "; %zu %s the baseline", run->known,
                       run->request->update_baseline ? "written to" : "known from");
    if (run->fixed > 0)
        pf_text_format(&text, ", and %zu fixed (--update-baseline drops those)", run->fixed);
    return pf_keep_text(arena, &text);
}
