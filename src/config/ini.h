/* INI text as a series of lines. inih keeps track of sections and keys; values go round it, as it
 * would cut long ones short and end them at a quoted semicolon. */
#ifndef PF_CONFIG_INI_H
#define PF_CONFIG_INI_H

#include "pathfind.h"

typedef enum {
    PF_INI_HEADING,
    PF_INI_BAD_HEADING, /* it lacks its bracket, or has text after it */
    PF_INI_PAIR,
    PF_INI_INDENTED, /* text with no key, which may carry on the value before it */
    PF_INI_STRAY,    /* the same, not indented */
} pf_ini_kind;

/* Its strings last for one visit. */
typedef struct {
    pf_ini_kind kind;
    int number;
    const char *section; /* trimmed, and cut at 49 bytes; "" above the first heading */
    const char *key;
    const char *value; /* any comment included, and with no final NUL */
    size_t value_size;
} pf_ini_line;

typedef pf_status pf_ini_visitor(void *context, const pf_ini_line *line);

/* The size of the blank that begins the text, or 0. A no-break space, as pasted from a web page,
 * counts as one. */
size_t pf_ini_blank_size(const char *text, size_t size);

/* Visits each line but blanks and comments, until a visit fails. */
pf_status pf_ini_read(const char *text, size_t size, pf_ini_visitor *visit, void *context);

#endif
