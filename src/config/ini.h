/* INI text as a series of lines. */
#ifndef PF_CONFIG_INI_H
#define PF_CONFIG_INI_H

#include "pathfind_base.h"

typedef enum {
    PF_INI_HEADING,
    PF_INI_BAD_HEADING, /* it lacks its bracket, or has text after it */
    PF_INI_PAIR,
    PF_INI_CONTINUATION, /* indented text with no key */
    PF_INI_INVALID,
} pf_ini_kind;

/* Its strings last for one visit. */
typedef struct {
    pf_ini_kind kind;
    int number;
    const char *section; /* cut at 49 bytes; "" above the first heading */
    const char *key;
    const char *value; /* to the end of the line, so with any comment */
} pf_ini_line;

typedef pf_status pf_ini_visitor(void *context, const pf_ini_line *line);

/* How many bytes of white space the text begins with. A no-break space, as pasted from a web page,
 * counts. */
size_t pf_ini_space_size(const char *text);

/* Visits each line but blank ones and comments, until a visit fails. */
pf_status pf_ini_read(const pf_allocator *allocator, const char *text, size_t size,
                      pf_ini_visitor *visit, void *context);

#endif
