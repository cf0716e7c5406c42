/* Runs the examples of docs/rules.md. A block under a line "`NAME`:" is a file, and a `console`
 * block is what checking the files since the last one prints. A config.ini adds to the first. */
#include "base/os.h"
#include "check/summary.h"
#include "config/check_rules.h"
#include "helpers/archive.h"
#include "helpers/test.h"

enum { MOST_FILES = 4 };

typedef struct {
    archived_file files[MOST_FILES + 2]; /* the config first */
    pf_batch_file named[MOST_FILES];
    size_t count;
    const char *base_config, *extra_config;
    pf_text printed; /* by every example */
} example;

static void print_finding(pf_text *text, const pf_report *report, const pf_finding *finding) {
    pf_text_add_string(text, report->file);
    if (finding->line) pf_text_format(text, ":%d", finding->line);
    if (finding->column) pf_text_format(text, ":%d", finding->column);
    pf_text_format(text, ": %s: %s [%s]\n", pf_severity_name(finding->severity), finding->message,
                   finding->rule);
}

static void run_example(example *shown, const char *want) {
    pf_text config = {0};
    pf_text_format(&config, "%s%s", shown->base_config,
                   shown->extra_config ? shown->extra_config : "");
    shown->files[0] = (archived_file){.path = "config.ini", .text = config.bytes};
    shown->files[shown->count + 1] = (archived_file){0};
    const pf_files files = {.read = read_archived, .context = shown->files};
    pf_batch *batch = NULL;
    assert_ok(pf_batch_check(NULL, shown->named, shown->count, &(pf_batch_options){.files = &files},
                             &batch));
    const size_t start = shown->printed.size;
    for (size_t i = 0; i < pf_batch_count(batch); i++) {
        const pf_report *report = pf_batch_report(batch, i);
        for (size_t j = 0; j < report->finding_count; j++)
            print_finding(&shown->printed, report, &report->findings[j]);
    }
    assert_string_equal(pf_text_string(&shown->printed) + start, want);
    pf_batch_destroy(batch);
    pf_text_free(&config);
    shown->count = 0;
    shown->extra_config = NULL;
}

static void add_file(example *shown, const char *name, const char *text) {
    if (strcmp(name, "config.ini") == 0) {
        *(shown->base_config ? &shown->extra_config : &shown->base_config) = text;
        return;
    }
    assert_true(shown->count < MOST_FILES);
    shown->named[shown->count++] = (pf_batch_file){.path = name};
    shown->files[shown->count] = (archived_file){.path = name, .text = text};
}

/* Takes the block that opens at `fence`, cutting the page into strings. Gives the rest of it. */
static char *take_block(example *shown, char *fence) {
    char *body = strchr(fence, '\n') + 1, *end = strstr(body, "```");
    *end = '\0';
    if (strncmp(fence, "```console\n", 11) == 0) run_example(shown, body);
    if (strncmp(fence - 4, "`:\n\n", 4) == 0) {
        char *name = fence - 4;
        for (*name = '\0'; name[-1] != '`';) name--;
        add_file(shown, name, body);
    }
    return end + 3;
}

static void every_rule_has_an_example_that_prints_what_is_shown(void **state) {
    (void)state;
    char *page = NULL;
    size_t size = 0;
    example shown = {0};
    assert_ok(pf_os_read(NULL, NULL, "docs/rules.md", &page, &size, NULL));
    for (char *rest = page; (rest = strstr(rest, "```"));) rest = take_block(&shown, rest);
    for (pf_check_rule rule = 0; rule < PF_CHECK_RULE_COUNT; rule++) {
        pf_text tag = {0};
        pf_text_format(&tag, "[%s]\n", pf_check_rule_name(rule));
        if (!strstr(pf_text_string(&shown.printed), tag.bytes))
            fail_msg("no example of %s", tag.bytes);
        pf_text_free(&tag);
    }
    pf_text_free(&shown.printed);
    pf_free(NULL, page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_has_an_example_that_prints_what_is_shown)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
