/* Reading decimals. strtod will not do: it follows the host's locale. */
#ifndef PF_SUPPORT_NUMBER_H
#define PF_SUPPORT_NUMBER_H

/* Reads a number such as -12, .5 or 1e+06, and returns what follows it; NULL if there is none.
 * Up to 15 digits with an exponent up to 22 give the nearest double. Overflow gives infinity. */
const char *pf_scan_decimal(const char *text, double *number);

#endif
