/* The tool's entry point: the command line, and the help that describes it. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/os_tool.h"
#include "base/text.h"
#include "cli/output.h"
#include "formats/formats.h"

static const struct {
    const char *name, *operands, *summary;
    pf_cli_result (*run)(const pf_cli_options *);
} COMMANDS[PF_NO_COMMAND] = {
    [PF_CHECK] = {"check", "[PATH...]", "validate files and folders (default: levels/, else .)",
                  pf_command_check},
    [PF_ROUTE] = {"route", "LEVEL [X,Y X,Y]", "draw a route (default: from a spawn to each exit)",
                  pf_command_route},
    [PF_SHOW] = {"show", "LEVEL", "draw the level, with what is cut off shaded", pf_command_show},
    [PF_INFO] = {"info", "PATH", "list layers, tiles and objects, with their rules",
                 pf_command_info},
    [PF_INIT] = {"init", "[FOLDER]", "write a first config.ini, guessed from the levels",
                 pf_command_init},
};

typedef enum {
    OPTION_CONFIG,
    OPTION_AGENT,
    OPTION_LEVEL,
    OPTION_AS,
    OPTION_FORMAT,
    OPTION_COLOR,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_STRICT,
    OPTION_BASELINE,
    OPTION_UPDATE_BASELINE,
    OPTION_REPORT,
    OPTION_WATCH,
    OPTION_JOBS,
    OPTION_PNG,
    OPTION_COUNT,
} option_id;

typedef struct {
    const char *name;
    const char *argument; /* NULL if it takes none */
    char letter;          /* 0 if it has no short form */
    pf_command only_for;  /* PF_NO_COMMAND if all take it */
    const char *summary;
} option_spec;

static const option_spec OPTIONS[OPTION_COUNT] = {
    [OPTION_CONFIG] = {"config", "FILE", 'c', PF_NO_COMMAND,
                       "the config (default: the nearest config.ini)"},
    [OPTION_AGENT] = {"agent", "NAME", 0, PF_NO_COMMAND, "move as the config's [agent.NAME]"},
    [OPTION_LEVEL] = {"level", "NAME", 0, PF_NO_COMMAND, "one level of an LDtk project"},
    [OPTION_AS] = {"as", "KIND", 0, PF_NO_COMMAND, "the kind of level file (default: detected)"},
    [OPTION_FORMAT] = {"format", "FORMAT", 'f', PF_NO_COMMAND,
                       "text or json; for check, also github or junit"},
    [OPTION_COLOR] = {"color", "WHEN", 0, PF_NO_COMMAND,
                      "auto, always or never (auto respects NO_COLOR)"},
    [OPTION_HELP] = {"help", NULL, 'h', PF_NO_COMMAND, "print this help"},
    [OPTION_VERSION] = {"version", NULL, 0, PF_NO_COMMAND, "print the version"},
    [OPTION_STRICT] = {"strict", NULL, 0, PF_CHECK, "fail on warnings too"},
    [OPTION_BASELINE] = {"baseline", "FILE", 0, PF_CHECK,
                         "ignore the known findings that FILE lists"},
    [OPTION_UPDATE_BASELINE] = {"update-baseline", NULL, 0, PF_CHECK,
                                "write the current findings to the baseline"},
    [OPTION_REPORT] = {"report", "FILE", 0, PF_CHECK, "also write an HTML page to explore"},
    [OPTION_WATCH] = {"watch", NULL, 0, PF_CHECK, "check again whenever a file is saved"},
    [OPTION_JOBS] = {"jobs", "N", 'j', PF_CHECK, "threads to use (default: one for each core)"},
    [OPTION_PNG] = {"png", "FILE", 0, PF_SHOW, "write the picture to a PNG file"},
};

/* ---- Help ---- */

enum { SUMMARY_COLUMN = 26 };

static void finish_help_row(int printed, const char *summary) {
    printf("%*s%s\n", PF_MAX(SUMMARY_COLUMN - printed, 2), "", summary);
}

static void print_options_of(pf_command command) {
    if (command == PF_CHECK || command == PF_SHOW)
        printf("\nOptions of %s:\n", COMMANDS[command].name);
    for (const option_spec *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (option->only_for != command) continue;
        int printed = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        printed += printf("--%s %s", option->name, option->argument ? option->argument : "");
        finish_help_row(printed, option->summary);
    }
}

/* For one command, or for all of them if it is PF_NO_COMMAND. */
static void print_help(pf_command command) {
    if (command == PF_NO_COMMAND) {
        puts("Usage: pathfind COMMAND [OPTION...]\n"
             "Checks that tile-map levels can be finished, and shows why not.\n\nCommands:");
        for (size_t i = 0; i < PF_NO_COMMAND; i++)
            finish_help_row(printf("  %s %s", COMMANDS[i].name, COMMANDS[i].operands),
                            COMMANDS[i].summary);
    } else {
        printf("Usage: pathfind %s %s [OPTION...]\n  %s\n", COMMANDS[command].name,
               COMMANDS[command].operands, COMMANDS[command].summary);
    }
    puts("\nOptions:");
    print_options_of(PF_NO_COMMAND);
    for (pf_command each = PF_CHECK; each < PF_NO_COMMAND; each++)
        if (command == PF_NO_COMMAND || command == each) print_options_of(each);

    printf("\nA LEVEL or PATH of - is standard input.\nKIND is one of:");
    for (pf_format kind = PF_FORMAT_AUTO; kind < PF_FORMAT_COUNT; kind++)
        printf(" %s", pf_format_name(kind));
    printf("\nIn a folder, check reads:");
    for (const char *const *extension = pf_level_extensions; *extension; extension++)
        printf(" %s", *extension);
    puts("\n\nExit status:\n"
         "  0  success\n"
         "  1  a level has an error, or there is no route\n"
         "  2  bad usage, a bad config, an unreadable level, or nothing to check");
}

/* ---- Parsing ---- */

/* What getopt_long returns for an operand, and for the first of the long options. */
enum { OPERAND = 1, FIRST_LONG = 256 };

typedef struct {
    pf_cli_options options;
    const char *values[OPTION_COUNT]; /* NULL if not given, and "" for a flag */
} command_line;

/* Leaves `choice` alone if `word` is NULL. */
static bool choose(const char *what, const char *word, const char *const *choices, size_t count,
                   size_t *choice) {
    pf_error error;
    return !word ||
           pf_choose_listed(word, choices, count, what, (pf_place){0}, choice, &error) == PF_OK ||
           pf_print_failure(&error);
}

static bool add_operand(pf_cli_options *options, const char *word) {
    if (options->command != PF_NO_COMMAND) {
        PF_APPEND(options->operands, options->operand_count, word);
        return true;
    }
    const char *names[PF_NO_COMMAND];
    for (size_t i = 0; i < PF_NO_COMMAND; i++) names[i] = COMMANDS[i].name;
    size_t command = 0;
    const bool is_known = choose("COMMAND", word, names, PF_COUNT(names), &command);
    options->command = (pf_command)command;
    return is_known;
}

/* OPTION_COUNT if getopt_long's code stands for none. */
static option_id option_of(int code) {
    if (code >= FIRST_LONG) return (option_id)(code - FIRST_LONG);
    option_id option = 0;
    while (option < OPTION_COUNT && (!code || OPTIONS[option].letter != code)) option++;
    return option;
}

static bool reject_option(const char *word) {
    const option_id meant = option_of(optopt);
    if (meant < OPTION_COUNT)
        return pf_print_error("--%s takes %s value", OPTIONS[meant].name,
                              OPTIONS[meant].argument ? "a" : "no");
    const char *names[OPTION_COUNT];
    for (size_t i = 0; i < OPTION_COUNT; i++) names[i] = OPTIONS[i].name;
    return pf_print_error("unknown option %s; did you mean --%s?", word,
                          pf_nearest_word(word + strspn(word, "-"), names, PF_COUNT(names)));
}

static void make_getopt_tables(struct option *long_forms, char *letters) {
    *letters++ = '-'; /* operands come back in order, among the options */
    for (int i = 0; i < OPTION_COUNT; i++) {
        const option_spec *option = &OPTIONS[i];
        const int argument = option->argument ? required_argument : no_argument;
        long_forms[i] = (struct option){option->name, argument, NULL, FIRST_LONG + i};
        if (option->letter) *letters++ = option->letter;
        if (option->letter && option->argument) *letters++ = ':';
    }
}

static bool read_arguments(command_line *line, int count, char **words) {
    struct option long_forms[OPTION_COUNT + 1] = {0};
    char letters[2 * OPTION_COUNT + 2] = "";
    make_getopt_tables(long_forms, letters);
    opterr = 0;
    while (optind < count) {
        const char *word = words[optind];
        const bool is_negative_cell = word[0] == '-' && pf_is_digit(word[1]);
        if (is_negative_cell) optind++;
        const int code =
            is_negative_cell ? OPERAND : getopt_long(count, words, letters, long_forms, NULL);
        if (code == -1) break;
        if (code == OPERAND) {
            if (!add_operand(&line->options, word)) return false;
            continue;
        }
        const option_id option = option_of(code);
        if (option == OPTION_COUNT) return reject_option(word);
        line->values[option] = OPTIONS[option].argument ? optarg : "";
    }
    while (optind < count)
        if (!add_operand(&line->options, words[optind++])) return false;
    return true;
}

static bool terminal_wants_colour(void) {
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if ((no_colour && *no_colour) || pf_same_text(terminal, "dumb")) return false;
    return pf_os_is_terminal(stdout);
}

static bool read_values(const char *const values[OPTION_COUNT], pf_cli_options *options) {
    enum { AUTO, ALWAYS };
    static const char *const COLOURS[] = {"auto", "always", "never"};
    static const char *const OUTPUTS[] = {"text", "json", "github", "junit"};
    const char *kinds[PF_FORMAT_COUNT];
    for (pf_format kind = 0; kind < PF_FORMAT_COUNT; kind++) kinds[kind] = pf_format_name(kind);
    size_t kind = PF_FORMAT_AUTO, output = PF_TEXT, colour = AUTO;
    if (!choose("--as", values[OPTION_AS], kinds, PF_COUNT(kinds), &kind) ||
        !choose("--format", values[OPTION_FORMAT], OUTPUTS, PF_COUNT(OUTPUTS), &output) ||
        !choose("--color", values[OPTION_COLOR], COLOURS, PF_COUNT(COLOURS), &colour))
        return false;
    int64_t jobs = 0;
    if (values[OPTION_JOBS] && !pf_integer_between(values[OPTION_JOBS], 1, PF_MAX_THREADS, &jobs))
        return pf_print_error("--jobs must be a number from 1 to %d, not '%s'", PF_MAX_THREADS,
                              values[OPTION_JOBS]);

    options->input_format = (pf_format)kind;
    options->output = (pf_output_format)output;
    options->colour = colour == ALWAYS || (colour == AUTO && terminal_wants_colour());
    options->jobs = jobs > 0 ? (size_t)jobs : pf_os_core_count();
    options->config = values[OPTION_CONFIG];
    options->agent = values[OPTION_AGENT];
    options->level = values[OPTION_LEVEL];
    options->baseline = values[OPTION_BASELINE];
    options->report = values[OPTION_REPORT];
    options->png = values[OPTION_PNG];
    options->strict = values[OPTION_STRICT];
    options->update_baseline = values[OPTION_UPDATE_BASELINE];
    options->watch = values[OPTION_WATCH];
    return true;
}

/* ---- Combinations that make no sense ---- */

static bool is_named_like_input(const char *path) {
    static const char *const OTHERS[] = {".ini", ".ldtkl", ".lua", ".tiled-project", ".tj",
                                         ".tsj", ".tsx",   ".tx",  ".world",         NULL};
    return pf_ends_with_any(path, OTHERS) || pf_has_level_extension(path);
}

static bool check_options(const command_line *line) {
    const pf_cli_options *options = &line->options;
    if (options->command == PF_NO_COMMAND)
        return pf_print_error("name a command: check, route, show, info or init");
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const pf_command owner = OPTIONS[i].only_for;
        if (line->values[i] && owner != PF_NO_COMMAND && owner != options->command)
            return pf_print_error("--%s is an option of %s", OPTIONS[i].name, COMMANDS[owner].name);
    }
    if (options->output > PF_JSON && options->command != PF_CHECK)
        return pf_print_error("only check has formats besides text and json");
    if (options->command == PF_INIT && (options->config || options->agent || options->output))
        return pf_print_error("init has no use for --config, --agent or --format");
    if (options->update_baseline && !options->baseline)
        return pf_print_error("--update-baseline needs --baseline FILE");
    if (options->update_baseline && options->watch)
        return pf_print_error("--update-baseline with --watch would accept every new finding");
    /* `--report levels/[ab].txt` would otherwise overwrite the first level. */
    const char *written = options->report ? options->report : options->png;
    if (written && is_named_like_input(written))
        return pf_print_error(
            "will not overwrite '%s', which is named like a level, tileset or config", written);
    return true;
}

static bool check_operands(const pf_cli_options *options) {
    const size_t count = options->operand_count;
    size_t pipes = 0;
    for (size_t i = 0; i < count; i++) pipes += strcmp(options->operands[i], "-") == 0;
    if (pipes > (options->watch ? 0 : 1))
        return pf_print_error("standard input can be read only once");
    const pf_command command = options->command;
    if (command == PF_CHECK || count == 1 || (command == PF_INIT && count == 0) ||
        (command == PF_ROUTE && count == 3))
        return true;
    return pf_print_error("usage: pathfind %s %s", COMMANDS[command].name,
                          COMMANDS[command].operands);
}

static pf_cli_result run_command_line(command_line *line, int count, char **words) {
    const bool parsed =
        read_arguments(line, count, words) && read_values(line->values, &line->options);
    if (parsed && line->values[OPTION_HELP]) {
        print_help(line->options.command);
        return PF_RESULT_PASS;
    }
    if (parsed && line->values[OPTION_VERSION]) {
        puts("pathfind " PF_VERSION);
        return PF_RESULT_PASS;
    }
    if (parsed && check_options(line) && check_operands(&line->options))
        return COMMANDS[line->options.command].run(&line->options);
    fputs("Try 'pathfind --help'.\n", stderr);
    return PF_RESULT_ERROR;
}

static int run_tool(int count, char **words) {
    command_line line = {.options.command = PF_NO_COMMAND};
    const pf_cli_result result = run_command_line(&line, count, words);
    pf_free(&pf_tool_memory, line.options.operands);
    if (fflush(stdout) == 0 && !ferror(stdout)) return (int)result;
    pf_print_error("standard output cannot be written");
    return PF_RESULT_ERROR;
}

int main(int count, char **words) {
    return pf_os_main(run_tool, count, words);
}
