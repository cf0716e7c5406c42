/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdio.h>
#include <stdlib.h>

#include "formats/common/loader.h"

/* Each target defines this. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert, this holds in release builds. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

typedef struct {
    pf_source level;
    pf_source config; /* the defaults apply if it is not valid */
    pf_source other;  /* stands for every file that the level refers to */
} fuzz_case;

/* Reads, builds, draws and validates each level, in a few megabytes that must all come back. */
void exercise(fuzz_case given);

#endif
