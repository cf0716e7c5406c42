/* Printing, and the escapes that keep names and text from files as plain text in every output. */
#ifndef PF_CLI_OUTPUT_H
#define PF_CLI_OUTPUT_H

#include <stdio.h>

#include "cli/cli.h"
#include "cli/memory.h"

/* ---- Escapes. Each returns either `text` itself or a copy in the arena. ---- */

/* Writes each byte that is not UTF-8 as \xff. */
const char *pf_escape_non_utf8(pf_arena *arena, const char *text);

/* Also escapes the characters that would move the cursor, reorder the line, or make a command to a
 * CI runner. Text that cannot begin a line may begin with "::". */
const char *pf_escape(pf_arena *arena, const char *text);
const char *pf_escape_mid_line(pf_arena *arena, const char *text);

/* Also replaces each character of `specials` with the string at its index. */
const char *pf_escape_with(pf_arena *arena, const char *text, const char *specials,
                           const char *const *replacements);

/* For the text and attributes of HTML and XML. */
const char *pf_escape_markup(pf_arena *arena, const char *text);

/* Whether this is the bracket of "##[", "##vso[" or the like, which CI runners obey anywhere in a
 * line. */
bool pf_opens_ci_command(const char *text, const char *bracket);

/* ---- Printing. All that is formatted here goes through pf_escape. ---- */

/* A style is the parameters of an ANSI "select graphic rendition" sequence. */
#define PF_PLAIN ""
#define PF_BOLD "1"
#define PF_FAINT "2"
#define PF_RED "1;31"
#define PF_GREEN "1;32"
#define PF_YELLOW "1;33"
#define PF_CYAN "36"

/* Writes to standard output. The pattern may have one newline, at its end. */
void pf_print(const pf_cli_options *options, const char *style, const char *pattern, ...)
    PF_PRINTF(3, 4);

/* These write a line to standard error, and return false. */
bool pf_print_error(const char *pattern, ...) PF_PRINTF(1, 2);
bool pf_print_failure(const pf_error *error);

/* Replaces the file with the text, and frees the text. Prints an error if it cannot. */
bool pf_save_file(const char *path, pf_text *text);

static inline const char *pf_plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
