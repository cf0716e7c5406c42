#include "base/path.h"
#include "helpers/test.h"

static void references_are_joined_and_normalised(void **state) {
    (void)state;
    static const char *const EXAMPLES[][3] = {
        {"maps/a.tmx", "t.tsx", "maps/t.tsx"},
        {"maps/town/a.tmx", "..\\..\\art//./t.tsx", "art/t.tsx"},
        {"a.tmx", "../../t.tsx", "../../t.tsx"},
        {"../maps/a.tmx", "../../t.tsx", "../../t.tsx"},
        {"/maps/a.tmx", "../../t.tsx", "/t.tsx"},
        {"maps/a.tmx", "/art/t.tsx", "/art/t.tsx"},
        {"maps/a.tmx", "C:\\art\\..\\..\\t.tsx", "C:/t.tsx"},
        {"\\\\host\\maps\\a.tmx", "t.tsx", "//host/maps/t.tsx"},
        {"maps/", "..", ""},
        {"", "..a/b../", "..a/b.."},
        {"", "", ""},
    };
    pf_text path = {0};
    for (size_t i = 0; i < PF_COUNT(EXAMPLES); i++) {
        assert_ok(pf_path_resolve(&path, EXAMPLES[i][0], EXAMPLES[i][1]));
        assert_string_equal(path.bytes, EXAMPLES[i][2]);
    }
    pf_text_free(&path);
}

static void a_path_has_a_folder_a_stem_and_an_extension(void **state) {
    (void)state;
    assert_int_equal(pf_path_folder_size("a.b/c.d.txt"), 4);
    assert_string_equal(pf_path_name("a.b\\c.d.txt"), "c.d.txt");
    assert_int_equal(pf_path_stem_size("a.b/c.d.txt"), 3);
    assert_string_equal(pf_path_extension("a.b/c.d.txt"), ".txt");
    assert_string_equal(pf_path_extension("a.b/c"), "");
    assert_string_equal(pf_path_extension("a/.hidden"), "");
}

static void a_reference_leads_from_one_file_to_another(void **state) {
    (void)state;
    static const char *const EXAMPLES[][3] = {
        {"/g/maps/a.tmx", "/g/maps/ab.tmx", "ab.tmx"},
        {"/g/maps/a.tmx", "/g/maps2/b.tmx", "../maps2/b.tmx"},
        {"/g/a.tmx", "/g/cave/b.tmx", "cave/b.tmx"},
        {"one/two/a.tmx", "b.tmx", "../../b.tmx"},
        {"C:/g/a.tmx", "D:/g/b.tmx", "D:/g/b.tmx"},
    };
    pf_text path = {0};
    for (size_t i = 0; i < PF_COUNT(EXAMPLES); i++) {
        assert_ok(pf_path_relative(&path, EXAMPLES[i][0], EXAMPLES[i][1]));
        assert_string_equal(path.bytes, EXAMPLES[i][2]);
    }
    pf_text_free(&path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_are_joined_and_normalised),
        cmocka_unit_test(a_reference_leads_from_one_file_to_another),
        cmocka_unit_test(a_path_has_a_folder_a_stem_and_an_extension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
