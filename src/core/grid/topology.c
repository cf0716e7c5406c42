#include "core/grid/topology.h"

#include "core/grid/bytes.h"

/* A step in half cells across and whole rows down. */
static pf_cell stored_step(const pf_topology *topology, int direction) {
    /* Hexagons have the diamond's four sides, and the two corners that lie along the row. */
    const pf_axial vector = pf_vector_on(topology, direction);
    if (topology->stagger == PF_UNSTAGGERED) return (pf_cell){2 * vector.a, vector.b};
    return (pf_cell){vector.a - vector.b, vector.a + vector.b};
}

static uint8_t moves_towards(const pf_topology *topology, int compass_point) {
    const pf_axial wanted = pf_vector_of(compass_point);
    unsigned exactly = 0, roughly = 0;
    for (int direction = 0; direction < topology->moves; direction++) {
        const pf_cell step = pf_as_rows(topology->stagger, stored_step(topology, direction));
        if (step.x * wanted.a + step.y * wanted.b <= 0) continue;
        roughly |= 1U << direction;
        if (step.x * wanted.b == step.y * wanted.a) exactly |= 1U << direction;
    }
    return (uint8_t)(exactly ? exactly : roughly);
}

pf_topology pf_topology_of(int32_t width, int32_t height, pf_movement movement) {
    const int moves = movement.moves;
    const pf_stagger stagger = movement.stagger;
    const pf_cell extent = pf_as_rows(stagger, (pf_cell){width, height});
    const bool staggered = stagger != PF_UNSTAGGERED;
    pf_topology topology = {width, height, moves, stagger, .wrap = movement.wrap};
    topology.pitch = 2 * (extent.x + 2) - staggered;
    topology.reciprocal = (UINT64_C(1) << PF_RECIPROCAL_BITS) / (uint64_t)topology.pitch + 1;
    topology.top = staggered ? 4 - pf_shift_of(stagger, 0) : 2;
    topology.size = (topology.top + extent.y + 2 + staggered) * (extent.x + 2) + PF_BYTES;
    for (int direction = 0; direction < PF_DIRECTIONS; direction++) {
        const pf_cell step = stored_step(&topology, direction);
        topology.offsets[direction] = (step.y * topology.pitch + step.x) / 2;
    }
    topology.b_shift = staggered ? extent.x : 0;
    const pf_cell first = {0, 0};
    topology.origin =
        pf_index_of(&topology, first) - pf_index_at(&topology, pf_point_of(&topology, first));
    topology.oneway_moves[0] = (uint8_t)((1 << moves) - 1);
    for (unsigned traits = 1; traits <= PF_ANY_ONEWAY; traits++) {
        const unsigned others = traits & (traits - 1);
        topology.oneway_moves[traits] =
            others ? topology.oneway_moves[others] & topology.oneway_moves[traits ^ others]
                   : moves_towards(&topology, pf_lowest_bit(traits));
    }
    return topology;
}

/* Twice a cell's coordinates, with the shift of its row or column. */
static pf_cell in_half_cells(pf_stagger stagger, pf_cell cell) {
    const pf_cell stored = pf_as_rows(stagger, cell);
    const int32_t shift = stagger ? pf_shift_of(stagger, stored.y) : 0;
    return pf_as_rows(stagger, (pf_cell){2 * stored.x + shift, 2 * stored.y});
}

/* Every distance here grows with the offset along each axis, so each axis is settled alone. */
pf_cell pf_nearest_copy(const pf_topology *topology, pf_cell from, pf_cell cell) {
    const pf_cell one = in_half_cells(topology->stagger, from),
                  other = in_half_cells(topology->stagger, cell);
    if (topology->wrap & PF_WRAP_X && abs(other.x - one.x) > topology->width)
        cell.x -= pf_sign_of(other.x - one.x) * topology->width;
    if (topology->wrap & PF_WRAP_Y && abs(other.y - one.y) > topology->height)
        cell.y -= pf_sign_of(other.y - one.y) * topology->height;
    return cell;
}

int pf_direction_between(const pf_topology *topology, int32_t from, int32_t to) {
    for (int direction = 0; direction < topology->moves; direction++)
        if (from + topology->offsets[direction] == to) return direction;
    return PF_NO_DIRECTION;
}

pf_disc pf_disc_around(const pf_topology *topology, pf_cell centre, int32_t radius) {
    if (!pf_contains(topology, centre)) return (pf_disc){.next.y = 1};
    /* One step across a diamond's corner spans two rows. */
    const int32_t span = PF_MIN(radius, PF_MAX_SIDE) * (topology->stagger ? 2 : 1);
    const pf_box box = pf_box_grown(topology, (pf_box){centre, centre}, span, span);
    return (pf_disc){topology, centre, box.first, radius, box};
}

bool pf_disc_next(pf_disc *disc, pf_cell *cell) {
    while (disc->next.y <= disc->box.last.y) {
        *cell = disc->next;
        if (disc->next.x++ == disc->box.last.x)
            disc->next = (pf_cell){disc->box.first.x, cell->y + 1};
        if (pf_moves_apart(disc->topology, disc->centre, *cell) <= disc->radius) return true;
    }
    return false;
}
