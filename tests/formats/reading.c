#include "formats/reading.h"

#include <inttypes.h>

#include "formats/formats.h"
#include "helpers/failing_allocator.h"

static pf_source source_of(const archived_file *file) {
    return (pf_source){file->path, file->text, strlen(file->text)};
}

pf_maps read_archive(archived_file *files, const char *level) {
    pf_loader *loader = NULL;
    assert_ok(archive_loader(NULL, files, &loader));
    const pf_source source = source_of(files);
    pf_maps maps;
    pf_error error;
    char said[PF_ERROR_TEXT_SIZE];
    if (pf_read_maps(loader, source, (pf_load_options){.level = level}, &maps, &error) != PF_OK)
        fail_msg("%s, in:\n%.200s", pf_error_text(&error, said), source.bytes);
    pf_loader_destroy(loader);
    return maps;
}

pf_map *read_text(const char *path, const char *text) {
    pf_maps maps = read_archive((archived_file[]){{path, text, 0}, {0}}, NULL);
    pf_map *map = pf_map_retain(maps.items[0]);
    pf_maps_free(NULL, &maps);
    return map;
}

static void describe_cell(const pf_map *map, uint32_t stack, pf_text *text) {
    char character[5] = "-";
    if (stack == PF_EMPTY_STACK || pf_stacks_top(&map->stacks, stack).tile == PF_NO_TILE ||
        pf_tile_character(pf_stacks_top(&map->stacks, stack).tile, character))
        pf_text_add_string(text, character);
    else
        pf_text_format(text, "%" PRId64, pf_stacks_top(&map->stacks, stack).tile);
}

void assert_tiles(const pf_map *map, const char *want) {
    pf_text text = {0};
    for (int32_t i = 0; i < map->width * map->height; i++) {
        if (i > 0) pf_text_add_string(&text, i % map->width == 0 ? "/" : ",");
        describe_cell(map, map->cells[i], &text);
    }
    assert_string_equal(pf_text_string(&text), want);
    pf_text_free(&text);
}

bool assert_source_refused(archived_file *files, pf_source source, pf_format format,
                           const char *want) {
    pf_loader *loader = NULL;
    assert_ok(archive_loader(NULL, files, &loader));
    pf_maps maps;
    pf_error error;
    char said[PF_ERROR_TEXT_SIZE];
    if (pf_read_maps(loader, source, (pf_load_options){.format = format}, &maps, &error) !=
        PF_BAD_INPUT)
        fail_msg("not refused with '%s':\n%.200s", want, source.bytes);
    if (!strstr(pf_error_text(&error, said), want)) fail_msg("'%s' lacks '%s'", said, want);
    assert_int_equal(maps.project_count, 0);
    pf_loader_destroy(loader);
    return maps.not_a_level;
}

bool assert_refused(const char *path, const char *text, const char *want) {
    archived_file files[] = {{path, text, 0}, {0}};
    return assert_source_refused(files, source_of(files), PF_FORMAT_AUTO, want);
}

static void read_every_level(const pf_allocator *allocator, void *files) {
    pf_loader *loader = NULL;
    if (archive_loader(allocator, files, &loader) != PF_OK) return;
    const pf_source source = source_of(files);
    pf_maps maps;
    pf_error error;
    const pf_status status = pf_read_maps(loader, source, (pf_load_options){0}, &maps, &error);
    if (status != PF_OK) {
        assert_status(status, PF_NO_MEMORY);
        assert_string_equal(error.cause, "out of memory");
    }
    pf_maps_free(allocator, &maps);
    pf_loader_destroy(loader);
}

void assert_survives_failed_allocations(archived_file *files) {
    fail_each_allocation(read_every_level, files);
}
