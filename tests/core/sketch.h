/* Small grids drawn as text. */
#ifndef TESTS_CORE_SKETCH_H
#define TESTS_CORE_SKETCH_H

#include "helpers/test.h"

#define AT(x, y) ((pf_cell){x, y})
#define CELLS(...)                                                                                 \
    ((pf_cells){(const pf_cell[]){__VA_ARGS__}, sizeof((pf_cell[]){__VA_ARGS__}) / sizeof(pf_cell)})
#define assert_cell(got, want_x, want_y)                                                           \
    do {                                                                                           \
        const pf_cell asserted = (got);                                                            \
        assert_int_equal(asserted.x, want_x);                                                      \
        assert_int_equal(asserted.y, want_y);                                                      \
    } while (0)

/* Rows are separated by '/'. '#' is an opaque wall, '~' costs 5, '>' leads east, "H-=^" are a
 * ladder, a rope, a platform and a hazard, and the rest is floor.
 */
pf_grid *sketch(const char *rows, pf_movement movement);

/* A grid with no walls. */
pf_grid *open_floor(int32_t width, int32_t height, pf_movement movement,
                    const pf_allocator *allocator);

#endif
