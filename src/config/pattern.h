/* The values of a selector's terms: text with * wildcards and {captures}, in any letter case. */
#ifndef PF_CONFIG_PATTERN_H
#define PF_CONFIG_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    PF_CAPTURE_LEVEL,
    PF_CAPTURE_X,
    PF_CAPTURE_Y,
    PF_CAPTURE_ENTRY,
    PF_CAPTURE_NAME,
    PF_CAPTURE_TARGET,
    PF_CAPTURE_COUNT,
} pf_capture;

/* A part of the matched text. `start` is NULL if nothing was captured. */
typedef struct {
    const char *start;
    size_t size;
} pf_captured;

typedef struct {
    pf_captured parts[PF_CAPTURE_COUNT];
    bool loose; /* set it to let {x} and {y} match any text */
} pf_captures;

/* "{level}" and so on. */
extern const char *const pf_capture_names[PF_CAPTURE_COUNT];

/* The capture that the pattern begins with, or PF_CAPTURE_COUNT. */
pf_capture pf_capture_at(const char *pattern);

/* {x} and {y} match whole numbers, and the other captures as little as they can. `captures` may
 * be NULL, and is left alone unless the text matches. */
bool pf_pattern_matches(const char *pattern, const char *text, pf_captures *captures);

#endif
