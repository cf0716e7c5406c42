/* The `init` command: reading a game's levels, and writing out the config drafted for them. */
#include <stdlib.h>

#include "base/os_tool.h"
#include "base/path.h"
#include "cli/init/draft.h"
#include "cli/level_file.h"
#include "cli/output.h"
#include "config/selector.h"

typedef struct {
    const pf_cli_options *options;
    pf_draft draft;
    pf_level_file file;
    const char *path;        /* of the config */
    const char **non_levels; /* text files that are not the game's levels */
    size_t non_level_count;
    pf_text text;
} config_writer;

/* ---- Reading the levels ---- */

static void read_input(config_writer *writer, size_t index, const pf_config *outer) {
    pf_level_file *file = &writer->file;
    pf_draft *draft = &writer->draft;
    const char *path = file->inputs.files[index].path;
    pf_error error;
    const pf_status status = pf_level_file_read(file, writer->options, index, &error);
    if (file->config != outer) return; /* it has a config of its own, in a folder below */
    const bool is_text = pf_ends_with_any(path, (const char *[]){".txt", ".csv", ".tsv", NULL});
    if (status != PF_OK && is_text) {
        PF_APPEND(writer->non_levels, writer->non_level_count, path);
    } else if (status != PF_OK) {
        pf_print_failure(&error);
    }
    for (size_t i = 0; i < file->maps.count; i++) {
        pf_map_list *list =
            file->maps.items[i]->from_editor ? &draft->editor_maps : &draft->text_maps;
        PF_APPEND(list->items, list->count, pf_map_retain(file->maps.items[i]));
    }
}

/* ---- Writing ---- */

static void write_line(pf_text *text, const pf_draft_line *line) {
    enum { NOTE_COLUMN = 44 };
    const size_t start = text->size;
    pf_text_format(text, "%s%s", line->is_taken ? "" : "; ", line->text);
    if (line->levels > 0) {
        const int gap = PF_MAX(NOTE_COLUMN - (int)(text->size - start), 2);
        pf_text_format(text, "%*s; ", gap, "");
        if (line->objects > 0) pf_text_format(text, "%zu ", line->objects);
        pf_text_format(text, "in %zu level%s", line->levels, pf_plural(line->levels));
    }
    pf_text_add_string(text, "\n");
}

/* Those that are taken keep their order, since a thing's first `exit` line is the one that counts.
 */
static int compare_lines(const void *one, const void *other) {
    const pf_draft_line *ours = *(const pf_draft_line *const *)one;
    const pf_draft_line *theirs = *(const pf_draft_line *const *)other;
    if (ours->is_taken != theirs->is_taken) return ours->is_taken ? -1 : 1;
    if (!ours->is_taken && ours->levels != theirs->levels)
        return ours->levels > theirs->levels ? -1 : 1;
    return (ours > theirs) - (ours < theirs);
}

/* An empty list stops `check` from guessing again, and from reporting what is ambiguous. */
static bool must_say_none(const pf_draft *draft, pf_role role, size_t suggestions) {
    if (role == PF_ROLE_SOLID)
        return draft->editor_maps.count > 0 && !pf_draft_has(draft, PF_ROLE_WALKABLE);
    if (pf_is_side_view_role(role)) return draft->is_side_view && suggestions > 0;
    return role == PF_ROLE_SPAWN || role == PF_ROLE_EXIT;
}

static void write_role(config_writer *writer, pf_role role) {
    enum { MOST_SUGGESTIONS = 4 };
    const pf_draft *draft = &writer->draft;
    const pf_draft_line **lines = NULL;
    size_t count = 0, suggestions = 0;
    for (size_t i = 0; i < draft->line_count; i++)
        if (draft->lines[i].role == role) PF_APPEND(lines, count, &draft->lines[i]);
    if (count > 1) qsort(lines, count, sizeof *lines, compare_lines);
    if (!pf_draft_has(draft, role) && must_say_none(draft, role, count))
        pf_text_format(&writer->text, "%s =  ; none was found\n", pf_role_key(role));
    for (size_t i = 0; i < count && (lines[i]->is_taken || ++suggestions <= MOST_SUGGESTIONS); i++)
        write_line(&writer->text, lines[i]);
    pf_free(&pf_tool_memory, lines);
}

/* Adds a path from the config's folder. */
static void write_path(config_writer *writer, const char *path) {
    pf_text file = {.allocator = pf_tool_memory}, reference = file;
    pf_path_normalise(&file, path);
    pf_path_relative(&reference, writer->path, file.bytes);
    pf_selector_add_term(&writer->text, "", reference.bytes, "");
    pf_text_free(&file);
    pf_text_free(&reference);
}

/* A game whose maps all have exits of their own uses its worlds only to see them side by side. */
static void write_worlds(config_writer *writer) {
    const pf_inputs *inputs = &writer->file.inputs;
    if (inputs->world_count == 0) return;
    if (writer->draft.link_count >= 2 * writer->draft.editor_maps.count)
        pf_text_add_string(&writer->text,
                           "world =  ; the exits join the maps, and their edges do not\n; ");
    pf_text_add_string(&writer->text, "world =");
    for (size_t i = 0; i < inputs->world_count; i++) write_path(writer, inputs->worlds[i]);
    pf_text_add_string(&writer->text, "\n");
}

static void write_tiles(config_writer *writer) {
    static const pf_role ORDER[] = {PF_ROLE_WALKABLE, PF_ROLE_SOLID,  PF_ROLE_SPAWN,
                                    PF_ROLE_EXIT,     PF_ROLE_PORTAL, PF_ROLE_KEY,
                                    PF_ROLE_DOOR,     PF_ROLE_LADDER, PF_ROLE_ROPE,
                                    PF_ROLE_PLATFORM, PF_ROLE_HAZARD};
    const pf_draft *draft = &writer->draft;
    pf_text_add_string(&writer->text, "\n[tiles]\n");
    for (size_t i = 0; i < PF_COUNT(ORDER); i++) write_role(writer, ORDER[i]);
    if (draft->editor_maps.count > 0 && draft->text_maps.count > 0)
        pf_text_add_string(&writer->text, "ids = text  ; the numbers above are not the editor's\n");
    write_worlds(writer);
    pf_text_format(&writer->text, "\n%s", pf_text_string(&draft->notes));
}

static void write_movement(config_writer *writer) {
    pf_text_add_string(&writer->text, "\n[movement]\n");
    pf_text_add_string(&writer->text, writer->draft.is_side_view
                                          ? "view = side\n"
                                            "; The levels cannot tell these two. With gravity g, "
                                            "take-off speed v and running speed\n"
                                            "; run, in cells and seconds: jump = v*v / (2*g), and "
                                            "leap = run * 2 * sqrt(2*jump / g).\n"
                                            "jump = 3  ; the highest ledge that a jump reaches\n"
                                            "leap = 4  ; the widest gap that it clears\n"
                                          : "view = top  ; or side, for a game with gravity\n"
                                            "; moves = 8  ; if a player can step diagonally\n");
}

static void write_check(config_writer *writer) {
    const pf_draft *draft = &writer->draft;
    pf_text *text = &writer->text;
    pf_text_add_string(text, "\n[check]\n");
    if (draft->link_count > 0 && !pf_draft_has(draft, PF_ROLE_SPAWN))
        pf_text_add_string(
            text, "start = arrivals  ; or better, where play begins: town 12,30 or town gate\n");
    pf_text_add_string(text, "; no-exit = off  ; if a level may have none\n");
    if (writer->non_level_count == 0) pf_text_add_string(text, "; ignore = drafts/*\n");
    for (size_t i = 0; i < writer->non_level_count; i++) {
        /* Among text levels, one that cannot be read is likely a level that needs repair. */
        pf_text_add_string(text, draft->text_maps.count > 0 ? "; ignore =" : "ignore =");
        write_path(writer, writer->non_levels[i]);
        pf_text_add_string(text, "  ; it does not look like a level\n");
    }
}

/* ---- The command ---- */

/* Notes often read as a grid of characters: one of a line or two, or with rows of any length. */
static bool is_like_a_note(const pf_map *map) {
    size_t missing = 0;
    for (int32_t y = 0; y < map->height; y++)
        missing += map->cells[(y + 1) * map->width - 1] == PF_EMPTY_STACK;
    return map->format == PF_FORMAT_CHARACTERS &&
           (map->height <= 2 || missing > (size_t)map->height / 2);
}

/* Only beside an editor's maps, since a game of text levels may well have such shapes. */
static void set_notes_aside(config_writer *writer) {
    pf_draft *draft = &writer->draft;
    size_t kept = 0;
    for (size_t i = 0; i < draft->text_maps.count; i++) {
        pf_map *map = draft->text_maps.items[i];
        if (draft->editor_maps.count == 0 || !is_like_a_note(map)) {
            draft->text_maps.items[kept++] = map;
            continue;
        }
        PF_APPEND(writer->non_levels, writer->non_level_count,
                  pf_arena_strdup(&draft->arena, map->file));
        pf_map_release(map);
    }
    draft->text_maps.count = kept;
}

/* Long levels that are seen from the side, and have no other end, run from left to right. */
static void draft_edges(pf_draft *draft, bool has_worlds) {
    const pf_map_list maps = draft->editor_maps.count > 0 ? draft->editor_maps : draft->text_maps;
    size_t long_ones = 0, borders = has_worlds;
    for (size_t i = 0; i < maps.count; i++) {
        long_ones += maps.items[i]->width >= 3 * maps.items[i]->height;
        borders += maps.items[i]->border_count;
    }
    if (!draft->is_side_view || long_ones <= maps.count / 2 || borders + draft->link_count > 0)
        return;
    if (!pf_draft_has(draft, PF_ROLE_SPAWN))
        pf_draft_take(draft, PF_ROLE_SPAWN, "spawn = edge=west");
    if (!pf_draft_has(draft, PF_ROLE_EXIT)) pf_draft_take(draft, PF_ROLE_EXIT, "exit = edge=east");
}

static bool refuse_to_overwrite(const char *path) {
    if (pf_os_stamp(path).changed == 0) return false;
    pf_print_error("%s exists already, and init never overwrites one; rename it first", path);
    return true;
}

static bool write_config(config_writer *writer) {
    pf_draft *draft = &writer->draft;
    pf_config *outer = NULL;
    pf_error error;
    if (pf_loader_find_config(writer->file.loader, writer->path, &outer, &error) != PF_OK)
        return pf_print_failure(&error);
    const char *outer_name = pf_config_name(outer); /* the loader holds it too */
    for (size_t i = 0; i < writer->file.inputs.count; i++) read_input(writer, i, outer);
    pf_config_release(outer);
    set_notes_aside(writer);
    const size_t count = draft->editor_maps.count + draft->text_maps.count;
    if (count == 0) return pf_print_error("found no levels that lack a config, so wrote none");

    pf_draft_links(draft);
    pf_draft_selectors(draft);
    pf_draft_tiles(draft);
    draft_edges(draft, writer->file.inputs.world_count > 0);
    pf_text_format(&writer->text,
                   "; `pathfind init` guessed these lines from %zu level%s. Those after a ; are "
                   "what else it saw.\n"
                   "; `pathfind show LEVEL` draws what they make of a level, and `info LEVEL` "
                   "lists the rest.\n",
                   count, pf_plural(count));
    write_tiles(writer);
    write_movement(writer);
    write_check(writer);
    if (refuse_to_overwrite(writer->path) || !pf_save_file(writer->path, &writer->text))
        return false;
    pf_print(writer->options, PF_PLAIN,
             "wrote %s from %zu level%s; read it, then run `pathfind check`\n", writer->path, count,
             pf_plural(count));
    if (outer_name) pf_print(writer->options, PF_YELLOW, "they no longer use %s\n", outer_name);
    return true;
}

static void free_maps(pf_map_list maps) {
    for (size_t i = 0; i < maps.count; i++) pf_map_release(maps.items[i]);
    pf_free(&pf_tool_memory, maps.items);
}

pf_cli_result pf_command_init(const pf_cli_options *options) {
    const char *folder = options->operand_count > 0 ? options->operands[0] : ".";
    if (!pf_os_is_folder(folder)) {
        pf_print_error("%s is not a folder", folder);
        return PF_RESULT_ERROR;
    }
    pf_cli_options for_folder = *options;
    for_folder.operands = &folder;
    for_folder.operand_count = 1;
    config_writer writer = {&for_folder, .text.allocator = pf_tool_memory,
                            .draft = {.arena.allocator = pf_tool_memory,
                                      .texts.allocator = pf_tool_memory,
                                      .notes.allocator = pf_tool_memory}};
    pf_draft *draft = &writer.draft;
    pf_text path = {.allocator = pf_tool_memory};
    pf_path_normalise(&path, pf_arena_printf(&draft->arena, "%s/config.ini", folder));
    writer.path = pf_move_to_arena(&draft->arena, &path);
    pf_level_file_find(&writer.file, &for_folder);
    const pf_inputs *inputs = &writer.file.inputs;
    for (size_t i = 0; i < inputs->failure_count; i++) pf_print_failure(&inputs->failures[i]);
    const bool is_written = !refuse_to_overwrite(writer.path) && write_config(&writer);

    free_maps(draft->editor_maps);
    free_maps(draft->text_maps);
    pf_level_file_close(&writer.file);
    pf_free(&pf_tool_memory, writer.non_levels);
    pf_free(&pf_tool_memory, draft->lines);
    pf_index_free(&draft->texts);
    pf_text_free(&draft->notes);
    pf_text_free(&writer.text);
    pf_arena_free(&draft->arena);
    return is_written ? PF_RESULT_PASS : PF_RESULT_ERROR;
}
