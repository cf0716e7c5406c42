#include "cli/request.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "base/os_tool.h"
#include "base/text.h"
#include "cli/options.h"
#include "cli/print.h"
#include "formats/formats.h"

/* What getopt_long returns for an operand, and for the first of our long options. */
enum { OPERAND = 1, FIRST_LONG = 256 };

typedef struct {
    pf_request *request;
    bool given[PF_OPTION_COUNT];
} parser;

/* ---- Values ---- */

/* The index of `word` among `choices`, or -1 after a complaint. */
static int choose(const char *what, const char *word, const char *const *choices, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (pf_same_word(word, choices[i])) return (int)i;
    pf_text list = {.allocator = pf_tool_memory};
    for (size_t i = 0; i < count; i++)
        pf_text_format(&list, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", choices[i]);
    pf_complain("%s must be %s, not '%s'", what, pf_text_string(&list), word);
    pf_text_free(&list);
    return -1;
}

static bool set_command(pf_request *request, const char *word) {
    const char *names[PF_NO_COMMAND];
    for (size_t i = 0; i < PF_NO_COMMAND; i++) names[i] = pf_all_commands[i].name;
    const int chosen = choose("the command", word, names, PF_COUNT(names));
    request->command = (pf_command)PF_MAX(chosen, 0);
    return chosen >= 0;
}

static bool set_kind(pf_request *request, const char *word) {
    const char *names[PF_FORMAT_COUNT];
    for (pf_format kind = 0; kind < PF_FORMAT_COUNT; kind++) names[kind] = pf_format_name(kind);
    const int chosen = choose("--as", word, names, PF_COUNT(names));
    request->kind = (pf_format)PF_MAX(chosen, 0);
    return chosen >= 0;
}

static bool set_output(pf_request *request, const char *word) {
    static const char *const NAMES[] = {"text", "json", "github", "junit"};
    const int chosen = choose("--format", word, NAMES, PF_COUNT(NAMES));
    request->output = (pf_output)PF_MAX(chosen, 0);
    return chosen >= 0;
}

static bool colour_is_welcome(void) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if ((refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0)) return false;
    return pf_os_is_terminal(stdout);
}

static bool set_colour(pf_request *request, const char *word) {
    enum { AUTO, ALWAYS };
    static const char *const NAMES[] = {"auto", "always", "never"};
    const int chosen = choose("--color", word, NAMES, PF_COUNT(NAMES));
    request->colour = chosen == ALWAYS || (chosen == AUTO && colour_is_welcome());
    return chosen >= 0;
}

static bool set_jobs(pf_request *request, const char *word) {
    int64_t jobs = 0;
    const bool is_sound = pf_integer_between(word, 1, PF_MAX_THREADS, &jobs);
    request->jobs = (size_t)jobs;
    if (is_sound) return true;
    return pf_complain("--jobs must be a number from 1 to %d, not '%s'", PF_MAX_THREADS, word);
}

static bool set_option(pf_request *request, pf_option option, const char *value) {
    switch (option) {
    case PF_OPTION_AS: return set_kind(request, value);
    case PF_OPTION_FORMAT: return set_output(request, value);
    case PF_OPTION_COLOR: return set_colour(request, value);
    case PF_OPTION_JOBS: return set_jobs(request, value);
    case PF_OPTION_CONFIG: request->config = value; break;
    case PF_OPTION_AGENT: request->agent = value; break;
    case PF_OPTION_LEVEL: request->level = value; break;
    case PF_OPTION_BASELINE: request->baseline = value; break;
    case PF_OPTION_REPORT: request->report = value; break;
    case PF_OPTION_PNG: request->png = value; break;
    case PF_OPTION_HELP: request->help = true; break;
    case PF_OPTION_VERSION: request->version = true; break;
    case PF_OPTION_STRICT: request->strict = true; break;
    case PF_OPTION_UPDATE_BASELINE: request->update_baseline = true; break;
    case PF_OPTION_WATCH: request->watch = true; break;
    case PF_OPTION_COUNT: break;
    }
    return true;
}

/* ---- Words ---- */

static bool take_operand(pf_request *request, const char *word) {
    if (request->command == PF_NO_COMMAND) return set_command(request, word);
    PF_APPEND(request->operands, request->operand_count, word);
    return true;
}

/* PF_OPTION_COUNT if getopt_long's code stands for none. */
static pf_option option_of(int code) {
    if (code >= FIRST_LONG) return (pf_option)(code - FIRST_LONG);
    pf_option option = 0;
    while (option < PF_OPTION_COUNT && (!code || pf_all_options[option].letter != code)) option++;
    return option;
}

static bool refuse_option(const char *word) {
    const pf_option meant = option_of(optopt);
    if (meant < PF_OPTION_COUNT)
        return pf_complain("--%s takes %s value", pf_all_options[meant].name,
                           pf_all_options[meant].argument ? "a" : "no");
    const char *names[PF_OPTION_COUNT];
    for (size_t i = 0; i < PF_OPTION_COUNT; i++) names[i] = pf_all_options[i].name;
    return pf_complain("unknown option %s; did you mean --%s?", word,
                       pf_nearest_word(word + strspn(word, "-"), names, PF_COUNT(names)));
}

static bool take(parser *self, int code, const char *word) {
    if (code == OPERAND) return take_operand(self->request, word);
    const pf_option option = option_of(code);
    if (option == PF_OPTION_COUNT) return refuse_option(word);
    self->given[option] = true;
    return set_option(self->request, option, optarg);
}

static void describe_options(struct option *long_forms, char *letters) {
    *letters++ = '-'; /* operands come back in their order */
    for (int i = 0; i < PF_OPTION_COUNT; i++) {
        const pf_option_facts *option = &pf_all_options[i];
        const int argument = option->argument ? required_argument : no_argument;
        long_forms[i] = (struct option){option->name, argument, NULL, FIRST_LONG + i};
        if (option->letter) *letters++ = option->letter;
        if (option->letter && option->argument) *letters++ = ':';
    }
}

static bool take_words(parser *self, int count, char **words) {
    struct option long_forms[PF_OPTION_COUNT + 1] = {0};
    char letters[2 * PF_OPTION_COUNT + 2] = "";
    describe_options(long_forms, letters);
    opterr = 0;
    while (optind < count) {
        const char *word = words[optind];
        const bool is_negative_cell = word[0] == '-' && pf_is_digit(word[1]);
        if (is_negative_cell) optind++;
        const int code =
            is_negative_cell ? OPERAND : getopt_long(count, words, letters, long_forms, NULL);
        if (code == -1) break;
        if (!take(self, code, word)) return false;
    }
    while (optind < count)
        if (!take_operand(self->request, words[optind++])) return false;
    return true;
}

/* ---- The whole ---- */

static bool is_named_like_input(const char *path) {
    static const char *const OTHERS[] = {".ini", ".ldtkl", ".lua", ".tj", ".tsj", ".tsx", ".tx"};
    for (size_t i = 0; i < PF_COUNT(OTHERS); i++)
        if (pf_ends_with_word(path, OTHERS[i])) return true;
    return pf_has_level_extension(path);
}

static bool options_fit(const parser *self) {
    const pf_request *request = self->request;
    for (size_t i = 0; i < PF_OPTION_COUNT; i++) {
        const pf_command owner = pf_all_options[i].only_for;
        if (self->given[i] && owner != PF_NO_COMMAND && owner != request->command)
            return pf_complain("--%s is an option of %s", pf_all_options[i].name,
                               pf_all_commands[owner].name);
    }
    if (request->output > PF_JSON && request->command != PF_CHECK)
        return pf_complain("only check has formats besides text and json");
    if (request->update_baseline && !request->baseline)
        return pf_complain("--update-baseline needs --baseline FILE");
    if (request->update_baseline && request->watch)
        return pf_complain("--update-baseline with --watch would accept every new fault");
    /* `--report levels/[ab].txt` would otherwise overwrite the first level. */
    const char *written = request->report ? request->report : request->png;
    if (written && is_named_like_input(written))
        return pf_complain(
            "will not write over '%s', which is named like a level, tileset or config", written);
    return true;
}

static bool operands_fit(const pf_request *request) {
    const size_t count = request->operand_count;
    size_t pipes = 0;
    for (size_t i = 0; i < count; i++) pipes += strcmp(request->operands[i], "-") == 0;
    if (pipes > (request->watch ? 0 : 1))
        return pf_complain("standard input can be read only once");
    if (request->command == PF_CHECK || count == 1 || (request->command == PF_ROUTE && count == 3))
        return true;
    const pf_command_facts *command = &pf_all_commands[request->command];
    return pf_complain("usage: pathfind %s %s", command->name, command->operands);
}

bool pf_request_parse(int count, char **words, pf_request *request) {
    *request = (pf_request){.command = PF_NO_COMMAND, .colour = colour_is_welcome()};
    parser self = {.request = request};
    if (!take_words(&self, count, words)) return false;
    if (request->help || request->version) return true;
    if (request->command == PF_NO_COMMAND)
        return pf_complain("name a command: check, route, show or info");
    if (request->jobs == 0) request->jobs = pf_os_core_count();
    return options_fit(&self) && operands_fit(request);
}

void pf_request_free(pf_request *request) {
    pf_free(&pf_tool_memory, request->operands);
}
