#include <math.h>

#include "base/text.h"
#include "helpers/test.h"

static void assert_scans(const char *text, double want, const char *rest) {
    double number = NAN;
    assert_string_equal(pf_scan_decimal(text, &number), rest);
    assert_true(number == want);
}

static void decimals_are_read_exactly(void **state) {
    (void)state;
    assert_scans("0", 0, "");
    assert_scans("-12,5", -12, ",5");
    assert_scans("+.5 ", 0.5, " ");
    assert_scans("1951.99", 1951.99, "");
    assert_scans("1e+06", 1e6, "");
    assert_scans("-7.10543E-15", -7.10543e-15, "");
    assert_scans("3em", 3, "em");
}

static void extreme_decimals_saturate(void **state) {
    (void)state;
    assert_scans("1e999", INFINITY, "");
    assert_scans("1e-99999999999999999999999", 0, "");
    assert_scans("0e999", 0, "");
    assert_scans("0.50000000000000000000000000000000000001", 0.5, "");
}

static void other_text_is_no_number(void **state) {
    (void)state;
    const char *const texts[] = {"", "-", ".", "nan", "inf", " 1", "e1", NULL};
    double number = 0;
    for (const char *const *text = texts; *text; text++)
        assert_null(pf_scan_decimal(*text, &number));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_are_read_exactly),
        cmocka_unit_test(extreme_decimals_saturate),
        cmocka_unit_test(other_text_is_no_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
