/* What every suite needs: cmocka with the headers it expects, and seeded random numbers. */
#ifndef TESTS_HELPERS_TEST_H
#define TESTS_HELPERS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "helpers/random.h"
#include "pathfind.h"

#define assert_status(call, want) assert_string_equal(pf_status_name(call), pf_status_name(want))
#define assert_ok(call) assert_status(call, PF_OK)

#endif
