/* A spreadsheet's column and row numbers, saved with the grid, would shift every cell. */
#include "formats/text/readers.h"

enum { FEWEST_HEADINGS = 4 };

/* A row or a column of the map. */
typedef struct {
    size_t first, stride, count;
} strip;

static int64_t tile_at(const pf_map *map, strip cells, size_t index) {
    return pf_stacks_top(&map->stacks, map->cells[cells.first + index * cells.stride]).tile;
}

/* The first cell is left out, since it may be the corner where the two sets of headings meet. */
static bool counts_up(const pf_map *map, strip cells) {
    for (size_t i = 2; i < cells.count; i++)
        if (tile_at(map, cells, i) != tile_at(map, cells, i - 1) + 1) return false;
    return true;
}

/* Where the strip beside it counts up too, the tiles are laid out as in their tileset. */
static bool is_headings(const pf_map *map, strip edge, size_t to_next) {
    if (edge.count < FEWEST_HEADINGS || !counts_up(map, edge)) return false;
    const int64_t first = tile_at(map, edge, 0), second = tile_at(map, edge, 1);
    const bool begins_a_count =
        (first == 0 && second >= 0 && second <= 1) || (first == 1 && second == 2);
    return begins_a_count && !counts_up(map, (strip){to_next, edge.stride, edge.count});
}

pf_status pf_refuse_numbered_headings(const pf_reading *reading) {
    const pf_map *map = reading->map;
    const size_t width = (size_t)map->width, height = (size_t)map->height;
    if (width < 2 || height < 2) return PF_OK;
    const bool has_top = is_headings(map, (strip){0, 1, width}, width);
    if (!has_top && !is_headings(map, (strip){0, width, height}, 1)) return PF_OK;
    return pf_fail(reading->error, pf_line_place(reading, map->rows[0].line),
                   "the first %s counts up like a spreadsheet's %s numbers; remove it. If these "
                   "are tiles, give the format as 'numbers'",
                   has_top ? "row" : "column", has_top ? "column" : "row");
}
