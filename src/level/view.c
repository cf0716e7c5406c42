#include "level/view.h"

/* A stack's terrain, in four bytes so that one load fetches it. */
typedef union {
    struct {
        pf_terrain terrain;
        uint16_t marked;
    } parts;
    uint32_t bits;
} stack_entry;

pf_terrain pf_content_terrain(const pf_rulebook *book, pf_content content, pf_cell cell,
                              pf_doors doors) {
    const pf_effect effect = pf_rulebook_effect(book, pf_content_stack(content), cell);
    return pf_rulebook_terrain(book, effect, pf_content_override(content), doors);
}

pf_movement pf_view_movement(pf_view view) {
    const pf_geometry *geometry = &view.edits->map->geometry;
    pf_movement movement = view.book->profile->movement;
    if (geometry->orientation == PF_HEXAGONAL) movement.moves = 6;
    /* The config counts odd and even from the editor's 0, and an infinite map may begin elsewhere.
     */
    if (geometry->stagger == PF_UNSTAGGERED && movement.moves == 6)
        movement.stagger = pf_stagger_from(geometry->corner, movement.stagger);
    else
        movement.stagger = geometry->stagger;
    return movement;
}

/* The pass that nearly every cell takes. Returns whether the row holds a marker. */
static bool fill_plain_row(const stack_entry *restrict entries, const uint32_t *restrict stacks,
                           int32_t width, pf_terrain *restrict row) {
    stack_entry seen = {.bits = 0};
#pragma GCC unroll 8
    for (int32_t x = 0; x < width; x++) {
        const stack_entry entry = entries[stacks[x]];
        row[x] = entry.parts.terrain;
        seen.bits |= entry.bits;
    }
    return seen.parts.marked;
}

static void fill_row(pf_view view, const stack_entry *entries, pf_doors doors, int32_t y,
                     pf_terrain *row) {
    pf_rulebook *book = view.book;
    const int32_t width = view.edits->map->width;
    const pf_content *contents = pf_edits_row(view.edits, y);
    const bool edited = pf_row_is_edited(view.edits, y);
    if (!edited) book->unmarked_rows[y] = !fill_plain_row(entries, contents, width, row);
    const pf_effect *objects = book->object_rows ? book->object_rows[y] : NULL;
    for (int32_t x = 0; (edited || objects) && x < width; x++)
        if (edited || pf_has_effect(objects[x]))
            row[x] = pf_content_terrain(book, contents[x], (pf_cell){x, y}, doors);
}

static pf_status fill_terrain(pf_view view, pf_doors doors, pf_terrain *terrain) {
    const pf_rulebook *book = view.book;
    const pf_map *map = view.edits->map;
    stack_entry *entries = pf_allocate(&map->arena.allocator, book->stack_count, sizeof *entries);
    if (!entries) return PF_NO_MEMORY;
    for (uint32_t stack = 0; stack < book->stack_count; stack++) {
        const pf_verdict *verdict = &book->stacks[stack].whole;
        entries[stack].parts.terrain =
            pf_rulebook_terrain(book, verdict->effect, PF_BY_RULES, doors);
        entries[stack].parts.marked = verdict->marks != NULL;
    }
    for (int32_t y = 0; y < map->height; y++)
        fill_row(view, entries, doors, y, terrain + y * map->width);
    pf_free(&map->arena.allocator, entries);
    return PF_OK;
}

static pf_status add_fences(const pf_rulebook *book, pf_grid *grid) {
    for (size_t i = 0; i < book->object_count; i++) {
        const pf_object *object = book->objects[i].object;
        for (size_t n = 0; book->objects[i].fences && n < object->fence_count; n++)
            PF_TRY(pf_grid_fence(grid, object->fences[n].one, object->fences[n].other));
    }
    return PF_OK;
}

pf_status pf_view_grid(pf_view view, pf_doors doors, pf_grid **grid, pf_error *error) {
    const pf_map *map = view.edits->map;
    const pf_allocator *allocator = &map->arena.allocator;
    const pf_movement movement = pf_view_movement(view);
    *grid = NULL;
    if (movement.size > 1 && movement.stagger != PF_UNSTAGGERED)
        return pf_fail(error, (pf_place){.file = map->file},
                       "a body on a staggered or hexagonal map must have size = 1");

    pf_terrain *terrain =
        pf_allocate(allocator, (size_t)map->width * (size_t)map->height, sizeof *terrain);
    pf_status status = terrain ? fill_terrain(view, doors, terrain) : PF_NO_MEMORY;
    if (status == PF_OK)
        status = pf_grid_create(allocator, map->width, map->height, terrain, &movement, grid);
    pf_free(allocator, terrain);
    return status == PF_OK ? add_fences(view.book, *grid) : status;
}
