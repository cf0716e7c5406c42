#include "core/flood/air.h"

#include "core/flood/sparse.h"
#include "core/grid/flight.h"

/* Visits the flights between a cell in the air and the cells with edges. */
static void visit_flights(pf_flight_query query, int32_t index, pf_sense sense) {
    if (sense == PF_FORWARD) {
        pf_fly_from(&query, index);
        return;
    }
    query.targets = (pf_indices){&index, 1};
    query.skips_dominated = true;
    pf_fly_from_near(&query);
}

static pf_cost cost_of(const pf_distance_map *map, const pf_flight *flight) {
    return (pf_cost)flight->cost * map->rules.weights.metric.straight;
}

/* ---- Sources ---- */

static void follow_flight(void *context, const pf_flight *flight) {
    pf_distance_map *map = context;
    pf_sparse_reach(map, map->options.sense == PF_FORWARD ? flight->to : flight->from,
                    map->air_sources[map->air_source_count - 1].value + cost_of(map, flight));
}

void pf_flood_add_air_source(pf_distance_map *map, int32_t index, pf_cost value) {
    const pf_grid_data *data = map->blocks->data;
    if (PF_RESERVE(&data->allocator, map->air_sources, map->air_source_count + 1) != PF_OK) {
        pf_flood_fail(map);
        return;
    }
    map->air_sources[map->air_source_count++] = (pf_air_source){index, value};
    visit_flights(
        (pf_flight_query){data, map->options.obstacles, .visit = follow_flight, .context = map},
        index, map->options.sense);
}

pf_cost pf_air_source_value(const pf_distance_map *map, int32_t index) {
    pf_cost least = PF_UNREACHED;
    for (size_t i = 0; i < map->air_source_count; i++)
        if (map->air_sources[i].index == index) least = PF_MIN(least, map->air_sources[i].value);
    return least;
}

/* ---- Reading ---- */

typedef struct {
    pf_distance_map *map;
    pf_cost most;
    pf_air_step best;
} step_choice;

static void consider(step_choice *choice, pf_air_step step) {
    const pf_air_step best = choice->best;
    if (step.value < choice->most &&
        (best.value == PF_UNREACHED || step.cost + step.value < best.cost + best.value))
        choice->best = step;
}

static void consider_flight(void *context, const pf_flight *flight) {
    step_choice *choice = context;
    pf_distance_map *map = choice->map;
    const int32_t to = map->options.sense == PF_BACKWARD ? flight->to : flight->from;
    const pf_cost value = pf_flood_read(map, pf_point_at(&map->blocks->data->topology, to));
    consider(choice, (pf_air_step){to, cost_of(map, flight), value});
}

pf_air_step pf_best_air_step(pf_distance_map *map, int32_t index, pf_cost most, pf_cells blocked) {
    const pf_grid_data *data = map->blocks->data;
    const bool is_backward = map->options.sense == PF_BACKWARD;
    step_choice choice = {map, most, {index, PF_UNREACHED, PF_UNREACHED}};
    const pf_flight_query query = {data, map->options.obstacles, blocked, .visit = consider_flight,
                                   .context = &choice};
    for (size_t i = 0; i < map->air_source_count; i++) {
        const pf_air_source source = map->air_sources[i];
        const pf_flight flight = is_backward ? pf_flight_step(query, index, source.index)
                                             : pf_flight_step(query, source.index, index);
        if (flight.cost > 0)
            consider(&choice, (pf_air_step){source.index, cost_of(map, &flight), source.value});
    }
    if (pf_is_in_air(data, index))
        visit_flights(query, index, is_backward ? PF_FORWARD : PF_BACKWARD);
    return choice.best;
}

pf_cost pf_flood_read_air(pf_distance_map *map, int32_t index) {
    const pf_air_step step = pf_best_air_step(map, index, PF_UNREACHED, (pf_cells){0});
    const pf_cost own = pf_air_source_value(map, index);
    if (step.value == PF_UNREACHED || own <= step.cost + step.value) return own;
    if (step.cost + step.value <= map->rules.bound) return step.cost + step.value;
    map->was_bounded = true;
    return own;
}
