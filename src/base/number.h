/* Reading numbers, whatever the host's locale is. That rules out strtod. */
#ifndef PF_BASE_NUMBER_H
#define PF_BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Reads a number such as -12, .5 or 1e+06, and returns what follows it; NULL if there is none.
 * Up to 15 digits with an exponent up to 22 give the nearest double. Overflow gives infinity. */
const char *pf_scan_decimal(const char *text, double *number);

/* The same for a whole number. Overflow gives the nearest that fits. */
const char *pf_scan_integer(const char *text, int64_t *number);

/* Whether pf_scan_integer would find one. */
bool pf_starts_with_number(const char *text);

/* Whether the text is just a whole number from `least` to `most`. */
bool pf_integer_between(const char *text, int64_t least, int64_t most, int64_t *number);

#endif
