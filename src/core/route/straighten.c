/* Of routes that cost the same, picks one that looks natural. A stretch that takes the fewest moves
 * between its ends may take them in any order. On squares it becomes an L, and on hexagons it
 * follows the straight line (Bresenham, 1965). Where that would cost more, each half of the stretch
 * is tried. Invariant: the route's ends, length and cost never change. */
#include "core/route/route.h"

#include <assert.h>

enum { SHORT_RUN = 2, FEW_RUNS = 5 };

typedef struct {
    const pf_grid_data *data;
    const pf_obstacle_map *obstacles;
    bool is_even;       /* every cell costs the same, so any order that can be walked will do */
    size_t fewest_runs; /* of a stretch that is worth trying */
    const pf_turn *old;
    size_t done;   /* the old turn that the new ones have reached */
    pf_turn *last; /* of the new turns, which never overtake the old */
    int direction; /* of the run that ends there */
} route_straightener;

PF_INLINE pf_axial point_of(const route_straightener *job, size_t turn) {
    return pf_point_of(&job->data->topology, job->old[turn].cell);
}

PF_INLINE int32_t wrapped_index(const pf_topology *topology, pf_turn turn) {
    return pf_index_of(topology, pf_wrapped(topology, turn.cell));
}

PF_INLINE bool is_link(const pf_grid_data *data, pf_turn from, pf_turn to) {
    if (data->links.count == 0 || to.step - from.step != 1) return false;
    const int32_t index = wrapped_index(&data->topology, from);
    return data->traits[index] & PF_LINKED &&
           pf_links_cost(&data->links, index, wrapped_index(&data->topology, to));
}

/* On square cells. A link may count too. */
PF_INLINE bool crosses_seam(pf_turn from, pf_turn to) {
    return to.step - from.step == 1 &&
           abs(to.cell.x - from.cell.x) + abs(to.cell.y - from.cell.y) > 2;
}

/* PF_NO_DIRECTION for a far edge. */
PF_INLINE int direction_between(const pf_grid_data *data, pf_turn from, pf_turn to) {
    const pf_topology *topology = &data->topology;
    if (is_link(data, from, to) ||
        (PF_RARELY(topology->wrap) && !topology->stagger && crosses_seam(from, to)))
        return PF_NO_DIRECTION;
    return pf_direction_towards(topology, pf_point_of(topology, from.cell),
                                pf_point_of(topology, to.cell));
}

/* Of the run after an old turn. */
PF_INLINE int direction_after(const route_straightener *job, size_t turn) {
    return direction_between(job->data, job->old[turn], job->old[turn + 1]);
}

PF_INLINE void add_turn(route_straightener *job, int direction, pf_turn end) {
    job->last += direction != job->direction || direction == PF_NO_DIRECTION;
    *job->last = end;
    job->direction = direction;
}

static void add_run(route_straightener *job, int direction, int32_t count) {
    if (count == 0) return;
    const pf_topology *topology = &job->data->topology;
    const pf_axial end =
        pf_moved(pf_point_of(topology, job->last->cell), pf_vector_on(topology, direction), count);
    add_turn(job, direction, (pf_turn){pf_cell_at(topology, end), job->last->step + count});
}

/* Adds the old turns as they are, up to `end`. */
static void keep_turns(route_straightener *job, size_t end) {
    const size_t first = job->done;
    if (first == end) return;
    const int last_direction = direction_after(job, end - 1);
    add_turn(job, direction_after(job, first), job->old[first + 1]);
    if (job->last != &job->old[first + 1])
        memmove(job->last + 1, &job->old[first + 2], (end - first - 1) * sizeof *job->old);
    job->last += end - first - 1;
    job->direction = last_direction;
}

/* The old turns from `first` to `last`, and the direct path between those two. */
typedef struct {
    size_t first, last;
    pf_axial from;
    pf_direct_path path;
} route_stretch;

/* Whether it costs this much, and has no far edge. */
static bool has_cost(const route_straightener *job, const route_stretch *stretch, pf_cost cost) {
    if (cost == PF_UNREACHED) return false;
    for (size_t turn = stretch->first; turn < stretch->last; turn++) {
        const int direction = direction_after(job, turn);
        if (direction == PF_NO_DIRECTION) return false;
        cost -= pf_run_cost(job->data, job->obstacles, point_of(job, turn), direction,
                            job->old[turn + 1].step - job->old[turn].step);
    }
    return cost == 0;
}

static bool make_an_l(route_straightener *job, const route_stretch *stretch) {
    const pf_grid_data *data = job->data;
    pf_direct_path path = stretch->path;
    for (int way = 0; way < 2; way++) {
        path = pf_other_way_around(path);
        if (job->is_even
                ? !pf_direct_path_is_clear(data, pf_index_at(&data->topology, stretch->from), path)
                : !has_cost(job, stretch,
                            pf_direct_path_cost(data, job->obstacles, stretch->from, path)))
            continue;
        keep_turns(job, stretch->first);
        add_run(job, path.directions[0], path.counts[0]);
        add_run(job, path.directions[1], path.counts[1]);
        return true;
    }
    return false;
}

/* Which of the path's two directions keeps the next step nearest to the line. */
PF_INLINE int next_on_line(pf_direct_path path, int32_t *error) {
    const int second = (*error += 2 * path.counts[1]) > path.counts[0] + path.counts[1];
    *error -= second * 2 * (path.counts[0] + path.counts[1]);
    return path.directions[second];
}

static bool follow_the_line(route_straightener *job, const route_stretch *stretch) {
    const pf_direct_path path = stretch->path;
    const int32_t length = path.counts[0] + path.counts[1];
    pf_axial point = stretch->from;
    pf_cost cost = 0;
    for (int32_t step = 0, error = 0; step < length; step++) {
        const int direction = next_on_line(path, &error);
        const pf_cost move = pf_run_cost(job->data, job->obstacles, point, direction, 1);
        if (move == PF_UNREACHED) return false;
        cost += move;
        point = pf_moved(point, pf_vector_on(&job->data->topology, direction), 1);
    }
    if (!job->is_even && !has_cost(job, stretch, cost)) return false;
    keep_turns(job, stretch->first);
    for (int32_t step = 0, error = 0; step < length; step++)
        add_run(job, next_on_line(path, &error), 1);
    return true;
}

static void try_stretch(route_straightener *job, size_t first, size_t last) {
    const int moves = job->data->topology.moves;
    const pf_axial from = point_of(job, first);
    const route_stretch stretch = {first, last, from,
                                   pf_direct_path_between(moves, from, point_of(job, last))};
    if (moves == 6 ? follow_the_line(job, &stretch) : make_an_l(job, &stretch)) {
        job->done = last;
        return;
    }
    const size_t middle = (first + last + 1) / 2;
    if (middle - first >= job->fewest_runs) try_stretch(job, first, middle);
    if (last - middle >= job->fewest_runs) try_stretch(job, middle, last);
}

PF_INLINE bool is_stretch(const route_straightener *job, size_t first, size_t last, int moves) {
    const pf_turn from = job->old[first], to = job->old[last];
    const pf_stagger stagger = job->data->topology.stagger;
    return pf_moves_between(moves, pf_axial_of(stagger, from.cell),
                            pf_axial_of(stagger, to.cell)) == to.step - from.step;
}

PF_INLINE bool is_short(const route_straightener *job, size_t run) {
    return job->old[run + 1].step - job->old[run].step <= SHORT_RUN;
}

/* Trying every stretch of a long route would take as long as finding it. So there only staircases
 * are tried, in which every other run is short. */
PF_INLINE void try_stretches(route_straightener *job, size_t runs, int moves,
                             bool only_staircases) {
    const size_t fewest = job->fewest_runs = only_staircases ? 5 : moves == 6 ? 2 : 3;
    for (size_t first = 0; first + fewest <= runs; first++) {
        size_t last = first + fewest;
        const int shorts =
            is_short(job, first) + is_short(job, first + fewest / 2) + is_short(job, last - 1);
        const bool is_wanted = !only_staircases || shorts == 3;
        if (!(is_wanted & is_stretch(job, first, last, moves))) continue;
        while (last < runs && is_stretch(job, first, last + 1, moves) &&
               (!only_staircases || is_short(job, last - 1) || is_short(job, last)))
            last++;
        first -= only_staircases && first > job->done && is_stretch(job, first - 1, last, moves);
        try_stretch(job, first, last);
        /* A run that has been left as it was may begin the next stretch too. */
        first = PF_MAX(job->done, last - 1) - 1;
    }
}

static pf_status straighten(const pf_grid_data *data, const pf_obstacle_map *obstacles,
                            bool is_even, pf_route *route) {
    const size_t runs = route->turn_count - 1;
    /* On hexagons there may be a turn for every step. */
    const size_t gap = data->topology.moves == 6 ? (size_t)route->length + 1 : 0;
    if (runs < (gap ? 2U : 3U) || (data->topology.moves == 8 && runs > FEW_RUNS)) return PF_OK;
    if (gap) {
        PF_TRY(PF_RESERVE(&route->allocator, route->turns, runs + 1 + gap));
        memcpy(route->turns + gap, route->turns, (runs + 1) * sizeof *route->turns);
    }
    route_straightener job = {data,
                              obstacles,
                              is_even,
                              .old = route->turns + gap,
                              .last = route->turns,
                              .direction = PF_NO_DIRECTION};
    if (gap || runs <= FEW_RUNS)
        try_stretches(&job, runs, data->topology.moves, false);
    else
        try_stretches(&job, runs, 4, true);
    if (job.done == 0) return PF_OK;
    keep_turns(&job, runs);
    assert(job.last->step == route->length);
    route->turn_count = (size_t)(job.last - route->turns) + 1;
    return PF_OK;
}

/* ---- Across seams ---- */

/* Whether the route, or a straighter one, may cross a seam where that matters. On squares, a long
 * route loses little by being straightened on each side of one, and an L on even ground is tested
 * in a way that keeps it from crossing. */
static bool needs_unwrapping(const pf_topology *topology, const pf_route *route, bool is_even) {
    enum { SEAM_TURNS = 4 };
    if (topology->stagger) return true;
    if (route->turn_count > FEW_RUNS + 1 + SEAM_TURNS) return false;
    for (size_t i = 1; i < route->turn_count; i++)
        if (crosses_seam(route->turns[i - 1], route->turns[i])) return true;
    return !is_even;
}

/* Lets the route go on into copies of the grid, so that a step across a seam is like any other. */
static void unwrap(const pf_grid_data *data, pf_route *route) {
    route_straightener job = {.last = route->turns, .direction = PF_NO_DIRECTION};
    pf_turn before = route->turns[0];
    for (size_t i = 1; i < route->turn_count; i++) {
        const pf_turn turn = route->turns[i];
        const pf_cell to = turn.step - before.step == 1
                               ? pf_nearest_copy(&data->topology, before.cell, turn.cell)
                               : turn.cell;
        const pf_turn end = {
            {job.last->cell.x + to.x - before.cell.x, job.last->cell.y + to.y - before.cell.y},
            turn.step};
        add_turn(&job, direction_between(data, *job.last, end), end);
        before = turn;
    }
    route->turn_count = (size_t)(job.last - route->turns) + 1;
}

static pf_status wrap_again(const pf_grid_data *data, pf_route *route) {
    const pf_topology *topology = &data->topology;
    const size_t count = route->turn_count, most = (size_t)route->length + 1;
    PF_TRY(PF_RESERVE(&route->allocator, route->turns, most + count));
    const pf_turn *old = memmove(route->turns + most, route->turns, count * sizeof *old);
    pf_route wrapped = *route;
    pf_route_writer writer = pf_route_begin(&wrapped, data, pf_point_of(topology, old->cell));
    for (const pf_turn *turn = old + 1; turn < old + count; turn++) {
        const int direction = direction_between(data, turn[-1], *turn);
        if (direction == PF_NO_DIRECTION)
            pf_route_add_link(&writer, pf_point_of(topology, pf_wrapped(topology, turn->cell)));
        else
            pf_route_add_wrapping_run(&writer, direction, turn->step - turn[-1].step);
    }
    const pf_status status = pf_route_end(&writer);
    route->turn_count = wrapped.turn_count;
    return status;
}

pf_status pf_route_straighten(const pf_grid_data *data, const pf_obstacle_map *obstacles,
                              pf_route *route) {
    const bool is_even = !obstacles && pf_has_one_cost(data) && data->links.count == 0;
    if (pf_wraps_tightly(data) || data->footing) return PF_OK;
    if (data->stats.seam_cells == 0 || !needs_unwrapping(&data->topology, route, is_even))
        return straighten(data, obstacles, is_even, route);
    unwrap(data, route);
    PF_TRY(straighten(data, obstacles, false, route));
    return wrap_again(data, route);
}
