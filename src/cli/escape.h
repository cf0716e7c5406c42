/* Keeping what comes from files, and from their names, as plain text wherever it goes.
 * Each function gives either `text` itself or a copy in the arena. */
#ifndef PF_CLI_ESCAPE_H
#define PF_CLI_ESCAPE_H

#include "cli/memory.h"

/* Valid UTF-8: any other byte is spelled out, as \xff. */
const char *pf_as_utf8(pf_arena *arena, const char *text);

/* As that, and so are the characters that would move a cursor or reorder a line, or make a
 * command to a CI runner. */
const char *pf_as_visible(pf_arena *arena, const char *text);
const char *pf_as_visible_within_line(pf_arena *arena, const char *text);

/* As that, for the text and attributes of HTML and XML. */
const char *pf_as_markup(pf_arena *arena, const char *text);

/* As visible, for the message and the properties of a GitHub workflow command. */
const char *pf_as_annotation(pf_arena *arena, const char *text);
const char *pf_as_annotation_property(pf_arena *arena, const char *text);

/* Whether this is the bracket of "##[", "##vso[" or the like, which GitHub, Azure and TeamCity obey
 * anywhere in a line. */
bool pf_opens_ci_command(const char *text, const char *bracket);

/* The bytes in the first character of valid UTF-8 that ends in a NUL. */
size_t pf_character_size(const char *text);
const char *pf_skip_characters(const char *text, int count);

#endif
