/* Telling from a file's content and extension what it is written in. */
#ifndef PF_FORMATS_DETECT_H
#define PF_FORMATS_DETECT_H

#include "formats/loader.h"

typedef enum { PF_SYNTAX_TEXT, PF_SYNTAX_XML, PF_SYNTAX_JSON, PF_SYNTAX_LUA } pf_syntax;

/* `format` decides, unless it is PF_FORMAT_AUTO. A JSON array of rows of numbers is text. */
pf_syntax pf_detect_syntax(const pf_source *source, pf_format format);

/* The first place where the text has `word`, or NULL. */
const char *pf_source_find(const pf_source *source, const char *word);

#endif
