#include "cli/progress.h"
#include "helpers/test.h"

/* What the terminal is sent while the files end at these times, in milliseconds. */
static void assert_drawn(const int64_t *times, size_t count, const char *want) {
    FILE *terminal = tmpfile();
    assert_non_null(terminal);
    pf_progress progress = pf_progress_begin(terminal, 0);
    for (size_t i = 0; i < count; i++)
        pf_progress_update(&progress, times[i] * 1000000, i + 1, count);
    pf_progress_end(&progress);
    char drawn[128] = "";
    assert_int_equal(fseek(terminal, 0, SEEK_SET), 0);
    assert_true(fread(drawn, 1, sizeof drawn - 1, terminal) < sizeof drawn - 1);
    fclose(terminal);
    assert_string_equal(drawn, want);
}

static void a_short_batch_shows_nothing(void **state) {
    (void)state;
    assert_drawn((int64_t[]){10, 299}, 2, "");
}

static void a_long_batch_is_counted_now_and_then_and_erased(void **state) {
    (void)state;
    assert_drawn((int64_t[]){100, 300, 350, 400}, 4,
                 "\rChecked 2 of 4 files\rChecked 4 of 4 files\r                    \r");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_batch_shows_nothing),
        cmocka_unit_test(a_long_batch_is_counted_now_and_then_and_erased),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
