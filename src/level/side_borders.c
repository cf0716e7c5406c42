/* Where a body that is seen from the side can cross from one LDtk level into the next. Air may face
 * air along the whole of an edge, most of it out of any jump's reach, and a shaft can be dropped
 * down but not climbed. So the level is joined to a strip of its neighbour, and the core is asked
 * which positions in that strip a step or a jump can touch. */
#include "core/grid/steps.h"
#include "core/grid/topology.h"
#include "level/markers.h"

typedef struct {
    const pf_border *border;
    const pf_map *map;
    pf_body body;
    pf_cell outwards; /* one step over the edge */
    int32_t depth;    /* of the strip */
    pf_cell corner;   /* where the level's cell 0,0 is on the joined grid */
    pf_grid *grid;
    bool *is_touched; /* for each position of that */
    bool must_land;   /* a fall counts only if it is survived, and the strip is that deep */
    pf_cell via;      /* the position that is then being asked about */
} joined_level;

static pf_cell moved(pf_cell cell, pf_cell by, int32_t times) {
    return (pf_cell){cell.x + by.x * times, cell.y + by.y * times};
}

static pf_terrain terrain_of(pf_level_view view, pf_cell cell) {
    if (!pf_map_holds(view.edits->map, cell)) return (pf_terrain){0};
    const pf_content content = pf_edits_content(view.edits, cell);
    return pf_content_terrain(view.compiled, view.edits, content, cell, PF_DOORS_OPEN);
}

static pf_status make_joined_grid(joined_level *self, pf_level_view ours, pf_level_view theirs) {
    const pf_allocator *allocator = &self->map->arena.allocator;
    const int32_t width = self->map->width + (self->outwards.x ? self->depth : 0);
    const int32_t height = self->map->height + (self->outwards.y ? self->depth : 0);
    const size_t area = (size_t)width * (size_t)height;
    self->is_touched = pf_allocate_zeroed(allocator, area, sizeof(bool));
    pf_terrain *terrain = self->is_touched ? pf_allocate(allocator, area, sizeof *terrain) : NULL;
    if (!terrain) return PF_NO_MEMORY;
    const pf_cell to_theirs = moved(self->border->shift, self->outwards, -1);
    for (int32_t y = 0, i = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            const pf_cell cell = moved((pf_cell){x, y}, self->corner, -1);
            terrain[i++] = pf_map_holds(self->map, cell)
                               ? terrain_of(ours, cell)
                               : terrain_of(theirs, moved(cell, to_theirs, 1));
        }
    }
    pf_movement movement = pf_compiled_movement(ours.compiled);
    movement.wrap = PF_NO_WRAP;
    const pf_status status =
        pf_grid_create(allocator, width, height, terrain, &movement, &self->grid);
    pf_free(allocator, terrain);
    return status;
}

/* Whether the whole body is over the edge. */
static bool has_crossed(const joined_level *self, pf_cell position) {
    const pf_cell foot = moved(position, self->corner, -1);
    return foot.x >= self->map->width || foot.x + self->body.width <= 0 || foot.y < 0 ||
           foot.y - self->body.rise >= self->map->height;
}

static bool *touched_at(const joined_level *self, pf_cell position) {
    return &self->is_touched[position.y * pf_grid_width(self->grid) + position.x];
}

static void note_touch(void *context, const pf_arc *arc) {
    const joined_level *self = context;
    if (!has_crossed(self, arc->from))
        *touched_at(self, self->must_land ? self->via : arc->to) = true;
}

/* A player who comes in by another edge may fall right through the level. */
static pf_status touch_from_other_borders(joined_level *self, pf_cells beyond) {
    const pf_border *borders = self->map->borders;
    for (const pf_border *other = borders; other < borders + self->map->border_count; other++) {
        if (other->side == self->border->side) continue;
        for (int32_t y = other->first.y; y <= other->last.y; y++) {
            for (int32_t x = other->first.x; x <= other->last.x; x++) {
                const pf_cell inside = {PF_MIN(x, self->map->width - self->body.width),
                                        PF_MAX(y, self->body.height - 1)};
                const pf_cell from = moved(inside, self->corner, 1);
                if (pf_walkable(self->grid, from) && !pf_can_stand(self->grid, from))
                    PF_TRY(pf_each_jump_from(self->grid, from, beyond, self->must_land, note_touch,
                                             self));
            }
        }
    }
    return PF_OK;
}

/* `beyond` has room for every position that has crossed. */
static pf_status find_touches(joined_level *self, pf_cell *beyond) {
    PF_TRY(pf_grid_find_jumps(self->grid));
    size_t count = 0;
    for (pf_cell at = {0, 0}; at.y < pf_grid_height(self->grid); at.y++) {
        for (at.x = 0; at.x < pf_grid_width(self->grid); at.x++) {
            if (has_crossed(self, at) && pf_walkable(self->grid, at)) beyond[count++] = at;
            pf_step_iterator step = {.from = at};
            while (!has_crossed(self, at) && pf_next_step(self->grid, &step))
                *touched_at(self, step.to) = true;
        }
    }
    if (!self->must_land) {
        PF_TRY(pf_each_jump_into(self->grid, (pf_cells){beyond, count}, note_touch, self));
        return touch_from_other_borders(self, (pf_cells){beyond, count});
    }
    for (size_t i = 0; i < count && beyond[i].y == beyond[0].y; i++) {
        self->via = beyond[i];
        PF_TRY(pf_each_jump_through(self->grid, (pf_cells){&beyond[i], 1}, note_touch, self));
        PF_TRY(touch_from_other_borders(self, (pf_cells){&beyond[i], 1}));
    }
    return PF_OK;
}

/* How many positions in a row are touched, from the first that has crossed. */
static uint8_t depth_reached(const joined_level *self, pf_cell edge_cell) {
    uint8_t depth = 0;
    for (int32_t i = 1; i <= self->depth && depth < UINT8_MAX; i++) {
        const pf_cell position = moved(moved(edge_cell, self->corner, 1), self->outwards, i);
        if (!has_crossed(self, position)) continue;
        if (!*touched_at(self, position)) break;
        depth++;
    }
    return depth;
}

pf_status pf_limit_crossings_by_gravity(const pf_border *border, pf_level_view ours,
                                        pf_level_view theirs, uint8_t *crossings) {
    const pf_movement movement = pf_compiled_movement(ours.compiled);
    joined_level self = {border, ours.edits->map, pf_body_of(movement),
                         .outwards = {(border->side == PF_EAST) - (border->side == PF_WEST),
                                      (border->side == PF_SOUTH) - (border->side == PF_NORTH)}};
    self.depth = self.outwards.x ? self.body.width : self.body.height;
    if (border->side == PF_NORTH) self.depth += movement.jump;
    self.must_land = border->side == PF_SOUTH && movement.has_max_fall;
    if (self.must_land) self.depth += PF_MIN(movement.max_fall + 1, theirs.edits->map->height);
    self.corner = (pf_cell){border->side == PF_WEST ? self.depth : 0,
                            border->side == PF_NORTH ? self.depth : 0};
    const pf_allocator *allocator = &self.map->arena.allocator;
    const int32_t length = self.outwards.x ? self.map->height : self.map->width;
    pf_cell *beyond = pf_allocate(allocator, (size_t)self.depth * (size_t)length, sizeof *beyond);
    pf_status status = beyond ? make_joined_grid(&self, ours, theirs) : PF_NO_MEMORY;
    if (status == PF_OK) status = find_touches(&self, beyond);
    for (int32_t y = border->first.y; status == PF_OK && y <= border->last.y; y++)
        for (int32_t x = border->first.x; x <= border->last.x; x++, crossings++)
            if (*crossings) *crossings = depth_reached(&self, (pf_cell){x, y});
    pf_grid_destroy(self.grid);
    pf_free(allocator, self.is_touched);
    pf_free(allocator, beyond);
    /* A level at the limit of size has no room for the strip, and keeps every crossing. */
    return status == PF_BAD_ARGUMENT ? PF_OK : status;
}
