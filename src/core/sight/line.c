#include "core/sight/line.h"

#include <math.h>

/* A cell at (a, b) lies |a * line.b - b * line.a| to one side of the line, in units of the line's
 * length. This is how far aside a cell's centre can be while its corner still counts. */
static int64_t reach_of(const pf_grid_data *data, pf_axial line, double margin) {
    const int64_t a = line.a, b = line.b;
    const bool hexagons = data->topology.moves == 6;
    const int64_t hexagon = PF_MAX(llabs(a - b), PF_MAX(llabs(a + 2 * b), llabs(2 * a + b)));
    const int64_t sixths = hexagons ? 2 * hexagon : 3 * (llabs(a) + llabs(b));
    const double clearance = 6 * margin * sqrt((double)(a * a + b * b));
    return (sixths + (clearance > 0 ? (int64_t)ceil(clearance) - 1 : 0)) / 6;
}

static bool is_between(int32_t value, int32_t end) {
    return value >= PF_MIN(end, 0) && value <= PF_MAX(end, 0);
}

/* Whether a cell, taken from the line's start, is beside the line and not beyond either end. */
static bool is_beside(const pf_grid_data *data, pf_axial line, int64_t reach, pf_axial cell) {
    const bool is_end = (cell.a == 0 && cell.b == 0) || (cell.a == line.a && cell.b == line.b);
    return !is_end && llabs((int64_t)cell.a * line.b - (int64_t)cell.b * line.a) <= reach &&
           is_between(cell.a, line.a) && is_between(cell.b, line.b) &&
           (data->topology.moves != 6 || is_between(cell.a + cell.b, line.a + line.b));
}

bool pf_line_passes(const pf_grid_data *data, pf_cell one, pf_cell other, double margin,
                    pf_cell_test *test, const void *context) {
    const pf_topology *topology = &data->topology;
    const pf_axial from = pf_axial_of(topology->stagger, one),
                   to = pf_axial_of(topology->stagger, other);
    const pf_axial line = {to.a - from.a, to.b - from.b};
    const bool is_steep = abs(line.b) > abs(line.a);
    const int32_t run = is_steep ? line.b : line.a, rise = is_steep ? line.a : line.b;
    const int64_t reach = reach_of(data, line, margin);
    for (int32_t gone = 0; gone <= abs(run) && run != 0; gone++) {
        const int32_t along = run < 0 ? -gone : gone;
        const int32_t middle = (int32_t)((int64_t)along * rise / run);
        for (int32_t aside = middle - 2; aside <= middle + 2; aside++) {
            const pf_axial offset = is_steep ? (pf_axial){aside, along} : (pf_axial){along, aside};
            if (!is_beside(data, line, reach, offset)) continue;
            const pf_cell cell = pf_wrapped(
                topology, pf_cell_at_axial(topology->stagger,
                                           (pf_axial){from.a + offset.a, from.b + offset.b}));
            if (pf_contains(topology, cell) && !test(data, pf_index_of(topology, cell), context))
                return false;
        }
    }
    return true;
}
