/* The input is a level, a config, and a file that the level refers to, separated by lines of %%. */
#include <string.h>

#include "formats/common/loader.h"
#include "fuzz/fuzz.h"

/* Copies the next part into a block of its own, so that a read past its end is caught. */
static pf_source take_part(pf_source *rest) {
    static const char DIVIDER[] = "\n%%\n";
    const char *divider = pf_source_find(rest, DIVIDER);
    const size_t size = divider ? (size_t)(divider - rest->bytes) : rest->size;
    const pf_source part = {rest->path, pf_duplicate(NULL, rest->bytes, size, 1), size};
    REQUIRE(part.bytes);
    const size_t taken = divider ? size + strlen(DIVIDER) : size;
    rest->bytes += taken;
    rest->size -= taken;
    return part;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pf_source rest = {FUZZED_FILE, (const char *)data, size};
    const pf_source level = take_part(&rest);
    const pf_source config = take_part(&rest);
    exercise((fuzz_case){level, config, rest});
    pf_free(NULL, level.bytes);
    pf_free(NULL, config.bytes);
    return 0;
}
