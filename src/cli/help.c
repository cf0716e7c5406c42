#include <stdio.h>

#include "cli/options.h"
#include "formats/formats.h"

enum { SUMMARY_COLUMN = 26 };

static void finish_row(int printed, const char *summary) {
    printf("%*s%s\n", PF_MAX(SUMMARY_COLUMN - printed, 2), "", summary);
}

static void print_options(pf_command only_for) {
    for (size_t i = 0; i < PF_OPTION_COUNT; i++) {
        const pf_option_facts *option = &pf_all_options[i];
        if (option->only_for != only_for) continue;
        int printed = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        printed += printf("--%s %s", option->name, option->argument ? option->argument : "");
        finish_row(printed, option->summary);
    }
}

static void print_own_options(pf_command command) {
    if (command != PF_CHECK && command != PF_SHOW) return;
    printf("\nOptions of %s:\n", pf_all_commands[command].name);
    print_options(command);
}

static void print_commands(void) {
    puts("Usage: pathfind COMMAND [OPTION...]\n"
         "Checks that tile-map levels can be finished, and shows why not.\n\nCommands:");
    for (size_t i = 0; i < PF_NO_COMMAND; i++) {
        const pf_command_facts *command = &pf_all_commands[i];
        finish_row(printf("  %s %s", command->name, command->operands), command->summary);
    }
}

static void print_notes(void) {
    printf("\nA LEVEL or PATH of - is standard input.\nKIND is one of:");
    for (pf_format kind = PF_FORMAT_AUTO; kind < PF_FORMAT_COUNT; kind++)
        printf(" %s", pf_format_name(kind));
    printf("\nIn a folder, check takes:");
    for (const char *const *extension = pf_level_extensions; *extension; extension++)
        printf(" %s", *extension);
    puts("\n\nExit status:\n"
         "  0  all is well\n"
         "  1  an error finding, or no route\n"
         "  2  bad usage, a bad config, an unreadable level, or nothing to check");
}

void pf_print_help(pf_command command) {
    if (command == PF_NO_COMMAND) {
        print_commands();
    } else {
        const pf_command_facts *facts = &pf_all_commands[command];
        printf("Usage: pathfind %s %s [OPTION...]\n  %s\n", facts->name, facts->operands,
               facts->summary);
    }
    puts("\nOptions:");
    print_options(PF_NO_COMMAND);
    for (pf_command each = PF_CHECK; each < PF_NO_COMMAND; each++)
        if (command == PF_NO_COMMAND || command == each) print_own_options(each);
    print_notes();
}
