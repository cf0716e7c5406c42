#include "core/search/heuristic.h"

static void enclose(pf_heuristic *heuristic, pf_indices set) {
    heuristic->least = (pf_axial){INT32_MAX, INT32_MAX};
    heuristic->most = (pf_axial){INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < set.count; i++) {
        const pf_cell cell = pf_cell_of(heuristic->topology, set.items[i]);
        const pf_axial point = pf_axial_of(heuristic->topology->stagger, cell);
        heuristic->least =
            (pf_axial){PF_MIN(heuristic->least.a, point.a), PF_MIN(heuristic->least.b, point.b)};
        heuristic->most =
            (pf_axial){PF_MAX(heuristic->most.a, point.a), PF_MAX(heuristic->most.b, point.b)};
    }
}

static void price_lines(pf_heuristic *heuristic, const pf_grid_data *data) {
    /* A link can beat any straight line. */
    const pf_cost cheapest = data->links.count > 0 ? 0 : (pf_cost)data->stats.cheapest;
    const pf_metric metric = data->metric;
    heuristic->longer = cheapest * metric.straight;
    heuristic->shorter = data->topology.moves == 8 ? cheapest * (metric.diagonal - metric.straight)
                                                   : heuristic->longer;
}

/* Whether each step costs the same both ways, avoided cells aside. */
static bool is_symmetric(const pf_grid_data *data) {
    return pf_has_one_cost(data) && data->stats.oneways == 0 && data->links.unpaired == 0 &&
           data->links.unequal == 0;
}

/* Where a step may cost more one way than the other, only a rise in the distance from a landmark
 * proves a cost. But if only the cells' costs make the difference, that distance less the cell's
 * own cost is a distance to the landmark, and a fall in that proves one too. */
static void allow_for_asymmetry(pf_heuristic *heuristic, const pf_grid_data *data,
                                const pf_landmarks *landmarks, pf_indices set, pf_sense sense) {
    const bool is_reversible = data->stats.oneways == 0 && data->links.count == 0;
    if (sense == PF_BACKWARD) {
        memset(&heuristic->high, 0xFF, sizeof heuristic->high);
    } else if (is_reversible && set.count == 1) {
        heuristic->discounts = data->cost;
        heuristic->discount_unit = (int)pf_landmarks_metric(landmarks).straight;
        const int discount = data->cost[set.items[0]] * heuristic->discount_unit;
        for (int landmark = 0; landmark < PF_LANDMARKS; landmark++)
            heuristic->low.of[landmark] =
                (uint16_t)PF_MAX(heuristic->low.of[landmark] - discount, 0);
    } else {
        memset(&heuristic->low, 0, sizeof heuristic->low);
    }
}

static void span_landmarks(pf_heuristic *heuristic, const pf_grid_data *data,
                           const pf_landmarks *landmarks, pf_indices set, pf_sense sense) {
    heuristic->landmark_unit = PF_UNIT / pf_landmarks_metric(landmarks).straight;
    heuristic->low = heuristic->high = heuristic->rows[set.items[0]];
    for (size_t i = 1; i < set.count; i++) {
        const pf_landmark_row *row = &heuristic->rows[set.items[i]];
        for (int landmark = 0; landmark < PF_LANDMARKS; landmark++) {
            heuristic->low.of[landmark] = PF_MIN(heuristic->low.of[landmark], row->of[landmark]);
            heuristic->high.of[landmark] = PF_MAX(heuristic->high.of[landmark], row->of[landmark]);
        }
    }
    if (!is_symmetric(data)) allow_for_asymmetry(heuristic, data, landmarks, set, sense);
    if (landmarks->stored >= 0) {
        heuristic->low.of[landmarks->next] = 0;
        heuristic->high.of[landmarks->next] = PF_FAR;
    }
}

static bool is_mostly_cheapest(const pf_grid_data *data) {
    const pf_grid_stats *stats = &data->stats;
    return data->links.count == 0 && stats->by_cost[stats->cheapest] > stats->floor / 8 * 7;
}

void pf_heuristic_init(pf_heuristic *heuristic, const pf_grid_data *data,
                       const pf_landmarks *landmarks, pf_indices set, pf_sense sense) {
    heuristic->topology = &data->topology;
    heuristic->rows = pf_landmarks_rows(landmarks, data);
    heuristic->discounts = NULL;
    enclose(heuristic, set);
    price_lines(heuristic, data);
    heuristic->landmarks_only =
        heuristic->rows && landmarks->count > PF_LANDMARKS / 2 && !is_mostly_cheapest(data);
    if (heuristic->rows) span_landmarks(heuristic, data, landmarks, set, sense);
}
