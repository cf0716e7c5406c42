/* Writing for a person at a terminal. Whatever is formatted here is made safe to show. */
#ifndef PF_CLI_PRINT_H
#define PF_CLI_PRINT_H

#include "cli/memory.h"
#include "cli/request.h"

/* A style is the parameters of an ANSI "select graphic rendition". */
#define PF_PLAIN ""
#define PF_BOLD "1"
#define PF_FAINT "2"
#define PF_RED "1;31"
#define PF_GREEN "1;32"
#define PF_YELLOW "1;33"
#define PF_CYAN "36"

/* Writes to standard output. The only line break let through is one that ends the pattern. */
void pf_print(const pf_request *request, const char *style, const char *pattern, ...)
    PF_PRINTF(3, 4);

/* These write a line to standard error, and return false. */
bool pf_complain(const char *pattern, ...) PF_PRINTF(1, 2);
bool pf_complain_of(const pf_error *error);

/* Replaces the file with the text, which it frees. Complains if it cannot. */
bool pf_save(const char *path, pf_text *text);

/* "s", or "" for a count of one. */
const char *pf_plural(size_t count);

#endif
