#include "base/number.h"

#include <math.h>
#include <stdlib.h>

#include "base/words.h"

/* More digits than this would not fit a double. */
#define MOST_DIGITS 1e18

typedef struct {
    double digits, exponent;
} decimal;

static const char *scan_sign(const char *text, double *sign) {
    *sign = *text == '-' ? -1 : 1;
    return text + (*text == '-' || *text == '+');
}

static const char *scan_digits(const char *text, bool is_fraction, decimal *number) {
    for (; pf_is_digit(*text); text++) {
        if (number->digits < MOST_DIGITS)
            number->digits = number->digits * 10 + (*text - '0');
        else
            number->exponent++;
        number->exponent -= is_fraction;
    }
    return text;
}

static const char *scan_exponent(const char *text, decimal *number) {
    if (*text != 'e' && *text != 'E') return text;
    double sign;
    const char *digits = scan_sign(text + 1, &sign);
    decimal power = {0};
    const char *rest = scan_digits(digits, false, &power);
    number->exponent += sign * power.digits;
    return rest > digits ? rest : text;
}

const char *pf_scan_decimal(const char *text, double *number) {
    double sign;
    text = scan_sign(text, &sign);
    if (!pf_is_digit(text[*text == '.'])) return NULL;
    decimal read = {0};
    text = scan_digits(text, false, &read);
    if (*text == '.') text = scan_digits(text + 1, true, &read);
    text = scan_exponent(text, &read);
    const double scale = read.digits == 0 || read.exponent == 0 ? 1 : pow(10, fabs(read.exponent));
    *number = sign * (read.exponent < 0 ? read.digits / scale : read.digits * scale);
    return text;
}

bool pf_starts_with_number(const char *text) {
    return pf_is_digit(text[*text == '-']);
}

const char *pf_scan_integer(const char *text, int64_t *number) {
    if (!pf_starts_with_number(text)) return NULL;
    char *end = NULL;
    *number = strtoll(text, &end, 10);
    return end;
}

bool pf_integer_between(const char *text, int64_t least, int64_t most, int64_t *number) {
    const char *end = pf_scan_integer(text, number);
    return end && !*end && *number >= least && *number <= most;
}
