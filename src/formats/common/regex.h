/* The regular expressions that pick the maps of a Tiled world by their names. */
#ifndef PF_FORMATS_COMMON_REGEX_H
#define PF_FORMATS_COMMON_REGEX_H

#include <stddef.h>

enum { PF_REGEX_GROUPS = 2, PF_MAX_REGEX = 255 };

typedef enum { PF_REGEX_NO_MATCH, PF_REGEX_MATCH, PF_REGEX_TOO_SLOW } pf_regex_result;

typedef struct {
    const char *start, *end; /* NULL if the group took no part */
} pf_regex_group;

/* How many groups capture, or -1 if the pattern is malformed, too long, or uses more than this:
 * characters, ., [sets], \d \w \s and their opposites, each with any of * + ? {n,m};
 * (groups) and (?:groups), each with at most a ?; and | ^ $. */
int pf_regex_group_count(const char *pattern);

/* Finds the first match anywhere in the text. The pattern must have PF_REGEX_GROUPS groups. */
pf_regex_result pf_regex_search(const char *pattern, const char *text,
                                pf_regex_group groups[PF_REGEX_GROUPS]);

#endif
