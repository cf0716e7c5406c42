#include <string.h>

#include "config/document.h"
#include "formats/formats.h"
#include "fuzz/fuzz.h"
#include "level/level.h"
#include "level/map.h"
#include "pathfind_check.h"

/* A level that asks for more runs out of memory, which keeps every run quick. */
enum { MEMORY_BUDGET = 8 * 1024 * 1024 };

static void *resize_within_budget(void *context, void *block, size_t old_size, size_t new_size) {
    size_t *held = context;
    if (new_size == 0) {
        *held -= old_size;
        free(block);
        return NULL;
    }
    void *moved = new_size <= MEMORY_BUDGET - (*held - old_size) ? realloc(block, new_size) : NULL;
    if (moved) *held += new_size - old_size;
    return moved;
}

static pf_status read_other(void *context, const pf_allocator *allocator, const char *path,
                            char **bytes, size_t *size, pf_error *error) {
    (void)path;
    (void)error;
    const pf_source *other = context;
    if (other->size == 0) return PF_NOT_FOUND;
    *size = other->size;
    *bytes = pf_file_buffer(allocator, other->size);
    if (*bytes) memcpy(*bytes, other->bytes, other->size);
    return *bytes ? PF_OK : PF_NO_MEMORY;
}

/* Every failure must come with a cause. */
static bool succeeded(pf_status status, const pf_error *error) {
    REQUIRE(status == PF_OK || status == PF_NO_MEMORY || error->cause[0] != '\0');
    return status == PF_OK;
}

static void inspect_map(const pf_map *map) {
    REQUIRE(pf_check_size(map->width, map->height, (pf_place){0}, NULL) == PF_OK);
    const pf_place last = pf_map_place(map, (pf_cell){map->width - 1, map->height - 1});
    REQUIRE(map->from_editor || (last.line > 0 && last.column > 0));
    pf_arena arena = {.allocator = map->arena.allocator};
    const pf_tile_histogram *layers = NULL;
    pf_map_histograms(map, &arena, &layers);
    pf_arena_free(&arena);
}

static void use_level(pf_level *level) {
    char *drawing = NULL;
    if (pf_level_draw(level, NULL, NULL, &drawing) == PF_OK) pf_drawing_free(level, drawing);
    pf_report *report = NULL;
    if (pf_validate(level, &report) != PF_OK) return;
    for (size_t i = 0; i < report->finding_count; i++)
        REQUIRE(*report->findings[i].message != '\0');
    pf_report_destroy(report);
}

static void use_maps(const pf_maps *maps, pf_config *config) {
    for (size_t i = 0; i < maps->count; i++) {
        inspect_map(maps->items[i]);
        pf_level *level = NULL;
        pf_error error = {0};
        if (succeeded(pf_level_from_map(maps->items[i], config, maps->items, maps->project_count,
                                        &level, &error),
                      &error))
            use_level(level);
        pf_level_destroy(level);
    }
}

void exercise(fuzz_case given) {
    size_t held = 0;
    const pf_allocator allocator = {resize_within_budget, &held};
    pf_loader *loader = NULL;
    REQUIRE(pf_loader_create(&allocator, &(pf_files){.read = read_other, .context = &given.other},
                             &loader) == PF_OK);
    pf_config *config = NULL;
    pf_error config_error = {0}, error = {0};
    bool is_ours = false;
    pf_document_is_ours(&allocator, given.config.bytes, given.config.size, &is_ours);
    if (is_ours)
        succeeded(pf_config_parse(&allocator, "config.ini", given.config.bytes, given.config.size,
                                  &config, &config_error),
                  &config_error);
    pf_maps maps;
    if (succeeded(
            pf_read_maps(loader, given.level, (pf_load_options){.config = config}, &maps, &error),
            &error))
        use_maps(&maps, config);
    pf_maps_free(&allocator, &maps);
    pf_config_release(config);
    pf_loader_destroy(loader);
    REQUIRE(held == 0);
}
