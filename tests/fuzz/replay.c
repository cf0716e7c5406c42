/* Stands in for libFuzzer in ordinary builds: runs the target once on each file named. */
#include "base/os.h"
#include "fuzz/fuzz.h"

int main(int count, char **arguments) {
    REQUIRE(count > 1);
    for (int i = 1; i < count; i++) {
        char *bytes = NULL;
        size_t size = 0;
        fprintf(stderr, "%s\n", arguments[i]);
        REQUIRE(pf_os_read(NULL, NULL, arguments[i], &bytes, &size, NULL) == PF_OK);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
        pf_free(NULL, bytes);
    }
    return 0;
}
