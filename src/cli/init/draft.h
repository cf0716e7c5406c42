/* The config that `init` drafts for a game. Each part adds the lines that it has evidence for, and
 * leaves its other suggestions as comments. */
#ifndef PF_CLI_INIT_DRAFT_H
#define PF_CLI_INIT_DRAFT_H

#include "cli/memory.h"
#include "level/matcher.h"

typedef struct {
    pf_map **items;
    size_t count;
} pf_map_list;

/* A line of [tiles], and how much of the game it would match. */
typedef struct {
    pf_role role;
    const char *text;
    size_t levels, objects;
    size_t unwalled_levels;   /* those of `levels` in which autodetection found no wall */
    const pf_map *last_level; /* that was counted */
    bool is_taken;            /* or else it is written as a comment */
} pf_draft_line;

typedef struct {
    pf_arena arena;
    pf_map_list editor_maps, text_maps;
    pf_index texts; /* numbers the lines */
    pf_draft_line *lines;
    size_t line_count;
    pf_text notes; /* whole lines of comment, about what else the levels hold */
    bool is_side_view;
    size_t link_count; /* of the objects that lead to other levels */
} pf_draft;

/* ---- draft.c ---- */

/* As pf_add_if_new, in any letter case. */
bool pf_add_word_if_new(pf_index *index, const char *word, uint32_t *number);

/* Finds or adds the line, and frees the text. The result moves when another line is added. */
pf_draft_line *pf_draft_line_of(pf_draft *draft, pf_role role, pf_text *text);

/* Counts one more tile or object of a map. Finish each map before the next. */
void pf_draft_count(pf_draft_line *line, const pf_map *map, bool is_object);

/* Adds a line that is taken, for the levels that it does not count. */
void pf_draft_take(pf_draft *draft, pf_role role, const char *text);

bool pf_draft_has(const pf_draft *draft, pf_role role);

/* The lines taken so far. The caller releases it. */
pf_config *pf_draft_config(const pf_draft *draft);

/* What a game shows of gravity. */
typedef struct {
    size_t things, resting, hanging; /* small things, and those with a wall just below or above */
    size_t columns, floored, roofed; /* and those that end in a wall at the bottom or the top */
} pf_gravity_signs;

bool pf_shows_gravity(pf_gravity_signs signs, bool has_ladders);

/* ---- links.c, selectors.c and tiles.c: the parts, in the order that they run ---- */

void pf_draft_links(pf_draft *draft);
void pf_draft_selectors(pf_draft *draft);
void pf_draft_tiles(pf_draft *draft);

#endif
