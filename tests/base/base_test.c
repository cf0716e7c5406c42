#include <string.h>

#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/text.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"

static void number_keys(const pf_allocator *allocator, void *context) {
    (void)context;
    pf_index index = {.allocator = *allocator};
    for (uint32_t key = 0, number = 0; key < 200; key++) {
        if (pf_index_add(&index, &key, sizeof key, &number) != PF_OK)
            assert_ok(pf_index_add(&index, &key, sizeof key, &number));
        assert_int_equal(number, key);
    }
    for (uint32_t key = 0; key < 210; key++)
        assert_int_equal(pf_index_find(&index, &key, sizeof key), key < 200 ? key : PF_ABSENT);
    pf_index_free(&index);
}

static void an_index_survives_failed_allocations(void **state) {
    fail_each_allocation(number_keys, state);
}

static void an_arena_keeps_every_string(void **state) {
    (void)state;
    pf_arena arena = {0};
    const char *copies[1000];
    for (size_t i = 0; i < PF_COUNT(copies); i++) copies[i] = pf_arena_string(&arena, "abcdef", 3);
    for (size_t i = 0; i < PF_COUNT(copies); i++) assert_string_equal(copies[i], "abc");
    pf_arena_free(&arena);
}

static void an_error_can_quote_itself(void **state) {
    (void)state;
    pf_error error;
    char text[PF_ERROR_TEXT_SIZE];
    pf_fail(&error, (pf_place){"a.txt", 2, 0}, "ragged");
    pf_fail(&error, (pf_place){error.file, 3, 4}, "row is %s", error.cause);
    assert_string_equal(pf_error_text(&error, text), "a.txt:3:4: row is ragged");
}

static void a_typo_finds_its_word(void **state) {
    (void)state;
    const char *const keys[] = {"solid", "walkable", "spawn"};
    assert_string_equal(pf_nearest_word("Walkabel", keys, PF_COUNT(keys)), "walkable");
    assert_int_equal(pf_word_distance("tiels", "TILES"), 1);
}

static void a_long_message_is_cut_between_characters(void **state) {
    (void)state;
    pf_error error;
    pf_fail(&error, (pf_place){0}, "%01021d€€", 0);
    assert_int_equal(strlen(error.cause), 1021);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_survives_failed_allocations),
        cmocka_unit_test(an_arena_keeps_every_string),
        cmocka_unit_test(an_error_can_quote_itself),
        cmocka_unit_test(a_typo_finds_its_word),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
