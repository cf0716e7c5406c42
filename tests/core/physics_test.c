/* Side view against a continuous simulation, which knows nothing of the engine's model: a body with
 * gravity and a run speed, steered in every possible way at once. */
#include <math.h>
#include <string.h>

#include "helpers/random.h"
#include "helpers/test.h"
#include "pathfind.h"

enum { WIDTH = 26, HEIGHT = 14, LEVELS = 60 };

#define GRAVITY 2.0
#define FRAME (1.0 / 128)

typedef struct {
    char tiles[HEIGHT][WIDTH]; /* as in a level file */
    pf_movement movement;
} platform_level;

typedef struct {
    double height, run_speed;
    double start; /* how far it stands from the edges of its cell when it takes off */
    int margin;   /* the cells that it keeps clear to each side */
} simulated_body;

/* Of all the ways to steer so far, how near to each edge of a column one has brought the body. */
typedef struct {
    double left, right;
} column_reach;

typedef struct {
    bool at[HEIGHT][WIDTH];
} landings;

static const column_reach UNREACHED = {INFINITY, INFINITY};

static bool is_clear(const platform_level *level, simulated_body body, int x, double feet) {
    if (x < body.margin || x + body.margin >= WIDTH || feet < body.height) return false;
    for (int y = (int)(feet - body.height); y < feet && y < HEIGHT; y++)
        for (int column = x - body.margin; column <= x + body.margin; column++)
            if (strchr("#^", level->tiles[y][column])) return false;
    return true;
}

static void steer(column_reach *columns, const bool *clear, double distance) {
    column_reach before[WIDTH];
    memcpy(before, columns, sizeof before);
    for (int x = 0; x < WIDTH; x++) {
        if (!clear[x]) continue;
        column_reach *own = &columns[x];
        *own =
            (column_reach){fmax(before[x].left - distance, 0), fmax(before[x].right - distance, 0)};
        if (x > 0 && before[x - 1].right < distance)
            *own = (column_reach){0, fmin(own->right, 1 + before[x - 1].right - distance)};
        if (x + 1 < WIDTH && before[x + 1].left < distance)
            *own = (column_reach){fmin(own->left, 1 + before[x + 1].left - distance), 0};
    }
}

/* It may drop through a platform that it starts on. */
static void simulate(const platform_level *level, simulated_body body, pf_cell from, double rise,
                     landings *found) {
    column_reach columns[WIDTH];
    for (int x = 0; x < WIDTH; x++) columns[x] = UNREACHED;
    columns[from.x] = (column_reach){body.start, body.start};
    const double ground = from.y + 1, speed = sqrt(2 * GRAVITY * rise);
    double feet = ground;
    for (int frame = 1; feet < HEIGHT; frame++) {
        bool clear[WIDTH];
        for (int x = 0; x < WIDTH; x++) {
            clear[x] = is_clear(level, body, x, feet);
            if (!clear[x]) columns[x] = UNREACHED;
        }
        steer(columns, clear, body.run_speed * FRAME);
        const double time = frame * FRAME, next = ground - speed * time + GRAVITY * time * time / 2;
        const int row = (int)next;
        for (int x = 0; row > feet && row < HEIGHT && x < WIDTH; x++) {
            if (isinf(columns[x].left) || !strchr("#=", level->tiles[row][x])) continue;
            found->at[row - 1][x] = true;
            columns[x] = UNREACHED;
        }
        feet = next;
    }
}

static platform_level random_level(uint64_t *seed) {
    platform_level level = {.movement = {.view = PF_SIDE_VIEW}};
    level.movement.jump = 1 + random_below(seed, 5);
    level.movement.leap = 1 + random_below(seed, 9);
    level.movement.height = 1 + random_below(seed, 2);
    memset(level.tiles, '.', sizeof level.tiles);
    for (int left = 4 + random_below(seed, 24); left > 0; left--) {
        const char tile = "####=^"[random_below(seed, 6)];
        const bool is_upright = random_percent(seed, 25);
        int x = random_below(seed, WIDTH), y = random_below(seed, HEIGHT);
        for (int length = 1 + random_below(seed, 5); length > 0 && x < WIDTH && y < HEIGHT;
             length--)
            level.tiles[is_upright ? y++ : y][is_upright ? x : x++] = tile;
    }
    return level;
}

static pf_grid *grid_of(const platform_level *level) {
    pf_terrain terrain[HEIGHT * WIDTH];
    for (int i = 0; i < HEIGHT * WIDTH; i++) {
        const char tile = level->tiles[i / WIDTH][i % WIDTH];
        terrain[i] = (pf_terrain){tile != '#', tile == '='   ? PF_PLATFORM
                                               : tile == '^' ? PF_HAZARD
                                                             : 0};
    }
    pf_grid *grid = NULL;
    assert_ok(pf_grid_create(NULL, WIDTH, HEIGHT, terrain, &level->movement, &grid));
    return grid;
}

static void note_landing(void *context, const pf_arc *arc) {
    ((landings *)context)->at[arc->to.y][arc->to.x] = true;
}

/* Returns how many landings `some` has. */
static int assert_among(const landings *some, const landings *all, pf_cell from) {
    int count = 0;
    for (int i = 0; i < HEIGHT * WIDTH; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        if (!some->at[y][x] || (x == from.x && y == from.y)) continue;
        if (!all->at[y][x]) fail_msg("from %d,%d to %d,%d", from.x, from.y, x, y);
        count++;
    }
    return count;
}

/* The first body is nearly as tall as the model's, and has 2% more speed and a sixteenth of a cell
 * more height in its jumps. The second leaps a cell less, and keeps a cell clear above it and to
 * each side. */
static void compare_from(const platform_level *level, const pf_grid *grid, pf_cell from,
                         int counts[2]) {
    const pf_movement movement = level->movement;
    const double air_time = 2 * sqrt(2 * movement.jump / GRAVITY), speed = movement.leap / air_time;
    const simulated_body skilled = {movement.height - 0.125, 1.02 * speed, 0, 0},
                         careful = {movement.height + 1, (movement.leap - 1) / air_time, 0.5, 1};
    landings allowed = {0}, possible = {0}, easy = {0};
    assert_ok(pf_each_jump(grid, from, note_landing, &allowed));
    for (int rise = 0; rise <= movement.jump; rise++)
        simulate(level, skilled, from, rise > 0 ? rise + 0.0625 : 0, &possible);
    for (int thirds = 1; thirds <= 3 * movement.jump; thirds++)
        simulate(level, careful, from, thirds / 3.0, &easy);
    counts[0] += assert_among(&allowed, &possible, from);
    counts[1] += assert_among(&easy, &allowed, from);
}

static void a_body_makes_every_allowed_jump_and_every_easy_one_is_allowed(void **state) {
    (void)state;
    int counts[2] = {0};
    for (uint64_t number = 1; number <= LEVELS; number++) {
        uint64_t seed = number;
        const platform_level level = random_level(&seed);
        pf_grid *grid = grid_of(&level);
        for (int i = 0; i < HEIGHT * WIDTH; i++) {
            const pf_cell from = {i % WIDTH, i / WIDTH};
            if (pf_can_stand(grid, from) && random_percent(&seed, 40))
                compare_from(&level, grid, from, counts);
        }
        pf_grid_destroy(grid);
    }
    print_message("%d allowed jumps, %d easy ones\n", counts[0], counts[1]);
    assert_true(counts[1] > 10 * LEVELS && counts[0] > counts[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_makes_every_allowed_jump_and_every_easy_one_is_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
