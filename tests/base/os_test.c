#define _POSIX_C_SOURCE 200809L

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os_tool.h"
#include "helpers/test.h"

static char folder[] = "/tmp/pathfind-XXXXXX";

static int enter_empty_folder(void **state) {
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_folder(void **state) {
    (void)state;
    return rmdir(folder);
}

static void utf8_ends_at_the_first_bad_byte(void **state) {
    (void)state;
    static const char *const INVALID[] = {
        "\xE9z", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xF8\x88\x80\x80\x80", "\xE2\x96",
    };
    for (size_t i = 0; i < PF_COUNT(INVALID); i++) {
        char text[32];
        const int size = snprintf(text, sizeof text, "aé█\xF4\x8F\xBF\xBF%s", INVALID[i]);
        assert_int_equal(pf_os_utf8_prefix(text, (size_t)size), 10);
    }
    pf_text text = {0};
    for (int i = 0; i < 5000; i++) pf_text_add_string(&text, "🌲.");
    assert_int_equal(pf_os_utf8_prefix(text.bytes, text.size), text.size);
    pf_text_free(&text);
}

static void only_regular_files_are_read(void **state) {
    (void)state;
    char *bytes = NULL;
    size_t size = 0;
    pf_error error;
    assert_status(pf_os_read(NULL, NULL, ".", &bytes, &size, &error), PF_BAD_INPUT);
    assert_string_equal(error.cause, "is not a regular file");
    assert_status(pf_os_read(NULL, NULL, "no/such/file", &bytes, &size, &error), PF_NOT_FOUND);
}

static void a_dangling_link_differs_from_no_file(void **state) {
    (void)state;
    char *bytes = NULL;
    size_t size = 0;
    pf_error error;
    assert_int_equal(pf_os_stamp("link").changed, 0);
    assert_int_equal(symlink("target", "link"), 0);
    assert_int_not_equal(pf_os_stamp("link").changed, 0);
    assert_status(pf_os_read(NULL, NULL, "link", &bytes, &size, &error), PF_BAD_INPUT);
    assert_string_equal(error.cause, "is a symbolic link whose target is missing");
    assert_ok(pf_os_replace("target", "SE", 2, NULL));
    assert_int_equal(pf_os_stamp("link").size, 2);
    assert_int_equal(unlink("link") | unlink("target"), 0);
}

static void count_entry(void *count, const char *name, bool is_folder) {
    (void)name;
    (void)is_folder;
    ++*(int *)count;
}

static void interrupt(int number) {
    (void)number;
    raise(SIGTERM);
}

/* A limit on file size brings the signal at a known moment: in the middle of the write. */
static void an_interrupted_write_leaves_only_the_old_file(void **state) {
    (void)state;
    assert_ok(pf_os_replace("report", "old", 3, NULL));
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, interrupt);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
        pf_os_replace("report", "a longer text", 13, NULL);
        _exit(0);
    }
    int status = 0, count = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_ok(pf_os_list(".", count_entry, &count, NULL));
    assert_int_equal(count, 1);
    assert_int_equal(pf_os_stamp("report").size, 3);
    assert_int_equal(unlink("report"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf8_ends_at_the_first_bad_byte),
        cmocka_unit_test(only_regular_files_are_read),
        cmocka_unit_test(a_dangling_link_differs_from_no_file),
        cmocka_unit_test(an_interrupted_write_leaves_only_the_old_file),
    };
    return cmocka_run_group_tests(tests, enter_empty_folder, remove_folder);
}
