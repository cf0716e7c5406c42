/* Making grids, and asking what they hold. */
#include "core/census.h"
#include "core/moves.h"
#include "core/steps.h"

static bool is_valid_size(int32_t width, int32_t height) {
    return width > 0 && height > 0 && width <= PF_MAX_SIDE && height <= PF_MAX_SIDE &&
           width * height <= PF_MAX_CELLS;
}

static bool is_valid_movement(pf_movement movement) {
    const bool staggered = movement.stagger != PF_UNSTAGGERED;
    return (movement.moves == 4 || movement.moves == 8 || (movement.moves == 6 && staggered)) &&
           movement.corners <= PF_CORNERS_BOTH && movement.stagger <= PF_EVEN_Q &&
           movement.size >= 1 && movement.size <= (staggered ? 1 : PF_MAX_BODY);
}

/* Returns the traits that the row has. */
PF_INLINE uint8_t copy_row(const pf_terrain *restrict terrain, int32_t spacing, int32_t length,
                           uint8_t *restrict ground, uint8_t *restrict traits) {
    uint8_t seen = 0;
    for (int32_t i = 0; i < length; i++) {
        ground[i] = terrain[i * spacing].cost;
        traits[i] = (traits[i] & PF_LINKED) | (terrain[i * spacing].traits & PF_PUBLIC_TRAITS);
        seen |= traits[i];
    }
    return seen;
}

static void copy_terrain(pf_board *board, const pf_terrain *terrain) {
    const int32_t width = board->lattice.width;
    const bool by_columns = board->lattice.stagger >= PF_ODD_Q;
    for (pf_rows rows = pf_rows_of(&board->lattice, pf_whole_box(board)); pf_rows_next(&rows);) {
        uint8_t *ground = board->ground + rows.first, *traits = board->traits + rows.first;
        const uint8_t seen = by_columns ? copy_row(terrain, width, rows.length, ground, traits)
                                        : copy_row(terrain, 1, rows.length, ground, traits);
        terrain += by_columns ? 1 : width;
        if (!(seen & PF_ANY_ONEWAY)) continue;
        for (int32_t i = 0; i < rows.length; i++)
            board->census.oneways += (traits[i] & PF_ANY_ONEWAY) != 0;
    }
}

/* Takes over the board, which has all but its terrain, even on failure. */
static pf_status finish(pf_board *board, const pf_terrain *terrain, pf_grid **grid) {
    board->census = (pf_census){.cheapest = 1};
    copy_terrain(board, terrain);
    pf_derive_moves(board, pf_whole_box(board));
    pf_census_count(board, pf_whole_box(board), 1);
    const pf_status status = pf_grid_clone(&(pf_grid){board, 0}, grid);
    pf_board_release(board);
    return status;
}

pf_status pf_grid_create(const pf_allocator *allocator, int32_t width, int32_t height,
                         const pf_terrain *terrain, const pf_movement *movement, pf_grid **grid) {
    *grid = NULL;
    pf_movement chosen = movement ? *movement : (pf_movement){0};
    if (chosen.moves == 0) chosen.moves = 4;
    if (chosen.size == 0) chosen.size = 1;
    if (!is_valid_size(width, height) || !is_valid_movement(chosen)) return PF_BAD_ARGUMENT;

    const pf_lattice lattice = pf_lattice_of(width, height, chosen.moves, chosen.stagger);
    pf_board *board = NULL;
    PF_TRY(pf_board_create(allocator, &lattice, chosen, &board));
    return finish(board, terrain, grid);
}

pf_status pf_grid_remake(const pf_grid *grid, const pf_terrain *terrain, bool keep_links,
                         pf_grid **copy) {
    *copy = NULL;
    pf_board *board = NULL;
    PF_TRY(pf_board_copy(grid->board, &board));
    pf_board_drop_caches(board);
    if (!keep_links) board->links = (pf_links){.ends = board->links.ends};
    return finish(board, terrain, copy);
}

pf_status pf_grid_clone(const pf_grid *grid, pf_grid **clone) {
    *clone = pf_duplicate(&grid->board->allocator, grid, 1, sizeof *grid);
    if (!*clone) return PF_NO_MEMORY;
    grid->board->references++;
    return PF_OK;
}

void pf_grid_destroy(pf_grid *grid) {
    if (!grid) return;
    pf_board *board = grid->board;
    pf_free(&board->allocator, grid);
    pf_board_release(board);
}

int32_t pf_grid_width(const pf_grid *grid) {
    return grid->board->lattice.width;
}

int32_t pf_grid_height(const pf_grid *grid) {
    return grid->board->lattice.height;
}

pf_movement pf_grid_movement(const pf_grid *grid) {
    return grid->board->movement;
}

size_t pf_grid_bytes(const pf_grid *grid) {
    return sizeof *grid + pf_board_bytes(grid->board);
}

uint64_t pf_grid_revision(const pf_grid *grid) {
    return grid->revision;
}

pf_terrain pf_grid_get(const pf_grid *grid, pf_cell cell) {
    const pf_board *board = grid->board;
    if (!pf_contains(&board->lattice, cell)) return (pf_terrain){0, PF_OPAQUE};
    const int32_t index = pf_index_of(&board->lattice, cell);
    return (pf_terrain){board->ground[index], board->traits[index] & PF_PUBLIC_TRAITS};
}

int32_t pf_grid_link_cost(const pf_grid *grid, pf_cell from, pf_cell to) {
    const pf_lattice *lattice = &grid->board->lattice;
    if (!pf_contains(lattice, from) || !pf_contains(lattice, to)) return 0;
    return pf_links_cost(&grid->board->links, pf_index_of(lattice, from), pf_index_of(lattice, to));
}

bool pf_grid_two_way(const pf_grid *grid) {
    return grid->board->census.oneways == 0 &&
           pf_links_symmetry(&grid->board->links) != PF_LINKS_ONE_WAY;
}

bool pf_walkable(const pf_grid *grid, pf_cell cell) {
    return pf_fits(grid->board, cell);
}

int pf_neighbours(const pf_grid *grid, pf_cell cell, pf_cell neighbours[8]) {
    const pf_lattice *lattice = &grid->board->lattice;
    if (!pf_contains(lattice, cell)) return 0;
    const int32_t index = pf_index_of(lattice, cell);
    int count = 0;
    for (int direction = 0; direction < lattice->moves; direction++) {
        const pf_cell neighbour = pf_cell_of(lattice, index + lattice->offsets[direction]);
        if (pf_contains(lattice, neighbour)) neighbours[count++] = neighbour;
    }
    return count;
}

void pf_each_step(const pf_grid *grid, pf_cell cell, pf_step_visitor *visit, void *context) {
    pf_board *board = grid->board;
    if (!pf_fits(board, cell)) return;
    pf_steps steps = pf_steps_at(board, pf_index_of(&board->lattice, cell), PF_LEAVING);
    while (pf_steps_next(&steps))
        visit(context, pf_cell_of(&board->lattice, steps.other),
              pf_cost_value(pf_step_cost(&steps, board->metric)));
}
